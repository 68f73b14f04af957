//! The JSON of `grade` and of `check`.

use std::collections::BTreeSet;
use std::iter::repeat;

use serde::ser::{Error, SerializeSeq};
use serde::{Serialize, Serializer};

use super::run::Case;
use crate::formats::handout::Withheld;
use crate::grade::{Grading, Record, Status};
use crate::report::class::setup::doubts;
use crate::verdict::Verdict;
use crate::workflows::check::CheckedWork;

#[derive(Serialize)]
pub struct Body<'a> {
    #[serde(serialize_with = "solutions")]
    solutions: &'a Grading<'a>,
    judged: usize,
    moved: Vec<Moved<'a>>,
    doubts: Vec<String>,
    upload: Option<Upload>,
}

/// That of `check`.
#[derive(Serialize)]
pub struct CheckBody<'a> {
    #[serde(flatten)]
    grading: Body<'a>,
    hidden: Withheld,
    missing: &'a [String],
}

#[derive(Serialize)]
struct Upload {
    file: &'static str,
    refusal: Option<String>,
}

#[derive(Serialize)]
struct Moved<'a> {
    after: Option<f64>,
    before: Option<f64>,
    student: &'a str,
}

#[derive(Serialize)]
struct Solution {
    as_expected: bool,
    cases: Vec<Case>,
    draft: bool,
    exercises: Vec<Exercise>,
    language: Option<String>,
    late: bool,
    max_score: f64,
    message: String,
    name: String,
    penalty: f64,
    same_as: Vec<String>,
    score: Option<f64>,
    status: Status,
    student: String,
    verdict: Verdict,
}

#[derive(Serialize)]
struct Exercise {
    max_score: f64,
    message: String,
    name: String,
    score: Option<f64>,
    status: Status,
    verdict: Verdict,
}

pub fn body<'a>(grading: &'a Grading<'a>) -> Body<'a> {
    let moved = grading.moved().into_iter().map(|(grade, before)| Moved {
        after: grade.score,
        before,
        student: &grade.student.label,
    });
    let refusal = grading.class.refusal.as_ref().map(|refusal| refusal.cause.to_string());
    let upload = grading.class.lms.traits().upload.map(|file| Upload { file, refusal });
    Body {
        upload,
        solutions: grading,
        judged: grading.judged,
        moved: moved.collect(),
        doubts: doubts(grading),
    }
}

pub fn checked<'a>(work: &'a CheckedWork<'a>) -> CheckBody<'a> {
    CheckBody { grading: body(work.grading), hidden: work.hidden, missing: &work.missing }
}

/// Reads the results one at a time, as they are written out.
fn solutions<S: Serializer>(grading: &&Grading, serializer: S) -> Result<S::Ok, S::Error> {
    let mut list = serializer.serialize_seq(None)?;
    for (index, _) in grading.own() {
        list.serialize_element(&solution(grading, index, grading.records(index).map_err(S::Error::custom)?))?;
    }
    list.end()
}

fn solution(grading: &Grading, index: usize, records: Vec<Record>) -> Solution {
    let (grade, marks) = (&grading.grades[index], &grading.marks[index]);
    let exercises = grading.exercises.iter().zip(&marks.parts).filter_map(|(exercise, part)| {
        Some(Exercise {
            max_score: exercise.worth,
            message: part.grade.reason(),
            name: exercise.name.clone()?,
            score: part.score,
            status: part.grade.status,
            verdict: part.grade.verdict,
        })
    });
    let others: BTreeSet<usize> = marks.same_as.iter().map(|(other, _)| *other).collect();
    let cases = grading
        .exercises
        .iter()
        .zip(records)
        .flat_map(|(it, record)| repeat(it).zip(&it.cases).zip(record.cases));
    let cases = cases.map(|((exercise, info), case)| Case {
        title: info.title.clone(),
        cpu_ms: case.cpu_ms,
        memory_kib: case.memory_kib,
        message: case.message,
        name: exercise.case_name(&case.name),
        verdict: case.verdict,
        wall_ms: case.wall_ms,
    });
    let student = grade.student.label.clone();
    Solution {
        as_expected: grade.verdict == Verdict::Ac,
        cases: cases.collect(),
        draft: marks.is_draft,
        exercises: exercises.collect(),
        language: grade.language.clone(),
        late: grade.student.late,
        max_score: grade.max_score,
        message: grade.reason(),
        name: grade
            .program
            .as_ref()
            .map_or_else(|| student.clone(), |program| format!("{student}/{program}")),
        penalty: marks.penalty,
        same_as: others.into_iter().map(|other| grading.grades[other].student.label.clone()).collect(),
        score: grade.score,
        status: grade.status,
        student,
        verdict: grade.verdict,
    }
}
