//! Leaving a local minimum: a shorter input that fails is often several edits away, or quite unlike the best.

use super::choices::{Choice, ChoiceKind, Example};
use super::cut::{Cut, Indices};
use super::remove::{can_cut, positions};
use super::shrinker::{Shrinker, Step, places};
use crate::rng::Rng;

/// Past this many choices, random edits are no help.
const MOST_CHOICES: u32 = 400;

/// Makes a new valid input, whose counts are at most the given number.
pub type Redraw<'a> = &'a dyn Fn(&mut Rng, usize) -> Option<Example>;

impl Shrinker<'_> {
    /// Whether the best is slow to work on. A fault that showed on it often shows on a far smaller one too.
    pub fn is_large(&self) -> bool {
        self.best.size.choices > MOST_CHOICES
    }
    /// Makes up to `draws` shorter inputs at random, until one fails. Says whether one did.
    pub fn restart(&mut self, seed: u64, draws: u64, fresh: Option<Redraw>) -> Step<bool> {
        let highest =
            self.best.choices.iter().filter(|choice| can_cut(choice)).map(|count| count.value).max();
        let is_large = self.is_large();
        if is_large && fresh.is_none() {
            return Ok(false);
        }
        let (build, round) = (self.build, self.gains as u64);
        let found = self.first_sample(0..draws, |best, &draw| {
            let rng = &mut Rng::new(seed, round << 32 | draw);
            let sample = match fresh.filter(|_| is_large || draw % 2 == 1) {
                Some(fresh) => {
                    let highest = highest.unwrap_or(1).min(MOST_CHOICES.into()).unsigned_abs();
                    let most = if is_large { 2 + rng.any_order_up_to(highest) } else { rng.up_to(highest) };
                    fresh(rng, 1 + most as usize)
                }
                None => build(&mutated(&best.choices, rng)),
            };
            sample
                .filter(|made| (made.size.tokens, made.size.choices) < (best.size.tokens, best.size.choices))
        })?;
        Ok(found.is_some())
    }
}

/// `choices` with a few positions cut and a few numbers changed.
fn mutated(choices: &[Choice], rng: &mut Rng) -> Vec<Choice> {
    let mut choices = choices.to_vec();
    let values: Vec<i128> =
        choices.iter().filter(|choice| choice.is_number()).map(|choice| choice.value).collect();
    for _ in 0..rng.pick(&[1, 1, 1, 2, 2, 3]) {
        let counts = places(&choices, can_cut);
        if counts.is_empty() {
            break;
        }
        let at = rng.pick(&counts);
        let start = rng.below(positions(&choices, at));
        let cut = Cut::new(at, start..start + 1, rng.pick(&Indices::ALL));
        choices = Cut { skew: rng.pick(&[0, 0, 1, 2]), keep_sum: rng.one_in(4), ..cut }.apply(&choices);
    }
    let numbers = places(&choices, |choice| {
        choice.is_number() && !matches!(choice.kind, ChoiceKind::Count | ChoiceKind::Fixed)
    });
    for _ in 0..rng.pick(&[0, 1, 1, 2, 2, 3, 4, numbers.len()]).min(numbers.len()) {
        let choice = &mut choices[rng.pick(&numbers)];
        choice.value = match (choice.kind, rng.below(8)) {
            (_, 0 | 1) => choice.value.saturating_add(rng.pick(&[-1, 1])),
            (ChoiceKind::Value, 2) => rng.pick(&[i128::MAX, i128::MIN, 0, choice.value.saturating_neg()]),
            (ChoiceKind::Value, 3) => {
                choice.value.saturating_add(rng.pick(&values).saturating_mul(rng.pick(&[-1, 1])))
            }
            (ChoiceKind::Value, 4) => rng.between(-10, 20),
            (_, 5 | 6) => rng.pick(&values),
            _ => rng.between(0, 4),
        };
    }
    choices
}
