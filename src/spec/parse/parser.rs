//! The parser's state, and how it takes tokens.

use super::lex::Token;
use super::mistake::{Mistake, Parsed};
use super::names::Names;
use crate::shrink::Site;
use crate::spec::syntax::Span;
use std::collections::HashMap;

/// How deep blocks, lists and brackets may nest, all counted together.
const MOST_NESTING: usize = 32;

#[derive(Default)]
pub struct Parser<'a> {
    pub(super) source: &'a str,
    pub(super) tokens: Vec<(Token<'a>, Span)>,
    pub(super) next: usize,
    pub(super) depth: usize,
    pub(super) names: Names<'a>,
    /// How many operators the current expression has so far.
    pub(super) operators: usize,
    /// How many characters all alphabets have so far.
    pub(super) letters: usize,
    /// Inside `sum`: the sites that it has read, each with its scope.
    pub(super) summed: Option<Vec<(Site, usize)>>,
    /// Every site that a name was used for.
    pub(super) read: Vec<Site>,
    /// Reading an input may take other choices than those that wrote it.
    pub(super) ambiguous: bool,
    /// The sites of the lengths of strings.
    pub(super) words: Vec<Site>,
    /// The sites of the integers that are written once in each pass of a `repeat`.
    pub(super) columns: Vec<Site>,
    /// The sites of variables and sets.
    pub(super) state: Vec<Site>,
    /// How many numbers an element of each set has.
    pub(super) widths: HashMap<Site, usize>,
    /// The current statement is directly inside a `repeat`.
    pub(super) is_in_repeat: bool,
}

impl<'a> Parser<'a> {
    pub(super) fn peek(&self, ahead: usize) -> &Token<'a> {
        self.tokens.get(self.next + ahead).map_or(&Token::End, |(token, _)| token)
    }

    /// Where the next token is.
    pub(super) fn span(&self) -> Span {
        self.tokens[self.next].1.clone()
    }

    /// From `start` to the end of the last token taken.
    pub(super) fn since(&self, start: usize) -> Span {
        start..self.tokens[self.next.saturating_sub(1)].1.end
    }

    pub(super) fn advance(&mut self) {
        self.next = (self.next + 1).min(self.tokens.len() - 1);
    }

    pub(super) fn is_at(&self, ahead: usize, text: &str) -> bool {
        matches!(self.peek(ahead), Token::Word(next) | Token::Sign(next) if *next == text)
    }

    /// Takes the word or sign `text`, if it is next.
    pub(super) fn eat(&mut self, text: &str) -> bool {
        let found = self.is_at(0, text);
        self.next += usize::from(found);
        found
    }

    /// Moves up to `text` if only line breaks come first, and past it if `take`.
    pub(super) fn eat_after_newlines(&mut self, text: &str, take: bool) -> bool {
        let breaks = (0..).take_while(|&ahead| *self.peek(ahead) == Token::Newline).count();
        let found = self.is_at(breaks, text);
        if found {
            self.next += breaks + usize::from(take);
        }
        found
    }

    pub(super) fn skip_newlines(&mut self) {
        while *self.peek(0) == Token::Newline {
            self.advance();
        }
    }

    pub(super) fn expect(&mut self, sign: &str) -> Parsed<()> {
        if self.eat(sign) { Ok(()) } else { Err(self.expected(&format!("`{sign}`"))) }
    }

    pub(super) fn expected(&self, wanted: &str) -> Mistake {
        let found = match self.peek(0) {
            Token::Newline => "the end of the line".to_owned(),
            Token::End => "the end of the spec".to_owned(),
            _ => format!("`{}`", self.source[self.span()].chars().take(40).collect::<String>()),
        };
        Mistake::new(self.span(), format!("expected {wanted}, found {found}"))
    }

    pub(super) fn word(&mut self, wanted: &str) -> Parsed<(&'a str, Span)> {
        let (Token::Word(word), span) = self.tokens[self.next].clone() else {
            return Err(self.expected(wanted));
        };
        self.advance();
        Ok((word, span))
    }

    pub(super) fn text(&mut self) -> Parsed<String> {
        let Token::Text(text) = self.peek(0).clone() else {
            return Err(self.expected("text in double quotes"));
        };
        self.advance();
        Ok(text)
    }

    pub(super) fn nested<T>(&mut self, inside: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == MOST_NESTING {
            return Err(Mistake::new(self.span(), format!("a spec nests at most {MOST_NESTING} deep")));
        }
        self.depth += 1;
        let value = inside(self);
        self.depth -= 1;
        value
    }
}
