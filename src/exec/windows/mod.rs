//! Running programs on Windows. Each starts from the thread that asks for it, in a job object of its own.

pub mod back_end;
pub mod child;
pub mod connection;
pub mod debugging;
mod exceptions;
mod meter;
pub mod pipe;

use super::command::{Caps, Command};
use super::execution::Execution;
use super::run::launcher::Launcher;
use crate::content::Content;
use crate::diagnostic::Result;

impl Launcher {
    /// Runs `command` on `input`. An `Err` is a fault of ours or of the machine, or a Ctrl-C.
    pub fn run(&mut self, command: &Command, input: &Content, caps: &Caps) -> Result<Execution> {
        self.run_plainly(command, input, caps)
    }
}
