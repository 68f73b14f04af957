//! Listing, naming and ordering files.

mod glob;
#[cfg(test)]
pub mod tests;
mod zip;

use std::cmp::Ordering;
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use walkdir::WalkDir;

pub use self::glob::{Glob, MOST_PAIRS};
pub use self::zip::{Zip, open_zip};
use crate::diagnostic::{Context, Diagnostic, Result, nearest};
use crate::sys::{RealPath, Slashed};
use crate::units;

/// The most files and folders in one tree, and how deep it may be.
pub const MOST_FILES: usize = 500_000;
pub const DEEPEST: usize = 32;

/// Extensions of languages that have no built-in row, so that their files are not passed over in silence.
const FOREIGN: [&str; 43] = [
    "adb", "awk", "bash", "cbl", "clj", "cob", "cr", "cs", "d", "dart", "dpr", "erl", "ex", "f90", "fs",
    "groovy", "hs", "jl", "lisp", "lua", "m", "ml", "nim", "odin", "pas", "php", "pl", "pro", "py2", "r",
    "rb", "rkt", "scala", "scm", "sh", "sml", "st", "swift", "tcl", "ts", "v", "vb", "zig",
];

pub fn is_foreign(path: &Path) -> bool {
    is_among(&FOREIGN, extension(path))
}

/// Whether a file or folder of this name is left by an editor, a tool or an operating system.
pub fn is_clutter(name: &str) -> bool {
    const NAMES: [&str; 5] = ["__MACOSX", "__pycache__", "node_modules", "Thumbs.db", "desktop.ini"];
    const ENDINGS: [&str; 9] = [
        "~",
        ".bak",
        ".orig",
        ".swp",
        ".swo",
        ".tmp",
        ".dSYM",
        ":Zone.Identifier",
        "\u{f03a}Zone.Identifier",
    ];
    name.starts_with('.')
        || name.starts_with('#') && name.ends_with('#')
        || NAMES.contains(&name)
        || ENDINGS.iter().any(|ending| name.ends_with(ending))
}

/// The order in which people count: `1`, `2`, `10`.
pub fn natural(a: &str, b: &str) -> Ordering {
    let mut parts = a.split('/').zip(b.split('/')).filter(|(a, b)| a != b);
    parts.next().map_or(Ordering::Equal, |(a, b)| alphanumeric_sort::compare_str(a, b)).then_with(|| a.cmp(b))
}

/// The files under a folder, and what could not be listed.
#[derive(Debug, Default)]
pub struct FileList {
    pub files: Vec<PathBuf>,
    pub faults: Vec<Diagnostic>,
}

/// Lists everything but folders and clutter, in no order. Links are followed, and loops are left out.
/// A broken link is listed, so that it fails where it is read.
pub fn walk(folder: &Path, depth: usize) -> Result<FileList> {
    let mut listing = FileList::default();
    let entries = WalkDir::new(folder).follow_links(true).min_depth(1).max_depth(depth).into_iter();
    let wanted =
        entries.filter_entry(|entry| entry.depth() == 0 || !is_clutter(&entry.file_name().to_string_lossy()));
    for (count, entry) in wanted.enumerate() {
        let too_much = |what: String| {
            Err(Diagnostic::new(format!("{} {what}", folder.slashed()))
                .help("choose the folder of one problem with -C, or its cases with --cases"))
        };
        match entry {
            _ if count == MOST_FILES => {
                return too_much(format!("holds more than {}", units::count(MOST_FILES, "file")));
            }
            Ok(entry) if entry.depth() == DEEPEST => {
                return too_much(format!("has folders nested {DEEPEST} deep"));
            }
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) => listing.files.push(entry.into_path()),
            Err(error) => {
                let path = error.path().unwrap_or(folder).to_owned();
                match error.into_io_error() {
                    None => {}
                    Some(error) if crate::sys::files::is_link_loop(&error) => {}
                    Some(_) if is_clutter(&file_name(&path)) => {}
                    Some(_) if !path.is_dir() => listing.files.push(path),
                    Some(error) => {
                        listing.faults.push(Diagnostic::io(&format!("list {}", path.slashed()), error))
                    }
                }
            }
        }
    }
    Ok(listing)
}

/// The files under a folder in natural order; a folder that cannot be listed is an error.
pub fn all_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut listing = walk(folder, DEEPEST)?;
    listing.files.sort_by(|a, b| natural(&a.slashed(), &b.slashed()));
    listing.faults.pop().map_or(Ok(listing.files), Err)
}

/// What lies directly in a folder, without clutter. A link to a folder above it is left out.
#[derive(Debug, Default)]
pub struct Children {
    pub files: Vec<PathBuf>,
    /// In natural order.
    pub folders: Vec<PathBuf>,
}

pub fn children(folder: &Path) -> Result<Children> {
    let mut children = Children::default();
    for entry in folder.read_dir().to_path("list", folder)?.take(MOST_FILES) {
        let entry = entry.to_path("list", folder)?;
        if is_clutter(&entry.file_name().to_string_lossy()) {
            continue;
        }
        let (path, kind) = (entry.path(), entry.file_type().to_path("list", folder)?);
        if !kind.is_symlink() {
            if kind.is_dir() { &mut children.folders } else { &mut children.files }.push(path);
            continue;
        }
        match path.real_path() {
            Ok(target) if !target.is_dir() => children.files.push(path),
            Ok(target) if !leads_back(folder, &target) => children.folders.push(path),
            Err(error) if error.kind() == io::ErrorKind::NotFound => children.files.push(path),
            _ => {}
        }
    }
    children.folders.sort_by(|a, b| natural(&file_name(a), &file_name(b)));
    Ok(children)
}

fn leads_back(folder: &Path, target: &Path) -> bool {
    folder.ancestors().any(|above| above.real_path().is_ok_and(|above| above.starts_with(target)))
}

pub fn file_name(path: &Path) -> std::borrow::Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}

pub fn stem(path: &Path) -> std::borrow::Cow<'_, str> {
    path.file_stem().unwrap_or_default().to_string_lossy()
}

/// A source's name without its extension. Cargo's `src/bin/a/main.rs` is `a`.
pub fn stem_of(source: &Path) -> String {
    let folder = source.parent().filter(|it| it.parent().is_some_and(|above| above.ends_with("src/bin")));
    stem(folder.filter(|_| source.ends_with("main.rs")).unwrap_or(source)).into_owned()
}

pub fn extension(path: &Path) -> &str {
    path.extension().and_then(OsStr::to_str).unwrap_or_default()
}

/// Whether `word` is one of `known`, in any letter case.
pub fn is_among(known: &[&str], word: &str) -> bool {
    known.iter().any(|known| known.eq_ignore_ascii_case(word))
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `Ex_01 (2)` is `ex`, `1` and `2`.
pub fn words(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.to_lowercase().chars().collect();
    let runs =
        letters.chunk_by(|a, b| a.is_alphabetic() == b.is_alphabetic() && a.is_numeric() == b.is_numeric());
    let word = |run: &[char]| {
        let word: String = run.iter().collect();
        word.parse::<u64>().map_or(word, |number| number.to_string())
    };
    runs.filter(|run| run[0].is_alphanumeric()).map(word).collect()
}

/// At most the first `most` bytes of a regular file; nothing if it cannot be read.
pub fn head(path: &Path, most: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    if path.is_file() {
        // Whoever builds or runs the file reports why it cannot be read.
        let _ = File::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes));
    }
    bytes
}

/// Whether the file is machine code: for this system, for Linux or from a Mac.
pub fn is_compiled(path: &Path) -> bool {
    matches!(&head(path, 4)[..], b"\x7fELF" | b"\xcf\xfa\xed\xfe") || crate::sys::files::is_machine_code(path)
}

/// `path` relative to `root`. Both are absolute.
pub fn shown(root: &Path, path: &Path) -> String {
    let shared = root.components().zip(path.components()).take_while(|(a, b)| a == b).count();
    let up = root.components().count() - shared;
    let shares_a_folder = root.components().take(shared).any(|part| matches!(part, Component::Normal(_)));
    if !shares_a_folder && up > 0 {
        return path.slashed();
    }
    let relative: PathBuf =
        std::iter::repeat_n(Component::ParentDir, up).chain(path.components().skip(shared)).collect();
    if relative.as_os_str().is_empty() { ".".into() } else { relative.slashed() }
}

/// `text`, less `folder` wherever a path starts with it, in either spelling. The root folder stays.
pub fn without_folder(text: &str, folder: &Path) -> String {
    // The path of a copy holds that of its original.
    let is_in_path = |before: &&str| before.ends_with(char::is_alphanumeric) && !before.ends_with("-I");
    let without = |text: String, start: String| {
        let (mut shorter, mut follows_start) = (String::new(), false);
        for piece in text.split_inclusive(&start) {
            let before = piece.strip_suffix(&start).filter(|before| !is_in_path(before));
            let text = before.unwrap_or(piece);
            let end = if follows_start { text.find([':', '"', '\n']).unwrap_or(text.len()) } else { 0 };
            shorter.extend([&Path::new(&text[..end]).slashed(), &text[end..]]);
            follows_start = before.is_some();
        }
        shorter
    };
    let mut starts = vec![folder.join("").display().to_string(), folder.slashed() + "/"];
    starts.dedup();
    starts.into_iter().filter(|_| folder.parent().is_some()).fold(text.to_owned(), without)
}

/// The absolute path of what the user calls `path`. A link keeps its own name and folder, since they
/// state its language and what is expected of it.
pub fn locate(root: &Path, path: &Path) -> Result<PathBuf> {
    let mut whole: PathBuf = root.join(path).components().collect();
    if let Err(error) = whole.metadata() {
        let from_windows = root.join(path.to_string_lossy().replace('\\', "/"));
        if !from_windows.exists() {
            return Err(not_found(root, path, error));
        }
        whole = from_windows;
    }
    let whole = in_own_case(root, whole);
    let climbs = whole.components().any(|part| part == Component::ParentDir);
    match (whole.parent(), whole.file_name()) {
        _ if whole.starts_with(root) && !climbs => Ok(whole),
        (Some(parent), Some(name)) => Ok(parent.real_path().to_path("open", path)?.join(name)),
        _ => whole.real_path().to_path("open", path),
    }
}

/// `path` with the letter case that its parts have on a disk that takes any, so that a file has one name.
fn in_own_case(root: &Path, path: PathBuf) -> PathBuf {
    let lower = |name: &OsStr| name.to_string_lossy().to_lowercase();
    let (start, rest) = path.strip_prefix(root).map_or((Path::new(""), &*path), |rest| (root, rest));
    rest.components().fold(start.to_owned(), |above, part| {
        let real = above.join(part).real_path().unwrap_or_default();
        above.join(
            real.file_name().filter(|own| lower(own) == lower(part.as_os_str())).unwrap_or(part.as_os_str()),
        )
    })
}

fn not_found(root: &Path, path: &Path, error: io::Error) -> Diagnostic {
    if !matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::InvalidFilename) {
        return Diagnostic::io(&format!("open {}", path.slashed()), error);
    }
    let whole = root.join(path);
    let beside = children(whole.parent().unwrap_or(root)).unwrap_or_default();
    let mut known = [beside.files, beside.folders].concat();
    for folder in ["solutions", "submissions"] {
        known.extend(all_files(&root.join(folder)).unwrap_or_default());
    }
    let names: Vec<_> = known.iter().map(|path| file_name(path)).collect();
    let near = nearest(&file_name(path), names.iter().map(AsRef::as_ref))
        .and_then(|near| known.iter().find(|path| file_name(path) == near));
    Diagnostic::new(format!("there is no {}", path.slashed())).help(match near {
        Some(near) => format!("did you mean {}?", shown(root, near)),
        None => format!("paths are relative to the problem folder, {}", root.slashed()),
    })
}

/// Whether a file among programs is plainly none: a header, a note, data, or what a build leaves behind.
pub fn is_auxiliary(path: &Path) -> bool {
    const EXTENSIONS: &str = "h hh hpp hxx inc md txt rst tex pdf html png jpg svg yaml yml json toml xml ini csv \
                              lock log spec in ans out dat zip o a so class pyc exe gch";
    const NAMES: &str = "readme license notes todo authors makefile gnumakefile";
    let among = |list: &str, word: &str| list.split(' ').any(|known| known.eq_ignore_ascii_case(word));
    among(EXTENSIONS, extension(path)) || among(NAMES, &file_name(path)) || is_compiled(path)
}

/// The problem's folder that holds `testlib.h`, unless it lies beside the program.
pub fn testlib_folder(root: &Path, program: &Path) -> Option<PathBuf> {
    let has_it = |folder: &Path| folder.join("testlib.h").is_file();
    if !matches!(extension(program), "cpp" | "cc" | "cxx") || program.parent().is_some_and(has_it) {
        return None;
    }
    let includes_it = || memchr::memmem::find(&head(program, 1 << 16), b"testlib.h").is_some();
    [root.to_owned(), root.join("files")].into_iter().find(|folder| has_it(folder) && includes_it())
}
