//! An input is the list of choices that built it. Such a list is small, can be shared between
//! threads, and can be played again under a mutant, counted through, or edited at random.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// One of several options. The first is always the simplest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Choice {
    pub pick: u16,
    pub of: u16,
}

/// Plays a list of choices and records the ones really made. Past its end it picks the first.
#[derive(Default)]
pub(super) struct Tape<'a> {
    planned: &'a [Choice],
    pub made: Vec<Choice>,
}

impl<'a> Tape<'a> {
    pub fn new(planned: &'a [Choice]) -> Self {
        Self { planned, made: Vec::new() }
    }

    /// A number below `options`.
    pub fn choose(&mut self, options: usize) -> usize {
        if options < 2 {
            return 0;
        }
        let of = u16::try_from(options).unwrap_or(u16::MAX);
        let pick = self.planned.get(self.made.len()).map_or(0, |choice| choice.pick % of);
        self.made.push(Choice { pick, of });
        pick.into()
    }
}

/// How large an input is. Late options grow slowly, so that a long list of them gets its turn.
pub(super) fn size(choices: &[Choice]) -> u32 {
    let weight = |pick: u16| if pick < 4 { pick.into() } else { 2 + pick.ilog2() };
    choices.iter().map(|choice| weight(choice.pick)).sum()
}

/// The inputs that are still to be tried, smallest first. Each comes up exactly once.
#[derive(Clone, Default)]
pub(super) struct Frontier {
    waiting: BinaryHeap<Reverse<Waiting>>,
    /// The inputs that were tried, which those that wait refer to.
    tried: Vec<Box<[Choice]>>,
}

/// An input that was tried, with one choice moved on and all later ones reset.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Waiting {
    size: u32,
    parent: usize,
    at: Reverse<usize>,
}

impl Frontier {
    /// The next input to try.
    pub fn next(&mut self) -> Option<Vec<Choice>> {
        if self.tried.is_empty() {
            return Some(Vec::new());
        }
        let Reverse(Waiting { parent, at: Reverse(at), .. }) = self.waiting.pop()?;
        let mut plan = self.tried[parent][..=at].to_vec();
        plan[at].pick += 1;
        Some(plan)
    }

    /// Adds what follows from an input, of whose choices the first `planned` were given.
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

/// Numbers that look random and are the same on every run.
pub(super) struct Random(pub u64);

impl Random {
    /// A number below `bound`, which is not zero.
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(0x9e37_79b9_7f4a_7c15);
        (((self.0 >> 32) * bound as u64) >> 32) as usize
    }

    /// An option, often an early one. It is reduced to those that there are when it is played.
    fn choice(&mut self) -> Choice {
        let bound = [2, 3, 4, 6, 12, 24, 48, 1 << 15][self.below(8)];
        Choice { pick: self.below(bound) as u16, of: u16::MAX }
    }

    /// An input that is a few edits away from this one.
    pub fn edit(&mut self, choices: &[Choice]) -> Vec<Choice> {
        let mut plan = choices.to_vec();
        for _ in 0..=self.below(3) {
            let at = self.below(plan.len() + 1);
            let end = plan.len().min(at + 1 + self.below(4));
            match self.below(8) {
                0 => drop(plan.drain(at..end)),
                1 => drop(plan.splice(at..at, plan[at..end].to_vec())),
                2 | 3 => {
                    let new: Vec<_> = (0..=self.below(5)).map(|_| self.choice()).collect();
                    plan.splice(at..end.min(at + 1), new);
                }
                _ => drop(plan.splice(at..end.min(at + 1), [self.choice()])),
            }
        }
        plan
    }
}

/// The inputs that are one simplifying edit away from this one.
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
