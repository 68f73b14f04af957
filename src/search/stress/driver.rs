//! Runs the batches in parallel, and adds up their results in order, so that `--jobs` changes nothing.

use std::sync::OnceLock;
use std::sync::atomic::Ordering;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::answer::ReferenceRun;
use super::checked_build::CheckedBuild;
use super::decide::{Answers, BatchJudge};
use super::side_build::SideBuild;
use super::state::{ProgramUnderTest, StressState, Totals};
use super::tally::{BatchTally, Failures, Observed, RunningTotal, SearchResult};
use super::tracing::FIRST_TESTS;
use crate::diagnostic::{Diagnostic, Result};
use crate::event::Stage;
use crate::judge::{FastPath, RunMode, Worker};
use crate::language::Skeleton;
use crate::search::batch::{Batch, Origin};
use crate::search::counts::OutcomeKind;
use crate::search::differences::sightings::PortDifferences;
use crate::search::failure::{Counterexample, Failure};
use crate::search::options::{GRACE, SearchOptions, Tracing};
use crate::search::setup::{Search, no_inputs};
use crate::search::stored::{LARGE_CASE, StoredResult};
use crate::search::strategies::listed::Order;
use crate::search::strategies::strategy::{Effort, Feedback, Guidance};
use crate::toolchain::Program;

/// So few tests take a second or two in any language, so they all get plain starts.
const FEW_TESTS: u64 = 64;

/// Up to so many valid tests, a proof takes plain runs in any language.
const PLAIN_PROOF: u64 = 4096;

/// A search of the usual length gets through so many lone tests in any language.
const SOON_TRIED: u64 = 2000;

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
            return Err(no_inputs(&self.judge.problem));
        }
        let stored = match options.stored && !self.is_original {
            true => self.judge_stored(workers, programs)?,
            false => programs.iter().map(|_| StoredResult::default()).collect(),
        };
        let stored = Vec::from_iter(stored.into_iter().map(|mut stored| {
            let failure = stored.failed.take().map(|failed| self.stored_failure(failed));
            (stored, failure)
        }));
        let is_searched = |failure: &Option<Failure>| {
            let is_enough = |it: &Failure| it.case.input.len() <= LARGE_CASE && self.can_shrink(it);
            options.keep_going || !failure.as_ref().is_some_and(is_enough)
        };
        let searched = programs.iter().zip(&stored).filter(|(_, (_, failure))| is_searched(failure));
        let searched: Vec<&Program> = searched.map(|(program, _)| *program).collect();
        let options = &options.after_preparing();
        let time = match options.keep_going || stored.iter().any(|(_, failure)| failure.is_none()) {
            true => options.time,
            false => Some(options.time.map_or(BRIEF, |time| BRIEF.min(time / 2))),
        };
        let started = Instant::now();
        let mut totals =
            self.totals(workers, &searched, SearchOptions { time, ..options.clone() })?.into_iter();
        let (spent, mut results) = (started.elapsed(), Vec::new());
        for (stored, failure) in stored {
            let mut total = is_searched(&failure).then(|| totals.next()).flatten().unwrap_or_default();
            total.counts.stored = stored.passed as u64;
            total.counts.differing += stored.differing as u64;
            let failed_case = failure.as_ref().and_then(|it| Some(it.case.stored?.name.as_str()));
            let misfit = failure.as_ref().and_then(|it| self.validity.misfit(&it.case));
            total.failures.first = total.failures.first.or(failure);
            results.push((total, (failed_case, misfit)));
        }
        let mut to_shrink = results.iter().filter(|(total, _)| total.failures.any()).count() as u32;
        let result = |(program, (mut total, (failed_case, misfit))): (&&Program, (RunningTotal<'a>, _))| {
            // Each failure gets an equal share of what is left before the deadline.
            let now = Instant::now();
            let share = |end: Instant| end.min(now + end.saturating_duration_since(now) / to_shrink.max(1));
            let options = &SearchOptions { deadline: options.deadline.map(share), ..options.clone() };
            to_shrink -= u32::from(total.failures.any());
            let is_stored = total.failures.first.as_ref().is_some_and(|it| it.case.stored.is_some());
            let may_be_invalid = self.may_break_unread_rules() && !is_stored && !options.quiet;
            let mut differences = PortDifferences::default();
            if self.is_original && options.keep_going {
                differences =
                    self.all_kinds(workers, program, (total.sightings, total.counts.tried), options)?;
                // Those that the port is to blame for are among the kinds.
                total.failures.first.take_if(|it| it.verdict().blames_program());
                total.failures.of_pack.take_if(|it| it.verdict().blames_program());
            }
            let mut shrunk = self.smallest_first(workers, program, total.failures, options)?.into_iter();
            let counterexample = match shrunk.next() {
                Some(found) if may_be_invalid && found.failure.verdict().blames_program() => {
                    Some(self.least_doubtful(workers, program, (found, spent), options)?)
                }
                found => found.or_else(|| Some(differences.kinds.first()?.example.clone())),
            };
            if self.is_original && !options.keep_going {
                differences = self.only_kind(&mut workers[0], program, counterexample.as_ref())?;
            }
            let mut counts = total.counts;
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
                differences,
                failed_case,
                misfit,
                original_trouble: total.original_trouble,
                usage: total.usage,
                reference_usage: total.reference_usage,
                observed: Observed { lists_coverage: options.tracing == Tracing::Complete, ..total.observed },
            })
        };
        programs.iter().zip(results).map(result).collect()
    }

    /// Shrinks each of the `failures`.
    pub(super) fn smallest_first(
        &self,
        workers: &mut [Worker],
        program: &Program,
        failures: Failures<'a>,
        options: &SearchOptions,
    ) -> Result<Vec<Counterexample<'a>>> {
        let failures = failures.first.into_iter().chain(failures.of_pack);
        let shrunk = failures.map(|failure| self.reduce(workers, program, failure, options));
        let mut shrunk = shrunk.collect::<Result<Vec<_>>>()?;
        shrunk.sort_by_key(|found| (found.tests > 1, found.failure.case.input.len()));
        Ok(shrunk)
    }

    /// One for each program. What a fast path had passed no longer counts once it is turned off, so then the search
    /// starts again without it.
    pub(super) fn totals(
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
        let listed = self.listed(options)?;
        let valid = listed.map(|all| all.len() as u64);
        let packs = self.validity.spec.as_ref().is_some_and(|spec| options.packs(spec));
        // Where warm runs would save little, the first run of each test is also that of its proof.
        let is_plain = valid.is_some_and(|len| len <= FEW_TESTS || starts_quickly && !packs);
        // Warm processes share what they drew at their start, so a proof's tests are scattered over them.
        let (proof_mode, proof_order) = match !starts_quickly && valid.is_some_and(|len| len > PLAIN_PROOF) {
            true => (self.quick_mode(), Order::Scattered),
            false => (RunMode::Brief, Order::SmallestFirst),
        };
        let subject = |(index, program)| {
            let most_tests =
                if self.judge.fast_paths.is_on(FastPath::Packing, program) { usize::MAX } else { 1 };
            ProgramUnderTest {
                index,
                program,
                most_tests: most_tests.into(),
                last_batch: u64::MAX.into(),
                budget: self.excuses_slowness(program).then(Mutex::default),
                checked: CheckedBuild::default(),
            }
        };
        // A search that will try every valid test needs no guide.
        let tries_all = valid
            .is_some_and(|len| options.exhaustive || packs || len <= options.count.unwrap_or(SOON_TRIED));
        let is_short = tries_all || options.count.is_some_and(|count| count < 2 * FIRST_TESTS);
        let (side_jobs, queue) = mpsc::channel();
        let state = StressState {
            search: self,
            options,
            mode: if is_plain { RunMode::Brief } else { self.quick_mode() },
            proof_mode,
            subjects: programs.iter().copied().enumerate().map(subject).collect(),
            jobs: workers.len(),
            total: [valid, options.count].into_iter().flatten().min(),
            turned_off: self.judge.fast_paths.turned_off(),
            started: OnceLock::new(),
            has_failure: false.into(),
            progress: Mutex::new(Totals::new(programs.len(), valid)),
            side_jobs,
            tracing: if is_short && options.tracing == Tracing::Sampled {
                Tracing::Off
            } else {
                options.tracing
            },
            tracing_builds: SideBuild::default(),
            tracing_time: Mutex::default(),
        };
        if state.tracing == Tracing::Complete {
            state.tracing_builds.make(|| state.build_traced(&mut workers[0]));
        }
        let can_trace = |tests| state.traced(tests).is_some() && state.has_time_to_trace();
        let is_guided = options.tracing != Tracing::Off && !tries_all;
        let read = OnceLock::new();
        let constants = || read.get_or_init(|| state.constants());
        let guidance = is_guided.then_some(Guidance { constants: &constants, can_trace: &can_trace });
        let mut explorer = self.plan_for_failure(options, listed, proof_order, guidance);
        let examine =
            |worker: &mut Worker, number, batch: &Batch<'_, 'a>| state.examine(worker, number, batch);
        let result = state.with_side_builds(queue, || explorer.run(workers, || state.goes_on(), examine));
        let result = result.and_then(|()| self.check_generator(&explorer.corpus.repeats, options));
        let mut totals = state.finish(result)?;
        for (index, total) in totals.iter_mut().enumerate() {
            let [coverage, original_coverage] = state.coverage(index);
            total.observed = Observed {
                coverage,
                original_coverage,
                costly: explorer.corpus.costly.clone(),
                ..Observed::default()
            };
        }
        Ok(totals)
    }
}

impl<'a> StressState<'_, 'a> {
    fn examine(&self, worker: &mut Worker, number: u64, batch: &Batch<'_, 'a>) -> Result<Feedback> {
        if batch.origin != Origin::Stored {
            self.started.get_or_init(Instant::now);
        }
        if matches!(batch.origin, Origin::Traced(_)) {
            let feedback = self.trace(worker, batch)?;
            self.progress.lock().enter(number, Vec::new(), self.options.keep_going);
            return Ok(feedback);
        }
        let (mut answers, is_proof) = (Answers::default(), batch.origin == Origin::Proof);
        let tally = |(nth, subject): (usize, &ProgramUnderTest)| {
            if number > subject.last_batch.load(Ordering::Relaxed) {
                return Ok(BatchTally::default());
            }
            let tally = BatchJudge::tally(self, nth, worker, (number, batch), &mut answers)?;
            self.has_failure.fetch_or(tally.failures.any(), Ordering::Relaxed);
            if tally.failures.any() && !self.options.keep_going {
                subject.last_batch.fetch_min(number, Ordering::Relaxed);
            }
            Ok(tally)
        };
        let started = Instant::now();
        let tallies: Vec<BatchTally> = self.subjects.iter().enumerate().map(tally).collect::<Result<_>>()?;
        let whole = answers.get(&(0..batch.tests.len(), false)).map(|answered| &answered.reference);
        let mut outcomes = tallies.iter().flat_map(|tally| &tally.outcomes).peekable();
        let effort = outcomes.peek().is_some().then(|| Effort {
            cpu: tallies.iter().map(|tally| tally.usage.cpu + tally.reference_usage.cpu).sum(),
            wall: started.elapsed(),
            is_too_slow: matches!(whole, Some(ReferenceRun::TooSlow))
                || outcomes.any(|it| it.2.kind == OutcomeKind::Unfinished),
        });
        let mut progress = self.progress.lock();
        progress.enter(number, tallies, self.options.keep_going);
        if progress.refusals.0 >= MOST_REFUSALS {
            self.check_reference(&progress)?;
        }
        let done = |total: &RunningTotal| if is_proof { total.counts.proved } else { total.counts.tried };
        let done = progress.totals.iter().map(done).max().unwrap_or(0);
        let failed: u64 = progress.totals.iter().map(|total| total.counts.failed).sum();
        drop(progress);
        let stage = match is_proof {
            true => Stage::RunningAlone { tried: done, failed },
            false => Stage::Searching { tried: done, failed },
        };
        self.search.progress(self.options, stage, done, self.total);
        if !matches!(whole, Some(ReferenceRun::Invalid)) {
            self.cover(worker, number, batch)?;
        }
        Ok(Feedback { effort, ..Feedback::default() })
    }

    /// An error if the reference has failed, and has answered nothing.
    fn check_reference(&self, progress: &Totals) -> Result<()> {
        let has_answered = progress.totals.iter().any(|total| total.counts.decided() > 0);
        let Some(why) = progress.refusals.1.as_ref().filter(|_| !has_answered) else { return Ok(()) };
        if let Some(unfinished) = Skeleton::unfinished(why) {
            return Err(Diagnostic::new(format!("{} {unfinished}", self.search.reference_title())));
        }
        Err(Diagnostic::new(format!("{} answered no input ({why})", self.search.reference_title()))
            .help("mend it, or check that the inputs have the form that it reads"))
    }

    /// The totals, unless the search came to nothing. A failure that was found outlives an error.
    fn finish(&self, result: Result<()>) -> Result<Vec<RunningTotal<'a>>> {
        let mut progress = std::mem::take(&mut *self.progress.lock());
        progress.enter_rest(self.options.keep_going);
        let all_failed = progress.totals.iter().all(|total| total.failures.any());
        match result.and_then(|()| self.check_reference(&progress)) {
            Err(_) if self.search.judge.interrupt.is_set() => {}
            Err(error) if all_failed && !self.options.keep_going => {
                self.search.warn(self.options, "error", || error)
            }
            result => result?,
        }
        Ok(progress.totals)
    }
}
