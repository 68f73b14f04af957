//! An upload is written only when its column and its maximum are certain, and a teacher's edits are never lost.

use super::exercises::{hand_in, lab};
use super::{CONFIG, GRADE, RIGHT, SUBTRACTS, grades, problem, zip};
use crate::system::allowed;

const WITH_ROSTER: &str = "grade class --out out --roster roster.csv";
const LATE_POLICY: &str =
    "[grading]\ndue = 2026-02-10T18:00:00\ntime-zone = \"Asia/Tokyo\"\nlate-penalty = \"50%\"\n";

#[test]
fn a_column_or_a_maximum_in_doubt_gives_no_upload_and_takes_the_last_one_away() {
    let folder = problem("");
    folder.file("class/doejo_11_501_a.sh", RIGHT);
    let gradebook = |title: &str, maximum: &str, grade: &str| {
        format!(
            "Student,ID,{title} (7),Current Score (2026)\n,,Manual Posting\nPoints Possible,,{maximum},(read only)\n\
             \"Doe, Jo\",11,{grade},80\n\"Roe, Al\",12,N/A,70\n"
        )
    };
    let upload = "Student,ID,SIS User ID,SIS Login ID,Section,Essay (7)\nPoints Possible,,,,,20\n\"Doe, Jo\",11,,,,20\n";
    let table = [
        (gradebook("Essay", "20", "18"), "", 2, "`Essay (7)` already holds grades"),
        (gradebook("Essay", "20", "B+"), "points = 20", 2, "as `column` under [grading]"),
        (gradebook("Problem", "", "18"), "", 0, "no file for the LMS: set `points`"),
        (gradebook("Problem", "20", ""), "points = 10", 0, "says that Canvas has 20"),
    ];
    for (roster, keys, status, advice) in table {
        folder.file("blockhouse.toml", CONFIG).file("roster.csv", gradebook("Essay", "20", ""));
        folder.run(WITH_ROSTER).exits(0);
        assert_eq!(folder.read("out/canvas.csv"), upload);
        folder.file("blockhouse.toml", format!("{CONFIG}[grading]\n{keys}")).file("roster.csv", roster);
        folder.run(WITH_ROSTER).exits(status).says(advice).never_says("to upload");
        assert!(!folder.path("out/canvas.csv").exists() && !folder.path("out/replaced").exists());
        assert!(grades(&folder)[1].starts_with("Roe, Al,,"));
    }
}

#[test]
fn a_moodle_scale_takes_no_points() {
    let folder = problem("[grading]\npoints = 10\n");
    folder.file("class/Al Roe_1_assignsubmission_file/a.sh", RIGHT);
    folder.file("roster.csv", "Identifier,Full name,Grade,Scale\nParticipant 1,Al Roe,,\"Poor\nGood\"\n");
    let printed = folder.run(&format!("{WITH_ROSTER} --json")).exits(0).says("has a scale (Poor, Good)");
    assert!(printed.json()["upload"]["refusal"].is_string() && !folder.path("out/moodle.csv").exists());
}

#[test]
fn blackboards_last_attempts_go_back_to_the_column_of_their_title() {
    let folder = problem(LATE_POLICY);
    let download = zip(&[
        ("Sum_s_a_roe_attempt_2026-02-09-10-00-00_first.sh", SUBTRACTS),
        ("Sum_s_a_roe_attempt_2026-02-10-17-59-30.txt", "Name: Al Roe (a_roe)\nAssignment: Sum_s\n"),
        ("Sum_s_a_roe_attempt_2026-02-10-17-59-30_my_sum.sh", RIGHT),
        ("Sum_s_bdoe_attempt_2026-02-10-18-01-00_a.sh", RIGHT),
        ("Sum_s_floe_attempt_2026-02-10-12-00-00.txt", "Name: Fi Loe (floe)\n\nSubmission Field:\necho 5\n"),
    ]);
    let roster = "\u{feff}Last Name\tFirst Name\tUsername\tTotal [Total Pts: up to 25 Score] |1\t\
                  Essay [Total Pts: 5 Score] |2\tSum_s [Total Pts: 20 Score] |3\n\
                  Roe\tAl\ta_roe\t4\t4\tNeeds Grading\nDoe\tBo\tbdoe\t\t\t\nPoe\tCy\tcpoe\t\t\t\n\
                  Moe\tDi\tdmoe\t\t\tNeeds Grading\nLoe\tFi\tfloe\t\t\t\nT\tT\tt_previewuser\t\t\t\n";
    let saved = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    let command = "grade class.zip --out out --roster gc.xls";
    folder
        .file("class.zip", download)
        .file("gc.xls", saved(roster))
        .run(command)
        .exits(2)
        .says("no 0 for dmoe and floe");
    assert_eq!(
        folder.read("out/blackboard.csv"),
        "\"Username\",\"Sum_s [Total Pts: 20 Score] |3\"\n\"a_roe\",\"20\"\n\"bdoe\",\"10\"\n\"cpoe\",\"0\"\n"
    );
    folder
        .file("gc.xls", saved(&roster.replace("20 Score", "20 Percentage")))
        .run(command)
        .says("`Percentage`");
    assert!(!folder.path("out/blackboard.csv").exists());
    folder.file("gc.xls", "USERNAME\tESSAY [TOTAL PTS: 5 SCORE] |2\na_roe\nbdoe\n");
    folder.run(command).says("has no column for `Sum_s`, only `ESSAY");
}

#[test]
fn brightspaces_submissions_go_back_by_the_keys_of_its_export() {
    let folder = problem(&format!("{LATE_POLICY}points = 20\n"));
    folder
        .file("class/index.html", "<html>")
        .file("class/31-900 - Al Roe - Feb 9, 2026 905 PM/a.sh", SUBTRACTS)
        .file("class/31-900 - Al Roe - Feb 10, 2026 559 PM/a.sh", RIGHT)
        .file("class/32-900 - Bo Doe-Poe - 10 February 2026 1801 - my - sum.sh", RIGHT);
    folder.run(GRADE).exits(0).says("no brightspace.csv is written");
    assert_eq!(grades(&folder), ["Al Roe,20,20,AC", "Bo Doe-Poe,10,20,AC"]);
    let heading = "Problem Points Grade <Numeric MaxPoints:20 Weight:5>";
    let roster = format!(
        "OrgDefinedId,Username,Last Name,First Name,Essay Points Grade <Numeric MaxPoints:5>,{heading},End-of-Line Indicator\n\
         #007,#aroe,Roe,Al,4,,#\n#008,#bdoe,Doe-Poe,Bo,,,#\n#009,#cloe,Loe,Cy,,,#\n"
    );
    folder.file("roster.csv", roster).run(WITH_ROSTER).exits(0).never_says("warning");
    assert_eq!(
        folder.read("out/brightspace.csv"),
        format!(
            "OrgDefinedId,Username,{heading},End-of-Line Indicator\n#007,#aroe,20,#\n#008,#bdoe,10,#\n#009,#cloe,0,#\n"
        )
    );
    folder
        .file("roster.csv", "name,login\nAl Roe,aroe\nBo Doe-Poe,\n")
        .run(WITH_ROSTER)
        .exits(0)
        .says("no row for Bo")
        .says("may take for a new one");
    assert_eq!(
        folder.read("out/brightspace.csv"),
        "Username,problem Points Grade <Numeric MaxPoints:20>,End-of-Line Indicator\naroe,20,#\n"
    );
}

#[test]
fn an_edited_report_is_kept_and_the_rows_that_are_shown_bring_its_scores_back() {
    let folder = lab("[grading]\npoints = 100\n");
    for prefix in ["al_1_", "bo_2_", "cy_3_"] {
        hand_in(&folder, prefix, ["11_ex1.sh", "12_ex2.sh", "13_ex3.sh"]);
    }
    folder.run(GRADE).exits(0);
    let ours = folder.read("out/grades.csv");
    let second = ours.lines().nth(2).unwrap();
    let edits = [
        (
            "canvas.csv",
            folder.read("out/canvas.csv").replace(',', ";").replace("al;1;;;;100", "al;1;;;;72,5"),
        ),
        ("grades.csv", ours.replace(second, &format!("{},0", second.rsplit_once(',').unwrap().0))),
        ("feedback/cy.html", folder.read("out/feedback/cy.html") + "See me"),
        ("similarity/ex1/al/ex1.sh", "# copied?".into()),
    ];
    edits.iter().for_each(|(name, text)| _ = folder.file(&format!("out/{name}"), text));
    let printed = folder.run(GRADE).exits(0).says("out/replaced/1");
    for (name, text) in &edits {
        assert_eq!(&folder.read(&format!("out/replaced/1/{name}")), text);
    }
    assert_eq!(folder.read("out/grades.csv"), ours);
    let lines = printed.stderr.lines().map(str::trim).skip_while(|line| !line.starts_with("student,"));
    let rows: Vec<&str> = lines.take(3).collect();
    assert_eq!(rows, ["student,exercise,score", "al,,72.5", "bo,ex3,0"]);
    folder.file("adjust.csv", rows.join("\n")).run(&format!("{GRADE} --adjust adjust.csv")).exits(0);
    assert_eq!(grades(&folder)[..2], ["al,72.5,100,AC", "bo,40,100,AC"]);
    assert!(!folder.path("out/replaced/2").exists());
}

#[test]
fn a_folder_without_a_journal_loses_no_report() {
    let folder = problem("");
    folder.file("class/al.sh", SUBTRACTS).file("class/bo.sh", RIGHT).run(GRADE).exits(0);
    std::fs::remove_file(folder.path("out/.reports.jsonl")).unwrap();
    folder.file("out/grades.csv", folder.read("out/grades.csv").replace("al,1,", "al,2,"));
    folder.file("out/feedback/al.html", "older").file("class/bo.sh", SUBTRACTS);
    folder.run(GRADE).exits(0).says("you changed grades.csv;").says("al,2").never_says("bo,");
    assert_eq!(folder.read("out/replaced/1/feedback/al.html"), "older");
}

#[test]
fn no_report_holds_a_control_code() {
    let folder = problem("[grading]\npoints = 3\ncolumn = \"a\\u001b[2J\"\n");
    let (name, program) = (&allowed("\x1b[2J;=1\u{202e}"), "printf '\\033[2J'; printf '\\033' >&2");
    folder.file(&format!("cases/{name}.in"), "\x1b\n").file(&format!("cases/{name}.ans"), "\x1b\n");
    folder.file(&format!("class/{name}_1_5_{name}.sh"), program).file("class/bo_2_6_a.sh", program);
    folder.file("adjust.csv", format!("student,comment\nbo,{name}\n"));
    std::fs::rename(&folder.root, folder.root.with_file_name(name)).unwrap();
    std::fs::create_dir(&folder.root).unwrap();
    folder
        .run(&format!("-C ../{name} grade class --adjust adjust.csv --out {}", folder.path("out").display()))
        .exits(0);
    let files = walkdir::WalkDir::new(folder.path("out")).into_iter().map(|entry| entry.unwrap().into_path());
    let is_report =
        |path: &std::path::PathBuf| path.extension().is_some_and(|it| it == "csv" || it == "html");
    let reports: Vec<_> =
        files.filter(|path| is_report(path) && !path.ends_with(".adjustments.csv")).collect();
    assert_eq!(reports.len(), 6);
    for path in reports {
        let text = std::fs::read_to_string(&path).unwrap();
        assert!(!text.contains(['\x1b', '\u{202e}']), "{path:?}");
        assert!(!text.contains(";=") || path.extension().unwrap() == "html", "{path:?}");
    }
    for row in folder.read("out/similarity/info.csv").lines().skip(1) {
        assert_eq!(folder.read(&format!("out/similarity/{}", row.split(',').next().unwrap())), program);
    }
}
