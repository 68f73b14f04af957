//! From a solution's results on the cases to its verdict.

use super::matrix::{BuiltSolution, SolutionRuns};
use super::shown_failure::ShownFailure;
use crate::problem::{self, Problem, ProblemLink, Score, Solution};
use crate::suite::{self, CaseResult};
use crate::units;
use crate::verdict::Verdict;

#[derive(Debug)]
pub struct JudgedSolution<'a> {
    pub solution: &'a Solution,
    pub verdict: Verdict,
    pub message: String,
    /// Those that were run, in order.
    pub cases: Vec<CaseResult<'a>>,
    /// False if a Ctrl-C cut it short.
    pub complete: bool,
    /// Only if the problem has points, and every case has a verdict.
    pub score: Option<Score>,
    /// How it falls short of what its folder expects.
    pub breach: Option<String>,
    /// What got worse since the baseline, if there is one.
    pub regression: Option<Regression>,
    /// The compiler's.
    pub log: String,
    pub failure: Option<ShownFailure<'a>>,
}

#[derive(Debug)]
pub struct Regression {
    pub message: String,
    /// The names of the cases on which it does worse, and of those that the problem has lost.
    pub worse: Vec<String>,
    pub gone: Vec<String>,
}

impl<'a> JudgedSolution<'a> {
    pub(super) fn new(
        problem: &Problem,
        built: BuiltSolution<'a>,
        row: SolutionRuns<'a>,
        partial: bool,
    ) -> Self {
        let planned = row.results.len();
        let mut cases: Vec<_> = row.results.into_iter().flatten().collect();
        let complete = cases.len() == planned;
        let factor = built.build.as_ref().map_or(1.0, |program| program.language().time_factor);
        let total_time = built.limits.total_time.map(|total| total.mul_f64(factor));
        let summary = suite::summarise(problem, problem.points.as_ref(), total_time, &mut cases);
        let (verdict, message) = match (&built.build, summary.first_not_passed.map(|index| &cases[index])) {
            (Err(unbuilt), _) => (unbuilt.verdict, unbuilt.message.clone()),
            (_, Some(failed)) => (failed.verdict, format!("{}: {}", failed.case.name, failed.message)),
            _ if !complete => (Verdict::Je, format!("interrupted after {} of {planned} cases", cases.len())),
            _ if cases.is_empty() => {
                (Verdict::Je, "no case has an answer file, and the reference cannot certify itself".into())
            }
            _ if !problem.messages.case_errors.is_empty() => (
                Verdict::Je,
                format!(
                    "passed {}, but {}",
                    units::count(cases.len(), "case"),
                    problem.messages.case_errors[0].message
                ),
            ),
            _ => (Verdict::Ac, String::new()),
        };
        let mut outcomes: Vec<_> = (cases.iter())
            .map(|it| problem::CaseVerdict { name: &it.case.name, verdict: it.verdict, remarks: &it.remarks })
            .collect();
        if cases.iter().all(|case| case.verdict != verdict) {
            outcomes.push(problem::CaseVerdict { name: "", verdict, remarks: "" });
        }
        let nothing =
            |points| Score { points: 0.0, passed: false, ..suite::score(points, std::iter::empty()) };
        let score = if verdict == Verdict::Ce { problem.points.as_ref().map(nothing) } else { summary.score };
        let breach = built.solution.breach(&outcomes, score.as_ref(), partial);
        Self {
            solution: built.solution,
            verdict,
            message,
            cases,
            complete,
            score,
            breach,
            regression: None,
            log: built.build.err().map(|unbuilt| unbuilt.log).unwrap_or_default(),
            failure: row
                .failure
                .and_then(|failure| ShownFailure::new(problem, &built.solution.source, failure)),
        }
    }

    /// For one problem of several, which must not keep the others from being judged.
    pub(super) fn without_cases(problem: &Problem, solution: &'a Solution) -> Self {
        let (verdict, message) = match (problem.require_interactor(), problem.messages.case_errors.first()) {
            (Err(error), _) => {
                let advice = problem.advise_new("", "interactor", ", or name one with --interactor");
                (Verdict::Skip, format!("{}; {advice}", error.message))
            }
            (_, Some(error)) => (Verdict::Je, error.message.clone()),
            _ => match &problem.package.link {
                Some(ProblemLink::Absent(why)) => (Verdict::Skip, why.clone()),
                _ => (Verdict::Skip, format!("it has no cases; {}", problem.how_to_add_a_case())),
            },
        };
        Self {
            solution,
            verdict,
            breach: Some(message.clone()),
            message,
            cases: Vec::new(),
            complete: true,
            score: None,
            regression: None,
            log: String::new(),
            failure: None,
        }
    }

    /// Whether it has a verdict on every case, which JE, SKIP and UNKNOWN are not.
    pub fn is_judged(&self) -> bool {
        let mut verdicts = self.cases.iter().map(|case| case.verdict).chain([self.verdict]);
        verdicts.all(Verdict::is_judged)
    }
}
