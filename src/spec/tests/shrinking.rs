//! Pins how small the shrinker gets, with and without the spec, on predicates that stand for bugs.

use super::*;
use crate::shrink::{Rebuild, Redraw, Shrinker, TextLayout};

/// The numbers on each line of an input, with a letter as its code.
type Rows<'a> = &'a [Vec<i64>];
type Bug = fn(Rows) -> bool;

const ARRAY: &str = "n: 1..2e5\nlist(n, -1e9..1e9)";
const TREE: &str = "n: 2..2e5\ntree(n)";
const GRAPH: &str = "n: 2..1e5, m: n-1..min(n*(n-1)/2, 2e5)\ngraph(n, m, connected) { 1..1e9 }";
const QUERIES: &str = "n: 1..2e5, q: 1..2e5\nlist(n, 1..1e9)\nrepeat q { l: 1..n, l..n }";
const GRID: &str = "n: 1..500, m: 1..500\ngrid(n, m, \".#\")";
const TESTS: &str = "cases t: 1..1e4 { n: 1..2e5\nlist(n, 1..1e9) }\nrequire sum(n) <= 2e5";

fn rows(text: &[u8]) -> Vec<Vec<i64>> {
    let numbers = |token: &str| {
        token.parse().map_or_else(|_| token.bytes().map(i64::from).collect(), |value| vec![value])
    };
    str::from_utf8(text).unwrap().lines().map(|line| line.split(' ').flat_map(numbers).collect()).collect()
}

fn degrees(rows: Rows) -> Vec<usize> {
    let mut degrees = vec![0; rows[0][0] as usize + 1];
    rows[1..].iter().flat_map(|edge| &edge[..2]).for_each(|&end| degrees[end as usize] += 1);
    degrees
}

/// Each with the fewest tokens that show it.
const BUGS: [(&str, Bug, usize); 16] = [
    (ARRAY, |rows| rows[1].iter().sum::<i64>() > i32::MAX.into(), 4),
    (ARRAY, |rows| rows[1].windows(3).any(|three| three[0] < three[1] && three[1] > three[2]), 4),
    (ARRAY, |rows| rows[1].windows(2).any(|two| two[0] == two[1] && two[0] > 1000), 3),
    (ARRAY, |rows| rows[1].len() > 17, 19),
    (ARRAY, |rows| rows[1].len() % 2 == 1 && rows[1].len() > 1 && rows[1][0] > 5, 4),
    (
        "n: 1..1e5\nlist(n, 1..1e9, sorted, distinct)",
        |rows| rows[1].windows(2).filter(|two| two[1] - two[0] > 2).count() > 1,
        4,
    ),
    (
        "n: 1..1e5\npermutation(n)",
        |rows| (0..rows[1].len()).any(|at| rows[1][rows[1][at] as usize - 1] != at as i64 + 1),
        4,
    ),
    (
        "n: 2..1e5\nlist(i in 2..n, 1..i-1)",
        |rows| rows[1].iter().any(|&up| up > 1 && rows[1][up as usize - 2] > 1),
        4,
    ),
    (TREE, |rows| degrees(rows).iter().filter(|&&degree| degree > 2).count() > 1, 11),
    (TREE, |rows| degrees(rows).iter().filter(|&&degree| degree > 1).count() > 2, 9),
    (GRAPH, |rows| rows[0][1] >= rows[0][0] && rows[1..].iter().any(|edge| edge[2] > 100), 11),
    (GRAPH, |rows| degrees(rows)[1..].iter().all(|&degree| degree > 2), 20),
    (
        QUERIES,
        |rows| {
            rows[2..]
                .iter()
                .any(|q| q[1] - q[0] > 1 && rows[1][q[0] as usize - 1] > rows[1][q[1] as usize - 1])
        },
        7,
    ),
    (GRID, |rows| rows[1..].windows(2).any(|two| (1..two[0].len()).any(|at| two[0][at] < two[1][at - 1])), 4),
    (TESTS, |rows| (2..rows.len() - 2).step_by(2).any(|at| rows[at].len() > rows[at + 2].len()), 6),
    (
        "n: 1..1e3\nrepeat n { either { \"+\", 1..9, 1..9 } or { \"?\" } }",
        |rows| rows[1..].windows(2).any(|two| two[0][0] < two[1][0]),
        5,
    ),
];

/// The result, and how many candidates it took.
fn shrunk(
    start: Example,
    build: Rebuild,
    fresh: Option<Redraw>,
    width: usize,
    fails: &dyn Fn(&[u8]) -> bool,
) -> (String, usize) {
    let mut calls = 0;
    let mut predicate = |wave: &[Example]| {
        calls += wave.len();
        Ok(wave.iter().position(|sample| fails(&sample.text)))
    };
    let mut shrinker = Shrinker::new(start, build, &mut predicate, width);
    shrinker.descend().unwrap();
    while fresh.is_some() && shrinker.restart(0, 300, fresh).unwrap() {
        shrinker.descend().unwrap();
    }
    (String::from_utf8(shrinker.best.text).unwrap(), calls)
}

/// A failing input that is far from the smallest.
fn failing(spec: &Spec, bug: Bug, seed: u64) -> Vec<u8> {
    let draw = |index| {
        let rng = &mut Rng::new(seed, index);
        let scale = Scale::up_to(60, rng);
        spec.generate(rng, scale).unwrap()
    };
    (0..5000).map(draw).find(|input| rows(input).concat().len() > 25 && bug(&rows(input))).unwrap()
}

fn tokens(text: &str) -> usize {
    text.split_whitespace().count()
}

#[test]
fn with_a_spec_every_candidate_is_valid_and_the_result_has_the_fewest_tokens() {
    let mut misses = Vec::new();
    for (index, (source, bug, fewest)) in BUGS.into_iter().enumerate() {
        let spec = Spec::parse("spec", source).unwrap();
        let fails = |text: &[u8]| spec.validate("in", text).map(|()| bug(&rows(text))).unwrap();
        for seed in 0..4 {
            let start = spec.read("in", &failing(&spec, bug, seed)).unwrap();
            let (text, _) =
                shrunk(start, &|edit| spec.replay(edit), Some(&|rng, most| spec.fresh(rng, most)), 1, &fails);
            misses.extend((tokens(&text) != fewest).then_some((index, text)));
        }
    }
    assert!(misses.is_empty(), "{misses:?}");
}

#[test]
fn long_numbers_words_times_and_equal_lengths_end_at_their_simplest() {
    let table: [(&str, Bug, &str); 4] = [
        ("string(1..1e4, \"0-9\", least 1)", |rows| rows[0].len() > 20, "100000000000000000000\n"),
        ("string(1..1e4, \"a-z\", words)", |rows| rows[0].len() > 4, "aaaaa\n"),
        (
            "n: 1..99\nrepeat n { time(\"hh:mm\") }",
            |rows| rows[1..].windows(2).any(|two| two[0][..2] > two[1][..2]),
            "2\n01:00\n00:00\n",
        ),
        (
            "n: 1..99\nseparated repeat n { s: string(1..99, \"a-z\")\nsame len(s) }",
            |rows| rows.len() > 3 && rows[1] < rows[3],
            "2\na\n\nb\n",
        ),
    ];
    for (source, bug, expected) in table {
        let spec = Spec::parse("spec", source).unwrap();
        let fails = |text: &[u8]| spec.validate("in", text).map(|()| bug(&rows(text))).unwrap();
        let start = spec.read("in", &failing(&spec, bug, 0)).unwrap();
        let (text, _) =
            shrunk(start, &|edit| spec.replay(edit), Some(&|rng, most| spec.fresh(rng, most)), 1, &fails);
        assert_eq!(text, expected);
    }
}

#[test]
fn numbers_end_at_their_simplest_however_many_are_tried_at_once() {
    let table = [(0, "3\n147483648 1000000000 1000000000\n"), (1, "3\n0 1 0\n"), (2, "2\n1001 1001\n")];
    for (index, expected) in table {
        let (source, bug, _) = BUGS[index];
        let spec = Spec::parse("spec", source).unwrap();
        for (seed, width) in [(0, 1), (1, 2), (2, 8)] {
            let start = spec.read("in", &failing(&spec, bug, seed)).unwrap();
            let fresh: Redraw = &|rng, most| spec.fresh(rng, most);
            assert_eq!(
                shrunk(start, &|edit| spec.replay(edit), Some(fresh), width, &|text| bug(&rows(text))).0,
                expected
            );
        }
    }
}

#[test]
fn with_no_spec_the_text_keeps_its_shape() {
    let mut misses = Vec::new();
    for index in [0, 1, 2, 3, 5, 6, 8, 9, 10, 12, 13, 14, 15] {
        let (source, bug, fewest) = BUGS[index];
        let spec = Spec::parse("spec", source).unwrap();
        for seed in 0..4 {
            let input = failing(&spec, bug, seed);
            let (layout, start) = TextLayout::of(&input, true);
            assert_eq!(layout.build(&start.choices).unwrap().text, input);
            let fails = |text: &[u8]| spec.validate("in", text).is_ok() && bug(&rows(text));
            let (text, _) = shrunk(start, &|edit| layout.build(edit), None, 1, &fails);
            misses.extend((tokens(&text) > 2 * fewest).then_some((index, text)));
        }
    }
    assert!(misses.is_empty(), "{misses:?}");
}

#[test]
fn three_numbers_among_many_take_few_candidates() {
    let mut numbers: Vec<String> =
        (0..20_000).map(|index| (index * 7919 % 10_007 * 10).to_string()).collect();
    (numbers[123], numbers[9876], numbers[19_000]) = ("11".into(), "22".into(), "33".into());
    let input = format!("20000\n{}\n", numbers.join(" ")).into_bytes();
    let fails = |text: &[u8]| [11, 22, 33].iter().all(|needle| rows(text)[1].contains(needle));
    let spec = Spec::parse("spec", ARRAY).unwrap();
    let (layout, start) = TextLayout::of(&input, true);
    for (text, calls) in [
        shrunk(spec.read("in", &input).unwrap(), &|edit| spec.replay(edit), None, 1, &fails),
        shrunk(start, &|edit| layout.build(edit), None, 1, &fails),
    ] {
        assert_eq!(text, "3\n11 22 33\n");
        assert!(calls < 400, "{calls}");
    }
}

#[test]
fn any_text_has_a_layout_that_writes_its_tokens_back() {
    let rng = &mut Rng::new(5, 0);
    let words: [&[u8]; 14] =
        [b"0", b"1", b"2", b"2", b"3", b"4", b"-7", b"ab", b"101", b"0.5", b"a.b.c", b"\xff", b"\n", b"\n"];
    for round in 0..3000 {
        let text = tidy(
            &(0..rng.below(20))
                .map(|_| if rng.one_in(3) { b"\n" } else { rng.pick(&words) })
                .collect::<Vec<_>>()
                .join(&b' '),
        );
        let (layout, start) = TextLayout::of(&text, round % 2 == 0);
        assert_eq!(
            layout.build(&start.choices).map(|sample| sample.text).as_ref(),
            Some(&text),
            "{}",
            text.escape_ascii()
        );
        if round % 10 < 2 {
            let build = |edit: &[Choice]| layout.build(edit);
            let mut predicate =
                |wave: &[Example]| Ok(wave.iter().position(|sample| sample.text.len() % 3 == 0));
            let mut shrinker = Shrinker::new(start, &build, &mut predicate, 1);
            shrinker.descend().and_then(|()| shrinker.restart(0, 10, None)).unwrap();
        }
    }
}
