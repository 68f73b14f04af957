//! Running one program on one input.

use std::path::Path;

use super::live;
use super::running::{RunContext, Running};
use crate::content::Content;
use crate::diagnostic::Result;
use crate::exec::command::{Caps, Command};
use crate::exec::execution::Execution;
use crate::exec::live::Live;
use crate::exec::measures::Measures;
use crate::exec::system::Connections;
use crate::interrupt::Interrupt;

/// Runs one program at a time. Its processes start when first needed and end when it is dropped.
pub struct Launcher {
    pub(in crate::exec) interrupt: Interrupt,
    pub(in crate::exec) connections: Connections,
    pub(in crate::exec) measures: Measures,
    /// For the next run only.
    pub(in crate::exec) live: Option<Live>,
    /// What a live run got from our stdin. A run that repeats it gets the same.
    input_read: Option<Content>,
}

impl Launcher {
    /// It goes only by the `measures` that are confirmed.
    pub fn new(interrupt: &Interrupt, measures: Measures) -> Self {
        let (connections, live, input_read) = Default::default();
        Self { interrupt: interrupt.clone(), connections, measures, live, input_read }
    }

    pub fn measures(&self) -> Measures {
        self.measures
    }

    /// Has its processes end, without waiting as dropping it does. It can run nothing afterwards.
    pub fn close(&self) {
        self.connections.close();
    }

    pub fn show_next_run(&mut self, live: Live) {
        self.live = Some(live);
    }

    /// All of the input of a live run that read our stdin.
    pub fn input_read(&self) -> Option<Content> {
        self.input_read.clone()
    }

    /// Starts the processes for a command like this one, and does not wait for them. A run reports what fails here.
    pub fn start_early(&mut self, command: &Command) {
        let _ = self.context(command);
    }

    pub(in crate::exec) fn context(&mut self, command: &Command) -> Result<RunContext<'_>> {
        self.interrupt.check()?;
        let connection = self.connections.of(command)?;
        Ok(RunContext { connection, interrupt: &self.interrupt, measures: self.measures })
    }

    /// An empty folder for `command`, to put files in before its run and to read them from after.
    /// It lasts until this launcher's next run that has no `folder` of its own.
    pub fn empty_folder(&mut self, command: &Command) -> Result<&Path> {
        let connection = self.context(command)?.connection;
        connection.empty_folder()?;
        Ok(&connection.folder)
    }

    /// Runs `command` as a new process, whatever its `runner`.
    pub(in crate::exec) fn run_plainly(
        &mut self,
        command: &Command,
        input: &Content,
        caps: &Caps,
    ) -> Result<Execution> {
        let read = self.input_read.clone();
        let input = read.as_ref().unwrap_or(input);
        let Some(live) = self.live.take() else {
            return Running::to_end(self.context(command)?, command, input, caps);
        };
        let (run, read) = live::run(self.context(command)?, command, input, caps, &live)?;
        self.input_read = read;
        run
    }

    /// Only Linux tells when a program waits for input.
    #[cfg(not(target_os = "linux"))]
    pub fn run_typed(
        &mut self,
        _: &Command,
        _: &[u8],
        _: &Caps,
        _: crate::exec::typing::Typing,
    ) -> Result<Option<crate::exec::typing::Typed>> {
        Ok(None)
    }
}
