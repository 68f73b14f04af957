//! What lies beside a case's input and answer, or in their place: `NAME.toml`, `NAME.files/` and `NAME.expected/`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::config::CaseConfig;
use crate::diagnostic::{Context, Diagnostic, Result, nearest};
use crate::problem::{Case, CaseFile, Storage};

const LARGEST_CONFIG: u64 = 1 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum PartKind {
    Config,
    Given,
    Expected,
}

/// The case that a file or a folder of this path would be a part of.
fn part_of(path: &str, is_folder: bool) -> Option<(&str, PartKind)> {
    let (name, extension) = path.rsplit_once('.')?;
    let kind = match (extension.to_lowercase().as_str(), is_folder) {
        ("toml", false) if !name.ends_with("blockhouse") => PartKind::Config,
        ("files", true) => PartKind::Given,
        ("expected", true) => PartKind::Expected,
        _ => return None,
    };
    (!name.is_empty() && !name.ends_with('/')).then_some((name, kind))
}

pub fn is_part_folder(name: &str) -> bool {
    part_of(name, true).is_some()
}

/// The path of the case's folder that the file at `path` is in, if it is in one.
pub fn part_folder(path: &str) -> Option<&str> {
    path.match_indices('/').map(|(end, _)| &path[..end]).find(|folder| is_part_folder(folder))
}

/// The parts of one case, each with its path in the listing.
#[derive(Debug, Clone, Default)]
pub struct CaseParts(BTreeMap<PartKind, (String, Storage)>);

/// By the case's name in lower case.
#[derive(Debug, Default)]
pub struct PartsByCase(BTreeMap<String, CaseParts>);

impl PartsByCase {
    fn add(&mut self, path: &str, is_folder: bool, store: impl FnOnce() -> Storage) {
        if let Some((name, kind)) = part_of(path, is_folder) {
            self.0
                .entry(name.to_lowercase())
                .or_default()
                .0
                .entry(kind)
                .or_insert_with(|| (path.into(), store()));
        }
    }

    /// Those among the `files` of `folder`, or of a zip if there is none.
    pub fn among(files: &[(String, Storage)], folder: Option<&Path>) -> Self {
        let mut parts = Self::default();
        for (path, store) in files {
            match part_folder(path) {
                Some(own) => {
                    parts.add(own, true, || folder.map_or(store.clone(), |it| Storage::Disk(it.join(own))))
                }
                None => parts.add(path, false, || store.clone()),
            }
        }
        parts
    }

    /// Adds the parts of the cases called `names` that lie in `folder` and were not listed, as an empty folder is not.
    /// Gives the paths that seem misspelt parts of theirs, each with the extension that was meant.
    pub fn add_beside<'n>(
        &mut self,
        folder: &Path,
        names: impl Iterator<Item = &'n str> + Clone,
    ) -> Vec<(String, &'static str)> {
        let mut slips = Vec::new();
        let known = BTreeSet::from_iter(names.clone().map(str::to_lowercase));
        for above in BTreeSet::from_iter(names.map(|name| &name[..name.rfind('/').map_or(0, |at| at + 1)])) {
            for entry in folder.join(above).read_dir().into_iter().flatten().flatten() {
                let path = format!("{above}{}", entry.file_name().to_string_lossy());
                let Some((name, extension)) = path.trim_end_matches(".txt").rsplit_once('.') else {
                    continue;
                };
                if !known.contains(&name.to_lowercase()) {
                    continue;
                }
                // The listing has told the type of all but links.
                let is_folder =
                    entry.file_type().is_ok_and(|it| it.is_dir() || it.is_symlink() && entry.path().is_dir());
                self.add(&path, is_folder, || Storage::Disk(entry.path()));
                let meant = match is_folder {
                    true => nearest(extension, ["files", "expected"]),
                    false => ["tml", "tom", "tmol", "toml"].contains(&extension).then_some("toml"),
                };
                slips.extend(
                    meant.filter(|_| part_of(&path, is_folder).is_none()).map(|meant| (path.clone(), meant)),
                );
            }
        }
        slips
    }

    pub fn of(&self, case: &str) -> Option<&CaseParts> {
        self.0.get(&case.to_lowercase())
    }

    pub fn iter(&self) -> impl Iterator<Item = &CaseParts> {
        self.0.values()
    }
}

impl CaseParts {
    /// The name of the case, and the path that stands for its input.
    pub fn name(&self) -> Option<(&str, &str)> {
        let (path, _) = self.0.values().next()?;
        Some((path.rsplit_once('.')?.0, path))
    }

    /// Whether they are a case with no other file.
    pub fn make_a_case(&self) -> bool {
        self.0.iter().any(|(kind, (path, store))| {
            *kind != PartKind::Config || text(path, store).is_ok_and(|text| CaseConfig::makes_a_case(&text))
        })
    }

    /// Whether they are settings that could only be a case's.
    pub fn are_settings(&self) -> bool {
        let config = self
            .0
            .get(&PartKind::Config)
            .and_then(|(path, store)| CaseConfig::parse(path, text(path, store).ok()?).ok());
        config.is_some_and(|config| config != CaseConfig::default())
    }

    /// `prefix` makes their paths into names that are shown.
    pub fn added_to(&self, mut case: Case, prefix: &str) -> Result<Case> {
        for (kind, (path, store)) in &self.0 {
            let name = format!("{prefix}{path}");
            match (kind, store) {
                (PartKind::Config, _) => {
                    let config = CaseConfig::parse(&name, text(&name, store)?)?;
                    if config.raw {
                        case.keep_raw();
                    }
                    case.options = config.laid_over(case.options);
                    case.config = Some(CaseFile::new(name, store.clone()));
                }
                (PartKind::Given, Storage::Disk(folder)) => case.options.files = Some(folder.clone()),
                (PartKind::Expected, Storage::Disk(folder)) => case.options.expected = Some(folder.clone()),
                _ => {
                    return Err(Diagnostic::new(format!("{name}/ cannot be used within a zip"))
                        .help("unpack the zip"));
                }
            }
        }
        Ok(case)
    }
}

fn text(name: &str, store: &Storage) -> Result<String> {
    let content = CaseFile::new(name.into(), store.clone()).load()?;
    if content.len() > LARGEST_CONFIG {
        return Err(Diagnostic::new(format!("{name} is over 1 MiB, the limit for the settings of a case")));
    }
    Ok(String::from_utf8_lossy(&content.head(usize::MAX).to_path("read", name.as_ref())?).into())
}
