//! `stress` and `shrink`: on Fire Net, and on programs, generators and references that misbehave.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::bugs::contestant;
use crate::folder::{Folder, Printed};
use crate::system::{eventually, interrupt};

/// `a` should print the larger of two numbers, and is wrong where both are over 5.
fn larger() -> Folder {
    let folder = Folder::new();
    folder.file("input.spec", "0..9, 0..9\n").script("right", "read a b; echo $((a > b ? a : b))");
    folder.script("a", "read a b; echo $((a > 5 && b > 5 ? 0 : a > b ? a : b))");
    folder
}

pub fn counts(solution: &Value) -> Value {
    json!([solution["tried"], solution["failed"], solution["undecided"], solution["exhausted"]])
}

/// The path of a spec of Fire Net's 530 boards of up to 3 × 3 cells.
pub fn small_boards(folder: &Folder) -> String {
    let path = folder.outer.path().join("small.spec");
    std::fs::write(&path, folder.read("cases/input.spec").replace("1..4", "1..3")).unwrap();
    path.display().to_string()
}

#[test]
fn an_exhaustive_search_counts_the_wrong_boards_of_fire_net() {
    let wrong = [
        ("fortress.cpp", 16_457),
        ("upward_scan.cpp", 32_286),
        ("no_reset.rs", 66_032),
        ("no_undo.rs", 65_962),
    ];
    let names: String = wrong.iter().map(|(name, _)| format!(" solutions/wrong_answer/{name}")).collect();
    let folder = Folder::fire_net();
    let search =
        |flags: &str| folder.run(&format!("stress --exhaustive --keep-going --json{names} {flags}")).exits(1);
    let all = search("--count 66066");
    let small = format!("--spec {}", small_boards(&folder));
    let [packed, alone] = [format!("{small} --count 530"), small].map(|flags| search(&flags));
    for (name, failed) in wrong {
        assert_eq!(counts(&all.solution(name)), json!([66_066, failed, 0, false]), "{name}");
        assert_eq!(
            counts(&alone.solution(name)),
            json!([530, packed.solution(name)["failed"], 0, true]),
            "{name}"
        );
    }
}

#[test]
fn fire_net_ends_at_its_smallest_failures_for_any_seed() {
    for seed in [0, 77] {
        let printed = Folder::fire_net()
            .run(&format!("stress solutions/wrong_answer --json --for 1h --seed {seed}"))
            .exits(1);
        for (name, board) in [
            ("fortress.rs", "X.\n.."),
            ("upward_scan.cpp", ".X\n.X"),
            ("no_reset.rs", "..\n.."),
            ("no_undo.rs", "..\n.."),
        ] {
            assert_eq!(
                printed.solution(name)["counterexample"]["input"],
                format!("2\n{board}\n0\n"),
                "{name}"
            );
        }
    }
}

#[test]
fn a_bug_on_one_board_of_all_is_found() {
    let folder = Folder::new();
    let source = r#"#include <stdio.h>
        #include <string.h>
        int main(void) {
            for (int n; scanf("%d", &n) == 1 && n;) {
                char board[20] = "";
                for (int row = 0; row < n; row++) if (scanf("%4s", board + row * n) != 1) return 1;
                printf("%d\n", BUG && !strcmp(board, "XX.XX.XXXX.X.XXX"));
            }
        }"#;
    folder
        .file("a.c", format!("#define BUG 1\n{source}"))
        .file("brute.c", format!("#define BUG 0\n{source}"));
    let printed = folder.copy("cases/input.spec", "input.spec").run("stress --for 1h --json").exits(1);
    assert_eq!(printed.solution("a.c")["counterexample"]["input"], "4\nXX.X\nX.XX\nXX.X\n.XXX\n0\n");
}

#[test]
fn a_counterexample_is_shown_kept_saved_and_replayed() {
    let folder = larger();
    let printed = folder
        .run("stress a --against right --save -t 3")
        .exits(1)
        .says("│ 6 6\n  answer:\n    │ 6\n  output:\n    │ 0");
    let replay =
        printed.stdout.lines().find_map(|line| line.trim().strip_prefix("replay: blockhouse ")).unwrap();
    assert!(replay.ends_with("-t 3"), "{replay}");
    folder.run(replay).exits(1).says("expected 6, got 0");
    folder.run("stress a --against right --save").exits(1).says("saved: ");
    folder.run("cases list").exits(0).says("1 case");
    folder.run("run right").exits(0);
}

#[test]
fn a_search_that_finds_nothing_says_what_it_covered() {
    let folder = larger();
    folder.script("b", "read a b; echo $((a < b ? b : a))");
    folder.run("stress b --against right --for 1h").exits(0).says("right on all 100 valid tests");
    let printed = folder.run("stress b --against right --count 30 --json").exits(0);
    assert_eq!(counts(&printed.solution("b")), json!([30, 0, 0, false]));
    folder.run("stress a --count 20").exits(0).says("no crash or broken limit in 20 distinct tests");
}

#[test]
fn a_seed_gives_the_same_search_with_any_number_of_jobs() {
    let folder = contestant("stale_array");
    let search = |jobs: u32| {
        let found = folder
            .run(&format!("stress --seed 5 --for 1h --no-shrink --json -j {jobs}"))
            .exits(1)
            .solution("a.c");
        (counts(&found), found["counterexample"]["input"].clone())
    };
    assert_eq!(search(1), search(4));
}

#[test]
fn only_tests_that_fail_alone_count_as_failed() {
    let folder = Folder::new();
    folder.file("input.spec", "cases until eof { 1..40 }\n").script("right", "cat");
    // Wrong on 7 anywhere, and on 30 once it has seen 29.
    folder.script(
        "a",
        "while read n; do [ $n = 7 ] || [ $n$last = 3029 ] && echo no || echo $n; last=$n; done",
    );
    let printed = folder.run("stress a --against right --exhaustive --keep-going --json").exits(1);
    assert_eq!(counts(&printed.solution("a")), json!([40, 1, 0, true]));
}

#[test]
fn a_pack_that_only_breaks_a_limit_is_a_failure_only_if_the_spec_bounds_it() {
    let folder = Folder::new();
    folder
        .file("open.spec", "cases until eof { 100..399 }\n")
        .file("bounded.spec", "cases 1..300 { 100..399 }\n");
    folder.script("a", "cat").script("right", "cat");
    let printed = folder
        .run("stress a --against right --spec open.spec --output-limit 100B --exhaustive --json")
        .exits(0);
    assert_eq!(counts(&printed.solution("a")), json!([300, 0, 0, true]));
    folder
        .run("stress a --spec bounded.spec --output-limit 100B --exhaustive --json")
        .exits(1)
        .gives("a", "OLE");
}

#[test]
fn a_crash_needs_no_reference() {
    let folder = larger();
    let printed = folder
        .script("c", "read a b; echo $((a / (b - 3)))")
        .run("stress c --for 1h --json")
        .exits(1)
        .gives("c", "RE");
    let found = &printed.solution("c")["counterexample"];
    assert_eq!(json!([found["input"], found["answer"], found["checked"]]), json!(["0 3\n", null, true]));
}

#[test]
fn text_from_a_generator_is_shrunk_and_is_unchecked_without_a_validator() {
    let folder = contestant("kadane");
    std::fs::remove_file(folder.path("input.spec")).unwrap();
    folder.script("make", "echo 40; seq -s ' ' -$(($1 % 50 + 100)) -$(($1 % 50 + 61))");
    folder.script("valid", "read n; read list; set -- $list; [ $n = $# ] && [ $n -ge 3 ]");
    folder
        .run("stress a.c --generator make --for 1h")
        .exits(1)
        .says("│ 2\n    │ -1 0\n")
        .says("unchecked: ")
        .says("as found: ");
    let found = &folder.run("stress a.c --generator make --validator valid --for 1h --json").solution("a.c")
        ["counterexample"];
    assert_eq!(json!([found["input"], found["checked"]]), json!(["3\n0 -1 0\n", true]));
}

#[test]
fn a_generator_that_misbehaves_is_named() {
    let table = [
        ("exit 7", 2, "the generator make with seed 1 failed: exit status 7"),
        ("true", 2, "the generator make with seed 1 printed nothing"),
        ("echo 1 99", 2, "the generator make with seed 1 printed an invalid input"),
        ("echo 1 2", 2, "the generator make ignores its seed"),
        ("echo 1 $(($1 % 3))", 0, "the generator make repeats itself: 40 seeds gave only 3"),
    ];
    for (body, status, message) in table {
        larger()
            .script("make", body)
            .run("stress a --against right --generator make --seed 1 --count 40 -j 1")
            .exits(status)
            .says(message);
    }
}

#[test]
fn a_failure_outlives_an_error_on_an_earlier_input() {
    let folder = larger();
    let began = folder.shared("began");
    let wait = format!("for _ in $(seq 200); do [ -e {began} ] || sleep 0.1; done");
    folder.script("make", &format!("if [ $1 = 1 ]; then {wait}; exit 7; fi; touch {began}; echo 9 9"));
    let printed = folder.run("stress a --against right --generator make --seed 1 --count 2 -j 2 --json");
    printed.exits(1).gives("a", "WA").says("the generator make with seed 1 failed");
}

#[test]
fn a_reference_that_misbehaves_is_named_and_the_solution_is_not_blamed() {
    let folder = larger();
    let stress = |reference: &str| {
        folder.script("brute", reference).run("stress right --against brute --exhaustive --json")
    };
    stress("exit 1").exits(2).says("the reference brute answered no input");
    let printed = stress("read a b; [ $a = 9 ] && exit 1; echo $((a > b ? a : b))")
        .exits(0)
        .says("the reference brute fails on an input");
    assert_eq!(counts(&printed.solution("right")), json!([100, 0, 10, false]));
    stress("read a b; [ $a = 9 ] && a=1$$; echo $((a > b ? a : b))")
        .exits(0)
        .says("the reference brute disagrees with itself");
    folder.file("1.in", "1 2\n").file("1.ans", "2\n");
    stress("echo 0").exits(2).says("the reference brute is wrong on 1");
}

#[test]
fn a_solution_that_disagrees_with_itself_is_named() {
    larger()
        .script("c", "echo 1$$")
        .run("stress c --against right --for 1h")
        .exits(1)
        .says("it disagrees with itself");
}

#[test]
fn a_different_right_answer_is_no_counterexample_under_a_checker() {
    let folder = larger();
    folder.script("c", "echo YES").script("right", "echo yes");
    folder.run("stress c --against right --count 10 --checker yesno").exits(0);
    folder.run("stress c --against right --count 10").exits(1);
}

#[test]
fn what_cannot_be_searched_is_refused_with_the_reason() {
    let folder = contestant("overflow");
    folder.run("stress --exhaustive").exits(2).says("input.spec has too many tests to try them all");
    folder
        .file("input.spec", "n: 1..9\nlist(m, 1..9)\n")
        .run("stress")
        .exits(2)
        .says("input.spec:2:6")
        .says("unknown name `m`");
    folder.file("input.spec", "1..2\n".repeat(20_000)).run("stress").exits(2).says("64 KiB");
    std::fs::remove_file(folder.path("input.spec")).unwrap();
    folder.run("stress").exits(2).says("there is no spec and no generator");
    std::fs::File::create(folder.path("huge")).unwrap().set_len(300 << 20).unwrap();
    folder.run("shrink a.c huge").exits(2).says("huge is over 256 MiB");
}

#[test]
fn shrink_takes_an_input_with_a_spec_or_without() {
    let folder = contestant("overflow");
    let input = format!("\u{feff}3000\r\n{} \r\n\r\n", ["900000000"; 3000].join(" "));
    folder.file("big.txt", &input).file("fine.txt", "1\n5\n").file("bad.txt", "2\n5 0\n");
    folder.run("shrink a.c fine.txt").exits(0).says("a.c does not fail on that input");
    folder.run("shrink a.c bad.txt").exits(2).says("bad.txt:2:3");
    let shrunk = || {
        let found = folder.run("shrink a.c big.txt --json").exits(1).solution("a.c")["counterexample"].take();
        json!([found["input"], found["checked"]])
    };
    assert_eq!(shrunk(), json!(["3\n147483648 1000000000 1000000000\n", true]));
    std::fs::remove_file(folder.path("input.spec")).unwrap();
    assert_eq!(shrunk(), json!(["3\n347483648 900000000 900000000\n", false]));
    assert_eq!(folder.read("big.txt"), input);
}

#[test]
fn ctrl_c_prints_the_best_counterexample_so_far() {
    let folder = Folder::new();
    folder.file("big.txt", format!("1000\n{}\n", ["1"; 1000].join(" ")));
    // The crash needs 100 numbers. The first candidate with fewer than 200 tells the test to press Ctrl-C.
    let signal = folder.path("signal");
    let wait = format!("[ $n -gt 100 ] && [ $n -lt 200 ] && echo > '{}' && sleep 20", signal.display());
    folder.script("a", &format!("read n; {wait}; [ $n -lt 100 ]"));
    let mut command = folder.command("shrink a big.txt --json -j 1 --no-sandbox");
    let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    eventually(|| signal.exists());
    interrupt(&child);
    let printed = Printed::from(child.wait_with_output().unwrap()).exits(130);
    assert!(printed.solution("a")["counterexample"]["input"].as_str().unwrap().starts_with("250\n"));
}

#[test]
fn run_shows_the_test_that_failed_in_a_file_of_many() {
    Folder::fire_net()
        .run("run solutions/wrong_answer/upward_scan.cpp --case sample")
        .says("test 4 of 5, from line 13")
        .says("│ .XX");
    let folder = Folder::new();
    folder
        .file("input.spec", "cases until eof { 1..9 }\n")
        .file("1.in", "2\n3\n4\n1\n")
        .file("1.ans", "1\n2\n1\n2\n3\n1\n2\n3\n4\n1\n");
    folder
        .script("wrong", "while read n; do seq $n | tr 4 5; done")
        .script("crash", "while read n; do [ $n = 3 ] && exit 1; seq $n; done");
    let printed = folder.run("run wrong crash --json").exits(1);
    assert_eq!(printed.solution("wrong")["test"], json!({"number": 3, "of": 4, "line": 3, "input": "4\n"}));
    assert_eq!(printed.solution("crash")["test"]["number"], 2);
}

#[test]
fn a_spec_of_the_wrong_shape_and_a_program_against_itself_are_named() {
    let folder = Folder::sum();
    folder.script("a", "read a b; echo $((a + b))").script("brute", "set -- $(cat); echo $(($1 + $2))");
    folder.file("input.spec", "repeat 2 { 1..3 }\n");
    folder
        .run("stress a --against brute")
        .exits(1)
        .says("input.spec rejects the stored cases")
        .says("1.in:1:3");
    folder.file("input.spec", "1..3, 1..3\n").run("stress a --against brute").exits(0).never_says("warning");
    folder.run("stress a --against a").exits(2).says("a cannot be held against itself");
}
