//! Total points, the late penalty and `--adjust`.

use super::exercises::{hand_in, lab};
use super::{CONFIG, GRADE, RIGHT, grades, problem};

const POLICY: &str = "[grading]\npoints = 100\ndue = 2026-03-01T23:59:00+01:00\nlate-penalty = \"10%/day\"\n";
const ADJUSTED: &str = "grade class --out out --adjust adjust.csv";

#[test]
fn moodles_times_and_extensions_give_the_penalty_and_a_new_policy_runs_nothing() {
    let folder = lab(POLICY);
    for prefix in ["Al A_1", "Bo B_2", "Cy C_3"] {
        hand_in(&folder, &format!("{prefix}_assignsubmission_file/"), ["ex1.sh", "ex2.sh", "ex3.sh"]);
    }
    let worksheet = "Identifier,Full name,Status,Last modified (submission),Feedback comments\n\
        Participant 1,Al A,Submitted for grading,\"Sunday, 1 March 2026, 11:59 PM\",<p>Hi</p>\n\
        Participant 2,Bo B,Submitted for grading - 1 day late,\"Tuesday, 3 March 2026, 12:00 AM\",\n\
        Participant 3,Cy C,\"Submitted for grading - Extension granted until: Friday, 6 March 2026, 9:00 AM\",\"Thursday, 5 March 2026, 1:00 PM\",\n";
    let grade = format!("{GRADE} --roster roster.csv");
    let printed = folder.file("roster.csv", worksheet).run(&format!("{grade} --json")).exits(0);
    assert_eq!(grades(&folder), ["Al A,100,100,AC", "Bo B,80,100,AC", "Cy C,100,100,AC"]);
    assert_eq!(printed.solution("Bo B")["penalty"], 20.0);
    assert!(
        folder
            .read("out/moodle.csv")
            .contains("100,,<p>Hi</p>\nParticipant 2,Bo B,80,100,,2 days late: 20 points")
    );
    folder.file("adjust.csv", "student,exercise,due\nBo B,ex3,2026-03-03\n");
    folder.file("blockhouse.toml", folder.read("blockhouse.toml").replace("10%/day", "50%"));
    folder.run(&format!("{grade} --adjust adjust.csv")).exits(0).says("0 judged now");
    assert!(folder.read("out/feedback/Bo B.html").contains("ex3: extension until 2026-03-03 23:59"));
    assert_eq!(grades(&folder)[1], "Bo B,80,100,AC");
}

#[test]
fn canvass_late_mark_is_no_number_of_days_and_adjustments_outlive_a_regrading() {
    let folder = problem(POLICY);
    for name in ["al_LATE_1_11", "bo_2_12", "cy_3_13", "di_4_14"] {
        folder.file(&format!("class/{name}_a.sh"), RIGHT);
    }
    folder.run(GRADE).exits(2).says("not when it came, so there is no grade for al");
    assert!(!folder.read("out/canvas.csv").contains("al,"));
    let saved = [
        "student,submitted,score,add,comment\nal,2026-03-14 09:00,,,\nbo,,50,-2.5,=Copied <b>\n4,,EX,,\n",
        "Lab 1;;\r\n\r\nStudent;Submitted;SCORE;Add;Comment\r\nAL;14.03.2026 9:00;;;\r\n;;;;\r\nBo;;50%;-2,5;=Copied <b>\r\n4,0;;ex\r\n",
    ];
    for text in saved {
        folder.file("adjust.csv", text).run(ADJUSTED).exits(0).says("0 judged now");
        assert_eq!(grades(&folder), ["al,0,100,AC", "bo,47.5,100,AC", "cy,100,100,AC", "di,,100,"]);
    }
    assert!(folder.read("out/grades.csv").contains("score set to 50; 2.5 points taken off;' =Copied <b>"));
    assert!(!folder.read("out/feedback/bo.html").contains("Copied <b>"));
    folder.file("cases/zero.ans", "0\n").run(GRADE).exits(0).says("the last --adjust still holds");
    assert_eq!(grades(&folder)[1..3], ["bo,47.5,100,WA", "cy,66.67,100,WA"]);
    let once = POLICY.replace("/day", "");
    folder
        .file("adjust.csv", "student\n")
        .file("blockhouse.toml", format!("{CONFIG}{once}"))
        .run(ADJUSTED)
        .exits(0);
    assert_eq!(grades(&folder)[0], "al,60,100,WA");
}

#[test]
fn a_doubtful_adjustment_is_refused_with_its_line() {
    let folder = problem(POLICY);
    folder.file("class/alice.sh", RIGHT);
    let table = [
        ("student,add\n\nalicia,1\n", "line 3: there is no student `alicia`"),
        ("student,add\nalice,1\nAlice,2\n", "line 3: alice also has a row on line 2"),
        ("student,due\nalice,3/4/2026\n", "line 2: `3/4/2026` could be 2026-03-04 or 2026-04-03"),
        ("student,score\nalice,7,5\n", "line 2: there are more cells than columns"),
        ("student,score\nalice,101\n", "line 2: the score 101 is not from 0 to 100"),
        ("student,exercise\nalice,ex1\n", "line 2: there is no exercise `ex1`"),
        ("student,comment\nalice,\"so\nbob,x\n", "line 2: a quotation mark is never closed"),
        ("who,score\nalice,1\n", "has no `student` column"),
    ];
    for (text, complaint) in table {
        folder.file("adjust.csv", text).run(ADJUSTED).exits(2).says(complaint);
    }
    assert!(!folder.path("out/grades.csv").exists());
}
