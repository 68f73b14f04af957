//! What it takes for a port to behave as its original does: the same ending, output and files.

use std::collections::BTreeSet;

use crate::content::Content;
use crate::diagnostic::{Context, Result};
use crate::diff::{self, Difference, Rule};
use crate::exec::{Execution, Exit};
use crate::judge::Judgement;
use crate::language::{Traits, read_crash};
use crate::verdict::Verdict;

/// How a run ended, as far as a port must match it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Status(i32),
    Crash,
}

impl Ending {
    pub fn of(judgement: &Judgement) -> Self {
        let Execution { exit, stderr, .. } = &judgement.run;
        let has_report = || read_crash(&Traits::NONE, stderr).is_some_and(|crash| crash.is_certain);
        match *exit {
            _ if judgement.verdict != Verdict::Re => Self::Status(0),
            Exit::Code(code) if !has_report() => Self::Status(code),
            _ => Self::Crash,
        }
    }

    fn words(self) -> String {
        match self {
            Self::Status(code) => format!("exits with status {code}"),
            Self::Crash => "crashes".into(),
        }
    }
}

/// A file that a port leaves in another state than its original does.
pub struct FileDifference {
    pub name: String,
    pub message: String,
    /// The original's and the port's, and where they part, if both wrote it.
    pub texts: Option<(Content, Content, Difference)>,
}

/// The verdict on the run of a `port`, which has been compared with the `original`'s output if that ended well.
pub fn held_to(original: &Judgement, port: Judgement, rule: &Rule) -> Result<Judgement> {
    let (wanted, ending) = (Ending::of(original), Ending::of(&port));
    let is_compared = original.verdict == Verdict::Ac;
    let cause = port.refusal.as_ref().map(|refusal| format!("; {refusal}")).unwrap_or_default();
    let endings = || format!("it {}, but the original {}{cause}", ending.words(), wanted.words());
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
        _ => match file_difference(original, &port, rule)? {
            Some(file) => (Verdict::Wa, file.message, None),
            None => (Verdict::Ac, String::new(), None),
        },
    };
    Ok(Judgement { verdict, message, difference, ..port })
}

pub fn output_difference(one: &Judgement, other: &Judgement, rule: &Rule) -> Result<Option<Difference>> {
    diff::compare(&one.run.stdout, &other.run.stdout, rule).to("compare the outputs")
}

/// The first, by name.
pub fn file_difference(
    original: &Judgement,
    port: &Judgement,
    rule: &Rule,
) -> Result<Option<FileDifference>> {
    let deed = |change: Option<&Option<Content>>| match change {
        Some(Some(_)) => "writes",
        Some(None) => "removes",
        None => "does not touch",
    };
    for name in BTreeSet::from_iter(original.changed_files.keys().chain(port.changed_files.keys())) {
        let (message, texts) = match (original.changed_files.get(name), port.changed_files.get(name)) {
            (Some(None), Some(None)) => continue,
            (Some(Some(wanted)), Some(Some(written))) => {
                let Some(difference) = diff::compare(wanted, written, rule).to("compare the files")? else {
                    continue;
                };
                (
                    format!("{name}: {}", difference.message),
                    Some((wanted.clone(), written.clone(), difference)),
                )
            }
            (wanted, done) => {
                (format!("it {} {name}, but the original {} it", deed(done), deed(wanted)), None)
            }
        };
        return Ok(Some(FileDifference { name: name.clone(), message, texts }));
    }
    Ok(None)
}

/// Whether a run printed or wrote anything that a port is held to.
pub fn has_output(run: &Judgement) -> bool {
    Ending::of(run) != Ending::Crash && !(run.run.stdout.is_empty() && run.changed_files.is_empty())
}
