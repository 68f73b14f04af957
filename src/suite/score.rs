//! From a program's results on the cases to its verdict and its score: pure functions.

use std::collections::HashMap;
use std::time::Duration;

use super::runner::JudgedCase;
use crate::diagnostic::Result;
use crate::judge::Judgement;
use crate::problem::{Award, Case, Credit, Group, Problem, Score};
use crate::units::{self, Bytes};
use crate::verdict::Verdict;

/// What is kept of every run.
#[derive(Debug, Clone)]
pub struct CaseResult<'a> {
    pub case: &'a Case,
    pub verdict: Verdict,
    pub message: String,
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: Bytes,
    /// A checker's partial credit.
    pub award: Option<Award>,
    /// All that the checker said.
    pub remarks: String,
    /// It was accepted, and is TLE only for taking the total over its limit.
    pub crosses_total_time: bool,
    /// It ran within the limits, and only the lack of an answer keeps it from a verdict.
    pub is_unanswered: bool,
}

impl<'a> CaseResult<'a> {
    /// A run that nothing could check is no pass, and a fault of the harness is no failure.
    pub fn of(problem: &Problem, case: &'a Case, judged: &Result<JudgedCase>) -> Self {
        let JudgedCase { case: loaded, judgement } = match judged {
            Ok(judged) => judged,
            Err(error) => return Self::unjudged(case, error.to_string()),
        };
        let mut result = Self::new(case, judgement);
        if result.verdict == Verdict::Ac && loaded.answer.is_none() && problem.lacks_answer(case) {
            let (verdict, rest) = match problem.reference {
                _ if loaded.checks_alone => (
                    Verdict::Unknown,
                    "the checker finds no fault, but cannot tell that a better output exists",
                ),
                Some(_) => (Verdict::Je, "the reference gave none"),
                None => (Verdict::Je, "there is no reference"),
            };
            (result.verdict, result.award, result.is_unanswered) = (verdict, None, true);
            result.message = format!("{} has no answer file, and {rest}", case.input.name);
        }
        result
    }

    pub fn new(case: &'a Case, Judgement { verdict, message, run, award, remarks, .. }: &Judgement) -> Self {
        Self {
            verdict: *verdict,
            cpu: run.cpu,
            wall: run.wall,
            memory: run.memory,
            award: *award,
            remarks: remarks.clone(),
            ..Self::unjudged(case, message.clone())
        }
    }

    pub fn unjudged(case: &'a Case, message: String) -> Self {
        let (cpu, wall, memory, award, remarks, crosses_total_time, is_unanswered) = Default::default();
        Self {
            case,
            verdict: Verdict::Je,
            message,
            cpu,
            wall,
            memory,
            award,
            remarks,
            crosses_total_time,
            is_unanswered,
        }
    }
}

/// How a program that was built did. The cases are given by their index among its results.
#[derive(Debug, Clone, PartialEq)]
pub struct Summary {
    pub passed: usize,
    /// The first that it did not pass, whoever is to blame. One that is UNKNOWN gives way to any other.
    pub first_not_passed: Option<usize>,
    pub first_unjudged: Option<usize>,
    /// Only if every case of the problem was found, run and judged.
    pub score: Option<Score>,
}

/// Charges `results`, which are in judging order, against the limit on their `total_time`, and adds them up.
pub fn summarise(
    problem: &Problem,
    points: Option<&Group>,
    total_time: Option<Duration>,
    results: &mut [CaseResult],
) -> Summary {
    charge_total_time(results, total_time);
    let first_unjudged = results.iter().position(|result| !result.verdict.is_judged());
    let is_whole = first_unjudged.is_none()
        && results.len() == problem.cases.len()
        && problem.messages.case_errors.is_empty();
    let credits = results.iter().map(|it| (it.case.name.as_str(), credit(it.verdict, it.award)));
    Summary {
        passed: results.iter().filter(|result| result.verdict == Verdict::Ac).count(),
        first_not_passed: (0..results.len())
            .filter(|index| results[*index].verdict != Verdict::Ac)
            .min_by_key(|index| results[*index].verdict == Verdict::Unknown),
        first_unjudged,
        score: points.filter(|_| is_whole).map(|points| score(points, credits)),
    }
}

/// A checker's points count only for a run that kept to the limits.
pub fn credit(verdict: Verdict, award: Option<Award>) -> Credit {
    Credit {
        passed: verdict == Verdict::Ac,
        award: award.filter(|_| matches!(verdict, Verdict::Ac | Verdict::Wa)),
    }
}

/// `credits` are by the cases' names. A case that is not among them has failed.
pub fn score<'a>(points: &Group, credits: impl Iterator<Item = (&'a str, Credit)>) -> Score {
    let credits: HashMap<&str, Credit> = credits.collect();
    points.score(&|name| credits.get(name).copied().unwrap_or_default())
}

/// Blames the case that takes the running total over the limit, unless it has failed anyway. Blame that was
/// placed under an earlier limit is lifted first.
fn charge_total_time(results: &mut [CaseResult], limit: Option<Duration>) {
    let mut before = Duration::ZERO;
    for result in results {
        if std::mem::take(&mut result.crosses_total_time) {
            (result.verdict, result.message) = (Verdict::Ac, String::new());
        }
        let crossed = limit.filter(|limit| before <= *limit && before + result.cpu > *limit);
        if let Some(limit) = crossed.filter(|_| result.verdict == Verdict::Ac).map(units::duration) {
            let total = units::duration(before + result.cpu);
            result.message = format!(
                "the cases up to this one took {total} of CPU time; the limit for all of them is {limit}"
            );
            (result.verdict, result.crosses_total_time) = (Verdict::Tle, true);
        }
        before += result.cpu;
    }
}
