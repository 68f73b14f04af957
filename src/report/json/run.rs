//! The JSON of `run`.

use serde::Serialize;

use super::milliseconds;
use crate::verdict::Verdict;
use crate::workflow::run::{CaseResult, Outcome, Run};

#[derive(Serialize)]
pub struct Body<'a> {
    solutions: Vec<Solution<'a>>,
}

#[derive(Serialize)]
struct Solution<'a> {
    name: &'a str,
    language: &'a str,
    verdict: Verdict,
    as_expected: bool,
    message: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    regression: Option<&'a str>,
    hints: &'a [String],
    cases: Vec<Case<'a>>,
}

#[derive(Serialize)]
struct Case<'a> {
    name: &'a str,
    verdict: Verdict,
    cpu_ms: f64,
    wall_ms: f64,
    memory_kib: u64,
    message: &'a str,
}

pub fn body<'a>(run: &'a Run) -> Body<'a> {
    Body { solutions: run.outcomes.iter().map(solution).collect() }
}

fn solution<'a>(outcome: &'a Outcome) -> Solution<'a> {
    Solution {
        name: &outcome.solution.source.name,
        language: outcome.solution.source.language(),
        verdict: outcome.verdict,
        as_expected: outcome.breach.is_none(),
        message: &outcome.message,
        regression: outcome.regression.as_deref(),
        hints: outcome.evidence.as_ref().map_or(&[], |evidence| &evidence.hints),
        cases: outcome.cases.iter().map(case).collect(),
    }
}

fn case<'a>(result: &'a CaseResult) -> Case<'a> {
    Case {
        name: &result.case.name,
        verdict: result.verdict,
        cpu_ms: milliseconds(result.cpu),
        wall_ms: milliseconds(result.wall),
        memory_kib: result.memory.as_kib(),
        message: &result.message,
    }
}
