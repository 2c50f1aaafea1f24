//! A hash of the state of a comparison, the same for states that differ only in their variables.

use std::hash::{Hash, Hasher};
use std::ptr;

use rustc_hash::FxHasher;

use super::{Env, Thunk, Value, lookup};
use crate::kernel::term::{Form, Term};

/// A state with more nodes than this has no fingerprint.
const MOST_NODES: u32 = 256;

pub(super) fn fingerprint(envs: [Env; 2], opened: usize) -> Option<u64> {
    let mut state = State { hasher: FxHasher::default(), variables: Vec::new(), room: MOST_NODES };
    opened.hash(&mut state.hasher);
    envs.into_iter().try_for_each(|env| state.env(env))?;
    Some(state.hasher.finish())
}

struct State {
    hasher: FxHasher,
    /// By address, in the order in which they were met.
    variables: Vec<usize>,
    room: u32,
}

impl State {
    fn env(&mut self, env: Env) -> Option<()> {
        let frames = std::iter::successors(env, |frame| frame.parent);
        frames.flat_map(|frame| frame.slots).try_for_each(|slot| self.thunk(slot))
    }

    fn closure(&mut self, term: &Term, env: Env) -> Option<()> {
        ptr::hash(term, &mut self.hasher);
        self.env(env)
    }

    fn thunk(&mut self, thunk: &Thunk) -> Option<()> {
        self.room = self.room.checked_sub(1)?;
        match (thunk.value.get(), thunk.term.form) {
            (Some(Value::Literal(literal)), _) if literal.size() < 1024 => {
                literal.hash(&mut self.hasher)
            }
            (Some(Value::Literal(_)), _) => return None,
            (Some(variable @ Value::Variable(_)), _) => {
                let address = ptr::from_ref(variable).addr();
                self.variables.push(address);
                self.variables.iter().position(|&met| met == address).hash(&mut self.hasher);
            }
            (Some(Value::Node(form, operands)), _) => {
                (form, operands.len()).hash(&mut self.hasher);
                return operands.iter().try_for_each(|operand| self.thunk(operand));
            }
            (Some(&(Value::Closure(term, env) | Value::Stuck(term, env, _))), _) => {
                return self.closure(term, env);
            }
            (None, Form::Local(index)) => return self.thunk(lookup(thunk.env, index)),
            (None, _) if thunk.term.parts.is_empty() => ptr::hash(thunk.term, &mut self.hasher),
            (None, _) => return self.closure(thunk.term, thunk.env),
        }
        Some(())
    }
}
