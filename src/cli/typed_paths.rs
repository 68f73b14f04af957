//! What a Unix shell does to a path before we see it, and PowerShell and cmd do not: `~` and wildcards.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::ArgMatches;
use globset::GlobBuilder;

use crate::files;
use crate::language::config_path;
use crate::sys::Slashed;

/// The command line `words`, with each that `matches` took for a path replaced by those that it stands for. They are
/// relative to the problem's `folder`.
pub fn expanded(words: &[OsString], matches: &ArgMatches, folder: Option<&Path>) -> Vec<OsString> {
    let levels = std::iter::successors(Some(matches), |it| Some(it.subcommand()?.1));
    let values =
        levels.flat_map(|it| it.ids().filter_map(|id| it.try_get_many::<PathBuf>(id.as_str()).ok()?));
    let paths = Vec::from_iter(values.flatten().map(|path| path.as_os_str()));
    let here = Path::new(".");
    let base = folder.map_or(here.into(), |folder| meant(here, folder).swap_remove(0));
    let expand = |word: &OsString| match Path::new(word) {
        path if !paths.contains(&word.as_os_str()) => vec![path.into()],
        path => meant(if folder == Some(path) { here } else { &base }, path),
    };
    words.iter().flat_map(expand).map(PathBuf::into_os_string).collect()
}

/// At least one path: `typed` itself if it is there, or stands for nothing that is.
fn meant(base: &Path, typed: &Path) -> Vec<PathBuf> {
    let text = typed.slashed();
    if !text.contains(['~', '*', '?', '"']) || base.join(typed).symlink_metadata().is_ok() {
        return vec![typed.into()];
    }
    // Windows PowerShell passes on `'.\my cases\'`, which it has completed, with a quote for the last backslash.
    let path =
        config_path(text.strip_suffix('"').filter(|it| base.join(it).is_dir()).unwrap_or(&text), "".as_ref());
    let found = path.iter().fold(vec![PathBuf::new()], |above, part| match part.to_str() {
        Some(part) if part.contains(['*', '?']) => {
            above.iter().flat_map(|it| matching(base, it, part)).collect()
        }
        _ => above.iter().map(|it| it.join(part)).collect(),
    });
    let as_argument =
        |path: PathBuf| if path.slashed().starts_with('-') { Path::new(".").join(path) } else { path };
    let found = Vec::from_iter(found.into_iter().filter(|it| base.join(it).exists()).map(as_argument));
    if found.is_empty() { vec![path] } else { found }
}

/// What lies in `folder` and has a name that fits `pattern`, in any letter case.
fn matching(base: &Path, folder: &Path, pattern: &str) -> Vec<PathBuf> {
    let pattern = globset::escape(pattern).replace("[*]", "*").replace("[?]", "?");
    let Ok(glob) = GlobBuilder::new(&pattern).case_insensitive(true).build() else { return Vec::new() };
    let (matcher, inside) = (glob.compile_matcher(), files::children(&base.join(folder)).unwrap_or_default());
    let mut names =
        Vec::from_iter(inside.files.iter().chain(&inside.folders).filter_map(|it| it.file_name()));
    names.retain(|name| matcher.is_match(name));
    names.sort_by(|a, b| files::natural(&a.to_string_lossy(), &b.to_string_lossy()));
    names.into_iter().map(|name| folder.join(name)).collect()
}
