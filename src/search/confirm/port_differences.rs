//! What it takes for a port to behave as its original does: the same ending, output and files, and perhaps error output.

use std::collections::BTreeSet;

use crate::case_input::CaseInput;
use crate::content::Content;
use crate::diagnostic::{Context, Result};
use crate::diff::{self, Difference, Rule};
use crate::judge::{Ending, Expected, Judgement, Mismatch};
use crate::problem::{RequiredExit, RequiredStderr, StderrRule};
use crate::verdict::Verdict;

fn words(ending: Ending) -> String {
    match ending {
        Ending::Status(code) => format!("exits with status {code}"),
        Ending::Crash => "crashes".into(),
    }
}

/// The verdict on the run of a `port`, which has been compared with the `original`'s output if that ended well.
pub fn held_to(original: &Judgement, port: Judgement, rule: &Rule, stderr: StderrRule) -> Result<Judgement> {
    let (wanted, ending) = (original.ending(), port.ending());
    let is_compared = original.verdict == Verdict::Ac;
    let cause = port.refusal.as_ref().map(|refusal| format!("; {refusal}")).unwrap_or_default();
    let endings = || format!("it {}, but the original {}{cause}", words(ending), words(wanted));
    let (verdict, message, difference) = match (wanted, ending) {
        // Output that a crash cut short does not count.
        (Ending::Crash, Ending::Crash) => (Verdict::Ac, String::new(), None),
        (_, Ending::Crash) if is_compared => return Ok(port),
        (_, Ending::Crash) => (Verdict::Re, endings(), None),
        _ if wanted != ending => (Verdict::Wa, endings(), None),
        _ if is_compared && port.verdict != Verdict::Ac => return Ok(port),
        _ if !is_compared && let Some(difference) = output_difference(original, &port, rule)? => {
            (Verdict::Wa, difference.message.clone(), Some(difference))
        }
        _ if (original.verdict == Verdict::Wa) != (port.verdict == Verdict::Wa) => {
            (Verdict::Wa, "the interactor accepts only one of the two".into(), None)
        }
        _ => {
            let mismatch = mismatch(original, &port, rule, stderr)?.map(Box::new);
            let port = Judgement { verdict: Verdict::Ac, message: String::new(), difference: None, ..port };
            return Ok(port.with_mismatch(mismatch));
        }
    };
    Ok(Judgement { verdict, message, difference, ..port })
}

pub fn output_difference(one: &Judgement, other: &Judgement, rule: &Rule) -> Result<Option<Difference>> {
    diff::compare(&one.run.stdout, &other.run.stdout, rule).to("compare the outputs")
}

/// The first file by name that the two leave in different states, or else their error output.
pub fn mismatch(
    original: &Judgement,
    port: &Judgement,
    rule: &Rule,
    stderr: StderrRule,
) -> Result<Option<Mismatch>> {
    match file_mismatches(original, port, rule)?.into_iter().next() {
        None => stderr_mismatch(original, port, rule, stderr),
        first => Ok(first),
    }
}

pub fn file_mismatches(original: &Judgement, port: &Judgement, rule: &Rule) -> Result<Vec<Mismatch>> {
    let mut mismatches = Vec::new();
    let deed = |change: Option<&Option<Content>>| match change {
        Some(Some(_)) => "writes",
        Some(None) => "removes",
        None => "does not touch",
    };
    for name in BTreeSet::from_iter(original.changed_files.keys().chain(port.changed_files.keys())) {
        let mismatch = match (original.changed_files.get(name), port.changed_files.get(name)) {
            (Some(None), Some(None)) => None,
            (Some(Some(wanted)), Some(Some(written))) => Mismatch::of(name, wanted, written, rule)?,
            (wanted, done) => Some(Mismatch::new(
                name,
                format!("it {} {name}, but the original {} it", deed(done), deed(wanted)),
            )),
        };
        mismatches.extend(mismatch);
    }
    Ok(mismatches)
}

pub fn stderr_mismatch(
    original: &Judgement,
    port: &Judgement,
    rule: &Rule,
    stderr: StderrRule,
) -> Result<Option<Mismatch>> {
    let (wanted, said) = (&original.run.stderr, &port.run.stderr);
    match stderr {
        StderrRule::Exact => Mismatch::of("stderr", &wanted.clone().into(), &said.clone().into(), rule),
        StderrRule::Presence if wanted.is_empty() != said.is_empty() => {
            let [own, other] =
                [said, wanted].map(|text| if text.is_empty() { "nothing" } else { "a message" });
            Ok(Some(Mismatch::new("stderr", format!("it prints {own} on stderr, but the original {other}"))))
        }
        _ => Ok(None),
    }
}

/// What a case must expect, so that any program is held to the `original`'s run on `input` where `port` was.
pub fn expected(input: &CaseInput, original: &Judgement, port: &Judgement, stderr: StderrRule) -> Expected {
    let Ending::Status(code) = original.ending() else {
        return Expected { exit: Some(RequiredExit::Crash), ..Expected::default() };
    };
    let untouched = port.changed_files.keys().map(|name| (name.clone(), input.files.get(name).cloned()));
    let said = &original.run.stderr;
    Expected {
        exit: code.try_into().ok().map(RequiredExit::Code),
        stderr: match (stderr, str::from_utf8(said)) {
            (StderrRule::Ignore, _) => None,
            (StderrRule::Exact, Ok(text)) => Some(RequiredStderr::Text(text.into())),
            _ => Some(RequiredStderr::Present(!said.is_empty())),
        },
        files: untouched.chain(original.changed_files.clone()).collect(),
    }
}

/// Whether a run printed or wrote anything that a port is held to.
pub fn has_output(run: &Judgement, stderr: StderrRule) -> bool {
    let has_message = stderr != StderrRule::Ignore && !run.run.stderr.is_empty();
    run.ending() != Ending::Crash
        && (has_message || !run.run.stdout.is_empty() || !run.changed_files.is_empty())
}
