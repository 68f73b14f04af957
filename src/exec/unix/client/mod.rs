//! Blockhouse's side of a run, which all back ends share.
//!
//! Each worker thread is the client of a launcher, a small process that starts programs and cleans up
//! after them. The thread itself collects the output and runs the watchdog.

mod connection;
mod fork_server;
mod in_process;
pub mod interactive;
pub mod launcher;
mod live;
mod persistent;
mod pipe;
mod running;
mod steps;
#[cfg(target_os = "linux")]
mod typing;
mod watchdog;

#[cfg(not(target_os = "linux"))]
impl launcher::Launcher {
    /// This system does not tell when a program waits for input.
    pub fn run_typed(
        &mut self,
        _: &crate::exec::command::Command,
        _: &[u8],
        _: &crate::exec::command::Caps,
        _: crate::exec::typing::Typing,
    ) -> crate::diagnostic::Result<Option<crate::exec::typing::Typed>> {
        Ok(None)
    }
}
