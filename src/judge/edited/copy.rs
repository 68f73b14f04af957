//! The folder of a program's copy. Each file lies in it under its whole path, so that relative paths lead where they did.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use tempfile::TempDir;

use crate::cache::Cache;
use crate::diagnostic::{Context, Result};
use crate::fingerprint::{Fingerprint, Part};
use crate::sys::{Slashed, files};
use crate::toolchain::copy_in_place_of_link;

const KIND: &str = "copies";
/// How many builds of one Cargo package, with the same flags, can run at once. Each compiles its dependencies anew.
const CARGO_COPIES: u64 = 4;
const MOST_LINKS: usize = 1000;

pub struct CopyFolder {
    root: PathBuf,
    temporary: Option<TempDir>,
    _lock: Option<File>,
    /// The folders of the Cargo packages in it.
    packages: Vec<PathBuf>,
}

impl CopyFolder {
    pub fn temporary() -> Result<Self> {
        let folder = tempfile::tempdir().to("make a folder for an edited program")?;
        Ok(Self { root: folder.path().into(), temporary: Some(folder), _lock: None, packages: Vec::new() })
    }

    /// In the cache, and the same for the same `contents`.
    pub fn named_for(cache: &Cache, contents: &[(&Path, &[u8])]) -> Result<Self> {
        let files: Vec<_> = contents.iter().map(|(path, bytes)| (path, blake3::hash(bytes))).collect();
        let (root, lock) = entry(cache, Fingerprint::of("copy").with("files", files))?;
        lock.lock().to_path("lock", &root)?;
        Ok(Self { root, temporary: None, _lock: Some(lock), packages: Vec::new() })
    }

    /// One that the `program` was copied to before for the same `purpose`, so that Cargo compiles only what has changed.
    pub fn for_cargo(
        cache: &Cache,
        program: &Path,
        purpose: impl Part,
        packages: &[PathBuf],
    ) -> Result<Self> {
        let name = Fingerprint::of("cargo copy").with("program", program).with("purpose", purpose);
        let mut number = 1;
        loop {
            let (root, lock) = entry(cache, name.clone().with("number", number))?;
            let is_last = number == CARGO_COPIES;
            if is_last {
                lock.lock().to_path("lock", &root)?;
            }
            if is_last || lock.try_lock().is_ok() {
                return Ok(Self { root, temporary: None, _lock: Some(lock), packages: packages.into() });
            }
            number += 1;
        }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Where the copy of the user's `path` goes.
    pub fn of(&self, path: &Path) -> PathBuf {
        let names = path.components().filter(|part| matches!(part, Component::Normal(_)));
        self.root.join(names.collect::<PathBuf>())
    }

    /// What must last for as long as a script runs from it.
    pub fn into_temporary(self) -> Option<TempDir> {
        self.temporary
    }

    pub fn write(&self, contents: &[(&Path, &[u8])]) -> Result<()> {
        contents.iter().try_for_each(|(path, bytes)| self.put(path, bytes))?;
        if self.packages.is_empty() { Ok(()) } else { self.surround(contents) }
    }

    /// A file that has these bytes keeps its time. No link is written through, since it leads to the user's files.
    fn put(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        let copy = self.of(path);
        let inside: Vec<&Path> = copy.ancestors().take_while(|it| *it != self.root).collect();
        if let Some(link) = inside.into_iter().rev().find(|it| it.is_symlink()) {
            fs::remove_file(link).to_path("remove", link)?;
        }
        if fs::read(&copy).is_ok_and(|old| old == bytes) {
            return Ok(());
        }
        let made = fs::create_dir_all(copy.parent().unwrap_or(&self.root));
        made.and_then(|()| fs::write(&copy, bytes)).to_path("write", &copy)
    }

    /// Adds the manifests and lock files, and links to all else that lies around the `contents`, as far up as Cargo looks.
    fn surround(&self, contents: &[(&Path, &[u8])]) -> Result<()> {
        let own = &self.packages[0];
        let is_project = |folder: &&Path| {
            folder.join("Cargo.toml").is_file()
                || folder.join(".cargo/config.toml").is_file()
                    && std::env::home_dir().as_deref() != Some(folder)
        };
        let highest = own.ancestors().filter(is_project).last().unwrap_or(own);
        let holds_all = |folder: &&Path| self.packages.iter().all(|package| package.starts_with(folder));
        let top = highest.ancestors().find(holds_all).unwrap_or(highest);
        let above = contents.iter().flat_map(|(path, _)| path.ancestors().skip(1));
        let folders: BTreeSet<&Path> = above.filter(|folder| folder.starts_with(top)).collect();
        for &folder in &folders {
            let list = |folder: &Path| fs::read_dir(folder).into_iter().flatten().flatten().take(MOST_LINKS);
            for copy in list(&self.of(folder)) {
                let path = folder.join(copy.file_name());
                let is_wanted = folders.contains(path.as_path()) || contents.iter().any(|it| it.0 == path);
                let is_stale = !is_wanted && !copy.path().is_symlink() && !is_cargo_file(&path);
                if is_stale || !path.exists() && !path.ends_with("Cargo.lock") {
                    let _ = fs::remove_file(copy.path()).or_else(|_| files::remove_tree(&copy.path()));
                }
            }
            for path in list(folder).map(|entry| entry.path()) {
                if is_cargo_file(&path) {
                    self.put(&path, self.redirected(&path).as_bytes())?;
                } else if !path.ends_with("target") {
                    // It fails where there is a copy, or the link already.
                    let linked = files::symlink(&path, self.of(&path));
                    if linked.is_err_and(|error| error.kind() == ErrorKind::Unsupported)
                        && !folders.contains(path.as_path())
                    {
                        copy_in_place_of_link(&path, &self.of(&path));
                    }
                }
            }
        }
        Ok(())
    }

    /// The text of a manifest, in which a package's whole path leads to its copy.
    fn redirected(&self, manifest: &Path) -> String {
        let mut text = fs::read_to_string(manifest).unwrap_or_default();
        for package in &self.packages {
            for end in ["\"", "/\"", "'", "/'"] {
                let quoted = |path: &str| format!("{}{path}{end}", &end[end.len() - 1..]);
                let own = package.to_string_lossy();
                for spelt in [&own, &*own.replace('\\', "\\\\"), &package.slashed()] {
                    text = text.replace(&quoted(spelt), &quoted(&self.of(package).slashed()));
                }
            }
        }
        text
    }
}

fn is_cargo_file(path: &Path) -> bool {
    path.ends_with("Cargo.toml") || path.ends_with("Cargo.lock")
}

/// A folder in the cache, and the file that locks it.
fn entry(cache: &Cache, name: Fingerprint) -> Result<(PathBuf, File)> {
    let root = cache.folder(KIND)?.join(name.finish());
    fs::create_dir_all(&root).to_path("make", &root)?;
    Cache::touch(&root);
    let lock = files::lock_file_of(&root).to_path("open", &root)?;
    Ok((root, lock))
}
