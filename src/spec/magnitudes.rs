//! How large the numbers of a test are. Each is kept apart, since one may cost time while another is free.

use crate::shrink::Site;

/// Sites beyond so many share their places.
const PLACES: usize = 16;

/// For each site, the most binary digits that a number there has.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Magnitudes([u8; PLACES]);

impl Magnitudes {
    pub fn all(digits: u8) -> Self {
        Self([digits; PLACES])
    }

    pub fn note(&mut self, site: Site, value: i128) {
        let place = &mut self.0[site as usize % PLACES];
        *place = (*place).max((u128::BITS - value.unsigned_abs().leading_zeros()) as u8);
    }

    pub fn union(self, other: Self) -> Self {
        Self(std::array::from_fn(|place| self.0[place].max(other.0[place])))
    }

    pub fn is_within(self, other: Self) -> bool {
        self.union(other) == other
    }

    pub fn largest(self) -> u8 {
        self.0.into_iter().max().unwrap_or(0)
    }
}
