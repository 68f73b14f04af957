//! What one sandboxed program may use.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::refusal::{Attempted, Refusal};

#[cfg(target_os = "linux")]
pub use super::linux::{containment, sandbox::Sandbox};
#[cfg(not(target_os = "linux"))]
pub use super::portable::sandbox::{Sandbox, containment};

/// One program's share of a sandbox, beyond the system's files.
#[derive(Debug, Clone)]
pub struct Grant {
    pub sandbox: Arc<Sandbox>,
    pub read: Vec<PathBuf>,
    /// Folders whose entries it may see the names of, as it must to find a module there.
    pub list: Vec<PathBuf>,
    /// If there are none, the working folder.
    pub write: Vec<PathBuf>,
    /// If not, the reads that it is refused go unseen, and each costs less.
    pub watches_reads: bool,
}

impl Grant {
    pub fn of_nothing(sandbox: Sandbox) -> Self {
        Self {
            sandbox: Arc::new(sandbox),
            read: Vec::new(),
            list: Vec::new(),
            write: Vec::new(),
            watches_reads: true,
        }
    }

    /// Adds a folder that a runtime searches for modules or libraries, less any secret in it.
    pub fn add_searched(&mut self, folder: &Path) {
        let readable = self.sandbox.without_answers(folder);
        let real = folder.canonicalize().ok().filter(|real| real.is_dir() && !readable.contains(real));
        self.list.extend(real.filter(|real| !self.sandbox.is_answer(real)));
        self.read.extend(readable);
    }

    /// Leaves those of the `attempts` that it does not allow.
    pub(super) fn keep_refused(&self, attempts: &mut Vec<Refusal>) {
        let keep = |attempts: &mut Vec<Refusal>, [read, list, write]: [&[PathBuf]; 3]| {
            attempts.retain(|Refusal { attempted, real, .. }| {
                let is_in = |places: &[PathBuf]| places.iter().any(|place| real.starts_with(place));
                let is_readable =
                    || is_in(read) || self.sandbox.is_system(real) || is_in(list) && real.is_dir();
                !(is_in(write) || *attempted == Attempted::Read && is_readable())
            });
        };
        keep(attempts, [&self.read, &self.list, &self.write]);
        if !attempts.is_empty() {
            let real =
                |places: &[PathBuf]| Vec::from_iter(places.iter().flat_map(|place| place.canonicalize()));
            keep(attempts, [&real(&self.read), &real(&self.list), &real(&self.write)]);
        }
    }

    pub(super) fn writable(&self, folder: &Path) -> Vec<PathBuf> {
        if self.write.is_empty() { vec![folder.to_owned()] } else { self.write.clone() }
    }
}
