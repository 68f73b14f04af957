//! `index.html`: the class at a glance, for the teacher.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use askama::Template;

use super::mistakes::StudentMistake;
use super::setup::doubts;
use super::wording::{block, line, outcome, outputs, policy_lines, spans, tone};
use crate::grade::{CaseInfo, ExerciseScore, Grade, GradedExercise, Grading, Marks, Record, Status};
use crate::units::{count, points};
use crate::verdict::Verdict;

const MOST_CASES: usize = 12;
const MOST_GROUPS: usize = 8;
const MOST_NAMES: usize = 12;

/// Takes in the records one at a time, so that they need never all be in memory.
#[derive(Template)]
#[template(path = "overview.html", config = "src/report/class/askama.toml")]
pub struct Overview<'a> {
    grading: &'a Grading<'a>,
    rows: Vec<StudentRow<'a>>,
    cases: Vec<CaseTally<'a>>,
    /// By the exercise and the mistake's signature.
    groups: HashMap<(usize, blake3::Hash), SharedMistake<'a>>,
}

struct StudentRow<'a> {
    grade: &'a Grade,
    marks: &'a Marks,
    link: String,
    /// A `1` for each case that they failed and a `0` for each other.
    failed: String,
    has_run: bool,
    is_ungraded: bool,
    /// The numbers of their groups, between spaces.
    groups: String,
}

struct CaseTally<'a> {
    index: usize,
    exercise: &'a GradedExercise,
    case: &'a CaseInfo,
    failures: BTreeMap<Verdict, usize>,
    /// How many students printed each wrong output, by its digest, and its start if several did.
    outputs: HashMap<String, (usize, String)>,
}

/// Students with the same mistake.
struct SharedMistake<'a> {
    number: usize,
    exercise: Option<&'a str>,
    /// Their rows.
    students: Vec<usize>,
    /// As the first of them made it.
    mistake: StudentMistake<'a>,
}

/// A bar of the plot of scores.
struct ScoreBin {
    label: String,
    students: usize,
}

impl<'a> Overview<'a> {
    pub fn new(grading: &'a Grading<'a>) -> Self {
        let cases = grading.exercises.iter().flat_map(|it| it.cases.iter().map(move |case| (it, case)));
        let tally = |(index, (exercise, case))| CaseTally {
            index,
            exercise,
            case,
            failures: BTreeMap::new(),
            outputs: HashMap::new(),
        };
        Self {
            grading,
            rows: Vec::new(),
            cases: cases.enumerate().map(tally).collect(),
            groups: HashMap::new(),
        }
    }

    /// `records` are those of the student at `index`, and `page` is their feedback, relative to this page.
    pub fn add(&mut self, index: usize, page: &str, records: &[Record]) {
        let (grade, marks) = (&self.grading.grades[index], &self.grading.marks[index]);
        let (mut failed, mut groups) = (String::new(), String::new());
        for (at, (exercise, record)) in self.grading.exercises.iter().zip(records).enumerate() {
            let tallies = &mut self.cases[failed.len()..][..exercise.cases.len()];
            for (case, tally) in tallies.iter_mut().enumerate() {
                let failure = record.cases.get(case).filter(|result| result.verdict.blames_program());
                failed.push(if failure.is_some() { '1' } else { '0' });
                let Some(result) = failure else { continue };
                *tally.failures.entry(result.verdict).or_default() += 1;
                if let (Verdict::Wa, Some(evidence)) = (result.verdict, &result.evidence) {
                    let (students, output) = tally.outputs.entry(evidence.output_digest.clone()).or_default();
                    *students += 1;
                    if *students == 2 {
                        output.clone_from(&evidence.output);
                    }
                }
            }
            if let Some(mistake) = StudentMistake::of(record, &exercise.cases) {
                let (number, exercise) = (self.groups.len(), exercise.name.as_deref());
                let group = self.groups.entry((at, mistake.signature));
                let group =
                    group.or_insert(SharedMistake { number, exercise, students: Vec::new(), mistake });
                group.students.push(index);
                groups += &format!("{} ", group.number);
            }
        }
        let has_run = records.iter().any(|record| !record.cases.is_empty());
        let is_ungraded = self.grading.is_ungraded(index);
        self.rows.push(StudentRow { is_ungraded, grade, marks, link: page.into(), failed, has_run, groups });
    }

    /// Each set of students with the same program, after the exercise's name.
    fn copies(&self) -> Vec<(&str, Vec<&StudentRow<'a>>)> {
        let groups = self
            .grading
            .exercises
            .iter()
            .flat_map(|it| it.statistics.copies.iter().map(move |group| (it, group)));
        let rows = |group: &[usize]| group.iter().map(|index| &self.rows[*index]).collect();
        groups.map(|(exercise, group)| (exercise.name.as_deref().unwrap_or_default(), rows(group))).collect()
    }

    /// Each exercise's name, the mean score in it as a share, and that in words.
    fn exercises(&self) -> Vec<(&str, String, String)> {
        let named = self
            .grading
            .exercises
            .iter()
            .enumerate()
            .filter_map(|(at, it)| Some((at, it.name.as_deref()?, it.worth)));
        let row = |(at, name, worth): (usize, _, f64)| {
            let scores: Vec<f64> =
                self.grading.marks.iter().filter_map(|marks| marks.parts[at].score).collect();
            let mean = scores.iter().sum::<f64>() / scores.len().max(1) as f64;
            (
                name,
                format!("{:.1}%", 100.0 * mean / worth.max(1e-9)),
                format!("{} of {}", points(mean), points(worth)),
            )
        };
        named.map(row).collect()
    }

    /// Those who need a look for a grade come first.
    fn ordered_rows(&self) -> Vec<&StudentRow<'a>> {
        let mut rows = Vec::from_iter(&self.rows);
        rows.sort_by_key(|row| !row.is_ungraded);
        rows
    }

    fn has_languages(&self) -> bool {
        let mut languages = self.grading.grades.iter().filter_map(|grade| grade.language.as_ref());
        languages.next().is_some_and(|first| languages.any(|other| other != first))
    }

    /// The score in each named exercise, with its class in the style sheet and what came of it.
    fn parts(&self, row: &StudentRow) -> Vec<(String, &'static str, String)> {
        let named = self.grading.exercises.iter().zip(&row.marks.parts).filter(|(it, _)| it.name.is_some());
        let cells = named.map(|(exercise, part)| {
            let tone = match part.score {
                Some(score) if score >= exercise.worth - 1e-9 => "good",
                Some(score) if score > 0.0 => "slow",
                Some(_) => "bad",
                None => "",
            };
            (part.score.map_or("–".into(), points), tone, line(&part.grade.reason()))
        });
        cells.collect()
    }

    fn remark(&self, row: &StudentRow) -> String {
        let failure = |(exercise, part): (&GradedExercise, &ExerciseScore)| {
            let Grade { verdict, failed_case, status, score, .. } = &part.grade;
            let what = match failed_case {
                _ if *status != Status::Judged || score.is_none() => part.grade.reason(),
                Some(case) => format!("{} on {case}", outcome(verdict)),
                None => outcome(verdict).into(),
            };
            exercise.name.as_ref().filter(|_| *verdict != Verdict::Ac).map(|name| format!("{name}: {what}"))
        };
        let reason = if row.marks.parts.len() > 1 && row.has_run && row.grade.score.is_some() {
            Vec::from_iter(self.grading.exercises.iter().zip(&row.marks.parts).filter_map(failure)).join("; ")
        } else {
            row.grade.reason()
        };
        let policy = policy_lines(row.marks, |index| self.grading.exercises[index].name.as_deref());
        let parts = std::iter::once(&reason).chain(&policy).chain(&row.grade.notes);
        parts.filter(|part| !part.is_empty()).map(|part| line(part)).collect::<Vec<_>>().join(" · ")
    }

    /// The headline figures, each with its caption.
    fn figures(&self) -> Vec<(String, String)> {
        let mut scores: Vec<f64> = self.grading.grades.iter().filter_map(|grade| grade.score).collect();
        scores.sort_by(f64::total_cmp);
        let (total, most) = (scores.len(), points(self.grading.max_score));
        let mut figures = vec![(self.rows.len().to_string(), "in the class".into())];
        if total > 0 {
            let median = f64::midpoint(scores[(total - 1) / 2], scores[total / 2]);
            let full = scores.iter().filter(|score| **score >= self.grading.max_score).count();
            figures.extend([
                (points(median), format!("median, of {most}")),
                (points(scores.iter().sum::<f64>() / total as f64), format!("mean, of {most}")),
                (full.to_string(), "with full marks".into()),
            ]);
        }
        figures
    }

    /// Each kind of outcome, with its class in the style sheet and how many students had it, commonest first.
    fn kinds(&self) -> Vec<(String, &'static str, usize)> {
        let mut kinds = BTreeMap::new();
        self.rows.iter().for_each(|row| *kinds.entry(row.kind()).or_default() += 1);
        let mut kinds: Vec<_> =
            kinds.into_iter().map(|((words, tone), students)| (words, tone, students)).collect();
        kinds.sort_by_key(|kind| Reverse(kind.2));
        kinds
    }

    fn ungraded(&self) -> usize {
        self.rows.iter().filter(|row| row.is_ungraded).count()
    }

    /// A bar for each point where there are few, else for each tenth. Full marks have the last to themselves.
    fn steps(&self) -> usize {
        let most = self.grading.max_score;
        if most.fract() == 0.0 && (1.0..=15.0).contains(&most) { most as usize } else { 10 }
    }

    fn bin_of(&self, grade: &Grade) -> Option<usize> {
        let share = grade.score? / self.grading.max_score;
        Some(((share * self.steps() as f64 + 1e-9) as usize).min(self.steps()))
    }

    fn bins(&self) -> Vec<ScoreBin> {
        let (steps, most) = (self.steps(), self.grading.max_score);
        let mut bins: Vec<ScoreBin> = (0..=steps)
            .map(|step| {
                let is_range = step < steps && steps as f64 != most;
                let label = points(most * step as f64 / steps as f64) + if is_range { "+" } else { "" };
                ScoreBin { label, students: 0 }
            })
            .collect();
        self.grading
            .grades
            .iter()
            .filter_map(|grade| self.bin_of(grade))
            .for_each(|bin| bins[bin].students += 1);
        bins
    }

    fn tallest_bin(&self) -> usize {
        self.bins().iter().map(|bin| bin.students).max().unwrap_or(0)
    }

    fn hardest_cases(&self) -> Vec<&CaseTally<'a>> {
        let mut cases: Vec<_> = self.cases.iter().filter(|tally| tally.failed() > 0).collect();
        cases.sort_by_key(|tally| Reverse(tally.failed()));
        cases.truncate(MOST_CASES);
        cases
    }

    /// The groups of two or more, largest first.
    fn shared_mistakes(&self) -> Vec<&SharedMistake<'a>> {
        let mut groups: Vec<_> = self.groups.values().filter(|group| group.students.len() > 1).collect();
        groups.sort_by_key(|group| (Reverse(group.students.len()), group.number));
        groups
    }
}

impl CaseTally<'_> {
    fn failed(&self) -> usize {
        self.failures.values().sum()
    }

    fn commonest_output(&self) -> Option<&(usize, String)> {
        self.outputs.values().filter(|(students, _)| *students > 1).max()
    }
}

impl StudentRow<'_> {
    /// A word or two for how they fared, and its class in the style sheet.
    fn kind(&self) -> (String, &'static str) {
        match self.grade.status {
            _ if self.is_ungraded => ("no grade".into(), "slow"),
            Status::Judged => (outcome(&self.grade.verdict).into(), tone(&self.grade.verdict)),
            _ => (self.grade.kind(), ""),
        }
    }

    fn name(&self) -> String {
        line(self.grade.student.shown())
    }
}

/// The start of a text, with a sign for each line break.
fn in_one_line(text: &str) -> String {
    let start: String = text.trim_end().chars().take(60).collect();
    if start.is_empty() { "(no input)".into() } else { line(&start.replace('\n', " ↵ ")) }
}

/// A CSS length.
fn percent(part: &usize, whole: &usize) -> String {
    format!("{:.1}%", 100.0 * *part as f64 / *whole.max(&1) as f64)
}
