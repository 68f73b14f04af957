//! The example submissions, and what their folders, their comments and `submissions.yaml` expect of them.

use std::path::Path;

use super::metadata::Metadata;
use super::programs::{language, may_be_program};
use super::reader::PackageReader;
use super::submissions_yaml::{self, ANY, ANYTHING, SubmissionRule, VERDICTS};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{self, Glob, file_name};
use crate::formats::description::CaseSet;
use crate::formats::listed_solutions::ListedSolutions;
use crate::language::{Form, Source};
use crate::problem::{Case, Group, Requirement, Root, ScopedRequirement, Solution, Timing, TimingSolution};
use crate::sources::recognise;
use crate::sys::Slashed;
use crate::units::count;
use crate::verdict::{Expectation, Verdict, Verdicts};

/// The submissions, and how they set the time limit.
pub fn read(
    reader: &mut PackageReader,
    metadata: &Metadata,
    cases: &CaseSet,
) -> Result<(ListedSolutions, Timing)> {
    let root = reader.root;
    let home = root.join("submissions");
    let rules = submissions_yaml::read(reader, &cases.cases)?;
    let (mut folders, loose): (Vec<_>, Vec<_>) =
        reader.contents(&home)?.into_iter().partition(|path| path.is_dir());
    for path in loose.iter().filter(|path| may_be_program(root, path)) {
        let warning = Diagnostic::new(format!("not judged: {} is in no folder", root.name_of(path)));
        reader
            .warnings
            .push(warning.help("move it to the folder of its verdict, such as submissions/accepted/"));
    }
    folders.sort_by_key(|folder| file_name(folder) != "accepted");
    let (mut all, mut foreign, mut models) = (Vec::new(), Vec::new(), Vec::new());
    let mut timing = Timing { cases: cases.cases.clone(), ..metadata.timing.clone() };
    for folder in &folders {
        for path in reader.contents(folder)?.into_iter().filter(|path| may_be_program(root, path)) {
            let name = files::shown(&home, &path);
            let rules: Vec<_> = rules.iter().filter(|(pattern, _)| pattern.matches(&name)).collect();
            let source = match recognise(root, &path, &rules) {
                Ok(Some(source)) => source,
                Ok(None) => {
                    foreign.push(path);
                    continue;
                }
                Err(error) => {
                    reader.warnings.push(error.prefixed("not judged: "));
                    continue;
                }
            };
            let (mut solution, timed) =
                expect(cases.points.as_ref(), metadata, source, &file_name(folder), &rules);
            if file_name(folder) != "accepted" {
                match expected_grades(&solution.source, &cases.cases) {
                    Ok(requirements) => solution.requirements.extend(requirements),
                    Err(warning) => reader.warnings.push(warning),
                }
            }
            timing.solutions.extend(timed);
            models.extend(rules.iter().any(|(_, rule)| rule.model).then(|| solution.source.clone()));
            all.push(solution);
        }
    }
    let is_accepted = |solution: &&Solution| solution.source.path.starts_with(home.join("accepted"));
    let mut accepted: Vec<Source> =
        all.iter().filter(is_accepted).map(|solution| solution.source.clone()).collect();
    // A search runs the reference on every input, so a quick one is best.
    accepted.sort_by_key(|source| !source.traits().runtime.is_native);
    Ok((
        ListedSolutions { all, foreign, right: [models, accepted].concat(), searched: home.slashed() },
        timing,
    ))
}

/// `None` if it is in a language that we do not have.
fn recognise(root: Root, path: &Path, rules: &[&(Glob, SubmissionRule)]) -> Result<Option<Source>> {
    let name = root.name_of(path);
    let entry = rules.iter().rev().find_map(|(_, rule)| rule.entry.as_deref());
    let stated = rules.iter().rev().find_map(|(_, rule)| rule.language.as_deref());
    let stated = stated.or_else(|| is_python_2(path).then_some("python2"));
    let stated = stated.map(|code| root.languages.named(language(code)).map(|known| known.name.clone()));
    let mut form = if path.is_dir() {
        // Java and Kotlin name a class, and the others a file.
        let class = entry.map(|entry| entry.rsplit('.').next().unwrap_or(entry).trim_end_matches("Kt"));
        let stated = entry.zip(class).map(|(entry, class)| {
            [file_name(entry.as_ref()).into(), format!("{class}.java"), format!("{class}.kt")]
        });
        let preferred: Vec<&str> = stated
            .as_ref()
            .map_or_else(recognise::usual_entries, |names| names.iter().map(String::as_str).collect());
        let has_foreign =
            || files::all_files(path).is_ok_and(|all| all.iter().any(|file| files::is_foreign(file)));
        match recognise::form_of_folder(path, &name, root.languages, &preferred) {
            Err(_) if has_foreign() => return Ok(None),
            form => form?,
        }
    } else {
        match stated.clone().flatten().or_else(|| Some(root.languages.of_file(path)?.name.clone())) {
            Some(language) => Form::Code { language, entry: path.to_owned(), others: Vec::new() },
            None if recognise::runs_anywhere(path) => Form::Executable,
            None => return Ok(None),
        }
    };
    match (stated, &mut form) {
        (Some(None), _) => return Ok(None),
        (Some(Some(stated)), Form::Code { language, .. }) => *language = stated,
        _ => {}
    }
    Ok(Some(recognise::source(path, &name, form)))
}

/// The legacy format takes a `.py` file for Python 2, but most that are in use run as Python 3. So it takes
/// its `#!` line or a `print` statement to tell.
fn is_python_2(path: &Path) -> bool {
    if files::extension(path) != "py" {
        return false;
    }
    let text = String::from_utf8_lossy(&files::head(path, 1 << 20)).into_owned();
    let asks_for =
        |name: &str| text.starts_with("#!") && text.lines().next().is_some_and(|line| line.contains(name));
    let is_statement = |line: &str| {
        let rest = line.trim_start().strip_prefix("print ").unwrap_or_default().trim_start();
        rest.starts_with(|first: char| first.is_alphanumeric() || "'\"_".contains(first))
    };
    // Every other piece is inside a long string.
    let mut code = text.split("\"\"\"").step_by(2).flat_map(|code| code.split("'''").step_by(2));
    asks_for("python2") || !asks_for("3") && code.any(|code| code.lines().any(is_statement))
}

/// The solution with all that is expected of it, and the runs of it that bound the time limit.
fn expect(
    points: Option<&Group>,
    metadata: &Metadata,
    source: Source,
    folder: &str,
    rules: &[&(Glob, SubmissionRule)],
) -> (Solution, Vec<TimingSolution>) {
    let by_folder = Expectation::of_folder(if folder == "compiler_error" { "compile_error" } else { folder });
    let mut solution = Solution::new(source, by_folder.or(Some(ANYTHING)));
    if metadata.legacy && by_folder.is_some() {
        // problemtools looks only at the overall verdict, so that is all that packages were tested for.
        let Expectation { permitted, required } = &mut solution.expectation;
        solution.sufficient = if *required == Verdicts::NONE { Verdicts::ACCEPTED } else { *required };
        *permitted = match folder {
            "time_limit_exceeded" => permitted.or(Verdicts::WRONG_ANSWER),
            "run_time_error" => ANY,
            _ => *permitted,
        };
    }
    if let Some(listed) =
        expected_results(&solution.source).filter(|_| by_folder.is_none() || folder == "rejected")
    {
        (solution.expectation, solution.sufficient) =
            (Expectation { permitted: listed.or(Verdicts::ACCEPTED), required: listed }, listed);
    }
    if let Some(points) = points.filter(|_| {
        folder == "partially_accepted" && rules.iter().all(|(_, rule)| rule.requirements.is_empty())
    }) {
        let best = points.points.filter(|_| !metadata.lower_is_better).unwrap_or(f64::NAN);
        let requirement = if points.stops_at_failure || points.points.is_none() || metadata.legacy {
            Requirement::ShortOf(best)
        } else {
            Requirement::Score(0.0..=best - 1e-5)
        };
        solution.requirements.push(ScopedRequirement { scope: None, requirement });
    }
    let mut scopes = Vec::new();
    let mut bounds_time = (metadata.legacy).then_some(folder == "accepted");
    for (pattern, rule) in rules {
        let restates_folder = pattern.pattern() == folder && rule.scope.is_none();
        let base = if restates_folder { solution.expectation } else { ANYTHING };
        let expectation = Expectation {
            permitted: rule.permitted.unwrap_or(base.permitted),
            required: rule.required.unwrap_or(base.required),
        };
        let mut requirements = rule.requirements.clone();
        if restates_folder {
            solution.expectation = expectation;
        } else if expectation != ANYTHING {
            requirements.push(Requirement::Verdicts(expectation));
        }
        solution.requirements.extend(
            requirements
                .into_iter()
                .map(|requirement| ScopedRequirement { scope: rule.scope.clone(), requirement }),
        );
        if rule.scope.is_none() {
            bounds_time = rule.bounds_time.or(bounds_time);
        }
        if !restates_folder && rule.bounds_time.unwrap_or(!expectation.permitted.contains(Verdict::Tle)) {
            scopes.push(rule.scope.clone());
        }
    }
    if bounds_time
        .unwrap_or(!solution.expectation.permitted.contains(Verdict::Tle) && folder != "compile_error")
    {
        scopes = vec![None];
    }
    let timed =
        scopes.into_iter().map(|cases| TimingSolution { source: solution.source.clone(), cases }).collect();
    (solution, timed)
}

/// The verdicts in DOMjudge's `@EXPECTED_RESULTS@:` comment.
fn expected_results(source: &Source) -> Option<Verdicts> {
    let Form::Code { entry, .. } = &source.form else { return None };
    let text = String::from_utf8_lossy(&files::head(entry, 1 << 20)).to_uppercase();
    let line = text.split_once("@EXPECTED_RESULTS@:")?.1.lines().next()?.replace('_', "-");
    let verdicts = line.split([',', ' ', '*']).map(|word| match word {
        "CORRECT" | "ACCEPTED" => Verdicts::ACCEPTED,
        "WRONG-ANSWER" | "NO-OUTPUT" | "OUTPUT-LIMIT" => Verdicts::WRONG_ANSWER,
        "TIMELIMIT" | "TIME-LIMIT-EXCEEDED" => Verdicts::TIME_LIMIT,
        "RUN-ERROR" | "RUN-TIME-ERROR" => Verdicts::RUN_TIME_ERROR,
        "COMPILER-ERROR" => Verdicts::of(&[Verdict::Ce]),
        _ => Verdicts::NONE,
    });
    verdicts.reduce(Verdicts::or).filter(|verdicts| *verdicts != Verdicts::NONE)
}

/// What the `@EXPECTED_GRADES@` comment of Kodsport's testdata_tools states: a verdict for each secret group in turn.
fn expected_grades(source: &Source, cases: &[Case]) -> Result<Vec<ScopedRequirement>> {
    let known: Vec<_> = VERDICTS.into_iter().chain([("JE", Verdicts::of(&[Verdict::Je]))]).collect();
    let Form::Code { entry, others, .. } = &source.form else { return Ok(Vec::new()) };
    let line = [entry].into_iter().chain(others).find_map(|file| {
        let text = String::from_utf8_lossy(&files::head(file, 1 << 20)).into_owned();
        Some(text.split_once("@EXPECTED_GRADES@")?.1.lines().next()?.to_owned())
    });
    let Some(line) = line else { return Ok(Vec::new()) };
    let words = line.split(|letter: char| !letter.is_ascii_alphabetic()).filter(|word| !word.is_empty());
    let grades: Vec<_> = words.map_while(|word| known.iter().find(|(name, _)| *name == word)).collect();
    let mut groups: Vec<&str> =
        cases.iter().filter_map(|case| Some(case.name.strip_prefix("secret/")?.split_once('/')?.0)).collect();
    groups.sort_by(|a, b| files::natural(a, b));
    groups.dedup();
    if grades.len() != groups.len() {
        let (grades, groups) = (count(grades.len(), "grade"), count(groups.len(), "secret group"));
        let message =
            format!("@EXPECTED_GRADES@ in {} is not checked: it has {grades} for {groups}", source.name);
        return Err(Diagnostic::new(message).help("give one of AC, WA, TLE and RTE for each group"));
    }
    let requirement = |(group, (name, verdicts)): (&str, &(&'static str, Verdicts))| {
        let scope = Some(Glob::new(&format!("secret/{group}"))?);
        Ok(ScopedRequirement { scope, requirement: Requirement::FirstFailure(*verdicts, name) })
    };
    groups.into_iter().zip(grades).map(requirement).collect()
}
