//! Running `grade` again, after a change, a crash or another shard.

use std::collections::BTreeMap;
use std::fs;
use std::process::Stdio;

use serde_json::Value;

use super::{CONFIG, GRADE, RIGHT, enrol, grades, problem};
use crate::folder::{Folder, Printed, repository};
use crate::system::{self, KILLED, eventually};

/// Grades without the sandbox, and counts the runs of programs that `enrol` made to log themselves.
fn runs(folder: &Folder) -> (usize, Printed) {
    let printed = folder.file("log", "").run(&format!("{GRADE} --no-sandbox")).exits(0);
    (folder.read("log").lines().count(), printed)
}

#[test]
fn only_what_changed_is_judged_again_and_moved_grades_are_named() {
    let folder = problem("");
    let log = format!("echo >> {}", folder.path("log").display());
    enrol(&folder, 3, &log);
    let expect = |wanted: usize| {
        let (count, printed) = runs(&folder);
        assert_eq!(count, wanted, "{printed}");
        printed
    };
    expect(9).never_says("moved");
    expect(0).never_says("moved");
    folder.file("class/late.sh", format!("{log}\n{RIGHT}"));
    expect(3).says("1 grade moved").says("late: new → 3");
    folder.file("cases/small.ans", "-1\n");
    expect(4).says("4 grades moved").says("s1: 3 → 2").says("s3: 1 → 2");
    folder.file(
        "blockhouse.toml",
        format!("{CONFIG}[groups.zero]\npoints = 10\n[languages.c]\ntime-factor = 2.0\n"),
    );
    expect(0).says("s1: 2 → 10");
    folder.file("out/results/s2.json", "{\"format\": 1, \"stud");
    expect(3).never_says("moved");
    folder.file("blockhouse.toml", format!("{CONFIG}[limits]\ntime = \"5s\"\n"));
    expect(12);
    fs::remove_file(folder.path("class/late.sh")).unwrap();
    expect(0).says("lacks 1 student");
    folder.file("out/results/s2.json", "{\"format\": 2}").run(GRADE).exits(2).says("newer Blockhouse");
}

#[test]
fn a_student_who_was_missing_is_recognised_when_they_hand_in() {
    let folder = problem("[groups.small]\npoints = 4\n[groups.zero]\npoints = 1\n");
    folder
        .file("roster.csv", "Student,ID\n\"Doe, Jo\",11\n\"Roe, Al\",12\n")
        .file("class/doejo_11_501_a.sh", RIGHT);
    let grade = format!("{GRADE} --roster roster.csv");
    folder.run(&grade).exits(0);
    assert!(folder.path("out/feedback/Roe, Al.html").exists());
    folder.file("class/roeal_LATE_12_502_a.sh", super::SUBTRACTS);
    folder.run(&grade).exits(0).says("roeal: 0 → 1").never_says("lacks");
    assert!(!folder.path("out/feedback/Roe, Al.html").exists());
    assert!(folder.read("out/feedback/roeal.html").contains("small: 0 of 4"));
}

#[test]
fn a_partial_download_turns_no_grade_into_a_zero() {
    let folder = problem("");
    folder.file("roster.csv", "Student,ID\n\"Doe, Jo\",11\n\"Roe, Al\",12\n");
    folder.file("class/doejo_11_501_a.sh", RIGHT).file("late/roeal_LATE_12_502_a.sh", RIGHT);
    folder.run(&format!("{GRADE} --roster roster.csv")).exits(0);
    let (before, late) = (folder.read("out/grades.csv"), "grade late --out out --roster roster.csv");
    folder.run(late).exits(2).says("lacks the work of 1 graded student").says("results/doejo.json");
    assert_eq!(folder.read("out/grades.csv"), before);
    std::fs::remove_file(folder.path("out/results/doejo.json")).unwrap();
    folder.run(late).exits(0).says("3 → 0");
}

#[test]
fn a_folder_from_the_first_release_still_opens() {
    let folder = problem("");
    enrol(&folder, 1, "");
    folder.copy("tests/data/graded", "out").file("out/grades.csv", "").run(GRADE).exits(0).says("s1: 0 → 3");
    assert_eq!(grades(&folder), ["s1,3,3,AC"]);

    // The program and the case that the stored result is of give that result again, field for field.
    for name in ["large.in", "large.ans", "zero.in", "zero.ans"] {
        fs::remove_file(folder.path("cases").join(name)).unwrap();
    }
    folder.file("class/s1.sh", format!("{}\n", super::SUBTRACTS)).run(GRADE).exits(0).says("s1: 3 → 0");
    let [stored, now] = [repository("tests/data/graded/results/s1.json"), folder.path("out/results/s1.json")]
        .map(|path| serde_json::from_str::<Value>(&fs::read_to_string(path).unwrap()).unwrap());
    assert_holds(&now, &stored, "");
}

/// `now` has each field of `stored` with its value. Measurements, and the keys of files, settings and cases, keep only their type.
fn assert_holds(now: &Value, stored: &Value, name: &str) {
    match stored {
        Value::Object(fields) => {
            fields.iter().for_each(|(name, field)| assert_holds(now.get(name).expect(name), field, name));
        }
        Value::Array(items) => {
            assert_eq!(now.as_array().map(Vec::len), Some(items.len()), "{name}");
            items.iter().enumerate().for_each(|(index, item)| assert_holds(&now[index], item, name));
        }
        _ if ["cpu_ms", "wall_ms", "memory_kib"].contains(&name) => assert!(now.is_number(), "{name}"),
        _ if ["files", "settings", "digest"].contains(&name) => assert!(now.is_string(), "{name}"),
        _ => assert_eq!(now, stored, "{name}"),
    }
}

#[test]
fn a_package_keeps_its_secret_cases_hidden_and_resumes_after_a_move() {
    let folder = Folder::new();
    let metadata =
        "problem_format_version: 2025-09\nlimits: {time_limit: 5}\nconstants: {a: 1, b: 2, c: 3}\n";
    folder.file("p/problem.yaml", metadata).file("p/blockhouse.toml", CONFIG).file("class/al.sh", "cat");
    for (name, input) in [("sample/1", "2 3"), ("secret/1", "770001 0")] {
        folder.file(&format!("p/data/{name}.in"), input).file(&format!("p/data/{name}.ans"), "5");
    }
    folder.run("-C p grade ../class --out ../out").exits(0).says("expected `5`, got `2 3`");
    assert!(!folder.read("out/feedback/al.html").contains("770001"));
    fs::rename(folder.path("p"), folder.path("moved")).unwrap();
    folder.run("-C moved grade ../class --out ../out").exits(0).says("0 judged now");
}

#[test]
fn shards_add_up_to_the_whole_and_give_no_zero_meanwhile() {
    let folder = problem("");
    enrol(&folder, 4, "");
    folder.run("grade class --out whole").exits(0);
    folder.run(&format!("{GRADE} --shard 1/2")).exits(0);
    assert_eq!(grades(&folder), ["s1,3,3,AC", "s2,,3,", "s3,1,3,WA", "s4,,3,"]);
    folder.run(&format!("{GRADE} --shard 2/2")).exits(0).says("2 judged now");
    assert_eq!(grades(&folder), ["s1,3,3,AC", "s2,3,3,AC", "s3,1,3,WA", "s4,3,3,AC"]);
    assert_eq!(folder.read("out/grades.csv"), folder.read("whole/grades.csv"));
    folder.run(GRADE).exits(0).says("0 judged now");
}

/// The text of each finished result, by its file's name.
fn results(folder: &Folder) -> BTreeMap<String, String> {
    let entries = fs::read_dir(folder.path("out/results")).into_iter().flatten();
    let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let finished = names.filter(|name| name.ends_with(".json") && !name.starts_with('.'));
    finished.map(|name| (name.clone(), folder.read(&format!("out/results/{name}")))).collect()
}

/// Adds a last student, `z`, whose right program waits for the file `gate`, so that no grading ends before it is there.
fn enrol_gated(folder: &Folder) {
    let wait = format!("for _ in $(seq 600); do [ -e {} ] || sleep 0.1; done", folder.path("gate").display());
    folder.file("class/z.sh", format!("{wait}\n{RIGHT}"));
}

#[test]
fn being_killed_loses_no_finished_result_and_changes_no_grade() {
    let folder = problem("[limits]\ntime = \"60s\"\n");
    enrol(&folder, 40, "");
    enrol_gated(&folder);
    let grade = format!("{GRADE} --no-sandbox");
    let mut kept = BTreeMap::new();
    for finished in [0, 1, 2, 5, 10, 15, 20, 25, 30] {
        let mut grader = folder.command(&grade).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        eventually(|| folder.path("out").exists() && results(&folder).len() >= finished);
        grader.kill().unwrap();
        assert_eq!(grader.wait().unwrap().code(), KILLED, "it had ended by itself");
        let now = results(&folder);
        assert!(now.values().all(|text| serde_json::from_str::<Value>(text).is_ok()), "{now:?}");
        assert!(kept.iter().all(|(name, text)| now.get(name) == Some(text)), "a result was lost or redone");
        kept = now;
    }
    folder.file("gate", "").run(&grade).exits(0).says(&format!("({} judged now", 41 - kept.len()));
    let row = |number| format!("s{number},{}", if number % 3 == 0 { "1,3,WA" } else { "3,3,AC" });
    assert_eq!(grades(&folder), (1..=40).map(row).chain(["z,3,3,AC".into()]).collect::<Vec<_>>());
}

#[test]
fn ctrl_c_keeps_the_results_so_far_and_the_next_run_does_the_rest() {
    let folder = problem("[limits]\ntime = \"60s\"\n");
    enrol(&folder, 1, "");
    enrol_gated(&folder);
    let grade = format!("{GRADE} --no-sandbox -j1");
    let grader = folder.command(&grade).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    eventually(|| folder.path("out/results/s1.json").exists());
    interrupt(grader).exits(130);
    assert_eq!(grades(&folder), ["s1,3,3,AC", "z,,3,"]);
    folder.file("gate", "").run(&grade).exits(0).says("(1 judged now");
    assert_eq!(grades(&folder), ["s1,3,3,AC", "z,3,3,AC"]);
}

pub fn interrupt(child: std::process::Child) -> Printed {
    system::interrupt(&child);
    child.wait_with_output().unwrap().into()
}

#[test]
#[ignore = "needs unshare, and leave to mount a tmpfs in a namespace"]
#[cfg(target_os = "linux")]
fn a_full_disk_loses_no_finished_result() {
    let folder = problem("");
    enrol(&folder, 30, "");
    folder.run("grade class --out whole").exits(0);
    let binary = crate::folder::BINARY;
    let script = format!(
        "mkdir out && mount -t tmpfs -o size=1m none out && head -c 960k /dev/zero > out/filler || exit 9
         {binary} {GRADE}; echo \"first: $?\"
         cp -r out/results kept && rm out/filler
         {binary} {GRADE} && cp -r out after"
    );
    folder.script("fill", &script);
    let printed = Printed::of(&mut folder.command_of("unshare", "--map-root-user --mount ./fill"));
    let printed = printed.exits(0).says("first: 2").says("free some disk space");
    let kept: Vec<_> =
        fs::read_dir(folder.path("kept")).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    assert!(!kept.is_empty());
    printed.says(&format!("({} judged now", 30 - kept.len()));
    for name in kept.iter().map(|name| name.to_str().unwrap()) {
        assert_eq!(folder.read(&format!("kept/{name}")), folder.read(&format!("after/results/{name}")));
    }
    assert_eq!(folder.read("after/grades.csv"), folder.read("whole/grades.csv"));
}
