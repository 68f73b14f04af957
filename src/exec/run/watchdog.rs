//! Looks at a running program every few milliseconds, and says when it has passed a cap.

use std::time::{Duration, Instant};

use crate::exec::command::Caps;
use crate::exec::execution::Stop;
use crate::exec::steps::StepCaps;
use crate::units::Bytes;

pub const TICK: Duration = Duration::from_millis(10);

/// A longer time between two looks means that we were suspended, as by Ctrl-Z.
const LONGEST_GAP: Duration = Duration::from_millis(250);

/// A program that is only starved of processors gets this many times its wall cap.
const STARVED_FACTOR: u32 = 10;

/// What the looks at a program have shown so far.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub cpu: Duration,
    pub memory: Bytes,
    pub stack: Bytes,
    /// How far past its cap `memory` may go.
    pub slack: Bytes,
    /// At the last look, a thread wanted a processor.
    pub is_busy: bool,
}

pub struct Watchdog {
    caps: Caps,
    /// CPU time can be measured.
    is_timed: bool,
    last: Instant,
    /// Time during which no thread wanted a processor.
    idle: Duration,
    /// Without the time for which we were suspended ourselves.
    pub wall: Duration,
    pub used: Usage,
}

impl Watchdog {
    pub fn new(caps: &Caps, is_timed: bool) -> Self {
        let (used, none) = (Usage { is_busy: true, ..Usage::default() }, Duration::ZERO);
        Self { caps: *caps, is_timed, last: Instant::now(), idle: none, wall: none, used }
    }

    pub fn restart_clock(&mut self) {
        (self.wall, self.idle) = (Duration::ZERO, Duration::ZERO);
    }

    /// The caps of a step hold from now, and its CPU time is no more than what is left of the `whole`.
    pub fn begin_step(&mut self, step: StepCaps, whole: Duration) {
        (self.caps.cpu, self.caps.wall) = (whole.min(self.used.cpu + step.cpu), step.wall);
        self.restart_clock();
    }

    pub fn until_tick(&self) -> Duration {
        TICK.saturating_sub(self.last.elapsed())
    }

    /// `look` brings the usage up to date, and may find a cap of the system's own passed.
    pub fn tick(&mut self, look: impl FnOnce(&mut Usage) -> Option<Stop>, awaits_peer: bool) -> Option<Stop> {
        let passed = self.last.elapsed();
        if passed < TICK {
            return None;
        }
        self.last += passed;
        let other = look(&mut self.used);
        let passed = passed.min(LONGEST_GAP);
        self.wall += passed;
        if !self.used.is_busy && !awaits_peer {
            self.idle += passed;
        }
        let slept = self.wall > self.caps.wall && self.idle > self.caps.wall / 2;
        let is_late = slept || self.wall > self.caps.wall * STARVED_FACTOR;
        [
            (self.used.memory > self.caps.memory + self.used.slack, Stop::Memory),
            (!self.is_timed && self.wall > self.caps.wall, Stop::Untimed),
            (self.is_timed && self.used.cpu > self.caps.cpu, Stop::Cpu),
            (is_late, Stop::Wall),
        ]
        .into_iter()
        .find_map(|(passed, stop)| passed.then_some(stop))
        .or(other)
    }
}
