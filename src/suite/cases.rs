//! A list of stored cases, each loaded when it is first needed, and answered by the reference if it must be.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use crate::content::Content;
use crate::diagnostic::{Diagnostic, Result};
use crate::judge::{Judge, Judgement, LoadedCase, RunMode, Worker};
use crate::problem::{Case, Problem};
use crate::toolchain::Program;
use crate::units::Bytes;
use crate::verdict::Verdict;

/// A suite that is run many times keeps its cases in memory, up to this total.
const HELD: Bytes = Bytes::mib(32);

pub struct Suite<'a> {
    pub judge: &'a Judge,
    pub cases: Vec<&'a Case>,
    /// What answers the cases that have no answer file, or why it cannot.
    reference: Option<Result<Program>>,
    /// If set, a case that the reference cannot answer in this time is left without an answer, and is no error.
    patience: Option<Duration>,
    checks_alone: bool,
    answers: Vec<OnceLock<Result<Judgement>>>,
    held: Vec<OnceLock<LoadedCase<'a>>>,
    /// How many more bytes may be held.
    room: AtomicU64,
}

impl<'a> Suite<'a> {
    pub fn new(judge: &'a Judge, cases: Vec<&'a Case>, reference: Option<Result<Program>>) -> Self {
        let (answers, held) = (vec![OnceLock::new(); cases.len()], vec![OnceLock::new(); cases.len()]);
        Self { judge, cases, reference, patience: None, checks_alone: false, answers, held, room: 0.into() }
    }

    /// For a suite that is run many times.
    pub fn held_in_memory(self) -> Self {
        Self { room: HELD.0.into(), ..self }
    }

    /// For a search, which can still look for crashes on a case that is too large for the reference.
    pub fn with_answers_within(self, patience: Duration) -> Self {
        Self { patience: Some(patience), ..self }
    }

    /// With no reference, a checker program then judges the cases that have no answer, as in a search.
    pub fn with_checker_alone(self, worker: &mut Worker) -> Self {
        let is_needed =
            self.reference.is_none() && self.cases.iter().any(|case| self.judge.problem.lacks_answer(case));
        Self { checks_alone: is_needed && self.judge.can_check_alone(worker), ..self }
    }

    pub fn load(&self, worker: &mut Worker, index: usize) -> Result<LoadedCase<'a>> {
        if let Some(held) = self.held[index].get() {
            return Ok(held.clone());
        }
        let (problem, case) = (&self.judge.problem, self.cases[index]);
        let mut loaded = LoadedCase::read(problem, case)?;
        loaded.checks_alone = self.checks_alone && problem.lacks_answer(case);
        if let Some(reference) = self.reference.as_ref().filter(|_| problem.lacks_answer(case)) {
            let ask = || {
                let reference = reference.as_ref().map_err(Clone::clone)?;
                answer_within(self.judge, worker, reference, &loaded, self.patience.unwrap_or(Duration::MAX))
            };
            match self.answers[index].get_or_init(ask) {
                Ok(run) => loaded = loaded.answered_by(run),
                Err(error) if self.patience.is_none() => return Err(error.clone()),
                Err(_) => {}
            }
        }
        let size = 1 + loaded.input.len() + loaded.answer.as_ref().map_or(0, Content::len);
        if self.room.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |room| room.checked_sub(size)).is_ok()
        {
            self.held[index].get_or_init(|| loaded.clone());
        }
        Ok(loaded)
    }

    /// Whether `case` has what it takes to tell a right output from a wrong one.
    pub fn can_decide(&self, case: &LoadedCase) -> bool {
        case.has_result() || !self.judge.problem.checking.needs_answer()
    }
}

/// `case` with the reference's answer, or an error that names that.
pub fn answered<'a>(
    judge: &Judge,
    worker: &mut Worker,
    reference: &Program,
    case: &LoadedCase<'a>,
) -> Result<LoadedCase<'a>> {
    answer_within(judge, worker, reference, case, Duration::MAX).map(|run| case.answered_by(&run))
}

fn answer_within(
    judge: &Judge,
    worker: &mut Worker,
    reference: &Program,
    case: &LoadedCase,
    time: Duration,
) -> Result<Judgement> {
    let mut case = case.with_answer(None).with_limits(&judge.reference_limits());
    case.limits.time = case.limits.time.min(time);
    let run = judge.judge(worker, reference, &case, RunMode::Plain)?;
    if run.verdict == Verdict::Ac {
        return crate::judge::require_literal(&judge.problem, reference, &case, &run).map(|()| run);
    }
    let (name, verdict, message) = (reference.name(), run.verdict.words(), run.message);
    Err(Diagnostic::new(format!("the reference {name} gave no answer ({verdict}: {message})")))
}

/// By the size of their inputs, where that is known without reading them.
pub fn smallest_first(problem: &Problem) -> Vec<&Case> {
    let mut cases: Vec<&Case> = problem.cases.iter().collect();
    cases.sort_by_cached_key(|case| case.input.size_on_disk());
    cases
}
