//! What the parts of a description share: the samples' layout, and ways to write a column of it.

use super::super::edges::Edges;
use super::super::layout::{Field, Reading, integer};
use super::super::numbers::{self, Seen, Variable};
use super::super::words;
use crate::spec::tree::Syntax;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    Properties,
    /// Only the ranges seen, for when the properties together leave almost no input.
    Ranges,
}

pub struct Writer<'a> {
    pub(super) reading: &'a Reading<'a>,
    pub(super) detail: Detail,
    pub(super) variables: Vec<Variable>,
    /// For each statement, its kind of graph if it is one.
    pub(super) edges: Vec<Option<Edges>>,
    /// Some list or row holds a zero, so positions may count from there.
    pub(super) from_zero: bool,
}

pub fn column<'a>(reading: &Reading<'a>, field: Field) -> Vec<(usize, &'a str)> {
    reading.rows(field.statement).filter_map(|(test, line)| Some((test, *line.get(field.column)?))).collect()
}

/// The values of `tokens`, unless they are words or decimals.
pub fn integers(tokens: &words::Tokens, variables: &[&Variable]) -> Option<Seen> {
    let values = tokens.iter().map(|&(test, token)| Some((test, integer(token)?)));
    values.collect::<Option<_>>().map(Seen).filter(|_| !words::are_words(tokens, variables))
}

/// The item for `tokens` that are not integers.
pub fn text_item(tokens: &words::Tokens, variables: &[&Variable]) -> Syntax {
    numbers::real(tokens.iter().map(|token| token.1)).unwrap_or_else(|| words::item(tokens, variables))
}

/// For each count that `field` is part of, whether that counts rows.
pub fn counted_by<'a>(reading: &'a Reading, field: Field) -> impl Iterator<Item = bool> + 'a {
    let counts =
        reading.body.iter().flat_map(|statement| [(statement.rows, true), (statement.length(), false)]);
    counts.filter_map(move |(count, is_rows)| count?.fields().contains(&field).then_some(is_rows))
}
