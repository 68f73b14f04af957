//! Loads one problem, step by step: its package, its programs, its cases, its settings, its statement and its groups.

use std::path::PathBuf;

use super::{calls, groups, patterns, settings, statement, unit_tests};
use crate::config::Config;
use crate::diagnostic::Result;
use crate::formats::description::{CaseSet, Description};
use crate::formats::handout::HandoutFile;
use crate::formats::plain::{self, FoundProblem, ProgramRole};
use crate::formats::{classroom, package_reader};
use crate::language::{Form, Source, is_bundle};
use crate::problem::{
    CasePattern, Checker, Inputs, Messages, Naming, Overrides, Problem, ProblemData, Root, Searched, Solution,
};
use crate::sources::CodeFile;

pub fn load(
    root: Root,
    member: &FoundProblem,
    config: &Config,
    flags: &Overrides,
    mut said: Messages,
) -> Result<Problem> {
    let messages = &mut said;
    let package = package_reader(root.base).map(|read| read(root, &member.named, messages)).transpose()?;
    let is_package = package.is_some();
    let handed = HandoutFile::read(root.path)?.problem.map(|it| it.description(root)).transpose()?;
    // What a student adds to a handout must not change what `check` says.
    let (is_handout, is_graded) = (handed.is_some(), flags.is_graded || flags.exercise.is_some());
    let is_plain = !is_package && !is_handout;
    let mut found = package.or(handed).unwrap_or_default();
    if is_plain && config.user != Default::default() {
        (found.rule, found.checking.exit) = (config.user.rule.clone(), config.user.exit);
        messages.notes.push("took defaults from [check] in your own config".into());
    }
    let mut supplied = config.submission.resolve(&config.folder, root.languages)?;
    supplied.stem = supplied.stem.or(found.package.added.supplied.stem.take());
    found.package.added.supplied = supplied.clone();
    let root = Root { supplied: Some(&supplied), ..root };
    // A handout's checker is named by its config, and is still the one that its cases have arguments for.
    let handed = is_handout.then(|| std::mem::take(&mut found.cases.cases));
    take_tools(root, member, (config, flags), &mut found, messages)?;
    found.cases.cases.extend(handed.into_iter().flatten());
    found.checking.is_official = is_package && flags.checker.is_none() && config.checker.is_none();
    if !(is_package || is_handout && is_graded) {
        member.programs_into(root, &mut found, messages)?;
        settings::add_libraries(&mut found, root, config);
    }
    let autograding = match &flags.cases {
        Some(named) => classroom::is_named(named).then(|| root.locate(named)).transpose()?,
        None => {
            classroom::find(root).filter(|_| is_plain && member.stem().is_none() && supplied.tests.is_none())
        }
    };
    match &flags.cases {
        _ if supplied.tests.is_some() => {
            unit_tests::cases_into(root, (config, flags), is_handout, &mut found)?
        }
        Some(_) if autograding.is_some() => found.cases = CaseSet::default(),
        Some(named) => plain::named_cases(root, named, &mut found, messages)?,
        None if is_handout && is_graded => {}
        None if !is_plain => plain::add_extra_cases(root, &mut found.cases, &found.options, messages)?,
        None => member.cases_into(root, &mut found, messages)?,
    }
    member.texts_into(root, &mut found);
    if let Some(statement) = &flags.statement {
        found.texts.statement = Some(root.locate(statement)?);
    }
    autograding.map(|file| classroom::add(root, &file, &mut found, messages)).transpose()?;
    skip_starters(root, &mut found, &member.named, messages);
    if is_plain && !is_graded && member.named.is_empty() {
        skip_bundles(root, &mut found.solutions.solutions, messages);
    }
    if is_plain {
        groups::hide_by_folder(&mut found.cases);
    }
    settings::apply(&mut found, config, flags, messages);
    found.texts.statement.take_if(|_| is_handout && is_graded || supplied.tests.is_some());
    statement::apply(root, &mut found, (config, flags), !is_plain, messages);
    let checking = &mut found.checking;
    if checking.any_answer && found.texts.statement.is_some() {
        checking.checkers.extend(member.spare(root, ProgramRole::Checker, messages)?.map(Checker::Program));
        checking.any_answer = checking.compares();
    }
    if checking.missing_interactor().is_some() {
        checking.interactor = member.spare(root, ProgramRole::Interactor, messages)?;
    }
    if checking.missing_interactor().is_some() {
        // Each holds one side of a talk, which a right program need not repeat.
        found.cases = CaseSet { cases: Vec::new(), errors: Vec::new(), points: None, ..found.cases };
    } else {
        groups::apply(&mut found.cases, &config.groups, messages)?;
    }
    calls::apply(&mut found, config, flags, messages)?;
    let (raw, aliases) = (flags.raw || config.raw, member.aliases.clone());
    let mut data = finish(root, found, said);
    data.stem = member.stem().map(|stem| stem.name.clone());
    data.naming.folder_for_parts = (is_package && flags.cases.is_none()).then(|| root.join("cases"));
    let problem = Problem::new(ProblemData { raw, hash_seed: flags.hash_seed, aliases, ..data });
    patterns::check(&problem).map(|()| problem)
}

/// Takes the programs that have a role by a flag, by the config, or else by their names.
fn take_tools(
    root: Root,
    member: &FoundProblem,
    (config, flags): (&Config, &Overrides),
    found: &mut Description,
    messages: &mut Messages,
) -> Result<()> {
    let named = |key| config.chosen(&None, key, |path| root.source(path));
    found.solutions.reference = named(&config.reference)?.or(found.solutions.reference.take());
    found.generator = named(&config.generator)?;
    let validator = named(&config.validator)?;
    let mut helper =
        |role, is_named: bool| if is_named { Ok(None) } else { member.helper(root, role, messages) };
    let checker = helper(ProgramRole::Checker, flags.checker.is_some() || config.checker.is_some())?;
    found.checking.checkers.extend(checker.map(Checker::Program));
    let interactor =
        helper(ProgramRole::Interactor, flags.interactor.is_some() || config.interactor.is_some())?;
    found.checking.interactor = interactor.or(found.checking.interactor.take());
    if let Some(validator) = helper(ProgramRole::Validator, validator.is_some())?.or(validator) {
        found.validators = vec![validator];
    }
    settings::choose_checkers(found, root, config, flags)
}

/// Leaves out the solutions that are starter files as they were handed out, unless they are `named` or all there is.
fn skip_starters(root: Root, found: &mut Description, named: &[PathBuf], messages: &mut Messages) {
    let (supplied, solutions) = (&found.package.added.supplied, &mut found.solutions.solutions);
    let is_starter = |solution: &Solution| {
        let is_given =
            |path: &PathBuf| CodeFile::read(path, root.languages).is_some_and(|it| supplied.is_starter(&it));
        let Source { path, form: Form::Code { others, .. }, .. } = &solution.source else { return false };
        supplied.has_starter()
            && !named.iter().any(|it| root.base.join(it) == *path)
            && root.languages.files_of(&solution.source, root.base).iter().chain(others).all(is_given)
    };
    if !solutions.iter().all(is_starter) {
        let skipped = solutions.extract_if(.., |it| is_starter(it));
        messages.notes.extend(skipped.map(|it| format!("skipped {}: it is a starter file", it.source.name)));
    }
}

/// Leaves out the bundles that lie beside the sources, unless they are all there is.
fn skip_bundles(root: Root, solutions: &mut Vec<Solution>, messages: &mut Messages) {
    let is_copy = |Solution { source, .. }: &Solution| {
        matches!(source.form, Form::Code { .. })
            && !source.path.starts_with(root.join("solutions"))
            && is_bundle(&source.path)
    };
    if solutions.len() > 1 && !solutions.iter().all(is_copy) {
        for Solution { source, .. } in solutions.extract_if(.., |it| is_copy(it)) {
            messages.notes.retain(|note| !note.starts_with(&format!("took {} as a solution", source.name)));
            messages.notes.push(format!("skipped {}: it is a bundle", source.name));
        }
    }
}

/// What was `found`, with the usual places for what it leaves open.
pub fn finish(root: Root, found: Description, messages: Messages) -> ProblemData {
    let Description { cases, solutions, texts, generator, validators, .. } = found;
    let cases_folder = cases.folder.unwrap_or_else(|| root.join("cases"));
    let usual = [&cases_folder, &root.join("cases"), root.path].map(|folder| folder.join("input.spec"));
    let spec = texts.spec.or(usual.into_iter().find(|path| texts.new_spec.is_none() && path.is_file()));
    let usual = if cases_folder.is_dir() { &cases_folder } else { root.path }.join("input.spec");
    let (new_spec, statement) = (texts.new_spec.unwrap_or(usual), texts.statement);
    let usual = cases.pattern.unwrap_or_else(|| CasePattern::with_prefix(""));
    ProblemData {
        name: found.name,
        root: root.base.to_owned(),
        folder: root.path.to_owned(),
        stem: None,
        is_bundled: false,
        languages: match &found.package.added.supplied.tests {
            Some(tests) => root.languages.clone().linked(&tests.language, tests.framework, &tests.libraries),
            None => root.languages.clone(),
        },
        limits: found.limits,
        rule: found.rule,
        checking: found.checking,
        options: found.options,
        files: found.files,
        solutions: solutions.solutions,
        reference: solutions.reference,
        naming: Naming { usual, follows: cases.points.is_none(), folder_for_parts: None },
        cases: cases.cases,
        cases_folder,
        points: cases.points,
        inputs: Inputs { spec, new_spec, statement, generator, validators },
        package: found.package,
        messages: Messages { case_errors: cases.errors, ..messages },
        searched: Searched { cases: cases.searched, solutions: solutions.searched },
        raw: false,
        hash_seed: None,
        aliases: Vec::new(),
    }
}
