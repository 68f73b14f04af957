//! The parser's state, and how it takes tokens.

use super::lex::SpecToken;
use crate::spec::checked::Span;
use crate::spec::error::{Parsed, SpecError};
use crate::spec::tree::Label;

/// How deep blocks, lists and brackets may nest, all counted together.
const MOST_NESTING: usize = 32;

pub struct Parser<'a> {
    pub source: &'a str,
    pub tokens: Vec<(SpecToken<'a>, Span)>,
    pub next: usize,
    pub depth: usize,
}

impl<'a> Parser<'a> {
    pub fn peek(&self, ahead: usize) -> &SpecToken<'a> {
        self.tokens.get(self.next + ahead).map_or(&SpecToken::End, |(token, _)| token)
    }

    /// Where the next token is.
    pub fn span(&self) -> Span {
        self.tokens[self.next].1.clone()
    }

    /// From `start` to the end of the last token taken.
    pub fn since(&self, start: usize) -> Span {
        start..self.tokens[self.next.saturating_sub(1)].1.end
    }

    pub fn advance(&mut self) {
        self.next = (self.next + 1).min(self.tokens.len() - 1);
    }

    pub fn is_at(&self, ahead: usize, text: &str) -> bool {
        matches!(self.peek(ahead), SpecToken::Word(next) | SpecToken::Sign(next) if *next == text)
    }

    /// Takes the word or sign `text`, if it is next.
    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.is_at(0, text);
        self.next += usize::from(found);
        found
    }

    /// Moves up to `text` if only line breaks come first, and past it if `take`.
    pub fn eat_after_newlines(&mut self, text: &str, take: bool) -> bool {
        let breaks = (0..).take_while(|&ahead| *self.peek(ahead) == SpecToken::Newline).count();
        let found = self.is_at(breaks, text);
        if found {
            self.next += breaks + usize::from(take);
        }
        found
    }

    pub fn skip_newlines(&mut self) {
        while *self.peek(0) == SpecToken::Newline {
            self.advance();
        }
    }

    pub fn expect(&mut self, sign: &str) -> Parsed<()> {
        if self.eat(sign) { Ok(()) } else { Err(self.expected(&format!("`{sign}`"))) }
    }

    pub fn expected(&self, wanted: &str) -> SpecError {
        let found = match self.peek(0) {
            SpecToken::Newline => "the end of the line".to_owned(),
            SpecToken::End => "the end of the spec".to_owned(),
            _ => format!("`{}`", self.source[self.span()].chars().take(40).collect::<String>()),
        };
        SpecError::new(self.span(), format!("expected {wanted}, found {found}"))
    }

    pub fn word(&mut self, wanted: &str) -> Parsed<Label> {
        let (SpecToken::Word(text), span) = self.tokens[self.next].clone() else {
            return Err(self.expected(wanted));
        };
        self.advance();
        Ok(Label { text: text.into(), span })
    }

    pub fn nested<T>(&mut self, inside: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == MOST_NESTING {
            return Err(SpecError::new(self.span(), format!("a spec nests at most {MOST_NESTING} deep")));
        }
        self.depth += 1;
        let value = inside(self);
        self.depth -= 1;
        value
    }
}
