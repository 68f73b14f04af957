//! What has been released, and must keep working: flags, JSON fields, and files that users have stored.
//!
//! The files in `tests/data/released` are only ever added to. A new format gets a new folder.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::folder::{Folder, repository};

fn stored() -> Folder {
    let folder = Folder::new();
    folder.copy("tests/data/released/1", "");
    folder
}

#[track_caller]
fn assert_pinned(file: &str, now: &BTreeSet<String>) {
    let pinned = std::fs::read_to_string(repository("tests/data/released").join(file)).unwrap();
    let pinned: BTreeSet<String> = pinned.lines().map(Into::into).collect();
    let lines = |set: BTreeSet<&String>| set.into_iter().map(|line| format!("{line}\n")).collect::<String>();
    let (gone, new) = (lines(pinned.difference(now).collect()), lines(now.difference(&pinned).collect()));
    assert!(gone.is_empty(), "these were released, and must stay:\n{gone}");
    assert!(new.is_empty(), "add these to {file}:\n{new}");
}

/// Adds a line for each flag of `command` and of the commands below it, from their help.
fn flags(folder: &Folder, command: &str, found: &mut BTreeSet<String>) {
    let help = folder.run(&format!("{command} -h")).exits(0).stdout;
    let mut section = "";
    for line in help.lines() {
        let entry = line.trim_start().split("  ").next().unwrap();
        match section {
            _ if !line.starts_with(' ') => section = line,
            _ if line.starts_with("       ") || entry == "help" => {}
            "Commands:" => flags(folder, format!("{command} {entry}").trim(), found),
            "Examples:" => {}
            _ => drop(found.insert(format!("blockhouse {command} {entry}").replace("  ", " "))),
        }
    }
}

#[test]
fn every_command_keeps_its_flags() {
    let mut found = BTreeSet::new();
    flags(&Folder::new(), "", &mut found);
    assert_pinned("flags.txt", &found);
}

/// Adds a line for each field, with its type.
fn fields(path: &str, value: &Value, found: &mut BTreeSet<String>) {
    let kind = match value {
        Value::Object(map) => {
            return map.iter().for_each(|(key, it)| fields(&format!("{path}.{key}"), it, found));
        }
        Value::Array(items) => {
            items.iter().for_each(|item| fields(&format!("{path}[]"), item, found));
            "list"
        }
        Value::String(_) => "text",
        Value::Number(_) => "number",
        Value::Bool(_) => "boolean",
        Value::Null => "null",
    };
    found.insert(format!("{path}: {kind}"));
}

#[test]
fn every_command_keeps_its_json() {
    let (folder, slip) = (stored(), "solutions/wrong_answer/slip.c");
    folder.file("blockhouse.toml", folder.read("blockhouse.toml").replace("validator =", "# "));
    let commands = [
        ("run".to_owned(), 0),
        ("run --case none".into(), 2),
        (format!("stress {slip} --seed 1"), 1),
        (format!("shrink {slip} cases/large/1.in"), 1),
        (format!("compare solutions/reference.c {slip} class/ada/sum.sh --seed 1 --count 20 --coverage"), 1),
        (format!("hack {slip} --seed 1 --count 1"), 0),
        (format!("explain {slip}"), 1),
        ("grade class --no-sandbox".into(), 0),
        ("handout given".into(), 0),
        ("-C given check ../class/ada --no-sandbox".into(), 0),
        ("cases list".into(), 0),
        ("cases validate".into(), 0),
        ("cases generate --count 2 --seed 1 --out more".into(), 0),
        ("cases infer".into(), 0),
        ("cases audit --seed 1".into(), 1),
        (format!("try {slip} cases/large/1.in"), 1),
        ("cases add --input cases/large/1.in --name added".into(), 0),
        ("init fresh".into(), 0),
        ("new generator".into(), 0),
        ("bundle solutions/reference.c".into(), 0),
    ];
    let mut found = BTreeSet::new();
    let mut printed: Vec<_> =
        commands.iter().map(|(it, status)| folder.run(&format!("{it} --json")).exits(*status)).collect();
    printed.push(
        crate::unread_rules::doubtful().run("stress a --against brute --seed 1 --count 20 --json").exits(1),
    );
    printed.push(crate::saving_statements::paste(&Folder::new(), "--json", crate::saving_statements::TEXT));
    printed.push(crate::folder::Printed::of(folder.command("doctor --json").env("PATH", "/nonexistent")));
    for object in printed.iter().map(crate::folder::Printed::json) {
        assert_eq!(object["format"], 1);
        fields(&format!("{} ", object["command"].as_str().unwrap()), &object, &mut found);
    }
    assert_pinned("json.txt", &found);
}

#[test]
fn a_stored_config_and_baseline_still_open() {
    let folder = stored();
    let printed = folder.run("run --json --baseline baseline.json").exits(0).never_says("warning");
    assert_eq!(
        (&printed.solution("slip.c")["score"], &printed.solution("slip.c")["max_score"]),
        (&65.0.into(), &100.0.into())
    );
    folder.copy("tests/data/released/1/solutions/wrong_answer/slip.c", "solutions/reference.c");
    folder.run("run --baseline baseline.json").exits(1).says("large/1 was AC, and is now WA");
    folder
        .file("blockhouse.toml", folder.read("other-keys.toml"))
        .run("cases list")
        .exits(0)
        .never_says("warning");
}

#[test]
fn a_stored_spec_still_takes_the_inputs_that_it_took() {
    let folder = stored();
    folder.file("blockhouse.toml", "");
    folder.run("cases validate --spec every-form.spec --cases every-form").exits(0);
    folder.run("cases validate --spec every-form.spec").exits(1);
}

#[test]
fn a_stored_grading_folder_still_opens() {
    let folder = stored();
    let grades = folder.read("results/grades.csv");
    assert_eq!(
        folder.run("grade class --out results --no-sandbox --json").exits(0).json()["moved"],
        serde_json::json!([])
    );
    assert_eq!(folder.read("results/grades.csv"), grades);
    folder.file("class/bob/sum.sh", folder.read("class/ada/sum.sh"));
    let moved = folder.run("grade class --out results --no-sandbox --json").exits(0).json()["moved"].clone();
    assert_eq!(moved, serde_json::json!([{"student": "bob", "before": 65.0, "after": 100.0}]));
}

#[test]
fn a_half_finished_grading_is_finished_and_moves_no_grade() {
    let folder = Folder::new();
    folder.copy("tests/data/released/1-half-graded", "");
    let printed = folder.run("grade class --out results --json").exits(0);
    assert_eq!(printed.json()["moved"], serde_json::json!([]));
    let scores =
        ["ada.c", "bob.sh", "cy.sh", "di.sh", "ed.c"].map(|name| printed.solution(name)["score"].clone());
    assert_eq!(scores, [2.0, 2.0, 1.0, 1.0, 0.0]);
}

#[test]
fn a_grading_of_several_exercises_opens_whole_with_its_adjustments() {
    let folder = Folder::new();
    folder.copy("tests/data/released/2-exercises", "");
    let scores = |folder: &Folder| -> Vec<String> {
        let table = folder.read("results/grades.csv");
        table.lines().skip(1).map(|row| row.split(',').take(2).collect::<Vec<_>>().join("=")).collect()
    };
    let before = scores(&folder);
    assert_eq!(before, ["ada=9", "bob=6.5", "cy=8", "di="]);
    let printed =
        folder.run("grade class --out results --json").exits(0).says("the last --adjust still holds");
    assert_eq!((scores(&folder), &printed.json()["moved"]), (before, &serde_json::json!([])));
    assert!(folder.read("results/feedback/bob.html").contains("nly the sign is wrong"));
    folder.file("class/ada/sum.sh", "echo 4");
    let moved = folder.run("grade class --out results --json").exits(0).json()["moved"].clone();
    assert_eq!(moved, serde_json::json!([{"student": "ada", "before": 9.0, "after": 7.0}]));
}
