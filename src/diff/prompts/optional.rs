//! Two texts with parts that may each be left out: whether some choice makes them equal.

use std::collections::HashSet;
use std::io;
use std::ops::Range;

use crate::content::Content;
use crate::diff::number::close_enough;
use crate::diff::rule::{Mode, Rule, is_space};
use crate::diff::scan::{equal, piece};

/// The search gives up after so many choices. Two texts of a thousand parts each can need them all.
const MOST_CHOICES: usize = 2_000_000;
/// Or after so many steps beyond one pass over the texts.
const MOST_STEPS: usize = 100_000_000;

pub type ByteSpan = Range<usize>;

#[derive(Clone, Copy)]
pub struct OptionalText<'a> {
    pub bytes: &'a [u8],
    /// In order, apart and not empty.
    pub optional: &'a [ByteSpan],
}

/// For the answer and for the output, the parts that are left out.
pub type Omissions = [Vec<ByteSpan>; 2];

pub enum OptionalMatch {
    Equal(Omissions),
    /// With the choice that gets furthest.
    Unequal(Omissions),
    GaveUp,
}

/// `text` less `spans`, which are in order.
pub fn without(text: &[u8], spans: &[ByteSpan]) -> Content {
    let starts = [0].into_iter().chain(spans.iter().map(|span| span.end));
    let ends = spans.iter().map(|span| span.start).chain([text.len()]);
    starts.zip(ends).flat_map(|(start, end)| &text[start..end]).copied().collect::<Vec<u8>>().into()
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Phase {
    Gap,
    Token,
    /// In `Mode::Lines`, among blanks that only one side has, and that must end their line.
    LineEnd,
}

/// A place in both texts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct WalkState {
    at: [usize; 2],
    /// On each side, the first optional part that is still to be decided.
    part: [usize; 2],
    phase: Phase,
}

/// A walk over both texts, depth first, that leaves a part out before it tries keeping it. With `anchors`, a part of
/// the answer can be left out only while the place in the output is within one of them, ends included.
pub fn search(
    texts: [OptionalText; 2],
    anchors: Option<&[ByteSpan]>,
    rule: &Rule,
) -> io::Result<OptionalMatch> {
    // Each entry is a part that was left out: the entry before it on its path, its side and its index.
    let mut drops: Vec<(Option<usize>, usize, usize)> = Vec::new();
    let choice = |drops: &[(Option<usize>, usize, usize)], last: Option<usize>, state: WalkState| {
        let mut choice: Omissions = [0, 1].map(|side| texts[side].optional[state.part[side]..].to_vec());
        for index in std::iter::successors(last, |index| drops[*index].0) {
            let (_, side, part) = drops[index];
            choice[side].push(texts[side].optional[part].clone());
        }
        choice.iter_mut().for_each(|spans| spans.sort_by_key(|span| span.start));
        choice
    };
    let is_anchored = |at: usize| {
        anchors
            .is_none_or(|all| all.get(all.partition_point(|it| it.end < at)).is_some_and(|it| it.start <= at))
    };
    let start = WalkState { at: [0; 2], part: [0; 2], phase: Phase::Gap };
    let (mut open, mut seen, mut furthest) = (vec![(start, None)], HashSet::new(), (start, None));
    let mut steps_left = MOST_STEPS + texts[0].bytes.len() + texts[1].bytes.len();
    while let Some((mut state, mut last)) = open.pop() {
        loop {
            steps_left -= 1;
            if steps_left == 0 || seen.len() > MOST_CHOICES {
                return Ok(OptionalMatch::GaveUp);
            }
            let next = [0, 1].map(|side| texts[side].optional.get(state.part[side]));
            if let Some(side) = (0..2).find(|side| next[*side].is_some_and(|it| it.start == state.at[*side]))
            {
                if !seen.insert(state) {
                    break;
                }
                let part = state.part[side];
                state.part[side] += 1;
                if side == 1 || is_anchored(state.at[1]) {
                    open.push((state, last));
                    drops.push((last, side, part));
                    (state.at[side], last) = (texts[side].optional[part].end, Some(drops.len() - 1));
                }
                continue;
            }
            let ahead = [0, 1].map(|side| {
                &texts[side].bytes[state.at[side]..next[side].map_or(texts[side].bytes.len(), |it| it.start)]
            });
            if let Some(([answer, output], phase)) = step(ahead, state.phase, rule) {
                (state.at, state.phase) = ([state.at[0] + answer, state.at[1] + output], phase);
                continue;
            }
            if ahead.iter().all(|rest| rest.is_empty()) {
                // The one comparison has the last word.
                let chosen = choice(&drops, last, state);
                if equal(&without(texts[0].bytes, &chosen[0]), &without(texts[1].bytes, &chosen[1]), rule)? {
                    return Ok(OptionalMatch::Equal(chosen));
                }
            }
            if state.at > furthest.0.at {
                furthest = (state, last);
            }
            break;
        }
    }
    Ok(OptionalMatch::Unequal(choice(&drops, furthest.1, furthest.0)))
}

/// How far each side moves, given what it holds up to its next optional part. `None` where they part, or both end.
fn step(ahead: [&[u8]; 2], phase: Phase, rule: &Rule) -> Option<([usize; 2], Phase)> {
    let bytes = ahead.map(|rest| rest.first().copied());
    let skip = |is_skipped: fn(u8) -> bool, phase| {
        let side = bytes.iter().position(|byte| byte.is_some_and(is_skipped))?;
        Some(([1 - side, side], phase))
    };
    if phase == Phase::Gap && rule.tolerance.is_some() {
        let [answer, output] = ahead.map(piece);
        if close_enough(answer, output, rule) {
            return Some(([answer.len(), output.len()], Phase::Token));
        }
    }
    if let [Some(answer), Some(output)] = bytes
        && (answer == output || rule.ignore_case && answer.eq_ignore_ascii_case(&output))
        && (phase != Phase::LineEnd || answer == b'\n')
    {
        return Some(([1, 1], if is_space(answer) { Phase::Gap } else { Phase::Token }));
    }
    match rule.mode {
        Mode::Tokens if phase == Phase::Gap || bytes.iter().all(|byte| byte.is_none_or(is_space)) => {
            skip(is_space, Phase::Gap)
        }
        Mode::Lines if bytes.contains(&None) => skip(is_space, Phase::LineEnd),
        Mode::Lines => skip(|byte| byte != b'\n' && is_space(byte), Phase::LineEnd),
        Mode::Tokens | Mode::Exact | Mode::Contains | Mode::Regex => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rng::Rng;

    fn draw(rng: &mut Rng) -> (Vec<u8>, Vec<ByteSpan>) {
        let (mut text, mut optional) = (Vec::new(), Vec::new());
        for _ in 0..rng.below(6) {
            let start = text.len();
            text.extend(rng.pick(&["a", "A", "a ", " ", "\n", "a\n", " \n", "b", "a a"]).bytes());
            if rng.below(2) == 0 {
                optional.push(start..text.len());
            }
        }
        (text, optional)
    }

    fn every_choice((text, optional): &(Vec<u8>, Vec<ByteSpan>)) -> Vec<Content> {
        let chosen = |mask: usize| (0..optional.len()).filter(move |index| mask >> index & 1 == 1);
        let spans = |mask| Vec::from_iter(chosen(mask).map(|index| optional[index].clone()));
        (0..1 << optional.len()).map(|mask| without(text, &spans(mask))).collect()
    }

    #[test]
    fn the_search_agrees_with_trying_every_choice() {
        let mut equal_pairs = 0;
        for index in 0..6000 {
            let rng = &mut Rng::new(1, index);
            let mode = rng.pick(&[Mode::Tokens, Mode::Lines, Mode::Exact]);
            let rule = Rule { mode, ignore_case: rng.below(2) == 0, ..Rule::default() };
            let (answer, output) = (draw(rng), draw(rng));
            let (answers, outputs) = (every_choice(&answer), every_choice(&output));
            let wanted =
                answers.iter().any(|one| outputs.iter().any(|other| equal(one, other, &rule).unwrap()));
            let texts = [&answer, &output].map(|(bytes, optional)| OptionalText { bytes, optional });
            let found = matches!(search(texts, None, &rule).unwrap(), OptionalMatch::Equal(_));
            assert_eq!(found, wanted, "{answer:?} {output:?} {rule:?}");
            equal_pairs += usize::from(found);
        }
        assert!(equal_pairs > 600, "{equal_pairs}");
    }
}
