//! The values of a data type that the book's own programs can reach from its constants. They make
//! better examples than a cache with one key twice.

use std::slice;

use fastrand::Rng;

use super::token::{Token, first};
use super::{Builder, Generator, Input, Plan, Style};
use crate::Arena;
use crate::book::{EntryId, Origin};
use crate::kernel::term::{Form, Term};

/// How many calls are made in search of states, and the steps for each.
const CALLS: usize = 32;
const STEPS: i64 = 4000;
/// Fewer states than these show that the type is no state, or that the search has failed.
const FEWEST: usize = 3;
/// The most tokens in a state, and the most constructors of its own type.
const LARGEST: usize = 32;
const LONGEST: usize = 4;

impl Generator<'_> {
    /// A guide that gives a reachable value to each parameter whose type has some, if any has.
    pub fn reachable_arguments(&self, entry: EntryId, random: &mut Rng) -> Option<Input> {
        let guide = self.guide(entry, &mut |data| {
            let states = self.facts(data).states.get_or_init(|| self.states(data));
            random.choice(states).cloned()
        });
        guide.arguments.iter().any(|token| *token != Token::Any).then_some(guide)
    }

    fn guide(&self, entry: EntryId, state: &mut dyn FnMut(EntryId) -> Option<Vec<Token>>) -> Input {
        let parameters = self.checked.program.item(entry).ty.leading(Form::Pi);
        let values = parameters.flat_map(|pi| {
            let state = if let Form::Data(data) = pi.parts[0].form { state(data) } else { None };
            state.unwrap_or_else(|| vec![Token::Any])
        });
        Input { arguments: values.collect(), path: Vec::new() }
    }

    fn states(&self, data: EntryId) -> Vec<Vec<Token>> {
        let program = &self.checked.program;
        let constructors = program.data(data).constructors;
        if program.book.file_of(data).origin != Origin::User
            || constructors.iter().all(|constructor| constructor.fields == 0)
        {
            return Vec::new();
        }
        let is_state = |ty: &Term| ty.form == Form::Data(data);
        let users = program.graph.users(data).iter().copied();
        let (constants, functions): (Vec<_>, Vec<_>) =
            users.partition(|&id| is_state(program.item(id).ty));
        let takes_state =
            |id| program.item(id).ty.leading(Form::Pi).any(|pi| is_state(&pi.parts[0]));
        // A step may return the next state inside a reply, but an observer returns none.
        let may_step = |&id: &EntryId| match program.item(id).ty.inside(Form::Pi).form {
            Form::Data(result) => result == data || program.graph.names(result).contains(&data),
            form => matches!(form, Form::Product | Form::App),
        };
        let mut steps = functions;
        steps.retain(|&id| takes_state(id) && self.is_entry_point(id) && may_step(&id));
        if steps.is_empty() {
            return Vec::new();
        }

        let (mut arena, mut random, mut states) = (Arena::new(), Rng::with_seed(0), Vec::new());
        for id in constants.into_iter().take(CALLS) {
            let mut machine = self.checked.machine(&arena);
            machine.refuel(16 * STEPS);
            let body = slice::from_ref(program.bodies[id.0 as usize].term);
            add(
                &mut states,
                data,
                &Input::of_terms(&mut machine, body).unwrap_or_default().arguments,
            );
        }
        if states.is_empty() {
            let bare = (0..).zip(constructors).filter(|(_, constructor)| constructor.fields == 0);
            states.extend(bare.map(|(at, _)| vec![Token::Node(Form::Constructor(at, data), 0)]));
        }
        for &step in steps.iter().cycle().take(if states.is_empty() { 0 } else { CALLS }) {
            // The later of two, so that the states get further from the start.
            let at = random.usize(..states.len()).max(random.usize(..states.len()));
            let guide = self.guide(step, &mut |of| (of == data).then(|| states[at].clone()));
            let plan = Plan { guide: Some(&guide), ..Plan::random(Style::Typical, random.u64(..)) };
            arena.reset();
            let mut builder = Builder::new(self.checked.machine(&arena), self, step, plan);
            builder.machine().refuel(STEPS);
            if let Ok(observation) = builder.observe(step) {
                add(&mut states, data, &observation.result);
            }
        }
        if states.len() < FEWEST { Vec::new() } else { states }
    }
}

/// Keeps the first value of a data type within a result, if it is new and small.
fn add(states: &mut Vec<Vec<Token>>, data: EntryId, result: &[Token]) {
    let Some(at) = result.iter().position(|token| token.data() == Some(data)) else { return };
    let state = first(&result[at..]);
    let length = state.iter().filter(|token| token.data() == Some(data)).count();
    if state.len() <= LARGEST && length <= LONGEST && !states.iter().any(|known| known == state) {
        states.push(state.to_vec());
    }
}
