//! A difference in one line of plain words.

use std::io;

use super::cursor;
use super::difference::Difference;
use super::pattern::Sought;
use super::rule::{Rule, is_space, tokens};
use super::scan::{Offsets, first_difference, piece, trimmed_texts};
use crate::content::Content;
use crate::text;
use crate::units::number;

/// The most bytes of a token or a line that a message shows.
const WIDTH: u64 = 40;

/// `None` if they are equal under `rule`. Prompts count here: see `prompts`.
pub fn compare(answer: &Content, output: &Content, rule: &Rule) -> io::Result<Option<Difference>> {
    let texts = trimmed_texts(answer, output, rule)?;
    let [answer, output] = texts.as_ref().map_or([answer, output], <[_; 2]>::each_ref);
    let Some(spot) = first_difference(answer, output, rule)? else { return Ok(None) };
    let answer_line = 1 + cursor::count_newlines(answer, 0..spot.answer)?;
    let output_line = 1 + cursor::count_newlines(output, 0..spot.output)?;
    let message = match rule.mode.searches() {
        true => not_found(&Sought::of(answer, rule)?, output),
        false => describe(answer, output, spot, [answer_line, output_line])?,
    };
    Ok(Some(Difference { message, answer_line, output_line, spot, rule: rule.clone(), texts }))
}

fn not_found(sought: &Sought, output: &Content) -> String {
    let (text, most) = (sought.shown(), 2 * WIDTH as usize);
    let shown = fragment(&text[..text.len().min(most)], false, text.len() > most);
    let empty = if output.is_empty() { ", but the output is empty" } else { "" };
    match sought {
        _ if text.is_empty() => "expected no output".into(),
        Sought::Text(_) => format!("expected to find `{shown}`{empty}"),
        Sought::Pattern(_) => format!("expected a match for the pattern `{shown}`{empty}"),
    }
}

fn describe(answer: &Content, output: &Content, spot: Offsets, lines: [u64; 2]) -> io::Result<String> {
    let [answer_line, output_line] = lines;
    let (expected, got) = match (short_line(answer, spot.answer)?, short_line(output, spot.output)?) {
        // Lines whose tokens do not pair up would be no help.
        (Some((place, expected)), Some((other, got)))
            if place == other && (expected.contains(' ') || got.contains(' ')) =>
        {
            (Some(format!("`{expected}`")), Some(format!("`{got}`")))
        }
        _ => (thing_at(answer, spot.answer, spot.shared)?, thing_at(output, spot.output, spot.shared)?),
    };
    let line = number(if got.is_some() { output_line } else { answer_line });
    Ok(match (expected, got) {
        (Some(expected), Some(got)) if answer_line != output_line => {
            format!(
                "line {line}: expected {expected}, got {got} (line {} of the answer)",
                number(answer_line)
            )
        }
        (Some(expected), Some(got)) => format!("line {line}: expected {expected}, got {got}"),
        (Some(expected), None) => {
            let how = if output.is_empty() { "is empty" } else { "ended" };
            format!("line {line}: expected {expected}, but the output {how}")
        }
        (None, got) => {
            format!(
                "line {line}: expected the end of the output, got an extra {}",
                bare(&got.unwrap_or_default())
            )
        }
    })
}

/// If a token starts at `offset` on a short line: how many come before it, and the line.
fn short_line(content: &Content, offset: u64) -> io::Result<Option<(usize, String)>> {
    let from = offset.saturating_sub(WIDTH + 1);
    let near = cursor::slice(content, from..offset + WIDTH + 1)?;
    let (before, after) = near.split_at((offset - from) as usize);
    let start = memchr::memrchr(b'\n', before).map_or(0, |end| end + 1);
    let line = &near[start..before.len() + memchr::memchr(b'\n', after).unwrap_or(after.len())];
    let place = tokens(&before[start..]).count();
    let is_shown = !piece(after).is_empty() && line.len() as u64 <= WIDTH;
    Ok(is_shown.then(|| (place, fragment(line.trim_ascii(), false, false))))
}

/// `space` for `a space`. A token holds no space, so it stays as it is.
fn bare(thing: &str) -> &str {
    thing.strip_prefix("a ").unwrap_or(thing)
}

/// The token or the whitespace at `offset`, or `None` at the end. A long token is cut around `shared`.
fn thing_at(content: &Content, offset: u64, shared: u64) -> io::Result<Option<String>> {
    let Some(&first) = cursor::slice(content, offset..offset + 1)?.first() else { return Ok(None) };
    if is_space(first) {
        let name = match first {
            b' ' => "a space",
            b'\t' => "a tab",
            b'\n' => "a newline",
            b'\r' => "a carriage return",
            b'\x0b' => "a vertical tab",
            _ => "a form feed",
        };
        return Ok(Some(name.into()));
    }
    let start = offset + if shared < WIDTH - 4 { 0 } else { shared - WIDTH / 2 };
    let bytes = cursor::slice(content, start..start + WIDTH + 1)?;
    let token = piece(&bytes);
    let shown = fragment(token, start > offset, token.len() as u64 > WIDTH);
    Ok(Some(if shown.ends_with([',', '.', ':', ';']) { format!("`{shown}`") } else { shown }))
}

/// Part of a line with nothing in it invisible, and with `…` where it was cut.
pub fn fragment(mut bytes: &[u8], cut_before: bool, cut_after: bool) -> String {
    let continues = |byte: &&u8| **byte & 0xc0 == 0x80;
    if cut_before {
        bytes = &bytes[bytes.iter().take(3).take_while(continues).count()..];
    }
    if cut_after {
        let last_character = 1 + bytes.iter().rev().take(3).take_while(continues).count();
        bytes = &bytes[..bytes.len().saturating_sub(last_character)];
    }
    let mut shown = String::from(if cut_before { "…" } else { "" });
    for character in text::escape(bytes).chars() {
        if character.is_whitespace() && character != ' ' {
            shown.extend(character.escape_unicode());
        } else {
            shown.push(character);
        }
    }
    shown + if cut_after { "…" } else { "" }
}
