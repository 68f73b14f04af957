//! Runs a strategy with no programs, for the tests of each.

use super::strategy::{Proposal, Strategy};
use crate::judge::Worker;
use crate::rng::Rng;
use crate::search::batch::Batch;
use crate::search::corpus::Corpus;
use crate::spec::{Spec, Test};

pub fn spec(text: &str) -> Spec {
    Spec::parse("spec", text).unwrap()
}

pub fn worker() -> Worker {
    Worker::new(&Default::default(), crate::exec::Measures::ALL)
}

pub fn made<'s, 'a>(Proposal { mut batch, make }: Proposal<'s, 'a>) -> Batch<'s, 'a> {
    if let Some(make) = make {
        batch.tests = vec![Test::whole(make(&mut worker()).unwrap())].into();
    }
    batch
}

/// Its first batches as they were proposed, with the tests that `corpus` has met before.
pub fn batches<'s, 'a>(
    mut strategy: impl Strategy<'s, 'a>,
    corpus: &mut Corpus,
    most: usize,
) -> Vec<Batch<'s, 'a>> {
    let next = |turn| {
        let batch = made(strategy.propose(corpus, &mut Rng::new(1, turn)).unwrap()?);
        corpus.admit(&mut Batch::new(batch.origin, &*batch.tests), u64::MAX);
        Some(batch)
    };
    (0..most as u64).map_while(next).collect()
}

pub fn inputs<'s, 'a>(spec: &Spec, strategy: impl Strategy<'s, 'a>, most: usize) -> Vec<String> {
    let batches = batches(strategy, &mut Corpus::default(), most);
    batches.iter().map(|batch| String::from_utf8(batch.input(Some(spec)).unwrap()).unwrap()).collect()
}

pub fn numbers(text: &str) -> Vec<i128> {
    text.split_whitespace().map(|word| word.parse().unwrap()).collect()
}
