//! Lists of arguments for a type, for callers that only want the terms.

use fastrand::Rng;
use rustc_hash::FxHashSet;

use super::{Builder, Choice, Frontier, Generator, Input, Plan, Style, shrink};
use crate::Arena;
use crate::book::EntryId;
use crate::kernel::term::Term;

/// The steps for building one input, hypotheses included.
const STEPS: i64 = 40_000;
/// How many plans may fail, or repeat an input, for each input that is asked for.
const TRIES: usize = 16;
/// How many smaller inputs are tried on the way to the smallest.
const SHRINKS: usize = 2000;

/// How large random values are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Size {
    /// A few elements or octets, and small numerals.
    Small,
    /// Up to some dozens.
    Large,
}

/// Closed, well-typed arguments.
pub(crate) struct Instance<'a> {
    pub arguments: Vec<Term<'a>>,
    pub input: Input,
}

/// The inputs of one closed type.
#[derive(Clone, Copy)]
pub(crate) struct Inputs<'g> {
    generator: &'g Generator<'g>,
    near: EntryId,
    ty: &'g Term<'g>,
}

impl Generator<'_> {
    /// The arguments that a function of this type takes, made from the constants around `near`.
    pub fn inputs<'g>(&'g self, near: EntryId, ty: &'g Term<'g>) -> Inputs<'g> {
        Inputs { generator: self, near, ty }
    }
}

impl<'g> Inputs<'g> {
    /// What a plan gives, and the choices that it took.
    fn build(self, arena: &'g Arena, plan: Plan) -> (Option<Instance<'g>>, Vec<Choice>) {
        let mut machine = self.generator.checked.machine(arena);
        machine.refuel(STEPS + plan.guide.map_or(0, |guide| 16 * guide.arguments.len() as i64));
        let ty = machine.delay(self.ty, None);
        let mut builder = Builder::new(machine, self.generator, self.near, plan);
        let built = builder.arguments(ty);
        let input = builder.made;
        (built.ok().map(|arguments| Instance { arguments, input }), builder.tape.made)
    }

    /// Builds an input again. What does not fit the type is replaced by the simplest that does.
    pub fn instance(self, arena: &'g Arena, input: &Input) -> Option<Instance<'g>> {
        self.build(arena, Plan::replay(input)).0
    }

    /// Up to so many inputs, from the smallest on.
    pub fn smallest(self, arena: &'g Arena, count: usize) -> Vec<Instance<'g>> {
        let mut frontier = Frontier::default();
        let next = || {
            let choices = frontier.pop()?;
            let (instance, made) = self.build(arena, Plan { choices: &choices, ..Plan::default() });
            frontier.extend(choices.len(), &made);
            Some(instance)
        };
        first_distinct(count, &mut std::iter::from_fn(next))
    }

    /// Inputs of extreme values, of the book's constants and of their neighbours.
    pub fn boundary(self, arena: &'g Arena, count: usize) -> Vec<Instance<'g>> {
        self.in_style(arena, count, Style::Boundary, 0)
    }

    pub fn random(
        self,
        arena: &'g Arena,
        count: usize,
        seed: u64,
        size: Size,
    ) -> Vec<Instance<'g>> {
        self.in_style(arena, count, Style::Random(if size == Size::Small { 5 } else { 48 }), seed)
    }

    fn in_style(
        self,
        arena: &'g Arena,
        count: usize,
        style: Style,
        seed: u64,
    ) -> Vec<Instance<'g>> {
        let mut random = Rng::with_seed(seed);
        let next = || self.build(arena, Plan::random(style, random.u64(..))).0;
        first_distinct(count, &mut std::iter::repeat_with(next))
    }

    /// An input that is a few edits away from another.
    pub fn edited(self, arena: &'g Arena, input: &Input, random: &mut Rng) -> Option<Instance<'g>> {
        let guide = self.generator.editor(self.near).edit(input, input, random);
        let plan = Plan { guide: Some(&guide), ..Plan::random(Style::Random(2), random.u64(..)) };
        self.build(arena, plan).0
    }

    /// A smallest input on which `fails` still holds.
    pub fn shrink(
        self,
        input: Input,
        fails: &mut dyn for<'s> FnMut(&'s Arena, &[Term<'s>]) -> bool,
    ) -> Input {
        let mut arena = Arena::new();
        shrink(input, SHRINKS, &mut |guide| {
            arena.reset();
            let instance = self.instance(&arena, guide)?;
            fails(&arena, &instance.arguments).then_some(instance.input)
        })
    }
}

fn first_distinct<'a>(
    count: usize,
    tries: &mut dyn Iterator<Item = Option<Instance<'a>>>,
) -> Vec<Instance<'a>> {
    let mut seen = FxHashSet::default();
    let built = tries.take(count.saturating_mul(TRIES)).flatten();
    built.filter(|instance| seen.insert(instance.input.clone())).take(count).collect()
}
