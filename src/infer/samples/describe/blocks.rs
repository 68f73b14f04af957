//! Statements that are a block of rows: pairs, queries, matrices, grids and edges.

use std::collections::{BTreeMap, BTreeSet};

use super::super::layout::{Count, Field, MOST_TAGS, Shape, integer};
use super::super::numbers::{Bounds, Positions, Seen, Usage, bounds};
use super::super::words;
use super::lines::Lists;
use super::writer::{Detail, Writer, braces, column, integers, text_item};

/// The name of a count that is on the row that it measures.
pub const OWN_COUNT: &str = "size";

/// One column of a block's rows.
struct Column {
    /// Its values and their range, if they are integers.
    numbers: Option<(Seen, Bounds)>,
    text: String,
    is_named: bool,
}

fn column_name(column: usize) -> String {
    ["u", "v", "w"].get(column).map_or(format!("w{column}"), ToString::to_string)
}

impl Writer<'_> {
    pub(super) fn block(&self, index: usize, count: Count) -> Vec<String> {
        let rows: Vec<_> = self.reading.rows(index).collect();
        let mut head = format!("repeat {}", self.count(count));
        let body = match self.reading.body[index].shape {
            Shape::Tagged => self.either(index, &rows),
            Shape::Fields(_) if self.has_tags(index) => self.either(index, &rows),
            Shape::Fields(width) => return self.table(index, &rows, count, width),
            Shape::List { before, length } => vec![self.row_with_list(index, &rows, before, length)],
            Shape::Announced => {
                let lists: Vec<_> = rows.iter().copied().skip(1).step_by(2).collect();
                vec![own_count(&lists), self.list(index, &lists, OWN_COUNT, None)]
            }
            Shape::Triangle => {
                head = format!("repeat i in 1..{}", self.count(count));
                vec![self.list(index, &rows, "i", None)]
            }
            Shape::Ragged => vec![self.ragged(index, &rows)],
        };
        braces(&head, body)
    }

    fn row_with_list(&self, index: usize, rows: &Lists, before: usize, length: Count) -> String {
        let lists: Vec<_> = rows.iter().map(|&(test, row)| (test, &row[before..])).collect();
        let item = |column: usize| match length.fields().contains(&Field { statement: index, column }) {
            true => own_count(&lists),
            false => self.column(index, rows, column).text,
        };
        (0..before)
            .map(item)
            .chain([self.list(index, &lists, &self.count(length), Some(length))])
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// Rows that all have `width` tokens.
    fn table(&self, index: usize, rows: &Lists, count: Count, width: usize) -> Vec<String> {
        let (first, length) = (Field { statement: index, column: 0 }, self.count(count));
        if let Some(edges) = &self.edges[index] {
            let head = edges.write(&length);
            let weights: Vec<String> =
                (2..width).map(|column| self.column(index, rows, column).text).collect();
            return if weights.is_empty() { vec![head] } else { braces(&head, vec![weights.join(", ")]) };
        }
        let tests: Vec<_> = rows.chunk_by(|a, b| a.0 == b.0).collect();
        let (tokens, variables) = (column(self.reading, first), self.before(first));
        if width == 1 && words::are_words(&tokens, &variables) {
            if let Some(grid) = words::grid(&tokens, &variables, &length).filter(|_| {
                !tokens.iter().all(|token| token.1.contains('.') && token.1.parse::<f64>().is_ok())
            }) {
                return vec![grid];
            }
        } else if width == 1 {
            let lists: Vec<Vec<i128>> =
                tests.iter().map(|rows| rows.iter().filter_map(|row| integer(row.1[0])).collect()).collect();
            if let Some((vertices, parent)) = self.parents(&lists, count) {
                return braces(&format!("repeat {vertices}"), vec![parent]);
            }
        }
        let is_set =
            |rows: &&Lists| rows.iter().map(|row| row.1).collect::<BTreeSet<_>>().len() == rows.len();
        let are_queries = count
            .fields()
            .iter()
            .filter_map(|field| self.variable(*field))
            .all(|count| count.usage == Usage::Rows);
        let distinct = self.detail == Detail::Properties
            && !are_queries
            && rows.len() > tests.len()
            && tests.iter().all(is_set);
        braces(
            &format!("repeat {length}{}", if distinct { " distinct" } else { "" }),
            self.row(index, rows, 0..width),
        )
    }

    /// Whether the first token of each row, in a block whose rows are equally long, says which kind of row it is.
    pub(super) fn has_tags(&self, index: usize) -> bool {
        let block = self.reading.body[index];
        let (Some(_), Shape::Fields(width @ 2..)) = (block.rows, block.shape) else { return false };
        let tags = column(self.reading, Field { statement: index, column: 0 });
        let kinds = tags.iter().map(|tag| tag.1).collect::<BTreeSet<_>>().len();
        let Some(tags) = integers(&tags, &[]) else {
            return kinds <= MOST_TAGS
                && kinds < tags.len()
                && !tags[0].1.contains(|c: char| c.is_ascii_digit());
        };
        let follows_data = self.reading.body[..index]
            .iter()
            .any(|earlier| earlier.rows.is_some() || earlier.length().is_some());
        let outnumber_tags = kinds <= 2 && self.reading.tests.iter().any(|test| test[index].len() >= 4);
        let is_tree = self.edges[index].as_ref().is_some_and(|edges| edges.is_tree);
        let highest = if follows_data { 3 } else { 2 };
        width >= 3
            && !is_tree
            && tags.least() >= 0
            && tags.most() <= highest
            && (follows_data || outnumber_tags || self.edges[index].is_none() && kinds < tags.0.len())
    }

    fn either(&self, index: usize, rows: &Lists) -> Vec<String> {
        let mut kinds: BTreeMap<(&str, usize), Vec<_>> = BTreeMap::new();
        for &(test, row) in rows {
            kinds.entry((row[0], row.len())).or_default().push((test, row));
        }
        let mut lines: Vec<String> = Vec::new();
        for (&(tag, width), rows) in &kinds {
            let mut body = self.row(index, rows, 1..width);
            body[0] =
                if width == 1 { words::quote(tag) } else { format!("{}, {}", words::quote(tag), body[0]) };
            if kinds.len() == 1 {
                return body;
            }
            let head = lines.pop().map_or("either".into(), |end| end + " or");
            lines.extend(
                [format!("{head} {{")]
                    .into_iter()
                    .chain(body.iter().map(|line| format!("  {line}")))
                    .chain(["}".into()]),
            );
        }
        lines
    }

    /// The line for some columns of `rows`, and what it requires. Each number is tied to the one before it.
    fn row(&self, index: usize, rows: &Lists, places: std::ops::Range<usize>) -> Vec<String> {
        let mut columns: Vec<Column> = places.map(|column| self.column(index, rows, column)).collect();
        let mut requirements = Vec::new();
        for at in (1..columns.len()).rev().filter(|_| self.detail == Detail::Properties) {
            let [left, right] = &mut columns[at - 1..=at] else { continue };
            requirements.extend(relate(left, right, at));
        }
        let item = |(at, column): (usize, &Column)| {
            let text = column.numbers.as_ref().map_or(column.text.clone(), |(_, range)| range.write());
            if column.is_named { format!("{}: {text}", column_name(at)) } else { text }
        };
        [columns.iter().enumerate().map(item).collect::<Vec<_>>().join(", ")]
            .into_iter()
            .chain(requirements)
            .collect()
    }

    fn column(&self, index: usize, rows: &Lists, column: usize) -> Column {
        let start = Field { statement: index, column: 0 };
        let tokens: Vec<(usize, &str)> = rows.iter().map(|&(test, row)| (test, row[column])).collect();
        let Some(seen) = integers(&tokens, &[]) else {
            return Column { numbers: None, text: text_item(&tokens, &self.before(start)), is_named: false };
        };
        let could_be_tag = column == 0 && seen.most() <= 3;
        let is_weight = self.edges[index].is_some() || rows.iter().all(|row| row.1.len() == 1);
        let positions = if could_be_tag || is_weight { Positions::IfReached } else { Positions::Likely };
        let range = bounds(&seen, seen.low(1), &self.limits(start), positions, self.from_zero);
        Column { text: range.write(), numbers: Some((seen, range)), is_named: false }
    }
}

/// Narrows two neighbouring columns to the order that they always have, or requires them to differ.
fn relate(left: &mut Column, right: &mut Column, at: usize) -> Option<String> {
    let ((firsts, first), (seconds, second)) = (left.numbers.as_mut()?, right.numbers.as_mut()?);
    let pairs: Vec<(i128, i128)> = firsts.values().zip(seconds.values()).collect();
    let differ = pairs.iter().all(|(a, b)| a != b);
    let name = column_name(at - 1);
    let are_positions =
        first.highs.iter().any(|high| high.parse::<i128>().is_err() && second.highs.contains(high));
    if pairs.iter().all(|(a, b)| a <= b) {
        let strictly = differ && pairs.len() >= 2;
        // The first must leave the second some room.
        for high in second.highs.iter().filter(|high| high.parse::<i128>().is_err()) {
            first.highs.retain(|own| own != high);
            first
                .highs
                .insert(0, format!("{high}{}", if strictly { "-1" } else { "" }).replace("-1-1", "-2"));
        }
        second.low = format!("{name}{}", if strictly { "+1" } else { "" });
        left.is_named = true;
    } else if pairs.iter().all(|(a, b)| a >= b) && pairs.len() >= 2 && !(are_positions && differ) {
        second.highs.insert(0, name);
        left.is_named = true;
    } else if differ && are_positions {
        (left.is_named, right.is_named) = (true, true);
        return Some(format!("require {name} != {}", column_name(at)));
    }
    None
}

fn own_count(lists: &Lists) -> String {
    let lengths = || lists.iter().map(|list| list.1.len());
    format!("{OWN_COUNT}: {}..{}", lengths().min().unwrap_or(1).min(2), lengths().max().unwrap_or(1))
}
