//! The prompts in an answer, found by watching the reference.
//!
//! A reference that prints each result before it reads on has waited after its results too. If those could be dropped,
//! any output would pass, so here a line needs more than a wait after it to be a prompt.

use std::collections::HashMap;

use super::output::whole;
use crate::diagnostic::{Context, Result};
use crate::diff::prompts::{self, AnswerPrompts, Prompt, is_marked, is_whole_line, wording};
use crate::judge::case::LoadedCase;
use crate::judge::judging::Judge;
use crate::problem::CaseFile;
use crate::toolchain::Program;

/// How many stored cases are consulted, and how much of each file.
const SAMPLES: (usize, usize) = (8, 64 << 10);
/// How many wordings are tested in one answer, and with how many other lines of input each.
const MOST_TESTS: (usize, usize) = (12, 6);
/// For how many inputs that are no stored case the result is kept.
const MOST_KEPT: usize = 2000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum BeforeWait {
    Prompt,
    Result,
    Either,
}

/// What a `text` is that the reference printed before a wait. `opening` is what it printed before it read anything.
///
/// | In this order | It is |
/// |---|---|
/// | It is the opening, or ends with a mark | A prompt |
/// | It is a whole line, and there is no opening | A result |
/// | It stays the same when the line of input before it changes | A prompt |
/// | The opening has no mark either, as in a menu whose choices lead to different prompts | Either |
/// | Otherwise | A result |
fn kind(
    text: &[u8],
    opening: Option<&[u8]>,
    is_constant: impl FnOnce() -> Result<bool>,
) -> Result<BeforeWait> {
    Ok(match opening {
        _ if opening == Some(text) || is_marked(text) => BeforeWait::Prompt,
        None if is_whole_line(text) => BeforeWait::Result,
        _ if is_constant()? => BeforeWait::Prompt,
        Some(opening) if !is_marked(opening) && is_whole_line(opening) == is_whole_line(text) => {
            BeforeWait::Either
        }
        _ => BeforeWait::Result,
    })
}

impl Judge {
    /// Names the program whose outputs are the answers, where that may not be the problem's reference.
    pub fn take_answers_from(&self, program: &Program) {
        self.prompts.reference.offer(Some(program.clone()));
    }

    pub(super) fn answer_prompts(
        &self,
        case: &LoadedCase,
        answer: &[u8],
        output: &[u8],
    ) -> Result<AnswerPrompts> {
        let name = case.stored.map(|stored| stored.name.clone());
        let key = (name, [case.input.hash().to("read a case")?, blake3::hash(answer)]);
        let mut all = self.prompts.known.lock();
        if all.len() > self.problem.cases.len() + MOST_KEPT {
            all.retain(|(name, _), _| name.is_some());
        }
        let known = all.entry(key).or_default().clone();
        drop(all);
        let watched = known.get_or_init(&self.interrupt, || self.reference_prompts(case, answer))?.clone()?;
        Ok(watched.unwrap_or_else(|| AnswerPrompts {
            certain: Vec::new(),
            possible: prompts::possible(answer, &self.samples()[1], output),
            are_guessed: true,
        }))
    }

    /// The prompts in the answer to `case`, if they are ignored and the reference shows them.
    pub fn prompts_of_reference(&self, case: &LoadedCase) -> Result<Option<AnswerPrompts>> {
        let is_needed =
            case.rule.ignore_prompts && !case.rule.mode.searches() && self.problem.checking.compares();
        let Some(answer) = case.answer.as_ref().filter(|_| is_needed) else { return Ok(None) };
        self.reference_prompts(case, &whole(answer)?)
    }

    /// `None` without a reference that can be watched and that prints this answer.
    fn reference_prompts(&self, case: &LoadedCase, answer: &[u8]) -> Result<Option<AnswerPrompts>> {
        let kept = case.stored.and_then(|stored| stored.options.answer_prompts.as_ref());
        if let Some(kept) = kept
            .filter(|it| it.possible.iter().chain(&it.certain).all(|span| answer.get(span.clone()).is_some()))
        {
            return Ok(Some(kept.clone()));
        }
        let reference = self.prompts.reference.get_or_init(&self.interrupt, || {
            let source = self.problem.reference.as_ref()?;
            self.with_spare_worker(|worker| self.build(worker, source)).ok()?.ok()
        })?;
        let Some(reference) = reference else { return Ok(None) };
        let case = case.with_limits(&self.reference_limits());
        let found = self.watch(reference, &case, false, |typed, printed, input| {
            let own = prompts::find(printed, input, &typed.waits);
            let held = prompts::carry_over(&own, printed, answer, case.rule).to("compare the output")?;
            let opening = own.iter().rfind(|it| it.given == 0).map(|it| printed[it.span.clone()].to_vec());
            Ok(held.map(|held| (held, opening)))
        })?;
        let Some((held, opening)) = found else { return Ok(None) };
        let (input, mut tested, mut known) =
            (whole(&case.input.stdin)?, HashMap::new(), AnswerPrompts::default());
        for prompt in &held {
            let text = &answer[prompt.span.clone()];
            let is_constant = || {
                let key = wording(text);
                if !tested.contains_key(&key) && tested.len() < MOST_TESTS.0 {
                    let lines = self.other_lines(&input, prompt, &held, answer);
                    tested.insert(
                        key.clone(),
                        self.is_constant(reference, &case, (&input, prompt), text, lines)?,
                    );
                }
                Ok(tested.get(&key) == Some(&true))
            };
            let kind = if prompt.given == 0 {
                BeforeWait::Prompt
            } else {
                kind(text, opening.as_deref(), is_constant)?
            };
            known.certain.extend((kind == BeforeWait::Prompt).then(|| prompt.span.clone()));
            known.possible.extend((kind != BeforeWait::Result).then(|| prompt.span.clone()));
        }
        Ok(Some(known))
    }

    /// Whether the reference prints `text` again with each of `lines` in place of the input's line before `prompt`.
    fn is_constant(
        &self,
        reference: &Program,
        case: &LoadedCase,
        (input, prompt): (&[u8], &Prompt),
        text: &[u8],
        lines: Vec<Vec<u8>>,
    ) -> Result<bool> {
        let start = line_before(input, prompt).0;
        for line in lines {
            let case = case.with_stdin([&input[..start], &line].concat().into());
            let is_repeated = self.watch(reference, &case, true, |typed, printed, input| {
                // One that ends before it reads on says nothing: the line may be invalid, or the last.
                let reads_on = typed.waits.last().is_some_and(|wait| wait.given == input.len());
                let mut later =
                    prompts::find(printed, input, &typed.waits).into_iter().filter(|it| it.given > start);
                let is_same = later.any(|it| printed[it.span].trim_ascii() == text.trim_ascii());
                Ok((is_same || !reads_on).then_some(()))
            })?;
            if is_repeated.is_none() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Lines of the same form as the one before `prompt`, those first that are likeliest to get another result.
    fn other_lines(&self, input: &[u8], prompt: &Prompt, all: &[Prompt], answer: &[u8]) -> Vec<Vec<u8>> {
        let (start, own) = line_before(input, prompt);
        let next = |byte: &u8| match byte {
            b'9' => b'1',
            b'0'..=b'8' | b'a'..=b'y' | b'A'..=b'Y' => byte + 1,
            _ => *byte,
        };
        let shifted: Vec<u8> = own.iter().map(next).collect();
        let number = memchr::memchr_iter(b'\n', &input[..start]).count();
        let differing =
            all.iter().filter(|it| it.given > 0 && answer[it.span.clone()] != answer[prompt.span.clone()]);
        let stored =
            self.samples()[0].iter().filter_map(|it| it.split_inclusive(|byte| *byte == b'\n').nth(number));
        let form = |line: &[u8]| {
            let words = line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
            Vec::from_iter(words.map(|word| (word.iter().any(u8::is_ascii_digit), word.contains(&b'.'))))
        };
        let mut lines: Vec<Vec<u8>> = Vec::new();
        let candidates =
            differing.map(|it| line_before(input, it).1).take(2).chain([&shifted[..]]).chain(stored);
        for line in candidates.filter(|line| *line != own && form(line) == form(own)) {
            if lines.len() < MOST_TESTS.1 && !lines.iter().any(|other| other == line) {
                lines.push(line.to_vec());
            }
        }
        lines
    }

    fn samples(&self) -> &[Vec<Vec<u8>>; 2] {
        self.prompts.samples.get_or_init(|| {
            let head = |file: &CaseFile| file.load_with_original().ok()?.0.head(SAMPLES.1).ok();
            let cases = || self.problem.cases.iter().take(SAMPLES.0);
            [
                cases().filter_map(|case| head(&case.input)).collect(),
                cases().filter_map(|case| head(case.answer.as_ref()?)).collect(),
            ]
        })
    }
}

/// The line of `input` that was being given before `prompt`, and where it starts.
fn line_before<'i>(input: &'i [u8], prompt: &Prompt) -> (usize, &'i [u8]) {
    let start = memchr::memrchr(b'\n', &input[..prompt.given - 1]).map_or(0, |end| end + 1);
    (start, input[start..].split_inclusive(|byte| *byte == b'\n').next().unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_of_the_reference_is_a_prompt_only_with_more_evidence_than_a_wait() {
        let table = [
            ("Next? ", None, false, BeforeWait::Prompt),
            ("yes\n", None, true, BeforeWait::Result),
            ("A number\n", Some("A number\n"), false, BeforeWait::Prompt),
            ("Another\n", Some("A number\n"), true, BeforeWait::Prompt),
            ("Another\n", Some("A number\n"), false, BeforeWait::Either),
            ("yes\n", Some("Numbers: "), false, BeforeWait::Result),
            ("yes ", None, false, BeforeWait::Result),
        ];
        for (text, opening, is_constant, wanted) in table {
            let found = kind(text.as_bytes(), opening.map(str::as_bytes), || Ok(is_constant)).unwrap();
            assert_eq!(found, wanted, "{text:?} after {opening:?}");
        }
    }
}
