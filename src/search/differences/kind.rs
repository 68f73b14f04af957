//! What makes two differences one kind: how each program ended, what differs, and which options that takes.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::content::Content;
use crate::diagnostic::{Context, Result};
use crate::diff::{self, Mode, Rule};
use crate::exec::Exit;
use crate::judge::{Ending, Judgement};
use crate::problem::StderrRule;
use crate::search::confirm::port_differences::{file_mismatches, stderr_mismatch};
use crate::search::failure::Failure;
use crate::verdict::Verdict;

/// A program that numbers its files would otherwise have a kind for each count of them.
const MOST_FILES: usize = 3;

/// Stands for the files that only an argument names, since a spec may draw those names at random.
pub const NAMED_BY_ARGUMENT: &str = "*";

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct DifferenceKind {
    /// Those without which it does not show, by name and in order of that. One that must be given twice is here twice.
    pub options: Vec<String>,
    #[serde(flatten)]
    pub symptom: Symptom,
    /// It was seen in an input of several tests.
    pub packed: bool,
}

/// What one run of each program shows.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Symptom {
    pub original_exit: RunEnd,
    pub exit: RunEnd,
    /// These two are empty unless both programs exit with one status.
    pub streams: Vec<DifferingStream>,
    pub files: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RunEnd {
    Crash,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    #[serde(untagged)]
    Status(i32),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DifferingStream {
    Stdout,
    /// In nothing but its spaces and line breaks.
    StdoutBlanks,
    Stderr,
}

impl RunEnd {
    /// A port's verdict says how it compares, so that is no guide to its status.
    pub fn of(run: &Judgement) -> Self {
        match (run.verdict, run.run.exit) {
            (Verdict::Tle, _) => Self::TimeLimit,
            (Verdict::Mle, _) => Self::MemoryLimit,
            (Verdict::Ole, _) => Self::OutputLimit,
            (_, Exit::Code(0)) => Self::Status(0),
            _ => match (Judgement { verdict: Verdict::Re, ..run.clone() }).ending() {
                Ending::Status(code) => Self::Status(code),
                Ending::Crash => Self::Crash,
            },
        }
    }
}

impl DifferingStream {
    /// For an `output` that is not the `original` one by the `rule`.
    pub fn of_output(original: &Content, output: &Content, rule: &Rule) -> Result<Self> {
        let words = Rule { mode: Mode::Tokens, ..rule.clone() };
        let in_words = diff::compare(original, output, &words).to("compare the outputs")?;
        Ok(if in_words.is_some() { Self::Stdout } else { Self::StdoutBlanks })
    }
}

impl Symptom {
    /// All that differs counts, and not only the first thing, lest a known difference in the output hide one in a file.
    pub fn of(failure: &Failure, original: &Judgement, stderr: StderrRule) -> Result<Self> {
        let (port, rule, input) = (&failure.judgement, failure.case.rule, &failure.case.input);
        let (original_exit, exit) = (RunEnd::of(original), RunEnd::of(port));
        let (mut streams, mut files) = (Vec::new(), BTreeSet::new());
        if original_exit == exit {
            if port.mismatch.is_none() {
                streams.push(DifferingStream::of_output(&original.run.stdout, &port.run.stdout, rule)?);
            }
            streams.extend(stderr_mismatch(original, port, rule, stderr)?.map(|_| DifferingStream::Stderr));
            for name in file_mismatches(original, port, rule)?.into_iter().map(|it| it.name) {
                let is_named = input.mentions(name.trim_end_matches('/')) && !input.files.contains_key(&name);
                files.insert(if is_named { NAMED_BY_ARGUMENT.into() } else { name });
            }
        }
        Ok(Self { original_exit, exit, streams, files: files.into_iter().take(MOST_FILES).collect() })
    }
}

/// The name of the option that `arg` looks like, without a value that is joined to it.
pub fn option_name(arg: &str) -> Option<&str> {
    let word = arg.trim_start_matches('-');
    let dashes = arg.len() - word.len();
    let ends = |it: char| if dashes == 1 { !it.is_ascii_alphabetic() } else { it == '=' };
    let is_option = (1..=2).contains(&dashes) && word.starts_with(|it: char| it.is_ascii_alphabetic());
    is_option.then(|| &arg[..dashes + word.find(ends).unwrap_or(word.len())])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_option_is_named_without_its_value() {
        let table =
            [("-r", "-r"), ("-rn", "-rn"), ("-k2,3", "-k"), ("-d,", "-d"), ("--max-len=5", "--max-len")];
        for (arg, name) in table {
            assert_eq!(option_name(arg), Some(name));
        }
        for arg in ["", "-", "--", "-5", "-.5", "---a", "a-b", "-é"] {
            assert_eq!(option_name(arg), None, "{arg}");
        }
    }
}
