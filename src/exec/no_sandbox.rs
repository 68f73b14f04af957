//! The sandbox of a system that has none: rules of which there can be no value.

use std::path::{Path, PathBuf};

use crate::diagnostic::{Diagnostic, Result};

fn unavailable<T>() -> Result<T> {
    Err(Diagnostic::new("there is no sandbox on this system").help("use Linux"))
}

/// Nor can it contain.
pub mod containment {
    pub fn check() -> crate::diagnostic::Result<()> {
        super::unavailable()
    }

    pub fn gaps() -> Vec<&'static str> {
        Vec::new()
    }
}

#[derive(Debug)]
pub enum SandboxRules {}

impl SandboxRules {
    pub fn probe() -> Result<String> {
        unavailable()
    }

    pub fn new(_: impl Fn(&Path) -> Vec<PathBuf>) -> Result<Self> {
        unavailable()
    }

    pub fn try_rules(&self, _: &Path) -> Result<()> {
        match *self {}
    }

    pub fn is_watched(&self) -> bool {
        match *self {}
    }

    pub fn is_system(&self, _: &Path) -> bool {
        match *self {}
    }

    pub fn allows_moves(&self) -> bool {
        match *self {}
    }

    pub fn scopes_signals(&self) -> bool {
        match *self {}
    }

    pub fn ruleset(&self, _: [&[PathBuf]; 3]) -> Result<std::fs::File> {
        match *self {}
    }
}
