//! What a run did to the files in its working folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use walkdir::WalkDir;

use super::checker_dir;
use crate::content::Content;
use crate::diagnostic::{Context, Result};
use crate::units::Bytes;

/// The most files that a run may leave. All of them are kept until they have been compared.
pub const MOST_FILES: usize = 1000;

/// The files that were written, by their paths in the folder, and `None` for those that were removed. A folder's
/// path ends in a slash, and a link holds its target.
pub type ChangedFiles = BTreeMap<String, Option<Content>>;

/// What a folder held before a run.
pub struct Snapshot(BTreeMap<String, Content>);

impl Snapshot {
    pub fn of(folder: &Path) -> Result<Self> {
        entries(folder).collect::<Result<_>>().map(Self)
    }

    /// `None` if the run has written more than `MOST_FILES`, or more than `most` in all.
    pub fn changes(mut self, folder: &Path, most: Bytes) -> Result<Option<ChangedFiles>> {
        let (mut changed, mut size) = (ChangedFiles::new(), 0);
        for entry in entries(folder) {
            let (name, content) = entry?;
            let before = self.0.remove(&name).map(|before| before.equals(&content));
            if before.transpose().to("compare a file")? != Some(true) {
                size += content.len();
                changed.insert(name, Some(content));
            }
            if changed.len() > MOST_FILES || size > most.0 {
                return Ok(None);
            }
        }
        changed.extend(self.0.into_keys().map(|name| (name, None)));
        Ok(Some(changed))
    }
}

/// What cannot be read, such as a pipe or a folder that the program has locked, is there and empty.
fn entries(folder: &Path) -> impl Iterator<Item = Result<(String, Content)>> {
    WalkDir::new(folder).min_depth(1).into_iter().flatten().map(move |entry| {
        let path = entry.path();
        let name = path.strip_prefix(folder).unwrap_or(path).to_string_lossy();
        Ok(match fs::read_link(path) {
            Ok(target) => (name.into(), target.into_os_string().into_encoded_bytes().into()),
            Err(_) if entry.file_type().is_dir() => (format!("{name}/"), Content::default()),
            Err(_) => (name.into(), checker_dir::take(path)?.unwrap_or_default()),
        })
    })
}
