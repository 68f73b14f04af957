//! Statements whose layout only the samples show, and fields that only they bound.

use super::*;

const RUSSIAN: &str = "## Условие\n\nНайдите $x$ для каждого из отрезков.\n\n## Входные данные\n\n\
    В первой строке даны $n$ и $q$ ($1 \\le n \\le 1000$, $1 \\le q \\le 50$).\n\n\
    Во второй строке даны $a_1, \\ldots, a_n$ ($0 \\le a_i \\le 99$).\n\n\
    Каждая из следующих $q$ строк содержит $l$ и $r$ ($1 \\le l \\le r \\le n$).\n";

const SPANISH: &str = "Entrada\n\nLa primera línea contiene $t$ ($1 \\le t \\le 20$).\n\n\
    Cada caso tiene una línea con $n$ ($2 \\le n \\le 500$), y luego $n - 1$ líneas con las aristas del árbol.\n";

#[test]
fn a_language_with_no_table_gets_the_bounds_in_its_formulas() {
    let derived = Statement::read(RUSSIAN).spec(&["4 3\n7 0 7 5\n1 4\n2 2\n1 4\n"]).unwrap();
    assert_eq!(flat(&derived), "n: 1..1000, q: 1..50; a: list(n, 0..99); repeat q {; l: 1..n, r: l..n; }");
    assert!(derived.unread[0].contains("guessed from the samples"));
    assert_eq!(derived.unread.iter().filter(|line| line.contains("строк")).count(), 3);

    let derived = Statement::read(SPANISH).spec(&["2\n4\n1 2\n3 1\n3 4\n3\n3 2\n2 1\n"]).unwrap();
    assert_eq!(flat(&derived), "cases t: 1..20 {; n: 2..500; tree(n); }");
}

#[test]
fn a_guessed_layout_needs_a_stated_bound_that_the_samples_keep() {
    let unbounded = Statement::read("## Entrada\n\nUna línea con $n$, y otra con $n$ números.\n");
    assert_eq!(unbounded.spec(&["2\n5 6\n"]).err(), Some(Obstacle::NoInputSection));
    let bounded = Statement::read("## Entrada\n\nUna línea con $n$ ($1 \\le n \\le 9$).\n");
    assert_eq!(bounded.spec(&["70\n"]).err(), Some(Obstacle::NoInputSection));
}

#[test]
fn what_a_statement_leaves_open_keeps_what_the_samples_share() {
    for (format, sample, valid, invalid) in [
        ("$N$ / $A_1$ $\\ldots$ $A_N$", "4\n2 4 1 3", "6\n6 5 4 3 2 1", "3\n1 1 2"),
        (
            "$N$ / $u_1$ $v_1$ / $\\vdots$ / $u_{N-1}$ $v_{N-1}$",
            "4\n1 2\n3 1\n3 4",
            "2\n2 1",
            "4\n1 2\n2 3\n3 1",
        ),
        (
            "$N$ $Q$ / $l_1$ $r_1$ / $\\vdots$ / $l_Q$ $r_Q$",
            "5 3\n1 4\n3 3\n3 3",
            "9 2\n7 9\n1 1",
            "3 2\n1 4\n1 1",
        ),
        ("$N$ / $S$", "4\nabba", "6\nababab", "3\nabab"),
    ] {
        let derived = derive(&listed("", r"$2 \le N \le 9$", format, sample)).unwrap();
        assert!(derived.unread.iter().any(|line| line.ends_with("the spec follows the samples")), "{format}");
        allows(&derived, &[valid], &[invalid]);
    }
}

#[test]
fn each_kind_of_query_keeps_what_its_rows_share() {
    let rules = r"$2 \le N, Q \le 9$ | $1 \le t_i \le 2$ | $1 \le x_i \le N$ | $1 \le y_i \le 99$ | The rest is secret.";
    let format = r"$N$ $Q$ / $t_1$ $x_1$ $y_1$ / $\vdots$ / $t_Q$ $x_Q$ $y_Q$";
    let derived = derive(&listed("", rules, format, "5 4\n1 2 70\n2 1 5\n1 4 1\n2 3 3")).unwrap();
    allows(&derived, &["3 2\n1 3 99\n2 1 3"], &["3 2\n1 1 1\n2 1 4", "3 2\n1 1 1\n2 3 1"]);
}
