//! The one back end that Windows has, and what it cannot do.

use std::io;
use std::path::PathBuf;

use crate::diagnostic::{Diagnostic, Result};
use crate::exec::command::Command;
use crate::units::Bytes;

const VARIABLE: &str = "BLOCKHOUSE_BACKEND";

#[derive(Clone, Copy)]
pub struct BackEnd;

impl BackEnd {
    pub fn chosen() -> Result<Self> {
        match std::env::var_os(VARIABLE).filter(|name| !name.is_empty() && name != Self.name()) {
            None => Ok(Self),
            Some(name) => {
                Err(Diagnostic::new(format!("{VARIABLE}: this system has no back end `{}`", name.display()))
                    .help("unset it"))
            }
        }
    }

    pub fn name(self) -> &'static str {
        "windows"
    }

    /// What it does not enforce or tell apart, a line for each.
    pub fn gaps(self) -> &'static [&'static str] {
        &[
            "the memory limit holds for each process, not for their sum",
            "a file that passes the output limit is seen only when the run has ended",
            "a program that is killed from outside gets RE, not JE",
            "prompts cannot be found, so an output that may differ only by them is UNKNOWN",
        ]
    }

    pub fn executable(self) -> io::Result<PathBuf> {
        std::env::current_exe()
    }
}

/// The stack that a program has unless it was linked for more. Nothing that starts it can change that.
pub fn largest_stack() -> Bytes {
    Bytes::mib(2)
}

/// There is no limit on address space here.
pub fn with_address_limit(_: &Command, _: Bytes) -> Option<Command> {
    None
}
