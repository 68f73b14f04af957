//! The JSON of `hack`.

use std::borrow::Cow;

use serde::Serialize;

use super::run::milliseconds;
use super::stress::{self, SpecFields};
use crate::search::Claim;
use crate::verdict::Verdict;
use crate::workflows::hack::Hack;

#[derive(Serialize)]
pub struct Body<'a> {
    seed: u64,
    #[serde(flatten)]
    spec: SpecFields<'a>,
    slowest: Slowest<'a>,
    solutions: [Solution<'a>; 1],
}

#[derive(Serialize)]
struct Solution<'a> {
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    problem: Option<&'a str>,
    language: &'a str,
    verdict: Verdict,
    claim: Claim,
    as_expected: bool,
    message: &'a str,
    cases: [(); 0],
    tried: u64,
    exhausted: bool,
    slowest: Slowest<'a>,
}

#[derive(Clone, Serialize)]
struct Slowest<'a> {
    cpu_ms: f64,
    memory_kib: u64,
    verdict: Verdict,
    path: Cow<'a, str>,
}

pub fn body<'a>(hack: &'a Hack) -> Body<'a> {
    let Hack { source, hacked, .. } = hack;
    let (judgement, claim) = (&hacked.costliest.judgement, hacked.evidence.claim());
    let slowest = Slowest {
        cpu_ms: milliseconds(judgement.run.cpu),
        memory_kib: judgement.run.memory.as_kib(),
        verdict: judgement.verdict,
        path: hack.saved.as_deref().map_or_else(|| hacked.kept.to_string_lossy(), Into::into),
    };
    let solution = Solution {
        name: &source.name,
        problem: hack.problem.name.as_deref(),
        language: source.language(),
        verdict: claim.verdict(),
        claim,
        as_expected: claim.is_clean(),
        message: &judgement.message,
        cases: [],
        tried: hacked.evidence.counts.tried,
        exhausted: hacked.evidence.is_exhaustive(),
        slowest: slowest.clone(),
    };
    Body { seed: hack.seed, spec: stress::spec_fields(&hack.provenance), slowest, solutions: [solution] }
}
