//! Runtimes and programs that have started once, and fork for each run.
//!
//! A server starts with stdin and stdout of the kinds that a run has, and a socket as its stderr. There
//! it sends its parent's id as a 64-bit number, and then answers requests as a launcher does: see
//! `message`. If it does anything else, its program is run plainly. A request whose stderr is a socket too
//! asks for a `persistent` process.
//!
//! Forks share what the runtime drew at random when it started, such as a hash seed. So a program's
//! server is replaced at growing intervals.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStrExt;

use super::connection::Connection;
use super::persistent::{self, Persistence};
use super::pipe::Pipe;
use crate::content::Content;
use crate::diagnostic::{Context, Result};
use crate::exec::command::{Caps, Command, ForkServer, Loading};
use crate::exec::execution::Execution;
use crate::interrupt::Interrupt;
use crate::units::Bytes;

/// A server makes this many runs for each that its program had before it, within the bounds of its kind.
const GROWTH: u64 = 4;

/// Enough for a solution, a reference, a generator and a validator.
const MOST_SERVERS: usize = 4;
const MOST_PROGRAMS: usize = 64;

/// The programs of one launcher, the latest used first.
#[derive(Default)]
pub struct ForkServers(Vec<ServedProgram>);

struct ServedProgram {
    /// What is settled when the server starts: its words and the environment, and the stack and whether it is contained.
    words: Vec<OsString>,
    settings: (Bytes, bool),
    runs: u64,
    /// The last run before a new server starts.
    restart_after: u64,
    persistence: Persistence,
    connection: Option<Connection>,
}

/// What a server does about one run.
pub enum Service<'a> {
    /// Its persistent process has made the run.
    Ran(Execution),
    Forks(&'a mut Connection),
    /// The run is to be plain.
    None,
}

impl ForkServers {
    /// Has all their processes end, and does not wait for that.
    pub fn close(&self) {
        self.0.iter().for_each(|program| program.persistence.close());
        self.0.iter().filter_map(|program| program.connection.as_ref()).for_each(Connection::close);
    }

    pub fn next_run(
        &mut self,
        server: &ForkServer,
        (command, input, caps): (&Command, &Content, &Caps),
        interrupt: &Interrupt,
    ) -> Result<Service<'_>> {
        interrupt.check()?;
        let words = command.words.iter().take(server.words);
        let (words, settings) = (words.chain(&command.environment), (caps.stack, command.is_contained));
        let is_same = |it: &ServedProgram| it.settings == settings && it.words.iter().eq(words.clone());
        let program = match self.0.iter().position(is_same) {
            Some(index) => self.0.remove(index),
            None => ServedProgram {
                words: words.cloned().collect(),
                settings,
                runs: 0,
                restart_after: server.plain_runs,
                persistence: Persistence::default(),
                connection: None,
            },
        };
        self.0.insert(0, program);
        self.0.truncate(MOST_PROGRAMS);
        for old in self.0.iter_mut().filter(|it| it.connection.is_some()).skip(MOST_SERVERS) {
            old.persistence.end_process();
            (old.connection, old.restart_after) = (None, old.runs);
        }
        let program = &mut self.0[0];
        if program.runs >= program.restart_after || program.connection.as_ref().is_some_and(|it| it.broken) {
            program.persistence.end_process();
            program.connection = None;
            program.connection = start(server, command, caps, interrupt)?;
            program.restart_after = match program.connection {
                Some(_) => program.runs + (program.runs * GROWTH).clamp(server.runs.0, server.runs.1),
                None => u64::MAX,
            };
        }
        program.runs += 1;
        let Some(connection) = &mut program.connection else { return Ok(Service::None) };
        if command.words.len() <= server.words
            && command.folder.is_none()
            && let Some(run) = program.persistence.run(connection, (command, input, caps), interrupt)?
        {
            return Ok(Service::Ran(run));
        }
        // A fork may change the working folder, which the two would share.
        program.persistence.end_process();
        Ok(if connection.broken { Service::None } else { Service::Forks(connection) })
    }
}

/// `None` if it does not come up.
fn start(
    server: &ForkServer,
    command: &Command,
    caps: &Caps,
    interrupt: &Interrupt,
) -> Result<Option<Connection>> {
    const ACTION: &str = "start a fork server";
    let host = Connection::start_for_server(command)?;
    let mut command = command.clone();
    command.words.truncate(server.words);
    match server.loading {
        Loading::Module { file_name, source, search_path } => {
            let folder = host.folder.with_file_name("server");
            fs::create_dir(&folder).and_then(|()| fs::write(folder.join(file_name), source)).to(ACTION)?;
            fs::write(folder.join("persistent.so"), persistent::MODULE).to(ACTION)?;
            prepend(&mut command.environment, search_path, folder.into());
        }
        Loading::Linked { variable } => command.environment.push(format!("{variable}=1").into()),
    }
    let caps = Caps { output: Bytes(u64::MAX), ..*caps };
    let stdin = host.input(&Content::default()).to(ACTION)?;
    let (_unread, stdout) = Pipe::new(&command).to(ACTION)?;
    let started =
        host.launch_server(&command, &caps, [Some(stdin.as_fd()), Some(stdout.as_fd()), None], interrupt)?;
    Ok(started.and_then(|(socket, hello)| {
        // Eight bytes of text are too large a number.
        let launcher = u64::from_le_bytes(hello.try_into().ok()?).try_into().ok()?;
        Some(Connection::hosted(host, launcher, socket))
    }))
}

/// Puts `folder` first in the list that the variable `name` holds.
fn prepend(environment: &mut Vec<OsString>, name: &str, folder: OsString) {
    let start = format!("{name}=");
    let mut entry = OsString::from(&start);
    entry.push(folder);
    match environment.iter_mut().find(|old| old.as_bytes().starts_with(start.as_bytes())) {
        Some(old) if old.len() > start.len() => {
            entry.push(":");
            entry.push(OsStr::from_bytes(&old.as_bytes()[start.len()..]));
            *old = entry;
        }
        Some(empty) => *empty = entry,
        None => environment.push(entry),
    }
}
