//! testlib's standard checkers, built in.
//!
//! Each is a grammar for the answer and a way to compare. An output that equals a well-formed answer is
//! well formed itself, so only the answer is parsed.

use std::io::{self, BufRead, BufReader, Read};

use crate::content::Content;
use crate::diff::{self, Difference, Mode, Rule, Tolerance};
use crate::problem::Standard;

/// testlib adds this to every tolerance.
const SLACK: f64 = 1e-15;

#[derive(Debug)]
pub enum Finding {
    Equal,
    Differs(String, Option<Difference>),
    /// The checker does not suit the answer, which should hold what this says.
    Unsuited(&'static str),
}

fn rule(name: &str) -> Rule {
    let within = |absolute: f64, relative: f64| Rule {
        tolerance: Some(Tolerance { absolute: absolute + SLACK, relative }),
        tolerant_integers: true,
        ..Rule::default()
    };
    match name {
        "lcmp" => Rule { mode: Mode::Lines, ignore_spacing: true, ..Rule::default() },
        "fcmp" => Rule { mode: Mode::Lines, ..Rule::default() },
        "yesno" | "nyesno" => Rule { ignore_case: true, ..Rule::default() },
        "acmp" | "rcmp" => within(1.5e-6, 0.0),
        "rncmp" => within(1.5e-5, 0.0),
        "rcmp4" => within(1e-4, 1e-4 + SLACK),
        "dcmp" | "rcmp6" => within(1e-6, 1e-6 + SLACK),
        "rcmp9" => within(1e-9, 1e-9 + SLACK),
        _ => Rule::default(),
    }
}

fn is_integer(token: &str) -> bool {
    let digits = token.strip_prefix('-').unwrap_or(token);
    token == "0"
        || digits.starts_with(|first| ('1'..='9').contains(&first))
            && digits.bytes().all(|it| it.is_ascii_digit())
}

fn long(token: &str) -> Option<i64> {
    token.parse().ok().filter(|_| is_integer(token))
}

/// What the answer should hold, if it does not.
fn misfit(name: &str, answer: &Content) -> io::Result<Option<&'static str>> {
    let is_real =
        |token: &str| token.parse::<f64>().is_ok() && token.contains(|it: char| it.is_ascii_digit());
    let is_yes_or_no = |token: &str| token.eq_ignore_ascii_case("yes") || token.eq_ignore_ascii_case("no");
    let (wanted, fits): (_, &dyn Fn(&str) -> bool) = match name {
        "icmp" => ("one 32-bit integer", &|token| long(token).is_some_and(|it| i32::try_from(it).is_ok())),
        "hcmp" => ("one integer", &is_integer),
        "ncmp" | "uncmp" => ("64-bit integers", &|token| long(token).is_some()),
        "yesno" => ("one YES or NO", &is_yes_or_no),
        "nyesno" => ("only YES and NO", &is_yes_or_no),
        "acmp" | "rcmp" | "dcmp" => ("one number", &is_real),
        "rncmp" | "rcmp4" | "rcmp6" | "rcmp9" => ("only numbers", &is_real),
        "caseicmp" | "casencmp" | "casewcmp" => {
            let starts_well = answer.is_empty() || answer.head(64)?.trim_ascii_start().starts_with(b"Case ");
            return Ok((!starts_well).then_some("lines that start with `Case 1:`"));
        }
        _ => return Ok(None),
    };
    let (mut count, mut all_fit) = (0, true);
    each_token(answer, |token| (count, all_fit) = (count + 1, all_fit && fits(token)))?;
    Ok((!all_fit || wanted.starts_with("one ") && count != 1).then_some(wanted))
}

fn each_token(text: &Content, mut visit: impl FnMut(&str)) -> io::Result<()> {
    let mut token = Vec::new();
    for byte in BufReader::new(text.reader().chain(&b" "[..])).bytes() {
        match byte? {
            byte if !byte.is_ascii_whitespace() => token.push(byte),
            _ if token.is_empty() => {}
            _ => {
                visit(&String::from_utf8_lossy(&token));
                token.clear();
            }
        }
    }
    Ok(())
}

pub fn check(standard: Standard, answer: &Content, output: &Content) -> io::Result<Finding> {
    let name = standard.name();
    if let Some(wanted) = misfit(name, answer)? {
        return Ok(Finding::Unsuited(wanted));
    }
    let message = match diff::compare(answer, output, &rule(name))? {
        Some(_) if name == "uncmp" => unordered(answer, output)?,
        Some(difference) => return Ok(Finding::Differs(difference.message.clone(), Some(difference))),
        None if name == "fcmp" => trailing_blanks(answer, output)?,
        None => None,
    };
    Ok(message.map_or(Finding::Equal, |message| Finding::Differs(message, None)))
}

fn unordered(answer: &Content, output: &Content) -> io::Result<Option<String>> {
    let sorted = |text: &Content| {
        let mut numbers = Vec::new();
        each_token(text, |token| numbers.push(long(token)))?;
        numbers.sort_unstable();
        io::Result::Ok(numbers)
    };
    let (wanted, got) = (sorted(answer)?, sorted(output)?);
    Ok(match wanted.iter().zip(&got).find(|(wanted, got)| wanted != got) {
        _ if got.first() == Some(&None) => Some("expected only integers".into()),
        _ if wanted.len() != got.len() => {
            Some(format!("expected {} numbers, got {}", wanted.len(), got.len()))
        }
        Some((Some(wanted), Some(got))) if wanted < got => Some(format!("a {wanted} is missing")),
        Some((_, got)) => Some(format!("a {} is one too many", got.unwrap_or_default())),
        None => None,
    })
}

/// The first of the answer's lines that the output does not give exactly.
fn trailing_blanks(answer: &Content, output: &Content) -> io::Result<Option<String>> {
    let lines = |text| BufReader::new(Content::reader(text)).split(b'\n');
    let length = |line: &[u8]| line.strip_suffix(b"\r").unwrap_or(line).len();
    for (number, (wanted, got)) in (1..).zip(lines(answer).zip(lines(output))) {
        if length(&wanted?) != length(&got?) {
            return Ok(Some(format!("line {number}: the blanks at its end differ")));
        }
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_checker_accepts_rejects_and_refuses() {
        // The checker, an answer, an output that it accepts, one that it rejects, and an answer that it refuses.
        let table = [
            ("wcmp", "a b\n", "a\nb", "A b", None),
            ("lcmp", "a b\nc\n", " a  b \nc", "a\nb c", None),
            ("fcmp", "a b\n", "a b\r\n\n", "a b \n", None),
            ("icmp", "-5\n", " -5", "-05", Some("3000000000")),
            (
                "hcmp",
                "123456789012345678901\n",
                "123456789012345678901",
                "123456789012345678902",
                Some("1 2"),
            ),
            ("ncmp", "1 2\n", "1\n2", "2 1", Some("1.0")),
            ("uncmp", "1 2 2\n", "2 1 2", "1 1 2", Some("x")),
            ("yesno", "YES\n", "yEs", "NO", Some("YES NO")),
            ("nyesno", "YES no\n", "yes NO", "yes", Some("maybe")),
            ("acmp", "1000\n", "1000.0000015", "1000.00001", Some("1 2")),
            ("rcmp", "0\n", "-1.5e-6", "nan", Some("inf")),
            ("dcmp", "1000000000\n", "1000000999", "1000001001", Some("")),
            ("rncmp", "1 2\n", "1.00001 2", "1.00002 2", Some("a")),
            ("rcmp4", "1 2\n", "1.0001 2", "1.0002 2", Some("a")),
            ("rcmp6", "1 2\n", "1.000001 2", "1.000002 2", Some("a")),
            ("rcmp9", "1 2\n", "1.000000001 2", "1.000000002 2", Some("a")),
            ("caseicmp", "Case 1: 5\n", "Case 1:\n5", "Case 2: 5", Some("5")),
            ("casencmp", "Case 1: 5 6\n", "Case 1: 5\n6", "Case 1: 5", Some("5")),
            ("casewcmp", "Case 1: a\n", "Case  1: a", "Case 1: A", Some("a")),
        ];
        for (name, answer, right, wrong, unsuited) in table {
            let check = |answer: &str, output: &str| {
                check(Standard::named(name).unwrap(), &answer.into(), &output.into()).unwrap()
            };
            assert!(matches!(check(answer, right), Finding::Equal), "{name}");
            assert!(matches!(check(answer, wrong), Finding::Differs(..)), "{name}");
            assert!(
                unsuited.is_none_or(|answer| matches!(check(answer, answer), Finding::Unsuited(_))),
                "{name}"
            );
        }
    }
}
