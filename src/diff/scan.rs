//! One pass over both texts to their first difference, at the speed of `memcmp` where they agree.

use std::io;

use super::cursor::{ContentCursor, LOOKAHEAD};
use super::number;
use super::pattern::{Sought, trimmed};
use super::rule::{Mode, Rule, is_space};
use crate::content::Content;

/// Where the texts part, as a byte offset into each.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Offsets {
    pub answer: u64,
    pub output: u64,
    /// How many bytes the two tokens that start there have in common.
    pub shared: u64,
}

/// Like `compare`, for a caller that needs no place or message.
pub fn equal(answer: &Content, output: &Content, rule: &Rule) -> io::Result<bool> {
    let trimmed = trimmed_texts(answer, output, rule)?;
    let [answer, output] = trimmed.as_ref().map_or([answer, output], <[_; 2]>::each_ref);
    Ok(first_difference(answer, output, rule)?.is_none())
}

/// What is compared in place of the two, if `rule` trims them. Each ends its last line, unless it is searched.
pub fn trimmed_texts(answer: &Content, output: &Content, rule: &Rule) -> io::Result<Option<[Content; 2]>> {
    Ok(match rule.mode {
        _ if !rule.trims => None,
        Mode::Contains | Mode::Regex => Some([answer.clone(), trimmed(output, "")?]),
        _ => Some([trimmed(answer, "\n")?, trimmed(output, "\n")?]),
    })
}

pub fn first_difference(answer: &Content, output: &Content, rule: &Rule) -> io::Result<Option<Offsets>> {
    if rule.mode.searches() {
        let is_found = Sought::of(answer, rule)?.is_in(output, rule)?;
        return Ok((!is_found).then_some(Offsets { answer: 0, output: 0, shared: 0 }));
    }
    let start =
        || Scan { answer: ContentCursor::new(answer, 0), output: ContentCursor::new(output, 0), rule };
    if answer.len() == output.len() && start().is_identical()? {
        return Ok(None);
    }
    let mut scan = start();
    loop {
        scan.skip_identical_tokens()?;
        if let Some(spot) = scan.whitespace()? {
            return Ok(Some(spot));
        }
        if scan.peek()? == (None, None) {
            return Ok(None);
        }
        if let Some(spot) = scan.token()? {
            return Ok(Some(spot));
        }
    }
}

struct Scan<'a> {
    answer: ContentCursor<'a>,
    output: ContentCursor<'a>,
    rule: &'a Rule,
}

impl Scan<'_> {
    fn here(&self) -> Offsets {
        Offsets { answer: self.answer.offset(), output: self.output.offset(), shared: 0 }
    }

    fn peek(&mut self) -> io::Result<(Option<u8>, Option<u8>)> {
        Ok((self.answer.peek()?, self.output.peek()?))
    }

    fn advance(&mut self, answer: usize, output: usize) {
        self.answer.advance(answer);
        self.output.advance(output);
    }

    fn is_identical(&mut self) -> io::Result<bool> {
        loop {
            let (answer, output) = (self.answer.ahead()?, self.output.ahead()?);
            let length = answer.len().min(output.len());
            if length == 0 || answer[..length] != output[..length] {
                return Ok(length == 0);
            }
            self.advance(length, length);
        }
    }

    /// Moves to the end of the last whole token that the bytes in view agree on.
    fn skip_identical_tokens(&mut self) -> io::Result<()> {
        let (answer, output) = (self.answer.ahead()?, self.output.ahead()?);
        let same = &answer[..common_prefix(answer, output)];
        let last_space = same.iter().rposition(|byte| is_space(*byte)).unwrap_or(0);
        let end = same[..last_space].iter().rposition(|byte| !is_space(*byte)).map_or(0, |at| at + 1);
        self.advance(end, end);
        Ok(())
    }

    /// Moves each side to its next token or its end, unless the whitespace on the way differs.
    fn whitespace(&mut self) -> io::Result<Option<Offsets>> {
        match self.rule.mode {
            Mode::Tokens | Mode::Contains | Mode::Regex => {
                self.answer.skip_while(is_space)?;
                self.output.skip_while(is_space)?;
                Ok(None)
            }
            Mode::Lines => self.line_breaks(),
            Mode::Exact => self.skip_identical(is_space),
        }
    }

    /// Skips bytes of a `kind` in step, and gives the spot if either side has more of them.
    fn skip_identical(&mut self, kind: impl Fn(u8) -> bool) -> io::Result<Option<Offsets>> {
        loop {
            match self.peek()? {
                (Some(answer), Some(output)) if answer == output && kind(answer) => self.advance(1, 1),
                (answer, output) => {
                    return Ok((answer.is_some_and(&kind) || output.is_some_and(&kind)).then(|| self.here()));
                }
            }
        }
    }

    fn line_breaks(&mut self) -> io::Result<Option<Offsets>> {
        let is_blank = |byte| byte != b'\n' && is_space(byte);
        loop {
            let spacing = self.skip_identical(is_blank)?;
            self.answer.skip_while(is_blank)?;
            self.output.skip_while(is_blank)?;
            match self.peek()? {
                (Some(b'\n'), Some(b'\n')) => self.advance(1, 1),
                (Some(b'\n'), None) => self.advance(1, 0),
                (None, Some(b'\n')) => self.advance(0, 1),
                (Some(b'\n'), _) | (_, Some(b'\n')) => return Ok(Some(self.here())),
                (Some(_), Some(_)) if !self.rule.ignore_spacing => return Ok(spacing),
                _ => return Ok(None),
            }
        }
    }

    /// Moves past a token on each side, unless they differ. A huge one is compared in pieces, as text.
    fn token(&mut self) -> io::Result<Option<Offsets>> {
        let mut spot = self.here();
        loop {
            let (answer, output) = (piece(self.answer.ahead()?), piece(self.output.ahead()?));
            let lengths = (answer.len(), output.len());
            let is_last = lengths.0.max(lengths.1) < LOOKAHEAD;
            let same = answer == output
                || self.rule.ignore_case && answer.eq_ignore_ascii_case(output)
                || is_last && spot.shared == 0 && number::close_enough(answer, output, self.rule);
            if !same {
                let fold = |byte: &u8| if self.rule.ignore_case { byte.to_ascii_lowercase() } else { *byte };
                spot.shared +=
                    answer.iter().zip(output).take_while(|(a, b)| fold(a) == fold(b)).count() as u64;
                return Ok(Some(spot));
            }
            self.advance(lengths.0, lengths.1);
            if is_last {
                return Ok(None);
            }
            spot.shared += LOOKAHEAD as u64;
        }
    }
}

/// The token that `bytes` start with, or as much of it as a cursor is sure to see.
pub fn piece(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.iter().take(LOOKAHEAD).take_while(|byte| !is_space(**byte)).count()]
}

fn common_prefix(left: &[u8], right: &[u8]) -> usize {
    let (left_chunks, right_chunks) = (left.as_chunks::<32>().0, right.as_chunks::<32>().0);
    let whole = 32 * left_chunks.iter().zip(right_chunks).take_while(|(a, b)| a == b).count();
    whole + left[whole..].iter().zip(&right[whole..]).take_while(|(a, b)| a == b).count()
}
