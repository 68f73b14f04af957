//! Statements written in the styles of the judges, and the specs that they must give.

mod answers;
mod bad_input;
mod examples;
mod markup;
mod model;
mod proposed;
mod queries;
mod rules;
mod sections;
mod terms;

use super::{Derived, Obstacle, Statement};
use crate::spec::Spec;

fn derive(text: &str) -> Result<Derived, Obstacle> {
    let statement = Statement::read(text);
    let derived =
        statement.spec(&statement.samples.iter().map(|sample| sample.input.as_str()).collect::<Vec<_>>())?;
    // What `cases infer --save` writes must load as the same spec.
    let saved = Spec::parse(&derived.spec.name, derived.spec.text()).unwrap();
    assert_eq!(format!("{saved:?}"), format!("{:?}", derived.spec));
    Ok(derived)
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
    derived.spec.text().lines().map(str::trim).collect::<Vec<_>>().join("; ")
}

#[track_caller]
fn reads(text: &str, spec: &str) {
    let derived = derive(text).unwrap();
    assert_eq!((flat(&derived).as_str(), &derived.unread[..]), (spec, &[][..]));
}

/// Holds the spec of `text` to inputs that keep its rule, and to inputs that break only that.
#[track_caller]
fn tells_apart(text: &str, valid: &[&str], invalid: &[&str]) {
    let derived = derive(text).unwrap();
    assert_eq!(derived.unread, [""; 0], "{text}");
    allows(&derived, valid, invalid);
}

#[track_caller]
fn allows(derived: &Derived, valid: &[&str], invalid: &[&str]) {
    let spec = &derived.spec;
    for (inputs, is_valid) in [(valid, true), (invalid, false)] {
        for input in inputs {
            assert_eq!(
                spec.validate("", format!("{input}\n").as_bytes()).is_ok(),
                is_valid,
                "{input}: {}",
                derived.spec.text()
            );
        }
    }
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
    reads(&listed("", r"$1 \le N < 10^{100}$", "$N$", "120"), "N: string(1..100, \"0-9\", least 1)");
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
        derived.spec.text().lines().filter(|line| line.starts_with("require")).collect::<Vec<_>>().join("; ")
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
    let spec = &derived.spec;
    let is_valid = |input: &str| spec.validate("", input.as_bytes()).is_ok();
    assert!(is_valid("2\nxb\nax\n") && !is_valid("2\nxx\nax\n") && !is_valid("2\nab\nax\n"));
}

#[test]
fn a_length_that_is_not_stated_stays_that_of_the_samples() {
    let derived = derive(&listed("", "$S$ consists of `a` and `b`.", "$S$", "abb")).unwrap();
    assert_eq!((derived.spec.text(), derived.unread.len()), ("S: string(3, \"ab\")\n", 1));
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
        r"$\mathrm{mex}(N, A_1) = 4$",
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

#[test]
fn inputs_overrule_a_statement_only_if_none_is_its_sample() {
    let statement = Statement::read(&listed("", r"$1 \le N \le 9$", "$N$", "5"));
    assert_eq!(statement.spec(&["50\n"]).unwrap_err(), Obstacle::OtherProblem);
    assert_eq!(statement.spec(&["1 2\n"]).unwrap_err(), Obstacle::Mismatch(0));
    assert_eq!(statement.spec(&["5\n", "50\n"]).unwrap().spec.text(), "N: 1..9\n");
}
