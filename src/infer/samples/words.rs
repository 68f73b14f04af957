//! Items for tokens that are not numbers: keywords, strings and their alphabets, and grids.

use std::collections::BTreeSet;

use super::layout::integer;
use super::numbers::{NamedNumber, between};
use crate::spec::tree::SyntaxNode;
use crate::spec::tree::build::{self, call, name, number, option, text};

/// Tokens that play one part in the input, each with the index of its test.
pub type ColumnTokens<'a> = [(usize, &'a str)];

fn length(word: &str) -> usize {
    word.chars().count()
}

/// The variable that is the length of every token. The last is preferred, since width follows height.
pub fn length_variable<'a>(tokens: &ColumnTokens, variables: &[&'a NamedNumber]) -> Option<&'a NamedNumber> {
    let measures = |variable: &&NamedNumber| {
        tokens.iter().all(|&(test, word)| variable.values[test] == length(word) as i128)
    };
    variables.iter().copied().rfind(measures).filter(|_| !tokens.is_empty())
}

/// Whether the tokens are words. Digits are, if they have leading zeros or a count gives their length.
pub fn are_words(tokens: &ColumnTokens, variables: &[&NamedNumber]) -> bool {
    let longest = tokens.iter().map(|token| length(token.1)).max().unwrap_or(0);
    let is_binary = tokens.iter().all(|token| token.1.bytes().all(|byte| b"01".contains(&byte)))
        && tokens.iter().any(|token| token.1.trim_end_matches('0').len() > 2);
    tokens.iter().any(|token| integer(token.1).is_none())
        || is_binary
        || (longest >= 3 && length_variable(tokens, variables).is_some())
}

/// Just the characters seen, with runs like `a-f` shortened.
pub fn alphabet(characters: impl IntoIterator<Item = char>) -> SyntaxNode {
    build::alphabet(BTreeSet::from_iter(characters))
}

/// Whether `word` has a structure that drawing characters at random would break, like `12:30`, `01.02.98` or `(())`.
fn is_formatted(word: &str) -> bool {
    let depths = word.chars().scan(0, |depth, c| {
        *depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
        Some(*depth)
    });
    let is_balanced =
        word.contains(['(', '[', '{']) && depths.clone().all(|depth| depth >= 0) && depths.last() == Some(0);
    let has_digits = word.contains(|c: char| c.is_ascii_digit());
    let is_date = word.split('.').count() == 3 && word.split('.').all(|part| part.parse::<u16>().is_ok());
    is_balanced || is_date || (has_digits && word.contains([':', '/', '+', '-', ',', '=']))
}

/// The item for `tokens`.
pub fn item(tokens: &ColumnTokens, variables: &[&NamedNumber]) -> SyntaxNode {
    let words: BTreeSet<&str> = tokens.iter().map(|token| token.1).collect();
    match string_length(tokens, variables) {
        Some(length) => call("string", [length, alphabet(words.into_iter().flat_map(str::chars))]),
        None if words.len() == 1 => text(tokens[0].1),
        None => call("oneof", words.into_iter().map(text)),
    }
}

/// The length of `tokens` as strings, unless they are better kept whole.
pub fn string_length(tokens: &ColumnTokens, variables: &[&NamedNumber]) -> Option<SyntaxNode> {
    let words = || tokens.iter().map(|token| token.1);
    let distinct = words().collect::<BTreeSet<_>>().len();
    let are_keywords = distinct <= 4
        && tokens.len() >= 2 * distinct
        && words().all(|word| word.chars().all(char::is_alphabetic));
    let (least, most) = (words().map(length).min().unwrap_or(1), words().map(length).max().unwrap_or(1));
    match length_variable(tokens, variables) {
        _ if words().all(is_formatted) => None,
        Some(variable) if most > 1 => Some(name(&variable.name)),
        _ if are_keywords && most > 1 => None,
        _ if least == most && tokens.len() > 1 => Some(number(most as i128)),
        _ => Some(between(1, most)),
    }
}

/// The statement for `rows` rows that are one word each, if all in a test are equally long.
pub fn grid(tokens: &ColumnTokens, variables: &[&NamedNumber], rows: SyntaxNode) -> Option<SyntaxNode> {
    let first = length(tokens.first()?.1);
    let fixed = || {
        (first > 1 && tokens.len() > 2 && tokens.iter().all(|token| length(token.1) == first))
            .then(|| number(first as i128))
    };
    let width = length_variable(tokens, variables).map(|variable| name(&variable.name)).or_else(fixed)?;
    let grids: Vec<String> =
        tokens.chunk_by(|a, b| a.0 == b.0).map(|rows| rows.iter().map(|row| row.1).collect()).collect();
    let all: BTreeSet<char> = grids.iter().flat_map(|grid| grid.chars()).collect();
    let is_single = |c: &char| grids.iter().all(|grid| grid.matches(*c).count() == 1);
    let (once, rest): (Vec<char>, Vec<char>) = all.iter().partition(|c| is_single(c));
    let letters = match once.is_empty() || rest.is_empty() || once.len() > 4 {
        true => vec![alphabet(all)],
        false => vec![alphabet(rest), option("once", alphabet(once))],
    };
    Some(call("grid", [rows, width].into_iter().chain(letters)))
}
