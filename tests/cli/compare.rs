//! `compare`: Fire Net's ports, and what counts as equal.

use serde_json::json;

use crate::evidence::replay;
use crate::folder::Folder;
use crate::stress::{counts, small_boards};

#[test]
fn each_port_of_fire_net_equals_its_original_on_every_board() {
    for stem in ["wrong_answer/fortress", "wrong_answer/upward_scan", "accepted/backtrack", "accepted/rooks"]
    {
        let folder = Folder::fire_net();
        let command = format!("compare solutions/{stem}.cpp solutions/{stem}.rs --exhaustive --json");
        // A count of all the boards ends the search before it runs each alone.
        let port = folder.run(&format!("{command} --count 66066")).exits(0).solution(".rs");
        assert_eq!(counts(&port), json!([66_066, 0, 0, false]), "{stem}");
        assert!(port["cpu_ms"].as_f64() > Some(0.0) && port["original"]["memory_kib"].as_u64() > Some(0));
        let port =
            folder.run(&format!("{command} --spec {}", small_boards(&folder))).exits(0).solution(".rs");
        assert_eq!(json!([port["claim"], port["exhausted"]]), json!(["proved", true]), "{stem}");
    }
}

#[test]
#[cfg(unix)]
fn a_proof_needs_an_original_that_ends_well_and_has_something_to_show() {
    let folder = Folder::new();
    folder.file("input.spec", "1..3\n");
    let table = [
        ("kill -SEGV $$", 2, "original-never-succeeded", "segmentation fault"),
        ("echo usage; exit 64", 2, "original-never-succeeded", "exit status 64"),
        ("echo noise >&2", 2, "nothing-to-compare", "neither printed or wrote anything"),
        (
            "read n; [ $n = 1 ] || kill -SEGV $$; echo 1",
            0,
            "proved",
            "all 3 valid tests, up to 2 B; both crashed on 2",
        ),
        ("cat > copy", 0, "proved", "equal on all 3"),
    ];
    for (body, status, claim, words) in table {
        folder.script("old", body).script("new", body).run("compare old new").exits(status).says(words);
        let port = folder.run("compare old new --json").exits(status).solution("new");
        let verdict = if status == 0 { "AC" } else { "UNKNOWN" };
        assert_eq!(
            json!([port["verdict"], port["claim"], port["exhausted"]]),
            json!([verdict, claim, status == 0])
        );
    }
}

#[test]
fn the_files_that_a_port_leaves_are_those_of_its_original() {
    let folder = Folder::new();
    folder.file("input.spec", "1..5\n");
    let square = "read n; mkdir out; echo $((n * n)) > out/report";
    let table = [
        ("read n; mkdir out; echo $((n + n)) > out/report", "out/report: line 1: expected 1, got 2"),
        ("mkdir out", "it does not touch out/report, but the original writes it"),
        (&format!("{square}; echo > log"), "it writes log, but the original does not touch it"),
        (&format!("{square}; seq 1001 | xargs touch"), "output limit exceeded"),
    ];
    for (port, message) in table {
        let printed =
            folder.script("old", square).script("new", port).run("compare old new").exits(1).says(message);
        folder.run(replay(&printed)).exits(1).says(message);
    }
    folder.script("new", &format!("{square}; echo > scratch; rm scratch")).run("compare old new").exits(0);
    folder.script("new", "read n; mkdir out; echo \"$((n * n)) \" > out/report");
    folder.run("compare old new").exits(1);
    folder.run("compare old new --mode tokens").exits(0);
}

#[test]
#[ignore = "needs Landlock"]
#[cfg(target_os = "linux")]
fn an_input_on_which_the_original_is_refused_something_is_undecided() {
    let folder = Folder::new();
    let logs = format!("read n; [ $n = 1 ] || echo > '{}' || exit 1", folder.path("log").display());
    folder.file("input.spec", "1..5\n").script("plain", "cat");
    folder.script("old", &format!("{logs}; echo $n")).script("new", &format!("{logs}; echo $((n * n))"));
    for (port, flag) in [("new", ""), ("new", "--sandbox"), ("plain", "")] {
        let printed =
            folder.run(&format!("compare old {port} --json {flag}")).exits(0).says("refused it a write");
        assert_eq!(counts(&printed.solution(port)), json!([5, 0, 4, false]), "{printed}");
    }
    folder.run("compare plain old").exits(1).says("status 0; the sandbox refused it a write");
    folder.run("compare old new --no-sandbox").exits(1);
}

#[test]
fn another_exit_status_is_a_difference_whichever_side_has_it() {
    let folder = Folder::new();
    folder.file("1.in", "1\n").script("zero", "echo a").script("one", "echo a; exit 1");
    folder
        .run("compare zero one")
        .exits(1)
        .says("differs")
        .says("status 1, but the original exits with status 0");
    folder
        .run("compare one zero")
        .exits(1)
        .says("differs")
        .says("status 0, but the original exits with status 1");
}

#[test]
fn a_mended_port_is_told_from_its_original() {
    let command = "compare solutions/wrong_answer/fortress.cpp solutions/accepted/fortress_fixed.rs --exhaustive --json";
    let found = Folder::fire_net().run(command).exits(1).solution(".rs")["counterexample"].take();
    assert_eq!(
        json!([found["input"], found["answer"], found["output"]]),
        json!(["2\nX.\n..\n0\n", "1\n", "2\n"])
    );
}

#[test]
#[cfg(unix)]
fn equal_means_the_same_bytes_and_exit_status_with_all_crashes_alike() {
    let folder = Folder::new();
    folder.file("2.in", "2\n");
    folder
        .file("1.in", "1\n")
        .file("blockhouse.toml", "[check]\ntolerance = 0.5\nignore-case = true\nexit = \"any\"\n");
    let exception = "echo 'Traceback (most recent call last):' >&2; exit 1";
    let table = [
        ("echo a b", "echo a b; echo noise >&2", "", 0),
        ("echo a b", "echo 'a  b'", "", 1),
        ("echo a b", "echo 'a  b'", "--mode tokens", 0),
        ("echo 1.0 a", "echo 1.1 A", "", 1),
        ("echo 1.0 a", "echo 1.1 A", "--tolerance 0.5 --ignore-case", 0),
        ("echo a; exit 3", "echo a; exit 3", "", 0),
        ("echo a; exit 3", "echo b; exit 3", "", 1),
        ("echo a; exit 3", "echo a; exit 4", "", 1),
        ("echo a", "echo a; exit 3", "", 1),
        ("kill -SEGV $$", exception, "", 0),
        ("exit 1", exception, "", 1),
        ("kill -SEGV $$", "true", "", 1),
    ];
    for (original, port, flags, status) in table {
        // On the second input both end well, or no result would show anything.
        let [old, new] = [original, port].map(|body| format!("read n; [ $n = 2 ] && echo 2 && exit; {body}"));
        let printed = folder.script("old", &old).script("new", &new).run(&format!("compare old new {flags}"));
        assert_eq!(printed.status, status, "{original} against {port}: {printed}");
    }
}

#[test]
fn an_original_that_breaks_a_limit_or_wavers_leaves_the_input_undecided() {
    let folder = Folder::new();
    folder.file("input.spec", "cases until eof { 1..9 }\n").script("new", "cat");
    folder.script("old", "while read n; do case $n in 4) seq 9999;; 5) echo $$;; *) echo $n;; esac; done");
    let printed = folder.run("compare old new --exhaustive --output-limit 4KiB --json").exits(0);
    assert_eq!(
        counts(&printed.says("the original old disagrees with itself").solution("new")),
        json!([9, 0, 2, false])
    );
}

#[test]
#[cfg(unix)]
fn a_crash_that_both_share_hides_no_later_test() {
    let folder = Folder::new();
    let script = |wrong| {
        format!("while read n; do case $n in 30) kill -SEGV $$;; {wrong}) echo no;; *) echo $n;; esac; done")
    };
    folder
        .file("input.spec", "cases until eof { 1..40 }\n")
        .script("old", &script(0))
        .script("new", &script(31));
    let printed = folder.run("compare old new --exhaustive --json").exits(1);
    assert_eq!(printed.solution("new")["counterexample"]["input"], "31\n");
}
