//! The scores that the last reports gave, against which the next ones tell whose grades moved.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::record::{Grade, Record};
use crate::diagnostic::Diagnostic;
use crate::grade::submissions::Student;
use crate::units::count;

#[derive(Debug, Serialize, Deserialize)]
pub struct LastScores {
    format: u32,
    students: Vec<Line>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Line {
    #[serde(flatten)]
    student: Student,
    stem: String,
    score: Option<f64>,
}

impl Default for LastScores {
    fn default() -> Self {
        Self { format: Record::FORMAT, students: Vec::new() }
    }
}

impl LastScores {
    /// Each grade's line, and the lines that are nobody's. A label changes when someone who was
    /// known only from the roster hands something in, or when a namesake does.
    fn pair(&self, grades: &[Grade]) -> (Vec<Option<&Line>>, Vec<&Line>) {
        let keys: [fn(&Student) -> Option<&String>; 3] =
            [|it| it.id.as_ref(), |it| Some(&it.label), |it| it.name.as_ref()];
        let mut unclaimed: Vec<Option<&Line>> = self.students.iter().map(Some).collect();
        let mut lines = vec![None; grades.len()];
        for key in keys {
            let keyed =
                unclaimed.iter().enumerate().filter_map(|(at, line)| Some((key(&(*line)?.student)?, at)));
            let places: HashMap<&String, usize> = keyed.collect();
            for (grade, line) in grades.iter().zip(&mut lines).filter(|(_, line)| line.is_none()) {
                *line = key(&grade.student).and_then(|key| unclaimed[*places.get(key)?].take());
            }
        }
        (lines, unclaimed.into_iter().flatten().collect())
    }

    /// The first reports have no news, and nor has a first score for someone who was waiting for one.
    pub fn moved<'a>(&self, grades: &'a [Grade]) -> Vec<(&'a Grade, Option<f64>)> {
        let news = |(grade, line): (&'a Grade, Option<&Line>)| match (line, grade.score?) {
            (Some(line), score) => ((line.score? - score).abs() > 1e-9).then_some((grade, line.score)),
            (None, _) => (!self.students.is_empty()).then_some((grade, None)),
        };
        grades.iter().zip(self.pair(grades).0).filter_map(news).collect()
    }

    /// The score that each grade had in the last reports.
    pub fn last_scores(&self, grades: &[Grade]) -> Vec<Option<f64>> {
        self.pair(grades).0.into_iter().map(|line| line?.score).collect()
    }

    pub fn dropouts(&self, grades: &[Grade]) -> Option<Diagnostic> {
        let gone = self.pair(grades).1;
        let (first, total) = (&gone.first()?.student.label, count(gone.len(), "student"));
        let message = format!("this download lacks {total} of the last reports, such as {first}");
        Some(
            Diagnostic::new(message).help("their results are kept, but they are left out of the new reports"),
        )
    }

    /// The file name that each grade had in the last reports.
    pub fn last_stems(&self, grades: &[Grade]) -> Vec<Option<&str>> {
        self.pair(grades).0.into_iter().map(|line| Some(line?.stem.as_str())).collect()
    }

    /// The file names that students who are still in the class no longer use.
    pub fn outdated_stems<'a>(
        &'a self,
        grades: &[Grade],
        stems: &'a [String],
    ) -> impl Iterator<Item = &'a String> {
        let in_use: HashSet<String> = stems.iter().map(|stem| stem.to_lowercase()).collect();
        let earlier = self.pair(grades).0.into_iter().flatten().map(|line| &line.stem);
        earlier.filter(move |stem| !in_use.contains(&stem.to_lowercase()))
    }

    /// The scores once `grades` are reported. Someone with no score keeps their last.
    pub fn next(&self, grades: &[Grade], stems: &[String]) -> Self {
        let line = |((grade, stem), last): ((&Grade, &String), Option<&Line>)| Line {
            student: grade.student.clone(),
            stem: stem.clone(),
            score: grade.score.or_else(|| last?.score),
        };
        Self {
            students: grades.iter().zip(stems).zip(self.pair(grades).0).map(line).collect(),
            ..Self::default()
        }
    }
}
