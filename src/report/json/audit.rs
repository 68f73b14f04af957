//! The JSON of `cases audit`.

use serde::Serialize;

use crate::audit::{self, Audit};

#[derive(Serialize)]
pub struct Body<'a> {
    missed: Vec<Mutant<'a>>,
    mutants: Counts,
    redundant: &'a [String],
    saved: Vec<&'a str>,
    seed: u64,
    undecided: Vec<Mutant<'a>>,
    untried: usize,
}

#[derive(Serialize)]
struct Counts {
    caught: usize,
    missed: usize,
    total: usize,
    undecided: usize,
}

#[derive(Serialize)]
struct Mutant<'a> {
    after: &'a str,
    before: &'a str,
    file: &'a str,
    input: Option<String>,
    line: usize,
}

pub fn body<'a>(audit: &'a Audit) -> Body<'a> {
    let mutant = |audit::Mutant { line, before, after, killing_input }: &'a audit::Mutant| {
        let input = killing_input.and_then(|killing_input| {
            audit.killing_inputs[killing_input]
                .input
                .shown(usize::MAX)
                .and_then(|it| it.head(usize::MAX))
                .ok()
        });
        let input = input.map(|input| String::from_utf8_lossy(&input).into_owned());
        Mutant { after, before, file: &audit.file, input, line: *line }
    };
    let (missed, undecided) = (audit.missed.len(), audit.undecided.len());
    Body {
        missed: audit.missed.iter().map(mutant).collect(),
        mutants: Counts { caught: audit.caught, missed, total: audit.total(), undecided },
        redundant: &audit.redundant,
        saved: audit
            .killing_inputs
            .iter()
            .filter_map(|killing_input| killing_input.saved.as_deref())
            .collect(),
        seed: audit.seed,
        undecided: audit.undecided.iter().map(mutant).collect(),
        untried: audit.untried,
    }
}
