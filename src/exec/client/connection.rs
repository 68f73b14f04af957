//! Blockhouse's side of a launcher: its socket, its working folder and its processes.

use std::ffi::OsString;
use std::fs::{self, File};
use std::os::fd::OwnedFd;
use std::os::unix::fs::{DirBuilderExt, FileExt, MetadataExt};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Stdio};

use crate::diagnostic::{Context, Diagnostic, Result};
use crate::exec::back_end::{BackEnd, Descendants};
use crate::exec::command::Command;
use crate::exec::folders;
use crate::exec::message::{self, Isolation};
use crate::exec::refusal::Refusal;
use crate::sys::files;
use crate::sys::unix::process::{self, Pid};
use crate::sys::unix::tree::Process;

pub struct Connection {
    pub back_end: BackEnd,
    pub socket: OwnedFd,
    /// Below the parent of the process that starts the programs.
    descendants: Descendants,
    /// The working folder, inside a private one that the supervisor removes.
    pub folder: PathBuf,
    pub broken: bool,
    /// The words of the last program, if it ended by `Stop::External`.
    pub killed: Option<Vec<OsString>>,
    /// The monitor's, if its programs are confined.
    log: Option<File>,
    owner: Owner,
}

/// What ends every process when the connection is dropped.
enum Owner {
    Supervisor(Child),
    /// A fork server is itself the program of another connection.
    Host(Box<Connection>),
}

impl Connection {
    pub fn start(isolation: Isolation) -> Result<Self> {
        Self::start_with(isolation, &[])
    }

    /// For one program that serves many runs. Nobody asks for its own peak memory, so the launcher starts sooner.
    pub fn start_for_server(command: &Command) -> Result<Self> {
        Self::start_with(Isolation::of(command), &[message::UNMEASURED])
    }

    fn start_with(isolation: Isolation, arguments: &[&str]) -> Result<Self> {
        let back_end = BackEnd::chosen()?;
        let private = tempfile::Builder::new().prefix("blockhouse-").tempdir().map_err(|error| {
            Diagnostic::io("make a working folder", error).help("set TMPDIR to a folder with room")
        })?;
        let (socket, theirs) = back_end.socket_pair().to("start a launcher")?;
        let log = (isolation != Isolation::None)
            .then(crate::exec::nameless::log)
            .transpose()
            .to("start a launcher")?;
        let their_log = log.as_ref().map(File::try_clone).transpose().to("start a launcher")?;
        let supervisor = std::process::Command::new(back_end.executable().to("find the blockhouse binary")?)
            .arg0(back_end.launcher_name())
            .arg(private.path())
            .arg((isolation as usize).to_string())
            .args(arguments)
            .env_clear()
            .envs(std::env::var_os("LD_LIBRARY_PATH").map(|path| ("LD_LIBRARY_PATH", path)))
            .stdin(theirs)
            .stdout(their_log.map_or_else(Stdio::null, Stdio::from))
            .stderr(Stdio::null())
            .spawn()
            .to("start a launcher")?;
        let (descendants, folder) =
            (back_end.below(supervisor.id() as Pid), private.keep().join(folders::WORK));
        Ok(Self {
            back_end,
            socket,
            descendants,
            folder,
            broken: false,
            killed: None,
            log,
            owner: Owner::Supervisor(supervisor),
        })
    }

    /// The connection to a server that `launcher`, the process behind `host`, has started.
    pub fn hosted(mut host: Self, launcher: Pid, socket: OwnedFd) -> Self {
        let (descendants, folder) = (host.back_end.below(launcher), host.folder.clone());
        Self {
            back_end: host.back_end,
            socket,
            descendants,
            folder,
            broken: false,
            killed: None,
            log: host.log.take(),
            owner: Owner::Host(Box::new(host)),
        }
    }

    pub fn forks(&self) -> bool {
        matches!(self.owner, Owner::Host(_))
    }

    /// The running program and all that it has started.
    pub fn processes(&mut self) -> Vec<Process> {
        let mut processes = self.descendants.list();
        processes.retain(|process| process.parent != self.descendants.root);
        processes
    }

    pub fn kill_program(&mut self) {
        match self.owner {
            Owner::Supervisor(_) => drop(self.back_end.send(&self.socket, message::KILL, &[])),
            // A fork server is blocked in `wait`, and reads no message.
            Owner::Host(_) => self.processes().iter().for_each(|it| process::kill(it.pid)),
        }
    }

    /// For when the launcher does not answer: kills it too, so that its socket closes.
    pub fn kill_launcher(&mut self) {
        self.descendants.list().iter().for_each(|it| process::kill(it.pid));
        process::kill(self.descendants.root);
    }

    /// Has its processes end, and does not wait for that.
    pub fn close(&self) {
        let _ = rustix::net::shutdown(&self.socket, rustix::net::Shutdown::Both);
        if let Owner::Host(host) = &self.owner {
            host.close();
        }
    }

    /// Once the socket has closed: an error, unless a signal ended the launcher.
    pub fn check_exit(&mut self) -> Result<()> {
        let Owner::Supervisor(supervisor) = &mut self.owner else { return Ok(()) };
        match supervisor.wait().ok().and_then(|status| status.code()) {
            None => Ok(()),
            Some(code) if code == i32::from(message::LAUNCHER_DIED) => Ok(()),
            Some(_) => Err(Diagnostic::new("a launcher could not start, or could not go on")
                .help("raise `ulimit -n` and `ulimit -u`, or lower --jobs")),
        }
    }

    /// After a run of `command`: gives what that was refused, and empties its temporary folder if it used that.
    pub fn settle(&self, command: &Command) -> Result<Vec<Refusal>> {
        let Some(log) = &self.log else { return Ok(Vec::new()) };
        let mut bytes = vec![0; log.metadata().to("hear from the launcher")?.len() as usize];
        if bytes.is_empty() {
            return Ok(Vec::new());
        }
        log.read_exact_at(&mut bytes, 0).and_then(|()| log.set_len(0)).to("hear from the launcher")?;
        let mut attempts = Refusal::all_in(&bytes);
        if let Some(grant) = &command.grant {
            grant.keep_refused(&mut attempts);
            return Ok(attempts);
        }
        let private = self.folder.with_file_name("").canonicalize().to_path("open", &self.folder)?;
        let temporary = private.join(folders::TEMPORARY);
        if attempts.iter().any(|attempt| attempt.real.starts_with(&temporary)) {
            let _ = fs::remove_file(&temporary);
            files::remove_tree(&temporary)
                .and_then(|()| fs::create_dir(&temporary))
                .to_path("empty", &temporary)?;
        }
        attempts.retain(|attempt| !attempt.real.starts_with(&temporary));
        Ok(attempts)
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

impl Drop for Connection {
    fn drop(&mut self) {
        self.close();
        if let Owner::Supervisor(supervisor) = &mut self.owner
            && !supervisor.wait().is_ok_and(|status| status.success())
        {
            let _ = self.folder.parent().map(files::remove_tree);
        }
    }
}
