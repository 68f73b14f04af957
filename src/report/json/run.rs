//! The JSON of `run`.

use std::time::Duration;

use serde::Serialize;

use crate::exec::Side;
use crate::problem::{Group, Score};
use crate::verdict::Verdict;
use crate::workflows::run::{CaseResult, FailingTest, JudgedSolution, ProblemRun, RunResults};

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
    test: Option<&'a FailingTest>,
    #[serde(skip_serializing_if = "Option::is_none")]
    transcript: Option<Vec<Turn>>,
    cases: Vec<Case>,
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
pub struct Turn {
    from: &'static str,
    text: String,
}

#[derive(Serialize)]
pub(super) struct Case {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    pub verdict: Verdict,
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_kib: u64,
    pub message: String,
}

pub fn body<'a>(results: &'a RunResults) -> Body<'a> {
    Body {
        solutions: results.outcomes().map(|(run, outcome)| solution(run, outcome)).collect(),
        gone: &results.gone,
    }
}

pub fn milliseconds(time: Duration) -> f64 {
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

pub fn turn(turn: &Option<(Side, Vec<u8>)>) -> Turn {
    let from = |side| if side == Side::Solution { "solution" } else { "interactor" };
    match turn {
        Some((side, text)) => Turn { from: from(*side), text: String::from_utf8_lossy(text).into() },
        None => Turn { from: "gap", text: String::new() },
    }
}

fn solution<'a>(run: &'a ProblemRun, outcome: &'a JudgedSolution) -> Solution<'a> {
    let unscored = |all: &Group| Points { name: "", score: None, max_score: all.points, groups: Vec::new() };
    let transcript = outcome.failure.as_ref().and_then(|failure| failure.judgement.transcript.as_ref());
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
        hints: outcome.failure.as_ref().map_or(&[], |failure| &failure.hints),
        test: outcome.failure.as_ref().and_then(|failure| failure.failing_test.as_ref()),
        cases: outcome.cases.iter().map(case).collect(),
    }
}

fn case(result: &CaseResult) -> Case {
    Case {
        name: result.case.name.clone(),
        title: result.case.options.title.clone(),
        verdict: result.verdict,
        cpu_ms: milliseconds(result.cpu),
        wall_ms: milliseconds(result.wall),
        memory_kib: result.memory.as_kib(),
        message: result.message.clone(),
    }
}
