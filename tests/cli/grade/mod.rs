//! `blockhouse grade`: from the download to the gradebook.

mod exercises;
mod feedback;
mod lms;
mod names;
mod pages;
mod placement;
mod policy;
mod repeatable;
mod resume;
#[cfg(target_os = "linux")]
mod slurm;
mod stored;
mod supplied;
mod times;
mod uploads;

use std::io::Write;

use crate::folder::Folder;
use crate::system::with_cpu_clock;

/// Shell scripts stand in for most students, since they need no compiling.
const CONFIG: &str = "[languages.sh]\nextensions = [\"sh\"]\nrun = \"sh {source}\"\n";
const RIGHT: &str = "read a b; echo $((a + b))";
/// Right on the case `zero` only.
const SUBTRACTS: &str = "read a b; echo $((a - b))";
const GRADE: &str = "grade class --out out";

/// Adding two numbers, on the cases `large`, `small` and `zero`. `config` is added to `CONFIG`.
fn problem(config: &str) -> Folder {
    let folder = Folder::new();
    folder.file("blockhouse.toml", format!("{CONFIG}{config}"));
    for (name, a, b) in [("large", 770_001, 110_002), ("small", 2, 3), ("zero", 4, 0)] {
        folder.file(&format!("cases/{name}.in"), format!("{a} {b}\n"));
        folder.file(&format!("cases/{name}.ans"), format!("{}\n", a + b));
    }
    folder
}

/// `s1` and so on, of whom every third subtracts. Each run does `first` first.
fn enrol(folder: &Folder, students: usize, first: &str) {
    for number in 1..=students {
        let program = if number % 3 == 0 { SUBTRACTS } else { RIGHT };
        folder.file(&format!("class/s{number}.sh"), format!("{first}\n{program} # {number}"));
    }
}

pub fn zip(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in entries {
        writer.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(text.as_bytes()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// Each row's student, score, maximum and verdict.
fn grades(folder: &Folder) -> Vec<String> {
    let table = folder.read("out/grades.csv");
    let rows = csv::Reader::from_reader(table.as_bytes()).into_records();
    rows.map(|row| row.unwrap().iter().take(4).collect::<Vec<_>>().join(",")).collect()
}

#[test]
fn every_accident_gets_its_grade_and_everybody_a_row() {
    let folder = problem("[limits]\ntime = \"200ms\"\nmemory = \"32MiB\"\noutput = \"1MiB\"\n");
    let c = |body: &str| {
        let head = "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n";
        format!("{head}int main() {{ int a, b; scanf(\"%d %d\", &a, &b); {body} printf(\"%d\\n\", a + b); }}")
    };
    folder
        .file("class/crash.c", c("if (b == 3) abort();"))
        .file("class/flood.c", c("for (int i = 0; i < 9999999; i++) puts(\"y\");"))
        .file("class/hang.c", c("for (volatile long i = 0; !b && i < 30000000000; i++);"))
        .file(
            "class/hog.c",
            c("volatile char *p = malloc(1 << 26); for (int i = 0; i < 1 << 26; i += 4096) p[i] = 1;"),
        )
        .file("class/project/src/main.c", "int add(void); int main() { return add(); }")
        .file("class/project/src/add.c", c("").replace("main", "add").replace("b); }", "b); return 0; }"))
        .file("class/typo.c", c("oops"))
        .file("class/wrong.sh", SUBTRACTS)
        .file("class/zipped.zip", zip(&[("hw/sum.sh", RIGHT)]))
        .file("class/escape.zip", zip(&[("../sum.sh", RIGHT)]))
        .file("class/essay.pdf", "%PDF")
        .file("class/twice/a.c", c(""))
        .file("class/twice/b.c", c(""))
        .file("roster.csv", "name\nabsent\nwrong\n");
    let printed = folder.run(&format!("{GRADE} --roster roster.csv --json")).exits(2);
    let wanted = [
        "absent,0,3,",
        "crash,2,3,RE",
        "escape,,3,",
        "essay,0,3,",
        "flood,0,3,OLE",
        "hang,2,3,TLE",
        "hog,0,3,MLE",
        "project,3,3,AC",
        "twice,3,3,AC",
        "typo,0,3,CE",
        "wrong,1,3,WA",
        "zipped,3,3,AC",
    ];
    assert_eq!(grades(&folder), wanted);
    let table = folder.read("out/grades.csv");
    assert!(table.starts_with("student,score,max_score,"));
    for reason in ["nothing handed in", "climbs out", "only `essay.pdf`"] {
        assert!(table.contains(reason), "{reason} in {table}");
    }
    let wrong = printed.solution("wrong.sh");
    assert_eq!(
        (&wrong["student"], &wrong["score"], &wrong["max_score"]),
        (&"wrong".into(), &1.0.into(), &3.0.into())
    );
    assert_eq!(wrong["cases"][1]["message"], "line 1: expected 5, got -1");
    assert!(folder.read("out/feedback/typo.html").contains("typo.c:4:"));
}

#[test]
fn a_download_comes_back_in_its_systems_import_format() {
    let folder =
        problem("[groups.small]\npoints = 2.5\n[groups.zero]\npoints = 1\n[grading]\npoints = 3.5\n");
    folder.file("canvas.zip", zip(&[("doejo_11_501_a.sh", SUBTRACTS), ("doejo_LATE_11_502_a-1.sh", RIGHT)]));
    folder.file("roster.csv", "Student,ID\n\"Doe, Jo\",11\n=Roe,12\n");
    folder.run("grade canvas.zip --out out --roster roster.csv").exits(0).says("out/canvas.csv");
    assert_eq!(
        folder.read("out/canvas.csv"),
        "Student,ID,SIS User ID,SIS Login ID,Section,problem\n\
         Points Possible,,,,,3.5\n'=Roe,12,,,,0\n\"Doe, Jo\",11,,,,3.5\n"
    );
    folder.file("moodle.zip", zip(&[("Zoë Doe_7_assignsubmission_file/a.sh", SUBTRACTS)]));
    folder.run("grade moodle.zip --out other").exits(0);
    assert_eq!(
        folder.read("other/moodle.csv"),
        "Identifier,Full name,Grade,Maximum Grade,Last modified (grade)\nParticipant 7,Zoë Doe,1,3.5,\n"
    );
}

#[test]
fn what_is_not_the_students_fault_leaves_no_score() {
    let folder = problem("[languages.odd]\nextensions = [\"odd\"]\nrun = \"no-such-tool {source}\"\n");
    folder.file("class/al_1_5_a.odd", "").file("class/bo_2_6_a.sh", RIGHT);
    assert!(folder.run(&format!("{GRADE} --json")).exits(2).solution("a.odd")["score"].is_null());
    assert_eq!(grades(&folder), ["al,,3,SKIP", "bo,3,3,AC"]);
    folder.file("roster.csv", "Student,ID,Lab (5)\nPoints Possible,,3\nal,1\nbo,2\n");
    folder.run("grade class --out upload --roster roster.csv").exits(2);
    assert!(folder.read("upload/canvas.csv").ends_with(",3\nbo,2,,,,3\n"));
    folder.file("cases/new.in", "1 1\n");
    folder.run(GRADE).exits(2).says("no answer file");
    assert_eq!(grades(&folder), ["al,,4,SKIP", "bo,,4,JE"]);
    folder.file("solutions/reference.sh", RIGHT).run(GRADE).exits(2);
    assert_eq!(grades(&folder)[1], "bo,4,4,AC");
    folder.file("cases/stray.ans", "1\n").run(GRADE).exits(2);
    assert_eq!(grades(&folder)[1], "bo,,4,JE");
}

#[test]
#[cfg(target_os = "linux")]
fn a_program_reads_answers_and_classmates_only_without_the_sandbox() {
    let folder = problem("");
    let path = |name: &str| folder.path(name).display().to_string();
    folder
        .file("class/answers.sh", format!("cat {}", path("cases/small.ans")))
        .file("class/classmate.sh", format!(". {}", path("class/honest.sh")))
        .file("class/honest.sh", RIGHT)
        .file(
            "class/include.c",
            format!(
                "int main() {{ __builtin_printf(\"%d\",\n#include \"{}\"\n); }}",
                path("cases/small.ans")
            ),
        );
    folder.run(GRADE).exits(0);
    assert_eq!(grades(&folder), ["answers,0,3,RE", "classmate,0,3,RE", "honest,3,3,AC", "include,0,3,CE"]);
    folder.run(&format!("{GRADE} --no-sandbox")).exits(0).says("without the sandbox");
    assert_eq!(grades(&folder), ["answers,1,3,WA", "classmate,3,3,AC", "honest,3,3,AC", "include,1,3,WA"]);
}

#[test]
fn nothing_of_a_hidden_case_reaches_a_student() {
    let folder = problem("[groups.large]\nhidden = true\n");
    folder.file("class/echo.sh", "read a b; echo $a $b; echo $a $b >&2");
    folder.file("class/status.sh", "read a b; echo $a >&2; exit $((a % 251))");
    folder.run(GRADE).exits(0);
    for student in ["echo", "status"] {
        folder.run(&format!("grade class/{student}.sh --gradescope results.json")).exits(0);
        for shown in [folder.read(&format!("out/feedback/{student}.html")), folder.read("results.json")] {
            assert!(shown.contains("hidden case 1") && shown.contains("2 3"), "{shown}");
            for secret in ["770001", "110002", "880003", &format!(" {}", 770_001 % 251)] {
                assert!(!shown.contains(secret), "{secret} in {shown}");
            }
        }
    }
    assert!(folder.read("out/index.html").contains("770001"));
}

#[test]
fn a_slip_in_a_hidden_groups_name_shows_no_case() {
    let folder = problem("[groups.lagre]\nhidden = true\n");
    folder.file("class/ada.sh", SUBTRACTS).run(GRADE).exits(2).says("`lagre` has no cases");
    assert!(!folder.read("out/feedback/ada.html").contains("880003"));
}

#[test]
fn nobody_is_graded_until_the_reference_gets_full_marks() {
    let folder = problem("");
    folder.file("solutions/reference.sh", RIGHT).file("cases/small.ans", "6\n").file("class/jo.sh", RIGHT);
    folder.run(GRADE).exits(2).says("nobody is graded").says("wrong answer on small");
    assert!(!folder.path("out/grades.csv").exists());
    // This one passes `run`, but not the sandbox.
    let peeks = format!(". {}", folder.path("class/jo.sh").display());
    folder.file("cases/small.ans", "5\n").file("solutions/reference.sh", peeks).run("run").exits(0);
    #[cfg(target_os = "linux")]
    folder.run(GRADE).exits(2).says("nobody is graded");
    folder
        .file("blockhouse.toml", format!("{CONFIG}[grading]\ncheck-reference = false\n"))
        .run(GRADE)
        .exits(0);
    assert_eq!(grades(&folder), ["jo,3,3,AC"]);
}

#[test]
#[cfg(target_os = "linux")]
fn stress_adds_the_smallest_failing_input_and_changes_no_score() {
    let folder = problem("[groups.large]\nhidden = true\n");
    // It would be right on every input if it could read the reference.
    let cheat = format!(
        "cat {0} >&2 && . {0} || {{ {SUBTRACTS}; }}",
        folder.path("solutions/reference.sh").display()
    );
    folder.file("class/right.sh", RIGHT).file("class/wrong.sh", cheat).file("solutions/reference.sh", RIGHT);
    let stress = format!("{GRADE} --stress 20s");
    folder.run(&stress).exits(0).says("--stress is left out");
    let before = folder.read("out/grades.csv");
    folder.file("cases/input.spec", "a: 0..1e6, b: 0..1e6\n").run(&stress).exits(0).says("1 judged now");
    assert_eq!(folder.read("out/grades.csv"), before);
    let page = folder.read("out/feedback/wrong.html");
    assert!(page.contains("Start here") && page.contains("<pre>0 1</pre>"), "{page}");
    assert!(!folder.read("out/feedback/right.html").contains("Start here"));
    folder.run(&stress).exits(0).says("0 judged now");
    folder.file("cases/large.in", "0 1\n").file("cases/large.ans", "1\n").run(GRADE).exits(0);
    assert!(!folder.read("out/feedback/wrong.html").contains("Start here"));
}

#[test]
fn gradescope_gets_the_score_and_a_test_for_each_case() {
    let folder = problem("");
    folder.file("submission/sum.sh", SUBTRACTS).file("submission/notes.txt", "");
    folder.run("grade submission --gradescope results/results.json").exits(0);
    let results: serde_json::Value = serde_json::from_str(&folder.read("results/results.json")).unwrap();
    assert_eq!(results["score"], 1.0);
    let statuses: Vec<_> = results["tests"].as_array().unwrap().iter().map(|test| &test["status"]).collect();
    assert_eq!(statuses, ["failed", "failed", "passed"]);
    assert!(results["tests"][1]["output"].as_str().unwrap().contains("expected 5, got -1"));
    folder.file("cases/new.in", "1 1\n").run("grade submission --gradescope results/results.json").exits(2);
    assert!(!folder.read("results/results.json").contains("\"score\""));
}

#[test]
#[cfg(target_os = "linux")]
fn the_guides_run_autograder_works() {
    let guide = std::fs::read_to_string(crate::folder::repository("docs/lms.md")).unwrap();
    let script = guide.split("```").find(|block| block.contains("exec blockhouse")).unwrap();
    let folder = problem("");
    let home = folder.outer.path().display().to_string();
    let script = script
        .trim_start_matches("sh\n")
        .replace("exec blockhouse", &format!("exec {}", crate::folder::BINARY))
        .replace("/autograder/source", &home)
        .replace("/autograder", &home);
    folder.file("../submission/sum.sh", RIGHT).script("run_autograder", &script);
    crate::folder::Printed::of(&mut folder.command_of("./run_autograder", "")).exits(0);
    assert!(folder.read("../results/results.json").contains("\"score\": 3.0"));
}

#[test]
fn a_checkers_points_count_and_a_change_to_it_is_noticed() {
    let folder = problem("[check]\nchecker = \"check.sh\"\n");
    folder.file("class/al.sh", RIGHT).file("check.sh", "echo points 0.5 >&2; exit 7").run(GRADE).exits(0);
    assert!(grades(&folder)[0].starts_with("al,1.5,3,"));
    folder.file("check.sh", "echo FAIL >&2; exit 3").run(GRADE).exits(2);
    assert_eq!(grades(&folder), ["al,,3,JE"]);
}

#[test]
fn the_total_time_blames_the_case_that_crosses_it_until_it_is_raised() {
    let folder = problem("[limits]\ntotal-time = \"250ms\"\n");
    let slow = "#include <stdio.h>\n#include <time.h>\nint main() { int a, b; scanf(\"%d %d\", &a, &b);\n\
                while (!b && clock() < CLOCKS_PER_SEC * 0.3); printf(\"%d\", a + b); }";
    folder
        .file("class/slow.c", with_cpu_clock(slow))
        .run(GRADE)
        .exits(0)
        .says("zero: the cases up to this one");
    assert_eq!(grades(&folder), ["slow,2,3,TLE"]);
    folder.file("blockhouse.toml", CONFIG).run(GRADE).exits(0).says("0 judged now");
    assert_eq!(grades(&folder), ["slow,3,3,AC"]);
}

#[test]
fn bad_arguments_are_named_and_nothing_of_the_teachers_is_replaced() {
    let folder = problem("");
    folder
        .file("class/al.sh", RIGHT)
        .file("broken.zip", "PK")
        .file("mine/grades.csv", "mine")
        .file("none/.keep", "");
    let table = [
        ("grade nowhere --out out", "cannot read nowhere"),
        ("grade broken.zip --out out", "as a zip"),
        ("grade none --out out", "holds no submissions"),
        ("grade class --out mine", "was not written by `grade`"),
        ("grade class --out class", "a folder of their own"),
        ("grade . --out out", "also the problem folder"),
        ("grade class --out out --shard 0/2", "K from 1 to N"),
        ("grade class --out out --roster nowhere.csv", "cannot read nowhere.csv"),
    ];
    for (arguments, complaint) in table {
        folder.run(arguments).exits(2).says(complaint);
    }
    assert_eq!(folder.read("mine/grades.csv"), "mine");
    assert!(!folder.path("out").exists());
}
