//! The one printer of specs.

use super::node::{Body, Clause, Construct, Label, SyntaxNode};
use crate::spec::checked::Span;
use crate::spec::decimal;
use crate::spec::expr::Precedence;

/// The longest clause that keeps its block on its own line.
const MOST_INLINE: usize = 84;

/// The text of `tree`. Every span in it is set to its place there, so that errors can point at it.
pub fn print(tree: &mut Body) -> String {
    let mut printer = TreePrinter { text: String::new(), depth: 0 };
    printer.lines(tree);
    printer.text
}

struct TreePrinter {
    text: String,
    depth: usize,
}

impl TreePrinter {
    fn put(&mut self, text: &str) -> &mut Self {
        self.text += text;
        self
    }

    fn lines(&mut self, body: &mut Body) -> &mut Self {
        for (clause, span) in &mut body.clauses {
            *span = self.put(&"  ".repeat(self.depth)).clause(clause);
            self.put("\n");
        }
        self
    }

    /// A block, after a head that begins at `head`.
    fn block(&mut self, head: usize, body: &mut Body) -> &mut Self {
        let start = self.put(" ").text.len();
        if let ([(only, span)], true) = (&mut body.clauses[..], body.is_inline) {
            *span = self.put("{ ").clause(only);
            let whole = &self.put(" }").text[head..];
            body.is_inline = whole.len() <= MOST_INLINE && !whole.contains('\n');
        }
        body.is_inline &= body.clauses.len() == 1;
        if !body.is_inline {
            self.text.truncate(start);
            let indent = "  ".repeat(self.depth);
            self.depth += 1;
            self.put("{\n").lines(body).put(&indent).put("}");
            self.depth -= 1;
        }
        body.span = start..self.text.len();
        self
    }

    fn clause(&mut self, clause: &mut Clause) -> Span {
        let start = self.text.len();
        match clause {
            Clause::Line(items) => self.list(items),
            Clause::Repeat { length, distinct, body } => self
                .put(if matches!(length.construct, Construct::Range(_)) { "repeat any " } else { "repeat " })
                .syntax(length)
                .put(if *distinct { " distinct" } else { "" })
                .block(start, body),
            Clause::Either(branches) => {
                for (index, branch) in branches.iter_mut().enumerate() {
                    let head = self.text.len();
                    self.put(if index == 0 { "either" } else { " or" }).block(head, branch);
                }
                &mut *self
            }
            Clause::Args(body) => self.put("args").block(start, body),
            Clause::File(name, body) => self.put("file ").syntax(name).block(start, body),
            Clause::Cases(count, body) => self.put("cases ").syntax(count).block(start, body),
            Clause::Until(end, body) => self.put("cases until ").syntax(end).block(start, body),
            Clause::Separated(inner) => {
                self.put("separated ").clause(inner);
                &mut *self
            }
            Clause::Rows(call) => self.syntax(call),
            Clause::Edges { call, ends, body } => {
                self.syntax(call);
                if let Some([tail, head]) = ends {
                    self.put(" as ").word(tail).put(", ").word(head);
                }
                body.iter_mut().fold(&mut *self, |printer, body| printer.block(start, body))
            }
            Clause::Require(condition) => self.put("require ").syntax(condition),
            Clause::Let(name, value) => self.put("let ").word(name).put(" = ").syntax(value),
            Clause::Update(name, value) => self.put("update ").word(name).put(" = ").syntax(value),
            Clause::Set { name, may_repeat } => {
                self.put(if *may_repeat { "multiset " } else { "set " }).word(name)
            }
            Clause::Add(element, set) => self.put("add ").list(element).put(" to ").word(set),
            Clause::Remove(element, set) => self.put("remove ").list(element).put(" from ").word(set),
            Clause::Distinct(element) => self.put("distinct ").list(element),
            Clause::Sorted(value) => self.put("sorted ").syntax(value),
            Clause::Same(value) => self.put("same ").syntax(value),
        };
        start..self.text.len()
    }

    fn list(&mut self, parts: &mut [SyntaxNode]) -> &mut Self {
        for (index, part) in parts.iter_mut().enumerate() {
            self.put(if index == 0 { "" } else { ", " }).syntax(part);
        }
        self
    }

    fn word(&mut self, word: &mut Label) -> &mut Self {
        word.span = self.text.len()..self.text.len() + word.text.len();
        self.put(&word.text)
    }

    fn syntax(&mut self, syntax: &mut SyntaxNode) -> &mut Self {
        let start = self.text.len();
        match &mut syntax.construct {
            Construct::Number(digits, 0) => self.put(&integer(*digits)),
            Construct::Number(digits, places) => self.put(&decimal::shown(*digits, *places)),
            Construct::Text(text) => self
                .put("\"")
                .put(&text.replace('\\', "\\\\").replace('"', "\\\"").replace('\t', "\\t"))
                .put("\""),
            Construct::Name(name) => self.put(name),
            Construct::Element(list, index) => self.word(list).put("[").syntax(index).put("]"),
            Construct::Brackets(inner) => self.put("(").syntax(inner).put(")"),
            Construct::Signed(sign, size) => self.put(sign.sign()).syntax(size),
            Construct::Not(condition) => self.put("not ").syntax(condition),
            Construct::Chain(first, links) => {
                links.iter_mut().fold(self.syntax(first), |printer, (operator, next)| {
                    let space = if operator.precedence() < Precedence::Sum { " " } else { "" };
                    printer.put(space).put(operator.sign()).put(space).syntax(next)
                })
            }
            Construct::Call(function, arguments) => self.put(function).put("(").list(arguments).put(")"),
            Construct::Option(word, None) => self.put(word),
            Construct::Option(word, Some(value)) => self.put(word).put(" ").syntax(value),
            Construct::Range(ends) => self.syntax(&mut ends[0]).put("..").syntax(&mut ends[1]),
            Construct::Named(name, item) => self.word(name).put(": ").syntax(item),
            Construct::Indexed(index, range) => self.word(index).put(" in ").syntax(range),
        };
        syntax.span = start..self.text.len();
        self
    }
}

/// `2e5` for 200000.
fn integer(value: i128) -> String {
    let text = value.to_string();
    let digits = text.trim_end_matches('0');
    match text.len() - digits.len() {
        zeros @ 4.. => format!("{digits}e{zeros}"),
        _ => text,
    }
}
