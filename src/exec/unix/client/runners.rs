//! Running a command by the quickest `Runner` that may be used, and again where the first try says nothing of it.

use std::time::Duration;

use super::fork_server::Service;
use crate::content::Content;
use crate::diagnostic::Result;
use crate::exec::command::{Caps, Command, Runner};
use crate::exec::execution::{Execution, Stop};
use crate::exec::measures::Measures;
use crate::exec::run::launcher::Launcher;
use crate::exec::run::running::{RunContext, Running};

impl Launcher {
    /// Runs `command` on `input`. An `Err` is a fault of ours or of the machine, or a Ctrl-C.
    pub fn run(&mut self, command: &Command, input: &Content, caps: &Caps) -> Result<Execution> {
        let may_share = self.may_share(command) && command.folder.is_none();
        let (Runner::InProcess(host), true) = (command.runner, may_share) else {
            return self.run_as_process(command, input, caps);
        };
        let (mut hosts, interrupt) = (std::mem::take(&mut self.connections.hosts), self.interrupt.clone());
        let run =
            hosts.run(host, (command, input, caps), &interrupt, || self.run_as_process(command, input, caps));
        self.connections.hosts = hosts;
        run
    }

    /// Runtimes that serve many runs take their figures from the system unchecked.
    fn may_share(&self, command: &Command) -> bool {
        command.grant.is_none()
            && self.live.is_none()
            && self.connections.back_end.has_runners()
            && self.measures == Measures::ALL
    }

    fn run_as_process(&mut self, command: &Command, input: &Content, caps: &Caps) -> Result<Execution> {
        let run = match command.runner {
            Runner::ForkServer(server) if self.may_share(command) => {
                let (input, interrupt) =
                    (&self.input_read().unwrap_or_else(|| input.clone()), &self.interrupt);
                match self.connections.fork_servers.next_run(server, (command, input, caps), interrupt)? {
                    Service::Ran(run) => run,
                    Service::Forks(connection) => {
                        let context = RunContext { connection, interrupt, measures: self.measures };
                        Running::to_end(context, command, input, caps)?
                    }
                    Service::None => self.run_when_free(command, input, caps)?,
                }
            }
            _ => self.run_when_free(command, input, caps)?,
        };
        // A folder of the caller's may have been changed, so then only the caller can try again.
        if !matches!(run.stop, Some(Stop::KilledLauncher | Stop::External)) || command.folder.is_some() {
            return Ok(run);
        }
        if run.stop == Some(Stop::External) {
            self.context(command)?.connection.killed = Some(command.words.clone());
        }
        self.run_when_free(command, input, caps)
    }

    /// A binary that was just written may still be open in another thread's child.
    fn run_when_free(&mut self, command: &Command, input: &Content, caps: &Caps) -> Result<Execution> {
        let live = self.live.clone();
        for pause in (0..8).map(|attempt| Duration::from_millis(2 << attempt)) {
            match self.run_plainly(command, input, caps) {
                Err(_) if self.connections.take_busy() => std::thread::sleep(pause),
                run => return run,
            }
            self.live = live.clone();
        }
        self.run_plainly(command, input, caps)
    }
}
