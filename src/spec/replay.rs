//! The source that follows edited choices as closely as the spec allows, so that any edit is valid or dropped.

use super::walk::{ChoiceSource, Draw, Walked};
use crate::rng::Rng;
use crate::shrink::{Choice, ChoiceKind};

pub struct Replay<'a> {
    rest: &'a [Choice],
    /// How many runs the walk is inside that the choices do not have.
    missing: usize,
    /// What draws the values that the choices do not have, and how far from the simplest.
    filler: Option<(Rng, u128)>,
}

impl<'a> Replay<'a> {
    pub fn new(choices: &'a [Choice]) -> Self {
        Self { rest: choices, missing: 0, filler: None }
    }

    pub fn filling(choices: &'a [Choice], mut rng: Rng) -> Self {
        let reach = rng.pick(&[0, 2, 10, u128::MAX, u128::MAX]);
        Self { filler: Some((rng, reach)), ..Self::new(choices) }
    }

    fn take(&mut self, wanted: impl FnOnce(&Choice) -> bool) -> Option<&Choice> {
        let (first, rest) =
            self.rest.split_first().filter(|(first, _)| self.missing == 0 && wanted(first))?;
        self.rest = rest;
        Some(first)
    }

    /// Skips what the walk has no use for, up to the end of this run or else of this pass.
    fn skip(&mut self, whole_run: bool) {
        let mut depth = 0;
        let ends = |choice: &Choice| {
            match choice.kind {
                ChoiceKind::Close if depth == 0 => return true,
                ChoiceKind::Pass if depth == 0 => return !whole_run,
                ChoiceKind::Open(_) => depth += 1,
                ChoiceKind::Close => depth -= 1,
                _ => {}
            }
            false
        };
        self.rest = &self.rest[self.rest.iter().position(ends).unwrap_or(self.rest.len())..];
    }
}

impl ChoiceSource for Replay<'_> {
    const REPAIRS: bool = true;

    fn choose(&mut self, draw: &Draw) -> Walked<i128> {
        let (given, simplest) =
            (self.take(Choice::is_number).map(|it| it.value), 0.clamp(draw.low, draw.high));
        let filled = || {
            let (rng, reach) = self.filler.as_mut()?;
            let low = simplest.saturating_sub_unsigned(*reach).max(draw.low);
            Some(rng.between(low, simplest.saturating_add_unsigned(*reach).min(draw.high)))
        };
        Ok(given.or_else(filled).unwrap_or(0).clamp(draw.low, draw.high))
    }

    fn open(&mut self) {
        if self.take(|choice| matches!(choice.kind, ChoiceKind::Open(_))).is_none() {
            self.missing += 1;
        }
    }

    fn pass(&mut self) {
        if self.missing == 0 {
            self.skip(false);
            self.take(|choice| choice.kind == ChoiceKind::Pass);
        }
    }

    fn close(&mut self) {
        if self.missing > 0 {
            self.missing -= 1;
        } else {
            self.skip(true);
            self.take(|_| true);
        }
    }
}
