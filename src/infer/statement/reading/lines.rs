//! Layouts from prose: "Each of the next `m` lines contains two integers". Where the prose leaves something open, there
//! is a layout for each way, and the samples choose.

use super::choices::readings;
use super::clause::{Described, ParsedSentence, Parts, RuleClause};
use super::items::{self, LineItem};
use super::loops::{LineBuilder, OpenLoop};
use crate::infer::statement::formula::term::Term;
use crate::infer::statement::grammar::{self, Meaning, all_named};
use crate::infer::statement::layout::{LayoutNode, LayoutScope};

const MOST_FIELDS: usize = 100;

/// The layouts that the input section may mean, from the likeliest on.
pub fn layouts(parts: &Parts) -> impl Iterator<Item = Described<'_>> {
    let says = |head| parts.input.iter().any(|it| !all_named(&it.meanings, head).is_empty());
    // Tests that go on until some line are not likely to be counted too.
    let has_tests = says("tests") && !says("until");
    readings(move |choices| {
        let mut builder = LineBuilder {
            done: Described::default(),
            open: vec![OpenLoop::default()],
            announced: None,
            topic: Vec::new(),
            has_tests,
            choices,
        };
        parts.input.iter().try_for_each(|parsed| builder.sentence(parsed))?;
        builder.finish(parts)
    })
}

impl<'p> LineBuilder<'p, '_> {
    fn sentence(&mut self, of: &'p ParsedSentence) -> Option<()> {
        for meaning in &of.meanings {
            match meaning.head() {
                "rows" => self.announce(items::length(meaning.parts())?)?,
                "line" | "row" if meaning.named("item").next().is_some() => self.declare(of, meaning)?,
                "line" | "row" => self.add_clauses(of, meaning.parts(), &self.topic.clone(), false, None),
                "kind" => self.declare_kind(of, meaning)?,
                _ => self.add_clauses(of, std::slice::from_ref(meaning), &self.topic.clone(), false, None),
            }
        }
        self.name_fields(&self.topic.clone(), &of.meanings);
        // Rows may be told only by the bounds of what they hold.
        if self.announced.is_some() {
            let all = items::named_by_bounds(&of.meanings, &self.done.layout);
            if !all.is_empty() && self.choices.whether(true) {
                let count = self.announced.take()?;
                self.open_rows(&count, false)?;
                self.topic = self.add_line(all, false)?;
            }
        }
        (self.done.layout.fields.len() <= MOST_FIELDS).then_some(())
    }

    fn add_clauses(
        &mut self,
        of: &'p ParsedSentence,
        all: &'p [Meaning],
        topic: &[usize],
        declares: bool,
        kind: Option<&str>,
    ) {
        let (reused, kind) = (Some(self.done.reused.len()), kind.map(str::to_owned));
        let clause =
            |meaning| RuleClause { of, meaning, topic: topic.to_vec(), declares, kind: kind.clone(), reused };
        self.done.clauses.extend(all.iter().filter(|it| it.head() != "item").map(clause));
    }

    fn name_fields(&mut self, fields: &[usize], meanings: &[Meaning]) {
        if fields.iter().any(|&field| items::is_unnamed(&self.done.layout, field)) {
            let names = items::new_names(meanings, &self.done.layout);
            items::name_fields(&mut self.done.layout, fields, &names);
        }
    }

    fn groups(&mut self, line: &Meaning, in_rows: bool) -> Option<Vec<Vec<LineItem>>> {
        let groups =
            line.named("item").map(|item| items::items(item, &self.done.layout, in_rows, self.choices));
        let mut groups: Vec<Vec<LineItem>> = groups.collect::<Option<_>>()?;
        // "Two integers: `n`, the length, and `k`" counts the later items too.
        if let [first, others @ ..] = &mut groups[..]
            && !others.is_empty()
            && line.named("item").skip(1).all(|item| item.named("count").next().is_none())
            && let Some(named) = first.len().checked_sub(others.concat().len())
            && first[named..].iter().all(|item| item.name.is_none() && item.range.is_none())
            && self.choices.whether(named > 0)
        {
            first.truncate(named);
        }
        Some(groups)
    }

    fn declare(&mut self, of: &'p ParsedSentence, line: &'p Meaning) -> Option<()> {
        let (is_row, mut groups) = (line.head() == "row", self.groups(line, self.announced.is_some())?);
        let is_counted = !all_named(line.parts(), "count").is_empty();
        if let ([group], false) = (&mut groups[..], is_counted)
            && group.iter().all(|item| item.name.is_none())
        {
            let bounded = items::named_by_bounds(line.parts(), &self.done.layout);
            if bounded.len() > 1 && self.choices.whether(true) {
                *group = bounded;
            }
        }
        let mut all = groups.concat();
        let namesakes: Option<Vec<usize>> = all.iter().map(|item| self.namesake(item)).collect();
        if self.choices.whether(namesakes.is_some() && self.announced.is_none()) {
            self.add_item_clauses(of, line, &groups, &namesakes.unwrap_or_default(), None);
            return Some(());
        }
        // A line that was told with no names may be told again with them.
        let lacks_names = self.topic.iter().all(|&field| items::is_unnamed(&self.done.layout, field));
        if lacks_names && self.announced.is_none() && !self.topic.is_empty() && self.choices.whether(is_row) {
            self.take_back_line()?;
        }
        if is_row && self.announced.is_none() {
            self.announced = self.unstated_count(&[0, -1]);
        }
        // "Each test has two lines. The first line has …"
        match self.announced.take().filter(|count| self.choices.whether(is_row || count.number().is_none())) {
            Some(count) => self.open_rows(&count, !is_row)?,
            None => self.close_loops(is_row),
        }
        if let ([only], false) = (&mut all[..], is_counted)
            && only.range.is_none()
        {
            only.range = self.unstated_count(&[0]).map(|count| (Term::Number(1), count));
        }
        let may_spread = all.len() > 1 || all.iter().any(|item| item.range.is_some());
        let is_spread = may_spread && self.choices.whether(!all_named(line.parts(), "spread").is_empty());
        self.topic = self.add_line(all, is_spread)?;
        self.open_tests();
        self.add_item_clauses(of, line, &groups, &self.topic.clone(), None);
        Some(())
    }

    /// `fields` are those of the `groups`, in order.
    fn add_item_clauses(
        &mut self,
        of: &'p ParsedSentence,
        line: &'p Meaning,
        groups: &[Vec<LineItem>],
        fields: &[usize],
        kind: Option<&str>,
    ) {
        let (topic, mut rest) = (self.topic.clone(), fields);
        for (item, group) in line.named("item").zip(groups) {
            let (own, later) = rest.split_at_checked(group.len()).unwrap_or((&topic, &[]));
            self.name_fields(own, item.parts());
            self.add_clauses(of, item.parts(), own, true, kind);
            rest = later;
        }
        self.add_clauses(of, line.parts(), &topic, true, kind);
    }

    /// One kind of query: `1 l r`, or "if `t = 1`, two integers follow".
    fn declare_kind(&mut self, of: &'p ParsedSentence, kind: &'p Meaning) -> Option<()> {
        let form = kind.named("form").flat_map(Meaning::leaves).collect::<Vec<_>>().join(" ");
        let (word, names) =
            grammar::form(form.split_once('=').filter(|it| !it.0.is_empty()).map_or(&form, |it| it.1))?;
        let groups = self.groups(kind, false)?;
        let all = [items::listed(names)?, groups.concat()].concat();
        let is_among_kinds = matches!(self.open.last()?.nodes.last(), Some(LayoutNode::Either(_)));
        let is_restated = self.done.layout.kinds().contains(&word);
        let starts_kinds = |this: &mut Self| match this.announced {
            Some(_) => this.choices.whether(true),
            None => this.replaces_row(&all),
        };
        if is_restated || !is_among_kinds && !starts_kinds(self) {
            self.add_item_clauses(of, kind, &groups, &[], is_restated.then_some(word));
            return Some(());
        }
        if let Some(count) = self.announced.take() {
            self.open_rows(&count, false)?;
        }
        let scope = self.done.layout.add_scope(LayoutScope::Kind(word.to_owned()));
        let path = [self.path(), vec![scope]].concat();
        let first = self.done.layout.add_field("", Vec::new(), &path);
        self.topic = all.into_iter().map(|item| self.add_field(item, &path, false)).collect::<Option<_>>()?;
        let (nodes, fields) = (&mut self.open.last_mut()?.nodes, [&[first], &self.topic[..]].concat());
        match nodes.last_mut() {
            Some(LayoutNode::Either(kinds)) => kinds.push((scope, fields)),
            _ => nodes.push(LayoutNode::Either(vec![(scope, fields)])),
        }
        let own = self.topic[self.topic.len() - groups.concat().len()..].to_vec();
        self.add_item_clauses(of, kind, &groups, &own, Some(word));
        Some(())
    }

    /// Whether kinds of query take the place of the rows that were told last, as they do if they have fields of their own.
    fn replaces_row(&mut self, all: &[LineItem]) -> bool {
        let is_row = matches!(self.open.last(), Some(OpenLoop { scope: Some(_), tests: None, .. }));
        let has_own =
            all.iter().any(|item| self.namesake(item).is_none()) || self.topic.len() == 1 && !all.is_empty();
        is_row && self.choices.whether(has_own) && self.take_back_line().is_some()
    }

    fn finish(mut self, parts: &'p Parts) -> Option<Described<'p>> {
        // The queries may be "as described above".
        if self.announced.is_some() && self.done.layout.kinds().is_empty() {
            for of in &parts.story {
                all_named(&of.meanings, "kind")
                    .into_iter()
                    .try_for_each(|kind| self.declare_kind(of, kind))?;
            }
        }
        self.settle_announced()?;
        self.open.iter().all(|open| !open.nodes.is_empty() || open.scope.is_none()).then_some(())?;
        let is_counted = self.open.iter().any(|open| open.tests.is_some());
        while self.open.len() > 1 {
            self.close();
        }
        let layout = &mut self.done.layout;
        let fields: Vec<usize> =
            (0..layout.fields.len()).filter(|&field| items::is_unnamed(layout, field)).collect();
        if fields.len() == 1 {
            let bounds: Vec<Meaning> = parts.constraints.iter().flat_map(|it| it.meanings.clone()).collect();
            items::name_fields(layout, &fields, &items::new_names(&bounds, layout));
        }
        layout.nodes = self.open.pop().filter(|all| !all.nodes.is_empty())?.nodes;
        let end = parts.input.iter().find_map(|it| all_named(&it.meanings, "until").pop());
        if !is_counted && (end.is_some() || self.has_tests) && self.choices.whether(end.is_some()) {
            let words = end
                .iter()
                .flat_map(|end| end.leaves())
                .flat_map(|it| it.split([' ', ',']))
                .filter(|it| !it.is_empty());
            let line = words.collect::<Vec<_>>().join(" ");
            let scope = layout.add_scope(LayoutScope::Until(Some(line).filter(|line| !line.is_empty())));
            layout.fields.iter_mut().for_each(|field| field.path.insert(0, scope));
            layout.nodes = vec![LayoutNode::Loop(scope, std::mem::take(&mut layout.nodes))];
        }
        Some(self.done)
    }
}
