//! The comparison as tables, and against a naive twin.

use std::io::Write;
use std::sync::Arc;

use proptest::prelude::*;

use super::scan::equal;
use super::*;
use crate::content::Content;

/// A rule from words: a mode, `case`, `spacing`, `integers`, a tolerance, or `abs=` and a tolerance.
fn rule(words: &str) -> Rule {
    let mut rule = Rule::default();
    for word in words.split_whitespace() {
        match word {
            "lines" => rule.mode = Mode::Lines,
            "exact" => rule.mode = Mode::Exact,
            "case" => rule.ignore_case = true,
            "spacing" => rule.ignore_spacing = true,
            "integers" => rule.tolerant_integers = true,
            _ => {
                let absolute = word.trim_start_matches("abs=").parse().unwrap();
                rule.tolerance = Some(Tolerance { absolute, relative: word.parse().unwrap_or(0.0) });
            }
        }
    }
    rule
}

fn on_disk(text: &str) -> Content {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(text.as_bytes()).unwrap();
    Content::File { file: Arc::new(file), len: text.len() as u64 }
}

fn message(answer: &str, output: &str, words: &str) -> String {
    let difference = compare(&answer.into(), &output.into(), &rule(words)).unwrap();
    let from_files = compare(&on_disk(answer), &on_disk(output), &rule(words)).unwrap();
    assert_eq!(format!("{from_files:?}"), format!("{difference:?}"));
    difference.map_or(String::new(), |difference| difference.message)
}

fn rows(answer: &str, output: &str, words: &str) -> Vec<String> {
    let (answer, output) = (on_disk(answer), on_disk(output));
    let difference = compare(&answer, &output, &rule(words)).unwrap().unwrap();
    let show = |row| match row {
        Row::Same { line, text } => format!(" {line} {text}"),
        Row::Answer { line, text } => format!("-{line} {text}"),
        Row::Output { line, text } => format!("+{line} {text}"),
        Row::Gap(text) => text,
    };
    excerpt(&answer, &output, &difference).unwrap().rows.into_iter().map(show).collect()
}

#[test]
fn a_difference_is_told_in_plain_words() {
    let table = [
        ("5\n1\n5\n2\n", "5\n1\n5\n3\n", "", "line 4: expected 2, got 3"),
        ("1 2\n", "1\r\n 2 \n\n", "", ""),
        ("1\n2\n", "1 3", "", "line 1: expected 2, got 3 (line 2 of the answer)"),
        ("1\n", "1\n2\n", "", "line 2: expected the end of the output, got an extra 2"),
        ("1\n2\n", "1", "", "line 2: expected 2, but the output ended"),
        ("1\n", "", "", "line 1: expected 1, but the output is empty"),
        ("1, 2, 3\n", "1, 1, 3\n", "", "line 1: expected `1, 2, 3`, got `1, 1, 3`"),
        ("2,\n", "1,\n", "", "line 1: expected `2,`, got `1,`"),
        ("12\n", "1", "", "line 1: expected 12, got 1"),
        ("", "", "exact", ""),
        ("", "\n", "", ""),
        ("", "0", "", "line 1: expected the end of the output, got an extra 0"),
        ("Yes\n", "YES\n", "", "line 1: expected Yes, got YES"),
        ("Yes\n", "YES\n", "exact case", ""),
        ("a\n", "\x1b[1ma\u{a0}\n", "", r"line 1: expected a, got \x1b[1ma\u{a0}"),
        ("1 2\n3\n", "1 2 \r\n3\n\n \n", "lines", ""),
        ("1 2\n", "1\n2\n", "lines", "line 1: expected 2, got a newline"),
        ("1\n2\n", "1\n\n2\n", "lines", "line 2: expected 2, got a newline"),
        (" *\n", "*\n", "lines", "line 1: expected a space, got *"),
        ("1 2\n", " 1\t2\n", "lines spacing", ""),
        ("1\n", "1 \n", "exact", "line 1: expected a newline, got a space"),
        ("1\n", "1", "exact", "line 1: expected a newline, but the output ended"),
        ("1\n", "1\n\n", "exact", "line 2: expected the end of the output, got an extra newline"),
    ];
    for (answer, output, words, wanted) in table {
        assert_eq!(message(answer, output, words), wanted, "{answer:?} {output:?} {words}");
    }
}

#[test]
fn a_tolerance_holds_for_finite_decimals_and_not_between_integers() {
    let table = [
        ("0.3333333", "0.333333", "1e-6", true),
        ("0.3333333", "0.333333", "", false),
        ("1000000007", "1000000008", "1e-6", false),
        ("1000000007", "1000000008", "1e-6 integers", true),
        ("2", "2.0000001", "1e-6", true),
        ("1000000", "1e+06", "1e-9", true),
        ("0.0", "-0.0", "1e-6", true),
        ("0", "-0", "1e-6", true),
        ("0.3", "0.4", "0.1", true),
        ("1.0", "1.000001", "1e-6", true),
        ("1.0", "1.0000010000001", "1e-6", false),
        ("300.0", "300.0003", "1e-6", true),
        ("300.0", "300.0003", "abs=1e-6", false),
        ("1000000000.0", "1000000000.0000002", "abs=1e-9", false),
        ("1.0", "nan", "1e-6", false),
        ("1.0", "inf", "1e-6", false),
        ("1.0", "0x1p0", "1e-6", false),
        ("1e308", "1e999", "0.5", false),
        ("1.0", "1.0x", "1e-6", false),
        ("nan", "nan", "1e-6", true),
    ];
    for (answer, output, words, accepted) in table {
        assert_eq!(message(answer, output, words).is_empty(), accepted, "{answer} {output} {words}");
    }
}

#[test]
fn an_error_of_exactly_the_tolerance_is_accepted_and_a_hair_more_is_not() {
    let text = |nanos: i64| format!("{}.{:09}", nanos / 1_000_000_000, nanos % 1_000_000_000);
    for answer in (1..3000).map(|step| step * 987_654_321_987) {
        for (error, accepted) in [(1000, true), (-1000, true), (1002, false), (-1002, false)] {
            let (left, right) = (text(answer), text(answer + error));
            let same = equal(&left.as_str().into(), &right.as_str().into(), &rule("abs=1e-6"));
            assert_eq!(same.unwrap(), accepted, "{left} {right}");
        }
    }
}

#[test]
fn a_huge_token_is_compared_whole_and_shown_around_the_spot() {
    for length in [4095, 4096, 4097, 65_536, 200_000] {
        let long = "a".repeat(length);
        assert_eq!(message(&format!("{long}\n"), &long.to_uppercase(), "case"), "");
        assert_ne!(message(&format!("{long} 1"), &format!("{long}1"), ""), "");
        assert_ne!(message(&format!("{long}1.0"), &format!("{long}1.00"), "1e-6"), "");
        let tail = "a".repeat(20);
        let wanted = format!("line 1: expected …{tail}x, got …{tail}y");
        assert_eq!(message(&format!("{long}x"), &format!("{long}y"), ""), wanted);
    }
}

#[test]
fn an_excerpt_shows_the_spot_and_counts_the_rest() {
    assert_eq!(
        rows("5\n1\n5\n2\n4\n", "5\n1\n5\n3\n4\n", ""),
        ["2 earlier lines", " 3 5", "-4 2", "+4 3", " 5 4"]
    );
    assert_eq!(rows("a\nb\nc\nd\n", "a\nc\nd\n", ""), [" 1 a", "-2 b", " 2 c", "1 more line"]);
    assert_eq!(rows("1\n2\n", "1\n", ""), [" 1 1", "-2 2"]);
    assert_eq!(rows("1\n2.0\n", "7 \n2.0001\n", "1e-3"), ["-1 1", "+1 7", " 2 2.0001"]);
    assert_eq!(rows("1\n", "1 \r\n", "exact"), ["-1 1", r"+1 1 \r"]);
    assert_eq!(rows("1\n", "1  ", "exact"), ["-1 1", "+1 1··", "the output has no final newline"]);
    let many = "1\n".repeat(100_000);
    assert_eq!(
        rows(&format!("{many}2\n{many}"), &format!("{many}3\n{many}"), ""),
        ["99,999 earlier lines", " 100000 1", "-100001 2", "+100001 3", " 100002 1", "99,999 more lines"]
    );
}

#[test]
fn an_excerpt_windows_a_huge_line() {
    let many = "é ".repeat(100_000);
    let shown = rows(&format!("{many}2 {many}\n"), &format!("{many}3 {many}\n"), "");
    assert_eq!(shown[1], format!("+1 …{}3 {}…", "é ".repeat(10), "é ".repeat(9)));
    assert_eq!(shown[3], "output line 1: bytes 299,971 to 300,030 of 600,002");
}

#[test]
fn hints_name_the_likely_cause() {
    let table = [
        ("Yes\n", "YES\n", "", "`--ignore-case`"),
        ("0.3333333\n", "0.333333\n", "", "`--tolerance 1e-6`"),
        ("0.3333333\n", "0.333\n", "1e-6", "`--tolerance 1e-3`"),
        ("1\n", "1 \n", "exact", "`--mode lines`"),
        ("a b\n", "A\nb\n", "lines", "`--mode tokens --ignore-case`"),
        ("16\n", "Enter n: 16\n", "", "`Enter n:` looks like a prompt"),
        ("16\n", "n=16\n", "", "`n=` looks like a prompt"),
        ("4294967297\n", "1\n", "", "32-bit integer overflow"),
        ("1234567\n", "1.23457e+06\n", "", "exponent"),
        ("1.5\n", "1,5\n", "", "decimal comma"),
        ("1 2\n", "2 1\n", "", "another order"),
        ("a\n", "\x1b[1ma\n", "", "colour codes"),
        ("x\n…\n", "x\n...\n", "", "the answer's line 2, column 1 has an ellipsis"),
    ];
    let hints = |answer: &str, output: &str, words| {
        let (answer, output) = (&answer.into(), &output.into());
        hints(answer, output, &compare(answer, output, &rule(words)).unwrap().unwrap()).unwrap()
    };
    for (answer, output, words, wanted) in table {
        let found = hints(answer, output, words);
        assert!(found.iter().any(|hint| hint.contains(wanted)), "{wanted}: {found:?}");
    }
    for (answer, output) in
        [("2\n", "3\n"), ("1000000007\n", "1000000008\n"), ("1\n", "1 2\n"), ("NO\n", "YES\nNO\n")]
    {
        assert_eq!(hints(answer, output, ""), [""; 0]);
    }
}

/// Reads both texts whole, and compares their skeletons of whitespace and then their tokens.
fn naive(answer: &str, output: &str, rule: &Rule) -> bool {
    let skeleton = |text: &str| {
        let mut marks: Vec<char> = text.chars().map(|c| if c.is_whitespace() { c } else { 'T' }).collect();
        marks.dedup_by(|a, b| (*a, *b) == ('T', 'T'));
        let marks = String::from_iter(marks);
        let lines = marks.trim_end().split('\n').map(str::trim_end);
        match rule.mode {
            Mode::Exact => vec![marks.clone()],
            Mode::Lines if rule.ignore_spacing => {
                lines.map(|line| line.split_whitespace().collect()).collect()
            }
            Mode::Lines => lines.map(String::from).collect(),
            _ => vec![marks.split_whitespace().collect()],
        }
    };
    let same = |(a, b): (&str, &str)| match (rule.tolerance, a.parse::<f64>(), b.parse::<f64>()) {
        (Some(_), Ok(x), Ok(y)) if !a.contains('.') && !b.contains('.') => x == y,
        (Some(tolerance), Ok(x), Ok(y)) => (x - y).abs() <= tolerance.absolute,
        _ => a == b || rule.ignore_case && a.eq_ignore_ascii_case(b),
    };
    skeleton(answer) == skeleton(output) && answer.split_whitespace().zip(output.split_whitespace()).all(same)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn it_agrees_with_a_naive_twin(
        pairs in prop::collection::vec(prop::sample::select(vec![
            ("1", "1"), (".", "."), ("é", "é"), (" ", " "), (" ", " "), ("\n", "\n"), ("\n", "\n"),
            ("a", "A"), ("0", ""), ("1", "0"), (" ", "\n"), ("", " "), ("\n", ""), ("\t", " "), ("", "\r"),
        ]), 0..10),
        mode in prop::sample::select(vec!["", "lines", "lines spacing", "exact"]),
        extra in prop::sample::select(vec!["", "case", "abs=0.25"]),
        // Sometimes the difference lies where one block of a file ends.
        padding in prop_oneof![20 => Just(0), 1 => 3835..3845usize, 1 => 4090..4100usize],
    ) {
        let (answer, output): (String, String) = pairs.into_iter().unzip();
        let rule = rule(&format!("{mode} {extra}"));
        let padding = "fifteen-letters\n".repeat(padding);
        let (left, right) = (on_disk(&(padding.clone() + &answer)), on_disk(&(padding + &output)));
        let difference = compare(&left, &right, &rule).unwrap();
        prop_assert_eq!(difference.is_none(), naive(&answer, &output, &rule));
        if let Some(difference) = difference {
            let rows = excerpt(&left, &right, &difference).unwrap().rows;
            let marks_a_line = rows.iter().any(|row| matches!(row, Row::Answer { .. } | Row::Output { .. }));
            prop_assert!(marks_a_line && rows.len() <= 12, "{:?}", rows);
            let (answer, output) = (&answer.as_str().into(), &output.as_str().into());
            hints(answer, output, &compare(answer, output, &rule).unwrap().unwrap()).unwrap();
        }
    }
}
