//! The `Judge`: builds a problem's programs, and runs them one case at a time.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use parking_lot::{Mutex, RwLock};

use super::attempt::{Attempt, FILE_SIZE_LIMIT, hit_file_size_limit};
use super::case::LoadedCase;
use super::checker::folder::CheckerFolder;
use super::checker::program::{CheckerCall, CheckerProgram};
use super::classify;
use super::confinement::{Confinement, Confiner};
use super::fast_path::{FastPaths, RunMode};
use super::judgement::Judgement;
use super::prompts::PromptState;
use super::worker::{Worker, Workers};
use crate::content::Content;
use crate::diagnostic::Result;
use crate::event::Events;
use crate::exec::{self, Caps, Command, Execution, Grant, Measures};
use crate::interrupt::{Interrupt, Memo};
use crate::language::{Form, Language, Source, Traits, read_crash};
use crate::problem::{Case, Checker, Limits, Problem};
use crate::toolchain::{Build, BuildFailure, Options, Program, Toolchain};
use crate::verdict::Verdict;

/// The reference may be a brute force.
const REFERENCE_FACTOR: u32 = 10;

/// Each start keeps the compiler waiting a little.
const MOST_STARTED_EARLY: usize = 8;

const NO_TESTLIB: &str = "it needs testlib.h, which Blockhouse does not ship; save it in the problem folder, from \
                          https://github.com/MikeMirzayanov/testlib";

/// It owns all that it uses, so it can outlive a command and move between threads. `interrupt.cancel` stops its work,
/// and leaves it and its workers fit for more.
pub struct Judge {
    pub problem: Problem,
    pub toolchain: Toolchain,
    pub interrupt: Interrupt,
    pub events: Events,
    pub fast_paths: FastPaths,
    /// Those that the self-test has confirmed.
    pub measures: Measures,
    /// Solutions get the debug build.
    pub(super) debug: bool,
    /// For each debug build that needed one, by name: the usual build, and whether a note has told of it.
    pub(super) usual_builds: Mutex<HashMap<String, (Program, bool)>>,
    pub confiner: Confiner,
    /// Held shared by all work, and exclusively by a run that must have the machine to itself.
    pub(super) quiet: RwLock<()>,
    /// Built when first needed.
    checkers: Memo<Result<Vec<CheckerProgram>>>,
    interactor: Memo<Result<Vec<CheckerProgram>>>,
    pub(super) prompts: PromptState,
}

impl Judge {
    pub fn new(problem: &Problem, interrupt: &Interrupt, events: &Events) -> Result<Self> {
        let toolchain = Toolchain::new(&problem.root, &problem.languages, interrupt, events)?;
        Ok(Self {
            problem: problem.clone(),
            measures: exec::self_test_once(toolchain.cache(), interrupt, events)?,
            toolchain,
            interrupt: interrupt.clone(),
            events: events.clone(),
            fast_paths: FastPaths::new(events),
            debug: false,
            usual_builds: Mutex::default(),
            confiner: Confiner::new(problem, events),
            quiet: RwLock::default(),
            checkers: Memo::default(),
            interactor: Memo::default(),
            prompts: PromptState::default(),
        })
    }

    /// With `debug`, `build` gives the problem's solutions their debug builds.
    pub fn with_debug(self, debug: bool) -> Self {
        Self { debug, ..self }
    }

    /// An error if it asks for a sandbox that this system does not have.
    pub fn with_confinement(mut self, confinement: Confinement) -> Result<Self> {
        self.confiner.set(confinement, self.toolchain.cache().root()).map(|()| self)
    }

    pub fn worker(&self) -> Worker {
        Worker::new(&self.interrupt, self.measures)
    }

    pub fn workers(&self, jobs: usize) -> Workers {
        Workers((0..jobs.max(1)).map(|_| self.worker()).collect())
    }

    /// Has the first few `workers` get ready to run contained programs while a compiler is at work.
    pub fn start_early(&self, workers: &mut [Worker]) {
        let command = Command { is_contained: true, ..Command::default() };
        let early = workers.iter_mut().take(MOST_STARTED_EARLY).filter(|_| self.confiner.contains());
        early.for_each(|worker| worker.launcher.start_early(&command));
    }

    /// A grant of nothing, for `Options`; add the program's own folder to its `read`. The problem, the
    /// cache and `secrets` stay unreadable wherever they lie. An error if this kernel has no sandbox.
    pub fn sandbox(&self, secrets: impl IntoIterator<Item = PathBuf>) -> Result<Grant> {
        self.confiner.sandbox(self.toolchain.cache().root(), secrets)
    }

    pub fn build(&self, worker: &mut Worker, source: &Source) -> Result<Build> {
        let is_alone =
            self.problem.is_bundled && self.problem.solutions.iter().any(|it| it.source == *source);
        let options = Options { is_alone, builds_in_place: is_alone, ..Options::default() };
        self.build_with(worker, source, &Options { debug: self.is_debugged(source), ..options })
    }

    pub fn build_with(&self, worker: &mut Worker, source: &Source, options: &Options) -> Result<Build> {
        let grant = options.grant.clone().or_else(|| self.confiner.grant_in_place(source));
        let build = self.build_as(worker, source, &Options { grant, ..options.clone() })?;
        if let Err(BuildFailure { verdict: Verdict::Je, message, .. }) = &build
            && options.experiment.is_some()
            && (options.throwaway || !options.is_copy)
        {
            self.confiner.warn_of_edits(message);
        }
        Ok(build)
    }

    /// Outside the sandbox, unless the `options` have a grant.
    fn build_as(&self, worker: &mut Worker, source: &Source, options: &Options) -> Result<Build> {
        let _shared = self.quiet.read();
        let build = self.build_placed(worker, source, options)?;
        let seeded = |program: Program| {
            self.problem.hash_seed.and_then(|it| program.with_hash_seed(it)).unwrap_or(program)
        };
        Ok(build.map(seeded).map_err(|unbuilt| match unbuilt.lacks_header("testlib.h") {
            true => BuildFailure { message: NO_TESTLIB.into(), log: String::new(), ..unbuilt },
            false if hit_file_size_limit(unbuilt.log.as_bytes()) => {
                BuildFailure { verdict: Verdict::Je, message: FILE_SIZE_LIMIT.into(), ..unbuilt }
            }
            false => unbuilt,
        }))
    }

    /// Builds the checkers and the interactor, which `judge` otherwise does when it first needs them.
    pub fn build_checkers(&self, worker: &mut Worker) -> Result<()> {
        self.checkers(worker).and(self.interactor(worker)).map(drop)
    }

    /// The programs among `sources`, which are built once.
    fn built<'a, 's>(
        &self,
        worker: &mut Worker,
        (role, memo): (&'static str, &'a Memo<Result<Vec<CheckerProgram>>>),
        sources: impl Iterator<Item = &'s Source>,
    ) -> Result<&'a [CheckerProgram]> {
        let build = |source| match self.build_as(worker, source, &Options::default())? {
            Ok(program) => Ok(CheckerProgram::new(role, program)),
            Err(unbuilt) => Err(unbuilt.into_error(&format!("the {role}"), source)),
        };
        memo.get_or_init(&self.interrupt, || sources.map(build).collect())?.as_deref().map_err(Clone::clone)
    }

    fn checkers(&self, worker: &mut Worker) -> Result<&[CheckerProgram]> {
        let sources = self.problem.checking.checkers.iter().filter_map(|checker| match checker {
            Checker::Program(source) => Some(source),
            Checker::Standard(_) => None,
        });
        self.built(worker, ("checker", &self.checkers), sources)
    }

    /// Whether a checker program can be given an output as its own answer. One that rejects a stored answer as an
    /// output wants its answers in another form, and would then reject right outputs.
    pub fn can_check_alone(&self, worker: &mut Worker) -> bool {
        let problem = &self.problem;
        let mut accepts_answer = |stored: &Case| -> Result<bool> {
            let (case, checkers) = (LoadedCase::read(problem, stored)?, self.checkers(worker)?);
            let (input, answer) = (&case.input.stdin, &case.answer.clone().unwrap_or_default());
            let call = CheckerCall {
                checking: &problem.checking,
                options: case.options,
                folder: CheckerFolder::clear(&mut worker.partner)?,
                fast_paths: &self.fast_paths,
                mode: RunMode::Plain,
                output_is_answer: false,
            };
            checkers.iter().try_fold(true, |all, checker| {
                Ok(all
                    && checker.check(&call, &mut worker.partner, [input, answer, answer])?.verdict
                        == Verdict::Ac)
            })
        };
        let answered = problem.cases.iter().filter(|case| case.answer.is_some());
        // A checker that cannot be built says so when it is first needed.
        problem.checking.interactor.is_none()
            && problem.checking.programs().next().is_some()
            && answered
                .min_by_key(|case| case.input.size_on_disk())
                .is_none_or(|case| accepts_answer(case).unwrap_or(true))
    }

    fn interactor(&self, worker: &mut Worker) -> Result<Option<&CheckerProgram>> {
        self.built(worker, ("interactor", &self.interactor), self.problem.checking.interactor.iter())
            .map(<[_]>::first)
    }

    /// Where the tools of a language are, or which is missing.
    pub fn tools(
        &self,
        worker: &mut Worker,
        language: &Language,
        form: &Form,
    ) -> Result<Result<Vec<PathBuf>, BuildFailure>> {
        self.toolchain.tools(&mut worker.launcher, language, form)
    }

    /// See `Toolchain::identity`.
    pub fn toolchain_identity(&self, worker: &mut Worker, language: &str) -> Result<Option<String>> {
        self.toolchain.identity(&mut worker.launcher, language)
    }

    /// The problem's limits, with ten times the time.
    pub fn reference_limits(&self) -> Limits {
        let limits = &self.problem.limits;
        let total_time = limits.total_time.map(|total| total * REFERENCE_FACTOR);
        Limits { time: limits.time * REFERENCE_FACTOR, total_time, ..limits.clone() }
    }

    /// Judges a solution. An `Err` is a fault of the harness or a Ctrl-C, never of the program.
    pub fn judge(
        &self,
        worker: &mut Worker,
        program: &Program,
        case: &LoadedCase,
        mode: RunMode,
    ) -> Result<Judgement> {
        self.attempt_any(worker, program, case, mode, true)
    }

    /// Judges the output of a `run` of `program` that ended well, where there is no checker.
    pub fn judge_output(&self, program: &Program, case: &LoadedCase, run: Execution) -> Result<Judgement> {
        let attempt = Attempt { checks: true, ..self.attempt_of(program, case, RunMode::Plain) };
        self.without_prompts(
            program,
            case,
            RunMode::Fast,
            attempt.compare(Judgement::new(Verdict::Ac, String::new(), run))?,
        )
    }

    /// Runs a program under the limits, and judges all but its output. With an interactor, its output
    /// is all that it said.
    pub fn run(
        &self,
        worker: &mut Worker,
        program: &Program,
        case: &LoadedCase,
        mode: RunMode,
    ) -> Result<Judgement> {
        self.attempt_any(worker, program, case, mode, false)
    }

    /// The command by which a solution would run on `case`, with its working folder filled.
    pub fn command(&self, worker: &mut Worker, program: &Program, case: &LoadedCase) -> Result<Command> {
        self.attempt_of(program, case, RunMode::Plain).command(&mut worker.launcher, Some(&case.input.stdin))
    }

    /// With nothing to check the output.
    fn attempt_of<'b>(&'b self, program: &'b Program, case: &'b LoadedCase, mode: RunMode) -> Attempt<'b> {
        Attempt {
            problem: &self.problem,
            events: &self.events,
            fast_paths: &self.fast_paths,
            checkers: &[],
            interactor: None,
            program,
            assembly: self.assembly_of(program),
            case,
            mode,
            checks: false,
            contains: self.confiner.contains(),
        }
    }

    pub(super) fn attempt(
        &self,
        worker: &mut Worker,
        program: &Program,
        case: &LoadedCase,
        mode: RunMode,
        checks: bool,
    ) -> Result<Judgement> {
        self.problem.require_inputs("this")?;
        let attempt = Attempt {
            checkers: if checks && (case.answer.is_some() || case.checks_alone) {
                self.checkers(worker)?
            } else {
                &[]
            },
            interactor: self.interactor(worker)?,
            checks,
            ..self.attempt_of(program, case, mode)
        };
        let shared = self.quiet.read();
        let first = match attempt.make(worker)? {
            killed if killed.run.stop == Some(crate::exec::Stop::External) => attempt.make(worker)?,
            first => first,
        };
        drop(shared);
        let is_borderline =
            first.verdict == Verdict::Tle && attempt.effective_limits().is_borderline(&first.run);
        let mut judgement = first;
        if mode == RunMode::Plain && is_borderline {
            let _alone = self.quiet.write();
            judgement = std::cmp::min_by_key(judgement, attempt.make(worker)?, |it| it.run.cpu);
        }
        // The output is judged first, and may yet pass without its prompts.
        let mismatch = judgement.mismatch.take();
        let judgement = if program.is_edited() { judgement.of_edit() } else { judgement };
        let judgement = self.without_prompts(program, case, mode, judgement)?.with_mismatch(mismatch);
        Ok(self.confiner.with_refusals(program, judgement))
    }

    /// Runs one of the problem's own programs, such as a generator or a validator, for at most `time`.
    pub fn call(
        &self,
        worker: &mut Worker,
        program: &Program,
        arguments: &[OsString],
        input: &Content,
        time: Duration,
        mode: RunMode,
    ) -> Result<Execution> {
        let caps = Caps::generous(time);
        let mut command = program.command(crate::units::Bytes(caps.memory.0 / 2), caps.stack);
        command.words.extend_from_slice(arguments);
        self.fast_paths
            .run(program, command, &caps, mode, |command| self.launch(worker, command, input, &caps))
    }

    /// Why a `call` of at most `time` did not end well, in plain words.
    pub fn trouble(program: &Program, run: &Execution, time: Duration) -> Option<String> {
        classify::trouble(program, run, time)
    }

    /// `why` a `run` failed, with the last line of its error output if that is all that it left beside an exit status.
    pub fn with_last_words(why: &str, run: &Execution) -> String {
        let stderr = String::from_utf8_lossy(&run.stderr);
        let is_bare = run.stop.is_none() && read_crash(&Traits::NONE, &run.stderr).is_none();
        let last = stderr.lines().rfind(|line| !line.trim().is_empty()).filter(|_| is_bare);
        last.map_or(why.into(), |last| format!("{why}: {last:.200}"))
    }

    /// Runs any command, giving way to a run that must be alone.
    pub fn launch(
        &self,
        worker: &mut Worker,
        command: &Command,
        input: &Content,
        caps: &Caps,
    ) -> Result<Execution> {
        let _shared = self.quiet.read();
        worker.launcher.run(command, input, caps)
    }
}
