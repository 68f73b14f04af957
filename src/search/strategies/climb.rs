//! Toward the costliest input: every extreme shape first, and then small changes to the recipes of the costliest.

use std::cmp::Reverse;

use super::strategy::{Cost, Feedback, Proposal, Strategy};
use crate::diagnostic::Result;
use crate::rng::Rng;
use crate::search::batch::{Batch, Origin};
use crate::search::corpus::Corpus;
use crate::spec::{Recipe, Spec};

/// The climb goes on from so many of the costliest inputs, since one measurement may be noise.
const KEPT: usize = 3;

pub struct Climb<'s> {
    spec: &'s Spec,
    packs: bool,
    first: Vec<Recipe>,
    proposed: usize,
    /// The costliest first.
    best: Vec<(Cost, Recipe)>,
}

impl<'s> Climb<'s> {
    pub fn new(spec: &'s Spec, packs: bool, seed: u64) -> Self {
        Self { spec, packs, first: spec.first_recipes(seed), proposed: 0, best: Vec::new() }
    }
}

impl<'s, 'a> Strategy<'s, 'a> for Climb<'s> {
    fn propose(&mut self, _: &Corpus, rng: &mut Rng) -> Result<Option<Proposal<'s, 'a>>> {
        let (spec, packs) = (self.spec, self.packs);
        let recipe = self.first.get(self.proposed).cloned().unwrap_or_else(|| {
            let parent = self.best.get(rng.pick(&[0, 0, 0, 1, 2])).map(|(_, recipe)| recipe);
            spec.neighbour(parent.unwrap_or(&self.first[rng.below(self.first.len())]), rng)
        });
        self.proposed += 1;
        let followed = recipe.clone();
        let mut proposal = Proposal::deferred(Origin::Random, move |_| spec.follow(&followed, packs));
        proposal.batch.recipe = Some(recipe);
        Ok(Some(proposal))
    }

    fn observe(&mut self, batch: &Batch, feedback: &Feedback, _: &mut Corpus) {
        self.best.extend(feedback.cost.zip(batch.recipe.clone()));
        self.best.sort_by_key(|(cost, _)| Reverse(*cost));
        self.best.truncate(KEPT);
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::{made, numbers, spec};
    use super::*;

    #[test]
    fn feedback_leads_to_a_peak_that_no_extreme_shape_is_near() {
        let spec = spec("1..1000000\n1..1000000");
        let distance = |numbers: Vec<i128>| numbers[0].abs_diff(314_000) + numbers[1].abs_diff(727_000);
        let nearest = |has_feedback: bool| {
            let (mut climb, corpus) = (Climb::new(&spec, false, 1), &mut Corpus::default());
            let step = |turn| {
                let batch = made(climb.propose(corpus, &mut Rng::new(1, turn)).unwrap().unwrap());
                let distance = distance(numbers(str::from_utf8(&batch.tests[0].text).unwrap()));
                let cost = has_feedback.then_some(Cost { fails: false, amount: u128::MAX - distance });
                climb.observe(&batch, &Feedback { cost, ..Feedback::default() }, corpus);
                distance
            };
            (0..600).map(step).min().unwrap()
        };
        assert!(nearest(true) < 2000 && nearest(false) > 10_000, "{} {}", nearest(true), nearest(false));
    }
}
