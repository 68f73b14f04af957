use std::time::Duration;

use proptest::prelude::*;

use super::{Derived, Obstacle, Statement};
use crate::units::Bytes;

fn derive(text: &str) -> Result<Derived, Obstacle> {
    let statement = Statement::read(text);
    statement.spec(&statement.samples.iter().map(|sample| sample.input.as_str()).collect::<Vec<_>>())
}

/// In AtCoder's style. `|` parts the constraints, and ` / ` the lines of the format.
fn listed(story: &str, constraints: &str, format: &str, sample: &str) -> String {
    let constraints: String = constraints.split(" | ").map(|item| format!("- {item}\n")).collect();
    let blocks = format.split(" // ").map(|block| format!("```\n{}\n```\n\n", block.replace(" / ", "\n")));
    let format: String = blocks.collect();
    format!(
        "## Problem Statement\n\n{story}\n\n## Constraints\n\n{constraints}\n## Input\n\n{format}\
         ## Output\n\nPrint it.\n\n## Sample Input 1\n\n```\n{sample}\n```\n"
    )
}

fn told(input: &str, sample: &str) -> String {
    format!("## Input\n\n{input}\n\n## Output\n\nPrint it.\n\n## Sample Input 1\n\n```\n{sample}\n```\n")
}

/// The spec on one line, with `;` for each line break.
fn flat(derived: &Derived) -> String {
    derived.text.lines().map(str::trim).collect::<Vec<_>>().join("; ")
}

#[track_caller]
fn reads(text: &str, spec: &str) {
    let derived = derive(text).unwrap();
    assert_eq!((flat(&derived).as_str(), &derived.unread[..]), (spec, &[][..]));
}

const LIST: &str = r"$N$ / $A_1$ $A_2$ $\ldots$ $A_N$";
const EDGES: &str = r"$N$ $M$ / $u_1$ $v_1$ / $\vdots$ / $u_M$ $v_M$";
const GRID: &str = r"$H$ $W$ / $S_{1,1}S_{1,2}\dots S_{1,W}$ / $\vdots$ / $S_{H,1}S_{H,2}\dots S_{H,W}$";

#[test]
fn chains_bound_every_field_in_them() {
    let text = listed("", r"$1 \le l < r \le N \le 2 \times 10^5$", "$N$ $l$ $r$", "5 2 3");
    reads(&text, "N: 2..2e5, l: 1..N-1, r: l+1..N");
    let text = listed("", r"$|x|, |y| \leq 1\,000$ | $x \neq y$ | $x + y$ is odd.", "$x$ $y$", "-1 2");
    reads(&text, "x: -1000..1000, y: -1000..1000; require x != y; require (x+y)%2 == 1");
}

#[test]
fn lists_keep_their_order_and_distinctness() {
    for (rule, list) in [
        (r"$1 \le A_1 < A_2 < \dots < A_N \le 99$", "list(N, 1..99, sorted, distinct)"),
        (r"$1 \le A_i \le 99$ | $A_i \neq A_j$ if $i \neq j$.", "list(N, 1..99, distinct)"),
        (r"$(A_1, \ldots, A_N)$ is a permutation of $(1, 2, \ldots, N)$.", "permutation(N)"),
        (r"$1 \le A_i \le i$ $(1 \le i \le N)$", "list(i in 1..N, 1..i)"),
        (r"$A_i$ is an integer between $1$ and $10^9$, inclusive.", "list(N, 1..1e9)"),
    ] {
        reads(
            &listed("", &format!(r"$1 \le N \le 9$ | {rule}"), LIST, "3\n1 2 3"),
            &format!("N: 1..9; A: {list}"),
        );
    }
}

#[test]
fn graphs_take_their_shape_from_the_constraints_or_the_story() {
    let bounds = r"$2 \le N \le 9$ | $1 \le M \le 20$ | $1 \le u_i, v_i \le N$";
    let text =
        listed("", &format!("{bounds} | The given graph is simple and connected."), EDGES, "3 2\n1 2\n3 2");
    reads(&text, "N: 2..9, M: 1..20; graph(N, M, connected)");
    let text = listed("You are given a simple directed graph.", bounds, EDGES, "2 2\n1 2\n2 1");
    reads(&text, "N: 2..9, M: 1..20; graph(N, M, directed)");
    let format = r"$N$ / $a_1$ $b_1$ $w_1$ / : / $a_{N-1}$ $b_{N-1}$ $w_{N-1}$";
    let bounds = r"$2 \le N \le 9$ | $1 \le a_i < b_i \le N$ | $0 \le w_i \le 5$";
    reads(&listed("We have a tree.", bounds, format, "2\n1 2 0"), "N: 2..9; tree(N, ordered) { w: 0..5 }");
}

#[test]
fn words_and_grids_have_alphabets_lengths_and_single_letters() {
    let rule =
        "$S$ is a string of length between $2$ and $50$ consisting of lowercase English letters and `?`.";
    reads(&listed("", rule, "$S$", "a?"), "S: string(2..50, \"?a-z\")");
    let bounds = r"$1 \le H, W \le 9$ | $S_{i,j}$ is `.`, `#` or `S`.";
    let text = listed("", &format!("{bounds} | There is exactly one `S`."), GRID, "2 2\n.#\nS.");
    reads(&text, "H: 1..9, W: 1..9; grid(H, W, \"#.\", once \"S\")");
    let text = listed("", &format!("{bounds} | $S_{{1,1}}$ is `.`."), GRID, "2 2\n.#\nS.");
    reads(
        &text,
        "H: 1..9, W: 1..9; repeat i in 1..H {; S: string(W, \"#.S\"); require i != 1 or S[1] == \".\"; }",
    );
    reads(
        &listed("", r"$1 \le N < 10^{100}$", "$N$", "120"),
        "N: string(1..100, \"0-9\"); require N[1] != \"0\"",
    );
}

#[test]
fn decimals_have_their_stated_digits() {
    let text =
        listed("", r"$0 < X \le 10$ | $X$ has at most three digits after the decimal point.", "$X$", "2.5");
    reads(&text, "X: real(0.001..10, 3)");
}

#[test]
fn tests_and_kinds_of_query_are_drawn_in_later_blocks() {
    let format = format!(r"$T$ / $\mathrm{{case}}_1$ / $\vdots$ / $\mathrm{{case}}_T$ // {LIST}");
    let rules = r"$1 \le T, N, A_i \le 50$ | The sum of $N$ over all test cases is at most $100$.";
    reads(
        &listed("", rules, &format, "1\n1\n7"),
        "cases T: 1..50 {; N: 1..50; A: list(N, 1..50); }; require sum(N) <= 100",
    );
    let format = r"$Q$ / $\text{query}_1$ / $\vdots$ / $\text{query}_Q$ // $1$ $x$ // $2$ $x$";
    let rules = r"$1 \le Q \le 9$ | For a query of the first kind, $0 \le x \le 5$. | In a query of type $2$, $6 \le x \le 7$.";
    reads(
        &listed("", rules, format, "2\n1 0\n2 7"),
        "Q: 1..9; repeat Q {; either {; \"1\", x: 0..5; } or {; \"2\", x: 6..7; }; }",
    );
}

#[test]
fn a_bound_may_depend_on_a_kind_or_on_the_place_in_a_matrix() {
    let rules = r"$1 \le Q \le 9$ | $t_i$ is $1$ or $2$. | If $t_i = 1$, $1 \le x_i \le 50$. | If $t_i = 2$, $x_i = 0$.";
    let derived = derive(&listed("", rules, r"$Q$ / $t_1$ $x_1$ / : / $t_Q$ $x_Q$", "2\n1 7\n2 0")).unwrap();
    assert!(
        derived.unread.is_empty() && flat(&derived).contains("x: if(t == 1, 1, 0)..if(t == 1, 50, 0)"),
        "{derived:?}"
    );
    let rules =
        r"$2 \le N \le 9$ | $1 \le D_{i,j} \le 99$ if $i \neq j$. | $D_{i,i} = 0$ | $D_{i,j} = D_{j,i}$";
    let format = r"$N$ / $D_{1,1}$ $\dots$ $D_{1,N}$ / : / $D_{N,1}$ $\dots$ $D_{N,N}$";
    let derived = derive(&listed("", rules, format, "2\n0 4\n4 0")).unwrap();
    let row = "list(j in 1..N, if(i != j, 1, 0)..if(i != j, 99, 0), symmetric)";
    assert!(derived.unread.is_empty() && flat(&derived).contains(row), "{derived:?}");
}

#[test]
fn letters_are_counted_in_lists_and_in_total() {
    let spec = |rule: &str, format: &str, sample: &str| {
        let rules =
            format!("Each of $S$ and $T$ is a string of length $5$ consisting of `a`, `b` and `c`. | {rule}");
        let derived = derive(&listed("", &rules, format, sample)).unwrap();
        assert_eq!(derived.unread, [""; 0], "{rule}");
        derived.text.lines().filter(|line| line.starts_with("require")).collect::<Vec<_>>().join("; ")
    };
    assert_eq!(
        spec(
            "$S$ is a string that contains exactly two `a`'s and `b`'s, and at most one `c`.",
            "$S$ / $T$",
            "abcab\naaaaa"
        ),
        r#"require count(S, "a") == 2; require count(S, "b") == 2; require count(S, "c") <= 1"#
    );
    assert_eq!(
        spec("$S$ and $T$ have three or more `c`s in total.", "$S$ / $T$", "abcab\nccaaa"),
        r#"require 3 <= count(S, "c")+count(T, "c")"#
    );
}

#[test]
fn the_diagonal_of_a_grid_may_have_a_letter_of_its_own() {
    let rules = r"$2 \le N \le 9$ | $G_{i,i}$ is `x`. | $G_{i,j}$ is `a` or `b` for $i \neq j$.";
    let format = r"$N$ / $G_{1,1}G_{1,2}\dots G_{1,N}$ / $\vdots$ / $G_{N,1}G_{N,2}\dots G_{N,N}$";
    let derived = derive(&listed("", rules, format, "2\nxa\nbx")).unwrap();
    assert_eq!(derived.unread, [""; 0]);
    let spec = crate::spec::Spec::parse("", &derived.text).unwrap();
    let is_valid = |input: &str| spec.validate("", input.as_bytes()).is_ok();
    assert!(is_valid("2\nxb\nax\n") && !is_valid("2\nxx\nax\n") && !is_valid("2\nab\nax\n"));
}

#[test]
fn a_length_that_is_not_stated_stays_that_of_the_samples() {
    let derived = derive(&listed("", "$S$ consists of `a` and `b`.", "$S$", "abb")).unwrap();
    assert_eq!((derived.text.as_str(), derived.unread.len()), ("S: string(3, \"ab\")\n", 1));
}

#[test]
fn rows_may_have_rows_of_their_own() {
    let pass =
        |i: &str| format!("$K_{i}$ / $a_{{{i},1}}$ $b_{{{i},1}}$ / : / $a_{{{i},K_{i}}}$ $b_{{{i},K_{i}}}$");
    let rules = r"$1 \le N, K_i \le 9$ | $1 \le a_{i,j} \le N$ | $0 \le b_{i,j} \le 1$";
    reads(
        &listed("", rules, &format!("$N$ / {} / : / {}", pass("1"), pass("N")), "2\n1\n2 0\n2\n1 1\n2 1"),
        "N: 1..9; repeat N {; K: 1..9; repeat K {; a: 1..N, b: 0..1; }; }",
    );
}

#[test]
fn a_rule_is_read_in_its_usual_phrasings() {
    for (rules, format, sample, spec) in [
        (
            "$S$ is a string with two characters consisting of `a` and `b`. | $S$ has no repeated letters.",
            "$S$",
            "ba",
            "S: string(2, \"ab\", distinct)",
        ),
        ("$S$ is a permutation of `stop`.", "$S$", "pots", "S: string(4, \"opst\", distinct)"),
        (r"$1 \le N < 10^9$ | None of the digits of $N$ is $0$.", "$N$", "35", "N: string(1..9, \"1-9\")"),
        ("$|S| = 3$ | $S$ consists of digits `2` and `7`.", "$S$", "272", "S: string(3, \"27\")"),
        (
            r"$1 \le a, b \le 9$ | $a$ and $b$ are coprime.",
            "$a$ $b$",
            "4 9",
            "a: 1..9, b: 1..9; require gcd(a, b) == 1",
        ),
        (
            "All values are integers between $1$ and $5$. | $a$ divides $b$.",
            "$a$ $b$",
            "2 4",
            "a: 1..5, b: 1..5; require b%a == 0",
        ),
        (
            "$|S| = 4$ | No characters except `L` and `R` occur in $S$. | $S$ has at least $2$ `L`'s.",
            "$S$",
            "LRLL",
            "S: string(4, \"LR\"); require 2 <= count(S, \"L\")",
        ),
        (
            r"$1 \le N, a_i, b_i \le 9$ | $a_i \neq b_j$ for all $i$ and $j$.",
            r"$N$ / $a_1$ / : / $a_N$ / $b_1$ / : / $b_N$",
            "1\n2\n3",
            "set seen_1; N: 1..9; repeat N {; a: 1..9; add a to seen_1; }; repeat N {; b: 1..9; add b to seen_1; }",
        ),
    ] {
        reads(&listed("", rules, format, sample), spec);
    }
}

/// Holds the spec of `text` to inputs that keep its rule, and to inputs that break only that.
#[track_caller]
fn tells_apart(text: &str, valid: &[&str], invalid: &[&str]) {
    let derived = derive(text).unwrap();
    assert_eq!(derived.unread, [""; 0], "{text}");
    let spec = crate::spec::Spec::parse("", &derived.text).unwrap();
    for (inputs, is_valid) in [(valid, true), (invalid, false)] {
        for input in inputs {
            assert_eq!(
                spec.validate("", format!("{input}\n").as_bytes()).is_ok(),
                is_valid,
                "{input}: {}",
                derived.text
            );
        }
    }
}

#[test]
fn a_rule_may_see_neighbours_pairs_or_three_points() {
    let list = |rule: &str| listed("", &format!(r"$1 \le N, A_i \le 9$ | {rule}"), LIST, "3\n1 2 4");
    tells_apart(&list("$A_{i+1}$ is a multiple of $A_i$."), &["1\n7", "3\n3 3 9"], &["3\n2 4 6", "2\n4 2"]);
    tells_apart(&list(r"$|A_i - A_{i-1}| \le 2$"), &["3\n5 3 1"], &["3\n5 3 6", "3\n9 3 3"]);
    tells_apart(&list(r"$A_i + A_j \neq 8$ for all $i \neq j$."), &["2\n4 5"], &["3\n3 1 5"]);
    let rows = |rule: &str| {
        listed("", &format!(r"$1 \le N, M, u_i, v_i \le 9$ | {rule}"), EDGES, "3 3\n1 2\n3 5\n7 7")
    };
    let apart = rows(r"$[u_i, v_i]$ and $[u_j, v_j]$ do not intersect if $i \neq j$.");
    tells_apart(&apart, &["1 2\n5 6\n1 4"], &["1 3\n5 6\n8 8\n1 5"]);
    let points = rows("No three points are collinear.");
    tells_apart(&points, &["1 3\n1 1\n2 2\n3 4"], &["1 4\n1 1\n2 7\n2 2\n5 5"]);
}

#[test]
fn a_convex_hull_in_the_story_does_not_stand_in_for_a_rule_on_points() {
    let rules = r"$1 \le N, M \le 9$ | $0 \le |u_i|, |v_i| \le 9$ | No three points lie on the same line.";
    let text = listed("Draw a convex polygon.", rules, EDGES, "1 4\n0 0\n9 0\n0 9\n1 2");
    tells_apart(&text, &["1 4\n0 0\n9 0\n0 9\n2 1"], &["1 3\n0 0\n1 0\n2 0"]);
}

#[test]
fn values_occur_as_often_as_is_stated() {
    let format = r"$N$ / $A_1$ $\ldots$ $A_{2N}$";
    let text = |rule: &str| listed("", &format!(r"$1 \le N \le 9$ | {rule}"), format, "2\n1 2 2 1");
    reads(
        &text(r"Each of $1, 2, \dots, N$ appears exactly twice in $A$."),
        "N: 1..9; A: list(2*N, 1..N, each 2)",
    );
    let covers = text("Every integer between $1$ and $N$, inclusive, occurs at least once in $A$.");
    tells_apart(&covers, &["2\n1 1 1 2"], &["2\n2 2 2 2"]);
}

#[test]
fn letters_are_held_to_their_places() {
    let word = |rules: &str, sample| listed("", rules, "$S$", sample);
    let sum = word(
        "$|S| = 3$ | The first and third characters are digits. | The $2$-nd character of $S$ is `+`.",
        "1+2",
    );
    tells_apart(&sum, &["0+9"], &["+12", "123", "1++"]);
    let name = r"$1 \le |S| \le 9$ | The first letter of $S$ is uppercase. | The other letters of $S$ are lowercase.";
    tells_apart(&word(name, "Abc"), &["Z", "Zz"], &["z", "ZzZ"]);
    let letters = r"$1 \le |S| \le 9$ | $S$ consists of lowercase and uppercase English letters.";
    tells_apart(
        &word(&format!("{letters} | $S$ ends with `s` or `ed`."), "cats"),
        &["s", "ed"],
        &["d", "sad"],
    );
    tells_apart(
        &word(&format!("{letters} | $S$ has exactly one uppercase letter."), "aB"),
        &["Q"],
        &["q", "QQ"],
    );
    let cells = r"$1 \le H, W \le 9$ | $S_{i,j}$ is `.` or `#`.";
    let story = "A cell is a wall if $S_{i,j}$ is `#`, and empty if it is `.`.";
    let grid = |rule: &str| listed(story, &format!("{cells} | {rule}"), GRID, "2 2\n..\n#.");
    tells_apart(&grid("$S_{1,j}$ is `.`."), &["2 1\n.\n#"], &["2 2\n.#\n.."]);
    tells_apart(&grid("There is at least one empty cell."), &["1 1\n."], &["1 2\n##"]);
    let rules = r"$1 \le N \le 9$ | $S_i$ is a string of length $N$ consisting of `o` and `x`. | The $i$-th character of $S_i$ is `x`.";
    tells_apart(&listed("", rules, "$N$ / $S_1$ / : / $S_N$", "2\nxo\nox"), &["2\nxx\nox"], &["2\nxo\nxo"]);
}

#[test]
fn a_query_is_bounded_by_an_earlier_row_or_by_the_other_queries() {
    let format = r"$N$ $Q$ / $L_1$ / : / $L_N$ / $s_1$ $t_1$ / : / $s_Q$ $t_Q$";
    let text = |rule: &str| {
        let rules =
            format!(r"$1 \le N, Q, L_i \le 9$ | $1 \le s_k \le N$ | $1 \le t_k \le L_{{s_k}}$ | {rule}");
        listed("", &rules, format, "2 1\n1\n3\n2 3")
    };
    let distinct = text("The queries are distinct.");
    tells_apart(&distinct, &["2 2\n1\n3\n2 3\n1 1"], &["2 1\n1\n3\n1 2", "1 2\n3\n1 2\n1 2"]);
    tells_apart(&text("There is at least one query of type $2$."), &["2 1\n1\n3\n2 1"], &["2 1\n1\n3\n1 1"]);
}

#[test]
fn rules_are_read_with_square_brackets_a_fixed_point_or_two_sets_of_indices() {
    reads(&listed("", r"$1 \le N \le 9$ | $0 \le A[i] \le N$", LIST, "1\n0"), "N: 1..9; A: list(N, 0..N)");
    let rules = r"$0 \le N, M, u_i, v_i \le 9$ | $(0, 0)$ and $(u_i, v_i)$ are distinct.";
    tells_apart(&listed("", rules, EDGES, "1 1\n0 1"), &["1 2\n1 0\n0 1"], &["1 1\n0 0", "1 2\n1 1\n1 1"]);
    let format = r"$N$ / $D_{1,1}$ $\dots$ $D_{1,N}$ / : / $D_{N,1}$ $\dots$ $D_{N,N}$";
    let rules = r"$1 \le N \le 9$ | $1 \le D_{i,j} \le 5 (i \neq j), D_{i,j} = 0 (i = j)$";
    tells_apart(&listed("", rules, format, "2\n0 1\n2 0"), &["1\n0"], &["1\n1", "2\n0 0\n1 0"]);
    reads(&listed("", "$s_i$ is `0` or `1`.", "$s_1$ $s_2$ $s_3$", "010"), "s: string(3, \"01\")");
}

#[test]
fn a_heading_that_comes_twice_stands_for_the_one_that_is_missing() {
    let text = listed("Add.", r"$1 \le N \le 9$", "$N$", "5");
    reads(&text.replace("## Input\n", "## Constraints\n"), "N: 1..9");
    reads(&text.replace("## Constraints\n", "## Problem Statement\n"), "N: 1..9");
}

#[test]
fn prose_gives_the_layout_and_the_bounds() {
    let input = r"The first line contains $t$ ($1 \le t \le 99$) — the number of test cases. The first line of each test
        case contains two integers $n$ and $m$ ($2 \le n \le 50$; $0 \le m \le 9$). The second line contains $n$ distinct
        integers $a_1, \ldots, a_n$ ($1 \le a_i \le 10^9$). Each of the next $m$ lines contains two integers $l$ and $r$
        ($1 \le l \le r \le n$). It is guaranteed that the sum of $n$ over all test cases doesn't exceed $500$.";
    let spec = "cases t: 1..99 {; n: 2..50, m: 0..9; a: list(n, 1..1e9, distinct); repeat m {; l: 1..n, r: l..n; }; }; \
                require sum(n) <= 500";
    reads(&told(input, "1\n2 1\n5 4\n1 2"), spec);
    let input = r"Each test case consists of one line with an integer $n$ ($1 \le n \le 30$). The input ends with a line
        that holds `0`.";
    reads(&told(input, "4\n2\n0"), "cases until \"0\" {; n: 1..30; }");
}

#[test]
fn a_rule_that_is_not_wholly_understood_is_unread() {
    let unread = |story: &str, rule: &str| {
        let rules = format!(r"$1 \le N, A_i \le 9$ | {rule}");
        derive(&listed(story, &rules, LIST, "2\n4 2")).unwrap().unread
    };
    let integers = "All values are integers.";
    assert_eq!(unread("", integers), [""; 0]);
    for rule in [
        "The answer is unique.",
        "$A_i$ is an even number that is no square.",
        "Some $A_i$ is even.",
        r"$\mathrm{lcm}(N, A_1) = 4$",
    ] {
        assert_eq!(unread("", rule).len(), 1, "{rule}");
    }
    assert_eq!(
        unread("Pair them. It is guaranteed that a pairing exists.", integers),
        ["It is guaranteed that a pairing exists."]
    );
    assert_eq!(unread("", r"$A_i \le 3$"), ["A_i ≤ 3 (as it was read, a sample breaks it)"]);
    let missing = derive(&listed("", r"$1 \le N \le 9$ | $0 \le A_i$", LIST, "2\n4 2")).unwrap().unread;
    assert_eq!(missing, ["no upper bound was found for A_i; the spec follows the samples"]);
    let input = r"The first line has $n$ ($1 \le n \le 9$), a power of two. The wall never falls.";
    assert_eq!(derive(&told(input, "4")).unwrap().unread.len(), 2);
}

const PAGE: &str = r#"<!DOCTYPE html><html><head><title>Input</title><script>let a = "<h3>Input</h3>";</script></head><body>
<p>Time Limit: 2 sec / Memory Limit: 1024 MB</p>
<span class="lang-ja"><h3>入力</h3><pre>X</pre></span><span class="lang-en">
<h3>Constraints</h3><ul><li><var>1 &lt; N \leq 10^5</var><li><var><span class="katex"><span class="katex-mathml"><math><semantics>
<mi>A</mi><annotation encoding="application/x-tex">0 \le A_i \le N</annotation></semantics></math></span><span
class="katex-html">0≤Ai≤N</span></span></var></ul>
<h3>Input</h3><pre><var>N</var>
<var>A_1</var> <var>\ldots</var> <var>A_N</var>
</pre><h3>Output</h3><p>An absolute or relative error of at most <var>10^{-6}</var> is accepted.</p>
<h3>Sample Input 1 <span class="btn btn-copy">Copy</span></h3><pre>2
0 2
</pre><h3>Sample Output 1</h3><pre>1.0</pre></span></body></html>"#;

const OLD_PAGE: &str = r#"<div class="header"><div><div>time limit per test</div>2 seconds</div><div><div>memory limit per
test</div>1024 megabytes</div><div><div>input</div>standard input</div><div><div>output</div>standard output</div></div>
<div><p>Average them.</p></div><div class="section-title">Input</div><p>The first line contains <span class="tex-span"><i>N</i></span>
(<span class="tex-span">2&thinsp;≤&thinsp;<i>N</i> ≤ 10<sup>5</sup></span>). The next line contains $$$N$$$ integers
<span class="tex-span"><i>A</i><sub><i>i</i></sub></span> ($$$0 \le A_i \le N$$$).</p><div class="section-title">Output</div><p>The
absolute error must not exceed $$$10^{-6}$$$.</p><div class="section-title">Example</div><div class="title">Input<div
class="input-output-copier">Copy</div></div><pre><div>2</div><div>0 2</div></pre><div class="title">Output</div><pre>1.0<br></pre>"#;

const LATEX: &str = r"\begin{problem}{Mean}{standard input}{standard output}{2 seconds}{1024 megabytes}
Average them. % A comment: it is guaranteed to be ignored.
\InputFile
The first line contains an integer $2 \le N \le 100\,000$, the number of values. The second line
contains $N$ integers $A_1, \dots, A_N$ ($0 \le A_i \le N$).
\OutputFile
Print the mean, with an absolute error of at most $10^{-6}$.
\Examples
\exmp{2
0 2
}{1.0
}
\end{problem}";

const PASTED: &str = "Time Limit: 2 sec / Memory Limit: 1024 MB\n\nProblem Statement\nAverage them.\n\nConstraints\n\
    2≤N≤10 \n5\n \n0≤A \ni\n\u{200b}\n ≤N\nAll input values are integers.\nInput\n\
    The input is given in the following format:\n\nN\nA \n1\n\u{200b}\n  … A \nN\n\u{200b}\n \nOutput\n\
    The absolute error may be at most 10 \n−6\n .\n\nSample Input 1\nCopy\n2\n0 2\nSample Output 1\nCopy\n1.0\n";

const TYPED: &str = "time limit per test2 seconds\nmemory limit per test1024 megabytes\nAverage them.\n\nInput\n\
    The first line contains an integer N (2 <= N <= 100,000).\nThe second line contains N integers A1, A2, ..., AN \
    (0 <= Ai <= N).\n\nOutput\nPrint the mean with an absolute error of at most 1e-6.\n\nExample\ninputCopy\n2\n0 2\noutputCopy\n1.0\n";

#[test]
fn every_markup_gives_the_same_spec_samples_and_limits() {
    for text in [PAGE, OLD_PAGE, LATEX, PASTED, TYPED] {
        let (statement, derived) = (Statement::read(text), derive(text));
        let derived = derived.unwrap_or_else(|why| panic!("{why:?}: {text}"));
        assert_eq!(
            (flat(&derived).as_str(), derived.unread),
            ("N: 2..1e5; A: list(N, 0..N)", vec![]),
            "{text}"
        );
        assert_eq!(
            (statement.samples[0].input.as_str(), statement.samples[0].answer.as_deref()),
            ("2\n0 2\n", Some("1.0\n"))
        );
        let terms = (statement.time, statement.memory, statement.tolerance, statement.any_answer);
        assert_eq!(
            terms,
            (Some(Duration::from_secs(2)), Some(Bytes::mib(1024)), Some(1e-6), false),
            "{text}"
        );
    }
}

#[test]
fn a_power_that_was_flattened_by_copying_is_not_trusted() {
    let derived = derive("Input\nThe only line contains n (1 ≤ n ≤ 109).\nSample Input\n5\n").unwrap();
    assert_eq!(derived.unread, ["1 ≤ n ≤ 109 (109 may be a power of ten that copying has flattened)"]);
}

#[test]
fn print_any_is_told_from_other_uses_of_any() {
    for (output, any) in [
        ("If there are several answers, print any of them.", true),
        ("Any such sequence will be accepted.", true),
        ("Print the edges in any order.", true),
        ("Print the longest distance between any two cities.", false),
    ] {
        assert_eq!(Statement::read(&format!("## Output\n\n{output}")).any_answer, any, "{output}");
    }
}

#[test]
fn inputs_overrule_a_statement_only_if_none_is_its_sample() {
    let statement = Statement::read(&listed("", r"$1 \le N \le 9$", "$N$", "5"));
    assert_eq!(statement.spec(&["50\n"]).unwrap_err(), Obstacle::OtherProblem);
    assert_eq!(statement.spec(&["1 2\n"]).unwrap_err(), Obstacle::Mismatch(0));
    assert_eq!(statement.spec(&["5\n", "50\n"]).unwrap().text, "N: 1..9\n");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), cases: 200, ..ProptestConfig::default() })]
    #[test]
    fn a_damaged_statement_gives_a_spec_that_reads_its_samples_or_none(
        which in 0..5usize, start in 0..700usize, len in 0..12usize, put in "[$_^{}()|<=,.…a1 \n]{0,3}",
    ) {
        let letters: Vec<char> = [PAGE, OLD_PAGE, LATEX, PASTED, TYPED][which].chars().collect();
        let start = start % letters.len();
        let text: String = letters[..start].iter().copied().chain(put.chars()).chain(letters.iter().copied().skip(start + len)).collect();
        if let Ok(derived) = Statement::read(&text).spec(&["2\n0 2\n"]) {
            prop_assert!(crate::spec::Spec::parse("", &derived.text).unwrap().validate("", b"2\n0 2\n").is_ok());
        }
    }
}
