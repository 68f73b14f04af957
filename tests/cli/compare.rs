//! `compare`: Fire Net's ports, and what counts as equal.

use serde_json::json;

use crate::folder::Folder;
use crate::stress::counts;

#[test]
fn each_port_of_fire_net_is_proved_equal_to_its_original() {
    for stem in ["wrong_answer/fortress", "wrong_answer/upward_scan", "accepted/backtrack", "accepted/rooks"]
    {
        let printed = Folder::fire_net()
            .run(&format!("compare solutions/{stem}.cpp solutions/{stem}.rs --exhaustive --json"))
            .exits(0);
        let port = printed.solution(".rs");
        assert_eq!(counts(&port), json!([66_066, 0, 0, true]), "{stem}");
        assert!(port["cpu_ms"].as_f64() > Some(0.0) && port["original"]["memory_kib"].as_u64() > Some(0));
    }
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
fn equal_means_the_same_bytes_and_exit_status_with_all_crashes_alike() {
    let folder = Folder::new();
    folder.file("1.in", "1\n").file("blockhouse.toml", "[check]\ntolerance = 0.5\nignore-case = true\n");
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
        let printed =
            folder.script("old", original).script("new", port).run(&format!("compare old new {flags}"));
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
