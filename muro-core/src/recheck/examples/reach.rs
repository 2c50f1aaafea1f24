//! Which code a call has run.

use std::ops::BitOrAssign;

/// A definition, or an arm in result position. Several may share one, which only costs time.
#[derive(Clone, Copy)]
pub(super) struct Mark(u8);

impl Mark {
    /// No code: it stands for having made a value that holds code, such as a closure or a type.
    pub const HOLDS_CODE: Self = Self(0);
    /// No code has it.
    pub const UNUSED: Self = Self(1);

    pub fn of_definition(number: usize) -> Self {
        Self(2 + (number % 126) as u8)
    }

    pub fn of_arm(number: usize) -> Self {
        Self(128 + (number % 128) as u8)
    }
}

/// A set of marks.
#[derive(Clone, Copy, Default)]
pub(super) struct Reach([u64; 4]);

impl Reach {
    pub const ALL_ARMS: Self = Self([0, 0, u64::MAX, u64::MAX]);

    #[inline]
    pub fn add(&mut self, Mark(mark): Mark) {
        self.0[usize::from(mark / 64)] |= 1 << (mark % 64);
    }

    pub fn with(mut self, mark: Mark) -> Self {
        self.add(mark);
        self
    }

    /// Whether both sets have one of these marks.
    pub fn shares(&self, other: &Self, marks: &Self) -> bool {
        (0..4).any(|at| self.0[at] & other.0[at] & marks.0[at] != 0)
    }

    #[inline]
    pub fn has_all(&self, Self([a, b, c, d]): &Self) -> bool {
        a & !self.0[0] | b & !self.0[1] | c & !self.0[2] | d & !self.0[3] == 0
    }
}

impl From<Mark> for Reach {
    fn from(mark: Mark) -> Self {
        Self::default().with(mark)
    }
}

impl BitOrAssign for Reach {
    #[inline]
    fn bitor_assign(&mut self, Self([a, b, c, d]): Self) {
        self.0 = [self.0[0] | a, self.0[1] | b, self.0[2] | c, self.0[3] | d];
    }
}
