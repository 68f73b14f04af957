//! Copies of a C or C++ program under short ASCII names, for a compiler that cannot take the paths of the user's files.
//!
//! The copies lie to each other as the originals do, so `#include "../a.h"` leads to a copy too.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};

use crate::diagnostic::{Context, Result};
use crate::language::{PATH_FLAGS, included_headers, plain_name};
use crate::sys::{Slashed, files};
use crate::toolchain::folder::COPIES;

/// Their folder, among a build's copies.
const PLAIN: &str = "plain";

#[derive(Default)]
pub struct PlainCopies {
    /// What `root` stands for.
    base: PathBuf,
    root: PathBuf,
    /// The files and folders that the compiler is told of.
    named: Vec<PathBuf>,
    /// The names that an `#include` spells out, and that must therefore stay. In lower case.
    spelt: BTreeSet<OsString>,
    copied: Vec<PathBuf>,
}

impl PlainCopies {
    /// For the build in `folder` of these `sources`, which searches these folders for headers. It makes none if all
    /// their paths will do.
    pub fn make(folder: &Path, sources: &[PathBuf], searched: &[PathBuf]) -> Result<Self> {
        // What lies among the builds can be given by a relative path.
        let builds = folder.parent().unwrap_or(folder);
        let will_do = |path: &PathBuf| files::is_plain(path.strip_prefix(builds).unwrap_or(path));
        if sources.iter().chain(searched).all(will_do) {
            return Ok(Self::default());
        }
        let users = searched.iter().filter(|it| !(it.starts_with(builds) && will_do(it)));
        let (sources, users) =
            (Vec::from_iter(sources.iter().map(|it| normal(it))), Vec::from_iter(users.map(|it| normal(it))));
        let mut copied = reached(&sources, &users);
        let unfit = Vec::from_iter(sources.iter().chain(copied.iter().filter(|it| !will_do(it))).cloned());
        let needed = reached(&unfit, &[]);
        let mut held = needed
            .iter()
            .filter_map(|it| it.parent())
            .chain(users.iter().filter(|it| !will_do(it)).map(PathBuf::as_path));
        let first = held.next().unwrap_or(folder);
        let base = held
            .fold(first, |base, path| base.ancestors().find(|it| path.starts_with(it)).unwrap_or("".as_ref()))
            .to_owned();
        copied.retain(|file| file.starts_with(&base));
        let named = sources.into_iter().chain(users).filter(|path| path.starts_with(&base)).collect();
        let included = Vec::from_iter(copied.iter().flat_map(|file| included_headers(file)));
        let spelt = included
            .iter()
            .flatten()
            .filter(|it| Path::new(it).file_name().is_some())
            .map(OsStr::to_ascii_lowercase)
            .collect();
        let this = Self { base, root: folder.join(COPIES).join(PLAIN), named, spelt, copied };
        for file in &this.copied {
            let copy = this.copy_of(file);
            if !copy.exists() {
                let made = fs::create_dir_all(copy.parent().unwrap_or(folder));
                made.and_then(|()| fs::copy(file, &copy)).to_path("copy", file)?;
            }
        }
        Ok(this)
    }

    fn copy_of(&self, path: &Path) -> PathBuf {
        let names = path.strip_prefix(&self.base).unwrap_or(path).iter();
        let shortened = |name: &OsStr| match self.spelt.contains(&name.to_ascii_lowercase()) {
            true => name.to_owned(),
            false => plain_name(name, path.ends_with(name) && path.is_file()).into(),
        };
        self.root.join(PathBuf::from_iter(names.map(shortened)))
    }

    /// What to tell the compiler in place of `path`.
    pub fn in_place_of(&self, path: &Path) -> PathBuf {
        if self.named.is_empty() {
            return path.to_owned();
        }
        let known = Some(normal(path)).filter(|it| path.is_absolute() && self.named.contains(it));
        known.map_or_else(|| path.to_owned(), |it| self.copy_of(&it))
    }

    /// Likewise for a word of its command. A flag that is joined to such a path becomes a word of its own.
    pub fn in_word(&self, word: OsString) -> Vec<OsString> {
        let text = word.to_str().unwrap_or_default();
        let flag = PATH_FLAGS.into_iter().find(|flag| text.starts_with(flag));
        let path = Path::new(&text[flag.map_or(0, str::len)..]);
        match self.in_place_of(path) {
            same if same == path => vec![word],
            copy => flag.map(OsString::from).into_iter().chain([copy.into()]).collect(),
        }
    }

    /// A compiler's `log`, in which the folder of the copies has been left out, with the names of the originals.
    pub fn with_own_names(&self, log: &str, root: &Path) -> String {
        // A header that is included from another folder is named by way of that.
        let mut folders =
            Vec::from_iter(self.copied.iter().filter_map(|it| it.parent()).filter(|it| *it != self.base));
        folders.sort_by(|a, b| b.cmp(a));
        self.copied.iter().map(PathBuf::as_path).chain(folders).fold(log.to_owned(), |log, original| {
            let copy = self.copy_of(original);
            let inside = copy.strip_prefix(&self.root).unwrap_or(&copy);
            log.replace(&format!("{PLAIN}/{}", inside.slashed()), &crate::files::shown(root, original))
        })
    }
}

/// Whether the build in `folder` was made from such copies.
pub fn were_made(folder: &Path) -> bool {
    folder.join(COPIES).join(PLAIN).is_dir()
}

/// Without any `..`, which Windows takes out before it looks for a file.
fn normal(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}

/// The `first` files and all that they may include, from beside them or from the `searched` folders.
pub fn reached(first: &[PathBuf], searched: &[PathBuf]) -> Vec<PathBuf> {
    let (mut pending, mut seen) = (first.to_vec(), BTreeSet::new());
    while let Some(file) = pending.pop() {
        if file.is_file() && seen.insert(file.clone()) {
            let folders = searched.iter().map(PathBuf::as_path).chain(file.parent());
            for name in included_headers(&file) {
                pending.extend(folders.clone().map(|folder| normal(&folder.join(&name))));
            }
        }
    }
    seen.into_iter().collect()
}
