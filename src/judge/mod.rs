//! A program and an input in, a verdict out. Every command runs programs through the one `Judge`.

mod ending;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Arc, PoisonError, RwLock};
use std::time::Duration;

pub use ending::Allowance;

use crate::content::Content;
use crate::diagnostic::{Context, Result};
use crate::diff::{self, Difference};
use crate::event::Events;
use crate::exec::{Caps, Command, Execution, Grant, Launcher, Sandbox};
use crate::language::{Form, Language, Source};
use crate::problem::{Limits, Problem};
use crate::sys::interrupt::Interrupt;
use crate::toolchain::{Build, Options, Program, Toolchain, Unbuilt};
use crate::verdict::Verdict;

/// The reference may be a brute force.
const REFERENCE_FACTOR: u32 = 10;

pub struct Judge<'a> {
    pub problem: &'a Problem,
    pub toolchain: Toolchain<'a>,
    pub interrupt: Interrupt,
    pub events: Events<'a>,
    /// Held shared by all work, and exclusively by a run that must have the machine to itself.
    quiet: RwLock<()>,
}

/// What one thread needs to run programs. Its processes start when first used.
pub struct Worker {
    launcher: Launcher,
}

/// One input to try a program on.
#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub input: &'a Content,
    /// Without one, only crashes and broken limits are looked for.
    pub answer: Option<&'a Content>,
    pub limits: &'a Limits,
    /// Stop at the time limit and believe it, with no second run. For a search, which tries each
    /// finding again anyway.
    pub hasty: bool,
}

#[derive(Debug, Clone)]
pub struct Judgement {
    pub verdict: Verdict,
    /// Why, in plain words. Empty for AC.
    pub message: String,
    pub run: Execution,
    /// Where the output parts from the answer, if that is the reason.
    pub difference: Option<Difference>,
}

impl<'a> Judge<'a> {
    pub fn new(problem: &'a Problem, interrupt: &Interrupt, events: Events<'a>) -> Result<Self> {
        let toolchain = Toolchain::new(&problem.root, &problem.languages, interrupt, events)?;
        Ok(Self { problem, toolchain, interrupt: interrupt.clone(), events, quiet: RwLock::default() })
    }

    pub fn workers(&self, jobs: usize) -> Vec<Worker> {
        (0..jobs.max(1)).map(|_| Worker { launcher: Launcher::new(&self.interrupt) }).collect()
    }

    /// A grant of nothing, for `Options`; add the program's own folder to its `read`. The problem, the
    /// cache and `secrets` stay unreadable wherever they lie. An error if this kernel has no sandbox.
    pub fn sandbox(&self, secrets: impl IntoIterator<Item = PathBuf>) -> Result<Grant> {
        let ours = [&self.problem.root, &self.problem.cases_folder, self.toolchain.cache().root()];
        let sandbox = Sandbox::new(ours.into_iter().map(PathBuf::from).chain(secrets))?;
        Ok(Grant { sandbox: Arc::new(sandbox), read: Vec::new(), write: Vec::new() })
    }

    pub fn build(&self, worker: &mut Worker, source: &Source) -> Result<Build> {
        self.build_with(worker, source, &Options::default())
    }

    pub fn build_with(&self, worker: &mut Worker, source: &Source, options: &Options) -> Result<Build> {
        let _shared = self.quiet.read().unwrap_or_else(PoisonError::into_inner);
        self.toolchain.build(&mut worker.launcher, source, options)
    }

    /// Where the tools of a language are, or which is missing.
    pub fn tools(
        &self,
        worker: &mut Worker,
        language: &Language,
        form: &Form,
    ) -> Result<Result<Vec<PathBuf>, Unbuilt>> {
        self.toolchain.tools(&mut worker.launcher, language, form)
    }

    /// The problem's limits, with ten times the time.
    pub fn reference_limits(&self) -> Limits {
        let limits = &self.problem.limits;
        let total_time = limits.total_time.map(|total| total * REFERENCE_FACTOR);
        Limits { time: limits.time * REFERENCE_FACTOR, total_time, ..limits.clone() }
    }

    /// Judges a solution. An `Err` is a fault of the harness or a Ctrl-C, never of the program.
    pub fn judge(&self, worker: &mut Worker, program: &Program, trial: Trial) -> Result<Judgement> {
        let judgement = self.run(worker, program, trial)?;
        let Some(answer) = trial.answer.filter(|_| judgement.verdict == Verdict::Ac) else {
            return Ok(judgement);
        };
        Ok(
            match diff::compare(answer, &judgement.run.stdout, &self.problem.rule).to("compare the output")? {
                Some(it) => Judgement {
                    verdict: Verdict::Wa,
                    message: it.message.clone(),
                    difference: Some(it),
                    ..judgement
                },
                None => judgement,
            },
        )
    }

    /// Runs a program on its standard streams under the limits, and judges all but its output.
    pub fn run(&self, worker: &mut Worker, program: &Program, trial: Trial) -> Result<Judgement> {
        let allowance = Allowance::new(trial.limits, program.language());
        let command = program.command(trial.limits.memory, trial.limits.stack);
        let caps = allowance.caps(trial.hasty);
        let mut run = self.launch(worker, &command, trial.input, &caps)?;
        if !trial.hasty && allowance.is_borderline(&run) {
            let _alone = self.quiet.write().unwrap_or_else(PoisonError::into_inner);
            let again = worker.launcher.run(&command, trial.input, &caps)?;
            run = if again.cpu < run.cpu { again } else { run };
        }
        let failure = ending::failure(&run, &allowance, &program.language().traits);
        let (verdict, message) = failure.unwrap_or((Verdict::Ac, String::new()));
        Ok(Judgement { verdict, message, run, difference: None })
    }

    /// Runs one of the problem's own programs, such as a generator or a validator, for at most `time`.
    pub fn call(
        &self,
        worker: &mut Worker,
        program: &Program,
        arguments: &[OsString],
        input: &Content,
        time: Duration,
    ) -> Result<Execution> {
        let caps = Caps::generous(time);
        let mut command = program.command(crate::units::Bytes(caps.memory.0 / 2), caps.stack);
        command.words.extend_from_slice(arguments);
        self.launch(worker, &command, input, &caps)
    }

    /// Why a `call` of at most `time` did not end well, in plain words.
    pub fn trouble(program: &Program, run: &Execution, time: Duration) -> Option<String> {
        ending::failure(run, &Allowance::of_caps(&Caps::generous(time)), &program.language().traits)
            .map(|(_, why)| why)
    }

    /// Runs any command, giving way to a run that must be alone.
    pub fn launch(
        &self,
        worker: &mut Worker,
        command: &Command,
        input: &Content,
        caps: &Caps,
    ) -> Result<Execution> {
        let _shared = self.quiet.read().unwrap_or_else(PoisonError::into_inner);
        worker.launcher.run(command, input, caps)
    }
}
