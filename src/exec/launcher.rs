//! Running one program on one input, through a launcher.

use std::io::Write;
use std::os::fd::AsFd;
use std::path::Path;
use std::time::Duration;

use super::link::Link;
use super::pipe::Pipe;
use super::running::{Ending, Running};
use super::{Caps, Command, Execution, Stop, warm};
use crate::content::{Content, Spool};
use crate::diagnostic::{Context, Result};
use crate::sys::interrupt::Interrupt;
use crate::sys::{channel, files};

/// How long output may wait in its pipe. Most runs end sooner and so wake us only once, and a
/// program that flushes every line is read in batches.
const BATCH: Duration = Duration::from_millis(1);

/// Enough for a solution, a reference, a generator and a validator.
const MOST_WARM: usize = 4;

/// Runs one program at a time. Its processes start when first needed and end when it is dropped.
pub struct Launcher {
    interrupt: Interrupt,
    /// The open one and the sandboxed one.
    links: [Option<Link>; 2],
    /// Warm interpreters, the latest used last, each with what it was started for.
    warm: Vec<(warm::Purpose, Link)>,
}

impl Launcher {
    pub fn new(interrupt: &Interrupt) -> Self {
        Self { interrupt: interrupt.clone(), links: [None, None], warm: Vec::new() }
    }

    pub(super) fn link(&mut self, command: &Command) -> Result<(&mut Link, &Interrupt)> {
        self.interrupt.check()?;
        let sandboxed = command.grant.is_some();
        let slot = &mut self.links[usize::from(sandboxed)];
        let link = match slot.take().filter(|link| !link.broken) {
            Some(link) => link,
            None => Link::start(sandboxed)?,
        };
        Ok((slot.insert(link), &self.interrupt))
    }

    /// Falls back on a cold start if the interpreter does not come up.
    fn warm_link(&mut self, command: &Command, caps: &Caps) -> Result<(&mut Link, &Interrupt)> {
        self.interrupt.check()?;
        let purpose = warm::Purpose::of(command, caps);
        self.warm.retain(|(_, link)| !link.broken);
        let entry = match self.warm.iter().position(|(known, _)| *known == purpose) {
            Some(index) => self.warm.remove(index),
            None => match warm::start(command, caps, &self.interrupt)? {
                Some(link) => (purpose, link),
                None => return self.link(command),
            },
        };
        self.warm.drain(..self.warm.len().saturating_sub(MOST_WARM - 1));
        let last = self.warm.len();
        self.warm.push(entry);
        Ok((&mut self.warm[last].1, &self.interrupt))
    }

    /// An empty folder for `command`, to put files in before its run and to read them from after.
    /// It lasts until this launcher's next run that has no `folder` of its own.
    pub fn empty_folder(&mut self, command: &Command) -> Result<&Path> {
        let (link, _) = self.link(command)?;
        link.empty_folder()?;
        Ok(&link.folder)
    }

    /// Runs `command` on `input`. An `Err` is a fault of ours or of the machine, or a Ctrl-C.
    pub fn run(&mut self, command: &Command, input: &Content, caps: &Caps) -> Result<Execution> {
        let mut lost_launcher = false;
        // A binary that was just written may still be open in another thread's child.
        for pause in (0..8).map(|attempt| Duration::from_millis(2 << attempt)) {
            match self.attempt(command, input, caps)? {
                Ending::Ran(run)
                    if run.stop == Some(Stop::Parricide) && !lost_launcher && command.folder.is_none() =>
                {
                    lost_launcher = true;
                }
                Ending::Ran(run) => return Ok(run),
                Ending::Busy => std::thread::sleep(pause),
            }
        }
        self.attempt(command, input, caps)?.execution(command)
    }

    fn attempt(&mut self, command: &Command, input: &Content, caps: &Caps) -> Result<Ending> {
        let stdin = files::sealed(input).to("pass on the input")?;
        let (mut stdout, writer) = Pipe::new().to("make a pipe")?;
        let (link, interrupt) =
            if command.warm { self.warm_link(command, caps)? } else { self.link(command)? };
        let mut running = Running::start(link, command, caps, [stdin.as_fd(), writer.as_fd()])?;
        drop((stdin, writer));
        let mut output = Spool::default();
        let mut patient = true;
        loop {
            let mut ready = vec![channel::readable(running.socket())];
            if !patient {
                ready.extend(stdout.readable().into_iter().chain(running.stderr.readable()));
            }
            channel::wait(&mut ready, Some(if patient { BATCH } else { running.until_tick() })).to("wait")?;
            if channel::is_ready(&ready[0]) {
                running.take_reply()?;
            }
            // Everything that could write is dead before the reply comes, so this read gets it all.
            let room = |output: &Spool| caps.output.0.saturating_add(1).saturating_sub(output.len()) as usize;
            let mut moved = stdout
                .drain(running.has_ended(), |bytes| {
                    output.write_all(&bytes[..bytes.len().min(room(&output))])
                })
                .to_path("keep the output in", &std::env::temp_dir())?;
            moved += running.drain_stderr()?;
            if output.len() > caps.output.0 {
                running.stop(Stop::Output);
            }
            if running.has_ended() {
                return running.finish(output.finish().to("keep the output")?);
            }
            patient = (1..Pipe::TRICKLE).contains(&moved);
            interrupt.check()?;
            running.tick(false);
        }
    }
}
