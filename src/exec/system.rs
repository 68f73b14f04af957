//! What each kind of system supplies.
//!
//! | Name | Job |
//! |---|---|
//! | `Connections` | What a `Launcher` keeps between runs. It gives the `Connection` for a command |
//! | `Connection` | A place where one program runs at a time, with its working folder |
//! | `Child` | A program that was started, and all that it starts: to look at, to kill, and to hear the end of |
//! | `Pipe`, `InputPipe` | Our ends of its streams, which never block. Its own end is a `Handle` |
//! | `Awaited` | Something that `wait` can sleep on |
//!
//! Each also gives `Launcher` its `run`, which may use the system's quicker ways to start a program.

#[cfg(unix)]
pub use super::unix::{
    back_end::BackEnd,
    client::child::Child,
    client::connection::Connection,
    client::connections::Connections,
    client::pipe::{Awaited, Handle, InputPipe, Pipe, is_ready, own_stdin, wait},
    debugging,
    limits::{largest_stack, with_address_limit},
};
#[cfg(windows)]
pub use super::windows::{
    back_end::{BackEnd, largest_stack, with_address_limit},
    child::Child,
    connection::{Connection, Connections},
    debugging,
    pipe::{Awaited, Handle, InputPipe, Pipe, is_ready, own_stdin, wait},
};
