//! Puts what a search found on disk: in the cache, or among the cases.

use std::fs;
use std::path::{Path, PathBuf};

use super::inputs::validity::{text_of, whole};
use crate::cache::COUNTEREXAMPLES;
use crate::case_input::CaseInput;
use crate::config::CaseConfig;
use crate::content::Content;
use crate::diagnostic::{Context, Result};
use crate::judge::{Expected, Judge, LoadedCase};
use crate::problem::{NewCase, OwnRule, Problem};
use crate::sys::Slashed;
use crate::text;
use crate::writing::{write_atomically, write_new};

/// A case, to be written so that it is judged as it was when it was found.
#[derive(Debug, Clone, Default)]
pub struct UnsavedCase {
    pub input: CaseInput,
    pub answer: Option<Content>,
    pub expected: Expected,
    pub rule: OwnRule,
}

impl From<&LoadedCase<'_>> for UnsavedCase {
    fn from(case: &LoadedCase) -> Self {
        let (input, answer, expected) = (case.input.clone(), case.answer.clone(), case.expected.clone());
        Self { input, answer, expected, rule: case.options.own_rule }
    }
}

/// A folder's path ends in a slash.
type PathsAndBytes = Vec<(PathBuf, Vec<u8>)>;

impl UnsavedCase {
    /// Whether reading it back as it is would change none of its texts.
    pub fn is_clean(&self) -> bool {
        let is_clean =
            |it: &Content| text::clean(it.clone()).and_then(|clean| clean.equals(it)).unwrap_or(true);
        self.expected.files.values().flatten().chain(&self.answer).chain([&self.input.stdin]).all(is_clean)
    }

    /// What it takes to say of it, where a case that says nothing has `usual_args`.
    pub fn config(&self, usual_args: &[String]) -> CaseConfig {
        let absent = self.expected.files.iter().filter(|(_, content)| content.is_none());
        CaseConfig {
            args: (self.input.args != usual_args).then(|| self.input.args.clone()),
            exit: self.expected.exit,
            stderr: self.expected.stderr.clone(),
            absent: absent.map(|(name, _)| name.clone()).collect(),
            rule: self.rule,
            raw: self.rule.mode.is_some() && !self.is_clean(),
            ..CaseConfig::default()
        }
    }

    /// Each of its files, by what follows the case's name and a dot. The input is first.
    pub fn parts(&self, config: &CaseConfig) -> Vec<(String, Content)> {
        let config = Some(Content::from(config.text().as_str())).filter(|text| !text.is_empty());
        let texts = [("in", Some(self.input.stdin.clone())), ("ans", self.answer.clone()), ("toml", config)];
        let given = self.input.files.iter().map(|(name, it)| (format!("files/{name}"), Some(it.clone())));
        let expected = self.expected.files.iter().map(|(name, it)| (format!("expected/{name}"), it.clone()));
        let all = texts.into_iter().map(|(end, it)| (end.to_owned(), it)).chain(given).chain(expected);
        all.filter_map(|(end, content)| Some((end, content?))).collect()
    }

    /// Its files as the case `place` of `folder`.
    fn files(&self, problem: &Problem, folder: &Path, place: &NewCase) -> Result<PathsAndBytes> {
        let path = |end: &str| match end {
            "in" => place.input.clone(),
            "ans" => place.answer.clone(),
            _ => folder.join(format!("{}.{end}", place.name)),
        };
        let parts = self.parts(&self.config(&problem.options.args)).into_iter();
        parts.map(|(end, content)| Ok((path(&end), whole("a file of the case", &content)?))).collect()
    }
}

/// Enough of a hash to name a file by its content.
fn digest<'p>(parts: impl IntoIterator<Item = &'p [u8]>) -> String {
    let mut hasher = blake3::Hasher::new();
    for part in parts {
        hasher.update(&part.len().to_le_bytes()).update(part);
    }
    hasher.finalize().to_hex()[..10].to_owned()
}

fn place_in(folder: &Path, name: &str) -> NewCase {
    let [input, answer] = ["in", "ans"].map(|end| folder.join(format!("{name}.{end}")));
    NewCase { name: name.into(), input, answer }
}

/// Makes the folders among `files`, and gives the rest.
fn without_folders(files: PathsAndBytes) -> Result<PathsAndBytes> {
    let (folders, files): (PathsAndBytes, PathsAndBytes) =
        files.into_iter().partition(|(path, _)| path.slashed().ends_with('/'));
    folders.iter().try_for_each(|(path, _)| fs::create_dir_all(path).to_path("make", path)).map(|()| files)
}

/// Keeps `case` and some `others` in a folder that `--cases` can take, and gives the path of its input. The folder is
/// named for what it holds, so that no later search replaces it.
pub fn keep(judge: &Judge, case: &UnsavedCase, others: &[(&str, Option<&Content>)]) -> Result<PathBuf> {
    let mut files = case.files(&judge.problem, "".as_ref(), &place_in("".as_ref(), "found"))?;
    for (name, content) in others.iter().filter_map(|&(name, content)| Some((name, content?))) {
        files.push((name.into(), whole(name, content)?));
    }
    let cache = judge.toolchain.cache();
    let parent = match cache.lasts() {
        true => cache.folder(COUNTEREXAMPLES)?,
        false => tempfile::tempdir().to("make a folder for the counterexample")?.keep(),
    };
    let folder = parent
        .join(digest(files.iter().flat_map(|(path, bytes)| [path.as_os_str().as_encoded_bytes(), bytes])));
    for (path, bytes) in
        without_folders(files.into_iter().map(|(path, bytes)| (folder.join(path), bytes)).collect())?
    {
        fs::create_dir_all(path.parent().unwrap_or(&folder)).to_path("make a folder for", &path)?;
        write_atomically(&path, &bytes)?;
    }
    Ok(folder.join("found.in"))
}

pub(super) fn input(judge: &Judge, input: &CaseInput) -> Result<PathBuf> {
    keep(judge, &UnsavedCase { input: input.clone(), ..UnsavedCase::default() }, &[])
}

/// Adds the case `PREFIX-HASH` to the problem, named and placed as its others are, and gives its input as shown.
/// A folder that cannot be written to must not cost the user the input, so that is only a warning.
pub fn add_case(judge: &Judge, prefix: &str, case: &UnsavedCase) -> Option<String> {
    let saved = save_case(&judge.problem, None, prefix, case).map_err(|error| judge.events.warn(error));
    saved.ok().map(|place| judge.problem.name_of(&place.input))
}

/// Writes the case `PREFIX-HASH` into `folder`, or else among those of `problem`. A file that is there already is
/// never replaced.
pub fn save_case(
    problem: &Problem,
    folder: Option<&Path>,
    prefix: &str,
    case: &UnsavedCase,
) -> Result<NewCase> {
    let (input, config) = (text_of("the input", &case.input)?, case.config(&problem.options.args).text());
    let name = format!(
        "{prefix}-{}",
        digest([&input[..]].into_iter().chain((!config.is_empty()).then_some(config.as_bytes())))
    );
    let has_parts = !(config.is_empty() && case.input.files.is_empty() && case.expected.files.is_empty());
    let folder = folder.or(problem.naming.folder_for_parts.as_deref().filter(|_| has_parts));
    let place = folder.map_or_else(|| problem.new_case(Some(&name)), |folder| place_in(folder, &name));
    let files = case.files(problem, folder.unwrap_or(&problem.cases_folder), &place)?;
    write_new(&without_folders(files)?)
        .map_err(|error| error.help("make room for it, and run this again"))?;
    Ok(place)
}
