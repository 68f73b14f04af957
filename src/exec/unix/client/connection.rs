//! Blockhouse's side of a launcher: its socket, its working folder and its processes.

use std::ffi::OsString;
use std::fs::{self, File};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use crate::content::Content;
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::exec::command::{Caps, Command};
use crate::exec::execution::Refusal;
use crate::exec::folders;
use crate::exec::run::watchdog::TICK;
use crate::exec::unix::back_end::{BackEnd, Descendants};
use crate::exec::unix::message::{self, Isolation, Request};
use crate::exec::unix::nameless;
use crate::interrupt::Interrupt;
use crate::sys::unix::channel;
use crate::sys::unix::launch::Signals;
use crate::sys::unix::process::{self, Pid};
use crate::sys::unix::tree::Process;
use crate::sys::{RealPath, files};

const START_TIMEOUT: Duration = Duration::from_secs(30);

/// Waits a `TICK` for a server's message, which is empty if that has ended.
pub fn hear(socket: &OwnedFd, interrupt: &Interrupt) -> Result<Option<Vec<u8>>> {
    interrupt.check()?;
    let receive = || Ok(channel::receive(socket, &mut [0; 64]).to("hear from a runtime")?.0.to_vec());
    channel::becomes_readable(socket, TICK).to("wait")?.then(receive).transpose()
}

pub struct Connection {
    pub back_end: BackEnd,
    pub socket: OwnedFd,
    /// Below the parent of the process that starts the programs.
    descendants: Descendants,
    /// The working folder, inside a private one that the supervisor removes.
    pub folder: PathBuf,
    pub broken: bool,
    /// The last launch failed because its binary was open for writing.
    pub was_busy: bool,
    /// The words of the last program, if it ended by `Stop::External`.
    pub killed: Option<Vec<OsString>>,
    /// The monitor's, if its programs are confined.
    log: Option<File>,
    owner: ConnectionOwner,
}

/// What ends every process when the connection is dropped.
enum ConnectionOwner {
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
        let connection = Self::start_with(Isolation::of(command), &[message::UNMEASURED])?;
        connection.empty_folder().map(|()| connection)
    }

    /// Starts that program with no limit on its time, and a socket for each of its `streams` that is `None`. Gives our
    /// end of that and the first message, unless it does not come up.
    pub fn launch_server(
        &self,
        command: &Command,
        caps: &Caps,
        streams: [Option<BorrowedFd>; 3],
        interrupt: &Interrupt,
    ) -> Result<Option<(OwnedFd, Vec<u8>)>> {
        let caps = Caps { cpu: Duration::from_secs(1 << 30), ..*caps };
        let Some(request) = Request::write(command, &self.folder, &caps, Signals::default()) else {
            return Ok(None);
        };
        let (socket, theirs) = channel::pair().to("start a runtime")?;
        channel::send(&self.socket, &request, &streams.map(|it| it.unwrap_or(theirs.as_fd())))
            .to("start a runtime")?;
        drop(theirs);
        let began = Instant::now();
        while began.elapsed() < START_TIMEOUT {
            if let Some(hello) = hear(&socket, interrupt)? {
                return Ok(Some((socket, hello)));
            }
        }
        Ok(None)
    }

    fn start_with(isolation: Isolation, arguments: &[&str]) -> Result<Self> {
        let back_end = BackEnd::chosen()?;
        let private = tempfile::Builder::new().prefix("blockhouse-").tempdir().map_err(|error| {
            Diagnostic::io("make a working folder", error).help("set TMPDIR to a folder with room")
        })?;
        let (socket, theirs) = back_end.socket_pair().to("start a launcher")?;
        let log = (isolation != Isolation::None).then(nameless::log).transpose().to("start a launcher")?;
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
        let (root, folder) = (supervisor.id() as Pid, private.keep().join(folders::WORK));
        let (descendants, owner) = (back_end.below(root), ConnectionOwner::Supervisor(supervisor));
        Ok(Self {
            back_end,
            socket,
            descendants,
            folder,
            broken: false,
            was_busy: false,
            killed: None,
            log,
            owner,
        })
    }

    /// The connection to a server that `launcher`, the process behind `host`, has started.
    pub fn hosted(mut host: Self, launcher: Pid, socket: OwnedFd) -> Self {
        let (back_end, folder, log) = (host.back_end, host.folder.clone(), host.log.take());
        let (descendants, owner) = (back_end.below(launcher), ConnectionOwner::Host(Box::new(host)));
        Self {
            back_end,
            socket,
            descendants,
            folder,
            broken: false,
            was_busy: false,
            killed: None,
            log,
            owner,
        }
    }

    /// A program's stdin.
    pub fn input(&self, content: &Content) -> std::io::Result<OwnedFd> {
        nameless::input(self.back_end, content).map(Into::into)
    }

    pub fn forks(&self) -> bool {
        matches!(self.owner, ConnectionOwner::Host(_))
    }

    /// The running program and all that it has started.
    pub fn processes(&mut self) -> Vec<Process> {
        let mut processes = self.descendants.list();
        processes.retain(|process| process.parent != self.descendants.root);
        processes
    }

    pub fn kill_program(&mut self) {
        match self.owner {
            ConnectionOwner::Supervisor(_) => drop(self.back_end.send(&self.socket, message::KILL, &[])),
            // A fork server is blocked in `wait`, and reads no message.
            ConnectionOwner::Host(_) => self.processes().iter().for_each(|it| process::kill(it.pid)),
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
        if let ConnectionOwner::Host(host) = &self.owner {
            host.close();
        }
    }

    /// Once the socket has closed: an error, unless a signal ended the launcher.
    pub fn check_exit(&mut self) -> Result<()> {
        let ConnectionOwner::Supervisor(supervisor) = &mut self.owner else { return Ok(()) };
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
        let private = self.folder.with_file_name("").real_path().to_path("open", &self.folder)?;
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
        files::create_private_folder(&self.folder).to_path("make", &self.folder)
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.close();
        if let ConnectionOwner::Supervisor(supervisor) = &mut self.owner
            && !supervisor.wait().is_ok_and(|status| status.success())
        {
            let _ = self.folder.parent().map(files::remove_tree);
        }
    }
}
