//! `handout` and `check`.

use serde_json::{Value, json};

use crate::folder::SHELL;
use crate::folder::{Folder, Printed};
use crate::system::symlink;

/// The path and the text of each file under `name`.
fn contents(folder: &Folder, name: &str) -> String {
    let files = walkdir::WalkDir::new(folder.path(name)).sort_by_file_name().into_iter().flatten();
    let text = |path: &std::path::Path| std::fs::read_to_string(path).unwrap_or_default();
    files.map(|file| format!("{}\n{}\n", file.path().display(), text(file.path()))).collect()
}

fn case(folder: &Folder, name: &str, input: &str, answer: &str) {
    folder.file(&format!("{name}.in"), input).file(&format!("{name}.ans"), answer);
}

/// The name, the verdict and the message of each case that is not hidden.
fn visible(solution: &Value) -> Vec<[Value; 3]> {
    let cases = solution["cases"].as_array().unwrap().iter();
    let shown = cases.filter(|case| !case["name"].as_str().unwrap().contains("SECRET"));
    shown.map(|case| ["name", "verdict", "message"].map(|key| case[key].clone())).collect()
}

/// Two exercises: one with a driver and a starter file, and one with a checker. All that is secret says so.
fn lab() -> Folder {
    let folder = Folder::new();
    let exercises = "[exercises.sum]\npoints = 4\n[exercises.even]\nproblem = 'second'\npoints = 6\n";
    let grading = "[grading]\npoints = 20\ncolumn = 'SECRET'\ndue = 2020-01-01T00:00:00Z\n";
    folder.file("blockhouse.toml", format!("# SECRET\n{SHELL}{exercises}{grading}"));
    let submission = "[submission]\nsupply = ['driver.sh', 'data']\nentry = 'driver.sh'\nstarter = 'start'\n";
    folder.file(
        "sum/blockhouse.toml",
        format!("reference = 'solutions/sum.sh'\ngenerator = 'SECRET.sh'\n{submission}"),
    );
    folder.file("sum/SECRET.sh", "echo 1 1").file("sum/start/sum.sh", "add() { echo 0; }\n");
    folder.file("sum/driver.sh", ". ./sum.sh; read a b; printf \"$(cat data/label)\"; add $a $b\n");
    folder.file("sum/solutions/sum.sh", "add() { echo $(($1 + $2)); } # SECRET\n");
    folder
        .file("sum/data/label", "=")
        .file("sum/data/hidden/table", "SECRET")
        .file("sum/data/.env", "SECRET");
    folder.file("sum/data/copy.txt", folder.read("sum/solutions/sum.sh") + "\n# Mine.\n");
    symlink("../cases/hidden/SECRET.in", folder.path("sum/data/link"));
    symlink("../../roster.csv", folder.path("sum/start/list.txt"));
    case(&folder, "sum/cases/zero", "0 0", "=0");
    case(&folder, "sum/cases/hidden/SECRET", "7 8 \n", "=15");
    folder.file("sum/cases/asked.in", "2 3").file("sum/cases/asked.toml", "title = 'adds'\npoints = 2");
    let groups = "[groups.small]\npoints = 1\n[groups.large]\npoints = 2\ncases = ['big', 'SECRET']\n";
    let hides = "[groups.SECRET]\nhidden = true\n";
    folder.file("second/blockhouse.toml", format!("[check]\nchecker = 'judge.sh'\n{groups}{hides}"));
    folder.file("second/judge.sh", "read n < $2; case $n in *[02468]) exit 0;; esac; echo odd >&2; exit 1");
    ["small/1", "big", "SECRET"]
        .iter()
        .for_each(|name| case(&folder, &format!("second/cases/{name}"), name, "2"));
    folder.file("second/cases/big.files/data.txt", "4").file("roster.csv", "SECRET");
    folder
}

#[test]
fn a_handout_holds_what_students_need_and_gives_nothing_away() {
    let folder = lab();
    let printed = folder
        .run("handout out")
        .exits(0)
        .says("4 cases for 10 points; 2 more cases and 10 more points are hidden");
    printed.says("left out sum/data/link").says("a copy of the reference").says("named as hidden");
    let written = contents(&folder, "out");
    assert!(!written.contains("SECRET") && !written.contains("7 8"), "{written}");
    assert_eq!(folder.read("out/sum/cases/asked.ans"), "=5\n");
    assert_eq!(folder.read("out/even/cases/big.files/data.txt"), "4");
    folder.run("handout out").exits(0);
    folder.file("out/sum/sum.sh", "mine").run("handout out").exits(2).says("sum.sh is there already");
    assert_eq!(folder.read("out/sum/sum.sh"), "mine");
    folder.run("handout sum/start").exits(2).says("is a part of the assignment");
    symlink("../SECRET.ans", folder.path("second/cases/big.files/peek"));
    folder.run("handout other").exits(2).says("the visible case big has");
    assert!(!folder.path("other").exists());
}

#[test]
fn check_and_grade_agree_on_the_visible_cases() {
    let folder = lab();
    folder.run("handout class/ada").exits(0);
    let untouched =
        folder.run("-C class/ada check").exits(1).says("2 more cases and 10 more points are hidden");
    untouched.says("missing: your own code in `sum.sh`").says("missing: `even.*`");
    folder.user_config("[check]\nmode = 'contains'\n").file("class/ada/sum/cases/mine.in", "1 1");
    let table = [
        ("echo $(($1 * $2))", "echo 3", 2.0, 1),
        ("echo $(($1 + $2))0", "echo 8", 4.0, 1),
        ("echo $(($1 + $2))", "echo 8", 10.0, 0),
    ];
    for (add, even, score, status) in table {
        folder.file("class/ada/sum/sum.sh", format!("add() {{ {add}; }}")).file("class/ada/even.sh", even);
        let before = contents(&folder, "class");
        let checked = folder.run("-C class/ada/sum check --json").exits(status).json();
        assert_eq!(contents(&folder, "class"), before);
        assert_eq!(
            (&checked["hidden"], &checked["missing"]),
            (&json!({"cases": 2, "points": 10.0}), &json!([]))
        );
        let (checked, graded) = (&checked["solutions"][0], folder.run("grade class --json").solution("ada"));
        assert_eq!(visible(checked), visible(&graded));
        assert_eq!((&checked["score"], &checked["max_score"]), (&json!(score), &json!(10.0)));
        assert_eq!(graded["score"] == 20.0, status == 0, "{graded}");
    }
    folder.file("elsewhere/sum.sh", "add() { echo 5; }");
    folder
        .run("-C class/ada check ../../elsewhere --no-sandbox")
        .exits(1)
        .says("✓ adds")
        .says("expected =0, got =5");
    folder
        .file("class/ada/sum/cases/zero.ans", "=5")
        .run("-C class/ada check")
        .says("you have changed `sum/cases/zero.ans`");
    folder.run("check").exits(2).says("this is no handout");
}

#[test]
#[cfg(target_os = "linux")]
fn a_handout_keeps_what_only_the_statement_the_reference_or_classroom_knew() {
    let folder = Folder::new();
    folder.file("blockhouse.toml", format!("{SHELL}[check]\nprompts = 'ignore'\n"));
    folder.file("solutions/reference.sh", "echo Give a number; read n; echo $n.5").file("cases/1.in", "1");
    folder.file("statement.md", "# Output\n\nAn absolute error of at most 10^{-2} is accepted.\n");
    let test = json!({"name": "Input 2", "run": "./a 1", "input": "2", "output": "^[^]*2.50?1?$", "comparison": "regex"});
    folder.file("autograding.json", json!({ "tests": [test] }).to_string()).run("handout out").exits(0);
    folder.file("out/mine.sh", "printf 'n? '; read n; echo $n.501").file("out/reference.py", "");
    folder
        .file("out/autograding.json", "{}")
        .run("-C out check")
        .exits(0)
        .says("2 of 2 points; no case is hidden");
    folder.run("-C out run mine.sh").exits(0);
}

#[test]
fn a_package_is_checked_by_its_validator_even_with_no_sandbox_and_handed_in_whole() {
    let folder = Folder::new();
    folder.file("problem.yaml", "validation: custom\nvalidator_flags: 7\n");
    folder.file("blockhouse.toml", format!("{SHELL}[limits]\ntime = 2"));
    folder.file("output_validators/judge.sh", "read n; [ \"$n\" = \"$4\" ] && exit 42; exit 43");
    ["data/sample/1", "data/secret/SECRET"].iter().for_each(|name| case(&folder, name, "1\n", "1\n"));
    folder.run("handout class/ada").exits(0);
    assert!(!contents(&folder, "class").contains("SECRET"));
    let back_end = if cfg!(windows) { "windows" } else { "portable" };
    let check = || Printed::of(folder.command("-C class/ada check").env("BLOCKHOUSE_BACKEND", back_end));
    folder.file("class/ada/mine.sh", "echo 1");
    check().exits(1).says("no full sandbox");
    folder.file("class/ada/mine.sh", "echo 7");
    check().exits(0).says("1 of 1 point");
    folder.run("grade class --json").exits(0).gives("ada/mine.sh", "AC");
}

#[test]
fn an_exercise_whose_cases_are_all_hidden_is_only_built() {
    let folder = Folder::new();
    folder.file("blockhouse.toml", "[submission]\nlanguages = ['c']\n");
    case(&folder, "cases/hidden/1", "", "");
    folder.run("handout out").exits(0);
    folder.run("-C out check").exits(1).says("missing: a program");
    folder.file("out/a.c", "int main( {}").run("-C out check").exits(1).says("error");
    folder
        .file("out/a.c", "int main() {}")
        .run("-C out check")
        .exits(0)
        .says("it builds, and all its cases are hidden");
}

#[test]
fn a_handout_that_the_reference_fails_is_not_written() {
    let folder = Folder::sum();
    folder.file("blockhouse.toml", format!("{SHELL}[submission]\nsupply = ['data']\n"));
    folder.file("data/secret/five", "5").file("solutions/reference.sh", "cat data/secret/five");
    folder.run("handout out").exits(2).says("fails in the handout");
    assert!(!folder.path("out").exists());
}

#[test]
#[ignore = "needs python3"]
fn the_manuals_example_is_true() {
    crate::docs::follow("handouts.md");
}
