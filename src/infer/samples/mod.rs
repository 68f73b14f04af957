//! Guessing a spec from sample inputs.
//!
//! `fit` finds the shortest layout that reads every sample: which numbers are counts, and of what.
//! `describe` then gives each part of it the range and the properties that it has in all of them.

mod describe;
mod edges;
mod fit;
pub(super) mod layout;
mod numbers;
mod words;

use layout::{FittedLayout, SplitSample, TokenLine};

use crate::diagnostic::Result;
use crate::rng::Rng;
use crate::spec::Spec;

/// Samples past these limits are not looked at; the smallest are taken first.
pub const MOST_SAMPLES: usize = 40;
pub const MOST_BYTES: usize = 256 << 10;
/// A guess must generate this many inputs before it is offered.
const TRIAL_INPUTS: u64 = 12;
/// A statement chooses among so many layouts, which cost at most so much more than the shortest.
const MOST_PROPOSED: usize = 8;
const PROPOSED_MARGIN: f64 = 3.0;

pub struct SampleInput {
    pub input: String,
    /// How many lines its answer has, which tells independent tests from the rows of one.
    pub answer_lines: Option<usize>,
}

pub struct Guess {
    pub spec: Spec,
    /// If not, `spec` is only a start to edit.
    pub fits: bool,
    /// How many samples it is based on.
    pub samples: usize,
}

fn smallest(samples: &[SampleInput]) -> Vec<SplitSample<'_>> {
    let mut chosen: Vec<&SampleInput> =
        samples.iter().filter(|sample| !sample.input.trim().is_empty()).collect();
    chosen.sort_by_key(|sample| sample.input.len());
    let mut bytes = 0;
    chosen.retain(|sample| {
        bytes += sample.input.len();
        bytes <= MOST_BYTES
    });
    chosen.truncate(MOST_SAMPLES);
    chosen.into_iter().map(split).collect()
}

/// What `convert` makes of the few shortest layouts that read `samples`, each with its cost.
pub(super) fn shortest_layouts<T>(
    samples: &[SampleInput],
    convert: impl Fn(&FittedLayout) -> Option<T>,
) -> Vec<(T, f64)> {
    let texts = smallest(samples);
    let found = fit::shortest(&texts, PROPOSED_MARGIN).into_iter().take(MOST_PROPOSED);
    found.filter_map(|(reading, cost)| Some((convert(&describe::with_tags(reading))?, cost))).collect()
}

/// Whether a guess would choose among `tokens` as they are, where it would not draw strings of their letters.
pub(super) fn are_kept_whole(tokens: &[String]) -> bool {
    let tokens: Vec<(usize, &str)> = tokens.iter().map(|token| (0, token.as_str())).collect();
    !tokens.is_empty() && words::string_length(&tokens, &[]).is_none()
}

pub fn infer(samples: &[SampleInput]) -> Result<Guess> {
    let texts = smallest(samples);
    let fitted = fit::shortest(&texts, 0.0).into_iter().next().and_then(|(reading, _)| {
        let details = [describe::Strictness::Properties, describe::Strictness::Ranges];
        details
            .into_iter()
            .filter_map(|detail| describe::spec(&reading, detail))
            .find(|spec| works(spec, &texts))
    });
    Ok(Guess {
        fits: fitted.is_some(),
        spec: fitted.map_or_else(|| describe::start(&texts), Ok)?,
        samples: texts.len(),
    })
}

fn split(sample: &SampleInput) -> SplitSample<'_> {
    let lines: Vec<TokenLine> =
        sample.input.trim_end().lines().map(|line| line.split_whitespace().collect()).collect();
    SplitSample { lines, answer_lines: sample.answer_lines }
}

/// Whether `spec` reads every sample and can generate inputs.
fn works(spec: &Spec, samples: &[SplitSample]) -> bool {
    let reads = |sample: &SplitSample| {
        let input: String = sample.lines.iter().map(|line| line.join(" ") + "\n").collect();
        // A file may end with an empty list.
        [input.clone() + "\n", input].iter().any(|input| spec.validate("", input.as_bytes()).is_ok())
    };
    let generates = |index| spec.fresh(&mut Rng::new(0, index), index as usize + 1).is_some();
    samples.iter().all(reads) && (0..TRIAL_INPUTS).all(generates)
}

#[cfg(test)]
mod tests;
