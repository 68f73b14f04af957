//! What every command needs: the problem, a judge, and a way to say its result.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use serde::Serialize;

use super::flags::Global;
use super::status::Status;
use crate::cache::Cache;
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::event::{Event, Events};
use crate::exec::BackEnd;
use crate::interrupt::Interrupt;
use crate::judge::{Confinement, Judge};
use crate::problem::{Case, Overrides, Problem};
use crate::report::console::Console;
use crate::report::json;
use crate::report::terminal::{ReplayFlag, Verbosity, View, argument, style};
use crate::suite::prepare::{self, Passes, Preparation};
use crate::sys;

pub struct Session {
    pub global: Global,
    /// As JSON gives it: `run`, `cases list`.
    command: String,
    pub interrupt: Interrupt,
    pub view: View,
    pub confinement: Confinement,
    /// Where the user's config is, or would be, if this command heeds it.
    pub user_config: Option<PathBuf>,
    /// Where the problem in a zip was unpacked.
    unpacked: OnceLock<PathBuf>,
    console: std::sync::Arc<Console>,
    events: Events,
    cache: OnceLock<Result<Cache>>,
}

impl Session {
    pub fn new(
        global: Global,
        command: String,
        replay_flags: Vec<ReplayFlag>,
        user_config: Option<PathBuf>,
    ) -> Self {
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
        let columns = terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| usize::from(width.0));
        let width = columns.map_or(80, |columns| columns.clamp(60, 160));
        let view = View {
            verbosity,
            width,
            blockhouse: format!("blockhouse{}", folder.unwrap_or_default()),
            replay_flags,
        };
        let console = std::sync::Arc::new(Console::new(view.clone()));
        let listener = std::sync::Arc::clone(&console);
        let events = Events::to(move |event: Event| listener.event(event));
        Self {
            global,
            command,
            interrupt: Interrupt::default(),
            view,
            confinement: Confinement::default(),
            user_config,
            unpacked: OnceLock::new(),
            console,
            events,
            cache: OnceLock::new(),
        }
    }

    /// Opens the problem folder, and starts to watch for Ctrl-C.
    pub fn enter(&self) -> Result<()> {
        BackEnd::chosen()?;
        sys::raise_open_files();
        self.interrupt.watch()?;
        sys::survive_file_size_limit().to("catch SIGXFSZ")?;
        let Some(folder) = &self.global.folder else { return Ok(()) };
        if !folder.is_file() {
            return folder.read_dir().map(drop).to_path("open the problem folder", folder);
        }
        let unpacked = prepare::unpack(self.cache()?, folder)?;
        self.unpacked.get_or_init(|| unpacked);
        Ok(())
    }

    /// The problem folder. It is empty for the working folder, so that paths are shown as they were typed.
    pub fn folder(&self) -> &Path {
        self.unpacked.get().or(self.global.folder.as_ref()).map_or(Path::new(""), PathBuf::as_path)
    }

    /// The problem folder, as a path that can be opened.
    pub fn root(&self) -> PathBuf {
        Path::new(".").join(self.folder())
    }

    /// A file that the user named for reading. With a zip, what is not in it is in the working folder.
    pub fn input_path(&self, path: &Path) -> PathBuf {
        let inside = self.folder().join(path);
        if self.unpacked.get().is_some() && !inside.exists() { path.to_owned() } else { inside }
    }

    /// A file that the user named for writing. It is never in the cache, where it would be pruned.
    pub fn output_path(&self, path: &Path) -> Result<PathBuf> {
        let path = if self.unpacked.get().is_some() { path.to_owned() } else { self.folder().join(path) };
        let whole = Path::new(".").join(&path);
        let real = whole.ancestors().find_map(|folder| folder.canonicalize().ok());
        if real.is_some_and(|real| self.cache().is_ok_and(|cache| real.starts_with(cache.root()))) {
            let message = format!("{} is in Blockhouse's cache, where it would be deleted", path.display());
            return Err(Diagnostic::new(message).help("name a place outside it"));
        }
        Ok(path)
    }

    /// An error if files cannot be added to the problem, because it is a zip.
    pub fn require_writable_problem(&self) -> Result<()> {
        match self.global.folder.as_ref().filter(|_| self.unpacked.get().is_some()) {
            Some(zip) => Err(Diagnostic::new(format!("nothing can be saved into {}", zip.display()))
                .help("unzip it and name the folder with -C, or leave out --save")),
            None => self.output_path(Path::new("")).map(drop),
        }
    }

    pub fn events(&self) -> &Events {
        &self.events
    }

    pub fn jobs(&self) -> usize {
        let processors = || std::thread::available_parallelism().map_or(1, usize::from);
        self.global.jobs.map_or_else(processors, usize::from)
    }

    /// The problem, ready to be judged: a package has its cases generated and its time limit derived.
    pub fn problem(&self, overrides: &Overrides) -> Result<Problem> {
        Ok(self.prepare(self.problem_as_found(overrides)?, &|_| true)?.0)
    }

    /// Makes a package ready for judging its `wanted` cases.
    pub fn prepare(
        &self,
        problem: Problem,
        wanted: &(dyn Fn(&Case) -> bool + Sync),
    ) -> Result<(Problem, Passes)> {
        if !prepare::is_needed(&problem) {
            return Ok((problem, Passes::new()));
        }
        let preparation = Preparation {
            cache: self.cache()?,
            interrupt: &self.interrupt,
            events: self.events(),
            jobs: self.jobs(),
            confinement: self.confinement,
            wanted,
        };
        preparation.derive_time_limit(preparation.make_cases(problem)?)
    }

    /// Nothing that is put in it is pruned before the command ends.
    fn cache(&self) -> Result<&Cache> {
        self.cache.get_or_init(|| Cache::open(&Events::none())).as_ref().map_err(Clone::clone)
    }

    /// Loads the one problem that is meant, and says what was taken, skipped and left unpaired.
    pub fn problem_as_found(&self, overrides: &Overrides) -> Result<Problem> {
        let command = Some(self.command.as_str()).filter(|command| *command != "grade");
        Problem::only(self.load(overrides)?, command).inspect(|problem| self.report_loading(problem))
    }

    /// Likewise for a command that can work on several.
    pub fn problems_as_found(&self, overrides: &Overrides) -> Result<Vec<Problem>> {
        self.load(overrides).inspect(|problems| problems.iter().for_each(|it| self.report_loading(it)))
    }

    fn load(&self, overrides: &Overrides) -> Result<Vec<Problem>> {
        Problem::load_all_unless_interrupted(self.root(), self.located(overrides), &self.interrupt)
    }

    fn report_loading(&self, problem: &Problem) {
        let messages = &problem.messages;
        let notes = messages.notes.iter().cloned().map(Event::Note);
        let warnings = messages.warnings.iter().chain(&messages.case_errors).cloned().map(Event::Warning);
        notes.chain(warnings).for_each(|event| self.events().send(event));
    }

    /// `overrides` with the user's config, and where what a zip does not hold is looked for in the working folder.
    pub fn located(&self, overrides: &Overrides) -> Overrides {
        let mut overrides = Overrides { user_config: self.user_config.clone(), ..overrides.clone() };
        let Overrides { solutions, cases, checker, interactor, statement, .. } = &mut overrides;
        for path in solutions.iter_mut().chain(cases).chain(checker).chain(interactor).chain(statement) {
            if self.unpacked.get().is_some() && self.input_path(path) == *path {
                *path = path.canonicalize().unwrap_or_else(|_| path.clone());
            }
        }
        overrides
    }

    /// Keep it until the result is printed: dropping it waits for work in the background.
    pub fn judge(&self, problem: &Problem) -> Result<Judge> {
        Judge::new(problem, &self.interrupt, self.events())?.with_confinement(self.confinement)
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
