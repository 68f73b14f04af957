//! Copying a project to where it is built, and finding what the build read and made there.

use std::env::consts::EXE_EXTENSION;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use crate::diagnostic::{Context, Result};
use crate::sys::{RealPath, files};
use crate::toolchain::context::BuildContext;
use crate::toolchain::failure::BuildFailure;
use crate::toolchain::folder::{copy_in_place_of_link, copy_tree};
use crate::toolchain::inputs;
use crate::verdict::Verdict;

/// A copy is built this many folders deep, among links to what lies around the original.
const NEIGHBOURHOOD: usize = 3;

/// Copies the project below `base`, where paths like `../common` still lead to the originals, or to copies of them. Gives
/// its place there, and the originals of those copies.
pub fn stage(
    context: &BuildContext,
    original: &Path,
    base: &Path,
    wanted: impl Fn(&Path) -> bool,
) -> Result<(PathBuf, Vec<PathBuf>)> {
    let depth = if context.options.grant.is_some() { 1 } else { NEIGHBOURHOOD };
    let steps: Vec<&Path> = original.ancestors().take(depth).filter(|step| step.parent().is_some()).collect();
    let (mut place, mut has_links) = (base.to_owned(), true);
    for step in steps.into_iter().rev() {
        fs::create_dir_all(&place).to_path("make", &place)?;
        let around =
            step.parent().filter(|_| context.options.grant.is_none()).and_then(|it| fs::read_dir(it).ok());
        for entry in around.into_iter().flatten().flatten().take(1000) {
            if entry.path() != step && entry.file_name() != "Cargo.toml" {
                let linked = files::symlink(entry.path(), place.join(entry.file_name()));
                has_links &= !linked.is_err_and(|error| error.kind() == ErrorKind::Unsupported);
            }
        }
        place.push(step.file_name().unwrap_or_default());
    }
    copy_tree(original, &place, wanted)?;
    let around = if has_links { Vec::new() } else { copy_named_neighbours(original, &place, base) };
    Ok((place, around))
}

/// Copies what the files of the project `original` name by a path with `..`, and in turn what those name, to where such a
/// path leads from its copy in `place`, as long as that is within `base`.
fn copy_named_neighbours(original: &Path, place: &Path, base: &Path) -> Vec<PathBuf> {
    let Some((top, _)) = original.ancestors().zip(place.ancestors()).find(|(_, copy)| *copy == base) else {
        return Vec::new();
    };
    let (mut pending, mut copied) = (Vec::from_iter(inputs::files_under(place)), Vec::new());
    while let Some(copy) = pending.pop() {
        let text = String::from_utf8_lossy(&crate::files::head(&copy, 1 << 20)).into_owned();
        let file = top.join(copy.strip_prefix(base).unwrap_or(&copy));
        for name in paths_upward(&text) {
            for from in file.parent().into_iter().chain([original]) {
                let named = from.join(name);
                let Some(named) = named.real_path().ok().filter(|it| !it.starts_with(original) && it != top)
                else {
                    continue;
                };
                let Some(inside) = named.strip_prefix(top).ok().filter(|_| !copied.contains(&named)) else {
                    continue;
                };
                let to = base.join(inside);
                copy_in_place_of_link(&named, &to);
                pending.extend(inputs::files_under(&to).chain([to.clone()]));
                copied.push(named);
            }
        }
    }
    copied
}

/// The paths in `text` that start with `../`, up to any pattern or variable in them.
pub fn paths_upward(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|letter: char| letter.is_whitespace() || "\"'<>,;".contains(letter));
    let paths = words.filter_map(|word| word.find("../").or(word.find("..\\")).map(|at| &word[at..]));
    paths.filter_map(|path| path.split(['*', '%', '$', ')']).next())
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
