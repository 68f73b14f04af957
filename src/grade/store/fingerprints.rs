//! Fingerprints of everything but the submission that can change a verdict.
//!
//! They leave out paths, which differ between machines, so that shards agree. The compiler has a key of its own.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use parking_lot::Mutex;
use walkdir::WalkDir;

use crate::content::Content;
use crate::diagnostic::{Context, Result};
use crate::diff::Rule;
use crate::files::is_clutter;
use crate::fingerprint::Fingerprint;
use crate::grade::placement::Work;
use crate::judge::LoadedCase;
use crate::language::{Language, Source};
use crate::problem::{Checker, PointsScale, Problem, Protocol, RequiredExit, RequiredStderr, Worth};

pub struct SettingsKey<'a> {
    problem: &'a Problem,
    common: Fingerprint,
    by_language: Mutex<HashMap<Option<String>, String>>,
}

impl<'a> SettingsKey<'a> {
    /// `drivers` are the languages of the teacher's files that start the program.
    pub fn new(problem: &'a Problem, sandbox: bool, drivers: &[String]) -> Self {
        let (limits, checking, files) = (&problem.limits, &problem.checking, &problem.files);
        let checker = |checker: &Checker| match checker {
            Checker::Standard(standard) => Fingerprint::of("standard checker").with("name", standard.name()),
            Checker::Program(source) => program(problem, source),
        };
        let protocol = match checking.protocol {
            Protocol::Testlib => "testlib",
            Protocol::Icpc => "icpc",
        };
        let scale = match checking.scale {
            PointsScale::Share => "share",
            PointsScale::Percent => "percent",
            PointsScale::Points => "points",
        };
        let mut common = Fingerprint::of("grading")
            .with("time", limits.time)
            .with("memory", limits.memory)
            .with("stack", limits.stack)
            .with("output", limits.output)
            .with("stderr is output", limits.counts_stderr)
            .with("checkers", checking.checkers.iter().map(checker).collect::<Vec<_>>())
            .with("interactor", checking.interactor.as_ref().map(|source| program(problem, source)))
            .with("protocol", protocol)
            .with("scale", scale)
            .with("passes", u64::from(checking.passes))
            .with("checker's time", checking.time)
            .with("input file", &files.input)
            .with("output file", &files.output)
            .with("additions", &problem.package.added)
            .with("added files", contents(problem.package.added.files()))
            .with("sandbox", sandbox);
        if checking.any_answer {
            common.add("several answers", true);
        }
        if checking.call.is_some() {
            common.add("call", true);
        }
        let supplied = &problem.package.added.supplied;
        if !supplied.forbidden.is_empty() {
            common.add("forbidden", &supplied.forbidden);
            common.add("starter files", contents(supplied.starter.iter().map(|unit| unit.path.clone())));
        }
        let allowed = &problem.package.added.supplied.languages;
        if !drivers.is_empty() || !allowed.is_empty() {
            let rows = drivers.iter().filter_map(|name| problem.languages.named(name));
            common.add("drivers", rows.map(|row| language(problem, row)).collect::<Vec<_>>());
            common.add("allowed languages", allowed);
        }
        if checking.exit != RequiredExit::default() {
            add_exit(&mut common, checking.exit);
        }
        if problem.rule.ignore_prompts {
            common.add("prompts of", problem.reference.as_ref().map(|source| program(problem, source)));
        }
        Self { problem, common, by_language: Mutex::default() }
    }

    /// For a program in `name`. Where none was found, any change to the languages might find one.
    pub fn of(&self, name: Option<&str>) -> String {
        let problem = self.problem;
        let compute = || {
            let known = name.and_then(|name| problem.languages.named(name));
            let rows = known.map_or(problem.languages.all(), std::slice::from_ref);
            let rows: Vec<_> = rows.iter().map(|row| language(problem, row)).collect();
            self.common.clone().with("languages", rows).finish()
        };
        self.by_language.lock().entry(name.map(String::from)).or_insert_with(compute).clone()
    }
}

/// Of the files that are built, and of the one that starts them.
pub fn work(work: &Work) -> String {
    let name = |path: &PathBuf| match work.is_anonymous {
        true => PathBuf::from(path.extension().unwrap_or_default()),
        false => path.clone(),
    };
    let files: Vec<_> = work.files.contents.iter().map(|(path, it)| (name(path), blake3::hash(it))).collect();
    Fingerprint::of("work").with("files", files).with("entry", work.entry.as_ref().map(name)).finish()
}

fn add_exit(fingerprint: &mut Fingerprint, exit: RequiredExit) {
    match exit {
        RequiredExit::Code(code) => fingerprint.add("exit status", u64::from(code)),
        RequiredExit::Any => fingerprint.add("exit status", "any"),
        RequiredExit::Crash => fingerprint.add("exit status", "crash"),
    }
}

/// Of a case's input, its answer and whatever else is its own.
pub fn case(problem: &Problem, case: &LoadedCase) -> Result<String> {
    let hash = |content: Option<&Content>| content.map(Content::hash).transpose().to("read a case");
    let worth = match case.options.worth {
        // Only a checker's verdict can depend on the points.
        _ if problem.checking.compares() => ("open", 0.0),
        Worth::Open => ("open", 0.0),
        Worth::Unscored => ("unscored", 0.0),
        Worth::PassOrFail => ("pass or fail", 0.0),
        Worth::AtMost(points) => ("at most", points),
        Worth::Unbounded => ("unbounded", 0.0),
    };
    let mut fingerprint = Fingerprint::of("case")
        .with("input", hash(Some(&case.input.stdin))?)
        .with("answer", hash(case.answer.as_ref())?)
        .with("answer as saved", hash(case.answer_as_saved.as_ref())?)
        .with("rule", rule(case.rule))
        .with("arguments", &case.options.args)
        .with("checker's arguments", &case.options.checker_args)
        .with("files", contents(case.options.files.clone()))
        .with("worth", worth);
    case.expected.exit.into_iter().for_each(|exit| add_exit(&mut fingerprint, exit));
    case.options.time.into_iter().for_each(|time| fingerprint.add("time", time));
    match &case.expected.stderr {
        Some(RequiredStderr::Text(text)) => fingerprint.add("stderr", text),
        Some(RequiredStderr::Present(is_present)) => fingerprint.add("has stderr", is_present),
        None => {}
    }
    for (name, content) in &case.expected.files {
        fingerprint.add("expected file", (name, hash(content.as_ref())?));
    }
    Ok(fingerprint.finish())
}

/// Of what a search that lasts `time` depends on, beyond the settings.
pub fn search(problem: &Problem, time: Duration) -> String {
    let of = |source: &Source| program(problem, source);
    Fingerprint::of("search")
        .with("time", time)
        .with("raw", problem.raw)
        .with("rule", rule(&problem.rule))
        .with("reference", problem.reference.as_ref().map(of))
        .with("generator", problem.inputs.generator.as_ref().map(of))
        .with("validators", problem.inputs.validators.iter().map(of).collect::<Vec<_>>())
        .with("spec", contents(problem.inputs.spec.clone()))
        .finish()
}

fn rule(rule: &Rule) -> Fingerprint {
    let &Rule { mode, tolerance, ignore_case, tolerant_integers, ignore_spacing, ignore_prompts, trims } =
        rule;
    Fingerprint::of(if trims { "rule that trims" } else { "rule" })
        .with("mode", mode.name())
        .with("tolerance", tolerance.map(|it| (it.absolute, it.relative)))
        .with("ignore case", ignore_case)
        .with("tolerant integers", tolerant_integers)
        .with("ignore spacing", ignore_spacing)
        .with("ignore prompts", ignore_prompts)
}

fn program(problem: &Problem, source: &Source) -> Fingerprint {
    Fingerprint::of("program")
        .with("files", contents(problem.languages.files_of(source, &problem.root)))
        .with("language", problem.languages.named(source.language()).map(|row| language(problem, row)))
}

fn language(problem: &Problem, row: &Language) -> Fingerprint {
    Fingerprint::of("language")
        .with("extensions", &row.extensions)
        .with("compile", &row.compile)
        .with("run", &row.run)
        .with("time factor", row.time_factor)
        .with("extra memory", row.extra_memory)
        .with("files", contents(files_of_language(problem, row)))
        .with("flags", &row.flags)
}

/// What the commands of `row` name in the problem folder, and what that includes in turn.
pub fn files_of_language(problem: &Problem, row: &Language) -> Vec<PathBuf> {
    let with_includes = |path: PathBuf| match problem.source(&path).ok().filter(|_| path.is_file()) {
        Some(source) => problem.languages.files_of(&source, &problem.root),
        None => vec![path],
    };
    problem.named_by(row).into_iter().flat_map(with_includes).collect()
}

/// Each file at or under `path`, in a fixed order.
pub fn files_under(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let tree = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    let wanted = tree.filter_entry(|found| !is_clutter(&found.file_name().to_string_lossy()));
    wanted.flatten().filter(|found| found.file_type().is_file()).map(walkdir::DirEntry::into_path)
}

/// The name and the bytes of each file at or under `paths`.
fn contents(paths: impl IntoIterator<Item = PathBuf>) -> Fingerprint {
    let mut fingerprint = Fingerprint::of("files");
    for path in paths {
        for file in files_under(&path) {
            fingerprint.add("name", file.strip_prefix(path.parent().unwrap_or(&path)).ok());
            // A file that cannot be read fails where it is built.
            fingerprint.add("bytes", Content::open(&file).ok().and_then(|content| content.hash().ok()));
        }
    }
    fingerprint
}
