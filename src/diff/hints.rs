//! Likely causes of a wrong answer that can be read off the two texts.

use std::io;

use super::cursor::slice;
use super::difference::Difference;
use super::message::fragment;
use super::pattern::Sought;
use super::rule::{Mode, Rule, Tolerance, tokens};
use super::scan::{equal, piece};
use crate::content::Content;
use crate::sys::for_this_system;
use crate::text;

const OVERFLOW: &str = "the number is off by a multiple of 2^32: probably a 32-bit integer overflow";
const OVERFLOW_ON_WINDOWS: &str = "the number is off by a multiple of 2^32: probably a 32-bit integer overflow; on Windows a `long` has 32 bits too";

/// How much of each text is searched for a cause.
const HEAD: usize = 64 << 10;

/// Likely causes of a difference: the looser flag that would accept it, a prompt on stdout, and so on.
pub fn hints(answer: &Content, output: &Content, difference: &Difference) -> io::Result<Vec<String>> {
    let [answer, output] = difference.texts(answer, output);
    let mut hints = Vec::new();
    if !difference.is_absence()
        && let Some(flags) = looser_flags(answer, output, &difference.rule)?
    {
        hints.push(format!("it would be accepted with `{flags}`"));
    }
    hints.extend(causes(answer, output, difference)?);
    Ok(hints)
}

/// The hints that a program's author can act on without changing the rule.
pub fn causes(answer: &Content, output: &Content, difference: &Difference) -> io::Result<Vec<String>> {
    let ([answer, output], Difference { spot, rule, .. }) = (difference.texts(answer, output), difference);
    if difference.is_absence() {
        return near_misses(answer, &output.head(HEAD)?, rule);
    }
    let (expected, got) =
        (slice(answer, spot.answer..spot.answer + 256)?, slice(output, spot.output..spot.output + 256)?);
    let (answer_head, output_head) = (answer.head(HEAD)?, output.head(HEAD)?);
    let is_whole = answer.len().max(output.len()) <= HEAD as u64;
    let found = [
        text::pasted(piece(&expected)).and(text::pasted(&answer_head)).map(|place| pasted_hint(&place)),
        token_cause(piece(&expected), piece(&got)).map(String::from),
        prompt(&answer_head, &output_head, is_whole, rule),
        (is_whole && is_reordered(&answer_head, &output_head))
            .then(|| "the output has the answer's tokens in another order".into()),
    ];
    Ok(found.into_iter().flatten().collect())
}

/// What keeps an answer that is looked for from being found in the `output`.
fn near_misses(answer: &Content, output: &[u8], rule: &Rule) -> io::Result<Vec<String>> {
    let in_any_case = equal(answer, &output.to_vec().into(), &Rule { ignore_case: true, ..rule.clone() })?;
    let found = [
        in_any_case.then(|| "it is there in another letter case".into()),
        (Sought::of(answer, rule)?.is_spaced_otherwise_in(output, rule))
            .then(|| "it is there with other spacing or line breaks".into()),
        text::pasted(&answer.head(HEAD)?).map(|place| pasted_hint(&place)),
    ];
    Ok(found.into_iter().flatten().collect())
}

/// The hint for a pasted character at `place` in the answer.
pub fn pasted_hint(place: &str) -> String {
    format!("the answer's {place}")
}

/// The fewest and mildest flags under which the output passes.
fn looser_flags(answer: &Content, output: &Content, rule: &Rule) -> io::Result<Option<String>> {
    let within = |bound: f64| {
        let own = rule.tolerance.unwrap_or(Tolerance { absolute: 0.0, relative: 0.0 });
        Some(Tolerance { absolute: own.absolute.max(bound), relative: own.relative.max(bound) })
    };
    let mut loose = Rule { mode: Mode::Tokens, ignore_case: true, tolerance: within(1e-2), ..rule.clone() };
    if !equal(answer, output, &loose)? {
        return Ok(None);
    }
    let mut tighten = |change: &dyn Fn(&mut Rule)| -> io::Result<bool> {
        let mut tighter = loose.clone();
        change(&mut tighter);
        let passes = equal(answer, output, &tighter)?;
        if passes {
            loose = tighter;
        }
        Ok(passes)
    };
    let mut flags = Vec::new();
    if !tighten(&|loose| loose.mode = rule.mode)? {
        let by_lines = tighten(&|loose| loose.mode = Mode::Lines)?;
        flags.push(format!("--mode {}", if by_lines { "lines" } else { "tokens" }));
    }
    if !tighten(&|loose| loose.ignore_case = rule.ignore_case)? {
        flags.push("--ignore-case".into());
    }
    if !tighten(&|loose| loose.tolerance = rule.tolerance)? {
        // The flag allows either kind of error, and this problem means to allow one.
        if rule.tolerance.is_some_and(|own| own.absolute != own.relative) {
            return Ok(None);
        }
        for digits in [9, 6, 5, 4, 3, 2] {
            if tighten(&|loose| loose.tolerance = within(1.0 / 10f64.powi(digits)))? {
                flags.push(format!("--tolerance 1e-{digits}"));
                break;
            }
        }
    }
    Ok((!flags.is_empty()).then(|| flags.join(" ")))
}

/// What the first two tokens that differ give away.
fn token_cause(expected: &[u8], got: &[u8]) -> Option<&'static str> {
    let is_utf8 = |token| str::from_utf8(token).err().is_none_or(|error| error.error_len().is_none());
    if got.contains(&0x1b) && !expected.contains(&0x1b) {
        return Some("the output holds terminal colour codes, which count as text");
    }
    if !is_utf8(expected) && is_utf8(got) {
        return Some("the answer file is not UTF-8; save it as UTF-8");
    }
    if !expected.is_ascii() && is_utf8(expected) && !is_utf8(got) {
        return Some("the output is not UTF-8; see whether the source is saved as UTF-8");
    }
    let (expected, got) = (str::from_utf8(expected).ok()?, str::from_utf8(got).ok()?);
    if let (Ok(expected), Ok(got)) = (expected.parse::<i128>(), got.parse::<i128>()) {
        let wraps = |bits: u32| expected != got && expected.abs_diff(got).is_multiple_of(1 << bits);
        return match (wraps(32), wraps(64)) {
            (_, true) => Some("the number is off by a multiple of 2^64: probably an integer overflow"),
            (true, _) => Some(for_this_system(OVERFLOW, OVERFLOW, OVERFLOW_ON_WINDOWS)),
            _ => None,
        };
    }
    let is_number = expected.parse::<f64>().is_ok();
    if is_number && got.contains(',') && got.replace(',', ".") == expected {
        Some("the output has a decimal comma where the answer has a point")
    } else if is_number && got.contains("e+") && !expected.contains('e') {
        Some("the number is printed with an exponent; print it as an integer or with fixed decimals")
    } else {
        None
    }
}

/// Spots an output that holds the whole answer, in order, among words of its own.
fn prompt(answer: &[u8], output: &[u8], is_whole: bool, rule: &Rule) -> Option<String> {
    // A prompt with no space after it runs into what is printed next.
    fn parts(text: &[u8]) -> impl Iterator<Item = &[u8]> {
        tokens(text).flat_map(|token| token.split_inclusive(|byte| b":?>=".contains(byte)))
    }
    let mut wanted = parts(answer).take(if is_whole { usize::MAX } else { 100 }).peekable();
    wanted.peek()?;
    let (mut extra, mut in_first_run) = (Vec::new(), true);
    for part in parts(output) {
        if wanted.next_if_eq(&part).is_some() {
            in_first_run = extra.is_empty();
        } else if in_first_run {
            extra.push(part);
        }
    }
    let extra = extra.join(&b' ');
    let has_words = String::from_utf8_lossy(&extra).chars().any(char::is_alphabetic);
    let reads_as_prose = rule.ignore_prompts || extra.iter().any(|byte| b" :?>=".contains(byte));
    (wanted.peek().is_none() && has_words && reads_as_prose).then(|| {
        let shown = fragment(&extra[..extra.len().min(40)], false, extra.len() > 40);
        match rule.ignore_prompts {
            true => format!(
                "`{shown}` counts, since only the last line shown before a wait for input is a prompt"
            ),
            false => format!(
                "`{shown}` looks like a prompt or a label; all that is printed counts, so print only the answer"
            ),
        }
    })
}

fn is_reordered(answer: &[u8], output: &[u8]) -> bool {
    let (mut answer, mut output): (Vec<_>, Vec<_>) = (tokens(answer).collect(), tokens(output).collect());
    let differs = answer != output;
    answer.sort_unstable();
    output.sort_unstable();
    differs && answer == output
}
