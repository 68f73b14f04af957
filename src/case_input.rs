//! All that a program is given: standard input, arguments and files.
//!
//! A spec, the corpus and the shrinker work on one text, so an input has a form as that too. With no arguments and no
//! files it is standard input itself. Otherwise each part has a heading that starts with NUL, and an argument is a line.

use std::collections::BTreeMap;
use std::fmt;
use std::io;
use std::ops::Range;

use crate::content::Content;
use crate::diagnostic::{Diagnostic, Result};

/// By their paths in a folder, with `/` between the names. The path of a folder ends in one.
pub type FileContents = BTreeMap<String, Content>;

/// Starts a heading. Within a part, `\00` stands for it and `\0n` for a line break in an argument or a name.
pub const MARK: u8 = 0;

#[derive(Debug, Clone, Default)]
pub struct CaseInput {
    pub stdin: Content,
    pub args: Vec<String>,
    /// What the working folder holds at the start.
    pub files: FileContents,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum InputPart {
    Args,
    File(String),
    Stdin,
}

impl InputPart {
    pub fn heading(&self) -> Vec<u8> {
        match self {
            Self::Args => b"\0args\n".into(),
            Self::File(name) => [&b"\0file "[..], &line(name)].concat(),
            Self::Stdin => b"\0stdin\n".into(),
        }
    }

    /// The part whose heading `text` starts with, and the length of that.
    pub fn at(text: &[u8]) -> Option<(Self, usize)> {
        let heading = text.strip_prefix(&[MARK])?.split(|byte| *byte == b'\n').next()?;
        let part = match heading {
            b"args" => Self::Args,
            b"stdin" => Self::Stdin,
            _ => Self::File(String::from_utf8(unescaped(heading.strip_prefix(b"file ")?)).ok()?),
        };
        Some((part, (heading.len() + 2).min(text.len())))
    }

    /// The parts of `text`, each with the place of its body. There are none in standard input alone.
    pub fn all_in(text: &[u8]) -> Vec<(Self, Range<usize>)> {
        let (mut parts, mut at) = (Vec::new(), 0);
        while let Some((part, heading)) = Self::at(&text[at..]) {
            let start = at + heading;
            let mut marks = memchr::memchr_iter(MARK, &text[start..]).map(|offset| start + offset);
            at = marks.find(|mark| !matches!(text.get(mark + 1), Some(b'0' | b'n'))).unwrap_or(text.len());
            parts.push((part, start..at));
        }
        parts
    }
}

impl fmt::Display for InputPart {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Args => out.write_str("arguments"),
            Self::File(name) => write!(out, "file {name}"),
            Self::Stdin => out.write_str("standard input"),
        }
    }
}

fn escaped(bytes: &[u8]) -> Vec<u8> {
    Vec::from_iter(bytes.split(|byte| *byte == MARK)).join(&[MARK, b'0'][..])
}

fn line(word: &str) -> Vec<u8> {
    let lines = Vec::from_iter(word.split('\n').map(|line| escaped(line.as_bytes())));
    [lines.join(&[MARK, b'n'][..]), b"\n".into()].concat()
}

fn unescaped(bytes: &[u8]) -> Vec<u8> {
    let mut pieces = bytes.split(|byte| *byte == MARK);
    let mut plain = pieces.next().unwrap_or_default().to_vec();
    for piece in pieces {
        plain.push(if piece.starts_with(b"n") { b'\n' } else { MARK });
        plain.extend(piece.iter().skip(1));
    }
    plain
}

impl From<Content> for CaseInput {
    fn from(stdin: Content) -> Self {
        Self { stdin, ..Self::default() }
    }
}

impl CaseInput {
    pub fn is_stdin_alone(&self) -> bool {
        self.args.is_empty() && self.files.is_empty()
    }

    /// In bytes.
    pub fn len(&self) -> u64 {
        let args = self.args.iter().map(|arg| arg.len() as u64 + 1);
        self.stdin.len() + args.chain(self.files.values().map(Content::len)).sum::<u64>()
    }

    pub fn equals(&self, other: &Self) -> io::Result<bool> {
        Ok(self.hash()? == other.hash()?)
    }

    pub fn hash(&self) -> io::Result<blake3::Hash> {
        let mut hash = self.stdin.hash()?;
        let mut add = |parts: &[&[u8]]| hash = blake3::hash(&[hash.as_bytes(), &parts.concat()[..]].concat());
        self.args.iter().for_each(|arg| add(&[b"a", arg.as_bytes()]));
        for (name, content) in &self.files {
            add(&[b"f", content.hash()?.as_bytes(), name.as_bytes()]);
        }
        Ok(hash)
    }

    /// Whether the file at `path` is one that it gives, or that an argument names, as `out.txt` and `--to=out.txt` do.
    pub fn mentions(&self, path: &str) -> bool {
        let names =
            |arg: &String| arg.strip_suffix(path).is_some_and(|it| it.is_empty() || it.ends_with(['=', '/']));
        self.files.contains_key(path) || self.args.iter().any(names)
    }

    /// Those that it has, in the order in which they are shown. Standard input is left out if it is empty.
    pub fn parts(&self) -> Vec<InputPart> {
        let args = (!self.args.is_empty()).then_some(InputPart::Args).into_iter();
        let stdin = (!self.stdin.is_empty()).then_some(InputPart::Stdin);
        args.chain(self.files.keys().cloned().map(InputPart::File)).chain(stdin).collect()
    }

    /// The bytes of a file or of standard input.
    pub fn content(&self, part: &InputPart) -> Option<&Content> {
        match part {
            InputPart::Args => None,
            InputPart::File(name) => self.files.get(name),
            InputPart::Stdin => Some(&self.stdin),
        }
    }

    /// With `body` as that part, as it stands in a text but for escapes.
    pub fn with_part(mut self, part: &InputPart, body: Vec<u8>) -> Self {
        match part {
            InputPart::Args => {
                let lines = body.split_inclusive(|byte| *byte == b'\n');
                let words = lines.map(|line| unescaped(line.strip_suffix(b"\n").unwrap_or(line)));
                self.args = words.map(|word| String::from_utf8_lossy(&word).into()).collect();
            }
            InputPart::File(name) => drop(self.files.insert(name.clone(), body.into())),
            InputPart::Stdin => self.stdin = body.into(),
        }
        self
    }

    /// The input whose form is `text`. If that is standard input alone, it gets the arguments and files of this one.
    pub fn with_text(&self, text: Vec<u8>) -> Self {
        let parts = InputPart::all_in(&text);
        if parts.is_empty() {
            return Self { stdin: text.into(), ..self.clone() };
        }
        parts.into_iter().fold(Self::default(), |input, (part, body)| match &part {
            InputPart::Args => input.with_part(&part, text[body].to_vec()),
            InputPart::File(name) if check_path(name.trim_end_matches('/')).is_err() => input,
            _ => input.with_part(&part, unescaped(&text[body])),
        })
    }

    pub fn text(&self) -> io::Result<Vec<u8>> {
        self.text_in_order(&[])
    }

    /// Its form as one text, which starts with the parts of `order`. A file that it lacks is left out.
    pub fn text_in_order(&self, order: &[InputPart]) -> io::Result<Vec<u8>> {
        if order.is_empty() && self.is_stdin_alone() && self.stdin.head(1)? != [MARK] {
            return self.stdin.head(usize::MAX);
        }
        let mut text = Vec::new();
        for part in order.iter().chain(self.parts().iter().filter(|part| !order.contains(part))) {
            let body = match self.content(part) {
                Some(content) => escaped(&content.head(usize::MAX)?),
                None if *part == InputPart::Args => self.args.iter().flat_map(|arg| line(arg)).collect(),
                None => continue,
            };
            text.extend(part.heading().into_iter().chain(body));
        }
        Ok(text)
    }

    /// Its arguments as they would be typed in a shell.
    pub fn quoted_args(&self) -> String {
        let quote = |arg: &String| shlex::try_quote(arg).map_or_else(|_| format!("{arg:?}"), Into::into);
        Vec::from_iter(self.args.iter().map(quote)).join(" ")
    }

    /// For a reader: standard input alone, or each part under its name. A part is cut after `most` bytes.
    pub fn shown(&self, most: usize) -> io::Result<Content> {
        if self.is_stdin_alone() {
            return Ok(self.stdin.clone());
        }
        let mut text = Vec::new();
        for part in self.parts() {
            match self.content(&part) {
                None => text.extend(format!("[{part}] {}", self.quoted_args()).bytes()),
                Some(content) => {
                    text.extend(format!("[{part}]\n").bytes().chain(content.head(most)?));
                    text.extend(if content.len() > most as u64 { "…" } else { "" }.bytes());
                }
            }
            text.extend((!text.ends_with(b"\n")).then_some(b'\n'));
        }
        Ok(text.into())
    }
}

/// An error unless `path` names something within a working folder.
pub fn check_path(path: &str) -> Result<()> {
    let is_name = |name: &str| !matches!(name, "" | "." | "..") && !name.contains(['\\', '\0']);
    if path.split('/').all(is_name) && path.as_bytes().get(1) != Some(&b':') {
        return Ok(());
    }
    Err(Diagnostic::new(format!("`{path}` is not a path within the working folder"))
        .help("write one like data.txt or in/data.txt, with no `..` and no `/` at its start"))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn any_input_comes_back_from_its_text(
            stdin in "(\\x00|args|stdin|\n|0|n){0,6}",
            args in prop::collection::vec("(\\x00|file |\n|0|n| ){0,4}", 0..3),
            files in prop::collection::btree_map("[a\n ]{1,2}", "(\\x00|stdin|\n|0|n){0,5}", 0..3),
        ) {
            let files = files.into_iter().map(|(name, text)| (name, text.as_str().into())).collect();
            let input = CaseInput { stdin: stdin.as_str().into(), args, files };
            let back = CaseInput::default().with_text(input.text().unwrap());
            prop_assert!(back.equals(&input).unwrap(), "{back:?}");
        }
    }

    #[test]
    fn a_path_stays_in_its_folder() {
        for path in ["", "/a", "../a", "a/../../b", "a//b", "a\\b", "C:a", "."] {
            assert!(check_path(path).is_err(), "{path}");
        }
        assert!(check_path("in/.data..txt").is_ok());
    }
}
