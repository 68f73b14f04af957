//! The edit that matters most: lower a count, and take out what it counted.
//!
//! A count `n` stands for positions 0 to n−1. Cutting some of them deletes the matching elements of every
//! run whose length follows `n`, and renumbers every index into `n`. That one edit drops array elements
//! with their queries kept in place, rows and columns of a grid, tests, edges, and vertices of a tree.

use std::collections::HashSet;
use std::ops::Range;

use super::choices::{Choice, ChoiceKind, Repetition, Site, elements};
use super::components::Components;

#[derive(Debug, Clone)]
pub struct Cut {
    /// Where the count is among the choices.
    pub at: usize,
    pub positions: Range<usize>,
    pub indices: Indices,
    /// How much further along each later run is cut, so that a row can go with some other column.
    pub skew: usize,
    /// What is deleted from a list is added to its neighbour, so that the sum holds.
    pub keep_sum: bool,
}

/// What becomes of an index that points at a position that is cut.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Indices {
    /// No index changes: perhaps they are only numbers that the count bounds.
    Stay,
    /// It moves to the nearest position that is left. A permutation keeps its pattern.
    Slide,
    /// It follows an edge or a pointer. This contracts edges, and shortens cycles.
    Follow,
    /// The query, edge or element that holds it goes too.
    Drop,
}

impl Indices {
    pub const ALL: [Self; 4] = [Self::Follow, Self::Slide, Self::Drop, Self::Stay];
}

/// The choices after the count at `at` that may depend on it.
pub fn reach(choices: &[Choice], at: usize) -> Range<usize> {
    let again = |choice: &Choice| choice.site == choices[at].site && choice.is_number();
    at + 1..choices[at + 1..].iter().position(again).map_or(choices.len(), |offset| at + 1 + offset)
}

/// The position that `choice` points at, if it is an index into the count at `site`.
pub fn position(choice: &Choice, site: Site) -> Option<usize> {
    match choice.kind {
        ChoiceKind::Index { from } if choice.count == Some(site) => {
            choice.value.checked_sub(from.into())?.try_into().ok()
        }
        _ => None,
    }
}

struct Cutting<'a> {
    cut: &'a Cut,
    old: &'a [Choice],
    new: Vec<Choice>,
    deleted: Vec<bool>,
    site: Site,
    total: usize,
    /// Each position that is cut is joined to the one that takes its place.
    heirs: Components,
    /// The sites of the runs that were cut by position.
    runs_cut: Vec<Site>,
}

impl Cut {
    pub fn new(at: usize, positions: Range<usize>, indices: Indices) -> Self {
        Self { at, positions, indices, skew: 0, keep_sum: false }
    }

    pub fn apply(&self, choices: &[Choice]) -> Vec<Choice> {
        let Choice { site, value, .. } = choices[self.at];
        let total = usize::try_from(value).unwrap_or(0);
        let mut cutting = Cutting {
            cut: self,
            old: choices,
            new: choices.to_vec(),
            deleted: vec![false; choices.len()],
            site,
            total,
            // A count far above the number of choices has hardly any position that is pointed at.
            heirs: Components::new(total.min(4 * choices.len())),
            runs_cut: Vec::new(),
        };
        cutting.new[self.at].value -= self.positions.len() as i128;
        let reach = reach(choices, self.at);
        let runs: Vec<(usize, Repetition)> = reach
            .clone()
            .filter_map(
                |at| if let ChoiceKind::Open(run) = choices[at].kind { Some((at, run)) } else { None },
            )
            .collect();
        runs.iter().for_each(|&(open, run)| cutting.cut_run(open, run));
        if self.indices != Indices::Stay {
            reach.for_each(|at| cutting.renumber(at));
            runs.iter().for_each(|&(open, run)| cutting.mend_run(open, run));
        }
        let mut deleted = cutting.deleted.into_iter();
        cutting.new.retain(|_| deleted.next() == Some(false));
        cutting.new
    }
}

impl Cutting<'_> {
    fn position(&self, at: usize) -> Option<usize> {
        position(self.old.get(at)?, self.site)
    }

    fn is_cut(&self, position: usize) -> bool {
        self.cut.positions.contains(&position)
    }

    fn ends(&self, edge: &Range<usize>) -> Option<(usize, usize)> {
        self.position(edge.start + 1).zip(self.position(edge.start + 2))
    }

    fn cut_run(&mut self, open: usize, run: Repetition) {
        let follows_count = self.old[open].count == Some(self.site);
        let joins_positions = run == Repetition::Edges && self.position(open + 2).is_some();
        if self.deleted[open] || !(follows_count || joins_positions || self.cut.indices == Indices::Drop) {
            return;
        }
        let mut elements = elements(self.old, open);
        let is_permutation = run == Repetition::Distinct && self.position(open + 1).is_some();
        if joins_positions && (follows_count || self.cut.indices == Indices::Follow) {
            elements.retain(|edge| self.contract(edge));
        } else if self.cut.indices == Indices::Drop && (!follows_count || is_permutation) {
            elements.retain(|element| {
                element.clone().any(|at| self.position(at).is_some_and(|to| self.is_cut(to)))
            });
        } else if follows_count {
            return self.cut_by_position(open, run, &elements);
        } else {
            return;
        }
        self.delete(open, &elements);
    }

    /// Merges the ends of `edge`, if one is to go. Says whether it did.
    fn contract(&mut self, edge: &Range<usize>) -> bool {
        let Some((tail, head)) = self.ends(edge) else { return false };
        match (self.heir(tail), self.heir(head)) {
            (tail, head) if tail.max(head) >= self.heirs.len() => false,
            (kept, gone) | (gone, kept) if self.is_cut(gone) => self.heirs.join(kept, gone),
            _ => false,
        }
    }

    fn heir(&mut self, position: usize) -> usize {
        if position < self.heirs.len() { self.heirs.root(position) } else { position }
    }

    fn cut_by_position(&mut self, open: usize, run: Repetition, elements: &[Range<usize>]) {
        let site = self.old[open].site;
        let rank = self.runs_cut.iter().position(|&other| other == site).unwrap_or_else(|| {
            self.runs_cut.push(site);
            self.runs_cut.len() - 1
        });
        // A run of n−1 lines up with the last positions, as a parent array does. One of 2n has two for each.
        let (len, cut) = (elements.len(), self.cut.positions.len());
        let (offset, each) = (self.total.saturating_sub(len), (len / self.total.max(1)).max(1));
        let start = (self.cut.positions.start + rank * self.cut.skew) % (self.total.saturating_sub(cut) + 1);
        let start = (start.saturating_sub(offset) * each).min(len.saturating_sub(cut * each));
        let gone = start..len.min(start + cut * each);
        let neighbour = elements.get(gone.start.wrapping_sub(1)).or(elements.get(gone.end));
        for (index, element) in elements[gone.clone()].iter().enumerate() {
            self.deleted[element.clone()].fill(true);
            let (here, there) = (gone.start + index + offset, self.position(element.end - 1));
            if let Some(there) = there.filter(|&there| there.max(here) < self.heirs.len())
                && self.cut.indices == Indices::Follow
                && (run.is_flat() || element.len() == 2)
                && self.is_cut(here)
            {
                self.heirs.join(there, here);
            }
            for (to, from) in
                neighbour.filter(|_| self.cut.keep_sum).cloned().unwrap_or_default().zip(element.clone())
            {
                if self.old[to].kind == ChoiceKind::Value && self.old[to].site == self.old[from].site {
                    self.new[to].value = self.new[to].value.saturating_add(self.old[from].value);
                }
            }
        }
    }

    /// Deletes `elements` of the run at `open`, and lowers the count of that run to match.
    fn delete(&mut self, open: usize, elements: &[Range<usize>]) {
        let Some(count) = self.old[open].count.filter(|_| !elements.is_empty()) else { return };
        elements.iter().for_each(|element| self.deleted[element.clone()].fill(true));
        let at = self.old[..open].iter().rposition(|choice| choice.site == count && choice.is_number());
        if let Some(at) = at.filter(|_| count != self.site) {
            self.new[at].value -= elements.len() as i128;
        }
    }

    fn renumber(&mut self, at: usize) {
        let Some(old) = self.position(at) else { return };
        let positions = &self.cut.positions;
        let new = match self.heir(old) {
            heir if heir >= positions.end => heir - positions.len(),
            heir if heir >= positions.start => positions.start.saturating_sub(1),
            heir => heir,
        };
        self.new[at].value += new as i128 - old as i128;
    }

    /// Undoes the collisions that renumbering has made in a permutation or among edges.
    fn mend_run(&mut self, open: usize, run: Repetition) {
        let left = |cutting: &Self| {
            let mut left = elements(cutting.old, open);
            left.retain(|element| !cutting.deleted[element.start]);
            left
        };
        let follows_count = self.old[open].count == Some(self.site);
        if run == Repetition::Distinct && follows_count && self.cut.indices == Indices::Slide {
            let mut left = left(self);
            left.sort_by_key(|element| self.old[element.start].value);
            for (rank, element) in left.iter().enumerate() {
                if let Some(old) = self.position(element.start) {
                    self.new[element.start].value =
                        self.old[element.start].value + rank as i128 - old as i128;
                }
            }
        } else if run == Repetition::Edges && !follows_count && self.position(open + 2).is_some() {
            let (mut before, mut after) = (HashSet::new(), HashSet::new());
            let mut collided = left(self);
            collided.retain(|edge| {
                let [old, new] =
                    [self.old, &self.new].map(|all| (all[edge.start + 1].value, all[edge.start + 2].value));
                let was_simple = old.0 != old.1 && before.insert((old.0.min(old.1), old.0.max(old.1)));
                was_simple && (new.0 == new.1 || !after.insert((new.0.min(new.1), new.0.max(new.1))))
            });
            self.delete(open, &collided);
        }
    }
}
