//! What sandboxed programs may use. The system's `SandboxRules` enforce it.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::execution::{Attempted, Refusal};
#[cfg(not(target_os = "linux"))]
use super::no_sandbox::SandboxRules;
#[cfg(target_os = "linux")]
use super::unix::linux::rules::SandboxRules;
use crate::diagnostic::Result;
use crate::sys::RealPath;

#[derive(Debug)]
pub struct Sandbox {
    /// Folders that no grant of a folder around them opens.
    secrets: Vec<PathBuf>,
    /// What no toolchain has a use for: cases, solutions, other submissions.
    answers: Vec<PathBuf>,
    pub(super) rules: SandboxRules,
}

impl Sandbox {
    /// What this system can enforce, in a line; an error if it cannot isolate programs.
    pub fn probe() -> Result<String> {
        SandboxRules::probe()
    }

    /// `secrets` stay unreadable even if they lie inside the system's or a toolchain's folders.
    pub fn new(secrets: Vec<PathBuf>, answers: Vec<PathBuf>) -> Result<Self> {
        let real = |path: PathBuf| path.real_path().unwrap_or(path);
        let secrets = secrets.into_iter().chain([std::env::temp_dir()]).chain(std::env::home_dir());
        let secrets: Vec<PathBuf> = secrets.map(real).collect();
        let rules = SandboxRules::new(|place| cover(place, &secrets))?;
        rules.try_rules(&std::env::temp_dir())?;
        Ok(Self { secrets, answers: answers.into_iter().map(real).collect(), rules })
    }

    /// An error if nothing can be granted where `path` is.
    pub fn try_rules(&self, path: &Path) -> Result<()> {
        self.rules.try_rules(path)
    }

    /// Whether what programs are refused is seen.
    pub fn is_watched(&self) -> bool {
        self.rules.is_watched()
    }

    /// Whether a program can move a file from one of its folders to another, as rustc does.
    pub fn allows_moves(&self) -> bool {
        self.rules.allows_moves()
    }

    /// Paths that cover `place` but no secret inside it.
    pub fn without_secrets(&self, place: &Path) -> Vec<PathBuf> {
        cover(place, &self.secrets)
    }

    /// Likewise for a place that the config did not name, and so without any answer either.
    fn without_answers(&self, place: &Path) -> Vec<PathBuf> {
        let mut places = cover(place, &[&self.secrets[..], &self.answers].concat());
        places.retain(|place| !self.is_answer(place));
        places
    }

    fn is_answer(&self, real: &Path) -> bool {
        self.answers.iter().any(|answer| real.starts_with(answer))
    }

    /// Whether `real` is an answer, or a folder with one below it.
    pub fn leads_to_answer(&self, real: &Path) -> bool {
        self.is_answer(real) || self.answers.iter().any(|answer| answer.starts_with(real))
    }

    /// Whether `real` is in the problem, the home folder or the temporary one.
    pub fn is_secret(&self, real: &Path) -> bool {
        self.secrets.iter().any(|secret| real.starts_with(secret))
    }
}

/// Paths that cover `place` but none of the `hidden` inside it. A rule can only allow, so a folder that holds one
/// gives way to its other entries.
fn cover(place: &Path, hidden: &[PathBuf]) -> Vec<PathBuf> {
    let Ok(place) = place.real_path() else { return Vec::new() };
    if hidden.contains(&place) {
        return Vec::new();
    }
    if !hidden.iter().any(|path| path.starts_with(&place)) {
        return vec![place];
    }
    let entries = fs::read_dir(&place).into_iter().flatten().flatten();
    let entries = entries.filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_symlink()));
    entries.flat_map(|entry| cover(&entry.path(), hidden)).collect()
}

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
        let real = folder.real_path().ok().filter(|real| real.is_dir() && !readable.contains(real));
        self.list.extend(real.filter(|real| !self.sandbox.is_answer(real)));
        self.read.extend(readable);
    }

    /// Leaves those of the `attempts` that it does not allow.
    pub(super) fn keep_refused(&self, attempts: &mut Vec<Refusal>) {
        let keep = |attempts: &mut Vec<Refusal>, [read, list, write]: [&[PathBuf]; 3]| {
            attempts.retain(|Refusal { attempted, real, .. }| {
                let is_in = |places: &[PathBuf]| places.iter().any(|place| real.starts_with(place));
                let is_readable =
                    || is_in(read) || self.sandbox.rules.is_system(real) || is_in(list) && real.is_dir();
                !(is_in(write) || *attempted == Attempted::Read && is_readable())
            });
        };
        keep(attempts, [&self.read, &self.list, &self.write]);
        if !attempts.is_empty() {
            let real = |places: &[PathBuf]| Vec::from_iter(places.iter().flat_map(|place| place.real_path()));
            keep(attempts, [&real(&self.read), &real(&self.list), &real(&self.write)]);
        }
    }

    /// Whether a secret, or something that it may read, lies in `folder`.
    pub(super) fn names_path_in(&self, folder: &str) -> bool {
        self.sandbox.secrets.iter().chain(&self.read).any(|path| path.starts_with(folder))
    }

    pub(super) fn writable(&self, folder: &Path) -> Vec<PathBuf> {
        if self.write.is_empty() { vec![folder.to_owned()] } else { self.write.clone() }
    }
}
