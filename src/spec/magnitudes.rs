//! How large the numbers of a test are. Each is kept apart, since one may cost time while another is free.

use std::ops::{Index, IndexMut};

use crate::shrink::Site;

/// For each site, the most binary digits that a number there has.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Magnitudes([u8; Magnitudes::PLACES]);

impl Magnitudes {
    /// Sites beyond so many share their places.
    pub const PLACES: usize = 16;

    pub(super) fn place(site: Site) -> usize {
        site as usize % Self::PLACES
    }

    /// The largest number with the digits that it has for `site`.
    pub(super) fn reach(self, site: Site) -> i128 {
        i128::MAX >> (127 - self.0[Self::place(site)].min(127))
    }

    pub fn all(digits: u8) -> Self {
        Self([digits; Self::PLACES])
    }

    pub fn note(&mut self, site: Site, value: i128) {
        let place = &mut self.0[Self::place(site)];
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

impl Index<usize> for Magnitudes {
    type Output = u8;

    fn index(&self, place: usize) -> &u8 {
        &self.0[place]
    }
}

impl IndexMut<usize> for Magnitudes {
    fn index_mut(&mut self, place: usize) -> &mut u8 {
        &mut self.0[place]
    }
}
