//! Working out which files a build read, or would have read had they been there.

use std::path::{Path, PathBuf};

use super::host;
use crate::content::Content;
use crate::language::included_headers;
use crate::sys::LIST_SEPARATOR;

/// Where compilers are asked to list what they read, inside the build's folder.
pub const LIST: &str = "inputs.d";

/// The files below `folder`, but for version control's and Cargo's own.
pub fn files_under(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let skipped = |path: &Path| {
        path.ends_with(".git") || path.ends_with("target") && path.join("CACHEDIR.TAG").exists()
    };
    let entries = walkdir::WalkDir::new(folder)
        .min_depth(1)
        .into_iter()
        .filter_entry(move |entry| !skipped(entry.path()));
    entries.flatten().filter(|entry| !entry.file_type().is_dir()).map(walkdir::DirEntry::into_path)
}

fn read(path: &Path) -> Option<String> {
    Some(String::from_utf8_lossy(&Content::open(path).ok()?.head(16 << 20).ok()?).into_owned())
}

/// The files that a list in Make's syntax names, if it exists. Relative ones start from `base`.
pub fn listed(list: &Path, base: &Path) -> Option<Vec<PathBuf>> {
    let text = read(list)?
        .replace("\r\n", "\n")
        .replace("\\\n", " ")
        .replace("\\ ", "\0")
        .replace("\\#", "#")
        .replace("\\:", ":")
        .replace("$$", "$");
    let rules = text.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(": "));
    let names = rules.flat_map(|(_, names)| names.split([' ', '\t']).filter(|name| !name.is_empty()));
    Some(names.map(|name| base.join(name.replace('\0', " "))).collect())
}

/// Every place where a header that the user's `files` ask for could turn up, and hide the one found.
pub fn possible_headers(files: &[PathBuf], folders: &[PathBuf]) -> Vec<PathBuf> {
    let mut places = Vec::new();
    for file in files.iter().filter(|file| !host::is_system_header(file)) {
        for name in included_headers(file) {
            let searched = folders
                .iter()
                .map(PathBuf::as_path)
                .chain(file.parent())
                .chain([Path::new("/usr/local/include")]);
            places.extend(searched.map(|folder| folder.join(&name)).filter(|place| !place.is_dir()));
        }
    }
    places
}

/// The files that a user's command names, such as a grader to link with or a script to call.
pub fn named_files(words: &[String], base: &Path) -> Vec<PathBuf> {
    let names = words
        .iter()
        .flat_map(|word| word.split([' ', '=', '@']).flat_map(|part| part.split(LIST_SEPARATOR)))
        .chain(words.iter().map(String::as_str));
    names.filter(|name| !name.is_empty()).map(|name| base.join(name)).filter(|path| path.is_file()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_keeps_spaces_and_signs_in_names() {
        let list = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&list, "out: /a\\ b/c.h \\\r\n d\\#$$.h\n\n/a\\ b/c.h:\n# env-dep: X\n").unwrap();
        let names = listed(list.path(), Path::new("/base")).unwrap();
        assert_eq!(names, [Path::new("/a b/c.h"), Path::new("/base/d#$.h")]);
    }
}
