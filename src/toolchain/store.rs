//! Builds in the cache, and the proof that one is still current.
//!
//! A build has a folder of its own that is never changed or reused. A manifest, named by the key
//! and replaced atomically, points at it and lists a fingerprint of every file that went in or
//! came out. So a killed, concurrent or damaged build is at worst a miss.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use super::host;
use crate::cache::Cache;
use crate::diagnostic::{Context, Result};
use crate::fingerprint::Fingerprint;
use crate::sys::files;
use crate::writing;

/// Larger files go by their stamp, as the system's own do.
const HASHED: u64 = 4 << 20;
/// A build that depends on a folder with more files than this is not kept.
const MOST_FILES: usize = 20_000;

/// What a build made, and from what.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Product {
    /// Relative to the build's folder.
    pub binary: PathBuf,
    /// The cleaned copy to run in place of the source, likewise relative.
    pub copy: Option<PathBuf>,
    pub class: String,
    /// Which of the language's commands compiled it.
    pub dialect: usize,
    /// The binary has our fork server linked in.
    pub serves_forks: bool,
    /// Files and folders, also absent ones, whose change would change the build.
    #[serde(skip)]
    pub inputs: Vec<PathBuf>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct CacheKey(String);

impl CacheKey {
    pub fn of(parts: Fingerprint) -> Self {
        Self(parts.with("version", env!("CARGO_PKG_VERSION")).finish())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// Changes with any write to the file, since no program can set a change time.
pub fn stamp(path: &Path) -> Option<String> {
    path.metadata().ok().map(|data| files::stamp(&data))
}

/// Takes fingerprints, and notes the latest change among what it has seen.
#[derive(Default)]
struct Fingerprinter {
    changes: Vec<SystemTime>,
}

impl Fingerprinter {
    /// `None` if there is too much to examine.
    fn fingerprint(&mut self, path: &Path) -> Option<String> {
        if !path.metadata().is_ok_and(|data| data.is_dir()) {
            return Some(self.file(path));
        }
        let mut files: Vec<PathBuf> = super::inputs::files_under(path).take(MOST_FILES + 1).collect();
        files.sort();
        let prints: Vec<_> = files.iter().map(|file| (file, self.file(file))).collect();
        (files.len() <= MOST_FILES).then(|| Fingerprint::of("folder").with("files", prints).finish())
    }

    fn file(&mut self, path: &Path) -> String {
        let Ok(data) = path.metadata() else { return "absent".into() };
        self.changes.push(files::changed_at(&data));
        let hashed = data.is_file() && (1..=HASHED).contains(&data.len()) && !host::is_system_header(path);
        let bytes = hashed.then(|| fs::read(path).ok()).flatten();
        bytes.map_or_else(|| files::stamp(&data), |bytes| blake3::hash(&bytes).to_hex()[..32].to_owned())
    }
}

#[derive(Serialize, Deserialize)]
struct BuildManifest {
    folder: PathBuf,
    product: Product,
    inputs: Vec<(PathBuf, String)>,
    outputs: Vec<(PathBuf, Option<String>)>,
}

#[derive(Debug)]
pub struct Stored {
    pub folder: PathBuf,
    pub product: Product,
    /// A build that is not in the cache goes when this does.
    _owned: Option<TempDir>,
}

impl Stored {
    pub fn find(cache: &Cache, key: &CacheKey) -> Option<Self> {
        let path = cache.root().join("manifests").join(key.as_str());
        let manifest: BuildManifest = serde_json::from_slice(&fs::read(&path).ok()?).ok()?;
        let folder = cache.root().join("builds").join(&manifest.folder);
        let mut fingerprinter = Fingerprinter::default();
        let current = folder.is_dir()
            && manifest.outputs.iter().all(|(file, was)| stamp(&folder.join(file)) == *was)
            && manifest
                .inputs
                .iter()
                .all(|(input, was)| fingerprinter.fingerprint(input).as_ref() == Some(was));
        current.then(|| {
            [&path, &folder].into_iter().for_each(|entry| Cache::touch(entry));
            let inputs = manifest.inputs.into_iter().map(|(input, _)| input).collect();
            Self { folder, product: Product { inputs, ..manifest.product }, _owned: None }
        })
    }
}

/// Makes the build under `key` a miss.
pub fn forget(cache: &Cache, key: &CacheKey) {
    let _ = fs::remove_file(cache.root().join("manifests").join(key.as_str()));
}

pub fn new_folder(cache: &Cache) -> Result<TempDir> {
    let builds = cache.folder("builds")?;
    tempfile::Builder::new()
        .prefix("")
        .rand_bytes(12)
        .tempdir_in(&builds)
        .to_path("make a folder in", &builds)
}

/// A build under way.
pub struct Draft {
    began: SystemTime,
}

impl Draft {
    pub fn begin() -> Self {
        Self { began: SystemTime::now() }
    }

    /// Keeps the build under `key`, unless an input was saved meanwhile or the cache will not have it.
    pub fn finish(
        self,
        cache: &Cache,
        key: Option<&CacheKey>,
        folder: TempDir,
        mut product: Product,
    ) -> Stored {
        product.inputs.sort();
        product.inputs.dedup();
        if key.and_then(|key| self.publish(cache, key, folder.path(), &product)).is_some() {
            Stored { folder: folder.keep(), product, _owned: None }
        } else {
            Stored { folder: folder.path().to_owned(), product, _owned: Some(folder) }
        }
    }

    fn publish(&self, cache: &Cache, key: &CacheKey, folder: &Path, product: &Product) -> Option<()> {
        let mut fingerprinter = Fingerprinter::default();
        let inputs =
            product.inputs.iter().map(|input| Some((input.clone(), fingerprinter.fingerprint(input)?)));
        let inputs = inputs.collect::<Option<_>>()?;
        let during = self.began..=SystemTime::now();
        if fingerprinter.changes.iter().any(|change| during.contains(change)) {
            return None;
        }
        let outputs = super::inputs::files_under(folder);
        let outputs = outputs
            .filter_map(|file| Some((file.strip_prefix(folder).ok()?.to_owned(), stamp(&file))))
            .collect();
        let manifest =
            BuildManifest { folder: folder.file_name()?.into(), product: product.clone(), inputs, outputs };
        let path = cache.folder("manifests").ok()?.join(key.as_str());
        writing::write_atomically(&path, &serde_json::to_vec(&manifest).ok()?).ok()
    }
}
