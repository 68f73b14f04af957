//! What the answer to a valid input looks like. A right program may print anything on an invalid one, so an answer
//! of another look is a sign of an input that breaks an unread rule.

use super::sentence::Sentence;
use crate::infer::statement::formula;
use crate::infer::statement::page::sections::Sample;
use crate::infer::statement::pattern::{groups, re};

/// What programs print for a value that they never set.
const PLACEHOLDERS: [&str; 8] = ["-1", "inf", "-inf", "infinity", "-infinity", "nan", "none", "null"];

/// A bound from here up that is on no number of the input is likely to be on the answer.
const LEAST_IMPLIED_BOUND: i128 = 1_000_000_000;

#[derive(Debug, Clone, Default)]
pub struct AnswerForm {
    /// On the size of every integer.
    bound: Option<u128>,
    is_never_empty: bool,
    /// Those of the `PLACEHOLDERS` that the statement gives no reason for.
    unmentioned: Vec<&'static str>,
}

impl AnswerForm {
    /// `sentences` are all of a statement's, and `unread` its constraints that the spec does not honour.
    pub(in crate::infer::statement) fn new(
        sentences: &[Sentence],
        samples: &[Sample],
        unread: &[String],
    ) -> Self {
        let answers = || samples.iter().filter_map(|sample| sample.answer.as_deref());
        let texts = sentences.iter().map(|sentence| sentence.text.as_str());
        let all = texts.chain(samples.iter().map(|sample| sample.input.as_str())).chain(answers());
        let all = all.collect::<Vec<_>>().join(" ").to_lowercase();
        let has_negatives = re!(r"(?:^|[ \n⟦‹(,<≤=])-[0-9]|negative|minus|subtract")
            .is_match(&all.replace("non-negative", ""));
        let is_unmentioned = |word: &&str| match *word {
            "-1" => !has_negatives,
            _ => !all
                .split(|letter: char| !letter.is_ascii_alphabetic())
                .any(|own| own == word.trim_start_matches('-')),
        };
        let promises = sentences.iter().filter(|sentence| unread.contains(&sentence.shown));
        Self {
            bound: promises.filter_map(|sentence| bound(&sentence.text)).max(),
            is_never_empty: answers().all(|answer| !answer.trim().is_empty())
                && !re!(r"(?:empty|blank) line|(?:print|output) nothing|possibly empty").is_match(&all),
            unmentioned: PLACEHOLDERS.into_iter().filter(is_unmentioned).collect(),
        }
    }

    /// What is implausible about `answer`, if anything is, in words that follow "prints".
    pub fn implausible_answer(&self, answer: &str) -> Option<String> {
        if self.is_never_empty && answer.trim().is_empty() {
            return Some("nothing".into());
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

/// The bound that `text` puts on the answer, if it does.
fn bound(text: &str) -> Option<u128> {
    if let Some(found) = groups(re!(r"\b(?:fits?|represent\w*)\b.*\b(32|64)⟧?[- ]bit"), text) {
        let is_signed = !text.contains("unsigned");
        return Some((1 << (found[1].parse::<u32>().ok()? - u32::from(is_signed))) - 1);
    }
    let at_most = re!(
        r"\b(?:at most|(less than)|(?:not|no|never) (?:be )?(?:greater|more|larger) than|(?:not|never) exceed(?:s|ing)?)(?: (or equal to))? #$"
    );
    let found = groups(at_most, text)?;
    let limit = formula::term(&found[3])?.number()?;
    let is_strict = !found[1].is_empty() && found[2].is_empty();
    let is_on_answer = re!(r"^(?:[^⟦]* )?(?:answers?|output) (?:is|are|will|does|do)\b").is_match(text)
        || limit >= LEAST_IMPLIED_BOUND && !re!(r"^⟦|\b(?:sum|product|total) of (?:all )?⟦").is_match(text);
    is_on_answer.then(|| (limit - i128::from(is_strict)).try_into().ok())?
}
