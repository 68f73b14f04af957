//! The JSON of `stress`, `shrink` and `compare`.

use std::borrow::Cow;

use serde::Serialize;

use super::run::milliseconds;
use crate::report::claim;
use crate::search::{
    self, Claim, Findings, KeptCounterexample, Provenance, SolutionResult, SpecSource, Usage,
};
use crate::verdict::Verdict;

#[derive(Serialize)]
pub struct Body<'a> {
    seed: u64,
    #[serde(flatten)]
    spec: SpecFields<'a>,
    solutions: Vec<Solution<'a>>,
}

/// The fields that say how much the result of any search is worth.
#[derive(Serialize)]
pub struct SpecFields<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    spec_source: Option<SpecSource>,
    #[serde(skip_serializing_if = "Option::is_none")]
    unread: Option<&'a [String]>,
}

#[derive(Serialize)]
pub struct Solution<'a> {
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    problem: Option<&'a str>,
    language: &'a str,
    verdict: Verdict,
    claim: Claim,
    as_expected: bool,
    message: String,
    /// Every command's solutions have these, but a search's tests have no names.
    cases: [(); 0],
    stored: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    failed_case: Option<&'a str>,
    tried: u64,
    alone: u64,
    failed: u64,
    undecided: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    both_crashed: Option<u64>,
    exhausted: bool,
    #[serde(flatten)]
    usage: Figures,
    #[serde(skip_serializing_if = "Option::is_none")]
    original: Option<Figures>,
    counterexample: Option<Counterexample<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    second_counterexample: Option<Counterexample<'a>>,
}

#[derive(Serialize)]
struct Figures {
    cpu_ms: f64,
    memory_kib: u64,
}

#[derive(Serialize)]
struct Counterexample<'a> {
    input: Cow<'a, str>,
    answer: Option<Cow<'a, str>>,
    output: Cow<'a, str>,
    verdict: Verdict,
    checked: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    hash_seed: Option<u32>,
    path: Cow<'a, str>,
}

pub fn body<'a>(stress: &'a Findings) -> Body<'a> {
    Body {
        seed: stress.seed,
        spec: spec_fields(&stress.provenance),
        solutions: stress.entries.iter().map(|entry| solution(stress, entry)).collect(),
    }
}

pub fn spec_fields(provenance: &Provenance) -> SpecFields<'_> {
    SpecFields {
        spec_source: provenance.source,
        unread: provenance.statement.as_ref().map(|_| &provenance.unread[..]),
    }
}

fn figures(usage: Usage) -> Figures {
    Figures { cpu_ms: milliseconds(usage.cpu), memory_kib: usage.memory.as_kib() }
}

pub fn solution<'a>(stress: &'a Findings, entry: &'a SolutionResult) -> Solution<'a> {
    let SolutionResult { source, outcome, evidence, .. } = entry;
    let counts = evidence.counts;
    Solution {
        name: &source.name,
        problem: stress.problem.name.as_deref(),
        language: source.language(),
        verdict: entry.verdict(),
        claim: entry.claim(),
        as_expected: entry.claim().is_clean(),
        message: claim::message(stress, entry),
        cases: [],
        stored: counts.stored,
        failed_case: outcome.failed_case,
        tried: counts.tried,
        alone: counts.alone,
        failed: counts.failed,
        undecided: counts.undecided,
        both_crashed: stress.is_original.then_some(counts.both_crashed),
        exhausted: evidence.is_exhaustive(),
        usage: figures(outcome.usage),
        original: stress.is_original.then(|| figures(outcome.reference_usage)),
        counterexample: entry.found.as_ref().zip(outcome.counterexample.as_ref()).map(counterexample),
        second_counterexample: entry.second.as_ref().zip(outcome.second.as_ref()).map(counterexample),
    }
}

fn counterexample<'a>(
    (found, facts): (&'a KeptCounterexample, &search::Counterexample),
) -> Counterexample<'a> {
    Counterexample {
        input: String::from_utf8_lossy(&found.input),
        answer: found.answer.as_deref().map(String::from_utf8_lossy),
        output: String::from_utf8_lossy(&found.output),
        verdict: facts.failure.verdict(),
        checked: facts.checked,
        hash_seed: facts.failure.hash_seed,
        path: found.saved.as_deref().map_or_else(|| found.kept.to_string_lossy(), Into::into),
    }
}
