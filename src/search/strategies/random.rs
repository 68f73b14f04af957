//! Random draws from the spec, in one band of sizes.

use super::strategy::{Proposal, Strategy};
use crate::diagnostic::Result;
use crate::rng::Rng;
use crate::search::batch::{Batch, Origin};
use crate::search::corpus::Corpus;
use crate::spec::{Scale, Spec};

/// The most tests and bytes in an ordinary pack. More would gain little, and cost more to bisect.
pub const MOST_IN_PACK: usize = 1024;
pub const PACK_BYTES: usize = 64 << 10;

/// The same for a pack that is meant to reach the spec's limit on the number of tests.
pub const MOST_IN_FULL_PACK: usize = 200_000;
const FULL_PACK_BYTES: usize = 8 << 20;

/// So many batches hold one test each, before packs start to grow.
pub const ALONE: u64 = 24;

/// Large inputs get about half of a search. To keep the clock out of it, they are rationed by size:
/// so many bytes at first, and for each batch as many as take about as long as starting its programs.
const FIRST_BYTES: u64 = 16 << 20;
pub const BYTES_PER_BATCH: u64 = 32 << 10;

/// How large the counts of an input are, such as the length of a list.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Band {
    /// From 1, and one more with every eight draws of the search.
    Growing,
    /// The same, in packs that soon hold a thousand tests. A program that is slow to start may get no further.
    GrowingPacks,
    /// Four steps toward the limits, since slow programs get only a few dozen inputs.
    Ladder,
    /// Up to 8.
    Small,
    /// Up to 21.
    Moderate,
    /// Up to 4,000, as the search goes on.
    Medium,
    /// From 1,000 to the limits.
    Large,
    /// Up to 3, with as many tests as the spec allows.
    FullPacks,
}

pub struct Random<'s> {
    spec: &'s Spec,
    packs: bool,
    band: Band,
    drawn: u64,
}

impl<'s> Random<'s> {
    pub fn new(spec: &'s Spec, packs: bool, band: Band) -> Self {
        Self { spec, packs, band, drawn: 0 }
    }

    /// The scale of its `nth` draw, when the search has made `draws`.
    fn scale(&self, nth: u64, draws: u64, rng: &mut Rng) -> Option<Scale> {
        let count = match self.band {
            // A brute force may loop up to a value, and its first answers set the pace.
            Band::Growing if draws < 4 => return Some(Scale { count: 1, magnitude: 3, full: false }),
            Band::Growing | Band::GrowingPacks => 1 + draws as usize / 8,
            Band::Ladder => return (nth < 4).then(|| Scale { count: 64 << (3 * nth), ..Scale::LIMITS }),
            Band::Small => 2 + rng.below(7),
            Band::Moderate => 8 + rng.below(14),
            Band::Medium => 30 + 2 * rng.any_order_up_to(draws.clamp(48, 2000).into()) as usize,
            Band::Large => match nth % 4 {
                0 => return Some(Scale::LIMITS),
                1 => return Some(Scale { full: true, ..Scale::up_to(Scale::LIMITS.count, rng) }),
                2 => 1000 << rng.below(9),
                _ => Scale::LIMITS.count,
            },
            Band::FullPacks => 3,
        };
        Some(Scale::up_to(count, rng))
    }

    /// The most tests and bytes in that draw.
    fn room(&self, nth: u64, draws: u64, scale: Scale, rng: &mut Rng) -> (usize, usize) {
        let limit = self.spec.most_tests().map(|most| most.min(MOST_IN_FULL_PACK));
        match (self.band, limit) {
            _ if !self.packs => (1, 0),
            (Band::GrowingPacks, _) => (doubled(3 + 2 * nth), PACK_BYTES),
            (Band::FullPacks, Some(limit)) => (limit, FULL_PACK_BYTES),
            _ if draws < ALONE => (1, 0),
            (_, Some(limit)) if scale.full && scale.count > 1000 && rng.one_in(2) => (limit, FULL_PACK_BYTES),
            _ => (rng.pick(&[1, 3, doubled(draws / 8), doubled(draws / 16)]), PACK_BYTES),
        }
    }
}

impl<'s, 'a> Strategy<'s, 'a> for Random<'s> {
    fn propose(&mut self, corpus: &Corpus, rng: &mut Rng) -> Result<Option<Proposal<'s, 'a>>> {
        let (nth, draws) = (self.drawn, corpus.draws);
        self.drawn += 1;
        let Some(mut scale) = self.scale(nth, draws, rng) else { return Ok(None) };
        if scale.count > 100 && is_rationed(corpus) {
            scale = Scale::up_to(10, rng);
        }
        let (most, bytes) = self.room(nth, draws, scale, rng);
        Ok(Some(Batch::new(Origin::Random, self.spec.generate_pack(rng, scale, most, bytes)?).into()))
    }
}

/// Whole inputs that are small enough to try hundreds of edits on.
pub struct SmallInputs<'s>(pub &'s Spec);

impl<'s, 'a> Strategy<'s, 'a> for SmallInputs<'s> {
    fn propose(&mut self, _: &Corpus, rng: &mut Rng) -> Result<Option<Proposal<'s, 'a>>> {
        let scale = Scale::up_to(rng.pick(&[2, 3, 3, 4, 5, 6, 8, 12, 30, 100]), rng);
        Ok(Some(Batch::whole(Origin::Random, self.0.generate(rng, scale).ok()).into()))
    }
}

/// Whether large inputs have had their share for now.
pub fn is_rationed(corpus: &Corpus) -> bool {
    corpus.drawn_bytes > FIRST_BYTES + corpus.draws * BYTES_PER_BATCH
}

/// The size of a pack that has doubled so many `times`.
pub fn doubled(times: u64) -> usize {
    MOST_IN_PACK.min(1 << times.min(20))
}

#[cfg(test)]
mod tests {
    use super::super::tests::{batches, inputs, numbers, spec};
    use super::*;

    const LIST: &str = "n: 1..40000\nlist(n, 0..1)";

    fn longest(band: Band, corpus: &mut Corpus, draws: usize) -> u32 {
        let spec = spec(LIST);
        let batches = batches(Random::new(&spec, false, band), corpus, draws);
        batches.iter().map(|batch| batch.tests[0].lead).max().unwrap()
    }

    #[test]
    fn each_band_reaches_its_sizes_and_no_more() {
        let table = [
            (Band::Growing, 4, 1..=1),
            (Band::Growing, 48, 4..=6),
            (Band::Small, 200, 8..=8),
            (Band::Moderate, 200, 18..=21),
            (Band::Medium, 200, 100..=430),
            (Band::Ladder, 9, 32768..=32768),
            (Band::Large, 1, 40000..=40000),
        ];
        for (band, draws, range) in table {
            let longest = longest(band, &mut Corpus::default(), draws);
            assert!(range.contains(&longest), "{band:?}: {longest}");
        }
    }

    #[test]
    fn large_inputs_wait_while_they_have_had_their_share() {
        let mut corpus = Corpus::default();
        corpus.drawn_bytes = 2 * FIRST_BYTES;
        assert!(longest(Band::Large, &mut corpus, 8) <= 10);
        corpus.draws = 1000;
        assert_eq!(longest(Band::Large, &mut corpus, 1), 40000);
    }

    #[test]
    fn packs_grow_and_a_full_one_has_as_many_tests_as_allowed() {
        let spec = spec("cases 1..3000 { 1..1e9 }");
        let counts = |packs, band, draws| {
            Vec::from_iter(
                inputs(&spec, Random::new(&spec, packs, band), draws).iter().map(|it| numbers(it)[0]),
            )
        };
        assert_eq!(counts(true, Band::GrowingPacks, 6), [8, 32, 128, 512, 1024, 1024]);
        assert_eq!(counts(true, Band::FullPacks, 1), [3000]);
        assert_eq!(counts(false, Band::FullPacks, 1), [1]);
        let small = counts(true, Band::Small, 60);
        assert!(small[..24] == [1; 24] && small.iter().any(|&count| count > 3), "{small:?}");
    }

    #[test]
    fn small_inputs_are_valid_small_and_varied() {
        let spec = spec(LIST);
        let lengths = Vec::from_iter(inputs(&spec, SmallInputs(&spec), 200).iter().map(|input| {
            spec.validate("input", input.as_bytes()).unwrap();
            numbers(input)[0]
        }));
        assert!(lengths.contains(&1) && (30..=100).contains(lengths.iter().max().unwrap()));
    }
}
