//! The JSON of `cases audit`.

use serde_json::{Value, json};

use crate::workflow::audit::{Audit, Mutant};

pub fn body(audit: &Audit) -> Value {
    let mutant = |Mutant { line, before, after, remedy }: &Mutant| {
        let input = remedy.and_then(|remedy| audit.remedies[remedy].input.head(usize::MAX).ok());
        let input = input.as_deref().map(String::from_utf8_lossy);
        json!({"file": audit.file, "line": line, "before": before, "after": after, "input": input})
    };
    let (missed, undecided) = (audit.missed.len(), audit.undecided.len());
    json!({
        "seed": audit.seed,
        "mutants": {"total": audit.total(), "caught": audit.caught, "missed": missed, "undecided": undecided},
        "untried": audit.untried,
        "missed": audit.missed.iter().map(mutant).collect::<Vec<_>>(),
        "undecided": audit.undecided.iter().map(mutant).collect::<Vec<_>>(),
        "redundant": audit.redundant,
        "saved": audit.remedies.iter().filter_map(|remedy| remedy.saved.as_ref()).collect::<Vec<_>>(),
    })
}
