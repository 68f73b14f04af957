//! Copying a project to where it is built, and finding what the build read and made there.

use std::env::consts::EXE_EXTENSION;
use std::fs;
use std::path::{Path, PathBuf};

use crate::diagnostic::{Context, Result};
use crate::sys::{RealPath, files};
use crate::toolchain::context::BuildContext;
use crate::toolchain::failure::BuildFailure;
use crate::toolchain::folder::copy_tree;
use crate::verdict::Verdict;

/// A copy is built this many folders deep, among links to what lies around the original.
const NEIGHBOURHOOD: usize = 3;

/// Copies the project below `base`, where paths like `../common` still lead to the originals.
pub fn stage(
    context: &BuildContext,
    original: &Path,
    base: &Path,
    wanted: impl Fn(&Path) -> bool,
) -> Result<PathBuf> {
    let depth = if context.options.grant.is_some() { 1 } else { NEIGHBOURHOOD };
    let steps: Vec<&Path> = original.ancestors().take(depth).filter(|step| step.parent().is_some()).collect();
    let mut place = base.to_owned();
    for step in steps.into_iter().rev() {
        fs::create_dir_all(&place).to_path("make", &place)?;
        let around =
            step.parent().filter(|_| context.options.grant.is_none()).and_then(|it| fs::read_dir(it).ok());
        for entry in around.into_iter().flatten().flatten().take(1000) {
            if entry.path() != step && entry.file_name() != "Cargo.toml" {
                let _ = files::symlink(entry.path(), place.join(entry.file_name()));
            }
        }
        place.push(step.file_name().unwrap_or_default());
    }
    copy_tree(original, &place, wanted)?;
    Ok(place)
}

pub fn remove_links_above(place: &Path, folder: &Path) {
    let above =
        place.ancestors().skip(1).take_while(|it| *it != folder).filter_map(|it| fs::read_dir(it).ok());
    for link in above.flatten().flatten().map(|entry| entry.path()).filter(|path| path.is_symlink()) {
        let _ = fs::remove_file(link);
    }
}

/// The listed files that are not copies, by their own paths.
pub fn real_paths(listed: Option<Vec<PathBuf>>, folder: &Path) -> Vec<PathBuf> {
    listed
        .into_iter()
        .flatten()
        .filter_map(|file| file.real_path().ok())
        .filter(|it| !it.starts_with(folder))
        .collect()
}

/// The one program that a build made, or among several the one with a telling name.
pub fn choose(mut made: Vec<PathBuf>, project: &Path) -> Result<PathBuf, BuildFailure> {
    made.sort();
    let telling =
        project.file_name().into_iter().chain(["solution", "main", "a.out", "run"].map(std::ffi::OsStr::new));
    let is_named = |file: &Path, name| {
        file.ends_with(name) || file.ends_with(Path::new(name).with_added_extension(EXE_EXTENSION))
    };
    let named = telling.filter_map(|name| made.iter().find(|file| is_named(file, name))).next();
    match (made.as_slice(), named) {
        ([only], _) | (_, Some(only)) => Ok(only.clone()),
        ([], _) => Err(BuildFailure::new(Verdict::Ce, "the build made no program")),
        _ => {
            let names: Vec<_> =
                made.iter().filter_map(|file| file.file_name()).map(|it| it.to_string_lossy()).collect();
            let message = format!(
                "the build made several programs ({}); call the one to judge `solution`",
                names.join(", ")
            );
            Err(BuildFailure::new(Verdict::Je, message))
        }
    }
}
