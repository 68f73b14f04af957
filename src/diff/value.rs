//! An answer against an output when both are Python literals: equal as Python's `==` has it, or where they part.

use std::cmp::Ordering;

use super::literal::{self, Literal, LiteralValue, Numeral};
use super::message::fragment;
use super::number::close_enough;
use super::rule::Rule;
use crate::diagnostic::{Diagnostic, Result};
use crate::units::count;

/// The most bytes of a value that a message shows.
const WIDTH: usize = 60;
/// Two values that are no longer than this together need no pointing at.
const AT_A_GLANCE: usize = 40;

/// An answer that is known to be a literal.
pub struct ExpectedValue<'a>(Literal<'a>);

impl<'a> ExpectedValue<'a> {
    /// The error completes "the answer …".
    pub fn read(answer: &'a [u8]) -> Result<Self> {
        let text =
            str::from_utf8(answer).map_err(|_| Diagnostic::new("is not UTF-8").help("save it as UTF-8"))?;
        literal::parse(text, usize::MAX).map(Self).map_err(|error| {
            let rest = &answer[error.offset..];
            let (place, help) = match rest.trim_ascii() {
                _ if answer.trim_ascii().is_empty() => {
                    ("it is empty".into(), "write None, or '' for an empty string")
                }
                [] => ("it ends too soon".into(), "close its brackets and quotes"),
                [b'<', ..] => (
                    format!("it has {}", shown(rest)),
                    "have the case make a plain value of that, as `list(…)` does",
                ),
                _ => (
                    format!("it goes wrong at `{}`", shown(rest)),
                    "write the value as Python shows it, with quotes around a string",
                ),
            };
            Diagnostic::new(format!("is no Python literal: {place}")).help(help)
        })
    }

    /// `None` if `output` is an equal value. Otherwise `returned 3, expected 2`, and where they part.
    pub fn difference(&self, output: &[u8], rule: &Rule) -> Option<String> {
        let (wanted, mut path) = (&self.0, String::new());
        // One with more parts than that cannot be equal, and may not fit in memory.
        let most_parts = 2 * wanted.text.len() + 100_000;
        let got = str::from_utf8(output).ok().and_then(|text| literal::parse(text, most_parts).ok());
        let message = format!("returned {}, expected {}", shown(output), shown(wanted.text.as_bytes()));
        let Some(got) = got else { return Some(message) };
        let detail = first_difference(wanted, &got, rule, &mut path)?;
        Some(match &path[..] {
            _ if detail.is_empty() || wanted.text.len() + got.text.len() <= AT_A_GLANCE => message,
            "" => format!("{message}: it {detail}"),
            _ => format!("{message}: its {path} {detail}"),
        })
    }
}

/// The start of `text`, on one line.
pub fn shown(text: &[u8]) -> String {
    let text = text.trim_ascii();
    let start = &text[..text.len().min(WIDTH)];
    let lines: Vec<&[u8]> = start.split(|it| *it == b'\n').map(<[u8]>::trim_ascii).collect();
    fragment(&lines.join(&b' '), false, text.len() > WIDTH)
}

/// What is amiss at the `path` that it leaves, if anything is. That is empty where the two values say it all.
fn first_difference(wanted: &Literal, got: &Literal, rule: &Rule, path: &mut String) -> Option<String> {
    use LiteralValue::*;
    let show = |it: &Literal| shown(it.text.as_bytes());
    let is_whole = path.is_empty();
    let unequal = || if is_whole { String::new() } else { format!("is {}, not {}", show(got), show(wanted)) };
    let mut inside = |step: &dyn std::fmt::Display, wanted: &Literal, got: &Literal| {
        let length = path.len();
        *path += &format!("[{step}]");
        first_difference(wanted, got, rule, path).or_else(|| {
            path.truncate(length);
            Option::None
        })
    };
    match (&wanted.value, &got.value) {
        (Number(wanted), Number(got)) => {
            let is_near = |(wanted, got): (&Numeral, &Numeral)| {
                wanted.exact == got.exact || close_enough(wanted.token.as_bytes(), got.token.as_bytes(), rule)
            };
            (!wanted.iter().zip(got.iter()).all(is_near)).then(unequal)
        }
        (Text(left), Text(right))
            if order(wanted, got, rule).is_ne() && left.len().min(right.len()) > WIDTH / 2 =>
        {
            let same = |(a, b): &(&u8, &u8)| a == b || rule.ignore_case && a.eq_ignore_ascii_case(b);
            let at = left.iter().zip(right).take_while(same).count();
            let [wanted, got] = [left, right].map(|text| {
                let from = at.saturating_sub(10);
                fragment(&text[from..text.len().min(at + 20)], from > 0, text.len() > at + 20)
            });
            Some(format!("has `{got}` in place of `{wanted}`"))
        }
        (List(wanted), List(got)) | (Tuple(wanted), Tuple(got)) => {
            let mut pairs = wanted.iter().zip(got).enumerate();
            let sizes = || format!("has {}, not {}", count(got.len(), "item"), wanted.len());
            (pairs.find_map(|(index, (wanted, got))| inside(&index, wanted, got)))
                .or_else(|| (wanted.len() != got.len()).then(sizes))
        }
        (Set(wanted), Set(got)) => {
            let [wanted, got] = [wanted, got].map(|items| in_order(items, |it| it, rule));
            let is_equal =
                |a: &Literal, b: &Literal| first_difference(a, b, rule, &mut String::new()).is_none();
            unpaired(&wanted, &got, is_equal, rule)
        }
        (Dict(wanted), Dict(got)) => {
            let [wanted, got] = [wanted, got].map(|pairs| in_order(pairs, |it| &it[0], rule));
            let keys = [&wanted, &got].map(|pairs| Vec::from_iter(pairs.iter().map(|it| &it[0])));
            unpaired(&keys[0], &keys[1], |a, b| order(a, b, rule).is_eq(), rule)
                .or_else(|| wanted.iter().zip(&got).find_map(|(a, b)| inside(&show(&a[0]), &a[1], &b[1])))
        }
        (List(_), Tuple(_)) => Some("is a tuple, not a list".into()),
        (Tuple(_), List(_)) => Some("is a list, not a tuple".into()),
        _ => order(wanted, got, rule).is_ne().then(unequal),
    }
}

/// The first item that only one of two sorted lists has.
fn unpaired(
    wanted: &[&Literal],
    got: &[&Literal],
    is_equal: impl Fn(&Literal, &Literal) -> bool,
    rule: &Rule,
) -> Option<String> {
    let at = wanted.iter().zip(got).take_while(|(wanted, got)| is_equal(wanted, got)).count();
    match (wanted.get(at), got.get(at)) {
        (Some(wanted), got) if got.is_none_or(|got| order(wanted, got, rule).is_lt()) => {
            Some(format!("lacks {}", shown(wanted.text.as_bytes())))
        }
        (_, got) => Some(format!("should not have {}", shown(got?.text.as_bytes()))),
    }
}

/// Sorted by `key`. Of items with one key the last counts, as in Python.
fn in_order<'i, 'a, T>(items: &'i [T], key: impl Fn(&T) -> &Literal<'a>, rule: &Rule) -> Vec<&'i T> {
    let mut items: Vec<&T> = items.iter().rev().collect();
    items.sort_by(|a, b| order(key(a), key(b), rule));
    items.dedup_by(|a, b| order(key(a), key(b), &Rule::default()).is_eq());
    items
}

/// A total order, in which values that can be keys are equal just if they are equal with no tolerance.
fn order<'a>(left: &Literal<'a>, right: &Literal<'a>, rule: &Rule) -> Ordering {
    use LiteralValue::*;
    let by_items = |left: Vec<&Literal>, right: Vec<&Literal>| {
        let first = left.iter().zip(&right).map(|(a, b)| order(a, b, rule)).find(|it| it.is_ne());
        first.unwrap_or(left.len().cmp(&right.len()))
    };
    let rank = |it: &Literal| match it.value {
        None => 0,
        Number(_) => 1,
        Text(_) => 2,
        Bytes(_) => 3,
        List(_) => 4,
        Tuple(_) => 5,
        Set(_) => 6,
        Dict(_) => 7,
    };
    match (&left.value, &right.value) {
        (Number(left), Number(right)) => {
            let part = |at: usize| {
                left[at]
                    .nearest
                    .total_cmp(&right[at].nearest)
                    .then_with(|| left[at].exact.cmp(&right[at].exact))
            };
            part(0).then_with(|| part(1))
        }
        (Text(left), Text(right)) if rule.ignore_case => {
            left.to_ascii_lowercase().cmp(&right.to_ascii_lowercase())
        }
        (Text(left), Text(right)) | (Bytes(left), Bytes(right)) => left.cmp(right),
        (List(left), List(right)) | (Tuple(left), Tuple(right)) => {
            by_items(left.iter().collect(), right.iter().collect())
        }
        (Set(left), Set(right)) => by_items(in_order(left, |it| it, rule), in_order(right, |it| it, rule)),
        _ => rank(left).cmp(&rank(right)),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::diff::Tolerance;
    use crate::files::tests::{mangled, seeded};

    fn difference(answer: &str, output: &str, rule: &Rule) -> Option<String> {
        ExpectedValue::read(answer.as_bytes()).unwrap().difference(output.as_bytes(), rule)
    }

    #[test]
    fn values_are_equal_as_in_python() {
        // An answer, an output that equals it, and one that does not.
        let table = [
            ("1", "1.0", "'1'"),
            ("True", "1", "2"),
            ("0", "-0.0", "None"),
            ("None  # nothing", "None", "'None'"),
            ("1_000", "1e3", "1000.0000001"),
            ("-0x10", "-16", "16"),
            ("9007199254740992", "9007199254740992.0", "9007199254740993"),
            ("1e23", "99999999999999991611392", "100000000000000000000000"),
            ("-float('inf')", "-inf", "inf"),
            ("float(\"nan\")", "nan", "0"),
            ("1 + 2j", "(1+2j)", "(1-2j)"),
            ("3", "(3+0j)", "3j"),
            ("\"it's\"", r"'it\'s'", "'its'"),
            ("'a  b'", "\"a  b\"", "'a b'"),
            ("'''a\nb''' 'c'", r"'a\nbc'", r"'a\\nbc'"),
            (r"r'\d\''", r#""\\d\\'""#, r#""\\d'""#),
            (r"'\xe9\u00e9\351\ud800'", r"'ééé\ud800'", r"'ééé\ud801'"),
            ("b'a'", r"b'\x61'", "'a'"),
            ("[1,\n 2,]", "[1, 2]", "(1, 2)"),
            ("1, 2", "(1, 2)", "(2, 1)"),
            ("(1,)", "(1.0,)", "1"),
            ("[]", "[]", "[[]]"),
            ("set()", "set()", "{}"),
            ("{3, 1, 1.0, (2, 'a')}", "{(2, 'a'), True, 3}", "{1, 3}"),
            ("{frozenset({1, 2})}", "{{2, 1}}", "{(1, 2)}"),
            ("{'b': 0, 'a': [1], 'b': 2}", "{'a': [1], 'b': 2}", "{'a': [1], 'b': 0}"),
            ("{1: {2: 3}}", "{1.0: {2: 3}}", "{1: {2: 4}}"),
            ("[1]", "[True]", "[<A object>]"),
            ("4", "4\n", "4\n4\n"),
        ];
        for (answer, equal, unequal) in table {
            assert_eq!(difference(answer, equal, &Rule::default()), None, "{answer}");
            assert!(difference(answer, unequal, &Rule::default()).is_some(), "{answer}");
        }
    }

    #[test]
    fn a_tolerance_and_letter_case_reach_inside() {
        let tolerance = Some(Tolerance { absolute: 1e-6, relative: 1e-6 });
        let rule = Rule { tolerance, ignore_case: true, ..Rule::default() };
        assert_eq!(difference("{'a': [0.3, {1, 0.1}]}", "{'A': [0.3000001, {0.1000001, 1}]}", &rule), None);
        for (answer, output) in [("10000000", "10000001"), ("'0.3'", "'0.3000001'"), ("1e308", "inf")] {
            assert!(difference(answer, output, &rule).is_some(), "{answer}");
        }
    }

    #[test]
    fn a_long_value_is_told_where_it_differs() {
        let long = "'abcdefghijklmnopqrstuvwxyz abcdefghijklmnopqrstuvwxyz'";
        let table = [
            ("{'k': [@, 5]}", "{'k': [@, 6]}", ": its ['k'][1] is 6, not 5"),
            ("[@, 1]", "[@]", ": it has 1 item, not 2"),
            ("{@, 1}", "{@, 2}", ": it lacks 1"),
            ("{@: 1}", "{@: 1, 0: 0}", ": it should not have 0"),
            ("[@]", "(@,)", ": it is a tuple, not a list"),
            ("@ '!'", "@ '?'", ": it has `…qrstuvwxyz?` in place of `…qrstuvwxyz!`"),
            ("[1, 2]", "[1, 3]", "returned [1, 3], expected [1, 2]"),
        ];
        for (answer, output, end) in table {
            let message =
                difference(&answer.replace('@', long), &output.replace('@', long), &Rule::default());
            assert!(message.as_ref().unwrap().ends_with(end), "{message:?}");
        }
    }

    #[test]
    fn what_is_no_literal_is_refused() {
        let deep = "[".repeat(100_000);
        for answer in
            ["", "hello", "true", "1 2", "[1", "'a", "007", "1 + 1", "f(1)", "<map object>", "-None", &deep]
        {
            assert!(ExpectedValue::read(answer.as_bytes()).is_err(), "{answer}");
        }
    }

    proptest! {
        #![proptest_config(seeded())]
        #[test]
        fn a_mangled_literal_never_panics_and_equals_itself(
            text in mangled(r#"{'é\u00e9\x41\101': [1e-3, -0x1f, (2+3j,)], rb"\é": {None, float('nan')}, """a""": set()}"#)
        ) {
            if let Ok(value) = ExpectedValue::read(text.as_bytes()) {
                prop_assert_eq!(value.difference(text.as_bytes(), &Rule::default()), None);
            }
        }
    }
}
