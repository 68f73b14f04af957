//! Shortcuts that exist for speed only, and the plain runs that keep them honest.
//!
//! What a shortcut passes is cross-checked: its first uses for a program, and then a sample. One disagreement
//! turns it off for that program. What it fails, the caller confirms by a plain run before showing it.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use parking_lot::Mutex;

use crate::diagnostic::{Context, Result};
use crate::event::Events;
use crate::exec::{Caps, Command, Execution, Exit, Runner};
use crate::rng::Rng;
use crate::toolchain::Program;

/// A program that takes so long on its first input, which is tiny, spends that on tables of its own.
const SLOW_RUN: Duration = Duration::from_millis(400);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RunMode {
    /// As a judge runs it: started afresh, and run again alone if it only just misses the time limit.
    Plain,
    /// Started afresh, but stopped at the time limit, with no second run.
    Brief,
    /// As `Brief`, but from a fork server where the language has one. A failure proves nothing yet.
    Fast,
    /// As `Fast`, but a run that ends with an error is made again afresh.
    Confirmed,
    /// As `Fast`, but never cross-checked, for a run on which no verdict rests.
    Unchecked,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum FastPath {
    ForkServer,
    /// Many tests in one input.
    Packing,
    /// Many edits in one build.
    Schemata,
}

impl FastPath {
    /// How many of its first uses are cross-checked, and one in how many of the rest. Each rate costs a few
    /// percent: a cold Python takes as long as eight forks, and a pack as long as ten lone tests or more.
    fn rates(self) -> (u64, usize) {
        match self {
            Self::ForkServer => (3, 400),
            Self::Packing => (3, 4),
            // A build takes as long as hundreds of runs.
            Self::Schemata => (2, 200),
        }
    }

    fn disagreement(self, name: &str) -> String {
        match self {
            Self::Schemata => {
                format!("an edit of {name} acts differently in a shared build, so each now gets its own")
            }
            Self::ForkServer => {
                format!("{name} gave another result when started afresh, so from now on every run of it is")
            }
            Self::Packing => {
                format!("{name} fails a test alone that it passes among others, so it gets no packs")
            }
        }
    }
}

#[derive(Default)]
struct FastPathUse {
    uses: u64,
    is_off: bool,
    /// It saves so little that its cross-checks would cost more.
    is_needless: bool,
}

pub struct FastPaths {
    events: Events,
    records: Mutex<HashMap<(FastPath, PathBuf), FastPathUse>>,
    turned_off: AtomicUsize,
}

impl FastPaths {
    pub(super) fn new(events: &Events) -> Self {
        Self { events: events.clone(), records: Mutex::default(), turned_off: 0.into() }
    }

    fn record<T>(&self, path: FastPath, program: &Program, visit: impl FnOnce(&mut FastPathUse) -> T) -> T {
        visit(self.records.lock().entry((path, program.source().path.clone())).or_default())
    }

    pub fn is_on(&self, path: FastPath, program: &Program) -> bool {
        !self.record(path, program, |record| record.is_off)
    }

    /// How many times a shortcut has been turned off. What it had passed by then is in doubt.
    pub fn turned_off(&self) -> usize {
        self.turned_off.load(Ordering::Relaxed)
    }

    /// Whether use number `index`, from 0, is one to cross-check.
    pub fn is_sampled(path: FastPath, seed: u64, index: u64) -> bool {
        let (first, one_in) = path.rates();
        // The first inputs are the smallest, so larger ones get their turn early too.
        let is_milestone = path == FastPath::ForkServer && [8, 32, 128].contains(&index);
        index < first || is_milestone || Rng::new(seed, index).one_in(one_in)
    }

    /// Says so, the first time.
    pub fn turn_off(&self, path: FastPath, program: &Program) {
        if !self.record(path, program, |record| std::mem::replace(&mut record.is_off, true)) {
            self.turned_off.fetch_add(1, Ordering::Relaxed);
            self.events.note(path.disagreement(program.name()));
        }
    }

    /// Runs `command`, which is `program`'s, through `launch`: from a fork server where `mode` allows one. If the
    /// run is cross-checked, the plain run is the one that is given.
    pub(super) fn run(
        &self,
        program: &Program,
        command: Command,
        caps: &Caps,
        mode: RunMode,
        mut launch: impl FnMut(&Command) -> Result<Execution>,
    ) -> Result<Execution> {
        let path = FastPath::ForkServer;
        if matches!(mode, RunMode::Plain | RunMode::Brief)
            || program.runner() == Runner::Plain
            || self.record(path, program, |record| record.is_off || record.is_needless)
        {
            return launch(&command);
        }
        let forked = launch(&Command { runner: program.runner(), ..command.clone() })?;
        if !forked.forked || forked.stop.is_some() || mode == RunMode::Unchecked {
            return Ok(forked);
        }
        // A fork is charged only an estimate of the start-up's time and memory, which may be what breaks a limit.
        if forked.cpu > caps.cpu * 3 / 4 || forked.memory.0 > caps.memory.0 / 4 * 3 {
            return launch(&command);
        }
        let index = self.record(path, program, |record| {
            record.uses += 1;
            record.uses - 1
        });
        // An ICPC validator says yes with 42.
        let is_doubted = mode == RunMode::Confirmed && !matches!(forked.exit, Exit::Code(0 | 42));
        if !is_doubted && !Self::is_sampled(path, 0, index) {
            return Ok(forked);
        }
        let plain = launch(&command)?;
        let agree = forked.exit == plain.exit && forked.stdout.equals(&plain.stdout).to("compare outputs")?;
        if !agree && plain.stop.is_none() {
            self.turn_off(path, program);
        }
        // A JVM that stays up gets faster, but a fork does not.
        if index == 0 && forked.wall > SLOW_RUN && matches!(program.runner(), Runner::ForkServer(_)) {
            self.record(path, program, |record| record.is_needless = forked.wall > plain.wall * 4 / 5);
        }
        Ok(plain)
    }
}
