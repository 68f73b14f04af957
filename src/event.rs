//! What a command says while it works. Its result, it returns.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use crate::diagnostic::{Advice, Diagnostic};
use crate::units::Bytes;
use crate::verdict::Verdict;

#[derive(Debug, Clone)]
pub enum Event<'a> {
    /// Work is under way. `done` means nothing where there is no `total`.
    Progress {
        stage: Stage<'a>,
        done: u64,
        total: Option<u64>,
    },
    /// That work is over, and something else is about to write to the terminal.
    Finished,
    Found(EarlyFinding<'a>),
    /// A fact about the set-up, such as which file was taken as the reference.
    Note(String),
    /// A note that suggests a command.
    Advice(Advice),
    /// Shown only under `-v`.
    Detail(String),
    Warning(Diagnostic),
}

/// What is being done. `report/progress.rs` has the words for each.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage<'a> {
    Building,
    BuildingWithChecks {
        program: &'a str,
    },
    TryingToolchains,
    ReadingCases,
    Generating,
    Validating,
    DerivingTimeLimit,
    CheckingReference,
    Judging,
    /// The stored cases, before a search.
    RunningCases,
    RunningInput {
        name: &'a str,
    },
    Listing,
    Searching {
        tried: u64,
        failed: u64,
    },
    RunningAlone {
        tried: u64,
        failed: u64,
    },
    /// With the time and the memory of the costliest run.
    Hacking {
        tried: u64,
        cpu: Duration,
        memory: Bytes,
    },
    Shrinking {
        program: &'a str,
        tokens: u32,
    },
    /// A failing program is run on more inputs, and with checks.
    Sampling,
    TryingEdits,
    RunningCasesOnEdits,
    SearchingForMissed,
    ConfirmingMissed,
    Grading,
    /// With how many of the job's tasks are in each state.
    GradingOnSlurm {
        job: &'a str,
        running: usize,
        waiting: usize,
    },
    WritingReports,
}

/// What is known before the result is. The result may put it otherwise.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EarlyFinding<'a> {
    /// The program fails on `input`.
    Failure { verdict: Verdict, input: &'a str, message: &'a str },
    /// A run-time check or the compiler objects to a line.
    Fault { file: &'a str, line: usize, cause: &'a str },
    /// The line that is the most suspect.
    Suspect { file: &'a str, line: usize },
}

/// Where events go. Any thread may send them, and progress is cheap enough to report on every run.
#[derive(Clone)]
pub struct Events(Arc<dyn Fn(Event) + Send + Sync>);

impl Events {
    pub fn to(listener: impl Fn(Event) + Send + Sync + 'static) -> Self {
        Self(Arc::new(listener))
    }

    /// Nobody hears them.
    pub fn none() -> Self {
        Self::to(|_| {})
    }

    pub fn send(&self, event: Event) {
        (self.0)(event);
    }

    /// Work begins whose length is not known.
    pub fn begin(&self, stage: Stage) {
        self.send(Event::Progress { stage, done: 0, total: None });
    }

    pub fn found(&self, finding: EarlyFinding) {
        self.send(Event::Found(finding));
    }

    pub fn note(&self, note: String) {
        self.send(Event::Note(note));
    }

    pub fn detail(&self, detail: String) {
        self.send(Event::Detail(detail));
    }

    pub fn warn(&self, warning: Diagnostic) {
        self.send(Event::Warning(warning));
    }
}

/// Reports progress through a known number of steps, from any thread.
pub struct Steps<'a> {
    events: &'a Events,
    stage: Stage<'a>,
    done: AtomicU64,
    total: u64,
}

impl<'a> Steps<'a> {
    pub fn begin(events: &'a Events, stage: Stage<'a>, total: usize) -> Self {
        events.send(Event::Progress { stage, done: 0, total: Some(total as u64) });
        Self { events, stage, done: 0.into(), total: total as u64 }
    }

    pub fn advance(&self) {
        let done = self.done.fetch_add(1, Ordering::Relaxed) + 1;
        self.events.send(Event::Progress { stage: self.stage, done, total: Some(self.total) });
    }
}
