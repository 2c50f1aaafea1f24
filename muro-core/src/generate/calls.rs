//! The arguments that the book's evidence passes to a definition, directly or through others.

use std::slice;

use rustc_hash::FxHashMap;

use super::constants::{distinct, is_closed, is_users_function};
use super::token::Token;
use super::{Generator, Input};
use crate::Arena;
use crate::book::EntryId;
use crate::kernel::machine::{Log, Thunks, Trace};
use crate::kernel::term::{Form, Term};
use crate::order::OrderBy;
use crate::syntax::Mode;

/// How many statements are read for the calls that they make through other definitions.
const STATEMENTS: usize = 96;
/// How many calls of each definition are kept from one statement.
const CALLS_PER_STATEMENT: usize = 4;
/// How many callees lend their calls, and how many each.
const CALLEES: usize = 6;
const CALLS_PER_CALLEE: usize = 8;
/// The steps for computing one statement, and for the arguments of one of its calls.
const STEPS: i64 = 400_000;
const STEPS_PER_CALL: i64 = 20_000;

impl Generator<'_> {
    /// The calls that are written in statements, and then those that computing them makes.
    pub fn calls_in_evidence(&self, entry: EntryId) -> Vec<Input> {
        let program = &self.checked.program;
        let is_evidence = |id: &&EntryId| program.item(**id).mode == Mode::Evidence;
        let users = program.graph.users(entry).iter().filter(is_evidence);
        let mut calls: Vec<_> = users.flat_map(|&user| self.written_calls(user, entry)).collect();

        let reaching = self.checked.reached_by(program.bodies[entry.0 as usize].inner.node);
        let mut made = Vec::new();
        for &evidence in reaching.iter().filter(is_evidence).take(STATEMENTS) {
            let all = self.facts(evidence).calls_made.get_or_init(|| self.calls_made(evidence));
            made.extend(all.iter().filter(|(id, _)| *id == entry).map(|(_, it)| it).enumerate());
        }
        // The first call of each statement comes before the second of any.
        made.order_by(|&(rank, _)| rank);
        calls.extend(made.into_iter().map(|(_, input)| input.clone()));
        distinct(calls)
    }

    /// For a definition that the evidence seldom calls, the calls of those that it uses.
    pub fn calls_of_callees(&self, entry: EntryId) -> Vec<Input> {
        let callees = self.checked.program.graph.names(entry).iter().copied();
        let callees = callees.filter(|&id| id != entry && is_users_function(self.checked, id));
        let calls = |id| self.calls_in_evidence(id).into_iter().take(CALLS_PER_CALLEE);
        callees.take(CALLEES).flat_map(calls).collect()
    }

    /// The calls in a statement, with those of their arguments that are closed.
    fn written_calls<'s>(&'s self, evidence: EntryId, entry: EntryId) -> Vec<Input> {
        let (arena, statement) = (Arena::new(), self.checked.program.item(evidence).ty);
        let mut nodes = Vec::new();
        statement.any(&mut |term, _| {
            nodes.push(term);
            false
        });
        let argument = |term: &'s Term<'s>| {
            let mut machine = self.checked.machine(&arena);
            machine.refuel(STEPS_PER_CALL);
            let value =
                is_closed(term).then(|| Input::of_terms(&mut machine, slice::from_ref(term)));
            match value {
                None => vec![Token::Any],
                Some(Ok(value)) if !value.arguments.contains(&Token::Any) => value.arguments,
                Some(_) => {
                    let place = nodes.iter().position(|&node| std::ptr::eq(node, term));
                    vec![place.map_or(Token::Any, |place| Token::Written(evidence, place as u32))]
                }
            }
        };
        let calls = nodes.iter().map(|term| term.spine()).filter(|(head, arguments)| {
            head.form == Form::Definition(entry) && arguments.iter().any(is_closed)
        });
        let values = calls.map(|(_, arguments)| arguments.iter().flat_map(argument).collect());
        values.map(|arguments| Input { arguments, path: Vec::new() }).collect()
    }

    /// Computes the closed parts of a statement, and keeps a few calls of each definition.
    fn calls_made(&self, evidence: EntryId) -> Vec<(EntryId, Input)> {
        let (arena, statement) = (Arena::new(), self.checked.program.item(evidence).ty);
        let mut trace = Trace::new(self.checked.book().node_count());
        let mut machine = self.checked.machine(&arena).with_trace(&mut trace);
        machine.log = Some(Log { calls: Some(Vec::new()), ..Log::default() });
        machine.refuel(STEPS);
        // The calls up to where the steps end are as good as any.
        let _ = Input::of_terms(&mut machine, slice::from_ref(statement));
        let mut by_callee: FxHashMap<EntryId, Vec<Thunks>> = FxHashMap::default();
        for (callee, arguments) in machine.log.take().and_then(|log| log.calls).unwrap_or_default()
        {
            by_callee.entry(callee).or_default().push(arguments);
        }
        let mut by_callee = Vec::from_iter(by_callee);
        by_callee.order_by(|&(callee, _)| callee);
        let mut kept = Vec::new();
        for (callee, calls) in by_callee {
            for arguments in calls.iter().step_by(calls.len().div_ceil(CALLS_PER_STATEMENT)) {
                machine.refuel(STEPS_PER_CALL);
                kept.extend(Input::of_values(&mut machine, arguments).map(|input| (callee, input)));
            }
        }
        kept
    }
}

/// The part of a term that has this place in pre-order.
pub(super) fn subterm<'a>(term: &'a Term<'a>, place: u32) -> Option<Term<'a>> {
    let (mut passed, mut found) = (0, None);
    term.any(&mut |part, _| {
        found = (passed == place).then_some(*part);
        passed += 1;
        found.is_some()
    });
    found
}
