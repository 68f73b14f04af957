//! A `Command` in, an `Execution` out. This module measures and stops; it passes no verdict.
//!
//! The files here are the interface, and `run` holds the loops. Both are the same on every system. `system.rs` lists
//! what `unix` and `windows` each supply to them.

#![cfg_attr(windows, allow(dead_code, reason = "runners, the sandbox and some ways to end are Unix's alone"))]

mod command;
mod debugger;
mod execution;
mod folders;
mod interaction;
mod live;
mod measures;
#[cfg(not(target_os = "linux"))]
mod no_sandbox;
mod run;
mod sandbox;
mod self_test;
mod steps;
mod system;
mod typing;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

pub use command::{Caps, Command, ForkServer, Host, Loading, Runner};
pub use debugger::Debugger;
pub use execution::{Attempted, CrashCause, Execution, Exit, Refusal, Stop};
pub use interaction::{Side, Transcript};
pub use live::{Live, Show, Stream};
pub use measures::Measures;
#[cfg(not(target_os = "linux"))]
pub use no_sandbox::containment;
pub use run::interactive::{Party, interact};
pub use run::launcher::Launcher;
pub use sandbox::{Grant, Sandbox};
pub use self_test::{self_test, self_test_once};
pub use steps::{StepCaps, StepReader, UsedSoFar};
pub use system::{BackEnd, largest_stack, with_address_limit};
pub use typing::{Typed, Typing, Wait};
#[cfg(target_os = "linux")]
pub use unix::linux::containment;

/// Acts as a launcher or as the self-test's probe to the end, if this process was started as one, and gives its exit
/// status.
pub fn serve_if_asked() -> Option<u8> {
    #[cfg(unix)]
    if let Some(status) = unix::serve_if_asked() {
        return Some(status);
    }
    self_test::probe::act_if_asked()
}

#[cfg(test)]
crate::sys::testing::before_tests!(serve_if_asked);
