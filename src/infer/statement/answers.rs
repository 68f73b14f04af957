//! What the answer to a valid input looks like. A right program may print anything on an invalid one, so an answer
//! of another look is a sign of an input that breaks an unread rule.

use super::formula;
use super::grammar::{Sentence, sentences};
use super::page::block::TextBlock;
use super::page::sections::{Sample, Sections};
use super::page::wording::Wording;
use super::pattern::re;

/// What programs print for a value that they never set.
const PLACEHOLDERS: [&str; 8] = ["-1", "inf", "-inf", "infinity", "-infinity", "nan", "none", "null"];
/// What they print as a line when they find no solution.
const REFUSALS: [&str; 9] =
    ["-1", "no", "impossible", "no solution", "no answer", "not found", "fail", "error", "nie"];

/// A bound from here up that is on no number of the input is likely to be on the answer.
const LEAST_IMPLIED_BOUND: i128 = 1_000_000_000;

#[derive(Debug, Clone, Default)]
pub struct AnswerForm {
    /// On the size of every integer.
    bound: Option<u128>,
    is_never_empty: bool,
    /// Those of the `PLACEHOLDERS` that the statement gives no reason for.
    unmentioned: Vec<&'static str>,
    /// Those of the `REFUSALS` that it gives no reason for, if an unread rule promises a solution.
    refusals: Vec<&'static str>,
}

impl AnswerForm {
    /// `unread` are the statement's constraints that the spec does not honour.
    pub(super) fn new(sections: &Sections, samples: &[Sample], unread: &[String]) -> Self {
        let Sections { story, constraints, input, output, remarks, .. } = sections;
        let parts = [story, constraints, input, output, remarks];
        let answers = || samples.iter().filter_map(|sample| sample.answer.as_deref());
        let prose = parts.into_iter().flatten().map(TextBlock::text).collect::<Vec<_>>().join(" ");
        let inputs = samples.iter().map(|sample| sample.input.as_str());
        let all = [prose.as_str()].into_iter().chain(inputs).chain(answers()).collect::<Vec<_>>().join(" ");
        // The story may say what to print too, and then it quotes that.
        let quoted = story
            .iter()
            .flat_map(|block| re!(r#"[`"“][^`"”]{1,20}[`"”]|[ $][-−]1\b"#).find_iter(block.text()));
        let on_output =
            output.iter().map(TextBlock::text).chain(answers()).chain(quoted.map(|it| it.as_str()));
        let on_output = on_output.collect::<Vec<_>>().join(" ");
        let cues = Wording::of(&prose).find("page_answer_cue");
        let says = |head| cues.iter().any(|cue| cue.head() == head);
        let mut promises = parts.map(|part| sentences(part)).concat();
        promises.retain(|sentence| unread.contains(&sentence.shown));
        let is_solvable = promises.iter().any(|sentence| Wording::of(&sentence.shown).has("page_solvable"));
        let is_placeholder = |word: &&str| !(mentions(&all, word) || *word == "-1" && says("negative"));
        Self {
            bound: promises.iter().filter_map(bound).max(),
            is_never_empty: answers().all(|answer| !answer.trim().is_empty()) && !says("empty"),
            unmentioned: PLACEHOLDERS.into_iter().filter(is_placeholder).collect(),
            refusals: REFUSALS
                .into_iter()
                .filter(|word| is_solvable && !mentions(&on_output, word))
                .collect(),
        }
    }

    /// What is implausible about `answer`, if anything is, in words that follow "prints".
    pub fn implausible_answer(&self, answer: &str) -> Option<String> {
        if self.is_never_empty && answer.trim().is_empty() {
            return Some("nothing".into());
        }
        let mut lines = answer.lines().map(|line| line.trim().trim_end_matches(['.', '!']));
        if let Some(line) = lines.find(|line| self.refusals.iter().any(|it| it.eq_ignore_ascii_case(line))) {
            return Some(format!("`{line}`, though the statement promises a solution,"));
        }
        answer.split_whitespace().find_map(|token| {
            let digits = token.strip_prefix('-').unwrap_or(token);
            let exceeds = |bound: &u128| {
                re!("^[0-9]+$").is_match(digits) && !digits.parse().is_ok_and(|value: u128| value <= *bound)
            };
            match self.unmentioned.iter().find(|word| word.eq_ignore_ascii_case(token)) {
                Some(_) => Some(format!("`{token}`, which the statement never mentions,")),
                None => {
                    self.bound.filter(exceeds).map(|bound| format!("a number past the statement's {bound}"))
                }
            }
        })
    }
}

/// Whether `text` has `word`. Any negative number stands for -1.
fn mentions(text: &str, word: &str) -> bool {
    if word == "-1" {
        return re!(r#"(?:^|[ \n$`"“«'(,<≤={\x{2e80}-\x{ffff}])[-−] ?[0-9]"#)
            .is_match(&text.replace(" - ", " "));
    }
    let words = text.to_lowercase().replace(|letter: char| !letter.is_ascii_alphabetic(), " ");
    format!(" {words} ").contains(&format!(" {} ", word.trim_start_matches('-')))
}

/// The bound that `sentence` puts on the answer, if it does.
fn bound(sentence: &Sentence) -> Option<u128> {
    let found = sentence.parse("page_answer_bound")?;
    let says = |head| found.iter().any(|part| part.head() == head);
    let limit = formula::term(found.iter().find_map(|part| part.leaf())?)?.number()?;
    if says("bits") {
        return [32, 64].contains(&limit).then(|| (1 << (limit - i128::from(!says("unsigned")))) - 1);
    }
    let is_on_answer = says("answer") || limit >= LEAST_IMPLIED_BOUND;
    is_on_answer.then(|| (limit - i128::from(says("strict"))).try_into().ok())?
}
