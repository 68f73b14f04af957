//! A search claims no more than it has seen: `UNKNOWN`, stored cases, and checkers that break.

use serde_json::{Value, json};

use crate::folder::{Folder, Printed};

const ADD: &str = "read a b; echo $((a + b))";

fn claim(solution: &Value) -> Value {
    json!([solution["verdict"], solution["claim"], solution["exhausted"]])
}

pub fn replay(printed: &Printed) -> &str {
    printed.stdout.lines().find_map(|line| line.trim().strip_prefix("replay: blockhouse ")).unwrap()
}

#[test]
fn with_nothing_to_check_its_output_a_program_is_unknown_everywhere() {
    let folder = Folder::new();
    folder.file("input.spec", "1..3, 1..3\n").script("a", "echo banana");
    let printed = folder.run("stress a --exhaustive --json --junit report.xml").exits(0);
    assert_eq!(claim(&printed.solution("a")), json!(["UNKNOWN", "no-crash", false]));
    assert!(folder.read("report.xml").contains("<skipped"), "{}", folder.read("report.xml"));
    folder
        .run("stress a")
        .exits(0)
        .says("?    a  nothing found: no crash or broken limit in 9")
        .never_says("AC");
}

#[test]
fn a_few_decided_tests_among_many_are_no_pass() {
    let folder = Folder::new();
    folder.file("input.spec", "1..45\n").script("a", "cat");
    let search = |most: u32| {
        folder.script("brute", &format!("read n; [ $n -le {most} ] && echo $n"));
        folder.run("stress a --against brute --exhaustive --json --junit report.xml")
    };
    assert_eq!(claim(&search(4).exits(2).solution("a")), json!(["UNKNOWN", "too-few-decided", false]));
    assert!(folder.read("report.xml").contains("<error"));
    assert_eq!(claim(&search(5).exits(0).solution("a")), json!(["AC", "passed", false]));
    assert_eq!(claim(&search(45).exits(0).solution("a")), json!(["AC", "proved", true]));
}

#[test]
fn a_stored_case_is_judged_first_and_shrunk() {
    let folder = Folder::new();
    folder.file("input.spec", "1..1e6, 1..1e6\n").file("1.in", "70707 55\n").file("1.ans", "70762\n");
    folder.script("a", "read a b; echo $((a == 70707 ? 0 : a + b))").script("right", ADD);
    let printed = folder.run("stress a --against right --count 5").exits(1);
    let printed = printed.says("fails the stored case 1").says("│ 70707 1\n");
    folder.run(replay(&printed)).exits(1);
    // With no reference only that answer is known, so the case stays as it is.
    let printed = folder.run("stress a --count 5 --save").exits(1).says("│ 70707 55\n").says("saved: 1.in");
    folder.run(replay(&printed)).exits(1).says("expected 70762");
    // One with no answer gets the reference's.
    std::fs::remove_file(folder.path("1.ans")).unwrap();
    folder.run("stress a --against right --count 5").exits(1).says("│ 70707 1\n");
    folder.script("a", "read a b; [ $a != 70707 ]").run("hack a --count 5 --json").exits(1).gives("a", "RE");
}

#[test]
#[cfg(unix)]
fn a_checker_that_breaks_shows_its_input_and_blames_nobody() {
    let folder = Folder::new();
    folder
        .file("input.spec", "2..99\n")
        .script("right", "cat")
        .script("a", "read n; echo $((n > 40 ? 0 : n))");
    folder.script("check", "read d < $2; [ $d != 0 ] || kill -ABRT $$");
    for against in ["", "--against right"] {
        let printed = folder.run(&format!("stress a --checker check {against} --for 1h")).exits(2);
        let printed = printed.says("JE").says("│ 41\n").says("│ 0\n").says("may mean a wrong answer");
        let kept = printed.stdout.lines().find_map(|line| line.trim().strip_prefix("kept: ")).unwrap();
        assert_eq!(std::fs::read_to_string(kept).unwrap(), "41\n");
    }
    let solution = folder.run("stress a --checker check --json --for 1h").solution("a");
    assert_eq!(json!([solution["claim"], solution["failed"]]), json!(["not-judged", 0]));
}

#[test]
#[cfg(unix)]
fn explain_shows_the_input_on_which_a_checker_breaks_and_goes_on() {
    let folder = Folder::new();
    let source = "#include <stdio.h>\nint main(void) {\n  int n;\n  if (scanf(\"%d\", &n) != 1) return 1;\n  \
                  printf(\"%d\\n\", n - 1);\n}\n";
    folder.file("a.c", source).file("input.spec", "1..9\n").file("1.in", "4\n").file("1.ans", "5\n");
    folder.script("brute", "read n; echo $((n + 1))").script("check", "cmp -s $2 $3 || kill -ABRT $$");
    let printed = folder.run("explain a.c --against brute --checker check --for 1h").exits(2);
    printed.says("│ 1\n").says("may mean a wrong answer").says("1. a.c:5");
}

#[test]
fn a_proof_takes_each_test_alone_and_packs_alone_are_none() {
    let folder = Folder::new();
    folder.file("input.spec", "cases until eof { 1..200 }\n").script("a", "cat").script("right", "cat");
    let search = |flags: &str| folder.run(&format!("stress a --against right --seed 1 {flags}")).exits(0);
    let packed = search("--count 200 --json").solution("a");
    assert_eq!(claim(&packed), json!(["AC", "passed", false]));
    assert!(packed["tried"] == 200 && packed["alone"].as_u64() < Some(100), "{packed}");
    search("--count 200")
        .says("ran alone")
        .says("--exhaustive goes on to a proof")
        .never_says("right on all");
    let proved = search("--for 1h --json").solution("a");
    assert_eq!(json!([claim(&proved), proved["alone"]]), json!([["AC", "proved", true], 200]));
}

#[test]
fn a_test_that_the_validator_rejects_is_not_one_that_a_proof_needs() {
    let folder = Folder::new();
    folder.file("input.spec", "1..20\n").script("a", "cat").script("right", "cat");
    folder.script("odd", "read n; [ $((n % 2)) = 1 ]");
    folder
        .run("stress a --against right --validator odd --exhaustive")
        .exits(0)
        .says("right on all 10 valid tests");
}

#[test]
fn an_overflow_that_a_passed_case_has_too_accuses_nobody() {
    let folder = Folder::new();
    let source = "fn main() {\n  let n: u64 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();\n  \
                  println!(\"{}\", n * 0x9e3779b97f4a7c15 % 2);\n}\n";
    folder.file("input.spec", "1..1e9\n").file("a.rs", source).file("1.in", "7\n").file("1.ans", "1\n");
    folder.run("stress a.rs --count 20").exits(0).says("is taken to be meant");
}

#[test]
#[ignore = "needs Python"]
fn the_replay_of_a_failure_that_needs_a_hash_seed_carries_it() {
    let folder = Folder::new();
    folder.file("input.spec", "1..60\n").script("brute", "echo left");
    folder.file("a.py", "input()\nprint(next(iter({'left', 'right'})))\n");
    let printed = folder.run("stress a.py --against brute --for 1h").exits(1).says("order of a set");
    assert!(replay(&printed).contains("--hash-seed "), "{printed}");
    for _ in 0..8 {
        folder.run(replay(&printed)).exits(1);
    }
}
