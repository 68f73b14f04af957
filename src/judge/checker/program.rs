//! A checker or an interactor that is a program: building it, calling it, and reading its decision.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use super::folder::CheckerFolder;
use super::protocol::{self, Ruling};
use crate::content::Content;
use crate::diagnostic::Result;
use crate::exec::{Caps, Command, Execution, Launcher};
use crate::judge::classify;
use crate::judge::fast_path::{FastPaths, RunMode};
use crate::judge::judgement::Judgement;
use crate::language::Skeleton;
use crate::problem::{Award, CaseOptions, Checking, Protocol, Worth};
use crate::toolchain::Program;
use crate::units::Bytes;
use crate::verdict::Verdict;

/// One that has run out of time this often, and never given a ruling, is not waited for again.
const MOST_TIME_OUTS: u32 = 2;

pub struct CheckerProgram {
    /// `checker` or `interactor`.
    role: &'static str,
    pub program: Program,
    has_ruled: AtomicBool,
    time_outs: AtomicU32,
    /// It has been tried on a wrong output, and need not be again.
    pub probed: AtomicBool,
}

/// A checker's or an interactor's word on one run.
pub struct CheckerDecision {
    pub verdict: Verdict,
    pub message: String,
    pub award: Option<Award>,
    pub remarks: String,
    pub team_message: String,
    pub hint: Option<String>,
}

impl CheckerDecision {
    fn new(verdict: Verdict, message: String) -> Self {
        let (award, remarks, team_message, hint) = Default::default();
        Self { verdict, message, award, remarks, team_message, hint }
    }
}

/// What a checker or an interactor is called with, on one case.
pub struct CheckerCall<'a> {
    pub checking: &'a Checking,
    pub options: &'a CaseOptions,
    pub folder: CheckerFolder,
    pub fast_paths: &'a FastPaths,
    pub mode: RunMode,
    /// So a fault that it finds in the answer is the solution's.
    pub output_is_answer: bool,
}

impl CheckerProgram {
    pub fn new(role: &'static str, program: Program) -> Self {
        Self { role, program, has_ruled: false.into(), time_outs: 0.into(), probed: false.into() }
    }

    /// `the checker check.cpp`.
    pub fn title(&self) -> String {
        format!("the {} {}", self.role, self.program.name())
    }

    pub fn fault(&self, why: &str) -> CheckerDecision {
        CheckerDecision::new(Verdict::Je, format!("{} {why}", self.title()))
    }

    /// A fault, if it is no use to run it again.
    pub fn known_to_hang(&self) -> Option<CheckerDecision> {
        (self.time_outs.load(Relaxed) >= MOST_TIME_OUTS && !self.has_ruled.load(Relaxed))
            .then(|| self.fault("hangs: it ran out of time on earlier cases, and was not run again"))
    }

    /// Its command, with `texts` (input, answer and output) laid out in its folder.
    pub fn command(&self, call: &CheckerCall, [input, answer, output]: [&Content; 3]) -> Result<Command> {
        let protocol = call.checking.protocol;
        let mut command = self.program.command(Bytes::mib(2048), Caps::generous(Duration::ZERO).stack);
        call.folder.lay_out(&mut command, protocol, input, answer, output)?;
        // A testlib interactor would take them for files.
        if protocol == Protocol::Icpc
            || call.checking.interactor.as_ref().is_none_or(|it| it.name != self.program.name())
        {
            command.words.extend(call.options.checker_args.iter().map(Into::into));
        }
        Ok(command)
    }

    /// Runs it as a checker on `texts`: the input, the answer and the output.
    pub fn check(
        &self,
        call: &CheckerCall,
        launcher: &mut Launcher,
        texts: [&Content; 3],
    ) -> Result<CheckerDecision> {
        if let Some(fault) = self.known_to_hang() {
            return Ok(fault);
        }
        let (checking, command) = (call.checking, self.command(call, texts)?);
        let stdin = if checking.protocol == Protocol::Icpc { texts[2] } else { &Content::default() };
        // What one pass leaves for the next would not survive a second run.
        let may_fork = checking.passes == 1 && matches!(call.mode, RunMode::Fast | RunMode::Confirmed);
        let mode = if may_fork { RunMode::Confirmed } else { RunMode::Plain };
        let (caps, mut has_run) = (Caps::generous(checking.time), false);
        let run = call.fast_paths.run(&self.program, command, &caps, mode, |command| {
            if std::mem::replace(&mut has_run, true) {
                call.folder.forget()?;
            }
            launcher.run(command, stdin, &caps)
        })?;
        self.decision(call, &run)
    }

    pub fn decision(&self, call: &CheckerCall, run: &Execution) -> Result<CheckerDecision> {
        let checking = call.checking;
        let cause = || classify::trouble(&self.program, run, checking.time).unwrap_or_default();
        if run.stop.is_some() {
            self.time_outs.fetch_add(1, Relaxed);
            return Ok(self.fault(&format!("did not finish: {}", cause())));
        }
        let mut said = call.folder.said(run)?;
        if call.output_is_answer {
            said.exit = protocol::blaming_output(checking.protocol, said.exit);
        }
        if let Some(info) = protocol::points_info(checking.protocol, &said) {
            self.has_ruled.store(true, Relaxed);
            let decision = self.fault(&format!("gave no verdict, but `{info:.200}` for a scorer to rate"));
            return Ok(CheckerDecision { verdict: Verdict::Unknown, remarks: said.remarks, ..decision });
        }
        // Only the last pass has to give a score.
        let worth = if call.folder.has_next_pass() { Worth::Unscored } else { call.options.worth };
        let unfinished = Skeleton::unfinished(&said.remarks);
        let decision = match protocol::ruling(checking.protocol, checking.scale, worth, &said) {
            Err(_) if unfinished.is_some() => self.fault(unfinished.unwrap_or_default()),
            Err(why) if why.is_empty() => {
                // A bare exit status says little without its last words.
                let (how, last) = (cause(), said.remarks.lines().rfind(|line| !line.trim().is_empty()));
                let last = last.filter(|_| !how.contains(": ")).map(|line| format!(": {line:.200}"));
                let hint = format!(
                    "a failed `assert` there, or an output that it cannot read, may mean a wrong answer; to reject, \
                     the {} must exit with status {}",
                    self.role,
                    if checking.protocol == Protocol::Icpc { 43 } else { 1 }
                );
                CheckerDecision {
                    hint: Some(hint),
                    ..self.fault(&format!("crashed: {how}{}", last.unwrap_or_default()))
                }
            }
            Err(why) => self.fault(&why),
            Ok(Ruling { accepts, award }) => {
                self.has_ruled.store(true, Relaxed);
                let verdict = if accepts { Verdict::Ac } else { Verdict::Wa };
                let message = if accepts { String::new() } else { self.reason(&said.remarks) };
                CheckerDecision {
                    award,
                    team_message: call.folder.team_message()?,
                    ..CheckerDecision::new(verdict, message)
                }
            }
        };
        Ok(CheckerDecision { remarks: said.remarks, ..decision })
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
    pub(in crate::judge) fn decided(
        self,
        CheckerDecision { verdict, message, award, remarks, team_message, hint }: CheckerDecision,
    ) -> Self {
        Self {
            verdict,
            message,
            award: award.or(self.award.filter(|_| verdict == Verdict::Ac)),
            remarks: self.remarks + &remarks,
            team_message,
            hints: self.hints.into_iter().chain(hint).collect(),
            ..self
        }
    }
}
