//! The strategies for a spec with so few valid tests that they can be listed, smallest first.

use super::random::{ALONE, MOST_IN_FULL_PACK, MOST_IN_PACK, PACK_BYTES, doubled};
use super::strategy::{Proposal, Strategy};
use crate::diagnostic::Result;
use crate::rng::Rng;
use crate::search::batch::{Batch, Origin};
use crate::search::corpus::Corpus;
use crate::spec::{Spec, Test};

const REPACKED_BATCHES: u64 = 16;

/// A prime over any number of listed tests. Stepping by it visits each, and parts those that are alike.
const STRIDE: u64 = 2_654_435_761;

/// Every test in order: alone at first, and then in packs that double in size. So an early failure is soon found, and
/// a slow program soon noticed.
pub struct Listed<'s> {
    /// `None` if tests are not packed.
    packer: Option<&'s Spec>,
    rest: &'s [Test],
    batches: u64,
}

impl<'s> Listed<'s> {
    pub fn new(tests: &'s [Test], packer: Option<&'s Spec>) -> Self {
        Self { packer, rest: tests, batches: 0 }
    }
}

impl<'s, 'a> Strategy<'s, 'a> for Listed<'s> {
    fn propose(&mut self, _: &Corpus, _: &mut Rng) -> Result<Option<Proposal<'s, 'a>>> {
        let mut bytes = 0;
        let small = self.rest.iter().take(doubled(self.batches.saturating_sub(ALONE))).take_while(|test| {
            bytes += test.text.len();
            bytes <= PACK_BYTES
        });
        let taken = self.packer.map_or(1, |spec| spec.fitting(small).max(1));
        self.batches += 1;
        Ok(self.rest.split_off(..taken).map(|tests| Batch::new(Origin::Listed, tests).into()))
    }
}

/// Listed tests come in order, which hides what one test leaves for the next. These are a few packs of them in any
/// order, the last with as many as the spec allows.
pub struct Repacked<'s> {
    spec: &'s Spec,
    tests: &'s [Test],
    batches: u64,
}

impl<'s> Repacked<'s> {
    pub fn new(tests: &'s [Test], spec: &'s Spec) -> Self {
        Self { spec, tests, batches: 0 }
    }
}

impl<'s, 'a> Strategy<'s, 'a> for Repacked<'s> {
    fn propose(&mut self, _: &Corpus, rng: &mut Rng) -> Result<Option<Proposal<'s, 'a>>> {
        self.batches += 1;
        let most = match self.spec.most_tests() {
            _ if self.batches > REPACKED_BATCHES || self.tests.is_empty() => return Ok(None),
            Some(most) if self.batches == REPACKED_BATCHES => most.min(MOST_IN_FULL_PACK),
            _ => MOST_IN_PACK / 8,
        };
        // Small tests are few among all, and are the ones that a large one spoils.
        let pick = |_| self.tests[rng.any_order_up_to(self.tests.len() as u128 - 1) as usize].clone();
        let mut tests: Vec<Test> = (0..most).map(pick).collect();
        self.spec.keep_fitting(&mut tests);
        Ok(Some(Batch::new(Origin::Repacked, tests).into()))
    }
}

/// Every test as an input of its own.
pub struct OneByOne<'s> {
    tests: &'s [Test],
    order: Order,
    origin: Origin,
    done: usize,
}

#[derive(Debug, Clone, Copy)]
pub enum Order {
    SmallestFirst,
    LargestFirst,
    Scattered,
}

impl<'s> OneByOne<'s> {
    pub fn new(tests: &'s [Test], order: Order, origin: Origin) -> Self {
        Self { tests, order, origin, done: 0 }
    }
}

impl<'s, 'a> Strategy<'s, 'a> for OneByOne<'s> {
    fn propose(&mut self, _: &Corpus, _: &mut Rng) -> Result<Option<Proposal<'s, 'a>>> {
        let (nth, len) = (self.done, self.tests.len());
        let index = match self.order {
            _ if nth == len => return Ok(None),
            Order::SmallestFirst => nth,
            Order::LargestFirst => len - 1 - nth,
            Order::Scattered => (nth as u64 * STRIDE % len as u64) as usize,
        };
        self.done += 1;
        Ok(Some(Batch::new(self.origin, &self.tests[index..=index]).into()))
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::{batches, inputs, numbers, spec};
    use super::*;

    #[test]
    fn each_test_comes_once_in_order_and_packs_double_as_far_as_the_spec_allows() {
        let spec = spec("cases 1..20 { 1..100 }");
        let tests = spec.enumerate(100).unwrap().unwrap();
        for (packer, sizes) in [(Some(&spec), &[2, 4, 8, 16, 20, 20, 5][..]), (None, &[1; 75])] {
            let batches = batches(Listed::new(&tests, packer), &mut Corpus::default(), 999);
            assert_eq!(Vec::from_iter(batches.iter().map(|it| it.tests.len())), [&[1; 25], sizes].concat());
            assert!(batches.iter().flat_map(|batch| &*batch.tests).eq(&tests));
        }
    }

    #[test]
    fn repacked_tests_are_valid_out_of_order_and_at_last_as_many_as_allowed() {
        let spec = spec("cases 1..300 { 1..100 }");
        let tests = spec.enumerate(100).unwrap().unwrap();
        let packs = inputs(&spec, Repacked::new(&tests, &spec), 999);
        packs.iter().for_each(|pack| spec.validate("pack", pack.as_bytes()).unwrap());
        assert!(packs.iter().all(|pack| !numbers(pack)[1..].is_sorted()));
        assert_eq!((packs.len(), numbers(&packs[15])[0]), (16, 300));
    }

    #[test]
    fn every_order_visits_each_test_once() {
        let spec = spec("1..10");
        let tests = spec.enumerate(10).unwrap().unwrap();
        let order =
            |tests, order| numbers(&inputs(&spec, OneByOne::new(tests, order, Origin::Proof), 99).concat());
        assert_eq!(order(&tests[..3], Order::SmallestFirst), [1, 2, 3]);
        assert_eq!(order(&tests[..3], Order::LargestFirst), [3, 2, 1]);
        assert_eq!(order(&tests[..7], Order::Scattered), [1, 6, 4, 2, 7, 5, 3]);
    }
}
