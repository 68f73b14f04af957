//! One syntax tree for all languages, with the questions that every kind of edit asks of it.

use std::collections::HashMap;
use std::ops::{ControlFlow, Range};
use std::time::{Duration, Instant};

use super::construct::SyntaxConstruct::{self, *};
use super::construct::{Constructs, SiteRole, USUAL_KINDS};
use super::spelling::Spelling;
use crate::diagnostic::{Diagnostic, Result};

const MOST_BYTES: usize = 256 << 10;
const MOST_DEPTH: usize = 500;
/// Recovering from syntax errors can take the parser quadratic time.
const MOST_TIME: Duration = Duration::from_secs(10);

/// How a language is read and written. The fields of its nodes go by tree-sitter's usual names, such as `left`,
/// `condition` and `body`, and so do the kinds that end in `_statement` or `declaration`.
#[derive(Clone, Copy)]
pub struct SourceGrammar {
    pub parser: fn() -> tree_sitter::Language,
    /// A text of the same length in which the usual macros read as plain syntax, so that their arguments are parsed.
    pub unmask: fn(&str) -> String,
    /// The parser's kinds of node, separated by spaces, that are each construct, beyond `USUAL_KINDS`.
    pub kinds: &'static [(SyntaxConstruct, &'static str)],
    /// The constructs that a kind alone does not tell. Each test sees the results of those before it.
    pub tests: &'static [ConstructTest],
    /// Whether a running program can choose between versions of a node, and as what.
    pub site_role: fn(Node) -> Option<SiteRole>,
    /// A variable is declared, for all of its function, by the first assignment there.
    pub declares_by_assigning: bool,
    /// A variable's type may follow from its uses, and no number is converted unasked.
    pub infers_types: bool,
    pub spelling: Spelling,
}

pub type ConstructTest = (SyntaxConstruct, fn(Node) -> bool);

pub struct Tree<'a> {
    grammar: &'a SourceGrammar,
    pub source: &'a str,
    is_whole: bool,
    /// Parents before children, in the order of the text.
    entries: Vec<NodeData>,
}

struct NodeData {
    kind: String,
    field: String,
    constructs: Constructs,
    span: Range<usize>,
    line: usize,
    named: bool,
    broken: bool,
    parent: Option<usize>,
    children: Vec<usize>,
}

impl<'a> Tree<'a> {
    /// Without what no edit touches, such as comments and imports.
    pub fn parse(grammar: &'a SourceGrammar, source: &'a str) -> Result<Self> {
        Self::build(grammar, source, false)
    }

    /// With every node, and with macros as they are written.
    pub fn parse_whole(grammar: &'a SourceGrammar, source: &'a str) -> Result<Self> {
        Self::build(grammar, source, true)
    }

    fn build(grammar: &'a SourceGrammar, source: &'a str, is_whole: bool) -> Result<Self> {
        if source.len() > MOST_BYTES {
            return Err(Diagnostic::new("the source is over 256 KiB, too large to search for edits"));
        }
        let parsed = run_parser(grammar, &if is_whole { source.into() } else { (grammar.unmask)(source) })?;
        let mut by_kind: HashMap<&str, Constructs> = HashMap::new();
        for &(construct, kinds) in USUAL_KINDS.iter().chain(grammar.kinds) {
            kinds.split(' ').for_each(|kind| by_kind.entry(kind).or_default().set(construct, true));
        }
        let mut tree = Self { grammar, source, is_whole, entries: Vec::new() };
        tree.copy(&mut parsed.walk(), &by_kind, None, 0)?;
        for &(construct, test) in grammar.tests {
            let results: Vec<bool> = tree.nodes().map(test).collect();
            tree.entries.iter_mut().zip(results).for_each(|(it, is)| it.constructs.set(construct, is));
        }
        Ok(tree)
    }

    fn copy(
        &mut self,
        cursor: &mut tree_sitter::TreeCursor,
        by_kind: &HashMap<&str, Constructs>,
        parent: Option<usize>,
        depth: usize,
    ) -> Result<()> {
        if depth > MOST_DEPTH {
            return Err(Diagnostic::new("the source nests over 500 deep, too deep to search for edits"));
        }
        let (node, index) = (cursor.node(), self.entries.len());
        let (span, constructs) = (node.byte_range(), by_kind.get(node.kind()).copied().unwrap_or_default());
        if constructs.meets(Inert) && !self.is_whole || self.source.get(span.clone()).is_none() {
            return Ok(());
        }
        self.entries.push(NodeData {
            kind: node.kind().to_owned(),
            field: cursor.field_name().unwrap_or_default().to_owned(),
            constructs,
            span,
            line: node.start_position().row + 1,
            named: node.is_named(),
            broken: node.has_error(),
            parent,
            children: Vec::new(),
        });
        if let Some(parent) = parent {
            self.entries[parent].children.push(index);
        }
        if cursor.goto_first_child() {
            self.copy(cursor, by_kind, Some(index), depth + 1)?;
            while cursor.goto_next_sibling() {
                self.copy(cursor, by_kind, Some(index), depth + 1)?;
            }
            cursor.goto_parent();
        }
        Ok(())
    }

    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        (0..self.entries.len()).map(|index| Node { tree: self, index })
    }
}

fn run_parser(grammar: &SourceGrammar, text: &str) -> Result<tree_sitter::Tree> {
    let mut parser = tree_sitter::Parser::new();
    parser.set_language(&(grammar.parser)()).map_err(|error| Diagnostic::new(error.to_string()))?;
    let start = Instant::now();
    let mut watch = |_: &tree_sitter::ParseState| {
        if start.elapsed() > MOST_TIME { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let options = tree_sitter::ParseOptions::new().progress_callback(&mut watch);
    let mut read = |offset: usize, _| text.as_bytes().get(offset..).unwrap_or_default();
    parser
        .parse_with_options(&mut read, None, Some(options))
        .ok_or_else(|| Diagnostic::new("the source takes too long to parse"))
}

pub fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// Whether `word` is one of the space-separated `words`.
pub fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|one| one == word)
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    tree: &'a Tree<'a>,
    index: usize,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl<'a> Node<'a> {
    fn entry(self) -> &'a NodeData {
        &self.tree.entries[self.index]
    }

    pub fn id(self) -> usize {
        self.index
    }

    pub fn grammar(self) -> &'a SourceGrammar {
        self.tree.grammar
    }

    pub fn spelling(self) -> &'a Spelling {
        &self.tree.grammar.spelling
    }

    pub fn source(self) -> &'a str {
        self.tree.source
    }

    pub fn kind(self) -> &'a str {
        &self.entry().kind
    }

    pub fn is(self, any: impl Into<Constructs>) -> bool {
        self.entry().constructs.meets(any)
    }

    /// Whether its parent is.
    pub fn is_in(self, any: impl Into<Constructs>) -> bool {
        self.parent().is_some_and(|parent| parent.is(any))
    }

    /// Whether it or anything around it is.
    pub fn is_within(self, any: impl Into<Constructs> + Copy) -> bool {
        self.enclosing(any).is_some()
    }

    pub fn enclosing(self, any: impl Into<Constructs> + Copy) -> Option<Self> {
        self.lineage().find(|outer| outer.is(any))
    }

    /// Whether its kind is one of the space-separated `kinds`. Only a language's own code knows those.
    pub fn has_kind(self, kinds: &str) -> bool {
        is_among(self.kind(), kinds)
    }

    pub fn is_in_kind(self, kinds: &str) -> bool {
        self.parent().is_some_and(|parent| parent.has_kind(kinds))
    }

    /// Whether its parent knows it as one of `fields`.
    pub fn plays(self, fields: &str) -> bool {
        is_among(&self.entry().field, fields)
    }

    /// Whether it is punctuation or a keyword.
    pub fn is_token(self) -> bool {
        !self.entry().named
    }

    /// Whether the parser failed on some part of it.
    pub fn is_broken(self) -> bool {
        self.entry().broken
    }

    pub fn span(self) -> Range<usize> {
        self.entry().span.clone()
    }

    pub fn line(self) -> usize {
        self.entry().line
    }

    pub fn text(self) -> &'a str {
        &self.tree.source[self.span()]
    }

    pub fn parent(self) -> Option<Self> {
        self.entry().parent.map(|index| Self { index, ..self })
    }

    /// Itself, its parent, and so on up.
    pub fn lineage(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |node| node.parent())
    }

    pub fn children(self) -> impl DoubleEndedIterator<Item = Self> {
        self.entry().children.iter().map(move |&index| Self { index, ..self })
    }

    /// Its children that are not tokens.
    pub fn parts(self) -> impl DoubleEndedIterator<Item = Self> {
        self.children().filter(|child| !child.is_token())
    }

    /// Itself and everything in it.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        let last = std::iter::successors(Some(self), |node| node.children().next_back()).last();
        (self.index..=last.map_or(self.index, Self::id)).map(move |index| Self { index, ..self })
    }

    pub fn child(self, fields: &str) -> Option<Self> {
        self.children().find(|child| child.plays(fields))
    }

    pub fn is_first(self) -> bool {
        self.parent().and_then(|parent| parent.parts().next()) == Some(self)
    }

    /// Its first token's text, which in an operation is the operator.
    pub fn operator(self) -> &'a str {
        self.children().find(|child| child.is_token()).map_or("", Self::text)
    }

    pub fn is_binary(self) -> bool {
        self.is(Binary | Logical)
    }

    /// Whether it is a binary operation with one of the space-separated `operators`.
    pub fn applies(self, operators: &str) -> bool {
        self.is_binary() && is_among(self.operator(), operators)
    }

    pub fn is_operand_of(self, operators: &str) -> bool {
        self.parent().is_some_and(|parent| parent.applies(operators))
    }

    /// The two sides of a binary operation or an assignment.
    pub fn sides(self) -> Option<(Self, Self)> {
        Some((self.parts().next()?, self.parts().next_back()?))
    }

    pub fn is_statement(self) -> bool {
        self.is_in(Block | Module) && !self.is_token()
    }

    /// Whether it is what an assignment or a declarator stores.
    pub fn is_stored(self) -> bool {
        self.plays("right value") && self.is_in(Assignment | Declarator)
    }

    /// The last name in what a call calls: `max` in `std::max(a, b)` and in `a.max(b)`.
    pub fn callee(self) -> Option<Self> {
        let mut name = self.child("function name").filter(|_| self.is(Call))?;
        while let Some(inner) = name.child("field attribute name function") {
            name = inner;
        }
        Some(name)
    }

    /// Whether it is a call of one of the space-separated `names`.
    pub fn calls(self, names: &str) -> bool {
        self.callee().is_some_and(|name| is_among(name.text(), names))
    }

    pub fn is_argument_of(self, names: &str) -> bool {
        self.lineage().nth(2).is_some_and(|call| call.calls(names))
    }

    pub fn arguments(self) -> impl Iterator<Item = Self> {
        self.child("arguments").into_iter().flat_map(Self::parts)
    }

    /// Its text, in brackets unless it would bind as one operand anywhere.
    pub fn operand(self) -> String {
        let whole = self.parts().next().is_none() || self.is(Call | Subscript | Brackets | Member);
        if whole { self.text().to_owned() } else { format!("({})", self.text()) }
    }

    /// Its text with each of some parts of it, given in order, replaced.
    pub fn with(self, replacements: &[(Self, &str)]) -> String {
        let (mut text, mut from) = (String::new(), self.span().start);
        for (part, replacement) in replacements {
            text += &self.source()[from..part.span().start];
            text += replacement;
            from = part.span().end;
        }
        text + &self.source()[from..self.span().end]
    }
}
