//! Calls of definitions: unfolded, or left as unknowns that agree when their arguments do.

use rustc_hash::FxHashMap;

use super::unknowns::RESULT;
use super::{Env, Evaluator, Id, Precision, Tried, Value};
use crate::book::EntryId;
use crate::primitive::Prim;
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
    results: FxHashMap<(Function, &'a [Id]), Id>,
    uses: FxHashMap<Function, Vec<(&'a [Id], Id)>>,
}

impl<'a> Evaluator<'a> {
    /// Evaluates under a change from now on. Calls that were left unknown are taken to be as they
    /// were, so this serves to find differences, and never to rule them out.
    pub fn switch_to(&mut self, variant: &'a crate::recheck::Variant<'a>) {
        self.variant = Some(variant);
        self.calls.results.clear();
    }

    pub(super) fn call(&mut self, id: EntryId, arguments: &[Id]) -> Tried<Id> {
        let Some((own, rest)) = arguments.split_at_checked(self.shape(id).arity) else {
            let function = self.eval(self.body(id), Env::default())?;
            return self.apply(function, arguments);
        };
        let key = (Function::Definition(id), &*self.arena.alloc_slice_copy(own));
        if let Some(&result) = self.calls.results.get(&key) {
            return self.apply(result, rest);
        }
        let result = if self.unfolds(id, own) {
            let function = self.eval(self.body(id), Env::default())?;
            self.apply(function, own)?
        } else if let Some(result) = self.call_by_lemma(id, key.1)? {
            result
        } else {
            self.congruent(key.0, own, &mut |this| this.any_result(id, own))?
        };
        self.calls.results.insert(key, result);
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
        match (self.precision, shape.descends_on) {
            (Precision::Shallow, _) => shape.is_small,
            (_, None) => true,
            (_, Some(position)) => {
                self.left_counting |= self.is_unknown_number(arguments[position]);
                self.is_known_enough(arguments[position])
                    || arguments.iter().all(
                        |&it| matches!(self.value(it), Value::Nat(n) if n.constant().is_some()),
                    )
            }
        }
    }

    /// Whether recursion on a value comes to an end soon.
    fn is_known_enough(&self, argument: Id) -> bool {
        match self.value(argument) {
            Value::Nat(number) => number.max <= COUNTDOWN || self.is_bounded(),
            Value::Unknown(unknown) => match self.precision {
                Precision::Bounded { .. } => true,
                Precision::Unrolled => self.unknowns[unknown].depth == 0,
                _ => false,
            },
            Value::Choice(..) => self.is_bounded(),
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
