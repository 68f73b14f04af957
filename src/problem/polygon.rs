//! Polygon packages, full and standard: `problem.xml`.

use std::path::PathBuf;
use std::time::Duration;

use roxmltree::Node;

use super::additions::Include;
use super::case::{Recipe, Store};
use super::files::{self, list};
use super::{
    Case, CaseFile, Checker, Group, Member, NamedFiles, Problem, Scale, Solution, Standard, Worth, folder,
    program,
};
use crate::diagnostic::{Diagnostic, Result};
use crate::language::{Form, Source};
use crate::text;
use crate::units::Bytes;
use crate::verdict::{Expectation, Verdict, Verdicts};

const FILE: &str = "problem.xml";
const LARGEST: Bytes = Bytes::mib(16);
const DEEPEST: usize = 100;

pub fn is_package(root: &std::path::Path) -> bool {
    root.join(FILE).is_file()
}

pub fn load(problem: &mut Problem, named: &[PathBuf]) -> Result<()> {
    let text = text::read(&problem.root.join(FILE), LARGEST)?;
    let document = parse(&text)?;
    let root = Element(document.root_element());
    let judging = root.child("judging")?;
    if judging.attribute("run-count").parse().is_ok_and(|runs: u32| runs > 1) {
        return Err(judging.error("run-twice problems from Polygon are not supported"));
    }
    let named_file =
        |attribute| NamedFiles::plain(judging.attribute(attribute)).map_err(|why| judging.error(why));
    problem.files = NamedFiles { input: named_file("input-file")?, output: named_file("output-file")? };
    let as_percent = judging.attribute("treat-points-from-checker-as-percent") == "true";
    problem.checking.scale = if as_percent { Scale::Percent } else { Scale::Points };
    let mut testsets = judging.all("testset");
    testsets.sort_by_key(|testset| testset.attribute("name") != "tests");
    let testset = testsets.first().copied().map_or_else(|| judging.child("testset"), Ok)?;
    if testsets.len() > 1 {
        let names = list(testsets[1..].iter().map(|testset| testset.attribute("name")));
        problem.warnings.push(
            testsets[1].error(format!(
                "only the testset `{}` is judged, and not {names}",
                testset.attribute("name")
            )),
        );
    }
    let time = Duration::from_millis(testset.child("time-limit")?.number(1e9)? as u64);
    problem.limits.state(Some(time), Some(Bytes(testset.child("memory-limit")?.number(1e12)? as u64)), None);
    take_assets(problem, root)?;
    take_tests(problem, root, testset)?;
    take_points(problem, testset)?;
    take_solutions(problem, root, named)
}

fn parse(text: &str) -> Result<roxmltree::Document<'_>> {
    let invalid = |why: String| {
        Diagnostic::new(format!("{FILE} is not valid XML: {why}")).help("download the package again")
    };
    // The parser recurses, so the depth is bounded before it starts.
    let mut depth = 0usize;
    for tag in text.split('<').skip(1).filter(|tag| !tag.starts_with(['?', '!'])) {
        let outside_quotes = || tag.split(['"', '\'']).step_by(2);
        let closes_itself =
            outside_quotes().find_map(|part| part.split_once('>')).is_some_and(|(end, _)| end.ends_with('/'));
        depth =
            if tag.starts_with('/') { depth.saturating_sub(1) } else { depth + usize::from(!closes_itself) };
        if depth > DEEPEST {
            return Err(invalid("it is nested too deep".into()));
        }
    }
    roxmltree::Document::parse(text.trim_start()).map_err(|error| invalid(error.to_string()))
}

#[derive(Clone, Copy)]
struct Element<'a>(Node<'a, 'a>);

impl<'a> Element<'a> {
    /// The elements at a path such as `assets/solutions/solution`.
    fn all(self, path: &str) -> Vec<Self> {
        path.split('/').fold(vec![self], |parents, name| {
            parents
                .iter()
                .flat_map(|parent| parent.0.children())
                .filter(|node| node.has_tag_name(name))
                .map(Self)
                .collect()
        })
    }

    fn child(self, name: &str) -> Result<Self> {
        self.all(name)
            .first()
            .copied()
            .ok_or_else(|| self.error(format!("<{}> has no <{name}>", self.0.tag_name().name())))
    }

    fn attribute(self, name: &str) -> &'a str {
        self.0.attribute(name).unwrap_or_default()
    }

    fn text(self) -> &'a str {
        self.0.text().unwrap_or_default().trim()
    }

    fn number(self, most: f64) -> Result<f64> {
        let number = self.text().parse().ok().filter(|number| (1.0..=most).contains(number));
        number.ok_or_else(|| {
            self.error(format!("<{}> takes a number from 1 to {most}", self.0.tag_name().name()))
        })
    }

    fn points(self) -> Result<Option<f64>> {
        let read = |text: &str| text.parse().ok().filter(|points| (0.0..=1e9).contains(points));
        self.0
            .attribute("points")
            .map(|text| read(text).ok_or_else(|| self.error("`points` takes a number")))
            .transpose()
    }

    fn error(self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(message).at(FILE, self.0.document().input_text(), self.0.range(), "")
    }

    /// The program that its `<source>` names; `None` if that is in a language that we do not have.
    fn source(self, problem: &Problem) -> Result<Option<Source>> {
        let source = self.child("source")?;
        let path =
            problem.locate(source.attribute("path").as_ref()).map_err(|error| source.error(error.message))?;
        let known = match language(source.attribute("type")) {
            Some(name) => problem.languages.named(name),
            None => problem.languages.of_file(&path),
        };
        Ok(known.map(|known| {
            let form = Form::Code { language: known.name.clone(), entry: path.clone(), others: Vec::new() };
            let include = Some(problem.root.join("files"))
                .filter(|files| !self.0.has_tag_name("solution") && files.is_dir());
            Source {
                include: include.into_iter().collect(),
                ..program::source(&path, &problem.name_of(&path), form)
            }
        }))
    }

    /// Like `source`, for a program that the problem cannot do without.
    fn needed_source(self, problem: &Problem) -> Result<Source> {
        let path = self.child("source")?.attribute("path");
        self.source(problem)?.ok_or_else(|| program::unknown_language(path.as_ref(), path))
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

fn take_referees(problem: &mut Problem, root: Element) -> Result<()> {
    for interactor in root.all("assets/interactor") {
        problem.checking.interactor = Some(interactor.needed_source(problem)?);
    }
    for checker in root.all("assets/checker") {
        problem.checking.checkers = vec![match Standard::named(checker.attribute("name"))
            .filter(|_| checker.attribute("name").starts_with("std::"))
        {
            Some(standard) => Checker::Standard(standard),
            None => Checker::Program(checker.needed_source(problem)?),
        }];
    }
    Ok(())
}

fn take_assets(problem: &mut Problem, root: Element) -> Result<()> {
    problem.lacking = take_referees(problem, root).err();
    for validator in [root.all("assets/validators/validator"), root.all("assets/validator")].concat() {
        match validator.needed_source(problem) {
            Ok(source) => problem.validators.push(source),
            Err(error) => problem.warnings.push(error),
        }
    }
    for scorer in root.all("assets/scorer") {
        problem
            .warnings
            .push(scorer.error("a scorer is not supported, so the points are added up without it"));
    }
    // A grader is a resource that is compiled with each solution.
    for resource in root.all("files/resources/file") {
        if resource.all("assets/asset").iter().any(|asset| asset.attribute("name") == "solution") {
            let path = problem
                .locate(resource.attribute("path").as_ref())
                .map_err(|error| resource.error(error.message))?;
            for kind in resource.attribute("for-types").split(';') {
                let language = Some(
                    kind.trim_matches(|it: char| !it.is_alphabetic())
                        .split(['.', '*'])
                        .next()
                        .unwrap_or(kind)
                        .to_owned(),
                );
                let file = (files::file_name(&path).as_ref().into(), path.clone());
                match problem.additions.includes.iter_mut().find(|include| include.language == language) {
                    Some(include) => include.files.push(file),
                    None => problem.additions.includes.push(Include { language, files: vec![file] }),
                }
            }
        }
    }
    Ok(())
}

/// `tests/%02d` for the test `number`.
fn fill_pattern(pattern: Element, number: usize) -> Result<String> {
    let fill = || {
        let (before, rest) = pattern.text().split_once('%')?;
        let (width, after) = rest.split_once('d')?;
        let width: usize =
            if width.is_empty() { 0 } else { width.parse().ok().filter(|width| *width < 20)? };
        Some(format!("{before}{number:0width$}{after}").replace('\\', "/"))
    };
    fill().ok_or_else(|| pattern.error("a path pattern looks like tests/%02d"))
}

fn take_tests(problem: &mut Problem, root: Element, testset: Element) -> Result<()> {
    let tests = testset.all("tests/test");
    let stated = testset.all("test-count").first().and_then(|count| count.text().parse().ok());
    let count = stated.unwrap_or(tests.len()).max(tests.len());
    if count > files::MOST_FILES {
        return Err(testset.error("it has too many tests"));
    }
    let inputs = testset.child("input-path-pattern")?;
    let answers = testset.all("answer-path-pattern").first().copied();
    problem.searched.cases = problem.root.join(FILE).display().to_string();
    let mut missing = Vec::new();
    for number in 1..=count {
        let test = tests.get(number - 1).copied();
        let attribute = |name| test.map_or("", |test| test.attribute(name));
        let input = fill_pattern(inputs, number)?;
        let answer =
            answers.map_or_else(|| Ok(format!("{input}.a")), |pattern| fill_pattern(pattern, number))?;
        let on_disk =
            |name: &str| Some(problem.root.join(name)).filter(|path| path.exists()).map(Store::Disk);
        let answer_store = on_disk(&answer).unwrap_or(Store::Unmade(Recipe::Answer));
        let store = match (on_disk(&input), test) {
            (Some(store), _) => store,
            (None, Some(test)) if !attribute("cmd").is_empty() => Store::Unmade(recipe(problem, root, test)?),
            _ => {
                missing.push(input.clone());
                Store::Disk(problem.root.join(&input))
            }
        };
        let name = files::file_name(input.as_ref()).into_owned();
        let mut case =
            Case::new(name, CaseFile::new(input, store), Some(CaseFile::new(answer, answer_store)));
        case.hidden = attribute("sample") != "true";
        let group = Some(["--group", attribute("group")]).filter(|[_, group]| !group.is_empty());
        let args = ["--testset", testset.attribute("name")].into_iter().chain(group.into_iter().flatten());
        case.setup.validator_args = vec![(None, args.map(Into::into).collect())];
        problem.cases.push(case);
    }
    if !missing.is_empty() {
        let error = Diagnostic::new(format!("the package lacks {}", list(missing)));
        problem.unpaired.push(error.help("download the full package, the one for Linux"));
    }
    Ok(())
}

fn recipe(problem: &mut Problem, root: Element, test: Element) -> Result<Recipe> {
    let words = shlex::split(test.attribute("cmd")).unwrap_or_default();
    let (name, args) = words.split_first().ok_or_else(|| test.error("this command cannot be read"))?;
    let is_named = |path: &std::path::Path| files::stem(path) == *name || files::file_name(path) == *name;
    if !problem.case_generators.iter().any(|source| is_named(&source.path)) {
        let mut executables = root.all("files/executables/executable").into_iter();
        let executable = executables
            .find(|it| it.child("source").is_ok_and(|source| is_named(source.attribute("path").as_ref())));
        let executable =
            executable.ok_or_else(|| test.error(format!("the package has no generator `{name}`")))?;
        problem.case_generators.push(executable.needed_source(problem)?);
    }
    let generator =
        problem.case_generators.iter().position(|source| is_named(&source.path)).unwrap_or_default();
    let file = NamedFiles::plain(test.attribute("from-file")).map_err(|why| test.error(why))?;
    Ok(Recipe::Input { generator, args: args.into(), file })
}

fn take_points(problem: &mut Problem, testset: Element) -> Result<()> {
    let (tests, declared) = (testset.all("tests/test"), testset.all("groups/group"));
    if !tests.iter().chain(&declared).any(|it| it.0.has_attribute("points")) {
        return Ok(());
    }
    let mut groups: Vec<Group> = Vec::new();
    for (test, case) in tests.iter().zip(&mut problem.cases) {
        let (name, points) = (test.attribute("group"), test.points()?.unwrap_or(0.0));
        if !groups.iter().any(|group| group.name == name) {
            groups.push(Group { name: name.into(), points: Some(0.0), ..Group::default() });
        }
        for group in groups.iter_mut().filter(|group| group.name == name) {
            group.members.push(Member::case(case, points));
            group.points = group.points.map(|sum| sum + points);
        }
        case.setup.worth = if points > 0.0 { Worth::AtMost(points) } else { Worth::Open };
    }
    for element in declared {
        let Some(group) = groups.iter_mut().find(|group| group.name == element.attribute("name")) else {
            continue;
        };
        group.requires =
            element.all("dependencies/dependency").iter().map(|it| it.attribute("group").into()).collect();
        let complete = element.attribute("points-policy") == "complete-group";
        // Usually the tests carry the points, and the group only repeats their sum.
        if let Some(points) = element.points()?.filter(|_| group.points == Some(0.0)) {
            let each = points / group.members.len() as f64;
            group.points = Some(points);
            for member in &mut group.members {
                if let Member::Case { points, .. } = member {
                    *points = each;
                }
            }
        }
        group.needs_all = complete;
    }
    problem.points = Some(Group::total(in_dependency_order(groups)));
    Ok(())
}

/// Each group after those that it requires. Groups that require each other keep their order.
fn in_dependency_order(mut groups: Vec<Group>) -> Vec<Group> {
    let mut ordered = Vec::new();
    while !groups.is_empty() {
        let is_ready = |group: &Group| groups.iter().all(|other| !group.requires.contains(&other.name));
        ordered.push(groups.remove(groups.iter().position(is_ready).unwrap_or(0)));
    }
    ordered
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

fn take_solutions(problem: &mut Problem, root: Element, named: &[PathBuf]) -> Result<()> {
    problem.searched.solutions = problem.root.join(FILE).display().to_string();
    let mut elements = root.all("assets/solutions/solution");
    elements
        .sort_by_key(|element| (element.attribute("tag") != "main", element.attribute("tag") != "accepted"));
    let (mut all, mut foreign) = (Vec::new(), Vec::new());
    for element in elements {
        let (tag, path) = (element.attribute("tag"), element.child("source")?.attribute("path"));
        match (expectation(tag), tag) {
            (None, "do-not-run") => problem.notes.push(format!("skipped {path}: it is tagged do-not-run")),
            (None, _) => problem
                .warnings
                .push(element.error(format!("{path} is not judged: the tag `{tag}` is not supported"))),
            (Some(expectation), _) => match element.source(problem)? {
                Some(source) => all.push(Solution::new(source, Some(expectation))),
                None => foreign.push(problem.root.join(path)),
            },
        }
        for extra in element.all("extra-tags") {
            problem
                .warnings
                .push(extra.error(format!("the tags of {path} for single groups are not checked")));
        }
    }
    let right = all.iter().filter(|solution| solution.expectation == Expectation::ACCEPTED);
    let right: Vec<Source> = right.map(|solution| solution.source.clone()).collect();
    problem.answerer = right.first().cloned();
    folder::take_listed(problem, all, &foreign, named, &right)
}
