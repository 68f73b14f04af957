//! The JSON of `hack`.

use std::borrow::Cow;

use serde::Serialize;

use super::run::milliseconds;
use super::stress::{self, Searched};
use crate::sys::Slashed;
use crate::verdict::Verdict;
use crate::workflows::hack::Hack;

#[derive(Serialize)]
pub struct Body<'a> {
    #[serde(flatten)]
    search: stress::Body<'a, Solution<'a>>,
    slowest: Slowest<'a>,
}

#[derive(Serialize)]
struct Solution<'a> {
    #[serde(flatten)]
    searched: Searched<'a>,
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
    let judgement = &hacked.costliest.judgement;
    let slowest = Slowest {
        cpu_ms: milliseconds(judgement.run.cpu),
        memory_kib: judgement.run.memory.as_kib(),
        verdict: judgement.verdict,
        path: hack.saved.as_deref().map_or_else(|| hacked.kept.slashed().into(), Into::into),
    };
    let searched = Searched::new(hack.problem, source, &hacked.evidence, judgement.message.clone());
    let solution = Solution { searched, slowest: slowest.clone() };
    Body { search: stress::Body::new(hack.seed, &hack.provenance, vec![solution]), slowest }
}
