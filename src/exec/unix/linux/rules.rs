//! The sandbox as Landlock's rules.

use std::collections::HashSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use parking_lot::Mutex;

use crate::diagnostic::{Context, Diagnostic, Result};
use crate::exec::unix::back_end::{BackEnd, VARIABLE};
use crate::sys::unix::linux::landlock::{self, Abi, Access, PathRule};
use crate::sys::unix::linux::{seccomp, supervision};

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
pub struct SandboxRules {
    abi: Abi,
    system_paths: Vec<PathBuf>,
    system: Vec<PathRule>,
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

impl SandboxRules {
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

    pub fn try_rules(&self, path: &Path) -> Result<()> {
        self.rule(path, Access::Read).map(drop)
    }

    fn rule(&self, path: &Path, access: Access) -> Result<PathRule> {
        let rule = PathRule::new(path, access).to_path("let the sandbox use", path)?;
        if !self.tried.lock().contains(&rule.device) {
            require_rules(self.abi, path)?;
            self.tried.lock().insert(rule.device);
        }
        Ok(rule)
    }

    pub(super) fn abi() -> Result<Abi> {
        if BackEnd::chosen()? != BackEnd::Linux {
            let error = Diagnostic::new("there is no sandbox: the portable back end has none");
            return Err(error.help(format!("unset {VARIABLE}")));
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

    /// `without_secrets` gives the parts of a system folder that may be opened.
    pub fn new(without_secrets: impl Fn(&Path) -> Vec<PathBuf>) -> Result<Self> {
        let abi = Self::abi()?;
        let settings = fs::read_dir("/etc").into_iter().flatten().flatten().filter(|entry| {
            SETTINGS.iter().any(|start| entry.file_name().as_encoded_bytes().starts_with(start.as_bytes()))
        });
        let places = SYSTEM.iter().map(PathBuf::from).chain(settings.map(|entry| entry.path()));
        let mut places: Vec<PathBuf> = places.flat_map(|place| without_secrets(&place)).collect();
        places.sort();
        places.dedup_by(|inner, outer| inner.starts_with(outer));
        let readable = places.iter().filter_map(|place| PathRule::new(place, Access::Read).ok());
        let system = readable.chain(PathRule::new(Path::new("/dev/null"), Access::Write)).collect();
        Ok(Self { abi, system_paths: places, system, is_watched: Self::can_watch(), tried: Mutex::default() })
    }

    pub fn is_system(&self, real: &Path) -> bool {
        self.system_paths.iter().any(|place| real.starts_with(place))
    }

    pub fn allows_moves(&self) -> bool {
        self.abi.allows_moves()
    }

    pub fn scopes_signals(&self) -> bool {
        self.abi.scopes_signals()
    }

    pub fn ruleset(&self, [read, list, write]: [&[PathBuf]; 3]) -> Result<File> {
        let kinds = [(read, Access::Read), (list, Access::List), (write, Access::Write)];
        let own = kinds.iter().flat_map(|(paths, access)| paths.iter().map(|path| self.rule(path, *access)));
        let own: Vec<PathRule> = own.collect::<Result<_>>()?;
        landlock::ruleset(self.abi, self.system.iter().chain(&own)).map(File::from).to("set up the sandbox")
    }
}
