//! `[submission] forbid`: names that a solution may not use.

use crate::folder::Folder;

const USES: &str = "print(sum(sorted(map(int, input().split()))))\n";

#[test]
#[ignore = "needs Python"]
fn a_forbidden_name_costs_the_exercise_and_holds_for_the_reference() {
    let folder = Folder::sum();
    folder.file(
        "blockhouse.toml",
        "[submission]\nforbid = ['sorted']\nstarter = 'start.py'\nsupply = 'given.py'\n",
    );
    folder.file("start.py", "unused = sorted([])\n").file("given.py", "order = sorted\n");
    let clean = USES.replace("sorted", "given.order");
    folder.file("class/ann/a.py", format!("import given\nunused  = sorted([])\r\n{clean}"));
    folder.file("class/ann/test_a.py", "import unittest\nx = sorted([])\n");
    folder.file("class/bob/a.py", format!("import given, part\n{clean}"));
    folder.file("class/bob/part.py", "\nx = sorted([])\n");
    let printed = folder.run("grade class --out results").exits(0).says("line 2 of part.py uses `sorted`");
    assert!(printed.stdout.lines().any(|it| it.starts_with("AC") && it.contains("ann")), "{printed}");
    assert!(folder.read("results/feedback/bob.html").contains("is forbidden here"));

    folder
        .file("solutions/reference.py", USES)
        .run("run --json")
        .exits(1)
        .gives("solutions/reference.py", "CE");
    folder.run("grade class --out results").exits(2).says("nobody is graded").says("uses `sorted`");
    folder.file("blockhouse.toml", "").run("grade class --out results").exits(0).never_says("forbidden");
}

#[test]
fn a_language_with_no_grammar_is_not_passed_on_trust() {
    let folder = Folder::sum();
    let config =
        "[submission]\nforbid = ['sort']\n[languages.shell]\nextensions = ['sh']\nrun = 'sh {source}'\n";
    let add = "read a b; echo $((a + b))";
    folder.file("blockhouse.toml", config).file("a.sh", add).file("b.sh", format!("{add} | sort"));
    folder.run("run a.sh b.sh --json").exits(2).gives("a.sh", "AC").gives("b.sh", "JE").says("no grammar");
}
