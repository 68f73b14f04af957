//! What a running program's processes use between them.

use std::path::PathBuf;
use std::time::Duration;

use super::connection::Connection;
use crate::exec::command::Caps;
use crate::exec::execution::Stop;
use crate::exec::run::watchdog::Usage;
use crate::sys::files;
use crate::sys::unix::process::Pid;
use crate::sys::unix::tree::Process;
use crate::units::Bytes;

/// Finding new processes means listing all that there are, so outside the sandbox it is done less often.
const LOOKS_PER_LISTING: u32 = 5;

/// Processes and threads together, in the sandbox.
const MOST_TASKS: u64 = 256;

/// What a sandboxed program may keep on disk, beyond its output cap.
const SCRATCH: Bytes = Bytes::mib(64);

pub struct Meter {
    /// In the sandbox, the folders that the program can write to.
    writable: Option<Vec<PathBuf>>,
    looks: u32,
    members: Vec<Pid>,
    /// What several processes held between them at the last look.
    shared: Bytes,
}

impl Meter {
    pub fn new(writable: Option<Vec<PathBuf>>) -> Self {
        Self { writable, looks: 0, members: Vec::new(), shared: Bytes(0) }
    }

    /// As far as the processes of the last look show it.
    pub fn cpu(&self) -> Duration {
        self.known().map(|process| process.cpu).sum()
    }

    fn known(&self) -> impl Iterator<Item = Process> {
        self.members.iter().filter_map(|pid| Process::read(*pid))
    }

    pub fn look(&mut self, connection: &mut Connection, caps: &Caps, used: &mut Usage) -> Option<Stop> {
        let processes = self.processes(connection);
        // Parents are read first, so a child that is reaped meanwhile is missed, not counted twice.
        used.cpu = used.cpu.max(processes.iter().map(|process| process.cpu).sum());
        if connection.back_end.sees_mappings() {
            self.measure_memory(&processes, caps, used);
        } else {
            used.memory = processes.iter().map(|process| process.resident).fold(used.memory, Bytes::max);
            // Where the stack cannot be seen, one that fills the limit is known only by the fault that soon follows.
            used.slack = Bytes::mib(2);
        }
        used.is_busy = processes.is_empty() || processes.iter().any(Process::is_busy);
        self.sandbox_limit(&processes, caps)
    }

    fn processes(&mut self, connection: &mut Connection) -> Vec<Process> {
        let listing = self.looks.is_multiple_of(LOOKS_PER_LISTING)
            || self.writable.is_some()
            || self.members.is_empty();
        self.looks += 1;
        if !listing {
            return self.known().collect();
        }
        let processes = connection.processes();
        self.members = processes.iter().map(|process| process.pid).collect();
        processes
    }

    fn measure_memory(&mut self, processes: &[Process], caps: &Caps, used: &mut Usage) {
        let largest = processes.iter().max_by_key(|process| process.resident);
        let resident = largest.map_or(Bytes(0), |process| process.resident);
        if resident > used.memory && resident.0 > caps.stack.0 / 8 {
            used.stack = used.stack.max(largest.and_then(Process::stack).unwrap_or_default());
        }
        used.memory = used.memory.max(resident);
        // After a fork the same pages are resident twice, so a sum counts only by shares, and only
        // when seen twice running: around a vfork, even the shares are doubled for a moment.
        let sum = Bytes(processes.iter().map(|process| process.resident.0).sum());
        let shares = || Bytes(processes.iter().filter_map(Process::share).map(|share| share.0).sum());
        let shared = if processes.len() > 1 && sum > caps.memory { shares() } else { Bytes(0) };
        used.memory = used.memory.max(shared.min(std::mem::replace(&mut self.shared, shared)));
    }

    /// The bounds that only the sandbox sets. They hold for root too, whom `RLIMIT_NPROC` does not bind.
    fn sandbox_limit(&self, processes: &[Process], caps: &Caps) -> Option<Stop> {
        let writable = self.writable.as_ref()?;
        if processes.iter().map(|process| process.threads).sum::<u64>() > MOST_TASKS {
            return Some(Stop::Tasks);
        }
        if !self.looks.is_multiple_of(LOOKS_PER_LISTING) {
            return None;
        }
        let named = writable.iter().map(|folder| files::disk_use(folder));
        let disk =
            named.chain(processes.iter().map(Process::deleted_files)).fold(Bytes(0), |sum, size| sum + size);
        (disk > caps.output + SCRATCH).then_some(Stop::Disk)
    }
}
