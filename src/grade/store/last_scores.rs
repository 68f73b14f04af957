//! The scores that the last reports gave, against which the next ones tell whose grades moved.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::record::Record;
use crate::grade::student::Student;
use crate::grade::submissions::Submission;

#[derive(Debug, Serialize, Deserialize)]
pub struct LastScores {
    format: u32,
    students: Vec<LastScore>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct LastScore {
    #[serde(flatten)]
    pub student: Student,
    pub stem: String,
    pub score: Option<f64>,
}

/// The last reports, matched with the class as it is now.
pub struct Previous {
    /// For each student.
    pub lines: Vec<Option<LastScore>>,
    /// Those who are no longer in the class.
    pub dropouts: Vec<LastScore>,
}

impl Default for LastScores {
    fn default() -> Self {
        Self::new(Vec::new())
    }
}

impl LastScores {
    pub fn new(students: Vec<LastScore>) -> Self {
        Self { format: Record::FORMAT, students }
    }

    /// A label changes when someone who was known only from the roster hands something in, or when a namesake does.
    pub fn pair(&self, class: &[Submission]) -> Previous {
        let keys: [fn(&Student) -> Option<&String>; 3] =
            [|it| it.id.as_ref(), |it| Some(&it.label), |it| it.name.as_ref()];
        let mut unclaimed: Vec<Option<&LastScore>> = self.students.iter().map(Some).collect();
        let mut lines = vec![None; class.len()];
        for key in keys {
            let keyed =
                unclaimed.iter().enumerate().filter_map(|(at, line)| Some((key(&(*line)?.student)?, at)));
            let places: HashMap<&String, usize> = keyed.collect();
            for (own, line) in class.iter().zip(&mut lines).filter(|(_, line)| line.is_none()) {
                *line = key(&own.student).and_then(|key| unclaimed[*places.get(key)?].take()).cloned();
            }
        }
        Previous { lines, dropouts: unclaimed.into_iter().flatten().cloned().collect() }
    }
}
