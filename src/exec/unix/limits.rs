//! Resource limits that callers must know of.

use crate::exec::command::Command;
use crate::sys::unix::process;
use crate::units::Bytes;

/// The most stack that a program can be given.
pub fn largest_stack() -> Bytes {
    Bytes(process::hard_limit(rustix::process::Resource::Stack))
}

/// `command`, but that an allocation fails if it would take its address space past `limit`.
pub fn with_address_limit(command: &Command, limit: Bytes) -> Option<Command> {
    let script = format!("ulimit -v {} && exec \"$@\"", limit.as_kib());
    let shell = ["/bin/sh", "-c", &script, "sh"].map(Into::into);
    Some(Command { words: [&shell[..], &command.words].concat(), ..command.clone() })
}
