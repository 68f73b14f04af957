//! Starts `warm.py`, a Python that forks for each input.
//!
//! Its children share one hash seed, so only a search may use it, and must confirm what it finds.

use std::ffi::OsString;
use std::os::fd::AsFd;
use std::time::Duration;

use super::link::Link;
use super::message::Request;
use super::pipe::Pipe;
use super::{Caps, Command};
use crate::diagnostic::{Context, Result};
use crate::sys::channel;
use crate::sys::interrupt::Interrupt;
use crate::units::Bytes;

const SERVER: &str = include_str!("warm.py");
const LIFETIME: Duration = Duration::from_secs(1 << 30);
const GLANCE: Duration = Duration::from_millis(20);
const MOST_GLANCES: usize = 1500;

/// What is settled when the interpreter starts: its path, the script, the environment and the stack.
#[derive(PartialEq)]
pub struct Purpose(Vec<OsString>, Bytes);

impl Purpose {
    pub fn of(command: &Command, caps: &Caps) -> Self {
        Self(command.words.iter().take(2).chain(&command.environment).cloned().collect(), caps.stack)
    }
}

/// `None` if it does not come up.
pub fn start(command: &Command, caps: &Caps, interrupt: &Interrupt) -> Result<Option<Link>> {
    let [python, script, ..] = &command.words[..] else { return Ok(None) };
    let host = Link::start(false)?;
    host.empty_folder()?;
    let words = vec![python.clone(), "-c".into(), SERVER.into(), script.clone()];
    let server = Command { words, ..command.clone() };
    let caps = Caps { cpu: LIFETIME, output: Bytes(u64::MAX), ..*caps };
    let Some(request) = Request::write(&server, &host.folder, &caps, false) else { return Ok(None) };
    let (socket, theirs) = channel::pair().to("start Python")?;
    // Its streams are made for a pipe, as they would be in a cold start.
    let (_unread, output) = Pipe::new().to("start Python")?;
    channel::send(&host.socket, &request, &[theirs.as_fd(), output.as_fd(), output.as_fd()])
        .to("start Python")?;
    drop(theirs);
    for _ in 0..MOST_GLANCES {
        interrupt.check()?;
        let mut ready = [channel::readable(&socket)];
        channel::wait(&mut ready, Some(GLANCE)).to("start Python")?;
        if channel::is_ready(&ready[0]) {
            let mut hello = [0; 4];
            let came_up = channel::receive(&socket, &mut hello).to("start Python")?.0.len() == 4;
            return Ok(came_up.then(|| Link::hosted(host, i32::from_le_bytes(hello), socket)));
        }
    }
    Ok(None)
}
