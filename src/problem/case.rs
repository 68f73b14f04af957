//! A case, whose files are read only when they are needed.

use std::path::PathBuf;

use super::archive::Archive;
use crate::content::Content;
use crate::diagnostic::{Context, Result};
use crate::text;

#[derive(Debug, Clone)]
pub struct Case {
    pub name: String,
    pub input: CaseFile,
    pub answer: Option<CaseFile>,
    /// Nothing of it may appear in a student's feedback.
    pub hidden: bool,
}

impl Case {
    pub fn new(name: String, input: CaseFile, answer: Option<CaseFile>) -> Self {
        Self { name, input, answer, hidden: false }
    }

    pub(super) fn keep_raw(&mut self) {
        self.answer.iter_mut().chain([&mut self.input]).for_each(|file| file.raw = true);
    }
}

#[derive(Debug, Clone)]
pub struct CaseFile {
    /// Its path as shown, relative to the problem folder.
    pub name: String,
    store: Store,
    raw: bool,
}

#[derive(Debug, Clone)]
pub(super) enum Store {
    Disk(PathBuf),
    Zip(Archive, usize),
    Held(Content),
}

impl CaseFile {
    pub(super) fn new(name: String, store: Store) -> Self {
        Self { name, store, raw: false }
    }

    /// Its bytes, cleaned unless `raw` is set.
    pub fn load(&self) -> Result<Content> {
        let content = match &self.store {
            Store::Disk(path) => Content::open(path)?,
            Store::Zip(archive, index) => archive.read(*index).to(&format!("unpack {}", self.name))?,
            Store::Held(content) => content.clone(),
        };
        if self.raw { Ok(content) } else { text::clean(content).to_path("read", self.name.as_ref()) }
    }
}
