//! Searching source text without parsing it, for entry points and imports.

use std::path::{Component, Path, PathBuf};

use crate::content::Content;
use crate::text;

/// How much of a source file is searched.
const SEARCHED: usize = 4 << 20;

/// A file that a source asks for.
#[derive(Debug, Clone, PartialEq)]
pub struct Import {
    /// The relative paths that it could have, in the order that they are tried.
    pub candidates: Vec<PathBuf>,
    pub lookup: Lookup,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lookup {
    /// Every run loads it, from the folder of the file that asks.
    Beside,
    /// Every run loads it, from the folder of the program's entry.
    AtEntry,
    /// It may be needed, from any folder that is searched.
    Anywhere,
    /// Likewise, but it is most likely the toolchain's own.
    Library,
}

impl Import {
    pub(super) fn new(lookup: Lookup, candidates: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self { candidates: candidates.into_iter().map(Into::into).collect(), lookup }
    }

    /// Whether it could be the file at `path`, whichever folder it is looked for in.
    pub fn could_be(&self, path: &Path) -> bool {
        self.candidates.iter().any(|candidate| {
            let names = candidate.components().filter(|part| matches!(part, Component::Normal(_)));
            candidate.file_name() == path.file_name() && path.ends_with(names.collect::<PathBuf>())
        })
    }
}

/// The text of a source file, to search. It is empty if the file cannot be read.
pub fn read_code(path: &Path) -> String {
    let head = path.is_file().then(|| Content::open(path).ok()?.head(SEARCHED).ok()).flatten();
    let clean = head.and_then(|head| text::clean(head.into()).ok()?.head(usize::MAX).ok());
    text::decode(&clean.unwrap_or_default())
}

pub fn mentions(code: &str, word: &str) -> bool {
    after_word(code, word).next().is_some()
}

/// Whether `code` has `keyword main(`.
pub(super) fn declares_main(code: &str, keyword: &str) -> bool {
    after_word(code, keyword).any(|rest| rest.strip_prefix("main").is_some_and(opens))
}

/// The word that `text` starts with.
pub(super) fn first_word(text: &str) -> &str {
    text.split(|letter| !is_word_part(letter)).next().unwrap_or_default()
}

/// The string that `text` starts with, after any blanks and `openers`.
pub(super) fn literal<'a>(text: &'a str, openers: &[char]) -> Option<&'a str> {
    let text = text.trim_start_matches(|next: char| next.is_whitespace() || openers.contains(&next));
    let quote = text.chars().next().filter(|quote| matches!(quote, '"' | '\'' | '`'))?;
    text[1..].split([quote, '\n']).next().filter(|name| !name.is_empty())
}

pub(super) fn opens(rest: &str) -> bool {
    rest.trim_start().starts_with('(')
}

pub(super) fn is_word_part(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// What follows each whole `word` in `text`, without leading blanks.
pub(super) fn after_word<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = &'a str> {
    text.match_indices(word).filter_map(move |(at, _)| {
        let rest = &text[at + word.len()..];
        (!text[..at].ends_with(is_word_part) && !rest.starts_with(is_word_part)).then(|| rest.trim_start())
    })
}

/// Drops `//` and `/* */` comments. A string is taken to end with its line, so that no slip hides much.
pub(super) fn without_comments(mut text: &str) -> String {
    let mut code = String::with_capacity(text.len());
    while let Some(at) = text.find(['/', '"']) {
        code += &text[..at];
        let rest = &text[at..];
        let length = if rest.starts_with("//") {
            rest.find('\n').unwrap_or(rest.len())
        } else if let Some(comment) = rest.strip_prefix("/*") {
            code.push(' ');
            comment.find("*/").map_or(rest.len(), |end| end + 4)
        } else {
            let string = rest.strip_prefix('"').and_then(|string| string.find(['"', '\n']));
            let length = string.map_or(1, |end| end + 2);
            code += &rest[..length];
            length
        };
        text = &rest[length..];
    }
    code + text
}
