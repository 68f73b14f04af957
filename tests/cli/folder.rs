//! A problem folder made for one test, and what `blockhouse` printed there.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{LazyLock, OnceLock};

use serde_json::Value;

use crate::system::with_slashes;

pub const BINARY: &str = env!("CARGO_BIN_EXE_blockhouse");

/// A config that makes `.sh` a language, for programs that start quickly.
pub const SHELL: &str = "[languages.sh]\nextensions = ['sh']\nrun = 'sh {source}'\n";

/// A path in this repository.
pub fn repository(path: &str) -> PathBuf {
    with_slashes(std::path::absolute(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap())
}

/// The files in a cache that say that this system has passed the self-test, which so runs once for all tests.
static SELF_TEST_PASSES: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
    let folder = Folder::without_cache();
    Printed::of(folder.command("doctor").env("PATH", ""));
    let passes = folder.cache.join("blockhouse-1/self-tests").read_dir().into_iter().flatten();
    passes.map(|pass| pass.unwrap().path().strip_prefix(&folder.cache).unwrap().into()).collect()
});

/// It has a cache, a temporary folder and a config folder of its own, beside it.
pub struct Folder {
    pub outer: tempfile::TempDir,
    pub root: PathBuf,
    pub cache: PathBuf,
    shared: OnceLock<tempfile::TempDir>,
}

impl Folder {
    pub fn new() -> Self {
        let folder = Self::without_cache();
        for pass in SELF_TEST_PASSES.iter() {
            folder.file(folder.cache.join(pass).to_str().unwrap(), "");
        }
        folder
    }

    /// As before Blockhouse's first use.
    pub fn without_cache() -> Self {
        // By its real name: macOS reaches it through a link, and Windows may shorten a part.
        #[allow(clippy::disallowed_methods, reason = "`with_slashes` takes off the prefix that this adds")]
        let place = with_slashes(std::env::temp_dir().canonicalize().unwrap());
        let outer = tempfile::Builder::new().prefix("blockhouse-test-").tempdir_in(place).unwrap();
        let [root, cache, temporary] =
            ["problem", "cache", "tmp"].map(|name| with_slashes(outer.path().join(name)));
        fs::create_dir(&root).and_then(|()| fs::create_dir(temporary)).unwrap();
        Self { outer, root, cache, shared: OnceLock::new() }
    }

    /// The repository's own problem, in place, with a cache that all tests share. Write nothing to it.
    pub fn fire_net() -> Self {
        Self {
            root: repository(""),
            cache: Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"),
            ..Self::new()
        }
    }

    /// One case, `2 3` with the answer `5`.
    pub fn sum() -> Self {
        let folder = Self::new();
        folder.file("1.in", "2 3\n").file("1.ans", "5\n");
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        with_slashes(self.root.join(name))
    }

    /// A whole path to which even a contained solution can write, to tell the test what it saw.
    pub fn shared(&self, name: &str) -> String {
        let place = if cfg!(target_os = "linux") { Path::new("/dev/shm") } else { self.outer.path() };
        let make = || tempfile::Builder::new().prefix("blockhouse-test-").tempdir_in(place).unwrap();
        with_slashes(self.shared.get_or_init(make).path().join(name)).display().to_string()
    }

    pub fn file(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn user_config(&self, text: &str) -> &Self {
        self.file(self.outer.path().join("config/blockhouse/config.toml").to_str().unwrap(), text)
    }

    /// An executable shell script, which needs no compiling.
    pub fn script(&self, name: &str, body: &str) -> &Self {
        self.file(name, format!("#!/bin/sh\n{body}\n"));
        #[cfg(unix)]
        fs::set_permissions(self.path(name), std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
        self
    }

    /// The flags of a search of the numbers 1 to 70 in turn. With a spec, a proof would run each plainly too.
    pub fn counting(&self) -> &'static str {
        self.script("tools/count", "echo $(($1 + 1))");
        "--generator tools/count --seed 0 --count 70"
    }

    /// Copies a file or a folder of the repository to `name`.
    pub fn copy(&self, from: &str, name: &str) -> &Self {
        let from = repository(from);
        for entry in
            walkdir::WalkDir::new(&from).into_iter().map(Result::unwrap).filter(|it| it.path().is_file())
        {
            let to: PathBuf =
                self.path(name).join(entry.path().strip_prefix(&from).unwrap()).components().collect();
            fs::create_dir_all(to.parent().unwrap()).unwrap();
            fs::copy(entry.path(), to).unwrap();
        }
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// `arguments` are split as a shell would split them. Where there is no sandbox, `grade` has leave to do without.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.command_of(BINARY, arguments);
        let has = |word: &str| command.get_args().any(|argument| argument == word);
        if !cfg!(target_os = "linux") && has("grade") && !has("--no-sandbox") {
            command.arg("--no-sandbox");
        }
        command
    }

    /// Another program, in the same surroundings, such as one that goes on to start `BINARY`.
    pub fn command_of(&self, program: impl AsRef<std::ffi::OsStr>, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(shlex::split(arguments).unwrap()).current_dir(&self.root).stdin(Stdio::null());
        command.env("BLOCKHOUSE_CACHE", &self.cache);
        command.envs(["TMPDIR", "TMP", "TEMP"].map(|name| (name, self.outer.path().join("tmp"))));
        command.envs(["XDG_CONFIG_HOME", "APPDATA"].map(|name| (name, self.outer.path().join("config"))));
        // Ctrl-C goes to all who share a console, so it gets its own, with no window.
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(&mut command, 0x0800_0000);
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE").env_remove("BLOCKHOUSE_CACHE_SIZE");
        command
    }

    /// With the tools in `../bin` first on the `PATH`.
    #[cfg(unix)]
    pub fn run_with_tools(&self, arguments: &str) -> Printed {
        Printed::of(
            self.command(arguments)
                .env("PATH", crate::system::search_path_from(&self.outer.path().join("bin"))),
        )
    }

    pub fn run(&self, arguments: &str) -> Printed {
        Printed::of(&mut self.command(arguments))
    }
}

pub struct Printed {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl From<std::process::Output> for Printed {
    fn from(output: std::process::Output) -> Self {
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!stderr.contains("panicked at src/"), "{stderr}");
        // It comes with the flag that `Folder::command` adds.
        let added = "warning: without the sandbox, a program can read the answers and change your files\n";
        let stderr = if cfg!(target_os = "linux") { stderr } else { stderr.replace(added, "") };
        Self { status: output.status.code().unwrap_or(-1), stdout, stderr }
    }
}

impl std::fmt::Display for Printed {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "exit status {}\n--- stdout\n{}--- stderr\n{}", self.status, self.stdout, self.stderr)
    }
}

impl Printed {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{self}");
        self
    }

    /// On stdout or stderr.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.stdout.contains(text) || self.stderr.contains(text), "no {text:?} in {self}");
        self
    }

    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        assert!(!self.stdout.contains(text) && !self.stderr.contains(text), "{text:?} in {self}");
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in {self}"))
    }

    /// From `--json`: the solution whose name ends in `name`.
    #[track_caller]
    pub fn solution(&self, name: &str) -> Value {
        let all = self.json()["solutions"].as_array().cloned().unwrap_or_default();
        let found = all.into_iter().find(|solution| solution["name"].as_str().unwrap().ends_with(name));
        found.unwrap_or_else(|| panic!("no solution {name} in {self}"))
    }

    /// From `--json`: checks that solution's verdict.
    #[track_caller]
    pub fn gives(self, name: &str, verdict: &str) -> Self {
        assert_eq!(self.solution(name)["verdict"], verdict, "for {name} in {self}");
        self
    }
}
