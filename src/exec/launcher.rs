//! Blockhouse's side of a launcher: starting it, and running a program through it.

use std::fs;
use std::io::Write;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::time::Duration;

use super::pipe::Pipe;
use super::running::{Ending, Running};
use super::{Caps, Command, Execution, Stop, launching};
use crate::content::{Content, Spool};
use crate::diagnostic::{Context, Result};
use crate::sys::interrupt::Interrupt;
use crate::sys::process::Pid;
use crate::sys::tree::Tree;
use crate::sys::{channel, files};

/// How long output may wait in its pipe. Most runs end sooner and so wake us only once, and a
/// program that flushes every line is read in batches.
const BATCH: Duration = Duration::from_millis(1);

/// Runs one program at a time. Its processes start when first needed and end when it is dropped.
pub struct Launcher {
    interrupt: Interrupt,
    /// The open one and the sandboxed one.
    links: [Option<Link>; 2],
}

/// A live launcher process.
pub(super) struct Link {
    pub socket: OwnedFd,
    pub tree: Tree,
    pub guardian: Child,
    /// The working folder, inside a private one that the guardian removes.
    pub folder: PathBuf,
    pub broken: bool,
}

impl Link {
    fn start(sandboxed: bool) -> Result<Self> {
        let private = tempfile::Builder::new().prefix("blockhouse-").tempdir().map_err(|error| {
            crate::diagnostic::Diagnostic::io("make a working folder", error)
                .help("set TMPDIR to a folder with room")
        })?;
        let (socket, theirs) = channel::pair().to("start a launcher")?;
        // This path still works after the binary has been replaced by an upgrade.
        let guardian = std::process::Command::new("/proc/self/exe")
            .arg0(launching::NAME)
            .arg(private.path())
            .args(sandboxed.then_some(launching::SANDBOXED))
            .env_clear()
            .envs(std::env::var_os("LD_LIBRARY_PATH").map(|path| ("LD_LIBRARY_PATH", path)))
            .stdin(theirs)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .to("start a launcher")?;
        let tree = Tree::below(guardian.id() as Pid);
        Ok(Self { socket, tree, guardian, folder: private.keep().join("work"), broken: false })
    }

    /// Reusing a folder that is still empty costs a tenth of making a new one.
    pub fn empty_folder(&self) -> Result<()> {
        let intact =
            self.folder.symlink_metadata().is_ok_and(|data| data.is_dir() && data.mode() & 0o777 == 0o700);
        if intact && fs::read_dir(&self.folder).is_ok_and(|mut entries| entries.next().is_none()) {
            return Ok(());
        }
        let _ = fs::remove_file(&self.folder);
        files::remove_tree(&self.folder).to_path("empty", &self.folder)?;
        fs::DirBuilder::new().recursive(true).mode(0o700).create(&self.folder).to_path("make", &self.folder)
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        let _ = rustix::net::shutdown(&self.socket, rustix::net::Shutdown::Both);
        if !self.guardian.wait().is_ok_and(|status| status.success()) {
            let _ = self.folder.parent().map(files::remove_tree);
        }
    }
}

impl Launcher {
    pub fn new(interrupt: &Interrupt) -> Self {
        Self { interrupt: interrupt.clone(), links: [None, None] }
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
        let (link, interrupt) = self.link(command)?;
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
