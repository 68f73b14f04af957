//! Builds a `Problem`: what its format describes, then the config over that, then the flags over both.

mod abandon;
mod exercises;
mod groups;
mod statement;
#[cfg(test)]
pub mod tests;

use std::path::{Path, PathBuf};

use self::abandon::abandon_on;
use crate::config::{Config, Exercise, Named};
use crate::diagnostic::{Advice, Context, Diagnostic, Result};
use crate::diff::{Rule, Tolerance};
use crate::formats::description::{CaseSet, Description};
use crate::formats::plain::{self, Member, Role, Survey};
use crate::formats::{icpc, library_checker, polygon};
use crate::interrupt::Interrupt;
use crate::language::{Languages, Source};
use crate::problem::{
    Case, Checker, Checking, Inputs, Limits, Messages, NamedFiles, Naming, Overrides, Parts, Pattern,
    Problem, Protocol, Root, Searched,
};
use crate::units::list;

impl Problem {
    /// The one problem that `folder` holds, or that the solutions in `overrides` belong to.
    pub fn load(folder: &Path, overrides: &Overrides) -> Result<Self> {
        Self::only(Self::load_all(folder, overrides)?, None)
    }

    /// The problems of the solutions in `overrides`, or else all in `folder`; there is at least one.
    /// Finding no cases or no solutions is no error here, since not every command needs them.
    pub fn load_all(folder: &Path, overrides: &Overrides) -> Result<Vec<Self>> {
        let (path, config, languages) =
            open(folder, overrides.user_config.as_deref(), overrides.exercise.as_ref())?;
        let root = Root::new(&path, &languages);
        let is_assignment = overrides.exercise.is_none() && overrides.cases.is_none();
        if is_assignment && exercises::are_apart(&path, &config.assignment.exercises) {
            return load_exercises(root, &config.assignment.exercises, overrides);
        }
        let mut messages = Messages::default();
        let members = if package_reader(&path).is_some() || !config.groups.is_empty() {
            vec![Member::whole(root, Survey::default(), &overrides.solutions)]
        } else {
            plain::members(root, overrides, &mut messages)?
        };
        let load = |member: &Member| {
            let messages = std::mem::take(&mut messages);
            let root = Root { path: &member.folder, ..root };
            let Some(home) = member.configured().filter(|home| *home != path) else {
                return load_member(root, member, (&path, &config), overrides, messages);
            };
            let in_home = |error: Diagnostic| Diagnostic {
                message: format!("in {}/: {}", root.name_of(home), error.message),
                ..error
            };
            let (_, config, languages) =
                open(home, overrides.user_config.as_deref(), None).map_err(in_home)?;
            load_member(Root { languages: &languages, ..root }, member, (home, &config), overrides, messages)
        };
        members.iter().map(load).collect()
    }

    /// The one of `problems`, or an error that says how to choose one, for that `command` if it takes a solution.
    pub fn only(problems: Vec<Self>, command: Option<&str>) -> Result<Self> {
        let [problem] = <[Self; 1]>::try_from(problems).map_err(|problems| {
            let names: Vec<&str> = problems.iter().filter_map(|problem| problem.name.as_deref()).collect();
            let help = match command.zip(names.first()) {
                Some((command, first)) => {
                    Advice::with_command("name one, as in `", command.split(' ').chain([*first]), "`")
                }
                None => "choose one's folder with -C, or name the cases with --cases".into(),
            };
            Diagnostic::new(format!("there are several problems here: {}", list(names))).help(help)
        })?;
        Ok(problem)
    }

    /// As `load_all`, but a Ctrl-C ends the wait at once, however large the problems or slow their disk.
    pub fn load_all_unless_interrupted(
        folder: PathBuf,
        overrides: Overrides,
        interrupt: &Interrupt,
    ) -> Result<Vec<Self>> {
        abandon_on(|| interrupt.check(), move || Self::load_all(&folder, &overrides))?
    }

    /// As `load`, but a Ctrl-C ends the wait at once, however large the problem or slow its disk.
    pub fn load_unless_interrupted(
        folder: PathBuf,
        overrides: Overrides,
        interrupt: &Interrupt,
    ) -> Result<Self> {
        abandon_on(|| interrupt.check(), move || Self::load(&folder, &overrides))?
    }

    /// Only the config's languages, for a command that works in any folder.
    pub fn languages_only(folder: &Path, user_config: Option<&Path>) -> Result<Self> {
        let (root, _, languages) = open(folder, user_config, None)?;
        Ok(build(Root::new(&root, &languages), Description::default(), None, Vec::new(), Messages::default()))
    }
}

/// A problem for each of the exercises `all` that has a program, of those that are named or else of those in `top`.
fn load_exercises(top: Root, all: &[Exercise], overrides: &Overrides) -> Result<Vec<Problem>> {
    let shares = exercises::of_named(top, all, &overrides.solutions)?;
    let (mut problems, mut notes) = (Vec::new(), Vec::new());
    for (index, (exercise, share)) in all.iter().zip(shares).enumerate() {
        if share.is_empty() && !overrides.solutions.is_empty() {
            continue;
        }
        let within = (top.path.to_owned(), exercise.name.clone());
        let (folder, config, languages) =
            open(&top.join(&exercise.problem), overrides.user_config.as_deref(), Some(&within))?;
        let (top, root) = (
            Root { languages: &languages, ..top },
            Root { path: &folder, base: top.path, languages: &languages },
        );
        let mut named: Vec<PathBuf> = share.iter().flatten().cloned().collect();
        if named.is_empty() {
            named = exercises::files_for(top, all, index, &config.submission.resolve(&folder, &languages)?);
            named.extend(Some(folder.join("solutions")).filter(|own| !named.is_empty() && own.is_dir()));
        }
        let is_package = package_reader(&folder).is_some();
        let root = if is_package { Root { base: &folder, ..root } } else { root };
        let survey = if is_package || !config.groups.is_empty() { None } else { Survey::of(root).ok() };
        let mut member = Member::whole(root, survey.unwrap_or_default(), &named);
        member.name = Some(exercise.name.clone());
        member.aliases.extend(share.contains(&None).then(|| exercise.name.clone().into()));
        let problem = load_member(root, &member, (&folder, &config), overrides, Messages::default())?;
        notes.extend(problem.solutions.is_empty().then(|| exercises::missing(exercise)));
        problems.push(problem);
    }
    if problems.len() > 1 {
        problems.retain(|problem| !problem.solutions.is_empty());
    }
    if problems.is_empty() {
        let names = list(all.iter().map(|exercise| &exercise.name));
        return Err(Diagnostic::new(format!("no file here is named for one of the exercises {names}"))
            .help("name a program as its exercise is called, or choose an exercise's folder with -C"));
    }
    problems[0].parts().messages.notes.append(&mut notes);
    Ok(problems)
}

/// `config` lies in `home`.
fn load_member(
    root: Root,
    member: &Member,
    (home, config): (&Path, &Config),
    overrides: &Overrides,
    mut messages: Messages,
) -> Result<Problem> {
    let package =
        package_reader(root.base).map(|read| read(root, &member.named, &mut messages)).transpose()?;
    let is_package = package.is_some();
    let mut found = package.unwrap_or_default();
    let named = |program: &Option<Named>| chosen(&None, program, home, |path| root.source(path));
    let (reference, mut generator) = (named(&config.reference)?, named(&config.generator)?);
    let validator = named(&config.validator)?;
    let mut helper =
        |role, is_named: bool| if is_named { Ok(None) } else { member.helper(root, role, &mut messages) };
    let checker = helper(Role::Checker, overrides.checker.is_some() || config.checker.is_some())?;
    found.checking.checkers.extend(checker.map(Checker::Program));
    let interactor = helper(Role::Interactor, overrides.interactor.is_some() || config.interactor.is_some())?;
    found.checking.interactor = interactor.or(found.checking.interactor);
    if let Some(validator) = helper(Role::Validator, validator.is_some())?.or(validator) {
        found.validators = vec![validator];
    }
    choose_checkers(&mut found, root, (home, config), overrides)?;
    found.checking.is_official = is_package && overrides.checker.is_none() && config.checker.is_none();
    if is_package {
        found.solutions.reference = reference.or(found.solutions.reference);
    } else {
        let tools = found.checking.programs().chain(&found.validators).cloned().collect();
        let roles = plain::Roles { reference, generator, tools };
        (found.solutions, generator) = member.programs_in(root, roles, &mut messages)?;
    }
    match &overrides.cases {
        Some(named) => plain::named_cases(root, named, &mut found, &mut messages)?,
        None if is_package => plain::add_extra_cases(root, &mut found.cases, &found.options, &mut messages)?,
        None => member.cases_into(root, &mut found, &mut messages)?,
    }
    member.texts_into(root, &mut found);
    if let Some(statement) = &overrides.statement {
        found.texts.statement = Some(root.locate(statement)?);
    }
    found.package.additions.supplied = config.submission.resolve(home, root.languages)?;
    exercises::skip_starters(root, &mut found, &member.named, &mut messages);
    if !is_package {
        groups::hide_by_folder(&mut found.cases);
    }
    apply_settings(&mut found, config, overrides, &mut messages);
    statement::apply(root, &mut found, (config, overrides), is_package, &mut messages);
    if found.checking.any_answer && found.texts.statement.is_some() {
        found
            .checking
            .checkers
            .extend(member.spare(root, Role::Checker, &mut messages)?.map(Checker::Program));
        found.checking.any_answer = found.checking.compares();
    }
    if found.checking.missing_interactor().is_some() {
        found.checking.interactor = member.spare(root, Role::Interactor, &mut messages)?;
    }
    if found.checking.missing_interactor().is_some() {
        // Each holds one side of a talk, which a right program need not repeat.
        found.cases = CaseSet { cases: Vec::new(), errors: Vec::new(), points: None, ..found.cases };
    } else {
        groups::apply(&mut found.cases, &config.groups, &mut messages)?;
    }
    Ok(build(root, found, generator, member.aliases.clone(), messages))
}

/// The absolute path of a problem folder, its config and its languages.
fn open(
    folder: &Path,
    user_config: Option<&Path>,
    exercise: Option<&(PathBuf, String)>,
) -> Result<(PathBuf, Config, Languages)> {
    let root = folder.canonicalize().to_path("open the problem folder", folder)?;
    root.read_dir().to_path("open the problem folder", &root)?;
    let mut config = Config::read_within(&root, user_config, exercise)?;
    let languages = config.languages.take().unwrap_or_else(Languages::built_in);
    Ok((root, config, languages))
}

/// It is given the solutions that are named.
type Reader = fn(Root, &[PathBuf], &mut Messages) -> Result<Description>;

/// `None` if the folder is no package.
fn package_reader(folder: &Path) -> Option<Reader> {
    if polygon::is_package(folder) {
        Some(polygon::read)
    } else if icpc::is_package(folder) {
        Some(icpc::read)
    } else {
        library_checker::is_package(folder).then_some(library_checker::read)
    }
}

/// Takes the checker and the interactor that the flags or the config name, in place of a package's.
fn choose_checkers(
    found: &mut Description,
    root: Root,
    (home, config): (&Path, &Config),
    flags: &Overrides,
) -> Result<()> {
    let checker = chosen(&flags.checker, &config.checker, home, |path| root.checker(path))?;
    let interactor = chosen(&flags.interactor, &config.interactor, home, |path| root.source(path))?;
    if let Some(error) = found.checker_error.take().filter(|_| checker.is_none() && interactor.is_none()) {
        return Err(error);
    }
    let stated = found.checking.clone();
    found.checking = Checking {
        checkers: checker.map_or(stated.checkers.clone(), |checker| vec![checker]),
        interactor: interactor.or(stated.interactor),
        protocol: config.protocol.unwrap_or(stated.protocol),
        scale: config.scale.unwrap_or(stated.scale),
        exit: config.exit.unwrap_or(stated.exit),
        ..stated
    };
    // A package's arguments are for any ICPC validator, but for no testlib checker other than its own.
    let keeps_arguments = found.checking.protocol == stated.protocol
        && (stated.protocol == Protocol::Icpc || found.checking.checkers == stated.checkers);
    if !keeps_arguments {
        found.options.checker_args.clear();
        all_cases(found).for_each(|case| case.options.checker_args.clear());
    }
    Ok(())
}

/// The program that a flag names, or else a key of the config in `home`.
fn chosen<T>(
    flag: &Option<PathBuf>,
    key: &Option<Named>,
    home: &Path,
    find: impl FnOnce(&Path) -> Result<T>,
) -> Result<Option<T>> {
    match (flag, key) {
        (Some(path), _) => find(path).map(Some),
        (_, Some(named)) => named
            .resolve(|path| find(Some(&*home.join(path)).filter(|it| it.exists()).unwrap_or(path)))
            .map(Some),
        _ => Ok(None),
    }
}

/// Those that are judged, and those that only set the time limit.
fn all_cases(found: &mut Description) -> impl Iterator<Item = &mut Case> {
    let timed = found.package.timing.iter_mut().flat_map(|timing| &mut timing.cases);
    found.cases.cases.iter_mut().chain(timed)
}

fn apply_settings(found: &mut Description, config: &Config, flags: &Overrides, messages: &mut Messages) {
    found.limits = limits(found.limits.clone(), config, flags);
    found.rule = rule(found.rule.clone(), config, flags);
    let raw = flags.raw || config.raw;
    (found.raw, found.hash_seed) = (raw, flags.hash_seed);
    for case in all_cases(found) {
        case.options.rule = case.options.rule.take().map(|own| rule(own, config, flags));
        if raw {
            case.keep_raw();
        }
    }
    let loosened = flags.mode.is_some() || flags.tolerance.is_some() || flags.ignore_case;
    if loosened && !found.checking.checkers.is_empty() {
        messages
            .warnings
            .push(Diagnostic::new("--mode, --tolerance and --ignore-case have no effect on a checker"));
    }
    found.files = NamedFiles {
        input: config.input_file.clone().unwrap_or(found.files.input.take()),
        output: config.output_file.clone().unwrap_or(found.files.output.take()),
    };
    found.checking.any_answer &= flags.mode.or(config.mode).is_none();
    if let Some(is_interactive) = config.interactive {
        found.checking.interactive = is_interactive.then(|| "blockhouse.toml".into());
    }
}

fn limits(mut stated: Limits, config: &Config, flags: &Overrides) -> Limits {
    stated.state(config.time, config.memory, config.output);
    stated.state(flags.time, flags.memory, flags.output);
    Limits { total_time: config.total_time, stack: config.stack.unwrap_or(stated.stack), ..stated }
}

fn rule(stated: Rule, config: &Config, flags: &Overrides) -> Rule {
    let tolerance =
        flags.tolerance.or(config.tolerance).map(|error| Tolerance { absolute: error, relative: error });
    Rule {
        mode: flags.mode.or(config.mode).unwrap_or(stated.mode),
        tolerance: tolerance.or(stated.tolerance),
        ignore_case: flags.ignore_case || config.ignore_case.unwrap_or(stated.ignore_case),
        ignore_prompts: config.ignore_prompts,
        ..stated
    }
}

fn build(
    root: Root,
    found: Description,
    generator: Option<Source>,
    aliases: Vec<PathBuf>,
    messages: Messages,
) -> Problem {
    let Description {
        limits,
        rule,
        checking,
        options,
        files,
        raw,
        hash_seed,
        package,
        validators,
        cases,
        solutions,
        name,
        texts,
        ..
    } = found;
    let cases_folder = cases.folder.unwrap_or_else(|| root.join("cases"));
    let usual = [&cases_folder, &root.join("cases"), root.path].map(|folder| folder.join("input.spec"));
    let spec = texts.spec.or(usual.into_iter().find(|path| texts.new_spec.is_none() && path.is_file()));
    let usual = if cases_folder.is_dir() { &cases_folder } else { root.path }.join("input.spec");
    let (new_spec, statement) = (texts.new_spec.unwrap_or(usual), texts.statement);
    let usual = cases.pattern.unwrap_or_else(|| Pattern::with_prefix(""));
    Problem(std::sync::Arc::new(Parts {
        naming: Naming { usual, follows: cases.points.is_none() },
        name,
        aliases,
        root: root.base.to_owned(),
        languages: root.languages.clone(),
        limits,
        rule,
        checking,
        options,
        files,
        raw,
        hash_seed,
        solutions: solutions.solutions,
        reference: solutions.reference,
        cases: cases.cases,
        cases_folder,
        points: cases.points,
        inputs: Inputs { spec, new_spec, statement, generator, validators },
        package,
        messages: Messages { case_errors: cases.errors, ..messages },
        searched: Searched { cases: cases.searched, solutions: solutions.searched },
    }))
}
