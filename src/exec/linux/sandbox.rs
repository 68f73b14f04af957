//! What a sandboxed program may read and write.

use std::collections::HashSet;
use std::fs;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;

use crate::diagnostic::{Context, Diagnostic, Result};
use crate::exec::back_end::BackEnd;
use crate::sys::unix::linux::landlock::{self, Abi, Access, Rule};
use crate::sys::unix::linux::seccomp;
use crate::sys::unix::linux::shared_memory;
use crate::sys::unix::linux::supervision;

/// What any program may read: the system's software, and the few facts that runtimes look up.
const SYSTEM: [&str; 17] = [
    "/usr",
    "/bin",
    "/lib",
    "/lib64",
    "/nix/store",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/etc/ssl/openssl.cnf",
    "/dev/zero",
    "/dev/random",
    "/dev/urandom",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/proc/stat",
    "/sys/devices/system/cpu",
    "/sys/kernel/mm/transparent_hugepage",
    "/etc/crypto-policies",
];

/// Folders in `/etc` that start like this hold a runtime's settings.
const SETTINGS: [&str; 4] = ["java", "python", "pypy", "ld.so.conf"];

#[derive(Debug)]
pub struct Sandbox {
    abi: Abi,
    /// Folders that no grant of a folder around them opens.
    secrets: Vec<PathBuf>,
    /// What no toolchain has a use for: cases, solutions, other submissions.
    answers: Vec<PathBuf>,
    system_paths: Vec<PathBuf>,
    system: Vec<Rule>,
    is_watched: bool,
    /// The file systems on which rules were seen to hold.
    tried: Mutex<HashSet<u64>>,
}

/// An error if Landlock's rules do not hold where `path` is.
pub(super) fn require_rules(abi: Abi, path: &Path) -> Result<()> {
    if landlock::honours_rules(abi, path) {
        return Ok(());
    }
    Err(Diagnostic::new(format!("there is no sandbox: Landlock's rules do not hold on {}", path.display()))
        .help("move that to another file system; under WSL2, to Linux's own"))
}

impl Sandbox {
    /// What this kernel can enforce, in a line; an error if it cannot isolate programs.
    pub fn probe() -> Result<String> {
        let abi = Self::abi()?;
        let signals = if abi.scopes_signals() { "Landlock" } else { "seccomp" };
        Ok(format!(
            "files by Landlock (version {}), signals by {signals}, network and tracing by seccomp",
            abi.0
        ))
    }

    /// Whether what programs are refused can be seen, and `tmpfile` served. A process can have only one listener
    /// above it, and a container or WSL2 may have taken that.
    pub(super) fn can_watch() -> bool {
        supervision::on_own_thread(|| seccomp::watch_files(false).map(drop)).is_ok()
    }

    pub fn is_watched(&self) -> bool {
        self.is_watched
    }

    /// An error if nothing can be granted where `path` is.
    pub fn try_rules(&self, path: &Path) -> Result<()> {
        self.rule(path, Access::Read).map(drop)
    }

    fn rule(&self, path: &Path, access: Access) -> Result<Rule> {
        let rule = Rule::new(path, access).to_path("let the sandbox use", path)?;
        if !self.tried.lock().contains(&rule.device) {
            require_rules(self.abi, path)?;
            self.tried.lock().insert(rule.device);
        }
        Ok(rule)
    }

    pub(super) fn abi() -> Result<Abi> {
        if BackEnd::chosen()? != BackEnd::Linux {
            return Err(BackEnd::no_sandbox());
        }
        let abi = Abi::of_kernel().map_err(|error| match error.raw_os_error() {
            Some(libc::EOPNOTSUPP) => {
                Diagnostic::new("there is no sandbox: Landlock is switched off in this kernel")
                    .help("add `landlock` to the kernel's `lsm=` boot parameter")
            }
            _ => Diagnostic::new("there is no sandbox: this kernel or container has no Landlock")
                .help("use Linux 5.13 or later"),
        })?;
        if seccomp::is_available() {
            Ok(abi)
        } else {
            Err(Diagnostic::new("there is no sandbox: this kernel has no seccomp filters"))
        }
    }

    /// `secrets` stay unreadable even if they lie inside the system's or a toolchain's folders.
    pub fn new(secrets: Vec<PathBuf>, answers: Vec<PathBuf>) -> Result<Self> {
        let real = |path: PathBuf| path.canonicalize().unwrap_or(path);
        let secrets = secrets.into_iter().chain([std::env::temp_dir()]).chain(std::env::home_dir());
        let (secrets, answers) = (secrets.map(real).collect(), answers.into_iter().map(real).collect());
        let (system_paths, system, tried) = Default::default();
        let mut sandbox = Self {
            abi: Self::abi()?,
            secrets,
            answers,
            system_paths,
            system,
            is_watched: Self::can_watch(),
            tried,
        };
        let settings = fs::read_dir("/etc").into_iter().flatten().flatten().filter(|entry| {
            SETTINGS.iter().any(|start| entry.file_name().as_encoded_bytes().starts_with(start.as_bytes()))
        });
        let places = SYSTEM.iter().map(PathBuf::from).chain(settings.map(|entry| entry.path()));
        let mut places: Vec<PathBuf> = places.flat_map(|place| sandbox.without_secrets(&place)).collect();
        places.sort();
        places.dedup_by(|inner, outer| inner.starts_with(outer));
        sandbox.system = places.iter().filter_map(|place| Rule::new(place, Access::Read).ok()).collect();
        sandbox.system.extend(Rule::new(Path::new("/dev/null"), Access::Write));
        sandbox.system_paths = places;
        sandbox.try_rules(&std::env::temp_dir())?;
        Ok(sandbox)
    }

    /// Paths that cover `place` but no secret inside it.
    pub fn without_secrets(&self, place: &Path) -> Vec<PathBuf> {
        cover(place, &self.secrets)
    }

    /// Likewise for a place that the config did not name, and so without any answer either.
    pub(in crate::exec) fn without_answers(&self, place: &Path) -> Vec<PathBuf> {
        let mut places = cover(place, &[&self.secrets[..], &self.answers].concat());
        places.retain(|place| !self.is_answer(place));
        places
    }

    pub(in crate::exec) fn is_answer(&self, real: &Path) -> bool {
        self.answers.iter().any(|answer| real.starts_with(answer))
    }

    /// Whether `real` is an answer, or a folder with one below it.
    pub fn leads_to_answer(&self, real: &Path) -> bool {
        self.is_answer(real) || self.answers.iter().any(|answer| answer.starts_with(real))
    }

    /// Whether `real` is in the problem, the home folder or the temporary one.
    pub fn is_secret(&self, real: &Path) -> bool {
        self.secrets.iter().any(|secret| real.starts_with(secret))
    }

    pub(in crate::exec) fn is_system(&self, real: &Path) -> bool {
        self.system_paths.iter().any(|place| real.starts_with(place))
    }

    /// Whether a program can move a file from one of its folders to another, as rustc does.
    pub fn allows_moves(&self) -> bool {
        self.abi.allows_moves()
    }

    pub(in crate::exec) fn scopes_signals(&self) -> bool {
        self.abi.scopes_signals()
    }

    /// A private `/dev/shm` would hide a problem, a cache or a file to `read` that lies in the real one.
    pub(in crate::exec) fn can_hide_shared_memory(&self, read: &[PathBuf]) -> bool {
        !self.secrets.iter().chain(read).any(|path| path.starts_with(shared_memory::FOLDER))
    }

    pub(in crate::exec) fn ruleset(&self, [read, list, write]: [&[PathBuf]; 3]) -> Result<OwnedFd> {
        let kinds = [(read, Access::Read), (list, Access::List), (write, Access::Write)];
        let own = kinds.iter().flat_map(|(paths, access)| paths.iter().map(|path| self.rule(path, *access)));
        let own: Vec<Rule> = own.collect::<Result<_>>()?;
        landlock::ruleset(self.abi, self.system.iter().chain(&own)).to("set up the sandbox")
    }
}

/// Paths that cover `place` but none of the `hidden` inside it. Landlock can only allow, so a folder that holds one
/// gives way to its other entries.
fn cover(place: &Path, hidden: &[PathBuf]) -> Vec<PathBuf> {
    let Ok(place) = place.canonicalize() else { return Vec::new() };
    if hidden.contains(&place) {
        return Vec::new();
    }
    if !hidden.iter().any(|path| path.starts_with(&place)) {
        return vec![place];
    }
    let entries = fs::read_dir(&place).into_iter().flatten().flatten();
    let entries = entries.filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_symlink()));
    entries.flat_map(|entry| cover(&entry.path(), hidden)).collect()
}
