//! The source that takes its choices from an input, and so validates it.

use std::ops::RangeInclusive;

use super::source::{ChoiceSource, Draw, DrawForm, WalkStop, Walked};
use crate::case_input::{InputPart, MARK};
use crate::shrink::Site;
use crate::spec::checked::End;
use crate::spec::decimal::shown;
use crate::spec::model::Spec;

pub struct InputReader<'a> {
    pub spec: &'a Spec,
    pub input: &'a [u8],
}

/// The bytes up to the next space or line break.
pub fn token(rest: &[u8]) -> &[u8] {
    &rest[..rest.iter().position(|byte| matches!(byte, b' ' | b'\n')).unwrap_or(rest.len())]
}

fn first_letter(rest: &[u8]) -> Option<char> {
    match *rest.first()? {
        byte if byte.is_ascii() => Some(byte.into()),
        _ => rest[..rest.len().min(4)].utf8_chunks().next()?.valid().chars().next(),
    }
}

/// Reads a number with a count of digits after the point in `places`, in units of the last that it could have.
/// It may have no `+`, no leading zeros, and no sign on zero.
fn parse_decimal(token: &[u8], places: RangeInclusive<usize>) -> Option<i128> {
    let unsigned = token.strip_prefix(b"-").unwrap_or(token);
    let (whole, fraction) = match unsigned.iter().position(|byte| *byte == b'.') {
        Some(point) => (&unsigned[..point], Some(&unsigned[point + 1..]).filter(|it| !it.is_empty())?),
        None => (unsigned, &[][..]),
    };
    if matches!(whole, [] | [b'0', _, ..]) || !places.contains(&fraction.len()) {
        return None;
    }
    let mut size = 0u128;
    for byte in whole.iter().chain(fraction).chain(std::iter::repeat_n(&b'0', places.end() - fraction.len()))
    {
        size = size.checked_mul(10)?.checked_add(char::from(*byte).to_digit(10)?.into())?;
    }
    match unsigned.len() < token.len() {
        true => 0i128.checked_sub_unsigned(size).filter(|value| *value != 0),
        false => size.try_into().ok(),
    }
}

impl InputReader<'_> {
    pub fn mismatch(&self, site: Site, at: usize, wanted: &str) -> Box<WalkStop> {
        let rest = &self.input[at..];
        if let Some((part, _)) = InputPart::at(rest).filter(|(part, _)| !self.spec.parts.contains(part)) {
            return WalkStop::invalid(site, at, format!("the spec does not describe the {part}"));
        }
        let found = match rest {
            [] => "the end of the input".into(),
            _ if self.spec.has_parts() && rest[0] == MARK => "nothing more".into(),
            [b'\n', ..] if at == 0 || self.input[at - 1] == b'\n' => "an empty line".into(),
            [b'\n', ..] => "the end of the line".into(),
            [b' ', b' ' | b'\n', ..] => "a surplus space".into(),
            [b' ', ..] if at == 0 || matches!(self.input[at - 1], b' ' | b'\n') => "a surplus space".into(),
            [b' ', ..] => return self.mismatch(site, at + 1, wanted),
            _ => format!("`{}`", String::from_utf8_lossy(token(&rest[..rest.len().min(40)]))),
        };
        WalkStop::invalid(site, at, format!("expected {wanted}, found {found}"))
    }

    /// The input from the next token on, for a choice that is made before its space is written.
    fn upcoming(&self, at: usize) -> (usize, &[u8]) {
        let mid_line = at > 0 && self.input[at - 1] != b'\n';
        let at = at + usize::from(mid_line && self.input.get(at) == Some(&b' '));
        (at, &self.input[at..])
    }

    fn number(&self, draw: &Draw, digits: u32) -> Walked<i128> {
        let is_exact = digits == 0 || self.spec.sites[draw.site as usize].has_all_digits;
        let least = if is_exact { digits as usize } else { 0 };
        let value = parse_decimal(token(&self.input[draw.at..]), least..=digits as usize);
        value.filter(|value| (draw.low..=draw.high).contains(value)).ok_or_else(|| {
            let (low, high) = (shown(draw.low, digits), shown(draw.high, digits));
            let wanted = match (&self.spec.sites[draw.site as usize].name, digits) {
                _ if low == high => low,
                (Some(name), 0) => format!("{name}, an integer from {low} to {high}"),
                (None, 0) => format!("an integer from {low} to {high}"),
                _ => {
                    let how = if is_exact { "exactly" } else { "at most" };
                    format!("a number from {low} to {high} with {how} {digits} digits after the point")
                }
            };
            self.mismatch(draw.site, draw.at, &wanted)
        })
    }

    fn two_digits(&self, draw: &Draw) -> Walked<i128> {
        let value = match self.input[draw.at..] {
            [tens @ b'0'..=b'9', ones @ b'0'..=b'9', ..] => {
                Some(i128::from((tens - b'0') * 10 + (ones - b'0')))
            }
            _ => None,
        };
        let wanted = || format!("two digits, from 00 to {}", draw.high);
        value.filter(|value| *value <= draw.high).ok_or_else(|| self.mismatch(draw.site, draw.at, &wanted()))
    }

    /// The longest option that is next as whole tokens.
    fn one_of(&self, draw: &Draw, options: &[String]) -> Walked<i128> {
        let (at, rest) = self.upcoming(draw.at);
        let fits = |option: &str| {
            option.is_empty()
                || rest.strip_prefix(option.as_bytes()).is_some_and(|after| token(after).is_empty())
        };
        let fitting = options.iter().enumerate().filter(|(_, option)| fits(option));
        let (index, _) = fitting.max_by_key(|(_, option)| option.len()).ok_or_else(|| {
            let options: Vec<String> = options.iter().take(10).map(|option| format!("`{option}`")).collect();
            self.mismatch(draw.site, at, &options.join(" or "))
        })?;
        Ok(index as i128)
    }

    fn letter(&self, draw: &Draw, alphabet: &[char]) -> Walked<i128> {
        let found = first_letter(&self.input[draw.at..]);
        if let Some(index) = alphabet.iter().position(|letter| Some(*letter) == found) {
            return Ok(index as i128);
        }
        let message = match found {
            None | Some(' ' | '\n') => {
                format!("expected {} characters, found {}", draw.pass.len, draw.pass.index)
            }
            Some(found) => {
                let more = if alphabet.len() > 64 { "…" } else { "" };
                format!(
                    "expected one of `{}{more}`, found `{found}`",
                    alphabet.iter().take(64).collect::<String>()
                )
            }
        };
        Err(WalkStop::invalid(draw.site, draw.at, message))
    }

    /// A length that shows only in what follows: the `units` that `count` finds on the rest of the line.
    fn length(&self, draw: &Draw, units: &str, count: impl FnOnce(&[u8]) -> usize) -> Walked<i128> {
        let (at, rest) = self.upcoming(draw.at);
        let len = count(rest) as i128;
        if (draw.low..=draw.high).contains(&len) {
            return Ok(len);
        }
        let message = format!("expected {} to {} {units}, found {len}", draw.low, draw.high);
        Err(WalkStop::invalid(draw.site, at, message))
    }
}

fn line(rest: &[u8]) -> &[u8] {
    &rest[..memchr::memchr(b'\n', rest).unwrap_or(rest.len())]
}

impl ChoiceSource for InputReader<'_> {
    const READS: bool = true;

    fn choose(&mut self, draw: &Draw) -> Walked<i128> {
        match draw.form {
            DrawForm::Number { digits } => self.number(draw, digits),
            DrawForm::TwoDigits => self.two_digits(draw),
            DrawForm::OneOf(options) => self.one_of(draw, options),
            DrawForm::Letter(alphabet) => self.letter(draw, alphabet),
            DrawForm::WordLength(alphabet) => self.length(draw, "characters", |rest| {
                let word = if alphabet.contains(&' ') { line(rest) } else { token(rest) };
                String::from_utf8_lossy(word).chars().count()
            }),
            DrawForm::ListLength => self.length(draw, "items", |rest| {
                line(rest).split(|&byte| byte == b' ').filter(|token| !token.is_empty()).count()
            }),
            DrawForm::Tests | DrawForm::Branch => Ok(draw.low),
        }
    }

    fn expect(&mut self, site: Site, at: usize, text: &[u8]) -> Walked {
        match text {
            _ if self.input[at..].starts_with(text) => Ok(()),
            [MARK, ..] => Err(match InputPart::at(text) {
                Some((part, _)) if End::Eof.is_at(&self.input[at..]) => {
                    WalkStop::invalid(site, at, format!("expected the {part}"))
                }
                _ => self.mismatch(site, at, "nothing more"),
            }),
            b" " => Err(self.mismatch(site, at, "a space and another item")),
            b"\n" if self.input[..at].ends_with(b"\n") => Err(self.mismatch(site, at, "an empty line")),
            b"\n" => Err(self.mismatch(site, at, "the end of the line")),
            _ => {
                let test = if text.ends_with(b"\n") { "a test or " } else { "" };
                Err(self.mismatch(site, at, &format!("{test}`{}`", String::from_utf8_lossy(line(text)))))
            }
        }
    }

    fn left(&self, at: usize) -> usize {
        self.input.len() - at
    }

    fn token(&self, at: usize) -> Option<&[u8]> {
        Some(token(&self.input[at..]))
    }

    fn ends(&self, at: usize, end: &End) -> bool {
        End::Eof.is_at(&self.input[at..]) || end.is_at(&self.input[at..])
    }
}
