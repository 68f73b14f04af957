//! The reports of `cases list`, `add`, `validate` and `generate`.

use super::style::{BAD, BOLD, DIM, DOUBT, GOOD, counts, pad, paint, widest};
use crate::sys::Slashed;
use std::path::Path;

use super::{Verbosity, View, argument, card};
use crate::problem::{Case, Problem};
use crate::report::console::error_text;
use crate::text::escape;
use crate::units::count;
use crate::workflows::add_case::Added;
use crate::workflows::cases::{Validation, Written};

/// Several problems each get a heading.
pub fn list(problems: &[Problem]) -> String {
    let part = |problem: &Problem| {
        let name = escape(problem.name.as_deref().unwrap_or_default());
        let heading = format!("{}\n", paint(BOLD, format!("problem {name}")));
        let none = paint(DOUBT, "no cases") + "\n";
        match (problems.len(), &problem.cases[..]) {
            (1, cases) => table(cases) + "\n",
            (_, []) => heading + &none + "\n",
            (_, cases) => heading + &table(cases) + "\n",
        }
    };
    let total: usize = problems.iter().map(|problem| problem.cases.len()).sum();
    format!("{}{}\n", problems.iter().map(part).collect::<String>(), count(total, "case"))
}

fn table(cases: &[Case]) -> String {
    let names = widest(cases.iter().map(|case| &case.name));
    let inputs = widest(cases.iter().map(|case| &case.input.name));
    let line = |case: &Case| {
        let answer = match &case.answer {
            Some(answer) => paint(DIM, escape(&answer.name)),
            None if case.options.is_unit_test => paint(DIM, if case.hidden { "hidden test" } else { "test" }),
            None => paint(DOUBT, "no answer"),
        };
        format!(
            "{}  {}  {answer}\n",
            pad(&escape(&case.name), names),
            paint(DIM, pad(&escape(&case.input.name), inputs))
        )
    };
    cases.iter().map(line).collect()
}

/// So many faults are shown in full, unless all is asked for.
const MOST_FAULTS: usize = 10;

pub fn validated(results: &[(&Case, Validation)], view: &View) -> String {
    let most = match view.verbosity {
        Verbosity::Quiet => 0,
        Verbosity::Normal => MOST_FAULTS,
        Verbosity::Verbose => usize::MAX,
    };
    let faults = results.iter().filter_map(|(_, result)| result.as_ref().map_or_else(Some, Option::as_ref));
    let shown = |(index, fault)| match index < most {
        true => error_text(fault, view) + "\n\n",
        false => escape(fault.to_string()) + "\n",
    };
    let tally = |wanted: fn(&Validation) -> bool| results.iter().filter(|(_, result)| wanted(result)).count();
    let (invalid, unchecked) = (tally(|result| matches!(result, Ok(Some(_)))), tally(Result::is_err));
    let mut parts =
        vec![paint(GOOD, format!("{} valid", count(results.len() - invalid - unchecked, "case")))];
    parts.extend(counts(&[(invalid, "invalid", BAD.bold()), (unchecked, "not checked", DOUBT.bold())]));
    format!("{}{}\n", faults.enumerate().map(shown).collect::<String>(), parts.join(", "))
}

pub fn generated(written: &[Written], seed: u64, view: &View) -> String {
    let line =
        |case: &Written| format!("{}  {}\n", escape(&case.input), paint(DIM, format!("{:>9}", case.size)));
    let lines: String = written.iter().filter(|_| view.verbosity > Verbosity::Quiet).map(line).collect();
    format!("{lines}{} written {}\n", count(written.len(), "case"), paint(DIM, format!("(--seed {seed})")))
}

/// `solution` is as the command line named it.
pub fn added(added: &Added, solution: Option<&Path>, view: &View) -> String {
    let answer = match (&added.answer, &added.answered_by) {
        (Some(answer), Some(reference)) => format!(" and {answer}, the answer of {reference}"),
        (Some(answer), None) => format!(" and {answer}"),
        (None, _) => ", with no answer".into(),
    };
    let solution = solution.map(|solution| argument(&solution.slashed()));
    let next = match (&solution, &added.answer) {
        (Some(solution), None) => view.command(&["try", solution, &argument(&added.input)]),
        _ => view.command(&["run"].into_iter().chain(solution.as_deref()).collect::<Vec<_>>()),
    };
    let mut text = escape(format!("wrote {}{answer}", added.input)) + "\n";
    let hint = |path| card::advice("hint", &format!("`run` cannot judge it until its answer is in {path}"));
    text.extend(added.missing.iter().map(hint));
    text + &card::advice("next", &next)
}
