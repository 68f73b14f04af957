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

    /// The scale of input number `index` of a search, which may end at any time. So it starts tiny, has
    /// been to the limits within fifty inputs, and keeps going back to them.
    pub fn in_search(index: u64, rng: &mut Rng) -> Self {
        let count = match index {
            // A brute force may loop up to a value, and its first answers set the pace.
            0..4 => return Self { count: 1, magnitude: 3, full: false },
            // Slow programs get only a few dozen inputs.
            15 | 23 | 31 | 39 => return Self { count: 8usize.pow(index as u32 / 8 + 1), ..Self::LIMITS },
            47 => return Self::LIMITS,
            4..48 => 1 + index as usize / 8,
            _ if index % 32 == 31 && index > 64 => {
                return match index / 32 % 4 {
                    0 => Self::up_to(1000 << rng.below(9), rng),
                    1 => Self::up_to(MOST_ROOM, rng),
                    2 => Self::LIMITS,
                    _ => Self { full: true, ..Self::up_to(MOST_ROOM, rng) },
                };
            }
            _ if index % 16 == 7 => 30 + rng.any_order_up_to(index.min(2000).into()) as usize * 2,
            _ if index % 4 == 1 => 8 + rng.below(14),
            _ => 2 + rng.below(7),
        };
        Self::up_to(count, rng)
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
