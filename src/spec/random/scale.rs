//! How large the inputs of a search or a suite are.

use crate::rng::Rng;

/// The most numbers and letters that a random input has, unless the spec allows no fewer.
pub const MOST_ROOM: usize = 5_000_000;

/// How large an input to aim for. Size and magnitude are separate: five huge numbers find an overflow.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Scale {
    /// The highest that a count goes, unless its range starts higher.
    pub count: usize,
    /// How far other numbers go from the simplest in their range.
    pub magnitude: u128,
    /// Every count is as high as it may be.
    pub full: bool,
}

impl Scale {
    /// The spec's own limits.
    pub const LIMITS: Self = Self { count: MOST_ROOM, magnitude: u128::MAX, full: true };

    /// Counts up to `count`, with some magnitude.
    pub fn up_to(count: usize, rng: &mut Rng) -> Self {
        let magnitude = match rng.below(12) {
            0 => 1,
            1 => 2,
            2 => 3,
            3 => 5,
            4 => 10,
            5 => count as u128,
            6 => rng.pick(&[20, 100, 1000]),
            7 => 1 << rng.pick(&[6, 8, 12, 16, 20, 24, 32, 40]),
            _ => u128::MAX,
        };
        Self { count, magnitude, full: rng.one_in(4) }
    }

    /// The scale of input number `index` of `total`, which go evenly from tiny to the limits.
    pub fn in_suite(index: u64, total: u64, rng: &mut Rng) -> Self {
        match (index + 1) * 20 / total {
            _ if index + 1 == total && total > 1 => Self::LIMITS,
            _ if index == 0 => Self::up_to(3, rng),
            step @ 0..8 => Self::up_to(3 + step as usize, rng),
            step @ 8..17 => Self::up_to(16 << ((step - 8) * 3 / 2), rng),
            _ => Self::up_to(MOST_ROOM, rng),
        }
    }
}
