//! The JSON of `stress`, `shrink` and `compare`.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::Serialize;

use super::run::milliseconds;
use crate::case_input::CaseInput;
use crate::content::Content;
use crate::language::Source;
use crate::problem::Problem;
use crate::report::claim;
use crate::search::{
    self, Claim, DifferenceKind, Evidence, Findings, InputDoubt, InputRecord, KeptCounterexample,
    LineCoverage, Provenance, SolutionResult, SpecSource, Standing, Usage,
};
use crate::sys::Slashed;
use crate::verdict::Verdict;

/// What any search gives: its seed, where its inputs came from, and an `S` for each solution.
#[derive(Serialize)]
pub struct Body<'a, S> {
    seed: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    spec_source: Option<SpecSource>,
    #[serde(skip_serializing_if = "Option::is_none")]
    unread: Option<&'a [String]>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    max: BTreeMap<&'a str, i128>,
    solutions: Vec<S>,
}

impl<'a, S> Body<'a, S> {
    pub fn new(seed: u64, provenance: &'a Provenance, solutions: Vec<S>) -> Self {
        let unread = provenance.statement.as_ref().map(|_| &provenance.unread[..]);
        let max = provenance.maxima.iter().map(|it| (it.name.as_str(), it.value)).collect();
        Self { seed, spec_source: provenance.source, unread, max, solutions }
    }
}

/// What any search says of a solution.
#[derive(Serialize)]
pub struct Searched<'a> {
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
    tried: u64,
    exhausted: bool,
}

impl<'a> Searched<'a> {
    pub fn new(problem: &'a Problem, source: &'a Source, evidence: &Evidence, message: String) -> Self {
        let claim = evidence.claim();
        Self {
            name: &source.name,
            problem: problem.name.as_deref(),
            language: source.language(),
            verdict: claim.verdict(),
            claim,
            as_expected: claim.is_clean(),
            message,
            cases: [],
            tried: evidence.counts.tried,
            exhausted: evidence.is_exhaustive(),
        }
    }
}

#[derive(Serialize)]
pub struct Solution<'a> {
    #[serde(flatten)]
    searched: Searched<'a>,
    stored: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    failed_case: Option<&'a str>,
    alone: u64,
    failed: u64,
    undecided: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    both_crashed: Option<u64>,
    #[serde(flatten)]
    usage: Figures<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    original: Option<Figures<'a>>,
    counterexample: Option<Counterexample<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    second_counterexample: Option<Counterexample<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    kinds: Option<Vec<KindFields<'a>>>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    gone: &'a [DifferenceKind],
    #[serde(skip_serializing_if = "Option::is_none")]
    record: Option<&'a InputRecord>,
}

#[derive(Serialize)]
struct KindFields<'a> {
    #[serde(flatten)]
    kind: &'a DifferenceKind,
    count: u64,
    standing: Standing,
    presumed: u64,
    open: bool,
    message: &'a str,
    counterexample: Counterexample<'a>,
}

#[derive(Serialize)]
struct Figures<'a> {
    cpu_ms: f64,
    memory_kib: u64,
    /// Only if it was asked for, and then `null` for a program that could not be traced.
    #[serde(skip_serializing_if = "Option::is_none")]
    coverage: Option<Option<Coverage<'a>>>,
}

#[derive(Serialize)]
struct Coverage<'a> {
    lines: usize,
    reached: usize,
    unreached: Vec<Place<'a>>,
    complete: bool,
}

#[derive(Serialize)]
struct Place<'a> {
    file: &'a str,
    line: usize,
}

#[derive(Serialize)]
struct Counterexample<'a> {
    #[serde(flatten)]
    input: InputFields<'a>,
    answer: Option<Cow<'a, str>>,
    output: Cow<'a, str>,
    verdict: Verdict,
    checked: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    doubt: Option<&'a InputDoubt>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hash_seed: Option<u32>,
    path: Cow<'a, str>,
}

#[derive(Serialize)]
pub struct InputFields<'a> {
    input: String,
    args: &'a [String],
    files: BTreeMap<&'a str, String>,
}

impl<'a> InputFields<'a> {
    pub fn of(input: &'a CaseInput) -> Self {
        let text =
            |content: &Content| String::from_utf8_lossy(&content.head(usize::MAX).unwrap_or_default()).into();
        let files = input.files.iter().map(|(name, content)| (name.as_str(), text(content))).collect();
        Self { input: text(&input.stdin), args: &input.args, files }
    }
}

pub fn body<'a>(stress: &'a Findings) -> Body<'a, Solution<'a>> {
    Body::new(stress.seed, &stress.provenance, stress.entries.iter().map(|it| solution(stress, it)).collect())
}

fn figures(usage: Usage, covered: Option<&Option<LineCoverage>>) -> Figures<'_> {
    let coverage = covered.map(|it| it.as_ref().map(coverage));
    Figures { cpu_ms: milliseconds(usage.cpu), memory_kib: usage.memory.as_kib(), coverage }
}

fn coverage(coverage: &LineCoverage) -> Coverage<'_> {
    let (lines, unreached) =
        (coverage.lines(), Vec::from_iter(coverage.unreached().map(|(file, line)| Place { file, line })));
    Coverage { lines, reached: lines - unreached.len(), unreached, complete: coverage.is_complete }
}

pub fn solution<'a>(stress: &'a Findings, entry: &'a SolutionResult) -> Solution<'a> {
    let SolutionResult { source, outcome, evidence, .. } = entry;
    let (counts, observed) = (evidence.counts, &outcome.observed);
    let asked = |coverage| observed.lists_coverage.then_some(coverage);
    let differences = &outcome.differences;
    let kinds = differences.kinds.iter().zip(&entry.examples).map(|(it, kept)| KindFields {
        kind: &it.kind,
        count: it.count,
        standing: it.standing,
        presumed: it.presumed,
        open: it.is_open,
        message: &it.example.failure.judgement.message,
        counterexample: counterexample((kept, &it.example)),
    });
    Solution {
        searched: Searched {
            as_expected: entry.claim_beyond_baseline().is_clean(),
            ..Searched::new(stress.problem, source, evidence, claim::message(stress, entry))
        },
        kinds: stress.is_original.then(|| kinds.collect()),
        gone: &differences.gone,
        record: (!differences.kinds.is_empty()).then_some(&differences.record),
        stored: counts.stored,
        failed_case: outcome.failed_case,

        alone: counts.alone,
        failed: counts.failed,
        undecided: counts.undecided,
        both_crashed: stress.is_original.then_some(counts.both_crashed),
        usage: figures(outcome.usage, asked(&observed.coverage)),
        original: stress
            .is_original
            .then(|| figures(outcome.reference_usage, asked(&observed.original_coverage))),
        counterexample: entry.found.as_ref().zip(outcome.counterexample.as_ref()).map(counterexample),
        second_counterexample: entry.second.as_ref().zip(outcome.second.as_ref()).map(counterexample),
    }
}

fn counterexample<'a>(
    (found, facts): (&'a KeptCounterexample, &'a search::Counterexample),
) -> Counterexample<'a> {
    Counterexample {
        input: InputFields::of(&facts.failure.case.input),
        answer: found.answer.as_deref().map(String::from_utf8_lossy),
        output: String::from_utf8_lossy(&found.output),
        verdict: facts.failure.verdict(),
        checked: facts.checked,
        doubt: facts.doubt.as_ref(),
        hash_seed: facts.failure.hash_seed,
        path: found.saved.as_deref().map_or_else(|| found.kept.slashed().into(), Into::into),
    }
}
