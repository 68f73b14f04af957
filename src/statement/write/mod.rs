//! A model as the text of a spec.

use super::figures::{Figure, Figures};
use super::layout::{Field, Node, Scope, Subscript};
use super::literal::{alphabet, decimal, number, quoted};
use super::model::{Form, Model, Rule};
use super::term::{Function, Term};

pub fn spec(model: &Model, figures: &Figures) -> String {
    let mut writer = Writer { model, figures, names: names(model), text: String::new() };
    (0..model.disjoint.len()).for_each(|group| writer.put(0, &format!("set {}", set_name(group))));
    writer.nodes(&model.layout.nodes, &[]);
    writer.text
}

fn set_name(group: usize) -> String {
    format!("seen_{}", group + 1)
}

/// The statement's name for each field, with a number after it where two would clash.
fn names(model: &Model) -> Vec<String> {
    let layout = model.layout;
    let mut names: Vec<String> = Vec::new();
    for (index, field) in layout.fields.iter().enumerate() {
        let fixed = field.subscripts.iter().filter_map(|subscript| match subscript {
            Subscript::Fixed(text) => Some(text.as_str()),
            Subscript::Index(_) => None,
        });
        let mut name: String = [field.base.as_str()].into_iter().chain(fixed).collect::<Vec<_>>().join("_");
        name.retain(|letter| letter.is_ascii_alphanumeric() || letter == '_');
        if name.is_empty() {
            name = "kind".into();
        }
        let is_summed = model
            .rules
            .iter()
            .any(|rule| rule.home.len() < field.path.len() && rule.condition.fields().contains(&index));
        let clashes = |(other, known): (usize, &String)| {
            *known == name
                && (is_summed
                    || layout.kind_of(other).is_none()
                    || layout.kind_of(other) == layout.kind_of(index))
        };
        if names.iter().enumerate().any(clashes) || field.base.is_empty() {
            name = format!(
                "{name}_{}",
                layout.kind_of(index).map_or(index.to_string(), |word| word
                    .replace(|sign: char| !sign.is_ascii_alphanumeric(), ""))
            );
        }
        names.push(name);
    }
    names
}

struct Writer<'a> {
    model: &'a Model<'a>,
    figures: &'a Figures,
    names: Vec<String>,
    text: String,
}

impl Writer<'_> {
    fn put(&mut self, depth: usize, line: &str) {
        self.text += &format!("{}{line}\n", "  ".repeat(depth));
    }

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

    fn index(&self, scope: usize) -> String {
        let in_row = |field: &Field| field.path.last() == Some(&scope) && field.subscripts.len() > 1;
        let letter = if self.model.layout.fields.iter().any(in_row)
            && matches!(self.model.layout.scopes[scope], Scope::List(..))
        {
            "j"
        } else {
            "i"
        };
        if self.names.iter().any(|name| name == letter) { format!("{letter}{letter}") } else { letter.into() }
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
            let mut written = Vec::new();
            for rule in
                self.model.rules.iter().filter(|rule| rule.home == path && fields.contains(&rule.last))
            {
                if !written.contains(&&rule.condition) {
                    self.put(depth, &self.rule(rule));
                    written.push(&rule.condition);
                }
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

    /// Adds to its set each disjoint tuple that ends on the line of `fields`.
    fn add_to_sets(&mut self, fields: &[usize], depth: usize) {
        for (group, tuples) in self.model.disjoint.iter().enumerate() {
            for tuple in
                tuples.iter().filter(|tuple| tuple.iter().max().is_some_and(|last| fields.contains(last)))
            {
                let list = self.model.layout.list_of(tuple[0]);
                let index = if list.is_some() { "[at]" } else { "" };
                let parts: Vec<String> =
                    tuple.iter().map(|&field| format!("{}{index}", self.names[field])).collect();
                let add = format!("add {} to {}", parts.join(", "), set_name(group));
                self.put(
                    depth,
                    &list.map_or(add.clone(), |list| {
                        format!("repeat at in 1..{} {{ {add} }}", self.count(list))
                    }),
                );
            }
        }
    }

    fn repeat(&mut self, scope: usize, body: &[Node], path: &[usize]) {
        let (model, depth) = (self.model, path.len());
        let fields: Vec<usize> = body.iter().flat_map(Node::fields).collect();
        if let Some((_, figure)) = self.figures.found.iter().find(|found| found.0 == scope) {
            return self.put(depth, &self.figure(figure, scope, &fields));
        }
        let path = [path, &[scope]].concat();
        let own = |field: &usize| model.layout.fields[*field].path == path;
        let mut distinct: Vec<&Vec<usize>> =
            model.distinct.iter().filter(|distinct| own(&distinct[0])).collect();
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
        self.put(depth, &format!("{head} {{"));
        self.nodes(body, &path);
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
        self.put(depth, "}");
    }

    fn figure(&self, figure: &Figure, scope: usize, fields: &[usize]) -> String {
        let listed = |options: &[&str]| options.iter().flat_map(|option| [", ", option]).collect::<String>();
        let count = self.count(scope);
        match figure {
            Figure::Graph { vertices, is_tree, options } => {
                let (vertices, options) = (self.term(vertices), listed(options));
                let head = if *is_tree {
                    format!("tree({vertices}{options})")
                } else {
                    format!("graph({vertices}, {count}{options})")
                };
                if fields.len() > 2 { format!("{head} {{ {} }}", self.items(&fields[2..])) } else { head }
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

    fn range(&self, field: usize) -> String {
        let column = &self.model.columns[field];
        let end = |bounds: &[Term], function| match bounds {
            [only] => self.term(only),
            _ => self.term(&Term::Call(function, bounds.to_vec())),
        };
        let exact = column
            .lows
            .iter()
            .find(|low| column.highs.contains(low) && column.lows.len() + column.highs.len() == 2);
        exact.map_or_else(
            || format!("{}..{}", end(&column.lows, Function::Max), end(&column.highs, Function::Min)),
            |exact| self.term(exact),
        )
    }

    fn term(&self, term: &Term) -> String {
        self.operand(term, 0)
    }

    /// `term`, in brackets if it binds more loosely than `least`.
    fn operand(&self, term: &Term, least: u8) -> String {
        let (text, strength) = match term {
            Term::Number(value) => (number(*value), if *value < 0 { 4 } else { 9 }),
            Term::Field(field) if self.model.is_text(*field) => (format!("len({})", self.names[*field]), 9),
            Term::Field(field) => (self.names[*field].clone(), 9),
            Term::Letter(letter) => (quoted(&letter.to_string()), 9),
            Term::Index(scope) => (self.index(*scope), 9),
            Term::Pass(pass) => (format!("at_{}", pass + 1), 9),
            Term::Apply('-', zero, right) if **zero == Term::Number(0) => {
                (format!("-{}", self.operand(right, 7)), 4)
            }
            Term::Apply(sign, left, right) => {
                let (written, strength) = match sign {
                    '∨' => (" or ", 1),
                    '∧' => (" and ", 2),
                    '<' => (" < ", 3),
                    '≤' => (" <= ", 3),
                    '=' => (" == ", 3),
                    '≠' => (" != ", 3),
                    '+' => ("+", 4),
                    '-' => ("-", 4),
                    '*' => ("*", 5),
                    '/' => ("/", 5),
                    '%' => ("%", 5),
                    _ => ("^", 6),
                };
                let left = self.operand(left, strength + u8::from(matches!(strength, 3 | 6)));
                (format!("{left}{written}{}", self.operand(right, strength + 1)), strength)
            }
            Term::Call(function, arguments) => {
                let inner =
                    arguments.iter().map(|argument| self.term(argument)).collect::<Vec<_>>().join(", ");
                let first = term.fields().first().map_or("", |&field| &self.names[field]);
                match function {
                    Function::Element => (format!("{first}[{}]", self.term(&arguments[1])), 9),
                    Function::Count(from, to) => {
                        (format!("count({first}, {})", alphabet(&String::from_iter(*from..=*to))), 9)
                    }
                    Function::Prime => (format!("prime({inner})"), 9),
                    Function::Gcd => (format!("gcd({inner})"), 9),
                    Function::If => (format!("if({inner})"), 9),
                    Function::Text => (format!("text({first})"), 9),
                    Function::Min => (format!("min({inner})"), 9),
                    Function::Max => (format!("max({inner})"), 9),
                    Function::Bars => (format!("max({inner}, -({inner}))"), 9),
                    Function::Sum | Function::Total => (format!("sum({inner})"), 9),
                    Function::Not => (format!("not ({inner})"), 2),
                    Function::Tuple | Function::Set => (format!("({inner})"), 9),
                }
            }
            Term::Decimal(..) | Term::Name(_) | Term::Dots => ("?".into(), 9),
        };
        if strength < least { format!("({text})") } else { text }
    }
}
