//! From the downloads of Canvas and Moodle to uploads that give each student their own grade.

use super::{GRADE, RIGHT, SUBTRACTS, grades, problem};
use crate::folder::Folder;

const WITH_ROSTER: &str = "grade class --out out --roster roster.csv";
const WORKSHEET: &str = "Identifier,Full name,Status,Group,Grade,Maximum Grade,Last modified (grade)\n";

/// The rows of an upload, each as the cells in these `columns`.
fn upload(folder: &Folder, name: &str, columns: [usize; 2]) -> Vec<String> {
    let table = folder.read(&format!("out/{name}"));
    let rows = csv::Reader::from_reader(table.as_bytes()).into_records().map(Result::unwrap);
    rows.map(|row| format!("{}={}", &row[columns[0]], &row[columns[1]])).collect()
}

#[test]
fn a_moodle_teams_number_is_never_taken_for_a_participants() {
    let folder = problem("");
    folder.file("class/Red Team_7_assignsubmission_file/a.sh", RIGHT);
    folder.file("class/Default group_assignsubmission_file/part-1.sh", SUBTRACTS);
    let rows = "Participant 1,Al,,Red_Team,,30.00,-\nParticipant 2,Bo,,Red_Team,,30.00,-\n\
                Participant 3,Cy,,Default group,,30.00,-\nParticipant 7,Di,No submission,Blue,,30.00,-\n";
    folder.file("roster.csv", format!("{WORKSHEET}{rows}")).run(WITH_ROSTER).exits(0);
    let wanted = ["Participant 1=30", "Participant 2=30", "Participant 3=10", "Participant 7=0"];
    assert_eq!(upload(&folder, "moodle.csv", [0, 2]), wanted);
    folder.run(GRADE).exits(0).says("no moodle.csv is written");
    assert!(!folder.path("out/moodle.csv").exists());
    folder.file("roster.csv", "Identifier,Full name\nParticipant 1,Al\nParticipant 7,Di\n");
    folder.run(WITH_ROSTER).exits(2).says("has a row for 0 of 2 submissions");
    assert!(!folder.path("out/moodle.csv").exists());
}

#[test]
fn moodle_drops_no_numbered_file_and_gives_no_zero_for_work_that_was_not_downloaded() {
    let folder = problem("");
    folder.file("class/Al Roe_1_assignsubmission_file/part-1.sh", RIGHT);
    folder.file("class/Al Roe_1_assignsubmission_file/part-2.sh", SUBTRACTS);
    let rows = "Participant 1,Al Roe,,,,3,-\nParticipant 2,Bo,Submitted for grading,,,3,-\n";
    folder.file("roster.csv", format!("{WORKSHEET}{rows}"));
    folder.run(WITH_ROSTER).exits(2).says("no 0 for Bo");
    assert!(folder.read("out/grades.csv").contains("`part-1.sh` and `part-2.sh`"));
    folder.file("class/Al Roe_1_assignsubmission_file/part-2.sh", RIGHT).run(WITH_ROSTER).exits(2);
    assert_eq!(upload(&folder, "moodle.csv", [0, 2]), ["Participant 1=3"]);
}

#[test]
fn a_canvas_teammate_gets_the_groups_grade_or_none() {
    let folder = problem("[grading]\npoints = 3\n");
    folder.file("class/redteam_11_501_a.sh", RIGHT);
    folder.file("roster.csv", "Student,ID\n\"Doe, Jo\",11\n\"Roe, Al\",12\n");
    folder.run(WITH_ROSTER).exits(0).says("looks like that of groups");
    assert_eq!(upload(&folder, "canvas.csv", [1, 5]), ["=3", "11=3"]);
    folder.file(
        "roster.csv",
        "name,canvas_user_id,group_name\nJo Doe,11,Red Team\nAl Roe,12,Red Team\nCy Poe,13,Blue\n",
    );
    folder.run(WITH_ROSTER).exits(0);
    assert_eq!(upload(&folder, "canvas.csv", [1, 5]), ["=3", "12=3", "13=0", "11=3"]);
}

#[test]
fn an_anonymous_download_has_no_upload_and_no_zeros() {
    let folder = problem("");
    folder.file("class/anon_x7Bq2_501_a.sh", RIGHT).file("roster.csv", "Student,ID\n\"Doe, Jo\",11\n");
    folder.run(WITH_ROSTER).exits(0).says("no canvas.csv is written");
    assert_eq!(grades(&folder), ["anon_x7Bq2,3,3,AC"]);
    assert!(!folder.path("out/canvas.csv").exists());
}

#[test]
fn canvass_gradebook_gives_the_column_the_scale_and_who_is_left_alone() {
    let folder = problem("");
    folder.file("class/doejo_11_501_a.sh", SUBTRACTS).file("class/loeed_14_502_a.sh", RIGHT);
    folder.run(GRADE).exits(0).says("Canvas will not scale the scores");
    let roster = "Student,ID,Section,Essay (7),Sums (8),Current Score\n  Points Possible,,,5.00,60.00,(read only)\n\
                  \"Doe, Jo\",11.0,A,EX,,\n\"Roe, Al\",12.0,A,,EX,\n\"Poe, Cy\",13.0,A,4,,\n\"Loe, Ed\",14.0,A,,EX,\n\
                  \"Student, Test\",99.0,A,,,\n";
    folder.file("roster.csv", roster).run(WITH_ROSTER).exits(0).says("cannot tell which column");
    assert!(!folder.path("out/canvas.csv").exists() && grades(&folder).contains(&"Roe, Al,,3,".into()));
    folder.file("blockhouse.toml", format!("{}[grading]\ncolumn = \"Sums\"\n", super::CONFIG));
    folder.run(WITH_ROSTER).exits(0).never_says("warning").says("0 judged now");
    assert_eq!(
        folder.read("out/canvas.csv"),
        "Student,ID,SIS User ID,SIS Login ID,Section,Sums (8)\nPoints Possible,,,,,60\n\
         \"Doe, Jo\",11,,,,20\n\"Poe, Cy\",13,,,,0\n"
    );
}

#[test]
fn canvas_uploads_get_their_names_back_and_none_is_dropped() {
    let folder = problem("");
    let main = |header: &str| {
        format!(
            "#include <stdio.h>\n#include \"{header}\"\nint main() {{ int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\", ADD); }}"
        )
    };
    let (add, uuid) = ("#define ADD a + b\n", "0f8fad5b-d9cb-469f-a165-70867728950e");
    folder.file("class/al_1_11_main-2.c", main("add.h")).file(&format!("class/al_1_12_add-{uuid}.h"), add);
    folder.file("class/bo_2_13_main.c", main("lab-3.h")).file("class/bo_2_14_lab-3.h", add);
    folder.file("class/cy_3_15_hw.sh", RIGHT).file("class/cy_LATE_3_16_hw.pdf", "%PDF");
    folder.file("class/di_4_17_part-1.sh", RIGHT).file("class/di_4_18_part-2.sh", SUBTRACTS);
    folder.file("class/ed_5_19_a.sh", SUBTRACTS).file("class/ed_5_20_a-1.sh", RIGHT);
    folder.run(GRADE).exits(2).says("`part-1.sh` and `part-2.sh` could each").says("by a guess for ed");
    assert_eq!(grades(&folder), ["al,3,3,AC", "bo,3,3,AC", "cy,3,3,AC", "di,,3,", "ed,3,3,AC"]);
}
