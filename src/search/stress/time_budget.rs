//! How long a search waits for a program that may be slow without being wrong, such as a brute force.
//!
//! The wait grows with the time that the search has run. An input that is no easier than one that took
//! too long is not asked about, and slow answers get only a share of the search's time.

use std::time::Duration;

use crate::judge::Judgement;
use crate::spec::{Magnitudes, Test};
use crate::verdict::Verdict;

/// An answer that takes longer is slow, unless even the quickest takes about as long.
const SLOW: Duration = Duration::from_millis(250);

/// The wait for the first answer, which doubles until one comes.
const FIRST: Duration = Duration::from_secs(2);

/// The ways in which an input can be hard to answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Load {
    largest_test: u32,
    magnitudes: Magnitudes,
    tests: usize,
}

impl Load {
    pub fn of(tests: &[Test]) -> Self {
        Self {
            largest_test: tests.iter().map(|test| test.size.choices).max().unwrap_or(0),
            magnitudes: tests
                .iter()
                .map(|test| test.magnitudes)
                .fold(Magnitudes::default(), Magnitudes::union),
            tests: tests.len(),
        }
    }

    /// One test of a few small numbers, on which no algorithm is slow.
    pub fn is_tiny(self) -> bool {
        self.is_within(Self { largest_test: 24, magnitudes: Magnitudes::all(6), tests: 1 })
    }

    /// As if every number were as large as the largest.
    fn levelled(self) -> Self {
        Self { magnitudes: Magnitudes::all(self.magnitudes.largest()), ..self }
    }

    fn is_within(self, other: Self) -> bool {
        self.largest_test <= other.largest_test
            && self.magnitudes.is_within(other.magnitudes)
            && self.tests <= other.tests
    }
}

#[derive(Debug, Default)]
pub struct TimeBudget {
    quickest: Option<Duration>,
    /// The hardest inputs that were answered quickly, levelled, and how large each number has been in such an input.
    quick: Vec<Load>,
    quick_magnitudes: Magnitudes,
    /// Those that got no answer, and how long they were given.
    unanswered: Vec<(Load, Duration)>,
    /// The time that slow runs have taken.
    lost: Duration,
}

impl TimeBudget {
    /// How long to wait for an answer to `load`, if it is worth asking, when the search has run for `elapsed`.
    pub fn patience(&self, load: Load, elapsed: Duration, jobs: usize, most: Duration) -> Option<Duration> {
        // Only the first answer shows how long the program takes merely to start.
        if self.quickest.is_none() {
            return Some(most.min(FIRST + self.lost));
        }
        let patience = most.min(self.slow() + elapsed / 3);
        let unanswered =
            self.unanswered.iter().any(|&(other, waited)| other.is_within(load) && patience < waited * 3);
        let affordable = self.lost <= elapsed * jobs as u32 / 3 + SLOW;
        (!unanswered && (affordable || self.is_known_to_be_quick(load))).then_some(patience)
    }

    /// The long wait for a first answer is not made again once the program `has_hung`.
    pub fn patience_if_easy(&self, has_hung: bool) -> Duration {
        self.quickest.map_or(if has_hung { SLOW * 2 } else { FIRST }, |_| self.slow())
    }

    fn is_known_to_be_quick(&self, load: Load) -> bool {
        load.magnitudes.is_within(self.quick_magnitudes)
            && self.quick.iter().any(|&other| load.is_within(other))
    }

    pub fn note_run(&mut self, load: Load, run: &Judgement) {
        let timed_out = run.verdict == Verdict::Tle;
        self.note(load, if timed_out { run.run.wall } else { run.run.cpu }, !timed_out);
    }

    /// Notes a run that took `time`, and that ended by itself if `answered`.
    fn note(&mut self, load: Load, time: Duration, answered: bool) {
        if answered {
            self.quickest = Some(self.quickest.map_or(time, |quickest| quickest.min(time)));
        }
        if !answered || time > self.slow() {
            self.lost += time;
            self.unanswered.extend((!answered).then_some((load, time)));
        } else if !self.is_known_to_be_quick(load) {
            self.quick_magnitudes = self.quick_magnitudes.union(load.magnitudes);
            self.quick.retain(|other| !other.is_within(load.levelled()));
            self.quick.push(load.levelled());
        }
    }

    fn slow(&self) -> Duration {
        SLOW + self.quickest.unwrap_or_default() * 5
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_took_too_long_is_not_asked_again_until_there_is_much_more_time() {
        let load =
            |largest_test, magnitude| Load { largest_test, magnitudes: Magnitudes::all(magnitude), tests: 1 };
        let (ms, most) = (Duration::from_millis, Duration::from_secs(20));
        let mut pace = TimeBudget::default();
        assert_eq!(pace.patience(load(3, 3), ms(0), 2, most), Some(FIRST));
        pace.note(load(10, 30), ms(2), true);
        pace.note(load(40, 10), ms(900), false);
        let asks = |load, elapsed| pace.patience(load, ms(elapsed), 2, most).is_some();
        assert!(asks(load(5, 30), 500) && !asks(load(20, 5), 500), "in debt, only what is known to be quick");
        assert!(asks(load(20, 5), 3000) && asks(load(90, 5), 3000) && !asks(load(50, 10), 3000));
        assert!(asks(load(50, 10), 9000));
    }

    #[test]
    fn a_number_that_costs_time_does_not_keep_the_others_small() {
        let load = |length, modulus| {
            let mut magnitudes = Magnitudes::default();
            magnitudes.note(0, length);
            magnitudes.note(1, modulus);
            Load { largest_test: 2, magnitudes, tests: 1 }
        };
        let (ms, most) = (Duration::from_millis, Duration::from_secs(20));
        let mut budget = TimeBudget::default();
        budget.note(load(3, 3), ms(2), true);
        budget.note(load(1_000_000, 3), ms(900), false);
        assert!(budget.patience(load(2, 1 << 30), ms(3000), 2, most).is_some());
        assert!(budget.patience(load(1_000_000, 1 << 30), ms(3000), 2, most).is_none());
        budget.note(load(2, 1 << 30), ms(2), true);
        let asks_in_debt = |load| budget.patience(load, ms(500), 2, most).is_some();
        assert!(asks_in_debt(load(3, 1 << 29)) && !asks_in_debt(load(100_000, 3)));
    }
}
