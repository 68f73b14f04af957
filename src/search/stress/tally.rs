//! One program's results: on a batch, and added up over a search.

use std::time::Duration;

use crate::exec::Execution;
use crate::search::batch::TestId;
use crate::search::counts::{Extent, TestCounts, TestOutcome};
use crate::search::coverage::LineCoverage;
use crate::search::differences::known::InputKey;
use crate::search::differences::sightings::{PortDifferences, Sighting, Sightings};
use crate::search::failure::{Counterexample, Failure};
use crate::units::Bytes;

/// What a search found out about one program.
#[derive(Debug, Clone, Default)]
pub struct SearchResult<'a> {
    pub counts: TestCounts,
    pub counterexample: Option<Counterexample<'a>>,
    /// A second fault, which shows only among other tests.
    pub second: Option<Counterexample<'a>>,
    pub differences: PortDifferences<'a>,
    /// The smallest stored case that it fails.
    pub failed_case: Option<&'a str>,
    /// Why that case does not fit the statement, if it does not.
    pub misfit: Option<String>,
    /// How an original first ended badly.
    pub original_trouble: Option<String>,
    pub usage: Usage,
    /// That of the reference, on the same inputs.
    pub reference_usage: Usage,
    pub observed: Observed,
}

/// What a search has learnt of the programs, beside their verdicts.
#[derive(Debug, Clone, Default)]
pub struct Observed {
    pub coverage: Option<LineCoverage>,
    pub original_coverage: Option<LineCoverage>,
    /// The coverage was asked for, and is to be listed whole.
    pub lists_coverage: bool,
    /// The name of the number that makes the reference slow, and the binary digits up to which it does not.
    pub costly: Option<(String, u8)>,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Usage {
    /// Of all runs together.
    pub cpu: Duration,
    /// Of the largest run.
    pub memory: Bytes,
}

impl Usage {
    pub fn add(&mut self, run: &Execution) {
        *self = self.and(Self { cpu: run.cpu, memory: run.memory });
    }

    fn and(self, other: Self) -> Self {
        Self { cpu: self.cpu + other.cpu, memory: self.memory.max(other.memory) }
    }
}

/// The failures of one program that are worth shrinking.
#[derive(Debug, Default)]
pub struct Failures<'a> {
    /// The smallest.
    pub first: Option<Failure<'a>>,
    /// The first pack that failed although none of its tests does alone.
    pub of_pack: Option<Failure<'a>>,
}

impl<'a> Failures<'a> {
    pub fn note(&mut self, failure: Failure<'a>) {
        if self.first.as_ref().is_none_or(|known| failure.case.input.len() < known.case.input.len()) {
            self.first = Some(failure);
        }
    }

    pub fn any(&self) -> bool {
        self.first.is_some() || self.of_pack.is_some()
    }
}

/// One program's results on one batch.
#[derive(Debug, Default)]
pub struct BatchTally<'a> {
    pub outcomes: Vec<(Option<TestId>, Extent, TestOutcome)>,
    pub failures: Failures<'a>,
    /// Only where a port's differences are told apart: those, and the inputs that showed none.
    pub sightings: Vec<Sighting<'a>>,
    pub equal: Vec<InputKey>,
    /// These three are as in `TestCounts`.
    pub proved: u64,
    pub original_succeeded: bool,
    pub has_output: bool,
    /// The listed tests that a validator turned out to reject.
    pub invalid: u64,
    pub original_trouble: Option<String>,
    pub usage: Usage,
    pub reference_usage: Usage,
}

/// One program's results on all batches so far.
#[derive(Debug, Default)]
pub struct RunningTotal<'a> {
    pub counts: TestCounts,
    pub failures: Failures<'a>,
    pub sightings: Sightings<'a>,
    pub original_trouble: Option<String>,
    pub usage: Usage,
    pub reference_usage: Usage,
    pub observed: Observed,
    /// By `TestId`.
    outcomes: Vec<Option<TestOutcome>>,
}

impl<'a> RunningTotal<'a> {
    pub fn new(valid: Option<u64>) -> Self {
        Self { counts: TestCounts { valid, ..TestCounts::default() }, ..Self::default() }
    }

    pub fn outcome(&self, id: Option<TestId>) -> Option<TestOutcome> {
        *self.outcomes.get(id? as usize)?
    }

    pub fn add(&mut self, later: BatchTally<'a>) {
        self.sightings.add_equal(later.equal);
        later.sightings.into_iter().for_each(|it| self.sightings.add(it, self.counts.tried));
        for (id, extent, outcome) in later.outcomes {
            let earlier = self.outcome(id);
            let outcome = outcome.or(earlier);
            self.counts.count(outcome, earlier, extent);
            if let Some(index) = id.map(|id| id as usize) {
                self.outcomes.resize(self.outcomes.len().max(index + 1), None);
                self.outcomes[index] = Some(outcome);
            }
        }
        let counts = &mut self.counts;
        counts.proved += later.proved;
        counts.valid = counts.valid.map(|valid| valid - later.invalid);
        counts.original_succeeded |= later.original_succeeded;
        counts.has_output |= later.has_output;
        later.failures.first.into_iter().for_each(|failure| self.failures.note(failure));
        self.failures.of_pack = self.failures.of_pack.take().or(later.failures.of_pack);
        self.original_trouble = self.original_trouble.take().or(later.original_trouble);
        self.usage = self.usage.and(later.usage);
        self.reference_usage = self.reference_usage.and(later.reference_usage);
    }
}
