//! Writing the files that a teacher opens, so that none that they changed is lost.
//!
//! A journal has the digest of each file as we wrote it. Any other content is moved to `replaced/N/` first.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::diagnostic::{Context, Result};
use crate::sys::NameRules;
use crate::writing::write_atomically;

/// A line is added before its file is written, so that after a crash both versions count as ours.
const JOURNAL: &str = ".reports.jsonl";

pub struct Reports {
    root: PathBuf,
    /// By the file's name in the folder.
    digests: HashMap<String, Vec<String>>,
    /// Where this run keeps what it replaces.
    shelf: Option<PathBuf>,
    pub replaced: Vec<Replaced>,
}

/// A file that was moved out of the way.
pub struct Replaced {
    pub name: String,
    pub copy: PathBuf,
    pub origin: FileOrigin,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum FileOrigin {
    /// It differs from what we wrote.
    Edited,
    /// The journal does not have it: it is from a release without one, or somebody else's.
    Unknown,
}

impl Reports {
    pub fn open(root: &Path) -> Result<Self> {
        let path = root.join(JOURNAL);
        let journal = if path.exists() { fs::read(&path).to_path("read", &path)? } else { Vec::new() };
        let mut digests: HashMap<String, Vec<String>> = HashMap::new();
        let lines = journal.split(|byte| *byte == b'\n').flat_map(serde_json::from_slice::<(String, String)>);
        lines.for_each(|(name, digest)| digests.entry(name).or_default().push(digest));
        Ok(Self { root: root.to_owned(), digests, shelf: None, replaced: Vec::new() })
    }

    /// A file that has not changed keeps its date, so that it is plain whose feedback is new.
    pub fn write(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        let (path, new) = (self.root.join(name), digest(bytes).to_path("write", &self.root)?);
        let is_same = self.set_aside(name, Some(&new))?;
        if self.digests.get(name).is_none_or(|known| !known.contains(&new)) {
            let journal = self.root.join(JOURNAL);
            let file = File::options().append(true).create(true).open(&journal);
            file.and_then(|mut file| file.write_all(line(name, &new).as_bytes()))
                .to_path("write", &journal)?;
        }
        self.digests.insert(name.to_owned(), vec![new]);
        if is_same {
            return Ok(());
        }
        fs::create_dir_all(path.parent().unwrap_or(&self.root)).to_path("write", &path)?;
        write_atomically(&path, bytes)
    }

    /// `name` may come from a stored file, and is passed over unless it stays inside the folder.
    pub fn remove(&mut self, name: &str) -> Result<()> {
        if NameRules::HERE.fault(name).is_some() {
            return Ok(());
        }
        self.set_aside(name, None)?;
        self.digests.remove(name);
        let path = self.root.join(name);
        if path.is_file() { fs::remove_file(&path).to_path("remove", &path) } else { Ok(()) }
    }

    /// Leaves in the journal only the version of each file that is now there.
    pub fn finish(self) -> Result<Vec<Replaced>> {
        let mut lines =
            Vec::from_iter(self.digests.iter().flat_map(|(name, all)| all.iter().map(|it| line(name, it))));
        lines.sort_unstable();
        write_atomically(&self.root.join(JOURNAL), lines.concat().as_bytes()).map(|()| self.replaced)
    }

    /// Moves the file away, unless it is ours or already has the digest `wanted`. Says whether it has that.
    fn set_aside(&mut self, name: &str, wanted: Option<&String>) -> Result<bool> {
        let path = self.root.join(name);
        if !path.is_file() {
            return Ok(false);
        }
        let found = File::open(&path).and_then(digest).to_path("read", &path)?;
        let origin = match self.digests.get(name) {
            _ if wanted == Some(&found) => return Ok(true),
            Some(known) if known.contains(&found) => return Ok(false),
            Some(_) => FileOrigin::Edited,
            None => FileOrigin::Unknown,
        };
        let fresh =
            || (1..).map(|run: u32| self.root.join(format!("replaced/{run}"))).find(|it| !it.exists());
        let shelf = self.shelf.clone().or_else(fresh).unwrap_or_default();
        let copy = self.shelf.insert(shelf).join(name);
        fs::create_dir_all(copy.parent().unwrap_or(&self.root))
            .and_then(|()| fs::rename(&path, &copy))
            .to_path("keep a copy of", &path)?;
        self.replaced.push(Replaced { name: name.to_owned(), copy, origin });
        Ok(false)
    }
}

fn digest(content: impl io::Read) -> io::Result<String> {
    Ok(blake3::Hasher::new().update_reader(content)?.finalize().to_hex()[..32].to_owned())
}

/// It starts with its line break, so that it never joins one that a crash cut short.
fn line(name: &str, digest: &str) -> String {
    format!("\n{}", serde_json::json!([name, digest]))
}
