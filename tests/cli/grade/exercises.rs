//! Several exercises in one assignment.

use super::{CONFIG, GRADE, RIGHT, SUBTRACTS, grades, problem};
use crate::folder::Folder;

const MULTIPLIES: &str = "read a b; echo $((a * b))";

/// `ex1` adds, for 1 point; `ex2` subtracts, for 3; `ex3` multiplies, for 6.
pub fn lab(config: &str) -> Folder {
    let folder = Folder::new();
    let tables = "[exercises.ex1]\npoints = 1\n[exercises.ex2]\npoints = 3\n[exercises.ex3]\npoints = 6\n";
    folder.file("blockhouse.toml", format!("{CONFIG}{tables}{config}"));
    for (name, answer) in [("ex1", 8), ("ex2", 4), ("ex3", 12)] {
        folder.file(&format!("{name}/1.in"), "6 2\n").file(&format!("{name}/1.ans"), format!("{answer}\n"));
    }
    folder
}

pub fn hand_in(folder: &Folder, prefix: &str, names: [&str; 3]) {
    for (name, program) in names.into_iter().zip([RIGHT, SUBTRACTS, MULTIPLIES]).filter(|it| !it.0.is_empty())
    {
        folder.file(&format!("class/{prefix}{name}"), program);
    }
}

#[test]
fn each_file_goes_to_its_exercise_or_is_reported() {
    let folder = lab("");
    hand_in(&folder, "a/", ["ex1.sh", "EX2.sh", "src/ex3.sh"]);
    hand_in(&folder, "b/", ["ex1/main.sh", "ex2/main.sh", "ex3/main.sh"]);
    hand_in(&folder, "c/", ["jo_ex01 (2).sh", "exercise2.sh", "product.sh"]);
    hand_in(&folder, "d/", ["", "ex2.sh", ""]);
    folder.file("class/d/ex2_old.sh", RIGHT);
    hand_in(&folder, "e/", ["ex1.sh", "this.sh", "that.sh"]);
    hand_in(&folder, "f/", ["", "", "ex3/main.sh"]);
    let printed = folder.run(&format!("{GRADE} --json")).exits(2).says("it may be `that.sh` or `this.sh`");
    assert_eq!(grades(&folder), ["a,10,10,AC", "b,10,10,AC", "c,10,10,AC", "d,3,10,", "e,,10,", "f,6,10,"]);
    assert!(folder.read("out/grades.csv").contains("nothing handed in,0,3,0\n"));
    let second = &printed.solution("d")["exercises"][1];
    assert_eq!((&second["name"], &second["verdict"]), (&"ex2".into(), &"AC".into()));
    assert_eq!((&second["score"], &second["max_score"]), (&3.0.into(), &3.0.into()));
    assert!(folder.read("out/feedback/c.html").contains("<code>product.sh</code> was taken for ex3"));
    assert!(folder.read("out/feedback/d.html").contains("ex2_old.sh"));
    folder.file("fix.csv", "student,exercise,score\ne,ex2,3\ne,ex3,50%\n");
    folder.run(&format!("{GRADE} --adjust fix.csv")).exits(0).says("0 judged now");
    assert_eq!(grades(&folder)[4], "e,7,10,");
}

#[test]
fn a_late_canvas_file_costs_no_other_and_shards_add_up() {
    let folder = lab("[grading]\npoints = 100\n");
    hand_in(&folder, "al_", ["1_11_ex1-1.sh", "1_12_ex2.sh", "LATE_1_13_ex3-2.sh"]);
    hand_in(&folder, "bo_", ["", "2_14_ex2-1.sh", ""]);
    folder.run(&format!("{GRADE} --shard 1/2")).exits(0).never_says("warning");
    assert_eq!(grades(&folder), ["al,100,100,AC", "bo,,100,"]);
    folder.run(&format!("{GRADE} --shard 2/2")).exits(0).says("1 judged now");
    assert!(folder.read("out/canvas.csv").ends_with("al,1,,,,100\nbo,2,,,,30\n"));
}

#[test]
fn an_exercise_inherits_the_assignments_settings_in_every_command() {
    let folder = lab("[check]\nmode = \"exact\"\n");
    folder.file("ex2/blockhouse.toml", "[check]\nmode = \"tokens\"\n");
    folder.file("class/a/ex1.sh", "echo ' 8'").file("class/a/ex2.sh", "echo ' 4'").run(GRADE).exits(0);
    assert_eq!(grades(&folder), ["a,3,10,WA"]);
    folder.run("grade class/a").exits(2).says("is an exercise, and no student");
    folder.run("-C ex1 run ../class/a/ex1.sh").exits(1).says("got a space");
    let stored = folder.read("out/results/ex2/a.json");
    folder.file("ex1/1.ans", " 8\n").run(GRADE).exits(0).says("a: 3 → 4");
    assert_eq!(folder.read("out/results/ex2/a.json"), stored);
    folder
        .file("ex3/solutions/reference.sh", RIGHT)
        .run(GRADE)
        .exits(2)
        .says("of ex3 does not get full marks");
}

#[test]
fn a_lab_that_the_config_does_not_know_gives_no_zeros() {
    let folder = problem("[grading]\npoints = 3\n");
    hand_in(&folder, "al_", ["1_11_ex1.sh", "1_12_ex2.sh", ""]);
    hand_in(&folder, "bo_", ["2_13_ex1.sh", "2_14_ex2.sh", ""]);
    hand_in(&folder, "cy_", ["", "3_15_ex2.sh", ""]);
    folder.run(GRADE).exits(2).says("nobody gets a grade").says("[exercises.").never_says("to upload");
    assert_eq!(folder.read("out/canvas.csv").lines().count(), 2);
    folder.file("blockhouse.toml", format!("{CONFIG}[exercises.ex1]\nproblem = \".\"\n")).run(GRADE).exits(0);
    assert_eq!(grades(&folder)[0], "al,100,100,AC");
}

#[test]
#[cfg(target_os = "linux")]
fn the_summary_names_a_case_that_all_fail_and_the_settings_that_would_change_much() {
    let folder = problem("");
    super::enrol(&folder, 4, "printf 'Two numbers: '");
    folder.run(GRADE).exits(0).says("4 of 4 programs fail the case zero");
    folder.run(GRADE).says("prompts = \"ignore\"` would change 10 verdicts, in 4 of 4");
    folder.file("blockhouse.toml", format!("{CONFIG}[check]\nprompts = \"ignore\"\n"));
    folder.run(GRADE).exits(0).never_says("would change");
    assert_eq!(grades(&folder)[1..3], ["s2,3,3,AC", "s3,1,3,WA"]);
    // `read` fails on a line with no end.
    folder.file("cases/zero.in", "4 0");
    super::enrol(&folder, 4, "set -e; echo");
    folder.run(GRADE).says("\"exact\"` would change 10 verdicts").says("(--raw) would change 4 verdicts");
}

/// Its lab ignores prompts.
#[test]
#[cfg(target_os = "linux")]
fn the_guides_week_goes_as_it_says() {
    let folder = Folder::new();
    folder.copy("docs/week", "");
    let guide = std::fs::read_to_string(crate::folder::repository("docs/week.md")).unwrap();
    let blocks: Vec<&str> = guide.split("```").filter_map(|block| block.strip_prefix("sh\n")).collect();
    let commands =
        blocks.iter().flat_map(|block| block.lines()).filter(|line| line.starts_with("blockhouse "));
    let run = |line: &str| folder.run(&line["blockhouse ".len()..]).status;
    assert_eq!(commands.map(run).collect::<Vec<_>>(), [0, 0, 2, 0]);
    folder
        .copy("docs/week/submissions/doejane_101_9001_sum-1.c", "handout/sum.c")
        .run("-C handout check")
        .says("expected 10, got 6");
    assert!(
        guide.contains(&folder.read("results/canvas.csv")) && guide.contains(&folder.read("blockhouse.toml"))
    );
}
