//! What the processes of a job use.

use std::collections::HashMap;
use std::os::windows::io::{AsHandle, OwnedHandle};
use std::time::{Duration, Instant};

use crate::exec::run::watchdog::Usage;
use crate::sys::windows::job::Job;
use crate::sys::windows::process::{self, Thread};
use crate::sys::windows::waiting;
use crate::units::Bytes;

/// Finding new threads is slow, so it is done less often.
const LOOKS_PER_LISTING: u32 = 5;

/// Whether a thread waits for a processor cannot be seen. One that does gets some time within this long.
const LONGEST_TURN: Duration = Duration::from_millis(250);

pub struct Meter {
    /// Those that have ended too, which still tell their figures.
    processes: HashMap<u32, OwnedHandle>,
    /// Until the job is seen to count CPU time itself.
    threads: Option<HashMap<u32, Thread>>,
    looks: u32,
    last_busy: Instant,
}

impl Meter {
    /// `job` holds a process that has yet to run.
    pub fn new(job: &Job, jobs_keep_accounts: bool) -> Self {
        let threads = (!jobs_keep_accounts).then(HashMap::new);
        let mut meter = Self { processes: HashMap::new(), threads, looks: 0, last_busy: Instant::now() };
        meter.find(job);
        meter
    }

    /// Finds the job's new processes and threads.
    pub fn find(&mut self, job: &Job) {
        let known = self.processes.len();
        for id in job.ids() {
            // An id may have gone to another process by now.
            if !self.processes.contains_key(&id)
                && let Some(process) = process::open(id).ok().filter(|it| job.holds(it.as_handle()))
            {
                self.processes.insert(id, process);
            }
        }
        self.threads.take_if(|_| job.accounts().cpu.is_some());
        let is_due = self.processes.len() > known || self.looks.is_multiple_of(LOOKS_PER_LISTING);
        if let Some(threads) = self.threads.as_mut().filter(|_| is_due) {
            let mut ids = process::threads(|owner| self.processes.contains_key(&owner));
            ids.retain(|id| !threads.contains_key(id));
            threads.extend(ids.into_iter().filter_map(|id| Some((id, Thread::open(id).ok()?))));
        }
        self.looks += 1;
    }

    pub fn cpu(&self, job: &Job) -> Duration {
        job.accounts()
            .cpu
            .unwrap_or_else(|| self.threads.iter().flat_map(HashMap::values).map(Thread::cpu).sum())
    }

    /// The job's own figure is of memory that was promised, and so counts a large array that is never touched.
    pub fn memory(&self) -> Bytes {
        self.processes.values().map(|it| process::peak_memory(it.as_handle())).max().unwrap_or_default()
    }

    pub fn look(&mut self, job: &Job, used: &mut Usage) {
        self.find(job);
        let cpu = self.cpu(job);
        if cpu > used.cpu {
            (used.cpu, self.last_busy) = (cpu, Instant::now());
        }
        used.memory = used.memory.max(self.memory());
        used.is_busy = self.last_busy.elapsed() < LONGEST_TURN;
    }

    /// Whether all the processes that it knows are gone, with the files that they held.
    pub fn have_ended(&self) -> bool {
        self.processes.values().all(|it| waiting::becomes_ready(it.as_handle(), Duration::ZERO))
    }
}
