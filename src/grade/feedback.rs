//! What a student may see of their result. Every report for students is made from this and nothing else.

use super::grading::{GradedExercise, Grading};
use super::judging::cases::CaseInfo;
use super::judging::excerpts::place;
use super::policy::scoring::{ExerciseScore, Marks};
use super::store::record::{
    FailingInput, LineRemark, Record, RemarkKind, RunExcerpt, SourceFile, Status, SuspectLine,
};
use crate::language::traits_of;
use crate::problem::Score;
use crate::suite;
use crate::verdict::Verdict;

const OUR_FAULT: &str = "it could not be graded, through no fault of yours";

const REJECTED: &str = "the output is not right";

pub struct StudentFeedback {
    pub student: String,
    pub score: Option<f64>,
    pub max_score: f64,
    pub notes: Vec<String>,
    /// Without who has the same program.
    pub marks: Marks,
    pub exercises: Vec<ExerciseFeedback>,
}

/// On one exercise.
pub struct ExerciseFeedback {
    pub name: Option<String>,
    pub status: Status,
    pub verdict: Verdict,
    pub score: Option<f64>,
    pub max_score: f64,
    /// Every case is passed, for less than its points.
    pub is_partial: bool,
    pub program: Option<String>,
    /// One line on the whole submission.
    pub summary: String,
    pub build_log: String,
    pub sources: Vec<SourceFile>,
    pub remarks: Vec<LineRemark>,
    /// The groups that have points of their own.
    pub groups: Vec<Score>,
    pub cases: Vec<CaseFeedback>,
    pub counterexample: Option<(Verdict, FailureDetail)>,
}

pub struct CaseFeedback {
    pub name: String,
    pub verdict: Verdict,
    /// `None` for a hidden case, where even an exit status or a running time could spell out the input.
    pub detail: Option<FailureDetail>,
    /// What an ICPC validator wrote for the student, which that format shows for any case.
    pub team_message: String,
}

pub struct FailureDetail {
    pub message: String,
    /// `None` where they are the judge's own: in an ICPC interaction. A unit test has neither.
    pub input: Option<String>,
    pub answer: Option<String>,
    /// The answer is looked for in the output.
    pub is_sought: bool,
    pub evidence: RunExcerpt,
}

impl StudentFeedback {
    /// `records` are those of the student at `index`.
    pub fn of(records: Vec<Record>, index: usize, grading: &Grading) -> Self {
        let (grade, marks) = (&grading.grades[index], &grading.marks[index]);
        let parts = records.into_iter().zip(&grading.exercises).zip(&marks.parts);
        Self {
            student: grade.student.shown().to_owned(),
            score: grade.score,
            max_score: grade.max_score,
            notes: grade.notes.clone(),
            marks: Marks { same_as: Vec::new(), ..marks.clone() },
            exercises: parts
                .map(|((record, exercise), part)| ExerciseFeedback::of(record, exercise, part, grading))
                .collect(),
        }
    }
}

impl FailureDetail {
    fn of(
        exercise: &GradedExercise,
        verdict: Verdict,
        message: String,
        texts: [&String; 2],
        evidence: RunExcerpt,
    ) -> Self {
        if exercise.cases.iter().any(|case| case.is_unit_test) {
            return Self {
                message: format!("the test failed: {message}"),
                input: None,
                answer: None,
                is_sought: false,
                evidence,
            };
        }
        let [input, answer] = texts.map(|text| (!exercise.is_interactive).then(|| text.clone()));
        let is_judges = exercise.has_validator && verdict == Verdict::Wa;
        Self {
            message: if is_judges { REJECTED.into() } else { message },
            input,
            answer: answer.map(|answer| evidence.wanted.as_ref().map_or(answer, |it| it.text.clone())),
            is_sought: false,
            evidence,
        }
    }
}

impl ExerciseFeedback {
    fn of(record: Record, exercise: &GradedExercise, part: &ExerciseScore, grading: &Grading) -> Self {
        let is_scored = record.grade.score.is_some() && !record.cases.is_empty();
        let credits = record.cases.iter().map(|it| (it.name.as_str(), suite::credit(it.verdict, it.award)));
        let total = is_scored.then(|| suite::score(&exercise.points, credits));
        let Record { grade, build_log, search, sources, mut remarks, suspects, .. } = record;
        let suspect = suspects.into_iter().flatten().next().filter(|_| grade.verdict.blames_program());
        remarks.extend(suspect.map(|SuspectLine { file, line, repair }| {
            let text = match repair.filter(|_| grading.policy.shows_repairs) {
                Some(repair) => {
                    format!(
                        "the mistake may be on this line; it passes every case as `{}`",
                        repair.split_whitespace().collect::<Vec<_>>().join(" ")
                    )
                }
                None => "the mistake may be on this line; this is a guess, from experiments on your program"
                    .into(),
            };
            LineRemark { file, line, kind: RemarkKind::Suspect, text }
        }));
        let is_hidden = |case: &CaseInfo| case.hidden && !grading.policy.shows_hidden;
        let mut hidden = 0;
        let cases: Vec<CaseFeedback> = std::iter::zip(record.cases, &exercise.cases)
            .map(|(result, case)| {
                hidden += usize::from(is_hidden(case));
                // A title may give a case away as well as its name does.
                let name = match is_hidden(case) {
                    true => format!("hidden case {hidden}"),
                    false => case.title.clone().unwrap_or(result.name),
                };
                let (verdict, evidence) = (result.verdict, result.evidence.unwrap_or_default());
                let team_message = evidence.team_message.clone();
                let detail = (!is_hidden(case) && verdict.blames_program()).then(|| FailureDetail {
                    is_sought: case.is_sought,
                    ..FailureDetail::of(
                        exercise,
                        verdict,
                        result.message,
                        [&case.input, &case.answer],
                        evidence,
                    )
                });
                CaseFeedback { name, verdict, detail, team_message }
            })
            .collect();
        remarks.extend(cases.iter().find_map(|case| crash(case, grade.language.as_deref()?, &sources)));
        let is_secret = |input: &str| {
            let mut hidden = exercise.cases.iter().filter(|case| is_hidden(case));
            hidden.any(|case| case.input.split_whitespace().eq(input.split_whitespace()))
        };
        let found = search.and_then(|search| search.counterexample);
        let found = found.filter(|found| grade.verdict.blames_program() && !is_secret(&found.input));
        let counterexample = found.map(|FailingInput { input, answer, verdict, message, evidence }| {
            (verdict, FailureDetail::of(exercise, verdict, message, [&input, &answer], evidence))
        });
        let summary = match grade.score {
            None if matches!(grade.status, Status::Pending | Status::NoProgram | Status::Refused) => {
                grade.message.clone()
            }
            None => OUR_FAULT.into(),
            Some(_) if cases.is_empty() => grade.message.clone(),
            Some(_) => format!("passed {} of {}", grade.passed, crate::units::count(cases.len(), "case")),
        };
        Self {
            name: exercise.name.clone(),
            status: grade.status,
            verdict: grade.verdict,
            score: part.score,
            max_score: exercise.worth,
            is_partial: grade.verdict == Verdict::Ac && grade.score < Some(grade.max_score),
            program: grade.program,
            summary,
            build_log: if grade.verdict == Verdict::Ce { build_log } else { String::new() },
            sources,
            remarks,
            groups: total.map(innermost).unwrap_or_default(),
            cases,
            counterexample,
        }
    }
}

/// The line at which the runtime says that the program stopped on `case`.
fn crash(case: &CaseFeedback, language: &str, sources: &[SourceFile]) -> Option<LineRemark> {
    let detail = case.detail.as_ref().filter(|_| case.verdict == Verdict::Re)?;
    let crash = (traits_of(language).runtime.crash)(&detail.evidence.stderr)?;
    let (file, line) = place(&crash.frames, sources)?;
    Some(LineRemark {
        file,
        line,
        kind: RemarkKind::Crash,
        text: format!("on case {}: {}", case.name, crash.cause),
    })
}

fn innermost(score: Score) -> Vec<Score> {
    match score.groups.is_empty() {
        true if score.name.is_empty() || score.most == Some(0.0) => Vec::new(),
        true => vec![score],
        false => score.groups.into_iter().flat_map(innermost).collect(),
    }
}
