//! When work came and when it was due: zones, grace, and what each LMS says.

use super::{CONFIG, GRADE, RIGHT, grades, problem};
use crate::folder::Printed;

const WITH_ROSTER: &str = "grade class --out out --roster roster.csv";
const POLICY: &str = "[grading]\npoints = 10\ndue = 2026-02-10T18:00:00Z\nlate-penalty = \"10%/day\"\n";

#[test]
fn an_extension_past_a_change_of_the_clocks_is_read_in_the_classs_zone() {
    let policy = "[grading]\npoints = 10\nlate-penalty = \"10%/day\"\ndue = 2026-03-06T23:59:00";
    let folder = problem(&format!("{policy}-05:00\n"));
    folder.file("class/al.sh", RIGHT).file("class/bo.sh", RIGHT);
    folder.file("roster.csv", "name,submitted,due\nal,2026-03-11T04:20Z,2026-03-10\nbo,2026-03-06 20:00,\n");
    let on_machine = |zone: &str| Printed::of(folder.command(WITH_ROSTER).env("TZ", zone));
    on_machine("UTC").exits(2).says("set `time-zone`");
    assert_eq!(grades(&folder), ["al,,10,AC", "bo,10,10,AC"]);
    on_machine("America/Toronto").exits(0);
    assert_eq!(grades(&folder)[0], "al,9,10,AC");
    for (more, wanted) in [("", "al,9,10,AC"), ("grace = \"30m\"", "al,10,10,AC")] {
        folder.file("blockhouse.toml", format!("{CONFIG}{policy}\ntime-zone = \"America/New_York\"\n{more}"));
        on_machine("America/Bogota").exits(0);
        assert_eq!(grades(&folder)[0], wanted);
    }
}

#[test]
fn moodles_worksheet_gives_each_students_own_due_date_and_who_left_a_draft() {
    let folder = problem(POLICY);
    let mut worksheet = "Identifier,Full name,Status,Due date,Last modified (submission)\n".to_owned();
    let extended = "Submitted for grading - Extension granted until: Friday, 13 February 2026, 6:00 PM";
    let rows = [("Submitted for grading", 10, 12), ("Submitted for grading", 14, 12), (extended, 11, 13)];
    for (id, (status, due, came)) in rows.into_iter().chain([("Draft (not submitted)", 10, 9)]).enumerate() {
        folder.file(&format!("class/S {id}_{id}_assignsubmission_file/a.sh"), RIGHT);
        let [due, came] =
            [(due, 6), (came, 1)].map(|(day, hour)| format!("{day} February 2026, {hour}:00 PM"));
        worksheet += &format!("Participant {id},S {id},\"{status}\",\"{due}\",\"{came}\"\n");
    }
    let printed = folder.file("roster.csv", worksheet).run(&format!("{WITH_ROSTER} --json")).exits(0);
    assert_eq!(grades(&folder), ["S 0,8,10,AC", "S 1,10,10,AC", "S 2,10,10,AC", "S 3,10,10,AC"]);
    assert_eq!(printed.says("never submitted is graded for S 3").solution("S 3/a.sh")["draft"], true);
    for file in ["grades.csv", "index.html", "feedback/S 3.html"] {
        assert_eq!(
            folder.read(&format!("out/{file}")).matches("draft, which was saved").count(),
            1,
            "{file}"
        );
    }
}

#[test]
fn classrooms_grades_give_the_names_and_the_times() {
    let folder = problem(POLICY);
    for login in ["al9", "bo7", "cy5"] {
        folder.file(&format!("lab-submissions/lab-{login}/a.sh"), RIGHT);
    }
    let roster = "assignment_name,github_username,roster_identifier,student_repository_name,submission_timestamp\n\
                  lab,al9,Al Roe,lab-al9,2026-02-10 17:59:59 UTC\nlab,bo7,Bo Doe,lab-bo7,2026-02-12T18:01:00Z\n\
                  lab,cy5,Cy Poe,lab-cy5,\n";
    folder.file("roster.csv", roster).run("grade lab-submissions --out out --roster roster.csv").exits(2);
    assert_eq!(grades(&folder), ["al9,10,10,AC", "bo7,7,10,AC", "cy5,,10,AC"]);
    assert!(folder.read("out/grades.csv").contains(",Bo Doe,"));
}

#[test]
fn gradescopes_metadata_gives_the_time_and_an_extension() {
    let folder = problem(POLICY);
    folder.file("submission/a.sh", RIGHT);
    let score = |status| {
        folder.run("grade submission --gradescope results.json").exits(status);
        serde_json::from_str::<serde_json::Value>(&folder.read("results.json")).unwrap()["score"].as_f64()
    };
    assert_eq!(score(2), None);
    let due = |day: u32| serde_json::json!({"due_date": format!("2026-02-{day}T10:00:00.000000-08:00")});
    for (own, wanted) in [(10, 7.0), (12, 9.0)] {
        let metadata = serde_json::json!({
            "created_at": "2026-02-12T10:30:00.365935-08:00",
            "assignment": due(10),
            "users": [{"assignment": due(10)}, {"assignment": due(own)}],
        });
        folder.file("submission_metadata.json", metadata.to_string());
        assert_eq!(score(0), Some(wanted));
    }
}

#[test]
fn with_no_times_there_is_no_grade_until_the_late_work_is_listed() {
    let folder = problem(POLICY);
    folder.file("class/al.sh", RIGHT).file("class/bo.sh", RIGHT).file("class/cy.sh", "echo");
    folder.run(GRADE).exits(2).says("nothing says when the work came, so there is no grade for al and bo");
    assert!(!folder.read("out/grades.csv").contains(",late,sh"));
    folder
        .file("adjust.csv", "student,days-late\nbo,2\n")
        .run(&format!("{GRADE} --adjust adjust.csv"))
        .exits(0);
    assert_eq!(grades(&folder), ["al,10,10,AC", "bo,8,10,AC", "cy,0,10,WA"]);
}
