//! Finding compilers and interpreters, and seeing through version managers' shims.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};
use std::env::consts::EXE_SUFFIX;
use std::ffi::OsString;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use super::failure::BuildFailure;
use super::lookup::{ToolCandidate, candidates};
use super::store::{CacheKey, stamp};
use super::{environment, host, script};
use crate::cache::Cache;
use crate::content::Content;
use crate::diagnostic::Result;
use crate::exec::{Caps, Command, Launcher};
use crate::fingerprint::{Fingerprint, Part};
use crate::language::{self, Form, Language, template};
use crate::sys::{RealPath, files};
use crate::writing;

const ASKING_TIME: Duration = Duration::from_secs(30);

/// A version manager must not install what it lacks, and an answer must be in UTF-8.
const ASKING_VARIABLES: [(&str, &str); 3] = [
    ("RUSTUP_AUTO_INSTALL", "0"),
    ("PYTHON_MANAGER_AUTOMATIC_INSTALL", "false"),
    ("PYTHONIOENCODING", "utf-8"),
];

#[derive(Debug, Clone, PartialEq)]
pub struct FoundTool {
    pub path: PathBuf,
    /// The words that come before that in a command, if it is a script that needs any.
    interpreter: Vec<OsString>,
    /// Changes whenever the tool does.
    identity: String,
    /// Whatever it is called.
    pub is_clang: bool,
}

impl Part for FoundTool {
    fn write(&self, fingerprint: &mut Fingerprint) {
        fingerprint.add("path", &self.path);
        fingerprint.add("identity", &self.identity);
    }
}

/// What a language knows of the tool called `name`, which may end in a version.
pub fn known(name: &str) -> Option<&'static language::Tool> {
    let name = name.strip_suffix(EXE_SUFFIX).unwrap_or(name);
    let stem = name.trim_end_matches(|last: char| last.is_ascii_digit() || last == '.');
    language::built_in().flat_map(|traits| traits.tools).find(|tool| tool.name == stem)
}

/// The tools of one language, by the names that its commands use.
pub type ToolSet = BTreeMap<String, FoundTool>;

pub struct Tools {
    root: PathBuf,
    cache: Arc<Cache>,
    /// What a tool printed, by the tool and its arguments.
    answers: Remembered<(PathBuf, String), Option<String>>,
    found: Remembered<String, Option<FoundTool>>,
    /// By an interpreter's path, the folders that it searches.
    searched: Remembered<PathBuf, Vec<PathBuf>>,
}

type Remembered<K, V> = Mutex<HashMap<K, V>>;

/// The value for `key`, which is made only once, however many threads ask.
fn once<K: Eq + Hash, V: Clone>(
    memo: &Remembered<K, V>,
    key: K,
    make: impl FnOnce() -> Result<V>,
) -> Result<V> {
    Ok(match memo.lock().entry(key) {
        Entry::Occupied(known) => known.get().clone(),
        Entry::Vacant(new) => new.insert(make()?).clone(),
    })
}

impl Tools {
    pub fn new(root: &Path, cache: &Arc<Cache>) -> Self {
        Self {
            root: root.to_owned(),
            cache: Arc::clone(cache),
            found: Mutex::default(),
            searched: Mutex::default(),
            answers: Mutex::default(),
        }
    }

    pub fn of(
        &self,
        launcher: &mut Launcher,
        language: &Language,
        form: &Form,
    ) -> Result<Result<ToolSet, BuildFailure>> {
        let commands = language.compile.iter().take(1).chain([&language.run]);
        let mut needed: Vec<String> =
            commands.filter_map(|it| template::words(it).into_iter().next()).collect();
        needed.retain(|name| !name.contains('{'));
        // These are called by the first, so their versions matter too.
        let called: &[&str] = match form {
            Form::Cargo => &["rustc"],
            Form::Make => &["cc", "c++", "gcc", "g++", "rustc"],
            _ => &[],
        };
        let mut tools = ToolSet::new();
        for name in needed.iter().map(String::as_str).chain(called.iter().copied()) {
            match self.find(launcher, name)? {
                Some(tool) => drop(tools.insert(name.to_owned(), tool)),
                None if called.contains(&name) => {}
                None => {
                    let known = Some(language.traits.install).filter(|it| !language.custom && !it.is_empty());
                    let advice = known.unwrap_or("install it, or correct blockhouse.toml");
                    return Ok(Err(BuildFailure::not_found(name, advice)));
                }
            }
        }
        Ok(Ok(tools))
    }

    /// The folders in which a program of `language` finds modules and libraries, when it runs outside the sandbox.
    pub fn search_path(
        &self,
        launcher: &mut Launcher,
        language: &Language,
        tools: &ToolSet,
    ) -> Result<Vec<PathBuf>> {
        let modules = language::built_in()
            .filter(|it| !language.traits.is_known() || it.syntax.family == language.traits.syntax.family);
        let names = modules
            .filter_map(|traits| traits.runtime.module_path)
            .chain(["LD_LIBRARY_PATH", "LIBRARY_PATH"]);
        let lists: Vec<OsString> = names.filter_map(std::env::var_os).collect();
        let mut folders: Vec<PathBuf> = lists.iter().flat_map(std::env::split_paths).collect();

        for FoundTool { path, .. } in tools.values() {
            let known = path.file_name().and_then(|name| known(name.to_str()?));
            let Some(question) = known.map(|tool| tool.list_search_path).filter(|it| !it.is_empty()) else {
                continue;
            };
            let list = || {
                let words = [path.into()].into_iter().chain(question.iter().map(Into::into)).collect();
                let command =
                    Command { words, environment: environment::for_running(), ..Command::default() };
                let run = launcher.run(&command, &Content::default(), &Caps::generous(ASKING_TIME))?;
                let listed =
                    String::from_utf8_lossy(&run.stdout.head(1 << 20).unwrap_or_default()).into_owned();
                // A relative entry has been resolved in a working folder, which is no program's after this.
                let own = launcher.empty_folder(&command)?.with_file_name("");
                let own = own.real_path().unwrap_or(own);
                let listed = listed.lines().map(PathBuf::from).filter(|folder| !folder.starts_with(&own));
                Ok(listed.collect())
            };
            folders.extend(once(&self.searched, path.clone(), list)?);
        }
        folders.retain(|folder| folder.is_absolute());
        folders.sort();
        folders.dedup();
        Ok(folders)
    }

    pub fn find(&self, launcher: &mut Launcher, name: &str) -> Result<Option<FoundTool>> {
        once(&self.found, name.to_owned(), || self.locate(launcher, name))
    }

    /// Whether the compiler of `language` knows `flags`.
    pub fn accept(&self, launcher: &mut Launcher, language: &Language, flags: &str) -> Result<bool> {
        let name = language.compile.first().and_then(|it| template::words(it).into_iter().next());
        let Some(name) = name.filter(|_| !flags.is_empty()) else { return Ok(false) };
        let Some(tool) = self.find(launcher, &name)? else { return Ok(false) };
        let question = format!("{flags} -fsyntax-only -x c -");
        let ask = || self.ask(launcher, &tool.path, &question.split(' ').collect::<Vec<_>>());
        Ok(once(&self.answers, (tool.path.clone(), question.clone()), ask)?.is_some())
    }

    /// What tells `tool` from any other release of it, wherever it is installed: its bytes, and its version.
    pub fn release(&self, launcher: &mut Launcher, name: &str, tool: &FoundTool) -> Result<Option<String>> {
        once(&self.answers, (tool.path.clone(), String::new()), || {
            let bytes = Content::open(&tool.path).ok().and_then(|content| content.hash().ok());
            let version =
                known(name).map(|_| self.ask(launcher, &tool.path, &["--version"])).transpose()?.flatten();
            let version = version.as_deref().and_then(|printed| printed.lines().next());
            Ok(Some(Fingerprint::of("release").with("bytes", bytes).with("version", version).finish()))
        })
    }

    fn locate(&self, launcher: &mut Launcher, name: &str) -> Result<Option<FoundTool>> {
        for candidate in candidates(name, &self.root) {
            let ToolCandidate { path, stands_in_with } = &candidate;
            let is_indirect = stands_in_with.is_some() || is_shim(path) || host::is_stub(path);
            let real =
                if is_indirect { self.behind_shim(launcher, name, &candidate)? } else { Some(path.clone()) };
            match real {
                Some(real) => return self.identify(launcher, name, real),
                // The user chose it, and a tool that it hides would be another than their shell starts.
                None if is_shim(path) => break,
                None => {}
            }
        }
        Ok(None)
    }

    fn identify(&self, launcher: &mut Launcher, name: &str, path: PathBuf) -> Result<Option<FoundTool>> {
        let real = path.real_path().unwrap_or_else(|_| path.clone());
        let mut identity = stamp(&real).unwrap_or_default();
        let is_wrapper = || real.to_string_lossy().ends_with("ccache") || !files::is_machine_code(&real);
        let mut is_clang = real.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"clang"));
        if known(name).is_some_and(|tool| tool.is_wrapped) && (host::is_stub(&real) || is_wrapper()) {
            let version = self.ask(launcher, &path, &["--version"])?;
            if version.is_none() && host::is_stub(&real) {
                return Ok(None);
            }
            let version = version.unwrap_or_default();
            is_clang |= version.contains("clang version");
            identity += &version;
        }
        let mut interpreter = Vec::new();
        if let Some([name, arguments @ ..]) = script::interpreter(&path).as_deref() {
            let Some(found) = self.locate(launcher, name)? else { return Ok(None) };
            interpreter.extend([found.path.into()].into_iter().chain(arguments.iter().map(OsString::from)));
        }
        Ok(Some(FoundTool { path, interpreter, identity, is_clang }))
    }

    /// `None` if the shim leads nowhere. A shim costs more than most programs, on every run.
    fn behind_shim(
        &self,
        launcher: &mut Launcher,
        name: &str,
        found: &ToolCandidate,
    ) -> Result<Option<PathBuf>> {
        let shim = &found.path;
        let Some(tool) = known(name) else { return Ok(Some(shim.clone())) };
        if let Some(main) = tool.beside {
            let path = shim.with_file_name(main);
            let path = files::program_at(&path).unwrap_or(path);
            let beside = self.behind_shim(launcher, main, &ToolCandidate { path, stands_in_with: None })?;
            return Ok(beside.and_then(|path| files::program_at(&path.with_file_name(name))));
        }
        if tool.ask.is_empty() {
            return Ok(Some(shim.clone()));
        }
        let selection = self.selection(shim);
        let itself = || {
            CacheKey::of(
                Fingerprint::of("tool").with("name", name).with("path", shim).with("stamp", stamp(shim)),
            )
        };
        let note = self.cache.root().join("shims").join(selection.clone().unwrap_or_else(itself).as_str());
        // An earlier release left a link to the tool here.
        let noted =
            files::open_regular(&note).and_then(|note| serde_json::from_reader::<_, PathBuf>(note).ok());
        if let Some(path) = noted.filter(|path| files::is_executable(path)) {
            return Ok(Some(path));
        }
        let question = [found.stands_in_with.as_deref().unwrap_or_default(), tool.ask].concat();
        let Some(answer) = self.ask(launcher, shim, &question)? else { return Ok(None) };
        let (label, suffix) = tool.answer;
        let mut path = PathBuf::from(
            answer.lines().find_map(|line| line.trim().strip_prefix(label)).unwrap_or_default(),
        );
        path.extend(Path::new(suffix));
        let Some(path) = files::program_at(&path).filter(|it| it.is_absolute()) else {
            return Ok(Some(shim.clone()));
        };
        // One that is the tool itself stays so for as long as its file does.
        let is_itself =
            !is_shim(shim) && files::identity(&path).is_some_and(|it| Some(it) == files::identity(shim));
        if (selection.is_some() || is_itself) && self.cache.folder("shims").is_ok() {
            let _ = std::fs::remove_file(&note);
            let _ = writing::write_atomically(&note, &serde_json::to_vec(&path).unwrap_or_default());
        }
        Ok(Some(path))
    }

    /// All that rustup or pyenv goes by in choosing a version. Other managers are asked every time.
    fn selection(&self, shim: &Path) -> Option<CacheKey> {
        let home = std::env::home_dir().unwrap_or_default();
        let rustup = std::env::var_os("RUSTUP_HOME").map_or_else(|| home.join(".rustup"), PathBuf::from);
        let manager = shim.parent()?.parent().unwrap_or(shim);
        let (global, local): (_, &[&str]) = if rustup_beside(shim).exists() {
            (
                [rustup.join("settings.toml"), rustup.join("toolchains")],
                &["rust-toolchain", "rust-toolchain.toml"],
            )
        } else if manager.ends_with(".pyenv") {
            ([manager.join("version"), manager.join("versions")], &[".python-version"])
        } else {
            return None;
        };
        let local = self.root.ancestors().flat_map(|folder| local.iter().map(|name| folder.join(name)));
        let stamps: Vec<_> = global.into_iter().chain(local).filter_map(|path| stamp(&path)).collect();
        let variables = ["PATH", "RUSTUP_TOOLCHAIN", "PYENV_VERSION"].map(std::env::var_os);
        let parts = Fingerprint::of("shim").with("path", shim).with("root", &self.root);
        Some(CacheKey::of(parts.with("settings", stamps).with("variables", &variables[..])))
    }

    /// What a tool prints, with the user's whole environment, unless it fails.
    fn ask(&self, launcher: &mut Launcher, tool: &Path, question: &[&str]) -> Result<Option<String>> {
        let mut variables: Vec<OsString> = std::env::vars_os()
            .map(|(name, value)| environment::entry(&name.to_string_lossy(), value))
            .collect();
        ASKING_VARIABLES.iter().for_each(|(name, value)| environment::set(&mut variables, name, value));
        let command = Command {
            words: [tool.into()].into_iter().chain(question.iter().map(Into::into)).collect(),
            environment: variables,
            folder: Some(self.root.clone()),
            ..Command::default()
        };
        let run = launcher.run(&command, &Content::default(), &Caps::generous(ASKING_TIME))?;
        let printed = [run.stdout.head(4096).unwrap_or_default(), run.stderr.clone()].concat();
        Ok(run.succeeded().then(|| String::from_utf8_lossy(&printed).into_owned()))
    }
}

fn is_shim(path: &Path) -> bool {
    path.parent().is_some_and(|folder| folder.ends_with("shims"))
        || files::identity(&rustup_beside(path)).is_some_and(|rustup| Some(rustup) == files::identity(path))
}

fn rustup_beside(path: &Path) -> PathBuf {
    path.with_file_name(format!("rustup{EXE_SUFFIX}"))
}

impl FoundTool {
    /// The words that start it.
    pub fn words(&self) -> impl Iterator<Item = OsString> {
        self.interpreter.iter().cloned().chain([self.path.clone().into()])
    }

    /// The folders that it was installed in, which a sandboxed program must be able to read.
    pub fn homes(&self) -> Vec<PathBuf> {
        let real = self.path.real_path().unwrap_or_else(|_| self.path.clone());
        let personal = |folder: &Path| {
            folder.ends_with(".local")
                || folder.ends_with(".cargo")
                || folder.parent().is_none()
                || std::env::home_dir().is_some_and(|home| home.starts_with(folder))
        };
        let mut homes = Vec::new();
        for path in [&self.path, &real].into_iter().filter(|path| !path.starts_with("/usr")) {
            match path.parent().filter(|bin| bin.ends_with("bin")).and_then(Path::parent) {
                Some(prefix) if personal(prefix) => homes.extend([path.clone(), prefix.join("lib")]),
                Some(prefix) => homes.push(prefix.to_owned()),
                None => homes.push(path.clone()),
            }
        }
        homes.dedup();
        homes
    }
}
