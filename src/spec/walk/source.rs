//! What the walk asks of a source of choices.

use std::borrow::Cow;

use crate::shrink::Site;
use crate::spec::checked::{End, GraphForm, PolygonForm};

/// Why a walk ended early.
#[derive(Debug, Clone)]
pub struct WalkStop {
    pub cause: StopCause,
    pub site: Site,
    /// The offset in the input.
    pub at: usize,
    pub message: Cow<'static, str>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StopCause {
    /// These choices make no valid input.
    Invalid,
    TooLarge,
    /// A loop goes on and on, and writes nothing.
    Silent,
    /// The spec is at fault.
    Mistake,
}

pub type Walked<T = ()> = Result<T, Box<WalkStop>>;

impl WalkStop {
    pub fn new(cause: StopCause, site: Site, at: usize, message: impl Into<Cow<'static, str>>) -> Box<Self> {
        Box::new(Self { cause, site, at, message: message.into() })
    }

    pub fn invalid(site: Site, at: usize, message: impl Into<Cow<'static, str>>) -> Box<Self> {
        Self::new(StopCause::Invalid, site, at, message)
    }
}

/// One choice to make, from a range that is not empty.
#[derive(Debug, Clone, Copy)]
pub struct Draw<'a> {
    pub site: Site,
    pub low: i128,
    pub high: i128,
    /// How many values of the range the walk would refuse.
    pub taken: usize,
    pub form: DrawForm<'a>,
    /// The offset in the input where it shows.
    pub at: usize,
    pub pass: Pass,
    /// If the sum of this site's values is limited.
    pub rest: Option<Rest>,
}

/// What this pass and the later ones may still add to a sum, or must if it `is_exact`.
#[derive(Debug, Clone, Copy)]
pub struct Rest {
    pub amount: i128,
    pub is_exact: bool,
}

/// Where the walk is in whatever repeats.
#[derive(Debug, Clone, Copy)]
pub struct Pass {
    /// In the innermost run.
    pub index: usize,
    pub len: usize,
    /// The product of the lengths of all the runs around.
    pub repeats: usize,
    /// The passes that earlier runs like the innermost have had, were all as long as it.
    pub earlier: usize,
}

impl Pass {
    /// In a run that is in no other.
    pub fn of(index: usize, len: usize) -> Self {
        Self { index, len, repeats: len, earlier: 0 }
    }

    /// Its index among all the `repeats`.
    pub fn position(self) -> usize {
        self.earlier.saturating_add(self.index)
    }
}

/// How a choice shows in the input.
#[derive(Debug, Clone, Copy)]
pub enum DrawForm<'a> {
    Number {
        digits: u32,
    },
    /// A part of a time.
    TwoDigits,
    OneOf(&'a [String]),
    Letter(&'a [char]),
    /// As the length of the word that follows.
    WordLength(&'a [char]),
    /// As the number of tokens left on the line.
    ListLength,
    /// As the number of tests before a terminator.
    Tests,
    Branch,
}

/// Notice of draws that depend on each other, for a source that would rather make them together.
#[derive(Debug, Clone, Copy)]
pub enum JointDraw {
    List {
        low: i128,
        high: i128,
        len: usize,
        sorted: bool,
        distinct: bool,
    },
    /// The list that was just planned, backwards.
    Reversed,
    /// A list that has every value of its range at least so many times.
    Covering {
        low: i128,
        high: i128,
        len: usize,
        least: usize,
    },
    /// Letters from `plain` on each go in one of the cells.
    Marks {
        cells: usize,
        plain: usize,
        marks: usize,
    },
    Polygon {
        low: i128,
        high: i128,
        len: usize,
        form: PolygonForm,
    },
    Graph {
        vertices: usize,
        edges: usize,
        form: GraphForm,
    },
}

pub trait ChoiceSource {
    /// The choices come from an input, so the walk tries each branch of an `either` in turn.
    const READS: bool = false;
    /// A value that breaks a rule is replaced by one that does not, where otherwise the walk would stop.
    const REPAIRS: bool = false;

    fn choose(&mut self, draw: &Draw) -> Walked<i128>;

    /// True about `times` in `of`, for a source that would have help in meeting a count of conditions.
    fn chance(&mut self, _times: i128, _of: i128) -> Option<bool> {
        None
    }

    fn draw_ahead(&mut self, _site: Site, _plan: JointDraw) {}

    /// Whether to make a pass again that has failed `failures` times. Zero says that it is over.
    fn retry(&mut self, _failures: usize) -> bool {
        false
    }

    /// Whether a run is worth starting, when those around it make `repeats` elements in all.
    fn has_room(&self, _repeats: usize) -> bool {
        true
    }

    fn open(&mut self) {}

    fn pass(&mut self) {}

    fn close(&mut self) {}

    /// Told of text at `at` that involves no choice: a space, a line break or a terminator.
    fn expect(&mut self, _site: Site, _at: usize, _text: &[u8]) -> Walked {
        Ok(())
    }

    /// How many bytes the input has from `at` on, if there is an input.
    fn left(&self, _at: usize) -> usize {
        0
    }

    /// The token at `at` as an input spells it, if there is an input.
    fn token(&self, _at: usize) -> Option<&[u8]> {
        None
    }

    /// Whether the input's tests are over at `at`.
    fn ends(&self, _at: usize, _end: &End) -> bool {
        false
    }
}
