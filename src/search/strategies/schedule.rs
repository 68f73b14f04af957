//! Strategies that are made of others: one after another, taking turns by weight, or side by side.

use std::collections::VecDeque;

use super::strategy::{Boxed, Feedback, Proposal, Strategy};
use crate::diagnostic::Result;
use crate::rng::Rng;
use crate::search::batch::{Batch, Origin};
use crate::search::corpus::Corpus;

/// Each strategy in order, until it has no more.
#[derive(Default)]
pub struct Sequence<'s, 'a>(VecDeque<Boxed<'s, 'a>>);

impl<'s, 'a> Sequence<'s, 'a> {
    pub fn then(mut self, strategy: impl Strategy<'s, 'a> + 's) -> Self {
        self.0.push_back(Box::new(strategy));
        self
    }
}

impl<'s, 'a> Strategy<'s, 'a> for Sequence<'s, 'a> {
    fn propose(&mut self, corpus: &Corpus, rng: &mut Rng) -> Result<Option<Proposal<'s, 'a>>> {
        while let Some(first) = self.0.front_mut() {
            match first.propose(corpus, rng)? {
                None => drop(self.0.pop_front()),
                proposal => return Ok(proposal),
            }
        }
        Ok(None)
    }

    fn observe(&mut self, batch: &Batch, feedback: &Feedback, corpus: &mut Corpus) {
        self.0.iter_mut().for_each(|strategy| strategy.observe(batch, feedback, corpus));
    }
}

/// Strategies take turns in proportion to their weights, evenly spread and with no chance involved. One that has no
/// more drops out, and the mix ends with its first.
pub struct Mix<'s, 'a> {
    members: Vec<Member<'s, 'a>>,
    turn: u64,
    most_turns: u64,
    /// Members are due at points on a line, each at steps in inverse proportion to its weight. This is the last point.
    now: u64,
}

struct Member<'s, 'a> {
    strategy: Boxed<'s, 'a>,
    weight: u64,
    first_turn: u64,
    due: u64,
}

impl<'s, 'a> Mix<'s, 'a> {
    pub fn of(weight: u64, strategy: impl Strategy<'s, 'a> + 's) -> Self {
        Self { members: Vec::new(), turn: 0, most_turns: u64::MAX, now: 0 }.with(weight, 0, strategy)
    }

    /// The strategy goes as soon as it can from the mix's `first_turn` on. With a weight of 0, it never does.
    pub fn with(mut self, weight: u64, first_turn: u64, strategy: impl Strategy<'s, 'a> + 's) -> Self {
        self.members.extend((weight > 0).then(|| Member {
            strategy: Box::new(strategy),
            weight,
            first_turn,
            due: 0,
        }));
        self
    }

    pub fn for_turns(self, most_turns: u64) -> Self {
        Self { most_turns, ..self }
    }
}

impl<'s, 'a> Strategy<'s, 'a> for Mix<'s, 'a> {
    fn propose(&mut self, corpus: &Corpus, rng: &mut Rng) -> Result<Option<Proposal<'s, 'a>>> {
        while self.turn < self.most_turns {
            let begun = self.members.iter_mut().enumerate().filter(|(_, it)| it.first_turn <= self.turn);
            let Some((index, member)) = begun.min_by_key(|(_, member)| member.due) else { break };
            self.now = self.now.max(member.due);
            member.due = self.now + (1 << 20) / member.weight;
            match member.strategy.propose(corpus, rng)? {
                None if index == 0 => self.members.clear(),
                None => drop(self.members.remove(index)),
                proposal => {
                    self.turn += 1;
                    return Ok(proposal);
                }
            }
        }
        Ok(None)
    }

    fn observe(&mut self, batch: &Batch, feedback: &Feedback, corpus: &mut Corpus) {
        self.members.iter_mut().for_each(|member| member.strategy.observe(batch, feedback, corpus));
    }
}

/// A strategy, and beside it others that follow feedback. Those go first whenever they have a batch, so for them `None`
/// means "not now". Each has random numbers of its own, so none changes what another proposes.
pub struct Beside<'s, 'a> {
    seed: u64,
    /// With how many batches it has proposed. The main one is last.
    members: Vec<(Boxed<'s, 'a>, u64)>,
    /// The main one still has new tests. Once it only repeats them, the others have nothing to add.
    is_seeking: bool,
}

impl<'s, 'a> Beside<'s, 'a> {
    pub fn new(main: impl Strategy<'s, 'a> + 's, seed: u64) -> Self {
        Self { seed, members: vec![(Box::new(main), 0)], is_seeking: false }
    }

    pub fn with(mut self, other: Option<impl Strategy<'s, 'a> + 's>) -> Self {
        self.members.splice(..0, other.map(|it| (Box::new(it) as Boxed, 0)));
        self
    }
}

impl<'s, 'a> Strategy<'s, 'a> for Beside<'s, 'a> {
    fn propose(&mut self, corpus: &Corpus, _: &mut Rng) -> Result<Option<Proposal<'s, 'a>>> {
        let main = self.members.len() - 1;
        for index in if self.is_seeking { 0 } else { main }..=main {
            let (strategy, turn) = &mut self.members[index];
            let rng = &mut Rng::new(self.seed ^ ((main - index) as u64) << 56, *turn);
            if let Some(proposal) = strategy.propose(corpus, rng)? {
                *turn += 1;
                self.is_seeking = index < main || proposal.batch.origin.seeks_new_tests();
                return Ok(Some(proposal));
            }
        }
        Ok(None)
    }

    fn is_waiting(&self) -> bool {
        self.members.iter().any(|(strategy, _)| strategy.is_waiting())
    }

    fn observe(&mut self, batch: &Batch, feedback: &Feedback, corpus: &mut Corpus) {
        self.members.iter_mut().for_each(|(strategy, _)| strategy.observe(batch, feedback, corpus));
    }
}

/// A strategy that the search can do without, so that an error only costs it that turn.
pub struct Optional<S>(pub S);

impl<'s, 'a, S: Strategy<'s, 'a>> Strategy<'s, 'a> for Optional<S> {
    fn propose(&mut self, corpus: &Corpus, rng: &mut Rng) -> Result<Option<Proposal<'s, 'a>>> {
        self.0.propose(corpus, rng).or_else(|_| Ok(Some(Batch::new(Origin::Random, Vec::new()).into())))
    }

    fn observe(&mut self, batch: &Batch, feedback: &Feedback, corpus: &mut Corpus) {
        self.0.observe(batch, feedback, corpus);
    }
}

#[cfg(test)]
mod tests {
    use super::super::strategy::Cost;
    use super::super::tests::batches;
    use super::*;
    use crate::diagnostic::Diagnostic;

    /// Proposes its letter so many times, and keeps a seed for each batch that it observes. `!` is an error.
    struct Letter(u8, u64);

    impl<'s, 'a> Strategy<'s, 'a> for Letter {
        fn propose(&mut self, _: &Corpus, _: &mut Rng) -> Result<Option<Proposal<'s, 'a>>> {
            let Some(left) = self.1.checked_sub(1) else { return Ok(None) };
            self.1 = left;
            match self.0 {
                b'!' => Err(Diagnostic::new("broken")),
                letter => Ok(Some(Batch::whole(Origin::Random, Some(vec![letter])).into())),
            }
        }

        fn observe(&mut self, _: &Batch, _: &Feedback, corpus: &mut Corpus) {
            corpus.seeds.push(Vec::new());
        }
    }

    fn turns<'s>(strategy: impl Strategy<'s, 's>) -> String {
        let batches = batches(strategy, &mut Corpus::default(), 99);
        batches.iter().map(|batch| batch.input(None).map_or('-', |letter| letter[0].into())).collect()
    }

    #[test]
    fn turns_follow_the_weights_from_each_first_turn() {
        let a = |times| Mix::of(2, Letter(b'a', times));
        assert_eq!(turns(a(6).with(1, 0, Letter(b'b', 99))), "abaabaaba");
        assert_eq!(turns(a(7).with(1, 4, Letter(b'b', 99)).with(0, 0, Letter(b'c', 99))), "aaaabaaba");
        assert_eq!(turns(a(4).with(9, 0, Letter(b'b', 2))), "abbaaa", "one that is used up drops out");
        assert_eq!(turns(a(99).for_turns(3)), "aaa");
        assert_eq!(turns(Sequence::default().then(a(2)).then(Letter(b'b', 0)).then(Letter(b'c', 1))), "aac");
    }

    #[test]
    fn only_an_optional_strategy_may_fail() {
        assert_eq!(turns(Mix::of(1, Letter(b'a', 3)).with(1, 0, Optional(Letter(b'!', 9)))), "a-a-a-");
        assert!(Mix::of(1, Letter(b'!', 9)).propose(&Corpus::default(), &mut Rng::new(0, 0)).is_err());
    }

    #[test]
    fn every_member_observes_every_batch() {
        let mix = Mix::of(1, Letter(b'a', 1)).with(1, 50, Optional(Letter(b'b', 1)));
        let (mut all, mut corpus) = (Sequence::default().then(mix).then(Letter(b'c', 1)), Corpus::default());
        let feedback = Feedback { cost: Some(Cost { fails: false, amount: 1 }), ..Feedback::default() };
        all.observe(&Batch::whole(Origin::Random, None), &feedback, &mut corpus);
        assert_eq!(corpus.seeds.len(), 3);
    }
}
