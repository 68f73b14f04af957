//! Running one build command, and reading what its failure means.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::failure::{BuildFailure, Cause};
use super::folder::{COPIES, SCRATCH};
use super::options::Options;
use super::refusals::{Failed, tells_of_refusal};
use super::tools::{self, ToolSet};
use super::{clang, compiler_messages, environment, host, inputs};
use crate::cache::Cache;
use crate::content::Content;
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::event::Events;
use crate::exec::{Caps, Command, CrashCause, Execution, Exit, Grant, Launcher, Stop};
use crate::language::{self, Form, Language, Source};
use crate::sys::{Shortage, files};
use crate::units::{self, Bytes};
use crate::verdict::Verdict;

pub const TIME: Duration = Duration::from_secs(120);

/// One source on its way to being built.
pub struct BuildContext<'a> {
    /// The problem folder: a user's own commands run there.
    pub root: &'a Path,
    pub cache: &'a Arc<Cache>,
    pub events: &'a Events,
    pub launcher: &'a mut Launcher,
    pub source: &'a Source,
    pub language: &'a Language,
    pub tools: &'a ToolSet,
    pub options: &'a Options,
    /// What the last command that worked printed, if the options ask for it.
    pub warnings: String,
}

impl BuildContext<'_> {
    /// The command that runs `words` in `place`, to build into `folder`.
    pub fn command(&self, mut words: Vec<OsString>, place: &Path, folder: &Path) -> Result<Command> {
        if let Some(tool) = words[0].to_str().and_then(|name| self.tools.get(name)) {
            words.splice(..1, tool.words());
        }
        words[1..].iter_mut().for_each(|word| *word = spelt_plainly(word.as_ref(), place, folder).into());
        let scratch = folder.join(SCRATCH);
        fs::create_dir_all(&scratch).to_path("make", &scratch)?;
        let mut variables = environment::for_building();
        if self.options.is_alone {
            environment::remove_search_paths(&mut variables);
        }
        let mut set = |name: &str, value: &std::ffi::OsStr| environment::set(&mut variables, name, value);
        set("TMPDIR", host::temporary_folder(&scratch).as_ref());
        // This has gcc list the headers that it reads, with no change to its command. A space ends the name.
        let list = spelt_plainly(&folder.join(inputs::LIST), place, folder);
        if !list.to_string_lossy().contains(' ') {
            set("SUNPRO_DEPENDENCIES", format!("{} out", list.display()).as_ref());
        } else if place == folder {
            set("SUNPRO_DEPENDENCIES", format!("{} out", inputs::LIST).as_ref());
        }
        let compilers = language::built_in().map(|traits| &traits.compiler);
        for (name, value) in compilers.clone().flat_map(|compiler| compiler.environment) {
            set(name, value.as_ref());
        }
        if self.options.debug {
            let settings = self.language.traits.profiles.debug_project_environment;
            settings.iter().for_each(|(name, value)| set(name, value.as_ref()));
        }
        for (name, tool) in self.tools {
            if let Some(variable) = tools::known(name).and_then(|known| known.variable) {
                set(variable, tool.path.as_ref());
            }
        }
        if self.options.grant.is_some() {
            // A cache that two students shared would let one change the other's build.
            for name in compilers.flat_map(|compiler| compiler.homes).chain(&["HOME"]) {
                set(name, scratch.join(name.to_lowercase()).as_ref());
            }
        } else if let Some(variable) = self.language.traits.compiler.cache {
            set(variable, self.cache.folder("tools")?.join(&self.language.name).as_ref());
        }
        if self.options.grant.is_some() || host::FINDS_LIBRARIES_ON_PATH {
            environment::prefer_folders(&mut variables, self.tools.values().map(|tool| &tool.path));
        }
        if self.uses_clang() {
            clang::supply_header(&scratch, &mut variables)?;
        }
        // A compiler opens hundreds of files. One that we know says when it is refused, and is then run again.
        let watches_reads = self.language.custom || !matches!(self.source.form, Form::Code { .. });
        let grant =
            self.grant([]).map(|grant| Grant { write: vec![folder.to_owned()], watches_reads, ..grant });
        Ok(Command {
            words,
            environment: variables,
            folder: Some(place.to_owned()),
            grant,
            ..Command::default()
        })
    }

    pub fn uses_clang(&self) -> bool {
        self.tools.values().any(|tool| tool.is_clang)
    }

    /// In the sandbox: the source, its tools and what the problem's own commands name.
    pub fn grant(&self, more: impl IntoIterator<Item = PathBuf>) -> Option<Grant> {
        let mut grant = self.options.grant.clone()?;
        let commands =
            self.language.compile.iter().filter(|_| self.language.custom).chain([&self.language.run]);
        let words = commands.flat_map(|command| language::template::words(command));
        let words: Vec<String> = words.chain(self.language.flags.iter().cloned()).collect();
        let root = self.root;
        let shared = (self.tools.values().flat_map(|tool| tool.homes()))
            .chain(self.source.include.iter().cloned())
            .chain(language::header_folders(&words, root))
            .chain(inputs::named_files(&words, root))
            .chain(self.language.read.iter().map(|path| language::config_path(path, root)));
        let shared: Vec<PathBuf> = shared.flat_map(|place| grant.sandbox.without_secrets(&place)).collect();
        grant.read.extend(shared.into_iter().chain([self.source.path.clone()]).chain(more));
        grant.read.sort();
        grant.read.dedup_by(|inner, outer| inner.starts_with(outer));
        Some(grant)
    }

    /// Runs a build command, and gives its complaint if it failed for the source's sake.
    pub fn run(&mut self, given: &Command, folder: &Path) -> Result<Option<BuildFailure>> {
        let shown: Vec<_> = given.words.iter().map(|word| word.to_string_lossy()).collect();
        let shown = shlex::try_join(shown.iter().map(AsRef::as_ref)).unwrap_or_default();
        self.events.detail(format!("{}: {shown}", self.source.name));
        let (mut command, mut time) = (given.clone(), TIME);
        if let Some(experiment) = self.options.experiment {
            // Only the two ends of stderr are kept.
            command.merges_errors = true;
            time = time.min(experiment.deadline.saturating_duration_since(std::time::Instant::now()));
        }
        let mut launch = || self.launcher.run(&command, &Content::default(), &Caps::generous(time));
        let run = match launch()? {
            killed if killed.stop == Some(Stop::External) => launch()?,
            run => run,
        };
        if run.succeeded() {
            if self.options.warnings {
                self.warnings = self.log(&run, folder);
            }
            return Ok(None);
        }
        let log = self.log(&run, folder);
        if let Some(grant) =
            given.grant.clone().filter(|grant| !grant.watches_reads && tells_of_refusal(&log))
        {
            return self.run(
                &Command { grant: Some(Grant { watches_reads: true, ..grant }), ..given.clone() },
                folder,
            );
        }
        let log = if self.options.warnings { compiler_messages::errors_first(&log) } else { log };
        let cramped = files::room_for_programs(folder).is_none_or(|room| room < Bytes::mib(256));
        let is_free = command.grant.is_none();
        let shortages = [
            ("No space left on device", cramped, Shortage::Disk),
            ("Disk quota exceeded", is_free, Shortage::Quota),
            ("Too many open files", is_free, Shortage::OpenFiles),
        ];
        if let Some((.., shortage)) =
            shortages.into_iter().find(|(words, can_be, _)| *can_be && log.contains(words))
        {
            let action = format!("build {} in {}", self.source.name, self.cache.root().display());
            return Err(Diagnostic::io(&action, shortage));
        }
        let bars_moves = command.grant.as_ref().is_some_and(|grant| !grant.sandbox.allows_moves());
        if bars_moves && log.to_lowercase().contains("cross-device link") {
            return Err(Diagnostic::new(
                "the build moves a file between folders, which the sandbox cannot allow before Linux 5.19",
            )
            .help("grade on a newer kernel, or with --no-sandbox"));
        }
        // A compiler's driver outlives the pass that is killed, and says so in words of its own.
        let lost_a_pass = || {
            log.lines().last().is_some_and(|line| line == "compilation terminated.")
                && log.lines().any(|line| line.contains(": fatal error: Killed signal terminated program "))
        };
        let is_killed = match run.stop {
            None => run.exit == Exit::Crash(CrashCause::Terminated) && is_free || lost_a_pass(),
            Some(stop) => stop == Stop::External,
        };
        if is_killed {
            return Err(Diagnostic::new(format!(
                "the compiler of {} was killed from outside",
                self.source.name
            )));
        }
        let (source, language) = (self.source, self.language);
        if let Some((_, advice)) = language.traits.compiler.missing_parts.iter().find(|it| log.contains(it.0))
        {
            return Ok(Some(BuildFailure {
                log,
                cause: Cause::Stopped,
                ..BuildFailure::new(Verdict::Skip, *advice)
            }));
        }
        let excuse = |grant| Failed { run: &run, grant, source, language, is_build: true }.excuse();
        if let Some(message) = command.grant.as_ref().and_then(excuse) {
            return Ok(Some(BuildFailure { verdict: Verdict::Je, message, log, cause: Cause::Stopped }));
        }
        let message = match run.stop {
            Some(Stop::Cpu | Stop::Wall | Stop::Untimed) => {
                format!("compiling took more than {}", units::duration(time))
            }
            Some(Stop::Memory) => {
                format!("compiling took more than {} of memory", Caps::generous(TIME).memory.exact())
            }
            Some(Stop::Output | Stop::Disk) => "compiling wrote too much".into(),
            Some(_) => "compiling started too many processes, or stopped the wrong one".into(),
            None => {
                first_error(&log).unwrap_or("the compiler failed without a word").chars().take(300).collect()
            }
        };
        let cause = if run.stop.is_some() { Cause::Stopped } else { Cause::of_log(&log) };
        Ok(Some(BuildFailure { verdict: Verdict::Ce, message, log, cause }))
    }

    /// What the compiler printed, with paths as the user knows them.
    fn log(&self, run: &Execution, folder: &Path) -> String {
        let most = if self.options.experiment.is_some() { 16 << 20 } else { 32 << 10 };
        let printed = [run.stderr.clone(), run.stdout.head(most).unwrap_or_default()].concat();
        let copies = folder.join(COPIES);
        let own = self.source.path.parent().filter(|_| self.options.grant.is_some());
        let relative = Some(Path::new(".").join(COPIES)).filter(|_| !files::is_plain(folder));
        let prefixes = [Some(copies.as_path()), Some(folder), own, Some(self.root)];
        let prefixes = prefixes.into_iter().flatten();
        let prefixes = prefixes.flat_map(|it| [it.to_owned(), files::plain_form(it)]).chain(relative);
        let mut prefixes = Vec::from_iter(prefixes);
        prefixes.dedup();
        let log = String::from_utf8_lossy(&printed).into_owned();
        let log = prefixes.iter().fold(log, |log, prefix| crate::files::without_folder(&log, prefix));
        let noise = language::built_in().flat_map(|traits| traits.compiler.noise);
        log.lines()
            .filter(|line| !noise.clone().any(|noise| line.starts_with(noise)))
            .collect::<Vec<_>>()
            .join("\n")
    }
}

/// `word` as any tool can take it, if it is a path among the builds. The tool runs in `place`, to build into `folder`.
fn spelt_plainly(word: &Path, place: &Path, folder: &Path) -> PathBuf {
    let builds = folder.parent().unwrap_or(folder);
    match (word.strip_prefix(folder), word.strip_prefix(builds)) {
        _ if files::is_plain(folder) => word.to_owned(),
        (Ok(inside), _) if place == folder => Path::new(".").join(inside),
        (_, Ok(inside)) if place == folder => Path::new("..").join(inside),
        (_, Ok(inside)) => files::plain_form(builds).join(inside),
        _ => word.to_owned(),
    }
}

fn first_error(log: &str) -> Option<&str> {
    // The last is Make's.
    let marks = language::built_in().flat_map(|traits| traits.compiler.error_marks).chain(&["*** "]);
    let mut lines = log.lines().map(str::trim).filter(|line| !line.is_empty());
    lines.clone().find(|line| marks.clone().any(|mark| line.contains(mark))).or_else(|| lines.next())
}
