//! What is shown of a failure: a bounded part of the input, the difference, stderr, and hints.

use super::failing_test::FailingTest;
use crate::content::Content;
use crate::diff::{self, Excerpt};
use crate::judge::Transcript;
use crate::language::{Form, Source, read_code};
use crate::problem::{Case, Problem};
use crate::suite::JudgedCase;
use crate::text;
use crate::units::Bytes;
use crate::verdict::Verdict;

const SAMPLE: usize = 64 << 10;

/// The start of a text.
#[derive(Debug, Clone, Default)]
pub struct Sample {
    pub head: Vec<u8>,
    pub size: Bytes,
}

impl Sample {
    pub fn of(content: &Content) -> Self {
        Self { head: content.head(SAMPLE).unwrap_or_default(), size: Bytes(content.len()) }
    }
}

#[derive(Debug)]
pub struct Evidence<'a> {
    pub case: &'a Case,
    pub verdict: Verdict,
    pub message: String,
    pub input: Sample,
    /// The test that failed, if the input holds many.
    pub failing_test: Option<FailingTest>,
    pub output: Sample,
    pub excerpt: Option<Excerpt>,
    pub stderr: Vec<u8>,
    /// What the checker or the interactor said.
    pub remarks: String,
    pub transcript: Option<Transcript>,
    pub hints: Vec<String>,
}

impl<'a> Evidence<'a> {
    pub(super) fn new(
        problem: &Problem,
        source: &Source,
        JudgedCase { case: loaded, judgement }: &JudgedCase<'a>,
    ) -> Option<Self> {
        let (case, input, answer) = (loaded.stored?, &loaded.input, &loaded.answer);
        let output = &judgement.run.stdout;
        let differing = answer.as_ref().zip(judgement.difference.as_ref());
        let files = [(Some(&case.input), Some(input)), (case.answer.as_ref(), answer.as_ref())];
        // A flag cannot loosen a checker.
        let mut hints = (differing.filter(|_| problem.checking.compares()))
            .and_then(|(answer, difference)| diff::hints(answer, output, difference).ok())
            .unwrap_or_default();
        for (file, content) in files.into_iter().rev().filter_map(|(file, content)| file.zip(content)) {
            if let Some(place) = text::pasted(&Sample::of(content).head) {
                hints.retain(|hint| !hint.ends_with(&place));
                hints.insert(0, format!("in {}, {place}", file.name));
            }
        }
        hints.extend(judgement.hints.iter().cloned());
        let limits = &problem.limits;
        hints.extend(match judgement.verdict {
            Verdict::Tle if limits.time_assumed => {
                Some("that time limit is assumed; state the problem's with -t".into())
            }
            Verdict::Mle if limits.memory_assumed => {
                Some("that memory limit is assumed; state the problem's with -m".into())
            }
            Verdict::Ole if answer.as_ref().is_some_and(|answer| answer.len() > limits.output.0) => {
                Some("the answer itself is larger than that; raise it with --output-limit".into())
            }
            Verdict::Wa if output.is_empty() && problem.files.output.is_none() && opens_files(source) => Some(
                "it opens files; if the problem has named ones, state them under [files] in blockhouse.toml"
                    .into(),
            ),
            _ => None,
        });
        hints.extend(loaded.cleaning_hint().filter(|_| judgement.verdict == Verdict::Wa));
        Some(Self {
            case,
            verdict: judgement.verdict,
            message: judgement.message.clone(),
            input: Sample::of(input),
            failing_test: None,
            output: Sample::of(output),
            excerpt: differing
                .and_then(|(answer, difference)| diff::excerpt(answer, output, difference).ok()),
            stderr: judgement.run.stderr.clone(),
            remarks: judgement.remarks.clone(),
            transcript: judgement.transcript.clone(),
            hints,
        })
    }
}

fn opens_files(source: &Source) -> bool {
    let Form::Code { entry, .. } = &source.form else { return false };
    let code = read_code(entry);
    source.traits().syntax.opens_files.iter().chain(&[".out\"", ".out'"]).any(|word| code.contains(word))
}
