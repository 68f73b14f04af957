//! One process under limits. This module measures and stops; it passes no verdict.
//!
//! The files here are the interface. `client` carries it out by talking to a launcher, a process that is either
//! `linux`'s or `portable`'s; `back_end` chooses.

mod back_end;
mod client;
mod command;
mod debugger;
mod execution;
mod folders;
mod grant;
mod interaction;
#[cfg(target_os = "linux")]
mod linux;
mod live;
mod message;
mod nameless;
mod portable;
mod refusal;
mod typing;

pub use back_end::BackEnd;
pub use client::interactive::{Party, interact};
pub use client::launcher::{Launcher, largest_stack};
pub use command::{Caps, Command, ForkServer, Host, Loading, Runner};
pub use debugger::Debugger;
pub use execution::{CrashCause, Execution, Exit, Stop};
pub use grant::{Grant, Sandbox, containment};
pub use interaction::Side;
pub use live::{Live, Show, Stream};
pub use refusal::{Attempted, Refusal};
pub use typing::{Typed, Typing, Wait};

/// Acts as a launcher to the end, if this process was started as one.
pub fn serve_if_asked() -> Option<std::process::ExitCode> {
    let mut arguments = std::env::args_os();
    let name = arguments.next()?;
    let status = match arguments.next()? {
        #[cfg(target_os = "linux")]
        folder if name == BackEnd::Linux.launcher_name() => {
            let isolation = arguments.next()?.to_str()?.parse::<usize>().ok()?;
            let measures = arguments.next().is_none_or(|last| last != message::UNMEASURED);
            linux::server::supervise(folder.as_ref(), *message::Isolation::ALL.get(isolation)?, measures)
        }
        folder if name == BackEnd::Portable.launcher_name() => portable::server::supervise(folder.as_ref()),
        _ => return None,
    };
    Some(status.unwrap_or(1).into())
}
