//! A program and an input in, a verdict out. Every command runs programs through the one `Judge`.

mod assembly;
mod attempt;
mod desk;
mod ending;
mod interaction;
mod protocol;
mod referee;
mod standard;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock, PoisonError, RwLock};
use std::time::Duration;

use attempt::Attempt;
pub use ending::Allowance;
use referee::Referee;

use crate::content::Content;
use crate::diagnostic::{Context, Result};
use crate::diff::{self, Difference, Rule};
use crate::event::Events;
use crate::exec::{Caps, Command, Execution, Grant, Launcher, Sandbox, Side};
use crate::language::{Form, Language, Source};
use crate::problem::{Award, Case, Checker, Limits, Problem, Setup};
use crate::sys::interrupt::Interrupt;
use crate::toolchain::{Build, Options, Program, Toolchain, Unbuilt};
use crate::verdict::Verdict;

/// The reference may be a brute force.
const REFERENCE_FACTOR: u32 = 10;

const NO_TESTLIB: &str = "it needs testlib.h, which Blockhouse does not ship; save it in the problem folder, from \
                          https://github.com/MikeMirzayanov/testlib";

pub struct Judge<'a> {
    pub problem: &'a Problem,
    pub toolchain: Toolchain<'a>,
    pub interrupt: Interrupt,
    pub events: Events<'a>,
    /// Held shared by all work, and exclusively by a run that must have the machine to itself.
    quiet: RwLock<()>,
    /// Built when first needed.
    checkers: OnceLock<Result<Vec<Referee>>>,
    interactor: OnceLock<Result<Option<Referee>>>,
}

/// What one thread needs to run programs. Its processes start when first used.
pub struct Worker {
    launcher: Launcher,
    /// For checkers and interactors.
    partner: Launcher,
}

/// One input to try a program on.
#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub input: &'a Content,
    /// Without one, only crashes, broken limits and what an interactor rejects are looked for.
    pub answer: Option<&'a Content>,
    pub limits: &'a Limits,
    /// Stop at the time limit and believe it, with no second run, and fork Python from a warm one.
    /// Only for a search, which tries each finding again without it.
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
    /// A checker's points, in place of all or nothing.
    pub award: Option<Award>,
    /// All that the checker or the interactor said. Like the transcript, it may give the answer away.
    pub remarks: String,
    pub transcript: Option<Transcript>,
    pub hints: Vec<String>,
}

/// What each side of an interaction said in its turn. `None` stands for the turns that were left out.
pub type Transcript = Vec<Option<(Side, Vec<u8>)>>;

impl Judgement {
    pub fn new(verdict: Verdict, message: String, run: Execution) -> Self {
        let (difference, award, remarks, transcript, hints) = Default::default();
        Self { verdict, message, run, difference, award, remarks, transcript, hints }
    }

    /// WA, if the run went well but its output is not `answer`.
    pub fn compared(self, answer: Option<&Content>, rule: &Rule) -> Result<Self> {
        let Some(answer) = answer.filter(|_| self.verdict == Verdict::Ac) else { return Ok(self) };
        Ok(match diff::compare(answer, &self.run.stdout, rule).to("compare the output")? {
            Some(difference) => self.wrong(difference.message.clone(), Some(difference)),
            None => self,
        })
    }

    fn wrong(self, message: String, difference: Option<Difference>) -> Self {
        Self { difference, award: None, ..self.failed(Verdict::Wa, message) }
    }

    fn failed(self, verdict: Verdict, message: String) -> Self {
        Self { verdict, message, ..self }
    }
}

impl<'a> Judge<'a> {
    pub fn new(problem: &'a Problem, interrupt: &Interrupt, events: Events<'a>) -> Result<Self> {
        let toolchain = Toolchain::new(&problem.root, &problem.languages, interrupt, events)?;
        Ok(Self {
            problem,
            toolchain,
            interrupt: interrupt.clone(),
            events,
            quiet: RwLock::default(),
            checkers: OnceLock::new(),
            interactor: OnceLock::new(),
        })
    }

    pub fn workers(&self, jobs: usize) -> Vec<Worker> {
        (0..jobs.max(1))
            .map(|_| Worker {
                launcher: Launcher::new(&self.interrupt),
                partner: Launcher::new(&self.interrupt),
            })
            .collect()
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
        let build = match self.problem.assemble(source)? {
            Some(assembly) => self.build_assembled(worker, source, &assembly, options)?,
            None => self.toolchain.build(&mut worker.launcher, source, options)?,
        };
        Ok(build.map_err(|unbuilt| match unbuilt.message.contains("testlib.h: No such file") {
            true => Unbuilt { message: NO_TESTLIB.into(), log: String::new(), ..unbuilt },
            false => unbuilt,
        }))
    }

    /// Builds the checkers and the interactor, which `judge` otherwise does when it first needs them.
    pub fn build_referees(&self, worker: &mut Worker) -> Result<()> {
        self.checkers(worker).and(self.interactor(worker)).map(drop)
    }

    fn referee(&self, worker: &mut Worker, role: &'static str, source: &Source) -> Result<Referee> {
        let program = self
            .build(worker, source)?
            .map_err(|unbuilt| unbuilt.into_error(&format!("the {role}"), source))?;
        Ok(Referee::new(role, program))
    }

    fn checkers(&self, worker: &mut Worker) -> Result<&[Referee]> {
        let sources = self.problem.checking.checkers.iter().filter_map(|checker| match checker {
            Checker::Program(source) => Some(source),
            Checker::Standard(_) => None,
        });
        let built = self
            .checkers
            .get_or_init(|| sources.map(|source| self.referee(worker, "checker", source)).collect());
        built.as_deref().map_err(Clone::clone)
    }

    fn interactor(&self, worker: &mut Worker) -> Result<Option<&Referee>> {
        let source = self.problem.checking.interactor.as_ref();
        let built = self
            .interactor
            .get_or_init(|| source.map(|source| self.referee(worker, "interactor", source)).transpose());
        built.as_ref().map(Option::as_ref).map_err(Clone::clone)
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
        self.attempt(worker, program, &self.problem.setup, trial, true)
    }

    /// Like `judge`, for an input that is that of `case`, with whatever a package sets for it.
    pub fn judge_case(
        &self,
        worker: &mut Worker,
        program: &Program,
        case: &Case,
        trial: Trial,
    ) -> Result<Judgement> {
        self.attempt(worker, program, &case.setup, trial, true)
    }

    /// Runs a program under the limits, and judges all but its output. With an interactor, its output
    /// is all that it said.
    pub fn run(&self, worker: &mut Worker, program: &Program, trial: Trial) -> Result<Judgement> {
        self.attempt(worker, program, &self.problem.setup, trial, false)
    }

    fn attempt(
        &self,
        worker: &mut Worker,
        program: &Program,
        setup: &Setup,
        trial: Trial,
        checks: bool,
    ) -> Result<Judgement> {
        let checkers = if checks && trial.answer.is_some() { self.checkers(worker)? } else { &[] };
        let attempt = Attempt {
            judge: self,
            checkers,
            interactor: self.interactor(worker)?,
            program,
            setup,
            trial,
            checks,
        };
        let shared = self.quiet.read().unwrap_or_else(PoisonError::into_inner);
        let first = attempt.make(worker)?;
        drop(shared);
        if trial.hasty || first.verdict != Verdict::Tle || !attempt.allowance().is_borderline(&first.run) {
            return Ok(first);
        }
        let _alone = self.quiet.write().unwrap_or_else(PoisonError::into_inner);
        let again = attempt.make(worker)?;
        Ok(if again.run.cpu < first.run.cpu { again } else { first })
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
        command.warm = program.can_be_warm();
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
