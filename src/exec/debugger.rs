//! Handing a program, and the terminal, over to gdb or lldb.

use std::ffi::OsString;
use std::path::Path;

use super::command::Command;
use super::folders;
use super::system::debugging::{self, quoted};
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::sys::{self, files};
use crate::units::Bytes;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Debugger {
    Gdb,
    Lldb,
}

impl Debugger {
    /// The system's usual one, or else the other.
    pub fn find() -> Result<Self> {
        let order = if cfg!(target_os = "macos") { [Self::Lldb, Self::Gdb] } else { [Self::Gdb, Self::Lldb] };
        let advice = sys::for_this_system(
            "install one, as with `apt install gdb`",
            "install lldb with `xcode-select --install`",
            "install gdb, which most builds of MinGW-w64 come with, and put it on the PATH",
        );
        let path = std::env::var_os("PATH").unwrap_or_default();
        let is_there = |it: &Self| {
            let name = [it.name(), std::env::consts::EXE_SUFFIX].concat();
            std::env::split_paths(&path).any(|at| files::is_executable(&at.join(&name)))
        };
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
        debugger.envs(variables.filter_map(|entry| entry.to_str()?.split_once('=')));
        let private = command.is_contained.then(|| folder.with_file_name(""));
        debugging::run(&mut debugger, stack, private.as_deref()).to(&format!("start {}", self.name()))
    }

    fn arguments(self, words: &[OsString], input: Option<&Path>, breaks: &[&str]) -> Vec<OsString> {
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
