//! The programs of a Polygon package: its checker, interactor, validators, graders and solutions.

use super::xml::{FILE, XmlElement};
use crate::diagnostic::Result;
use crate::files;
use crate::formats::listed_solutions::ListedSolutions;
use crate::language::{Form, Source};
use crate::problem::{Checker, Messages, Root, Solution, Standard};
use crate::sources::{AddedFiles, Include, recognise};
use crate::sys::Slashed;
use crate::verdict::{Expectation, Verdict, Verdicts};

impl XmlElement<'_> {
    /// The program that its `<source>` names; `None` if that is in a language that we do not have.
    pub fn source(self, root: Root) -> Result<Option<Source>> {
        let source = self.child("source")?;
        let path =
            root.locate(source.attribute("path").as_ref()).map_err(|error| source.error(error.message))?;
        let known = match language(source.attribute("type")) {
            Some(name) => root.languages.named(name),
            None => root.languages.of_file(&path),
        };
        Ok(known.map(|known| {
            let form = Form::Code { language: known.name.clone(), entry: path.clone(), others: Vec::new() };
            let include =
                Some(root.join("files")).filter(|files| !self.0.has_tag_name("solution") && files.is_dir());
            Source {
                include: include.into_iter().collect(),
                ..recognise::source(&path, &root.name_of(&path), form)
            }
        }))
    }

    /// Like `source`, for a program that the problem cannot do without.
    pub fn needed_source(self, root: Root) -> Result<Source> {
        let path = self.child("source")?.attribute("path");
        self.source(root)?.ok_or_else(|| recognise::unknown_language(path.as_ref(), path))
    }
}

/// Our name for a Polygon type such as `cpp.g++17`, where the file's extension does not settle it.
fn language(kind: &str) -> Option<&str> {
    match kind {
        "python.2" | "python.pypy2" => Some("python2"),
        _ if kind.starts_with("python.pypy") => Some("pypy"),
        _ => ["cpp", "c", "python"].into_iter().find(|name| kind.split('.').next() == Some(name)),
    }
}

pub fn interactor(root: Root, xml: XmlElement) -> Result<Option<Source>> {
    xml.all("assets/interactor").last().map(|interactor| interactor.needed_source(root)).transpose()
}

pub fn checker(root: Root, xml: XmlElement) -> Result<Option<Checker>> {
    let Some(checker) = xml.all("assets/checker").pop() else { return Ok(None) };
    let name = checker.attribute("name");
    Ok(Some(match Standard::named(name).filter(|_| name.starts_with("std::")) {
        Some(standard) => Checker::Standard(standard),
        None => Checker::Program(checker.needed_source(root)?),
    }))
}

/// Whether a checker reads `--testset` and `--group`. The scripts in a package give its checker three files and no
/// more, and an older testlib fails on any other argument, so only one that asks for them gets them.
pub fn asks_for_group(checker: &Checker) -> bool {
    const SIGNS: [&str; 6] =
        ["checker.group(", "checker.testset(", "getGroup(", "getTestset(", "--group", "--testset"];
    let Checker::Program(source) = checker else { return false };
    let code = files::head(&source.path, 1 << 20);
    SIGNS.iter().any(|sign| memchr::memmem::find(&code, sign.as_bytes()).is_some())
}

pub fn validators(root: Root, xml: XmlElement, messages: &mut Messages) -> Vec<Source> {
    let elements = [xml.all("assets/validators/validator"), xml.all("assets/validator")].concat().into_iter();
    elements
        .filter_map(|it| it.needed_source(root).map_err(|error| messages.warnings.push(error)).ok())
        .collect()
}

/// The resources that are compiled with each solution.
pub fn graders(root: Root, xml: XmlElement) -> Result<AddedFiles> {
    let mut added = AddedFiles::default();
    for resource in xml.all("files/resources/file") {
        if resource.all("assets/asset").iter().any(|asset| asset.attribute("name") == "solution") {
            let path = root
                .locate(resource.attribute("path").as_ref())
                .map_err(|error| resource.error(error.message))?;
            for kind in resource.attribute("for-types").split(';') {
                let name = kind.trim_matches(|it: char| !it.is_alphabetic()).split(['.', '*']).next();
                let language = name.map(String::from);
                let file = (files::file_name(&path).as_ref().into(), path.clone());
                match added.includes.iter_mut().find(|include| include.language == language) {
                    Some(include) => include.files.push(file),
                    None => added.includes.push(Include { language, files: vec![file] }),
                }
            }
        }
    }
    Ok(added)
}

/// Polygon lets a solution with a failing tag fail in that way only.
fn expectation(tag: &str) -> Option<Expectation> {
    let memory = Verdicts::of(&[Verdict::Mle]);
    let (required, also) = match tag {
        "main" | "accepted" => (Verdicts::NONE, Verdicts::NONE),
        "wrong-answer" | "presentation-error" => (Verdicts::WRONG_ANSWER, Verdicts::NONE),
        "time-limit-exceeded" => (Verdicts::TIME_LIMIT, Verdicts::NONE),
        "memory-limit-exceeded" => (memory, Verdicts::NONE),
        "time-limit-exceeded-or-accepted" => (Verdicts::NONE, Verdicts::TIME_LIMIT),
        "time-limit-exceeded-or-memory-limit-exceeded" => (Verdicts::TIME_LIMIT.or(memory), Verdicts::NONE),
        "rejected" => (Verdicts::REJECTED, Verdicts::NONE),
        "runtime-error" => (Verdicts::RUN_TIME_ERROR, Verdicts::NONE),
        _ => return None,
    };
    Some(Expectation { permitted: required.or(also).or(Verdicts::ACCEPTED), required })
}

pub fn solutions(root: Root, xml: XmlElement, messages: &mut Messages) -> Result<ListedSolutions> {
    let mut elements = xml.all("assets/solutions/solution");
    elements
        .sort_by_key(|element| (element.attribute("tag") != "main", element.attribute("tag") != "accepted"));
    let (mut all, mut foreign) = (Vec::new(), Vec::new());
    for element in elements {
        let (tag, path) = (element.attribute("tag"), element.child("source")?.attribute("path"));
        match (expectation(tag), tag) {
            (None, "do-not-run") => messages.notes.push(format!("skipped {path}: it is tagged do-not-run")),
            (None, _) => messages
                .warnings
                .push(element.error(format!("{path} is not judged: the tag `{tag}` is not supported"))),
            (Some(expectation), _) => match element.source(root)? {
                Some(source) => all.push(Solution::new(source, Some(expectation))),
                None => foreign.push(root.join(path)),
            },
        }
        for extra in element.all("extra-tags") {
            messages
                .warnings
                .push(extra.error(format!("the tags of {path} for single groups are not checked")));
        }
    }
    Ok(ListedSolutions::new(all, foreign, root.join(FILE).slashed()))
}
