//! What every command needs: the problem, a judge, and a way to say its result.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use serde::Serialize;

use super::Status;
use super::flags::Global;
use crate::cache::Cache;
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::event::{Event, Events};
use crate::judge::Judge;
use crate::problem::{Case, Overrides, Problem};
use crate::report::console::{Console, Verbosity};
use crate::report::json;
use crate::report::terminal::{View, argument, style};
use crate::sys::interrupt::Interrupt;
use crate::sys::process;
use crate::workflow::prepare::{self, Passes, Preparation};

pub struct Session {
    pub global: Global,
    /// As JSON gives it: `run`, `cases list`.
    command: String,
    pub interrupt: Interrupt,
    pub view: View,
    /// The working folder before `-C` changed it.
    pub started_in: PathBuf,
    console: std::sync::Arc<Console>,
    events: Box<dyn Fn(Event) + Sync>,
    cache: OnceLock<Result<Cache>>,
}

impl Session {
    pub fn new(global: Global, command: String) -> Self {
        match global.color {
            clap::ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
            clap::ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
            clap::ColorChoice::Auto => {}
        }
        let verbosity = match global {
            Global { quiet: true, .. } => Verbosity::Quiet,
            Global { verbose: true, .. } => Verbosity::Verbose,
            _ => Verbosity::Normal,
        };
        let folder = global
            .folder
            .as_ref()
            .map(|folder| format!(" -C {}", style::quote(&argument(&folder.to_string_lossy()))));
        let columns = rustix::termios::tcgetwinsize(io::stdout()).map_or(0, |size| usize::from(size.ws_col));
        let width = if columns == 0 { 80 } else { columns.clamp(60, 160) };
        let view = View { verbosity, width, blockhouse: format!("blockhouse{}", folder.unwrap_or_default()) };
        let console = std::sync::Arc::new(Console::new(verbosity));
        let listener = std::sync::Arc::clone(&console);
        let events = Box::new(move |event: Event| listener.event(event));
        Self {
            global,
            command,
            interrupt: Interrupt::default(),
            view,
            started_in: std::env::current_dir().unwrap_or_default(),
            console,
            events,
            cache: OnceLock::new(),
        }
    }

    /// Moves into the problem folder, and starts to watch for Ctrl-C.
    pub fn enter(&self) -> Result<()> {
        process::raise_open_files();
        self.interrupt.watch()?;
        let Some(folder) = &self.global.folder else { return Ok(()) };
        if folder.is_file() {
            let unpacked = prepare::unpack(self.cache()?, folder)?;
            (self.events)(Event::Note(format!(
                "unpacked into {}; other paths are relative to that",
                unpacked.display()
            )));
            return std::env::set_current_dir(&unpacked).to_path("open", &unpacked);
        }
        std::env::set_current_dir(folder).to_path("open the problem folder", folder)
    }

    pub fn events(&self) -> Events<'_> {
        &*self.events
    }

    pub fn jobs(&self) -> usize {
        let processors = || std::thread::available_parallelism().map_or(1, usize::from);
        self.global.jobs.map_or_else(processors, usize::from)
    }

    /// The problem, ready to be judged: a package has its cases generated and its time limit derived.
    pub fn problem(&self, overrides: &Overrides) -> Result<Problem> {
        let mut problem = self.problem_as_found(overrides)?;
        self.prepare(&mut problem, &|_| true)?;
        Ok(problem)
    }

    /// Makes a package ready for judging its `wanted` cases.
    pub fn prepare(&self, problem: &mut Problem, wanted: &(dyn Fn(&Case) -> bool + Sync)) -> Result<Passes> {
        if !prepare::is_needed(problem) {
            return Ok(Passes::new());
        }
        let preparation = Preparation {
            cache: self.cache()?,
            interrupt: &self.interrupt,
            events: self.events(),
            jobs: self.jobs(),
            wanted,
        };
        preparation.make_cases(problem)?;
        preparation.derive_time_limit(problem)
    }

    /// Nothing that is put in it is pruned before the command ends.
    fn cache(&self) -> Result<&Cache> {
        self.cache.get_or_init(|| Cache::open(&|_| {})).as_ref().map_err(Clone::clone)
    }

    /// Loads the problem, and says what was taken, skipped and left unpaired.
    pub fn problem_as_found(&self, overrides: &Overrides) -> Result<Problem> {
        let problem = Problem::load(Path::new("."), overrides)?;
        let notes = problem.notes.iter().cloned().map(Event::Note);
        let warnings = problem.warnings.iter().chain(&problem.unpaired).cloned().map(Event::Warning);
        notes.chain(warnings).for_each(self.events());
        Ok(problem)
    }

    /// Keep it until the result is printed: dropping it waits for work in the background.
    pub fn judge<'a>(&'a self, problem: &'a Problem) -> Result<Judge<'a>> {
        Judge::new(problem, &self.interrupt, self.events())
    }

    /// Prints the result in the form that was asked for. A Ctrl-C beats `status`.
    pub fn finish<T: Serialize>(
        &self,
        status: Status,
        text: impl FnOnce() -> String,
        body: impl FnOnce() -> T,
    ) -> Result<Status> {
        let status = if self.interrupt.is_set() { Status::Interrupted } else { status };
        self.console.clear();
        print(&if self.global.json {
            json::object(&self.command, status == Status::Expected, body())
        } else {
            text()
        })?;
        Ok(status)
    }

    /// Reports a command that could not go on.
    pub fn fail(&self, error: &Diagnostic) -> Status {
        self.console.clear();
        self.console.error(error);
        if self.global.json {
            let _ = print(&json::error(&self.command, &error.to_string()));
        }
        if self.interrupt.is_set() { Status::Interrupted } else { Status::Unjudged }
    }
}

/// A reader that has had enough, as `head` does, is no error.
pub fn print(text: &str) -> Result<()> {
    let plain = anstream::AutoStream::choice(&io::stdout()) == anstream::ColorChoice::Never;
    let stripped = (plain && text.contains('\x1b')).then(|| anstream::adapter::strip_str(text).to_string());
    let mut stdout = io::stdout().lock();
    match stdout.write_all(stripped.as_deref().unwrap_or(text).as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.to("write the result"),
    }
}
