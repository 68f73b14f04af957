//! Completes a package before any command judges it: makes the case files that it leaves out, and derives
//! the time limit that it does not state. Both are kept in the cache.

mod generate;
mod time_limit;

use std::fs;
use std::path::{Path, PathBuf};

pub use time_limit::Passes;

use crate::cache::Cache;
use crate::diagnostic::{Context, Result};
use crate::event::Events;
use crate::problem::{Archive, Case, Problem};
use crate::sys::interrupt::Interrupt;
use crate::toolchain::stamp;

pub struct Preparation<'a> {
    /// It must stay open for as long as the problem is in use.
    pub cache: &'a Cache,
    pub interrupt: &'a Interrupt,
    pub events: Events<'a>,
    pub jobs: usize,
    /// Whether a case will be judged. The others are left as they are.
    pub wanted: &'a (dyn Fn(&Case) -> bool + Sync),
}

pub fn is_needed(problem: &Problem) -> bool {
    let mut files = problem.cases.iter().flat_map(|case| case.answer.iter().chain([&case.input]));
    problem.timing.is_some() && problem.limits.time_assumed || files.any(|file| file.recipe().is_some())
}

/// The folder in the cache that holds the problem in the zip at `path`.
pub fn unpack(cache: &Cache, path: &Path) -> Result<PathBuf> {
    let folder = cache.folder("packages")?;
    let place = folder.join(digest(&stamps(path)));
    if !place.is_dir() {
        let draft = tempfile::tempdir_in(&folder).to_path("make a folder in", &folder)?;
        Archive::open(path, &path.display().to_string())?.unpack(draft.path()).to_path("unpack", path)?;
        // Another Blockhouse may have been quicker.
        fs::rename(draft.path(), &place)
            .or_else(|error| if place.is_dir() { Ok(()) } else { Err(error) })
            .to_path("write", &place)?;
    }
    Cache::touch(&place);
    Ok(place)
}

/// What changes whenever a file, or one in a folder, is written.
fn stamps(path: &Path) -> Vec<Option<String>> {
    let entries = walkdir::WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().flatten();
    entries.map(|entry| stamp(entry.path())).collect()
}

fn digest(parts: &impl std::fmt::Debug) -> String {
    blake3::hash(format!("{parts:?}").as_bytes()).to_hex()[..32].to_owned()
}
