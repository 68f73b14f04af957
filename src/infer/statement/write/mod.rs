//! A model as the text of a spec.

mod state;
mod term;
mod writer;

use self::state::store_name;
use self::writer::Writer;
use crate::infer::statement::model::figures::{Figure, Figures};
use crate::infer::statement::layout::{Node, Scope};
use crate::infer::statement::literal::{alphabet, decimal, number, quoted};
use crate::infer::statement::model::{Form, Model, Rule};
use crate::infer::statement::formula::term::{Function, Term};

pub fn spec(model: &Model, figures: &Figures) -> String {
    let mut writer = Writer::new(model, figures);
    writer.start_sets();
    writer.nodes(&model.layout.nodes, &[]);
    writer.text
}

impl Writer<'_> {
    /// Whether any bound, count or rule uses `part`.
    fn is_used(&self, part: &Term) -> bool {
        let model = self.model;
        let bounds = model.columns.iter().flat_map(|column| column.lows.iter().chain(&column.highs));
        let ranges = (0..model.layout.scopes.len())
            .filter_map(|scope| model.layout.range(scope))
            .flat_map(<[_; 2]>::from);
        bounds
            .chain(ranges)
            .chain(model.rules.iter().flat_map(|rule| rule.over.iter().flatten().chain([&rule.condition])))
            .any(|term| term.parts().contains(&part))
    }

    /// How often a loop goes round.
    fn passes(&self, scope: usize) -> String {
        let layout = self.model.layout;
        match layout.range(scope) {
            Some((from, to)) if self.is_used(&Term::Index(scope)) => {
                format!("{} in {}..{}", self.index(scope), self.term(from), self.term(to))
            }
            _ => self.count(scope),
        }
    }

    fn count(&self, scope: usize) -> String {
        self.model.layout.count(scope).map(|count| self.term(&count)).unwrap_or_default()
    }

    fn nodes(&mut self, nodes: &[Node], path: &[usize]) {
        let depth = path.len();
        for node in nodes {
            match node {
                Node::Line(fields) => {
                    self.put(depth, &self.items(fields));
                    self.add_to_sets(fields, depth);
                }
                Node::Either(kinds) => {
                    for (index, (scope, fields)) in kinds.iter().enumerate() {
                        self.put(depth, if index == 0 { "either {" } else { "} or {" });
                        self.nodes(&[Node::Line(fields.clone())], &[path, &[*scope]].concat());
                        self.change_state(fields, depth + 1);
                    }
                    self.put(depth, "}");
                }
                Node::Loop(scope, body) => self.repeat(*scope, body, path),
            }
            let mut fields = node.fields();
            if let Node::Loop(scope, _) = node
                && let Scope::Cases(count) = self.model.layout.scopes[*scope]
            {
                fields.push(count);
            }
            self.rules(&fields, path);
        }
    }

    /// The rules of the scopes `path` that end with one of `fields`.
    fn rules(&mut self, fields: &[usize], path: &[usize]) {
        let mut written = Vec::new();
        for rule in self.model.rules.iter().filter(|rule| rule.home == path && fields.contains(&rule.last)) {
            if !written.contains(&&rule.condition) {
                self.put(path.len(), &self.rule(rule));
                written.push(&rule.condition);
            }
        }
    }

    fn rule(&self, rule: &Rule) -> String {
        let wrap = |inner, (pass, [from, to]): (usize, &[Term; 2])| {
            let [index, from, to] = [&Term::Pass(pass), from, to].map(|term| self.term(term));
            format!("repeat {index} in {from}..{to} {{ {inner} }}")
        };
        rule.over.iter().enumerate().rev().fold(format!("require {}", self.term(&rule.condition)), wrap)
    }

    fn repeat(&mut self, scope: usize, body: &[Node], path: &[usize]) {
        let (model, depth) = (self.model, path.len());
        let fields: Vec<usize> = body.iter().flat_map(Node::fields).collect();
        let graph = match self.figures.found.iter().find(|found| found.0 == scope) {
            Some((_, graph @ Figure::Graph { has_rules: true, .. })) => {
                Some(self.figure(graph, scope, &fields))
            }
            Some((_, figure)) => return self.put(depth, &self.figure(figure, scope, &fields)),
            None => None,
        };
        if body.iter().any(|node| matches!(node, Node::Either(_))) {
            self.start_state(depth);
        }
        let path = [path, &[scope]].concat();
        let own = |field: &usize| model.layout.fields[*field].path == path;
        let mut distinct: Vec<&Vec<usize>> =
            model.distinct.iter().filter(|distinct| own(&distinct[0])).collect();
        distinct.sort();
        distinct.dedup();
        let by_rows = model.distinct_loops.contains(&scope)
            || distinct
                .iter()
                .any(|distinct| distinct.iter().any(|&field| model.is_text(field)) && **distinct == fields);
        let head = match &model.layout.scopes[scope] {
            Scope::Cases(count) => format!("cases {}: {}", self.names[*count], self.range(*count)),
            Scope::Until(Some(line)) => format!("cases until {}", quoted(line)),
            Scope::Until(None) => "cases until eof".into(),
            _ => format!("repeat {}{}", self.passes(scope), if by_rows { " distinct" } else { "" }),
        };
        self.put(depth, &format!("{} {{", graph.as_ref().unwrap_or(&head)));
        let empty = self.text.len();
        if graph.is_some() {
            if fields.len() > 2 {
                self.put(depth + 1, &self.items(&fields[2..]));
            }
            self.rules(&fields, &path);
        } else {
            self.nodes(body, &path);
        }
        for &field in fields.iter().filter(|field| own(field) && model.columns[**field].is_sorted) {
            self.put(depth + 1, &format!("sorted {}", self.names[field]));
        }
        for distinct in distinct.into_iter().filter(|distinct| !by_rows || **distinct != fields) {
            let value = |&field: &usize| match model.is_text(field) {
                true => self.term(&Term::Field(field).call(Function::Text)),
                false => self.names[field].clone(),
            };
            let names: Vec<String> = distinct.iter().map(value).collect();
            self.put(depth + 1, &format!("distinct {}", names.join(", ")));
        }
        if self.text.len() == empty {
            self.text.replace_range(empty - " {\n".len().., "\n");
        } else {
            self.put(depth, "}");
        }
    }

    fn figure(&self, figure: &Figure, scope: usize, fields: &[usize]) -> String {
        let listed = |options: &[&str]| options.iter().flat_map(|option| [", ", option]).collect::<String>();
        let count = self.count(scope);
        match figure {
            Figure::Graph { vertices, is_tree, options, degree, has_rules } => {
                let (vertices, mut options) = (self.term(vertices), listed(options));
                options.extend(degree.map(|degree| format!(", degree {degree}")));
                let head = if *is_tree {
                    format!("tree({vertices}{options})")
                } else {
                    format!("graph({vertices}, {count}{options})")
                };
                match fields {
                    [u, v, ..] if *has_rules => format!("{head} as {}, {}", self.names[*u], self.names[*v]),
                    [_, _, items @ ..] if !items.is_empty() => format!("{head} {{ {} }}", self.items(items)),
                    _ => head,
                }
            }
            Figure::Polygon { low, high, options } => {
                format!("polygon({count}, {}..{}{})", number(*low), number(*high), listed(options))
            }
            Figure::Grid { columns } => {
                let column = &self.model.columns[fields[0]];
                let plain = column
                    .letters
                    .as_deref()
                    .unwrap_or_default()
                    .replace(|letter| column.once.contains(letter), "");
                let once = if column.once.is_empty() {
                    String::new()
                } else {
                    format!(", once {}", alphabet(&column.once))
                };
                format!("grid({count}, {}, {}{once})", self.term(columns), alphabet(&plain))
            }
        }
    }

    fn items(&self, fields: &[usize]) -> String {
        fields.iter().map(|&field| self.item(field)).collect::<Vec<_>>().join(", ")
    }

    fn item(&self, field: usize) -> String {
        let (model, name) = (self.model, &self.names[field]);
        let column = &model.columns[field];
        if let (Some(word), true) = (model.layout.kind_of(field), model.layout.fields[field].base.is_empty())
        {
            return if self.is_used(&Term::Field(field)) { format!("{name}: {word}") } else { quoted(word) };
        }
        if let Some(store) = model.stores.iter().position(|store| store.members.contains(&field)) {
            return format!("{name}: member({})", store_name(store));
        }
        let letters = alphabet(column.letters.as_deref().unwrap_or_default())
            + if column.has_distinct_letters { ", distinct" } else { "" };
        let value = match (&column.options, column.form) {
            (Some(options), _) => format!(
                "oneof({})",
                options.iter().map(|option| quoted(option)).collect::<Vec<_>>().join(", ")
            ),
            (_, Form::Real(places)) => {
                let end =
                    |bounds: &[Term]| decimal(bounds.first().and_then(Term::number).unwrap_or(0), places);
                format!("real({}..{}, {places})", end(&column.lows), end(&column.highs))
            }
            (_, Form::Word) if column.is_brackets => format!("brackets({}, \"()\")", self.range(field)),
            (_, Form::Word) => format!("string({}, {letters})", self.range(field)),
            _ => self.range(field),
        };
        let Some(list) = model.layout.list_of(field) else { return format!("{name}: {value}") };
        let (count, is_distinct) = (self.count(list), model.distinct.contains(&vec![field]));
        if column.form == Form::Letter {
            format!("{name}: string({count}, {letters})")
        } else if is_distinct
            && !column.is_sorted
            && column.each.is_none()
            && value == format!("1..{count}")
            && !self.is_used(&Term::Index(list))
        {
            format!("{name}: permutation({count})")
        } else {
            let options = [
                (column.is_sorted, ", sorted"),
                (is_distinct, ", distinct"),
                (column.is_symmetric, ", symmetric"),
            ];
            let mut options: String =
                options.iter().filter(|option| option.0).map(|option| option.1).collect();
            options.extend(column.each.iter().map(|[least, most]| match least == most {
                true => format!(", each {}", self.term(least)),
                false => format!(", each {}..{}", self.term(least), self.term(most)),
            }));
            match column.form == Form::Word && self.is_used(&Term::Field(field)) {
                true => format!("list({}, {name}: {value}{options})", self.passes(list)),
                false => format!("{name}: list({}, {value}{options})", self.passes(list)),
            }
        }
    }
}
