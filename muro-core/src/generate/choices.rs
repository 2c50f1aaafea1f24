//! Lists of choices, which can be played again, counted through from the smallest, or edited.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fastrand::Rng;

/// One of several options. The first is always the simplest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Choice {
    pub pick: u16,
    pub of: u16,
}

/// Plays a list of choices and records the ones really made.
pub(crate) struct Tape<'a> {
    planned: &'a [Choice],
    pub made: Vec<Choice>,
    /// Chooses past the end of the list. Without it, the first option is taken there.
    random: Option<Rng>,
}

impl<'a> Tape<'a> {
    pub fn new(planned: &'a [Choice], random: Option<Rng>) -> Self {
        Self { planned, made: Vec::new(), random }
    }

    /// A number below `options`.
    pub fn choose(&mut self, options: usize) -> usize {
        if options < 2 {
            return 0;
        }
        let of = u16::try_from(options).unwrap_or(u16::MAX);
        let planned = self.planned.get(self.made.len()).copied();
        // Later choices lean more to the first option, so that what is being built ends.
        let goes_on = |random: &mut Rng| random.usize(..self.made.len() + 8) < 6;
        let random = || self.random.as_mut().and_then(|it| goes_on(it).then(|| any_choice(it)));
        let pick = planned.or_else(random).map_or(0, |choice| choice.pick % of);
        self.made.push(Choice { pick, of });
        pick.into()
    }
}

/// How large a list is. Late options grow slowly, so that a long list of them gets its turn.
pub(super) fn size(choices: &[Choice]) -> u32 {
    let weight = |pick: u16| if pick < 4 { pick.into() } else { 2 + pick.ilog2() };
    choices.iter().map(|choice| weight(choice.pick)).sum()
}

/// The lists that are still to be tried, smallest first. Each comes up exactly once.
#[derive(Clone, Default)]
pub(crate) struct Frontier {
    waiting: BinaryHeap<Reverse<Waiting>>,
    /// The lists that were tried, which those that wait refer to.
    tried: Vec<Box<[Choice]>>,
}

/// A list that was tried, with one choice moved on and all later ones reset.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Waiting {
    size: u32,
    parent: usize,
    at: Reverse<usize>,
}

impl Frontier {
    /// The next list to try.
    pub fn pop(&mut self) -> Option<Vec<Choice>> {
        if self.tried.is_empty() {
            return Some(Vec::new());
        }
        let Reverse(Waiting { parent, at: Reverse(at), .. }) = self.waiting.pop()?;
        let mut plan = self.tried[parent][..=at].to_vec();
        plan[at].pick += 1;
        Some(plan)
    }

    /// Adds what follows from a list, of whose choices the first `planned` were given.
    pub fn extend(&mut self, planned: usize, made: &[Choice]) {
        let (parent, whole) = (self.tried.len(), size(made));
        for (at, &choice) in made.iter().enumerate().skip(planned.saturating_sub(1)) {
            let moved = Choice { pick: choice.pick + 1, ..choice };
            if moved.pick < moved.of {
                let size = whole - size(&[choice]) + size(&[moved]);
                self.waiting.push(Reverse(Waiting { size, parent, at: Reverse(at) }));
            }
        }
        self.tried.push(made.into());
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty() && !self.tried.is_empty()
    }
}

/// An option, often an early one. It is reduced to those that there are when it is played.
fn any_choice(random: &mut Rng) -> Choice {
    let bound = [2, 3, 4, 6, 12, 24, 48, 1 << 15][random.usize(..8)];
    Choice { pick: random.u16(..bound), of: u16::MAX }
}

/// A list that is one edit away from this one.
pub(super) fn edited(choices: &[Choice], random: &mut Rng) -> Vec<Choice> {
    let mut plan = choices.to_vec();
    let at = random.usize(..=plan.len());
    let end = plan.len().min(at + random.usize(1..=4));
    let new = match random.u8(..8) {
        0 => return [&plan[..at], &plan[end..]].concat(),
        1 => return [&plan[..end], &plan[at..]].concat(),
        2 | 3 => random.usize(1..=5),
        _ => 1,
    };
    plan.splice(at..end.min(at + 1), (0..new).map(|_| any_choice(random)));
    plan
}

/// The lists that are one simplifying edit away from this one.
pub(super) fn simpler(choices: &[Choice]) -> impl Iterator<Item = Vec<Choice>> {
    let spans = [8, 4, 3, 2, 1].into_iter().flat_map(move |length| {
        (length..=choices.len()).map(move |end| (&choices[..end - length], &choices[end..]))
    });
    let cut = spans.map(|(front, back)| [front, back].concat());
    let lowered = choices.iter().enumerate().flat_map(move |(at, choice)| {
        let picks = (0..4).chain([choice.pick / 2, choice.pick.saturating_sub(1)]);
        picks.filter(move |&pick| pick < choice.pick).map(move |pick| {
            let mut plan = choices.to_vec();
            plan[at].pick = pick;
            plan
        })
    });
    cut.chain(lowered)
}
