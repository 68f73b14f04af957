//! Statements that are one line: counts and other single values, and lists.

use std::collections::BTreeSet;

use super::super::layout::{Cell, CountForm, CountRule, LayoutPart, RowShape, fields};
use super::super::numbers::{Bounds, NamedNumber, Positions, Purpose, between, bounds, real};
use super::super::words;
use super::describer::{Describer, Strictness, column, counted_by, integers, text_item};
use crate::spec::tree::build::{call, flags, name, number, option, text};
use crate::spec::tree::{Clause, Construct, Operator, SyntaxNode};

/// The lists of one statement, each with the index of its test.
pub type Lists<'a> = [(usize, &'a [&'a str])];

impl Describer<'_> {
    pub(super) fn line(&self, index: usize) -> Vec<Clause> {
        let statement = self.reading.body[index];
        let own = (0..statement.fields()).map(|column| Cell { statement: index, column });
        let mut items: Vec<SyntaxNode> = own.clone().map(|field| self.field(field)).collect();
        let lists: Vec<_> =
            self.reading.rows(index).map(|(test, line)| (test, &line[statement.fields()..])).collect();
        match statement.shape {
            RowShape::List { length, .. } => {
                items.push(self.list(index, &lists, self.count(length), Some(length)))
            }
            RowShape::Ragged => items.push(self.ragged(index, &lists)),
            _ if items.is_empty() => items.push(text("")),
            _ => {}
        }
        let parity = |variable: &NamedNumber| {
            let parity = variable.seen().parity().filter(|_| self.detail == Strictness::Properties)?;
            let remainder = name(&variable.name).apply(Operator::Remainder, number(2));
            (variable.usage == Purpose::Size)
                .then(|| Clause::Require(remainder.apply(Operator::Equal, number(parity))))
        };
        [Clause::Line(items)]
            .into_iter()
            .chain(own.filter_map(|field| parity(self.variable(field)?)))
            .collect()
    }

    fn field(&self, field: Cell) -> SyntaxNode {
        match self.variable(field) {
            Some(variable) => self.range_of(variable).write().named(&variable.name),
            None => self.word(field),
        }
    }

    /// A word. Free-standing words share their letters, and each is tied to the length of the one before.
    fn word(&self, field: Cell) -> SyntaxNode {
        let free = self.free_words();
        let Some(at) = free.iter().position(|word| *word == field).filter(|_| free.len() > 1) else {
            return text_item(&column(self.reading, field), &self.before(field));
        };
        let words = |at: usize| column(self.reading, free[at]).into_iter().map(|token| token.1);
        let lengths = |at: usize| words(at).map(|word| word.chars().count());
        let follows = |at: usize, holds: fn(&usize, &usize) -> bool| {
            (1..free.len()).contains(&at)
                && lengths(at).zip(lengths(at - 1)).all(|(own, other)| holds(&own, &other))
        };
        let (least, most) = (lengths(at).min().unwrap_or(1), lengths(at).max().unwrap_or(1));
        let previous = call("len", [name(&format!("s{at}"))]);
        let length = if follows(at, usize::eq) {
            previous
        } else if follows(at, usize::le) {
            number(1).to(call("min", [previous, number(most as i128)]))
        } else {
            between(if least == most && self.reading.tests.len() > 1 { most } else { 1 }, most)
        };
        let own: Vec<char> = words(at).flat_map(str::chars).collect();
        let has_like_case = |c: &char| {
            c.is_alphabetic()
                && own.iter().any(|own| own.is_alphabetic() && own.is_lowercase() == c.is_lowercase())
        };
        let shared = (0..free.len()).flat_map(words).flat_map(str::chars).filter(has_like_case);
        let string = call("string", [length, words::alphabet(own.iter().copied().chain(shared))]);
        if follows(at + 1, usize::le) { string.named(&format!("s{}", at + 1)) } else { string }
    }

    /// The fields that are strings whose length no count gives.
    fn free_words(&self) -> Vec<Cell> {
        let is_free = |field: &Cell| {
            let tokens = column(self.reading, *field);
            let is_own = |length: SyntaxNode| {
                !matches!(length.construct, Construct::Name(_) | Construct::Number(1, 0))
            };
            self.variable(*field).is_none()
                && real(tokens.iter().map(|token| token.1)).is_none()
                && words::string_length(&tokens, &self.before(*field)).is_some_and(is_own)
        };
        fields(&self.reading.body).filter(is_free).collect()
    }

    fn range_of(&self, variable: &NamedNumber) -> Bounds {
        let (seen, limits) = (variable.seen(), self.limits(variable.field));
        if let Some(range) = self.range_of_edges(variable).or_else(|| self.tie(variable, &limits)) {
            return range;
        }
        let previous = limits.last().filter(|previous| previous.field.statement == variable.field.statement);
        let may_bound = |other: &&NamedNumber| match variable.usage {
            Purpose::Value => true,
            Purpose::Size => {
                other.usage == Purpose::Size && !self.counts_rows(other) && !self.counts_rows(variable)
            }
            Purpose::Rows => false,
        };
        let above: Vec<&NamedNumber> = limits.iter().copied().filter(may_bound).collect();
        let positions = if variable.usage == Purpose::Value { Positions::Likely } else { Positions::Never };
        let mut range = bounds(
            &seen,
            variable.low,
            &above,
            positions,
            self.from_zero && variable.usage == Purpose::Value,
        );
        let within_size =
            above.iter().any(|other| other.usage == Purpose::Size && seen.always(other, |a, b| a <= b));
        if variable.usage == Purpose::Value && within_size {
            range.low = number(variable.low.min(1));
        }
        let may_start_at =
            |other: &&&NamedNumber| variable.usage == Purpose::Value || other.usage == Purpose::Value;
        if let Some(previous) =
            previous.filter(may_start_at).filter(|other| seen.always(other, |a, b| a >= b))
            && !range.highs.contains(&name(&previous.name))
            && variable.usage != Purpose::Rows
        {
            let is_pair =
                within_size && previous.usage == Purpose::Value && seen.always(previous, |a, b| a > b);
            range.low = name(&previous.name).plus(is_pair.into());
        }
        range
    }

    fn counts_rows(&self, variable: &NamedNumber) -> bool {
        counted_by(self.reading, variable.field).any(|is_rows| is_rows)
    }

    /// The range of `variable` if it is the number of edges of a graph.
    fn range_of_edges(&self, variable: &NamedNumber) -> Option<Bounds> {
        let counted = Some(CountRule::Of(variable.field, CountForm::Same));
        let mut blocks = self.reading.body.iter().zip(&self.edges);
        let edges = blocks.find_map(|(block, edges)| edges.as_ref().filter(|_| block.rows == counted))?;
        let cap = (!edges.is_tree).then(|| number(variable.seen().most()));
        Some(Bounds {
            low: edges.fewest().unwrap_or(number(variable.low)),
            highs: edges.most().into_iter().chain(cap).collect(),
        })
    }

    /// Where the samples cannot tell which of two things a count counts, keeps them equal, so both readings hold.
    fn tie(&self, variable: &NamedNumber, earlier: &[&NamedNumber]) -> Option<Bounds> {
        let is_ambiguous_with = |other: &&&NamedNumber| {
            let counts_after = |count: &NamedNumber| {
                let mut later = self.reading.body[variable.field.statement..].iter();
                count.usage == Purpose::Size && count.field.statement == variable.field.statement
                    || later.any(|statement| {
                        statement
                            .rows
                            .into_iter()
                            .chain(statement.length())
                            .any(|used| used.fields().contains(&count.field))
                    })
            };
            other.values == variable.values
                && (counts_after(other)
                    || (counts_after(variable) && other.field.statement == variable.field.statement))
        };
        if let Some(other) = earlier.iter().find(is_ambiguous_with) {
            return Some(Bounds::only(name(&other.name)));
        }
        // Rows of three tokens could as well be lists whose length is a number that is always three.
        let width = variable.values[0];
        let is_width = |block: &LayoutPart| {
            block.rows.is_some()
                && matches!(block.shape, RowShape::Fields(count @ 2..) if count as i128 == width)
        };
        let is_constant = variable.values.iter().all(|value| *value == width);
        let blocks = self.reading.body.iter().zip(&self.edges).skip(variable.field.statement);
        (is_constant && blocks.into_iter().any(|(block, edges)| is_width(block) && edges.is_none()))
            .then(|| Bounds::only(number(width)))
    }

    /// A list that no count announces.
    pub(super) fn ragged(&self, index: usize, lists: &Lists) -> SyntaxNode {
        let lengths = || lists.iter().map(|list| list.1.len());
        self.list(index, lists, between(lengths().min().unwrap_or(1), lengths().max().unwrap_or(1)), None)
    }

    pub(super) fn list(
        &self,
        index: usize,
        lists: &Lists,
        length: SyntaxNode,
        count: Option<CountRule>,
    ) -> SyntaxNode {
        let end = Cell { statement: index + 1, column: 0 };
        let tokens: Vec<(usize, &str)> =
            lists.iter().flat_map(|&(test, list)| list.iter().map(move |token| (test, *token))).collect();
        let Some(seen) = integers(&tokens, &[]).filter(|seen| !seen.0.is_empty()) else {
            return call("list", [length, text_item(&tokens, &self.before(end))]);
        };
        let range =
            bounds(&seen, seen.low(1), &self.limits(end), Positions::IfReached, self.from_zero).write();
        let mut values = seen.values();
        let lists: Vec<Vec<i128>> =
            lists.iter().map(|list| values.by_ref().take(list.1.len()).collect()).collect();
        let longest = lists.iter().map(Vec::len).max().unwrap_or(0);
        if self.detail == Strictness::Ranges || longest < 2 {
            return call("list", [length, range]);
        }
        let first = seen.least();
        let distinct = |list: &Vec<i128>| list.iter().collect::<BTreeSet<_>>().len() == list.len();
        let fills =
            |list: &Vec<i128>| distinct(list) && list.iter().all(|value| *value < first + list.len() as i128);
        if let Some(parents) = count.and_then(|count| self.parents(&lists, count)) {
            return call("list", parents);
        } else if count.is_some() && (0..=1).contains(&first) && lists.iter().all(fills) {
            let from = (first == 0).then(|| option("from", number(0)));
            return call("permutation", [length].into_iter().chain(from));
        }
        let options = flags([
            ("sorted", lists.iter().all(|list| list.is_sorted())),
            ("distinct", lists.iter().all(distinct)),
        ]);
        call("list", [length, range].into_iter().chain(options))
    }

    /// If `lists` are each vertex's parent, which comes before it: the index of the vertices, and the range.
    pub(super) fn parents(&self, lists: &[Vec<i128>], count: CountRule) -> Option<[SyntaxNode; 2]> {
        let CountRule::Of(field, CountForm::OneLess) = count else { return None };
        let root = *lists.iter().find_map(|list| list.first()).filter(|root| (0..=1).contains(*root))?;
        let precede =
            |list: &Vec<i128>| list.iter().zip(root..).all(|(parent, last)| (root..=last).contains(parent));
        let last =
            self.count(CountRule::Of(field, if root == 1 { CountForm::Same } else { CountForm::OneLess }));
        lists
            .iter()
            .all(precede)
            .then(|| [number(root + 1).to(last).indexed("i"), number(root).to(name("i").plus(-1))])
    }
}
