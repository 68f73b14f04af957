//! Brackets, polygons, columns and sets, each against a naive twin.

use super::{agrees, lines, spec, tuples};
use crate::rng::Rng;
use crate::spec::Scale;

#[test]
fn brackets_are_exactly_the_words_that_cancel_out() {
    let word = |letters: Vec<i32>| {
        let word: String = letters.iter().map(|&letter| ['(', ')', '[', ']'][letter as usize]).collect();
        let rest = (0..3).fold(word.clone(), |rest, _| rest.replace("()", "").replace("[]", ""));
        (word + "\n", rest.is_empty())
    };
    agrees("brackets(1..6, \"()[]\")", (1..=6).flat_map(|len| tuples(len, 0, 3)).map(word));
}

#[test]
fn columns_are_sorted_and_pairs_distinct() {
    let inputs = |rule: fn(&[&[i32]]) -> bool| {
        tuples(6, 1, 3).into_iter().map(move |all| (lines(&all, 2), rule(&all.chunks(2).collect::<Vec<_>>())))
    };
    let pairs = |rule: &str| format!("repeat 3 {{ a: 1..3, b: 1..3\n{rule} }}");
    agrees(&pairs("sorted a"), inputs(|rows| rows.is_sorted_by_key(|row| row[0])));
    agrees(&pairs("sorted b\ndistinct b"), inputs(|rows| rows.windows(2).all(|two| two[0][1] < two[1][1])));
    agrees(
        &pairs("distinct min(a, b), max(a, b)"),
        inputs(|rows| {
            let same = |one: &[i32], other: &[i32]| one == other || one.iter().rev().eq(other);
            !same(rows[0], rows[1]) && !same(rows[0], rows[2]) && !same(rows[1], rows[2])
        }),
    );
}

#[test]
fn a_symmetric_matrix_mirrors_itself_and_a_bound_may_be_chosen() {
    let matrix = |cells: Vec<i32>| {
        let is_valid =
            (0..9).all(|at| cells[at] == cells[at % 3 * 3 + at / 3] && (cells[at] == 0) == (at % 4 == 0));
        (lines(&cells, 3), is_valid)
    };
    let source = "repeat i in 1..3 { list(j in 1..3, if(i == j, 0, 1)..if(i == j, 0, 2), symmetric) }";
    agrees(source, tuples(9, 0, 2).into_iter().map(matrix));
    let coprime =
        |pair: Vec<i32>| (lines(&pair, 2), (2..=6).all(|by| pair[0] % by != 0 || pair[1] % by != 0));
    agrees("a: -6..6, b: -6..6\nrequire gcd(a, b) == 1", tuples(2, -6, 6).into_iter().map(coprime));
}

#[test]
fn words_differ_in_their_letters_or_from_each_other() {
    let spelt =
        |letters: &[i32]| letters.iter().map(|&letter| ['a', 'b', 'c'][letter as usize]).collect::<String>();
    let word = |letters: Vec<i32>| {
        (spelt(&letters) + "\n", (1..letters.len()).all(|at| !letters[..at].contains(&letters[at])))
    };
    agrees("string(1..4, \"abc\", distinct)", (1..=4).flat_map(|len| tuples(len, 0, 2)).map(word));
    let rows = |rule: fn(&[i32]) -> bool| {
        tuples(4, 0, 1)
            .into_iter()
            .map(move |all| (format!("{}\n{}\n", spelt(&all[..2]), spelt(&all[2..])), rule(&all)))
    };
    agrees("repeat 2 { s: string(2, \"ab\")\ndistinct text(s) }", rows(|all| all[..2] != all[2..]));
    agrees(
        "repeat 2 { s: string(2, \"ab\") }\nrequire sum(count(s, \"b\")) == 3",
        rows(|all| all.iter().sum::<i32>() == 3),
    );
}

#[test]
fn only_what_is_present_is_taken() {
    for kind in ["set", "multiset"] {
        let input = |all: Vec<i32>| {
            let mut present = Vec::new();
            let is_valid =
                all.chunks(2).all(|query| match (query[0], present.iter().position(|it| *it == query[1])) {
                    (1, at) => {
                        present.push(query[1]);
                        at.is_none() || kind == "multiset"
                    }
                    (2, at) => at.map(|at| present.remove(at)).is_some(),
                    _ => present.len() == query[1] as usize,
                });
            (lines(&all, 2), is_valid)
        };
        let queries = "either { \"1\", x: 1..3\nadd x to s } or { \"2\", take(s) } or { \"3\", len(s)\nrequire len(s) > 0 }";
        agrees(&format!("{kind} s\nrepeat 3 {{ {queries} }}"), tuples(6, 1, 3).into_iter().map(input));
    }
}

#[test]
fn pairs_are_members_and_variables_count() {
    let member = |all: Vec<i32>| {
        (lines(&all, 2), all[..2] != all[2..4] && all[..4].chunks(2).any(|it| *it == all[4..]))
    };
    agrees(
        "set s\nrepeat 2 { u: 1..3, v: 1..3\nadd u, v to s }\nmember(s)",
        tuples(6, 1, 3).into_iter().map(member),
    );
    let stays_up = |all: Vec<i32>| (lines(&all, 1), (1..=4).all(|len| all[..len].iter().sum::<i32>() >= 0));
    let source = "let k = 0\nrepeat 4 { step: -2..2\nupdate k = k + step\nrequire k >= 0 }";
    agrees(source, tuples(4, -2, 2).into_iter().map(stays_up));
}

/// On a grid of three by three, sides meet only at multiples of a sixtieth, so it is enough to walk round them.
fn is_simple(points: &[&[i32]]) -> bool {
    let mut seen = std::collections::HashSet::new();
    (0..points.len()).all(|index| {
        let (from, to) = (points[index], points[(index + 1) % points.len()]);
        (0..120).all(|step| seen.insert([0, 1].map(|axis| from[axis] * 120 + (to[axis] - from[axis]) * step)))
    })
}

#[test]
fn polygons_are_those_whose_outline_never_meets_itself() {
    let inputs = |rule: fn(&[i32]) -> bool| {
        tuples(8, 0, 2).into_iter().map(move |all| {
            let points: Vec<&[i32]> = all.chunks(2).collect();
            let turn = |at: usize| {
                let [a, b, c] = [0, 1, 2].map(|step| points[(at + step) % 4]);
                (b[0] - a[0]) * (c[1] - b[1]) - (b[1] - a[1]) * (c[0] - b[0])
            };
            (lines(&all, 2), rule(&[0, 1, 2, 3].map(turn)) && is_simple(&points))
        })
    };
    agrees("polygon(4, 0..2)", inputs(|_| true));
    agrees("polygon(4, 0..2, convex, clockwise)", inputs(|turns| turns.iter().all(|turn| *turn < 0)));
    agrees("polygon(4, 0..2, counterclockwise)", inputs(|turns| turns.iter().sum::<i32>() > 0));
    let star = b"0 10\n6 -8\n-10 3\n10 3\n-6 -8\n";
    assert!(spec("polygon(5, -10..10, convex)").validate("in", star).is_err());
}

#[test]
fn each_is_generated_large_and_replays_as_it_was_read() {
    let sources = [
        "n: 1..1000\nbrackets(2 * n, \"()\")",
        "n: 3..300\npolygon(n, -1e9..1e9)",
        "n: 3..1000\npolygon(n, -1e9..1e9, convex, counterclockwise)",
        "n: 1..1000\nrepeat n { t: 1..1000, p: 1..n\nsorted t\ndistinct t\ndistinct p }",
        "n: 1..1000\nset s\nrepeat n { either { \"+\", x: 1..1e9\nadd x to s } or { \"-\", take(s) } }",
    ];
    for source in sources {
        let spec = spec(source);
        let size = |index| {
            let input = spec.generate(&mut Rng::new(3, index), Scale::LIMITS).unwrap();
            assert_eq!(
                spec.replay(&spec.read("in", &input).unwrap().choices).unwrap().text,
                input,
                "{source}"
            );
            input.len()
        };
        assert!((0..4).map(size).max() > Some(2000), "{source}");
    }
}

#[test]
fn elements_letters_and_primes_can_be_asked_about() {
    let above = |all: Vec<i32>| (lines(&all, 2), all[0] <= all[2] && all[1] <= all[3] && all[1] == 2);
    let source = "a: list(2, 1..3)\nrequire a[2] == 2\nlist(i in 1..2, a[i]..3)";
    agrees(source, tuples(4, 1, 3).into_iter().map(above));
    let word =
        |all: Vec<i32>| (lines(&all, 4).replace(' ', ""), all.iter().filter(|it| **it > 0).count() == 1);
    agrees("s: string(4, \"012\")\nrequire count(s, \"12\") == 1", tuples(4, 0, 2).into_iter().map(word));
    let prime = |n: i32| (format!("{n}\n"), n > 1 && (2..n).all(|divisor| n % divisor != 0));
    agrees("n: -3..2100\nrequire prime(n)", (-3..=2100).map(prime));
    let large = spec("n: 1..2^64-1\nrequire prime(n)");
    // The first passes the test to the nine smallest prime bases.
    let is_taken = ["3825123056546413051\n", "18446744073709551557\n"]
        .map(|it| large.validate("in", it.as_bytes()).is_ok());
    assert_eq!(is_taken, [false, true]);
}

#[test]
fn a_misplaced_rule_is_pointed_at() {
    let mistakes = [
        ("n: 1..3\ndistinct n", "goes directly inside"),
        ("n: 1..3\nupdate n = 2", "`n` is no variable"),
        ("n: 1..3\ntake(n)", "`n` is no set"),
        ("set s\nadd 1, 2 to s\nremove 1 from s", "has 2 numbers"),
        ("brackets(4, \"()[\")", "in pairs"),
    ];
    for (source, words) in mistakes {
        let error = super::Spec::parse("spec", source).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn each_value_occurs_as_often_as_is_asked() {
    for (least, most) in [(2, 2), (0, 2), (1, 6), (1, 3)] {
        let list = |all: Vec<i32>| {
            let times = |value| all.iter().filter(|it| **it == value).count();
            (lines(&all, 6), (1..=3).all(|value| (least..=most).contains(&times(value))))
        };
        agrees(&format!("list(6, 1..3, each {least}..{most})"), tuples(6, 1, 3).into_iter().map(list));
    }
    let pairs = spec("n: 1..1e5\nlist(2 * n, 1..n, each 2)");
    let input = pairs.generate(&mut Rng::new(1, 0), Scale::LIMITS).unwrap();
    assert!(input.starts_with(b"100000\n") && pairs.validate("", &input).is_ok());
}

#[test]
fn a_column_is_indexed_within_its_loop_and_after_it() {
    let inputs =
        |rule: fn(&[i32]) -> bool| tuples(4, 1, 3).into_iter().map(move |all| (lines(&all, 1), rule(&all)));
    agrees(
        "repeat i in 1..4 { x: 1..3\nrequire i == 1 or x != x[i-1] }",
        inputs(|all| all.windows(2).all(|two| two[0] != two[1])),
    );
    agrees(
        "repeat i in 1..4 { x: 1..3\nrepeat j in 1..i-1 { require x + x[j] != 4 } }",
        inputs(|all| (0..4).all(|i| (0..i).all(|j| all[i] + all[j] != 4))),
    );
    agrees(
        "repeat 2 { size: 1..3 }\nrow: 1..2\n1..size[row]",
        inputs(|all| all[2] < 3 && all[3] <= all[all[2] as usize - 1]),
    );
}

#[test]
fn a_rule_over_all_pairs_gives_fewer_rows_and_no_error() {
    let source = "n: 1..2e5\nrepeat i in 1..n { x: 1..1e18\nrepeat j in 1..i-1 { require x + x[j] != 1 } }";
    let input = spec(source).generate(&mut Rng::new(1, 0), Scale::LIMITS).unwrap();
    assert!((100..3000).contains(&input.split(|&byte| byte == b'\n').count()));
}

#[test]
fn edges_keep_to_a_degree_and_to_rules_on_their_ends() {
    type Rule = fn(&[&[i32]]) -> bool;
    let table: [(&str, Rule); 5] = [
        ("graph(4, 3, loops, multi, degree 2)", |edges| most_ends(edges) <= 2),
        ("graph(4, 3, directed, degree 2)", |edges| {
            most_ends(edges) <= 2
                && (0..3).all(|at| edges[at][0] != edges[at][1] && !edges[..at].contains(&edges[at]))
        }),
        ("tree(4, degree 2)", |edges| is_tree(edges) && most_ends(edges) <= 2),
        ("tree(4, ordered) as u, v { require u != 1 or v != 4 }", |edges| {
            is_tree(edges) && edges.iter().all(|edge| edge[0] < edge[1] && **edge != [1, 4])
        }),
        ("tree(4) as u, v { distinct u }\nrequire sum(v) < 7", |edges| {
            is_tree(edges)
                && (0..3).all(|at| edges[at][0] != edges[(at + 1) % 3][0])
                && edges.iter().map(|edge| edge[1]).sum::<i32>() < 7
        }),
    ];
    fn most_ends(edges: &[&[i32]]) -> usize {
        (1..=4).map(|vertex| edges.concat().iter().filter(|end| **end == vertex).count()).max().unwrap()
    }
    fn is_tree(edges: &[&[i32]]) -> bool {
        let mut reached = vec![1];
        for edge in edges.iter().cycle().take(9) {
            if edge.iter().any(|end| reached.contains(end)) {
                reached.extend(*edge);
            }
        }
        (1..=4).all(|vertex| reached.contains(&vertex))
    }
    for (source, rule) in table {
        let judged = |ends: Vec<i32>| (lines(&ends, 2), rule(&ends.chunks(2).collect::<Vec<_>>()));
        agrees(source, tuples(6, 1, 4).into_iter().map(judged));
    }
    let weighted = |all: Vec<i32>| {
        let is_tree = all[0] != all[1] && all[3] != all[4] && all[0] + all[1] != all[3] + all[4];
        (lines(&all, 3), is_tree && all[2] != all[5])
    };
    agrees("tree(3) { w: 1..3\ndistinct w }", tuples(6, 1, 3).into_iter().map(weighted));
}

#[test]
fn a_large_graph_can_have_nearly_all_the_edges_that_its_degree_allows() {
    let spec =
        spec("graph(3000, 4490, connected, degree 3) as u, v { w: 1..1e9\ndistinct w\nrequire u + v != 3 }");
    for index in 0..4 {
        let input = spec.generate(&mut Rng::new(3, index), Scale::LIMITS).unwrap();
        spec.validate("in", &input).unwrap();
    }
}
