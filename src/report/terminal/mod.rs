//! Reports for people. Each gives a styled string; the styles are stripped where they are not wanted.

pub mod audit;
pub mod card;
pub mod cases;
pub mod doctor;
pub mod explain;
pub mod grade;
pub mod points;
pub mod run;
pub mod stress;
pub mod style;

use super::console::Verbosity;

/// What a report needs to know about where it is shown.
#[derive(Debug, Clone)]
pub struct View {
    pub verbosity: Verbosity,
    pub width: usize,
    /// The words that start a command on this problem: `blockhouse -C demo`.
    pub blockhouse: String,
}

impl View {
    /// A command to paste, with each word quoted as a shell needs.
    pub fn command(&self, words: &[&str]) -> String {
        words
            .iter()
            .fold(self.blockhouse.clone(), |command, word| format!("{command} {}", style::quote(word)))
    }
}

/// A path as an argument, where a leading dash must not read as a flag.
pub fn argument(path: &str) -> String {
    if path.starts_with('-') { format!("./{path}") } else { path.to_owned() }
}
