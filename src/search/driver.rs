//! Runs the batches in parallel, and adds up their results in order, so that `--jobs` changes nothing.

use std::sync::OnceLock;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use parking_lot::{Mutex, MutexGuard};

use super::batches::{Batch, BatchSource, Origin, Work};
use super::checked::CheckedBuild;
use super::context::{Search, no_inputs};
use super::decide::BatchJudge;
use super::generator::Generator;
use super::options::{GRACE, SearchOptions};
use super::state::{Progress, State, Subject};
use super::tally::{SearchResult, Tally};
use crate::diagnostic::{Diagnostic, Result};
use crate::judge::{FastPath, RunMode, Worker};
use crate::spec::Test;
use crate::toolchain::Program;
use crate::{pool, units};

/// So few tests take a second or two in any language, so they all get plain starts.
const FEW_TESTS: usize = 64;

/// A reference that fails on this many tests, and answers none, is broken.
const MOST_REFUSALS: u64 = 50;

impl<'a> Search<'a> {
    /// Tries `programs` on the same inputs, and shrinks the failure of each. After a Ctrl-C it returns what it has.
    pub fn run(
        &self,
        workers: &mut [Worker],
        programs: &[&Program],
        options: &SearchOptions,
    ) -> Result<Vec<SearchResult<'a>>> {
        if !self.has_inputs() && (!options.stored || self.judge.problem.cases.is_empty()) {
            return Err(no_inputs());
        }
        self.progress(options, || "listing the tests".into(), 0, None);
        let (started, mut remaining) = (Instant::now(), options.clone());
        let (totals, listed_all) = loop {
            let turned_off = self.judge.fast_paths.turned_off();
            let (totals, listed_all) = self.try_batches(workers, programs, &remaining)?;
            let is_settled = !options.keep_going && totals.iter().all(Tally::has_failed);
            if is_settled || turned_off == self.judge.fast_paths.turned_off() || self.judge.interrupt.is_set()
            {
                break (totals, listed_all);
            }
            // What a fast path had passed no longer counts, so the search starts again without it.
            let least = |time: Duration| if options.deadline.is_some() { GRACE / 2 } else { time / 4 };
            remaining.time = options.time.map(|time| time.saturating_sub(started.elapsed()).max(least(time)));
        };
        let mut to_shrink = totals.iter().filter(|total| total.has_failed()).count() as u32;
        let result = |(program, total): (&&Program, Tally<'a>)| {
            let saw_all = listed_all && !total.cut_short && (options.keep_going || !total.has_failed());
            // Each failure gets an equal share of what is left before the deadline.
            let now = Instant::now();
            let share = |end: Instant| end.min(now + end.saturating_duration_since(now) / to_shrink.max(1));
            let options = &SearchOptions { deadline: options.deadline.map(share), ..options.clone() };
            to_shrink -= u32::from(total.has_failed());
            let failures = total.failure.into_iter().chain(total.pack_failure);
            let shrunk = failures.map(|failure| self.reduce(workers, program, failure, options));
            let mut shrunk = shrunk.collect::<Result<Vec<_>>>()?;
            shrunk.sort_by_key(|found| (found.tests > 1, found.failure.case.input.len()));
            let (mut shrunk, mut coverage) = (shrunk.into_iter(), total.coverage);
            let counterexample = shrunk.next();
            if counterexample.as_ref().is_some_and(|found| found.tests == 1) {
                coverage.failed = coverage.failed.max(1);
            }
            Ok(SearchResult {
                coverage,
                exhausted: saw_all && coverage.undecided == 0 && coverage.tried > 0,
                counterexample,
                second: shrunk.find(|found| found.tests > 1),
                usage: total.usage,
                reference_usage: total.reference_usage,
            })
        };
        programs.iter().zip(totals).map(result).collect()
    }

    /// Judges give an interpreted language more time or a faster runtime, by no rule that could be assumed. So where
    /// the limit and the sizes are both guesses, only a hang on a tiny input is held against such a program.
    fn excuses_slowness(&self, program: &Program) -> bool {
        self.validity.basis.is_guess()
            && !self.is_original
            && self.judge.problem.limits.time_assumed
            && !program.source().traits().runtime.is_native
    }

    /// The total of each program, and whether every valid test was handed out.
    fn try_batches(
        &self,
        workers: &mut [Worker],
        programs: &[&Program],
        options: &SearchOptions,
    ) -> Result<(Vec<Tally<'a>>, bool)> {
        let mut source = BatchSource::new(self, options)?;
        let subject = |program| {
            let most_tests =
                if self.judge.fast_paths.is_on(FastPath::Packing, program) { usize::MAX } else { 1 };
            Subject {
                program,
                most_tests: most_tests.into(),
                last_batch: u64::MAX.into(),
                budget: self.excuses_slowness(program).then(Mutex::default),
                checked: CheckedBuild::default(),
            }
        };
        let state = State {
            search: self,
            options,
            mode: if source.listed().is_some_and(|tests| tests <= FEW_TESTS) {
                RunMode::Brief
            } else {
                self.quick_mode()
            },
            subjects: programs.iter().copied().map(subject).collect(),
            jobs: workers.len(),
            total: [source.listed().map(|len| len as u64), options.count].into_iter().flatten().min(),
            turned_off: self.judge.fast_paths.turned_off(),
            started: OnceLock::new(),
            has_failure: false.into(),
            progress: Mutex::new(Progress::new(programs.len())),
        };
        let work = std::iter::from_fn(|| state.next(&mut source));
        pool::for_each(workers, (0..).zip(work), |worker, (index, work)| state.work(worker, index, work));
        Ok((state.finish()?, source.listed() == Some(0) && !self.validity.basis.is_guess()))
    }
}

impl<'s, 'a> State<'s, 'a> {
    fn next(&self, source: &mut BatchSource<'s, 'a>) -> Option<Work<'s, 'a>> {
        if !source.has_stored() {
            self.started.get_or_init(Instant::now);
        }
        let stopped =
            |progress: MutexGuard<Progress>| progress.error.is_some() || progress.repeats.has_run_dry();
        let wanted =
            self.subjects.iter().any(|subject| subject.last_batch.load(Ordering::Relaxed) == u64::MAX);
        let is_in_doubt = self.turned_off != self.search.judge.fast_paths.turned_off();
        if !wanted
            || is_in_doubt
            || self.is_late()
            || self.search.judge.interrupt.is_set()
            || stopped(self.progress.lock())
        {
            return None;
        }
        source.next().unwrap_or_else(|error| {
            self.progress.lock().error.get_or_insert(error);
            None
        })
    }

    fn work(&self, worker: &mut Worker, index: u64, work: Work<'s, 'a>) {
        let batch = match work {
            Work::Batch(batch) => Ok(batch),
            Work::Generate(nth) => self.generated(worker, nth),
        };
        let tallies = batch.and_then(|batch| {
            let mut judge = BatchJudge::new(self, worker, &batch, index);
            let examine = |subject: &Subject| {
                if index > subject.last_batch.load(Ordering::Relaxed) {
                    return Ok(Tally::default());
                }
                let tally = judge.of(subject)?;
                self.has_failure.fetch_or(tally.has_failed(), Ordering::Relaxed);
                if tally.has_failed() && !self.options.keep_going {
                    subject.last_batch.fetch_min(index, Ordering::Relaxed);
                }
                Ok(tally)
            };
            self.subjects.iter().map(examine).collect()
        });
        let mut progress = self.progress.lock();
        let tallies = tallies.unwrap_or_else(|error| {
            progress.error.get_or_insert(error);
            self.subjects.iter().map(|_| Tally { cut_short: true, ..Tally::default() }).collect()
        });
        progress.enter(index, tallies, self.options.keep_going);
        if progress.refusals.0 >= MOST_REFUSALS && progress.error.is_none() {
            progress.error = self.broken_reference(&progress);
        }
        let tried = progress.totals.iter().map(|total| total.coverage.tried).max().unwrap_or(0);
        let failed: u64 = progress.totals.iter().map(|total| total.coverage.failed).sum();
        drop(progress);
        let label =
            || format!("searching: {} tried, {} failed", units::count(tried, "test"), units::number(failed));
        self.search.progress(self.options, label, tried, self.total);
    }

    /// The generator's nth input, or an empty batch if it is not new.
    fn generated(&self, worker: &mut Worker, nth: u64) -> Result<Batch<'s, 'a>> {
        let search = self.search;
        let generator = search.generator.as_ref().ok_or_else(no_inputs)?;
        let argument = Generator::argument(self.options.seed, nth);
        let mut make = || generator.make(search.judge, worker, &search.validity, argument);
        let input = make()?;
        if nth == 0 && make()? != input {
            search.warn(self.options, "unseeded", || {
                Diagnostic::new(format!(
                    "the generator {} printed two different inputs for one seed",
                    generator.name()
                ))
                .help("seed its random numbers with its first argument, or --seed cannot repeat a search")
            });
        }
        let mut progress = self.progress.lock();
        let is_new = progress.generated.is_new(&input);
        progress.repeats.note(generator, is_new)?;
        drop(progress);
        let tests = Vec::from_iter(is_new.then(|| Test::whole(input)));
        Ok(Batch {
            fresh: vec![true; tests.len()],
            tests: tests.into(),
            origin: Origin::Whole { stored: false },
            stored: None,
        })
    }

    fn broken_reference(&self, progress: &Progress) -> Option<Diagnostic> {
        let why = progress.refusals.1.as_ref()?;
        let decided = progress.totals.iter().any(|total| total.coverage.tried > total.coverage.undecided);
        (!decided).then(|| {
            Diagnostic::new(format!("{} answered no input ({why})", self.search.reference_title()))
                .help("mend it, or check that the inputs have the form that it reads")
        })
    }

    /// The totals, unless the search came to nothing. A failure that was found outlives a later error.
    fn finish(&self) -> Result<Vec<Tally<'a>>> {
        let mut progress = std::mem::take(&mut *self.progress.lock());
        if self.search.judge.interrupt.is_set() {
            return Ok(progress.totals);
        }
        let all_failed = progress.totals.iter().all(Tally::has_failed);
        match progress.error.take().or_else(|| self.broken_reference(&progress)) {
            Some(error) if all_failed && !self.options.keep_going => {
                self.search.warn(self.options, "error", || error)
            }
            Some(error) => return Err(error),
            None => {}
        }
        if let Some(generator) = self.search.generator.as_ref().filter(|_| progress.repeats.are_many()) {
            self.search.warn(self.options, "repeats", || progress.repeats.complaint(generator));
        }
        Ok(progress.totals)
    }
}
