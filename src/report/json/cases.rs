//! The JSON of `cases list`, `validate`, `generate` and `infer`.

use serde::Serialize;

use crate::infer::statement::Statement;
use crate::problem::{Case, Problem};
use crate::search::guess::Guessed;

#[derive(Serialize)]
pub struct Cases {
    pub cases: Vec<CaseEntry>,
}

#[derive(Serialize)]
pub struct CaseEntry {
    pub name: String,
    pub input: String,
    pub answer: Option<String>,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
}

impl CaseEntry {
    pub fn new(problem: &Problem, case: &Case, message: impl Into<String>) -> Self {
        let answer = case.answer.as_ref().map(|answer| answer.name.clone());
        Self {
            name: case.name.clone(),
            input: case.input.name.clone(),
            answer,
            message: message.into(),
            problem: problem.name.clone(),
        }
    }
}

#[derive(Serialize)]
pub struct Generated<'a> {
    pub cases: Vec<GeneratedCase<'a>>,
    pub seed: u64,
}

/// The fields of a `CaseEntry`, in the order that `cases generate` was released with.
#[derive(Serialize)]
pub struct GeneratedCase<'a> {
    pub answer: Option<&'a str>,
    pub input: &'a str,
    pub message: &'a str,
    pub name: &'a str,
}

#[derive(Serialize)]
pub struct Inferred<'a> {
    path: Option<&'a str>,
    spec: &'a str,
    spec_source: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    unread: Option<&'a [String]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    statement: Option<Stated<'a>>,
}

#[derive(Serialize)]
struct Stated<'a> {
    path: &'a str,
    samples: usize,
    time_ms: Option<u128>,
    memory_kib: Option<u64>,
    tolerance: Option<f64>,
    any_case: bool,
    any_answer: bool,
    interactive: bool,
    input_file: Option<String>,
    output_file: Option<String>,
}

impl<'a> Inferred<'a> {
    pub fn new(guess: &'a Guessed, statement: Option<&Statement>, path: Option<&'a str>) -> Self {
        let stated = |(path, statement): (&'a str, &Statement)| Stated {
            path,
            samples: statement.samples.len(),
            time_ms: statement.terms.time.map(|time| time.as_millis()),
            memory_kib: statement.terms.memory.map(|memory| memory.0 >> 10),
            tolerance: statement.terms.precision.map(|precision| precision.error),
            any_case: statement.terms.any_case,
            any_answer: statement.terms.any_answer,
            interactive: statement.terms.interactive,
            input_file: statement.terms.input_file.clone(),
            output_file: statement.terms.output_file.clone(),
        };
        Self {
            path,
            spec: &guess.text,
            spec_source: if guess.from_statement { "statement" } else { "samples" },
            unread: guess.statement.as_ref().map(|_| guess.unread.as_slice()),
            statement: guess.statement.as_deref().zip(statement).map(stated),
        }
    }
}
