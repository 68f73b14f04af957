//! Reads samples by a layout alone, to see that it fits and what each field holds.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::formula::term::Term;
use super::layout::{Layout, LayoutNode, LayoutScope};
use super::pattern::re;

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

    /// Their form, if all are times of day.
    pub fn time_form(&self) -> Option<&'static str> {
        let is_time = |token: &String| re!(r"^([01]\d|2[0-3])(:[0-5]\d){1,2}$").is_match(token);
        let fits = |form: &&str| self.lengths() == (form.len() as i128, form.len() as i128);
        ["hh:mm", "hh:mm:ss"].into_iter().find(fits).filter(|_| self.tokens.iter().all(is_time))
    }

    pub fn lengths(&self) -> (i128, i128) {
        let lengths = || self.tokens.iter().map(|token| token.chars().count() as i128);
        (lengths().min().unwrap_or(1), lengths().max().unwrap_or(1))
    }
}

/// What each field holds, or the index of the first sample that does not fit.
/// `layout` gains a blank line wherever the samples always have one.
pub fn observe(layout: &mut Layout, samples: &[&str]) -> Result<Vec<FieldTokens>, usize> {
    let mut most_added = layout.fields.len() + layout.scopes.len();
    loop {
        let mut seen = vec![FieldTokens::default(); layout.fields.len()];
        let (mut gaps, mut has_surplus) = (BTreeMap::new(), None);
        for (index, sample) in samples.iter().enumerate() {
            let lines: Vec<&str> = sample.trim_end().lines().collect();
            let mut reader = SampleReader {
                layout,
                lines: &lines,
                values: vec![None; seen.len()],
                indices: vec![0; layout.scopes.len()],
                seen: &mut seen,
                spare_lines: 4,
                gaps: &mut gaps,
                has_surplus: false,
            };
            reader.nodes(&layout.nodes, None).filter(|()| reader.lines.is_empty()).ok_or(index)?;
            has_surplus = has_surplus.or(reader.has_surplus.then_some(index));
        }
        let Some(index) = has_surplus else { return Ok(seen) };
        most_added = most_added.checked_sub(1).ok_or(index)?;
        // Of the gaps that account for as many blank lines, the outermost.
        let always = gaps.into_iter().filter_map(|(gap, blanks)| Some((gap, blanks?)));
        match always.min_by_key(|(_, blanks)| Reverse(*blanks)).ok_or(index)?.0 {
            (Some(scope), None) => layout.separated.push(scope),
            (scope, place) => add_blank_line(&mut layout.nodes, scope, place.unwrap_or(0)),
        }
    }
}

/// Where a blank line may be: in a loop or in none, and before the node with this index or else between passes.
type Gap = (Option<usize>, Option<usize>);

fn add_blank_line(nodes: &mut Vec<LayoutNode>, scope: Option<usize>, place: usize) {
    if scope.is_none() {
        return nodes.insert(place, LayoutNode::Line(Vec::new()));
    }
    for node in nodes {
        if let LayoutNode::Loop(own, body) = node {
            add_blank_line(body, scope.filter(|scope| scope != own), place);
        }
    }
}

struct SampleReader<'a> {
    layout: &'a Layout,
    lines: &'a [&'a str],
    values: Vec<Option<i128>>,
    indices: Vec<i128>,
    seen: &'a mut [FieldTokens],
    /// Empty lists at the end of a sample have lost their lines.
    spare_lines: usize,
    /// How often each gap had a blank line, if it always did.
    gaps: &'a mut BTreeMap<Gap, Option<usize>>,
    /// A blank line that the layout does not have was passed over.
    has_surplus: bool,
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

    fn is_at_blank(&self) -> bool {
        self.lines.first().is_some_and(|line| line.trim().is_empty())
    }

    fn note(&mut self, gap: Gap) {
        let is_blank = self.is_at_blank();
        let blanks = self.gaps.entry(gap).or_insert(Some(0));
        *blanks = blanks.filter(|_| is_blank).map(|blanks| blanks + 1);
    }

    fn skip_blanks(&mut self) {
        while self.is_at_blank() {
            (self.lines, self.has_surplus) = (&self.lines[1..], true);
        }
    }

    fn nodes(&mut self, nodes: &[LayoutNode], scope: Option<usize>) -> Option<()> {
        nodes.iter().enumerate().try_for_each(|(place, node)| {
            if !matches!(node, LayoutNode::Line(fields) if fields.is_empty()) {
                self.note((scope, Some(place)));
            }
            match node {
                LayoutNode::Line(fields) => self.line(fields),
                LayoutNode::Loop(scope, body) => self.passes(*scope, body).filter(|()| !body.is_empty()),
                LayoutNode::Either(kinds) => {
                    self.skip_blanks();
                    let tokens: Vec<&str> = self.lines.first()?.split_whitespace().collect();
                    let is_told =
                        |(&field, token): (&usize, &&str)| self.layout.word_in(field) == Some(token);
                    self.line(&kinds.iter().find(|kind| kind.1.iter().zip(&tokens).any(is_told))?.1)
                }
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
                let all = self.lines.len();
                while self.lines.first().map(|line| line.trim()) != end.as_deref() {
                    let before = self.lines.len();
                    self.pass(scope, body, before == all).filter(|()| self.lines.len() < before)?;
                    if self.is_at_blank() && self.lines.get(1).map(|line| line.trim()) == end.as_deref() {
                        self.skip_blanks();
                    }
                }
                self.lines = self.lines.get(1..).unwrap_or_default();
                return Some(());
            }
            _ => self.layout.range(scope).and_then(|(from, to)| self.value(from).zip(self.value(to)))?,
        };
        (from..=to).try_for_each(|index| {
            self.indices[scope] = index;
            let before = (self.lines.len(), self.spare_lines);
            self.pass(scope, body, index == from).filter(|()| (self.lines.len(), self.spare_lines) != before)
        })
    }

    fn pass(&mut self, scope: usize, body: &[LayoutNode], is_first: bool) -> Option<()> {
        match self.layout.separated.contains(&scope) {
            _ if is_first => {}
            true => self.line(&[])?,
            false => self.note((Some(scope), None)),
        }
        self.nodes(body, Some(scope))?;
        // Only a terminator shows that the last pass has a blank line after it too.
        if matches!(self.layout.scopes[scope], LayoutScope::Until(Some(_))) {
            self.note((Some(scope), Some(body.len())));
        }
        Some(())
    }

    /// How many tokens `field` has here.
    fn width(&self, field: usize) -> Option<usize> {
        let Some(scope) = self.layout.list_of(field) else { return Some(1) };
        self.value(&self.layout.count(scope)?)?.try_into().ok()
    }

    fn line(&mut self, fields: &[usize]) -> Option<()> {
        if fields.first().is_some_and(|&first| self.width(first) != Some(0)) {
            self.skip_blanks();
        }
        let tokens = self.next_line()?;
        let mut rest = tokens.as_slice();
        for &field in fields {
            if self.layout.fields[field].is_rest_of_line {
                self.seen[field].tokens.push(std::mem::take(&mut rest).join(" "));
                continue;
            }
            let mut count = self.width(field)?;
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
