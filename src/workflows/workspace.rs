//! Where a command works: the problem folder or zip, the paths that are named in it, and its problems, ready to judge.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::cache::Cache;
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::event::Events;
use crate::interrupt::Interrupt;
use crate::judge::{Confinement, Judge};
use crate::problem::{Case, Overrides, Problem};
use crate::suite::prepare::{self, Passes, Preparation};
use crate::sys::{RealPath, Slashed};

pub struct Workspace {
    pub interrupt: Interrupt,
    pub events: Events,
    pub jobs: usize,
    pub confinement: Confinement,
    /// Where the user's config is, or would be, if it is heeded.
    pub user_config: Option<PathBuf>,
    /// The command to suggest, where one of several problems must be named.
    pub command: Option<String>,
    /// As in `Overrides`.
    keeps_to_stem: bool,
    /// The folder or zip, unless it is the working folder.
    named: Option<PathBuf>,
    /// Where the problem in a zip was unpacked.
    unpacked: Option<PathBuf>,
    cache: OnceLock<Result<Cache>>,
}

impl Workspace {
    /// `named` is a folder or a zip. Without one, it is the working folder.
    pub fn open(named: Option<&Path>, interrupt: &Interrupt, events: Events) -> Result<Self> {
        let mut workspace = Self {
            interrupt: interrupt.clone(),
            events,
            jobs: std::thread::available_parallelism().map_or(1, usize::from),
            confinement: Confinement::default(),
            user_config: None,
            command: None,
            keeps_to_stem: false,
            named: named.map(Path::to_owned),
            unpacked: None,
            cache: OnceLock::new(),
        };
        match named {
            Some(zip) if zip.is_file() => {
                workspace.unpacked = Some(prepare::unpack(workspace.cache()?, zip)?)
            }
            Some(folder) => drop(folder.read_dir().to_path("open the problem folder", folder)?),
            None => {}
        }
        Ok(workspace)
    }

    /// The same settings in another `folder`, for work that is stopped and heard apart. It is for an editor, where a new
    /// source beside one with cases is a new problem.
    pub fn in_folder(&self, folder: &Path, interrupt: &Interrupt, events: Events) -> Result<Self> {
        let (jobs, confinement, user_config) = (self.jobs, self.confinement, self.user_config.clone());
        Ok(Self {
            jobs,
            confinement,
            user_config,
            keeps_to_stem: true,
            ..Self::open(Some(folder), interrupt, events)?
        })
    }

    /// One like it in another `folder`, which heeds no user's config.
    pub(super) fn inside(&self, folder: &Path) -> Result<Self> {
        let other = Self::open(Some(folder), &self.interrupt, self.events.clone())?;
        Ok(Self { jobs: self.jobs, confinement: self.confinement, ..other })
    }

    /// The problem folder. It is empty for the working folder, so that paths are shown as they were typed.
    fn folder(&self) -> &Path {
        self.unpacked.as_ref().or(self.named.as_ref()).map_or(Path::new(""), PathBuf::as_path)
    }

    /// The problem folder, as a path that can be opened.
    pub fn root(&self) -> PathBuf {
        Path::new(".").join(self.folder())
    }

    /// A file that the user named for reading. With a zip, what is not in it is in the working folder.
    pub fn input_path(&self, path: &Path) -> PathBuf {
        let inside = self.folder().join(path);
        if self.unpacked.is_some() && !inside.exists() { path.to_owned() } else { inside }
    }

    /// A file that the user named for writing. It is never in the cache, where it would be pruned.
    pub fn output_path(&self, path: &Path) -> Result<PathBuf> {
        let path = if self.unpacked.is_some() { path.to_owned() } else { self.folder().join(path) };
        let whole = Path::new(".").join(&path);
        let real = whole.ancestors().find_map(|folder| folder.real_path().ok());
        if real.is_some_and(|real| self.cache().is_ok_and(|cache| real.starts_with(cache.root()))) {
            let message = format!("{} is in Blockhouse's cache, where it would be deleted", path.slashed());
            return Err(Diagnostic::new(message).help("name a place outside it"));
        }
        Ok(path)
    }

    /// An error if files cannot be added to the problem, because it is a zip.
    pub fn require_writable_problem(&self) -> Result<()> {
        match self.named.as_ref().filter(|_| self.unpacked.is_some()) {
            Some(zip) => Err(Diagnostic::new(format!("nothing can be saved into {}", zip.slashed()))
                .help("unzip it and name the folder with -C, or leave out --save")),
            None => self.output_path(Path::new("")).map(drop),
        }
    }

    /// The problem, ready to be judged: a package has its cases generated and its time limit derived.
    pub fn problem(&self, overrides: &Overrides) -> Result<Problem> {
        Ok(self.prepare(self.problem_as_found(overrides)?, &|_| true)?.0)
    }

    /// Makes a package ready for judging its `wanted` cases.
    pub(super) fn prepare(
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
            events: &self.events,
            jobs: self.jobs,
            confinement: self.confinement,
            wanted,
        };
        preparation.derive_time_limit(preparation.make_cases(problem)?)
    }

    /// Nothing that is put in it is pruned before the command ends.
    pub(super) fn cache(&self) -> Result<&Cache> {
        self.cache.get_or_init(|| Cache::open(&Events::none())).as_ref().map_err(Clone::clone)
    }

    /// Loads the one problem that is meant, and says what was taken, skipped and left unpaired. Unless it is
    /// graded, its cases must have inputs.
    pub fn problem_as_found(&self, overrides: &Overrides) -> Result<Problem> {
        let problems = match overrides.is_graded {
            true => self.load(overrides)?,
            false => {
                Problem::load_all_unless_interrupted(self.root(), self.located(overrides), &self.interrupt)?
            }
        };
        let problem = Problem::only(problems, self.command.as_deref())?;
        if !overrides.is_graded {
            problem.require_inputs("this command")?;
        }
        self.report_loading(&problem, "");
        Ok(problem)
    }

    /// Likewise for a command that can work on several.
    pub fn problems_as_found(&self, overrides: &Overrides) -> Result<Vec<Problem>> {
        self.load(overrides).inspect(|problems| problems.iter().for_each(|it| self.report_loading(it, "")))
    }

    fn load(&self, overrides: &Overrides) -> Result<Vec<Problem>> {
        self.load_in(self.root(), self.located(overrides))
    }

    /// The problems in `folder`, with their unit tests as cases.
    pub(super) fn load_in(&self, folder: PathBuf, mut overrides: Overrides) -> Result<Vec<Problem>> {
        let load =
            |overrides| Problem::load_all_unless_interrupted(folder.clone(), overrides, &self.interrupt);
        let problems = load(overrides.clone())?;
        for problem in problems.iter().filter(|it| it.cases.is_empty()) {
            if let Some((reference, tests)) = problem.reference.as_ref().zip(problem.unit_tests()) {
                overrides.listed_tests.push(prepare::list_tests(&self.judge(problem)?, reference, tests)?);
            }
        }
        if overrides.listed_tests.is_empty() { Ok(problems) } else { load(overrides) }
    }

    /// Each message starts with `prefix`.
    pub(super) fn report_loading(&self, problem: &Problem, prefix: &str) {
        let messages = &problem.messages;
        messages.notes.iter().for_each(|note| self.events.note(format!("{prefix}{note}")));
        for warning in messages.warnings.iter().chain(&messages.case_errors) {
            self.events.warn(warning.clone().prefixed(prefix));
        }
    }

    /// `overrides` with the user's config, and where what a zip does not hold is looked for in the working folder.
    pub fn located(&self, overrides: &Overrides) -> Overrides {
        let mut overrides = Overrides { user_config: self.user_config.clone(), ..overrides.clone() };
        overrides.keeps_to_stem |= self.keeps_to_stem;
        let Overrides { solutions, cases, checker, interactor, statement, .. } = &mut overrides;
        for path in solutions.iter_mut().chain(cases).chain(checker).chain(interactor).chain(statement) {
            if self.unpacked.is_some() && self.input_path(path) == *path {
                *path = path.real_path().unwrap_or_else(|_| path.clone());
            }
        }
        overrides
    }

    /// Keep it until the result is printed: dropping it waits for work in the background.
    pub fn judge(&self, problem: &Problem) -> Result<Judge> {
        Judge::new(problem, &self.interrupt, &self.events)?.with_confinement(self.confinement)
    }
}
