//! What `try` shows around a program's own output.

use std::path::Path;

use super::style::{self, BOLD, DIM, paint};
use super::{Verbosity, View, argument, card};
use crate::exec::Stream;
use crate::language::Source;
use crate::sys::Slashed;
use crate::text::escape;
use crate::units::{self};
use crate::verdict::Verdict;
use crate::workflows::try_once::{ShownRun, TryResult};

/// Labels the lines of a talk, and keeps track of a line that is left open.
pub struct Echo {
    /// The output appears among the rest.
    is_terminal: bool,
    is_talk: bool,
    open: Option<Stream>,
}

impl Echo {
    pub fn new(is_terminal: bool, is_talk: bool) -> Self {
        Self { is_terminal, is_talk, open: None }
    }

    /// `bytes` in pieces, each after what goes to stderr before it.
    pub fn pieces<'b>(&mut self, stream: Stream, bytes: &'b [u8]) -> Vec<(String, &'b [u8])> {
        if stream == Stream::Output && !self.is_terminal {
            return vec![(String::new(), bytes)];
        }
        let name = match stream {
            Stream::Output => "solution │ ",
            Stream::Errors => "stderr ┆ ",
            Stream::InteractorOutput => "interactor │ ",
            Stream::InteractorErrors => "interactor ┆ ",
        };
        let is_talk = self.is_talk;
        let label = |piece: &'b [u8]| {
            let mut before = String::new();
            if is_talk && self.open != Some(stream) {
                before = self.end().to_owned() + &paint(DIM, format!("{name:>13}"));
            }
            self.open = (!piece.ends_with(b"\n")).then_some(stream);
            (before, piece)
        };
        bytes.split_inclusive(|byte| is_talk && *byte == b'\n').map(label).collect()
    }

    /// What brings the cursor to the start of a line.
    pub fn end(&mut self) -> &'static str {
        if self.open.take().is_some() { "\n" } else { "" }
    }
}

/// `input` is as the command line named it.
pub fn report(result: &TryResult, input: Option<&Path>, view: &View) -> String {
    let (verdict, name) = (result.verdict(), paint(BOLD, escape(&result.source.name)));
    let mark = style::mark(verdict);
    let run = match &result.run {
        Ok(run) => run,
        Err(unbuilt) => {
            let mut text = format!("{mark} {name}: {}\n  {}\n", verdict.words(), escape(&unbuilt.message));
            if unbuilt.log.lines().count() > 1 {
                text += &card::compiler(&unbuilt.log, 30, view.width);
            }
            return text;
        }
    };
    let judgement = &run.judgement;
    // Nothing is called accepted that was held to no answer.
    let mark = if verdict == Verdict::Ac && !run.is_checked { paint(BOLD, "done") } else { mark };
    let on = run.case.map(|case| format!(" on {}", escape(&case.name))).unwrap_or_default();
    let figures = format!("{}  {}", units::duration(judgement.run.cpu), judgement.run.memory);
    let mut text = format!("{mark} {name}{on}  {figures}\n");
    if verdict == Verdict::Ac {
        return text;
    }
    text += &format!("  {}\n", escape(&judgement.message));
    if view.verbosity == Verbosity::Quiet {
        return text;
    }
    text.extend(run.excerpt.as_ref().map(|excerpt| card::difference(excerpt, &run.judgement)));
    if judgement.transcript.is_none() && judgement.remarks.trim().contains('\n') {
        text += &card::end("the checker says", judgement.remarks.as_bytes(), 6, view.width);
    }
    text.extend(judgement.hints.iter().map(|hint| card::advice("hint", hint)));
    text.extend(run.kept.iter().map(|kept| card::advice("kept", &kept.slashed())));
    text.extend(next_step(result.source, run, input, view).map(|next| card::advice("next", &next)));
    text
}

fn next_step(source: &Source, run: &ShownRun, input: Option<&Path>, view: &View) -> Option<String> {
    let flag = match run.judgement.verdict {
        _ if !source.traits().runtime.is_native => return None,
        Verdict::Re | Verdict::Wa if !view.is_debug() => "--debug",
        Verdict::Re if run.judgement.transcript.is_none() => "--gdb",
        _ => return None,
    };
    let input = run.kept.as_deref().or(input.filter(|input| *input != "-"))?;
    Some(view.command(&["try", &argument(&source.name), &argument(&input.slashed()), flag]))
}
