//! How many tests a search has tried, and what became of them. A test that runs again still counts once.

use crate::spec::Test;
use crate::units::Bytes;

/// Counts distinct single tests, however they were packed.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct TestCounts {
    pub tried: u64,
    /// Those of the tried that ran as an input of their own.
    pub alone: u64,
    pub failed: u64,
    /// Those on which a port crashed, and so did its original.
    pub both_crashed: u64,
    /// Those that had no answer to be held to.
    pub undecided: u64,
    /// Those of the undecided that the program was too slow or too large for, by limits that nobody stated.
    pub unfinished: u64,
    /// Tests and stored cases whose output is not the answer, where several outputs are right.
    pub differing: u64,
    /// How many were also run with run-time checks.
    pub run_with_checks: u64,
    /// How many valid tests there are, if they were listed.
    pub valid: Option<u64>,
    /// Those of the valid that were decided with the strength of a proof.
    pub proved: u64,
    /// The stored cases that were checked and passed. They are not among the tried.
    pub stored: u64,
    /// In `compare`: the original exited with status 0 on some input.
    pub original_succeeded: bool,
    /// In `compare`: something was printed or written that could be compared.
    pub has_output: bool,
    pub largest: Extent,
    pub largest_decided: Extent,
}

/// How large tests were.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Extent {
    /// The value of the spec's first count, or 0.
    pub lead: u32,
    pub bytes: Bytes,
}

/// What became of one test.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TestOutcome {
    pub kind: OutcomeKind,
    pub strength: Strength,
    pub ran_with_checks: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OutcomeKind {
    Passed,
    Failed,
    BothCrashed,
    Unanswered,
    Unfinished,
    Differing,
}

/// How much a run says about the same test in a judge's hands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    /// Among other tests, which may hide a fault.
    Packed,
    /// As an input of its own, but in a warm process or with a stored case's arguments and files.
    Alone,
    /// As an input of its own, in a run that a proof can rest on.
    Proof,
}

impl Extent {
    pub fn of(test: &Test) -> Self {
        Self { lead: test.lead, bytes: Bytes(test.text.len() as u64) }
    }

    fn or(self, other: Self) -> Self {
        Self { lead: self.lead.max(other.lead), bytes: self.bytes.max(other.bytes) }
    }
}

impl TestOutcome {
    pub fn is_decided(self) -> bool {
        matches!(self.kind, OutcomeKind::Passed | OutcomeKind::Failed | OutcomeKind::BothCrashed)
    }

    /// Of this outcome of a test and an `earlier` one, that which says more.
    pub fn or(self, earlier: Option<Self>) -> Self {
        let weight = |it: &Self| {
            let is_alone = it.strength > Strength::Packed;
            let is_finding = matches!(it.kind, OutcomeKind::Failed | OutcomeKind::Differing);
            (is_alone && (it.is_decided() || is_finding), is_finding, it.is_decided(), it.strength)
        };
        let ran_with_checks = self.ran_with_checks || earlier.is_some_and(|it| it.ran_with_checks);
        Self { ran_with_checks, ..earlier.filter(|it| weight(it) >= weight(&self)).unwrap_or(self) }
    }
}

impl TestCounts {
    pub fn decided(&self) -> u64 {
        self.tried - self.undecided
    }

    /// Counts a test by its `outcome`, in place of the one that it had `earlier`.
    pub(super) fn count(&mut self, outcome: TestOutcome, earlier: Option<TestOutcome>, extent: Extent) {
        for (it, step) in [(outcome, 1)].into_iter().chain(earlier.map(|it| (it, -1))) {
            let counts = [
                (&mut self.tried, true),
                (&mut self.alone, it.strength > Strength::Packed),
                (&mut self.failed, it.kind == OutcomeKind::Failed),
                (&mut self.both_crashed, it.kind == OutcomeKind::BothCrashed),
                (&mut self.undecided, !it.is_decided()),
                (&mut self.unfinished, it.kind == OutcomeKind::Unfinished),
                (&mut self.differing, it.kind == OutcomeKind::Differing),
                (&mut self.run_with_checks, it.ran_with_checks),
            ];
            for (count, _) in counts.into_iter().filter(|count| count.1) {
                *count = count.saturating_add_signed(step);
            }
        }
        self.largest = self.largest.or(extent);
        if outcome.is_decided() {
            self.largest_decided = self.largest_decided.or(extent);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::OutcomeKind::*;
    use super::Strength::*;
    use super::*;

    #[test]
    fn a_test_that_runs_twice_counts_once_by_the_run_that_says_more() {
        // Tried, alone, failed and undecided.
        let table = [
            ((Passed, Packed), (Passed, Proof), [1, 1, 0, 0]),
            ((Passed, Packed), (Failed, Proof), [1, 1, 1, 0]),
            ((Failed, Packed), (Passed, Proof), [1, 1, 0, 0]),
            ((Failed, Alone), (Passed, Proof), [1, 1, 1, 0]),
            ((Unanswered, Packed), (Passed, Alone), [1, 1, 0, 0]),
            ((Passed, Packed), (Unanswered, Proof), [1, 0, 0, 0]),
            ((Passed, Packed), (Differing, Proof), [1, 1, 0, 1]),
        ];
        for (one, other, counts) in table {
            let [one, other] =
                [one, other].map(|(kind, strength)| TestOutcome { kind, strength, ran_with_checks: false });
            for (first, second) in [(one, other), (other, one)] {
                let mut it = TestCounts::default();
                it.count(first, None, Extent::default());
                it.count(second.or(Some(first)), Some(first), Extent::default());
                assert_eq!([it.tried, it.alone, it.failed, it.undecided], counts, "{first:?}, {second:?}");
            }
        }
    }
}
