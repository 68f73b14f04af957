//! Handing a program, and the terminal, over to gdb or lldb.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use rustix::process::{Resource, Rlimit};
use rustix::stdio;
use rustix::termios::isatty;

use super::folders;
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::exec::command::Command;
use crate::sys::files;
use crate::units::Bytes;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Debugger {
    Gdb,
    Lldb,
}

impl Debugger {
    /// The system's usual one, or else the other.
    pub fn find() -> Result<Self> {
        let (order, advice) = match cfg!(target_os = "macos") {
            true => ([Self::Lldb, Self::Gdb], "install lldb with `xcode-select --install`"),
            false => ([Self::Gdb, Self::Lldb], "install one, as with `apt install gdb`"),
        };
        let path = std::env::var_os("PATH").unwrap_or_default();
        let is_there =
            |it: &Self| std::env::split_paths(&path).any(|at| files::is_executable(&at.join(it.name())));
        order
            .into_iter()
            .find(is_there)
            .ok_or_else(|| Diagnostic::new("neither `gdb` nor `lldb` was found").help(advice))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Gdb => "gdb",
            Self::Lldb => "lldb",
        }
    }

    /// Starts `command` under it, and returns when the user leaves that. The program reads the file `input`, or else
    /// the terminal, and stops in the functions `breaks`. Of the limits, only that of the `stack` holds.
    pub fn run(self, command: &Command, input: Option<&Path>, stack: Bytes, breaks: &[&str]) -> Result<()> {
        let scratch = tempfile::Builder::new().prefix("blockhouse-").tempdir().to("make a working folder")?;
        let folder = command.folder.clone().unwrap_or(scratch.path().join(folders::WORK));
        for folder in [&folder, &folder.with_file_name(folders::TEMPORARY)] {
            std::fs::create_dir_all(folder).to_path("make", folder)?;
        }
        let mut debugger = std::process::Command::new(self.name());
        debugger.args(self.arguments(&command.words, input, breaks)).current_dir(&folder);
        let own = command.is_contained.then(|| folders::contained_environment(&folder));
        let variables = own.iter().flatten().chain(&command.environment);
        // gdb has the user's shell start the program, and not every shell reads our quotes alike.
        debugger.envs(variables.filter_map(|entry| entry.to_str()?.split_once('='))).env("SHELL", "/bin/sh");
        // The input may have come through a pipe.
        if !isatty(stdio::stdin())
            && isatty(stdio::stdout())
            && let Ok(terminal) = std::fs::File::open("/dev/tty")
        {
            debugger.stdin(terminal);
        }
        let limit = rustix::process::getrlimit(Resource::Stack);
        let current = Some(stack.0.min(limit.maximum.unwrap_or(u64::MAX)));
        let _ = rustix::process::setrlimit(Resource::Stack, Rlimit { current, ..limit });
        let ran = match command.is_contained {
            #[cfg(target_os = "linux")]
            true => super::linux::containment::run(&mut debugger, &folder.with_file_name("")),
            _ => debugger.status().map(drop),
        };
        ran.to(&format!("start {}", self.name()))
    }

    fn arguments(self, words: &[OsString], input: Option<&Path>, breaks: &[&str]) -> Vec<OsString> {
        let quoted = |word: &OsStr| {
            OsStr::from_bytes(&shlex::bytes::try_quote(word.as_bytes()).unwrap_or_default()).to_owned()
        };
        let line = |start: &str, rest: Vec<OsString>| [vec![start.into()], rest].concat().join(" ".as_ref());
        let input = Vec::from_iter(input.map(|path| quoted(path.as_os_str())));
        let mut commands: Vec<OsString> =
            breaks.iter().map(|function| format!("b {function}").into()).collect();
        let (flag, ending) = match self {
            Self::Gdb => {
                let redirection = input.into_iter().flat_map(|path| ["<".into(), path]);
                commands.push(line(
                    "set args",
                    words[1..].iter().map(|it| quoted(it)).chain(redirection).collect(),
                ));
                ("-ex", vec!["-q".into(), words[0].clone()])
            }
            Self::Lldb => {
                commands.extend((!input.is_empty()).then(|| line("settings set target.input-path", input)));
                ("-o", [&["--".into()], words].concat())
            }
        };
        commands
            .into_iter()
            .chain(["run".into()])
            .flat_map(|command| [flag.into(), command])
            .chain(ending)
            .collect()
    }
}
