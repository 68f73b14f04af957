//! Runs a program under test for no longer than the search can spare.

use std::time::Duration;

use super::side_build::SideJob;
use super::state::{ProgramUnderTest, StressState};
use super::time_budget::Load;
use crate::diagnostic::Result;
use crate::judge::{Judgement, LoadedCase, RunMode, Worker};
use crate::problem::Limits;
use crate::search::failure::Failure;
use crate::search::options::GRACE;
use crate::verdict::Verdict;

/// On an input of so many bytes, a fork server saves little.
const LARGE: u64 = 16 << 10;

/// A reference that takes longer than this shows that an input is hard, however small it is.
const QUICK_ANSWER: Duration = Duration::from_millis(300);

/// How a run of a program under test went.
pub enum TimedRun {
    Judged(Box<Judgement>),
    /// It broke the time limit in a plain run, so no second run is needed.
    TimedOut(Box<Judgement>),
    /// It was too slow or too large by a limit that nobody stated.
    Unfinished,
    /// The search's own time ended first.
    Stopped,
}

impl<'a> StressState<'_, 'a> {
    /// How long `subject` gets for `load`, unless it is known to need longer.
    pub fn allowance(&self, subject: &ProgramUnderTest, load: Load) -> Option<Duration> {
        let limit = self.search.judge.problem.limits.time;
        match &subject.budget {
            Some(budget) => budget.lock().patience(load, self.elapsed(), self.jobs, limit),
            None => Some(limit),
        }
    }

    /// Runs `subject` on a test that is not stored, for at most its `allowance`.
    pub fn run_timed(
        &self,
        worker: &mut Worker,
        subject: &ProgramUnderTest,
        (load, allowance, mode): (Load, Duration, RunMode),
        case: &LoadedCase,
        expected: Option<&Judgement>,
    ) -> Result<TimedRun> {
        let (search, program, limit) = (self.search, subject.program, case.limits.time);
        let left = self.options.deadline.map_or(Duration::MAX, |_| self.time_left() + GRACE);
        // Near the deadline there is time for one long run, but not for a second to confirm it.
        let is_last_chance = (limit * 3 / 2..limit * 3).contains(&left)
            && subject.budget.is_none()
            && (program.starts_quickly() || case.input.len() > LARGE);
        let (mode, time) = (if is_last_chance { RunMode::Plain } else { mode }, allowance.min(left));
        let brief = case.with_limits(&Limits { time, ..case.limits.clone() });
        let mut run = search.attempt(worker, program, &brief, mode, expected)?;
        let is_easy = load.is_tiny()
            && expected.map_or(search.reference.is_none(), |expected| expected.run.cpu < QUICK_ANSWER);
        if let Some(budget) = &subject.budget {
            budget.lock().note_run(load, &run);
            if run.verdict == Verdict::Tle && is_easy && !self.is_late() {
                run = search.attempt(worker, program, case, RunMode::Plain, expected)?;
                if run.verdict == Verdict::Tle && run.run.stop.is_some() {
                    return Ok(TimedRun::TimedOut(Box::new(run)));
                }
            }
        }
        Ok(match run.verdict {
            Verdict::Tle if subject.budget.is_some() => TimedRun::Unfinished,
            Verdict::Mle if subject.budget.is_some() && case.limits.memory_assumed && !is_easy => {
                TimedRun::Unfinished
            }
            Verdict::Tle if time < limit => TimedRun::Stopped,
            Verdict::Tle if is_last_chance => TimedRun::TimedOut(Box::new(run)),
            _ => TimedRun::Judged(Box::new(run)),
        })
    }

    /// Runs the checked build of `subject`, if that is worth the time. Gives the failure that it reports, if any.
    pub fn run_with_checks(
        &self,
        worker: &mut Worker,
        subject: &ProgramUnderTest,
        load: Load,
        case: &LoadedCase<'a>,
    ) -> Result<Option<Option<Failure<'a>>>> {
        let (search, options) = (self.search, self.options);
        if !options.run_time_checks || self.is_late() {
            return Ok(None);
        }
        // Of a fixed number of tests, none may slip by during the build, unless waiting costs comparisons.
        let gives_way = search.reference.is_some() && !options.must_repeat();
        let job = (&self.side_jobs, SideJob::Checked(subject.index));
        let Some(checked) = subject.checked.program.get(job, || self.total.is_some() && !gives_way) else {
            return Ok(None);
        };
        let most = (case.limits.time * 5).min(self.time_left().saturating_add(GRACE / 2));
        let Some(time) = subject.checked.patience(load, self.elapsed(), self.jobs, most, gives_way) else {
            return Ok(None);
        };
        let (run, failure) = search.run_checked(worker, checked, case, time)?;
        subject.checked.note(load, &run);
        Ok(Some(failure).filter(|_| run.verdict != Verdict::Tle))
    }
}
