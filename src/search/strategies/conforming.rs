//! Keeps another strategy's tests to traits that all samples share.

use super::strategy::{Feedback, Proposal, Strategy};
use crate::diagnostic::Result;
use crate::rng::Rng;
use crate::search::batch::{Batch, Origin};
use crate::search::corpus::Corpus;
use crate::search::traits::shared::{SharedTraits, TraitSet};
use crate::spec::{Spec, Test};

/// Imposing one trait can undo another, so a test is changed up to this many times.
const MOST_CHANGES: usize = 3;

/// A random test is changed to have the traits, and any test that still lacks one is dropped.
pub struct Conforming<'s, S> {
    pub spec: &'s Spec,
    pub shared: &'s SharedTraits,
    pub required: &'s TraitSet,
    pub strategy: S,
}

impl<S> Conforming<'_, S> {
    fn conformed(&self, batch: &Batch, test: &Test, wanted: &TraitSet) -> Option<Test> {
        let (mut test, mut changes) =
            (test.clone(), if batch.origin == Origin::Random { MOST_CHANGES } else { 0 });
        loop {
            let input = batch.input_of(Some(self.spec), [&test].into_iter());
            let choices = self.spec.read("", &input).ok()?.choices;
            let lacking = self.shared.lacking(&choices);
            let changed = (changes > 0 && !lacking.is_disjoint(wanted))
                .then(|| self.spec.replay_test(&self.shared.imposed(&choices, wanted), batch.is_whole));
            match changed.flatten().filter(|changed| changed.text != test.text) {
                Some(changed) => (test, changes) = (changed, changes - 1),
                None => return lacking.is_disjoint(self.required).then_some(test),
            }
        }
    }
}

impl<'s, 'a, S: Strategy<'s, 'a>> Strategy<'s, 'a> for Conforming<'s, S> {
    fn propose(&mut self, corpus: &Corpus, rng: &mut Rng) -> Result<Option<Proposal<'s, 'a>>> {
        let Some(mut proposal) = self.strategy.propose(corpus, rng)? else { return Ok(None) };
        // A failure with every trait is best, but the fault may need an input without one that was only chance.
        let wanted = if rng.one_in(2) { self.shared.all() } else { self.required.clone() };
        let batch = &mut proposal.batch;
        let mut tests =
            Vec::from_iter(batch.tests.iter().filter_map(|test| self.conformed(batch, test, &wanted)));
        if !batch.is_whole {
            self.spec.keep_fitting(&mut tests);
        }
        batch.tests = tests.into();
        Ok(Some(proposal))
    }

    fn is_waiting(&self) -> bool {
        self.strategy.is_waiting()
    }

    fn observe(&mut self, batch: &Batch, feedback: &Feedback, corpus: &mut Corpus) {
        self.strategy.observe(batch, feedback, corpus);
    }
}

#[cfg(test)]
mod tests {
    use super::super::random::{Band, Random};
    use super::super::tests::{inputs, numbers, spec};
    use super::*;

    #[test]
    fn a_trait_that_random_draws_seldom_have_is_imposed_on_them() {
        let spec = spec("n: 9..20\na: list(n, 1..20)");
        let samples = ["9\n2 9 4 1 3 8 5 7 6\n", "10\n5 1 10 7 2 9 3 8 4 6\n"];
        let samples = samples.map(|sample| spec.read("", sample.as_bytes()).unwrap().choices);
        let (shared, strategy) =
            (SharedTraits::of(&spec, &samples, &[], false), Random::new(&spec, false, Band::Moderate));
        let inputs =
            inputs(&spec, Conforming { spec: &spec, shared: &shared, required: &shared.all(), strategy }, 50);
        assert_eq!(inputs.len(), 50);
        for mut list in inputs.iter().map(|input| numbers(input)) {
            list[1..].sort_unstable();
            assert!(list[1..].iter().copied().eq(1..=list[0]), "{list:?}");
        }
    }
}
