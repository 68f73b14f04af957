//! Writing a layout as a spec, with the ranges and properties that all samples have.
//!
//! A property is kept even if it may be an accident, since a tame input does less harm than an invalid one.

mod blocks;
mod lines;
mod writer;

use std::collections::BTreeSet;

pub use self::writer::Detail;
use self::writer::{Writer, column, counted_by};
use super::edges::Edges;
use super::layout::{Count, Field, Form, Frame, Reading, Shape, Text, fields, integer};
use super::numbers::{Usage, Variable, between};
use super::words;
use crate::diagnostic::Result;
use crate::spec::Spec;
use crate::spec::tree::build::{block, inline, name, number, text};
use crate::spec::tree::{Clause, Construct, Operator, Syntax};

const NAME: &str = "the guess";

pub fn spec(reading: &Reading, detail: Detail) -> Option<Spec> {
    let statements = 0..reading.body.len();
    let has_zero = |statement: usize| {
        reading.rows(statement).any(|(_, line)| line[reading.body[statement].fields()..].contains(&"0"))
    };
    let variables = variables(reading);
    let edges =
        |statement| Edges::of(reading, statement, &variables).filter(|_| detail == Detail::Properties);
    let edges = statements.clone().map(edges).collect();
    let mut writer =
        Writer { reading, detail, variables, edges, from_zero: statements.clone().any(has_zero) };
    for statement in statements.clone() {
        if writer.has_tags(statement) {
            writer.edges[statement] = None;
        }
    }
    let mut body: Vec<Clause> = statements.flat_map(|statement| writer.statement(statement)).collect();
    let named = framed(reading, body.clone())?;
    let is_unused =
        |word: &str| writer.variables.iter().any(|variable| variable.name == word) && !named.uses(word);
    for clause in &mut body {
        let Clause::Line(items) = clause else { continue };
        for item in items {
            match &item.construct {
                Construct::Named(word, bare) if is_unused(&word.text) => *item = (**bare).clone(),
                _ => {}
            }
        }
    }
    framed(reading, body)
}

/// The spec whose tests are each `body`.
fn framed(reading: &Reading, body: Vec<Clause>) -> Option<Spec> {
    let whole = match &reading.frame {
        Frame::Single => body,
        Frame::Counted => vec![Clause::Cases(between(1, reading.most_tests).named("t"), inline(body))],
        Frame::Until(end) => vec![Clause::Until(text(end), inline(body))],
        Frame::UntilEof => vec![Clause::Until(name("eof"), inline(body))],
    };
    Spec::build(NAME, block(whole)).ok()
}

/// For when no layout fits: the first lines of a sample, token by token.
pub fn start(texts: &[Text]) -> Result<Spec> {
    let item = |token: &&str| match integer(token) {
        Some(value) => number(value.min(1)).to(number(value)),
        None => words::item(&[(0, token)], &[]),
    };
    let lines =
        texts.first().into_iter().flat_map(|text| &text.lines).filter(|line| !line.is_empty()).take(5);
    let lines = lines.map(|line| Clause::Line(line.iter().take(8).map(item).collect()));
    Spec::build(NAME, block(lines.collect())).or_else(|_| Spec::parse(NAME, "n: 1..10\nlist(n, 1..100)\n"))
}

/// The integers that come once in each test, named by what they are used for.
fn variables(reading: &Reading) -> Vec<Variable> {
    let mut variables: Vec<Variable> = Vec::new();
    for field in fields(&reading.body) {
        let tokens = column(reading, field);
        let is_count = counted_by(reading, field).next().is_some();
        if is_count || !words::are_words(&tokens, &variables.iter().collect::<Vec<_>>()) {
            let values = tokens.iter().filter_map(|token| integer(token.1)).collect();
            variables.push(Variable { name: String::new(), field, values, usage: Usage::Value, low: 0 });
        }
    }
    let (mut counts, mut others) = ("nmqps".chars(), "kxyzabcd".chars());
    for index in 0..variables.len() {
        let is_first = variables[..index].iter().all(|earlier| earlier.usage == Usage::Value);
        let variable = &mut variables[index];
        variable.usage = usage(reading, variable, is_first);
        let letter = if variable.usage == Usage::Value { others.next() } else { counts.next() };
        variable.name = letter.map_or(format!("x{index}"), String::from);
        let seen = variable.seen();
        // Many statements ask for two or more of something, and few for more than that.
        let may_be_one = variable.usage == Usage::Rows && seen.most() > 2;
        variable.low = seen.low(if may_be_one { 1 } else { 2 });
    }
    variables
}

fn usage(reading: &Reading, variable: &Variable, is_first: bool) -> Usage {
    let measures_words = |statement: usize| {
        let tokens = column(reading, Field { statement, column: 0 });
        reading.body[statement].shape == Shape::Fields(1)
            && words::are_words(&tokens, &[variable])
            && words::length_variable(&tokens, &[variable]).is_some()
    };
    let numbers_vertices = |statement: usize| {
        let is_rows_of_pairs = matches!(reading.body[statement].shape, Shape::Fields(2..))
            && matches!(reading.body[statement].rows, Some(Count::Of(count, Form::Same)) if count > variable.field);
        let within = |column: usize| {
            let mut rows = reading.rows(statement);
            rows.all(|(test, line)| {
                integer(line[column]).is_some_and(|value| (0..=variable.values[test]).contains(&value))
            })
        };
        is_first && is_rows_of_pairs && (within(0) || within(1))
    };
    let mut later = variable.field.statement + 1..reading.body.len();
    let counts: BTreeSet<bool> = counted_by(reading, variable.field).collect();
    if counts.contains(&false)
        || (is_first && !counts.is_empty())
        || later.any(|at| measures_words(at) || numbers_vertices(at))
    {
        Usage::Size
    } else if counts.is_empty() {
        Usage::Value
    } else {
        Usage::Rows
    }
}

impl Writer<'_> {
    fn statement(&self, index: usize) -> Vec<Clause> {
        match self.reading.body[index].rows {
            None => self.line(index),
            Some(rows) => vec![self.block(index, rows)],
        }
    }

    fn variable(&self, field: Field) -> Option<&Variable> {
        self.variables.iter().find(|variable| variable.field == field)
    }

    /// The variables that come before `field`.
    fn before(&self, field: Field) -> Vec<&Variable> {
        self.variables.iter().filter(|variable| variable.field < field).collect()
    }

    /// Those of them that may bound a number there.
    fn limits(&self, field: Field) -> Vec<&Variable> {
        let mut limits = self.before(field);
        limits.retain(|_| self.detail == Detail::Properties);
        limits
    }

    fn count(&self, count: Count) -> Syntax {
        // A count that is no variable is on the row that it measures.
        let of = |field| name(self.variable(field).map_or(blocks::OWN_COUNT, |variable| &variable.name));
        match count {
            Count::Fixed(count) => number(count as i128),
            Count::Of(field, form) => form.write(of(field)),
            Count::Sum(a, b) => of(a).apply(Operator::Add, of(b)),
            Count::Product(a, b) => of(a).apply(Operator::Multiply, of(b)),
        }
    }
}
