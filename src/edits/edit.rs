//! One edit to a source, and how it is described.

use std::ops::Range;

use super::syntax::Node;
use super::syntax::site::{self, EditSite};

/// What an edit changes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EditKind {
    Comparison,
    Operator,
    Logic,
    Direction,
    OffByOne,
    Constant,
    Function,
    Variable,
    Statement,
    /// A type, or the type that a calculation is done in.
    Width,
    /// The size of an array.
    Capacity,
    /// A type made narrower, which mends nothing but is a slip for cases to catch.
    Narrowing,
    /// A type that holds fractions, or holds them better.
    Fraction,
    Modulus,
    /// A quotient that is rounded down where it should be toward zero, or the reverse.
    Quotient,
    /// The sign of a remainder.
    Remainder,
    /// What keeps a value to the bits that another language's type has.
    Mask,
    /// Whether a sort keeps equal items in their order.
    Stability,
    Clause,
    Missing,
    Misplaced,
    /// A variable's first value.
    Unset,
    /// An answer of its own for the smallest input.
    Guard,
    /// What is printed around the values, or how they are.
    Text,
    /// What `main` returns.
    Status,
    /// An argument of `scanf` or `printf`.
    Format,
    /// A condition made constant, which mends nothing but shows what depends on it.
    Forced,
}

impl EditKind {
    /// The slip that such an edit mends.
    pub(super) fn slip(self) -> &'static str {
        match self {
            Self::Comparison => "wrong comparison",
            Self::Operator => "wrong operator",
            Self::Logic | Self::Forced => "wrong condition",
            Self::Direction => "wrong direction",
            Self::OffByOne => "off by one",
            Self::Constant => "wrong constant",
            Self::Function => "wrong function",
            Self::Variable => "wrong variable",
            Self::Statement => "wrong statement",
            Self::Width | Self::Narrowing => "type too narrow",
            Self::Capacity => "array too small",
            Self::Fraction => "fraction lost",
            Self::Modulus => "missing modulus",
            Self::Quotient => "a negative quotient is rounded the wrong way",
            Self::Remainder => "a remainder has the wrong sign",
            Self::Mask => "a value wraps around at the wrong width, or not at all",
            Self::Stability => "the sort does not keep equal items in their order",
            Self::Clause => "missing case",
            Self::Missing => "missing statement",
            Self::Misplaced => "misplaced statement",
            Self::Unset => "variable read before it is set",
            Self::Guard => "the smallest input needs a case of its own",
            Self::Text => "wrong output text",
            Self::Status => "`main` must return 0",
            Self::Format => "wrong format or argument",
        }
    }
}

/// One replacement in a source text.
#[derive(Debug, Clone, PartialEq)]
pub struct Edit {
    pub span: Range<usize>,
    pub text: String,
    pub kind: EditKind,
    /// Where the span starts, counted from 1.
    pub line: usize,
    /// Up to about 1. It only orders edits.
    pub likelihood: f64,
    /// The code around it that can be chosen at run time. Without one, the edit needs a build of its own.
    pub site: Option<EditSite>,
    /// What the schemata hold in place of `text`, if that could disturb type inference around it.
    pub(super) stand_in: Option<String>,
}

impl Edit {
    pub fn new(node: Node, text: impl Into<String>, kind: EditKind, likelihood: f64) -> Self {
        let (span, line, site) = (node.span(), node.line(), site::around(node));
        Self { span, text: text.into(), kind, line, likelihood, site, stand_in: None }
    }

    /// For an edit that changes the type or the shape of what is around it.
    pub fn at(self, site: Option<EditSite>) -> Self {
        Self { site, ..self }
    }

    /// An edit at the same site that changes nothing.
    pub fn unchanged(&self) -> Self {
        Self { span: self.span.start..self.span.start, text: String::new(), stand_in: None, ..self.clone() }
    }

    pub fn apply(&self, source: &str) -> String {
        [&source[..self.span.start], &self.text, &source[self.span.end..]].concat()
    }

    /// The slip that it mends, in a line: "off by one: `n` should be `n - 1`".
    pub fn describe(&self, source: &str) -> String {
        let (old, new) = (source[self.span.clone()].trim(), self.text.trim());
        let change = match (old, new) {
            ("++", "--") | ("+=", "-=") => "this increments where it should decrement".into(),
            ("--", "++") | ("-=", "+=") => "this decrements where it should increment".into(),
            _ if matches!(self.kind, EditKind::Misplaced | EditKind::Guard) => {
                return self.kind.slip().into();
            }
            ("", _) => format!("`{new}`"),
            (_, "" | "{}" | "pass") => "it should not be there".into(),
            _ if old.len() + new.len() > 60 || old.contains('\n') => return self.kind.slip().into(),
            _ => format!("`{old}` should be `{new}`"),
        };
        format!("{}: {change}", self.kind.slip())
    }

    /// The whole lines that it touches, before and after.
    pub fn lines(&self, source: &str) -> (String, String) {
        let start = source[..self.span.start].rfind('\n').map_or(0, |at| at + 1);
        let end = source[self.span.end..].find('\n').map_or(source.len(), |at| self.span.end + at);
        let after = [&source[start..self.span.start], &self.text, &source[self.span.end..end]].concat();
        (source[start..end].to_owned(), after)
    }
}
