//! `new`: the skeleton of a checker, an interactor, a brute force or a generator, under the name that is looked for.

mod clauses;
mod code;
mod expressions;
mod items;

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::workspace::Workspace;
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{self, stem_of};
use crate::formats::plain::ProgramRole;
use crate::language::{Language, Skeleton, Source};
use crate::problem::{Checker, Overrides, Problem, Protocol};
use crate::search::{self, SpecSource, guess};
use crate::spec::Spec;
use crate::units::list;
use crate::writing::write_unless_taken;

#[derive(Debug, Serialize)]
pub struct WrittenSkeleton {
    pub path: String,
    pub language: String,
    /// What the input is read by; `None` if nothing describes it.
    pub spec_source: Option<SpecSource>,
}

/// `stem` is a problem's stem or one of its sources.
pub fn write(
    workspace: &Workspace,
    role: ProgramRole,
    stem: Option<&Path>,
    language: &str,
) -> Result<WrittenSkeleton> {
    workspace.require_writable_problem()?;
    let name = if role == ProgramRole::Reference { "brute" } else { role.title() };
    let (overrides, events) = (Overrides::of(stem), &workspace.events);
    let load = |overrides: &Overrides| {
        let (folder, overrides) = (workspace.root(), workspace.located(overrides));
        let problems = Problem::load_all_unless_interrupted(folder, overrides, &workspace.interrupt)?;
        Problem::only(problems, Some(&format!("new {name}")))
    };
    let problem = load(&overrides)?;
    let (language, skeleton) = choose_language(&problem, language)?;
    refuse_if_needless(&problem, role)?;
    let extension = language.extensions.first().map_or("", String::as_str);
    let path = problem.folder.join(format!("{}{name}.{extension}", prefix(&problem, role, stem.is_some())));
    // An interactive problem has no cases until it has an interactor. Any source will do to see them.
    let interactor = problem.checking.missing_interactor().and(problem.solutions.first());
    let interactor = interactor.map(|solution| solution.source.path.clone());
    let (spec, spec_source) = spec_of(&load(&Overrides { interactor, ..overrides.clone() })?)?.unzip();
    if role == ProgramRole::Generator && spec.as_ref().is_some_and(Spec::has_parts) {
        return Err(Diagnostic::new(
            "the spec has arguments or files, and a generator prints only standard input",
        )
        .help("searches make those inputs from the spec, and need no generator"));
    }
    let (origin, note) = match spec_source {
        None => ("", "nothing here describes the input, so reading it is left to you"),
        Some(SpecSource::Statement) => {
            ("The input, as a guess from the statement:", "its input is a guess from the statement")
        }
        Some(SpecSource::Samples) => {
            ("The input, as a guess from the samples:", "its input is a guess from the samples")
        }
        Some(_) => ("The input, as the spec has it:", "its input is that of the spec"),
    };
    let described = spec.iter().flat_map(|spec| {
        let lines = spec.text().lines().map(|line| format!("    {line}"));
        [String::new(), origin.into()].into_iter().chain(lines)
    });
    let heading = Vec::from_iter(described.map(|line| code::comment(skeleton, &line)));
    let text = skeleton.program(name, &heading, &clauses::walk(skeleton, name, spec.as_ref()));
    let shown = problem.name_of(&path);
    if write_unless_taken(&[(&path, text.as_bytes())])?.is_some() {
        return Err(Diagnostic::new(format!("{shown} is there already, so nothing was written"))
            .help("edit it, or remove it first"));
    }
    events.note(format!("{note}; finish it at each TODO"));
    let is_found = |problem: Problem| holder(&problem, role).is_some_and(|it| it.path == path);
    if !load(&overrides).is_ok_and(is_found) {
        let table = if matches!(role, ProgramRole::Checker | ProgramRole::Interactor) {
            "under [check] "
        } else {
            ""
        };
        let key = format!("{} = {:?}", role.title(), files::file_name(&path));
        let warning =
            Diagnostic::new(format!("this folder's layout does not make {shown} the {}", role.title()));
        events.warn(warning.help(format!("add `{key}` {table}in the blockhouse.toml beside it")));
    }
    Ok(WrittenSkeleton { path: shown, language: language.name.clone(), spec_source })
}

fn choose_language<'a>(problem: &'a Problem, name: &str) -> Result<(&'a Language, &'static Skeleton)> {
    let (languages, name) = (&problem.languages, name.to_lowercase());
    let named = languages.named(&name).or_else(|| languages.of_file(&PathBuf::from(format!("a.{name}"))));
    named.and_then(|language| Some((language, language.traits.skeleton?))).ok_or_else(|| {
        let able = languages.all().iter().filter(|language| language.traits.skeleton.is_some());
        Diagnostic::new(format!("there is no skeleton in `{name}`")).help(format!(
            "there are some in {}; it need not be the solution's language",
            list(able.map(|language| &language.name))
        ))
    })
}

/// The program that has the `role`.
fn holder(problem: &Problem, role: ProgramRole) -> Option<&Source> {
    match role {
        ProgramRole::Reference => problem.reference.as_ref(),
        ProgramRole::Generator => problem.inputs.generator.as_ref(),
        ProgramRole::Validator => problem.inputs.validators.first(),
        ProgramRole::Interactor => problem.checking.interactor.as_ref(),
        ProgramRole::Checker => problem.checking.checkers.iter().find_map(|checker| match checker {
            Checker::Program(source) => Some(source),
            Checker::Standard(_) => None,
        }),
    }
}

fn refuse_if_needless(problem: &Problem, role: ProgramRole) -> Result<()> {
    if let Some(other) = holder(problem, role) {
        let message = format!("{} is the {} already, so nothing was written", other.name, role.title());
        return Err(Diagnostic::new(message).help("edit it, or remove it first"));
    }
    let checking = &problem.checking;
    if role == ProgramRole::Checker && (checking.interactive.is_some() || checking.interactor.is_some()) {
        let help = match &checking.interactor {
            Some(interactor) => format!("reject what is wrong in {}", interactor.name).into(),
            None => problem.advise_new("", "interactor", ""),
        };
        let message =
            "the problem is interactive, so its interactor gives the verdict, and it needs no checker";
        return Err(Diagnostic::new(message).help(help));
    }
    if matches!(role, ProgramRole::Checker | ProgramRole::Interactor)
        && problem.checking.protocol == Protocol::Icpc
    {
        return Err(Diagnostic::new("the skeletons follow testlib's protocol, and this problem has ICPC's")
            .help(format!("write one by hand: {}", Protocol::Icpc.summary())));
    }
    Ok(())
}

/// `A_`, or nothing where the role's name alone will be found.
fn prefix(problem: &Problem, role: ProgramRole, is_named: bool) -> String {
    let is_looked_for = match role {
        ProgramRole::Checker => problem.checking.any_answer && problem.inputs.statement.is_some(),
        ProgramRole::Interactor => problem.checking.missing_interactor().is_some(),
        _ => true,
    };
    // Other problems may yet join one that is named by its stem.
    let may_share = is_named && problem.folder == problem.root;
    let sources = problem.solutions.iter().map(|solution| &solution.source.path);
    let own = sources
        .filter(|path| path.parent() == Some(&problem.folder) && problem.languages.of_file(path).is_some())
        .map(|it| stem_of(it))
        .next();
    let stem = problem.stem.clone().or(own.filter(|_| may_share || !is_looked_for));
    stem.map(|stem| stem + "_").unwrap_or_default()
}

/// The user's spec, or else a guess that fits.
fn spec_of(problem: &Problem) -> Result<Option<(Spec, SpecSource)>> {
    let guessed = || {
        let guess = guess::spec(problem).ok().filter(|guess| guess.fits)?;
        Some((guess.spec, if guess.from_statement { SpecSource::Statement } else { SpecSource::Samples }))
    };
    Ok(search::load_spec(problem, None)?.map(|spec| (spec, SpecSource::Spec)).or_else(guessed))
}
