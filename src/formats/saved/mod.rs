//! The files in which a tool keeps all the cases of one source: finding them, and adding their cases to a problem's.

pub mod companion;
mod compete;
mod competitest;
mod contents;
mod cph;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use self::contents::{SavedCase, SavedCases};
use super::description::Description;
use crate::diagnostic::{Advice, Diagnostic, Result};
use crate::files::{self, extension, file_name};
use crate::problem::{Case, CaseFile, Messages, Root};
use crate::units::list;

/// It is given the file, and its name as it is shown.
type ReadSaved = fn(&Path, &str) -> Result<SavedCases>;

/// Each tool's extension, the folder in which it names such files for a stem if it does, and their reader.
const TOOLS: &[(&str, Option<&str>, ReadSaved)] = &[
    ("prob", None, cph::read),
    ("testcases", Some(""), competitest::read),
    ("yml", Some("testcases"), compete::read),
];

/// No tool's copy of a sample is larger.
const COMPARED: usize = 1 << 20;

/// The tools' files for the sources of one folder.
pub struct SavedFiles {
    /// CPH's newest, by the path of its source.
    by_source: HashMap<PathBuf, PathBuf>,
    /// Each with its stem in lower case.
    by_stem: Vec<(String, PathBuf)>,
}

impl SavedFiles {
    pub fn of(folder: &Path) -> Self {
        let mut by_source = HashMap::new();
        for sources in [folder.to_owned(), folder.join("src/bin")] {
            let entries = sources.join(".cph").read_dir().into_iter().flatten().flatten();
            let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
            paths.sort_by_cached_key(|path| path.metadata().and_then(|file| file.modified()).ok());
            for path in paths {
                let source = cph::source_of(&file_name(&path)).map(|source| sources.join(source));
                by_source.extend(source.map(|source| (source, path)));
            }
        }
        let files = TOOLS.iter().flat_map(|(wanted, inside, _)| {
            let children = inside.and_then(|inside| files::children(&folder.join(inside)).ok());
            children.unwrap_or_default().files.into_iter().filter(move |path| extension(path) == *wanted)
        });
        Self { by_source, by_stem: files.map(|path| (files::stem(&path).to_lowercase(), path)).collect() }
    }

    pub fn of_stem(&self, stem: &str, sources: &[PathBuf]) -> Vec<PathBuf> {
        let stem = stem.to_lowercase();
        let named = self.by_stem.iter().filter(|(its, _)| *its == stem).map(|(_, path)| path);
        sources.iter().filter_map(|source| self.by_source.get(source)).chain(named).cloned().collect()
    }
}

pub fn is_saved(file: &Path) -> bool {
    TOOLS.iter().any(|(own, ..)| *own == extension(file))
}

/// The folder in which the tool that wrote `file` looks for more cases, in `in/` and `out/`.
pub fn extra_cases(file: &Path) -> Option<PathBuf> {
    (extension(file) == "yml").then(|| file.with_extension(""))
}

fn read(root: Root, file: &Path) -> Result<SavedCases> {
    let (.., read) = TOOLS.iter().find(|(own, ..)| *own == extension(file)).expect("it is a tool's file");
    read(file, &root.name_of(file))
}

/// Takes what tools keep for `sources` in place of the cases that were `found`, unless one of those has an answer.
pub fn add_unless_answered(
    root: Root,
    sources: &[PathBuf],
    found: &mut Description,
    messages: &mut Messages,
) {
    let mut indices: HashMap<&Path, SavedFiles> = HashMap::new();
    let mut saved = Vec::new();
    for (source, folder) in sources.iter().filter_map(|source| Some((source, source.parent()?))) {
        let index = indices.entry(folder).or_insert_with(|| SavedFiles::of(folder));
        let files = index.of_stem(&files::stem(source), std::slice::from_ref(source));
        saved.extend(files.into_iter().next().map(|file| (source, file)));
    }
    let Some((first, file)) = saved.first() else { return };
    let tests = |file: &Path| read(root, file).ok().map(|contents| contents.tests);
    if found.cases.cases.iter().any(|case| case.answer.is_some()) {
        messages
            .notes
            .push(format!("skipped the cases in {}, since there are case files", root.name_of(file)));
    } else if saved[1..].iter().any(|(_, other)| tests(other) != tests(file)) {
        let names = list(saved.iter().map(|(source, _)| root.name_of(source)));
        let error = Diagnostic::new(format!("there are different cases for {names}"));
        found.cases.errors.push(error.help(Advice::with_command(
            "name one, as in `",
            ["run", &root.name_of(first)],
            "`",
        )));
    } else {
        found.cases.cases.clear();
        add(root, std::slice::from_ref(file), found, messages);
    }
}

/// Adds the cases and limits in `files` to what was `found`. A case that is there already is not added again.
pub fn add(root: Root, files: &[PathBuf], found: &mut Description, messages: &mut Messages) {
    for file in files {
        let name = root.name_of(file);
        let contents = match read(root, file) {
            Ok(contents) => contents,
            Err(error) => {
                found.cases.errors.push(error);
                continue;
            }
        };
        if contents.is_interactive {
            found.checking.interactive = Some(name.clone());
        }
        found.files.input = contents.files.input.or(found.files.input.take());
        found.files.output = contents.files.output.or(found.files.output.take());
        if let Some(checker) = contents.checker.filter(|_| found.checking.checkers.is_empty()) {
            let warning = Diagnostic::new(format!("the custom checker {checker} of {name} is not used"));
            messages.warnings.push(warning.help("name one that follows testlib's protocol with --checker"));
            found.checking.any_answer = found.checking.compares();
        }
        messages.warnings.extend(contents.warnings);
        let what = if contents.time.is_some() { "cases and limits" } else { "cases" };
        messages.notes.push(format!("took the {what} from {name}"));
        found.limits.state(contents.time, contents.memory, None);
        found.rule = contents.rule.unwrap_or(found.rule.clone());
        merge(&name, contents.tests, found);
    }
}

fn merge(file: &str, tests: Vec<SavedCase>, found: &mut Description) {
    let cases = &mut found.cases.cases;
    let known: HashMap<_, usize> =
        cases.iter().enumerate().filter_map(|(index, case)| Some((text_of(&case.input)?, index))).collect();
    let mut names: HashSet<String> = cases.iter().map(|case| case.name.clone()).collect();
    for SavedCase { mut name, input, answer, rule } in tests {
        let held = |bytes: Vec<u8>| CaseFile::held(file, bytes);
        let (input, answer) = (held(input), answer.map(held));
        let Some(twin) = text_of(&input).and_then(|text| known.get(&text)).map(|index| &mut cases[*index])
        else {
            while !names.insert(name.clone()) {
                name.push('+');
            }
            let mut case = Case::new(name, input, answer);
            case.options.rule = rule;
            cases.push(case);
            continue;
        };
        match (&twin.answer, answer) {
            (None, answer) => twin.answer = answer,
            (Some(first), Some(second))
                if found.checking.compares() && text_of(first) != text_of(&second) =>
            {
                let message =
                    format!("{} and case {name} of {file} give different answers to one input", first.name);
                found.cases.errors.push(Diagnostic::new(message).help("correct or remove one of them"));
            }
            _ => {}
        }
    }
}

/// The lines of a small file, without the blanks at their ends, which tools treat differently.
fn text_of(file: &CaseFile) -> Option<Vec<Vec<u8>>> {
    let content = (file.size_on_disk() <= COMPARED as u64).then(|| file.load().ok())??;
    let bytes = content.head(usize::MAX).ok()?;
    Some(
        bytes
            .trim_ascii_end()
            .split(|byte| *byte == b'\n')
            .map(|line| line.trim_ascii_end().to_vec())
            .collect(),
    )
}
