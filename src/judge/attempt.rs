//! One attempt of a solution at one case: its run, in files or on streams, and the checking of its output.

use std::path::Path;
use std::sync::atomic::Ordering;

use super::call;
use super::case::LoadedCase;
use super::checker::folder::CheckerFolder;
use super::checker::program::{CheckerCall, CheckerDecision, CheckerProgram};
use super::checker::standard::{self, StandardResult};
use super::classify::{self, EffectiveLimits};
use super::fast_path::{FastPaths, RunMode};
use super::files::{self, MOST_FILES, Snapshot};
use super::judgement::Judgement;
use super::own_name::without_own_path;
use super::worker::Worker;
use crate::content::Content;
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::event::Events;
use crate::exec::{self, Caps, Command, CrashCause, Execution, Exit, Launcher};
use crate::problem::{Checker, Problem, RequiredExit, RequiredStderr, StderrRule};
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

    /// Whether it matters what a run does to the file or the folder at `path`. What the reference does to those that
    /// the case gives or names is a part of its answer.
    fn watches(&self, path: &str) -> bool {
        let (checking, expected) = (&self.problem.checking, &self.case.expected.files);
        checking.compares_files
            || expected.contains_key(path)
            || expected.contains_key(&format!("{path}/"))
            || self.may_answer() && self.case.input.mentions(path)
    }

    fn may_answer(&self) -> bool {
        let checking = &self.problem.checking;
        !self.case.has_result() && checking.compares() && !checking.any_answer && !checking.is_official
    }

    fn watches_any(&self) -> bool {
        self.problem.checking.compares_files
            || !self.case.expected.files.is_empty()
            || !self.case.input.is_stdin_alone() && self.may_answer()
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

    /// The solution's command, with its working folder filled if the problem puts files there.
    pub fn command(&self, launcher: &mut Launcher, input: Option<&Content>) -> Result<Command> {
        let (limits, named) = (&self.case.limits, &self.problem.files);
        let called = self.problem.checking.call.as_ref().map(|_| call::called(self.program)).transpose()?;
        let mut command = called.as_ref().unwrap_or(self.program).confined_command(
            limits.memory,
            limits.stack,
            self.contains,
        );
        let given = &self.case.input.files;
        command.words.extend(self.case.input.args.iter().map(Into::into));
        let has_files =
            self.assembly.is_some() || !given.is_empty() || named.input.is_some() || named.output.is_some();
        if !has_files && self.program.data().is_empty() && !self.watches_any() {
            return Ok(command);
        }
        let folder = launcher.empty_folder(&command)?.to_owned();
        files::copy_files(self.program.data(), &folder)?;
        self.assembly.into_iter().try_for_each(|from| files::copy_into(from, &folder))?;
        files::put_all(given, &folder)?;
        if let Some((name, input)) = named.input.as_ref().zip(input) {
            files::put(&folder.join(name), input)?;
        }
        Ok(Command { folder: Some(folder), ..command })
    }

    /// The verdict of a run's limits and exit status.
    pub fn classify(&self, run: Execution) -> Judgement {
        let failure = classify::failure(&run, &self.effective_limits(), &self.program.language().traits);
        let is_cut_short = || {
            sys::file_size_limit() < self.case.limits.output.0
                && (run.exit == Exit::Crash(CrashCause::FileTooLarge) || hit_file_size_limit(&run.stderr))
        };
        let (verdict, message) = match failure {
            Some(_) if is_cut_short() => (Verdict::Je, FILE_SIZE_LIMIT.into()),
            failure => failure.unwrap_or((Verdict::Ac, String::new())),
        };
        let (judgement, traits) = (Judgement::new(verdict, message, run), &self.program.language().traits);
        match self.case.expected.exit {
            Some(exit) => judgement.ending_as(exit, traits),
            None => judgement.expecting(self.problem.checking.exit, traits),
        }
    }

    /// Runs the solution alone. What it wrote to a named output file takes the place of its stdout.
    fn solve(&self, launcher: &mut Launcher, input: &Content) -> Result<Judgement> {
        let named = &self.problem.files;
        let (command, caps) = (self.command(launcher, Some(input))?, self.caps());
        let stdin = if named.input.is_some() { &Content::default() } else { input };
        // A second run would find what the first left in its folder.
        // A warm process has the arguments that it started with.
        let is_alike = command.folder.is_none() && self.case.input.args == self.problem.options.args;
        let mode = if is_alike { self.mode } else { RunMode::Plain };
        let (watched, folder) = (|path: &str| self.watches(path), command.folder.as_deref());
        let before =
            folder.filter(|_| self.watches_any()).map(|it| Snapshot::of(it, &watched)).transpose()?;
        let launch = |command: &Command| launcher.run(command, stdin, &caps);
        let mut judgement =
            self.classify(self.fast_paths.run(self.program, command.clone(), &caps, mode, launch)?);
        if self.problem.checking.call.is_some() {
            judgement = call::ended(judgement, self.program, self.case);
        }
        let has_text = matches!(self.case.expected.stderr, Some(RequiredStderr::Text(_)));
        if has_text || self.problem.checking.stderr == StderrRule::Exact {
            judgement.run.stderr = without_own_path(&judgement.run.stderr, self.program);
        }
        if let Some(before) = &before {
            let most = self.case.limits.output;
            match before.changes(most)? {
                Some(changed) => judgement.changed_files = changed,
                None => {
                    let message =
                        format!("wrote more than {MOST_FILES} files, or than {} in all", most.exact());
                    judgement = judgement.failed(Verdict::Ole, message);
                }
            }
        }
        if self.checks && judgement.verdict == Verdict::Ac {
            let left = |name: &str| match judgement.changed_files.get(name) {
                Some(changed) => changed.as_ref(),
                None => before.as_ref()?.files.get(name),
            };
            let cleans = self.case.stored.is_some_and(|case| !case.input.is_raw());
            let (rule, is_sought) =
                (self.case.rule, self.case.answer.is_none() && self.case.options.searches_files());
            let rules = [rule, &if is_sought { rule.clone() } else { rule.between_outputs() }];
            let mismatch = self.case.expected.mismatch(&judgement.run.stderr, left, rules, cleans)?;
            judgement.mismatch = mismatch.map(Box::new);
        }
        if judgement.verdict == Verdict::Tle && self.problem.package.refuses_large_allocations {
            judgement = self.short_of_memory(launcher, &command, stdin, &judgement.run)?.unwrap_or(judgement);
        }
        if let Some(name) = named.input.as_ref().filter(|_| judgement.verdict == Verdict::Re) {
            judgement.hints.push(format!("the input is in the file {name}, and stdin is empty"));
        }
        let Some((name, folder)) = named.output.as_ref().zip(folder) else { return Ok(judgement) };
        let limit = self.case.limits.output;
        let printed = !judgement.run.stdout.is_empty();
        match files::take(&folder.join(name))? {
            // A runtime that ignores SIGXFSZ sees only a write that fails.
            Some(output)
                if output.len() > limit.0 || output.len() == limit.0 && judgement.verdict == Verdict::Re =>
            {
                judgement =
                    judgement.failed(Verdict::Ole, format!("wrote more than the limit of {}", limit.exact()));
            }
            Some(output) => judgement.run.stdout = output,
            None if judgement.verdict == Verdict::Ac
                && self.checks
                && (printed || self.case.answer.as_ref().is_some_and(|it| !it.is_empty())) =>
            {
                let instead = if printed { ", but printed to stdout" } else { "" };
                judgement = judgement.failed(Verdict::Wa, format!("wrote no file {name}{instead}"));
            }
            None => {}
        }
        Ok(judgement)
    }

    /// MLE, if the `slow` run spent its time filling one allocation that is over the limit. A judge that limits
    /// address space refuses that at once, so the run is repeated under such a limit.
    fn short_of_memory(
        &self,
        launcher: &mut Launcher,
        command: &Command,
        stdin: &Content,
        slow: &Execution,
    ) -> Result<Option<Judgement>> {
        let limit = self.case.limits.memory;
        if slow.memory.0 < limit.0 / 32 || !self.program.source().traits().runtime.fills_allocations {
            return Ok(None);
        }
        let command = exec::with_address_limit(command, limit + limit);
        let run = launcher.run(&command, stdin, &self.effective_limits().caps(true))?;
        Ok(Some(self.classify(run))
            .filter(|again| again.verdict == Verdict::Mle && again.run.memory < slow.memory))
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
