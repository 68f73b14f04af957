//! The one search loop. A strategy proposes a batch, the corpus drops what is old, the caller examines it, and the
//! strategy observes what came of that. The loop knows nothing of programs or verdicts.

use parking_lot::{Condvar, Mutex};

use super::batch::Batch;
use super::corpus::Corpus;
use super::options::SearchOptions;
use super::strategies::strategy::{Boxed, Feedback, Proposal};
use crate::diagnostic::Result;
use crate::judge::Worker;
use crate::pool;
use crate::rng::Rng;
use crate::spec::Test;

/// A search that can be stopped, and run on from there.
pub struct Explorer<'s, 'a> {
    pub strategy: Boxed<'s, 'a>,
    pub corpus: Corpus,
    /// How many more new tests are wanted. A run of the generator counts as one, whatever it prints.
    left: u64,
    /// After so many batches in a row with nothing new, there is taken to be no more.
    most_repeats: u64,
    /// The strategy has proposed all that it has.
    pub is_used_up: bool,
    /// `left` ran out within a batch, so nothing may follow that takes the rest of it as tried.
    is_cut_short: bool,
    seed: u64,
    turn: u64,
    /// How many batches are being examined.
    running: usize,
}

impl<'s, 'a> Explorer<'s, 'a> {
    pub(super) fn new(strategy: Boxed<'s, 'a>, options: &SearchOptions, most_repeats: u64) -> Self {
        let (corpus, left, seed) = (Corpus::default(), options.count.unwrap_or(u64::MAX), options.seed);
        Self {
            strategy,
            corpus,
            left,
            most_repeats,
            is_used_up: false,
            is_cut_short: false,
            seed,
            turn: 0,
            running: 0,
        }
    }

    /// Examines batches in parallel, each with its number, while the caller `goes_on` and until the first error.
    /// Each turn has random numbers of its own. So unless a strategy goes by a measured cost, the seed alone fixes the batches.
    pub fn run(
        &mut self,
        workers: &mut [Worker],
        goes_on: impl Fn() -> bool + Sync,
        examine: impl Fn(&mut Worker, u64, &Batch<'s, 'a>) -> Result<Feedback> + Sync,
    ) -> Result<()> {
        let (this, error) = (Mutex::new(self), Mutex::new(None));
        let keep = |cause| _ = error.lock().get_or_insert(cause);
        let ended = Condvar::new();
        let next = || {
            let mut this = this.lock();
            ended.wait_while(&mut this, |this| this.running > 0 && this.strategy.is_waiting());
            let is_wanted = error.lock().is_none() && goes_on();
            is_wanted.then(|| this.next().map_err(keep).ok())??
        };
        let work = |worker: &mut Worker, (number, Proposal { mut batch, make }): (u64, Proposal<'s, 'a>)| {
            if let Some(make) = make {
                batch.tests = vec![Test::whole(make(worker)?)].into();
                this.lock().corpus.admit(&mut batch, 1);
            }
            examine(worker, number, &batch).map(|feedback| (batch, feedback))
        };
        pool::for_each(workers, std::iter::from_fn(next), |worker, turn| {
            let examined = work(worker, turn).map_err(keep);
            let this = &mut **this.lock();
            if let Ok((batch, feedback)) = examined {
                this.strategy.observe(&batch, &feedback, &mut this.corpus);
            }
            this.running -= 1;
            ended.notify_one();
        });
        error.into_inner().map_or(Ok(()), Err)
    }

    fn next(&mut self) -> Result<Option<(u64, Proposal<'s, 'a>)>> {
        // Listed tests may be run again once the last new one has been.
        let is_over = self.left == 0 && (self.is_cut_short || !self.corpus.is_listed);
        if is_over || self.corpus.repeats.in_a_row >= self.most_repeats {
            return Ok(None);
        }
        let proposal = self.strategy.propose(&self.corpus, &mut Rng::new(self.seed, self.turn))?;
        self.is_used_up = proposal.is_none();
        let is_wanted = |it: &Proposal| self.left > 0 || !it.batch.origin.seeks_new_tests();
        let Some(mut proposal) = proposal.filter(is_wanted) else { return Ok(None) };
        let proposed = proposal.batch.tests.len();
        self.left -= match proposal.make {
            Some(_) => 1,
            None => self.corpus.admit(&mut proposal.batch, self.left),
        };
        self.is_cut_short = proposal.batch.tests.len() < proposed;
        (self.turn, self.running) = (self.turn + 1, self.running + 1);
        Ok(Some((self.turn - 1, proposal)))
    }
}
