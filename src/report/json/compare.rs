//! The JSON of `compare` on `[[compare]]` tables.

use serde::Serialize;

use super::stress::{self, Solution};
use crate::search::SpecSource;
use crate::sys::Slashed;
use crate::workflows::compare::ComparedTable;

#[derive(Serialize)]
pub struct Body<'a> {
    seed: u64,
    comparisons: Vec<TableFields<'a>>,
    solutions: Vec<Solution<'a>>,
}

#[derive(Serialize)]
struct TableFields<'a> {
    name: &'a str,
    original: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    spec_source: Option<SpecSource>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

pub fn body<'a>(compared: &'a [ComparedTable], seed: u64) -> Body<'a> {
    let comparisons = compared.iter().map(|ComparedTable { table, findings }| TableFields {
        name: &table.name,
        original: table.original.slashed(),
        spec_source: findings.as_ref().ok().and_then(|it| it.provenance.source),
        error: findings.as_ref().err().map(ToString::to_string),
    });
    let found = compared.iter().flat_map(|it| &it.findings);
    let solutions = found.flat_map(|all| all.entries.iter().map(move |it| stress::solution(all, it)));
    Body { seed, comparisons: comparisons.collect(), solutions: solutions.collect() }
}
