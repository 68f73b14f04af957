//! Reports for people. Each gives a styled string; the styles are stripped where they are not wanted.

pub mod audit;
pub mod card;
pub mod cases;
pub mod doctor;
pub mod explain;
pub mod grade;
pub mod hack;
pub mod points;
mod provenance;
pub mod run;
pub mod stress;
pub mod style;
pub mod try_once;

use super::console::Verbosity;

/// What a report needs to know about where it is shown.
#[derive(Debug, Clone)]
pub struct View {
    pub verbosity: Verbosity,
    pub width: usize,
    /// The words that start a command on this problem: `blockhouse -C demo`.
    pub blockhouse: String,
    pub carried: Vec<CarriedFlag>,
}

/// A flag of this command line that a suggested command must repeat, to be about the same thing.
#[derive(Debug, Clone)]
pub struct CarriedFlag {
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
        let own: String = words.iter().map(|word| format!(" {}", style::quote(word))).collect();
        format!("{}{own}{}", self.blockhouse, self.flags_for(words))
    }

    fn flags_for(&self, words: &[&str]) -> String {
        let starts = |command: &Vec<String>| words.get(..command.len()).is_some_and(|start| start == command);
        let flags = self.carried.iter().filter(|flag| flag.commands.iter().any(starts));
        let flags =
            flags.filter(|flag| [&flag.name, &flag.words[0]].iter().all(|it| !words.contains(&it.as_str())));
        flags.flat_map(|flag| &flag.words).map(|word| format!(" {}", style::quote(word))).collect()
    }

    /// A note or a help, with each `blockhouse …` in backticks made ready to paste in the same way.
    pub fn with_commands(&self, text: &str) -> String {
        let complete = |piece: &str| match piece.strip_prefix("blockhouse ") {
            Some(rest) if !rest.starts_with("-C ") => {
                format!("{} {rest}{}", self.blockhouse, self.flags_for(&rest.split(' ').collect::<Vec<_>>()))
            }
            _ => piece.to_owned(),
        };
        let pieces = text.split('`').enumerate();
        let pieces = pieces.map(|(index, piece)| if index % 2 == 1 { complete(piece) } else { piece.into() });
        pieces.collect::<Vec<_>>().join("`")
    }
}

/// A path as an argument, where a leading dash must not read as a flag.
pub fn argument(path: &str) -> String {
    if path.starts_with('-') { format!("./{path}") } else { path.to_owned() }
}
