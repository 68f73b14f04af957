//! Runs the batches in parallel, and adds up their results in order, so that `--jobs` changes nothing.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use super::batch::Examination;
use super::feed::{Batch, Feed, Origin, Seen, Work};
use super::pace::{Load, Pace};
use super::{Counterexample, Failure, Generator, Plan, Repeats, Search, no_inputs};
use crate::content::Content;
use crate::diagnostic::{Diagnostic, Result};
use crate::exec::Execution;
use crate::judge::{Judgement, Worker};
use crate::pool;
use crate::spec::Test;
use crate::toolchain::Program;
use crate::units::{self, Bytes};
use crate::verdict::Verdict;

/// A reference that fails on this many tests, and answers none, is broken.
const MOST_REFUSALS: u64 = 50;

/// What a hunt found out about one program.
#[derive(Debug, Clone, Default)]
pub struct Outcome {
    pub coverage: Coverage,
    /// Every valid test was decided.
    pub exhausted: bool,
    pub counterexample: Option<Counterexample>,
    pub usage: Usage,
    /// That of the reference, on the same inputs.
    pub reference_usage: Usage,
}

/// Counts distinct single tests, however they were packed.
#[derive(Debug, Clone, Copy, Default)]
pub struct Coverage {
    pub tried: u64,
    pub failed: u64,
    /// Those of the tried that had no answer to be held to.
    pub undecided: u64,
    pub largest: Extent,
    pub largest_decided: Extent,
}

/// How large tests were.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Extent {
    /// The value of the spec's first count, or 0.
    pub lead: u32,
    pub bytes: Bytes,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Usage {
    /// Of all runs together.
    pub cpu: Duration,
    /// Of the largest run.
    pub memory: Bytes,
}

impl Extent {
    fn or(self, other: Self) -> Self {
        Self { lead: self.lead.max(other.lead), bytes: self.bytes.max(other.bytes) }
    }
}

impl Coverage {
    pub(super) fn add_test(&mut self, test: &Test, decided: bool) {
        let largest = Extent { lead: test.lead, bytes: Bytes(test.text.len() as u64) };
        let largest_decided = if decided { largest } else { Extent::default() };
        self.add(Self { tried: 1, failed: 0, undecided: u64::from(!decided), largest, largest_decided });
    }

    fn add(&mut self, other: Self) {
        self.tried += other.tried;
        self.failed += other.failed;
        self.undecided += other.undecided;
        self.largest = self.largest.or(other.largest);
        self.largest_decided = self.largest_decided.or(other.largest_decided);
    }
}

impl Usage {
    pub(super) fn add(&mut self, run: &Execution) {
        *self = self.and(Self { cpu: run.cpu, memory: run.memory });
    }

    fn and(self, other: Self) -> Self {
        Self { cpu: self.cpu + other.cpu, memory: self.memory.max(other.memory) }
    }
}

/// One program's results on some tests.
#[derive(Debug, Default)]
pub(super) struct Tally {
    pub coverage: Coverage,
    /// How many tests failed alone, new or not.
    pub alone: usize,
    pub failure: Option<Failure>,
    /// Some tests were left for lack of time.
    pub cut_short: bool,
    pub usage: Usage,
    pub reference_usage: Usage,
}

impl Tally {
    /// Keeps the first failure.
    pub fn note(&mut self, failure: Failure) {
        self.failure.get_or_insert(failure);
    }

    fn add(&mut self, later: Self) {
        self.coverage.add(later.coverage);
        self.failure = self.failure.take().or(later.failure);
        self.cut_short |= later.cut_short;
        self.usage = self.usage.and(later.usage);
        self.reference_usage = self.reference_usage.and(later.reference_usage);
    }
}

/// A program under test.
pub(super) struct Subject<'a> {
    pub program: &'a Program,
    /// Lowered when a pack is more than the program can do within the limits.
    pub most_tests: AtomicUsize,
    /// The last batch that it needs to see.
    last_batch: AtomicU64,
}

#[derive(Default)]
struct Ledger {
    totals: Vec<Tally>,
    /// Batches that ended before an earlier one did, and the number of the one that is due.
    waiting: BTreeMap<u64, Vec<Tally>>,
    due: u64,
    pace: Pace,
    /// How often the reference failed on a single test, and why at first.
    refusals: (u64, Option<String>),
    generated: Seen,
    repeats: Repeats,
    error: Option<Diagnostic>,
}

pub(super) struct Hunt<'a> {
    pub search: &'a Search<'a>,
    pub plan: &'a Plan,
    subjects: Vec<Subject<'a>>,
    jobs: usize,
    /// How many tests there will be, if that is known.
    total: Option<u64>,
    /// Stored cases are not on the clock.
    started: OnceLock<Instant>,
    ledger: Mutex<Ledger>,
}

impl Search<'_> {
    /// Tries `programs` on the same inputs, and shrinks the first failure of each.
    /// After a Ctrl-C it returns what it has.
    pub fn hunt(&self, workers: &mut [Worker], programs: &[&Program], plan: &Plan) -> Result<Vec<Outcome>> {
        if !self.has_inputs() && (!plan.stored || self.judge.problem.cases.is_empty()) {
            return Err(no_inputs());
        }
        self.progress(plan, || "listing the tests".into(), 0, None);
        let mut feed = Feed::new(self, plan)?;
        let subject =
            |program| Subject { program, most_tests: usize::MAX.into(), last_batch: u64::MAX.into() };
        let hunt = Hunt {
            search: self,
            plan,
            subjects: programs.iter().copied().map(subject).collect(),
            jobs: workers.len(),
            total: [feed.listed().map(|len| len as u64), plan.count].into_iter().flatten().min(),
            started: OnceLock::new(),
            ledger: Mutex::new(Ledger {
                totals: programs.iter().map(|_| Tally::default()).collect(),
                ..Ledger::default()
            }),
        };
        let work = std::iter::from_fn(|| hunt.next(&mut feed));
        pool::map(workers, (0..).zip(work), |worker, (index, work)| hunt.work(worker, index, work));
        let listed_all = feed.listed() == Some(0) && !self.validity.guessed;
        let totals = hunt.finish()?;
        let outcome = |(program, total): (&&Program, Tally)| {
            let saw_all = listed_all && !total.cut_short && (plan.keep_going || total.failure.is_none());
            let mut coverage = total.coverage;
            let counterexample =
                total.failure.map(|failure| self.reduce(workers, program, failure, plan)).transpose()?;
            if counterexample.as_ref().is_some_and(|found| found.tests == 1) {
                coverage.failed = coverage.failed.max(1);
            }
            let exhausted = saw_all && coverage.undecided == 0 && coverage.tried > 0;
            Ok(Outcome {
                coverage,
                exhausted,
                counterexample,
                usage: total.usage,
                reference_usage: total.reference_usage,
            })
        };
        programs.iter().zip(totals).map(outcome).collect()
    }
}

impl<'a> Hunt<'a> {
    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn elapsed(&self) -> Duration {
        self.started.get().map_or(Duration::ZERO, Instant::elapsed)
    }

    pub fn is_late(&self) -> bool {
        self.plan.time.is_some_and(|time| self.elapsed() >= time)
    }

    fn next(&self, feed: &mut Feed<'a>) -> Option<Work<'a>> {
        if !feed.has_stored() {
            self.started.get_or_init(Instant::now);
        }
        let stopped = |ledger: MutexGuard<Ledger>| ledger.error.is_some() || ledger.repeats.has_run_dry();
        let wanted =
            self.subjects.iter().any(|subject| subject.last_batch.load(Ordering::Relaxed) == u64::MAX);
        if !wanted || self.is_late() || self.search.judge.interrupt.is_set() || stopped(self.ledger()) {
            return None;
        }
        feed.next().unwrap_or_else(|error| {
            self.ledger().error.get_or_insert(error);
            None
        })
    }

    fn work(&self, worker: &mut Worker, index: u64, work: Work) {
        let batch = match work {
            Work::Batch(batch) => Ok(batch),
            Work::Generate(nth) => self.generated(worker, nth),
        };
        let tallies = batch.and_then(|batch| {
            let mut examination = Examination::new(self, worker, &batch);
            let examine = |subject: &Subject| {
                if index > subject.last_batch.load(Ordering::Relaxed) {
                    return Ok(Tally::default());
                }
                let tally = examination.of(subject)?;
                if tally.failure.is_some() && !self.plan.keep_going {
                    subject.last_batch.fetch_min(index, Ordering::Relaxed);
                }
                Ok(tally)
            };
            self.subjects.iter().map(examine).collect()
        });
        let mut ledger = self.ledger();
        let tallies = tallies.unwrap_or_else(|error| {
            ledger.error.get_or_insert(error);
            self.subjects.iter().map(|_| Tally { cut_short: true, ..Tally::default() }).collect()
        });
        ledger.enter(index, tallies, self.plan.keep_going);
        if ledger.refusals.0 >= MOST_REFUSALS && ledger.error.is_none() {
            ledger.error = self.broken_reference(&ledger);
        }
        let tried = ledger.totals.iter().map(|total| total.coverage.tried).max().unwrap_or(0);
        let failed: u64 = ledger.totals.iter().map(|total| total.coverage.failed).sum();
        drop(ledger);
        let label =
            || format!("searching: {} tried, {} failed", units::count(tried, "test"), units::number(failed));
        self.search.progress(self.plan, label, tried, self.total);
    }

    /// The generator's nth input, or an empty batch if it is not new.
    fn generated(&self, worker: &mut Worker, nth: u64) -> Result<Batch<'a>> {
        let search = self.search;
        let generator = search.generator.as_ref().ok_or_else(no_inputs)?;
        let argument = Generator::argument(self.plan.seed, nth);
        let mut make = || generator.make(search.judge, worker, &search.validity, argument);
        let input = make()?;
        if nth == 0 && make()? != input {
            search.warn(self.plan, "unseeded", || {
                Diagnostic::new(format!(
                    "the generator {} printed two different inputs for one seed",
                    generator.name()
                ))
                .help("seed its random numbers with its first argument, or --seed cannot repeat a search")
            });
        }
        let mut ledger = self.ledger();
        let is_new = ledger.generated.is_new(&input);
        ledger.repeats.note(generator, is_new)?;
        drop(ledger);
        let tests = Vec::from_iter(is_new.then(|| Test::whole(input)));
        Ok(Batch {
            fresh: vec![true; tests.len()],
            tests: tests.into(),
            origin: Origin::Whole { stored: false },
        })
    }

    /// How long to wait for the reference, if at all.
    pub fn patience(&self, load: Load) -> Option<Duration> {
        let (elapsed, most) = (self.elapsed(), self.search.reference_limits().time);
        let left =
            self.plan.time.map_or(most, |time| time.saturating_sub(elapsed) + Duration::from_millis(500));
        self.ledger().pace.patience(load, elapsed, self.jobs, most.min(left))
    }

    pub fn note_pace(&self, load: Load, time: Duration, answered: bool) {
        self.ledger().pace.note(load, time, answered);
    }

    /// The reference gave no answer to a single test. Running out of time is only to be expected.
    pub fn note_no_answer(&self, input: &Content, run: &Judgement) {
        let why = format!("{}: {}", run.verdict.words(), run.message);
        if run.verdict != Verdict::Tle {
            self.search.warn(self.plan, "failed reference", || {
                let (title, size) = (self.search.reference_title(), Bytes(input.len()));
                Diagnostic::new(format!("{title} fails on an input of {size} ({why})"))
                    .help(self.search.whereabouts(input))
            });
        }
        let refusals = &mut self.ledger().refusals;
        refusals.0 += 1;
        refusals.1.get_or_insert(why);
    }

    fn broken_reference(&self, ledger: &Ledger) -> Option<Diagnostic> {
        let why = ledger.refusals.1.as_ref()?;
        let decided = ledger.totals.iter().any(|total| total.coverage.tried > total.coverage.undecided);
        (!decided).then(|| {
            Diagnostic::new(format!("{} answered no input ({why})", self.search.reference_title()))
                .help("mend it, or check that the inputs have the form that it reads")
        })
    }

    /// The totals, unless the hunt came to nothing. A failure that was found outlives a later error.
    fn finish(&self) -> Result<Vec<Tally>> {
        let mut ledger = std::mem::take(&mut *self.ledger());
        if self.search.judge.interrupt.is_set() {
            return Ok(ledger.totals);
        }
        let all_failed = ledger.totals.iter().all(|total| total.failure.is_some());
        match ledger.error.take().or_else(|| self.broken_reference(&ledger)) {
            Some(error) if all_failed && !self.plan.keep_going => {
                self.search.warn(self.plan, "error", || error)
            }
            Some(error) => return Err(error),
            None => {}
        }
        if let Some(generator) = self.search.generator.as_ref().filter(|_| ledger.repeats.are_many()) {
            self.search.warn(self.plan, "repeats", || ledger.repeats.complaint(generator));
        }
        Ok(ledger.totals)
    }
}

impl Ledger {
    fn enter(&mut self, index: u64, tallies: Vec<Tally>, keep_going: bool) {
        self.waiting.insert(index, tallies);
        while let Some(tallies) = self.waiting.remove(&self.due) {
            self.due += 1;
            let open = self
                .totals
                .iter_mut()
                .zip(tallies)
                .filter(|(total, _)| keep_going || total.failure.is_none());
            open.for_each(|(total, tally)| total.add(tally));
        }
    }
}
