//! What is shown of a failure: its run, the difference, and hints.

use super::failing_test::FailingTest;
use crate::case_input::CaseInput;
use crate::diff::{self, Excerpt};
use crate::judge::Judgement;
use crate::language::{Form, Source, read_code};
use crate::problem::{Case, Problem};
use crate::suite::JudgedCase;
use crate::text;
use crate::verdict::Verdict;

/// How much of a case's files is searched for pasted characters.
const HEAD: usize = 64 << 10;

#[derive(Debug)]
pub struct ShownFailure<'a> {
    pub case: &'a Case,
    pub input: CaseInput,
    pub judgement: Judgement,
    /// The test that failed, if the input holds many.
    pub failing_test: Option<FailingTest>,

    pub excerpt: Option<Excerpt>,
    pub hints: Vec<String>,
}

impl<'a> ShownFailure<'a> {
    pub fn new(
        problem: &Problem,
        source: &Source,
        JudgedCase { case: loaded, judgement }: JudgedCase<'a>,
    ) -> Option<Self> {
        let (case, input, answer) = (loaded.stored?, &loaded.input, &loaded.answer);
        let output = &judgement.run.stdout;
        let differing = judgement.differing(answer.as_ref());
        let files = [(Some(&case.input), Some(&input.stdin)), (case.answer.as_ref(), answer.as_ref())];
        // A flag cannot loosen a checker.
        let mut hints = (differing.filter(|_| problem.checking.compares()))
            .and_then(|(answer, output, difference)| diff::hints(answer, output, difference).ok())
            .unwrap_or_default();
        for (file, content) in files.into_iter().rev().filter_map(|(file, content)| file.zip(content)) {
            if let Some(place) = text::pasted(&content.head(HEAD).unwrap_or_default()) {
                hints.retain(|hint| *hint != diff::pasted_hint(&place));
                hints.insert(0, format!("in {}, {place}", file.name));
            }
        }
        hints.extend(judgement.hints.iter().cloned());
        let limits = &problem.limits;
        hints.extend(limits.assumed_hint(judgement.verdict).map(String::from));
        hints.extend(match judgement.verdict {
            Verdict::Ole if answer.as_ref().is_some_and(|answer| answer.len() > limits.output.0) => {
                Some("the answer itself is larger than that; raise it with --output-limit".into())
            }
            Verdict::Wa if case.options.is_unit_test => None,
            Verdict::Wa if output.is_empty() && problem.files.output.is_none() && opens_files(source) => Some(
                "it opens files; if the problem has named ones, state them under [files] in blockhouse.toml"
                    .into(),
            ),
            _ => None,
        });
        hints.extend(loaded.cleaning_hint().filter(|_| judgement.verdict == Verdict::Wa));
        let excerpt =
            differing.and_then(|(answer, output, difference)| diff::excerpt(answer, output, difference).ok());
        Some(Self { case, input: input.clone(), judgement, failing_test: None, excerpt, hints })
    }
}

fn opens_files(source: &Source) -> bool {
    let Form::Code { entry, .. } = &source.form else { return false };
    let code = read_code(entry);
    source.traits().syntax.opens_files.iter().chain(&[".out\"", ".out'"]).any(|word| code.contains(word))
}
