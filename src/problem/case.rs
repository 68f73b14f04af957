//! A case, whose files are read only when they are needed.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::archive::Archive;
use super::check::{RequiredExit, RequiredStderr};
use super::limits::Limits;
use crate::content::Content;
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::language::Source;
use crate::{diff, files, text};

#[derive(Debug, Clone)]
pub struct Case {
    pub name: String,
    pub input: CaseFile,
    pub answer: Option<CaseFile>,
    /// Its `NAME.toml`.
    pub config: Option<CaseFile>,
    /// Nothing of it may appear in a student's feedback.
    pub hidden: bool,
    /// It is a sample of the statement that the folder has no copy of.
    pub from_statement: bool,
    pub options: CaseOptions,
}

/// What a package or a `NAME.toml` may set for each case apart.
#[derive(Debug, Clone, Default)]
pub struct CaseOptions {
    /// In place of the problem's.
    pub rule: Option<diff::Rule>,
    /// For the solution.
    pub args: Vec<String>,
    pub checker_args: Vec<String>,
    /// Each for the validator of that name, or for all.
    pub validator_args: Vec<(Option<String>, Vec<String>)>,
    /// A folder whose contents are copied into the solution's working folder.
    pub files: Option<PathBuf>,
    /// A folder of the files that the working folder must hold at the end.
    pub expected: Option<PathBuf>,
    /// The paths that it must not hold then.
    pub absent: Vec<String>,
    pub exit: Option<RequiredExit>,
    pub stderr: Option<RequiredStderr>,
    /// Loading lays it over the problem's rule, to make `rule`.
    pub own_rule: OwnRule,
    pub title: Option<String>,
    pub points: Option<f64>,
    /// A time limit below the problem's.
    pub time: Option<Duration>,
    pub worth: Worth,
    /// Those that the reference showed, in a handout that has none.
    pub answer_prompts: Option<diff::prompts::AnswerPrompts>,
    /// The case is the unit test of its name, and has no input.
    pub is_unit_test: bool,
}

/// What a case says of how its texts are compared.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct OwnRule {
    pub mode: Option<diff::Mode>,
    pub tolerance: Option<f64>,
    pub ignore_case: Option<bool>,
}

/// Which points a checker may give to a case.
#[derive(Debug, Clone, Copy, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Worth {
    /// Any, or none.
    #[default]
    Open,
    /// Any, but they are dropped.
    Unscored,
    PassOrFail,
    AtMost(f64),
    /// Any, and it must give some.
    Unbounded,
}

impl CaseOptions {
    /// Whether it says how a run must end. It then needs no answer, and without one any output passes.
    pub fn states_result(&self) -> bool {
        self.is_unit_test
            || self.expected.is_some()
            || !self.absent.is_empty()
            || self.exit.is_some()
            || self.stderr.is_some()
    }

    /// Whether its expected files are looked for in those that a run leaves, if it has no answer to be looked for.
    pub fn searches_files(&self) -> bool {
        self.own_rule.mode.is_some_and(diff::Mode::searches)
    }

    /// The arguments that `validator` gets, before those of the solution.
    pub fn args_of(&self, validator: &Source) -> Vec<OsString> {
        // One that was built in the cache has another path, and the same name.
        let path = Path::new(&validator.name);
        let is_for_it = |name: &String| *name == files::stem(path) || *name == files::file_name(path);
        let own = self.validator_args.iter().filter(|(name, _)| name.as_ref().is_none_or(is_for_it));
        own.flat_map(|(_, args)| args).map(Into::into).collect()
    }
}

/// Whether a folder is called something like `hidden`, `Secret` or `private_tests`.
pub fn is_hidden_folder(name: &str) -> bool {
    let mut words = files::words(name);
    words.retain(|word| !["test", "tests", "case", "cases", "testcases", "data"].contains(&word.as_str()));
    words.first().is_some_and(|word| ["hidden", "secret", "private"].contains(&word.as_str()))
}

/// How to make a case file that a package leaves out.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum CaseRecipe {
    /// What one of the package's `generators` prints, or writes to `file`.
    Input { generator: usize, args: Vec<String>, file: Option<String> },
    /// The output of the package's `main_solution`.
    Answer,
}

impl Case {
    pub fn new(name: String, input: CaseFile, answer: Option<CaseFile>) -> Self {
        Self {
            name,
            input,
            answer,
            config: None,
            hidden: false,
            from_statement: false,
            options: CaseOptions::default(),
        }
    }

    /// Every file and folder of its own.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let files = [&self.answer, &self.config].into_iter().flatten().chain([&self.input]);
        let folders = [&self.options.files, &self.options.expected].into_iter().flatten();
        files.filter_map(CaseFile::path).chain(folders.map(PathBuf::as_path))
    }

    /// Its name with its title, or only the title if that says the same.
    pub fn label(&self) -> String {
        match &self.options.title {
            Some(title) if files::words(title) == files::words(&self.name) => title.clone(),
            Some(title) => format!("{} ({title})", self.name),
            None => self.name.clone(),
        }
    }

    /// `limits`, with as much less time as it has less than the `usual` time limit.
    pub fn limits(&self, usual: Duration, limits: &Limits) -> Limits {
        let share = self.options.time.filter(|own| *own < usual).map(|own| own.div_duration_f64(usual));
        Limits { time: share.map_or(limits.time, |share| limits.time.mul_f64(share)), ..limits.clone() }
    }

    pub fn keep_raw(&mut self) {
        self.answer.iter_mut().chain([&mut self.input]).for_each(CaseFile::keep_raw);
    }
}

#[derive(Debug, Clone)]
pub struct CaseFile {
    /// Its path as shown, relative to the problem folder.
    pub name: String,
    store: Storage,
    raw: bool,
}

#[derive(Debug, Clone)]
pub enum Storage {
    Disk(PathBuf),
    Zip(Archive, usize),
    Held(Content),
    Unmade(CaseRecipe),
}

impl CaseFile {
    pub fn new(name: String, store: Storage) -> Self {
        Self { name, store, raw: false }
    }

    /// One whose `bytes` were read from a part of `file`.
    pub fn held(file: &str, bytes: impl Into<Vec<u8>>) -> Self {
        Self::new(file.into(), Storage::Held(bytes.into().into()))
    }

    pub fn keep_raw(&mut self) {
        self.raw = true;
    }

    pub fn is_raw(&self) -> bool {
        self.raw
    }

    /// How to make it, if it does not exist yet.
    pub fn recipe(&self) -> Option<&CaseRecipe> {
        match &self.store {
            Storage::Unmade(recipe) => Some(recipe),
            _ => None,
        }
    }

    pub fn made_at(&mut self, path: PathBuf) {
        self.store = Storage::Disk(path);
    }

    /// Where it lies, if it is a file of its own.
    pub fn path(&self) -> Option<&Path> {
        match &self.store {
            Storage::Disk(path) => Some(path),
            _ => None,
        }
    }

    /// 0 where only reading it would tell.
    pub fn size_on_disk(&self) -> u64 {
        self.path().and_then(|path| path.metadata().ok()).map_or(0, |file| file.len())
    }

    /// Its bytes, cleaned unless `raw` is set.
    pub fn load(&self) -> Result<Content> {
        Ok(self.load_with_original()?.0)
    }

    /// As `load`, and also its bytes as they were saved, if cleaning changed them.
    pub fn load_with_original(&self) -> Result<(Content, Option<Content>)> {
        let content = match &self.store {
            Storage::Disk(path) => Content::open(path)?,
            Storage::Zip(archive, index) => archive.read(*index).to(&format!("unpack {}", self.name))?,
            Storage::Held(content) => content.clone(),
            Storage::Unmade(_) => {
                return Err(Diagnostic::new(format!("{} has not been generated", self.name)));
            }
        };
        if self.raw {
            return Ok((content, None));
        }
        let clean = text::clean(content.clone()).to_path("read", self.name.as_ref())?;
        let is_same = clean.equals(&content).to_path("read", self.name.as_ref())?;
        Ok((clean, (!is_same).then_some(content)))
    }
}
