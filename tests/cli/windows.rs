//! The back end for Windows: crashes, measures and pipes, and that nothing outlives a run.

use std::fs::File;
use std::io::Write;
use std::process::{Child, Stdio};

use crate::folder::{BINARY, Folder, Printed};
use crate::system::{eventually, interrupt};

/// `a.c`, and a case for each of its accidents that is named.
fn problem<'a>(accidents: impl IntoIterator<Item = &'a str>) -> Folder {
    let folder = Folder::new();
    folder.copy("tests/data/accidents/windows.c", "a.c");
    folder.file("a.c", format!("#define HELD {:?}\n{}", folder.path("held"), folder.read("a.c")));
    for name in accidents {
        folder.file(&format!("{name}.in"), name).file(&format!("{name}.ans"), "5\n");
    }
    folder
}

/// Each row is an accident, its verdict, and words from the reason.
#[track_caller]
fn check(config: &str, table: &[(&str, &str, &str)]) {
    let folder = problem(table.iter().map(|row| row.0));
    let solution = folder.file("blockhouse.toml", config).run("run --json").solution("a.c");
    for (name, verdict, words) in table {
        let case = solution["cases"].as_array().unwrap().iter().find(|case| case["name"] == *name);
        let case = case.unwrap_or_else(|| panic!("no {name} in {solution}"));
        assert_eq!(case["verdict"], *verdict, "{case}");
        assert!(case["message"].as_str().unwrap().contains(words), "wanted {words:?}: {case}");
    }
}

#[test]
fn an_exception_gets_the_words_of_its_signal() {
    let table = [
        ("null", "RE", "segmentation fault, from a bad index or pointer"),
        ("divide", "RE", "arithmetic error, probably division by zero"),
        ("trap", "RE", "illegal instruction"),
        ("assert", "RE", "aborted"),
        ("fail-fast", "RE", "aborted"),
        ("unusual", "RE", "exception 0xC0000008"),
        ("three", "RE", "exit status 3"),
        ("negative", "RE", "exit status -1"),
    ];
    check("", &table);
}

#[test]
fn a_full_stack_is_named() {
    check("limits.time = '10s'", &[("recursion", "RE", "stack overflow")]);
}

#[test]
fn cpu_time_is_that_of_all_threads_and_children() {
    let table = [("alone", "AC", ""), ("threads", "TLE", "CPU time"), ("children", "TLE", "CPU time")];
    check("limits.time = '500ms'", &table);
}

#[test]
fn memory_output_and_sleep_have_limits() {
    let table = [
        ("fits", "AC", ""),
        ("grow", "MLE", "64 MiB"),
        ("growing-child", "MLE", "64 MiB"),
        ("flood", "OLE", "1 MiB"),
        ("sleep", "TLE", "asleep"),
    ];
    check("limits = { time = '1s', memory = '64MiB', output = '1MiB' }", &table);
}

/// Whether the grandchild has come and still lives.
fn is_held(folder: &Folder) -> bool {
    const SHARING_VIOLATION: i32 = 32;
    File::open(folder.path("held")).is_err_and(|error| error.raw_os_error() == Some(SHARING_VIOLATION))
}

fn staying() -> (Folder, Child) {
    let folder = problem(["leave-and-stay"]);
    let mut command = folder.command("run --json -t 50s");
    let blockhouse = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    eventually(|| is_held(&folder));
    (folder, blockhouse)
}

#[test]
fn a_grandchild_ends_with_its_run() {
    let folder = problem(["leave"]);
    folder.run("run -t 10s").exits(0);
    assert!(folder.path("held").exists() && !is_held(&folder));
    assert_eq!(folder.outer.path().join("tmp").read_dir().unwrap().count(), 0);
}

#[test]
fn a_grandchild_ends_when_blockhouse_is_killed() {
    let (folder, mut blockhouse) = staying();
    blockhouse.kill().and_then(|()| blockhouse.wait()).unwrap();
    eventually(|| !is_held(&folder));
}

#[test]
fn ctrl_c_ends_everything_and_blames_no_program() {
    let (folder, blockhouse) = staying();
    interrupt(&blockhouse);
    Printed::from(blockhouse.wait_with_output().unwrap()).exits(130).gives("a.c", "JE");
    assert!(!is_held(&folder));
}

/// The C library ends each of its lines with CRLF.
const ADDS: &str = "#include <stdio.h>\nint main(void) { \
                    for (int a, b; scanf(\"%d %d\", &a, &b) == 2; fflush(stdout)) printf(\"%d\\n\", a + b); }";

#[test]
fn a_programs_crlf_is_no_difference_even_in_exact_mode() {
    let folder = Folder::sum();
    folder.file("a.c", ADDS).file("2.in", "1 1\n2 2\n").file("2.ans", "2\r\n4\r\n");
    folder.file("blank.c", ADDS.replace("%d\\n", "%d \\n"));
    folder.run("run --mode exact --json").gives("a.c", "AC").gives("blank.c", "WA");
}

#[test]
fn an_interaction_is_judged() {
    let folder = Folder::sum();
    let asks = "#include <stdio.h>\nint main(void) { for (int n = 0, sum; n < 200; n++) { \
                printf(\"%d 1\\n\", n); fflush(stdout); \
                if (scanf(\"%d\", &sum) != 1 || sum != n + 1) return fprintf(stderr, \"wrong at %d\", n), 1; } }";
    folder.file("tools/ask.c", asks).file("solutions/right.c", ADDS);
    folder.file("solutions/wrong.c", ADDS.replace("a + b", "a + b + (a == 150)"));
    let printed = folder.run("run --interactor tools/ask.c --json").gives("right.c", "AC");
    printed.gives("wrong.c", "WA").says("wrong at 150");
}

#[test]
fn try_passes_on_a_pipe_to_its_end() {
    let folder = Folder::new();
    let mut command = folder.file("a.c", ADDS).command("try a.c");
    let mut blockhouse =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    blockhouse.stdin.take().unwrap().write_all(b"2 3\r\n20 22\r\n").unwrap();
    let printed = Printed::from(blockhouse.wait_with_output().unwrap()).exits(0);
    assert_eq!(Vec::from_iter(printed.stdout.lines()), ["5", "42"]);
}

#[test]
fn grading_needs_leave_to_do_without_a_sandbox() {
    let folder = Folder::sum();
    folder.file("class/ada.c", ADDS);
    let refused = Printed::of(&mut folder.command_of(BINARY, "grade class"));
    refused.exits(2).says("there is no sandbox").says("--no-sandbox");
    folder.run("grade class --no-sandbox --json").exits(0).gives("ada.c", "AC");
}
