//! Finding and loading a problem. Every layout and package format ends as the one `Problem`.

mod additions;
mod archive;
mod case;
mod check;
mod config;
mod cph;
mod document;
mod entry;
mod expect;
mod files;
mod folder;
mod group;
mod icpc;
mod layout;
mod polygon;
mod program;
mod score;
mod search;
pub mod submissions;
#[cfg(test)]
pub mod tests;
mod timing;

use std::path::{Path, PathBuf};
use std::time::Duration;

pub use self::additions::{Additions, Assembly};
pub use self::archive::Archive;
pub use self::case::{Case, CaseFile, Recipe, Setup, Worth};
pub use self::check::{Checker, Checking, NamedFiles, Protocol, Scale, Standard, parse_tolerance};
use self::config::Config;
pub use self::expect::{Outcome, Solution};
pub use self::files::{Glob, is_clutter, natural};
pub use self::group::{Aggregate, Group, Member, Passing};
pub use self::program::recognise;
pub use self::score::{Award, Credit, Score};
pub use self::timing::{Gauge, Timing};
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::diff;
use crate::language::{Languages, Source};
use crate::units::Bytes;

#[derive(Debug)]
pub struct Problem {
    /// Absolute.
    pub root: PathBuf,
    pub limits: Limits,
    pub rule: diff::Rule,
    pub checking: Checking,
    /// For inputs that are no stored case.
    pub setup: Setup,
    pub files: NamedFiles,
    pub additions: Additions,
    /// Asking for far more memory than the limit is MLE, even if filling it would take too long.
    pub refuses_large_allocations: bool,
    /// How to derive the time limit while it is only assumed.
    pub timing: Option<Timing>,
    /// The programs that make the case files that have a `Recipe`.
    pub case_generators: Vec<Source>,
    pub answerer: Option<Source>,
    pub languages: Languages,
    /// In the order of the report. The reference is among them if it is a solution too.
    pub solutions: Vec<Solution>,
    pub reference: Option<Source>,
    pub generator: Option<Source>,
    pub validators: Vec<Source>,
    /// `input.spec`, if there is one.
    pub spec: Option<PathBuf>,
    /// Where the cases are, and where new ones are saved.
    pub cases_folder: PathBuf,
    /// In judging order.
    pub cases: Vec<Case>,
    /// How the cases add up to a score, if the problem has points.
    pub points: Option<Group>,
    /// Case files that could not be paired. While there are any, nothing passes.
    pub unpaired: Vec<Diagnostic>,
    /// What was taken and what was skipped, a line each.
    pub notes: Vec<String>,
    pub warnings: Vec<Diagnostic>,
    /// Why a package's checker or interactor cannot be used. It is an error unless the user names another.
    lacking: Option<Diagnostic>,
    /// Where cases and solutions were looked for, in words.
    searched: Searched,
}

#[derive(Debug, Default)]
struct Searched {
    cases: String,
    solutions: String,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Limits {
    pub time: Duration,
    pub total_time: Option<Duration>,
    pub memory: Bytes,
    pub stack: Bytes,
    pub output: Bytes,
    /// Neither a flag nor a file stated it.
    pub time_assumed: bool,
    pub memory_assumed: bool,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            time: Duration::from_secs(2),
            total_time: None,
            memory: Bytes::mib(1024),
            stack: Bytes::mib(1024),
            output: Bytes::mib(64),
            time_assumed: true,
            memory_assumed: true,
        }
    }
}

impl Limits {
    /// Takes those of the limits that are stated. The stack follows the memory.
    fn state(&mut self, time: Option<Duration>, memory: Option<Bytes>, output: Option<Bytes>) {
        if let Some(time) = time {
            (self.time, self.time_assumed) = (time, false);
        }
        if let Some(memory) = memory {
            (self.memory, self.stack, self.memory_assumed) = (memory, memory, false);
        }
        self.output = output.unwrap_or(self.output);
    }
}

/// What the command line says, which beats the config.
#[derive(Debug, Clone, Default)]
pub struct Overrides {
    /// Solutions, or folders of them, named on the command line; none means all.
    pub solutions: Vec<PathBuf>,
    pub cases: Option<PathBuf>,
    pub time: Option<Duration>,
    pub memory: Option<Bytes>,
    pub output: Option<Bytes>,
    pub mode: Option<diff::Mode>,
    pub tolerance: Option<f64>,
    pub ignore_case: bool,
    /// A program, or the name of one of testlib's standard checkers.
    pub checker: Option<PathBuf>,
    pub interactor: Option<PathBuf>,
}

impl Problem {
    /// Finding no cases or no solutions is no error here, since not every command needs them.
    pub fn load(root: &Path, overrides: &Overrides) -> Result<Self> {
        let root = root.canonicalize().to_path("open the problem folder", root)?;
        root.read_dir().to_path("open the problem folder", &root)?;
        let config = Config::read(&root)?;
        let mut problem = Self::empty(root, config.languages.clone().unwrap_or_else(Languages::built_in));
        let is_package = problem.load_package(&overrides.solutions)?;
        problem.take_programs(&config, overrides)?;
        if !is_package {
            folder::find_programs(&mut problem, &overrides.solutions)?;
        }
        if !is_package || overrides.cases.is_some() {
            search::find_cases(&mut problem, overrides.cases.as_deref())?;
        } else {
            search::add_to_package(&mut problem)?;
        }
        problem.take_settings(&config, overrides);
        group::apply(&mut problem, &config.groups);
        problem.spec = [problem.cases_folder.clone(), problem.root.join("cases"), problem.root.clone()]
            .into_iter()
            .map(|folder| folder.join("input.spec"))
            .find(|path| path.is_file());
        Ok(problem)
    }

    /// Only the config's languages, for a command that works in any folder.
    pub fn languages_only(root: &Path) -> Result<Self> {
        let root = root.canonicalize().to_path("open the problem folder", root)?;
        let languages = Config::read(&root)?.languages.unwrap_or_else(Languages::built_in);
        Ok(Self::empty(root, languages))
    }

    /// Whether the folder is a package.
    fn load_package(&mut self, named: &[PathBuf]) -> Result<bool> {
        if polygon::is_package(&self.root) {
            polygon::load(self, named)?;
        } else if icpc::is_package(&self.root) {
            icpc::load(self, named)?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn empty(root: PathBuf, languages: Languages) -> Self {
        Self {
            cases_folder: root.join("cases"),
            root,
            limits: Limits::default(),
            rule: diff::Rule::default(),
            checking: Checking::default(),
            setup: Setup::default(),
            files: NamedFiles::default(),
            additions: Additions::default(),
            timing: None,
            refuses_large_allocations: false,
            case_generators: Vec::new(),
            answerer: None,
            languages,
            solutions: Vec::new(),
            reference: None,
            generator: None,
            validators: Vec::new(),
            spec: None,
            cases: Vec::new(),
            points: None,
            unpaired: Vec::new(),
            notes: Vec::new(),
            warnings: Vec::new(),
            lacking: None,
            searched: Searched::default(),
        }
    }

    /// Takes the programs that the config and the flags give a role.
    fn take_programs(&mut self, config: &Config, overrides: &Overrides) -> Result<()> {
        if let Some(named) = &config.reference {
            self.reference = Some(named.resolve(|path| self.source(path))?);
        }
        if let Some(named) = &config.generator {
            self.generator = Some(named.resolve(|path| self.source(path))?);
        }
        if let Some(named) = &config.validator {
            self.validators = vec![named.resolve(|path| self.source(path))?];
        }
        match (&overrides.checker, &config.checker) {
            (Some(path), _) => self.checking.checkers = vec![self.checker(path)?],
            (_, Some(named)) => self.checking.checkers = vec![named.resolve(|path| self.checker(path))?],
            _ => {}
        }
        match (&overrides.interactor, &config.interactor) {
            (Some(path), _) => self.checking.interactor = Some(self.source(path)?),
            (_, Some(named)) => self.checking.interactor = Some(named.resolve(|path| self.source(path))?),
            _ => {}
        }
        let flags = [&overrides.checker, &overrides.interactor].map(Option::is_some);
        let is_named = flags.contains(&true) || config.checker.is_some() || config.interactor.is_some();
        self.lacking.take().filter(|_| !is_named).map_or(Ok(()), Err)
    }

    fn take_settings(&mut self, config: &Config, overrides: &Overrides) {
        self.limits.state(config.time, config.memory, config.output);
        self.limits.state(overrides.time, overrides.memory, overrides.output);
        self.limits.total_time = config.total_time;
        self.limits.stack = config.stack.unwrap_or(self.limits.stack);
        let timed = self.timing.iter_mut().flat_map(|timing| &mut timing.cases);
        let mut cases: Vec<&mut Case> = self.cases.iter_mut().chain(timed).collect();
        if config.raw {
            cases.iter_mut().for_each(|case| case.keep_raw());
        }
        let of_cases = cases.into_iter().filter_map(|case| case.setup.rule.as_mut());
        for rule in of_cases.chain([&mut self.rule]) {
            rule.mode = overrides.mode.or(config.mode).unwrap_or(rule.mode);
            if let Some(error) = overrides.tolerance.or(config.tolerance) {
                rule.tolerance = Some(diff::Tolerance { absolute: error, relative: error });
            }
            rule.ignore_case = overrides.ignore_case || config.ignore_case.unwrap_or(rule.ignore_case);
        }
        let loosened = overrides.mode.is_some() || overrides.tolerance.is_some() || overrides.ignore_case;
        if loosened && !self.checking.checkers.is_empty() {
            self.warnings
                .push(Diagnostic::new("--mode, --tolerance and --ignore-case have no effect on a checker"));
        }
        self.checking.scale = config.scale.unwrap_or(self.checking.scale);
        self.checking.protocol = config.protocol.unwrap_or(self.checking.protocol);
        self.files.input = config.files.input.clone().or(self.files.input.take());
        self.files.output = config.files.output.clone().or(self.files.output.take());
    }

    /// The program at `path`, which is relative to the problem folder or absolute.
    pub fn source(&self, path: &Path) -> Result<Source> {
        let path = self.locate(path)?;
        let mut source = recognise(&path, &self.name_of(&path), &self.languages)?;
        source.include.extend(files::testlib_folder(&self.root, &source.path));
        Ok(source)
    }

    /// The absolute path of something that the user named, or an error that offers the nearest name.
    fn locate(&self, path: &Path) -> Result<PathBuf> {
        files::locate(&self.root, path)
    }

    /// An absolute path as it is shown: relative to the problem folder.
    pub fn name_of(&self, path: &Path) -> String {
        files::shown(&self.root, path)
    }

    /// Whether `case` cannot be judged until the reference has answered it.
    pub fn lacks_answer(&self, case: &Case) -> bool {
        case.answer.is_none() && self.checking.needs_answer()
    }

    /// The problem's points or, if it has none, one point for each case.
    pub fn points_or_default(&self) -> Group {
        self.points.clone().unwrap_or_else(|| Group::one_point_each(&self.cases))
    }

    /// An error that says where Blockhouse looked, if there are no cases.
    pub fn require_cases(&self) -> Result<()> {
        match (&self.cases[..], &self.unpaired[..]) {
            ([], []) => Err(Diagnostic::new(format!("no cases found in {}", self.searched.cases)).help(
                "save an input as 1.in and its answer as 1.ans, or name their folder with -C or --cases",
            )),
            ([], [first, ..]) => Err(Diagnostic {
                message: format!("no usable cases in {}: {}", self.searched.cases, first.message),
                ..first.clone()
            }),
            _ => Ok(()),
        }
    }

    pub fn require_solutions(&self) -> Result<()> {
        if self.solutions.is_empty() {
            return Err(Diagnostic::new(format!("no solutions found in {}", self.searched.solutions))
                .help("put a source file there, name one on the command line, or choose a problem with -C"));
        }
        Ok(())
    }
}
