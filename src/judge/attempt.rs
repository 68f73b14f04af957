//! One go of a solution at one input: its run, in files or on streams, and the checking of its output.

use std::sync::atomic::Ordering;

use super::desk::{self, Desk};
use super::referee::Referee;
use super::standard::{self, Finding};
use super::{Allowance, Judge, Judgement, Trial, Worker, ending};
use crate::content::Content;
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::event::Event;
use crate::exec::{Command, Execution, Launcher};
use crate::problem::{Checker, Setup};
use crate::toolchain::Program;
use crate::verdict::Verdict;

pub struct Attempt<'a> {
    pub judge: &'a Judge<'a>,
    pub checkers: &'a [Referee],
    pub interactor: Option<&'a Referee>,
    pub program: &'a Program,
    pub setup: &'a Setup,
    pub trial: Trial<'a>,
    /// If not, only the run itself is judged: its limits and its exit status.
    pub checks: bool,
}

impl Attempt<'_> {
    pub fn allowance(&self) -> Allowance {
        Allowance::new(self.trial.limits, self.program.language())
    }

    /// Runs the solution for as many passes as the checker asks.
    pub fn make(&self, worker: &mut Worker) -> Result<Judgement> {
        let Some(referee) = self.interactor.or(self.checkers.first()) else {
            let judgement = self.solve(&mut worker.launcher, self.trial.input)?;
            return self.compare(judgement);
        };
        let desk = Desk::clear(&mut worker.partner)?;
        let passes = self.judge.problem.checking.passes;
        let mut judgement = self.pass(worker, &desk, self.trial.input)?;
        for pass in 2.. {
            let Some(input) = desk.next_pass()?.filter(|_| passes > 1) else { break };
            let earlier = judgement.run.clone();
            judgement = match judgement.verdict {
                Verdict::Wa => judgement.decided(referee.fault("wrote nextpass.in but rejected the output")),
                Verdict::Ac if pass > passes => {
                    judgement.decided(referee.fault(&format!("asked for more than {passes} passes")))
                }
                Verdict::Ac => {
                    let mut next = self.pass(worker, &desk, &input)?;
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

    fn pass(&self, worker: &mut Worker, desk: &Desk, input: &Content) -> Result<Judgement> {
        let mut judgement = match self.interactor {
            Some(interactor) => self.interact(worker, interactor, desk, input)?,
            None => self.solve(&mut worker.launcher, input)?,
        };
        let Some(answer) = self.answer() else { return Ok(judgement) };
        for checker in self.checkers {
            if judgement.verdict == Verdict::Ac {
                let texts = [input, answer, &judgement.run.stdout];
                let decision = checker.check(self, &mut worker.partner, desk, texts)?;
                if decision.verdict == Verdict::Ac {
                    self.probe(checker, &mut worker.partner, desk, texts)?;
                }
                judgement = judgement.decided(decision);
            }
        }
        if self.checkers.is_empty() { self.compare(judgement) } else { Ok(judgement) }
    }

    fn answer(&self) -> Option<&Content> {
        self.trial.answer.filter(|_| self.checks)
    }

    /// Warns, once, if the checker also accepts no output and nonsense.
    fn probe(
        &self,
        checker: &Referee,
        launcher: &mut Launcher,
        desk: &Desk,
        [input, answer, output]: [&Content; 3],
    ) -> Result<()> {
        if output.is_empty()
            || self.judge.problem.checking.passes > 1
            || checker.probed.swap(true, Ordering::Relaxed)
        {
            return Ok(());
        }
        for wrong in ["", "nonsense -7\n"] {
            let decision = checker.check(self, launcher, desk, [input, answer, &wrong.into()])?;
            // What it said of these is not about any solution.
            desk.forget()?;
            if decision.verdict != Verdict::Ac {
                return Ok(());
            }
        }
        let warning =
            Diagnostic::new(format!("{} accepts anything: an empty output, and nonsense", checker.title()));
        (self.judge.events)(Event::Warning(warning.help(self.judge.problem.checking.protocol.summary())));
        Ok(())
    }

    /// The solution's command, with its working folder filled if the problem puts files there.
    pub fn command(&self, launcher: &mut Launcher, input: Option<&Content>) -> Result<Command> {
        let (limits, named) = (self.trial.limits, &self.judge.problem.files);
        let mut command = self.program.command(limits.memory, limits.stack);
        command.words.extend(self.setup.args.iter().map(Into::into));
        let copied: Vec<_> =
            self.judge.assembly_of(self.program).into_iter().chain(self.setup.files.as_deref()).collect();
        if copied.is_empty() && named.input.is_none() && named.output.is_none() {
            return Ok(command);
        }
        let folder = launcher.empty_folder(&command)?.to_owned();
        copied.into_iter().try_for_each(|from| desk::copy_into(from, &folder))?;
        if let Some((name, input)) = named.input.as_ref().zip(input) {
            desk::put(&folder.join(name), input)?;
        }
        Ok(Command { folder: Some(folder), ..command })
    }

    /// The verdict of a run's limits and exit status.
    pub fn ending(&self, run: Execution) -> Judgement {
        let failure = ending::failure(&run, &self.allowance(), &self.program.language().traits);
        let (verdict, message) = failure.unwrap_or((Verdict::Ac, String::new()));
        Judgement::new(verdict, message, run)
    }

    /// Runs the solution alone. What it wrote to a named output file takes the place of its stdout.
    fn solve(&self, launcher: &mut Launcher, input: &Content) -> Result<Judgement> {
        let named = &self.judge.problem.files;
        let mut command = self.command(launcher, Some(input))?;
        command.warm = self.trial.hasty && command.folder.is_none() && self.program.can_be_warm();
        let stdin = if named.input.is_some() { &Content::default() } else { input };
        let mut judgement =
            self.ending(launcher.run(&command, stdin, &self.allowance().caps(self.trial.hasty))?);
        if judgement.verdict == Verdict::Tle && self.judge.problem.refuses_large_allocations {
            judgement = self.short_of_memory(launcher, &command, stdin, &judgement.run)?.unwrap_or(judgement);
        }
        if let Some(name) = named.input.as_ref().filter(|_| judgement.verdict == Verdict::Re) {
            judgement.hints.push(format!("the input is in the file {name}, and stdin is empty"));
        }
        let Some((name, folder)) = named.output.as_ref().zip(command.folder) else { return Ok(judgement) };
        let limit = self.trial.limits.output;
        let printed = !judgement.run.stdout.is_empty();
        match desk::take(&folder.join(name))? {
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
                && (printed || self.trial.answer.is_some_and(|it| !it.is_empty())) =>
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
        let limit = self.trial.limits.memory;
        if slow.memory.0 < limit.0 / 32 || !matches!(self.program.source().language(), "cpp" | "rust") {
            return Ok(None);
        }
        let script = format!("ulimit -v {} && exec \"$@\"", limit.as_kib() * 2);
        let words = ["/bin/sh", "-c", &script, "sh"]
            .map(Into::into)
            .into_iter()
            .chain(command.words.clone())
            .collect();
        let run = launcher.run(&Command { words, ..command.clone() }, stdin, &self.allowance().caps(true))?;
        Ok(Some(self.ending(run))
            .filter(|again| again.verdict == Verdict::Mle && again.run.memory < slow.memory))
    }

    /// Compares the output with the answer, by the rule or by a standard checker.
    fn compare(&self, judgement: Judgement) -> Result<Judgement> {
        let problem = self.judge.problem;
        let Some(answer) = self.answer().filter(|_| judgement.verdict == Verdict::Ac) else {
            return Ok(judgement);
        };
        let output = &judgement.run.stdout;
        if let Some(Checker::Standard(checker)) = problem.checking.checkers.first() {
            return Ok(match standard::check(*checker, answer, output).to("compare the output")? {
                Finding::Equal => judgement,
                Finding::Differs(message, difference) => judgement.wrong(message, difference),
                Finding::Unsuited(wanted) => {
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
        let mut judgement =
            judgement.compared(Some(answer), self.setup.rule.as_ref().unwrap_or(&problem.rule))?;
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
            && self.judge.problem.cases.iter().any(|case| case.answer.is_some())
    }
}
