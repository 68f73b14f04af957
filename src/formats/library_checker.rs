//! The problems of Library Checker: `info.toml`, `gen/`, `sol/`, a verifier and a checker.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::description::Description;
use super::listed_solutions::ListedSolutions;
use crate::config::document::{Document, KeyValue};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{self, extension};
use crate::language::{Form, Source};
use crate::problem::{Case, CaseFile, CaseRecipe, Checker, Messages, Root, Solution, Storage};
use crate::sys::Slashed;
use crate::text;
use crate::units::Bytes;
use crate::verdict::{Expectation, Verdicts};

const FILE: &str = "info.toml";
const LARGEST: Bytes = Bytes::mib(1);
/// The judge's own, for every problem.
const MEMORY: Bytes = Bytes::mib(1024);
/// It has no limit on output, and some answers are near our usual one.
const OUTPUT: Bytes = Bytes::mib(512);
const MOST_PER_GENERATOR: f64 = 1000.0;

pub fn is_package(root: &Path) -> bool {
    root.join(FILE).is_file() && root.join("gen").is_dir() && root.join("sol").is_dir()
}

/// `named` are the solutions on the command line.
pub fn read(root: Root, named: &[PathBuf], messages: &mut Messages) -> Result<Description> {
    let document = Document::toml(FILE, text::read(&root.join(FILE), LARGEST)?)?;
    let entries = document.entries()?;
    let mut found = Description::default();
    found.cases.searched = root.join(FILE).slashed();
    found.limits.state(None, Some(MEMORY), Some(OUTPUT));
    let main = root.source("sol/correct.cpp".as_ref())?;
    let mut all = vec![Solution::new(main.clone(), Some(Expectation::ACCEPTED))];
    let mut params = String::new();
    for entry in &entries {
        match entry.key {
            "timelimit" => {
                found.limits.state(Some(Duration::from_secs_f64(entry.number_in(0.001, 3600.0)?)), None, None)
            }
            "tests" => entry.items().iter().try_for_each(|tests| add_tests(root, tests, &mut found))?,
            "solutions" => {
                for listed in entry.items() {
                    let solution = solution(root, &listed)?;
                    all.extend((solution.source.path != main.path).then_some(solution));
                }
            }
            "params" => params = entry.entries()?.iter().map(definition).collect::<Result<_>>()?,
            "title" | "forum" | "checker" | "verifier" => {}
            _ => messages.warnings.push(entry.unknown_key("it is ignored")),
        }
    }
    let program = |key: &str| match entries.iter().find(|entry| entry.key == key) {
        Some(path) => root.source(path.string()?.as_ref()),
        None => root.source(format!("{key}.cpp").as_ref()),
    };
    match program("checker") {
        Ok(checker) => found.checking.checkers = vec![Checker::Program(checker)],
        Err(error) => found.checker_error = Some(error),
    }
    match program("verifier") {
        Ok(verifier) => found.validators = vec![verifier],
        Err(error) => messages.warnings.push(error),
    }
    // A compiler finds the one that Library Checker's own script left before it finds ours.
    if text::read(&root.join("params.h"), LARGEST).is_ok_and(|written| written != params) {
        return Err(Diagnostic::new(format!("params.h does not agree with [params] in {FILE}"))
            .help("delete params.h; it is made anew from that table"));
    }
    let common =
        root.path.ancestors().map(|above| above.join("common")).find(|it| it.join("testlib.h").is_file());
    if common.is_none() && !root.join("testlib.h").is_file() {
        let warning = Diagnostic::new("there is no common/testlib.h in a folder above this problem");
        messages.warnings.push(warning.help("keep the problem in its repository, or copy common/ into it"));
    }
    found.package.include.extend(common);
    found.package.params = Some(params);
    found.package.main_solution = Some(main);
    let listed = ListedSolutions::new(all, Vec::new(), found.cases.searched.clone());
    found.solutions = listed.choose(root, named, messages)?;
    Ok(found)
}

fn required<'a>(table: &KeyValue<'a>, key: &str) -> Result<KeyValue<'a>> {
    table.get(key)?.ok_or_else(|| table.error(format!("each of `{}` needs a `{key}`", table.key), ""))
}

/// A line of `params.h`.
fn definition(param: &KeyValue) -> Result<String> {
    let (name, value) = (param.key, param.scalar()?);
    let digits = value.replace('_', "");
    Ok(match (digits.parse::<i128>(), digits.parse::<f64>()) {
        _ if param.is_quoted() => format!("#define {name} \"{value}\"\n"),
        (Ok(integer), _) => format!("#define {name} (long long){integer}\n"),
        (_, Ok(_)) => format!("#define {name} {digits}\n"),
        _ => return Err(param.error(format!("`{name}` takes a decimal number or a text"), "")),
    })
}

/// The cases `NAME_00` and on: files in `gen/` for `NAME.in`, and else what the generator prints for each number.
fn add_tests(root: Root, tests: &KeyValue, found: &mut Description) -> Result<()> {
    let path = Path::new("gen").join(required(tests, "name")?.string()?);
    let generator = (extension(&path) != "in").then_some(found.package.generators.len());
    if generator.is_some() {
        found.package.generators.push(root.source(&path)?);
    }
    for number in 0..required(tests, "number")?.number_in(0.0, MOST_PER_GENERATOR)? as usize {
        let name = format!("{}_{number:02}", files::stem(&path));
        let input = match generator {
            Some(generator) => {
                let recipe = CaseRecipe::Input { generator, args: vec![number.to_string()], file: None };
                CaseFile::new(format!("in/{name}.in"), Storage::Unmade(recipe))
            }
            None => {
                let file = root.locate(&path.with_file_name(format!("{name}.in")))?;
                CaseFile::new(root.name_of(&file), Storage::Disk(file))
            }
        };
        let answer = CaseFile::new(format!("out/{name}.out"), Storage::Unmade(CaseRecipe::Answer));
        found
            .cases
            .cases
            .push(Case { hidden: !name.starts_with("example"), ..Case::new(name, input, Some(answer)) });
    }
    Ok(())
}

fn solution(root: Root, listed: &KeyValue) -> Result<Solution> {
    const FAILURES: [(&str, Verdicts); 3] =
        [("WA", Verdicts::WRONG_ANSWER), ("TLE", Verdicts::TIME_LIMIT), ("RE", Verdicts::RUN_TIME_ERROR)];
    let mut source = root.source(&Path::new("sol").join(required(listed, "name")?.string()?))?;
    let (mut required, mut allowed) = (Verdicts::NONE, Verdicts::ACCEPTED);
    for field in listed.entries()? {
        match (field.key, field.key.strip_prefix("allow_")) {
            ("expect", _) if field.scalar()? != "AC" => required = field.choice(&FAILURES)?,
            ("function", _) if field.boolean()? => add_grader(root, &mut source),
            (_, Some(failure)) if field.boolean()? => allowed = allowed.or(field.choose(failure, &FAILURES)?),
            _ => {}
        }
    }
    Ok(Solution::new(source, Some(Expectation { permitted: allowed.or(required), required })))
}

/// A solution that is only a function gets its `main` from the grader.
fn add_grader(root: Root, source: &mut Source) {
    if let Form::Code { others, .. } = &mut source.form {
        others.push(root.join("grader/grader.cpp"));
        source.include.push(root.join("grader"));
    }
}
