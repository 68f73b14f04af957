//! A `Command` in, an `Execution` out. This module measures and stops; it passes no verdict.
//!
//! The files here are the interface, and hold on every system. A folder carries it out for one kind of system, by
//! giving what is imported from `unix` below. A `Launcher` has `new`, `run`, `run_typed`, `run_in_steps`,
//! `show_next_run`, `input_read`, `empty_folder` and `close`.

mod command;
mod execution;
mod interaction;
mod live;
#[cfg(not(target_os = "linux"))]
mod no_sandbox;
mod sandbox;
mod steps;
mod typing;
#[cfg(unix)]
mod unix;

pub use command::{Caps, Command, ForkServer, Host, Loading, Runner};
pub use execution::{Attempted, CrashCause, Execution, Exit, Refusal, Stop};
pub use interaction::{Side, Transcript};
pub use live::{Live, Show, Stream};
#[cfg(not(target_os = "linux"))]
pub use no_sandbox::containment;
pub use sandbox::{Grant, Sandbox};
pub use steps::{StepCaps, StepReader, UsedSoFar};
pub use typing::{Typed, Typing, Wait};
#[cfg(target_os = "linux")]
pub use unix::linux::containment;
#[cfg(unix)]
pub use unix::{
    BackEnd, Debugger, Launcher, Party, interact, largest_stack, serve_if_asked, with_address_limit,
};
