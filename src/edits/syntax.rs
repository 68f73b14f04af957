//! One syntax tree for five languages, with the questions that every kind of edit asks of it.

use std::ops::{ControlFlow, Range};
use std::time::{Duration, Instant};

use super::dialect::Dialect;
use crate::diagnostic::{Diagnostic, Result};

const MOST_BYTES: usize = 256 << 10;
const MOST_DEPTH: usize = 500;
/// Recovering from syntax errors can take the parser quadratic time.
const MOST_TIME: Duration = Duration::from_secs(10);

/// Parts of a program in which no slip changes what it computes.
const INERT: &str = "comment line_comment block_comment attribute_item inner_attribute_item use_declaration \
    macro_definition token_tree import_statement import_from_statement import_declaration package_declaration \
    annotation marker_annotation preproc_include preproc_call using_declaration static_assert_declaration \
    assert_statement decorator";

pub struct Tree<'a> {
    pub dialect: Dialect,
    pub source: &'a str,
    /// Parents before children, in the order of the text.
    entries: Vec<Entry>,
}

struct Entry {
    kind: String,
    field: String,
    span: Range<usize>,
    line: usize,
    named: bool,
    broken: bool,
    parent: Option<usize>,
    children: Vec<usize>,
}

impl<'a> Tree<'a> {
    pub fn parse(dialect: Dialect, source: &'a str) -> Result<Self> {
        if source.len() > MOST_BYTES {
            return Err(Diagnostic::new("the source is over 256 KiB, too large to search for edits"));
        }
        let parsed = run_parser(dialect, &unmask_macros(dialect, source))?;
        let mut tree = Self { dialect, source, entries: Vec::new() };
        tree.copy(&mut parsed.walk(), None, 0)?;
        Ok(tree)
    }

    fn copy(
        &mut self,
        cursor: &mut tree_sitter::TreeCursor,
        parent: Option<usize>,
        depth: usize,
    ) -> Result<()> {
        if depth > MOST_DEPTH {
            return Err(Diagnostic::new("the source nests over 500 deep, too deep to search for edits"));
        }
        let (node, index) = (cursor.node(), self.entries.len());
        let span = node.byte_range();
        if is_among(node.kind(), INERT) || self.source.get(span.clone()).is_none() {
            return Ok(());
        }
        self.entries.push(Entry {
            kind: node.kind().to_owned(),
            field: cursor.field_name().unwrap_or_default().to_owned(),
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
            self.copy(cursor, Some(index), depth + 1)?;
            while cursor.goto_next_sibling() {
                self.copy(cursor, Some(index), depth + 1)?;
            }
            cursor.goto_parent();
        }
        Ok(())
    }

    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        (0..self.entries.len()).map(|index| Node { tree: self, index })
    }
}

fn run_parser(dialect: Dialect, text: &str) -> Result<tree_sitter::Tree> {
    let grammar = match dialect {
        Dialect::C => tree_sitter_c::LANGUAGE,
        Dialect::Cpp => tree_sitter_cpp::LANGUAGE,
        Dialect::Rust => tree_sitter_rust::LANGUAGE,
        Dialect::Python => tree_sitter_python::LANGUAGE,
        Dialect::Java => tree_sitter_java::LANGUAGE,
    };
    let mut parser = tree_sitter::Parser::new();
    parser.set_language(&grammar.into()).map_err(|error| Diagnostic::new(error.to_string()))?;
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

/// A text of the same length in which the usual macros read as plain syntax, so that their arguments
/// are parsed: `println!(…)` as a call, `vec![…]` as an array, and `rep(i, n)` as `if (i, n)`.
fn unmask_macros(dialect: Dialect, source: &str) -> String {
    match dialect {
        Dialect::Rust => ["print", "println", "write", "writeln", "format"]
            .iter()
            .fold(source.replace("vec![", "[    "), |text, name| {
                text.replace(&format!("{name}!("), &format!("{name} ("))
            }),
        Dialect::C | Dialect::Cpp => {
            let loops: Vec<&str> = source.lines().filter_map(loop_macro).collect();
            let mut text = String::with_capacity(source.len());
            let mut rest = source;
            for piece in source.split_inclusive(|c| !is_word(c)) {
                let word = piece.trim_end_matches(|c| !is_word(c));
                let is_definition = || text.trim_end().ends_with("define");
                if loops.contains(&word)
                    && !is_definition()
                    && rest[word.len()..].trim_start().starts_with('(')
                {
                    text += &format!("{:1$}{2}", "if", word.len(), &piece[word.len()..]);
                } else {
                    text += piece;
                }
                rest = &rest[piece.len()..];
            }
            text
        }
        Dialect::Python | Dialect::Java => source.to_owned(),
    }
}

/// The name that `line` defines, if it is like `#define rep(i, n) for (…)`.
fn loop_macro(line: &str) -> Option<&str> {
    let (name, rest) = line.trim_start().strip_prefix("#define")?.trim_start().split_once('(')?;
    let body = rest.split_once(')')?.1.trim_start();
    (name.len() >= 2 && name.chars().all(is_word) && body.starts_with("for")).then_some(name)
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
    fn entry(self) -> &'a Entry {
        &self.tree.entries[self.index]
    }

    pub fn id(self) -> usize {
        self.index
    }

    pub fn dialect(self) -> Dialect {
        self.tree.dialect
    }

    pub fn source(self) -> &'a str {
        self.tree.source
    }

    pub fn kind(self) -> &'a str {
        &self.entry().kind
    }

    /// Whether its kind is one of the space-separated `kinds`.
    pub fn is(self, kinds: &str) -> bool {
        is_among(self.kind(), kinds)
    }

    /// Whether its parent's kind is one of `kinds`.
    pub fn is_in(self, kinds: &str) -> bool {
        self.parent().is_some_and(|parent| parent.is(kinds))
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
        self.is("binary_expression binary_operator comparison_operator boolean_operator")
    }

    /// Whether it is a binary operation with one of the space-separated `operators`.
    pub fn applies(self, operators: &str) -> bool {
        self.is_binary() && is_among(self.operator(), operators)
    }

    /// The two sides of a binary operation or an assignment.
    pub fn sides(self) -> Option<(Self, Self)> {
        Some((self.parts().next()?, self.parts().next_back()?))
    }

    pub fn is_assignment(self) -> bool {
        self.is("assignment_expression compound_assignment_expr assignment augmented_assignment")
    }

    pub fn is_subscript(self) -> bool {
        self.is("subscript_expression index_expression subscript array_access")
    }

    pub fn is_call(self) -> bool {
        self.is("call_expression call method_invocation")
    }

    pub fn is_number(self) -> bool {
        self.is("number_literal integer_literal float_literal integer float decimal_integer_literal \
             hex_integer_literal decimal_floating_point_literal")
    }

    /// The last name in what a call calls: `max` in `std::max(a, b)` and in `a.max(b)`.
    pub fn callee(self) -> Option<Self> {
        let mut name = self.child("function name").filter(|_| self.is_call())?;
        while let Some(inner) = name.child("field attribute name function") {
            name = inner;
        }
        Some(name)
    }

    /// Whether it is a use of a macro like `rep(i, n)`, which was parsed as an `if`.
    pub fn is_macro_loop(self) -> bool {
        self.is("if_statement") && self.text().split(|c| !is_word(c)).next() != Some("if")
    }

    /// Whether it is one of the arguments of such a macro.
    pub fn is_macro_argument(self) -> bool {
        let header = |node: &Self| node.is("comma_expression") || node.plays("condition");
        !header(&self)
            && self.lineage().skip(1).find(|node| !header(node)).is_some_and(Self::is_macro_loop)
            && self.parent().is_some_and(|parent| header(&parent))
    }

    /// Whether it is the `n` of `vector<int> a(n);`, which parses as the declaration of a function.
    pub fn is_constructor_argument(self) -> bool {
        self.is("type_identifier")
            && self.parent().is_some_and(|parent| {
                parent.is("parameter_declaration")
                    && parent.span() == self.span()
                    && parent.lineage().nth(3).is_some_and(|statement| statement.is("declaration"))
            })
    }

    /// Its text, in brackets unless it would bind as one operand anywhere.
    pub fn operand(self) -> String {
        let whole = self.parts().next().is_none()
            || self.is_call()
            || self.is_subscript()
            || self.is("parenthesized_expression field_expression field_access attribute");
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
