//! The sets that a spec keeps while it is walked, with a journal so that a pass can be undone.

use std::collections::{BTreeMap, HashMap};

use smallvec::SmallVec;

use crate::shrink::Site;

/// Nearly all have one number or two, and a large set is far quicker with those in place.
pub type SetElement = SmallVec<[i128; 2]>;

/// How many copies there are of each element.
type Set = BTreeMap<SetElement, usize>;

enum SetChange {
    Added(SetElement),
    Removed(SetElement),
    Cleared(Set),
}

#[derive(Default)]
pub struct Sets {
    sets: HashMap<Site, Set>,
    journal: Vec<(Site, SetChange)>,
}

fn take(set: &mut Set, element: &[i128]) -> bool {
    let Some(copies) = set.get_mut(element) else { return false };
    *copies -= 1;
    if *copies == 0 {
        set.remove(element);
    }
    true
}

fn followed_by(start: &[i128], next: i128) -> SetElement {
    start.iter().copied().chain([next]).collect()
}

impl Sets {
    pub fn clear(&mut self, set: Site) {
        self.journal.extend(self.sets.remove(&set).map(|old| (set, SetChange::Cleared(old))));
    }

    /// Says whether it is new.
    pub fn add(&mut self, set: Site, element: SetElement) -> bool {
        let copies = self.sets.entry(set).or_default().entry(element.clone()).or_default();
        *copies += 1;
        self.journal.push((set, SetChange::Added(element)));
        *copies == 1
    }

    /// Says whether it was there.
    pub fn remove(&mut self, set: Site, element: SetElement) -> bool {
        let was_there = take(self.sets.entry(set).or_default(), &element);
        self.journal.extend(was_there.then_some((set, SetChange::Removed(element))));
        was_there
    }

    /// Among the elements that begin with `start`, the least next number that is at least `from`.
    pub fn next(&self, set: Site, start: &[i128], from: i128) -> Option<i128> {
        let (element, _) = self.sets.get(&set)?.range(followed_by(start, from)..).next()?;
        element.strip_prefix(start)?.first().copied()
    }

    /// Among the elements that begin with `start`, the greatest next number.
    pub fn last(&self, set: Site, start: &[i128]) -> Option<i128> {
        let (element, _) = self.sets.get(&set)?.range(..=followed_by(start, i128::MAX)).next_back()?;
        element.strip_prefix(start)?.first().copied()
    }

    /// How many changes there have been.
    pub fn changes(&self) -> usize {
        self.journal.len()
    }

    /// Undoes all but the first `kept` changes.
    pub fn undo(&mut self, kept: usize) {
        for (set, change) in self.journal.drain(kept..).rev() {
            let set = self.sets.entry(set).or_default();
            match change {
                SetChange::Added(element) => drop(take(set, &element)),
                SetChange::Removed(element) => *set.entry(element).or_default() += 1,
                SetChange::Cleared(old) => *set = old,
            }
        }
    }
}
