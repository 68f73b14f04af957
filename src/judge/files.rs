//! Putting files in a working folder, and seeing what a run did to them.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::case_input::FileContents;
use crate::content::{Content, Spool};
use crate::diagnostic::{Context, Result};
use crate::sys::{Slashed, files};
use crate::units::Bytes;
use crate::writing::check_names;

pub fn put(path: &Path, content: &Content) -> Result<()> {
    // What is there may be a link that an earlier program left.
    let _ = fs::remove_file(path);
    File::create_new(path)
        .and_then(|mut file| io::copy(&mut content.reader(), &mut file))
        .map(drop)
        .to_path("write", path)
}

/// A file that a program has written, if it has. A link does not count, since it could lead to the answer.
pub fn take(path: &Path) -> Result<Option<Content>> {
    let Some(mut file) = files::open_regular(path) else { return Ok(None) };
    let mut spool = Spool::default();
    io::copy(&mut file, &mut spool).and_then(|_| spool.finish()).map(Some).to_path("read", path)
}

/// Copies what is under `from` into `to`, over what is there.
pub fn copy_into(from: &Path, to: &Path) -> Result<()> {
    for entry in WalkDir::new(from).follow_links(true).min_depth(1) {
        let entry = entry.to_path("read", from)?;
        let copy = to.join(entry.path().strip_prefix(from).unwrap_or(entry.path()));
        if entry.file_type().is_dir() {
            fs::create_dir_all(&copy).to_path("make", &copy)?;
        } else {
            put(&copy, &Content::open(entry.path())?)?;
        }
    }
    Ok(())
}

pub fn put_all(files: &FileContents, to: &Path) -> Result<()> {
    check_names(files.keys().map(|name| (name.clone(), name)))?;
    files.iter().try_for_each(|(name, content)| {
        let (folder, file) = name.rsplit_once('/').unwrap_or(("", name));
        fs::create_dir_all(to.join(folder)).to_path("make a folder for", name.as_ref())?;
        if file.is_empty() { Ok(()) } else { put(&to.join(name), content) }
    })
}

/// Copies each of `files` to its name in `to`.
pub fn copy_files(files: &BTreeMap<PathBuf, PathBuf>, to: &Path) -> Result<()> {
    files.iter().try_for_each(|(name, from)| {
        let copy = to.join(name);
        fs::create_dir_all(copy.parent().unwrap_or(to)).to_path("make a folder for", &copy)?;
        put(&copy, &Content::open(from)?)
    })
}

/// The most files that a run may leave. All of them are kept until they have been compared.
pub const MOST_FILES: usize = 1000;

/// The files that were written, by their paths in the folder, and `None` for those that were removed. A folder's
/// path ends in a slash, and a link holds its target.
pub type ChangedFiles = BTreeMap<String, Option<Content>>;

/// What a folder held before a run, of the paths that are `watched`.
pub struct Snapshot<'a> {
    folder: &'a Path,
    watched: &'a dyn Fn(&str) -> bool,
    pub files: FileContents,
}

impl<'a> Snapshot<'a> {
    pub fn of(folder: &'a Path, watched: &'a dyn Fn(&str) -> bool) -> Result<Self> {
        Ok(Self { folder, watched, files: entries(folder, watched).collect::<Result<_>>()? })
    }

    /// `None` if the run has written more than `MOST_FILES`, or more than `most` in all.
    pub fn changes(&self, most: Bytes) -> Result<Option<ChangedFiles>> {
        let (mut changed, mut size, mut gone) = (ChangedFiles::new(), 0, self.files.clone());
        for entry in entries(self.folder, self.watched) {
            let (name, content) = entry?;
            let before = gone.remove(&name).map(|before| before.equals(&content));
            if before.transpose().to("compare a file")? != Some(true) {
                size += content.len();
                changed.insert(name, Some(content));
            }
            if changed.len() > MOST_FILES || size > most.0 {
                return Ok(None);
            }
        }
        changed.extend(gone.into_keys().map(|name| (name, None)));
        Ok(Some(changed))
    }
}

/// What cannot be read, such as a pipe or a folder that the program has locked, is there and empty.
fn entries(folder: &Path, watched: &dyn Fn(&str) -> bool) -> impl Iterator<Item = Result<(String, Content)>> {
    WalkDir::new(folder).min_depth(1).into_iter().flatten().filter_map(move |entry| {
        let path = entry.path();
        let name = path.strip_prefix(folder).unwrap_or(path).slashed();
        watched(&name).then(|| {
            Ok(match fs::read_link(path) {
                Ok(target) => (name, target.into_os_string().into_encoded_bytes().into()),
                Err(_) if entry.file_type().is_dir() => (format!("{name}/"), Content::default()),
                Err(_) => (name, take(path)?.unwrap_or_default()),
            })
        })
    })
}
