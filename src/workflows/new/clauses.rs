//! The walk over a spec's tree, which gives the code that reads or writes its input.

use super::code::{Foresight, SkeletonCode, ValueType, quoted};
use super::expressions::ends;
use super::items::ItemSlot;
use crate::language::Skeleton;
use crate::spec::tree::{Body, Clause, Construct, Label, SyntaxNode};
use crate::spec::{Spec, has_option, lowest, option_value};

/// The body of the program that the section `role` of `language` holds. With no `spec` it reads nothing.
pub fn walk(language: &Skeleton, role: &str, spec: Option<&Spec>) -> Vec<String> {
    let tree = spec.and_then(Spec::tree);
    let walk = |known: Foresight| {
        let mut code = SkeletonCode {
            language,
            spec: spec.map_or("", Spec::text),
            generates: role == "generator",
            ending: language.section(&format!("{role} test")),
            has_parts: role == "brute",
            known,
            lines: Vec::new(),
            reader: "inp".into(),
            variables: Default::default(),
            taken: Vec::new(),
            columns: Vec::new(),
            depth: 0,
        };
        match &tree {
            Some(tree) => code.clauses(tree, true),
            None if code.generates => {
                code.comment("TODO: write the input, as in put(pick(1, 9)) and end_line().")
            }
            None => code
                .comment("TODO: read the input, as in `inp.integer()`, `inp.integers(n)` or `inp.word()`."),
        }
        if code.generates || !tree.as_ref().is_some_and(|tree| code.always_has_a_test(tree)) {
            code.end_test();
        }
        code
    };
    // What makes a count is a count too, and comes before it.
    let known = (0..3).fold(Foresight::default(), |known, _| walk(known).known);
    walk(known).lines
}

fn inner(clause: &Clause) -> &Clause {
    if let Clause::Separated(inner) = clause { inner } else { clause }
}

/// Whether a pass of `body` may have other values than the last, so that they cannot be kept in lists.
fn varies(body: &Body) -> bool {
    body.clauses.iter().any(|(clause, _)| match inner(clause) {
        Clause::Either(_) | Clause::Cases(..) | Clause::Until(..) => true,
        Clause::Repeat { body, .. } => varies(body),
        _ => false,
    })
}

fn writes(clause: &Clause) -> bool {
    match inner(clause) {
        Clause::Repeat { body, .. } => body.clauses.iter().any(|(clause, _)| writes(clause)),
        Clause::Line(_) | Clause::Either(_) | Clause::Cases(..) | Clause::Until(..) => true,
        other => matches!(other, Clause::Rows(_) | Clause::Edges { .. }),
    }
}

impl SkeletonCode<'_> {
    fn end_test(&mut self) {
        self.lines.extend(self.ending.lines().map(String::from));
    }

    /// If not, an unfinished program could run to its end.
    fn always_has_a_test(&self, body: &Body) -> bool {
        body.clauses.iter().any(|(clause, _)| match inner(clause) {
            Clause::Cases(count, _) => match &count.construct {
                Construct::Named(_, count) => self.is_positive(ends(count)[0]),
                _ => self.is_positive(ends(count)[0]),
            },
            other => matches!(other, Clause::Until(..)),
        })
    }

    /// Nothing follows `body` if it `ends_input`.
    fn clauses(&mut self, body: &Body, ends_input: bool) {
        for (index, (clause, span)) in body.clauses.iter().enumerate() {
            let next = body.clauses[index + 1..].iter().map(|it| &it.0).find(|it| writes(it));
            let more = match next {
                Some(next) => self.opens(next).map(|opens| format!("not ({opens})")),
                None => ends_input.then(|| self.has_more()),
            };
            let is_separated = matches!(clause, Clause::Separated(_));
            self.clause(inner(clause), &self.spec[span.clone()], is_separated, more);
        }
    }

    fn has_more(&self) -> String {
        self.read(if self.known.has_lines { "has_text()" } else { "peek() != \"\"" })
    }

    /// The condition that `clause` is next, if its first word tells.
    fn opens(&self, clause: &Clause) -> Option<String> {
        let Clause::Line(items) = clause else { return None };
        let first = items.first()?;
        let first = if let Construct::Named(_, item) = &first.construct { item } else { first };
        let words: Vec<String> = match (&first.construct, first.as_call()) {
            (Construct::Text(text), _) => vec![text.clone()],
            (_, Some(("oneof", options))) => {
                options.iter().flat_map(|it| it.as_str()).map(Into::into).collect()
            }
            _ => {
                let [low, high] = ends(first).map(|end| self.constant(end));
                let values = low?..=high?;
                values.clone().nth(10).is_none().then(|| values.map(|it| it.to_string()).collect())?
            }
        };
        let test = |word: &String| {
            Some(format!("{} == {}", self.read("peek()"), quoted(word.split_whitespace().next()?)))
        };
        Some(words.iter().map(test).collect::<Option<Vec<_>>>()?.join(" or "))
    }

    /// A reader takes passes of a loop of unstated length while there is `more`.
    fn clause(&mut self, clause: &Clause, source: &str, is_separated: bool, more: Option<String>) {
        match clause {
            Clause::Line(items) => {
                self.items(items);
                self.end_line();
            }
            Clause::Repeat { .. } if !self.generates && !writes(clause) && !is_separated => {}
            Clause::Repeat { length, distinct, body } => {
                if *distinct {
                    self.leave(source);
                }
                let (head, index) = self.loop_head(length, more);
                let first = match &length.construct {
                    Construct::Indexed(_, range) if is_separated => self.value(ends(range)[0]),
                    _ => "0".into(),
                };
                let pass = |code: &mut Self| code.pass(body, is_separated.then_some([&index, &first]));
                if varies(body) {
                    self.block(&head, pass)
                } else {
                    self.keeping_loop(&head, pass)
                }
                self.end_loop(&index);
            }
            Clause::Cases(count, body) => {
                if let Construct::Named(name, _) = &count.construct {
                    self.known.counts.insert(name.text.clone());
                }
                self.known.counts.insert("tests".into());
                let name = Some("tests").filter(|_| !matches!(count.construct, Construct::Named(..)));
                let count = self.item(count, ItemSlot { name, ..ItemSlot::LAST });
                self.end_line();
                let head = self.counted_loop(&count.map(|it| it.identifier).unwrap_or_default());
                self.tests(head, body, is_separated);
            }
            Clause::Until(end, body) => {
                let last = if let Construct::Text(last) = &end.construct { Some(last) } else { None };
                let differs = |last: &String| format!("{} != {}", self.read("peek_line()"), quoted(last));
                let more = last.map_or_else(|| self.has_more(), differs);
                let head = match self.generates {
                    true => self.drawn_loop("pick_count(1, 3)"),
                    false => (Skeleton::fill(self.language.while_loop, &[&more]), String::new()),
                };
                self.tests(head, body, is_separated);
                if let Some(last) = last {
                    self.fixed(last);
                    self.end_line();
                }
            }
            Clause::Either(branches) => self.either(branches),
            Clause::Rows(call) => self.rows(call, source),
            Clause::Edges { call, ends, body } => self.edges(call, ends.as_ref(), body.as_ref()),
            Clause::File(name, body) if self.has_parts => {
                let (identifier, name) =
                    (self.identifier(None, "file"), quoted(name.as_str().unwrap_or_default()));
                let value = format!("Reader(contents({name}), misread)");
                self.statement(&Skeleton::fill(self.language.declare, &[&identifier, &value, "Reader"]));
                let outer = std::mem::replace(&mut self.reader, identifier);
                self.clauses(body, true);
                self.reader = outer;
            }
            Clause::Args(_) | Clause::File(..) => {
                let first = source.lines().next().unwrap_or_default();
                self.comment(&format!("TODO: a solution is also given `{first}`."));
            }
            Clause::Require(condition) => match self.expression(condition) {
                Some(condition) if self.generates => self.statement(&format!("require({condition})")),
                _ => self.leave(source),
            },
            Clause::Let(name, value) => {
                let (value, identifier) = (self.value(value), self.identifier(Some(&name.text), ""));
                let variable = self.local(identifier, (ValueType::Integer, 0), &value);
                self.variables.insert(name.text.clone(), variable);
            }
            Clause::Update(name, value) => {
                let value = self.value(value);
                let identifier = self.variables.get(&name.text).map_or(&name.text, |it| &it.identifier);
                self.statement(&format!("{identifier} = {value}"));
            }
            Clause::Add(element, set) => {
                self.known.widths.insert(set.text.clone(), element.len());
                self.leave(source);
            }
            Clause::Set { .. } | Clause::Separated(_) => {}
            Clause::Remove(..) | Clause::Distinct(_) | Clause::Sorted(_) | Clause::Same(_) => {
                self.leave(source)
            }
        }
    }

    /// `separated` has the loop's index and its first value, if an empty line parts the passes.
    fn pass(&mut self, body: &Body, separated: Option<[&String; 2]>) {
        let when = self.language.branches[0];
        if let Some([index, first]) = separated.filter(|_| self.generates) {
            self.block(&Skeleton::fill(when, &[&format!("{index} > {first}")]), Self::end_line);
        }
        self.clauses(body, false);
        if separated.is_some() && !self.generates && self.known.has_lines {
            self.block(
                &Skeleton::fill(when, &[&format!("not {}", self.read("line_has_more()"))]),
                Self::end_line,
            );
        }
    }

    fn tests(&mut self, (head, index): (String, String), body: &Body, is_separated: bool) {
        self.block(&head, |code| {
            code.pass(body, is_separated.then_some([&index, &"0".into()]));
            if !code.generates && !code.always_has_a_test(body) {
                code.end_test();
            }
        });
        self.end_loop(&index);
    }

    fn either(&mut self, branches: &[Body]) {
        let opens = |body: &Body| self.opens(body.clauses.iter().map(|it| &it.0).find(|it| writes(it))?);
        let mut tests: Vec<Option<String>> = branches.iter().map(opens).collect();
        if self.generates {
            let identifier = self.identifier(None, "kind");
            let drawn = format!("pick_count(1, {})", branches.len());
            let kind = self.local(identifier, (ValueType::Integer, 0), &drawn).identifier;
            tests = (1..=branches.len()).map(|number| Some(format!("{kind} == {number}"))).collect();
        }
        let is_shared = |index: usize| {
            let own = Vec::from_iter(tests[index].iter().flat_map(|test| test.split(" or ")));
            tests[index + 1..]
                .iter()
                .flatten()
                .flat_map(|test| test.split(" or "))
                .any(|it| own.contains(&it))
        };
        let tests = (0..branches.len() - 1).map(|index| tests[index].clone().filter(|_| !is_shared(index)));
        let tests =
            Vec::from_iter(tests.map(|test| test.unwrap_or_else(|| self.unfinished("tell these apart"))));
        for (index, body) in branches.iter().enumerate() {
            let head = match tests.get(index) {
                Some(test) => Skeleton::fill(self.language.branches[index.min(1)], &[test]),
                None => self.language.branches[2].into(),
            };
            self.block(&head, |code| code.clauses(body, false));
        }
    }

    /// A grid or a polygon.
    fn rows(&mut self, call: &SyntaxNode, source: &str) {
        let Some((function, [count, second, rest @ ..])) = call.as_call() else { return };
        if function == "polygon" || rest.len() > 1 {
            self.leave(source);
        }
        let (head, index) = self.loop_head(count, None);
        self.keeping_loop(&head, |code| {
            let called = |usual| ItemSlot { usual: Some(usual), ..ItemSlot::LAST };
            match rest.first().filter(|_| function == "grid") {
                Some(letters) => _ = code.word(second, letters, false, called("grid")),
                None => _ = ["x", "y"].map(|name| code.item(second, called(name))),
            }
            code.end_line();
        });
        self.end_loop(&index);
    }

    fn edges(&mut self, call: &SyntaxNode, names: Option<&[Label; 2]>, body: Option<&Body>) {
        let Some((function, [vertices, rest @ ..])) = call.as_call() else { return };
        let (is_tree, vertices) = (function == "tree", self.length(vertices));
        let count = match rest.first().filter(|_| !is_tree) {
            Some(edges) => self.length(edges),
            None => format!("{vertices} - 1"),
        };
        let mut all = String::new();
        if self.generates {
            let has = |option| has_option(rest, option);
            let rules = [
                ("connected", is_tree || has("connected")),
                ("forest", is_tree || has("acyclic") && !has("directed")),
                ("both-ways", has("directed") && !has("acyclic") && !has("ordered")),
            ];
            let rules = rules.into_iter().chain(["loops", "multi", "ordered"].map(|rule| (rule, has(rule))));
            let rules = Vec::from_iter(rules.filter(|rule| rule.1).map(|rule| rule.0)).join(" ");
            if option_value(rest, "degree").is_some() {
                self.leave(&self.spec[call.span.clone()]);
            }
            let drawn = format!("pick_edges({vertices}, {count}, {}, {})", lowest(rest), quoted(&rules));
            let identifier = self.identifier(None, "edges");
            all = self.local(identifier, (ValueType::Integer, 2), &drawn).identifier;
        }
        let (head, index) = self.counted_loop(&count);
        self.keeping_loop(&head, |code| {
            for (end, usual) in ["u", "v"].into_iter().enumerate() {
                let slot = ItemSlot { name: names.map(|names| &*names[end].text), ..ItemSlot::LAST };
                let drawn = format!("{all}[{index}][{end}]");
                let variable = code.take(slot, usual, (ValueType::Integer, 0), ["integer()", &drawn]);
                code.variables.extend(slot.name.map(|name| (name.into(), variable)));
            }
            if !matches!(body.and_then(|body| body.clauses.first()), Some((Clause::Line(_), _))) {
                code.end_line();
            }
            body.into_iter().for_each(|body| code.clauses(body, false));
        });
        self.end_loop(&index);
    }
}
