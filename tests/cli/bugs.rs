//! `stress` on typical contest bugs, at their statements' real limits. The programs are in `tests/data/bugs`.

use crate::folder::{Folder, repository};

/// A contestant's folder: the solution with the bug, a brute force and a spec.
pub fn contestant(bug: &str) -> Folder {
    let folder = Folder::new();
    let source = std::fs::read_to_string(repository(&format!("tests/data/bugs/{bug}.c"))).unwrap();
    folder
        .file("a.c", format!("#define BUG 1\n{source}"))
        .file("brute.c", format!("#define BUG 0\n{source}"));
    folder
        .copy("tests/data/bugs/contest.h", "contest.h")
        .copy(&format!("tests/data/bugs/{bug}.spec"), "input.spec");
    folder
}

/// The counterexample, which must be valid. A count and not a time ends the search, since the machine may be busy.
fn found(bug: &str, flags: &str, verdicts: &[&str]) -> String {
    let folder = contestant(bug);
    let solution =
        folder.run(&format!("stress --json --seed 1 --count 100000 {flags}")).exits(1).solution("a.c");
    assert!(verdicts.iter().any(|verdict| solution["verdict"] == *verdict), "{bug}: {}", solution["message"]);
    let input = solution["counterexample"]["input"].as_str().unwrap();
    folder.file("found/1.in", input).run("cases validate --cases found").exits(0);
    input.to_owned()
}

/// With this seed, the restarts that are made whatever the clock says are enough to get there.
fn shrinks_to_the_fewest_tokens(table: &[(&str, usize)]) {
    for (bug, fewest) in table {
        let input = found(bug, "", &["WA", "RE"]);
        assert_eq!(input.split_whitespace().count(), *fewest, "{bug}: {input:.500}");
    }
}

#[test]
fn bugs_in_arithmetic_and_arrays() {
    shrinks_to_the_fewest_tokens(&[
        ("overflow", 4),
        ("negative_modulus", 3),
        ("square_root", 1),
        ("kadane", 3),
        ("greedy_coins", 4),
        ("knapsack", 6),
    ]);
}

#[test]
fn bugs_in_strings_grids_permutations_and_queries() {
    shrinks_to_the_fewest_tokens(&[
        ("substring", 2),
        ("last_letter", 2),
        ("maze", 3),
        ("swaps", 5),
        ("point_update", 12),
    ]);
}

#[test]
fn bugs_in_trees_and_graphs() {
    shrinks_to_the_fewest_tokens(&[("diameter", 11), ("shortest_path", 14), ("spanning_tree", 11)]);
}

#[test]
fn state_left_over_shrinks_to_two_tests() {
    shrinks_to_the_fewest_tokens(&[("stale_array", 6), ("early_answer", 6)]);
}

#[test]
fn a_bug_that_needs_every_value_of_a_short_range_is_found() {
    let program = |end: u32| {
        format!(
            "#include <stdio.h>\nint seen[301];\nint main(void) {{ int n, x; scanf(\"%d\", &n);\n\
             while (n--) scanf(\"%d\", &x), seen[x] = 1;\n\
             for (x = 0; x < {end}; x++) if (!seen[x]) return printf(\"%d\\n\", x), 0; }}\n"
        )
    };
    let folder = Folder::new();
    folder.file("input.spec", "n: 1..300\nlist(n, 0..300)\n").file("a.c", program(300));
    let printed = folder.file("brute.c", program(301)).run("stress --json --seed 1 --count 3000 --no-shrink");
    assert_eq!(printed.exits(1).solution("a.c")["counterexample"]["answer"], "300\n");
}

#[test]
fn a_bug_that_needs_the_largest_size_in_a_regular_shape_is_found_early() {
    for regular in ["x == 9999", "x == 1", "x == i", "x == n + 1 - i"] {
        let list = if regular.contains('i') { "permutation(n)" } else { "list(n, 1..9999)" };
        let program = |most: u32| {
            format!(
                "#include <stdio.h>\nint main(void) {{ int n, x, all = 0; scanf(\"%d\", &n);\n\
                 for (int i = 1; i <= n; i++) scanf(\"%d\", &x), all += {regular};\n\
                 printf(\"%d\\n\", all % {most}); }}\n"
            )
        };
        let folder = Folder::new();
        folder.file("input.spec", format!("n: 1..2000\n{list}\n")).file("a.c", program(2000));
        folder.file("brute.c", program(2001)).run("stress --seed 1 --count 110 --no-shrink").exits(1);
    }
}

#[test]
fn a_hang_is_shrunk_without_waiting_out_the_limit_each_time() {
    assert_eq!(found("endless_search", "-t 500ms", &["TLE"]), "2 1\n1 1\n");
}

#[test]
#[ignore = "needs half a minute of a quiet machine"]
fn bugs_that_only_large_inputs_show() {
    let first = |input: String| input.split_whitespace().next().unwrap().parse::<u32>().unwrap();
    assert!(first(found("small_array", "", &["RE"])) == 100_006);
    assert!(first(found("pair_count", "", &["WA"])) == 65_537);
    assert!(first(found("quadratic", "-t 150ms", &["TLE"])) > 5000);
    assert!(first(found("slow_reset", "-t 150ms", &["TLE"])) > 100);
}
