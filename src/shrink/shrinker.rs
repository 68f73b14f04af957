//! The loop over the passes, and how a pass tries its candidates.

use std::collections::HashSet;
use std::ops::Range;

use super::choices::{Choice, Example};
use crate::rng::mix;

/// How many rounds in a row may lower numbers without removing anything.
const MOST_IDLE_ROUNDS: usize = 6;

/// So many windows are always tried, however large the input.
const FEW_WINDOWS: usize = 16;

/// Turns edited choices into an input, if they are near enough to a valid one.
pub type Rebuild<'a> = &'a dyn Fn(&[Choice]) -> Option<Example>;

/// Finds the first of some inputs that still fails.
pub type FirstFailing<'a> = &'a mut dyn FnMut(&[Example]) -> Result<Option<usize>, Halted>;

/// The predicate wants no more candidates. The best so far stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Halted;

pub type Step<T = ()> = Result<T, Halted>;

pub struct Shrinker<'a> {
    pub best: Example,
    pub(super) build: Rebuild<'a>,
    pub(super) predicate: FirstFailing<'a>,
    /// How many candidates the predicate gets at once.
    pub(super) width: usize,
    /// Hashes of the inputs that do not fail.
    pub(super) passed: HashSet<blake3::Hash>,
    /// How often the best has improved.
    pub(super) gains: usize,
    /// Sweeps try only halves and quarters.
    pub(super) coarse: bool,
}

impl<'a> Shrinker<'a> {
    pub fn new(failing: Example, build: Rebuild<'a>, predicate: FirstFailing<'a>, width: usize) -> Self {
        Self { best: failing, build, predicate, width, passed: HashSet::new(), gains: 0, coarse: false }
    }

    /// Runs the passes until none helps.
    pub fn descend(&mut self) -> Step {
        // Fine work on one count is wasted while another can still be halved.
        self.coarse = true;
        while self.is_large() {
            let gains = self.gains;
            self.remove()?;
            if self.gains == gains {
                break;
            }
        }
        self.coarse = false;
        let mut idle = 0;
        while idle < MOST_IDLE_ROUNDS {
            let (gains, choices) = (self.gains, self.best.size.choices);
            self.remove()?;
            self.lower()?;
            if self.gains == gains {
                break;
            }
            idle = if self.best.size.choices < choices { 0 } else { idle + 1 };
        }
        Ok(())
    }

    /// How many places of one kind are worth trying. A large input is slow to build and to run.
    pub(super) fn most_places(&self) -> usize {
        (20_000 / (self.best.choices.len() + 1)).clamp(3, 64)
    }

    /// Tries `edit` of the best with each of `options`, and keeps the first that is simpler and fails.
    pub(super) fn first<T>(
        &mut self,
        options: impl IntoIterator<Item = T>,
        mut edit: impl FnMut(&[Choice], &T) -> Vec<Choice>,
    ) -> Step<Option<T>> {
        // Among equal elements most edits are the same one, and building takes far longer than editing.
        let (build, mut seen) = (self.build, HashSet::new());
        self.first_sample(options, |best, option| {
            let edited = edit(&best.choices, option);
            seen.insert(digest(&edited)).then(|| build(&edited))?
        })
    }

    pub(super) fn first_sample<T>(
        &mut self,
        options: impl IntoIterator<Item = T>,
        mut make: impl FnMut(&Example, &T) -> Option<Example>,
    ) -> Step<Option<T>> {
        let mut options = options.into_iter();
        loop {
            let (mut tried, mut hashes, mut batch) = (Vec::new(), Vec::new(), Vec::new());
            while batch.len() < self.width
                && let Some(option) = options.next()
            {
                let Some(sample) = make(&self.best, &option).filter(|made| made.is_simpler_than(&self.best))
                else {
                    continue;
                };
                let hash = blake3::hash(&sample.text);
                if !self.passed.contains(&hash) && !hashes.contains(&hash) {
                    tried.push(option);
                    hashes.push(hash);
                    batch.push(sample);
                }
            }
            // An empty batch goes to the predicate too, so that it can halt passes that build nothing.
            let found = (self.predicate)(&batch)?;
            self.passed.extend(&hashes[..found.unwrap_or(batch.len())]);
            if let Some(index) = found {
                self.best = batch.swap_remove(index);
                self.gains += 1;
                return Ok(Some(tried.swap_remove(index)));
            }
            if batch.len() < self.width {
                return Ok(None);
            }
        }
    }

    /// Tries to get rid of `things`, in windows that halve from all of them down to one. For each window
    /// `edit` has `variants` ways. `things` is asked again after each gain, and gives their number too.
    pub(super) fn sweep<T>(
        &mut self,
        things: impl Fn(&[Choice]) -> (usize, T),
        variants: usize,
        edit: impl Fn(&[Choice], &T, Range<usize>, usize) -> Vec<Choice>,
    ) -> Step {
        let (mut total, mut these) = things(&self.best.choices);
        let mut len = total;
        while len > 0 && !(self.coarse && total > 5 * len) {
            let mut end = total;
            while end > 0 && len <= total {
                // Where there are many windows, a sample shows whether this size is any use.
                let stride =
                    if total <= FEW_WINDOWS * len { len } else { len.max(total / self.most_places()) };
                let windows =
                    (1..=end).rev().step_by(stride).map(|end| end.saturating_sub(len)..end.max(len));
                let options =
                    windows.flat_map(|window| (0..variants).map(move |variant| (window.clone(), variant)));
                let edit = |choices: &[Choice], (window, variant): &(Range<usize>, usize)| {
                    edit(choices, &these, window.clone(), *variant)
                };
                let Some((window, _)) = self.first(options, edit)? else { break };
                (total, these) = things(&self.best.choices);
                end = window.start.min(total);
            }
            // Two comes before one, since some things only go in pairs.
            len = if len == 1 { 0 } else { len.div_ceil(2).min(total) };
        }
        Ok(())
    }

    /// Where the choices are that pass `wanted`, thinned out evenly if there are too many to try.
    pub(super) fn places(&self, wanted: impl Fn(&Choice) -> bool) -> Vec<usize> {
        let all = places(&self.best.choices, wanted);
        let stride = all.len().div_ceil(2 * self.most_places()).max(1);
        all.into_iter().step_by(stride).collect()
    }
}

/// A collision only costs a candidate.
fn digest(choices: &[Choice]) -> u64 {
    choices.iter().fold(0, |digest, choice| {
        let rest = ((choice.value >> 64) as u64 ^ u64::from(choice.site) << 32).rotate_left(7);
        mix(digest ^ choice.value as u64) ^ rest
    })
}

pub fn places(choices: &[Choice], wanted: impl Fn(&Choice) -> bool) -> Vec<usize> {
    (0..choices.len()).filter(|&at| wanted(&choices[at])).collect()
}

/// `choices` with `change` applied to the values at `places`.
pub fn changed(choices: &[Choice], places: &[usize], change: impl Fn(i128) -> i128) -> Vec<Choice> {
    let mut choices = choices.to_vec();
    for &at in places {
        if let Some(choice) = choices.get_mut(at).filter(|choice| choice.is_number()) {
            choice.value = change(choice.value);
        }
    }
    choices
}
