//! Runs the batches in parallel, and adds up their results in order, so that `--jobs` changes nothing.

use std::sync::OnceLock;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use parking_lot::{Mutex, MutexGuard};

use super::checked_build::CheckedBuild;
use super::decide::{Answers, BatchJudge};
use super::state::{ProgramUnderTest, StressState, Totals};
use super::tally::{BatchTally, RunningTotal, SearchResult};
use crate::diagnostic::{Diagnostic, Result};
use crate::event::Stage;
use crate::judge::{FastPath, RunMode, Worker};
use crate::pool;
use crate::search::batches::{Batch, BatchSource, Origin, Work};
use crate::search::failure::Failure;
use crate::search::inputs::generator::Generator;
use crate::search::options::{GRACE, SearchOptions};
use crate::search::setup::{Search, no_inputs};
use crate::search::stored::{LARGE_CASE, StoredResult};
use crate::spec::Test;
use crate::toolchain::Program;

/// So few tests take a second or two in any language, so they all get plain starts.
const FEW_TESTS: usize = 64;

/// How long a search looks for a small failure, when it has one of a stored case to fall back on.
const BRIEF: Duration = Duration::from_secs(2);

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
        let stored = match options.stored && !self.is_original {
            true => self.judge_stored(workers, programs)?,
            false => programs.iter().map(|_| StoredResult::default()).collect(),
        };
        let is_searched = |stored: &StoredResult| {
            let is_enough = |it: &Failure| it.case.input.len() <= LARGE_CASE && self.can_shrink(it);
            options.keep_going || !stored.failure.as_ref().is_some_and(is_enough)
        };
        let searched = programs.iter().zip(&stored).filter(|(_, stored)| is_searched(stored));
        let searched: Vec<&Program> = searched.map(|(program, _)| *program).collect();
        let options = &options.after_preparing();
        let time = match options.keep_going || stored.iter().any(|it| it.failure.is_none()) {
            true => options.time,
            false => Some(options.time.map_or(BRIEF, |time| BRIEF.min(time / 2))),
        };
        let mut totals =
            self.totals(workers, &searched, SearchOptions { time, ..options.clone() })?.into_iter();
        let mut results = Vec::new();
        for stored in stored {
            let mut total = is_searched(&stored).then(|| totals.next()).flatten().unwrap_or_default();
            total.counts.stored = stored.passed;
            total.counts.differing += stored.differing;
            let failed_case = stored.failure.as_ref().and_then(|it| Some(it.case.stored?.name.as_str()));
            total.failures.first = total.failures.first.or(stored.failure);
            results.push((total, failed_case));
        }
        let mut to_shrink = results.iter().filter(|(total, _)| total.failures.any()).count() as u32;
        let result = |(program, (total, failed_case)): (&&Program, (RunningTotal<'a>, _))| {
            // Each failure gets an equal share of what is left before the deadline.
            let now = Instant::now();
            let share = |end: Instant| end.min(now + end.saturating_duration_since(now) / to_shrink.max(1));
            let options = &SearchOptions { deadline: options.deadline.map(share), ..options.clone() };
            to_shrink -= u32::from(total.failures.any());
            let failures = total.failures.first.into_iter().chain(total.failures.of_pack);
            let shrunk = failures.map(|failure| self.reduce(workers, program, failure, options));
            let mut shrunk = shrunk.collect::<Result<Vec<_>>>()?;
            shrunk.sort_by_key(|found| (found.tests > 1, found.failure.case.input.len()));
            let (mut shrunk, mut counts) = (shrunk.into_iter(), total.counts);
            let counterexample = shrunk.next();
            if counterexample
                .as_ref()
                .is_some_and(|it| it.tests == 1 && it.failure.verdict().blames_program())
            {
                (counts.tried, counts.failed) = (counts.tried.max(1), counts.failed.max(1));
            }
            Ok(SearchResult {
                counts,
                counterexample,
                second: shrunk.find(|found| found.tests > 1),
                failed_case,
                original_trouble: total.original_trouble,
                usage: total.usage,
                reference_usage: total.reference_usage,
            })
        };
        programs.iter().zip(results).map(result).collect()
    }

    /// One for each program. What a fast path had passed no longer counts once it is turned off, so then the search
    /// starts again without it.
    fn totals(
        &self,
        workers: &mut [Worker],
        programs: &[&Program],
        mut options: SearchOptions,
    ) -> Result<Vec<RunningTotal<'a>>> {
        if programs.is_empty() {
            return Ok(Vec::new());
        }
        self.progress(&options, Stage::Listing, 0, None);
        let (started, time) = (Instant::now(), options.time);
        loop {
            let turned_off = self.judge.fast_paths.turned_off();
            let totals = self.try_batches(workers, programs, &options)?;
            let is_settled = !options.keep_going && totals.iter().all(|total| total.failures.any());
            if is_settled || turned_off == self.judge.fast_paths.turned_off() || self.judge.interrupt.is_set()
            {
                return Ok(totals);
            }
            let least = |time: Duration| if options.deadline.is_some() { GRACE / 2 } else { time / 4 };
            options.time = time.map(|time| time.saturating_sub(started.elapsed()).max(least(time)));
        }
    }

    /// Judges give an interpreted language more time or a faster runtime, by no rule that could be assumed. So where
    /// the limit and the sizes are both guesses, only a hang on a tiny input is held against such a program.
    fn excuses_slowness(&self, program: &Program) -> bool {
        self.validity.provenance.is_guess()
            && !self.is_original
            && self.judge.problem.limits.time_assumed
            && !program.source().traits().runtime.is_native
    }

    fn try_batches(
        &self,
        workers: &mut [Worker],
        programs: &[&Program],
        options: &SearchOptions,
    ) -> Result<Vec<RunningTotal<'a>>> {
        let starts_quickly = programs.iter().copied().chain(&self.reference).all(Program::starts_quickly);
        let mut source = BatchSource::new(self, options, starts_quickly)?;
        let valid = source.listed().map(|len| len as u64);
        // Where warm runs would save little, the first run of each test is also that of its proof.
        let is_plain =
            source.listed().is_some_and(|len| len <= FEW_TESTS || starts_quickly && !source.packs());
        let subject = |program| {
            let most_tests =
                if self.judge.fast_paths.is_on(FastPath::Packing, program) { usize::MAX } else { 1 };
            ProgramUnderTest {
                program,
                most_tests: most_tests.into(),
                last_batch: u64::MAX.into(),
                budget: self.excuses_slowness(program).then(Mutex::default),
                checked: CheckedBuild::default(),
            }
        };
        let state = StressState {
            search: self,
            options,
            mode: if is_plain { RunMode::Brief } else { self.quick_mode() },
            proof_mode: if source.is_proof_warm { self.quick_mode() } else { RunMode::Brief },
            subjects: programs.iter().copied().map(subject).collect(),
            jobs: workers.len(),
            total: [valid, options.count].into_iter().flatten().min(),
            turned_off: self.judge.fast_paths.turned_off(),
            started: OnceLock::new(),
            has_failure: false.into(),
            progress: Mutex::new(Totals::new(programs.len(), valid)),
        };
        let work = std::iter::from_fn(|| state.next(&mut source));
        pool::for_each(workers, (0..).zip(work), |worker, (index, work)| state.work(worker, index, work));
        state.finish()
    }
}

impl<'s, 'a> StressState<'s, 'a> {
    fn next(&self, source: &mut BatchSource<'s, 'a>) -> Option<Work<'s, 'a>> {
        if !source.has_stored() {
            self.started.get_or_init(Instant::now);
        }
        let stopped =
            |progress: MutexGuard<Totals>| progress.error.is_some() || progress.repeats.has_run_dry();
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
        let is_proof = batch.as_ref().is_ok_and(|batch| batch.origin == Origin::Proof);
        let tallies = batch.and_then(|batch| {
            let mut answers = Answers::default();
            let examine = |(nth, subject): (usize, &ProgramUnderTest)| {
                if index > subject.last_batch.load(Ordering::Relaxed) {
                    return Ok(BatchTally::default());
                }
                let tally = BatchJudge::tally(self, nth, worker, (index, &batch), &mut answers)?;
                self.has_failure.fetch_or(tally.failures.any(), Ordering::Relaxed);
                if tally.failures.any() && !self.options.keep_going {
                    subject.last_batch.fetch_min(index, Ordering::Relaxed);
                }
                Ok(tally)
            };
            self.subjects.iter().enumerate().map(examine).collect()
        });
        let mut progress = self.progress.lock();
        let tallies = tallies.unwrap_or_else(|error| {
            progress.error.get_or_insert(error);
            self.subjects.iter().map(|_| BatchTally::default()).collect()
        });
        progress.enter(index, tallies, self.options.keep_going);
        if progress.refusals.0 >= MOST_REFUSALS && progress.error.is_none() {
            progress.error = self.broken_reference(&progress);
        }
        let done = |total: &RunningTotal| if is_proof { total.counts.proved } else { total.counts.tried };
        let done = progress.totals.iter().map(done).max().unwrap_or(0);
        let failed: u64 = progress.totals.iter().map(|total| total.counts.failed).sum();
        drop(progress);
        let stage = if is_proof {
            Stage::RunningAlone { tried: done, failed }
        } else {
            Stage::Searching { tried: done, failed }
        };
        self.search.progress(self.options, stage, done, self.total);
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
            ids: vec![None; tests.len()],
            tests: tests.into(),
            origin: Origin::Whole { stored: false },
            stored: None,
        })
    }

    fn broken_reference(&self, progress: &Totals) -> Option<Diagnostic> {
        let why = progress.refusals.1.as_ref()?;
        let decided = progress.totals.iter().any(|total| total.counts.decided() > 0);
        (!decided).then(|| {
            Diagnostic::new(format!("{} answered no input ({why})", self.search.reference_title()))
                .help("mend it, or check that the inputs have the form that it reads")
        })
    }

    /// The totals, unless the search came to nothing. A failure that was found outlives a later error.
    fn finish(&self) -> Result<Vec<RunningTotal<'a>>> {
        let mut progress = std::mem::take(&mut *self.progress.lock());
        if self.search.judge.interrupt.is_set() {
            return Ok(progress.totals);
        }
        let all_failed = progress.totals.iter().all(|total| total.failures.any());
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
