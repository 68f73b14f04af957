//! `try`: one run of one solution, shown as it goes on, or handed to the debugger.

use std::fs::File;
use std::path::{Path, PathBuf};

use super::input;
use super::run::select;
use crate::content::Content;
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::diff::{self, Excerpt};
use crate::event::{Event, Stage};
use crate::exec::{self, Debugger, Live, Show};
use crate::judge::{Judge, Judgement, LoadedCase, RunMode, Worker};
use crate::language::{Form, Source};
use crate::problem::{Case, Problem};
use crate::sys::console::END_OF_INPUT;
use crate::sys::{RealPath, Slashed};
use crate::toolchain::{BuildFailure, Program};
use crate::verdict::Verdict;

/// A terminal takes each line apart, which would be most of the time of a program that prints more than this.
const LITTLE: u64 = 32 << 10;

pub enum Input<'a> {
    Case(&'a Case),
    File(PathBuf),
    Stdin,
}

impl<'a> Input<'a> {
    /// `name` is a case or, at `path`, a file. A file that is a case's input is that case.
    pub fn find(problem: &'a Problem, name: &Path, path: &Path) -> Result<Self> {
        if name == "-" {
            return Ok(Self::Stdin);
        }
        let real = path.real_path().ok().filter(|real| !real.is_dir());
        let is_its_input = |case: &&Case| {
            case.config
                .iter()
                .chain([&case.input])
                .any(|file| real.is_some() && file.path().and_then(|it| it.real_path().ok()) == real)
        };
        let is_named = |case: &&Case| name == Path::new(&case.name);
        if let Some(case) = problem.cases.iter().find(is_its_input).or(problem.cases.iter().find(is_named)) {
            return Ok(Self::Case(case));
        }
        if path.exists() && !path.is_dir() {
            return Ok(Self::File(path.into()));
        }
        let name = Path::new(name).slashed();
        match select(&problem.cases, std::slice::from_ref(&name)) {
            Ok(cases) if cases.len() == 1 => Ok(Self::Case(cases[0])),
            Ok(cases) => Err(Diagnostic::new(format!("`{name}` matches {} cases", cases.len()))
                .help(format!("name one, such as `{}`", cases[0].name))),
            Err(error) => Err(Diagnostic { message: format!("there is no file or case `{name}`"), ..error }),
        }
    }
}

pub struct TryResult<'a> {
    pub source: &'a Source,
    /// Why it was not run, if it was not.
    pub run: Result<ShownRun<'a>, BuildFailure>,
}

pub struct ShownRun<'a> {
    pub case: Option<&'a Case>,
    pub judgement: Judgement,
    /// The output was held to an answer, or to an interactor.
    pub is_checked: bool,
    pub excerpt: Option<Excerpt>,
    /// Where the input now is, if it came on stdin and the run failed.
    pub kept: Option<PathBuf>,
}

impl TryResult<'_> {
    pub fn verdict(&self) -> Verdict {
        self.run.as_ref().map_or_else(|unbuilt| unbuilt.verdict, |run| run.judgement.verdict)
    }
}

/// The one solution that the command line named.
pub fn only_solution(problem: &Problem) -> Result<&Source> {
    problem.require_solutions()?;
    match &problem.solutions[..] {
        [only] => Ok(&only.source),
        all => {
            let names: Vec<&str> = all.iter().take(5).map(|it| it.source.name.as_str()).collect();
            Err(Diagnostic::new(format!("that stands for {} solutions", all.len()))
                .help(format!("name one of them: {}", names.join(", "))))
        }
    }
}

/// Builds `source` and runs it once, with all that it writes passed to `show`. `is_terminal` says that both of its
/// streams end up on a terminal.
pub fn try_once<'a>(
    judge: &'a Judge,
    source: &'a Source,
    input: &Input<'a>,
    show: Show,
    is_terminal: bool,
) -> Result<TryResult<'a>> {
    let (problem, worker) = (&judge.problem, &mut judge.workers(1)[0]);
    let program = match build(judge, worker, source)? {
        Ok(program) => program,
        Err(unbuilt) => return Ok(TryResult { source, run: Err(unbuilt) }),
    };
    let is_interactive = problem.checking.interactor.is_some();
    let (mut case, reads_stdin) = load(judge, input, !is_interactive && problem.files.input.is_none())?;
    let is_checked = case.has_result() || is_interactive;
    if is_checked {
        judge.build_checkers(worker)?;
    }
    let on_terminal = is_terminal && !is_checked && case.input.len() < LITTLE;
    worker.show_next_run(Live { show: show.clone(), reads_stdin, on_terminal });
    let mut judgement = judge.judge(worker, &program, &case, RunMode::Plain)?;
    let printed = judgement.run.stdout.len();
    if on_terminal && printed > LITTLE && matches!(judgement.verdict, Verdict::Tle | Verdict::Ole) {
        judge.events.note("printing to a terminal is slow, so it is judged by a second run".into());
        judgement = judge.judge(worker, &program, &case, RunMode::Plain)?;
    }
    if problem.files.output.is_some() {
        show(exec::Stream::Output, &judgement.run.stdout.head(usize::MAX).to("read the output")?);
    }
    case.input.stdin = worker.input_read().unwrap_or(case.input.stdin);
    let differing = judgement.differing(case.answer.as_ref());
    let excerpt =
        differing.and_then(|(answer, output, difference)| diff::excerpt(answer, output, difference).ok());
    let is_lost = matches!(input, Input::Stdin) && judge.toolchain.cache().lasts();
    let kept = (is_lost && judgement.verdict.blames_program())
        .then(|| keep(judge, &case.input.stdin))
        .transpose()?;
    Ok(TryResult { source, run: Ok(ShownRun { case: case.stored, judgement, is_checked, excerpt, kept }) })
}

/// Opens a debugger on the debug build of `source`. What it gives is why there is no such build.
pub fn debug(judge: &Judge, source: &Source, input: &Input) -> Result<Option<BuildFailure>> {
    let (problem, worker) = (&judge.problem, &mut judge.workers(1)[0]);
    if problem.checking.interactor.is_some() {
        return Err(Diagnostic::new("gdb cannot be opened on a talk with an interactor")
            .help("use --debug, which names the line of a crash"));
    }
    let is_native = problem.languages.of_source(source).is_some_and(|language| language.run == "{binary}");
    if !is_native && source.form != Form::Executable {
        return Err(Diagnostic::new(format!(
            "{} is not compiled to machine code, as gdb needs",
            source.name
        ))
        .help("use --debug, which names the line of a crash"));
    }
    let debugger = Debugger::find()?;
    let program = match build(judge, worker, source)? {
        Ok(program) => program,
        Err(unbuilt) => return Ok(Some(unbuilt)),
    };
    let profiles = source.traits().profiles;
    let program = (profiles.debugger_environment.iter())
        .fold(program, |program, (name, value)| program.with_variable(name, value));
    let is_typed = matches!(input, Input::Stdin) && input::is_typed() && problem.files.input.is_none();
    let case = match is_typed {
        true => LoadedCase::of_stdin(problem, Content::default()),
        false => load(judge, input, false)?.0,
    };
    let file =
        (!is_typed && problem.files.input.is_none()).then(|| keep(judge, &case.input.stdin)).transpose()?;
    let command = judge.command(worker, &program, &case)?;
    judge.events.note(format!(
        "{} stops it at a crash; `bt` shows the calls, and `run` starts it again",
        debugger.name()
    ));
    debugger.run(&command, file.as_deref(), case.limits.stack, profiles.debugger_breaks).map(|()| None)
}

fn build(judge: &Judge, worker: &mut Worker, source: &Source) -> Result<Result<Program, BuildFailure>> {
    judge.events.begin(Stage::Building);
    let built = judge.build(worker, source).map(|it| judge.unless_forbidden(source, it));
    judge.events.send(Event::Finished);
    built
}

/// The case and, if it `can_wait`, whether more of its input is still to come on stdin.
fn load<'a>(judge: &'a Judge, input: &Input<'a>, can_wait: bool) -> Result<(LoadedCase<'a>, bool)> {
    let problem = &judge.problem;
    let (content, has_ended) = match input {
        Input::Case(case) => return Ok((LoadedCase::read(problem, case)?, false)),
        Input::File(path) => return Ok((input::read_case(problem, path)?, false)),
        Input::Stdin => {
            if input::is_typed() {
                let whose = if problem.checking.interactor.is_some() { "interactor's " } else { "" };
                judge.events.note(format!("type or paste the {whose}input; {END_OF_INPUT} ends it"));
            }
            // A pipe that ends at once is a file like any other, in which a program can seek.
            match can_wait {
                true if input::is_typed() => (Content::default(), false),
                true => input::read_to_pause(&judge.interrupt)?,
                false => (input::read_all(&judge.interrupt)?, true),
            }
        }
    };
    let content = if has_ended { problem.clean(content).to("read the input")? } else { content };
    Ok((LoadedCase::of_stdin(problem, content), !has_ended))
}

/// Puts `input` in the cache, under a name that no other has.
fn keep(judge: &Judge, input: &Content) -> Result<PathBuf> {
    let name = format!("{}.in", &input.hash().to("read the input")?.to_hex()[..10]);
    let path = judge.toolchain.cache().folder(crate::cache::INPUTS)?.join(name);
    let written = File::create(&path).and_then(|mut file| std::io::copy(&mut input.reader(), &mut file));
    written.to_path("write", &path).map(|_| path)
}
