//! A model as the tree of a spec.

mod items;
mod state;
mod writer;

use self::items::{alphabet, pass_name};
use self::writer::ModelWriter;
use super::formula::term::{Function, Term};
use super::layout::{LayoutNode, LayoutScope};
use super::model::figures::{Figure, Figures};
use super::model::{Model, PlacedRule};
use crate::spec::tree::build::{block, call, inline, name, number, option, repeat, text};
use crate::spec::tree::{Body, Clause};

pub fn tree(model: &Model, figures: &Figures) -> Body {
    block(ModelWriter::new(model, figures).nodes(&model.layout.nodes, &[]))
}

impl ModelWriter<'_> {
    fn nodes(&self, nodes: &[LayoutNode], path: &[usize]) -> Vec<Clause> {
        let mut clauses = self.start_sets(path);
        for node in nodes {
            let mut fields = node.fields();
            match node {
                LayoutNode::Line(fields) => {
                    clauses.push(self.line(fields));
                    self.add_to_sets(fields, &mut clauses);
                }
                LayoutNode::Either(kinds) => {
                    let branch = |(scope, fields): &(usize, Vec<usize>)| {
                        let mut branch =
                            self.nodes(&[LayoutNode::Line(fields.clone())], &[path, &[*scope]].concat());
                        self.change_state(fields, &mut branch);
                        block(branch)
                    };
                    clauses.push(Clause::Either(kinds.iter().map(branch).collect()));
                }
                LayoutNode::Loop(scope, body) => {
                    if body.iter().any(|node| matches!(node, LayoutNode::Either(_))) {
                        clauses.extend(self.start_state());
                    }
                    let clause = self.repeat(*scope, body, &fields, &[path, &[*scope]].concat());
                    let is_separated = self.model.layout.separated.contains(scope);
                    clauses.push(if is_separated { Clause::Separated(clause.into()) } else { clause });
                    if let LayoutScope::Cases(count) = self.model.layout.scopes[*scope] {
                        fields.push(count);
                    }
                }
            }
            clauses.extend(self.rules(&fields, path));
        }
        clauses
    }

    /// The rules of the scopes `path` that end with one of `fields`.
    fn rules(&self, fields: &[usize], path: &[usize]) -> Vec<Clause> {
        let mut rules: Vec<&PlacedRule> = Vec::new();
        for rule in self.model.rules.iter().filter(|rule| rule.home == path && fields.contains(&rule.last)) {
            if rules.iter().all(|earlier| earlier.condition != rule.condition) {
                rules.push(rule);
            }
        }
        let wrap = |inner, (pass, [from, to]): (usize, &[Term; 2])| {
            repeat(self.term(from).to(self.term(to)).indexed(&pass_name(pass)), vec![inner])
        };
        let clause = |rule: &PlacedRule| {
            rule.over.iter().enumerate().rfold(Clause::Require(self.term(&rule.condition)), wrap)
        };
        rules.into_iter().map(clause).collect()
    }

    /// The loop `scope`, which is the last of `path`, and has `fields` in its `body`.
    fn repeat(&self, scope: usize, body: &[LayoutNode], fields: &[usize], path: &[usize]) -> Clause {
        let (model, count) = (self.model, self.count(scope));
        let (by_rows, column_rules) = self.column_rules(scope, fields, path);
        match self.figures.found.iter().find(|found| found.0 == scope).map(|found| &found.1) {
            Some(Figure::Graph { vertices, is_tree, options, has_rules }) => {
                let sizes = [self.term(vertices)].into_iter().chain((!is_tree).then_some(count));
                let call = call(if *is_tree { "tree" } else { "graph" }, sizes.chain(options.clone()));
                let mut rest = Vec::from_iter((fields.len() > 2).then(|| self.line(&fields[2..])));
                if *has_rules {
                    rest.extend(self.rules(fields, path).into_iter().chain(column_rules));
                }
                let ends = has_rules.then(|| [0, 1].map(|end| self.names[fields[end]].as_str().into()));
                let body = (!rest.is_empty()).then(|| if *has_rules { block(rest) } else { inline(rest) });
                Clause::Edges { call, ends, body }
            }
            Some(Figure::Polygon { low, high, options }) => Clause::Rows(call(
                "polygon",
                [&[count, number(*low).to(number(*high))], &options[..]].concat(),
            )),
            Some(Figure::Grid { columns }) => {
                let column = &model.columns[fields[0]];
                let plain =
                    column.letters.as_deref().unwrap_or_default().replace(|it| column.once.contains(it), "");
                let once = (!column.once.is_empty()).then(|| option("once", alphabet(&column.once)));
                Clause::Rows(call(
                    "grid",
                    [count, self.term(columns), alphabet(&plain)].into_iter().chain(once),
                ))
            }
            None => {
                let body = block([self.nodes(body, path), column_rules].concat());
                match &model.layout.scopes[scope] {
                    LayoutScope::Cases(count) => {
                        Clause::Cases(self.range(*count).named(&self.names[*count]), body)
                    }
                    LayoutScope::Until(line) => {
                        Clause::Until(line.as_deref().map_or(name("eof"), text), body)
                    }
                    _ => Clause::Repeat { length: self.passes(scope), distinct: by_rows, body },
                }
            }
        }
    }

    /// Whether the passes of a loop are distinct as whole rows, and the `sorted` and `distinct` for its columns.
    fn column_rules(&self, scope: usize, fields: &[usize], path: &[usize]) -> (bool, Vec<Clause>) {
        let model = self.model;
        let own = |field: &usize| model.layout.fields[*field].path == path;
        let mut distinct: Vec<&Vec<usize>> =
            model.distinct.iter().filter(|distinct| own(&distinct[0])).collect();
        distinct.sort();
        distinct.dedup();
        let by_rows = model.distinct_loops.contains(&scope)
            || distinct.iter().any(|distinct| *distinct == fields)
                && fields.iter().any(|&field| model.is_text(field));
        distinct.retain(|distinct| !by_rows || *distinct != fields);
        let value = |&field: &usize| match model.is_text(field) {
            true => self.term(&Term::Field(field).call(Function::Text)),
            false => name(&self.names[field]),
        };
        let sorted = fields.iter().filter(|field| own(field) && model.columns[**field].is_sorted);
        let sorted = sorted.map(|&field| {
            let own = name(&self.names[field]);
            Clause::Sorted(if model.columns[field].is_falling { own.negated() } else { own })
        });
        let distinct =
            distinct.into_iter().map(|distinct| Clause::Distinct(distinct.iter().map(value).collect()));
        let same = fields.iter().filter(|field| own(field) && model.columns[**field].is_same);
        let same = same.map(|&field| Clause::Same(self.term(&Term::Field(field))));
        (by_rows, sorted.chain(distinct).chain(same).collect())
    }
}
