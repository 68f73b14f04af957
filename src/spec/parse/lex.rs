//! Cuts a spec's text into tokens.

use crate::spec::checked::Span;
use crate::spec::error::{Parsed, SpecError};

/// Longer ones first, so that `<=` is not read as `<`.
const SIGNS: [&str; 19] =
    ["..", "<=", ">=", "==", "!=", "<", ">", "+", "-", "*", "/", "%", "^", "(", ")", "{", "}", ",", ":"];

/// What people bring from other languages, and what the spec has instead.
const FOREIGN: [(&str, &str); 12] = [
    ("...", "a range has two dots, as in `1..n`"),
    ("..=", "a range is `A..B`, and includes both ends"),
    ("**", "a power is written `10^9`"),
    ("//", "a comment starts with `#`, and `/` already floors"),
    ("&&", "write `and`"),
    ("||", "write `or`"),
    (";", "put each line of the input on a line of its own"),
    ("'", "text goes in double quotes"),
    ("[", "a range is written `1..n`, and a list `list(n, 1..9)`"),
    ("≤", "write `<=`"),
    ("≥", "write `>=`"),
    ("…", "a range has two dots, as in `1..n`"),
];

#[derive(Debug, Clone, PartialEq)]
pub enum SpecToken<'a> {
    Word(&'a str),
    /// The number `digits` divided by ten to the power `places`. A whole number has no places.
    Number {
        digits: i128,
        places: u32,
    },
    Text(String),
    Sign(&'static str),
    Newline,
    End,
}

/// The last token is `End`. A line may break freely inside brackets.
pub fn tokens(source: &str) -> Parsed<Vec<(SpecToken<'_>, Span)>> {
    let mut tokens = Vec::new();
    let mut brackets = Vec::new();
    let mut at = 0;
    while let Some(first) = source[at..].chars().next() {
        let rest = &source[at..];
        let (token, len) = match first {
            '\n' if brackets.is_empty() => (Some(SpecToken::Newline), 1),
            '#' => (None, rest.find('\n').unwrap_or(rest.len())),
            '"' => text(rest, at).map(|(text, len)| (Some(SpecToken::Text(text)), len))?,
            '0'..='9' => number(rest, at).map(|(number, len)| (Some(number), len))?,
            _ if first.is_whitespace() => (None, first.len_utf8()),
            _ if first.is_alphabetic() || first == '_' => {
                let len = word_len(rest);
                (Some(SpecToken::Word(&rest[..len])), len)
            }
            '=' if matches!(
                tokens[..],
                [.., (SpecToken::Word("let" | "update"), _), (SpecToken::Word(_), _)]
            ) =>
            {
                (Some(SpecToken::Sign("=")), 1)
            }
            '[' if matches!(tokens.last(), Some((SpecToken::Word(_), Span { end, .. })) if *end == at) => {
                (Some(SpecToken::Sign("[")), 1)
            }
            ']' => (Some(SpecToken::Sign("]")), 1),
            _ => sign(rest, first, at).map(|sign| (Some(SpecToken::Sign(sign)), sign.len()))?,
        };
        match token {
            Some(SpecToken::Sign("(")) => brackets.push(at),
            Some(SpecToken::Sign(")")) => drop(brackets.pop()),
            _ => {}
        }
        tokens.extend(token.map(|token| (token, at..at + len)));
        at += len;
    }
    if let Some(&open) = brackets.last() {
        return Err(SpecError::new(open..open + 1, "this bracket is never closed").help("add a `)`"));
    }
    let end = source.trim_end().len();
    tokens.push((SpecToken::End, end..end));
    Ok(tokens)
}

fn word_len(text: &str) -> usize {
    text.find(|letter: char| !letter.is_alphanumeric() && letter != '_').unwrap_or(text.len())
}

fn sign(rest: &str, first: char, at: usize) -> Parsed<&'static str> {
    if let Some((foreign, help)) = FOREIGN.iter().find(|(foreign, _)| rest.starts_with(foreign)) {
        return Err(SpecError::new(at..at + foreign.len(), format!("unexpected `{foreign}`")).help(*help));
    }
    SIGNS.into_iter().find(|sign| rest.starts_with(sign)).ok_or_else(|| {
        let mistake = SpecError::new(at..at + first.len_utf8(), format!("unexpected `{first}`"));
        match first {
            '=' => mistake.help("name an item with `n: 1..9`, and compare with `==`"),
            '!' => mistake.help("write `not`"),
            _ if first.is_ascii() => mistake,
            _ => mistake.help(format!(
                "U+{:04X} may have been pasted from a web page; type it again in plain ASCII",
                first as u32
            )),
        }
    })
}

fn text(rest: &str, at: usize) -> Parsed<(String, usize)> {
    let mut text = String::new();
    let mut letters = rest.char_indices().skip(1);
    while let Some((offset, letter)) = letters.next() {
        match letter {
            '"' => return Ok((text, offset + 1)),
            '\n' => break,
            '\\' => match letters.next() {
                Some((_, escaped @ ('"' | '\\'))) => text.push(escaped),
                Some((_, 't')) => text.push('\t'),
                _ => {
                    return Err(SpecError::new(at + offset..at + offset + 2, "unknown escape")
                        .help(r#"the only escapes are `\"`, `\\` and `\t`"#));
                }
            },
            _ => text.push(letter),
        }
    }
    Err(SpecError::new(at..at + 1, "this text has no closing quote"))
}

/// Reads `200_000`, `1e9`, `2.5e5`, `0.01` or `1e-6`.
fn number(rest: &str, at: usize) -> Parsed<(SpecToken<'static>, usize)> {
    let digit_at = |offset: usize| rest.as_bytes().get(offset).is_some_and(u8::is_ascii_digit);
    let mut len = word_len(rest);
    if rest[len..].starts_with('.') && digit_at(len + 1) {
        len += 1 + word_len(&rest[len + 1..]);
    }
    if rest[..len].ends_with(['e', 'E']) && rest[len..].starts_with(['-', '+']) && digit_at(len + 1) {
        len += 1 + word_len(&rest[len + 1..]);
    }
    let plain = rest[..len].replace('_', "");
    let (mantissa, exponent) = plain.split_once(['e', 'E']).unwrap_or((&plain, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let fraction = fraction.trim_end_matches('0');
    let digits = format!("{whole}{fraction}");
    let (true, Ok(exponent)) = (digits.bytes().all(|byte| byte.is_ascii_digit()), exponent.parse::<i32>())
    else {
        return Err(SpecError::new(at..at + len, format!("`{}` is not a number", &rest[..len]))
            .help("numbers look like 200_000, 2e5 or 2*10^5, and a product needs its `*`"));
    };
    let shift = i64::from(exponent) - fraction.len() as i64;
    let token = digits.parse::<i128>().ok().and_then(|digits| {
        let scale = 10i128.checked_pow(u32::try_from(shift.abs()).ok()?)?;
        Some(match shift {
            0.. => SpecToken::Number { digits: digits.checked_mul(scale)?, places: 0 },
            _ if digits % scale == 0 => SpecToken::Number { digits: digits / scale, places: 0 },
            _ => SpecToken::Number { digits, places: -shift as u32 },
        })
    });
    Ok((token.ok_or_else(|| SpecError::new(at..at + len, "this does not fit in 128 bits"))?, len))
}
