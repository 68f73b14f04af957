//! What `explain` and `cases audit` try programs on: the stored cases, and fresh inputs from a search.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use super::reference::Reference;
use super::search::{Counterexample, Failure, Plan, Search};
use crate::content::Content;
use crate::diagnostic::{Diagnostic, Result};
use crate::judge::{Judge, Judgement, Trial, Worker};
use crate::problem::{Case, Limits};
use crate::toolchain::Program;
use crate::verdict::Verdict;

/// Where every valid test can be tried, a search gets this many times as long to finish them.
const LISTED_FACTOR: u32 = 5;

/// An input with its answer, if that is known.
#[derive(Clone)]
pub struct Test<'a> {
    pub input: Content,
    pub answer: Option<Content>,
    /// The stored case that it is, if it is one.
    pub case: Option<&'a Case>,
}

impl Test<'_> {
    /// A fault of the checker is an error, since it says nothing of the program.
    pub fn judge(
        &self,
        judge: &Judge,
        worker: &mut Worker,
        program: &Program,
        limits: &Limits,
        hasty: bool,
    ) -> Result<Judgement> {
        let trial = Trial { input: &self.input, answer: self.answer.as_ref(), limits, hasty };
        let judgement = match self.case {
            Some(case) => judge.judge_case(worker, program, case, trial)?,
            None => judge.judge(worker, program, trial)?,
        };
        if judgement.verdict == Verdict::Je { Err(Diagnostic::new(judgement.message)) } else { Ok(judgement) }
    }
}

impl From<&Failure> for Test<'_> {
    fn from(failure: &Failure) -> Self {
        Self { input: failure.input.clone(), answer: failure.answer().cloned(), case: None }
    }
}

/// The fresh tests that a program has passed.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Fresh {
    pub tests: u64,
    /// They are all the valid tests that there are.
    pub are_all: bool,
    pub are_guessed: bool,
}

pub enum Stressed {
    /// `None` if there was no input, no time, or nothing to tell a right output by.
    Passed(Option<Fresh>),
    Failed(Box<Counterexample>),
}

pub struct Examiner<'a> {
    pub judge: &'a Judge<'a>,
    pub search: Search<'a>,
    pub deadline: Instant,
    /// The smallest first.
    pub cases: Vec<&'a Case>,
    /// What the reference says to each case that has no answer.
    answers: Vec<OnceLock<Option<Content>>>,
    next_seed: AtomicU64,
}

impl<'a> Examiner<'a> {
    /// With no spec and no generator, it makes its inputs from a guess, or else does without.
    pub fn new(mut search: Search<'a>, seed: u64, deadline: Instant) -> Self {
        let judge = search.judge;
        if let Err(error) = search.guess_if_needed() {
            (judge.events)(crate::event::Event::Warning(error));
        }
        let cases = super::guess::smallest_first(judge.problem);
        let answers = vec![OnceLock::new(); cases.len()];
        Self { judge, search, deadline, cases, answers, next_seed: seed.into() }
    }

    pub fn time_left(&self) -> Duration {
        self.deadline.saturating_duration_since(Instant::now())
    }

    pub fn is_late(&self) -> bool {
        self.time_left().is_zero() || self.judge.interrupt.is_set()
    }

    pub fn case(&self, worker: &mut Worker, index: usize) -> Result<Test<'a>> {
        let case = self.cases[index];
        let input = case.input.load()?;
        let ask =
            || Reference { program: self.search.reference.clone()? }.answer(self.judge, worker, &input).ok();
        let answer = match &case.answer {
            Some(answer) => Some(answer.load()?),
            None => self.answers[index].get_or_init(ask).clone(),
        };
        Ok(Test { input, answer, case: Some(case) })
    }

    /// A quiet search of at most `time`, with a seed that no other has had.
    pub fn plan(&self, time: Duration, shrink: Option<Duration>) -> Plan {
        let (seed, left) = (self.next_seed.fetch_add(1, Ordering::Relaxed), self.time_left());
        Plan {
            seed,
            time: Some(time.min(left)),
            shrink: shrink.map(|time| time.min(left)),
            quiet: true,
            ..Plan::default()
        }
    }

    /// Like `plan`, but with longer if that may be enough to try everything.
    pub fn thorough_plan(&self, time: Duration) -> Plan {
        self.plan(if self.search.can_list() { time * LISTED_FACTOR } else { time }, None)
    }

    pub fn stress(&self, workers: &mut [Worker], program: &Program, plan: &Plan) -> Result<Stressed> {
        if !self.search.has_inputs() || self.is_late() {
            return Ok(Stressed::Passed(None));
        }
        let outcome = self.search.hunt(workers, &[program], plan)?.remove(0);
        if let Some(found) = outcome.counterexample {
            return Ok(Stressed::Failed(Box::new(found)));
        }
        let tests = outcome.coverage.tried - outcome.coverage.undecided;
        let fresh = Fresh { tests, are_all: outcome.exhausted, are_guessed: self.search.validity.guessed };
        Ok(Stressed::Passed(Some(fresh).filter(|_| tests > 0)))
    }
}
