//! Calls on which a mutant and the original differ.

use super::budget::Effort;
use super::corpus::{Case, Outcome};
use super::memory::with_arena;
use super::searcher::{Found, Searcher};
use super::trial::{Question, Trial};
use super::{Explainer, shown};
use crate::book::EntryId;
use crate::generate::{Comparison, Input, Plan, compare};
use crate::kernel::term::Term;
use crate::mutate::Mutant;
use crate::recheck::Variant;
use crate::syntax::Mode;

/// The steps that a mutant of a helper may take on calls of one entry point, in a report.
const STEPS_THROUGH_CALLER: i64 = 2000;
/// How many entry points are tried for a helper, and how many of its users are searched for them.
const CALLERS: usize = 2;
const USERS: usize = 64;

/// A call on which a mutant differs from the original. All of it is Muro text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Witness {
    /// The call, such as `half 1`. For a mutant of a helper it may be of a definition that uses it.
    pub call: String,
    /// Its value in the book.
    pub original: String,
    /// Its value under the mutant.
    pub mutant: String,
    /// The type of the call.
    pub ty: String,
}

/// How the search for a witness ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Search {
    /// The two differ.
    Found(Witness),
    /// They are the same function.
    Same {
        /// How many inputs there are, all of which were tried.
        inputs: usize,
    },
    /// They may still differ.
    NotFound {
        /// How many inputs were tried.
        tried: usize,
    },
}

/// A call that the kernel has typed, with its value in the book.
pub(super) struct Example {
    call: String,
    value: String,
    ty: String,
    pub flaws: Flaws,
}

/// What speaks against a call as evidence, the worst first. Less is better.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Flaws {
    is_unwritable: bool,
    /// Whether its check computes something that the reference does not.
    is_unportable: bool,
}

impl<'a> Explainer<'a> {
    /// Looks for a small call on which a mutant that checks differs from the original. Unlike
    /// [`Self::decide`], it only tries inputs.
    pub fn witness(&self, mutant: &Mutant) -> Search {
        self.with_variant(mutant, |variant| {
            let mut searcher = self.searcher(mutant.def, mutant, variant);
            let found = self
                .quick_witness(&mut searcher, mutant, variant)
                .or_else(|| searcher.run(Effort::LONG)?.witness());
            match (found, searcher.same_on_all) {
                (Some(witness), _) => Search::Found(witness),
                (None, Some(inputs)) => Search::Same { inputs },
                (None, None) => Search::NotFound { tried: searcher.tried },
            }
        })
    }

    /// Arguments of `entry` on which it gives another result under a mutant, which may be of a
    /// definition that it uses.
    pub(crate) fn witness_input(&self, entry: EntryId, mutant: &Mutant) -> Option<Input> {
        self.with_variant(mutant, |variant| {
            let mut searcher = self.searcher(entry, mutant, variant);
            Some(Input::clone(&searcher.run(Effort::LONG).or_else(|| searcher.solve())?.case.input))
        })
    }

    /// A search among the calls of a definition.
    pub(super) fn searcher<'t>(
        &'t self,
        entry: EntryId,
        mutant: &'t Mutant,
        variant: &'t Variant,
    ) -> Searcher<'t, 'a> {
        Searcher::new(Trial { explainer: self, entry, question: Question::Result }, mutant, variant)
    }

    /// A witness among a few dozen inputs, through an entry point if that is as quickly found.
    pub(super) fn quick_witness(
        &self,
        own: &mut Searcher,
        mutant: &Mutant,
        variant: &Variant,
    ) -> Option<Witness> {
        let found = own.run(Effort::QUICK)?;
        let found = if found.flaws.is_unwritable { own.run(Effort::MEDIUM)? } else { found };
        let effort = Effort::QUICK.with_steps(STEPS_THROUGH_CALLER);
        let outer = self.through_entry_point(mutant, variant, effort);
        outer
            .map(|(_, outer)| outer)
            .filter(|outer| outer.flaws <= found.flaws)
            .unwrap_or(found)
            .witness()
    }

    /// For a mutant of a helper, a call of one of the nearest entry points that shows it. Evidence
    /// about those outlasts a change of the helpers.
    pub(super) fn through_entry_point(
        &self,
        mutant: &Mutant,
        variant: &Variant,
        effort: Effort,
    ) -> Option<(EntryId, Found)> {
        let (program, mut users, mut at) = (&self.checked.program, vec![mutant.def], 0);
        let mut callers = Vec::new();
        while let Some(&id) = users.get(at).filter(|_| callers.len() < CALLERS) {
            at += 1;
            if self.generator.is_entry_point(id) {
                callers.extend((id != mutant.def).then_some(id));
                continue;
            }
            for &user in program.graph.users(id).iter().take(USERS) {
                if program.item(user).mode == Mode::Run
                    && users.len() < USERS
                    && !users.contains(&user)
                {
                    users.push(user);
                }
            }
        }
        callers.into_iter().find_map(|id| {
            let found = self.searcher(id, mutant, variant).run(effort)?;
            (!found.flaws.is_unwritable && !found.flaws.is_unportable).then_some((id, found))
        })
    }
}

impl Trial<'_, '_> {
    /// The call of a case as text, if the kernel types it. All mutants that differ on it share this.
    pub(super) fn example(self, case: &Case) -> Option<&Example> {
        case.example.get_or_init(|| self.describe_call(case)).as_ref()
    }

    fn describe_call(self, case: &Case) -> Option<Example> {
        let [call, value, ty] = with_arena(|arena| {
            let (machine, fuel) =
                (self.explainer.machine(arena, None), self.explainer.checked.fuel());
            let mut builder = self.builder(machine, Plan::replay(&case.input), fuel.steps());
            let observation = builder.recall(self.entry, case.input.path.len()).ok()?;
            let (call, ty) =
                (&*arena.alloc(observation.call), builder.written(observation.ty).ok()?);
            builder.typer.check_closed(call, observation.ty, Mode::Spec).ok()?;
            let machine = builder.machine();
            let (value, Outcome::Value(expected)) = (machine.delay(call, None), &case.outcome)
            else {
                return None;
            };
            // The call that is shown must be the one whose result the mutant was held against.
            (compare(expected, machine, value).ok()? != Comparison::Different).then_some(())?;
            let value = machine.normal_form(value, 0).ok()?;
            Some([call, &value, &ty].map(|term| shown(machine, term)))
        })?;
        let evidence = self.explainer.evidence([&call, &value, &ty]);
        let flaws = Flaws {
            is_unwritable: evidence.is_none(),
            is_unportable: evidence.is_some_and(|evidence| !evidence.is_portable),
        };
        Some(Example { call, value, ty, flaws })
    }

    /// A guide that has the values of closed terms.
    pub(super) fn input_of(self, arguments: &[Term]) -> Option<Input> {
        with_arena(|arena| {
            Input::of_terms(&mut self.explainer.machine(arena, None), arguments).ok()
        })
    }
}

impl Found {
    /// The witness that a differing call is.
    pub fn witness(self) -> Option<Witness> {
        let Example { call, value, ty, .. } = self.case.example.get()?.as_ref()?;
        let (call, original, ty) = (call.clone(), value.clone(), ty.clone());
        Some(Witness { call, original, mutant: self.failure.value, ty })
    }
}
