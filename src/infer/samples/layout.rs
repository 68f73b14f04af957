//! The layout of an input, apart from its values: lines, blocks of rows, and the counts that size them.

use smallvec::{SmallVec, smallvec};

use crate::spec::tree::build::number;
use crate::spec::tree::{Operator, SyntaxNode};

/// The tokens of one line.
pub type TokenLine<'a> = Vec<&'a str>;
/// One test: for each statement of the layout, the lines that it read.
pub type TestLines<'a> = Vec<&'a [TokenLine<'a>]>;

pub struct SplitSample<'a> {
    pub lines: Vec<TokenLine<'a>>,
    pub answer_lines: Option<usize>,
}

/// A token at a fixed place on a statement's line.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell {
    pub statement: usize,
    pub column: usize,
}

impl Cell {
    pub fn token<'a>(self, test: &TestLines<'a>) -> Option<&'a str> {
        test.get(self.statement)?.first()?.get(self.column).copied()
    }
}

/// The value of a token that is an integer as a spec would write it: `7`, but not `007` or `+7`.
pub fn integer(token: &str) -> Option<i128> {
    let digits = token.strip_prefix('-').unwrap_or(token);
    let is_canonical = token == "0" || digits.starts_with(|first| matches!(first, '1'..='9'));
    token.parse().ok().filter(|_| is_canonical && digits.len() <= 30)
}

/// How a count follows from one field.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CountForm {
    Same,
    OneLess,
    OneMore,
    Double,
    Square,
    Pairs,
    PowerOfTwo,
}

impl CountForm {
    pub const ALL: [Self; 7] =
        [Self::Same, Self::OneLess, Self::OneMore, Self::Double, Self::Square, Self::Pairs, Self::PowerOfTwo];

    fn of(self, n: usize) -> Option<usize> {
        match self {
            Self::Same => Some(n),
            Self::OneLess => n.checked_sub(1),
            Self::OneMore => n.checked_add(1),
            Self::Double => n.checked_mul(2),
            Self::Square => n.checked_mul(n),
            Self::Pairs => Some(n.checked_mul(n.saturating_sub(1))? / 2),
            Self::PowerOfTwo => 1usize.checked_shl(n.try_into().ok()?),
        }
    }

    pub fn write(self, n: SyntaxNode) -> SyntaxNode {
        match self {
            Self::Same => n,
            Self::OneLess => n.plus(-1),
            Self::OneMore => n.plus(1),
            Self::Double => number(2).apply(Operator::Multiply, n),
            Self::Square => n.clone().apply(Operator::Multiply, n),
            Self::Pairs => n.clone().apply(Operator::Multiply, n.plus(-1)).apply(Operator::Divide, number(2)),
            Self::PowerOfTwo => number(2).apply(Operator::Power, n),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CountRule {
    Fixed(usize),
    Of(Cell, CountForm),
    Sum(Cell, Cell),
    Product(Cell, Cell),
}

impl CountRule {
    pub fn fields(self) -> SmallVec<[Cell; 2]> {
        match self {
            Self::Fixed(_) => SmallVec::new(),
            Self::Of(field, _) => smallvec![field],
            Self::Sum(a, b) | Self::Product(a, b) => smallvec![a, b],
        }
    }

    /// Its value after the statements of `test`, where a field of the next statement is on `line`.
    pub fn value(self, test: &TestLines, line: &[&str]) -> Option<usize> {
        let read = |field: Cell| {
            let token =
                if field.statement < test.len() { field.token(test)? } else { line.get(field.column)? };
            usize::try_from(integer(token)?).ok()
        };
        match self {
            Self::Fixed(count) => Some(count),
            Self::Of(field, form) => form.of(read(field)?),
            Self::Sum(a, b) => read(a)?.checked_add(read(b)?),
            Self::Product(a, b) => read(a)?.checked_mul(read(b)?),
        }
    }
}

/// What a line, or each row of a block, holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RowShape {
    /// This many tokens, each with its own meaning.
    Fields(usize),
    /// Some such tokens, and then a list.
    List { before: usize, length: CountRule },
    /// Two lines: a count, and then a list of that length.
    Announced,
    /// One token in the first row, two in the second, and so on.
    Triangle,
    /// The first token says which kind of row it is, and so how many follow.
    Tagged,
    /// Any number of tokens.
    Ragged,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct LayoutPart {
    /// How many rows it has, if it is a block.
    pub rows: Option<CountRule>,
    pub shape: RowShape,
}

impl LayoutPart {
    /// How many tokens of its line later statements can refer to.
    pub fn fields(self) -> usize {
        match (self.rows, self.shape) {
            (None, RowShape::Fields(count) | RowShape::List { before: count, .. }) => count,
            _ => 0,
        }
    }

    pub fn length(self) -> Option<CountRule> {
        if let RowShape::List { length, .. } = self.shape { Some(length) } else { None }
    }

    /// The lines at the start of `rest` that it reads, if it fits there after the statements of `test`.
    pub fn read<'a>(self, test: &TestLines, rest: &'a [TokenLine<'a>]) -> Option<&'a [TokenLine<'a>]> {
        let rows = self.rows.map_or(Some(1), |rows| rows.value(test, &[]))?;
        let lines = rest.get(..rows.checked_mul(if self.shape == RowShape::Announced { 2 } else { 1 })?)?;
        let fits = match self.shape {
            RowShape::Fields(count) => lines.iter().all(|line| line.len() == count),
            RowShape::List { before, length } => lines
                .iter()
                .all(|line| line.len() >= before && length.value(test, line) == Some(line.len() - before)),
            RowShape::Announced => lines.chunks(2).all(|pair| pair[0] == [pair[1].len().to_string()]),
            RowShape::Triangle => lines.iter().enumerate().all(|(row, line)| line.len() == row + 1),
            RowShape::Tagged => is_tagged(lines),
            RowShape::Ragged => lines.iter().all(|line| !line.is_empty()),
        };
        fits.then_some(lines)
    }
}

/// Every field of `body` that later statements can refer to, in order.
pub fn fields(body: &[LayoutPart]) -> impl Iterator<Item = Cell> {
    let lines = body.iter().enumerate();
    lines.flat_map(|(statement, line)| (0..line.fields()).map(move |column| Cell { statement, column }))
}

pub const MOST_TAGS: usize = 9;

fn is_tagged(lines: &[TokenLine]) -> bool {
    let mut kinds: Vec<(&str, usize)> = Vec::new();
    lines.iter().all(|line| {
        let Some(&tag) = line.first() else { return false };
        match kinds.iter().find(|kind| kind.0 == tag) {
            Some(kind) => kind.1 == line.len(),
            None => {
                kinds.push((tag, line.len()));
                kinds.len() <= MOST_TAGS
                    && integer(tag).is_none_or(|tag| (0..=MOST_TAGS as i128).contains(&tag))
            }
        }
    })
}

/// How the tests of an input are put together.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Framing {
    Single,
    /// The first line says how many there are.
    Counted,
    /// This line follows the last.
    Until(String),
    UntilEof,
}

impl Framing {
    /// The lines of `text` that hold its tests.
    pub fn inside<'a>(&self, text: &'a SplitSample) -> &'a [TokenLine<'a>] {
        match self {
            Self::Counted => &text.lines[1..],
            Self::Until(_) => &text.lines[..text.lines.len() - 1],
            Self::Single | Self::UntilEof => &text.lines,
        }
    }

    /// The tests of `text`, if `body` reads all of it within this frame.
    pub fn read<'a>(&self, body: &[LayoutPart], text: &'a SplitSample) -> Option<Vec<TestLines<'a>>> {
        let (mut rest, mut tests) = (self.inside(text), Vec::new());
        while !rest.is_empty() {
            if matches!(self, Self::Until(end) if rest[0].join(" ") == *end)
                || (*self == Self::Single && !tests.is_empty())
            {
                return None;
            }
            let (mut test, before) = (TestLines::new(), rest.len());
            for statement in body {
                // Empty lists at the very end of a file look like blank lines, which are trimmed.
                let lines = statement.read(&test, rest).or_else(|| is_empty_list(*statement, &test, rest))?;
                rest = &rest[lines.len()..];
                test.push(lines);
            }
            tests.push(Some(test).filter(|_| rest.len() < before)?);
        }
        let is_counted = *self != Self::Counted || text.lines[0] == [tests.len().to_string()];
        (is_counted && !tests.is_empty()).then_some(tests)
    }
}

pub fn is_empty_list<'a>(
    statement: LayoutPart,
    test: &TestLines,
    rest: &'a [TokenLine<'a>],
) -> Option<&'a [TokenLine<'a>]> {
    let is_empty = statement.rows.is_none() && statement.length()?.value(test, &[]) == Some(0);
    (is_empty && statement.fields() == 0 && rest.is_empty()).then_some(rest)
}

/// A layout, and the samples as it reads them.
pub struct FittedLayout<'a> {
    pub frame: Framing,
    pub body: Vec<LayoutPart>,
    /// The tests of all samples.
    pub tests: Vec<TestLines<'a>>,
    /// The most that one sample has.
    pub most_tests: usize,
}

impl<'a> FittedLayout<'a> {
    /// Each line that a statement read, with the index of its test.
    pub fn rows(&self, statement: usize) -> impl Iterator<Item = (usize, &'a [&'a str])> + Clone {
        let tests = self.tests.iter().enumerate();
        tests.flat_map(move |(index, test)| test[statement].iter().map(move |line| (index, line.as_slice())))
    }
}
