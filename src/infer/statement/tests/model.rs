//! What formulas and samples give, whatever the wording.

use super::*;

const ROWS: &str = r"$N$ / $L_1$ $R_1$ / $\vdots$ / $L_N$ $R_N$";
const MATRIX: &str = r"$H$ $W$ / $A_{1,1}$ $\dots$ $A_{1,W}$ / $\vdots$ / $A_{H,1}$ $\dots$ $A_{H,W}$";

#[test]
fn a_range_is_read_in_each_notation() {
    for (rule, list) in [
        (r"$A_i \in [0, N)$", "list(N, 0..N-1)"),
        (r"$0 \le A_{1 \sim N} \le 1e9$", "list(N, 0..1e9)"),
        (r"$0 ＜ a[i] ＜＝ {10}^5$", "list(N, 1..1e5)"),
        (r"$\boldsymbol{1} \le Ai \le 100'000$", "list(N, 1..1e5)"),
        (r"$1 \le A_i \le \lceil \frac{n}2 \rceil + 1$", "list(N, 1..(N-1)/2+2)"),
        (r"$9 \ge A_1 > A_2 > \dots > A_N \ge 0$", "list(N, 0..9, falling, distinct)"),
        (r"$1 \le A_i \le 9, A_i \ge A_{i+1}$", "list(N, 1..9, falling)"),
        (r"$A_i \le 50$", "list(N, 1..50)"),
    ] {
        let text = listed("", &format!(r"$1 \le N \le 9$ | {rule}"), LIST, "3\n2 1 0");
        let text = if list.contains("1..") { text.replace("2 1 0", "3 2 1") } else { text };
        reads(&text, &format!("N: 1..9; A: {list}"));
    }
    reads(&listed("", r"$1 \le u \ne v \le 9$", "$u$ $v$", "2 1"), "u: 1..9, v: 1..9; require u != v");
}

#[test]
fn a_missing_lower_bound_is_listed_only_if_a_sample_is_negative() {
    reads(&listed("", r"$N \le 9$", "$N$", "0"), "N: 0..9");
    assert_eq!(derive(&listed("", r"$N \le 9$", "$N$", "-1")).unwrap().unread.len(), 1);
}

#[test]
fn long_numbers_keep_their_order_and_their_lower_bound() {
    let text = listed("", r"$2 \le L \le R < 2^{200}$", "$L$ $R$", "5 120");
    let [fits, exceeds] = [60, 61].map(|digits| format!("2 {}", "9".repeat(digits)));
    tells_apart(&text, &["2 2", "99 100", &fits], &["1 5", "21 12", "02 5", "100 99", &exceeds]);
}

#[test]
fn blank_lines_are_where_the_samples_always_have_them() {
    let rules = r"$1 \le N, L_i, R_i \le 9$";
    for (sample, rows) in [
        ("2\n1 2\n\n3 4", "separated repeat N {; L: 1..9, R: 1..9; }"),
        ("2\n\n1 2\n\n3 4", "repeat N {; \"\"; L: 1..9, R: 1..9; }"),
        ("2\n\n1 2\n3 4", "\"\"; repeat N {; L: 1..9, R: 1..9; }"),
    ] {
        reads(&listed("", rules, ROWS, sample), &format!("N: 1..9; {rows}"));
    }
}

#[test]
fn a_time_in_the_samples_is_generated_as_one() {
    allows(&derive(&listed("", "", "$T$", "07:45")).unwrap(), &["23:59"], &["24:00", "7:45"]);
}

#[test]
fn a_list_is_bounded_by_a_later_field() {
    let text = listed("", r"$1 \le N, M \le 9$ | $1 \le A_i \le M$", &format!("{LIST} / $M$"), "2\n1 3\n4");
    tells_apart(&text, &["2\n9 1\n9"], &["2\n1 5\n4"]);
}

#[test]
fn a_matrix_is_distinct_as_a_whole_unless_a_sample_repeats_a_value() {
    let rules = r"$1 \le H, W, A_{i,j} \le 9$ | All $A_{i,j}$ are distinct.";
    tells_apart(&listed("", rules, MATRIX, "2 2\n1 2\n3 4"), &["2 1\n1\n2"], &["2 1\n1\n1", "1 2\n1 1"]);
    tells_apart(&listed("", rules, MATRIX, "2 2\n1 2\n2 1"), &["2 1\n1\n1"], &["1 2\n1 1"]);
}

#[test]
fn a_tree_has_vertices_or_parents() {
    let edges = r"$N$ / $u_1$ $v_1$ / $\vdots$ / $u_{N-1}$ $v_{N-1}$";
    let rules = r"$2 \le N \le 9$ | The given graph is a tree.";
    reads(&listed("", rules, edges, "3\n1 2\n3 2"), "N: 2..9; tree(N)");
    let text = listed("", &format!(r"{rules} | $1 \le P_i \le N$"), r"$N$ / $P_2$ $\dots$ $P_N$", "3\n3 1");
    tells_apart(&text, &["3\n1 2"], &["3\n3 2", "3\n1 3"]);
}

#[test]
fn the_facts_beside_a_broken_one_still_hold() {
    let derived = derive(&listed("", r"$5 \le N \le 99$", "$N$", "4")).unwrap();
    assert_eq!((flat(&derived).as_str(), derived.unread.len()), ("N: 1..99", 1));
}

#[test]
fn a_choice_of_numbers_keeps_its_other_rules() {
    let text = listed("", r"$1 \le N \le 9$ | $X \in \{1, 4, 7, 20\}$ | $X \le N$", "$N$ $X$", "5 4");
    tells_apart(&text, &["9 7"], &["5 7", "5 2"]);
}

#[test]
fn a_power_as_a_bound_never_overflows() {
    let text = listed("", r"$1 \le N \le 10^5$ | $1 \le K \le \min(3^N, 10^{18})$", "$N$ $K$", "2 9");
    tells_apart(&text, &["100000 1000000000000000000"], &["2 10"]);
}

#[test]
fn a_decimal_bound_makes_a_real() {
    reads(&listed("", r"$0.25 \le P \le 2$", "$P$", "1"), "P: real(0.25..2, 2)");
}

#[test]
fn a_large_limit_on_a_sum_is_for_all_tests_unless_a_sample_breaks_that() {
    let format = format!(r"$T$ / $\mathrm{{case}}_1$ / $\vdots$ / $\mathrm{{case}}_T$ // {LIST}");
    let rules = r"$1 \le T, N, A_i \le 5000$ | $\sum A_i \le 5000$";
    let twice = "2\n1\n3000\n1\n3000";
    tells_apart(&listed("", rules, &format, "1\n1\n7"), &["1\n1\n3000"], &[twice]);
    tells_apart(&listed("", rules, &format, twice), &[twice], &["1\n2\n3000 3000"]);
}

#[test]
fn pairs_from_two_lists_are_distinct() {
    let rules = r"$1 \le N, A_i, B_i \le 9$ | $(A_i, B_i) \ne (A_j, B_j)$";
    let text = listed("", rules, &format!("{LIST} / {}", LIST[6..].replace('A', "B")), "2\n1 1\n2 3");
    tells_apart(&text, &["2\n1 2\n3 3"], &["2\n1 1\n3 3"]);
}

#[test]
fn a_subscript_on_a_number_picks_its_digits() {
    let text = listed("", r"$1 \le |S| \le 5$ | $0 \le S_i \le 7$ | $S_1 \ne 0$", "$S$", "1203");
    tells_apart(&text, &["70007"], &["18", "012", "111111"]);
}

#[test]
fn a_sum_over_part_of_a_list_is_unread() {
    let text = listed("", r"$1 \le N, A_i \le 9$ | $\sum_{i=2}^N A_i \ge 2$", LIST, "2\n1 3");
    assert_eq!(derive(&text).unwrap().unread.len(), 1);
}

#[test]
fn a_name_that_a_formula_defines_stands_for_that() {
    reads(&listed("", r"$p = 10^9 + 7$ | $1 \le X < p$", "$X$", "5"), "X: 1..1000000006");
    assert_eq!(derive(&listed("", r"$p = 10^9 + 7$ | $1 \le X < 9$", "$X$", "5")).unwrap().unread.len(), 1);
}

#[test]
fn a_sum_of_single_fields_is_written_out() {
    let text = listed("", r"$1 \le A_i \le 9$ | $\sum A_i \le 10$", "$A_1$ $A_2$", "5 5");
    tells_apart(&text, &["1 9"], &["2 9"]);
}

#[test]
fn a_rule_sees_given_passes_of_a_loop() {
    let text = listed(
        "",
        r"$2 \le N \le 9$ | $1 \le L_i, R_i \le 9$ | $(L_1, R_1) \ne (L_N, R_N)$",
        ROWS,
        "2\n1 2\n1 3",
    );
    tells_apart(&text, &["3\n1 2\n1 2\n2 2"], &["3\n1 2\n3 3\n1 2"]);
}

#[test]
fn a_sum_is_over_a_row_or_the_matrix_as_its_index_says() {
    let text = |sum: &str| {
        listed("", &format!(r"$1 \le H, W, A_{{i,j}} \le 9$ | ${sum} \ge 5$"), MATRIX, "1 2\n2 3")
    };
    tells_apart(&text(r"\sum_{j=1}^W A_{i,j}"), &["2 1\n5\n5"], &["2 1\n5\n4"]);
    tells_apart(&text(r"\sum_{i=1}^H \sum_{j=1}^W A_{i,j}"), &["2 1\n1\n4"], &["2 1\n1\n3"]);
}

#[test]
fn the_greatest_of_a_list_is_read_only_as_a_limit() {
    reads(&listed("", r"$1 \le N \le 9$ | $\max\{A_i\} \le 50$", LIST, "1\n1"), "N: 1..9; A: list(N, 1..50)");
    let text = listed("", r"$1 \le N, A_i \le 9$ | $\max(A_i) - \min(A_i) \le 2$", LIST, "1\n1");
    assert_eq!(derive(&text).unwrap().unread.len(), 1);
}

#[test]
fn a_floor_that_one_test_meets_does_not_stop_packing() {
    let format = r"$T$ / $\mathrm{case}_1$ / $\vdots$ / $\mathrm{case}_T$ // $N$";
    let text = listed("", r"$1 \le T, N \le 9$ | $1 \le \sum N^2 \le 99$", format, "1\n7");
    reads(&text, "cases T: 1..9 {; N: 1..9; }; require sum(N^2) <= 99");
}

#[test]
fn a_list_differs_from_the_identity_somewhere() {
    let text = listed("", r"$1 \le N, A_i \le 9$ | $(A_1, \dots, A_N) \ne (1, \dots, N)$", LIST, "2\n1 1");
    tells_apart(&text, &["2\n2 2"], &["2\n1 2"]);
    reads(&listed("", r"$X = \pm 1$", "$X$", "-1"), "X: oneof(\"-1\", \"1\")");
}

#[test]
fn the_last_term_of_a_sum_is_worked_out() {
    let text = listed("", r"$0 \le N, A, B \le 10^9$ | $A + B = N$", "$N$ $A$ $B$", "5 2 3");
    reads(&text, "N: 0..1e9, A: 0..1e9, B: max(0, N-A)..min(1e9, N-A)");
}

#[test]
fn a_congruence_is_a_rule_on_a_remainder() {
    let text = |rule: &str| listed("", &format!(r"$1 \le K \le 99$ | ${rule}$"), "$K$", "7");
    tells_apart(&text(r"K \equiv 1 \pmod 6"), &["1", "13"], &["2", "6"]);
    assert_eq!(derive(&text(r"K \equiv 7")).unwrap().unread.len(), 1);
}

#[test]
fn a_long_number_is_zero_only_if_a_bound_says_that_it_may_be() {
    tells_apart(&listed("", r"$N \le 10^{99}$", "$N$", "5"), &["1"], &["0"]);
    tells_apart(&listed("", r"$0 \le L \le R \le 10^{99}$", "$L$ $R$", "5 6"), &["0 0"], &["1 0"]);
}
