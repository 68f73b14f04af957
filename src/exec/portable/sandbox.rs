//! The sandbox of a system that has none: a type that can have no value.

use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

use crate::diagnostic::Result;
use crate::exec::back_end::BackEnd;

/// Nor can it contain.
pub mod containment {
    use crate::diagnostic::Result;
    use crate::exec::back_end::BackEnd;

    pub fn check() -> Result<()> {
        Err(BackEnd::no_sandbox())
    }

    pub fn gaps() -> Vec<&'static str> {
        Vec::new()
    }

    pub fn run(_command: &mut std::process::Command, _private: &std::path::Path) -> std::io::Result<()> {
        Err(std::io::ErrorKind::Unsupported.into())
    }
}

#[derive(Debug)]
pub enum Sandbox {}

impl Sandbox {
    pub fn probe() -> Result<String> {
        Err(BackEnd::no_sandbox())
    }

    pub fn new(_secrets: Vec<PathBuf>, _answers: Vec<PathBuf>) -> Result<Self> {
        Err(BackEnd::no_sandbox())
    }

    pub fn without_secrets(&self, _place: &Path) -> Vec<PathBuf> {
        match *self {}
    }

    pub fn is_watched(&self) -> bool {
        match *self {}
    }

    pub fn try_rules(&self, _path: &Path) -> Result<()> {
        match *self {}
    }

    pub(in crate::exec) fn without_answers(&self, _place: &Path) -> Vec<PathBuf> {
        match *self {}
    }

    pub(in crate::exec) fn is_answer(&self, _real: &Path) -> bool {
        match *self {}
    }

    pub fn leads_to_answer(&self, _real: &Path) -> bool {
        match *self {}
    }

    pub fn is_secret(&self, _real: &Path) -> bool {
        match *self {}
    }

    pub(in crate::exec) fn is_system(&self, _real: &Path) -> bool {
        match *self {}
    }

    pub fn allows_moves(&self) -> bool {
        match *self {}
    }

    pub(in crate::exec) fn scopes_signals(&self) -> bool {
        match *self {}
    }

    pub(in crate::exec) fn can_hide_shared_memory(&self, _read: &[PathBuf]) -> bool {
        match *self {}
    }

    pub(in crate::exec) fn ruleset(&self, _paths: [&[PathBuf]; 3]) -> Result<OwnedFd> {
        match *self {}
    }
}
