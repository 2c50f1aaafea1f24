//! Structural descent. Each body is typed once and logs its recursive calls; the search for
//! descending positions then runs on the logs alone.

use std::cell::Cell;

use super::{Place, Typed, Typer};
use crate::book::EntryId;
use crate::kernel::program::Entries;
use crate::kernel::refusal::{ErrorText, Failure, Fault};
use crate::kernel::term::{Form, Quantity, Term};
use crate::stack::deep;
use crate::syntax::{Mode, Span};

/// How a variable relates to the parameters of the definition.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    None,
    Parameter(u32),
    Below(u32),
}

impl Origin {
    /// The origin of a structurally smaller part.
    pub fn below(self) -> Self {
        match self {
            Self::Parameter(index) | Self::Below(index) => Self::Below(index),
            Self::None => Self::None,
        }
    }
}

/// One call of a member of the block.
pub(crate) struct Call {
    callee: EntryId,
    span: Span,
    /// The positions, of the caller and of the callee, under which it descends.
    descends: Vec<(u32, u32)>,
}

impl Typed {
    /// Whether every call descends if all members descend on this position.
    pub fn descends_at(&self, position: u32) -> bool {
        self.calls.iter().all(|call| call.descends.contains(&(position, position)))
    }

    /// Whether it calls a member of its block.
    pub fn has_calls(&self) -> bool {
        !self.calls.is_empty()
    }

    /// The first error, descent apart.
    pub fn into_error(self) -> Option<Failure> {
        self.early.or(self.body).or(self.late)
    }
}

impl<'a> Typer<'a> {
    #[inline]
    pub(super) fn must_descend(&self, head: &Term, place: Place) -> bool {
        head.is_member(self.recursion.block) && !(place.guarded && place.mode == Mode::Evidence)
    }

    pub(super) fn log_call(&mut self, call: &'a Term<'a>) {
        let (&Term { form: Form::Definition(callee), .. }, arguments) = call.spine() else {
            return;
        };
        let descends = (0..).zip(arguments).filter_map(|(position, argument)| {
            match self.variable(argument)?.1.origin {
                Origin::Below(index) => Some((index, position)),
                Origin::Parameter(index) if callee < self.recursion.current => {
                    Some((index, position))
                }
                _ => None,
            }
        });
        self.recursion.calls.push(Call {
            callee,
            span: call.source.span,
            descends: descends.collect(),
        });
    }
}

/// The positions that a definition may descend on.
pub(crate) fn candidates<'a>(
    entries: Entries<'a>,
    id: EntryId,
) -> impl Iterator<Item = u32> + use<'a> {
    let parameters = (0..).zip(entries.item(id).ty.leading(Form::Pi));
    parameters.filter(|(_, pi)| pi.quantity() != Quantity::Erased).map(|(position, _)| position)
}

/// Gives the first error of each of the `wanted` members of a block, which are in book order.
/// `typed` types one member; it is only asked for those that matter.
pub(crate) fn settle_block(
    entries: Entries,
    block: &[EntryId],
    wanted: &[EntryId],
    mut typed: impl FnMut(EntryId) -> Typed,
    mut settled: impl FnMut(EntryId, Option<Failure>),
) {
    if let (&[id], [_]) = (block, wanted) {
        let own = typed(id);
        let descends_at = |at| own.descends_at(at);
        let first = candidates(entries, id).next().unwrap_or(0);
        let descends = descends_at(first) || candidates(entries, id).any(descends_at);
        if descends_at(first) || descends && own.body.is_none() {
            return settled(id, own.into_error());
        }
        let search = Search::new(entries, block);
        return settled(id, search.blame(0, &own, descends, None));
    }
    let mut search = Search::new(entries, block);
    let mut members: Vec<Option<Typed>> =
        block.iter().map(|id| wanted.binary_search(id).is_ok().then(|| typed(*id))).collect();
    let mut descends = search.solves(&members.iter().map(Option::as_ref).collect::<Vec<_>>());
    // One member's failure is everyone's, so the others are typed only while nothing has failed.
    let mut all_pass = descends && members.iter().flatten().all(|member| member.body.is_none());
    for (member, &id) in members.iter_mut().zip(block).filter(|_| !search.fallback) {
        if member.is_none() && all_pass {
            all_pass = member.insert(typed(id)).body.is_none();
        }
    }
    let known: Vec<_> = members.iter().map(Option::as_ref).collect();
    descends = descends && search.solves(&known);
    let broken =
        known.iter().zip(block).find_map(|(member, &id)| Some((id, (*member)?.body.as_ref()?)));
    search.culprit = broken.map(|(id, _)| entries.item(id).name);
    for (at, &id) in block.iter().enumerate() {
        if let Some(own) = known[at].filter(|_| wanted.binary_search(&id).is_ok()) {
            settled(id, search.blame(at, own, descends, broken.map(|(_, failure)| failure)));
        }
    }
}

struct Search<'b> {
    block: &'b [EntryId],
    /// The candidates of each member.
    positions: Vec<Vec<u32>>,
    /// Some member has no candidate, so each descends on its first argument and stands alone.
    fallback: bool,
    /// A member whose body does not check.
    culprit: Option<&'b str>,
    /// How many positions have been guessed.
    choices: Cell<u32>,
}

/// A call, with the places of its caller and its callee in the block.
type Constraint<'c> = (usize, usize, &'c Call);

impl<'b> Search<'b> {
    fn new(entries: Entries<'b>, block: &'b [EntryId]) -> Self {
        let mut positions: Vec<Vec<u32>> =
            block.iter().map(|&id| candidates(entries, id).collect()).collect();
        let fallback = positions.iter().any(Vec::is_empty);
        if fallback {
            positions.fill(vec![0]);
        }
        Self { block, positions, fallback, culprit: None, choices: Cell::new(0) }
    }

    fn place(&self, call: &Call) -> usize {
        self.block.binary_search(&call.callee).expect("only calls of members are logged")
    }

    /// Whether one choice of positions makes all the logged calls descend.
    fn solves(&self, members: &[Option<&Typed>]) -> bool {
        let logs =
            members.iter().enumerate().filter_map(|(at, member)| Some((at, &(*member)?.calls)));
        let constraints: Vec<Constraint> = logs
            .flat_map(|(at, calls)| calls.iter().map(move |call| (at, self.place(call), call)))
            .collect();
        solve(&constraints, self.positions.clone(), &self.choices)
    }

    /// The error of one member: the one that it meets if each member descends on its first candidate.
    fn blame(
        &self,
        at: usize,
        own: &Typed,
        block_descends: bool,
        broken: Option<&Failure>,
    ) -> Option<Failure> {
        let first = |member: usize| self.positions[member][0];
        let not_descending = own
            .calls
            .iter()
            .find(|call| !call.descends.contains(&(first(at), first(self.place(call)))));
        let passes = own.body.is_none()
            && if self.fallback {
                not_descending.is_none()
            } else {
                block_descends && broken.is_none()
            };
        if own.early.is_some() || passes {
            return own.early.as_ref().or(own.late.as_ref()).cloned();
        }
        match (&own.body, broken) {
            (Some(error), _) if not_descending.is_none() || error.inconclusive => {
                return Some(error.clone());
            }
            // The kind is that of the call that does not descend, but the real trouble makes the better message.
            (Some(error), _) if block_descends && !self.fallback => {
                return Some(Failure { fault: Fault::Termination, ..error.clone() });
            }
            _ => {}
        }
        let gave_up = !block_descends && own.body.is_none() && self.choices.get() >= MOST_CHOICES;
        let inconclusive =
            gave_up || block_descends && broken.is_some_and(|error| error.inconclusive);
        let error_text = own.with_messages.then(|| {
            let never = own.calls.iter().find(|call| call.descends.is_empty());
            let span = never
                .or(not_descending)
                .or(own.calls.first())
                .map_or_else(Span::default, |call| call.span);
            let (message, note) = match self.culprit.filter(|_| block_descends) {
                Some(name) => {
                    (format!("this is recursive with `{name}`, which does not check"), None)
                }
                None if gave_up => {
                    ("out of fuel: this block has too many ways to descend".into(), None)
                }
                None => (
                    "recursive call does not descend on a smaller argument".into(),
                    Some(RULE.into()),
                ),
            };
            Box::new(ErrorText { stage: "body".into(), span, message, notes: Vec::from_iter(note) })
        });
        let fault = if inconclusive { Fault::OutOfFuel } else { Fault::Termination };
        Some(Failure { fault, inconclusive, error_text })
    }
}

const RULE: &str = "at one fixed position, every call must pass a variable that a match took out of that parameter";

/// Far more choices than any real block needs: a callee's position already fixes its caller's.
const MOST_CHOICES: u32 = 100_000;

/// Narrows the candidates until every call agrees with them, and chooses where that is not enough.
fn solve(constraints: &[Constraint], mut positions: Vec<Vec<u32>>, choices: &Cell<u32>) -> bool {
    let mut narrowed = true;
    while std::mem::take(&mut narrowed) {
        for &(caller, callee, call) in constraints.iter().chain(constraints.iter().rev()) {
            let possible = |&&(from, to): &&(u32, u32)| {
                positions[caller].contains(&from)
                    && positions[callee].contains(&to)
                    && (caller != callee || from == to)
            };
            let pairs: Vec<(u32, u32)> = call.descends.iter().filter(possible).copied().collect();
            if pairs.is_empty() {
                return false;
            }
            let before = positions[caller].len() + positions[callee].len();
            positions[caller].retain(|&position| pairs.iter().any(|pair| pair.0 == position));
            positions[callee].retain(|&position| pairs.iter().any(|pair| pair.1 == position));
            narrowed |= positions[caller].len() + positions[callee].len() < before;
        }
    }
    let open = constraints
        .iter()
        .find(|&&(caller, callee, _)| caller != callee && positions[caller].len() > 1);
    let Some(&(member, ..)) = open else { return true };
    positions[member].iter().any(|&choice| {
        let mut chosen = positions.clone();
        chosen[member] = vec![choice];
        choices.set(choices.get() + 1);
        choices.get() < MOST_CHOICES && deep(|| solve(constraints, chosen, choices))
    })
}
