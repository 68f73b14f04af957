//! The text that a job judges. Its result is about that text and no other.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use lsp_types::{Position, Range, TextEdit};

use super::uri;
use crate::diagnostic::{Context, Result};
use crate::edits::Hunk;
use crate::language::{Form, Frame, Source};
use crate::problem::Problem;
use crate::{files, text};

/// No more of a file is read.
const LARGEST_SOURCE: u64 = 64 << 20;

/// The files of a program, with those that it includes or imports.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct JudgedText(pub BTreeMap<PathBuf, SavedText>);

#[derive(Debug, Clone, PartialEq)]
pub struct SavedText {
    bytes: Vec<u8>,
    /// As `comparable` gives it.
    pub text: String,
}

/// `text` without what an editor may show otherwise than it is saved: the kind of its line ends, and the last one.
pub fn comparable(text: &str) -> String {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    text.strip_suffix('\n').unwrap_or(&text).to_owned()
}

impl SavedText {
    /// If not, an editor may have decoded it otherwise.
    pub fn is_utf8(&self) -> bool {
        str::from_utf8(&self.bytes).is_ok()
    }
}

impl JudgedText {
    /// Reads `source`, of which `file` is one part.
    pub fn take(problem: &Problem, source: &Source, file: &Path) -> Result<Self> {
        file.metadata().to_path("open", file)?;
        let mut first = vec![file.to_owned()];
        let mut folders = problem.languages.include_folders(source, &problem.root);
        if let Form::Code { entry, others, .. } = &source.form {
            first.extend(others.iter().chain([entry]).cloned());
            folders.extend(entry.parent().map(Path::to_owned));
        }
        Ok(Self::of(problem.languages.files_reached(source, first, &folders)))
    }

    /// Reads those of `paths` that are files.
    pub fn of(paths: impl IntoIterator<Item = PathBuf>) -> Self {
        let read = |path: PathBuf| {
            let bytes = files::head(&path, LARGEST_SOURCE);
            (uri::in_real_folder(&path), SavedText { text: comparable(&text::decode(&bytes)), bytes })
        };
        Self(paths.into_iter().filter(|path| path.is_file()).map(read).collect())
    }

    pub fn is_on_disk(&self) -> bool {
        self.0.iter().all(|(path, saved)| path.is_file() && files::head(path, LARGEST_SOURCE) == saved.bytes)
    }

    /// Which of its files `frame` is in.
    pub fn file_of(&self, source: &Source, frame: &Frame) -> Option<PathBuf> {
        let fits = self.0.keys().filter_map(|path| Some((frame.fit(path).filter(|fit| *fit > 0)?, path)));
        let best = fits.max().map(|(_, path)| path.as_path()).or_else(|| source.file_of(frame));
        best.filter(|_| !source.traits().runtime.is_library(&frame.path)).map(uri::in_real_folder)
    }

    /// The code on a line, which is counted from 1. A compiler may name the one after the last.
    pub fn range(&self, file: &Path, line: usize) -> Option<Range> {
        let (index, code) = self.0.get(file)?.text.split('\n').enumerate().take(line.max(1)).last()?;
        let indent = &code[..code.len() - code.trim_start().len()];
        Some(Range::new(position(index, indent), position(index, code)))
    }

    /// `None` unless `file` has the lines that `hunk` replaces.
    pub fn edit(&self, file: &Path, hunk: &Hunk) -> Option<TextEdit> {
        let (saved, first) = (self.0.get(file)?, hunk.line.checked_sub(1)?);
        let [before, after] = [&hunk.before, &hunk.after].map(|text| text.replace('\r', ""));
        let old = Vec::from_iter(before.split('\n'));
        let line_end = if saved.bytes.contains(&b'\r') { "\r\n" } else { "\n" };
        let range = Range::new(position(first, ""), position(first + old.len() - 1, old.last()?));
        let is_there = saved.text.split('\n').skip(first).take(old.len()).eq(old.iter().copied());
        is_there.then(|| TextEdit::new(range, after.replace('\n', line_end)))
    }
}

/// The place after `start` on the line of that index.
fn position(index: usize, start: &str) -> Position {
    Position::new(index as u32, start.encode_utf16().count() as u32)
}
