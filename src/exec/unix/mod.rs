//! Running programs on Linux and macOS.
//!
//! `client` talks to a launcher, a process that runs `server`'s loop. That is either `linux`'s or the `portable` one;
//! `back_end` chooses.

pub mod back_end;
pub mod client;
pub mod debugging;
pub mod limits;
#[cfg(target_os = "linux")]
pub mod linux;
mod message;
mod nameless;
mod portable;
mod server;

use back_end::BackEnd;

/// Acts as a launcher to the end, if this process was started as one, and gives its exit status.
pub fn serve_if_asked() -> Option<u8> {
    let mut arguments = std::env::args_os();
    let name = arguments.next()?;
    let status = match arguments.next()? {
        #[cfg(target_os = "linux")]
        folder if name == BackEnd::Linux.launcher_name() => {
            let isolation = arguments.next()?.to_str()?.parse::<usize>().ok()?;
            let measures = arguments.next().is_none_or(|last| last != message::UNMEASURED);
            linux::supervisor::supervise(folder.as_ref(), *message::Isolation::ALL.get(isolation)?, measures)
        }
        folder if name == BackEnd::Portable.launcher_name() => portable::supervise(folder.as_ref()),
        _ => return None,
    };
    Some(status.unwrap_or(1))
}
