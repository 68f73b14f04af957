//! How much the result of a search is worth, searches with no reference, and `--for`.

use serde_json::json;

use crate::folder::Folder;

const ADD: &str = "read a b; echo $((a + b))";

/// Samples of adding two numbers, and no spec.
fn guessed() -> Folder {
    let folder = Folder::sum();
    folder.file("2.in", "9 0\n").file("2.ans", "9\n").script("a", ADD).script("brute", ADD);
    folder
}

#[test]
fn a_search_names_its_source_and_a_guess_gives_no_green_pass() {
    let folder = guessed();
    let search = "stress a --against brute --count 20";
    let source =
        |flags: &str| folder.run(&format!("{search} --json {flags}")).exits(0).gives("a", "AC").json();
    let object = source("");
    assert_eq!(json!([object["spec_source"], object.get("unread")]), json!(["samples", null]));
    let printed = folder.run(&format!("{search} --color always")).exits(0);
    printed.says("nothing found in 20").says("not covered:").never_says("AC").never_says("\x1b[32m");
    folder.script("make", "echo $(($1 % 1000)) 1");
    assert_eq!(source("--generator make")["spec_source"], "generator");
    folder.file("input.spec", "0..9, 0..9\n").run(search).exits(0).says("AC   a  right on 20");
    assert_eq!(source("")["spec_source"], "spec");
}

#[test]
fn an_input_that_crashes_the_reference_is_suspected_first() {
    let folder = guessed();
    let fragile = "read a b; echo $((a + b + 0 / (a - b)))";
    folder.script("a", fragile).script("brute", fragile);
    let search = "stress a --against brute --for 1h";
    folder.run(search).exits(0).says("may break a rule of the statement");
    folder
        .file("input.spec", "0..9, 0..9\n")
        .run(search)
        .exits(1)
        .says("suspect the input: brute crashes on it too");
}

#[test]
fn an_input_on_which_accepted_solutions_disagree_is_suspected_first() {
    let folder = guessed();
    let unequal = "read a b; echo $((a == b ? 0 : a + b))";
    folder.script("solutions/accepted/b", unequal).script("a", unequal);
    let search = "stress a solutions/accepted/b --against brute --for 1h";
    folder.run(search).exits(0).says("the accepted solutions/accepted/b and the reference brute disagree");
    folder.script("a", "read a b; echo $((a >= b ? a : a + b))");
    let found = folder.run(&format!("{search} --json")).exits(1).solution("a")["counterexample"].take();
    let numbers: Vec<&str> = found["input"].as_str().unwrap().split_whitespace().collect();
    assert_ne!(numbers[0], numbers[1]);
    folder.file("input.spec", "0..9, 0..9\n").run(search).exits(1).says("both taken to be right");
}

/// The task is to print a divisor of n other than 1, and `a` is one short of a right one for any n over 30.
fn divisor(rejection: i32) -> Folder {
    let folder = Folder::new();
    folder.file("input.spec", "2..500\n").script("a", "read n; echo $((n > 30 ? n - 1 : n))");
    folder.script("check", &format!("read n < $1; read d < $2; [ $((n % d)) = 0 ] || exit {rejection}"));
    folder
}

#[test]
fn a_checker_alone_finds_and_shrinks_a_failure() {
    let folder = divisor(1);
    let printed = folder.run("stress a --checker check --for 1h").exits(1).says("│ 31\n");
    let replay = printed.stdout.lines().find_map(|line| line.trim().strip_prefix("replay: blockhouse "));
    folder.run(replay.unwrap()).exits(1).says("wrong answer");
    // testlib's status for a fault in the answer, which here is the output.
    divisor(3).run("stress a --checker check --for 1h").exits(1).says("│ 31\n");
    folder.script("a", "cat");
    folder.run("stress a --checker check --count 20").exits(0).says("nothing found by the checker in 20");
}

#[test]
fn the_sanitizer_finds_an_overflow_that_the_reference_cannot_reach() {
    let folder = Folder::new();
    let source = "#include <stdio.h>\nint main(void) {\n  int n;\n  if (scanf(\"%d\", &n) != 1) return 1;\n  \
                  printf(\"%d\\n\", n * n);\n}\n";
    folder.file("input.spec", "1..1e9\n").file("a.c", source);
    let found = |flags: &str| {
        let printed = folder.run(&format!("stress a.c --seed 1 --count 300 --json {flags}")).exits(1);
        printed.gives("a.c", "RE").says("integer overflow").solution("a.c")["counterexample"]["input"].take()
    };
    assert_eq!(found(""), "46341\n");
    folder.script("slow", "read n; while [ $n -gt 40000 ]; do :; done; echo $((n * n))");
    assert_eq!(found("--against slow"), "46341\n");
    folder
        .file("big.txt", "999999\n")
        .run("shrink a.c big.txt")
        .exits(1)
        .says("│ 46341")
        .says("stop it at a.c:5");
    folder.file("a.c", source.replace("n * n", "n"));
    folder.run("stress a.c --count 20").exits(0).says("found no overflow or stray index in 20 tests");
}

#[test]
fn slowness_is_no_fault_where_the_limit_and_the_sizes_are_guesses() {
    let folder = Folder::new();
    folder.file("1.in", "1\n").file("1.ans", "1\n").file("2.in", "900\n").file("2.ans", "900\n");
    folder
        .script("brute", "cat")
        .script("a", "read n; while [ $n -gt 500 ] && [ $n -lt 900 ]; do :; done; echo $n");
    let search = "stress a --against brute --seed 1 --count 100";
    folder.run(search).exits(0).says("but no limit is stated");
    folder.run(&format!("{search} -t 200ms --no-shrink --json")).exits(1).gives("a", "TLE");
}

#[test]
fn a_time_out_is_not_shrunk_past_the_deadline() {
    let folder = Folder::new();
    let runs = folder.shared("runs");
    folder.file("input.spec", "n: 5..1e5\nlist(n, 1..9)\n");
    folder.script("a", &format!("echo >> {runs}; while :; do :; done"));
    folder.run("stress a --for 1500ms -t 1s -j 1").exits(1).says("TLE").says("shrinking was stopped");
    assert!(folder.read(&runs).len() <= 2, "the run that found it, and at most one to confirm it");
}

/// A statement of two numbers with `rules` among its constraints, and `output` as its last section.
fn statement(rules: &str, output: &str) -> String {
    format!(
        "Time Limit: 3 sec / Memory Limit: 256 MB\n\n## Constraints\n\n- $1 \\leq A < B \\leq 10^9$\n{rules}\n\n\
         ## Input\n\nInput is given from Standard Input in the following format:\n\n```\nA B\n```\n\n\
         ## Output\n\n{output}\n"
    )
}

#[test]
fn a_statement_gives_the_bounds_the_limits_and_what_was_not_read() {
    let folder = Folder::sum();
    folder.script("brute", ADD).script("a", "read a b; echo $((a >= b ? 0 : (a + b) % 1000000007))");
    folder.file("notes/sum.md", statement("- $A$ is a lucky number.", "Print $A + B$."));
    let search = "stress a --against brute --statement notes/sum.md --seed 1";
    let printed = folder.run(&format!("{search} --count 500")).exits(1).says("│ 7 1000000000\n");
    printed
        .says("from notes/sum.md: a time limit of 3 s")
        .says("may break: ")
        .says(" --statement notes/sum.md\n");
    folder.script("a", "read a b; echo $((a >= b ? 0 : a + b))");
    let object =
        folder.run(&format!("{search} --count 100 --json -t 1")).exits(0).never_says("a time limit").json();
    assert_eq!(object["spec_source"], "statement");
    assert!(
        matches!(&object["unread"].as_array().unwrap()[..], [rule] if rule.to_string().contains("lucky"))
    );
    folder
        .run(&format!("{search} --count 20"))
        .exits(0)
        .says("nothing found")
        .says("not read: ")
        .never_says("AC");
}

#[test]
fn a_crash_accuses_nobody_while_constraints_are_unread() {
    let folder = Folder::sum();
    folder.script("brute", ADD).script("a", "read a b; [ $a != 1 ] && echo $((a + b))");
    let search = "stress a --against brute --seed 1 --count 40";
    folder.file("statement.md", statement("", "Print it.")).run(search).exits(1).says("│ 1 2\n");
    folder.file("statement.md", statement("- $A$ is a lucky number.", "Print it."));
    folder.run(search).exits(0).says("the solution crashes on an input").says("undecided");
    // One that crashes on a case too has no such excuse.
    folder.file("2.in", "1 5\n").file("2.ans", "6\n").run(search).exits(1);
}

#[test]
fn the_statements_tolerance_holds_unless_the_user_gave_one() {
    let folder = Folder::new();
    folder.file("input.spec", "1..9, 1..9\n").script("brute", "echo 0.5").script("a", "echo 0.5000001");
    let output =
        "Your output is considered correct when its absolute or relative error is at most $10^{-6}$.";
    folder.file("statement.md", statement("", output));
    folder.run("stress a --against brute --count 5").exits(0).says("a tolerance of 1e-6");
    folder.run("stress a --against brute --count 5 --tolerance 1e-9").exits(1);
}

#[test]
fn with_print_any_and_no_checker_a_differing_output_accuses_nobody() {
    let folder = Folder::new();
    folder.file("input.spec", "1..9, 1..9\n");
    folder.script("brute", "read a b; echo $a").script("a", "read a b; echo $b");
    folder.file("statement.md", statement("", "If there are multiple solutions, print any of them."));
    let search = "stress a --against brute --exhaustive";
    folder.run(search).exits(2).says("on 72 more it differs from brute").never_says("AC");
    folder.file("pair.txt", "1 2\n").run("shrink a pair.txt --against brute").exits(2).says("allows several");
    folder.run(&format!("{search} --checker wcmp")).exits(1);
    folder
        .script("a", "read a b; echo $((b / (a - 7)))")
        .run(&format!("{search} --json"))
        .exits(1)
        .gives("a", "RE");
}
