//! The JSON of `statement`, and what was read of a statement.

use serde::Serialize;

use crate::infer::statement::Statement;
use crate::workflows::statement::SavedStatement;

#[derive(Serialize)]
pub struct Stated<'a> {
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

impl<'a> Stated<'a> {
    pub fn new(path: &'a str, Statement { samples, terms, .. }: &Statement) -> Self {
        Self {
            path,
            samples: samples.len(),
            time_ms: terms.time.map(|time| time.as_millis()),
            memory_kib: terms.memory.map(|memory| memory.0 >> 10),
            tolerance: terms.precision.map(|precision| precision.error),
            any_case: terms.any_case,
            any_answer: terms.any_answer,
            interactive: terms.interactive,
            input_file: terms.input_file.clone(),
            output_file: terms.output_file.clone(),
        }
    }
}

#[derive(Serialize)]
struct StatementObject<'a> {
    path: &'a str,
    new: bool,
    statement: Stated<'a>,
    spec: Option<&'a str>,
    spec_source: Option<&'static str>,
    unread: &'a [String],
}

pub fn saved(SavedStatement { path, is_new, statement, guess, .. }: &SavedStatement) -> impl Serialize {
    StatementObject {
        path,
        new: *is_new,
        statement: Stated::new(path, statement),
        spec: guess.as_ref().map(|guess| guess.spec.text()),
        spec_source: guess.as_ref().map(|guess| if guess.from_statement { "statement" } else { "samples" }),
        unread: guess.as_ref().map_or(&[], |guess| &guess.unread),
    }
}
