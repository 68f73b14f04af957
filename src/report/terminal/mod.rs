//! Reports for people. Each gives a styled string; the styles are stripped where they are not wanted.

pub mod audit;
pub mod bundle;
mod card;
pub mod cases;
pub mod compare;
pub mod doctor;
pub mod explain;
pub mod grade;
pub mod hack;
pub mod handout;
pub mod init;
mod points;
mod provenance;
pub mod run;
pub mod statement;
pub mod stress;
pub mod style;
pub mod try_once;

use std::path::PathBuf;

use crate::diagnostic::Advice;
use crate::sys::Slashed;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verbosity {
    Quiet,
    Normal,
    Verbose,
}

/// What a report needs to know about where it is shown.
#[derive(Debug, Clone)]
pub struct View {
    pub verbosity: Verbosity,
    pub width: usize,
    /// What -C named.
    pub folder: Option<PathBuf>,
    pub replay_flags: Vec<ReplayFlag>,
}

/// A flag of this command line that a suggested command must repeat, to be about the same thing.
#[derive(Debug, Clone)]
pub struct ReplayFlag {
    /// The long one, with its dashes.
    pub name: String,
    pub words: Vec<String>,
    /// Those that take it, each as the words that name it.
    pub commands: Vec<Vec<String>>,
}

impl View {
    /// A command to paste: on this problem, with each of this command line's flags that it takes and `words` do not
    /// give, and quoted as a shell needs.
    pub fn command(&self, words: &[&str]) -> String {
        let starts = |command: &Vec<String>| words.get(..command.len()).is_some_and(|start| start == command);
        let is_given =
            |flag: &ReplayFlag| words.iter().any(|word| *word == flag.name || *word == flag.words[0]);
        let flags =
            self.replay_flags.iter().filter(|flag| flag.commands.iter().any(starts) && !is_given(flag));
        let folder = self.folder.as_ref().map(|folder| argument(&folder.slashed()));
        let words = (folder.iter().flat_map(|folder| ["-C", folder]))
            .chain(words.iter().copied())
            .chain(flags.flat_map(|flag| &flag.words).map(String::as_str));
        words.fold("blockhouse".into(), |command, word| command + " " + &style::quote(word))
    }

    /// Whether the solutions had their debug builds.
    fn is_debug(&self) -> bool {
        self.replay_flags.iter().any(|flag| flag.name == "--debug")
    }

    /// The view whose commands are on the problem in `folder`.
    fn inside(&self, folder: &str) -> Self {
        let inner = (folder != ".").then(|| self.folder.clone().unwrap_or_default().join(folder));
        Self { folder: inner.or(self.folder.clone()), ..self.clone() }
    }

    /// `advice`, with its command ready to paste.
    pub fn advice(&self, Advice { before, command, after }: &Advice) -> String {
        let words: Vec<&str> = command.iter().map(String::as_str).collect();
        let command = if words.is_empty() { String::new() } else { self.command(&words) };
        format!("{before}{command}{after}")
    }
}

/// A path as an argument, where a leading dash must not read as a flag.
fn argument(path: &str) -> String {
    if path.starts_with('-') { format!("./{path}") } else { path.to_owned() }
}
