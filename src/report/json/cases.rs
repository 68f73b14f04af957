//! The JSON of `cases list`, `validate`, `generate` and `infer`.

use serde::Serialize;

use super::statement::Stated;
use crate::problem::{Case, Problem};
use crate::workflows::cases::{Validation, Written};
use crate::workflows::infer::InferredSpec;

#[derive(Serialize)]
struct CaseEntry<'a> {
    name: &'a str,
    input: &'a str,
    answer: Option<&'a str>,
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    problem: Option<&'a str>,
}

impl<'a> CaseEntry<'a> {
    fn new(name: &'a str, input: &'a str, answer: Option<&'a str>) -> Self {
        let message = if answer.is_some() { "" } else { "no answer" }.into();
        Self { name, input, answer, message, problem: None }
    }

    fn stored(problem: &'a Problem, case: &'a Case) -> Self {
        let answer = case.answer.as_ref().map(|answer| answer.name.as_str());
        let entry =
            Self { problem: problem.name.as_deref(), ..Self::new(&case.name, &case.input.name, answer) };
        if case.options.is_unit_test { Self { message: String::new(), ..entry } } else { entry }
    }
}

#[derive(Serialize)]
struct Cases<'a> {
    cases: Vec<CaseEntry<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<u64>,
}

pub fn listed(problems: &[Problem]) -> impl Serialize {
    let cases = problems.iter().flat_map(|it| it.cases.iter().map(move |case| CaseEntry::stored(it, case)));
    Cases { cases: cases.collect(), seed: None }
}

pub fn validated<'a>(problem: &'a Problem, results: &[(&'a Case, Validation)]) -> impl Serialize {
    let cases = results.iter().map(|(case, validation)| match validation {
        Ok(None) => CaseEntry { message: String::new(), ..CaseEntry::stored(problem, case) },
        Ok(Some(why)) | Err(why) => {
            CaseEntry { message: why.to_string(), ..CaseEntry::stored(problem, case) }
        }
    });
    Cases { cases: cases.collect(), seed: None }
}

pub fn generated(written: &[Written], seed: u64) -> impl Serialize {
    let cases = written.iter().map(|case| CaseEntry::new(&case.name, &case.input, case.answer.as_deref()));
    Cases { cases: cases.collect(), seed: Some(seed) }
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

pub fn inferred<'a>(InferredSpec { guess, statement, saved }: &'a InferredSpec) -> Inferred<'a> {
    Inferred {
        path: saved.as_deref(),
        spec: guess.spec.text(),
        spec_source: if guess.from_statement { "statement" } else { "samples" },
        unread: guess.statement.as_ref().map(|_| guess.unread.as_slice()),
        statement: guess.statement.as_deref().zip(statement.as_ref()).map(|(path, it)| Stated::new(path, it)),
    }
}
