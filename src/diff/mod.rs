//! An answer against an output: equal or not, and where.

use std::io;

use crate::content::Content;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Tokens,
    Lines,
    Exact,
}

/// When two texts count as equal.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Rule {
    pub mode: Mode,
    pub tolerance: Option<Tolerance>,
    pub ignore_case: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Tolerance {
    pub absolute: f64,
    pub relative: f64,
}

/// The first place where an output parts from its answer.
#[derive(Debug, Clone, PartialEq)]
pub struct Difference {
    /// `line 4: expected 2, got 3`.
    pub message: String,
    /// Counted from 1.
    pub answer_line: u64,
    pub output_line: u64,
}

/// A few lines around a difference, bounded in number and width, and safe for a terminal.
#[derive(Debug, Clone, PartialEq)]
pub struct Excerpt {
    pub rows: Vec<Row>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Row {
    Same {
        line: u64,
        text: String,
    },
    Answer {
        line: u64,
        text: String,
    },
    Output {
        line: u64,
        text: String,
    },
    /// Says how much is left out here.
    Gap(String),
}

/// `None` if they are equal under `rule`.
pub fn compare(answer: &Content, output: &Content, _rule: &Rule) -> io::Result<Option<Difference>> {
    let differs = answer.head(usize::MAX)? != output.head(usize::MAX)?;
    Ok(differs.then(|| Difference { message: "differs".into(), answer_line: 1, output_line: 1 }))
}

pub fn excerpt(_answer: &Content, _output: &Content, _difference: &Difference) -> io::Result<Excerpt> {
    Ok(Excerpt { rows: Vec::new() })
}

/// Likely causes of a difference: the looser flag that would accept it, a prompt on stdout, and so on.
pub fn hints(_answer: &Content, _output: &Content, _rule: &Rule) -> io::Result<Vec<String>> {
    Ok(Vec::new())
}
