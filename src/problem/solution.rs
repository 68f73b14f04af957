//! What is expected of a solution, beyond what the name of its folder states.

use std::ops::RangeInclusive;

use super::group::Score;
use crate::files::Glob;
use crate::language::Source;
use crate::verdict::{Expectation, Verdict, Verdicts};

#[derive(Debug, Clone)]
pub struct Solution {
    pub source: Source,
    pub expectation: Expectation,
    /// Its folder or its package says how it fares, so it is held to the limits even as the reference.
    pub is_vouched_for: bool,
    /// Overall verdicts that meet the expectation whatever the later cases get.
    pub sufficient: Verdicts,
    pub requirements: Vec<ScopedRequirement>,
}

#[derive(Debug, Clone)]
pub struct ScopedRequirement {
    /// The cases or the group that it is about; `None` for all.
    pub scope: Option<Glob>,
    pub requirement: Requirement,
}

#[derive(Debug, Clone)]
pub enum Requirement {
    Verdicts(Expectation),
    /// The first verdict that is not AC is one of these. Where there is none, AC is.
    FirstFailure(Verdicts, &'static str),
    Score(RangeInclusive<f64>),
    /// The checker says this of some case.
    Message(String),
    /// It passes by the rules of the groups, but with a score other than this best one.
    ShortOf(f64),
}

/// How a solution did on one case.
#[derive(Debug, Clone, Copy)]
pub struct CaseVerdict<'a> {
    pub name: &'a str,
    pub verdict: Verdict,
    /// All that the checker said.
    pub remarks: &'a str,
}

impl Solution {
    /// With no `stated` expectation, it is expected to be accepted.
    pub fn new(source: Source, stated: Option<Expectation>) -> Self {
        let (expectation, is_vouched_for) = (stated.unwrap_or(Expectation::ACCEPTED), stated.is_some());
        Self { source, expectation, is_vouched_for, sufficient: Verdicts::NONE, requirements: Vec::new() }
    }

    /// How `cases`, in judging order, fall short if they do. A `partial` run is of some cases only.
    pub fn breach(&self, cases: &[CaseVerdict], score: Option<&Score>, partial: bool) -> Option<String> {
        let score = score.filter(|_| !partial);
        let verdicts: Vec<Verdict> = cases.iter().map(|case| case.verdict).collect();
        let first_failure =
            verdicts.iter().copied().find(|verdict| *verdict != Verdict::Ac).unwrap_or(Verdict::Ac);
        let suffices = self.sufficient.contains(first_failure)
            || score.is_some_and(|score| score.passed) && self.sufficient.contains(Verdict::Ac);
        let by_folder = self.expectation.breach(&verdicts, partial).filter(|_| !suffices);
        by_folder.or_else(|| {
            self.requirements.iter().find_map(|requirement| requirement.breach(cases, score, partial))
        })
    }
}

impl ScopedRequirement {
    fn breach(&self, cases: &[CaseVerdict], score: Option<&Score>, partial: bool) -> Option<String> {
        let covers = |name: &str| self.scope.as_ref().is_none_or(|scope| scope.matches(name));
        let mut cases = cases.iter().filter(|case| covers(case.name));
        let breach = match &self.requirement {
            Requirement::Verdicts(expectation) => {
                expectation.breach(&cases.map(|case| case.verdict).collect::<Vec<_>>(), partial)
            }
            Requirement::FirstFailure(wanted, name) => {
                let got = cases.map(|case| case.verdict).find(|it| *it != Verdict::Ac).unwrap_or(Verdict::Ac);
                // Of some cases only, the first to fail need not be the group's first.
                let is_told = !partial || got != Verdict::Ac && *wanted == Verdicts::ACCEPTED;
                (is_told && !wanted.contains(got)).then(|| format!("expected {name}, got {got}"))
            }
            Requirement::Message(text) => (!partial && !cases.any(|case| case.remarks.contains(text)))
                .then(|| format!("expected the checker to say `{text}`")),
            Requirement::Score(range) => {
                // Scores are stated with few decimals.
                let is_stray = |points: &f64| *points < range.start() - 1e-6 || *points > range.end() + 1e-6;
                let stray = topmost(score?, &covers).into_iter().find(is_stray)?;
                Some(match (range.start(), range.end()) {
                    (least, most) if least == most => format!("expected a score of {least}, got {stray}"),
                    (least, most) => format!("expected a score from {least} to {most}, got {stray}"),
                })
            }
            Requirement::ShortOf(best) => match score? {
                Score { passed: false, .. } => Some("expected a partial score, but it was rejected".into()),
                Score { points, .. } => {
                    (points == best).then(|| "expected a partial score, got the best".into())
                }
            },
        }?;
        Some(
            self.scope
                .as_ref()
                .map_or_else(|| breach.clone(), |scope| format!("on {}: {breach}", scope.pattern())),
        )
    }
}

/// The points of the outermost groups whose names are covered.
fn topmost(score: &Score, covers: &dyn Fn(&str) -> bool) -> Vec<f64> {
    if covers(&score.name) {
        return vec![score.points];
    }
    score.groups.iter().flat_map(|group| topmost(group, covers)).collect()
}
