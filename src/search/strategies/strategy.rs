//! What the search loop asks of a way to make inputs.

use std::time::Duration;

use crate::diagnostic::Result;
use crate::edits::SourceConstants;
use crate::edits::tracing::Trace;
use crate::judge::Worker;
use crate::rng::Rng;
use crate::search::batch::{Batch, Origin};
use crate::search::corpus::Corpus;

pub trait Strategy<'s, 'a>: Send {
    /// Its next batch, or `None` once it has no more. It draws from `rng` alone, and never looks at the clock.
    fn propose(&mut self, corpus: &Corpus, rng: &mut Rng) -> Result<Option<Proposal<'s, 'a>>>;

    /// Whether its next batch depends on one that has not ended.
    fn is_waiting(&self) -> bool {
        false
    }

    /// Hears what came of a batch, whichever strategy proposed it. Batches come here in the order in which they end.
    fn observe(&mut self, _batch: &Batch, _feedback: &Feedback, _corpus: &mut Corpus) {}
}

pub type Boxed<'s, 'a> = Box<dyn Strategy<'s, 'a> + 's>;

/// Makes one whole input.
type Maker<'s> = Box<dyn FnOnce(&mut Worker) -> Result<Vec<u8>> + Send + 's>;

pub struct Proposal<'s, 'a> {
    pub batch: Batch<'s, 'a>,
    /// Strategies take their turns one at a time, so an input that is slow to make is left to a worker.
    pub make: Option<Maker<'s>>,
}

/// What a strategy may learn from the programs. Each part takes time, which is spent when it is first asked for.
#[derive(Clone, Copy)]
pub struct Guidance<'s> {
    pub constants: &'s (dyn Fn() -> &'s SourceConstants + Sync),
    /// Whether the tracing builds are there, when the search has had so many tests.
    pub can_trace: &'s (dyn Fn(u64) -> bool + Sync),
}

/// What the programs did on a batch.
#[derive(Debug, Default)]
pub struct Feedback {
    pub cost: Option<Cost>,
    /// What it took to decide it.
    pub effort: Option<Effort>,
    /// For a batch that is only traced: one for each program that has a tracing build, always in the same order.
    pub traces: Vec<Trace>,
    /// An answer takes as long as many traced runs.
    pub is_reference_slow: bool,
}

#[derive(Debug, Clone, Copy)]
pub struct Effort {
    /// Of the solutions and the reference together.
    pub cpu: Duration,
    pub wall: Duration,
    /// One of them ran out of time, or was not run since it would have.
    pub is_too_slow: bool,
}

/// A run that fails costs more than any that passes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cost {
    pub fails: bool,
    /// Of time or of memory, whichever is sought.
    pub amount: u128,
}

impl<'s> Proposal<'s, '_> {
    pub fn deferred(origin: Origin, make: impl FnOnce(&mut Worker) -> Result<Vec<u8>> + Send + 's) -> Self {
        Self { batch: Batch::whole(origin, None), make: Some(Box::new(make)) }
    }
}

impl<'s, 'a> From<Batch<'s, 'a>> for Proposal<'s, 'a> {
    fn from(batch: Batch<'s, 'a>) -> Self {
        Self { batch, make: None }
    }
}
