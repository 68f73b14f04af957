//! Gradescope's `results.json` for one submission.

use std::path::Path;

use serde::Serialize;

use super::wording::{
    advice, answer_title, block, diff_lines, diff_title, group_line, line, outcome, output_title, outputs,
    policy_lines, sentence,
};
use crate::diagnostic::{Context, Result};
use crate::grade::{CaseFeedback, ExerciseFeedback, FailureDetail, Grading, RemarkKind, StudentFeedback};
use crate::units::points;
use crate::verdict::Verdict;
use crate::writing::write_atomically;

/// With neither a score nor tests, Gradescope reports a failure of the autograder instead of a zero.
#[derive(Serialize)]
struct Results {
    output: String,
    output_format: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    stdout_visibility: &'static str,
    test_name_format: &'static str,
    test_output_format: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    tests: Option<Vec<TestResult>>,
    visibility: &'static str,
}

#[derive(Serialize)]
struct TestResult {
    name: String,
    output: String,
    status: &'static str,
}

pub fn write(grading: &Grading, path: &Path) -> Result<()> {
    let results = results(&StudentFeedback::of(grading.records(0)?, 0, grading));
    let text = serde_json::to_string_pretty(&results).to_path("write", path)? + "\n";
    path.parent().map_or(Ok(()), std::fs::create_dir_all).to_path("write", path)?;
    write_atomically(path, text.as_bytes())
}

/// Hidden cases are listed as visible tests with only a verdict: a hidden test would hide the total too.
fn results(student: &StudentFeedback) -> Results {
    let mut output: Vec<String> = student.exercises.iter().flat_map(paragraphs).collect();
    let policy = policy_lines(&student.marks, |index| student.exercises[index].name.as_deref());
    output.extend(policy.iter().chain(&student.notes).map(|note| sentence(note)));
    let tests =
        student.exercises.iter().flat_map(|it| it.cases.iter().map(|case| test(it.name.as_deref(), case)));
    Results {
        output: output.join("\n\n"),
        output_format: "text",
        score: student.score,
        stdout_visibility: "hidden",
        test_name_format: "text",
        test_output_format: "text",
        tests: student.score.map(|_| tests.collect()),
        visibility: "visible",
    }
}

fn paragraphs(feedback: &ExerciseFeedback) -> Vec<String> {
    let score = feedback.score.map(|it| format!(": {} of {}", points(it), points(feedback.max_score)));
    let mut output =
        Vec::from_iter(feedback.name.as_ref().map(|name| name.clone() + &score.unwrap_or_default()));
    output.push(sentence(&feedback.summary));
    output.extend(feedback.groups.iter().map(group_line).reduce(|lines, line| format!("{lines}\n{line}")));
    output.extend(advice(feedback).into_iter().map(String::from));
    output.extend((!feedback.build_log.is_empty()).then(|| block(&feedback.build_log)));
    let remarks =
        feedback.remarks.iter().filter(|it| feedback.build_log.is_empty() && it.kind != RemarkKind::Error);
    output.extend(
        remarks.map(|remark| line(&format!("{}, line {}: {}", remark.file, remark.line, remark.text))),
    );
    output.extend(feedback.counterexample.as_ref().map(|(_, found)| {
        let start = "A small input that your program gets wrong, which does not count towards your score.";
        format!("{start}\n{}", failure(found))
    }));
    output
}

fn test(exercise: Option<&str>, case: &CaseFeedback) -> TestResult {
    let mut output = vec![sentence(outcome(&case.verdict))];
    output.extend((!case.team_message.is_empty()).then(|| block(&case.team_message)));
    output.extend(case.detail.as_ref().map(failure));
    let status = if case.verdict == Verdict::Ac { "passed" } else { "failed" };
    let name = exercise.map_or(case.name.clone(), |exercise| format!("{exercise}/{}", case.name));
    TestResult { name: line(&name), output: output.join("\n"), status }
}

fn failure(detail @ FailureDetail { message, input, answer, evidence, .. }: &FailureDetail) -> String {
    let (answer, output) = outputs(answer.as_deref().unwrap_or_default(), &evidence.output);
    let diff: String = diff_lines(evidence).into_iter().map(|(_, row)| row + "\n").collect();
    let panes = [
        ("Input", input.as_deref().unwrap_or_default()),
        (&answer_title(detail), &answer),
        (&output_title(evidence), &output),
        ("The conversation", &evidence.transcript),
        (diff_title(evidence), &diff),
        ("Your program's error output", &evidence.stderr),
    ];
    let mut parts = vec![sentence(message)];
    let shown = panes.into_iter().filter(|(_, text)| !text.is_empty());
    parts.extend(shown.map(|(title, text)| format!("{title}:\n{}", block(text))));
    parts.extend(evidence.hints.iter().map(|hint| format!("Hint. {}", sentence(hint))));
    parts.join("\n\n")
}
