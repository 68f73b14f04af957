//! The processes that a `Launcher` keeps between runs.

use super::connection::Connection;
use super::fork_server::ForkServers;
use super::in_process::Hosts;
use crate::diagnostic::Result;
use crate::exec::command::Command;
use crate::exec::unix::back_end::BackEnd;
use crate::exec::unix::message::Isolation;

pub struct Connections {
    pub(super) back_end: BackEnd,
    /// One for each `Isolation`.
    plain: [Option<Connection>; Isolation::ALL.len()],
    pub(super) fork_servers: ForkServers,
    pub(super) hosts: Hosts,
}

impl Default for Connections {
    fn default() -> Self {
        let (plain, fork_servers, hosts) = Default::default();
        // Starting a connection reports a bad choice.
        Self { back_end: BackEnd::chosen().unwrap_or(BackEnd::Portable), plain, fork_servers, hosts }
    }
}

impl Connections {
    pub fn of(&mut self, command: &Command) -> Result<&mut Connection> {
        let isolation = Isolation::of(command);
        let slot = &mut self.plain[isolation as usize];
        let connection = match slot.take().filter(|connection| !connection.broken) {
            Some(connection) => connection,
            None => Connection::start(isolation)?,
        };
        Ok(slot.insert(connection))
    }

    /// Whether a launch has failed, since this was last asked, because its binary was open for writing.
    pub(super) fn take_busy(&mut self) -> bool {
        self.plain.iter_mut().flatten().any(|connection| std::mem::take(&mut connection.was_busy))
    }

    pub fn close(&self) {
        self.fork_servers.close();
        self.plain.iter().flatten().chain(self.hosts.connections()).for_each(Connection::close);
    }
}
