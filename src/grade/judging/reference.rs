//! The reference goes the students' way before any of them does, so that a wrong set-up costs nobody a grade.

use std::path::{Path, PathBuf};

use super::grader::Grader;
use crate::config::Exercise;
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::event::Stage;
use crate::files::stem;
use crate::grade::placement::Work;
use crate::grade::store::fingerprints::files_under;
use crate::grade::store::record::{Grade, Record};
use crate::grade::student::Student;
use crate::judge::Worker;
use crate::language::{Form, Source};
use crate::problem::Problem;
use crate::sources::submission::{Files, unpack};
use crate::verdict::Verdict;

/// An error if the reference does not get full marks. A pass is kept, if it `is_kept`, until something changes.
pub fn check(grader: &Grader, table: Option<&Exercise>, worker: &mut Worker, is_kept: bool) -> Result<()> {
    let (exercise, judge) = (&grader.exercise, grader.exercise.judge);
    let Some(source) = judge.problem.reference.as_ref().filter(|it| it.form != Form::Executable) else {
        return Ok(());
    };
    let of = table.map(|table| format!(" of {}", table.name)).unwrap_or_default();
    let title = format!("the reference {}{of}", source.name);
    let refuse = |why: &str| {
        Diagnostic::new(format!("nobody is graded, since {title} does not get full marks as a student: {why}")).help(
            "mend the reference, that case or the config; if it is not meant to, set `check-reference = false` under [grading]",
        )
    };
    // A reference that only makes answers may be in any language.
    let requirements = &exercise.requirements;
    if !requirements.drivers.is_empty() && !requirements.allows(source.language()) {
        return Err(refuse(&requirements.wrong_language([&source.name])));
    }
    let work = work_of(source, &judge.problem)?;
    let (folder, name) = (grader.folder.of_references(), table.map_or("reference", |table| &table.name));
    let student = Student { label: name.into(), ..Student::default() };
    let blank = Grade { student, max_score: exercise.max_score, ..Grade::default() };
    let stored = folder.load(name)?;
    let mut record = exercise.kept(&work, blank, &Vec::from_iter(&stored), Some(worker));
    let is_due = !exercise.is_settled(&record);
    if is_due {
        judge.events.begin(Stage::CheckingReference);
        exercise.run(worker, &work, &mut record, false, |_, _, _| {});
        judge.interrupt.check()?;
    }
    let Record { grade, cases, .. } = &record;
    let Some(score) = grade.score else {
        // What leaves it without a score does the same to the students.
        if grade.verdict == Verdict::Skip {
            judge.events.warn(Diagnostic::new(format!("{title} is not checked: {}", grade.message)));
        }
        return Ok(());
    };
    let is_only_slow =
        !cases.is_empty() && cases.iter().all(|it| matches!(it.verdict, Verdict::Ac | Verdict::Tle));
    if stem(&source.path).eq_ignore_ascii_case("brute") && is_only_slow {
        // A brute force is not meant to keep the time limit.
    } else if grade.verdict != Verdict::Ac {
        let case = grade.failed_case.as_ref().map(|case| format!(" on {case}")).unwrap_or_default();
        return Err(refuse(&format!("{}{case}: {}", grade.verdict.words(), grade.message)));
    } else if score < exercise.max_score - 1e-9 {
        return Err(refuse(&format!("it scores {score} of {}", exercise.max_score)));
    }
    if is_kept && is_due { folder.create().and_then(|()| folder.save(name, &record)) } else { Ok(()) }
}

/// `source` as a student would hand it in.
fn work_of(source: &Source, problem: &Problem) -> Result<Work> {
    let entry = if let Form::Code { entry, .. } = &source.form { Some(entry) } else { None };
    if source.is_packed() {
        let entry = entry.and_then(|entry| entry.strip_prefix(&source.path).ok()).map(Path::to_owned);
        return Ok(Work {
            files: unpack::open(&source.path, &problem.languages)?,
            entry,
            is_anonymous: false,
        });
    }
    let mut own = problem.languages.files_of(source, &problem.root);
    own.extend(problem.data_of([source]).into_values());
    let paths: Vec<PathBuf> = own.iter().flat_map(|path| files_under(path)).collect();
    let holds_all = |folder: &&Path| folder.is_dir() && paths.iter().all(|path| path.starts_with(folder));
    let home = source.path.ancestors().find(holds_all).unwrap_or(Path::new("/"));
    let inside = |path: &Path| path.strip_prefix(home).unwrap_or(path).to_owned();
    let mut files = Files::default();
    for path in paths.iter().filter(|path| !inside(path).starts_with("target")) {
        files.contents.insert(inside(path), std::fs::read(path).to_path("read", path)?);
    }
    Ok(Work { files, entry: entry.map(|entry| inside(entry)), is_anonymous: false })
}
