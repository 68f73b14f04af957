//! A port's differences, added up by kind over a search.

use std::collections::{BTreeMap, HashMap};

use super::kind::DifferenceKind;
use super::known::{InputKey, InputRecord, SortedDifference, Standing};
use crate::search::failure::{Counterexample, Failure};

/// The record holds so many inputs that were equal, and so many that differed.
const MOST_RECORDED: usize = 10_000;

/// A kind is open if the later half of a search met so many new inputs of it.
const FEWEST_LATE: usize = 3;

#[derive(Debug)]
pub struct Sighting<'a> {
    pub sorted: SortedDifference,
    pub standing: Standing,
    /// It is known by its kind alone.
    pub is_presumed: bool,
    /// `None` for a test that was not run alone, since another of its pack was that is of the same kind.
    pub failure: Option<Failure<'a>>,
}

#[derive(Debug, Default)]
pub struct Sightings<'a> {
    pub groups: BTreeMap<(Standing, DifferenceKind), SightingGroup<'a>>,
    pub record: InputRecord,
}

#[derive(Debug, Default)]
pub struct SightingGroup<'a> {
    pub smallest: Option<Failure<'a>>,
    /// For each, how many tests had been tried before it.
    pub inputs: HashMap<InputKey, u64>,
    pub presumed: u64,
}

/// All that a search found of one port.
#[derive(Debug, Clone, Default)]
pub struct PortDifferences<'a> {
    /// The new ones first.
    pub kinds: Vec<FoundKind<'a>>,
    /// Those of the baseline whose example no longer shows them, nor any other input.
    pub gone: Vec<DifferenceKind>,
    pub record: InputRecord,
    /// The search went on past the first.
    pub are_counted: bool,
    pub has_baseline: bool,
}

#[derive(Debug, Clone)]
pub struct FoundKind<'a> {
    pub kind: DifferenceKind,
    pub standing: Standing,
    /// Distinct inputs, and those of them that are known by their kind alone.
    pub count: u64,
    pub presumed: u64,
    pub is_open: bool,
    pub example: Counterexample<'a>,
}

impl<'a> Sightings<'a> {
    pub fn has_room(&self) -> bool {
        self.record.equal.len() < MOST_RECORDED
    }

    pub fn add_equal(&mut self, inputs: Vec<InputKey>) {
        let room = MOST_RECORDED.saturating_sub(self.record.equal.len());
        self.record.equal.extend(inputs.into_iter().take(room));
    }

    /// The search had `tried` so many tests before it.
    pub fn add(&mut self, Sighting { sorted, standing, is_presumed, failure }: Sighting<'a>, tried: u64) {
        self.record.equal.remove(&sorted.input);
        if self.record.differing.len() < MOST_RECORDED {
            let result = self.record.differing.entry(sorted.input).or_insert(sorted.result);
            *result = result.filter(|_| *result == sorted.result);
        }
        let group = self.groups.entry((standing, sorted.kind)).or_default();
        group.presumed += u64::from(is_presumed && !group.inputs.contains_key(&sorted.input));
        group.inputs.entry(sorted.input).or_insert(tried);
        group.offer(failure);
    }

    /// For an input that is none of the search's, and so counts only where no other does.
    pub fn add_example(&mut self, sighting: Sighting<'a>) {
        match self.groups.get_mut(&(sighting.standing, sighting.sorted.kind.clone())) {
            Some(group) => group.offer(sighting.failure),
            None => self.add(sighting, 0),
        }
    }
}

impl<'a> SightingGroup<'a> {
    fn offer(&mut self, failure: Option<Failure<'a>>) {
        self.smallest = self.smallest.take().into_iter().chain(failure).min_by_key(|it| it.case.input.len());
    }

    /// `tried` is the count of the whole search.
    pub fn is_open(&self, tried: u64) -> bool {
        self.inputs.values().filter(|before| **before * 2 > tried).count() >= FEWEST_LATE
    }
}

impl PortDifferences<'_> {
    pub fn new_kinds(&self) -> usize {
        self.kinds.iter().filter(|it| it.standing != Standing::Known).count()
    }
}
