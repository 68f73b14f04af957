//! The files of the user's that a source needs, which its edited copy must be able to reach too.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::text;
use crate::units::Bytes;

const MOST_FILES: usize = 200;
const LARGEST_FILE: Bytes = Bytes::mib(1);

/// `first` and all that `needs` leads to from it, without `first` itself.
fn closure(first: &Path, needs: impl Fn(&Path, &str) -> Vec<PathBuf>) -> Vec<PathBuf> {
    let mut files = vec![first.to_owned()];
    for next in 0..MOST_FILES {
        let Some(file) = files.get(next).cloned() else { break };
        for needed in needs(&file, &text::read(&file, LARGEST_FILE).unwrap_or_default()) {
            if !files.contains(&needed) {
                files.push(needed);
            }
        }
    }
    files.split_off(1)
}

/// The headers that a C or C++ file includes from beside it or from `folders`.
pub fn headers(entry: &Path, folders: &[PathBuf]) -> Vec<PathBuf> {
    closure(entry, |file, text| {
        let directives = text
            .lines()
            .filter_map(|line| line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include"));
        let names = directives.filter_map(|rest| rest.split(['"', '<', '>']).nth(1));
        let folders = || file.parent().into_iter().chain(folders.iter().map(PathBuf::as_path));
        names.filter_map(|name| folders().find_map(|folder| folder.join(name).canonicalize().ok())).collect()
    })
}

/// The files in the same language, beside or below `entry`, that it may import. They are relative to its folder.
pub fn modules(entry: &Path) -> Vec<PathBuf> {
    let home = entry.parent().unwrap_or(entry);
    let walk = WalkDir::new(home).max_depth(3).into_iter().flatten().take(20 * MOST_FILES);
    let nearby: Vec<PathBuf> = walk
        .map(|file| file.into_path())
        .filter(|file| file.extension() == entry.extension() && file.is_file())
        .collect();
    let needed = closure(entry, |_, text| {
        let is_import =
            |line: &&str| ["import ", "from ", "mod ", "include!"].iter().any(|word| line.contains(word));
        // Java names a class of the same folder without importing it.
        let lines =
            text.lines().filter(|line| is_import(line) || entry.extension().is_some_and(|it| it == "java"));
        let words: Vec<&str> =
            lines.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_')).collect();
        let is_named = |file: &&PathBuf| {
            let top = file
                .strip_prefix(home)
                .ok()
                .and_then(|inside| Path::new(inside.iter().next()?).file_stem()?.to_str());
            top.is_some_and(|name| words.contains(&name))
        };
        nearby.iter().filter(is_named).cloned().collect()
    });
    needed.iter().filter_map(|file| Some(file.strip_prefix(home).ok()?.to_owned())).collect()
}
