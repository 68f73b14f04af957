//! Builds that a search can go on without. They are made on a thread of their own.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;
use std::time::Duration;

/// What that thread is asked to do.
#[derive(Debug, Clone, Copy)]
pub enum SideJob {
    /// The builds that trace the programs.
    Tracing,
    /// The build with run-time checks of the subject with this index.
    Checked(usize),
    End,
}

pub struct SideBuild<T> {
    is_asked_for: AtomicBool,
    built: OnceLock<Option<T>>,
}

impl<T> Default for SideBuild<T> {
    fn default() -> Self {
        Self { is_asked_for: false.into(), built: OnceLock::new() }
    }
}

impl<T> SideBuild<T> {
    /// Asks for it the first time. `None` if there is none, or if it is not made for as long as this `waits`.
    pub fn get(&self, (jobs, job): (&Sender<SideJob>, SideJob), waits: impl Fn() -> bool) -> Option<&T> {
        if !self.is_asked_for.swap(true, Ordering::Relaxed) && jobs.send(job).is_err() {
            self.make(|| None);
        }
        while self.built.get().is_none() && waits() {
            std::thread::sleep(Duration::from_millis(1));
        }
        self.ready()
    }

    pub fn ready(&self) -> Option<&T> {
        self.built.get()?.as_ref()
    }

    /// Calls `build`, unless that has been done.
    pub fn make(&self, build: impl FnOnce() -> Option<T>) {
        self.built.get_or_init(build);
    }
}
