//! The files of a handout, before they are written.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::content::Content;
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::sys::Slashed;

/// By their paths in it. That of an empty folder ends in a slash.
#[derive(Default)]
pub struct HandoutFiles {
    /// The teacher's.
    pub given: BTreeMap<String, Vec<u8>>,
    /// Those that students work in.
    starters: BTreeMap<String, Vec<u8>>,
    pub executables: BTreeSet<String>,
}

pub fn bytes(content: &Content) -> Result<Vec<u8>> {
    content.head(usize::MAX).to("read a file for the handout")
}

impl HandoutFiles {
    /// A starter file that is supplied too is the teacher's.
    pub fn all(&self) -> impl Iterator<Item = (&String, &Vec<u8>)> {
        self.given.iter().chain(self.starters.iter().filter(|(name, _)| !self.given.contains_key(*name)))
    }

    pub fn give(&mut self, name: String, bytes: impl Into<Vec<u8>>) {
        self.given.insert(name, bytes.into());
    }

    pub fn copy(&mut self, name: String, path: &Path, is_starter: bool) -> Result<()> {
        let bytes = bytes(&Content::open(path)?)?;
        if crate::sys::files::is_executable(path) {
            self.executables.insert(name.clone());
        }
        let files = if is_starter { &mut self.starters } else { &mut self.given };
        match files.insert(name.clone(), bytes.clone()) {
            Some(other) if other != bytes => {
                Err(Diagnostic::new(format!("two different files would be {name} in the handout"))
                    .help(format!("rename {}", path.slashed())))
            }
            _ => Ok(()),
        }
    }
}
