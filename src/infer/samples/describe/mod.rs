//! Writing a layout as a spec, with the ranges and properties that all samples have.
//!
//! A property is kept even if it may be an accident, since a tame input does less harm than an invalid one.

mod blocks;
mod describer;
mod lines;

use std::collections::BTreeSet;

pub use self::describer::Strictness;
use self::describer::{Describer, column, counted_by};
use super::edges::GraphKind;
use super::layout::{
    Cell, CountForm, CountRule, FittedLayout, Framing, RowShape, SplitSample, fields, integer,
};
use super::numbers::{NamedNumber, Purpose, between};
use super::words;
use crate::diagnostic::Result;
use crate::spec::Spec;
use crate::spec::tree::build::{block, inline, name, number, text};
use crate::spec::tree::{Clause, Construct, Operator, SyntaxNode};

const NAME: &str = "the guess";

fn describer<'a>(reading: &'a FittedLayout, detail: Strictness) -> Describer<'a> {
    let statements = 0..reading.body.len();
    let has_zero = |statement: usize| {
        reading.rows(statement).any(|(_, line)| line[reading.body[statement].fields()..].contains(&"0"))
    };
    let variables = variables(reading);
    let edges = |statement| {
        GraphKind::of(reading, statement, &variables).filter(|_| detail == Strictness::Properties)
    };
    let edges = statements.clone().map(edges).collect();
    let mut writer =
        Describer { reading, detail, variables, edges, from_zero: statements.clone().any(has_zero) };
    for statement in statements.clone() {
        if writer.has_tags(statement) {
            writer.edges[statement] = None;
        }
    }
    writer
}

/// `reading`, with each block whose rows are equally long but of several kinds marked as such.
pub fn with_tags(mut reading: FittedLayout) -> FittedLayout {
    let writer = describer(&reading, Strictness::Properties);
    let tagged: Vec<usize> =
        (0..reading.body.len()).filter(|&statement| writer.has_tags(statement)).collect();
    tagged.into_iter().for_each(|statement| reading.body[statement].shape = RowShape::Tagged);
    reading
}

pub fn spec(reading: &FittedLayout, detail: Strictness) -> Option<Spec> {
    let writer = describer(reading, detail);
    let mut body: Vec<Clause> =
        (0..reading.body.len()).flat_map(|statement| writer.statement(statement)).collect();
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
fn framed(reading: &FittedLayout, body: Vec<Clause>) -> Option<Spec> {
    let whole = match &reading.frame {
        Framing::Single => body,
        Framing::Counted => vec![Clause::Cases(between(1, reading.most_tests).named("t"), inline(body))],
        Framing::Until(end) => vec![Clause::Until(text(end), inline(body))],
        Framing::UntilEof => vec![Clause::Until(name("eof"), inline(body))],
    };
    Spec::build(NAME, block(whole)).ok()
}

/// For when no layout fits: the first lines of a sample, token by token.
pub fn start(texts: &[SplitSample]) -> Result<Spec> {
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
fn variables(reading: &FittedLayout) -> Vec<NamedNumber> {
    let mut variables: Vec<NamedNumber> = Vec::new();
    for field in fields(&reading.body) {
        let tokens = column(reading, field);
        let is_count = counted_by(reading, field).next().is_some();
        if is_count || !words::are_words(&tokens, &variables.iter().collect::<Vec<_>>()) {
            let values = tokens.iter().filter_map(|token| integer(token.1)).collect();
            variables.push(NamedNumber { name: String::new(), field, values, usage: Purpose::Value, low: 0 });
        }
    }
    let (mut counts, mut others) = ("nmqps".chars(), "kxyzabcd".chars());
    for index in 0..variables.len() {
        let is_first = variables[..index].iter().all(|earlier| earlier.usage == Purpose::Value);
        let variable = &mut variables[index];
        variable.usage = usage(reading, variable, is_first);
        let letter = if variable.usage == Purpose::Value { others.next() } else { counts.next() };
        variable.name = letter.map_or(format!("x{index}"), String::from);
        let seen = variable.seen();
        // Many statements ask for two or more of something, and few for more than that.
        let may_be_one = variable.usage == Purpose::Rows && seen.most() > 2;
        variable.low = seen.low(if may_be_one { 1 } else { 2 });
    }
    variables
}

fn usage(reading: &FittedLayout, variable: &NamedNumber, is_first: bool) -> Purpose {
    let measures_words = |statement: usize| {
        let tokens = column(reading, Cell { statement, column: 0 });
        reading.body[statement].shape == RowShape::Fields(1)
            && words::are_words(&tokens, &[variable])
            && words::length_variable(&tokens, &[variable]).is_some()
    };
    let numbers_vertices = |statement: usize| {
        let is_rows_of_pairs = matches!(reading.body[statement].shape, RowShape::Fields(2..))
            && matches!(reading.body[statement].rows, Some(CountRule::Of(count, CountForm::Same)) if count > variable.field);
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
        Purpose::Size
    } else if counts.is_empty() {
        Purpose::Value
    } else {
        Purpose::Rows
    }
}

impl Describer<'_> {
    fn statement(&self, index: usize) -> Vec<Clause> {
        match self.reading.body[index].rows {
            None => self.line(index),
            Some(rows) => vec![self.block(index, rows)],
        }
    }

    fn variable(&self, field: Cell) -> Option<&NamedNumber> {
        self.variables.iter().find(|variable| variable.field == field)
    }

    /// The variables that come before `field`.
    fn before(&self, field: Cell) -> Vec<&NamedNumber> {
        self.variables.iter().filter(|variable| variable.field < field).collect()
    }

    /// Those of them that may bound a number there.
    fn limits(&self, field: Cell) -> Vec<&NamedNumber> {
        let mut limits = self.before(field);
        limits.retain(|_| self.detail == Strictness::Properties);
        limits
    }

    fn count(&self, count: CountRule) -> SyntaxNode {
        // A count that is no variable is on the row that it measures.
        let of = |field| name(self.variable(field).map_or(blocks::OWN_COUNT, |variable| &variable.name));
        match count {
            CountRule::Fixed(count) => number(count as i128),
            CountRule::Of(field, form) => form.write(of(field)),
            CountRule::Sum(a, b) => of(a).apply(Operator::Add, of(b)),
            CountRule::Product(a, b) => of(a).apply(Operator::Multiply, of(b)),
        }
    }
}
