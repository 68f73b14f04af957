//! What `explain` and `cases audit` try programs on: the stored cases, and fresh inputs from a search.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use super::counts::TestCounts;
use super::evidence::{Claim, Oracle};
use super::failure::Counterexample;
use super::inputs::provenance::SpecSource;
use super::options::SearchOptions;
use super::setup::Search;
use crate::diagnostic::Result;
use crate::judge::{Judge, Judgement, LoadedCase, RunMode, Worker};
use crate::suite::{Suite, smallest_first};
use crate::toolchain::Program;

/// Where every valid test can be tried, a search gets this many times as long to finish them.
const LISTED_FACTOR: u32 = 5;

/// With more valid tests than this, running each again alone would take the time that other edits need.
const MOST_TO_PROVE: usize = 200;

/// The fresh tests that a program has passed.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct FreshTests {
    pub tests: u64,
    /// They are all the valid tests that there are, though perhaps in packs.
    pub are_all: bool,
    pub claim: Claim,
    pub source: Option<SpecSource>,
}

pub enum Stressed<'a> {
    Passed(TestCounts),
    Failed(Box<Counterexample<'a>>),
}

pub struct TestSuite<'a> {
    pub judge: &'a Judge,
    pub search: Search<'a>,
    /// The smallest first.
    pub stored: Suite<'a>,
    pub deadline: Instant,
    next_seed: AtomicU64,
}

impl<'a> TestSuite<'a> {
    /// With no spec and no generator, it makes its inputs from a guess, or else does without.
    pub fn new(mut search: Search<'a>, seed: u64, deadline: Instant) -> Self {
        let judge = search.judge;
        if let Err(error) = search.guess_if_needed() {
            judge.events.warn(error);
        }
        let stored = Suite::new(judge, smallest_first(&judge.problem), search.reference.clone().map(Ok));
        Self {
            judge,
            search,
            stored: stored.held_in_memory().with_answers_within(Duration::MAX),
            deadline,
            next_seed: seed.into(),
        }
    }

    /// Judges `program` on `case`. A fault of the checker is an error, since it says nothing of the program.
    pub fn judge(
        &self,
        worker: &mut Worker,
        program: &Program,
        case: &LoadedCase,
        mode: RunMode,
    ) -> Result<Judgement> {
        self.judge.judge(worker, program, case, mode)?.judged()
    }

    pub fn time_left(&self) -> Duration {
        self.deadline.saturating_duration_since(Instant::now())
    }

    pub fn is_late(&self) -> bool {
        self.time_left().is_zero() || self.judge.interrupt.is_set()
    }

    /// A quiet search of at most `time`, with a seed that no other has had.
    pub fn options(&self, time: Duration, shrink: Option<Duration>) -> SearchOptions {
        let (seed, left) = (self.next_seed.fetch_add(1, Ordering::Relaxed), self.time_left());
        SearchOptions {
            seed,
            time: Some(time.min(left)),
            shrink: shrink.map(|time| time.min(left)),
            quiet: true,
            most_to_prove: MOST_TO_PROVE,
            ..SearchOptions::default()
        }
    }

    /// Like `options`, but with longer if that may be enough to try everything.
    pub fn thorough_options(&self, time: Duration) -> SearchOptions {
        self.options(if self.search.can_list() { time * LISTED_FACTOR } else { time }, None)
    }

    pub fn stress(
        &self,
        workers: &mut [Worker],
        program: &Program,
        options: &SearchOptions,
    ) -> Result<Stressed<'a>> {
        if !self.search.has_inputs() || self.is_late() {
            return Ok(Stressed::Passed(TestCounts::default()));
        }
        let outcome = self.search.run(workers, &[program], options)?.remove(0);
        Ok(outcome.counterexample.map_or(Stressed::Passed(outcome.counts), |it| Stressed::Failed(it.into())))
    }

    /// `None` if there was no input, no time, or nothing to tell a right output by.
    pub fn fresh(&self, counts: TestCounts) -> Option<FreshTests> {
        let (evidence, tests) = (self.search.evidence(counts, None), counts.decided());
        let (claim, source) = (evidence.claim(), evidence.source);
        let are_all = matches!(claim, Claim::Proved | Claim::Passed) && counts.valid == Some(tests);
        (tests > 0 && evidence.oracle != Oracle::Checker).then_some(FreshTests {
            tests,
            are_all,
            claim,
            source,
        })
    }
}
