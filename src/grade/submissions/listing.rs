//! A download's entries, without the folders and the zip that wrap the whole class.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::download;
use super::roster::Roster;
use crate::diagnostic::Result;
use crate::files::is_among;
use crate::formats::handout;
use crate::grade::lms::interface::Download;
use crate::grade::lms::{self, PLAIN};
use crate::language::Languages;
use crate::sources::submission::archive::{Address, ListedFile, ListedKind};
use crate::sys::RealPath;
use crate::text;

const MOST_WRAPPERS: usize = 8;
/// How much of a file is read to tell whose it is.
const MOST_BYTES: u64 = 64 << 10;
/// More files than this side by side are not looked into.
const MOST_MODULES: usize = 20;

pub struct DownloadFiles {
    /// The name of what holds the entries.
    pub title: String,
    pub entries: Vec<ListedFile>,
    /// Where each file is, by its path.
    files: HashMap<Vec<String>, Address>,
}

/// What is known of the class apart from its download.
#[derive(Clone, Copy)]
pub struct KnownNames<'a> {
    pub exercises: &'a [&'a str],
    pub roster: Option<&'a Roster>,
}

impl DownloadFiles {
    pub fn open(path: &Path, skip: &[PathBuf], expected: KnownNames) -> Result<Self> {
        let whole = path.real_path().unwrap_or_else(|_| path.to_owned());
        let title = if whole.is_dir() { whole.file_name() } else { whole.file_stem() };
        let title = title.unwrap_or_default().to_string_lossy().into_owned();
        let mut listing = Self::new(title, download::list(path, skip)?);
        if let Some(inner) = download::sole_archive(&listing.entries).map(|it| Self::new(String::new(), it))
            && (inner.are_students(0, expected) || inner.wrapper(expected).is_some())
        {
            listing = Self { title: listing.title, ..inner };
        }
        for _ in 0..MOST_WRAPPERS {
            let Some(folder) = listing.wrapper(expected) else { break };
            let mut entries = listing.entries;
            entries.iter_mut().filter(|it| it.path[0] == folder).for_each(|entry| _ = entry.path.remove(0));
            entries.retain(|entry| !entry.path.is_empty());
            listing = Self::new(folder, entries);
        }
        Ok(listing)
    }

    fn new(title: String, entries: Vec<ListedFile>) -> Self {
        let file = |entry: &ListedFile| match &entry.kind {
            ListedKind::File { at, .. } => Some((entry.path.clone(), at.clone())),
            _ => None,
        };
        Self { title, files: entries.iter().filter_map(file).collect(), entries }
    }

    /// The start of the file at `path`.
    pub fn read(&self, path: &[String]) -> Option<String> {
        Some(text::decode(&self.files.get(path)?.read(MOST_BYTES).ok()?))
    }

    /// The distinct names at `depth`, leaving out entries whose paths cannot be trusted.
    pub fn names_at(&self, depth: usize) -> BTreeSet<&str> {
        let trusted = self.entries.iter().filter(|entry| !matches!(entry.kind, ListedKind::Unsafe(_)));
        let names = trusted.filter_map(|entry| entry.path.get(depth)).map(String::as_str);
        names.filter(|name| !is_readme(name) && !is_sheet(name)).collect()
    }

    fn is_from_lms(&self, depth: usize) -> bool {
        lms::of_download(&Download { names: self.names_at(depth), ..Download::default() }).is_some()
    }

    /// The one folder that holds the whole class, as opposed to the folder of a class's only student.
    fn wrapper(&self, expected: KnownNames) -> Option<String> {
        let top = self.names_at(0);
        let is_only = top.len() == 1 && !self.names_at(1).is_empty() && !self.is_from_lms(0);
        let folder = *top.first().filter(|_| is_only)?;
        let is_student = expected.roster.is_some_and(|roster| roster.knows(folder))
            || self.names_at(1).contains(handout::FILE)
            || lms::of_download(&Download { title: &self.title, names: top.clone(), read: None }).is_some();
        let is_named_so = folder == self.title || folder.to_lowercase().contains("submissions");
        let branching = (1..MOST_WRAPPERS).find(|depth| self.names_at(*depth).len() > 1).unwrap_or(1);
        (is_named_so || !is_student && self.are_students(branching, expected)).then(|| folder.to_owned())
    }

    /// Whether the names at `depth` are a class's rather than those of one student's files.
    fn are_students(&self, depth: usize, KnownNames { exercises, roster }: KnownNames) -> bool {
        const OF_A_PROGRAM: [&str; 12] = [
            "main",
            "__main__",
            "solution",
            "src",
            "makefile",
            "cargo",
            "cmakelists",
            "h",
            "hpp",
            "mod",
            "test",
            "tests",
        ];
        const DOCUMENTS: [&str; 9] = ["txt", "md", "pdf", "doc", "docx", "png", "in", "out", "ans"];
        let has_part =
            |name: &str, parts: &[&str]| name.to_lowercase().split('.').any(|part| is_among(parts, part));
        let names = self.names_at(depth);
        let work = names.iter().filter(|name| !has_part(name, &DOCUMENTS));
        let owners = work.filter_map(|name| PLAIN.owner(name, true, &Download::default()));
        let owners: BTreeSet<String> = owners.map(|owner| owner.student.label).collect();
        self.is_from_lms(depth)
            || roster.is_some_and(|roster| owners.iter().any(|owner| roster.knows(owner)))
            || owners.len() > 1
                && !names.iter().any(|name| has_part(name, &OF_A_PROGRAM) || has_part(name, exercises))
                && !self.is_one_program(depth)
    }

    /// Whether each source file at `depth` names another in its code, or is named by one.
    fn is_one_program(&self, depth: usize) -> bool {
        let languages = Languages::built_in();
        let module = |path: &Vec<String>| {
            let name = Path::new(path.last()?);
            let code = languages.traits_of_file(name)?.syntax.code(&self.read(path)?);
            Some((name.file_stem()?.to_str()?.to_owned(), code))
        };
        let paths = self.files.keys().filter(|path| path.len() == depth + 1);
        let modules: Vec<(String, String)> = paths.filter_map(module).take(MOST_MODULES + 1).collect();
        let names = |(own, code): &(String, String), (other, _): &(String, String)| {
            own != other
                && code.split(|it: char| !it.is_alphanumeric() && it != '_').any(|word| word == other)
        };
        (2..=MOST_MODULES).contains(&modules.len())
            && modules.iter().all(|one| modules.iter().any(|other| names(one, other) || names(other, one)))
    }
}

pub fn is_readme(name: &str) -> bool {
    name.split('.').next().is_some_and(|stem| stem.eq_ignore_ascii_case("readme"))
}

pub fn is_sheet(name: &str) -> bool {
    [".csv", ".xls", ".xlsx"].iter().any(|extension| name.to_lowercase().ends_with(extension))
}
