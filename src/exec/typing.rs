//! A run whose input is typed: each piece comes only when the program waits for it.

use super::execution::Execution;

/// How a program is given its input.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Typing {
    /// It prints to a terminal too, and not to a pipe.
    pub prints_to_terminal: bool,
    /// If not, a short line that it asked for comes a word at a time, and lines that it reads in silence many at once.
    pub by_lines: bool,
    /// It is stopped when it waits for more than there is, and is not told that the input has ended.
    pub stops_at_end: bool,
}

/// A moment at which a program waited for input, by how many bytes it had printed and been given.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Wait {
    pub printed: usize,
    pub given: usize,
}

#[derive(Debug, Clone)]
pub struct Typed {
    pub run: Execution,
    pub waits: Vec<Wait>,
    /// Some piece was more or less than a line.
    pub left_lines: bool,
    /// It printed after getting many lines at once, and so may have waited where that was not seen.
    pub has_gaps: bool,
}
