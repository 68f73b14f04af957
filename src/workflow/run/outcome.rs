//! From a solution's results on the cases to its verdict.

use std::collections::HashMap;
use std::sync::PoisonError;
use std::time::Duration;

use super::evidence::Evidence;
use super::matrix::{Entrant, Row};
use crate::judge::Judgement;
use crate::problem::{self, Award, Case, Credit, Problem, Score, Solution};
use crate::units::{self, Bytes};
use crate::verdict::Verdict;

#[derive(Debug, Clone)]
pub struct CaseResult<'a> {
    pub case: &'a Case,
    pub verdict: Verdict,
    pub message: String,
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: Bytes,
    award: Option<Award>,
    remarks: String,
}

impl<'a> CaseResult<'a> {
    pub(super) fn new(
        case: &'a Case,
        Judgement { verdict, message, run, award, remarks, .. }: &Judgement,
    ) -> Self {
        Self {
            case,
            verdict: *verdict,
            message: message.clone(),
            cpu: run.cpu,
            wall: run.wall,
            memory: run.memory,
            award: *award,
            remarks: remarks.clone(),
        }
    }

    pub(super) fn unjudged(case: &'a Case, message: String) -> Self {
        Self {
            case,
            verdict: Verdict::Je,
            message,
            cpu: Duration::ZERO,
            wall: Duration::ZERO,
            memory: Bytes(0),
            award: None,
            remarks: String::new(),
        }
    }
}

#[derive(Debug)]
pub struct Outcome<'a> {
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
    pub regression: Option<String>,
    /// The compiler's.
    pub log: String,
    pub evidence: Option<Evidence<'a>>,
}

impl<'a> Outcome<'a> {
    pub(super) fn new(problem: &Problem, entrant: Entrant<'a>, row: Row<'a>, partial: bool) -> Self {
        let planned = row.len();
        let mut cases: Vec<_> = row.into_iter().filter_map(|(_, result)| result).collect();
        let complete = cases.len() == planned;
        if let (Some(total), Ok(program)) = (entrant.limits.total_time, &entrant.build) {
            charge_total_time(&mut cases, total.mul_f64(program.language().time_factor));
        }
        let (verdict, message) = match (&entrant.build, cases.iter().find(|case| case.verdict != Verdict::Ac))
        {
            (Err(unbuilt), _) => (unbuilt.verdict, unbuilt.message.clone()),
            (_, Some(failed)) => (failed.verdict, format!("{}: {}", failed.case.name, failed.message)),
            _ if !complete => (Verdict::Je, format!("interrupted after {} of {planned} cases", cases.len())),
            _ if cases.is_empty() => {
                (Verdict::Je, "no case has an answer file, and the reference cannot certify itself".into())
            }
            _ if !problem.unpaired.is_empty() => (
                Verdict::Je,
                format!("passed {}, but others could not be paired", units::count(cases.len(), "case")),
            ),
            _ => (Verdict::Ac, String::new()),
        };
        let mut outcomes: Vec<_> = (cases.iter())
            .map(|it| problem::Outcome { case: &it.case.name, verdict: it.verdict, remarks: &it.remarks })
            .collect();
        if cases.iter().all(|case| case.verdict != verdict) {
            outcomes.push(problem::Outcome { case: "", verdict, remarks: "" });
        }
        let judged = outcomes.iter().all(|it| !matches!(it.verdict, Verdict::Je | Verdict::Skip));
        let whole = cases.len() == problem.cases.len() || entrant.build.is_err();
        let score = score(problem, &cases, entrant.build.is_ok()).filter(|_| judged && whole);
        let breach = entrant.solution.breach(&outcomes, score.as_ref(), partial);
        let exhibit = entrant.exhibit.into_inner().unwrap_or_else(PoisonError::into_inner);
        Self {
            solution: entrant.solution,
            verdict,
            message,
            cases,
            complete,
            score,
            breach,
            regression: None,
            log: entrant.build.err().map(|unbuilt| unbuilt.log).unwrap_or_default(),
            evidence: exhibit.map(|(_, exhibit)| Evidence::new(problem, &entrant.solution.source, &exhibit)),
        }
    }

    /// Whether it has a verdict on every case, which JE and SKIP are not.
    pub fn is_judged(&self) -> bool {
        let mut verdicts = self.cases.iter().map(|case| case.verdict).chain([self.verdict]);
        verdicts.all(|verdict| !matches!(verdict, Verdict::Je | Verdict::Skip))
    }
}

fn score(problem: &Problem, cases: &[CaseResult], built: bool) -> Option<Score> {
    let points = problem.points.as_ref()?;
    let credit = |it: &CaseResult| Credit { passed: it.verdict == Verdict::Ac, award: it.award };
    let credits: HashMap<&str, Credit> = cases.iter().map(|it| (it.case.name.as_str(), credit(it))).collect();
    let score = points.score(&|name| credits.get(name).copied().unwrap_or_default());
    Some(if built { score } else { Score { points: 0.0, passed: false, ..score } })
}

/// Blames the case that takes the running total over the limit, unless it has failed anyway.
fn charge_total_time(cases: &mut [CaseResult], limit: Duration) {
    let mut total = Duration::ZERO;
    let crossing = cases.iter_mut().find_map(|case| {
        total += case.cpu;
        (total > limit).then_some(case)
    });
    if let Some(case) = crossing.filter(|case| case.verdict == Verdict::Ac) {
        let (total, limit) = (units::duration(total), units::duration(limit));
        (case.verdict, case.award) = (Verdict::Tle, None);
        case.message =
            format!("the cases so far took {total} of CPU time; the limit for all of them is {limit}");
    }
}
