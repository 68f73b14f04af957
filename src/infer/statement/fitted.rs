//! The layouts that fit the samples, in the form that a statement's take. Their fields have no names of its yet.

use std::collections::{BTreeMap, BTreeSet};

use super::formula::term::Term;
use super::layout::{Layout, LayoutNode, LayoutScope, Subscript};
use crate::infer::samples::layout::{Cell, CountForm, CountRule, FittedLayout, Framing, RowShape};
use crate::infer::samples::{self, SampleInput};

const MOST_FIELDS: usize = 40;

/// The few shortest, each with its cost.
pub fn layouts(samples: &[SampleInput]) -> Vec<(Layout, f64)> {
    samples::shortest_layouts(samples, |fitted| {
        let mut builder = FittedBuilder { fitted, layout: Layout::default(), cells: BTreeMap::new() };
        let tests = match &fitted.frame {
            Framing::Single => None,
            Framing::Counted => Some(LayoutScope::Cases(builder.field(&[]))),
            Framing::Until(end) => Some(LayoutScope::Until(Some(end.clone()))),
            Framing::UntilEof => Some(LayoutScope::Until(None)),
        };
        let path = Vec::from_iter(tests.map(|scope| builder.layout.add_scope(scope)));
        let nodes = (0..fitted.body.len()).map(|part| builder.part(part, &path)).collect::<Option<_>>()?;
        let nodes = if let [scope] = path[..] { vec![LayoutNode::Loop(scope, nodes)] } else { nodes };
        Some(Layout { nodes, ..builder.layout }).filter(|layout| layout.fields.len() <= MOST_FIELDS)
    })
}

struct FittedBuilder<'a> {
    fitted: &'a FittedLayout<'a>,
    layout: Layout,
    cells: BTreeMap<Cell, usize>,
}

impl FittedBuilder<'_> {
    fn field(&mut self, path: &[usize]) -> usize {
        let field =
            self.layout.add_field(&format!("value{}", self.layout.fields.len() + 1), Vec::new(), path);
        if self.layout.kind_of(field).is_none() {
            self.layout.fields[field].subscripts =
                self.layout.loops(field).into_iter().map(Subscript::Index).collect();
        }
        field
    }

    fn list(&mut self, length: Term, path: &[usize]) -> usize {
        let scope = self.layout.add_scope(LayoutScope::List(Term::Number(1), length));
        self.field(&[path, &[scope]].concat())
    }

    fn count(&self, count: CountRule) -> Option<Term> {
        let of = |cell| self.cells.get(&cell).copied().map(Term::Field);
        Some(match count {
            CountRule::Fixed(count) => Term::Number(count as i128),
            CountRule::Sum(one, other) => of(one)?.with('+', of(other)?),
            CountRule::Product(one, other) => of(one)?.with('*', of(other)?),
            CountRule::Of(cell, form) => match (form, of(cell)?) {
                (CountForm::Same, n) => n,
                (CountForm::OneLess, n) => n.plus(-1),
                (CountForm::OneMore, n) => n.plus(1),
                (CountForm::Double, n) => Term::Number(2).with('*', n),
                (CountForm::Square, n) => n.clone().with('*', n),
                (CountForm::Pairs, n) => n.clone().with('*', n.plus(-1)).with('/', Term::Number(2)),
                (CountForm::PowerOfTwo, n) => Term::Number(2).with('^', n),
            },
        })
    }

    fn part(&mut self, part: usize, path: &[usize]) -> Option<LayoutNode> {
        let Some(rows) = self.fitted.body[part].rows else { return self.row(part, path)?.pop() };
        let scope = self.layout.add_scope(LayoutScope::Rows(Term::Number(1), self.count(rows)?));
        Some(LayoutNode::Loop(scope, self.row(part, &[path, &[scope]].concat())?))
    }

    fn cells(&mut self, statement: usize, count: usize, path: &[usize]) -> Vec<usize> {
        let fields: Vec<usize> = (0..count).map(|_| self.field(path)).collect();
        self.cells
            .extend(fields.iter().enumerate().map(|(column, &field)| (Cell { statement, column }, field)));
        fields
    }

    fn row(&mut self, part: usize, path: &[usize]) -> Option<Vec<LayoutNode>> {
        let line = match self.fitted.body[part].shape {
            RowShape::Fields(count) => self.cells(part, count, path),
            RowShape::List { before, length } => {
                [self.cells(part, before, path), vec![self.list(self.count(length)?, path)]].concat()
            }
            RowShape::Triangle => vec![self.list(Term::Index(*path.last()?), path)],
            RowShape::Announced => {
                let count = self.field(path);
                let list = self.list(Term::Field(count), path);
                return Some(vec![LayoutNode::Line(vec![count]), LayoutNode::Line(vec![list])]);
            }
            RowShape::Tagged => {
                let kinds: BTreeSet<_> = self.fitted.rows(part).map(|(_, row)| (row[0], row.len())).collect();
                let kind = |(word, width): (&str, usize)| {
                    let scope = self.layout.add_scope(LayoutScope::Kind(word.to_owned()));
                    let path = [path, &[scope]].concat();
                    let word = self.layout.add_field("", Vec::new(), &path);
                    (scope, [word].into_iter().chain((1..width).map(|_| self.field(&path))).collect())
                };
                return Some(vec![LayoutNode::Either(kinds.into_iter().map(kind).collect())]);
            }
            RowShape::Ragged => return None,
        };
        Some(vec![LayoutNode::Line(line)])
    }
}
