//! testlib's standard checkers, built in.
//!
//! Each is a grammar for the answer and a way to compare. An output that equals a well-formed answer is
//! well formed itself, so only the answer is parsed.

use std::io::{self, BufRead, BufReader, Read};

use crate::content::{Content, Spool};
use crate::diff::{self, Difference, Mode, Rule, Tolerance};
use crate::problem::Standard;

/// testlib adds this to every tolerance.
const SLACK: f64 = 1e-15;

const BOM: &[u8] = "\u{feff}".as_bytes();

#[derive(Debug)]
pub enum StandardResult {
    Equal,
    Differs(String, Option<Difference>),
    /// The checker does not suit the answer, which should hold what this says.
    Unsuited(&'static str),
}

/// What a checker expects an answer to hold.
#[derive(Debug, Clone, Copy)]
enum Grammar {
    Anything,
    /// Exactly one such token, and that in words.
    One(TokenKind, &'static str),
    Many(TokenKind, &'static str),
    NumberedCases,
}

#[derive(Debug, Clone, Copy)]
enum TokenKind {
    Int,
    Long,
    Integer,
    Real,
    YesOrNo,
}

#[derive(Debug, Clone, Copy)]
enum Equality {
    Tokens,
    AnyCase,
    TokensByLine,
    ExactLines,
    AnyOrder,
    Absolute(f64),
    AbsoluteOrRelative(f64),
}

fn definition(standard: Standard) -> (Grammar, Equality) {
    use Equality::*;
    use Grammar::*;
    let (real, reals) = (One(TokenKind::Real, "one number"), Many(TokenKind::Real, "only numbers"));
    let longs = Many(TokenKind::Long, "64-bit integers");
    match standard {
        Standard::Wcmp => (Anything, Tokens),
        Standard::Lcmp => (Anything, TokensByLine),
        Standard::Fcmp => (Anything, ExactLines),
        Standard::Icmp => (One(TokenKind::Int, "one 32-bit integer"), Tokens),
        Standard::Hcmp => (One(TokenKind::Integer, "one integer"), Tokens),
        Standard::Ncmp => (longs, Tokens),
        Standard::Uncmp => (longs, AnyOrder),
        Standard::Yesno => (One(TokenKind::YesOrNo, "one YES or NO"), AnyCase),
        Standard::Nyesno => (Many(TokenKind::YesOrNo, "only YES and NO"), AnyCase),
        Standard::Acmp | Standard::Rcmp => (real, Absolute(1.5e-6)),
        Standard::Dcmp => (real, AbsoluteOrRelative(1e-6)),
        Standard::Rncmp => (reals, Absolute(1.5e-5)),
        Standard::Rcmp4 => (reals, AbsoluteOrRelative(1e-4)),
        Standard::Rcmp6 => (reals, AbsoluteOrRelative(1e-6)),
        Standard::Rcmp9 => (reals, AbsoluteOrRelative(1e-9)),
        Standard::Caseicmp | Standard::Casencmp | Standard::Casewcmp => (NumberedCases, Tokens),
    }
}

impl Equality {
    fn rule(self) -> Rule {
        let within = |absolute: f64, relative: f64| Rule {
            tolerance: Some(Tolerance { absolute: absolute + SLACK, relative }),
            tolerant_integers: true,
            ..Rule::default()
        };
        match self {
            Self::Tokens | Self::AnyOrder => Rule::default(),
            Self::AnyCase => Rule { ignore_case: true, ..Rule::default() },
            Self::TokensByLine => Rule { mode: Mode::Lines, ignore_spacing: true, ..Rule::default() },
            Self::ExactLines => Rule { mode: Mode::Lines, ..Rule::default() },
            Self::Absolute(error) => within(error, 0.0),
            Self::AbsoluteOrRelative(error) => within(error, error + SLACK),
        }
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

impl TokenKind {
    fn fits(self, token: &str) -> bool {
        match self {
            Self::Int => long(token).is_some_and(|it| i32::try_from(it).is_ok()),
            Self::Long => long(token).is_some(),
            Self::Integer => is_integer(token),
            Self::Real => token.parse::<f64>().is_ok() && token.contains(|it: char| it.is_ascii_digit()),
            Self::YesOrNo => token.eq_ignore_ascii_case("yes") || token.eq_ignore_ascii_case("no"),
        }
    }

    /// How many tokens `text` has, if they are all of this kind.
    fn count(self, text: &Content) -> io::Result<Option<usize>> {
        let mut count = Some(0);
        each_token(text, |token| count = count.filter(|_| self.fits(token)).map(|count| count + 1))?;
        Ok(count)
    }
}

impl Grammar {
    /// What the answer should hold, if it does not.
    fn misfit(self, answer: &Content) -> io::Result<Option<&'static str>> {
        Ok(match self {
            Self::Anything => None,
            Self::One(token, wanted) => (token.count(answer)? != Some(1)).then_some(wanted),
            Self::Many(token, wanted) => token.count(answer)?.is_none().then_some(wanted),
            Self::NumberedCases => {
                let starts_well =
                    answer.is_empty() || answer.head(64)?.trim_ascii_start().starts_with(b"Case ");
                (!starts_well).then_some("lines that start with `Case 1:`")
            }
        })
    }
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

pub fn check(standard: Standard, answer: &Content, output: &Content) -> io::Result<StandardResult> {
    let (grammar, comparison) = definition(standard);
    if let Some(wanted) = grammar.misfit(answer)? {
        return Ok(StandardResult::Unsuited(wanted));
    }
    // testlib skips a BOM in the output only. An answer has one only if it is raw, and then it is compared.
    let skipped =
        if output.head(BOM.len())? == BOM && answer.head(BOM.len())? != BOM { BOM.len() as u64 } else { 0 };
    let output = &without_first(output, skipped)?;
    let message = match (diff::compare(answer, output, &comparison.rule())?, comparison) {
        (Some(_), Equality::AnyOrder) => unordered(answer, output)?,
        (Some(difference), _) => {
            return Ok(StandardResult::Differs(
                difference.message.clone(),
                Some(difference.after_prefix(skipped)),
            ));
        }
        (None, Equality::ExactLines) => trailing_blanks(answer, output)?,
        (None, _) => None,
    };
    Ok(message.map_or(StandardResult::Equal, |message| StandardResult::Differs(message, None)))
}

fn without_first(text: &Content, bytes: u64) -> io::Result<Content> {
    if bytes == 0 {
        return Ok(text.clone());
    }
    let mut rest = Spool::default();
    io::copy(&mut text.reader_at(bytes), &mut rest)?;
    rest.finish()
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
            assert_eq!(format!("{:?}", Standard::named(name).unwrap()).to_lowercase(), name);
            assert!(matches!(check(answer, right), StandardResult::Equal), "{name}");
            assert!(matches!(check(answer, wrong), StandardResult::Differs(..)), "{name}");
            assert!(matches!(check(answer, &format!("\u{feff}{right}")), StandardResult::Equal), "{name}");
            for rejected in [format!("\u{feff}{wrong}"), format!("\u{feff}\u{feff}{right}")] {
                assert!(matches!(check(answer, &rejected), StandardResult::Differs(..)), "{name}");
            }
            assert!(
                unsuited.is_none_or(|answer| matches!(check(answer, answer), StandardResult::Unsuited(_))),
                "{name}"
            );
        }
    }
}
