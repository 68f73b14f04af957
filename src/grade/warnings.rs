//! What a teacher must know before the grades are uploaded.

use super::grading::Grading;
use super::policy::lateness::{Lateness, Times};
use super::store::record::Status;
use super::submissions::{Exemption, Origin};
use crate::diagnostic::Diagnostic;
use crate::problem::list;
use crate::units::count;
use crate::verdict::Verdict;

/// `times` are each student's.
pub fn all(grading: &Grading, times: &[Times]) -> Vec<Diagnostic> {
    let mut warnings = Vec::from_iter(grading.ledger.dropouts(&grading.grades));
    let mut warn = |applies: &dyn Fn(usize) -> bool, what: &str, help: &str| {
        let students = grading.own().filter(|(index, _)| applies(*index));
        let labels: Vec<&String> = students.map(|(_, grade)| &grade.student.label).collect();
        if !labels.is_empty() {
            warnings.push(Diagnostic::new(format!("{what} {}", list(labels))).help(help));
        }
    };
    let (grades, marks) = (&grading.grades, &grading.marks);
    let has_part = |index: usize, verdict| {
        let mut parts = marks[index].parts.iter();
        parts.any(|it| it.grade.status == Status::NoProgram && it.grade.verdict == verdict)
    };
    // A note that is about files names them in backticks.
    warn(
        &|index| grades[index].notes.iter().any(|note| note.contains('`')),
        "files were left out, replaced or matched by a guess for",
        "index.html and their feedback say which",
    );
    warn(
        &|index| has_part(index, Verdict::Ce) && grades[index].score.is_some(),
        "files were handed in, but no one program could be chosen, so there is a 0 for",
        "grades.csv says why; if a name settles it, give the file's under [exercises], or `entry` under [submission]",
    );
    warn(
        &|index| has_part(index, Verdict::Je) && grades[index].score.is_none(),
        "it is not clear which file is which exercise, so there is no grade for",
        "rename their files in the download, or give that exercise a `score` with --adjust",
    );
    warn(
        &|index| marks[index].lacks_time,
        "the download says that the work is late but not when it came, so there is no grade for",
        "give each one's time as `submitted`, or a number of `days-late`, in the file for --adjust",
    );
    warn(
        &|index| matches!(marks[index].exemption, Some(Exemption::NotDownloaded | Exemption::Unmatched)),
        "there may be work that was not found, so there is no 0 for",
        "download the submissions and the roster again, or give a `score` with --adjust",
    );
    warn(
        &|index| grading.class.origin == Origin::Moodle && grades[index].score > Some(grading.max_score),
        "Moodle skips a grade above the maximum, so moodle.csv has only the maximum for",
        "enter the bonus in Moodle's gradebook",
    );
    let has_times = grading.class.origin == Origin::Canvas
        || times.iter().any(|times| times.submitted.is_some())
        || marks.iter().any(|marks| marks.lateness.is_some_and(|it| it != Lateness::Days(0)));
    if grading.policy.late_penalty.is_some() && !has_times {
        let help =
            "give Moodle's grading worksheet as --roster, or a `submitted` column there or with --adjust";
        warnings.push(
            Diagnostic::new("nothing says when the work came, so nobody gets the late penalty").help(help),
        );
    }
    warnings.into_iter().chain(upload(grading)).chain(cleaning(grading)).collect()
}

/// Neither LMS scales what it imports.
fn upload(grading: &Grading) -> Option<Diagnostic> {
    let (upload, most) = (&grading.class.upload, grading.max_score);
    let lms = match grading.class.origin {
        Origin::Canvas => "Canvas",
        Origin::Moodle => "Moodle",
        Origin::Classroom | Origin::Plain => return None,
    };
    match (&upload.refusal, grading.policy.points, upload.maximum) {
        (Some(refusal), ..) => Some(refusal.clone()),
        (_, None, None) => Some(
            Diagnostic::new(format!(
                "the scores are out of {most}, and {lms} will not scale them to its own maximum"
            ))
            .help(format!("set `points` under [grading], or give {lms}'s own export as --roster")),
        ),
        (_, Some(_), Some(theirs)) if theirs != most => Some(
            Diagnostic::new(format!(
                "the scores are out of {most}, but the roster says that {lms} has {theirs}"
            ))
            .help("make the two agree, or leave out `points` under [grading]"),
        ),
        _ => None,
    }
}

/// Says so if students fail a case that did not reach their programs as it was saved.
fn cleaning(grading: &Grading) -> Option<Diagnostic> {
    let mut cases = grading.exercises.iter().flat_map(|it| it.cases.iter().zip(&it.survey.failures));
    let (hint, students) = cases
        .find_map(|(case, failed)| Some((case.cleaning_hint.clone()?, *failed)).filter(|it| it.1 > 0))?;
    let message =
        format!("a case that was changed on its way in is failed by {}", count(students, "student"));
    Some(Diagnostic::new(message).help(hint))
}
