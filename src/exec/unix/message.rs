//! What Blockhouse and a launcher say to each other: little-endian 64-bit numbers, then C strings.

use std::ffi::{CStr, OsStr};
use std::os::fd::BorrowedFd;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::Duration;

use rustix::process::Resource;

use crate::exec::command::{Caps, Command};
use crate::exec::execution::{Attempted, CrashCause, Exit, Refusal};
use crate::exec::folders::contained_environment;
use crate::sys::unix::launch::{Executable, LaunchError, Signals};
use crate::sys::unix::process::Reaped;
use crate::units::Bytes;

/// The longest request.
pub const MOST: usize = 128 * 1024;

/// Asks a launcher to kill its program. An idle launcher ignores it.
pub const KILL: &[u8] = b"k";

/// A launcher's last argument, if the peak memory that it reports may include its own.
pub const UNMEASURED: &str = "unmeasured";

/// What a launcher's programs are kept from. It is passed to the launcher as a number.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Isolation {
    None,
    Contained,
    Sandbox,
    /// With a private `/dev/shm`, where the kernel allows it.
    SandboxWithSharedMemory,
    /// The monitor does not hear of reads.
    UnwatchedSandbox,
}

impl Isolation {
    pub const ALL: [Self; 5] =
        [Self::None, Self::Contained, Self::Sandbox, Self::SandboxWithSharedMemory, Self::UnwatchedSandbox];

    pub fn of(command: &Command) -> Self {
        match &command.grant {
            None if command.is_contained => Self::Contained,
            None => Self::None,
            Some(grant) if !grant.watches_reads => Self::UnwatchedSandbox,
            // A private one would hide a problem, a cache or a file to read that lies in the real one.
            Some(grant) if grant.names_path_in("/dev/shm") => Self::Sandbox,
            Some(_) => Self::SandboxWithSharedMemory,
        }
    }

    #[cfg(target_os = "linux")]
    pub fn is_sandbox(self) -> bool {
        !matches!(self, Self::None | Self::Contained)
    }
}

/// The supervisor's exit status when a signal has ended or stopped its launcher.
pub const LAUNCHER_DIED: u8 = 3;

fn encode(numbers: &[u64]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(512);
    numbers.iter().for_each(|number| bytes.extend_from_slice(&number.to_le_bytes()));
    bytes
}

pub fn decode<const N: usize>(bytes: &[u8]) -> Option<([u64; N], &[u8])> {
    let (head, rest) = bytes.split_at_checked(8 * N)?;
    let (numbers, _) = head.as_chunks();
    Some((std::array::from_fn(|index| u64::from_le_bytes(numbers[index])), rest))
}

/// Comes with stdin, stdout and stderr, and in the sandbox with a Landlock ruleset.
pub struct Request<'a> {
    pub cpu_seconds: u64,
    pub stack: u64,
    pub file_size: u64,
    pub signals: Signals,
    pub folder: &'a CStr,
    pub arguments: Vec<&'a CStr>,
    pub environment: Vec<&'a CStr>,
}

impl<'a> Request<'a> {
    /// `None` if the command is too long or holds a NUL.
    pub fn write(command: &Command, folder: &Path, caps: &Caps, signals: Signals) -> Option<Vec<u8>> {
        // The kernel's CPU limit counts whole seconds, and is only a backstop for the watchdog.
        let mut bytes = encode(&[
            caps.cpu.as_secs() + 2,
            caps.stack.0,
            caps.output.0.saturating_add(1),
            u64::from(signals.only_own) | u64::from(signals.trap_self_kill) << 1,
            command.words.len() as u64,
        ]);
        let own = (Isolation::of(command) == Isolation::Contained).then(|| contained_environment(folder));
        let environment = own.iter().flatten().chain(&command.environment);
        let strings = command.words.iter().chain(environment).map(|string| string.as_bytes());
        for string in [folder.as_os_str().as_bytes()].into_iter().chain(strings) {
            if string.contains(&0) {
                return None;
            }
            bytes.extend_from_slice(string);
            bytes.push(0);
        }
        (bytes.len() <= MOST).then_some(bytes)
    }

    pub fn program(&self, stdio: [BorrowedFd<'a>; 3]) -> Executable<'a> {
        let limits = [
            (Resource::Cpu, self.cpu_seconds),
            (Resource::Stack, self.stack),
            (Resource::Fsize, self.file_size),
        ];
        Executable::new(self.folder, [&self.arguments, &self.environment], stdio, limits)
    }

    pub fn read(bytes: &'a [u8]) -> Option<Self> {
        let ([cpu_seconds, stack, file_size, signals, words], mut rest) = decode(bytes)?;
        let mut strings = std::iter::from_fn(|| {
            let string = CStr::from_bytes_until_nul(rest).ok()?;
            rest = &rest[string.count_bytes() + 1..];
            Some(string)
        });
        Some(Self {
            cpu_seconds,
            stack,
            file_size,
            signals: Signals { only_own: signals & 1 != 0, trap_self_kill: signals & 2 != 0 },
            folder: strings.next()?,
            arguments: strings.by_ref().take(words as usize).collect(),
            environment: strings.collect(),
        })
    }
}

/// Sent once a program and all its children are gone.
#[derive(Debug, Clone, Default)]
pub struct RunReport {
    pub failure: Option<LaunchError>,
    /// As `wait` gives it.
    pub status: i32,
    pub cpu: Duration,
    pub wall: Duration,
    pub peak: Bytes,
}

impl RunReport {
    pub fn exit(&self) -> Exit {
        if libc::WIFEXITED(self.status) {
            return Exit::Code(libc::WEXITSTATUS(self.status));
        }
        Exit::Crash(match libc::WTERMSIG(self.status) {
            libc::SIGSEGV => CrashCause::BadAccess,
            libc::SIGBUS => CrashCause::BusError,
            libc::SIGFPE => CrashCause::Arithmetic,
            libc::SIGABRT => CrashCause::Abort,
            libc::SIGILL | libc::SIGTRAP => CrashCause::IllegalInstruction,
            libc::SIGXFSZ => CrashCause::FileTooLarge,
            libc::SIGKILL => CrashCause::Killed,
            libc::SIGTERM => CrashCause::Terminated,
            signal => CrashCause::Other(signal, signal_hook::low_level::signal_name(signal)),
        })
    }

    /// Adds what `child` has used.
    pub fn charge(&mut self, child: &Reaped) {
        self.cpu += child.cpu;
        self.peak = self.peak.max(child.peak);
    }

    pub fn write(&self) -> Vec<u8> {
        let (step, errno) = self.failure.map_or((0, 0), |(step, errno)| (step as u64 + 1, errno as u64));
        let micros = |time: Duration| time.as_micros() as u64;
        encode(&[step, errno, self.status as u64, micros(self.cpu), micros(self.wall), self.peak.0])
    }

    pub fn read(bytes: &[u8]) -> Option<Self> {
        let ([step, errno, status, cpu, wall, peak], _) = decode(bytes)?;
        Some(Self {
            failure: step.checked_sub(1).map(|step| (step as usize, errno as i32)),
            status: status as i32,
            cpu: Duration::from_micros(cpu),
            wall: Duration::from_micros(wall),
            peak: Bytes(peak),
        })
    }
}

impl Refusal {
    const ATTEMPTS: [Attempted; 3] = [Attempted::Read, Attempted::Write, Attempted::Network];

    /// A record of the monitor's log: three fields, each ended by a NUL.
    #[cfg(target_os = "linux")]
    pub(super) fn record(attempted: Attempted, path: &Path, real: &Path) -> Vec<u8> {
        [&[b'0' + attempted as u8], path.as_os_str().as_bytes(), real.as_os_str().as_bytes(), b""].join(&0)
    }

    pub(super) fn all_in(log: &[u8]) -> Vec<Self> {
        let fields: Vec<&[u8]> = log.split(|byte| *byte == 0).collect();
        let of = |[attempted, path, real]: &[&[u8]; 3]| {
            let [path, real] = [path, real].map(|bytes| Path::new(OsStr::from_bytes(bytes)).to_owned());
            let attempted = *Self::ATTEMPTS.get(usize::from(attempted.first()?.checked_sub(b'0')?))?;
            Some(Self { attempted, path, real })
        };
        fields.as_chunks().0.iter().filter_map(of).collect()
    }
}
