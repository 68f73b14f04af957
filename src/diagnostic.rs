//! The one error type: what went wrong, where, and the way out.

use std::fmt;
use std::io;
use std::ops::Range;
use std::path::Path;

use crate::sys::Slashed;

pub type Result<T, E = Diagnostic> = std::result::Result<T, E>;

/// How many characters of a long line are kept on each side of the marked spot.
const CONTEXT: usize = 60;

/// An error or a warning for the user. Its text is raw; reports escape it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Diagnostic {
    pub message: String,
    pub place: Option<Box<MarkedSpot>>,
    pub help: Option<Box<Advice>>,
}

/// A sentence on what to do. The command in it, if any, is kept apart, so that a report can complete it with the
/// user's flags and an editor can run it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Advice {
    pub before: String,
    /// The arguments of `blockhouse`, unquoted. Empty if there is no command.
    pub command: Vec<String>,
    pub after: String,
}

impl Advice {
    pub fn with_command<'a>(before: &str, command: impl IntoIterator<Item = &'a str>, after: &str) -> Self {
        Self {
            before: before.into(),
            command: command.into_iter().map(String::from).collect(),
            after: after.into(),
        }
    }
}

impl<T: Into<String>> From<T> for Advice {
    fn from(text: T) -> Self {
        Self { before: text.into(), ..Self::default() }
    }
}

impl fmt::Display for Advice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = (!self.command.is_empty()).then_some("blockhouse");
        let command = shlex::try_join(name.into_iter().chain(self.command.iter().map(String::as_str)));
        write!(f, "{}{}{}", self.before, command.unwrap_or_default(), self.after)
    }
}

/// A marked spot in a file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct MarkedSpot {
    pub file: String,
    /// Counted from 1.
    pub line: usize,
    /// Counted from 1, in characters.
    pub column: usize,
    /// The line's text before the spot, in it, and after it.
    pub excerpt: [String; 3],
    pub label: String,
}

impl Diagnostic {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), place: None, help: None }
    }

    /// Adds the way out.
    pub fn help(self, help: impl Into<Advice>) -> Self {
        self.maybe_help(Some(help))
    }

    pub fn maybe_help(self, help: Option<impl Into<Advice>>) -> Self {
        Self { help: help.map(|help| Box::new(help.into())), ..self }
    }

    /// Puts `prefix` before the message, to say what it is about.
    pub fn prefixed(self, prefix: &str) -> Self {
        Self { message: format!("{prefix}{}", self.message), ..self }
    }

    /// Marks the bytes `span` of `source`, which is the text of `file`. `label` may be empty.
    pub fn at(mut self, file: &str, source: &str, span: Range<usize>, label: impl Into<String>) -> Self {
        let start = source.floor_char_boundary(span.start);
        let line_start = source[..start].rfind('\n').map_or(0, |at| at + 1);
        let line_end = source[start..].find('\n').map_or(source.len(), |at| start + at);
        let end = source.floor_char_boundary(span.end).clamp(start, line_end);
        let before = &source[line_start..start];
        let column = before.chars().count() + 1;
        let first = |text: &str| text.chars().take(CONTEXT).collect();
        self.place = Some(Box::new(MarkedSpot {
            file: file.to_owned(),
            line: source[..start].matches('\n').count() + 1,
            column,
            excerpt: [
                before.chars().skip((column - 1).saturating_sub(CONTEXT)).collect(),
                first(&source[start..end]),
                first(&source[end..line_end]),
            ],
            label: label.into(),
        }));
        self
    }

    /// A failed system call: `action` completes "cannot …".
    pub fn io(action: &str, error: impl Into<io::Error>) -> Self {
        let error = error.into();
        let text = error.to_string();
        // The commonest are worded alike on every system, and none ends in a full stop.
        let cause = match error.raw_os_error().map(|_| error.kind()) {
            Some(io::ErrorKind::NotFound) => "No such file or directory",
            Some(io::ErrorKind::AlreadyExists) => "File exists",
            _ => text.split_once(" (os error").map_or(&*text, |(cause, _)| cause.trim_end_matches('.')),
        };
        Self::new(format!("cannot {action}: {cause}")).maybe_help(crate::sys::remedy(&error))
    }
}

/// One line, for JSON and for the message of a verdict.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = &self.place {
            write!(f, "{}:{}:{}: ", place.file, place.line, place.column)?;
        }
        f.write_str(&self.message)?;
        if let Some(place) = self.place.as_ref().filter(|place| !place.label.is_empty()) {
            write!(f, ": {}", place.label)?;
        }
        self.help.as_ref().map_or(Ok(()), |help| write!(f, "; {help}"))
    }
}

impl std::error::Error for Diagnostic {}

/// Turns the result of a system call into an error that says what was being done.
pub trait Context<T> {
    /// "cannot `action`: cause".
    fn to(self, action: &str) -> Result<T>;
    /// "cannot `verb` `path`: cause".
    fn to_path(self, verb: &str, path: &Path) -> Result<T>;
}

impl<T, E: Into<io::Error>> Context<T> for Result<T, E> {
    fn to(self, action: &str) -> Result<T> {
        self.map_err(|error| Diagnostic::io(action, error))
    }

    fn to_path(self, verb: &str, path: &Path) -> Result<T> {
        self.map_err(|error| Diagnostic::io(&format!("{verb} {}", path.slashed()), error))
    }
}

/// The candidate that `word` is most likely a slip for, if any is near.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    candidates
        .into_iter()
        .map(|candidate| (strsim::jaro_winkler(&word, &candidate.to_lowercase()), candidate))
        .filter(|(likeness, _)| *likeness > 0.75)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, candidate)| candidate)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_counts_characters_and_stays_on_its_line() {
        let error = Diagnostic::new("bad").at("f", "one\né = two\nthree", 9..99, "here");
        assert_eq!(error.to_string(), "f:2:5: bad: here");
        assert_eq!(error.place.unwrap().excerpt, ["é = ", "two", ""]);
    }

    #[test]
    fn a_suggested_command_is_quoted_for_a_shell() {
        let advice = Advice::with_command("use `", ["run", "my a.cpp"], "` now");
        assert_eq!(
            Diagnostic::new("bad").help(advice).to_string(),
            "bad; use `blockhouse run 'my a.cpp'` now"
        );
    }

    #[test]
    fn nearest_offers_only_what_is_near() {
        assert_eq!(nearest("time-limit", ["time", "total-time", "memory"]), Some("time"));
        assert_eq!(nearest("zzz", ["time", "memory"]), None);
    }
}
