//! Reads samples by a layout alone, to see that it fits and what each field holds.

use super::formula::term::Term;
use super::layout::{Layout, LayoutNode, LayoutScope};

/// What the samples have in one field.
#[derive(Debug, Clone, Default)]
pub struct FieldTokens {
    pub tokens: Vec<String>,
    /// A list of letters with no spaces between them.
    pub is_joined: bool,
}

impl FieldTokens {
    /// The least and the greatest, if all are integers as a spec writes them.
    pub fn integers(&self) -> Option<(i128, i128)> {
        let plain = |token: &String| token.parse::<i128>().ok().filter(|value| value.to_string() == *token);
        let values: Vec<i128> = self.tokens.iter().map(plain).collect::<Option<_>>()?;
        Some((values.iter().copied().min().unwrap_or(1), values.into_iter().max().unwrap_or(1)))
    }

    /// The most digits after the point, if all are numbers and some have a point.
    pub fn places(&self) -> Option<u32> {
        let is_number = |token: &String| token.parse::<f64>().is_ok() && !token.contains(char::is_alphabetic);
        let places = self.tokens.iter().filter_map(|token| Some(token.split_once('.')?.1.len() as u32));
        places.max().filter(|places| *places > 0 && self.tokens.iter().all(is_number))
    }

    pub fn lengths(&self) -> (i128, i128) {
        let lengths = || self.tokens.iter().map(|token| token.chars().count() as i128);
        (lengths().min().unwrap_or(1), lengths().max().unwrap_or(1))
    }
}

/// What each field holds, or the index of the first sample that does not fit.
pub fn observe(layout: &Layout, samples: &[&str]) -> Result<Vec<FieldTokens>, usize> {
    let mut seen = vec![FieldTokens::default(); layout.fields.len()];
    for (index, sample) in samples.iter().enumerate() {
        let lines: Vec<&str> = sample.trim_end().lines().collect();
        let (values, indices) = (vec![None; seen.len()], vec![0; layout.scopes.len()]);
        let mut reader =
            SampleReader { layout, lines: &lines, values, indices, seen: &mut seen, spare_lines: 4 };
        reader.nodes(&layout.nodes).filter(|()| reader.lines.is_empty()).ok_or(index)?;
    }
    Ok(seen)
}

struct SampleReader<'a> {
    layout: &'a Layout,
    lines: &'a [&'a str],
    values: Vec<Option<i128>>,
    indices: Vec<i128>,
    seen: &'a mut [FieldTokens],
    /// Empty lists at the end of a sample have lost their lines.
    spare_lines: usize,
}

impl<'a> SampleReader<'a> {
    fn value(&self, term: &Term) -> Option<i128> {
        let known = term.replace(&|part| match *part {
            Term::Field(field) => self.values[field].map(Term::Number),
            Term::Index(scope) => Some(Term::Number(self.indices[scope])),
            _ => None,
        });
        known.number()
    }

    fn next_line(&mut self) -> Option<Vec<&'a str>> {
        let Some((line, rest)) = self.lines.split_first() else {
            self.spare_lines = self.spare_lines.checked_sub(1)?;
            return Some(Vec::new());
        };
        self.lines = rest;
        Some(line.split_whitespace().collect())
    }

    fn nodes(&mut self, nodes: &[LayoutNode]) -> Option<()> {
        nodes.iter().try_for_each(|node| match node {
            LayoutNode::Line(fields) => self.line(fields),
            LayoutNode::Loop(scope, body) => self.passes(*scope, body).filter(|()| !body.is_empty()),
            LayoutNode::Either(kinds) => {
                let word = self.lines.first()?.split_whitespace().next();
                self.line(&kinds.iter().find(|kind| self.layout.kind_of(kind.1[0]) == word)?.1)
            }
        })
    }

    fn passes(&mut self, scope: usize, body: &[LayoutNode]) -> Option<()> {
        let (from, to) = match &self.layout.scopes[scope] {
            LayoutScope::Cases(count) => {
                self.line(&[*count])?;
                (1, self.values[*count]?)
            }
            LayoutScope::Until(end) => {
                while self.lines.first().map(|line| line.trim()) != end.as_deref() {
                    let before = self.lines.len();
                    self.nodes(body).filter(|()| self.lines.len() < before)?;
                }
                self.lines = self.lines.get(1..).unwrap_or_default();
                return Some(());
            }
            _ => self.layout.range(scope).and_then(|(from, to)| self.value(from).zip(self.value(to)))?,
        };
        (from..=to).try_for_each(|index| {
            self.indices[scope] = index;
            let before = (self.lines.len(), self.spare_lines);
            self.nodes(body).filter(|()| (self.lines.len(), self.spare_lines) != before)
        })
    }

    fn line(&mut self, fields: &[usize]) -> Option<()> {
        let tokens = self.next_line()?;
        let mut rest = tokens.as_slice();
        for &field in fields {
            let mut count = match self.layout.list_of(field) {
                Some(scope) => usize::try_from(self.value(&self.layout.count(scope)?)?).ok()?,
                None => 1,
            };
            if count > rest.len() && rest.first()?.chars().count() == count {
                (self.seen[field].is_joined, count) = (true, 1);
            }
            let (own, after) = rest.split_at_checked(count)?;
            self.values[field] = own.first().and_then(|token| token.parse().ok());
            self.seen[field].tokens.extend(own.iter().map(|token| (*token).to_owned()));
            rest = after;
        }
        rest.is_empty().then_some(())
    }
}
