//! The words and figures that the reports on a class share.

use crate::diff::Row;
use crate::grade::{ExerciseFeedback, FailureDetail, Grading, Lateness, Marks, RunExcerpt, Status};
use crate::problem::Score;
use crate::text;
use crate::units::{count, points};
use crate::verdict::Verdict;

pub fn line(text: &str) -> String {
    text::escape(text)
}

/// Several lines, with every control code but the line break and the tab escaped.
pub fn block(text: &str) -> String {
    let lines = text.trim_end_matches('\n').split('\n');
    let lines = lines.map(|line| line.split('\t').map(text::escape).collect::<Vec<_>>().join("\t"));
    let block = lines.collect::<Vec<_>>().join("\n");
    // HTML drops a line break that opens a `pre`.
    if block.starts_with('\n') { format!(" {block}") } else { block }
}

/// A message with a capital, unless it opens with something like a file's name.
pub fn sentence(message: &str) -> String {
    let mut message = text::escape(message);
    let first_word = message.split(' ').next().unwrap_or_default().trim_end_matches([':', ',']);
    if !first_word.is_empty() && first_word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        message[..1].make_ascii_uppercase();
    }
    message
}

/// The pieces of a sentence, of which every second one stood in backticks.
pub fn spans(message: &str) -> Vec<String> {
    sentence(message).split('`').map(String::from).collect()
}

/// What a program did, in the words of a class and not of a contest.
pub fn outcome(verdict: &Verdict) -> &'static str {
    match verdict {
        Verdict::Ac => "passed",
        Verdict::Wa => "wrong output",
        Verdict::Tle => "too slow",
        Verdict::Mle => "too much memory",
        Verdict::Ole => "too much output",
        Verdict::Re => "crashed",
        Verdict::Ce => "does not compile",
        Verdict::Je | Verdict::Skip | Verdict::Unknown => "not graded",
    }
}

/// Its class in the style sheet.
pub fn tone(verdict: &Verdict) -> &'static str {
    match verdict {
        Verdict::Ac => "good",
        Verdict::Wa | Verdict::Ole => "bad",
        Verdict::Tle => "slow",
        Verdict::Re | Verdict::Mle => "crash",
        Verdict::Ce => "info",
        Verdict::Je | Verdict::Skip | Verdict::Unknown => "",
    }
}

/// `small: 0 of 30`.
pub fn group_line(group: &Score) -> String {
    let most = group.most.map(|most| format!(" of {}", points(most))).unwrap_or_default();
    let blocked =
        group.blocked_by.as_ref().map(|other| format!(" ({other} must pass first)")).unwrap_or_default();
    text::escape(format!("{}: {}{most}{blocked}", group.name, points(group.points)))
}

pub fn answer_title(detail: &FailureDetail) -> String {
    match (&detail.evidence.wanted, detail.is_sought) {
        (Some(file), true) => format!("Expected somewhere in {}", text::escape(&file.name)),
        (Some(file), false) => format!("Expected {}", text::escape(&file.name)),
        (None, true) => "Expected somewhere in the output".into(),
        (None, false) => "Expected output".into(),
    }
}

pub fn output_title(evidence: &RunExcerpt) -> String {
    format!("Your {}", text::escape(evidence.wanted.as_ref().map_or("output", |file| &file.name)))
}

pub fn diff_title(evidence: &RunExcerpt) -> &'static str {
    match evidence.diff.iter().any(|row| matches!(row, Row::Answer { .. } | Row::Output { .. })) {
        true => "Where they first differ",
        false => "What was not found",
    }
}

/// Each row of the diff, with the side that it comes from.
pub fn diff_lines(evidence: &RunExcerpt) -> Vec<(&'static str, String)> {
    let row = |row: &Row| match row {
        Row::Same { line, text } => ("same", format!("{:8} {line:>4} │ {text}", "")),
        Row::Answer { line, text } => ("expected", format!("expected {line:>4} │ {text}")),
        Row::Output { line, text } => ("yours", format!("yours    {line:>4} │ {text}")),
        Row::Gap(text) => ("same", format!("{:13} ┆ ({text})", "")),
    };
    let mut lines: Vec<_> = evidence.diff.iter().map(row).collect();
    // A side that has no such line gets a row too, which says so.
    let first = |side: &str| lines.iter().position(|(own, _)| *own == side);
    match (first("expected"), first("yours")) {
        (Some(at), None) => lines.insert(at + 1, ("yours", format!("{:13} │ (no such line)", "yours"))),
        (None, Some(at)) => lines.insert(at, ("expected", format!("{:13} │ (no such line)", "expected"))),
        _ => {}
    }
    lines
}

/// Whether two texts look alike, with any blanks and line breaks taken out.
pub fn differs_only_in_blanks(answer: &str, output: &str) -> bool {
    let visible = |text: &'_ str| text.split_whitespace().collect::<String>();
    answer != output && visible(answer) == visible(output)
}

/// An answer and an output, with a sign for each blank if those are all that differs.
pub fn outputs(answer: &str, output: &str) -> (String, String) {
    let sign = |letter: char| match letter {
        ' ' => "·".into(),
        '\t' => "→".into(),
        '\n' => "↵\n".into(),
        _ if letter.is_whitespace() => letter.escape_default().to_string(),
        _ => letter.to_string(),
    };
    let is_marked = differs_only_in_blanks(answer, output);
    let shown = |text: &str| if is_marked { text.chars().map(sign).collect() } else { text.to_owned() };
    (shown(answer), shown(output))
}

/// What lateness and the teacher have done to a grade. `name` gives an exercise's.
pub fn policy_lines<'a>(marks: &Marks, name: impl Fn(usize) -> Option<&'a str>) -> Vec<String> {
    let mut lines = Vec::new();
    if marks.penalty > 0.0 {
        let late = match marks.lateness {
            Some(Lateness::Days(days)) => format!("{} late", count(days, "day")),
            _ => "late".into(),
        };
        lines.push(format!("{late}: {} taken off", count(points(marks.penalty), "point")));
    }
    for (exercise, row) in &marks.adjustments {
        let changes = [
            row.is_excused.then(|| "excused".into()),
            row.due.map(|due| format!("extension until {due}")),
            (row.days_late == Some(0)).then(|| "counted as on time".into()),
            row.score.map(|score| format!("score set to {}", points(score))),
            (row.add > 0.0).then(|| format!("{} added", count(points(row.add), "point"))),
            (row.add < 0.0).then(|| format!("{} taken off", count(points(-row.add), "point"))),
            (!row.comment.is_empty()).then(|| row.comment.split_whitespace().collect::<Vec<_>>().join(" ")),
        ];
        let prefix = exercise.and_then(&name).map(|name| format!("{name}: ")).unwrap_or_default();
        lines.extend(changes.into_iter().flatten().map(|change| format!("{prefix}{change}")));
    }
    lines
}

/// The other students with the same program, each with the exercise if there are several.
pub fn same_as(grading: &Grading, marks: &Marks) -> Vec<String> {
    let other = |(student, exercise): &(usize, usize)| {
        let label = &grading.grades[*student].student.label;
        grading.exercises[*exercise].name.as_ref().map_or(label.clone(), |name| format!("{label} ({name})"))
    };
    marks.same_as.iter().map(other).collect()
}

/// What a beginner should do next: a paragraph for each kind of failure that they have.
pub fn advice(feedback: &ExerciseFeedback) -> Vec<&'static str> {
    match feedback.status {
        Status::Pending | Status::Incomplete | Status::Excused => return Vec::new(),
        Status::Missing => return vec!["If you did hand something in, tell your teacher."],
        Status::NoProgram if feedback.verdict == Verdict::Je => {
            return vec![
                "This is not a zero. Tell your teacher which file is meant, and name it as the task says.",
            ];
        }
        Status::NoProgram => {
            return vec![
                "Hand in the source code of one program, in the language and form that the task asks for.",
            ];
        }
        Status::Refused => {
            return vec!["Hand in only your source files, without links, data or build output."];
        }
        Status::Judged if feedback.is_partial => {
            return vec!["Every output was valid, but some earned only part of their points."];
        }
        Status::Judged => {}
    }
    let mut verdicts = vec![feedback.verdict];
    for case in feedback.cases.iter().filter(|case| case.verdict.blames_program()) {
        if !verdicts.contains(&case.verdict) {
            verdicts.push(case.verdict);
        }
    }
    let mut advice: Vec<_> = verdicts.into_iter().map(remedy).collect();
    if feedback.cases.iter().any(|case| case.verdict.blames_program() && case.detail.is_none()) {
        advice.push(
            "Hidden cases are not shown. Read the task again for what your own tests miss: \
             the smallest input, the largest, repeated values.",
        );
    }
    advice
}

fn remedy(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Ac => "Well done: your program gave the right output every time.",
        Verdict::Wa => {
            "Your program finished, but its result is not what was expected. \
             Run it on an input that it fails, work out the answer by hand, and find where your program goes astray."
        }
        Verdict::Tle => {
            "Your program took too long, and was stopped. Look for a loop that \
             never ends, a wait for input that never comes, or a method that is too slow for the largest input."
        }
        Verdict::Mle => {
            "Your program used too much memory. Look for a list that grows \
             without end, a very large array, or recursion that never stops."
        }
        Verdict::Ole => {
            "Your program printed far too much. \
             Look for a print inside a loop that never ends."
        }
        Verdict::Re => {
            "Your program crashed, or told the system that it had failed. Look for an index out of range, a \
             division by zero, or input that is read in another form than it is given. If its output was right, \
             see that it ends normally, with the exit status 0 unless the task asks for another."
        }
        Verdict::Ce => {
            "Your program could not be built, or uses what the task forbids, so it was not run. Fix the first error, at the line that it \
             names, and build again: later errors often follow from the first."
        }
        Verdict::Je | Verdict::Skip | Verdict::Unknown => {
            "This is not a zero. Your teacher needs to grade it again."
        }
    }
}
