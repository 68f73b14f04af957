//! What the threads of one search share.

use std::collections::BTreeMap;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::checked_build::CheckedBuild;
use super::side_build::{SideBuild, SideJob};
use super::tally::{BatchTally, RunningTotal};
use super::time_budget::{Load, TimeBudget};
use super::traced_program::TracedProgram;
use crate::case_input::CaseInput;
use crate::diagnostic::Diagnostic;
use crate::judge::{Judge, Judgement, RunMode};
use crate::language::Skeleton;
use crate::search::batch::Origin;
use crate::search::options::{GRACE, SearchOptions, Tracing};
use crate::search::setup::Search;
use crate::toolchain::Program;
use crate::units::Bytes;
use crate::verdict::Verdict;

/// A program under test.
pub struct ProgramUnderTest<'s> {
    pub index: usize,
    pub program: &'s Program,
    /// Lowered when a pack is more than the program can do within the limits.
    pub most_tests: AtomicUsize,
    /// The last batch that it needs to see.
    pub last_batch: AtomicU64,
    /// Only for a program that is not held to the time limit: see `Search::excuses_slowness`.
    pub budget: Option<Mutex<TimeBudget>>,
    pub checked: CheckedBuild,
}

pub struct TracedPrograms {
    pub subjects: Vec<Option<TracedProgram>>,
    pub reference: Option<TracedProgram>,
}

#[derive(Default)]
pub struct Totals<'a> {
    /// One for each subject.
    pub totals: Vec<RunningTotal<'a>>,
    /// Batches that ended before an earlier one did, and the number of the one that is due.
    waiting: BTreeMap<u64, Vec<BatchTally<'a>>>,
    due: u64,
    budget: TimeBudget,
    /// How many answers the reference has given, and how long they took.
    answers: (u32, Duration),
    /// How often the reference failed on a single test, and why at first.
    pub refusals: (u64, Option<String>),
}

pub struct StressState<'s, 'a> {
    pub search: &'s Search<'a>,
    pub options: &'s SearchOptions,
    /// How runs are made at first, and then for the proof.
    pub mode: RunMode,
    pub proof_mode: RunMode,
    pub subjects: Vec<ProgramUnderTest<'s>>,
    pub jobs: usize,
    /// How many tests there will be, if that is known.
    pub total: Option<u64>,
    /// How many fast paths had been turned off when it began.
    pub turned_off: usize,
    /// Stored cases are not on the clock.
    pub started: OnceLock<Instant>,
    /// Some subject has a failure to shrink.
    pub has_failure: AtomicBool,
    pub progress: Mutex<Totals<'a>>,
    pub side_jobs: Sender<SideJob>,
    /// As in the options, unless the search is too short for that to be of use.
    pub tracing: Tracing,
    pub tracing_builds: SideBuild<TracedPrograms>,
    /// What runs of those have taken.
    pub tracing_time: Mutex<Duration>,
}

impl StressState<'_, '_> {
    pub fn mode_for(&self, origin: Origin) -> RunMode {
        if origin == Origin::Proof { self.proof_mode } else { self.mode }
    }

    /// Whether each difference of a port is counted under its kind.
    pub fn sorts(&self) -> bool {
        self.search.is_original && self.options.keep_going
    }

    pub fn elapsed(&self) -> Duration {
        self.started.get().map_or(Duration::ZERO, Instant::elapsed)
    }

    /// Under a deadline, the search leaves up to a third of its time for shrinking what it has found.
    pub fn time_left(&self) -> Duration {
        let Some(time) = self.options.time else { return Duration::MAX };
        let must_share = self.options.deadline.is_some() && self.has_failure.load(Ordering::Relaxed);
        let kept = self.options.shrink.filter(|_| must_share).unwrap_or_default().min(time / 3);
        (time - kept).saturating_sub(self.elapsed())
    }

    pub fn goes_on(&self) -> bool {
        let judge = self.search.judge;
        self.subjects.iter().any(|subject| subject.last_batch.load(Ordering::Relaxed) == u64::MAX)
            && self.turned_off == judge.fast_paths.turned_off()
            && !self.is_late()
            && !judge.interrupt.is_set()
    }

    pub fn is_late(&self) -> bool {
        self.time_left().is_zero()
    }

    /// How long to wait for the reference, if at all.
    pub fn patience(&self, load: Load) -> Option<Duration> {
        let (elapsed, most) = (self.elapsed(), self.search.reference_limits().time);
        let left = self.time_left().saturating_add(Duration::from_millis(500));
        self.progress.lock().budget.patience(load, elapsed, self.jobs, most.min(left))
    }

    /// How long the reference takes at most on an input that is not hard.
    pub fn patience_if_easy(&self) -> Duration {
        let has_hung = self.search.reference_has_hung.load(Ordering::Relaxed);
        self.progress.lock().budget.patience_if_easy(has_hung).min(self.time_left().saturating_add(GRACE))
    }

    pub fn note_reference_run(&self, load: Load, run: &Judgement) {
        let Totals { budget, answers, .. } = &mut *self.progress.lock();
        budget.note_run(load, run);
        if run.verdict == Verdict::Ac {
            *answers = (answers.0.saturating_add(1), answers.1 + run.run.wall);
        }
    }

    pub fn mean_answer_time(&self) -> Duration {
        let (answers, time) = self.progress.lock().answers;
        time / answers.max(1)
    }

    /// The reference gave no answer to a single test. Running out of time is to be expected, unless it `is_easy`.
    pub fn note_no_answer(&self, input: &CaseInput, run: &Judgement, is_easy: bool) {
        let own = || format!("{}: {}", run.verdict.words(), Judge::with_last_words(&run.message, &run.run));
        let why = run.refusal.clone().unwrap_or_else(own);
        if let Some(unfinished) = Skeleton::unfinished(&why) {
            // If it answers nothing, the search ends with an error that says so.
            if self.progress.lock().answers.0 > 0 {
                let warning = || Diagnostic::new(format!("{} {unfinished}", self.search.reference_title()));
                self.search.warn(self.options, "failed reference", warning);
            }
        } else if run.verdict != Verdict::Tle || is_easy {
            self.search.warn(self.options, "failed reference", || {
                let (title, size) = (self.search.reference_title(), Bytes(input.len()));
                let doubt = match self.search.has_unverified_inputs() {
                    true => ", which may break a rule of the statement",
                    false => "",
                };
                Diagnostic::new(format!("{title} fails on an input of {size} ({why}){doubt}"))
                    .help(self.search.keep_undecided(input))
            });
        }
        let refusals = &mut self.progress.lock().refusals;
        refusals.0 += 1;
        refusals.1.get_or_insert(why);
    }
}

impl<'a> Totals<'a> {
    pub fn new(subjects: usize, valid: Option<u64>) -> Self {
        Self { totals: (0..subjects).map(|_| RunningTotal::new(valid)).collect(), ..Self::default() }
    }

    /// Adds the tallies of batch number `index`, once those of all earlier batches are in.
    pub fn enter(&mut self, index: u64, tallies: Vec<BatchTally<'a>>, keep_going: bool) {
        self.waiting.insert(index, tallies);
        while let Some(tallies) = self.waiting.remove(&self.due) {
            self.due += 1;
            self.add(tallies, keep_going);
        }
    }

    /// Adds those that wait for a batch which an error or a Ctrl-C has ended.
    pub fn enter_rest(&mut self, keep_going: bool) {
        std::mem::take(&mut self.waiting).into_values().for_each(|tallies| self.add(tallies, keep_going));
    }

    fn add(&mut self, tallies: Vec<BatchTally<'a>>, keep_going: bool) {
        let open =
            self.totals.iter_mut().zip(tallies).filter(|(total, _)| keep_going || !total.failures.any());
        open.for_each(|(total, tally)| total.add(tally));
    }
}
