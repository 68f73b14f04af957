//! What a search is asked to do.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::inputs::provenance::Maximum;
use super::traits::shared::TraitSet;
use crate::shrink::Choice;
use crate::spec::Spec;

pub const DEFAULT_TIME: Duration = Duration::from_secs(10);

/// How far past a deadline work that has begun may go.
pub const GRACE: Duration = Duration::from_millis(700);

/// The files that flags name, in place of the problem's own.
#[derive(Debug, Clone, Default)]
pub struct Roles {
    pub against: Option<PathBuf>,
    pub spec: Option<PathBuf>,
    pub generator: Option<PathBuf>,
    pub validator: Option<PathBuf>,
    /// `against` is the original of a port: its crashes count too, and it need not be right.
    pub is_original: bool,
    /// Leave the problem's generator aside, unless `generator` names one.
    pub without_generator: bool,
    /// Look only for crashes and broken limits.
    pub without_reference: bool,
    pub maxima: Vec<Maximum>,
}

/// How far one search goes.
#[derive(Debug, Clone)]
pub struct SearchOptions {
    pub seed: u64,
    /// With neither a time nor a count, it goes on until it has tried everything.
    pub time: Option<Duration>,
    /// When shrinking must be over too.
    pub deadline: Option<Instant>,
    pub count: Option<u64>,
    /// Try every valid test, or else refuse.
    pub exhaustive: bool,
    /// Count the failures, and do not stop at the first.
    pub keep_going: bool,
    pub pack: bool,
    /// The stored cases come first: judged by their answers or, for a port, as inputs.
    pub stored: bool,
    /// With at most so many valid tests, a search that has tried them all goes on to try each alone.
    pub most_to_prove: usize,
    /// How long shrinking one counterexample may take, if it is to be shrunk.
    pub shrink: Option<Duration>,
    /// Tests that have no answer are also run in a build with the language's run-time checks.
    pub run_time_checks: bool,
    /// With `run_time_checks`, so are those that have one.
    pub checks_answered: bool,
    pub tracing: Tracing,
    /// No progress, notes or warnings. Nobody is accused by what it finds, so no failure is held back either.
    pub quiet: bool,
    pub restriction: Option<Restriction>,
}

/// Whether a search learns from the programs' sources, and from builds that trace them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tracing {
    Off,
    /// Once the search has gone on for a while, and on some of its inputs.
    Sampled,
    /// On every input, so that the lines that were reached are known exactly.
    Complete,
}

/// What a search keeps to, once a failure has been held back.
#[derive(Debug, Clone, Default)]
pub struct Restriction {
    /// Every test has these traits of the samples.
    pub traits: TraitSet,
    /// A test that the reference does not answer is left undecided.
    pub needs_answer: bool,
    /// The input that was held back, as one more to make changes to.
    pub near: Vec<Choice>,
}

impl Default for SearchOptions {
    /// That of plain `stress`, with a new seed.
    fn default() -> Self {
        Self {
            seed: RandomState::new().hash_one(0) % 1_000_000_000,
            time: Some(DEFAULT_TIME),
            deadline: None,
            count: None,
            exhaustive: false,
            keep_going: false,
            pack: true,
            stored: false,
            most_to_prove: usize::MAX,
            shrink: Some(Duration::from_secs(15)),
            run_time_checks: false,
            checks_answered: false,
            tracing: Tracing::Off,
            quiet: false,
            restriction: None,
        }
    }
}

impl SearchOptions {
    /// Whether several tests of `spec` go into one input.
    pub(super) fn packs(&self, spec: &Spec) -> bool {
        self.pack && spec.packs()
    }

    /// Whether the seed is to fix the result, so that nothing may depend on how long something takes.
    pub(super) fn must_repeat(&self) -> bool {
        self.count.is_some() || self.time.is_none()
    }

    /// With the time that is left before the deadline. However long builds and stored cases took, half of it is.
    pub(super) fn after_preparing(&self) -> Self {
        let Some((deadline, time)) = self.deadline.zip(self.time) else { return self.clone() };
        let now = Instant::now();
        let time = deadline.saturating_duration_since(now).max(time / 2);
        Self { time: Some(time), deadline: Some(now + time), ..self.clone() }
    }

    /// How long work may still go on, with the grace.
    pub(super) fn time_left(&self) -> Duration {
        self.deadline.map_or(Duration::MAX, |end| (end + GRACE).saturating_duration_since(Instant::now()))
    }
}
