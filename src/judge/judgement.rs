//! The verdict on one run, with what it rests on.

use super::expected::Mismatch;
use super::files::ChangedFiles;
use crate::content::Content;
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::diff::{self, Difference, Rule};
use crate::exec::{Execution, Exit, Stop, Transcript};
use crate::language::{Fault, Traits, read_crash};
use crate::problem::{Award, RequiredExit};
use crate::verdict::Verdict;

#[derive(Debug, Clone)]
pub struct Judgement {
    pub verdict: Verdict,
    /// Why, in plain words. Empty for AC.
    pub message: String,
    pub run: Execution,
    /// Where the output parts from the answer, if that is the reason.
    pub difference: Option<Difference>,
    /// The file or the error output that is the reason, if one is.
    pub mismatch: Option<Box<Mismatch>>,
    /// A checker's points, in place of all or nothing.
    pub award: Option<Award>,
    /// All that the checker or the interactor said. Like the transcript, it may give the answer away.
    pub remarks: String,
    /// What an ICPC validator wrote for the program's author.
    pub team_message: String,
    pub transcript: Option<Transcript>,
    pub hints: Vec<String>,
    /// All of them where ports are compared. Otherwise those that the case gives, names or expects.
    pub changed_files: ChangedFiles,
    /// It failed by how it ended, with an output that passes.
    pub is_output_right: bool,
    /// Its output is right but for what a file printed as a driver imported it.
    pub prints_on_import: bool,
    /// What the sandbox refused it, in words, if that may have changed what it did.
    pub refusal: Option<String>,
}

/// How a run ended, as far as a port must match it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Status(i32),
    Crash,
}

impl Judgement {
    pub fn new(verdict: Verdict, message: String, run: Execution) -> Self {
        let (difference, award, remarks, team_message, transcript, hints, changed_files) = Default::default();
        Self {
            verdict,
            message,
            run,
            difference,
            award,
            remarks,
            team_message,
            transcript,
            hints,
            changed_files,
            is_output_right: false,
            prints_on_import: false,
            refusal: None,
            mismatch: None,
        }
    }

    /// An error in place of JE, for a caller that can do nothing without a verdict.
    pub fn judged(self) -> Result<Self> {
        if self.verdict == Verdict::Je { Err(Diagnostic::new(self.message)) } else { Ok(self) }
    }

    /// For a program that we have edited. Such a one prints what no author thought of, so a checker or an interactor
    /// that breaks on it has not accepted it, and is not at fault.
    pub(super) fn of_edit(self) -> Self {
        let broke_checker = self.verdict == Verdict::Je && self.run.stop != Some(Stop::External);
        if broke_checker { Self { verdict: Verdict::Wa, ..self } } else { self }
    }

    /// The two texts that are the reason for its verdict, and where they part. `answer` is the case's.
    pub fn differing<'j>(
        &'j self,
        answer: Option<&'j Content>,
    ) -> Option<(&'j Content, &'j Content, &'j Difference)> {
        match &self.mismatch {
            Some(mismatch) => mismatch.texts.as_ref().map(|(wanted, written, at)| (wanted, written, at)),
            None => Some((answer?, &self.run.stdout, self.difference.as_ref()?)),
        }
    }

    /// WA for `mismatch`, if there is one and all else is well.
    pub fn with_mismatch(self, mismatch: Option<Box<Mismatch>>) -> Self {
        match mismatch.filter(|_| self.verdict == Verdict::Ac) {
            Some(found) => Self { mismatch: Some(found.clone()), ..self.wrong(found.message, None) },
            None => self,
        }
    }

    pub fn ending(&self) -> Ending {
        let has_report = || read_crash(&Traits::NONE, &self.run.stderr).is_some_and(|crash| crash.is_certain);
        match self.run.exit {
            _ if self.verdict != Verdict::Re => Ending::Status(0),
            Exit::Code(code) if !has_report() => Ending::Status(code),
            _ => Ending::Crash,
        }
    }

    /// Whether the run came from a fork server, and so proves no failure.
    pub fn was_forked(&self) -> bool {
        self.run.forked
    }

    /// WA, if the run went well but its output is not `answer`.
    pub fn compared(self, answer: Option<&Content>, rule: &Rule) -> Result<Self> {
        let Some(answer) = answer.filter(|_| self.verdict == Verdict::Ac) else { return Ok(self) };
        Ok(match diff::compare(answer, &self.run.stdout, rule).to("compare the output")? {
            Some(difference) => self.wrong(difference.message.clone(), Some(difference)),
            None => self,
        })
    }

    pub(super) fn wrong(self, message: String, difference: Option<Difference>) -> Self {
        Self { difference, award: None, ..self.failed(Verdict::Wa, message) }
    }

    pub(super) fn failed(self, verdict: Verdict, message: String) -> Self {
        Self { verdict, message, ..self }
    }

    /// The status that the program chose to end with, if it kept the limits and no signal or uncaught exception ended it.
    /// A read past the input's end is no crash here: it is how "press Enter to exit" ends.
    pub fn own_status(&self, traits: &Traits) -> Option<i32> {
        let (Exit::Code(code), None) = (self.run.exit, self.run.stop) else { return None };
        let crashed = || {
            let stderr = String::from_utf8_lossy(&self.run.stderr);
            !traits.runtime.end_of_input.iter().any(|words| stderr.contains(words))
                && read_crash(traits, &self.run.stderr)
                    .is_some_and(|it| it.is_certain || it.fault == Fault::StackOverflow)
        };
        (matches!(self.verdict, Verdict::Ac | Verdict::Re) && (code == 0 || !crashed())).then_some(code)
    }

    /// The verdict on a run whose case states how it must end, which is then a part of its answer.
    pub(super) fn ending_as(self, wanted: RequiredExit, traits: &Traits) -> Self {
        let wrong = |code: i32, wanted: String| format!("exit status {code}, where {wanted} is wanted");
        match (self.ending(), wanted) {
            _ if !matches!(self.verdict, Verdict::Ac | Verdict::Re) => self,
            (_, RequiredExit::Any) => self.expecting(wanted, traits),
            (Ending::Crash, RequiredExit::Code(_)) => self,
            (Ending::Status(code), RequiredExit::Crash) => self.wrong(wrong(code, "a crash".into()), None),
            (Ending::Status(code), RequiredExit::Code(own)) if code != i32::from(own) => {
                self.wrong(wrong(code, own.to_string()), None)
            }
            _ => self.failed(Verdict::Ac, String::new()),
        }
    }

    /// The verdict on a run that was held to the status 0, when it is held to `wanted`.
    pub(super) fn expecting(self, wanted: RequiredExit, traits: &Traits) -> Self {
        if wanted == RequiredExit::default() {
            return self;
        }
        match (self.own_status(traits), wanted) {
            (None, _) => self,
            (Some(code), RequiredExit::Code(wanted)) if code != i32::from(wanted) => {
                self.failed(Verdict::Re, format!("exit status {code}, where {wanted} is wanted"))
            }
            _ => self.failed(Verdict::Ac, String::new()),
        }
    }
}
