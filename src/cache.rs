//! The folder where builds and found counterexamples are kept, and its size cap.
//!
//! It holds a folder for each kind of thing, and each entry in those stands or goes as a whole.
//! Everything is inside one versioned folder, so pruning can never reach a file of the user's.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};

use etcetera::{BaseStrategy, choose_base_strategy};

use crate::diagnostic::{Context, Diagnostic, Result};
use crate::event::Events;
use crate::sys::{RealPath, Slashed, files, for_this_system};
use crate::units::{Bytes, parse_bytes};
use crate::writing::open_lock;

const LAYOUT: &str = "blockhouse-1";
const DEFAULT_CAP: Bytes = Bytes::mib(2048);
/// With less room than this a build might fail for the disk's sake.
const LEAST_ROOM: Bytes = Bytes::mib(32);
/// While another Blockhouse is running, it may be using any entry younger than this.
const IN_USE: Duration = Duration::from_secs(24 * 3600);
const UNUSABLE: &str = for_this_system(
    "read-only, full or mounted noexec",
    "read-only, full or mounted noexec",
    "read-only or full",
);

/// The kind that is pruned last, since it cannot be made again at will.
pub const COUNTEREXAMPLES: &str = "counterexamples";

/// Inputs that were typed or piped in, kept to be run again.
pub const INPUTS: &str = "inputs";

/// Empty files, each of which says that a binary has passed its self-test on a system.
pub const SELF_TESTS: &str = "self-tests";

/// One thing in the cache.
pub struct CacheEntry {
    /// The name of the folder that holds it.
    pub kind: String,
    pub path: PathBuf,
    pub size: Bytes,
    used: SystemTime,
}

pub struct Cache {
    root: PathBuf,
    cap: Bytes,
    /// Held shared for as long as we use the cache.
    lock: Option<File>,
    grown: AtomicBool,
    /// Where no cache could be had, one that lasts for this command.
    temporary: Option<tempfile::TempDir>,
}

impl Cache {
    pub fn open(events: &Events) -> Result<Self> {
        let cap = match std::env::var("BLOCKHOUSE_CACHE_SIZE") {
            Ok(size) => {
                parse_bytes(&size).map_err(|why| Diagnostic::new(format!("BLOCKHOUSE_CACHE_SIZE: {why}")))?
            }
            Err(_) => DEFAULT_CAP,
        };
        let named = std::env::var_os("BLOCKHOUSE_CACHE").filter(|path| !path.is_empty()).map(PathBuf::from);
        let wanted = named.or_else(|| Some(choose_base_strategy().ok()?.cache_dir().join("blockhouse")));
        if let Some(root) = wanted.as_deref().and_then(|wanted| usable(&wanted.join(LAYOUT))) {
            let lock = open_lock(&root.join("lock")).ok().filter(|lock| lock.lock_shared().is_ok());
            return Ok(Self { root, cap, lock, grown: false.into(), temporary: None });
        }
        let trouble = Diagnostic::new(match wanted {
            Some(wanted) => format!("the cache {} is {UNUSABLE}", wanted.slashed()),
            None => "there is no home folder for a cache".into(),
        })
        .help("set BLOCKHOUSE_CACHE to a folder with room, where programs may run");
        let (root, temporary) = [std::env::temp_dir(), "/var/tmp".into()]
            .iter()
            .filter_map(|place| tempfile::Builder::new().prefix("blockhouse-cache-").tempdir_in(place).ok())
            .find_map(|folder| Some((usable(folder.path())?, folder)))
            .ok_or_else(|| trouble.clone())?;
        events.warn(Diagnostic { message: format!("{}, so nothing is kept", trouble.message), ..trouble });
        Ok(Self { root, cap, lock: None, grown: false.into(), temporary: Some(temporary) })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Whether what is put here outlives this command.
    pub fn lasts(&self) -> bool {
        self.temporary.is_none()
    }

    /// The folder for entries of one kind, to add to.
    pub fn folder(&self, kind: &str) -> Result<PathBuf> {
        self.grown.store(true, Ordering::Relaxed);
        let folder = self.root.join(kind);
        if folder.is_file() {
            let _ = fs::remove_file(&folder);
        }
        fs::create_dir_all(&folder).to_path("make", &folder)?;
        Ok(folder)
    }

    /// Marks an entry as used now, so that it is pruned late.
    pub fn touch(entry: &Path) {
        let _ = files::touch(entry);
    }

    pub fn cap(&self) -> Bytes {
        self.cap
    }

    pub fn entries(&self) -> Vec<CacheEntry> {
        let list = |folder: &Path| fs::read_dir(folder).into_iter().flatten().flatten();
        let entry = |kind: &fs::DirEntry, entry: fs::DirEntry| {
            let (used, path) = (entry.metadata().ok()?.modified().ok()?, entry.path());
            Some(CacheEntry {
                kind: kind.file_name().to_string_lossy().into(),
                size: files::disk_use(&path),
                path,
                used,
            })
        };
        list(&self.root).flat_map(|kind| list(&kind.path()).filter_map(move |it| entry(&kind, it))).collect()
    }

    fn prune(&self) {
        // If our own lock were still held, this one would be refused.
        let alone = self.lock.iter().inspect(|lock| drop(lock.unlock())).any(|lock| lock.try_lock().is_ok());
        let mut entries = self.entries();
        entries.sort_by_key(|entry| (entry.kind == COUNTEREXAMPLES, entry.used));
        let mut total: u64 = entries.iter().map(|entry| entry.size.0).sum();
        for CacheEntry { kind, path, size, used } in entries {
            let precious = kind == COUNTEREXAMPLES;
            let idle = used.elapsed().is_ok_and(|age| age > IN_USE);
            if total > self.cap.0 && (idle || alone && !precious) {
                let _ = fs::remove_file(&path).or_else(|_| files::remove_tree(&path));
                total -= size.0;
            }
        }
    }
}

fn usable(folder: &Path) -> Option<PathBuf> {
    files::create_private_folder(folder).ok()?;
    files::room_for_programs(folder).filter(|room| *room >= LEAST_ROOM)?;
    folder.real_path().ok()
}

impl Drop for Cache {
    fn drop(&mut self) {
        if *self.grown.get_mut() && self.lasts() {
            self.prune();
        }
    }
}
