//! How much the result of a search is worth: what it did not cover, and why an input may not be valid.

use super::card;
use super::style::{self};
use crate::search::{Claim, InputDoubt, Provenance, SpecSource};
use crate::units::count;

/// So many unread constraints are quoted. The spec's comments and the JSON have them all.
const MOST_UNREAD: usize = 5;

/// The verdict at the start of a line.
pub fn mark(claim: Claim) -> String {
    style::mark(claim.shown_verdict())
}

/// So many differences from the samples are named.
const MOST_TRAITS: usize = 3;

fn unread(rules: &[String], kind: &str) -> String {
    let more = rules.len().saturating_sub(MOST_UNREAD);
    let rest = (more > 0).then(|| format!("and {}", count(more, "more constraint")));
    rules.iter().take(MOST_UNREAD).chain(&rest).map(|rule| card::advice(kind, rule)).collect()
}

/// For a search that found nothing.
pub fn not_covered(provenance: &Provenance) -> String {
    let guess = match provenance.source {
        Some(SpecSource::Samples) => card::advice(
            "not covered",
            "sizes, values and shapes that the samples lack; give a spec, or a --statement",
        ),
        Some(SpecSource::Statement) => card::advice(
            "not covered",
            "whatever the statement allows and the spec read from it does not; compare the two",
        ),
        _ => return String::new(),
    };
    guess + &unread(&provenance.unread, "not read")
}

/// For an input of a guessed spec.
pub fn unchecked(provenance: &Provenance) -> String {
    let why = match (provenance.source, &provenance.statement) {
        (Some(SpecSource::Statement), Some(name)) => {
            format!("the spec was read from {name}, so check this input against that")
        }
        _ => "the spec is a guess, so check this input against the statement".into(),
    };
    card::advice("unchecked", &why) + &unread(&provenance.unread, "may break")
}

/// What comes before an input that differs from all samples.
pub fn doubt(doubt: &InputDoubt) -> String {
    let traits = doubt.traits.iter().take(MOST_TRAITS).map(|it| card::advice("no sample has", it));
    let passed = match doubt.passed {
        0 => String::new(),
        passed => format!("it passed {} more like the samples; ", count(passed, "test")),
    };
    let advice = format!("{passed}the fault is real only if the statement allows this input");
    unread(&doubt.rules, "may break") + &traits.collect::<String>() + &card::advice("unchecked", &advice)
}
