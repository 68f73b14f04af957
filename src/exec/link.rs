//! Blockhouse's side of a launcher: its socket, its working folder and its processes.

use std::fs;
use std::os::fd::OwnedFd;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Stdio};

use super::{launching, message};
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::sys::process::{self, Pid};
use crate::sys::tree::{Process, Tree};
use crate::sys::{channel, files};

pub struct Link {
    pub socket: OwnedFd,
    /// Below the parent of the process that starts the programs.
    tree: Tree,
    /// The working folder, inside a private one that the guardian removes.
    pub folder: PathBuf,
    pub broken: bool,
    keeper: Keeper,
}

/// What ends every process when the link is dropped.
enum Keeper {
    Guardian(Child),
    /// A warm interpreter is itself the program of another link.
    Host {
        _link: Box<Link>,
    },
}

impl Link {
    pub fn start(sandboxed: bool) -> Result<Self> {
        let private = tempfile::Builder::new().prefix("blockhouse-").tempdir().map_err(|error| {
            Diagnostic::io("make a working folder", error).help("set TMPDIR to a folder with room")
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
        let (tree, folder) = (Tree::below(guardian.id() as Pid), private.keep().join("work"));
        Ok(Self { socket, tree, folder, broken: false, keeper: Keeper::Guardian(guardian) })
    }

    /// The link to a server that `launcher`, the process behind `host`, has started.
    pub fn hosted(host: Self, launcher: Pid, socket: OwnedFd) -> Self {
        let (tree, folder) = (Tree::below(launcher), host.folder.clone());
        Self { socket, tree, folder, broken: false, keeper: Keeper::Host { _link: Box::new(host) } }
    }

    /// The running program and all that it has started.
    pub fn processes(&mut self) -> Vec<Process> {
        let mut processes = self.tree.descendants();
        processes.retain(|process| process.parent != self.tree.root);
        processes
    }

    pub fn kill_program(&mut self) {
        match self.keeper {
            Keeper::Guardian(_) => drop(channel::send(&self.socket, message::KILL, &[])),
            // A warm interpreter is asleep in `wait`, and would not hear.
            Keeper::Host { .. } => self.processes().iter().for_each(|it| process::kill(it.pid)),
        }
    }

    /// For when the launcher does not answer: kills it too, so that its socket closes.
    pub fn kill_launcher(&mut self) {
        self.tree.descendants().iter().for_each(|it| process::kill(it.pid));
        process::kill(self.tree.root);
    }

    /// Once the socket has closed: an error, unless a signal ended the launcher.
    pub fn inquest(&mut self) -> Result<()> {
        let Keeper::Guardian(guardian) = &mut self.keeper else { return Ok(()) };
        match guardian.wait().ok().and_then(|status| status.code()) {
            None => Ok(()),
            Some(code) if code == i32::from(launching::BEREAVED) => Ok(()),
            Some(_) => Err(Diagnostic::new("a launcher could not start, or could not go on")
                .help("raise `ulimit -n` and `ulimit -u`, or lower --jobs")),
        }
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
        if let Keeper::Guardian(guardian) = &mut self.keeper
            && !guardian.wait().is_ok_and(|status| status.success())
        {
            let _ = self.folder.parent().map(files::remove_tree);
        }
    }
}
