//! Loads the problems that a library's sources name in their `PROBLEM` comments, from a clone of Library Checker.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::{settings, single};
use crate::config::Config;
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::files::{self, DEEPEST, file_name, natural};
use crate::formats::description::Description;
use crate::formats::library_checker;
use crate::formats::oj_verify::ProblemComment;
use crate::language::{Form, Source, read_code, traits_of};
use crate::problem::{Messages, Overrides, Problem, ProblemData, ProblemLink, Root, Solution};
use crate::sources::recognise;
use crate::sys::{RealPath, Slashed};
use crate::units::list;

/// A problem lies in the folder of its category, and the clone may lie in the folder that is named.
const PROBLEM_DEPTH: usize = 3;

/// One problem for each that is named, in the order of their sources.
pub fn load(config: &Config, clone: &Path, flags: &Overrides) -> Result<Vec<Problem>> {
    let root = Root::new(&config.folder, &config.languages);
    let clone = root.locate(clone)?.real_path().to_path("open", clone)?;
    let folders = problem_folders(root, &clone)?;
    let mut messages = Messages::default();
    let mut groups: Vec<(ProblemComment, Vec<Source>)> = Vec::new();
    for (source, comment) in sources(root, &clone, &flags.solutions, &mut messages)? {
        let key = |it: &ProblemComment| {
            (it.library_checker_name().unwrap_or(&it.url).to_owned(), it.time, it.memory)
        };
        match groups.iter_mut().find(|(other, _)| key(other) == key(&comment)) {
            Some((_, sources)) => sources.push(source),
            None => groups.push((comment, vec![source])),
        }
    }
    let load = |(comment, sources): (ProblemComment, Vec<Source>)| {
        let (mut messages, name) = (std::mem::take(&mut messages), comment.library_checker_name());
        let mut found = Description::default();
        let link = match name.map(|name| (name, folders.get(name))) {
            None => ProblemLink::Absent(format!("{} is no problem of Library Checker's", comment.url)),
            Some((name, None)) => ProblemLink::Absent(format!(
                "{} has no problem {name}; update that clone",
                root.name_of(&clone)
            )),
            Some((name, Some(folder))) => {
                match library_checker::read(Root::new(folder, root.languages), &[], &mut messages) {
                    Ok(read) => found = read,
                    Err(error) => messages.case_errors.push(error.prefixed(&format!("{name}: "))),
                }
                ProblemLink::Present
            }
        };
        found.cases.errors.extend(found.checker_error.take());
        found.cases.errors.append(&mut messages.case_errors);
        (found.name, found.package.link) = (Some(name.unwrap_or(&comment.url).into()), Some(link));
        found.solutions.solutions = sources.into_iter().map(|source| Solution::new(source, None)).collect();
        (found.solutions.reference, found.checking.is_official) = (None, true);
        let flags = Overrides {
            time: flags.time.or(comment.time),
            memory: flags.memory.or(comment.memory),
            ..flags.clone()
        };
        settings::apply(&mut found, config, &flags, &mut messages);
        Problem::new(ProblemData { hash_seed: flags.hash_seed, ..single::finish(root, found, messages) })
    };
    Ok(groups.into_iter().map(load).collect())
}

/// By their names.
fn problem_folders(root: Root, clone: &Path) -> Result<BTreeMap<String, PathBuf>> {
    let entries = WalkDir::new(clone).max_depth(PROBLEM_DEPTH).sort_by_file_name().into_iter();
    let folders =
        entries.filter_entry(|it| it.path().is_dir() && !is_left_out(it)).flatten().map(DirEntry::into_path);
    let problems = folders.filter(|it| library_checker::is_package(it));
    let problems = BTreeMap::from_iter(problems.map(|it| (file_name(&it).into_owned(), it)));
    if problems.is_empty() {
        return Err(Diagnostic::new(format!(
            "{} holds no problem of Library Checker's",
            root.name_of(clone)
        ))
        .help("name a clone of https://github.com/yosupo06/library-checker-problems"));
    }
    Ok(problems)
}

/// Hidden folders, and those that a build tool has marked as its own.
fn is_left_out(entry: &DirEntry) -> bool {
    let is_built = || entry.file_type().is_dir() && entry.path().join("CACHEDIR.TAG").exists();
    entry.depth() > 0 && (files::is_clutter(&file_name(entry.path())) || is_built())
}

/// Those that name a problem, in or among the `named` paths or else in the whole library.
fn sources(
    root: Root,
    clone: &Path,
    named: &[PathBuf],
    messages: &mut Messages,
) -> Result<Vec<(Source, ProblemComment)>> {
    let mut paths = BTreeSet::new();
    let starts = named.iter().map(|path| root.locate(path)).collect::<Result<Vec<_>>>()?;
    for start in starts.iter().map(PathBuf::as_path).chain(named.is_empty().then_some(root.path)) {
        let entries = WalkDir::new(start).max_depth(DEEPEST).into_iter();
        for entry in entries.filter_entry(|it| !is_left_out(it) && it.path() != clone) {
            paths.insert(entry.to_path("list", start)?.into_path());
        }
    }
    let (mut found, mut ignored, mut unmarked) = (Vec::new(), Vec::new(), Vec::new());
    for path in paths {
        let (language, name) = (root.languages.of_file(&path), root.name_of(&path));
        let is_source = language.is_some() || files::is_foreign(&path);
        let syntax = &traits_of(language.map_or("", |it| &it.name)).syntax;
        match is_source.then(|| ProblemComment::read(&read_code(&path), syntax)).flatten() {
            Some(comment) if comment.is_ignored => ignored.push(name),
            Some(comment) => {
                let foreign = Form::Code {
                    language: files::extension(&path).into(),
                    entry: path.clone(),
                    others: Vec::new(),
                };
                let mut source = if language.is_some() {
                    root.source(&path)?
                } else {
                    recognise::source(&path, &name, foreign)
                };
                source.include.push(root.path.into());
                found.push((source, comment));
            }
            None if starts.contains(&path) && path.is_file() => {
                return Err(no_comment(format!("{name} has no PROBLEM comment")));
            }
            None if is_source && file_name(&path).contains(".test.") => unmarked.push(name),
            None => {}
        }
    }
    for (names, why) in [(ignored, "marked IGNORE"), (unmarked, "no PROBLEM comment")] {
        messages.notes.extend((!names.is_empty()).then(|| format!("skipped {}: {why}", list(names))));
    }
    if found.is_empty() {
        let place = if named.is_empty() {
            root.path.slashed()
        } else {
            list(starts.iter().map(|it| root.name_of(it)))
        };
        let skipped = String::from_iter(messages.notes.iter().map(|note| format!("; {note}")));
        return Err(no_comment(format!(
            "there is no source with a PROBLEM comment to judge in {place}{skipped}"
        )));
    }
    found.sort_by(|a, b| natural(&a.0.name, &b.0.name));
    Ok(found)
}

fn no_comment(message: String) -> Diagnostic {
    Diagnostic::new(message).help("start a source with a comment like `verification-helper: PROBLEM https://judge.yosupo.jp/problem/aplusb`")
}
