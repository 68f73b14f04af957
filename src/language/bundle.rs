//! What a language needs to make one file of a program, and the file as it grows.

use std::path::{Path, PathBuf};

use crate::diagnostic::{Diagnostic, Result};
use crate::units::Bytes;
use crate::{files, text};

const LARGEST: Bytes = Bytes::mib(16);
const DEEPEST: usize = 100;

/// In the last line of a bundle that was written to a file, before the hash of the rest.
pub const BUNDLE_MARK: &str = "Bundled by Blockhouse: ";

/// Whether the file at `path` was written as a bundle, even if it has been changed since.
pub fn is_bundle(path: &Path) -> bool {
    let text = files::head(path, 4 * LARGEST.0);
    let last = text.trim_ascii_end().rsplit(|byte| *byte == b'\n').next().unwrap_or_default();
    String::from_utf8_lossy(last).contains(BUNDLE_MARK)
}

#[derive(Clone, Copy)]
pub struct Bundler {
    /// Gives the text of the one file.
    pub join: fn(&mut BundleParts) -> Result<String>,
    /// What starts a comment of one line.
    pub comment: &'static str,
}

#[derive(Debug, Default)]
pub struct BundleParts {
    pub entry: PathBuf,
    /// The files that are compiled with it.
    pub others: Vec<PathBuf>,
    /// Where else headers or modules are looked for, in order.
    pub folders: Vec<PathBuf>,
    /// The system's own such folders. Only a library that most judges lack is taken from them.
    pub installed: Vec<PathBuf>,
    /// The user's libraries that it may use: the name of each, and the file that it starts in.
    pub libraries: Vec<(String, PathBuf)>,
    /// What files are shown relative to.
    pub root: PathBuf,
    /// The files that have been read, each once, and how much in all.
    pub files: Vec<PathBuf>,
    pub size: u64,
}

impl BundleParts {
    /// The text of a file that goes in, `depth` files below the entry.
    pub fn read(&mut self, path: &Path, depth: usize) -> Result<String> {
        let text = text::read(path, LARGEST)?;
        self.size += text.len() as u64;
        if depth > DEEPEST || self.size > LARGEST.0 {
            let limit = if depth > DEEPEST { format!("{DEEPEST} files deep") } else { LARGEST.exact() };
            return Err(Diagnostic::new(format!("at {} the bundle is over {limit}", self.name_of(path)))
                .help("see whether that file takes itself in; a header may need `#pragma once`"));
        }
        if !self.files.iter().any(|known| known == path) {
            self.files.push(path.into());
        }
        Ok(text)
    }

    pub fn name_of(&self, path: &Path) -> String {
        files::shown(&self.root, path)
    }
}
