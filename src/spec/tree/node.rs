//! The parts of the tree. Each has its span in the text, which the parser sets, or else the printer.

use crate::spec::checked::Span;
use crate::spec::expr::Operator;

/// A whole spec, or a block in braces.
#[derive(Debug, Clone, PartialEq)]
pub struct Body {
    pub clauses: Vec<(Clause, Span)>,
    /// It stays on the line of its head, if it is one short clause.
    pub is_inline: bool,
    pub span: Span,
}

/// What the reference calls a statement.
#[derive(Debug, Clone, PartialEq)]
pub enum Clause {
    Line(Vec<SyntaxNode>),
    Repeat {
        length: SyntaxNode,
        distinct: bool,
        body: Body,
    },
    Either(Vec<Body>),
    Args(Body),
    /// Its name, and its lines.
    File(SyntaxNode, Body),
    /// Tests, after a line with their number.
    Cases(SyntaxNode, Body),
    /// Tests up to a text, or up to the name `eof`.
    Until(SyntaxNode, Body),
    /// A call of `grid` or `polygon`.
    Rows(SyntaxNode),
    /// A call of `tree` or `graph`.
    Edges {
        call: SyntaxNode,
        ends: Option<[Label; 2]>,
        body: Option<Body>,
    },
    /// A `repeat` or `cases` with an empty line between its passes.
    Separated(Box<Clause>),
    Require(SyntaxNode),
    Let(Label, SyntaxNode),
    Update(Label, SyntaxNode),
    Set {
        name: Label,
        may_repeat: bool,
    },
    Add(Vec<SyntaxNode>, Label),
    Remove(Vec<SyntaxNode>, Label),
    Distinct(Vec<SyntaxNode>),
    Sorted(SyntaxNode),
    Same(SyntaxNode),
}

/// An item, an expression, or an argument.
#[derive(Debug, Clone, PartialEq)]
pub struct SyntaxNode {
    pub construct: Construct,
    pub span: Span,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Construct {
    /// Digits with no sign, and how many of them follow the point.
    Number(i128, u32),
    Text(String),
    Name(String),
    /// `a[i]`
    Element(Label, Box<SyntaxNode>),
    /// The printer adds no brackets of its own. `SyntaxNode::apply` puts in those that are needed.
    Brackets(Box<SyntaxNode>),
    /// `+` or `-` before a number.
    Signed(Operator, Box<SyntaxNode>),
    Not(Box<SyntaxNode>),
    /// Operators that bind equally tightly. It is flat, so that a long sum is no deep tree.
    Chain(Box<SyntaxNode>, Vec<(Operator, SyntaxNode)>),
    /// The arguments, and then the options.
    Call(&'static str, Vec<SyntaxNode>),
    /// `sorted`, or `from 0`
    Option(&'static str, Option<Box<SyntaxNode>>),
    /// `A..B`
    Range(Box<[SyntaxNode; 2]>),
    /// `name: ITEM`
    Named(Label, Box<SyntaxNode>),
    /// `i in A..B`
    Indexed(Label, Box<SyntaxNode>),
}

/// A name where it is given, or where nothing else can stand.
#[derive(Debug, Clone, PartialEq)]
pub struct Label {
    pub text: String,
    pub span: Span,
}

impl From<Construct> for SyntaxNode {
    fn from(construct: Construct) -> Self {
        Self { construct, span: 0..0 }
    }
}

impl From<&str> for Label {
    fn from(text: &str) -> Self {
        Self { text: text.into(), span: 0..0 }
    }
}

impl Construct {
    /// With no zeros at the end of its fraction.
    pub(in crate::spec) fn number(digits: i128, places: u32) -> Self {
        match places {
            1.. if digits % 10 == 0 => Self::number(digits / 10, places - 1),
            _ => Self::Number(digits, places),
        }
    }
}
