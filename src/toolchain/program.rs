//! A program that is ready to run.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::TempDir;

use super::context::BuildContext;
use super::refusals::Failed;
use super::store::Stored;
use super::{environment, fork_server, host};
use crate::exec::{self, Command, Execution, Grant, Runner};
use crate::language::{self, Form, Language, Source, template};
use crate::sys::files;
use crate::units::Bytes;

/// Cheap to clone.
#[derive(Debug, Clone)]
pub struct Program(Arc<ProgramParts>);

#[derive(Debug, Clone)]
struct ProgramParts {
    source: Source,
    is_edited: bool,
    /// The folder of an edited source, which goes when the program does.
    _copy: Option<Arc<TempDir>>,
    language: Language,
    words: Vec<Word>,
    environment: Vec<OsString>,
    entry: PathBuf,
    home: PathBuf,
    data: BTreeMap<PathBuf, PathBuf>,
    stored: Option<Arc<Stored>>,
    grant: Option<Grant>,
    is_debug: bool,
    is_experiment: bool,
    warnings: String,
}

#[derive(Debug, Clone)]
enum Word {
    Path(PathBuf),
    Template(String),
}

impl Program {
    pub(super) fn new(context: &BuildContext, stored: Option<Stored>) -> Self {
        let original = match &context.source.form {
            Form::Code { entry, .. } => entry,
            _ => &context.source.path,
        };
        let home = original.parent().unwrap_or(original).to_owned();
        let copy = stored.as_ref().and_then(|stored| Some(stored.folder.join(stored.product.copy.as_ref()?)));
        // Programs run in a folder of their own, so a file that the config names needs its whole path.
        let mut words = template::words(&context.language.run);
        let agent = context.language.traits.runtime.seeds.agent.filter(|_| context.options.fixes_seeds);
        words.splice(
            1..1,
            agent.zip(stored.as_ref()).and_then(|(agent, stored)| (agent.flag)(&stored.folder)),
        );
        if !host::HEEDS_LOCALE && !context.language.has_custom_run() {
            words
                .splice(1..1, context.language.traits.runtime.locale_flags.iter().map(|flag| (*flag).into()));
        }
        let words = words.into_iter().enumerate().flat_map(|(index, word)| {
            let is_file = index > 0 && !word.contains('{') && context.root.join(&word).is_file();
            match context.tools.get(&word).filter(|_| index == 0) {
                Some(tool) => tool.words().map(|word| Word::Path(word.into())).collect(),
                None if is_file => vec![Word::Path(context.root.join(word))],
                None => vec![Word::Template(word)],
            }
        });
        let grant = context.grant(stored.iter().map(|stored| stored.folder.clone()));
        let mut variables = environment::for_running();
        if context.options.is_alone {
            environment::remove_search_paths(&mut variables);
        }
        if host::FINDS_LIBRARIES_ON_PATH {
            environment::prefer_folders(&mut variables, context.tools.values().map(|tool| &tool.path));
        }
        // A Makefile or a script may call on any runtime.
        let runtimes = language::built_in().filter(|_| context.options.fixes_seeds);
        for (name, value) in runtimes.flat_map(|traits| traits.runtime.seeds.environment) {
            environment::set(&mut variables, name, value);
        }
        if grant.is_some() {
            for name in ["HOME", "TMPDIR"] {
                environment::set(&mut variables, name, ".");
            }
            for (folder, name) in context.language.traits.runtime.user_folders {
                if let Some(folder) =
                    std::env::home_dir().map(|home| home.join(folder)).filter(|it| it.is_dir())
                {
                    environment::append(&mut variables, name, &folder);
                }
            }
        }
        let is_moved = copy.is_some() && context.language.traits.compiler.copy_name.is_none();
        let folders = Vec::from_iter(is_moved.then_some(&home).into_iter().chain(&context.source.include));
        if let Some((first, rest)) = folders.split_first() {
            for name in language::built_in().filter_map(|traits| traits.runtime.module_path) {
                let others = std::env::var_os(name).filter(|list| !list.is_empty());
                environment::set(&mut variables, name, first);
                rest.iter().for_each(|folder| environment::append(&mut variables, name, folder));
                others.iter().for_each(|list| environment::append(&mut variables, name, list.as_ref()));
            }
        }
        Self(Arc::new(ProgramParts {
            source: context.source.clone(),
            is_edited: false,
            _copy: None,
            language: context.language.clone(),
            words: words.collect(),
            environment: variables,
            entry: copy.unwrap_or_else(|| original.clone()),
            home,
            data: BTreeMap::new(),
            stored: stored.map(Arc::new),
            grant,
            is_debug: context.options.debug,
            is_experiment: context.options.experiment.is_some(),
            warnings: context.warnings.clone(),
        }))
    }

    /// The same build, run with one more environment variable.
    pub fn with_variable(&self, name: &str, value: &str) -> Self {
        let mut parts = ProgramParts::clone(&self.0);
        environment::set(&mut parts.environment, name, value);
        Self(Arc::new(parts))
    }

    /// The same build, run so that it evaluates its input among the names of its entry. `None` if it cannot be.
    pub fn called(&self) -> Option<Self> {
        let mut parts = ProgramParts::clone(&self.0);
        let caller =
            parts.language.traits.runtime.caller.filter(|_| parts.language.run.contains("{source}"))?;
        let entry = std::mem::replace(&mut parts.entry, self.0.stored.as_ref()?.folder.join(caller.script));
        environment::set(&mut parts.environment, "BLOCKHOUSE_CALLED", entry);
        Some(Self(Arc::new(parts)))
    }

    /// The same build, with these files in its working folder, each under its name.
    pub fn with_data(&self, data: BTreeMap<PathBuf, PathBuf>) -> Self {
        Self(Arc::new(ProgramParts { data, ..ProgramParts::clone(&self.0) }))
    }

    pub fn data(&self) -> &BTreeMap<PathBuf, PathBuf> {
        &self.0.data
    }

    /// Whether its variables start as zeros.
    pub fn is_zeroed(&self) -> bool {
        self.0.language.flags.iter().any(|flag| flag == self.0.language.traits.compiler.zeroing_flags)
    }

    /// The same build with its runtime's hash seed fixed, if it has one to fix.
    pub fn with_hash_seed(&self, seed: u32) -> Option<Self> {
        let (variable, _) = self.source().traits().runtime.seeds.environment.first()?;
        Some(self.with_variable(variable, &seed.to_string()))
    }

    /// The same build, set to stop at the first fault that its checks find and to say where that is.
    pub fn with_checks(&self) -> Self {
        let own = self.source().traits();
        let languages = if own.is_known() { vec![own] } else { language::built_in().collect() };
        let settings = languages.into_iter().flat_map(|traits| traits.profiles.checked_environment);
        settings.fold(self.clone(), |program, (name, value)| program.with_variable(name, value))
    }

    /// The same build, known to be of a source that we have edited. It keeps that source's `folder`.
    pub fn marked_edited(&self, folder: Option<TempDir>) -> Self {
        Self(Arc::new(ProgramParts {
            is_edited: true,
            _copy: folder.map(Arc::new),
            ..ProgramParts::clone(&self.0)
        }))
    }

    pub fn is_edited(&self) -> bool {
        self.0.is_edited
    }

    pub fn is_debug(&self) -> bool {
        self.0.is_debug
    }

    pub fn is_experiment(&self) -> bool {
        self.0.is_experiment
    }

    /// Which of its language's commands compiled it.
    pub fn dialect(&self) -> usize {
        self.0.stored.as_ref().map_or(0, |stored| stored.product.dialect)
    }

    /// What its compiler printed, if `Options::warnings` asked for that and it was not found in the cache.
    pub fn warnings(&self) -> &str {
        &self.0.warnings
    }

    pub fn source(&self) -> &Source {
        &self.0.source
    }

    pub fn name(&self) -> &str {
        &self.0.source.name
    }

    pub fn language(&self) -> &Language {
        &self.0.language
    }

    pub fn starts_quickly(&self) -> bool {
        self.runner() == Runner::Plain || self.source().traits().runtime.is_native
    }

    /// The quickest way to run its `command` many times. In the sandbox every run stands alone.
    pub fn runner(&self) -> Runner {
        let parts = &*self.0;
        let serves_forks = parts.stored.as_ref().is_some_and(|stored| stored.product.serves_forks);
        match parts.grant {
            Some(_) => Runner::Plain,
            // Under a `run` of the user's own, the process that we start may be another.
            None if serves_forks && parts.language.run == "{binary}" => fork_server::RUNNER,
            None => parts.language.runner(),
        }
    }

    /// Why a `run` of it that failed is not its fault, if the sandbox refused it something that it had a right to.
    pub fn excuse(&self, run: &Execution) -> Option<String> {
        let ProgramParts { source, language, grant, .. } = &*self.0;
        let grant = grant.as_ref()?;
        Failed { run, grant, source, language, is_build: false }.excuse()
    }

    /// As `command`, for a program that may be anyone's. With `contains` it is contained, if not in the sandbox.
    pub fn confined_command(&self, memory: Bytes, stack: Bytes, contains: bool) -> Command {
        let mut command = Command { is_contained: contains, ..self.command(memory, stack) };
        let language = &self.0.language;
        if let Some((flag, folder)) = language.traits.runtime.temporary_flag.zip(command.temporary_folder())
            && !language.has_custom_run()
        {
            command.words.insert(1, format!("{flag}{folder}").into());
        }
        command
    }

    /// The command that runs it. A runtime with a heap or a stack of its own is told these limits.
    pub fn command(&self, memory: Bytes, stack: Bytes) -> Command {
        let parts = &*self.0;
        let built = |relative: &Path| {
            parts.stored.as_ref().map(|stored| files::plain_form(&stored.folder).join(relative).into())
        };
        let product = parts.stored.as_ref().map(|stored| &stored.product);
        // The young generation comes on top, so that one array can take all of the limit.
        let young = (memory.as_mib() / 8).clamp(4, 48);
        let number = |value: u64| Some(value.to_string().into());
        let slots = |slot: &str| {
            let value: Option<OsString> = match slot {
                "source" => Some(files::within_length(&parts.entry).into()),
                "folder" => Some(files::within_length(&parts.home).into()),
                "binary" => built(&product?.binary),
                "build" => built(Path::new("")),
                "class" => Some(product?.class.clone().into()),
                "memory" => number(memory.as_mib()),
                "young" => number(young),
                "heap" => number(memory.as_mib().max(12) + young),
                "stack" => number(stack.as_mib().clamp(1, 1024)),
                // A runtime that checks its own depth must notice before the real stack ends.
                "stack-kib" => number(stack.min(exec::largest_stack()).as_kib() / 16 * 15),
                _ => None,
            };
            value.map(|value| vec![value])
        };
        let words = parts.words.iter().flat_map(|word| match word {
            Word::Path(path) => vec![path.into()],
            Word::Template(word) => template::fill(word, &slots),
        });
        let own =
            parts.language.traits.runtime.environment.iter().flat_map(|entry| template::fill(entry, &slots));
        let environment = parts.environment.iter().cloned().chain(own).collect();
        Command { words: words.collect(), environment, grant: parts.grant.clone(), ..Command::default() }
    }
}
