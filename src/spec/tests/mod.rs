//! The language as a whole: its errors, and each of its uses against a naive twin.

mod forms;
mod printing;
mod shapes;
mod shrinking;

use std::collections::BTreeSet;

use super::*;
use crate::rng::Rng;

const FIRE_NET: &str = include_str!("../../../cases/input.spec");

/// Between them, these use every part of the language at a contest's limits.
const LARGE: [&str; 19] = [
    FIRE_NET,
    "cases t: 1..1e4 {
       n: 2..2e5, m: n-1..min(n*(n-1)/2, 2e5), q: 1..1000
       list(n, -1e9..1e9)
       graph(n, m, connected) { 1..1e6 }
       repeat q {
         either { \"1\", 1..n, 0..1e9 } or { \"2\", l: 1..n, l..n }
       }
     }
     require sum(n) <= 2e5",
    "n: 1..2e5, q: 1..2e5\nlist(i in 2..n, 1..i-1)\nrepeat q { l: 1..n, l+1..n }",
    "n: 1..1e5, m: 1..1e5\nrequire n*m <= 2e5\ngrid(n, m, \".#\", once \"SE\")",
    "n: 1..1e5\npermutation(n, from 0)\ntree(n, from 0) { oneof(\"red\", \"blue\"), real(-1.5..1.5, 2) }",
    "n: 1..300, m: 0..n*(n-1)/2\ngraph(n, m, directed, acyclic)",
    "n: 1..300, m: 0..1e4\ngraph(n, m, directed, connected, loops, multi)",
    "n: 1..1e5\nlist(n, 1..1e5, sorted, distinct)\nlist(n, -5..5, sorted)\nlist(n, 0..2^100, distinct)",
    "n: 1..1e4\nrepeat n { s: string(1..1e5, \"a-z\") }\nrequire sum(len(s)) <= 1e5",
    "n: 1..500\nrepeat n distinct { 1..30, 1..30 }\nlist(n, string(1..5, \"a-c0-9\"), sorted, distinct)",
    "cases until eof { k: 0..5, list(k, 1..9) }",
    "cases until \"0 0\" { 0..1, 0..1 }",
    "k: 0..16\na: list(2^k, 0..100)\nrequire sum(a) % 2 == 0",
    "repeat 3 { either { 1..3 } or { 2..5\n7 } }\n1..2, string(0..9, \"a é\")",
    "cases t: 2..5 { a: real(0..1, 1), real(a..2.25, 2)\nlist(1..4, 1..t) }",
    "n: 2..1e3, m: 0..n-1\nrequire n % 2 == 0\ngraph(n, m, acyclic, ordered)\nrepeat i in 1..3 { list(i, i..n+3) }",
    "separated cases 1..100 { n: 1..100\nseparated repeat n { s: string(1..99, \"a-z\", words)\nsame len(s) } }",
    "a: string(1..1e5, \"0-9\", least 25)\nstring(1..1e5, \"0-9\", least a), time(\"hh:mm:ss\")",
    "n: 1..1e5\na: list(n, -1e9..1e9)\nrequire sum(a == -1) == 1",
];

pub fn spec(source: &str) -> Spec {
    Spec::parse("spec", source).unwrap_or_else(|error| panic!("{source}\n{error}"))
}

fn listed(spec: &Spec) -> Vec<String> {
    let tests = spec.enumerate(100_000).unwrap().unwrap();
    assert!(tests.is_sorted_by_key(|test| test.size));
    tests.iter().map(|test| String::from_utf8(spec.alone(test)).unwrap()).collect()
}

/// Every list of `len` numbers from `low` to `high`.
pub fn tuples(len: usize, low: i32, high: i32) -> Vec<Vec<i32>> {
    (0..len).fold(vec![Vec::new()], |shorter, _| {
        shorter.iter().flat_map(|list| (low..=high).map(move |last| [&list[..], &[last]].concat())).collect()
    })
}

pub fn lines(numbers: &[i32], width: usize) -> String {
    let line = |line: &[i32]| line.iter().map(i32::to_string).collect::<Vec<_>>().join(" ") + "\n";
    numbers.chunks(width).map(line).collect()
}

/// Checks that enumeration, validation and generation all agree with `candidates` on which are valid.
pub fn agrees(source: &str, candidates: impl IntoIterator<Item = (String, bool)>) {
    let spec = spec(source);
    let mut valid = BTreeSet::new();
    for (input, is_valid) in candidates {
        assert_eq!(spec.validate("in", input.as_bytes()).is_ok(), is_valid, "{source}\n{input}");
        valid.extend(is_valid.then_some(input));
    }
    if valid.is_empty() {
        return assert!(spec.enumerate(1000).is_err(), "{source}");
    }
    let mut all = listed(&spec);
    all.sort();
    assert!(all.iter().eq(&valid), "{source}\n{all:?}");
    for index in 0..30 {
        let rng = &mut Rng::new(7, index);
        let scale = Scale::up_to(5, rng);
        let input = String::from_utf8(spec.generate(rng, scale).unwrap()).unwrap();
        assert!(valid.contains(&input), "{source}\n{input}");
    }
}

#[test]
fn lists_agree_with_a_filter_over_all_tuples() {
    type Rule = fn(&[i32]) -> bool;
    let distinct: Rule = |list| list.iter().collect::<BTreeSet<_>>().len() == list.len();
    let table: [(&str, Rule); 10] = [
        ("list(3, -1..2)", |_| true),
        ("list(3, -1..2, sorted)", |list| list.is_sorted()),
        ("list(3, -1..2, falling)", |list| list.is_sorted_by(|a, b| a >= b)),
        ("list(3, -1..2, falling, distinct)", |list| list.is_sorted_by(|a, b| a > b)),
        ("list(3, -1..2, distinct)", distinct),
        ("list(3, -1..2, sorted, distinct)", |list| list.is_sorted_by(|a, b| a < b)),
        ("permutation(3, from 0)", |list| (0..3).all(|value| list.contains(&value))),
        ("list(i in 0..2, -1..i, distinct)", |list| {
            list[0] < 1 && list[1] < 2 && list[0] != list[1] && !list[..2].contains(&list[2])
        }),
        ("a: list(3, -1..2)\nrequire sum(a*a) == 5", |list| list.iter().map(|a| a * a).sum::<i32>() == 5),
        ("a: -1..2, b: a+1..2, c: -1..2\nrequire not a < c <= b or c == 2", |l| {
            l[0] < l[1] && (l[2] <= l[0] || l[2] > l[1] || l[2] == 2)
        }),
    ];
    for (source, rule) in table {
        let in_range = |list: &[i32]| list.iter().all(|value| (-1..=2).contains(value));
        agrees(source, tuples(3, -2, 3).iter().map(|list| (lines(list, 3), in_range(list) && rule(list))));
    }
}

#[test]
fn parents_all_lead_to_the_root() {
    let leads = |list: &[i32], from: i32| {
        (0..4).try_fold(from, |at, _| {
            if at == 1 { Some(1) } else { list.get(usize::try_from(at - 2).ok()?).copied() }
        })
    };
    let is_tree = |list: &[i32]| (2..=5).all(|vertex| leads(list, vertex) == Some(1));
    agrees("list(4, 1..6, parents)", tuples(4, 0, 6).iter().map(|list| (lines(list, 4), is_tree(list))));
}

#[test]
fn graphs_agree_with_a_filter_over_all_edge_lists() {
    let names = ["connected", "directed", "acyclic", "loops", "multi"];
    for (mask, vertices, len) in
        (0..32).flat_map(|mask| [(1, 1), (2, 3), (3, 2), (3, 3), (4, 3)].map(|(n, m)| (mask, n, m)))
    {
        let [connected, directed, acyclic, loops, multi] = [0, 1, 2, 3, 4].map(|bit| mask >> bit & 1 == 1);
        if acyclic && (loops || multi && !directed) {
            continue;
        }
        let reaches = |edges: &[&[i32]], from: i32, to: i32, one_way: bool| {
            let mut reached = BTreeSet::from([from]);
            for edge in edges.iter().cycle().take(edges.len() * 4) {
                if reached.contains(&edge[0]) || !one_way && reached.contains(&edge[1]) {
                    reached.extend(*edge);
                }
            }
            reached.contains(&to)
        };
        let valid = |ends: &[i32]| {
            let edges: Vec<&[i32]> = ends.chunks(2).collect();
            let fine = |(index, edge): (usize, &&[i32])| {
                let earlier = &edges[..index];
                (loops || edge[0] != edge[1])
                    && (multi
                        || !earlier.contains(edge)
                            && (directed || !earlier.contains(&&[edge[1], edge[0]][..])))
                    && !(acyclic && reaches(earlier, edge[1], edge[0], directed))
            };
            edges.iter().enumerate().all(fine)
                && (!connected || (1..=vertices).all(|to| reaches(&edges, 1, to, false)))
        };
        let options: String =
            (0..5).filter(|bit| mask >> bit & 1 == 1).map(|bit| format!(", {}", names[bit])).collect();
        let candidates = tuples(2 * len, 1, vertices).into_iter().map(|ends| (lines(&ends, 2), valid(&ends)));
        agrees(&format!("graph({vertices}, {len}{options})"), candidates);
    }
}

#[test]
fn counts_of_tests_match_their_formulas() {
    let table = [
        (FIRE_NET, 66_066),
        // Cayley's 16 trees, in 3! orders and 2³ directions.
        ("tree(4)", 16 * 6 * 8),
        ("tree(4, ordered)", 16 * 6),
        ("graph(4, 3, directed, acyclic, ordered)", 6 * 5 * 4),
        ("n: 0..5\npermutation(n)", 1 + 1 + 2 + 6 + 24 + 120),
        ("grid(2, 2, \".#\", once \"SE\")", 4 * 3 * 4),
        ("either { 1..3 } or { 2..5 }", 5),
        ("cases until \"0\" { 0..3 }", 3),
        ("cases t: 1..9 { n: 1..9 }\nrequire sum(n) <= 4", 4),
        ("cases t: 2..3 { 0..1 }", 4 + 8),
        ("repeat 3 distinct { 1..2, oneof(\"a\", \"b\", \"a\") }", 4 * 3 * 2),
        ("list(2, string(1..2, \"ab\"), sorted)", 6 * 7 / 2),
        ("real(-0.05..0.101, 2)", 16),
        ("string(2, \"a-c_-\")", 25),
    ];
    for (source, count) in table {
        let all = listed(&spec(source));
        assert_eq!((all.len(), all.iter().collect::<BTreeSet<_>>().len()), (count, count), "{source}");
    }
}

#[test]
fn a_spec_with_too_many_tests_says_so() {
    for source in LARGE[1..10].iter().chain(&["permutation(13)", "tree(9)", "1..1e18", "grid(6, 6, \".#\")"])
    {
        assert!(spec(source).enumerate(MOST_TESTS).unwrap().is_none(), "{source}");
    }
}

#[test]
fn what_is_generated_is_valid_and_replays_as_itself() {
    for source in LARGE {
        let spec = spec(source);
        for index in 0..90 {
            let rng = &mut Rng::new(1, index);
            let scale = Scale::in_suite(index, 90, rng);
            let scale = Scale { count: scale.count.min(300), ..scale };
            let input = spec.generate(rng, scale).unwrap_or_else(|error| panic!("{source}\n{error}"));
            let sample = spec.read("in", &input).unwrap_or_else(|error| panic!("{source}\n{error}"));
            let again = spec.replay(&sample.choices).unwrap();
            assert!(again.text == input && again.size == sample.size, "{source}");
        }
    }
}

#[test]
fn generation_reaches_the_limits_of_the_statement() {
    for (index, least_bytes) in [(1, 3_000_000), (2, 1_000_000), (3, 100_000), (7, 1_000_000), (8, 20_000)] {
        let spec = spec(LARGE[index]);
        let input = spec.alone(&spec.generate_test(&mut Rng::new(3, 0), Scale::LIMITS).unwrap());
        assert!(input.len() > least_bytes, "{}: {} bytes", LARGE[index], input.len());
        spec.validate("in", &input).unwrap();
    }
}

#[test]
fn a_limited_sum_is_met_at_full_size_and_not_by_chance() {
    for (source, start) in [
        ("n: 1..3000\nrepeat n { s: string(1..1e4, \"ab\") }\nrequire sum(len(s)) <= 1e4", "3000\n"),
        ("n: 1..3000\nrepeat n { k: 0..1e4, list(k, 1..9) }\nrequire 1e4 > sum(k)", "3000\n"),
        ("n: 1..3000, m: 1e6..1e9\na: list(n, 1..1e9)\nrequire sum(a) == m", "3000 "),
    ] {
        let spec = spec(source);
        for index in 0..8 {
            let test = spec.generate_test(&mut Rng::new(5, index), Scale::LIMITS).unwrap();
            assert!(test.text.starts_with(start.as_bytes()), "{source}");
            assert_eq!(test.cost(), test.text.len() as u64, "{source}");
            spec.validate("in", &test.text).unwrap();
        }
    }
}

#[test]
fn any_edit_of_the_choices_is_valid_or_dropped() {
    let rng = &mut Rng::new(2, 0);
    for source in LARGE {
        let spec = spec(source);
        for _ in 0..100 {
            let scale = Scale::up_to(5, rng);
            let mut choices = spec.read("in", &spec.generate(rng, scale).unwrap()).unwrap().choices;
            for _ in 0..3 {
                let at = rng.below(choices.len());
                choices[at].value = rng.between(-2, 6);
                choices.drain(at + 1..(at + rng.below(4)).clamp(at + 1, choices.len()));
            }
            if let Some(sample) = spec.replay(&choices) {
                spec.validate("in", &sample.text).unwrap_or_else(|error| panic!("{source}\n{error}"));
            }
        }
    }
}

#[test]
fn a_pack_is_as_full_as_the_spec_allows_and_splits_into_its_tests() {
    let spec = spec("cases t: 1..4 { n: 1..3\nlist(n, 0..1) }\nrequire sum(n) <= 7");
    let tests = spec.enumerate(100).unwrap().unwrap();
    for start in 0..tests.len() {
        let rest = &tests[start..];
        let pack = |len: usize| spec.pack(rest[..len].iter().map(|test| &*test.text));
        let fitting = spec.fitting(rest);
        let input = pack(fitting);
        let spans = spec.split(&input).unwrap();
        assert!(
            spans.into_iter().map(|span| &input[span]).eq(rest[..fitting].iter().map(|test| &*test.text))
        );
        assert!(fitting == rest.len() || spec.validate("in", &pack(fitting + 1)).is_err());
    }
}

#[test]
fn every_recipe_in_the_reference_generates_valid_inputs() {
    let recipes = include_str!("../../../docs/input-spec.md").split("```spec\n").skip(1);
    for source in recipes.map(|rest| rest.split("```").next().unwrap()) {
        let spec = spec(source);
        for count in [1, 3, 10, 200] {
            let rng = &mut Rng::new(6, count as u64);
            let scale = Scale::up_to(count, rng);
            spec.validate("in", &spec.generate(rng, scale).unwrap()).unwrap();
        }
    }
}

#[test]
fn expressions_are_exact() {
    let table = [
        ("-7/2", "-4"),
        ("-7%3", "2"),
        ("7%-3", "-2"),
        ("-2^2", "-4"),
        ("2^3^2", "512"),
        ("2*10^5+200_000-2.5e5", "150000"),
        ("max(1, min(5, 9, 3))", "3"),
        ("(-1)^1000001", "-1"),
        ("10^38", "100000000000000000000000000000000000000"),
    ];
    for (source, value) in table {
        assert_eq!(listed(&spec(&format!("{source}..{source}"))), [format!("{value}\n")]);
    }
}

#[test]
fn a_mistake_in_a_spec_is_pointed_at() {
    let deep = format!("{}1{}", "(".repeat(5000), ")".repeat(5000));
    let long = format!("n: 1..2\nn{}", "+n".repeat(5000));
    let table = [
        ("", "1:1: the spec is empty"),
        ("n: 1..5\nlist(m, 1..9)", "2:6: unknown name `m`"),
        ("tree(3) { 1..2\n1..2 }", "1:9: an edge has only one line"),
        ("n: 2..5\ntree(n, degree n)", "2:16: a degree is a constant"),
        ("n: 5..1", "1:4: this range is empty"),
        ("n: 1..10^40", "1:7: this does not fit in 128 bits"),
        ("n: 1..5\nrepeat n {\n 1..2", "2:10: this block is never closed"),
        ("lsit(3, 1..2)", "1:1: unknown function `lsit`; did you mean `list`?"),
        ("repaet 3 { 1..2 }", "1:1: unknown statement `repaet`; did you mean `repeat`?"),
        ("list(3, 1..2, sortd)", "1:15: unknown option `sortd`; did you mean `sorted`?"),
        ("repeat 2 { k: 1..2 }\n1..k", "2:4: the block that names `k` has ended"),
        ("n: 1..2\nrequire sum(n) < 3", "2:9: there is nothing here to add up"),
        ("string(3, “ab”)", "1:11: unexpected `“`; U+201C may have been pasted"),
        ("string(3, \"A-z\")", "1:11: `A-z` is not a range"),
        ("1..2 3..4", "1:6: expected `,` or the end of the line"),
        ("1..0.5", "1:4: this is not an integer"),
        ("n: 0..0\n1..6/n", "2:4: this divides by zero"),
        ("n: 1..1e9\nrequire n == 123456789", "2:1: almost no input meets this"),
        ("n: 1..5, n+1..n", "1:10: almost no input meets this"),
        ("list(1e12, 1..2)", "1:6: this makes every input too large"),
        ("repeat 1e6 { repeat 1e6 { \"x\" } }", "1:21: this makes every input too large"),
        (&deep, "1:34: a spec nests at most 32 deep"),
        (&long, "2:1: an expression has at most 200 operators"),
    ];
    for (source, expected) in table {
        let generate = |spec: Spec| spec.generate(&mut Rng::new(0, 0), Scale::LIMITS);
        let error = Spec::parse("spec", source).and_then(generate).unwrap_err().to_string();
        assert!(error.starts_with(&format!("spec:{expected}")), "{error}");
    }
    assert!(Spec::parse("spec", &"1..2\n".repeat(20_000)).unwrap_err().message.contains("64 KiB"));
}

#[test]
fn a_decimal_may_leave_out_its_last_zeros() {
    let spec = spec("list(4, real(-3..3, 3), sorted)");
    let read = spec.read("in", b"-0.5 2 2.125 2.50\n").unwrap();
    assert_eq!(read.text, b"-0.5 2 2.125 2.50\n");
    assert_eq!(spec.replay(&read.choices).unwrap().text, b"-0.500 2.000 2.125 2.500\n");
}

#[test]
fn an_invalid_input_is_pointed_at() {
    let array = "n: 1..3\nlist(n, 0..9)";
    let table = [
        (array, "4\n", "1:1: expected n, an integer from 1 to 3, found `4`"),
        (array, "2\n1 07\n", "2:3: expected an integer from 0 to 9, found `07`"),
        (array, "2\n1\n", "2:2: expected a space and another item, found the end of the line"),
        (array, "1\n1 2\n", "2:3: expected the end of the line, found `2`"),
        (array, "1\n1 \n", "2:2: expected the end of the line, found a surplus space"),
        (array, "1\n1\n5\n", "3:1: expected the end of the input, found `5`"),
        ("real(0..9, 2), 1", "2.5 2\n", "1:5: expected 1, found `2`"),
        ("list(2, real(0..9, 2))", "2 2.125\n", "1:3: expected a number from 0.00 to 9.00 with at most 2"),
        ("real(0..9, 2)", "2.\n", "1:1: expected a number"),
        ("real(0..9, 2)", "9.1\n", "1:1: expected a number"),
        ("real(0..9, 2, exact)", "2.5\n", "1:1: expected a number from 0.00 to 9.00 with exactly 2"),
        ("1..9", "2.0\n", "1:1: expected an integer"),
        (FIRE_NET, "2\n..\n.o\n0\n", "3:2: expected one of `.X`, found `o`"),
        (FIRE_NET, "2\n..\n.\n0\n", "3:2: expected 2 characters, found 1"),
        (FIRE_NET, "1\n.\n", "3:1: expected a test or `0`, found the end of the input"),
        (FIRE_NET, "0\n", "1:1: expected at least one test"),
        ("tree(4)", "1 2\n2 3\n3 1\n", "3:3: this edge closes a cycle"),
        ("either { \"a\", 1..2 } or { \"b\", 3..4 }", "b 2\n", "1:3: expected an integer from 3 to 4"),
        ("cases t: 1..2 { n: 1..5 }\nrequire sum(n) <= 5", "2\n3\n3\n", "3:1: the requirement does not hold"),
        ("n: 1..1e18\nlist(n, 1..2)", "1000000000000\n1\n", "2:2: expected a space"),
    ];
    for (source, input, expected) in table {
        let error = spec(source).validate("in", input.as_bytes()).unwrap_err().to_string();
        assert!(error.starts_with(&format!("in:{expected}")), "{error}");
    }
}

fn mangle(rng: &mut Rng, text: &[u8]) -> Vec<u8> {
    let mut text = text.to_vec();
    for _ in 0..=rng.below(2) {
        let (at, from) = (rng.below(text.len() + 1), rng.below(text.len() + 1));
        match rng.below(3) {
            0 => drop(text.drain(at..text.len().min(at + rng.below(4)))),
            1 => text.insert(at, rng.pick(b"0129-^.,:(){}\"\n ne\xff\xc3")),
            _ => drop(text.splice(at..at, text[from..text.len().min(from + 6)].to_vec())),
        }
    }
    text
}

#[test]
fn mangled_specs_and_inputs_never_panic() {
    let rng = &mut Rng::new(4, 0);
    for source in LARGE {
        let whole = spec(source);
        let scale = Scale::up_to(4, rng);
        let input = whole.generate(rng, scale).unwrap();
        for _ in 0..300 {
            let mangled = mangle(rng, &input);
            if let Ok(sample) = whole.read("in", &mangled) {
                assert_eq!(sample.text, mangled);
            }
            if let Ok(spec) = Spec::parse("spec", &String::from_utf8_lossy(&mangle(rng, source.as_bytes()))) {
                drop(spec.validate("in", &input));
            }
        }
    }
}

#[test]
fn a_loop_that_writes_nothing_is_refused_in_every_use() {
    let silent = "this repeats too often while writing nothing";
    let spec = |source: &str| Spec::parse("input.spec", source).unwrap();
    let refusal = spec("repeat 1e18 { repeat 0 { 1 } }\n1").read("1.in", b"1\n").unwrap_err();
    assert_eq!(refusal.message, silent);
    // Few passes, each of many choices.
    let wide = spec(&format!("n: 0..9000\nrepeat n {{ {} }}", "repeat 0 { 1 }\n".repeat(2000)));
    assert_eq!(wide.validate("1.in", b"9000\n").unwrap_err().message, silent);
    let mut choices = wide.read("1.in", b"1\n").unwrap().choices;
    assert!(wide.replay(&choices).is_some());
    choices[0].value = 9000;
    assert!(wide.replay(&choices).is_none());
    assert_eq!(wide.enumerate(MOST_TESTS).unwrap(), None);
}

#[test]
fn alphabets_are_limited_in_all() {
    let words = |count| Spec::parse("input.spec", &"string(1, \"一-龥\")\n".repeat(count));
    assert!(words(2).is_ok());
    assert!(words(2000).unwrap_err().message.contains("at most 1,000,000 characters in all"));
}
