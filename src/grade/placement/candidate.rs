//! What was found of one exercise among a student's files.

use std::path::{Path, PathBuf};

use crate::grade::decision::{Loss, Rank, Unjudged};
use crate::sources::submission::Files;
use crate::sys::Slashed;

/// The files of one program.
#[derive(Debug, Clone)]
pub struct Work {
    pub files: Files,
    /// `None` for a project, whose own files say how it is built.
    pub entry: Option<PathBuf>,
    /// It is one file, named for its student, and nothing depends on that name.
    pub is_anonymous: bool,
}

/// What could be the program.
#[derive(Debug, Clone)]
pub struct Candidate {
    /// The file that tells it from the others, as it was handed in.
    pub name: String,
    pub rank: Rank,
    pub work: Work,
}

#[derive(Debug, Default)]
pub struct Placement {
    /// The likeliest first.
    pub candidates: Vec<Candidate>,
    /// Why there are none, if something was handed in.
    pub absence: Option<String>,
    pub unjudged: Option<Unjudged>,
    /// Which files were left out or renamed, and why.
    pub notes: Vec<String>,
    /// The program is a file that is not named as the task asks, or one of two uploads.
    pub is_guess: bool,
}

impl Candidate {
    pub(super) fn new(name: &Path, rank: Rank, files: Files, entry: Option<PathBuf>) -> Self {
        Self { name: name.slashed(), rank, work: Work { files, entry, is_anonymous: false } }
    }
}

impl Work {
    /// The file that it is known by.
    pub fn name(&self) -> String {
        let project =
            if self.files.contents.contains_key(Path::new("Cargo.toml")) { "Cargo.toml" } else { "Makefile" };
        self.entry.as_ref().map_or(project.into(), |entry| entry.slashed())
    }
}

impl Placement {
    /// Keeps the first reason, unless this one reaches further.
    pub fn leave_unjudged(&mut self, line: String, explains: Loss) {
        if self.unjudged.as_ref().is_none_or(|known| explains > known.explains) {
            self.unjudged = Some(Unjudged { line, explains });
        }
    }
}
