//! Statements that are a block of rows: pairs, queries, matrices, grids and edges.

use std::collections::{BTreeMap, BTreeSet};

use super::super::layout::{Cell, CountRule, MOST_TAGS, RowShape, integer};
use super::super::numbers::{Bounds, Integers, Positions, Purpose, between, bounds};
use super::super::words;
use super::describer::{Describer, Strictness, column, integers, text_item};
use super::lines::Lists;
use crate::spec::tree::build::{block, inline, name, number, repeat, text};
use crate::spec::tree::{Clause, Operator, SyntaxNode};

/// The name of a count that is on the row that it measures.
pub const OWN_COUNT: &str = "size";

/// One column of a block's rows.
enum BlockColumn {
    Integers(Integers, Bounds),
    Other(SyntaxNode),
}

impl BlockColumn {
    fn write(&self) -> SyntaxNode {
        match self {
            Self::Integers(_, range) => range.write(),
            Self::Other(item) => item.clone(),
        }
    }
}

fn column_name(column: usize) -> String {
    ["u", "v", "w"].get(column).map_or(format!("w{column}"), ToString::to_string)
}

impl Describer<'_> {
    pub(super) fn block(&self, index: usize, count: CountRule) -> Clause {
        let rows: Vec<_> = self.reading.rows(index).collect();
        let mut length = self.count(count);
        let only = |item| Clause::Line(vec![item]);
        let body = match self.reading.body[index].shape {
            RowShape::Tagged => self.either(index, &rows),
            RowShape::Fields(_) if self.has_tags(index) => self.either(index, &rows),
            RowShape::Fields(width) => return self.table(index, &rows, count, width),
            RowShape::List { before, length } => vec![self.row_with_list(index, &rows, before, length)],
            RowShape::Announced => {
                let lists: Vec<_> = rows.iter().copied().skip(1).step_by(2).collect();
                vec![only(own_count(&lists)), only(self.list(index, &lists, name(OWN_COUNT), None))]
            }
            RowShape::Triangle => {
                length = number(1).to(length).indexed("i");
                vec![only(self.list(index, &rows, name("i"), None))]
            }
            RowShape::Ragged => vec![only(self.ragged(index, &rows))],
        };
        repeat(length, body)
    }

    fn row_with_list(&self, index: usize, rows: &Lists, before: usize, length: CountRule) -> Clause {
        let lists: Vec<_> = rows.iter().map(|&(test, row)| (test, &row[before..])).collect();
        let item = |column: usize| match length.fields().contains(&Cell { statement: index, column }) {
            true => own_count(&lists),
            false => self.column(index, rows, column).write(),
        };
        let list = self.list(index, &lists, self.count(length), Some(length));
        Clause::Line((0..before).map(item).chain([list]).collect())
    }

    /// Rows that all have `width` tokens.
    fn table(&self, index: usize, rows: &Lists, count: CountRule, width: usize) -> Clause {
        let (first, length) = (Cell { statement: index, column: 0 }, self.count(count));
        if let Some(edges) = &self.edges[index] {
            let weights =
                Clause::Line((2..width).map(|column| self.column(index, rows, column).write()).collect());
            return Clause::Edges {
                call: edges.write(length),
                ends: None,
                body: (width > 2).then(|| inline(vec![weights])),
            };
        }
        let tests: Vec<_> = rows.chunk_by(|a, b| a.0 == b.0).collect();
        let (tokens, variables) = (column(self.reading, first), self.before(first));
        if width == 1 && words::are_words(&tokens, &variables) {
            if let Some(grid) = words::grid(&tokens, &variables, length.clone()).filter(|_| {
                !tokens.iter().all(|token| token.1.contains('.') && token.1.parse::<f64>().is_ok())
            }) {
                return Clause::Rows(grid);
            }
        } else if width == 1 {
            let lists: Vec<Vec<i128>> =
                tests.iter().map(|rows| rows.iter().filter_map(|row| integer(row.1[0])).collect()).collect();
            if let Some([vertices, parent]) = self.parents(&lists, count) {
                return repeat(vertices, vec![Clause::Line(vec![parent])]);
            }
        }
        let is_set =
            |rows: &&Lists| rows.iter().map(|row| row.1).collect::<BTreeSet<_>>().len() == rows.len();
        let are_queries = count
            .fields()
            .iter()
            .filter_map(|field| self.variable(*field))
            .all(|count| count.usage == Purpose::Rows);
        let distinct = self.detail == Strictness::Properties
            && !are_queries
            && rows.len() > tests.len()
            && tests.iter().all(is_set);
        Clause::Repeat { length, distinct, body: inline(self.row(index, rows, None, width)) }
    }

    /// Whether the first token of each row, in a block whose rows are equally long, says which kind of row it is.
    pub(super) fn has_tags(&self, index: usize) -> bool {
        let block = self.reading.body[index];
        let (Some(_), RowShape::Fields(width @ 2..)) = (block.rows, block.shape) else { return false };
        let tags = column(self.reading, Cell { statement: index, column: 0 });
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

    fn either(&self, index: usize, rows: &Lists) -> Vec<Clause> {
        let mut kinds: BTreeMap<(&str, usize), Vec<_>> = BTreeMap::new();
        for &(test, row) in rows {
            kinds.entry((row[0], row.len())).or_default().push((test, row));
        }
        let mut bodies = kinds.iter().map(|(&(tag, width), rows)| self.row(index, rows, Some(tag), width));
        if kinds.len() == 1 {
            return bodies.next().unwrap_or_default();
        }
        vec![Clause::Either(bodies.map(block).collect())]
    }

    /// The line for `rows`, which may start with a `tag`, and what it requires. Each number is tied to the one before it.
    fn row(&self, index: usize, rows: &Lists, tag: Option<&str>, width: usize) -> Vec<Clause> {
        let places = usize::from(tag.is_some())..width;
        let mut columns: Vec<BlockColumn> = places.map(|column| self.column(index, rows, column)).collect();
        let (mut requirements, mut named) = (Vec::new(), BTreeSet::new());
        for at in (1..columns.len()).rev().filter(|_| self.detail == Strictness::Properties) {
            requirements.extend(relate(&mut columns, at, &mut named));
        }
        let item = |(at, column): (usize, &BlockColumn)| match named.contains(&at) {
            true => column.write().named(&column_name(at)),
            false => column.write(),
        };
        let items = tag.map(text).into_iter().chain(columns.iter().enumerate().map(item));
        [Clause::Line(items.collect())].into_iter().chain(requirements).collect()
    }

    fn column(&self, index: usize, rows: &Lists, column: usize) -> BlockColumn {
        let start = Cell { statement: index, column: 0 };
        let tokens: Vec<(usize, &str)> = rows.iter().map(|&(test, row)| (test, row[column])).collect();
        let Some(seen) = integers(&tokens, &[]) else {
            return BlockColumn::Other(text_item(&tokens, &self.before(start)));
        };
        let could_be_tag = column == 0 && seen.most() <= 3;
        let is_weight = self.edges[index].is_some() || rows.iter().all(|row| row.1.len() == 1);
        let positions = if could_be_tag || is_weight { Positions::IfReached } else { Positions::Likely };
        let range = bounds(&seen, seen.low(1), &self.limits(start), positions, self.from_zero);
        BlockColumn::Integers(seen, range)
    }
}

/// Narrows the column `at` and the one before it to the order that they always have, or requires them to differ.
/// Those that need a name for that are added to `named`.
fn relate(columns: &mut [BlockColumn], at: usize, named: &mut BTreeSet<usize>) -> Option<Clause> {
    let [BlockColumn::Integers(firsts, first), BlockColumn::Integers(seconds, second)] =
        &mut columns[at - 1..=at]
    else {
        return None;
    };
    let pairs: Vec<(i128, i128)> = firsts.values().zip(seconds.values()).collect();
    let differ = pairs.iter().all(|(a, b)| a != b);
    let left = name(&column_name(at - 1));
    let are_positions = first.highs.iter().any(|high| !high.is_number() && second.highs.contains(high));
    if pairs.iter().all(|(a, b)| a <= b) {
        let gap = i128::from(differ && pairs.len() >= 2);
        // The first must leave the second some room.
        for high in second.highs.iter().filter(|high| !high.is_number()) {
            first.highs.retain(|own| own != high);
            first.highs.insert(0, high.clone().plus(-gap));
        }
        second.low = left.plus(gap);
        named.insert(at - 1);
    } else if pairs.iter().all(|(a, b)| a >= b) && pairs.len() >= 2 && !(are_positions && differ) {
        second.highs.insert(0, left);
        named.insert(at - 1);
    } else if differ && are_positions {
        named.extend([at - 1, at]);
        return Some(Clause::Require(left.apply(Operator::Unequal, name(&column_name(at)))));
    }
    None
}

fn own_count(lists: &Lists) -> SyntaxNode {
    let lengths = || lists.iter().map(|list| list.1.len());
    between(lengths().min().unwrap_or(1).min(2), lengths().max().unwrap_or(1)).named(OWN_COUNT)
}
