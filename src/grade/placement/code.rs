//! What can be told from a submission's files in memory: which are source, which start a program, and what each uses.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::grade::submissions::Files;
use crate::language::{Import, Languages, Linkage, Lookup, Traits};

/// Only so much of a file is read for this.
const MOST_BYTES: usize = 256 << 10;

/// A source file or a header.
pub struct CodeFile {
    pub path: PathBuf,
    /// `None` for a header.
    pub language: Option<String>,
    pub starts: bool,
    pub traits: Traits,
    /// Without comments.
    pub code: String,
    imports: Vec<Import>,
}

impl CodeFile {
    pub fn all(files: &Files, languages: &Languages) -> Vec<Self> {
        let read = |(path, bytes): (&PathBuf, &Vec<u8>)| {
            let traits = *languages.traits_of_file(path)?;
            let language = languages.of_file(path).map(|language| language.name.clone());
            let code = traits.syntax.code(&text_of(bytes));
            let starts = language.is_some() && (traits.syntax.starts)(path, &code);
            let mut imports = (traits.syntax.imports)(path, &code);
            imports.retain(|import| import.lookup != Lookup::Library);
            Some(Self { path: path.clone(), language, starts, traits, code, imports })
        };
        files.contents.iter().filter_map(read).collect()
    }

    /// Whether it includes or imports that very file.
    pub fn imports(&self, other: &Path) -> bool {
        self.imports.iter().any(|import| import.could_be(other))
    }

    /// Whether it needs the file at `other`: as code, as the definitions of a header, or as data.
    fn uses(&self, other: &Path, all: &[Self]) -> bool {
        let Some(other) = all.iter().find(|file| file.path == other) else {
            return other.extension().is_some() && self.code.contains(&name_of(other));
        };
        let belongs = match self.traits.syntax.linkage {
            Linkage::Objects => self.language.is_none() && self.path.file_stem() == other.path.file_stem(),
            Linkage::Package => self.language == other.language,
            _ => false,
        };
        self.imports(&other.path) || belongs && !other.starts
    }
}

/// `chosen`, and all of `files` that they need.
pub fn with_helpers(mut chosen: BTreeSet<PathBuf>, files: &Files, code: &[CodeFile]) -> BTreeSet<PathBuf> {
    let mut unread: Vec<PathBuf> = chosen.iter().cloned().collect();
    while let Some(path) = unread.pop() {
        let Some(user) = code.iter().find(|file| file.path == path) else { continue };
        let home = path.parent().unwrap_or(Path::new(""));
        let is_beside = |other: &Path| files.contents.contains_key(&home.join(name_of(other)));
        // Of two files with one name, it means the one beside it.
        let near = files.paths().filter(|other| other.parent() == Some(home) || !is_beside(other));
        for other in near.filter(|other| user.uses(other, code)) {
            unread.extend(chosen.insert(other.to_owned()).then(|| other.to_owned()));
        }
    }
    chosen
}

pub fn text_of(bytes: &[u8]) -> String {
    let head = &bytes[..bytes.len().min(MOST_BYTES)];
    str::from_utf8(head).map_or_else(|_| crate::text::decode(head), String::from)
}

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn stem_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// `a.c`, `b.c` and `c.c`, each in backticks.
pub fn listed<P: AsRef<Path>>(paths: impl IntoIterator<Item = P>) -> String {
    crate::problem::list(paths.into_iter().map(|path| format!("`{}`", path.as_ref().display())))
}
