//! What the parts of a description share: the samples' layout, and ways to write a column of it.

use super::super::edges::GraphKind;
use super::super::layout::{Cell, FittedLayout, integer};
use super::super::numbers::{self, Integers, NamedNumber};
use super::super::words;
use crate::spec::tree::SyntaxNode;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Strictness {
    Properties,
    /// Only the ranges seen, for when the properties together leave almost no input.
    Ranges,
}

pub struct Describer<'a> {
    pub(super) reading: &'a FittedLayout<'a>,
    pub(super) detail: Strictness,
    pub(super) variables: Vec<NamedNumber>,
    /// For each statement, its kind of graph if it is one.
    pub(super) edges: Vec<Option<GraphKind>>,
    /// Some list or row holds a zero, so positions may count from there.
    pub(super) from_zero: bool,
}

pub fn column<'a>(reading: &FittedLayout<'a>, field: Cell) -> Vec<(usize, &'a str)> {
    reading.rows(field.statement).filter_map(|(test, line)| Some((test, *line.get(field.column)?))).collect()
}

/// The values of `tokens`, unless they are words or decimals.
pub fn integers(tokens: &words::ColumnTokens, variables: &[&NamedNumber]) -> Option<Integers> {
    let values = tokens.iter().map(|&(test, token)| Some((test, integer(token)?)));
    values.collect::<Option<_>>().map(Integers).filter(|_| !words::are_words(tokens, variables))
}

/// The item for `tokens` that are not integers.
pub fn text_item(tokens: &words::ColumnTokens, variables: &[&NamedNumber]) -> SyntaxNode {
    numbers::real(tokens.iter().map(|token| token.1)).unwrap_or_else(|| words::item(tokens, variables))
}

/// For each count that `field` is part of, whether that counts rows.
pub fn counted_by<'a>(reading: &'a FittedLayout, field: Cell) -> impl Iterator<Item = bool> + 'a {
    let counts =
        reading.body.iter().flat_map(|statement| [(statement.rows, true), (statement.length(), false)]);
    counts.filter_map(move |(count, is_rows)| count?.fields().contains(&field).then_some(is_rows))
}
