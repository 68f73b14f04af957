//! `cases generate` and `cases validate`.

use crate::bugs::contestant;
use crate::folder::Folder;

#[test]
fn generated_cases_are_valid_answered_repeatable_and_reach_the_limits() {
    let folder = contestant("overflow");
    let generate = |flags: &str| {
        folder.run(&format!("cases generate --count 8 --seed 3 --json {flags}")).exits(0).json()["cases"]
            .take()
    };
    let cases = generate("--out more -j 1");
    assert_eq!(cases, generate("--out more -j 3"));
    assert!(folder.read(cases[7]["input"].as_str().unwrap()).starts_with("200000\n"));
    folder.run("cases validate --cases more").exits(0).says("8 cases valid");
    folder.run("run a.c --cases more --json").exits(1).gives("a.c", "WA");
}

#[test]
fn nothing_is_written_into_the_problem_unasked() {
    let folder = Folder::new();
    folder.file("input.spec", "1..3\n").script("echo", "cat");
    folder.run("cases generate --against echo").exits(0).says("only 3 different inputs could be made");
    assert_eq!(std::fs::read_dir(&folder.root).unwrap().count(), 2);
    folder.run("cases generate --against echo --count 2 --save").exits(0);
    folder.run("run echo").exits(0).says("2 runs");
}

#[test]
fn cases_stop_at_the_size_that_the_reference_can_answer() {
    let folder = Folder::new();
    folder
        .file("input.spec", "n: 1..1e5\nlist(n, 1..9)\n")
        .script("small", "read n; [ $n -lt 500 ] && echo $n");
    folder
        .run("cases generate --against small --count 5 --out new")
        .exits(0)
        .says("cannot answer the largest")
        .says("5 cases written");
    folder
        .script("small", "exit 1")
        .run("cases generate --against small --out new")
        .exits(2)
        .says("the reference small gave no answer");
}

#[test]
fn an_invalid_case_is_a_finding_at_its_line_and_column() {
    Folder::fire_net().run("cases validate").exits(0);
    let folder = Folder::new();
    folder.file("cases/good.in", "2\r\n.X\r\n..\r\n0").file("cases/pasted.in", "3\n…\n...\n...\n0\n");
    folder.run("cases validate").exits(2).says("no spec and no validator");
    folder.copy("cases/input.spec", "cases/input.spec");
    folder
        .run("cases validate")
        .exits(1)
        .says("cases/pasted.in:2:1")
        .says("U+2026")
        .says("1 case valid, 1 invalid");
    folder.script("strict", "echo too easy >&2; exit 43");
    let cases = folder.run("cases validate --validator strict --json").exits(1).json()["cases"].take();
    assert_eq!(cases[0]["message"], "cases/good.in: the validator strict rejects it: too easy");
}
