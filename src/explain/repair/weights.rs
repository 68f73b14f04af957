//! Which patches to try first, by what is known of a failure before any is tried.

use crate::edits::{EditKind, Patch};
use crate::explain::finding::{Finding, Proof};
use crate::explain::sample::KnownTest;
use crate::language::Fault;

/// Below this, products and sums of a few numbers fit in 32 bits.
const LARGE_NUMBER: u64 = 1000;
/// Arrays are seldom declared smaller than this.
const LARGE_COUNT: u64 = 20;

/// Scales the likelihood of each patch. `findings` are what the checks found in its file.
pub fn weigh(patches: &mut [Patch], findings: &[&Finding], witness: &KnownTest) {
    let largest = |text: &str| {
        text.split_whitespace()
            .filter_map(|word| word.trim_start_matches('-').parse().ok())
            .max()
            .unwrap_or(0u64)
    };
    let found = |fault: Fault| findings.iter().any(|finding| finding.fault == fault);
    let magnitude = largest(&witness.input).max(witness.input.len() as u64 / 2);
    let width = if found(Fault::IntegerOverflow) || largest(&witness.answer) > i32::MAX as u64 {
        4.0
    } else if magnitude.max(largest(&witness.answer)) >= LARGE_NUMBER {
        0.8
    } else {
        0.1
    };
    let capacity = match (found(Fault::OutOfBounds), magnitude >= LARGE_COUNT) {
        (true, true) => 4.0,
        (false, false) => 0.2,
        _ => 1.0,
    };
    for patch in patches {
        let blame = findings.iter().find(|finding| patch.lines().any(|line| line == finding.line));
        patch.likelihood *= blame.map_or(1.0, |it| if it.proof == Proof::Sanitizer { 2.0 } else { 1.5 })
            * match patch.edits()[0].kind {
                EditKind::Width => width,
                EditKind::Capacity => capacity,
                _ => 1.0,
            };
    }
}
