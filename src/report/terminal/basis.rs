//! How much the result of a search is worth: what it did not cover, and why an input may not be valid.

use super::card;
use super::style::{self, DOUBT, paint};
use crate::search::{Basis, Claim, SpecSource};
use crate::units::count;
use crate::verdict::Verdict;

/// So many unread constraints are quoted. The spec's comments and the JSON have them all.
const MOST_UNREAD: usize = 5;

/// The verdict at the start of a line. One that rests on a guess is shown as a doubt.
pub fn mark(claim: Claim) -> String {
    match claim {
        Claim::NothingFound => paint(DOUBT.bold(), format!("{:4}", Verdict::Unknown.label())),
        _ => paint(style::of_verdict(claim.verdict()).bold(), format!("{:4}", claim.verdict().label())),
    }
}

fn unread(basis: &Basis, kind: &str) -> String {
    let more = basis.unread.len().saturating_sub(MOST_UNREAD);
    let rest = (more > 0).then(|| format!("and {}", count(more, "more constraint")));
    basis.unread.iter().take(MOST_UNREAD).chain(&rest).map(|rule| card::advice(kind, rule)).collect()
}

/// For a search that found nothing.
pub fn not_covered(basis: &Basis) -> String {
    let guess = match basis.source {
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
    guess + &unread(basis, "not read")
}

/// For an input of a guessed spec.
pub fn unchecked(basis: &Basis) -> String {
    let why = match (basis.source, &basis.statement) {
        (Some(SpecSource::Statement), Some(name)) => {
            format!("the spec was read from {name}, so check this input against that")
        }
        _ => "the spec is a guess, so check this input against the statement".into(),
    };
    card::advice("unchecked", &why) + &unread(basis, "may break")
}
