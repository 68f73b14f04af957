//! Empty lines, lines of words, times, long numbers, and rules over all passes.

use super::*;

/// Every text of up to `most` of `letters`.
fn texts(letters: &str, most: usize) -> Vec<String> {
    let spell =
        |indices: Vec<i32>| indices.iter().map(|&at| letters.as_bytes()[at as usize] as char).collect();
    (0..=most).flat_map(|len| tuples(len, 0, letters.len() as i32 - 1)).map(spell).collect()
}

#[test]
fn separated_passes_have_an_empty_line_between_them_and_nowhere_else() {
    let is_valid = |text: &str| ["1\n1\n", "2\n1\n\n1\n"].contains(&text);
    let candidates = texts("12\n", 8).into_iter().map(|text| (text.clone(), is_valid(&text)));
    agrees("n: 1..2\nseparated repeat n { 1 }", candidates);
}

#[test]
fn separated_tests_pack_and_split() {
    for (end, input) in [("1..9", "2\n5\n\n6\n"), ("until eof", "5\n\n6\n"), ("until \"0\"", "5\n\n6\n0\n")] {
        let spec = spec(&format!("separated cases {end} {{ 5..6 }}"));
        assert_eq!(spec.pack([&b"5\n"[..], b"6\n"].into_iter()), input.as_bytes());
        let tests: Vec<&str> =
            spec.split(input.as_bytes()).unwrap().into_iter().map(|span| &input[span]).collect();
        assert_eq!(tests, ["5\n", "6\n"]);
        let error = spec.validate("in", input.replace("\n\n", "\n").as_bytes()).unwrap_err();
        assert!(error.to_string().contains("expected an empty line"), "{error}");
    }
}

#[test]
fn words_have_single_spaces_between_them() {
    let is_valid = |text: &str| text.len() <= 5 && text.split(' ').all(|word| !word.is_empty());
    let candidates = texts("ab ", 6).into_iter().map(|text| (format!("{text}\n"), is_valid(&text)));
    agrees("string(1..5, \"ab\", words)", candidates);
}

#[test]
fn a_time_is_one_of_a_day_and_compares_as_such() {
    let times = || (0..26).flat_map(|hours| (0..62).map(move |minutes| (hours, minutes)));
    let padded = times().map(|(h, m)| (format!("{h:02}:{m:02}\n"), h < 24 && m < 60 && (h, m) >= (1, 30)));
    let others = ["9:30\n", "09.30\n", "09:300\n", "09:3\n"].map(|text| (text.to_owned(), false));
    agrees("t: time(\"hh:mm\")\nrequire t >= 90", padded.chain(others));
    for form in ["", "hh:", "mm:hh", "h:mm"] {
        assert!(Spec::parse("spec", &format!("time(\"{form}\")")).is_err(), "{form}");
    }
}

#[test]
fn a_string_with_a_least_is_a_number_that_is_not_below_it() {
    let value = |text: &str| text.parse::<u32>().ok().filter(|value| value.to_string() == text);
    for least in [0, 1, 7, 10, 205] {
        let candidates = texts("0123456789", 3).into_iter();
        let candidates = candidates.map(|text| (format!("{text}\n"), value(&text) >= Some(least)));
        agrees(&format!("string(1..3, \"0-9\", least {least})"), candidates);
    }
    let all = texts("012", 3);
    let pairs = all.iter().flat_map(|a| all.iter().map(move |b| (a, b)));
    agrees(
        "a: string(1..3, \"0-2\", least 1), string(1..3, \"0-2\", least a)",
        pairs.map(|(a, b)| (format!("{a} {b}\n"), Some(1) <= value(a) && value(a) <= value(b))),
    );
    for source in ["string(3, \"a-z\", least 1)", "n: 1..9\nstring(3, \"0-9\", least n)"] {
        assert!(Spec::parse("spec", source).is_err(), "{source}");
    }
}

#[test]
fn same_holds_all_passes_to_the_first() {
    let all = texts("ab", 3);
    let pairs = all.iter().flat_map(|a| all.iter().map(move |b| (a, b)));
    agrees(
        "repeat 2 { s: string(1..2, \"ab\")\nsame len(s) }",
        pairs.map(|(a, b)| (format!("{a}\n{b}\n"), a.len() == b.len() && (1..=2).contains(&a.len()))),
    );
}

#[test]
fn a_count_of_a_condition_is_met_at_full_size_and_anywhere() {
    for rule in ["sum(a == 0) == 1", "sum(a == 77) >= 3", "sum(a % 2 == 0) == 0", "sum(not prime(a)) == 0"] {
        let spec = spec(&format!("n: 1..30\nrepeat n {{ list(n, a: 0..1e9) }}\nrequire {rule}"));
        let mut rows = BTreeSet::new();
        for index in 0..20 {
            let input =
                String::from_utf8(spec.generate(&mut Rng::new(1, index), Scale::LIMITS).unwrap()).unwrap();
            assert!(input.starts_with("30\n"), "{rule}");
            rows.extend(input.lines().position(|line| line.split(' ').any(|token| token == "0")));
        }
        assert!(!rule.contains("a == 0") || rows.len() > 5, "{rows:?}");
    }
}

#[test]
fn nothing_follows_the_end_of_the_file() {
    for source in ["cases until eof { 1..9 }\n0", "repeat 2 { cases until eof { 1..9 } }"] {
        let error = Spec::parse("spec", source).unwrap_err().to_string();
        assert!(error.contains("must end the input"), "{error}");
    }
    assert!(spec("either { 0 } or { 1\ncases until eof { 2..9 } }").validate("", b"1\n4\n5\n").is_ok());
    assert!(spec("0\ncases until eof { 1..9 }").validate("", b"0\n4\n5\n").is_ok());
}
