//! Looks at a running program every few milliseconds, and says when it has passed a cap.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::connection::{Connection, TICK};
use crate::exec::command::Caps;
use crate::exec::execution::Stop;
use crate::exec::steps::StepCaps;
use crate::sys::files;
use crate::sys::unix::process::Pid;
use crate::sys::unix::tree::Process;
use crate::units::Bytes;

/// A longer time between two looks means that we were suspended, as by Ctrl-Z.
const LONGEST_GAP: Duration = Duration::from_millis(250);

/// Finding new processes means listing all that there are, so outside the sandbox it is done less often.
const TICKS_PER_LISTING: u32 = 5;

/// A program that is only starved of processors gets this many times its wall cap.
const STARVED_FACTOR: u32 = 10;

/// Processes and threads together, in the sandbox.
const MOST_TASKS: u64 = 256;

/// What a sandboxed program may keep on disk, beyond its output cap.
const SCRATCH: Bytes = Bytes::mib(64);

pub struct Watchdog {
    caps: Caps,
    /// In the sandbox, the folders that the program can write to.
    writable: Option<Vec<PathBuf>>,
    last: Instant,
    ticks: u32,
    members: Vec<Pid>,
    /// Time during which no thread wanted a processor.
    idle: Duration,
    /// What several processes held between them at the last look.
    shared: Bytes,
    pub busy: bool,
    /// Without the time for which we were suspended ourselves.
    pub wall: Duration,
    pub cpu: Duration,
    pub memory: Bytes,
    pub stack: Bytes,
}

impl Watchdog {
    pub fn new(caps: &Caps, writable: Option<Vec<PathBuf>>) -> Self {
        let (now, none) = (Instant::now(), Bytes(0));
        Self {
            caps: *caps,
            writable,
            last: now,
            ticks: 0,
            members: Vec::new(),
            idle: Duration::ZERO,
            shared: none,
            busy: true,
            wall: Duration::ZERO,
            cpu: Duration::ZERO,
            memory: none,
            stack: none,
        }
    }

    pub fn restart_clock(&mut self) {
        (self.wall, self.idle) = (Duration::ZERO, Duration::ZERO);
    }

    /// The caps of a step hold from now, and its CPU time is no more than what is left of the `whole`.
    pub fn begin_step(&mut self, step: StepCaps, whole: Duration) {
        (self.caps.cpu, self.caps.wall) = (whole.min(self.cpu + step.cpu), step.wall);
        self.restart_clock();
    }

    /// Brings `cpu` up to date between two ticks, as far as the processes of the last one show it.
    pub fn read_cpu(&mut self) {
        let known = self.members.iter().filter_map(|pid| Process::read(*pid));
        self.cpu = self.cpu.max(known.map(|process| process.cpu).sum());
    }

    pub fn until_tick(&self) -> Duration {
        TICK.saturating_sub(self.last.elapsed())
    }

    pub fn tick(&mut self, connection: &mut Connection, awaits_peer: bool) -> Option<Stop> {
        let passed = self.last.elapsed();
        if passed < TICK {
            return None;
        }
        self.last += passed;
        let processes = self.look(connection);
        // Parents are read first, so a child that is reaped meanwhile is missed, not counted twice.
        self.cpu = self.cpu.max(processes.iter().map(|process| process.cpu).sum());
        if connection.back_end.sees_mappings() {
            self.measure_memory(&processes);
        } else {
            self.memory = processes.iter().map(|process| process.resident).fold(self.memory, Bytes::max);
        }
        self.busy = processes.is_empty() || processes.iter().any(Process::is_busy);
        let passed = passed.min(LONGEST_GAP);
        self.wall += passed;
        if !self.busy && !awaits_peer {
            self.idle += passed;
        }
        let slept = self.wall > self.caps.wall && self.idle > self.caps.wall / 2;
        // Where the stack cannot be seen, one that fills the limit is known only by the fault that soon follows.
        let slack = if connection.back_end.sees_mappings() { Bytes(0) } else { Bytes::mib(2) };
        [
            (self.memory > self.caps.memory + slack, Stop::Memory),
            (self.cpu > self.caps.cpu, Stop::Cpu),
            (slept || self.wall > self.caps.wall * STARVED_FACTOR, Stop::Wall),
        ]
        .into_iter()
        .find_map(|(passed, stop)| passed.then_some(stop))
        .or_else(|| self.sandbox_limit(&processes))
    }

    fn look(&mut self, connection: &mut Connection) -> Vec<Process> {
        let listing = self.ticks.is_multiple_of(TICKS_PER_LISTING)
            || self.writable.is_some()
            || self.members.is_empty();
        self.ticks += 1;
        if !listing {
            return self.members.iter().filter_map(|pid| Process::read(*pid)).collect();
        }
        let processes = connection.processes();
        self.members = processes.iter().map(|process| process.pid).collect();
        processes
    }

    fn measure_memory(&mut self, processes: &[Process]) {
        let largest = processes.iter().max_by_key(|process| process.resident);
        let resident = largest.map_or(Bytes(0), |process| process.resident);
        if resident > self.memory && resident.0 > self.caps.stack.0 / 8 {
            self.stack = self.stack.max(largest.and_then(Process::stack).unwrap_or_default());
        }
        self.memory = self.memory.max(resident);
        // After a fork the same pages are resident twice, so a sum counts only by shares, and only
        // when seen twice running: around a vfork, even the shares are doubled for a moment.
        let sum = Bytes(processes.iter().map(|process| process.resident.0).sum());
        let shares = || Bytes(processes.iter().filter_map(Process::share).map(|share| share.0).sum());
        let shared = if processes.len() > 1 && sum > self.caps.memory { shares() } else { Bytes(0) };
        self.memory = self.memory.max(shared.min(std::mem::replace(&mut self.shared, shared)));
    }

    /// The bounds that only the sandbox sets. They hold for root too, whom `RLIMIT_NPROC` does not bind.
    fn sandbox_limit(&self, processes: &[Process]) -> Option<Stop> {
        let writable = self.writable.as_ref()?;
        if processes.iter().map(|process| process.threads).sum::<u64>() > MOST_TASKS {
            return Some(Stop::Tasks);
        }
        if !self.ticks.is_multiple_of(TICKS_PER_LISTING) {
            return None;
        }
        let named = writable.iter().map(|folder| files::disk_use(folder));
        let disk =
            named.chain(processes.iter().map(Process::deleted_files)).fold(Bytes(0), |sum, size| sum + size);
        (disk > self.caps.output + SCRATCH).then_some(Stop::Disk)
    }
}
