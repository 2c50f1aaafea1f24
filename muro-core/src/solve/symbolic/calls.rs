//! Calls of definitions: unfolded, or left as unknowns that agree when their arguments do.

use rustc_hash::FxHashMap;

use super::unknowns::RESULT;
use super::{Env, Evaluator, Id, Precision, Tried, Value};
use crate::book::EntryId;
use crate::primitive::Prim;
use crate::recheck::Variant;
use crate::solve::bits::Bit;

/// How many earlier uses of a function a new one is compared with.
const COMPARED_USES: usize = 16;
/// The greatest number that recursion counts down from, unless all arguments are known.
const COUNTDOWN: u64 = 32;

/// A function of which nothing is known but that it is one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Function {
    Definition(EntryId),
    Operation(Prim),
    Unknown(usize),
    /// The octets of an unknown text, by their position.
    Octets(usize),
}

#[derive(Default)]
pub(super) struct Calls<'a> {
    /// What each call of a definition gave, and the inputs that it ruled out.
    unfolded: FxHashMap<(EntryId, &'a [Id]), (Id, Bit)>,
    results: FxHashMap<(Function, &'a [Id]), Id>,
    uses: FxHashMap<Function, Vec<(&'a [Id], Id)>>,
}

impl<'a> Evaluator<'a> {
    /// Evaluates under a change from now on. Calls that were left unknown are taken to be as they
    /// were, so this serves to find differences, and never to rule them out.
    pub fn switch_to(&mut self, variant: &'a Variant<'a>) {
        self.variant = Some(variant);
        self.calls.unfolded.clear();
    }

    pub(super) fn call(&mut self, id: EntryId, arguments: &[Id]) -> Tried<Id> {
        let Some((own, rest)) = arguments.split_at_checked(self.shape(id).arity) else {
            let function = self.eval(self.body(id), Env::default())?;
            return self.apply(function, arguments);
        };
        let key = (id, &*self.arena.alloc_slice_copy(own));
        if let Some(&(result, excluded)) = self.calls.unfolded.get(&key) {
            self.exclude(excluded);
            return self.apply(result, rest);
        }
        let mut is_cut_off = false;
        let (result, excluded) = self.apart(&mut |this| {
            if this.unfolds(id, own) {
                let result = this.within_bounds(id, &mut |this| {
                    let function = this.eval(this.body(id), Env::default())?;
                    this.apply(function, own)
                })?;
                is_cut_off = result.is_none();
                Ok(result.unwrap_or_else(|| this.sum(&[])))
            } else if let Some(result) = this.call_by_lemma(id, key.1)? {
                Ok(result)
            } else {
                this.congruent(Function::Definition(id), own, &mut |this| this.any_result(id, own))
            }
        })?;
        if !is_cut_off {
            self.calls.unfolded.insert(key, (result, excluded));
        }
        self.exclude(if is_cut_off { Bit::TRUE } else { excluded });
        self.apply(result, rest)
    }

    pub(super) fn any_result(&mut self, id: EntryId, arguments: &[Id]) -> Tried<Id> {
        self.abstracted = true;
        let ty = self.eval(self.program.item(id).ty, Env::default())?;
        let ty = arguments.iter().try_fold(ty, |ty, &argument| self.codomain(ty, argument))?;
        self.any_at(ty, RESULT)
    }

    fn unfolds(&mut self, id: EntryId, arguments: &[Id]) -> bool {
        let shape = self.shape(id);
        let ends = shape.descends_on.is_none_or(|at| self.ends_soon(arguments[at], arguments));
        let is_put_off = ends && self.precision == Precision::Shallow && !shape.is_small;
        self.left_folded |= is_put_off;
        ends && !is_put_off
    }

    /// Whether recursion on one of some arguments comes to an end soon.
    fn ends_soon(&mut self, argument: Id, all: &[Id]) -> bool {
        let is_known =
            |&id: &Id| matches!(self.value(id), Value::Nat(it) if it.constant().is_some());
        let reads_text = |&id: &Id| self.text(id).is_ok_and(|it| self.known_octets(it).is_none());
        let is_unknown_word = |&id: &Id| self.operand(id).is_ok_and(|it| it.1.constant().is_none());
        match self.value(argument) {
            _ if self.is_bounded() => true,
            // Fuel for a walk through a text: each round would double the paths.
            Value::Nat(number) if all.iter().any(reads_text) => number.max <= 1,
            Value::Nat(number) => number.max <= COUNTDOWN || all.iter().all(is_known),
            Value::Unknown(unknown) => {
                self.left_counting |= self.is_unknown_number(argument)
                    && !all.iter().any(|id| reads_text(id) || is_unknown_word(id));
                self.precision == Precision::Unrolled && self.unknowns[unknown].depth == 0
            }
            Value::Choice(..) => false,
            _ => true,
        }
    }

    /// What a function gives: what it gave before if the arguments are equal, and else a new value.
    pub(super) fn congruent(
        &mut self,
        function: Function,
        arguments: &[Id],
        new: &mut dyn FnMut(&mut Self) -> Tried<Id>,
    ) -> Tried<Id> {
        let arguments = &*self.arena.alloc_slice_copy(arguments);
        if let Some(&result) = self.calls.results.get(&(function, arguments)) {
            return Ok(result);
        }
        let uses = self.calls.uses.entry(function).or_default();
        let recent = uses[uses.len().saturating_sub(COMPARED_USES)..].to_vec();
        let mut results = Vec::new();
        for (earlier, result) in recent {
            results.push((self.all_equal(arguments, earlier)?, result));
        }
        if results.iter().all(|&(same, _)| same != Bit::TRUE) {
            results.push((Bit::TRUE, new(self)?));
        }
        let result = self.first_that_holds(results)?;
        self.calls.results.insert((function, arguments), result);
        self.calls.uses.entry(function).or_default().push((arguments, result));
        Ok(result)
    }

    /// The first value whose condition holds. One condition must be the constant 1.
    pub(super) fn first_that_holds(&mut self, mut values: Vec<(Bit, Id)>) -> Tried<Id> {
        if let Some(certain) = values.iter().position(|&(condition, _)| condition == Bit::TRUE) {
            values.truncate(certain + 1);
        }
        self.merge_all(&values)
    }
}
