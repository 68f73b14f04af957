//! A rule of the statement that was not read must not accuse a right program.

use serde_json::json;

use crate::folder::Folder;

const STATEMENT: &str = "## Constraints\n\n- $1 \\leq N \\leq 50$\n- $1 \\leq A_i \\leq 1000$\n- $N$ is a lucky number.\n\
    - The $A_i$ look pleasant together.\n\n## Input\n\nInput is given from Standard Input in the following format:\n\n\
    ```\nN\nA_1 A_2 \\ldots A_N\n```\n\n## Output\n\nPrint the sum.\n";

/// Sets `$n`, the sum `$s`, and `$equal` if two values are.
const READ: &str = "read n; read list; s=0; seen=' '\n\
    for x in $list; do s=$((s + x)); case $seen in *\" $x \"*) equal=1;; esac; seen=\"$seen$x \"; done\n";

/// No sample has equal values, and `a` is wrong only on those.
pub fn doubtful() -> Folder {
    let folder = Folder::new();
    folder
        .file("1.in", "3\n5 2 8\n")
        .file("1.ans", "15\n")
        .file("2.in", "4\n7 9 1 4\n")
        .file("2.ans", "21\n");
    folder.file("statement.md", STATEMENT).script("brute", &format!("{READ}echo $s"));
    folder.script("a", &format!("{READ}echo $((s + ${{equal:-0}}))"));
    folder
}

#[test]
fn a_failure_that_needs_what_no_sample_has_is_led_by_the_rule_that_it_may_break() {
    let (folder, search) = (doubtful(), "stress a --against brute --seed 1 --count 20");
    let lead = "a: wrong answer, on an input that may be invalid\n  may break: The A_i look pleasant together.\n  \
                may break: N is a lucky number.\n  no sample has: equal values in `A`\n";
    folder.run(search).exits(1).says(lead).says("it passed 20 tests more like the samples");
    let found =
        folder.run(&format!("{search} --json")).exits(1).gives("a", "WA").solution("a")["counterexample"]
            .take();
    assert_eq!(
        json!([found["input"], found["doubt"]["traits"]]),
        json!(["2\n1 1\n", ["equal values in `A`"]])
    );
    folder
        .file("input.spec", "n: 1..50\nlist(n, 1..1000)\n")
        .run(search)
        .exits(1)
        .never_says("may be invalid");
}

#[test]
fn a_failure_like_the_samples_takes_its_place_and_stays_so_when_it_is_shrunk() {
    let folder = doubtful();
    folder.script("a", &format!("{READ}echo $((s + ${{equal:-0}} + (n > 5)))"));
    let printed = folder
        .run("stress a --against brute --seed 1 --count 200 --json")
        .exits(1)
        .says("looking for another");
    let found = printed.solution("a")["counterexample"].take();
    assert_eq!(json!([found["input"], found.get("doubt")]), json!(["6\n1 2 3 4 5 6\n", null]));
}

#[test]
fn a_small_input_on_which_the_reference_hangs_accuses_nobody() {
    let folder = doubtful();
    let hangs = format!("{READ}while [ $s -lt 5 ]; do :; done; echo $s");
    folder.script("a", &hangs).script("brute", &hangs);
    folder
        .run("stress a --against brute --seed 1 --count 30 -t 1")
        .exits(0)
        .says("may break a rule of the statement");
}

#[test]
fn an_input_with_no_answer_is_set_aside_where_one_is_promised() {
    let folder = doubtful();
    let promise = "- It is guaranteed that a solution exists.\n- $N$ is a";
    folder.file("statement.md", STATEMENT.replace("- $N$ is a", promise));
    folder.script("brute", &format!("{READ}[ $equal ] && echo -1 || echo $s"));
    folder.run("stress a --against brute --seed 1 --count 30").exits(0).says("prints `-1`");
}
