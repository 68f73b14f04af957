//! Filling in the table of solutions against cases, in parallel.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::evidence::Exhibit;
use super::outcome::CaseResult;
use crate::content::Content;
use crate::diagnostic::Result;
use crate::judge::{Judge, Trial, Worker};
use crate::pool;
use crate::problem::{Case, Limits, Solution};
use crate::toolchain::{Build, Program, Unbuilt};
use crate::verdict::Verdict;
use crate::workflow::Steps;
use crate::workflow::prepare::Passes;
use crate::workflow::reference::Reference;

/// A solution on its way through the cases.
pub struct Entrant<'a> {
    pub solution: &'a Solution,
    pub build: Build,
    pub limits: Limits,
    pub is_reference: bool,
    /// The position of the earliest case known to have failed.
    failed_at: AtomicUsize,
    /// The failure to show, by rank: an unexpected one before any other, and then the earliest.
    pub exhibit: Mutex<Option<((bool, usize), Exhibit<'a>)>>,
}

impl<'a> Entrant<'a> {
    pub fn new(judge: &Judge, solution: &'a Solution, build: Result<Build>) -> Self {
        let is_reference = Some(&solution.source) == judge.problem.reference.as_ref();
        let lenient = is_reference && !solution.is_vouched_for;
        Self {
            solution,
            build: build.unwrap_or_else(|error| Err(Unbuilt::new(Verdict::Je, error.to_string()))),
            limits: if lenient { judge.reference_limits() } else { judge.problem.limits.clone() },
            is_reference,
            failed_at: usize::MAX.into(),
            exhibit: Mutex::default(),
        }
    }
}

pub struct Matrix<'a, 'b> {
    pub judge: &'b Judge<'a>,
    pub cases: &'b [&'a Case],
    pub entrants: &'b [Entrant<'a>],
    /// Only if some case needs it.
    pub reference: Option<Result<Reference>>,
    pub fail_fast: bool,
    pub passes: &'b Passes,
}

/// A case's input and answer: read by the first run that needs them, and dropped with the last.
type Loaded = Arc<OnceLock<Result<(Content, Option<Content>)>>>;

/// For each case that applies to a solution, in order, its result, unless it was never run.
pub type Row<'a> = Vec<(&'a Case, Option<CaseResult<'a>>)>;

impl<'a> Matrix<'a, '_> {
    pub fn fill(&self, workers: &mut [Worker]) -> Vec<Row<'a>> {
        let takers = |case: &'a Case| {
            let built = self
                .entrants
                .iter()
                .enumerate()
                .filter_map(|(row, it)| Some((row, it, it.build.as_ref().ok()?)));
            built.filter(move |(_, entrant, _)| {
                !self.judge.problem.lacks_answer(case) || !entrant.is_reference
            })
        };
        let total = self.cases.iter().map(|case| takers(case).count()).sum();
        let steps = Steps::begin(self.judge.events, "judging", total);
        let cells = self.cases.iter().enumerate().flat_map(|(position, case)| {
            let loaded = Loaded::default();
            takers(case).map(move |taker| (position, taker, Arc::clone(&loaded)))
        });
        let results = pool::map(workers, cells, |worker, (position, (row, entrant, program), loaded)| {
            let needless = self.fail_fast && entrant.failed_at.load(Ordering::Relaxed) < position;
            let result =
                (!needless).then(|| self.cell(worker, position, entrant, program, &loaded)).flatten();
            steps.advance();
            (row, self.cases[position], result)
        });
        let mut rows = vec![Row::new(); self.entrants.len()];
        results.into_iter().for_each(|(row, case, result)| rows[row].push((case, result)));
        if self.fail_fast {
            // Which later cases had already begun is chance, so none of them is reported.
            for row in &mut rows {
                let failed = row
                    .iter()
                    .position(|(_, result)| result.as_ref().is_some_and(|it| it.verdict != Verdict::Ac));
                row.truncate(failed.map_or(usize::MAX, |position| position + 1));
            }
        }
        rows
    }

    /// `None` after a Ctrl-C.
    fn cell(
        &self,
        worker: &mut Worker,
        position: usize,
        entrant: &Entrant<'a>,
        program: &Program,
        loaded: &Loaded,
    ) -> Option<CaseResult<'a>> {
        self.judge.interrupt.check().ok()?;
        let case = self.cases[position];
        if let Some(pass) = self.passes.get(&(program.name().to_owned(), case.name.clone())) {
            return Some(CaseResult::new(case, pass));
        }
        let judged = loaded.get_or_init(|| self.load(worker, case)).clone().and_then(|(input, answer)| {
            let trial =
                Trial { input: &input, answer: answer.as_ref(), limits: &entrant.limits, hasty: false };
            let mut judgement = self.judge.judge_case(worker, program, case, trial)?;
            if self.judge.problem.lacks_answer(case) && answer.is_none() && judgement.verdict == Verdict::Ac {
                judgement.verdict = Verdict::Je;
                judgement.message =
                    format!("{} has no answer file, and there is no reference", case.input.name);
            }
            Ok(Exhibit { case, input, answer, judgement })
        });
        let result = match &judged {
            Ok(exhibit) => CaseResult::new(case, &exhibit.judgement),
            Err(_) if self.judge.interrupt.is_set() => return None,
            Err(error) => CaseResult::unjudged(case, error.to_string()),
        };
        if result.verdict != Verdict::Ac {
            entrant.failed_at.fetch_min(position, Ordering::Relaxed);
            let expected = self.fail_fast || entrant.solution.expectation.permitted.contains(result.verdict);
            let mut kept = entrant.exhibit.lock().unwrap_or_else(PoisonError::into_inner);
            if let Ok(exhibit) = judged
                && kept.as_ref().is_none_or(|(rank, _)| (expected, position) < *rank)
            {
                *kept = Some(((expected, position), exhibit));
            }
        }
        Some(result)
    }

    fn load(&self, worker: &mut Worker, case: &Case) -> Result<(Content, Option<Content>)> {
        let input = case.input.load()?;
        let answer = match (&case.answer, &self.reference) {
            (Some(answer), _) => Some(answer.load()?),
            (None, Some(reference)) => {
                Some(reference.as_ref().map_err(Clone::clone)?.answer(self.judge, worker, &input)?)
            }
            (None, None) => None,
        };
        Ok((input, answer))
    }
}
