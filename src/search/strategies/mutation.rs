//! Inputs that differ a little from others. A sample has structure that random draws seldom hit on, failures cluster,
//! and the passing input next to a failing one tells most about a fault.

use super::strategy::{Proposal, Strategy};
use crate::diagnostic::Result;
use crate::rng::Rng;
use crate::search::batch::{Batch, Origin};
use crate::search::corpus::Corpus;
use crate::shrink::{Choice, ChoiceKind};
use crate::spec::Spec;

/// Changes a few choices of one of the corpus's seeds.
pub struct Mutation<'s> {
    pub spec: &'s Spec,
    /// A seed is a whole input, which may hold many tests, and so is what becomes of it.
    pub is_whole: bool,
}

impl<'s, 'a> Strategy<'s, 'a> for Mutation<'s> {
    fn propose(&mut self, corpus: &Corpus, rng: &mut Rng) -> Result<Option<Proposal<'s, 'a>>> {
        let seed = (!corpus.seeds.is_empty()).then(|| &corpus.seeds[rng.below(corpus.seeds.len())]);
        let test = seed.and_then(|seed| self.spec.replay_test(&mutated(seed, rng), self.is_whole));
        Ok(Some(Batch { is_whole: self.is_whole, ..Batch::new(Origin::Random, Vec::from_iter(test)) }.into()))
    }
}

/// A value may leave its range, since the replay brings it back.
pub fn mutated(choices: &[Choice], rng: &mut Rng) -> Vec<Choice> {
    let mut choices = choices.to_vec();
    let numbers: Vec<usize> = (0..choices.len()).filter(|&at| choices[at].is_number()).collect();
    for _ in 0..if numbers.is_empty() { 0 } else { rng.pick(&[1, 1, 1, 2, 2, 3, 6]) } {
        let (at, other) = (rng.pick(&numbers), rng.pick(&numbers));
        let Choice { value, kind, site, .. } = choices[at];
        let nudged = value.saturating_add(rng.pick(&[-1, -1, 1, 1, -2, 2]));
        choices[at].value = match rng.below(8) {
            _ if kind == ChoiceKind::Count => nudged,
            0 => i128::MIN,
            1 => i128::MAX,
            2 if choices[other].site == site => std::mem::replace(&mut choices[other].value, value),
            2 | 3 => choices[other].value,
            4 => rng.between(0, value.saturating_abs().saturating_mul(2).max(26)),
            _ => nudged,
        };
    }
    choices
}

/// Takes another strategy's inputs a little beyond the spec's ranges, so that they may be invalid.
pub struct Widened<'s, S> {
    pub spec: &'s Spec,
    pub strategy: S,
}

impl<'s, 'a, S: Strategy<'s, 'a>> Strategy<'s, 'a> for Widened<'s, S> {
    fn propose(&mut self, corpus: &Corpus, rng: &mut Rng) -> Result<Option<Proposal<'s, 'a>>> {
        Ok(self.strategy.propose(corpus, rng)?.map(|proposal| {
            let input = proposal.batch.input(Some(self.spec));
            let input = input.and_then(|input| widened(self.spec, &input, rng));
            input.map_or(proposal, |input| Batch::whole(Origin::Random, Some(input)).into())
        }))
    }
}

/// `input` with some of its plain values, which count nothing and point at nothing, a little larger or made equal.
fn widened(spec: &Spec, input: &[u8], rng: &mut Rng) -> Option<Vec<u8>> {
    let choices = spec.read("", input).ok()?.choices;
    let has_runs = choices.iter().any(|choice| matches!(choice.kind, ChoiceKind::Open(_)));
    let is_plain = |kind| {
        kind == ChoiceKind::Value || !has_runs && matches!(kind, ChoiceKind::Count | ChoiceKind::Index { .. })
    };
    let mut numbers = choices.iter().filter(|choice| choice.is_number()).peekable();
    let (mut text, mut last) = (String::new(), None);
    for piece in str::from_utf8(input).ok()?.split_inclusive([' ', '\n']) {
        let word = piece.trim_end();
        let choice = numbers.next_if(|choice| word.parse() == Ok(choice.value));
        match choice.filter(|choice| is_plain(choice.kind) && choice.value != 0) {
            Some(choice) => {
                let larger = choice.value + rng.any_order_up_to(60) as i128;
                let value = rng.pick(&[choice.value, larger, larger, last.unwrap_or(larger)]);
                text += &format!("{value}{}", &piece[word.len()..]);
                last = Some(value);
            }
            None => text += piece,
        }
    }
    Some(text.into_bytes())
}

#[cfg(test)]
mod tests {
    use super::super::random::SmallInputs;
    use super::super::tests::{batches, inputs, numbers, spec};
    use super::*;

    fn mutations(spec: &Spec, seed: &str, is_whole: bool) -> Vec<Vec<i128>> {
        let mut corpus = Corpus::default();
        corpus.seeds.push(spec.read("seed", seed.as_bytes()).unwrap().choices);
        let batches = batches(Mutation { spec, is_whole }, &mut corpus, 300);
        let checked = |input: Vec<u8>| {
            spec.validate("input", &input).unwrap();
            numbers(str::from_utf8(&input).unwrap())
        };
        batches.iter().filter_map(|batch| batch.input(Some(spec))).map(checked).collect()
    }

    #[test]
    fn a_mutation_is_valid_and_keeps_most_of_its_seed() {
        let seed = "10\n501 512 523 534 545 556 567 578 589 600\n";
        let lists = mutations(&spec("n: 1..99\nlist(n, 1..999, distinct)"), seed, false);
        let kept = |list: &Vec<i128>| numbers(seed)[1..].iter().filter(|it| list.contains(it)).count();
        assert!(lists.len() > 250 && lists.iter().map(kept).sum::<usize>() > 7 * lists.len());
        assert!(lists.iter().filter(|list| **list != numbers(seed)).count() > 200);
        assert!([1, 999, 9, 11].iter().all(|value| lists.iter().any(|list| list.contains(value))));
    }

    #[test]
    fn a_whole_input_keeps_its_many_tests() {
        let inputs = mutations(&spec("cases 1..9 { 1..999 }"), "5\n10\n20\n30\n40\n50\n", true);
        assert!(inputs.iter().filter(|input| input[0] == 5).count() > 150);
    }

    #[test]
    fn widening_raises_values_and_keeps_the_shape() {
        let spec = spec("n: 2..3\nlist(n, 1..4)");
        let inputs = inputs(&spec, Widened { spec: &spec, strategy: SmallInputs(&spec) }, 50);
        let lists = Vec::from_iter(inputs.iter().map(|input| numbers(input)));
        assert!(lists.iter().all(|list| list.len() as i128 == list[0] + 1 && list[0] <= 3));
        assert!(lists.iter().flatten().any(|&value| value > 4));
    }
}
