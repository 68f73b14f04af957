//! Inputs from the user's generator.

use super::strategy::{Proposal, Strategy};
use crate::diagnostic::Result;
use crate::judge::Worker;
use crate::rng::Rng;
use crate::search::batch::Origin;
use crate::search::corpus::Corpus;

pub struct Generated<F> {
    /// Runs it for the nth time.
    make: F,
    runs: u64,
}

impl<F> Generated<F> {
    pub fn new(make: F) -> Self {
        Self { make, runs: 0 }
    }
}

impl<'s, 'a, F: Fn(&mut Worker, u64) -> Result<Vec<u8>> + Copy + Send + 's> Strategy<'s, 'a>
    for Generated<F>
{
    fn propose(&mut self, corpus: &Corpus, _: &mut Rng) -> Result<Option<Proposal<'s, 'a>>> {
        let (make, nth) = (self.make, self.runs);
        self.runs += 1;
        let proposal = Proposal::deferred(Origin::Generator, move |worker| make(worker, nth));
        Ok(Some(proposal).filter(|_| !corpus.repeats.ignores_seed()))
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::{inputs, spec};
    use super::*;

    #[test]
    fn its_runs_are_numbered_and_end_if_the_number_changes_nothing() {
        let counting = Generated::new(|_: &mut Worker, nth: u64| Ok(nth.to_string().into()));
        assert_eq!(inputs(&spec("1..2"), counting, 3), ["0", "1", "2"]);
        let constant = Generated::new(|_: &mut Worker, _| Ok(b"7".into()));
        assert_eq!(inputs(&spec("1..2"), constant, 1000).len(), 30);
    }
}
