//! The JSON of `run`.

use std::time::Duration;

use serde::Serialize;

use crate::exec::Side;
use crate::problem::{Group, Score};
use crate::verdict::Verdict;
use crate::workflows::run::{CaseResult, Run, SolutionResult};

#[derive(Serialize)]
pub struct Body<'a> {
    solutions: Vec<Solution<'a>>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    gone: &'a [String],
}

#[derive(Serialize)]
struct Solution<'a> {
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    problem: Option<&'a str>,
    language: &'a str,
    verdict: Verdict,
    as_expected: bool,
    message: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    regression: Option<&'a str>,
    #[serde(flatten)]
    points: Option<Points<'a>>,
    hints: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    test: Option<FailingTest>,
    #[serde(skip_serializing_if = "Option::is_none")]
    transcript: Option<Vec<Turn>>,
    cases: Vec<Case<'a>>,
}

#[derive(Serialize)]
struct Points<'a> {
    #[serde(skip_serializing_if = "str::is_empty")]
    name: &'a str,
    score: Option<f64>,
    max_score: Option<f64>,
    groups: Vec<Points<'a>>,
}

#[derive(Serialize)]
struct Turn {
    from: &'static str,
    text: String,
}

#[derive(Serialize)]
struct FailingTest {
    number: usize,
    of: usize,
    line: usize,
    input: String,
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

pub fn body<'a>(runs: &'a [Run], gone: &'a [String]) -> Body<'a> {
    Body { solutions: Run::all_outcomes(runs).map(|(run, outcome)| solution(run, outcome)).collect(), gone }
}

pub(super) fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1e3
}

fn points(score: &Score) -> Points<'_> {
    Points {
        name: &score.name,
        score: Some(score.points),
        max_score: score.most,
        groups: score.groups.iter().map(points).collect(),
    }
}

fn turn(turn: &Option<(Side, Vec<u8>)>) -> Turn {
    let from = |side| if side == Side::Solution { "solution" } else { "interactor" };
    match turn {
        Some((side, text)) => Turn { from: from(*side), text: String::from_utf8_lossy(text).into() },
        None => Turn { from: "gap", text: String::new() },
    }
}

fn solution<'a>(run: &'a Run, outcome: &'a SolutionResult) -> Solution<'a> {
    let unscored = |all: &Group| Points { name: "", score: None, max_score: all.points, groups: Vec::new() };
    let transcript = outcome.evidence.as_ref().and_then(|evidence| evidence.transcript.as_ref());
    Solution {
        name: &outcome.solution.source.name,
        problem: run.problem.name.as_deref(),
        language: outcome.solution.source.language(),
        verdict: outcome.verdict,
        as_expected: outcome.breach.is_none(),
        message: &outcome.message,
        regression: outcome.regression.as_ref().map(|it| it.message.as_str()),
        points: outcome.score.as_ref().map(points).or(run.problem.points.as_ref().map(unscored)),
        transcript: transcript.map(|turns| turns.iter().map(turn).collect()),
        hints: outcome.evidence.as_ref().map_or(&[], |evidence| &evidence.hints),
        test: outcome.evidence.as_ref().and_then(|evidence| evidence.failing_test.as_ref()).map(|test| {
            FailingTest {
                number: test.number,
                of: test.of,
                line: test.line,
                input: String::from_utf8_lossy(&test.text).into(),
            }
        }),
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
