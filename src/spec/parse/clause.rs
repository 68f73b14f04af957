//! Parses blocks and the clauses in them.

use super::functions::{Makes, Signature};
use super::lex::SpecToken;
use super::parser::Parser;
use crate::diagnostic::nearest;
use crate::spec::checked::Span;
use crate::spec::error::{Parsed, SpecError};
use crate::spec::tree::{Body, Clause, SyntaxNode};

const KEYWORDS: [&str; 4] = ["repeat", "cases", "either", "require"];

impl Parser<'_> {
    /// Takes clauses up to a closing brace or the end.
    pub fn clauses(&mut self) -> Parsed<Vec<(Clause, Span)>> {
        let mut clauses = Vec::new();
        loop {
            self.skip_newlines();
            if matches!(self.peek(0), SpecToken::End | SpecToken::Sign("}")) {
                return Ok(clauses);
            }
            let (start, clause) = (self.span().start, self.clause()?);
            match (self.peek(0), &clause) {
                (SpecToken::Newline | SpecToken::End | SpecToken::Sign("}"), _) => {
                    clauses.push((clause, self.since(start)))
                }
                (SpecToken::Sign("<" | "<="), _) => {
                    return Err(self.expected("`..`").help("write 1 <= n <= 100 as `n: 1..100`"));
                }
                (_, Clause::Line(_)) => return Err(self.expected("`,` or the end of the line")),
                _ => return Err(self.expected("the end of the line")),
            }
        }
    }

    fn block(&mut self) -> Parsed<Body> {
        self.eat_after_newlines("{", false);
        let open = self.span();
        self.expect("{")?;
        let clauses = self.nested(Self::clauses)?;
        if !self.eat("}") {
            return Err(SpecError::new(open, "this block is never closed").help("add a `}`"));
        }
        let span = self.since(open.start);
        if clauses.is_empty() {
            return Err(SpecError::new(span, "this block is empty"));
        }
        Ok(Body { clauses, is_inline: !self.source[span.clone()].contains('\n'), span })
    }

    fn clause(&mut self) -> Parsed<Clause> {
        match self.function() {
            Some(function @ Signature(_, Makes::Rows, ..)) => return self.call(function).map(Clause::Rows),
            Some(function @ Signature(_, Makes::Edges, ..)) => {
                return self.call(function).and_then(|call| self.edges(call));
            }
            _ => {}
        }
        // Any word may name an item, and all but the `KEYWORDS` may start an expression.
        let is_keyword = |word| match self.peek(1) {
            SpecToken::Sign(":") => false,
            SpecToken::Word(_) | SpecToken::Number { .. } | SpecToken::Sign("{") => true,
            SpecToken::Text(_) if word == "file" => true,
            _ => KEYWORDS.contains(&word),
        };
        match *self.peek(0) {
            SpecToken::Word(word) if is_keyword(word) => self.after_keyword(),
            _ => self.several(Self::item).map(Clause::Line),
        }
    }

    fn after_keyword(&mut self) -> Parsed<Clause> {
        let keyword = self.word("a statement")?;
        Ok(match keyword.text.as_str() {
            "repeat" => {
                let starts_range = matches!(self.peek(1), SpecToken::Word(_) | SpecToken::Number { .. })
                    && !self.is_at(1, "in")
                    && !self.is_at(1, "distinct");
                let length = if starts_range && self.eat("any") {
                    self.ends()?
                } else {
                    self.loop_head(Self::number)?
                };
                if self.is_at(0, "..") {
                    return Err(self.expected("`{`").help(
                        "for an index, write `repeat i in 1..n`; for any number of passes, `repeat any 1..n`",
                    ));
                }
                Clause::Repeat { length, distinct: self.eat("distinct"), body: self.block()? }
            }
            "cases" if self.eat("until") => {
                let end = match self.peek(0) {
                    SpecToken::Text(_) => self.text()?,
                    SpecToken::Word("eof") => self.name("`eof`")?,
                    _ => return Err(self.expected("`eof` or a quoted line")),
                };
                Clause::Until(end, self.block()?)
            }
            "cases" => Clause::Cases(self.named(Self::ends)?, self.block()?),
            "separated" if self.is_at(0, "repeat") || self.is_at(0, "cases") => {
                Clause::Separated(self.after_keyword()?.into())
            }
            "separated" => return Err(self.expected("`repeat` or `cases`")),
            "either" => {
                let mut branches = vec![self.block()?];
                while self.eat_after_newlines("or", true) {
                    branches.push(self.block()?);
                }
                if branches.len() < 2 {
                    return Err(self.expected("`or`").help("`either` takes two or more blocks"));
                }
                Clause::Either(branches)
            }
            "args" => Clause::Args(self.block()?),
            "file" if matches!(self.peek(0), SpecToken::Text(_)) => Clause::File(self.text()?, self.block()?),
            "file" => return Err(self.expected("the file's name in double quotes")),
            "require" => Clause::Require(self.condition()?),
            "let" => Clause::Let(self.word("a name")?, self.after("=")?.condition()?),
            "update" => Clause::Update(self.word("a name")?, self.after("=")?.condition()?),
            word @ ("set" | "multiset") => {
                Clause::Set { name: self.word("a name")?, may_repeat: word == "multiset" }
            }
            "add" => Clause::Add(self.several(Self::number)?, self.after("to")?.word("the name of a set")?),
            "remove" => {
                Clause::Remove(self.several(Self::number)?, self.after("from")?.word("the name of a set")?)
            }
            "distinct" => Clause::Distinct(self.several(Self::number)?),
            "sorted" => Clause::Sorted(self.number()?),
            "same" => Clause::Same(self.number()?),
            word => {
                let help = match nearest(word, KEYWORDS.into_iter().chain(["args", "file"])) {
                    Some(near) => format!("did you mean `{near}`?"),
                    None => format!("name an item as in `{word}: 1..100`, and put commas between items"),
                };
                return Err(SpecError::new(keyword.span, format!("unknown statement `{word}`")).help(help));
            }
        })
    }

    fn after(&mut self, sign: &str) -> Parsed<&mut Self> {
        self.expect(sign).map(|()| self)
    }

    /// Takes what may follow a tree or a graph: `as u, v`, and a block.
    fn edges(&mut self, call: SyntaxNode) -> Parsed<Clause> {
        const END: &str = "a name for an end of the edge";
        let ends = if self.eat("as") { Some([self.word(END)?, self.after(",")?.word(END)?]) } else { None };
        Ok(Clause::Edges { call, ends, body: self.is_at(0, "{").then(|| self.block()).transpose()? })
    }
}
