//! What completing a package takes, and whether one needs it.

use std::path::Path;

use crate::cache::Cache;
use crate::event::Events;
use crate::fingerprint::Fingerprint;
use crate::interrupt::Interrupt;
use crate::judge::Confinement;
use crate::problem::{Case, Problem};
use crate::toolchain::stamp;

pub struct Preparation<'a> {
    /// It must stay open for as long as the problem is in use.
    pub cache: &'a Cache,
    pub interrupt: &'a Interrupt,
    pub events: &'a Events,
    pub jobs: usize,
    pub confinement: Confinement,
    /// Whether a case will be judged. The others are left as they are.
    pub wanted: &'a (dyn Fn(&Case) -> bool + Sync),
}

pub fn is_needed(problem: &Problem) -> bool {
    let mut files = problem.cases.iter().flat_map(|case| case.answer.iter().chain([&case.input]));
    problem.package.timing.is_some() && problem.limits.time_assumed
        || files.any(|file| file.recipe().is_some())
}

/// What changes whenever the file at `path`, or one in that folder, is written, added or removed.
pub fn stamps(path: &Path) -> Fingerprint {
    let entries = walkdir::WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().flatten();
    let files = entries.filter(|entry| !entry.file_type().is_dir());
    files.fold(Fingerprint::of("stamps"), |all, file| {
        all.with("path", file.path()).with("stamp", stamp(file.path()))
    })
}
