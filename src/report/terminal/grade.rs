//! The report of `grade`: who needs a look, whose scores moved, and where the files are.

use super::style::{self, ADVICE, BOLD, DIM, DOUBT, clip, pad, paint};
use super::{Verbosity, View};
use crate::grade::{Grade, Grading, Shard, Status};
use crate::report::class::setup::doubts;
use crate::sys::Slashed;
use crate::text::escape;
use crate::units::{count, duration, list, number, points};

/// A class of at most this many is listed whole, and no other list is longer.
const SCREENFUL: usize = 20;

/// `written` names the reports in the grading's folder, each with its use.
pub fn report(grading: &Grading, written: &[(&str, &str)], view: &View) -> String {
    let own: Vec<&Grade> = grading.own().map(|(_, grade)| grade).collect();
    let mut parts = Vec::new();
    if view.verbosity > Verbosity::Quiet {
        let most =
            if view.verbosity == Verbosity::Verbose || written.is_empty() { usize::MAX } else { SCREENFUL };
        let mut listed = own.clone();
        if own.len() > most {
            listed.retain(|grade| grade.status != Status::Judged || grade.score.is_none());
        }
        listed.sort_by_key(|grade| match grade.score {
            None if grade.status == Status::Excused => 3,
            None => u8::from(grade.status == Status::Pending),
            Some(_) => 2,
        });
        parts.extend([
            shortened(table(&listed, view), most),
            shortened(moves(grading), most),
            shortened(copies(grading), most),
            files(grading, written),
        ]);
    }
    let doubts = doubts(grading).iter().map(|doubt| format!("  {}", escape(doubt))).collect();
    parts.push(headed(paint(DOUBT, "is the set-up as you meant it?"), doubts));
    parts.push(summary(grading, &own));
    parts
        .iter()
        .filter(|lines| !lines.is_empty())
        .map(|lines| lines.join("\n") + "\n")
        .collect::<Vec<_>>()
        .join("\n")
}

fn shortened(mut lines: Vec<String>, most: usize) -> Vec<String> {
    if lines.len() - lines.len().min(most) > 1 {
        let rest = lines.split_off(most).len();
        lines.push(paint(DIM, format!("  … and {} more; -v lists them", number(rest))));
    }
    lines
}

fn table(grades: &[&Grade], view: &View) -> Vec<String> {
    let cells = |grade: &&Grade| {
        let score =
            grade.score.map_or("-".into(), |score| format!("{}/{}", points(score), points(grade.max_score)));
        [grade.kind(), clip(&escape(&grade.student.label), 28), score]
    };
    let rows: Vec<[String; 3]> = grades.iter().map(cells).collect();
    let widths = [0, 1, 2].map(|column| rows.iter().map(|row| style::width(&row[column])).max().unwrap_or(0));
    let room = view.width.saturating_sub(widths.iter().sum::<usize>() + 6);
    let line = |(grade, [kind, student, score]): (&&Grade, [String; 3])| {
        let kind = paint(style::of_verdict(grade.verdict), pad(&kind, widths[0]));
        let start = format!("{kind}  {}  {score:>width$}", pad(&student, widths[1]), width = widths[2]);
        // Only the teacher can mend what leaves no score, so that is never cut short.
        match escape(grade.reason()) {
            reason if reason.is_empty() => start,
            reason if grade.score.is_none() => format!("{start}  {reason}"),
            reason => format!("{start}  {}", paint(DIM, clip(&reason, room))),
        }
    };
    grades.iter().zip(rows).map(line).collect()
}

fn moves(grading: &Grading) -> Vec<String> {
    let line = |(grade, last): (&Grade, Option<f64>)| {
        let (last, now) = (last.map_or("new".into(), points), grade.score.map(points).unwrap_or_default());
        format!("  {}: {last} → {now}", escape(&grade.student.label))
    };
    let lines: Vec<String> = grading.moved().into_iter().map(line).collect();
    headed(paint(BOLD, format!("{} moved:", count(lines.len(), "grade"))), lines)
}

fn headed(heading: String, lines: Vec<String>) -> Vec<String> {
    if lines.is_empty() { lines } else { [vec![heading], lines].concat() }
}

fn copies(grading: &Grading) -> Vec<String> {
    let mut lines = Vec::new();
    for exercise in &grading.exercises {
        let name = exercise.name.as_ref().map(|name| format!("{name}: ")).unwrap_or_default();
        let labels = |group: &[usize]| list(group.iter().map(|index| &grading.grades[*index].student.label));
        lines.extend(
            exercise.statistics.copies.iter().map(|group| format!("  {name}{}", escape(labels(group)))),
        );
    }
    headed(paint(BOLD, "the same apart from names, comments and layout:"), lines)
}

fn files(grading: &Grading, written: &[(&str, &str)]) -> Vec<String> {
    let path = |name: &str| escape(grading.folder().join(name).slashed());
    let width = written.iter().map(|(name, _)| style::width(&path(name))).max().unwrap_or(0);
    let refusal = grading.class.refusal.as_ref().filter(|_| !written.is_empty());
    let remedy = refusal.and_then(|refusal| refusal.cause.help.as_ref());
    written
        .iter()
        .map(|(name, purpose)| format!("{}  {purpose}", paint(ADVICE, pad(&path(name), width))))
        .chain(
            remedy.map(|remedy| paint(DOUBT, format!("no file for the LMS: {}", escape(remedy.to_string())))),
        )
        .collect()
}

fn summary(grading: &Grading, own: &[&Grade]) -> Vec<String> {
    let scores: Vec<f64> = own.iter().filter_map(|grade| grade.score).collect();
    let Shard { number: shard, of } = grading.shard;
    let mut line = if of > 1 { format!("shard {shard}/{of}: ") } else { String::new() };
    line += &format!("{} graded", count(scores.len(), "student"));
    if !scores.is_empty() {
        let mean = scores.iter().sum::<f64>() / scores.len() as f64;
        line += &format!(", mean {} of {}", points(mean), points(grading.max_score));
    }
    let mut lines = vec![format!(
        "{} ({} judged now, in {})",
        paint(BOLD, line),
        number(grading.judged),
        duration(grading.elapsed)
    )];
    let ungraded = grading.own().filter(|(index, _)| grading.is_ungraded(*index)).count();
    if ungraded > 0 {
        let ungraded = count(ungraded, "student");
        lines.push(paint(
            DOUBT,
            format!("{ungraded} with no grade, and no zero; mend the cause and run this again, or give a `score` with --adjust"),
        ));
    }
    lines
}
