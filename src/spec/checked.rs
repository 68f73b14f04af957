//! A checked spec, as the walk follows it: every name is resolved to a site.

use super::expr::{Expr, Operator};
use crate::case_input::{InputPart, MARK};
use crate::shrink::{ChoiceKind, Site};

/// Bytes of the spec's text.
pub type Span = std::ops::Range<usize>;

/// What is known of a site before any input is made.
#[derive(Debug, Clone, Default)]
pub struct SiteInfo {
    pub span: Span,
    pub name: Option<String>,
    /// For the length of a list or a word: the name of that.
    pub run_name: Option<String>,
    /// An expression uses its name.
    pub is_read: bool,
    /// `None` where nothing is chosen: the value follows from others, or the site only marks a place.
    pub kind: Option<ChoiceKind>,
    /// The count that bounds it, if one does. For a length, the count that sets it.
    pub count: Option<Site>,
    /// The first site that its upper bound grows with.
    pub ceiling: Option<Site>,
    /// For the numbers of a list or a column, or the length of a word: an expression reads them by index.
    pub is_indexed: bool,
    /// For a decimal: an input may not leave out the zeros at its end.
    pub has_all_digits: bool,
    /// For the length of a word: the sites that count some of its letters.
    pub letter_counts: Vec<(Site, Vec<char>)>,
    /// For the length of a word: the sites that hold a hash of its text.
    pub identities: Vec<Site>,
    pub total: Option<Total>,
    /// The site of the `same` that its values are held to.
    pub same: Option<Site>,
    /// No input is made with a higher value here.
    pub most: Option<i128>,
    /// Nor with one that is further from zero, unless the range has no other.
    pub reach: Option<i128>,
}

/// A range whose upper bound can be lowered by name.
#[derive(Debug, Clone)]
pub struct NamedRange {
    pub name: String,
    pub site: Site,
    /// How many digits its numbers have after the point.
    pub digits: u32,
    /// Its upper bound, if that is a constant.
    pub high: Option<i128>,
}

/// What a later `require` asks of the sum of a site's values.
#[derive(Debug, Clone)]
pub struct Total {
    pub sum: Site,
    /// `Less`, `AtMost` or `Equal`. With a `condition`, also `Greater` or `AtLeast`.
    pub relation: Operator,
    pub limit: Expr,
    /// What is added up, if that is a condition on the value and not the value itself.
    pub condition: Option<Expr>,
}

/// The running sums that a block takes part in.
#[derive(Debug, Clone, Default)]
pub struct Sums {
    /// Set to zero as each pass starts.
    pub resets: Vec<Site>,
    /// Added to as each pass ends.
    pub terms: Vec<(Site, Expr)>,
}

#[derive(Debug, Clone)]
pub struct Block {
    /// Its index among the spec's `Sums`.
    pub scope: usize,
    /// Lower sites are settled before it starts, but for variables.
    pub first_site: Site,
    pub statements: Vec<Instruction>,
}

#[derive(Debug, Clone)]
pub enum Instruction {
    Line(Site, Vec<Item>),
    Repeat {
        length: Length,
        distinct: bool,
        is_separated: bool,
        body: Block,
    },
    Grid(Grid),
    Either(Site, Vec<Block>),
    Cases(Cases),
    Graph(Graph),
    Polygon(Polygon),
    Require(Site, Expr),
    Effect(Site, Effect),
    /// What is written from here on, in the block or after it, is this part of the input.
    Part(Site, InputPart, Option<Block>),
}

/// What a statement remembers of the input so far. The site of a set holds its size.
#[derive(Debug, Clone)]
pub enum Effect {
    Assign(Site, Expr),
    Clear(Site),
    Add {
        set: Site,
        element: Vec<Expr>,
        may_repeat: bool,
    },
    Remove(Site, Vec<Expr>),
    /// No earlier pass of the `repeat` around had these values.
    Distinct(Vec<Expr>),
    /// None had a higher value.
    Sorted(Expr),
    /// None had another value.
    Same(Expr),
}

#[derive(Debug, Clone)]
pub struct Polygon {
    pub vertices: Length,
    /// Of both coordinates.
    pub range: Range,
    pub form: PolygonForm,
}

#[derive(Debug, Clone, Copy)]
pub struct PolygonForm {
    /// Strictly: no three vertices are on a line.
    pub convex: bool,
    /// `None` for either way round.
    pub clockwise: Option<bool>,
}

#[derive(Debug, Clone)]
pub enum Item {
    /// With `digits` after the point, the range is of the number times ten to that power.
    Number {
        range: Range,
        digits: u32,
    },
    OneOf(Site, Vec<String>),
    Word {
        length: Length,
        site: Site,
        alphabet: Vec<char>,
        rule: WordRule,
    },
    /// A time of day. The site holds it in units of its last part.
    Time(Site, Vec<TimePart>),
    /// In `alphabet` each opening bracket is followed by its closing one.
    Brackets {
        length: Length,
        site: Site,
        alphabet: Vec<char>,
    },
    /// An element of a set, of `width` numbers, which is removed if it `takes`.
    Member {
        site: Site,
        set: Site,
        width: usize,
        takes: bool,
    },
    List(Box<ListItem>),
}

#[derive(Debug, Clone)]
pub enum WordRule {
    Any,
    Distinct,
    /// The second letter of the alphabet is a space, which is never first, last or beside another.
    Words,
    /// A number with no leading zero, and not below this one.
    Least(Least),
}

#[derive(Debug, Clone)]
pub enum Least {
    Digits(String),
    /// An earlier word, by the site of its length.
    Word(Site),
}

/// The hours, the minutes or the seconds, in two digits.
#[derive(Debug, Clone)]
pub struct TimePart {
    pub site: Site,
    /// How many values it has.
    pub values: i128,
    /// The text before the next part.
    pub after: String,
}

#[derive(Debug, Clone)]
pub struct Range {
    pub site: Site,
    pub low: Expr,
    pub high: Expr,
}

/// How many times something repeats. The number is kept at `site`, for `len`.
#[derive(Debug, Clone)]
pub struct Length {
    pub site: Site,
    pub rule: LengthRule,
}

#[derive(Debug, Clone)]
pub enum LengthRule {
    Fixed(Expr),
    /// Chosen, and not written in the input.
    Free(Range),
    /// Once for each value of an index.
    Indexed(Range),
}

#[derive(Debug, Clone)]
pub struct ListItem {
    pub length: Length,
    pub scope: usize,
    pub item: Item,
    pub sorted: bool,
    /// It is `sorted` from the highest down.
    pub falling: bool,
    pub distinct: bool,
    /// It is a row of a symmetric matrix, whose rows are the passes around it.
    pub symmetric: bool,
    /// Its elements are the parents of the vertices from 2 on, in a tree whose root is 1.
    pub parents: bool,
    /// The least and the most times that every value of its range occurs.
    pub each: Option<[Expr; 2]>,
}

#[derive(Debug, Clone)]
pub struct Grid {
    pub rows: Length,
    pub columns: Length,
    pub site: Site,
    /// The plain letters, then those that appear exactly once.
    pub alphabet: Vec<char>,
    pub plain: usize,
}

#[derive(Debug, Clone)]
pub struct Cases {
    pub count: Range,
    pub end: End,
    /// By an empty line.
    pub is_separated: bool,
    pub body: Block,
}

/// How a reader of the input learns that the tests are over.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum End {
    Counted,
    Line(String),
    Eof,
}

#[derive(Debug, Clone)]
pub struct Graph {
    /// The site of both ends of every edge.
    pub site: Site,
    pub vertices: Length,
    pub edges: Length,
    pub form: GraphForm,
    /// The sites that hold the two ends, if those have names.
    pub ends: Option<[Site; 2]>,
    /// The rest of each edge's line, and then statements that write nothing.
    pub body: Block,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct GraphForm {
    /// The lowest vertex: 0 or 1.
    pub from: u8,
    pub connected: bool,
    pub directed: bool,
    pub acyclic: bool,
    pub loops: bool,
    pub multi: bool,
    /// Every edge is written with its lower end first. Such a graph is never `directed`.
    pub ordered: bool,
    /// The most ends of edges at one vertex.
    pub degree: Option<usize>,
}

impl GraphForm {
    /// No edge may close a cycle, whichever way it points.
    pub fn is_forest(self) -> bool {
        self.acyclic && !self.directed
    }

    /// The fewest and the most edges that such a graph on `vertices` can have.
    pub fn edge_bounds(self, vertices: usize) -> (usize, usize) {
        let spanning = vertices.saturating_sub(1);
        let pairs = vertices * spanning / if self.directed && !self.acyclic { 1 } else { 2 };
        let most = match pairs + if self.loops { vertices } else { 0 } {
            _ if self.is_forest() => spanning,
            1.. if self.multi => usize::MAX,
            slots => slots,
        };
        let by_degree = self.degree.map_or(usize::MAX, |degree| vertices.saturating_mul(degree) / 2);
        (if self.connected { spanning } else { 0 }, most.min(by_degree))
    }
}

impl Item {
    pub fn site(&self) -> Site {
        match self {
            Self::Number { range, .. } => range.site,
            Self::OneOf(site, _) | Self::Time(site, _) => *site,
            Self::Word { site, .. } | Self::Brackets { site, .. } | Self::Member { site, .. } => *site,
            Self::List(list) => list.length.site,
        }
    }
}

impl Instruction {
    pub fn writes_nothing(&self) -> bool {
        match self {
            Self::Repeat { is_separated: false, body, .. } => {
                body.statements.iter().all(Self::writes_nothing)
            }
            other => matches!(other, Self::Require(..) | Self::Effect(..)),
        }
    }
}

impl Block {
    /// Whether it does nothing but `require`.
    pub fn only_checks(&self) -> bool {
        self.statements.iter().all(|statement| match statement {
            Instruction::Repeat { distinct: false, is_separated: false, body, .. } => body.only_checks(),
            other => matches!(other, Instruction::Require(..)),
        })
    }

    /// The word that it always starts with, if there is one.
    pub fn opening_word(&self) -> Option<&str> {
        let Instruction::Line(_, items) = self.statements.first()? else { return None };
        match items.first()? {
            Item::OneOf(_, options) if options.len() == 1 => {
                options[0].split(' ').next().filter(|word| !word.is_empty())
            }
            _ => None,
        }
    }
}

impl End {
    /// Whether `rest` starts with this terminator.
    pub fn is_at(&self, rest: &[u8]) -> bool {
        match self {
            Self::Counted => false,
            Self::Line(line) => {
                rest.strip_prefix(line.as_bytes()).is_some_and(|rest| rest.starts_with(b"\n"))
            }
            Self::Eof => rest.first().is_none_or(|byte| *byte == MARK),
        }
    }
}
