//! Keeps a list to its option `each`: how often every value of its range occurs.

use std::collections::HashMap;

pub struct Copies {
    high: i128,
    least: usize,
    most: usize,
    counts: HashMap<i128, usize>,
    /// How many places are left, and how many of them the values that are too rare still need.
    left: usize,
    pending: usize,
    /// No lower value is too rare; no lower value has room.
    first_rare: i128,
    first_open: i128,
}

impl Copies {
    /// For a list of `len` values from `low` to `high`, if there is such a list.
    pub fn new((low, high): (i128, i128), len: usize, (least, most): (i128, i128)) -> Option<Self> {
        let width = high.saturating_sub(low).saturating_add(1).max(0);
        let (least, most) = (least.max(0), most.clamp(0, len as i128));
        let pending = least.saturating_mul(width);
        (pending..=most.saturating_mul(width)).contains(&(len as i128)).then(|| Self {
            high,
            least: least.min(most) as usize,
            most: most as usize,
            counts: HashMap::new(),
            left: len,
            pending: pending as usize,
            first_rare: low,
            first_open: low,
        })
    }

    pub fn least(&self) -> usize {
        self.least
    }

    /// What is wrong with `value` as the next element, if anything is, and a value to take its place.
    pub fn objection(&mut self, value: i128) -> Option<(&'static str, Option<i128>)> {
        let count = |value: i128| self.counts.get(&value).copied().unwrap_or(0);
        let (why, first, enough) = match self.pending == self.left {
            _ if count(value) < self.least => return None,
            false if count(value) < self.most => return None,
            false => ("the list has this too often", &mut self.first_open, self.most),
            true => ("after this, some value cannot occur often enough", &mut self.first_rare, self.least),
        };
        let spare = (*first..=self.high).find(|&other| count(other) < enough);
        *first = spare.unwrap_or(*first);
        Some((why, spare))
    }

    pub fn add(&mut self, value: i128) {
        let count = self.counts.entry(value).or_default();
        self.pending -= usize::from(*count < self.least);
        self.left -= 1;
        *count += 1;
    }
}
