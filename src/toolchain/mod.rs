//! Turns a `Source` into a `Program`: finds the tools, builds, and keeps builds for next time.

mod clang;
mod compile;
mod compiler_messages;
mod context;
mod environment;
mod failure;
mod folder;
mod fork_server;
mod host;
mod inputs;
mod lookup;
mod options;
mod program;
mod project;
pub mod refusals;
mod script;
mod store;
mod tools;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use compile::libraries::folders as library_folders;
pub use compile::precompiled_header::is_header;
pub use compiler_messages::{Remark, is_about_c90, remarks};
pub use environment::for_running as running_environment;
pub use failure::{BuildFailure, Cause};
pub use folder::copy_in_place_of_link;
pub use host::{GAPS, INSTALLED_HEADERS, is_system_header, largest_stack};
pub use lookup::on_path;
pub use options::{Experiment, Options};
pub use program::Program;
pub use store::stamp;

use crate::cache::Cache;
use crate::diagnostic::Result;
use crate::event::Events;
use crate::exec::Launcher;
use crate::files;
use crate::fingerprint::Fingerprint;
use crate::interrupt::Interrupt;
use crate::language::{Form, Language, Languages, Source, hidden_line, read_code, template};
use crate::verdict::Verdict;
use compile::precompiled_header::Headers;
use context::BuildContext;
use store::{CacheKey, Stored};
use tools::Tools;

pub struct Toolchain {
    /// The problem folder: a user's own commands run there.
    root: PathBuf,
    languages: Languages,
    events: Events,
    tools: Tools,
    headers: Headers,
    cache: Arc<Cache>,
}

pub type Build = Result<Program, BuildFailure>;

impl Toolchain {
    pub fn new(root: &Path, languages: &Languages, interrupt: &Interrupt, events: &Events) -> Result<Self> {
        let cache = Arc::new(Cache::open(events)?);
        let (tools, headers) = (Tools::new(root, &cache), Headers::new(interrupt));
        Ok(Self {
            root: root.into(),
            languages: languages.clone(),
            events: events.clone(),
            tools,
            headers,
            cache,
        })
    }

    pub fn cache(&self) -> &Cache {
        &self.cache
    }

    pub fn tools(
        &self,
        launcher: &mut Launcher,
        language: &Language,
        form: &Form,
    ) -> Result<Result<Vec<PathBuf>, BuildFailure>> {
        let tools = self.tools.of(launcher, language, form)?;
        Ok(tools.map(|tools| tools.into_values().map(|tool| tool.path).collect()))
    }

    /// A key for the tools of the language that `Source::language` calls `name`, which is the same on any machine
    /// that has the same ones. `None` if one is missing.
    pub fn identity(&self, launcher: &mut Launcher, name: &str) -> Result<Option<String>> {
        let code = Form::Code { language: name.into(), entry: PathBuf::new(), others: Vec::new() };
        let form = if self.languages.named(name).is_some() { code } else { Form::Make };
        let source = Source { name: String::new(), path: PathBuf::new(), form, include: Vec::new() };
        let Some(language) = self.languages.of_source(&source) else { return Ok(None) };
        let Ok(tools) = self.tools.of(launcher, &language, &source.form)? else { return Ok(None) };
        let releases = tools.iter().map(|(name, tool)| self.tools.release(launcher, name, tool));
        Ok(Some(Fingerprint::of("toolchain").with("tools", releases.collect::<Result<Vec<_>>>()?).finish()))
    }

    /// The words that run the `script` of a package. One with no `#!` line is for the shell.
    pub fn script_words(
        &self,
        launcher: &mut Launcher,
        script: &Path,
    ) -> Result<Result<Vec<OsString>, BuildFailure>> {
        let mut words: Vec<OsString> = match script::interpreter(script) {
            Some(words) => words.into_iter().map(Into::into).collect(),
            None if files::head(script, 2) == b"#!" => return Ok(Ok(vec![script.into()])),
            None => vec![host::SHELL.into()],
        };
        let name = words[0].to_string_lossy().into_owned();
        let Some(tool) = self.tools.find(launcher, &name)? else {
            return Ok(Err(BuildFailure::not_found(&name, script::ADVICE)));
        };
        words[0] = tool.path.into();
        words.push(script.into());
        Ok(Ok(words))
    }

    /// An `Err` is a fault of ours or of the machine, and says nothing about the source.
    pub fn build(&self, launcher: &mut Launcher, source: &Source, options: &Options) -> Result<Build> {
        let Some(mut language) = self.languages.of_source(source) else {
            let message =
                format!("the language `{}` is not built in; add it to blockhouse.toml", source.language());
            return Ok(Err(BuildFailure::new(Verdict::Skip, message)));
        };
        if source.form == Form::Executable
            && let Some(words) = script::interpreter(&source.path)
        {
            language.run = format!("{} {}", template::join(&words), language.run);
            language.traits.install = script::ADVICE;
        }
        language.extra_memory = language.extra_memory.max(host::LEAST_MEMORY);
        if options.is_alone {
            language = language.alone();
        }
        let zeroing = language.traits.compiler.zeroing_flags;
        if options.zeroes && !language.custom && self.tools.accept(launcher, &language, zeroing)? {
            language.flags.insert(0, zeroing.into());
        }
        let language = script::with_deep_stack(self.with_flags(language, source, options.debug), source);
        let tools = match self.tools.of(launcher, &language, &source.form)? {
            Ok(tools) => tools,
            Err(missing) => return Ok(Err(missing)),
        };
        let options = &mut options.clone();
        if let Some(grant) = &mut options.grant {
            let mut searched = self.tools.search_path(launcher, &language, &tools)?;
            searched.retain(|folder| !(options.is_alone && environment::is_on_search_path(folder)));
            searched.iter().for_each(|it| grant.add_searched(it));
        }
        let mut context = BuildContext {
            root: &self.root,
            cache: &self.cache,
            events: &self.events,
            launcher,
            source,
            language: &language,
            tools: &tools,
            options,
            warnings: String::new(),
        };
        let stored = match source.form {
            Form::Executable => None,
            _ => match self.fetch_or_make(&mut context)? {
                Ok(stored) => Some(stored),
                Err(unbuilt) => return Ok(Err(unbuilt)),
            },
        };
        let checked =
            stored.as_ref().filter(|_| options.debug || options.experiment.is_some() && !options.throwaway);
        if let Some(lacking) =
            checked.and_then(|it| std::fs::read_to_string(it.folder.join(compile::LACKING)).ok())
        {
            self.events.note(format!("{}: this compiler has no {lacking}", source.name));
        }
        let program = Program::new(&context, stored);
        Ok(Ok(if options.debug { program.with_checks().with_variable("LOCAL", "1") } else { program }))
    }

    /// A project's own files say how it is built.
    fn with_flags(&self, language: Language, source: &Source, debug: bool) -> Language {
        let is_code = matches!(source.form, Form::Code { .. });
        if debug && source.form != Form::Cargo && !(is_code && language.takes_flags()) {
            let name = &source.name;
            self.events.note(format!("--debug can add no checks to the way that {name} is built"));
        }
        if let Form::Code { entry, .. } = &source.form
            && debug
            && language.compile.iter().chain([&language.run]).any(|command| command.contains("ONLINE_JUDGE"))
            && let Some(line) = hidden_line(&language.traits.syntax.code(&read_code(entry)))
        {
            self.events.note(format!(
                "{}: ONLINE_JUDGE stays defined under --debug, and hides `{line}`; to see its output, test for LOCAL",
                source.name
            ));
        }
        if is_code {
            language.with_flags(&self.root, debug)
        } else {
            Language { flags: Vec::new(), ..language }
        }
    }

    fn fetch_or_make(&self, context: &mut BuildContext) -> Result<Result<Stored, BuildFailure>> {
        let draft = store::Draft::begin();
        let key = self.key(context);
        if let Some(stored) = Stored::find(&self.cache, &key).filter(|_| !context.options.throwaway) {
            self.events.detail(format!("{}: unchanged since it was built", context.source.name));
            return Ok(Ok(stored));
        }
        let folder = store::new_folder(&self.cache)?;
        let product = match &context.source.form {
            Form::Code { entry, others, .. } => {
                compile::compile(context, &self.headers, folder.path(), entry, others)?
            }
            Form::Cargo => project::cargo::build(context, folder.path())?,
            _ => project::make::build(context, folder.path())?,
        };
        folder::tidy(folder.path());
        if let Ok(product) = &product {
            host::give_stack(context.language, &folder.path().join(&product.binary))?;
        }
        let key = Some(&key).filter(|_| !context.options.throwaway);
        Ok(product.map(|product| draft.finish(&self.cache, key, folder, product)))
    }

    /// All that decides a build and is known before it. The files that it reads are checked apart.
    fn key(&self, context: &BuildContext) -> CacheKey {
        let Language { compile, custom, .. } = context.language;
        let Options { flags, grant, debug, .. } = context.options;
        let source = context.source;
        let files = match &source.form {
            Form::Code { entry, others, .. } => Some((entry, others)),
            _ => None,
        };
        CacheKey::of(
            Fingerprint::of("build")
                .with("path", &source.path)
                .with("language", source.language())
                .with("files", files)
                .with("include", &source.include)
                .with("compile", compile)
                .with("prelude", context.language.traits.runtime.prelude)
                .with("root", custom.then_some(&self.root))
                .with("flags", flags)
                .with("debug", debug)
                .with("granted", grant.as_ref().map(|grant| &grant.read))
                .with("read", grant.as_ref().map(|_| &context.language.read))
                .with("tools", Vec::from_iter(context.tools))
                .with("environment", environment::for_building()),
        )
    }
}
