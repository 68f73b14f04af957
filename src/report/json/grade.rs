//! The JSON of `grade`.

use serde::ser::{Error, SerializeSeq};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::verdict::Verdict;
use crate::workflow::grade::{Grading, Record};

#[derive(Serialize)]
pub struct Body<'a> {
    #[serde(serialize_with = "solutions")]
    solutions: &'a Grading,
    judged: usize,
    moved: Vec<Value>,
}

impl<'a> Body<'a> {
    pub fn of(grading: &'a Grading) -> Self {
        let moved = grading.moved().into_iter().map(
            |(grade, last)| json!({"student": grade.student.label, "before": last, "after": grade.score}),
        );
        Self { solutions: grading, judged: grading.judged, moved: moved.collect() }
    }
}

/// Reads the results one at a time, as they are written out.
fn solutions<S: Serializer>(grading: &&Grading, serializer: S) -> Result<S::Ok, S::Error> {
    let mut list = serializer.serialize_seq(None)?;
    for (index, _) in grading.own() {
        list.serialize_element(&solution(grading.record(index).map_err(S::Error::custom)?))?;
    }
    list.end()
}

fn solution(Record { grade, cases, .. }: Record) -> Value {
    let cases = cases.into_iter().map(|case| {
        json!({
            "name": case.name,
            "verdict": case.verdict,
            "cpu_ms": case.cpu_ms,
            "wall_ms": case.wall_ms,
            "memory_kib": case.memory_kib,
            "message": case.message,
        })
    });
    let student = &grade.student.label;
    json!({
        "name": grade.program.as_ref().map_or_else(|| student.clone(), |program| format!("{student}/{program}")),
        "student": student,
        "status": grade.status,
        "late": grade.student.late,
        "language": grade.language,
        "verdict": grade.verdict,
        "as_expected": grade.verdict == Verdict::Ac,
        "message": grade.reason(),
        "score": grade.score,
        "max_score": grade.max_score,
        "cases": cases.collect::<Vec<_>>(),
    })
}
