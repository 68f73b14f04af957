//! Rules beyond bounds.

use super::*;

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
        (
            r"$1 \le N < 10^9$ | None of the digits of $N$ is $0$.",
            "$N$",
            "35",
            "N: string(1..9, \"1-9\", least 1)",
        ),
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
fn a_graph_keeps_its_shape_beside_other_rules_on_its_edges() {
    let format = r"$N$ / $a_1$ $b_1$ $w_1$ / : / $a_{N-1}$ $b_{N-1}$ $w_{N-1}$";
    let bounds = r"$2 \le N \le 9$ | $1 \le a_i, b_i \le N$ | $1 \le w_i \le 9$";
    let path = "4\n1 2 1\n2 3 2\n3 4 3";
    for (rule, breach) in [
        (r"$w_i \neq w_j$ if $i \neq j$.", "3\n1 2 1\n2 3 1"),
        (r"$(a_i, b_i) \neq (1, N)$", "3\n1 3 1\n2 3 1"),
        (r"$w_i \le a_i$", "3\n1 2 2\n2 3 1"),
        ("The degree of each vertex is at most $2$.", "4\n1 2 1\n1 3 1\n1 4 1"),
    ] {
        let text = listed("We have a tree.", &format!("{bounds} | {rule}"), format, path);
        tells_apart(&text, &[path], &[breach, "4\n1 2 1\n2 3 2\n3 1 3"]);
    }
}

#[test]
fn a_paraphrase_is_read_after_a_quantifier() {
    let rules =
        r"$1 \le N, A_i \le 9$ | For each integer $i$ such that $1 \le i \le N$, $A_i$ and $N$ are coprime.";
    tells_apart(&listed("", rules, LIST, "2\n1 3"), &["2\n5 9"], &["2\n5 4"]);
}

#[test]
fn a_note_on_the_samples_counts_only_where_it_promises_something() {
    let noted = |note: &str| format!("{}\n## Note\n\n{note}\n", listed("", r"$0 \le N \le 9$", "$N$", "4"));
    reads(&noted("Here $N$ is even."), "N: 0..9");
    reads(&noted("It is guaranteed that $N$ is even."), "N: 0..9; require N%2 == 0");
    assert_eq!(derive(&noted("In all tests, the lamp is lit.")).unwrap().unread.len(), 1);
}

#[test]
fn lengths_that_are_given_respectively_are_no_range() {
    let rule = "$S$ and $T$ are strings of lowercase letters of length $3$ and $5$, respectively.";
    let derived = derive(&listed("", rule, "$S$ / $T$", "abc\nabcde")).unwrap();
    allows(&derived, &["abc\nabcde"], &["abcab\nabc"]);
}

#[test]
fn a_rule_on_the_row_that_a_row_points_to_is_not_taken_for_one_on_itself() {
    let rules = r"$1 \le N, M \le 9$ | $0 \le u_i \le 1$ | $0 \le v_i < i$ | $v_i = 0$ or $u_{v_i} = 0$";
    let derived = derive(&listed("", rules, EDGES, "1 2\n0 0\n1 1")).unwrap();
    assert!(!derived.unread.is_empty() || derived.spec.validate("", b"1 2\n1 0\n1 1\n").is_err());
}
