//! The run of a solution within an attempt: its working folder, how it ends, and what it leaves behind.

use super::attempt::{Attempt, FILE_SIZE_LIMIT, hit_file_size_limit};
use super::call;
use super::classify;
use super::fast_path::RunMode;
use super::files::{self, MOST_FILES, Snapshot};
use super::judgement::Judgement;
use super::own_name::without_own_path;
use crate::content::Content;
use crate::diagnostic::Result;
use crate::exec::{self, Command, CrashCause, Execution, Exit, Launcher};
use crate::problem::{RequiredStderr, StderrRule};
use crate::sys;
use crate::verdict::Verdict;

impl Attempt<'_> {
    /// The solution's command, with its working folder filled if the problem puts files there.
    pub fn command(&self, launcher: &mut Launcher, input: Option<&Content>) -> Result<Command> {
        let (limits, named) = (&self.case.limits, &self.problem.files);
        let called = self.problem.checking.call.as_ref().map(|_| call::called(self.program)).transpose()?;
        let mut command = called.as_ref().unwrap_or(self.program).confined_command(
            limits.memory,
            limits.stack,
            self.contains,
        );
        command.is_binary = self.case.stored.is_some_and(|case| case.input.is_raw());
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
    pub(super) fn solve(&self, launcher: &mut Launcher, input: &Content) -> Result<Judgement> {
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
        let Some(command) = exec::with_address_limit(command, limit + limit) else { return Ok(None) };
        let run = launcher.run(&command, stdin, &self.effective_limits().caps(true))?;
        Ok(Some(self.classify(run))
            .filter(|again| again.verdict == Verdict::Mle && again.run.memory < slow.memory))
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
}
