//! The report of `cases audit`: each input that the cases lack, with the edits that only it catches.

use super::explain::edit;
use super::style::{BAD, BOLD, DIM, DOUBT, GOOD, clip, paint};
use super::{Verbosity, View, card};
use crate::audit::{Audit, KillingInput, Mutant};
use crate::text::escape;
use crate::units::{count, number};

/// The most that are shown without `-v`.
const INPUTS: usize = 5;
const EDITS: usize = 2;
const CASES: usize = 12;
const INPUT_LINES: usize = 12;

pub fn report(audit: &Audit, view: &View) -> String {
    let is_verbose = view.verbosity == Verbosity::Verbose;
    let most = |usual: usize| if is_verbose { usize::MAX } else { usual };
    if view.verbosity == Verbosity::Quiet {
        return summary(audit);
    }
    let mut text = String::new();
    for (index, killing_input) in audit.killing_inputs.iter().enumerate().take(most(INPUTS)) {
        let missed: Vec<&Mutant> =
            audit.missed.iter().filter(|mutant| mutant.killing_input == Some(index)).collect();
        let heading = format!("the cases miss {} to {}", count(missed.len(), "edit"), escape(&audit.file));
        text += &format!(
            "{}{}\n",
            paint(BOLD, heading),
            if missed.len() > most(EDITS) { ", such as" } else { "" }
        );
        text.extend(
            missed
                .iter()
                .take(most(EDITS))
                .map(|mutant| edit(mutant.line, &mutant.before, &mutant.after, view)),
        );
        text += &input(killing_input, view);
    }
    if audit.killing_inputs.len() > most(INPUTS) {
        text +=
            &format!("and {}; -v shows all\n\n", count(audit.killing_inputs.len() - INPUTS, "more input"));
    }
    if is_verbose && !audit.undecided.is_empty() {
        text += &format!("{}\n", paint(BOLD, "no input was found that exposes these"));
        text.extend(
            audit.undecided.iter().map(|mutant| edit(mutant.line, &mutant.before, &mutant.after, view)),
        );
        text += "\n";
    }
    if !audit.redundant.is_empty() && audit.total() > 0 {
        let names = audit
            .redundant
            .iter()
            .take(most(CASES))
            .map(|name| format!("  {}\n", clip(&escape(name), view.width - 2)));
        let (few, all) = (number(audit.redundant.len()), count(audit.cases, "case"));
        text += &format!("{few} of {all} catch nothing that others don't; any one of them could go:\n");
        text.extend(names);
        text.extend(
            (audit.redundant.len() > most(CASES))
                .then(|| format!("  and {} more\n", number(audit.redundant.len() - CASES))),
        );
        text += "\n";
    }
    text + &summary(audit) + &advice(audit, view)
}

fn input(killing_input: &KillingInput, view: &View) -> String {
    let mut text = card::input("caught by", &killing_input.input, INPUT_LINES, view.width);
    text.extend(killing_input.saved.iter().map(|saved| card::advice("saved", saved)));
    text + "\n"
}

fn summary(audit: &Audit) -> String {
    let missed = paint(
        if audit.missed.is_empty() { GOOD } else { BAD.bold() },
        format!("{} missed", number(audit.missed.len())),
    );
    let (edits, caught, undecided) =
        (count(audit.total(), "edit"), number(audit.caught), number(audit.undecided.len()));
    let mut text =
        format!("{edits} to {}: {caught} caught, {missed}, {undecided} undecided", escape(&audit.file));
    if audit.untried > 0 {
        text += &paint(DOUBT, format!("; {} more need a longer --for", number(audit.untried)));
    }
    format!("{text} {}\n", paint(DIM, format!("(--seed {})", audit.seed)))
}

fn advice(audit: &Audit, view: &View) -> String {
    let is_saved = audit.killing_inputs.iter().all(|killing_input| killing_input.saved.is_some());
    let lines = [
        (
            !audit.has_inputs,
            "hint",
            "with no spec and no generator, no edit can be shown to be missed".into(),
        ),
        (
            audit.is_guessed,
            "unchecked",
            "the spec is a guess, so check these inputs against the statement".into(),
        ),
        (!is_saved, "next", view.command(&["cases", "audit", "--save", "--seed", &audit.seed.to_string()])),
    ];
    lines
        .iter()
        .filter(|line| line.0)
        .map(|(_, kind, text): &(_, _, String)| card::advice(kind, text))
        .collect()
}
