//! Every valid test, smallest first, where there are few enough.

use std::collections::HashSet;

use super::model::Spec;
use super::pack::Test;
use super::walk::{ChoiceSource, Draw, StopCause, Walk, WalkStop, Walked};
use crate::diagnostic::Result;
use crate::rng::Rng;

/// The most tests that are ever listed, and the most bytes in them.
pub const MOST_TESTS: usize = 5_000_000;
const MOST_BYTES: usize = 256 << 20;

/// The most choices in one test that is listed.
const MOST_CHOICES: usize = 4_000_000;

/// How many draws go into an estimate.
const PROBES: usize = 300;

/// Counts up through all choices, the last one fastest.
#[derive(Default)]
struct Enumerator {
    /// Each choice's rank, and the highest that it has.
    ranks: Vec<(u128, u128)>,
    used: usize,
}

impl Enumerator {
    /// Moves past everything that starts with the choices just used. False once there is no more.
    fn advance(&mut self) -> bool {
        self.ranks.truncate(std::mem::take(&mut self.used));
        while let Some((rank, last)) = self.ranks.pop() {
            if rank < last {
                self.ranks.push((rank + 1, last));
                return true;
            }
        }
        false
    }
}

impl ChoiceSource for Enumerator {
    fn choose(&mut self, draw: &Draw) -> Walked<i128> {
        if self.used == MOST_CHOICES {
            return Err(WalkStop::new(
                StopCause::TooLarge,
                draw.site,
                draw.at,
                "a test has too many choices to be listed",
            ));
        }
        if self.used == self.ranks.len() {
            self.ranks.push((0, draw.high.abs_diff(draw.low)));
        }
        self.used += 1;
        Ok(draw.low.wrapping_add_unsigned(self.ranks[self.used - 1].0))
    }
}

/// Knuth's estimate of a tree's leaves: go down at random, multiplying the number of ways at each step.
struct Estimator {
    rng: Rng,
    ways: f64,
}

impl ChoiceSource for Estimator {
    const REPAIRS: bool = true;

    fn choose(&mut self, draw: &Draw) -> Walked<i128> {
        self.ways *= (draw.high.abs_diff(draw.low) as f64 + 1.0 - draw.taken as f64).max(1.0);
        Ok(self.rng.between(draw.low, draw.high))
    }
}

impl Spec {
    /// Every valid test once, smallest first, or `None` if there are more than `most`.
    /// That answer comes at once unless it is close, or nearly every draw is invalid.
    pub fn enumerate(&self, most: usize) -> Result<Option<Vec<Test>>> {
        if self.plainly_has_more_than(most) {
            return Ok(None);
        }
        let mut walk = Walk::new(self, Enumerator::default());
        walk.single = true;
        let (mut tests, mut seen) = (Vec::new(), HashSet::new());
        let (mut bytes, mut wasted) = (0, 0);
        loop {
            match walk.run() {
                Ok(()) if self.ambiguous && !seen.insert(walk.text.clone()) => wasted += walk.steps + 1,
                Ok(()) => {
                    wasted += walk.checks / 64;
                    let test = Test::of(self, &walk);
                    bytes += walk.text.len() + size_of_val(&*test.sums);
                    tests.push(test);
                }
                Err(stop) => match stop.cause {
                    StopCause::Mistake => return Err(self.mistake(&stop)),
                    StopCause::TooLarge | StopCause::Silent => return Ok(None),
                    StopCause::Invalid
                        if tests.is_empty() && walk.source.ranks.iter().all(|(rank, last)| rank == last) =>
                    {
                        return Err(self.unmet(&stop));
                    }
                    StopCause::Invalid => wasted += walk.steps + walk.checks + 1,
                },
            }
            if tests.len() > most || bytes > MOST_BYTES || wasted > 4 * most + 200 * tests.len() {
                return Ok(None);
            }
            if !walk.source.advance() {
                tests.sort_by_key(|test| test.size);
                return Ok(Some(tests));
            }
        }
    }

    fn plainly_has_more_than(&self, most: usize) -> bool {
        let mut walk = Walk::new(self, Estimator { rng: Rng::new(0, 0), ways: 1.0 });
        (walk.single, walk.most_steps) = (true, 100_000);
        let mut total = 0.0;
        // The margin covers the estimate's error, and the inputs that two sets of choices both make.
        let enough = (most * PROBES) as f64 * if self.ambiguous { 100.0 } else { 3.0 };
        (0..PROBES).any(|_| {
            walk.source.ways = 1.0;
            match walk.run().map_err(|stop| stop.cause) {
                Ok(()) => total += walk.source.ways,
                Err(StopCause::TooLarge | StopCause::Silent) => total = f64::INFINITY,
                Err(_) => {}
            }
            total > enough
        })
    }
}
