//! Interactors, by both protocols, and problems with several passes.

use crate::folder::Folder;

/// Asks for the double of the input, and takes one reply.
const DOUBLES: &str = r#"read n < "$1"; echo "$n"; read reply
[ "$reply" = "$((2 * n))" ] || { echo "wrong answer $reply is not twice $n" >&2; exit 1; }"#;

fn doubling(interactor: &str) -> Folder {
    let folder = Folder::new();
    folder
        .file("blockhouse.toml", "[check]\ninteractor = 'ask'\n[limits]\ntime = '200ms'")
        .script("ask", interactor);
    folder.file("cases/1.in", "4\n").script("solutions/right", "read n; echo $((2 * n))");
    folder
}

#[test]
fn blame_goes_to_the_side_that_failed_first() {
    let folder = doubling(DOUBLES);
    folder
        .script("solutions/wrong", "read n; echo 9; read more || exit 1")
        .script("solutions/quits", "exit 0");
    folder
        .script("solutions/crashes", "exit 3")
        .script("solutions/late", "read n; echo 8; read more || exit 3");
    folder.script("solutions/lingers", "read n; echo 9; exec sleep 8");
    let printed =
        folder.run("run --json").exits(1).gives("right", "AC").gives("wrong", "WA").gives("quits", "WA");
    let printed = printed.gives("crashes", "RE").gives("late", "RE").gives("lingers", "WA");
    assert_eq!(
        printed.solution("wrong")["transcript"][1],
        serde_json::json!({"from": "solution", "text": "9\n"})
    );
    folder.run("run solutions/wrong").says("9 is not twice 4").says("interactor │ 4").says("solution │ 9");
}

#[test]
fn a_solution_that_does_not_flush_is_told_so() {
    let folder = doubling(DOUBLES);
    folder.file("a.c", "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", 2 * n); getchar(); getchar(); }");
    folder
        .run("run --json a.c")
        .exits(1)
        .gives("a.c", "TLE")
        .says("both it and the interactor were waiting")
        .says("fflush(stdout)");
}

#[test]
fn a_solution_that_floods_a_slow_interactor_is_still_the_one_to_blame() {
    let folder = doubling("while read line; do :; done; exit 1");
    folder
        .script("floods", "yes | head -c 99000000")
        .run("run --json floods --output-limit 60MiB -t 5s")
        .exits(1)
        .gives("floods", "OLE");
}

#[test]
fn an_interactor_that_crashes_or_hangs_is_a_judge_error() {
    doubling("kill -SEGV $$")
        .run("run --json")
        .exits(2)
        .gives("right", "JE")
        .says("the interactor ask crashed");
    doubling("exec sleep 90")
        .run("run --json")
        .exits(2)
        .gives("right", "JE")
        .says("the interactor ask did not finish");
}

#[test]
fn what_a_testlib_interactor_writes_goes_to_the_checker_or_is_compared() {
    let folder = doubling(r#"cat "$1"; read reply; echo "$reply" > "$2""#);
    folder.file("cases/1.ans", "8\n").script("solutions/wrong", "echo 9").script("nine", r#"grep -q 9 "$2""#);
    folder.run("run --json").gives("right", "AC").gives("wrong", "WA");
    folder.run("run --json --checker nine").gives("right", "WA").gives("wrong", "AC");
}

/// In the second pass, the solution must give back the number that it was given in the first.
fn two_passes(kind: &str, validator: &str) -> Folder {
    let folder = Folder::new();
    folder.file(
        "problem.yaml",
        format!("problem_format_version: 2025-09\ntype: {kind}\nlimits: {{time_limit: 1}}"),
    );
    folder
        .file("data/secret/1.in", "add 5\n")
        .file("data/secret/1.ans", "5\n")
        .script("output_validator/run", validator);
    folder.script("right", "read what n; [ $what = add ] && echo $((n + 1)) || echo $((n - 1))");
    folder.script("remembers", "read what n; [ -e kept ] && cat kept || { echo $n > kept; echo 0; }");
    folder
}

const RELAY: &str = r#"read what n < "$1"; read reply
[ $what = add ] && { echo "undo $reply" > "$3/nextpass.in"; exit 42; }
[ "$reply" = "$(cat "$2")" ] && exit 42 || exit 43"#;

#[test]
fn each_pass_starts_afresh_on_what_the_validator_made_of_the_last() {
    for (kind, validator) in
        [("multi-pass", RELAY.to_owned()), ("[interactive, multi-pass]", format!("cat \"$1\"; {RELAY}"))]
    {
        two_passes(kind, &validator)
            .run("run --json right remembers")
            .gives("right", "AC")
            .gives("remembers", "WA")
            .says("in pass 2");
    }
}

#[test]
fn a_validator_that_misuses_passes_is_a_judge_error() {
    for (status, words) in [(42, "asked for more than 2 passes"), (43, "wrote nextpass.in but rejected")] {
        let validator = format!("echo add 1 > \"$3/nextpass.in\"; exit {status}");
        two_passes("multi-pass", &validator)
            .run("run --json right")
            .exits(2)
            .gives("right", "JE")
            .says(words);
    }
}

#[test]
fn searches_need_no_reference_and_ports_must_say_the_same() {
    let folder = doubling(DOUBLES);
    folder.script("gen", "echo $(($1 % 50 + 10))").script("small", "read n; echo $((2 * (n % 8)))");
    folder.run("stress solutions/right --generator gen --count 5").exits(0);
    folder.run("stress small --generator gen --count 5 --json").exits(1).gives("small", "WA");
    folder.file("big.txt", "1000\n").run("shrink small big.txt --json").exits(1).gives("small", "WA");
    folder.script("same", "read n; echo $((n + n))").script("chatty", "read n; echo \"$((n + n)) \"");
    folder.run("run chatty").exits(0);
    folder
        .run("compare solutions/right same chatty --json")
        .exits(1)
        .gives("same", "AC")
        .gives("chatty", "WA");
}
