//! When two students have made the same mistake.

use crate::grade::{CaseInfo, Record, RemarkKind};
use crate::toolchain::remarks;
use crate::verdict::Verdict;

use super::wording::differs_only_in_blanks;

pub struct StudentMistake<'a> {
    /// Equal for the same mistake in one exercise.
    pub signature: blake3::Hash,
    /// `wrong on 3 cases`.
    pub title: String,
    pub message: String,
    /// The case with the shortest input that shows it, and the output. `None` where the fault is in no output.
    pub example: Option<(&'a CaseInfo, String)>,
    pub hints: Vec<String>,
}

impl<'a> StudentMistake<'a> {
    pub fn of(record: &Record, cases: &'a [CaseInfo]) -> Option<Self> {
        if record.grade.verdict == Verdict::Ce && record.grade.language.is_some() {
            let message = first_error(record).map_or_else(|| record.grade.message.clone(), general);
            let (signature, title) = (blake3::hash(message.as_bytes()), "the same compile error".into());
            return Some(Self { signature, title, message, example: None, hints: Vec::new() });
        }
        let wrong = cases.iter().zip(&record.cases).filter(|(_, result)| result.verdict == Verdict::Wa);
        let wrong: Vec<_> =
            wrong.filter_map(|(case, result)| Some((case, result, result.evidence.as_ref()?))).collect();
        let (case, result, evidence) = wrong.iter().min_by_key(|(case, ..)| case.input.len())?;
        let (mut signature, mut title) = (blake3::Hasher::new(), String::from("only spacing is wrong"));
        if !case.is_unit_test
            && wrong.iter().all(|(case, _, evidence)| {
                evidence.wanted.is_none() && differs_only_in_blanks(&case.answer, &evidence.output)
            })
        {
            // On which cases and lines a stray newline shows depends on the rest of the program.
            let blank = |letter: Option<char>| letter.filter(|it| it.is_whitespace()).map_or(0, u32::from);
            let [expected, got] =
                [&case.answer, &evidence.output].map(|text| text.chars().map(Some).chain([None]));
            let (expected, got) =
                expected.zip(got).find(|(expected, got)| expected != got).unwrap_or_default();
            signature.update(&blank(expected).to_le_bytes()).update(&blank(got).to_le_bytes());
        } else {
            title = format!("wrong on {}", crate::units::count(wrong.len(), "case"));
            for (case, result, evidence) in &wrong {
                // Where all of the output is at hand, its spacing is a second mistake and makes no other group.
                let tokens = evidence.output.split_whitespace().collect::<Vec<_>>().join(" ");
                let output = if evidence.has_whole_output() { &tokens } else { &evidence.output_digest };
                let output =
                    if case.is_unit_test || evidence.wanted.is_some() { &result.message } else { output };
                signature.update(case.name.as_bytes()).update(b"\0").update(output.as_bytes()).update(b"\0");
            }
        }
        Some(Self {
            signature: signature.finalize(),
            title,
            message: format!("{}: {}", case.name, result.message),
            example: (!case.is_unit_test && evidence.wanted.is_none())
                .then(|| (*case, evidence.output.clone())),
            hints: evidence.hints.clone(),
        })
    }
}

/// In the compiler's or the linker's own words, if they can be told from the rest of its log.
fn first_error(record: &Record) -> Option<&str> {
    let placed = record.remarks.iter().find(|remark| remark.kind == RemarkKind::Error);
    let unlinked = || record.build_log.lines().find_map(|line| line.get(line.find("undefined reference")?..));
    let unplaced = || remarks(&record.build_log).into_iter().find(|it| it.is_error).map(|it| it.cause);
    placed.map(|remark| remark.text.as_str()).or_else(unlinked).or_else(unplaced)
}

/// A compiler's error without the student's own names, and what happens to follow it.
fn general(error: &str) -> String {
    let error = [" before ", " (first use", "; did you mean"]
        .iter()
        .fold(error, |error, tail| error.split_once(tail).map_or(error, |(head, _)| head));
    let parts = error.split(['\'', '`', '‘', '’']).enumerate().map(|(index, part)| match index % 2 {
        0 => part.to_owned(),
        _ if part.contains(char::is_alphanumeric) && !error.starts_with("undefined") => "`…`".into(),
        _ => format!("`{part}`"),
    });
    parts.collect()
}
