//! The batches that a search tries, in an order that depends on its seed alone.

use std::borrow::Cow;
use std::collections::HashMap;

use super::inputs::validity::whole;
use super::options::SearchOptions;
use super::setup::Search;
use crate::diagnostic::Result;
use crate::judge::LoadedCase;
use crate::problem::Case;
use crate::rng::Rng;
use crate::shrink::Example;
use crate::spec::{MOST_TESTS, Scale, Spec, Test};

/// The most tests and bytes in an ordinary pack. More would gain little, and cost more to bisect.
const PACK_TESTS: usize = 1024;
const PACK_BYTES: usize = 64 << 10;

/// The same for a pack that is meant to reach the spec's limit on the number of tests.
const FULL_PACK_TESTS: usize = 200_000;
const FULL_PACK_BYTES: usize = 8 << 20;

/// Most of so many batches hold one test each, before packs start to grow.
const ALONE: u64 = 24;

/// Listed tests come in order, which hides what one test leaves for the next. So many mixed packs follow them.
const MIXED_PACKS: u64 = 16;

/// The batch that is the first in an extreme shape. It comes just after the first at the limits.
const FIRST_EXTREME: u64 = 54;

/// Large inputs get about half of a search. To keep the clock out of it, they are rationed by size:
/// so many bytes at first, and for each batch as many as take about as long as starting its programs.
const FIRST_BYTES: u64 = 16 << 20;
const BYTES_PER_BATCH: u64 = 32 << 10;

/// After so many batches with nothing new, random draws are taken to have run dry.
const MOST_STALE: u64 = 5000;

/// Up to so many valid tests, a proof takes plain runs in any language.
const PLAIN_PROOF: usize = 4096;

/// A prime over any number of listed tests. Stepping by it visits each, and parts those that are alike.
const STRIDE: u64 = 2_654_435_761;

/// An endless search remembers only so many tests, to keep its memory flat. The small ones, which repeat, come first.
const MOST_REMEMBERED: usize = 200_000;

/// Tests that make one valid input together.
#[derive(Debug)]
pub struct Batch<'s, 'a> {
    pub tests: Cow<'s, [Test]>,
    /// One for each test. A test that has none is new, and is not remembered.
    pub ids: Vec<Option<TestId>>,
    pub origin: Origin,
    /// The stored case that it is, whose arguments and files its tests get.
    pub stored: Option<Box<LoadedCase<'a>>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// A stored case, as its tests.
    Stored,
    /// A whole input, which the spec did not make and does not pack. It is stored, or else generated.
    Whole {
        stored: bool,
    },
    /// A spec with so few tests that each is worth deciding.
    Listed,
    /// A listed test once more, as an input of its own.
    Proof,
    Random,
}

impl Origin {
    pub fn is_stored(self) -> bool {
        matches!(self, Self::Stored | Self::Whole { stored: true })
    }
}

pub enum Work<'s, 'a> {
    Batch(Batch<'s, 'a>),
    /// Run the generator for this, its nth, time.
    Generate(u64),
}

/// Tests are numbered as a search first meets them.
pub type TestId = u32;

/// The tests that a search has met, by hash.
#[derive(Debug, Default)]
pub struct Seen {
    ids: HashMap<[u8; 12], TestId>,
    /// It keeps every test, since they are listed and must each count once.
    keeps_all: bool,
}

impl Seen {
    /// The number of the test, if there is room to remember it, and whether it is new.
    fn meet(&mut self, text: &[u8]) -> (Option<TestId>, bool) {
        let hash = blake3::hash(text);
        let hash = std::array::from_fn(|index| hash.as_bytes()[index]);
        let next = self.ids.len() as TestId;
        let id = match self.keeps_all || self.ids.len() < MOST_REMEMBERED {
            true => Some(*self.ids.entry(hash).or_insert(next)),
            false => self.ids.get(&hash).copied(),
        };
        (id, id.is_none_or(|id| id == next))
    }

    pub fn is_new(&mut self, text: &[u8]) -> bool {
        self.meet(text).1
    }
}

pub struct BatchSource<'s, 'a> {
    search: &'s Search<'a>,
    options: &'s SearchOptions,
    stored: &'a [Case],
    /// If all valid tests could be listed: all of them, and those still to come.
    all: &'s [Test],
    listed: Option<&'s [Test]>,
    /// How many of them have been handed out for the proof.
    proof_batches: usize,
    /// A proof with plain runs would take too long. Warm processes share what they drew at their start, so the tests
    /// are scattered over them.
    pub is_proof_warm: bool,
    /// With a guessed spec, the tests of the samples.
    samples: Vec<Example>,
    seen: Seen,
    /// How many more new tests the options allows.
    left: u64,
    /// How many batches of each kind have been made.
    listed_batches: u64,
    random_batches: u64,
    mixed_packs: u64,
    random_bytes: u64,
    /// An input at the spec's limits has been seen to need no rationing.
    limits_are_small: bool,
    /// How many batches in a row have had no new test.
    stale: u64,
}

impl<'s, 'a> BatchSource<'s, 'a> {
    /// `starts_quickly` is true of all the programs that will run.
    pub fn new(search: &'s Search<'a>, options: &'s SearchOptions, starts_quickly: bool) -> Result<Self> {
        let spec = search.validity.spec.as_ref().filter(|_| search.generator.is_none());
        let most = match spec {
            _ if options.count.is_some() => {
                options.count.unwrap_or(0).saturating_mul(4).min(MOST_TESTS as u64) as usize
            }
            Some(spec) if spec.packs() && options.pack => 1_000_000,
            _ => 100_000,
        };
        let listed = match options.exhaustive {
            true => Some(search.all_tests()?),
            false => spec.map(|spec| search.listing.up_to(spec, most)).transpose()?.flatten(),
        };
        Ok(Self {
            search,
            options,
            stored: if options.stored && search.is_original { &search.judge.problem.cases } else { &[] },
            all: listed.unwrap_or_default(),
            listed,
            proof_batches: 0,
            is_proof_warm: !starts_quickly && listed.is_some_and(|all| all.len() > PLAIN_PROOF),
            samples: search.validity.sample_tests(&search.judge.problem),
            seen: Seen { keeps_all: listed.is_some(), ..Seen::default() },
            left: options.count.unwrap_or(u64::MAX),
            listed_batches: 0,
            random_batches: 0,
            mixed_packs: 0,
            random_bytes: 0,
            limits_are_small: false,
            stale: 0,
        })
    }

    /// How many valid tests there are, if they are listed.
    pub fn listed(&self) -> Option<usize> {
        self.listed.map(|_| self.all.len())
    }

    pub fn packs(&self) -> bool {
        self.options.pack && self.search.validity.spec.as_ref().is_some_and(Spec::packs)
    }

    pub fn has_stored(&self) -> bool {
        !self.stored.is_empty()
    }

    /// `None` at the end. A batch may be empty, so that the caller gets to look at the clock.
    pub fn next(&mut self) -> Result<Option<Work<'s, 'a>>> {
        if let Some((case, rest)) = self.stored.split_first() {
            self.stored = rest;
            return self.stored_batch(case).map(|batch| Some(Work::Batch(batch)));
        }
        if self.left > 0 && self.search.generator.is_some() {
            self.left -= 1;
            self.random_batches += 1;
            return Ok(Some(Work::Generate(self.random_batches - 1)));
        }
        let Some(spec) = &self.search.validity.spec else { return Ok(None) };
        let packs = self.packs();
        // The list ends with its largest tests, and time may run out first, so random ones come between.
        let random_is_due =
            !self.options.exhaustive && self.listed_batches >= ALONE + 2 * self.random_batches;
        let batch = match self.listed {
            Some([]) if packs && self.mixed_packs < MIXED_PACKS => self.mixed_pack(spec),
            Some([]) if packs && self.options.count.is_some_and(|most| most <= self.all.len() as u64) => {
                return Ok(None);
            }
            Some([]) => return Ok(self.proof_batch().map(Work::Batch)),
            _ if self.left == 0 || self.stale > MOST_STALE && self.listed.is_none() => return Ok(None),
            Some(listed) if !random_is_due => self.listed_batch(spec, listed, packs),
            // A rule that random draws seldom meet is no obstacle to a list.
            Some(listed) => {
                self.random_batch(spec, packs).unwrap_or_else(|_| self.listed_batch(spec, listed, packs))
            }
            None => self.random_batch(spec, packs)?,
        };
        Ok(Some(Work::Batch(batch)))
    }

    fn stored_batch(&mut self, case: &'a Case) -> Result<Batch<'s, 'a>> {
        let loaded = LoadedCase::read_input(&self.search.judge.problem, case)?;
        let input = whole(&case.input.name, &loaded.input)?;
        let spec = self.search.validity.spec.as_ref().filter(|spec| spec.packs());
        let (tests, origin) = match spec.and_then(|spec| spec.split(&input)).filter(|spans| !spans.is_empty())
        {
            Some(spans) => {
                (spans.into_iter().map(|span| Test::whole(input[span].to_vec())).collect(), Origin::Stored)
            }
            None => (vec![Test::whole(input)], Origin::Whole { stored: true }),
        };
        let ids = tests.iter().map(|test: &Test| self.seen.meet(&test.text).0).collect();
        Ok(Batch { tests: tests.into(), ids, origin, stored: Some(Box::new(loaded)) })
    }

    fn listed_batch(&mut self, spec: &Spec, listed: &'s [Test], packs: bool) -> Batch<'s, 'a> {
        let most = if packs { pack_size(self.listed_batches) } else { 1 };
        let mut bytes = 0;
        let small = listed.iter().take(most).take_while(|test| {
            bytes += test.text.len();
            bytes <= PACK_BYTES
        });
        let (batch, taken) = self.counted(listed[..spec.fitting(small).max(1)].into(), Origin::Listed);
        self.listed = Some(&listed[taken..]);
        self.listed_batches += 1;
        batch
    }

    /// The next listed test, until each has had its turn.
    fn proof_batch(&mut self) -> Option<Batch<'s, 'a>> {
        let (nth, len) = (self.proof_batches, self.all.len());
        if nth == len || len > self.options.most_to_prove {
            return None;
        }
        self.proof_batches += 1;
        let index = if self.is_proof_warm { (nth as u64 * STRIDE % len as u64) as usize } else { nth };
        let ids = vec![self.seen.meet(&self.all[index].text).0];
        Some(Batch { tests: self.all[index..=index].into(), ids, origin: Origin::Proof, stored: None })
    }

    fn mixed_pack(&mut self, spec: &Spec) -> Batch<'s, 'a> {
        let all = self.all;
        let rng = &mut Rng::new(self.options.seed, u64::MAX - self.mixed_packs);
        self.mixed_packs += 1;
        let most = match spec.most_tests() {
            Some(most) if self.mixed_packs == MIXED_PACKS => most.min(FULL_PACK_TESTS),
            _ => PACK_TESTS / 8,
        };
        // Small tests are few among all, and are the ones that a large one spoils.
        let pick = |_| all[rng.any_order_up_to(all.len() as u128 - 1) as usize].clone();
        let mut tests: Vec<Test> = (0..most).map(pick).collect();
        tests.truncate(spec.fitting(&tests).max(1));
        let ids = tests.iter().map(|test| self.seen.meet(&test.text).0).collect();
        Batch { ids, tests: tests.into(), origin: Origin::Random, stored: None }
    }

    fn random_batch(&mut self, spec: &Spec, packs: bool) -> Result<Batch<'s, 'a>> {
        // The list has already tried the smallest.
        let index = self.random_batches + if self.listed.is_some() { 48 } else { 0 };
        self.random_batches += 1;
        let rng = &mut Rng::new(self.options.seed, index);
        let origin = if self.listed.is_some() { Origin::Listed } else { Origin::Random };
        // A sample keeps the rules that are unread, and a small change is likelier to than a random draw.
        let is_in_doubt = !self.search.validity.provenance.unread.is_empty();
        let is_near_sample = index > ALONE && index % 8 == 4 || is_in_doubt && index.is_multiple_of(4);
        if is_near_sample && !self.samples.is_empty() {
            let sample = &self.samples[rng.below(self.samples.len())];
            if let Some(test) = spec.vary(&sample.choices, rng) {
                return Ok(self.counted(vec![test].into(), origin).0);
            }
        }
        let is_rationed = self.random_bytes > FIRST_BYTES + index * BYTES_PER_BATCH;
        // A count that overflows needs the largest size and a regular shape at once, which few random draws have.
        if let Some(since) = index.checked_sub(FIRST_EXTREME).filter(|since| since % 16 == 0 && !is_rationed)
            && let Some(test) = spec.extreme_test(since as usize / 16, self.options.seed).transpose()?
        {
            self.random_bytes += test.cost();
            return Ok(self.counted(vec![test].into(), origin).0);
        }
        let mut scale = match self.limits_are_small && index % 16 == 11 {
            true => Scale::LIMITS,
            false => Scale::in_search(index, rng),
        };
        if is_rationed && scale.count > 100 {
            scale = Scale::up_to(10, rng);
        }
        let limit = spec.most_tests().filter(|_| packs).map(|most| most.min(FULL_PACK_TESTS));
        let (most, room, scale) = match limit {
            // A program that is slow to start may never get further than these.
            _ if packs && (6..2 * ALONE).contains(&index) && index % 4 == 2 => {
                (pack_size(ALONE + index / 2), PACK_BYTES, scale)
            }
            _ if !packs || index < ALONE => (1, 0, scale),
            // As many tests as are allowed: tiny ones, or ones that are as large as they can be.
            Some(limit) if index % 256 == 80 => (limit, FULL_PACK_BYTES, Scale::up_to(3, rng)),
            Some(limit) if scale.full && scale.count > 1000 && rng.one_in(2) => {
                (limit, FULL_PACK_BYTES, scale)
            }
            _ => (
                rng.pick(&[1, 3, pack_size(index / 8 + ALONE), pack_size(index / 16 + ALONE)]),
                PACK_BYTES,
                scale,
            ),
        };
        let tests = spec.generate_pack(rng, scale, most, room)?;
        let bytes = tests.iter().map(Test::cost).sum::<u64>();
        self.random_bytes += bytes;
        if scale == Scale::LIMITS {
            self.limits_are_small = bytes <= BYTES_PER_BATCH;
        }
        Ok(self.counted(tests.into(), origin).0)
    }

    /// Numbers the tests, and ends the batch where the options' count of new ones does. Also says how many were taken.
    /// Old tests stay in a pack, as company for the new ones.
    fn counted(&mut self, mut tests: Cow<'s, [Test]>, origin: Origin) -> (Batch<'s, 'a>, usize) {
        let (mut ids, left) = (Vec::new(), self.left);
        while ids.len() < tests.len() && self.left > 0 {
            let (id, is_new) = self.seen.meet(&tests[ids.len()].text);
            ids.push(id);
            self.left -= u64::from(is_new);
        }
        let (taken, has_new) = (ids.len(), self.left < left);
        self.stale = if has_new { 0 } else { self.stale + 1 };
        if taken == 1 && !has_new {
            ids.clear();
        }
        if ids.len() < tests.len() {
            tests.to_mut().truncate(ids.len());
        }
        (Batch { tests, ids, origin, stored: None }, taken)
    }
}

/// Packs double in size, so that an early failure is soon found and a slow program soon noticed.
fn pack_size(index: u64) -> usize {
    PACK_TESTS.min(1 << index.saturating_sub(ALONE).min(20))
}
