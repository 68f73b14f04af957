//! From a student's result in each exercise to their grade: weights, scale, late penalty and adjustments.

use super::adjustments::{Adjustment, Adjustments};
use super::lateness::{Deadline, Lack, Lateness, Times};
use crate::config::{Exercise, Policy};
use crate::diagnostic::Result;
use crate::grade::lms::interface::Exemption;
use crate::grade::store::record::{Grade, Status};
use crate::grade::submissions::Submission;
use crate::verdict::Verdict;

/// Of an assignment whose exercises have no points, where nothing else gives a total.
const DEFAULT_TOTAL: f64 = 100.0;
const DRAFT: &str = "a draft, which was saved and not submitted";

/// How a student's grade came about.
#[derive(Debug, Clone, Default)]
pub struct Marks {
    pub parts: Vec<ExerciseScore>,
    /// The outcome in a few words that hold no measurement.
    pub outcome: String,
    pub lateness: Option<Lateness>,
    /// In points of the grade.
    pub penalty: f64,
    /// The teacher's rows, each with the exercise that it is for.
    pub adjustments: Vec<(Option<usize>, Adjustment)>,
    pub exemption: Option<Exemption>,
    /// There is no score only because it is not known how late the work is.
    pub lack: Option<Lack>,
    pub is_draft: bool,
    /// The other students with the same program, each with the exercise.
    pub same_as: Vec<(usize, usize)>,
}

/// One exercise of one student.
#[derive(Debug, Clone)]
pub struct ExerciseScore {
    /// In the points of its cases.
    pub grade: Grade,
    /// In the exercise's points, with any adjustment and before any penalty.
    pub score: Option<f64>,
}

impl Marks {
    /// Whether it is right that they have no score: there is nothing for the teacher to mend.
    pub fn is_left_alone(&self) -> bool {
        matches!(
            self.exemption,
            Some(
                Exemption::Excused
                    | Exemption::NotAssigned
                    | Exemption::TestStudent
                    | Exemption::Teammate
                    | Exemption::GradedElsewhere
            )
        )
    }
}

/// What each exercise is worth, and the whole.
pub struct Weights {
    pub worths: Vec<f64>,
    pub total: f64,
}

impl Weights {
    /// `lone` is what the cases add up to where there are no `exercises`, and `stated` the total that is asked for.
    pub fn new(exercises: &[Exercise], lone: f64, stated: Option<f64>) -> Result<Self> {
        if exercises.is_empty() {
            return Ok(Self { worths: vec![lone], total: stated.unwrap_or(lone) });
        }
        let given: f64 = exercises.iter().filter_map(|exercise| exercise.points).sum();
        let open: Vec<&Exercise> = exercises.iter().filter(|exercise| exercise.points.is_none()).collect();
        let left =
            stated.unwrap_or(if open.len() == exercises.len() { DEFAULT_TOTAL } else { given }) - given;
        if let Some(first) = open.first().filter(|_| left <= 0.0) {
            let advice = "give it `points`, or set a total under [grading] that leaves it a share";
            return Err(first.place.error(format!("no points are left for {}", first.name), advice));
        }
        let worths: Vec<f64> =
            exercises.iter().map(|it| it.points.unwrap_or(left / open.len() as f64)).collect();
        Ok(Self { total: stated.unwrap_or(rounded(worths.iter().sum())), worths })
    }
}

pub struct Scorer<'a> {
    pub deadline: Deadline<'a>,
    pub policy: &'a Policy,
    pub exercises: &'a [Exercise],
    pub scale: &'a Weights,
    pub adjustments: &'a Adjustments,
    /// Why nobody gets a score from the verdicts.
    pub withheld: Option<&'a str>,
}

impl Scorer<'_> {
    /// `grades` are the student's at `index`, one for each exercise.
    pub fn grade(
        &self,
        index: usize,
        submission: &Submission,
        times: &Times,
        grades: Vec<Grade>,
    ) -> (Grade, Marks) {
        let row = |exercise| self.adjustments.get(&(index, exercise));
        let (whole, Weights { worths, total }) = (row(None), self.scale);
        let mut marks = Marks::default();
        let keys = std::iter::once(None).chain((0..grades.len()).map(Some));
        marks.adjustments = keys.filter_map(|key| Some((key, row(key)?.clone()))).collect();
        let sum: f64 = worths.iter().sum();
        let factor = if sum > 0.0 { total / sum } else { 1.0 };
        let (mut earned, mut penalty) = (Some(0.0), Ok(0.0));
        for (at, grade) in grades.into_iter().enumerate() {
            let share = if grade.max_score > 0.0 { worths[at] / grade.max_score } else { 1.0 };
            let judged = grade.score.filter(|_| self.withheld.is_none()).map(|score| score * share);
            let own = row(Some(at));
            let score = own.and_then(|row| row.score).or(judged);
            let score = score.map(|score| rounded(own.map_or(score, |row| (score + row.add).max(0.0))));
            let lateness = self.deadline.lateness(times, &own.into_iter().chain(whole).collect::<Vec<_>>());
            if !submission.is_missing() && marks.lateness.is_none_or(|it| !it.is_late()) {
                marks.lateness = Some(lateness);
            }
            let is_free = submission.is_missing() || score.is_none_or(|score| score <= 0.0);
            let cost = if is_free { Ok(0.0) } else { lateness.cost(self.policy.late_penalty) };
            earned = earned.zip(score).map(|(earned, score)| earned + score * factor);
            penalty = penalty.and_then(|penalty| Ok(penalty + cost? * score.unwrap_or(0.0) * factor));
            marks.parts.push(ExerciseScore { grade, score });
        }
        let (mut grade, outcome) = self.combined(&marks.parts);
        grade.max_score = *total;
        grade.student.late = marks.lateness.is_some_and(Lateness::is_late);
        marks.outcome = outcome;
        let stated = whole.and_then(|row| row.score);
        marks.exemption = match whole {
            Some(row) if row.is_excused => Some(Exemption::Excused),
            _ => submission.enrolment.exemption.filter(|_| stated.is_none()),
        };
        if marks.exemption.is_some() && submission.is_missing() {
            marks.parts.iter_mut().for_each(|part| part.score = None);
        }
        let computed = earned.zip(penalty.ok()).filter(|_| stated.is_none() && marks.exemption.is_none());
        marks.penalty = computed.map_or(0.0, |(_, penalty)| rounded(penalty));
        let score = stated.or(computed.map(|(earned, penalty)| earned - penalty));
        let score = score.filter(|_| marks.exemption.is_none());
        grade.score = score.map(|score| rounded(whole.map_or(score, |row| (score + row.add).max(0.0))));
        marks.lack =
            penalty.err().filter(|_| score.is_none() && marks.exemption.is_none() && earned.is_some());
        let late = marks.lack.map(Lack::reason);
        if let Some(why) = marks.exemption.map(reason).or(late).or(self.withheld.filter(|_| score.is_none()))
        {
            (grade.message, grade.failed_case, marks.outcome) = (why.into(), None, why.into());
        }
        if matches!(
            marks.exemption,
            Some(Exemption::Excused | Exemption::NotAssigned | Exemption::TestStudent)
        ) {
            grade.status = Status::Excused;
        }
        marks.is_draft = submission.enrolment.is_draft && !submission.is_missing();
        if marks.is_draft {
            marks.outcome += &format!("; {DRAFT}");
            grade.notes.push(DRAFT.into());
        }
        (grade, marks)
    }

    /// The exercises' grades as one, which has the verdict of the first that is not passed; and its outcome.
    fn combined(&self, parts: &[ExerciseScore]) -> (Grade, String) {
        let grades = || parts.iter().map(|part| &part.grade);
        let first = &parts[0].grade;
        let mut notes: Vec<String> = Vec::new();
        for note in grades().flat_map(|grade| &grade.notes) {
            notes.extend((!notes.contains(note)).then(|| note.clone()));
        }
        let is_alike = |grade: &Grade| grade.status != Status::Judged && grade.message == first.message;
        if self.exercises.is_empty() || grades().all(is_alike) {
            return (Grade { notes, ..first.clone() }, first.outcome());
        }
        let named = || self.exercises.iter().zip(grades()).filter(|(_, grade)| grade.verdict != Verdict::Ac);
        let decisive =
            named().min_by_key(|(_, grade)| (grade.score.is_some(), grade.status != Status::Judged));
        let mut grade = Grade { notes, program: None, ..decisive.map_or(first, |(_, grade)| grade).clone() };
        grade.passed = grades().map(|grade| grade.passed).sum();
        grade.language = grades().find_map(|grade| grade.language.clone());
        if grade.status == Status::Missing {
            grade.status = Status::Incomplete;
        }
        let Some((exercise, _)) = decisive else { return (grade, first.outcome()) };
        match &mut grade.failed_case {
            Some(case) => *case = format!("{}/{case}", exercise.name),
            None => grade.message = format!("{}: {}", exercise.name, grade.message),
        }
        let outcomes = named().map(|(exercise, grade)| format!("{}: {}", exercise.name, grade.outcome()));
        (grade, outcomes.collect::<Vec<_>>().join("; "))
    }
}

fn reason(exemption: Exemption) -> &'static str {
    match exemption {
        Exemption::Excused => "excused",
        Exemption::TestStudent => "the LMS's test student",
        Exemption::NotAssigned => "not assigned to them",
        Exemption::Teammate => "no submission of their own; a teammate may have handed in",
        Exemption::Unmatched => "no submission, unless it is one that could not be matched with the roster",
        Exemption::GradedElsewhere => "no submission; the grade that the gradebook already has is left alone",
        Exemption::NotDownloaded => {
            "the LMS says that they handed in, but the download has no file of theirs"
        }
    }
}

/// Without the dust that scaling leaves, so that full marks are the maximum exactly.
fn rounded(points: f64) -> f64 {
    (points * 1e9).round() / 1e9
}
