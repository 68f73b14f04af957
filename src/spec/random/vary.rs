//! Inputs that differ from a sample in a few places. A sample has structure that random draws seldom hit on.

use crate::rng::Rng;
use crate::shrink::{Choice, ChoiceKind};
use crate::spec::model::Spec;
use crate::spec::pack::Test;
use crate::spec::replay::Replay;
use crate::spec::walk::Walk;

impl Spec {
    /// The valid test that is closest to `choices`, those of one test, with a few of them changed.
    pub fn vary(&self, choices: &[Choice], rng: &mut Rng) -> Option<Test> {
        let mut choices = choices.to_vec();
        let numbers: Vec<usize> = (0..choices.len()).filter(|&at| choices[at].is_number()).collect();
        for _ in 0..if numbers.is_empty() { 0 } else { rng.pick(&[1, 1, 1, 2, 2, 3, 6]) } {
            let (at, other) = (rng.pick(&numbers), rng.pick(&numbers));
            let Choice { value, kind, site, .. } = choices[at];
            let nudged = value.saturating_add(rng.pick(&[-1, -1, 1, 1, -2, 2]));
            // The replay brings any value back into its range.
            choices[at].value = match rng.below(8) {
                _ if kind == ChoiceKind::Count => nudged,
                0 => i128::MIN,
                1 => i128::MAX,
                2 if choices[other].site == site => std::mem::replace(&mut choices[other].value, value),
                2 | 3 => choices[other].value,
                4 => rng.between(0, value.saturating_abs().saturating_mul(2).max(26)),
                _ => nudged,
            };
        }
        let mut walk = Walk::new(self, Replay::new(&choices));
        (walk.single, walk.most_steps) = (true, 4 * choices.len() + 1000);
        walk.run().ok().map(|()| Test::of(self, &walk))
    }
}
