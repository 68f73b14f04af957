//! The choices that make an input, as a flat list with marks around whatever repeats.

use std::ops::Range;

/// A place in a spec that makes choices. All the numbers of one list share a site.
pub type Site = u32;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Choice {
    pub value: i128,
    pub kind: ChoiceKind,
    pub site: Site,
    /// For an index, the count that it points into. For a run, the count that sets its length.
    pub count: Option<Site>,
    /// Its range holds no simpler value.
    pub settled: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ChoiceKind {
    /// Says how many of something follow.
    Count,
    Value,
    /// A position or a vertex, counted from 0 or from 1.
    Index {
        from: u8,
    },
    /// One of a few letters, words or branches, whose order means nothing.
    Pick,
    /// Text that can go with its element, but never changes.
    Fixed,
    /// Starts a run, which lasts until the matching `Close`.
    Open(Repetition),
    /// Starts one element of a run that is not flat.
    Pass,
    Close,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Repetition {
    /// Each choice is an element.
    Flat,
    /// Flat, and no two elements are equal.
    Distinct,
    Passes,
    /// Passes that each start with two vertices.
    Edges,
}

impl Repetition {
    pub fn is_flat(self) -> bool {
        matches!(self, Self::Flat | Self::Distinct)
    }
}

impl Choice {
    pub fn mark(kind: ChoiceKind, site: Site, count: Option<Site>) -> Self {
        Self { value: 0, kind, site, count, settled: true }
    }

    pub fn is_number(&self) -> bool {
        !matches!(self.kind, ChoiceKind::Open(_) | ChoiceKind::Pass | ChoiceKind::Close)
    }
}

/// How far a number is from the simplest: 0, 1, -1, 2, -2 and so on.
pub fn weight(value: i128) -> u128 {
    value.unsigned_abs().saturating_mul(2).saturating_sub(u128::from(value > 0))
}

/// What makes one input smaller than another, the most important first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Size {
    pub tokens: u32,
    /// Numbers and letters.
    pub choices: u32,
    /// The sum of their weights.
    pub weight: u64,
}

/// An input, with the choices that make it.
#[derive(Debug, Clone, Default)]
pub struct Example {
    pub text: Vec<u8>,
    pub choices: Vec<Choice>,
    pub size: Size,
}

impl Example {
    /// The order in which shrinking descends. Ties go to the input whose simpler choices come first.
    pub fn is_simpler_than(&self, other: &Self) -> bool {
        let order = self.size.cmp(&other.size).then_with(|| self.weights().cmp(other.weights()));
        order.is_lt()
    }

    fn weights(&self) -> impl Iterator<Item = u128> {
        self.choices.iter().map(|choice| weight(choice.value))
    }
}

/// Where each element of the run that opens at `open` is.
pub fn elements(choices: &[Choice], open: usize) -> Vec<Range<usize>> {
    let flat = matches!(choices[open].kind, ChoiceKind::Open(run) if run.is_flat());
    let mut elements: Vec<Range<usize>> = Vec::new();
    let mut depth = 0;
    for (at, choice) in choices.iter().enumerate().skip(open + 1) {
        match choice.kind {
            ChoiceKind::Close if depth == 0 => break,
            kind if depth == 0 && (flat || kind == ChoiceKind::Pass) => elements.push(at..at),
            ChoiceKind::Open(_) => depth += 1,
            ChoiceKind::Close => depth -= 1,
            _ => {}
        }
        if let Some(last) = elements.last_mut() {
            last.end = at + 1;
        }
    }
    elements
}
