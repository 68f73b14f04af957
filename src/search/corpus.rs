//! What a search remembers of its inputs: which tests it has met, and those that are worth changing.

use std::collections::HashMap;

use super::batch::{Batch, Origin, TestId};
use super::inputs::generator::Repeats;
use crate::shrink::Choice;
use crate::spec::Test;

/// An endless search remembers only so many tests, to keep its memory flat. The small ones, which repeat, come first.
const MOST_REMEMBERED: usize = 200_000;

#[derive(Debug, Default)]
pub struct Corpus {
    /// Inputs to start from, as the spec's choices. Whatever is done to those, the spec makes a valid input of them.
    pub seeds: Vec<Vec<Choice>>,
    /// The valid tests are listed. Each must then be decided and count once, so all are remembered.
    pub is_listed: bool,
    /// How often a batch has had something new.
    pub repeats: Repeats,
    /// How many random batches there have been, and their cost in bytes.
    pub draws: u64,
    pub drawn_bytes: u64,
    /// How many new tests there have been.
    pub tests: u64,
    /// The name of the number that makes the reference slow, and the binary digits up to which it does not.
    pub costly: Option<(String, u8)>,
    /// By hash.
    ids: HashMap<[u8; 12], TestId>,
}

impl Corpus {
    /// The number of the test, if there is room to remember it, and whether it is new.
    pub fn meet(&mut self, text: &[u8]) -> (Option<TestId>, bool) {
        let hash = blake3::hash(text);
        let hash = std::array::from_fn(|index| hash.as_bytes()[index]);
        let next = self.ids.len() as TestId;
        let id = match self.is_listed || self.ids.len() < MOST_REMEMBERED {
            true => Some(*self.ids.entry(hash).or_insert(next)),
            false => self.ids.get(&hash).copied(),
        };
        (id, id.is_none_or(|id| id == next))
    }

    /// Numbers the tests of `batch`, and says how many count as new. If it seeks new ones, it is cut after the
    /// `most`, and an old test is dropped unless it is in a pack, as company for others.
    pub fn admit(&mut self, batch: &mut Batch, most: u64) -> u64 {
        batch.earlier_tests = self.tests;
        let is_drawn = matches!(batch.origin, Origin::Random | Origin::Guided | Origin::Affordable);
        batch.is_expendable = batch.origin == Origin::Repacked || is_drawn && !self.is_listed;
        if matches!(batch.origin, Origin::Traced(_)) {
            return 0;
        }
        if !batch.origin.seeks_new_tests() {
            batch.ids = batch.tests.iter().map(|test| self.meet(&test.text).0).collect();
            return 0;
        }
        if batch.origin == Origin::Random {
            self.draws += 1;
            self.drawn_bytes += batch.tests.iter().map(Test::cost).sum::<u64>();
        }
        let mut new = 0;
        while batch.ids.len() < batch.tests.len() && new < most {
            let (id, is_new) = self.meet(&batch.tests[batch.ids.len()].text);
            batch.ids.push(id);
            new += u64::from(is_new);
        }
        self.repeats.note(new > 0);
        self.tests += new;
        // One that was tried before there was any tracing has yet to count for the lines that it reaches.
        if batch.ids.len() == 1 && new == 0 && batch.origin != Origin::Novel {
            batch.ids.clear();
        }
        if batch.ids.len() < batch.tests.len() {
            batch.tests.to_mut().truncate(batch.ids.len());
        }
        new
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_old_test_runs_again_only_in_a_pack_or_on_purpose() {
        let mut corpus = Corpus::default();
        // The batch and the most new tests; then the ids that it gets, and how many are new.
        let table: [(Origin, &str, u64, &[TestId], u64); 5] = [
            (Origin::Random, "a", 9, &[0], 1),
            (Origin::Random, "a", 9, &[], 0),
            (Origin::Random, "a b a", 9, &[0, 1, 0], 1),
            (Origin::Listed, "b c d e", 2, &[1, 2, 3], 2),
            (Origin::Proof, "a", 0, &[0], 0),
        ];
        for (origin, texts, most, ids, new) in table {
            let mut batch =
                Batch::new(origin, Vec::from_iter(texts.split(' ').map(|it| Test::whole(it.into()))));
            assert_eq!(corpus.admit(&mut batch, most), new, "{texts}");
            let ids = Vec::from_iter(ids.iter().copied().map(Some));
            assert_eq!((batch.tests.len(), batch.ids), (ids.len(), ids), "{texts}");
        }
    }
}
