//! What a teacher must know before the grades are uploaded.

use crate::diagnostic::Diagnostic;
use crate::grade::grading::Grading;
use crate::grade::lms::interface::Exemption;
use crate::grade::policy::lateness::Lack;
use crate::grade::store::record::{Grade, Status};
use crate::units::{count, list};

pub fn all(grading: &Grading) -> Vec<Diagnostic> {
    let mut warnings = Vec::from_iter(dropouts(grading));
    let mut warn = |applies: &dyn Fn(usize) -> bool, what: &str, help: &str| {
        let students = grading.own().filter(|(index, _)| applies(*index));
        let labels: Vec<&String> = students.map(|(_, grade)| &grade.student.label).collect();
        if !labels.is_empty() {
            warnings.push(Diagnostic::new(format!("{what} {}", list(labels))).help(help));
        }
    };
    let (grades, marks) = (&grading.grades, &grading.marks);
    let has_part =
        |index: usize, is_so: &dyn Fn(&Grade) -> bool| marks[index].parts.iter().any(|it| is_so(&it.grade));
    warn(
        &|index| grades[index].score.is_some() && has_part(index, &|part| part.is_guess),
        "the program was chosen by a guess for",
        "index.html and their feedback say which file was taken",
    );
    warn(
        &|index| {
            grades[index].score.is_some()
                && has_part(index, &|part| part.status == Status::NoProgram && part.score.is_some())
        },
        "files were handed in, but no program for the task, so there is a 0 for",
        "grades.csv says what was found",
    );
    let by_hand = "give each one's time as `submitted`, or a number of `days-late`, in the file for --adjust";
    let from_lms = "give the LMS's export or a `submitted` column as --roster, list the late work with --adjust, \
                    or take out `late-penalty` if none was late";
    for (lack, what, help) in [
        (Lack::AnyTime, "nothing says when the work came", from_lms),
        (Lack::ExactTime, "it is known that the work may be late but not when it came", by_hand),
        (Lack::DueTime, "nothing says when the work was due", "set `due` under [grading]"),
        (
            Lack::Zone,
            "the clocks may have changed since `due`",
            "set `time-zone` under [grading], such as \"Europe/Berlin\"",
        ),
    ] {
        warn(&|index| marks[index].lack == Some(lack), &format!("{what}, so there is no grade for"), help);
    }
    warn(
        &|index| marks[index].is_draft && grades[index].score.is_some(),
        "a draft that was never submitted is graded for",
        "if a draft does not count, give a `score` with --adjust",
    );
    warn(
        &|index| matches!(marks[index].exemption, Some(Exemption::NotDownloaded | Exemption::Unmatched)),
        "there may be work that was not found, so there is no 0 for",
        "download the submissions and the roster again, or give a `score` with --adjust",
    );
    let lms = grading.class.lms.traits();
    warn(
        &|index| lms.refuses_bonus && grades[index].score > Some(grading.max_score),
        &format!("{} skips a grade above the maximum, so the upload has only the maximum for", lms.name),
        "enter the bonus in its gradebook",
    );
    let refusal = grading.class.refusal.clone().zip(lms.upload);
    let refusal = refusal.map(|(refusal, file)| refusal.cause.prefixed(&format!("no {file} is written: ")));
    warnings.into_iter().chain(refusal).chain(cleaning(grading)).collect()
}

fn dropouts(grading: &Grading) -> Option<Diagnostic> {
    let gone = &grading.previous.dropouts;
    let (first, total) = (&gone.first()?.student.label, count(gone.len(), "student"));
    let message = format!("this download lacks {total} of the last reports, such as {first}");
    Some(Diagnostic::new(message).help("their results are kept, but they are left out of the new reports"))
}

/// Says so if students fail a case that did not reach their programs as it was saved.
fn cleaning(grading: &Grading) -> Option<Diagnostic> {
    let mut cases = grading.exercises.iter().flat_map(|it| it.cases.iter().zip(&it.statistics.wrong_answers));
    let (hint, students) = cases
        .find_map(|(case, failed)| Some((case.cleaning_hint.clone()?, *failed)).filter(|it| it.1 > 0))?;
    let message =
        format!("a case that was changed on its way in is failed by {}", count(students, "student"));
    Some(Diagnostic::new(message).help(hint))
}
