//! The passes that make an input shorter.

use std::collections::BTreeSet;

use super::choices::{Choice, ChoiceKind};
use super::cut::{Cut, Indices, position, reach};
use super::shrinker::{Shrinker, Step, changed, places};

/// Whether `choice` is a count that could be lower.
pub fn can_cut(choice: &Choice) -> bool {
    choice.kind == ChoiceKind::Count && !choice.settled && choice.value > 0
}

/// How many positions the count at `at` has that could be cut.
pub fn positions(choices: &[Choice], at: usize) -> usize {
    choices
        .get(at)
        .filter(|count| can_cut(count))
        .map_or(0, |count| count.value.min(u32::MAX.into()) as usize)
}

impl Shrinker<'_> {
    pub(super) fn remove(&mut self) -> Step {
        loop {
            let size = self.best.size.choices;
            self.each_count(Self::cut_plainly)?;
            if self.best.size.choices >= size {
                break;
            }
        }
        self.each_count(Self::cut_with_extreme_values)?;
        self.each_count(Self::cut_one_unevenly)
    }

    /// Outer counts come first, and a pass on one leaves all before it in place.
    fn each_count(&mut self, pass: fn(&mut Self, usize) -> Step) -> Step {
        let (mut from, mut idle) = (0, 0);
        while let Some(offset) = self.best.choices.iter().skip(from).position(can_cut) {
            let gains = self.gains;
            pass(self, from + offset)?;
            from += offset + 1;
            idle = if self.gains == gains { idle + 1 } else { 0 };
            if idle > self.most_places() {
                break;
            }
        }
        Ok(())
    }

    fn ways_with_indices(&self, at: usize) -> &'static [Indices] {
        let choices = &self.best.choices;
        match choices[reach(choices, at)].iter().any(|choice| position(choice, choices[at].site).is_some()) {
            true => &Indices::ALL,
            false => &[Indices::Stay],
        }
    }

    fn cut_plainly(&mut self, at: usize) -> Step {
        let ways = self.ways_with_indices(at);
        self.sweep(
            |choices| (positions(choices, at), ()),
            ways.len(),
            |choices, (), window, way| Cut::new(at, window, ways[way]).apply(choices),
        )
    }

    /// An overflow needs fewer numbers if they are larger.
    fn cut_with_extreme_values(&mut self, at: usize) -> Step {
        if !self.best.choices.iter().any(|choice| choice.kind == ChoiceKind::Value) {
            return Ok(());
        }
        self.sweep(
            |choices| (positions(choices, at), ()),
            2,
            |choices, (), window, end| {
                let values = places(choices, |choice| choice.kind == ChoiceKind::Value);
                Cut::new(at, window, Indices::Follow)
                    .apply(&changed(choices, &values, |_| [i128::MAX, i128::MIN][end]))
            },
        )
    }

    /// Cuts one position and keeps the sum, or cuts different positions from different runs.
    fn cut_one_unevenly(&mut self, at: usize) -> Step {
        loop {
            let (choices, most_places) = (&self.best.choices, self.most_places());
            let total = positions(choices, at);
            if total == 0 || total > most_places {
                return Ok(());
            }
            let follows = |choice: &&Choice| !choice.is_number() && choice.count == Some(choices[at].site);
            let runs: BTreeSet<_> =
                choices[reach(choices, at)].iter().filter(follows).map(|run| run.site).collect();
            let skews = if runs.len() > 1 { total } else { 1 };
            let cuts = (0..skews).flat_map(|skew| {
                (0..total).map(move |start| Cut {
                    skew,
                    keep_sum: skew == 0,
                    ..Cut::new(at, start..start + 1, Indices::Slide)
                })
            });
            if self.first(cuts.take(2 * most_places), |choices, cut| cut.apply(choices))?.is_none() {
                return Ok(());
            }
        }
    }
}
