//! The example submissions, and what their folders, their comments and `submissions.yaml` expect of them.

use std::path::{Path, PathBuf};

use super::metadata::Metadata;
use super::programs::{is_program, language};
use super::{contents, read_yaml, settings, unknown_key};
use crate::diagnostic::{Diagnostic, Result};
use crate::language::{Form, Source};
use crate::problem::document::Entry;
use crate::problem::expect::{Demand, Wish};
use crate::problem::files::{self, Glob, file_name, list};
use crate::problem::timing::{Gauge, Timing};
use crate::problem::{Problem, Solution, folder, program};
use crate::verdict::{Expectation, Verdict, Verdicts};

const ANY: Verdicts = Verdicts::REJECTED.or(Verdicts::ACCEPTED);
const IN_TIME: Verdicts = Verdicts::ACCEPTED.or(Verdicts::WRONG_ANSWER).or(Verdicts::RUN_TIME_ERROR);
const ANYTHING: Expectation = Expectation { permitted: ANY, required: Verdicts::NONE };

/// What `submissions.yaml` says of the submissions that one pattern matches, on all cases or on some.
#[derive(Default)]
struct Rule {
    scope: Option<Glob>,
    permitted: Option<Verdicts>,
    required: Option<Verdicts>,
    wishes: Vec<Wish>,
    /// Whether it sets the lower bound of the time limit.
    bounds_time: Option<bool>,
    language: Option<String>,
    entry: Option<String>,
    model: bool,
}

pub fn find(problem: &mut Problem, metadata: &Metadata, named: &[PathBuf]) -> Result<()> {
    let home = problem.root.join("submissions");
    problem.searched.solutions = home.display().to_string();
    let rules = read_rules(problem, &home)?;
    let mut folders = contents(&home)?;
    folders.sort_by_key(|folder| file_name(folder) != "accepted");
    let (mut all, mut foreign, mut models) = (Vec::new(), Vec::new(), Vec::new());
    let mut timing = Timing { cases: problem.cases.clone(), ..metadata.timing.clone() };
    for folder in &folders {
        for path in contents(folder)?.into_iter().filter(|path| is_program(problem, path)).collect::<Vec<_>>()
        {
            let name = files::shown(&home, &path);
            let rules: Vec<_> = rules.iter().filter(|(pattern, _)| pattern.matches(&name)).collect();
            let source = match recognise(problem, &path, &rules) {
                Ok(Some(source)) => source,
                other => {
                    foreign.extend(other.is_ok().then_some(path));
                    let unjudged = |error: Diagnostic| Diagnostic {
                        message: format!("not judged: {}", error.message),
                        ..error
                    };
                    problem.warnings.extend(other.err().map(unjudged));
                    continue;
                }
            };
            let (solution, gauges) = expect(problem, metadata, source, &file_name(folder), &rules);
            timing.gauges.extend(gauges);
            models.extend(rules.iter().any(|(_, rule)| rule.model).then(|| solution.source.clone()));
            all.push(solution);
        }
    }
    problem.timing = Some(timing);
    let is_accepted = |solution: &&Solution| solution.source.path.starts_with(home.join("accepted"));
    let mut accepted: Vec<Source> =
        all.iter().filter(is_accepted).map(|solution| solution.source.clone()).collect();
    // A search runs the reference on every input, so a quick one is best.
    accepted.sort_by_key(|source| !matches!(source.language(), "c" | "cpp" | "rust"));
    folder::take_listed(problem, all, &foreign, named, &[models, accepted].concat())
}

/// `None` if it is in a language that we do not have.
fn recognise(problem: &Problem, path: &Path, rules: &[&(Glob, Rule)]) -> Result<Option<Source>> {
    let name = problem.name_of(path);
    let entry = rules.iter().rev().find_map(|(_, rule)| rule.entry.as_deref());
    let stated = rules.iter().rev().find_map(|(_, rule)| rule.language.as_deref());
    let stated = stated.or_else(|| is_python_2(path).then_some("python2"));
    let stated = stated.map(|code| problem.languages.named(language(code)).map(|known| known.name.clone()));
    let mut form = if path.is_dir() {
        // Java and Kotlin name a class, and the others a file.
        let class = entry.map(|entry| entry.rsplit('.').next().unwrap_or(entry).trim_end_matches("Kt"));
        let stated = entry.zip(class).map(|(entry, class)| {
            [file_name(entry.as_ref()).into(), format!("{class}.java"), format!("{class}.kt")]
        });
        let preferred: Vec<&str> = stated
            .as_ref()
            .map_or(program::USUAL_ENTRIES.into(), |names| names.iter().map(String::as_str).collect());
        let has_foreign =
            || files::all_files(path).is_ok_and(|all| all.iter().any(|file| program::is_foreign(file)));
        match program::form_of_folder(path, &name, &problem.languages, &preferred) {
            Err(_) if has_foreign() => return Ok(None),
            form => form?,
        }
    } else {
        match stated.clone().flatten().or_else(|| Some(problem.languages.of_file(path)?.name.clone())) {
            Some(language) => Form::Code { language, entry: path.to_owned(), others: Vec::new() },
            None if program::runs_anywhere(path) => Form::Executable,
            None => return Ok(None),
        }
    };
    match (stated, &mut form) {
        (Some(None), _) => return Ok(None),
        (Some(Some(stated)), Form::Code { language, .. }) => *language = stated,
        _ => {}
    }
    Ok(Some(program::source(path, &name, form)))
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
    problem: &Problem,
    metadata: &Metadata,
    source: Source,
    folder: &str,
    rules: &[&(Glob, Rule)],
) -> (Solution, Vec<Gauge>) {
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
    if let Some(points) = problem
        .points
        .as_ref()
        .filter(|_| folder == "partially_accepted" && rules.iter().all(|(_, rule)| rule.wishes.is_empty()))
    {
        let best = points.points.filter(|_| !metadata.lower_is_better).unwrap_or(f64::NAN);
        let wish = if points.stops_at_failure || points.points.is_none() || metadata.legacy {
            Wish::ShortOf(best)
        } else {
            Wish::Score(0.0..=best - 1e-5)
        };
        solution.demands.push(Demand { scope: None, wish });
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
        let mut wishes = rule.wishes.clone();
        if restates_folder {
            solution.expectation = expectation;
        } else if expectation != ANYTHING {
            wishes.push(Wish::Verdicts(expectation));
        }
        solution.demands.extend(wishes.into_iter().map(|wish| Demand { scope: rule.scope.clone(), wish }));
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
    let gauges = scopes.into_iter().map(|cases| Gauge { source: solution.source.clone(), cases }).collect();
    (solution, gauges)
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

/// Each rule, with the pattern of the submissions that it is about.
fn read_rules(problem: &mut Problem, home: &Path) -> Result<Vec<(Glob, Rule)>> {
    let Some(document) = read_yaml(problem, &home.join("submissions.yaml"))? else { return Ok(Vec::new()) };
    let mut rules = Vec::new();
    for submissions in document.entries()? {
        let pattern = Glob::of_paths(submissions.key).map_err(|why| submissions.error_at_key(why, ""))?;
        let (scoped, own): (Vec<_>, Vec<_>) = submissions
            .entries()?
            .into_iter()
            .partition(|entry| entry.is_table() && !entry.key.starts_with("author"));
        rules.push((pattern.clone(), read_rule(problem, &own)?));
        for cases in scoped {
            let scope = Glob::of_paths(cases.key).map_err(|why| cases.error_at_key(why, ""))?;
            if !problem.cases.iter().any(|case| scope.matches(&case.name)) {
                let names = list(problem.cases.iter().map(|case| &case.name));
                problem
                    .warnings
                    .push(cases.error_at_key("this matches no case", format!("there are {names}")));
            }
            rules.push((
                pattern.clone(),
                Rule { scope: Some(scope), ..read_rule(problem, &cases.entries()?)? },
            ));
        }
    }
    Ok(rules)
}

fn read_rule(problem: &mut Problem, entries: &[Entry]) -> Result<Rule> {
    const KEYS: [&str; 7] =
        ["permitted", "required", "score", "message", "use_for_time_limit", "language", "entrypoint"];
    const VERDICTS: [(&str, Verdicts); 4] = [
        ("AC", Verdicts::ACCEPTED),
        ("WA", Verdicts::WRONG_ANSWER),
        ("TLE", Verdicts::TIME_LIMIT),
        ("RTE", Verdicts::RUN_TIME_ERROR),
    ];
    let verdicts = |entry: &Entry| {
        entry
            .items()
            .iter()
            .try_fold(Verdicts::NONE, |all, item| item.choice(&VERDICTS).map(|one| all.or(one)))
    };
    let mut rule = Rule::default();
    for entry in entries {
        match entry.key {
            "permitted" => rule.permitted = Some(verdicts(entry)?),
            "required" => rule.required = Some(verdicts(entry)?),
            "score" => {
                rule.wishes.push(settings::range(entry).map(|(least, most)| Wish::Score(least..=most))?)
            }
            "message" => rule.wishes.push(Wish::Message(entry.scalar()?.into())),
            "use_for_time_limit" => {
                let choices =
                    [("true", None), ("false", Some(false)), ("lower", Some(true)), ("upper", Some(false))];
                rule.bounds_time = entry.choice(&choices)?;
                match entry.scalar()? {
                    "lower" => {
                        rule.wishes.push(Wish::Verdicts(Expectation { permitted: IN_TIME, ..ANYTHING }))
                    }
                    "upper" => rule
                        .wishes
                        .push(Wish::Verdicts(Expectation { required: Verdicts::TIME_LIMIT, ..ANYTHING })),
                    _ => {}
                }
            }
            "language" => rule.language = Some(entry.string()?.into()),
            "entrypoint" => rule.entry = Some(entry.string()?.into()),
            "model_solution" => rule.model = entry.boolean()?,
            "authors" | "author" => {}
            _ => unknown_key(entry, &KEYS, &mut problem.warnings)?,
        }
    }
    Ok(rule)
}
