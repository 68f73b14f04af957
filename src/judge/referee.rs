//! A checker or an interactor that is a program: building it, calling it, and hearing its ruling.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use super::attempt::Attempt;
use super::desk::Desk;
use super::protocol::{self, Ruling};
use super::{Judge, Judgement};
use crate::content::Content;
use crate::diagnostic::Result;
use crate::exec::{Caps, Command, Execution, Launcher};
use crate::problem::{Award, Protocol, Worth};
use crate::toolchain::Program;
use crate::units::Bytes;
use crate::verdict::Verdict;

/// One that has run out of time this often, and never given a ruling, is not waited for again.
const PATIENCE: u32 = 2;

pub struct Referee {
    /// `checker` or `interactor`.
    role: &'static str,
    pub program: Program,
    has_ruled: AtomicBool,
    stalls: AtomicU32,
    /// It has been tried on a wrong output.
    pub probed: AtomicBool,
}

/// A referee's word on one run.
pub struct Decision {
    pub verdict: Verdict,
    pub message: String,
    pub award: Option<Award>,
    pub remarks: String,
}

impl Referee {
    pub fn new(role: &'static str, program: Program) -> Self {
        Self { role, program, has_ruled: false.into(), stalls: 0.into(), probed: false.into() }
    }

    /// `the checker check.cpp`.
    pub fn title(&self) -> String {
        format!("the {} {}", self.role, self.program.name())
    }

    pub fn fault(&self, why: &str) -> Decision {
        Decision {
            verdict: Verdict::Je,
            message: format!("{} {why}", self.title()),
            award: None,
            remarks: String::new(),
        }
    }

    /// A fault, if it is no use to run it again.
    pub fn hopeless(&self) -> Option<Decision> {
        (self.stalls.load(Relaxed) >= PATIENCE && !self.has_ruled.load(Relaxed))
            .then(|| self.fault("hangs: it ran out of time on earlier cases, and was not run again"))
    }

    /// Its command, with `texts` (input, answer and output) laid out on the desk.
    pub fn command(
        &self,
        attempt: &Attempt,
        desk: &Desk,
        [input, answer, output]: [&Content; 3],
    ) -> Result<Command> {
        let protocol = attempt.judge.problem.checking.protocol;
        let mut command = self.program.command(Bytes::mib(2048), Caps::generous(Duration::ZERO).stack);
        desk.lay_out(&mut command, protocol, input, answer, output)?;
        if protocol == Protocol::Icpc {
            command.words.extend(attempt.setup.checker_args.iter().map(Into::into));
        }
        Ok(command)
    }

    /// Runs it as a checker on `texts`: the input, the answer and the output.
    pub fn check(
        &self,
        attempt: &Attempt,
        launcher: &mut Launcher,
        desk: &Desk,
        texts: [&Content; 3],
    ) -> Result<Decision> {
        if let Some(fault) = self.hopeless() {
            return Ok(fault);
        }
        let checking = &attempt.judge.problem.checking;
        let warm = attempt.trial.hasty && self.program.can_be_warm();
        let command = Command { warm, ..self.command(attempt, desk, texts)? };
        let stdin = if checking.protocol == Protocol::Icpc { texts[2] } else { &Content::default() };
        let run = launcher.run(&command, stdin, &Caps::generous(checking.time))?;
        self.decision(attempt, desk, &run)
    }

    pub fn decision(&self, attempt: &Attempt, desk: &Desk, run: &Execution) -> Result<Decision> {
        let checking = &attempt.judge.problem.checking;
        let trouble = || Judge::trouble(&self.program, run, checking.time).unwrap_or_default();
        if run.stop.is_some() {
            self.stalls.fetch_add(1, Relaxed);
            return Ok(self.fault(&format!("did not finish: {}", trouble())));
        }
        let said = desk.said(run)?;
        // Only the last pass has to give a score.
        let worth = if desk.has_next_pass() { Worth::Unscored } else { attempt.setup.worth };
        let decision = match protocol::ruling(checking.protocol, checking.scale, worth, &said) {
            Err(why) if why.is_empty() => {
                // A bare exit status says little without its last words.
                let (how, last) = (trouble(), said.remarks.lines().rfind(|line| !line.trim().is_empty()));
                let last = last.filter(|_| !how.contains(": ")).map(|line| format!(": {line:.200}"));
                self.fault(&format!("crashed: {how}{}", last.unwrap_or_default()))
            }
            Err(why) => self.fault(&why),
            Ok(Ruling { accepts, award }) => {
                self.has_ruled.store(true, Relaxed);
                let verdict = if accepts { Verdict::Ac } else { Verdict::Wa };
                let message = if accepts { String::new() } else { self.reason(&said.remarks) };
                Decision { verdict, message, award, remarks: String::new() }
            }
        };
        Ok(Decision { remarks: said.remarks, ..decision })
    }

    /// One line of its remarks: testlib's verdict if there is one, and otherwise the last.
    fn reason(&self, remarks: &str) -> String {
        let mut lines = remarks.lines().map(str::trim).filter(|line| !line.is_empty());
        let verdict = lines.clone().find(|line| line.starts_with("wrong "));
        match verdict.or(lines.next_back()).map(|line| line.trim_start_matches("wrong answer ")) {
            Some(line) => line.chars().take(300).collect(),
            None => format!("{} rejects it, and does not say why", self.title()),
        }
    }
}

impl Judgement {
    pub(super) fn decided(self, Decision { verdict, message, award, remarks }: Decision) -> Self {
        Self {
            verdict,
            message,
            award: award.or(self.award.filter(|_| verdict == Verdict::Ac)),
            remarks: self.remarks + &remarks,
            ..self
        }
    }
}
