//! Running a program whose work comes in steps, each with a time of its own.

use std::time::Instant;

use super::launcher::Launcher;
use super::running::Running;
use crate::content::Content;
use crate::diagnostic::Result;
use crate::exec::command::{Caps, Command};
use crate::exec::execution::Execution;
use crate::exec::steps::{StepCaps, StepReader, UsedSoFar};

impl Launcher {
    /// Runs `command` with its error output as a part of its output, all of which goes to `reader` as it comes.
    /// `caps` are for the whole run, but for their wall time.
    pub fn run_in_steps(
        &mut self,
        command: &Command,
        input: &Content,
        (caps, first): (&Caps, StepCaps),
        reader: &mut dyn StepReader,
    ) -> Result<Execution> {
        let mut running = Running::start_on(self.context(command)?, command, input, caps, true)?;
        let started = Instant::now();
        running.begin_step(first);
        while !running.has_ended() {
            running.wait(running.until_tick(), true, None)?;
            // What it writes after it was stopped would put the blame on a later step.
            let (is_heard, mut written) = (!running.was_stopped(), Vec::new());
            running.collect(false, |_, bytes| written.extend_from_slice(bytes))?;
            let mut used = || {
                let (cpu, memory) = running.usage();
                UsedSoFar { cpu, wall: started.elapsed(), memory }
            };
            if is_heard && let Some(next) = reader.read(&written, &mut used) {
                running.begin_step(next);
            }
            running.tick(false)?;
        }
        running.finish()
    }
}
