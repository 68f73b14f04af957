//! The page that is handed back to one student.

use askama::Template;

use super::wording::{
    advice, answer_title, block, diff_lines, diff_title, group_line, line, outcome, output_title, outputs,
    policy_lines, sentence, spans, tone,
};
use crate::grade::{
    CaseFeedback, ExerciseFeedback, FailureDetail, LineRemark, RemarkKind, SourceFile, StudentFeedback,
};
use crate::units::points;
use crate::verdict::Verdict;

/// More failures than this teach nothing new.
const MOST_FAILURES: usize = 10;
/// In a longer file, the lines that are far from every remark are folded away.
const MOST_OPEN_LINES: usize = 30;
/// And in one longer than this they are left out.
const MOST_LINES: usize = 2000;
const NEAR: usize = 5;

#[derive(Template)]
#[template(path = "feedback.html", config = "src/report/class/askama.toml")]
pub struct FeedbackPage<'a> {
    pub title: &'a str,
    pub student: &'a StudentFeedback,
}

/// One file, with each remark under its line.
struct CodeListing<'a> {
    name: &'a str,
    parts: Vec<LineRange<'a>>,
    remarks: usize,
    is_open: bool,
}

/// Lines that are shown or folded together.
struct LineRange<'a> {
    first: usize,
    last: usize,
    is_folded: bool,
    /// None if they are left out.
    lines: Vec<(usize, String, Vec<&'a LineRemark>)>,
}

impl FeedbackPage<'_> {
    /// How the exercises' points become the grade's, where the two differ.
    fn scaling(&self) -> Option<String> {
        let (exercises, total) = (&self.student.exercises, self.student.max_score);
        let earned: f64 = exercises.iter().map(|exercise| exercise.score).sum::<Option<f64>>()?;
        let most: f64 = exercises.iter().map(|exercise| exercise.max_score).sum();
        let [earned, most, scaled, total] = [earned, most, earned / most * total, total].map(points);
        (most != total && most != "0")
            .then(|| format!("{earned} of {most} in all, which is {scaled} of {total}."))
    }

    fn policy(&self) -> Vec<String> {
        policy_lines(&self.student.marks, |index| self.student.exercises[index].name.as_deref())
    }
}

/// The failures that may be shown, shortest input first, since that is the easiest to follow by hand.
fn shown_failures(feedback: &ExerciseFeedback) -> Vec<(&CaseFeedback, &FailureDetail)> {
    let mut failures: Vec<_> =
        feedback.cases.iter().filter_map(|case| Some((case, case.detail.as_ref()?))).collect();
    failures.sort_by_key(|(_, detail)| detail.input.as_ref().map(String::len));
    failures.truncate(MOST_FAILURES);
    failures
}

/// The files with a fault come first, and are open. Where no line is known to be at fault, all of a failing program is.
fn listings(feedback: &ExerciseFeedback) -> Vec<CodeListing<'_>> {
    let is_fault = |remark: &&LineRemark| remark.kind != RemarkKind::Warning;
    let is_placed = feedback.remarks.iter().any(|remark| is_fault(&remark));
    let has_failed = feedback.verdict.blames_program() && feedback.verdict != Verdict::Ac;
    let mut sources: Vec<&SourceFile> =
        feedback.sources.iter().filter(|it| !it.text.trim().is_empty()).collect();
    sources.sort_by_key(|source| !feedback.remarks.iter().filter(is_fault).any(|it| it.file == source.name));
    let listings = sources.into_iter().map(|source| {
        let remarks: Vec<_> = feedback.remarks.iter().filter(|remark| remark.file == source.name).collect();
        let shows_all = has_failed && !is_placed;
        let (parts, is_open) = (parts(source, &remarks, shows_all), shows_all || !remarks.is_empty());
        CodeListing { name: &source.name, parts, remarks: remarks.len(), is_open }
    });
    listings.collect()
}

fn parts<'a>(source: &SourceFile, remarks: &[&'a LineRemark], shows_all: bool) -> Vec<LineRange<'a>> {
    let lines: Vec<(usize, &str)> = (1..).zip(source.text.trim_start_matches('\u{feff}').lines()).collect();
    let (total, line_of) = (lines.len(), |remark: &LineRemark| remark.line.min(lines.len()).max(1));
    let is_whole = total <= MOST_OPEN_LINES || total <= MOST_LINES && (shows_all || remarks.is_empty());
    let is_far = |number: usize| !is_whole && remarks.iter().all(|it| line_of(it).abs_diff(number) > NEAR);
    let shown = |&(number, text): &(usize, &str)| {
        let own = remarks.iter().copied().filter(|remark| line_of(remark) == number);
        (number, block(&text[..text.floor_char_boundary(500)]), own.collect())
    };
    let part = |run: &[(usize, &str)]| {
        let is_folded = is_far(run[0].0) && run.len() > 2;
        let lines =
            if is_folded && total > MOST_LINES { Vec::new() } else { run.iter().map(shown).collect() };
        LineRange { first: run[0].0, last: run[run.len() - 1].0, is_folded, lines }
    };
    lines.chunk_by(|a, b| is_far(a.0) == is_far(b.0)).map(part).collect()
}

/// A remark's class in the style sheet, and its heading.
fn kind(remark: &LineRemark) -> (&'static str, &'static str) {
    match remark.kind {
        RemarkKind::Error => ("bad", "Error"),
        RemarkKind::Warning => ("slow", "Warning"),
        RemarkKind::Crash => ("crash", "It stopped here"),
        RemarkKind::Suspect => ("info", "Look here"),
    }
}
