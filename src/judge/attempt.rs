//! One attempt of a solution at one case: its passes, and the checking of their output.

use std::path::Path;
use std::sync::atomic::Ordering;

use super::call;
use super::case::LoadedCase;
use super::checker::folder::CheckerFolder;
use super::checker::program::{CheckerCall, CheckerDecision, CheckerProgram};
use super::checker::standard::{self, StandardResult};
use super::classify::{self, EffectiveLimits};
use super::fast_path::{FastPaths, RunMode};
use super::judgement::Judgement;
use super::worker::Worker;
use crate::content::Content;
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::event::Events;
use crate::exec::{Caps, Exit, Launcher};
use crate::problem::{Checker, Problem, RequiredExit};
use crate::sys;
use crate::toolchain::Program;
use crate::verdict::Verdict;

pub const FILE_SIZE_LIMIT: &str =
    "the user's limit on the size of a file stopped it; raise that with `ulimit -f`";

/// Whether a compiler's or a runtime's `log` tells of the user's `ulimit -f`, which is no fault of the program.
pub fn hit_file_size_limit(log: &[u8]) -> bool {
    let log = String::from_utf8_lossy(log);
    sys::file_size_limit() < u64::MAX
        && ["File size limit exceeded", "File too large"].iter().any(|it| log.contains(it))
}

pub struct Attempt<'a> {
    pub problem: &'a Problem,
    pub events: &'a Events,
    pub fast_paths: &'a FastPaths,
    pub checkers: &'a [CheckerProgram],
    pub interactor: Option<&'a CheckerProgram>,
    pub program: &'a Program,
    /// Files of the program's that belong in its working folder.
    pub assembly: Option<&'a Path>,
    pub case: &'a LoadedCase<'a>,
    pub mode: RunMode,
    /// If not, only the run itself is judged: its limits and its exit status.
    pub checks: bool,
    /// The solution is contained, if it is not in the sandbox.
    pub contains: bool,
}

impl Attempt<'_> {
    pub fn effective_limits(&self) -> EffectiveLimits {
        EffectiveLimits::new(&self.case.limits, self.program.language())
    }

    pub fn caps(&self) -> Caps {
        self.effective_limits().caps(self.mode != RunMode::Plain)
    }

    /// Runs the solution for as many passes as the checker asks.
    pub fn make(&self, worker: &mut Worker) -> Result<Judgement> {
        let expected = &self.case.expected;
        if self.interactor.is_some() && (expected.stderr.is_some() || !expected.files.is_empty()) {
            return Err(Diagnostic::new(
                "a case of an interactive problem cannot expect files or error output",
            )
            .help("have the interactor judge the run"));
        }
        let Some(checker) = self.interactor.or(self.checkers.first()) else {
            let judgement = self.solve(&mut worker.launcher, &self.case.input.stdin)?;
            return self.check(judgement, |judgement| self.compare(judgement));
        };
        let mut folder = CheckerFolder::clear(&mut worker.partner)?;
        if self.problem.checking.sees_solution {
            folder = folder.among(&self.program.source().path)?;
        }
        let call = CheckerCall {
            checking: &self.problem.checking,
            options: self.case.options,
            folder,
            fast_paths: self.fast_paths,
            mode: self.mode,
            output_is_answer: self.case.checks_alone && self.case.answer.is_none(),
        };
        let passes = self.problem.checking.passes;
        let mut judgement = self.pass(worker, &call, &self.case.input.stdin)?;
        for pass in 2.. {
            let Some(input) = call.folder.next_pass()?.filter(|_| passes > 1) else { break };
            let earlier = judgement.run.clone();
            judgement = match judgement.verdict {
                Verdict::Wa => judgement.decided(checker.fault("wrote nextpass.in but rejected the output")),
                Verdict::Ac if pass > passes => {
                    judgement.decided(checker.fault(&format!("asked for more than {passes} passes")))
                }
                Verdict::Ac => {
                    let mut next = self.pass(worker, &call, &input)?;
                    (next.run.cpu, next.run.memory) =
                        (next.run.cpu.max(earlier.cpu), next.run.memory.max(earlier.memory));
                    if next.verdict != Verdict::Ac {
                        next.message = format!("in pass {pass}: {}", next.message);
                    }
                    next
                }
                _ => judgement,
            };
        }
        Ok(judgement)
    }

    fn pass(&self, worker: &mut Worker, call: &CheckerCall, input: &Content) -> Result<Judgement> {
        let judgement = match self.interactor {
            Some(interactor) => self.interact(worker, interactor, call, input)?,
            None => self.solve(&mut worker.launcher, input)?,
        };
        let is_alone = self.checks && call.output_is_answer;
        let mut decide = |mut judgement: Judgement| {
            for checker in self.checkers {
                if judgement.verdict == Verdict::Ac {
                    let output = &judgement.run.stdout;
                    let texts = [input, self.answer().unwrap_or(output), output];
                    let mut decision = checker.check(call, &mut worker.partner, texts)?;
                    if !is_alone {
                        decision = self.probed(decision, checker, &mut worker.partner, call, texts)?;
                    }
                    judgement = judgement.decided(decision);
                }
            }
            if self.checkers.is_empty() { self.compare(judgement) } else { Ok(judgement) }
        };
        if is_alone { decide(judgement) } else { self.check(judgement, decide) }
    }

    fn required_exit(&self) -> RequiredExit {
        self.case.expected.exit.unwrap_or(self.problem.checking.exit)
    }

    fn answer(&self) -> Option<&Content> {
        self.case.answer.as_ref().filter(|_| self.checks)
    }

    /// Has `decide` judge the output of a run that ended well. One that failed only by its exit status stays RE,
    /// but is told if its output was right.
    fn check(
        &self,
        mut judgement: Judgement,
        decide: impl FnOnce(Judgement) -> Result<Judgement>,
    ) -> Result<Judgement> {
        let Some(answer) = self.answer() else { return Ok(judgement) };
        // The answer was cleaned, and so is an output that is the answer's file byte for byte.
        if let Some(saved) = &self.case.answer_as_saved
            && judgement.run.stdout.equals(saved).to("compare the output")?
        {
            judgement.run.stdout = answer.clone();
        }
        let Judgement { verdict, run, .. } = &judgement;
        let only_exited = *verdict == Verdict::Re && run.stop.is_none() && matches!(run.exit, Exit::Code(_));
        let is_single_run = self.interactor.is_none() && self.problem.checking.passes == 1;
        if !(only_exited && is_single_run && self.mode == RunMode::Plain) {
            return decide(judgement);
        }
        if decide(Judgement { verdict: Verdict::Ac, ..judgement.clone() })?.verdict == Verdict::Ac {
            judgement.is_output_right = true;
            judgement.message += &match self.required_exit() {
                RequiredExit::Code(1..) => "; the output was right".into(),
                _ => classify::after_right_output(&judgement.run, &self.program.language().traits),
            };
        }
        Ok(judgement)
    }

    /// `decision`, unless it is an AC from a checker that also accepts no output and nonsense, which proves nothing.
    /// That is only worth a warning for a package's own, or where points or an interactor may do the judging.
    fn probed(
        &self,
        decision: CheckerDecision,
        checker: &CheckerProgram,
        launcher: &mut Launcher,
        call: &CheckerCall,
        [input, answer, _]: [&Content; 3],
    ) -> Result<CheckerDecision> {
        let checking = &self.problem.checking;
        if decision.verdict != Verdict::Ac || checking.passes > 1 || checker.probed.load(Ordering::Relaxed) {
            return Ok(decision);
        }
        for wrong in ["", "nonsense -7\n"] {
            let verdict = checker.check(call, launcher, [input, answer, &wrong.into()])?.verdict;
            // What it said of these is not about any solution.
            call.folder.forget()?;
            if verdict != Verdict::Ac {
                checker.probed.store(true, Ordering::Relaxed);
                return Ok(decision);
            }
        }
        let message = format!("{} accepts anything: an empty output, and nonsense", checker.title());
        if !checking.is_official && self.interactor.is_none() && decision.award.is_none() {
            let message = format!("{message}; {}", checking.protocol.summary());
            return Ok(CheckerDecision { verdict: Verdict::Unknown, message, ..decision });
        }
        if !checker.probed.swap(true, Ordering::Relaxed) {
            self.events.warn(Diagnostic::new(message).help(checking.protocol.summary()));
        }
        Ok(decision)
    }

    /// Compares the output with the answer, by the rule or by a standard checker.
    pub fn compare(&self, judgement: Judgement) -> Result<Judgement> {
        let problem = self.problem;
        let Some(answer) = self.answer().filter(|_| judgement.verdict == Verdict::Ac) else {
            return Ok(judgement);
        };
        let output = &judgement.run.stdout;
        if let Some(Checker::Standard(checker)) = problem.checking.checkers.first() {
            return Ok(match standard::check(*checker, answer, output).to("compare the output")? {
                StandardResult::Equal => judgement,
                StandardResult::Differs(..) if output.equals(answer).to("compare the output")? => judgement,
                StandardResult::Differs(message, difference) => judgement.wrong(message, difference),
                StandardResult::Unsuited(wanted) => {
                    let name = checker.name();
                    let message =
                        format!("the checker {name} does not suit the answer, which should hold {wanted}");
                    judgement.failed(Verdict::Je, message)
                }
            });
        }
        if self.interactor.is_some() && !self.has_report_to_compare(answer, output) {
            return Ok(judgement);
        }
        let mut judgement = match problem.checking.call {
            Some(_) => call::compared(judgement, answer, self.program, self.case)?,
            None => judgement.compared(Some(answer), self.case.rule)?,
        };
        call::name_print_on_import(&mut judgement, problem, self.program, self.case);
        if problem.checking.any_answer && judgement.verdict == Verdict::Wa {
            let message =
                format!("several answers are right, and this is not the one given: {}", judgement.message);
            judgement = judgement.failed(Verdict::Unknown, message);
            let others = ", or name one with --checker; `--mode tokens` compares all the same";
            judgement
                .hints
                .push(problem.advise_new("only a checker can judge it: ", "checker", others).to_string());
        }
        if self.interactor.is_some() && judgement.verdict == Verdict::Wa {
            judgement
                .hints
                .push("this is the interactor's output file; name a checker to judge it otherwise".into());
        }
        Ok(judgement)
    }

    /// Some testlib interactors only pass on what they heard, for comparing. Others keep a log there, and
    /// their problems have no answers.
    fn has_report_to_compare(&self, answer: &Content, report: &Content) -> bool {
        !report.is_empty()
            && !answer.is_empty()
            && self.problem.cases.iter().any(|case| case.answer.is_some())
    }
}
