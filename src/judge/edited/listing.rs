//! Which files a program is made from, and which of those can be edited.

use std::path::{Path, PathBuf};

use crate::content::Content;
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::judge::judging::Judge;
use crate::language::{Form, Linkage, read_code};
use crate::sources::cargo;
use crate::sys::RealPath;
use crate::text;
use crate::toolchain::{Program, is_system_header, library_folders};
use crate::units::Bytes;

const LARGEST_FILE: Bytes = Bytes::mib(16);
/// More than this is a library that somebody else wrote.
const MOST_FILES: usize = 500;

pub struct EditableFile {
    /// As it is shown.
    pub name: String,
    pub path: PathBuf,
    pub text: String,
    /// The index of the file where code must go for this one to use it: the root of its crate, the first file of its
    /// package of classes, or a script's entry. In C and C++ it is the file itself.
    pub root: usize,
    /// The problem added it to the program, as a teacher's driver is.
    pub is_supplied: bool,
    /// As it was saved.
    pub(super) bytes: Vec<u8>,
}

#[derive(Debug, Clone)]
pub struct SkippedFile {
    pub name: String,
    pub reason: String,
}

#[derive(Default)]
pub struct Listing {
    pub files: Vec<EditableFile>,
    pub skipped: Vec<SkippedFile>,
    pub carried: Vec<(PathBuf, Vec<u8>)>,
    pub folders: Vec<PathBuf>,
}

pub fn list(judge: &Judge, program: &Program) -> Result<Listing> {
    let (source, languages) = (program.source(), &judge.problem.languages);
    let (traits, mut listing) = (source.traits(), Listing::default());
    let linkage = traits.syntax.linkage;
    // In the sandbox, a copy must not hold what the original could not read.
    let grant = program.command(Bytes(0), Bytes(0)).grant;
    let is_readable =
        |path: &Path| grant.as_ref().is_none_or(|it| it.read.iter().any(|it| path.starts_with(it)));
    let groups = find(judge, program, &mut listing.folders);
    let whole_paths = whole_paths(&groups);
    for group in groups {
        let first = listing.files.len();
        for path in group.into_iter().filter(|path| is_readable(path)) {
            let known = listing.files.iter().map(|it| &it.path).chain(listing.carried.iter().map(|it| &it.0));
            if known.clone().any(|known| *known == path) {
                continue;
            }
            let (name, own) = (source.name_of(&path), languages.traits_of_file(&path));
            let mut skip = |reason: String| listing.skipped.push(SkippedFile { name: name.clone(), reason });
            let bytes = match read(&path) {
                _ if known.count() >= MOST_FILES => {
                    skip(format!("the program has over {MOST_FILES} files"));
                    continue;
                }
                Err(error) if !listing.files.is_empty() => {
                    skip(error.message);
                    continue;
                }
                bytes => bytes?,
            };
            let text = text::read(&path, LARGEST_FILE)?;
            let is_editable = listing.files.is_empty()
                || match own {
                    Some(own) => own.syntax.family == traits.syntax.family && own.edits.is_some(),
                    None => linkage == Linkage::Objects && !text.contains('\0'),
                };
            let is_fixed = whole_paths.iter().any(|whole| path.starts_with(whole));
            if !is_editable || is_fixed {
                match is_editable {
                    true => skip("it is found by an absolute path, which no copy has".into()),
                    false if own.is_some() => skip("it is in another language".into()),
                    false => {}
                }
                listing.carried.push((path, bytes));
                continue;
            }
            let beside = listing.files.iter().position(|other| other.path.parent() == path.parent());
            let root = match linkage {
                Linkage::Objects => listing.files.len(),
                Linkage::Classes => beside.unwrap_or(listing.files.len()),
                _ => first,
            };
            let inside = judge.assembly_of(program).and_then(|folder| path.strip_prefix(folder).ok());
            let is_supplied = inside.is_some_and(|name| judge.problem.package.added.adds(source, name));
            listing.files.push(EditableFile { name, path, text, root, is_supplied, bytes });
        }
    }
    if listing.files.is_empty() {
        return Err(Diagnostic::new(format!("no source file of {} was found to edit", source.name)));
    }
    Ok(listing)
}

/// The absolute paths that the files of `groups` spell out, but for those that lead to the entry.
fn whole_paths(groups: &[Vec<PathBuf>]) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for file in groups.iter().flatten().take(MOST_FILES) {
        let code = read_code(file);
        let strings = code.split(['"', '\'']).filter(|it| Path::new(it).is_absolute() && !it.contains('\n'));
        paths.extend(strings.map(PathBuf::from).filter(|path| !groups[0][0].starts_with(path)));
    }
    paths
}

fn read(path: &Path) -> Result<Vec<u8>> {
    let content = Content::open(path)?;
    if content.len() > LARGEST_FILE.0 {
        return Err(Diagnostic::new(format!("the source is larger than {}", LARGEST_FILE.exact())));
    }
    content.head(usize::MAX).to_path("read", path)
}

/// The files of each crate, or else of the whole program, with the one that it starts in first. Adds to `folders` those
/// that a copy must know of.
fn find(judge: &Judge, program: &Program, folders: &mut Vec<PathBuf>) -> Vec<Vec<PathBuf>> {
    let (source, root, languages) = (program.source(), &judge.problem.root, &judge.problem.languages);
    let reached = |first: Vec<PathBuf>, folders: &[PathBuf]| {
        let mut files = languages.files_reached(source, first.clone(), folders);
        files.retain(|file| !is_system_header(file));
        files.sort();
        [first, files].concat()
    };
    let Form::Code { entry, others, .. } = &source.form else {
        let crates = cargo::crates(&source.path);
        folders.extend(crates.iter().map(|it| it.package.clone()));
        return crates.into_iter().map(|it| reached(vec![it.root], &[])).collect();
    };
    let (traits, own) = (source.traits(), Vec::from_iter([entry].into_iter().chain(others).cloned()));
    let home = entry.parent().unwrap_or(entry);
    match traits.syntax.linkage {
        Linkage::Objects => {
            folders.extend(languages.include_folders(source, root));
            folders.extend(library_folders(program.language(), source, entry, root));
        }
        // Only the second command looks for classes that it is not given.
        Linkage::Classes if program.dialect() == 0 && !program.language().custom => return vec![own],
        _ => {
            let list = traits.runtime.module_path.and_then(std::env::var_os).unwrap_or_default();
            folders.extend_from_slice(&source.include);
            folders.extend(std::env::split_paths(&list).filter(|folder| folder.is_absolute()));
        }
    }
    for folder in folders.iter_mut().filter(|folder| folder.iter().any(|part| part == "..")) {
        *folder = folder.real_path().unwrap_or_else(|_| folder.clone());
    }
    folders.retain(|folder| !folder.iter().any(|part| part == "..") && !is_system_header(folder));
    vec![reached(own, &[&folders[..], &[home.to_owned()]].concat())]
}
