//! The config over what a format describes, and the flags over both.

use crate::config::Config;
use crate::diagnostic::{Diagnostic, Result};
use crate::diff::{Rule, Tolerance};
use crate::formats::description::Description;
use crate::problem::{Case, Checking, Limits, Messages, NamedFiles, Overrides, OwnRule, Protocol, Root};

/// Takes the checker and the interactor that the flags or the config name, in place of a package's.
pub fn choose_checkers(
    found: &mut Description,
    root: Root,
    config: &Config,
    flags: &Overrides,
) -> Result<()> {
    let checker = config.chosen(&flags.checker, &config.checker, |path| root.checker(path))?;
    let interactor = config.chosen(&flags.interactor, &config.interactor, |path| root.source(path))?;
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

/// A program that a `[[compare]]` table names finds that table's libraries in every command, and so does its counterpart.
pub fn add_libraries(found: &mut Description, root: Root, config: &Config) {
    let solutions = &mut found.solutions.solutions;
    for table in &config.compare {
        let paths =
            Vec::from_iter(table.ports.iter().chain([&table.original]).filter_map(|it| root.locate(it).ok()));
        let folders = Vec::from_iter(table.include.iter().filter_map(|it| root.locate(it).ok()));
        for solution in solutions.iter_mut().filter(|it| paths.contains(&it.source.path)) {
            solution.source.include.extend_from_slice(&folders);
            found.package.include.extend_from_slice(&folders);
        }
    }
}

/// Those that are judged, and those that only set the time limit.
fn all_cases(found: &mut Description) -> impl Iterator<Item = &mut Case> {
    let timed = found.package.timing.iter_mut().flat_map(|timing| &mut timing.cases);
    found.cases.cases.iter_mut().chain(timed)
}

/// Lays the config's and the flags' limits and rules over those that were `found`.
pub fn apply(found: &mut Description, config: &Config, flags: &Overrides, messages: &mut Messages) {
    found.limits = limits(found.limits.clone(), config, flags);
    found.rule = rule(found.rule.clone(), config, OwnRule::default(), flags);
    let usual = found.rule.clone();
    for case in all_cases(found) {
        let own = case.options.own_rule;
        let stated = case.options.rule.take().or_else(|| (own != OwnRule::default()).then(|| usual.clone()));
        case.options.rule = stated.map(|stated| rule(stated, config, own, flags));
        case.options.time.take_if(|_| flags.time.or(config.time).is_some());
        if flags.raw || config.raw {
            case.keep_raw();
        }
    }
    let loosened = flags.mode.is_some() || flags.tolerance.is_some() || flags.ignore_case;
    if loosened && !found.checking.checkers.is_empty() {
        messages
            .warnings
            .push(Diagnostic::new("--mode, --tolerance and --ignore-case have no effect on a checker"));
    }
    if found.rule.mode.searches() && flags.tolerance.or(config.tolerance).is_some() {
        let message = format!("a tolerance has no effect in the mode `{}`", found.rule.mode.name());
        messages
            .warnings
            .push(Diagnostic::new(message).help("leave the digits that may differ out of the answer"));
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

fn rule(stated: Rule, config: &Config, own: OwnRule, flags: &Overrides) -> Rule {
    let tolerance = flags
        .tolerance
        .or(own.tolerance)
        .or(config.tolerance)
        .map(|error| Tolerance { absolute: error, relative: error });
    Rule {
        mode: flags.mode.or(own.mode).or(config.mode).unwrap_or(stated.mode),
        tolerance: tolerance.or(stated.tolerance),
        ignore_case: flags.ignore_case
            || own.ignore_case.or(config.ignore_case).unwrap_or(stated.ignore_case),
        ignore_prompts: config.ignore_prompts.unwrap_or(stated.ignore_prompts),
        ..stated
    }
}
