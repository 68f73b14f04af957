//! What `handout` tells a teacher, and what `check` tells a student.

use super::style::{self, BOLD, DIM, DOUBT, paint};
use super::{Verbosity, View, card};
use crate::diff::Excerpt;
use crate::formats::handout::Withheld;
use crate::grade::{ExerciseFeedback, FailureDetail, Grade, RemarkKind, Status, StudentFeedback};
use crate::report::class::wording::{advice, answer_title, group_line, outcome, output_title, outputs};
use crate::text::escape;
use crate::units::{count, points};
use crate::verdict::Verdict;
use crate::workflows::check::CheckedWork;
use crate::workflows::handout::WrittenHandout;

/// How many failures of an exercise are shown whole, and how many lines of each text.
const MOST_CARDS: usize = 3;
const MOST_LINES: usize = 10;
/// With more cases than this, those that pass are not listed.
const MOST_LISTED: usize = 20;

pub fn written(handout: &WrittenHandout, folder: &str, view: &View) -> String {
    let listed = handout.files.iter().filter(|_| view.verbosity == Verbosity::Verbose);
    let files: String = listed.map(|name| format!("  {}\n", escape(name))).collect();
    format!(
        "wrote {} in {}, with {} for {}; {}\n{files}{}",
        count(handout.files.len(), "file"),
        escape(folder),
        count(handout.cases, "case"),
        count(points(handout.points), "point"),
        hidden(handout.hidden),
        card::advice("next", &view.inside(folder).command(&["check"]))
    )
}

fn hidden(Withheld { cases, points: worth }: Withheld) -> String {
    match cases {
        0 => "no case is hidden".into(),
        _ => format!("{} and {} are hidden", count(cases, "more case"), count(points(worth), "more point")),
    }
}

pub fn checked(work: &CheckedWork, student: &StudentFeedback, view: &View) -> String {
    let mut text = String::new();
    if view.verbosity > Verbosity::Quiet {
        let sum: f64 = student.exercises.iter().map(|it| it.max_score).sum();
        let scale = if sum > 0.0 { student.max_score / sum } else { 1.0 };
        let parts = student.exercises.iter().zip(&student.marks.parts);
        text.extend(parts.map(|(feedback, part)| exercise(feedback, &part.grade, scale, view) + "\n"));
        text.extend(student.notes.iter().map(|note| format!("{} {}\n", paint(DIM, "note:"), escape(note))));
    }
    text.extend(work.missing.iter().map(|line| format!("{} {}\n", paint(DOUBT, "missing:"), escape(line))));
    let most = count(points(student.max_score), "point");
    let score = student.score.map_or("no score yet".into(), |score| format!("{} of {most}", points(score)));
    format!("{text}{}; {}\n", paint(BOLD, score), hidden(work.hidden))
}

/// `scale` makes its points those of the grade.
fn exercise(feedback: &ExerciseFeedback, grade: &Grade, scale: f64, view: &View) -> String {
    let names = Vec::from_iter(feedback.name.iter().chain(&feedback.program).map(escape));
    let summary = match feedback.status {
        Status::Missing => "there is no program",
        _ if feedback.score.is_none() => &grade.message,
        _ if feedback.verdict == Verdict::Ac && feedback.cases.is_empty() => {
            "it builds, and all its cases are hidden"
        }
        _ => &feedback.summary,
    };
    let score = feedback.score.map(|it| {
        format!(", {} of {}", points(it * scale), count(points(feedback.max_score * scale), "point"))
    });
    let name = if names.is_empty() { String::new() } else { paint(BOLD, names.join(", ")) + ": " };
    let mut text = format!("{name}{}{}\n", escape(summary), score.unwrap_or_default());
    text.extend(feedback.groups.iter().map(|group| format!("  {}\n", group_line(group))));
    let is_all = view.verbosity == Verbosity::Verbose;
    let (mut cards, hints) = (0, &mut card::Hints::default());
    for case in &feedback.cases {
        let style = style::of_verdict(case.verdict);
        let said = case.detail.as_ref().map_or(outcome(&case.verdict), |detail| &detail.message);
        if case.verdict != Verdict::Ac {
            let mark = if case.verdict.is_judged() { '✗' } else { '?' };
            text += &format!("  {} {}: {}\n", paint(style, mark), escape(&case.name), escape(said));
        } else if is_all || feedback.cases.len() <= MOST_LISTED {
            text += &format!("  {} {}\n", paint(style, '✓'), escape(&case.name));
        }
        if let Some(detail) = case.detail.as_ref().filter(|_| is_all || cards < MOST_CARDS) {
            let card = failure(detail, view.width.saturating_sub(2)) + &hints.give(&detail.evidence.hints);
            text.extend(
                card.split_inclusive('\n').filter(|it| it.ends_with('\n')).map(|it| format!("  {it}")),
            );
            cards += 1;
        }
    }
    if !feedback.build_log.is_empty() {
        text += &card::compiler(&feedback.build_log, 20, view.width);
    }
    for remark in
        feedback.remarks.iter().filter(|it| feedback.build_log.is_empty() && it.kind != RemarkKind::Error)
    {
        text += &format!("  {}\n", escape(format!("{}, line {}: {}", remark.file, remark.line, remark.text)));
    }
    if feedback.status == Status::Judged && feedback.score.is_some() && feedback.verdict != Verdict::Ac {
        text += &hints.give(advice(feedback));
    }
    text
}

fn failure(detail @ FailureDetail { input, answer, evidence, .. }: &FailureDetail, columns: usize) -> String {
    let (answer, output) = outputs(answer.as_deref().unwrap_or_default(), &evidence.output);
    let panes = [
        ("input", input.as_deref().unwrap_or_default()),
        (&answer_title(detail).replacen('E', "e", 1), &answer),
        (&output_title(evidence).replacen('Y', "y", 1), &output),
        ("about your output", &evidence.team_message),
        ("the conversation", &evidence.transcript),
    ];
    let shown = panes.into_iter().filter(|(_, text)| !text.is_empty());
    let mut card: String =
        shown.map(|(title, text)| card::whole(title, text.as_bytes(), MOST_LINES, columns)).collect();
    // Short texts show their difference by themselves. That of a file has no pane.
    if evidence.output_digest.is_empty() || answer.lines().count().max(output.lines().count()) > MOST_LINES {
        card += &card::diff(&Excerpt { rows: evidence.diff.clone() });
    }
    card + &card::end("your error output", evidence.stderr.as_bytes(), MOST_LINES, columns)
}
