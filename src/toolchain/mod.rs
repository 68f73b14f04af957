//! Turns a `Source` into a `Program`: finds the tools, builds, and keeps builds for next time.

mod code;
mod environment;
mod header;
mod inputs;
mod java;
mod program;
mod project;
mod site;
mod store;
mod tools;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use program::Program;
pub use store::stamp;

use crate::cache::Cache;
use crate::diagnostic::{Diagnostic, Result};
use crate::event::{Event, Events};
use crate::exec::{Grant, Launcher};
use crate::language::{Form, Language, Languages, Source};
use crate::sys::interrupt::Interrupt;
use crate::verdict::Verdict;
use site::Site;
use store::{Key, Stored};
use tools::Tools;

pub struct Toolchain<'a> {
    /// The problem folder: a user's own commands run there.
    root: &'a Path,
    languages: &'a Languages,
    events: Events<'a>,
    tools: Tools,
    headers: header::Headers,
    cache: Arc<Cache>,
}

/// How one build differs from the usual.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// Added to the end of the compile command. Such a build is linked dynamically.
    pub flags: Vec<String>,
    /// Remove the build when its `Program` is dropped.
    pub throwaway: bool,
    /// Build and run in the sandbox. The source and the toolchain are added to what is granted.
    pub grant: Option<Grant>,
    pub experiment: Option<Experiment>,
}

/// One of many builds of variations on a program, most of which may fail. Its log is kept whole.
#[derive(Debug, Clone, Copy)]
pub struct Experiment {
    /// Only this one of the language's commands is tried: see `Program::dialect`.
    pub dialect: usize,
    pub deadline: std::time::Instant,
}

pub type Build = Result<Program, Unbuilt>;

/// Why there is no program.
#[derive(Debug, Clone, PartialEq)]
pub struct Unbuilt {
    /// CE; SKIP where a tool is missing; JE where the set-up is at fault.
    pub verdict: Verdict,
    /// One line.
    pub message: String,
    /// What the compiler printed.
    pub log: String,
}

impl Unbuilt {
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        Self { verdict, message: message.into(), log: String::new() }
    }

    /// For a program that the problem cannot do without; `role` is "the checker" or the like.
    pub fn into_error(self, role: &str, source: &Source) -> Diagnostic {
        let trouble = if self.verdict == Verdict::Skip { "cannot be built" } else { "does not compile" };
        Diagnostic::new(format!("{role} {} {trouble}: {}", source.name, self.message))
    }
}

/// What a build made, and from what.
#[derive(Debug, Clone, Default, serde::Serialize, serde::Deserialize)]
struct Product {
    /// Relative to the build's folder.
    binary: PathBuf,
    /// The cleaned copy to run in place of the source, likewise relative.
    copy: Option<PathBuf>,
    class: String,
    /// Which of the language's commands compiled it.
    #[serde(default)]
    dialect: usize,
    /// Files and folders, also absent ones, whose change would change the build.
    #[serde(skip)]
    inputs: Vec<PathBuf>,
}

impl<'a> Toolchain<'a> {
    pub fn new(
        root: &'a Path,
        languages: &'a Languages,
        interrupt: &Interrupt,
        events: Events<'a>,
    ) -> Result<Self> {
        let cache = Arc::new(Cache::open(events)?);
        let (tools, headers) = (Tools::new(root, &cache), header::Headers::new(interrupt));
        Ok(Self { root, languages, events, tools, headers, cache })
    }

    pub fn cache(&self) -> &Cache {
        &self.cache
    }

    pub fn tools(
        &self,
        launcher: &mut Launcher,
        language: &Language,
        form: &Form,
    ) -> Result<Result<Vec<PathBuf>, Unbuilt>> {
        Ok(self
            .tools
            .of(launcher, language, form)?
            .map(|kit| kit.into_values().map(|tool| tool.path).collect()))
    }

    /// An `Err` is a fault of ours or of the machine, and says nothing about the source.
    pub fn build(&self, launcher: &mut Launcher, source: &Source, options: &Options) -> Result<Build> {
        let language = match &source.form {
            Form::Code { language, .. } => self.languages.named(language).cloned(),
            Form::Cargo | Form::Make | Form::Executable => {
                Some(project::language(&source.form, self.languages))
            }
        };
        let Some(language) = language else {
            let message =
                format!("the language `{}` is not built in; add it to blockhouse.toml", source.language());
            return Ok(Err(Unbuilt::new(Verdict::Skip, message)));
        };
        let tools = match self.tools.of(launcher, &language, &source.form)? {
            Ok(tools) => tools,
            Err(missing) => return Ok(Err(missing)),
        };
        let mut site =
            Site { toolchain: self, launcher, source, language: &language, tools: &tools, options };
        let stored = match source.form {
            Form::Executable => None,
            _ => match self.fetch_or_make(&mut site)? {
                Ok(stored) => Some(stored),
                Err(unbuilt) => return Ok(Err(unbuilt)),
            },
        };
        Ok(Ok(Program::new(&site, stored)))
    }

    fn fetch_or_make(&self, site: &mut Site) -> Result<Result<Stored, Unbuilt>> {
        let draft = store::Draft::begin();
        let key = self.key(site);
        if let Some(stored) = Stored::find(&self.cache, &key).filter(|_| !site.options.throwaway) {
            (self.events)(Event::Detail(format!("{}: unchanged since it was built", site.source.name)));
            return Ok(Ok(stored));
        }
        let folder = store::new_folder(&self.cache)?;
        let product = match &site.source.form {
            Form::Code { entry, others, .. } => code::compile(site, folder.path(), entry, others)?,
            Form::Cargo => project::cargo(site, folder.path())?,
            _ => project::make(site, folder.path())?,
        };
        site::tidy(folder.path());
        let key = Some(&key).filter(|_| !site.options.throwaway);
        Ok(product.map(|product| draft.finish(&self.cache, key, folder, product)))
    }

    /// All that decides a build and is known before it. The files that it reads are checked apart.
    fn key(&self, site: &Site) -> Key {
        let Language { compile, custom, .. } = site.language;
        let Options { flags, grant, .. } = site.options;
        let granted = grant.as_ref().map(|grant| &grant.read);
        let root = custom.then_some(self.root);
        let source = (&site.source.path, &site.source.form, &site.source.include);
        Key::of(&(source, compile, root, flags, granted, site.tools, environment::for_building()))
    }
}
