//! What the checker remembers, and how it reads the parts of a call.

use std::collections::HashMap;

use super::names::Names;
use crate::shrink::Site;
use crate::spec::error::{Parsed, SpecError};
use crate::spec::tree::{Construct, SyntaxNode};

#[derive(Default)]
pub struct TreeChecker<'a> {
    pub names: Names<'a>,
    /// How many operators the current expression has so far.
    pub operators: usize,
    /// How many characters all alphabets have so far.
    pub letters: usize,
    /// Inside `sum`: the sites that it has read, each with its scope.
    pub summed: Option<Vec<(Site, usize)>>,
    /// Reading an input may take other choices than those that wrote it.
    pub ambiguous: bool,
    /// The sites of the lengths of strings.
    pub words: Vec<Site>,
    /// Those of them that spell numbers.
    pub numerals: Vec<Site>,
    /// The sites of the integers that are written once in each pass of a `repeat`.
    pub columns: Vec<Site>,
    /// The sites of variables and sets.
    pub state: Vec<Site>,
    /// How many numbers an element of each set has.
    pub widths: HashMap<Site, usize>,
    /// The current statement is directly inside a `repeat`.
    pub is_in_repeat: bool,
}

/// For a tree that the parser would not have made.
pub fn misplaced(syntax: &SyntaxNode) -> SpecError {
    SpecError::new(syntax.span.clone(), "this does not belong here")
}

impl SyntaxNode {
    pub fn as_call(&self) -> Option<(&'static str, &[Self])> {
        if let Construct::Call(function, arguments) = &self.construct {
            Some((function, arguments))
        } else {
            None
        }
    }

    /// The letters of a name or a text.
    pub fn as_str(&self) -> Parsed<&str> {
        let (Construct::Name(text) | Construct::Text(text)) = &self.construct else {
            return Err(misplaced(self));
        };
        Ok(text)
    }
}

pub fn has(options: &[SyntaxNode], flag: &'static str) -> bool {
    options.iter().any(|option| option.construct == Construct::Option(flag, None))
}

pub fn value_of<'t>(options: &'t [SyntaxNode], wanted: &str) -> Option<&'t SyntaxNode> {
    options.iter().rev().find_map(|option| match &option.construct {
        Construct::Option(word, value) if *word == wanted => value.as_deref(),
        _ => None,
    })
}

/// The value of the option `from`.
pub fn lowest(options: &[SyntaxNode]) -> u8 {
    value_of(options, "from").is_none_or(|from| from.construct != Construct::Number(0, 0)).into()
}
