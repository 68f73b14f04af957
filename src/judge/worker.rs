//! What one thread needs to run programs.

use std::ops::{Deref, DerefMut};

use crate::content::Content;
use crate::exec::{Launcher, Live, Measures};
use crate::interrupt::Interrupt;

/// Its processes start when first used.
pub struct Worker {
    pub(super) launcher: Launcher,
    /// For checkers and interactors.
    pub(super) partner: Launcher,
}

impl Worker {
    pub fn new(interrupt: &Interrupt, measures: Measures) -> Self {
        Self { launcher: Launcher::new(interrupt, measures), partner: Launcher::new(interrupt, measures) }
    }

    /// Has the next program that it judges shown as it runs. Build everything first.
    pub fn show_next_run(&mut self, live: Live) {
        self.launcher.show_next_run(live);
    }

    /// All of the input of that run, if it read our stdin.
    pub fn input_read(&self) -> Option<Content> {
        self.launcher.input_read()
    }
}

/// When they are dropped, their processes all end at once and not in turn.
pub struct Workers(pub(super) Vec<Worker>);

impl Deref for Workers {
    type Target = [Worker];

    fn deref(&self) -> &[Worker] {
        &self.0
    }
}

impl DerefMut for Workers {
    fn deref_mut(&mut self) -> &mut [Worker] {
        &mut self.0
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        self.iter().flat_map(|worker| [&worker.launcher, &worker.partner]).for_each(Launcher::close);
    }
}
