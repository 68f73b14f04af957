//! The modes in which the answer is looked for in the output: as a text, or as a regular expression.

use std::borrow::Cow;
use std::io;

use memchr::memmem;
use regex::bytes::{Regex, RegexBuilder};

use super::rule::{Mode, Rule, is_space, tokens};
use crate::content::Content;

/// The characters that have a meaning of their own in a regular expression, outside a class.
const SPECIAL: &[u8] = br"\.+*?()|[]{}^$";

/// What is looked for.
pub enum Sought {
    Text(Vec<u8>),
    Pattern(Regex),
}

impl Sought {
    /// The error says why `answer` is no regular expression.
    pub fn of(answer: &Content, rule: &Rule) -> io::Result<Self> {
        let answer = with_line_feeds(answer)?;
        if rule.mode != Mode::Regex || answer.iter().all(|byte| is_space(*byte)) {
            return Ok(Self::Text(without_margins(&answer).to_vec()));
        }
        let pattern = &answer[..answer.iter().rposition(|byte| *byte != b'\n').map_or(0, |at| at + 1)];
        if let Some(text) = literal(pattern) {
            return Ok(Self::Text(text));
        }
        let pattern = str::from_utf8(pattern).map_err(|_| io::Error::other("it is not UTF-8"))?;
        let built = RegexBuilder::new(pattern).multi_line(true).case_insensitive(rule.ignore_case).build();
        built.map(Self::Pattern).map_err(|error| {
            // The lines before the last draw the pattern, with a mark.
            let drawn = error.to_string();
            io::Error::other(drawn.lines().last().unwrap_or_default().trim_start_matches("error: "))
        })
    }

    /// An empty text is in any output, so it stands for an empty output.
    pub fn is_in(&self, output: &Content, rule: &Rule) -> io::Result<bool> {
        let output = with_line_feeds(output)?;
        Ok(match self {
            Self::Text(text) if text.is_empty() => output.iter().all(|byte| is_space(*byte)),
            Self::Text(text) => memmem::find(&folded(&output, rule), &folded(text, rule)).is_some(),
            Self::Pattern(pattern) => pattern.is_match(&output),
        })
    }

    /// Whether a text would be found if spacing did not count.
    pub fn is_spaced_otherwise_in(&self, output: &[u8], rule: &Rule) -> bool {
        let squeezed = |text: &[u8]| Vec::from_iter(tokens(&folded(text, rule)).flatten().copied());
        matches!(self, Self::Text(text) if !text.is_empty() && memmem::find(&squeezed(output), &squeezed(text)).is_some())
    }

    pub fn shown(&self) -> &[u8] {
        match self {
            Self::Text(text) => text,
            Self::Pattern(pattern) => pattern.as_str().as_bytes(),
        }
    }
}

/// Whether the regular expression in `answer` tells nothing: both no output and nonsense pass. An error if it is none.
pub fn matches_anything(answer: &Content, rule: &Rule) -> io::Result<bool> {
    let (sought, nonsense) = (Sought::of(answer, rule)?, String::from_iter((' '..='~').chain(['é'])));
    Ok(sought.is_in(&Content::default(), rule)? && sought.is_in(&nonsense.as_str().into(), rule)?)
}

/// The answer that stands for a program's `output`, which is a text even where answers are patterns.
pub fn answer_for(output: &Content, rule: &Rule) -> Content {
    let Some(Ok(text)) = (rule.mode == Mode::Regex).then(|| with_line_feeds(output)) else {
        return output.clone();
    };
    let mut pattern = Vec::new();
    for &byte in without_margins(&text) {
        pattern.extend(SPECIAL.contains(&byte).then_some(b'\\').into_iter().chain([byte]));
    }
    pattern.push(b'\n');
    pattern.into()
}

/// `text` with LF for CRLF and no whitespace at either end, and then `end` unless that leaves nothing.
pub fn trimmed(text: &Content, end: &str) -> io::Result<Content> {
    Ok(match with_line_feeds(text)?.trim_ascii() {
        [] => Content::default(),
        text => [text, end.as_bytes()].concat().into(),
    })
}

fn with_line_feeds(text: &Content) -> io::Result<Vec<u8>> {
    let mut bytes = text.head(usize::MAX)?;
    if memchr::memchr(b'\r', &bytes).is_some() {
        bytes.dedup_by(|next, last| {
            let is_break = (*last, *next) == (b'\r', b'\n');
            *last = if is_break { b'\n' } else { *last };
            is_break
        });
    }
    Ok(bytes)
}

/// Without the blank lines at its start and the whitespace at its end.
fn without_margins(text: &[u8]) -> &[u8] {
    let text = text.trim_ascii_end();
    let blanks = &text[..text.len() - text.trim_ascii_start().len()];
    &text[memchr::memrchr(b'\n', blanks).map_or(0, |at| at + 1)..]
}

/// The one text that `pattern` matches, if it is only that. Such a one may be of any size and encoding.
fn literal(pattern: &[u8]) -> Option<Vec<u8>> {
    let (mut bytes, mut text) = (pattern.iter(), Vec::new());
    while let Some(byte) = bytes.next() {
        text.push(match byte {
            b'\\' => *bytes.next().filter(|next| SPECIAL.contains(next))?,
            _ if SPECIAL.contains(byte) => return None,
            _ => *byte,
        });
    }
    Some(text)
}

fn folded<'t>(text: &'t [u8], rule: &Rule) -> Cow<'t, [u8]> {
    if !rule.ignore_case {
        return text.into();
    }
    let lower = |chunk: std::str::Utf8Chunk<'t>| {
        let letters = String::from_iter(chunk.valid().chars().flat_map(char::to_lowercase));
        letters.into_bytes().into_iter().chain(chunk.invalid().iter().copied())
    };
    text.utf8_chunks().flat_map(lower).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diff::Mode::{Contains, Regex};

    fn rule(mode: Mode) -> Rule {
        Rule { mode, ..Rule::default() }
    }

    fn finds(answer: &Content, output: &str, rule: &Rule) -> bool {
        Sought::of(answer, rule).unwrap().is_in(&output.into(), rule).unwrap()
    }

    #[test]
    fn an_answer_is_looked_for_in_the_output() {
        // The mode, an answer, an output that passes, and one that does not.
        let table = [
            (Contains, "sum is 5\n", "n? The sum is 5.", "sum is  5"),
            (Contains, "a\r\nb \r\n", "xa\r\nb", "a\n\nb"),
            (Contains, "\n  #\n ##\n", "Height:   #\n ##\n", "#\n ##\n"),
            (Contains, "a.c\n", "a.c", "abc"),
            (Contains, "\n", " \n", "x"),
            (Regex, "", "", "x"),
            (Regex, "^\\d+$\n", "n:\r\n42\r\nbye", "n: 42\n"),
            (Regex, "hello\\n\r\n", "hello\n", "hello"),
            (Regex, "\\A\\w{4}\\b.\\z\n", "café!", "cafés!"),
            (Regex, "1\\.5\n", "=1.5", "125"),
            (Regex, "a.b", "aéb", "a\nb"),
        ];
        for (mode, answer, right, wrong) in table {
            let passes = [right, wrong].map(|output| finds(&answer.into(), output, &rule(mode)));
            assert_eq!(passes, [true, false], "{answer:?}");
        }
        for (mode, answer) in [(Contains, "été"), (Regex, "été"), (Regex, "ét+é")] {
            let loose = Rule { ignore_case: true, ..rule(mode) };
            assert!(finds(&answer.into(), "ÉTÉ", &loose) && !finds(&answer.into(), "ÉTÉ", &rule(mode)));
        }
    }

    #[test]
    fn a_pattern_that_backtracks_elsewhere_ends() {
        assert!(!finds(&"^(a+)+$".into(), &("a".repeat(100_000) + "b"), &rule(Regex)));
    }

    #[test]
    fn a_programs_output_is_no_pattern() {
        let answer = answer_for(&"f(x) = [1.5, \\d*\r\n".into(), &rule(Regex));
        assert!(finds(&answer, "so f(x) = [1.5, \\d*", &rule(Regex)));
        assert!(!finds(&answer, "f(x) = [125, \\d*", &rule(Regex)));
    }

    #[test]
    fn a_pattern_that_rejects_nothing_is_told() {
        let table = [".*", "\\d*", "yes|", "^$", "\\A\\D*\\z", ".+", ""];
        let told = table.map(|pattern| matches_anything(&pattern.into(), &rule(Regex)).unwrap());
        assert_eq!(told, [true, true, true, false, false, false, false]);
        assert_eq!(matches_anything(&"(a".into(), &rule(Regex)).unwrap_err().to_string(), "unclosed group");
    }
}
