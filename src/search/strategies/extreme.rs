//! Tests at the spec's limits.

use super::random::{BYTES_PER_BATCH, is_rationed};
use super::strategy::{Proposal, Strategy};
use crate::diagnostic::Result;
use crate::rng::Rng;
use crate::search::batch::{Batch, Origin};
use crate::search::corpus::Corpus;
use crate::spec::{Recipe, Scale, Spec};

/// Random tests of the largest size: one in any case, and more for as long as they cost no more than a small batch.
pub struct AtLimits<'s>(pub Option<&'s Spec>);

impl<'s, 'a> Strategy<'s, 'a> for AtLimits<'s> {
    fn propose(&mut self, _: &Corpus, rng: &mut Rng) -> Result<Option<Proposal<'s, 'a>>> {
        let Some(spec) = self.0 else { return Ok(None) };
        let tests = spec.generate_pack(rng, Scale::LIMITS, 1, 0)?;
        self.0 = self.0.filter(|_| tests[0].cost() <= BYTES_PER_BATCH);
        Ok(Some(Batch::new(Origin::Random, tests).into()))
    }
}

/// The largest size in each plain shape, such as all equal or rising. A count that overflows needs both at once,
/// which few random draws have.
pub struct PlainShapes<'s> {
    spec: &'s Spec,
    recipes: std::vec::IntoIter<Recipe>,
}

impl<'s> PlainShapes<'s> {
    pub fn new(spec: &'s Spec, seed: u64) -> Self {
        let mut recipes = spec.first_recipes(seed);
        recipes.retain(Recipe::is_plain);
        Self { spec, recipes: recipes.into_iter() }
    }
}

impl<'s, 'a> Strategy<'s, 'a> for PlainShapes<'s> {
    fn propose(&mut self, corpus: &Corpus, _: &mut Rng) -> Result<Option<Proposal<'s, 'a>>> {
        if is_rationed(corpus) && self.recipes.len() > 0 {
            return Ok(Some(Batch::new(Origin::Random, Vec::new()).into()));
        }
        let test = self.recipes.next().map(|recipe| self.spec.largest_test(&recipe)).transpose()?;
        Ok(test.map(|test| Batch::new(Origin::Random, vec![test]).into()))
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::{inputs, numbers, spec};
    use super::*;

    #[test]
    fn tests_at_the_limits_go_on_only_if_they_are_small() {
        for (most, draws) in [(50, 9), (50_000, 1)] {
            let spec = spec(&format!("n: 1..{most}\nlist(n, 0..9)"));
            let lengths = inputs(&spec, AtLimits(Some(&spec)), 9).into_iter().map(|input| numbers(&input)[0]);
            assert_eq!(Vec::from_iter(lengths), vec![most; draws]);
        }
    }

    #[test]
    fn the_plain_shapes_are_highest_lowest_rising_and_falling() {
        let spec = spec("n: 1..50\nlist(n, 1..1000)");
        let lists =
            Vec::from_iter(inputs(&spec, PlainShapes::new(&spec, 1), 99).iter().map(|it| numbers(it)));
        assert!(lists.len() == 6 && lists.iter().all(|list| list[0] == 50));
        assert_eq!((&lists[0][1..], &lists[1][1..]), (&[1000; 50][..], &[1; 50][..]));
        assert!(lists[2][1..].is_sorted() && lists[2][1] < lists[2][50]);
        assert!(lists[3][1..].iter().rev().is_sorted() && lists[3][1] > lists[3][50]);
    }
}
