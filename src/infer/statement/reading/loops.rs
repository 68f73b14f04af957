//! A layout that is being built line by line, with the loops that are still open.

use super::choices::Choices;
use super::clause::{Described, renamed};
use super::items::{self, LineItem};
use crate::infer::statement::formula::term::{Name, Term};
use crate::infer::statement::layout::{LayoutNode, LayoutScope, Subscript};

/// How many fields are tried as a count that is not stated.
const MOST_COUNTS: usize = 3;

/// A loop that may get more lines. The outermost is the input itself.
#[derive(Default)]
pub struct OpenLoop {
    pub scope: Option<usize>,
    pub nodes: Vec<LayoutNode>,
    /// Its lines are told one by one, so the next is likely to be its own too.
    pub is_block: bool,
    /// The field that counts its passes, if they are tests. Those take all further lines.
    pub tests: Option<usize>,
}

/// What lines that were announced and never described may be.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Undescribed {
    ToldLater,
    OneItemEach,
    BlocksOfWhatFollows,
}

pub struct LineBuilder<'p, 'c> {
    pub done: Described<'p>,
    pub open: Vec<OpenLoop>,
    /// The number of lines that were announced, and not yet described.
    pub announced: Option<Term>,
    /// The fields of the latest line.
    pub topic: Vec<usize>,
    pub has_tests: bool,
    pub choices: &'c mut Choices,
}

impl LineBuilder<'_, '_> {
    pub fn path(&self) -> Vec<usize> {
        self.open.iter().filter_map(|open| open.scope).collect()
    }

    /// A count in terms of the fields so far. A name that none of them has may be that of one with no name.
    fn resolve(&mut self, count: &Term, path: &[usize]) -> Option<Term> {
        let Described { layout, reused, .. } = &mut self.done;
        let count = count.replace(&|part| match part {
            _ if *part == Term::name("i", &[]) && !layout.has("i") => {
                path.iter().rfind(|&&scope| layout.is_rows(scope)).map(|&scope| Term::Index(scope))
            }
            Term::Name(name) => Some(Term::Name(Name { base: renamed(&name.base, reused), ..name.clone() })),
            _ => None,
        });
        for name in layout.split_names(&count).names() {
            let is_free = |&field: &usize| {
                items::is_unnamed(layout, field) && path.starts_with(&layout.fields[field].path)
            };
            let free: Vec<usize> = (0..layout.fields.len()).filter(is_free).collect();
            if layout.resolve_count(&Term::Name(name.clone()), path).is_none() && !free.is_empty() {
                items::give_name(layout, self.choices.among(&free), name);
            }
        }
        layout.resolve_count(&count, path)
    }

    pub fn announce(&mut self, count: Term) -> Option<()> {
        // "Then `2t` lines follow" only says that the tests do.
        let mut tests =
            self.open.iter().filter_map(|open| open.tests).map(|field| &self.done.layout.fields[field].base);
        if tests.any(|base| count.names().iter().any(|name| name.base == *base)) {
            return Some(());
        }
        if self.announced.as_ref().is_some_and(|earlier| *earlier != count) {
            self.settle_announced()?;
        }
        self.announced = Some(count);
        Some(())
    }

    pub fn settle_announced(&mut self) -> Option<()> {
        use Undescribed::{BlocksOfWhatFollows, OneItemEach, ToldLater};
        let Some(count) = self.announced.take() else { return Some(()) };
        match self.choices.among(&[ToldLater, OneItemEach, BlocksOfWhatFollows]) {
            ToldLater => {}
            OneItemEach => {
                self.open_rows(&count, false)?;
                self.topic = self.add_line(vec![LineItem::default()], false)?;
            }
            BlocksOfWhatFollows => self.open_rows(&count, true)?,
        }
        Some(())
    }

    /// Ends the loops that the next line is not in. `is_row` says that it was told as one of many.
    pub fn close_loops(&mut self, is_row: bool) {
        while let [.., OpenLoop { scope: Some(_), is_block, tests: None, nodes }] = &self.open[..] {
            if nodes.is_empty() || self.choices.whether(*is_block || is_row) {
                return;
            }
            self.close();
        }
    }

    pub fn close(&mut self) {
        if let (Some(OpenLoop { scope: Some(scope), nodes, .. }), Some(outer)) =
            (self.open.pop(), self.open.last_mut())
        {
            outer.nodes.push(LayoutNode::Loop(scope, nodes));
        }
    }

    pub fn open_rows(&mut self, count: &Term, is_block: bool) -> Option<()> {
        self.close_loops(false);
        let count = self.resolve(count, &self.path())?;
        let scope = Some(self.done.layout.add_scope(LayoutScope::Rows(Term::Number(1), count)));
        self.open.push(OpenLoop { scope, is_block, ..OpenLoop::default() });
        Some(())
    }

    /// The field that has the name of `item` already.
    pub fn namesake(&self, item: &LineItem) -> Option<usize> {
        let name = item.name.as_ref()?;
        let base = renamed(&name.base, &self.done.reused);
        self.done.layout.fields.iter().rposition(|field| {
            let mut pairs = field.subscripts.iter().zip(&name.subscripts);
            let is_single = |name: &String| name.parse::<u8>().is_ok();
            field.base == base
                && !(field.subscripts.is_empty()
                    && (item.range.is_some() || name.subscripts.iter().any(is_single)))
                && pairs.all(|(own, other)| !matches!(own, Subscript::Fixed(own) if own != other))
        })
    }

    /// Most likely none. Or else one of the latest single fields, plus one of `offsets`.
    pub fn unstated_count(&mut self, offsets: &[i128]) -> Option<Term> {
        let (layout, path) = (&self.done.layout, self.path());
        let is_single = |&field: &usize| {
            path.starts_with(&layout.fields[field].path)
                && !layout.scopes.contains(&LayoutScope::Cases(field))
        };
        let singles = (0..layout.fields.len()).rev().filter(is_single).take(MOST_COUNTS);
        let options = singles.flat_map(|field| offsets.iter().map(move |offset| Some((field, *offset))));
        let (field, offset) = self.choices.among(&[None].into_iter().chain(options).collect::<Vec<_>>())?;
        self.done.unstated_counts.push(field);
        Some(Term::Field(field).plus(offset))
    }

    /// Forgets the latest line.
    pub fn take_back_line(&mut self) -> Option<()> {
        let LayoutNode::Line(fields) = self.open.last_mut()?.nodes.pop()? else { return None };
        let first = *fields.first()?;
        self.done.layout.fields.truncate(first);
        self.done.unstated_counts.retain(|&field| field < first);
        self.done.clauses.iter_mut().for_each(|clause| clause.topic.retain(|&field| field < first));
        self.topic.clear();
        Some(())
    }

    /// Adds a line or, if `is_spread`, a line for each of its items and for each element of its lists.
    pub fn add_line(&mut self, all: Vec<LineItem>, is_spread: bool) -> Option<Vec<usize>> {
        let path = self.path();
        let fields: Vec<usize> =
            all.into_iter().map(|item| self.add_field(item, &path, is_spread)).collect::<Option<_>>()?;
        let layout = &self.done.layout;
        let alone = |&field: &usize| match layout.fields[field].path.get(path.len()) {
            Some(&scope) => LayoutNode::Loop(scope, vec![LayoutNode::Line(vec![field])]),
            None => LayoutNode::Line(vec![field]),
        };
        let nodes = &mut self.open.last_mut()?.nodes;
        match nodes.last_mut() {
            _ if is_spread => nodes.extend(fields.iter().map(alone)),
            Some(LayoutNode::Line(earlier)) if self.choices.whether(false) => earlier.extend(&fields),
            _ => nodes.push(LayoutNode::Line(fields.clone())),
        }
        Some(fields)
    }

    pub fn add_field(&mut self, item: LineItem, path: &[usize], is_spread: bool) -> Option<usize> {
        let mut path = path.to_vec();
        if let Some((from, to)) = &item.range {
            let scope = if is_spread { LayoutScope::Rows } else { LayoutScope::List };
            let scope = scope(self.resolve(from, &path)?, self.resolve(to, &path)?);
            path.push(self.done.layout.add_scope(scope));
        }
        let is_reused = self.namesake(&item).is_some_and(|field| self.done.layout.kind_of(field).is_none());
        let Described { layout, reused, .. } = &mut self.done;
        let name = item.name.unwrap_or_else(|| items::stand_in(layout));
        if is_reused {
            reused.push((name.base.clone(), format!("{}'", renamed(&name.base, reused))));
        }
        let field =
            layout.add_field(&renamed(&name.base, reused), items::subscripts(&name, layout, &path), &path);
        layout.fields[field].is_rest_of_line = item.has_spaces;
        Some(field)
    }

    /// If the latest line is the first and a field of it counts the tests, all that follows is one of them.
    pub fn open_tests(&mut self) {
        let (layout, fields) = (&mut self.done.layout, &self.topic);
        if fields.first() != Some(&0) || fields.iter().any(|&field| !layout.fields[field].path.is_empty()) {
            return;
        }
        let may_count = fields.iter().filter(|_| self.has_tests || fields.len() == 1);
        let mut options: Vec<Option<usize>> = may_count.copied().map(Some).collect();
        options.insert(if self.has_tests { options.len() } else { 0 }, None);
        let Some(count) = self.choices.among(&options) else { return };
        let scope = layout.add_scope(match fields[..] {
            [_] => LayoutScope::Cases(count),
            _ => LayoutScope::Rows(Term::Number(1), Term::Field(count)),
        });
        if fields.len() == 1 {
            self.open[0].nodes.clear();
        }
        self.open.push(OpenLoop { scope: Some(scope), tests: Some(count), ..OpenLoop::default() });
    }
}
