//! Which strategies each kind of search uses, and how often.

use super::batch::Origin;
use super::explorer::Explorer;
use super::inputs::generator::Generator;
use super::options::SearchOptions;
use super::setup::{Search, no_inputs};
use super::strategies::affordable::Affordable;
use super::strategies::climb::Climb;
use super::strategies::conforming::Conforming;
use super::strategies::constants::WithConstants;
use super::strategies::extreme::{AtLimits, PlainShapes};
use super::strategies::generated::Generated;
use super::strategies::guided::Guided;
use super::strategies::listed::{Listed, OneByOne, Order, Repacked};
use super::strategies::mutation::{Mutation, Widened};
use super::strategies::random::{ALONE, Band, Random, SmallInputs};
use super::strategies::schedule::{Beside, Mix, Optional, Sequence};
use super::strategies::stored_inputs::StoredInputs;
use super::strategies::strategy::{Boxed, Guidance, Strategy};
use crate::diagnostic::{Diagnostic, Result};
use crate::judge::Worker;
use crate::spec::{Spec, Test};

/// After so many batches in a row with nothing new, a source is taken to have run dry.
const MOST_RANDOM_REPEATS: u64 = 5000;
const MOST_GENERATOR_REPEATS: u64 = 500;
/// The same for the slower batches of `hack`, and for the brief draws of `explain`.
const FEW_REPEATS: u64 = 300;

/// How a search for a failure draws from a spec.
#[derive(Clone, Copy)]
struct Draws<'s> {
    spec: &'s Spec,
    options: &'s SearchOptions,
    samples: SampleUse,
}

/// How much a search leans on changed samples.
#[derive(Clone, Copy)]
enum SampleUse {
    /// There are none to change.
    Never,
    Sometimes,
    /// A sample keeps the rules that are unread, and a small change is likelier to than a random draw.
    OftenAndAtOnce,
}

impl SampleUse {
    /// Of every 16 draws, about how many are changed samples; and the turn of the first.
    fn share(self) -> (u64, u64) {
        match self {
            Self::Never => (0, 0),
            Self::Sometimes => (2, ALONE),
            Self::OftenAndAtOnce => (5, 0),
        }
    }
}

impl<'s> Draws<'s> {
    fn packer(self) -> Option<&'s Spec> {
        Some(self.spec).filter(|spec| self.options.packs(spec))
    }

    fn random(self, band: Band) -> Random<'s> {
        Random::new(self.spec, self.packer().is_some(), band)
    }

    fn mutation(self) -> Mutation<'s> {
        Mutation { spec: self.spec, is_whole: false }
    }

    /// A search may end at any time, so it starts tiny and has been to the limits within fifty inputs.
    fn opening<'a>(self) -> Mix<'s, 'a> {
        let (mutations, first_mutation) = self.samples.share();
        Mix::of(12, self.random(Band::Growing))
            .with(self.packer().map_or(0, |_| 4), 6, self.random(Band::GrowingPacks))
            .with(2, 15, self.random(Band::Ladder))
            .with(mutations, first_mutation, self.mutation())
            .for_turns(46)
    }

    /// Most faults show on small inputs, which also cost least. Each row has a weight, and the turn to start from.
    fn steady<'a>(self) -> Mix<'s, 'a> {
        Mix::of(136, self.random(Band::Small))
            .with(16, 0, AtLimits(Some(self.spec)))
            .with(64, 0, self.random(Band::Moderate))
            .with(16 * self.samples.share().0, 0, self.mutation())
            .with(16, 6, PlainShapes::new(self.spec, self.options.seed))
            .with(16, 8, self.random(Band::Medium))
            .with(self.packer().map_or(0, |_| 1), 32, self.random(Band::FullPacks))
            .with(8, 47, self.random(Band::Large))
    }

    /// All valid `tests`, and then each alone in `proof_order`, unless there are too many for that.
    fn listed<'a: 's>(self, tests: &'s [Test], proof_order: Order) -> Sequence<'s, 'a> {
        // The list ends with its largest tests, and time may run out first, so random ones come between.
        // A rule that random draws seldom meet is no obstacle to a list.
        let between = u64::from(!self.options.exhaustive);
        let list =
            Mix::of(2, Listed::new(tests, self.packer())).with(between, ALONE, Optional(self.steady()));
        let mut plan = Sequence::default().then(list);
        let mut is_proved = tests.len() <= self.options.most_to_prove;
        if let Some(spec) = self.packer() {
            plan = plan.then(Repacked::new(tests, spec));
            is_proved &= self.options.count.is_none_or(|most| most > tests.len() as u64);
        }
        if is_proved { plan.then(OneByOne::new(tests, proof_order, Origin::Proof)) } else { plan }
    }
}

impl<'a> Search<'a> {
    /// For `stress`, `compare`, and the searches within `explain`, `cases audit` and `grade`.
    pub(super) fn plan_for_failure<'s>(
        &'s self,
        options: &'s SearchOptions,
        listed: Option<&'s [Test]>,
        proof_order: Order,
        guidance: Option<Guidance<'s>>,
    ) -> Explorer<'s, 'a> {
        let (problem, spec) = (&self.judge.problem, self.validity.spec.as_ref());
        let mut seeds = self.validity.sample_choices(problem);
        seeds.extend(options.restriction.iter().map(|it| it.near.clone()));
        let samples = match self.validity.provenance.has_unread_rules() {
            _ if seeds.is_empty() => SampleUse::Never,
            true => SampleUse::OftenAndAtOnce,
            false => SampleUse::Sometimes,
        };
        let cases = if options.stored && self.is_original { &problem.cases[..] } else { &[] };
        let plan = Sequence::default().then(StoredInputs { problem, cases: cases.iter(), spec });
        let (plan, most_repeats) =
            match (&self.generator, spec.map(|spec| Draws { spec, options, samples }), listed) {
                (Some(generator), ..) => {
                    (plan.then(self.generated(generator, options)), MOST_GENERATOR_REPEATS)
                }
                (_, Some(draws), Some(tests)) => (plan.then(draws.listed(tests, proof_order)), u64::MAX),
                (_, Some(draws), None) => {
                    (plan.then(draws.opening()).then(draws.steady()), MOST_RANDOM_REPEATS)
                }
                (_, None, _) => (plan, u64::MAX),
            };
        let own = spec.filter(|_| self.generator.is_none() && !options.exhaustive);
        let packs = own.is_some_and(|spec| options.packs(spec));
        let affordable = own.map(|spec| Affordable::new(spec, packs, options.must_repeat()));
        let guided = own.zip(guidance);
        let plan = Beside::new(plan, options.seed)
            .with(affordable)
            .with(guided.map(|(spec, guidance)| WithConstants::new(spec, packs, guidance)))
            .with(guided.map(|(spec, guidance)| Guided::new(spec, packs, guidance)));
        let plan: Boxed = match spec.zip(options.restriction.as_ref()) {
            Some((spec, restriction)) => Box::new(Conforming {
                spec,
                shared: &self.validity.shared,
                required: &restriction.traits,
                strategy: plan,
            }),
            None => Box::new(plan),
        };
        let mut explorer = Explorer::new(plan, options, most_repeats);
        (explorer.corpus.seeds, explorer.corpus.is_listed) = (seeds, listed.is_some());
        explorer
    }

    /// For `hack`.
    pub(super) fn plan_for_cost<'s>(&'s self, options: &'s SearchOptions) -> Result<Explorer<'s, 'a>> {
        if options.exhaustive {
            let tests = self.all_tests()?;
            let plan = OneByOne::new(tests, Order::LargestFirst, Origin::Listed);
            let mut explorer = Explorer::new(Box::new(plan), options, u64::MAX);
            explorer.corpus.is_listed = true;
            return Ok(explorer);
        }
        let plan: Boxed = match (&self.generator, &self.validity.spec) {
            (Some(generator), _) => Box::new(self.generated(generator, options)),
            (None, Some(spec)) => Box::new(Climb::new(spec, options.pack, options.seed)),
            (None, None) => Box::new(Sequence::default()),
        };
        Ok(Explorer::new(plan, options, FEW_REPEATS))
    }

    /// For the tests that `explain` scores edits on. Half are close to the corpus's seeds, where there is a spec.
    pub fn plan_for_small_inputs(&self, options: &SearchOptions) -> Result<Explorer<'_, 'a>> {
        let plan: Boxed = match (&self.generator, &self.validity.spec) {
            (Some(generator), None) => Box::new(self.generated(generator, options)),
            (Some(generator), Some(spec)) => Box::new(half_mutated(spec, self.generated(generator, options))),
            (None, Some(spec)) => Box::new(half_mutated(spec, SmallInputs(spec))),
            (None, None) => return Err(no_inputs(&self.judge.problem)),
        };
        Ok(Explorer::new(plan, options, FEW_REPEATS))
    }

    fn generated<'s>(
        &'s self,
        generator: &'s Generator,
        &SearchOptions { seed, quiet, .. }: &SearchOptions,
    ) -> Generated<impl Fn(&mut Worker, u64) -> Result<Vec<u8>> + Copy + Send + use<'s, 'a>> {
        Generated::new(move |worker: &mut Worker, nth| {
            let mut make =
                || generator.make(self.judge, worker, &self.validity, Generator::argument(seed, nth));
            let input = make()?;
            if nth == 0 && !quiet && make()? != input {
                self.warn_once("unseeded", || {
                    let name = generator.name();
                    Diagnostic::new(format!("the generator {name} printed two different inputs for one seed"))
                        .help("seed its random numbers with its first argument, or --seed cannot repeat a search")
                });
            }
            Ok(input)
        })
    }
}

/// As `plan_for_small_inputs`, but a little beyond the ranges of `spec`.
pub fn widened_small_inputs<'s, 'a: 's>(spec: &'s Spec) -> Boxed<'s, 'a> {
    Box::new(Widened { spec, strategy: half_mutated(spec, SmallInputs(spec)) })
}

fn half_mutated<'s, 'a>(spec: &'s Spec, fresh: impl Strategy<'s, 'a> + 's) -> Mix<'s, 'a> {
    Mix::of(1, fresh).with(1, 0, Mutation { spec, is_whole: true })
}

#[cfg(test)]
mod tests {
    use parking_lot::Mutex;

    use super::super::strategies::strategy::Feedback;
    use super::super::strategies::tests::{inputs, numbers, spec, worker};
    use super::*;

    fn options(count: Option<u64>) -> SearchOptions {
        SearchOptions { seed: 1, count, ..SearchOptions::default() }
    }

    /// The origin and the input of each batch that the loop hands to so many workers, in order.
    fn explored(spec: &Spec, options: &SearchOptions, workers: usize) -> Vec<(Origin, String)> {
        let (draws, listed) =
            (Draws { spec, options, samples: SampleUse::Never }, spec.enumerate(500).unwrap());
        let plan = match &listed {
            Some(tests) => draws.listed(tests, Order::SmallestFirst),
            None => Sequence::default().then(draws.opening()).then(draws.steady()),
        };
        let (mut explorer, seen) = (Explorer::new(Box::new(plan), options, u64::MAX), Mutex::new(Vec::new()));
        explorer.corpus.is_listed = listed.is_some();
        let examined = explorer.run(
            &mut Vec::from_iter((0..workers).map(|_| worker())),
            || true,
            |_, number, batch| {
                seen.lock().extend(batch.input(Some(spec)).map(|input| (number, batch.origin, input)));
                Ok(Feedback::default())
            },
        );
        let mut seen = examined.map(|()| seen.into_inner()).unwrap();
        seen.sort_by_key(|(number, ..)| *number);
        seen.into_iter().map(|(_, origin, input)| (origin, String::from_utf8(input).unwrap())).collect()
    }

    #[test]
    fn a_search_starts_tiny_reaches_the_limits_within_fifty_and_stays_mostly_small() {
        let (spec, options) = (spec("n: 1..40000\nlist(n, 1..9)"), options(None));
        let draws = Draws { spec: &spec, options: &options, samples: SampleUse::Never };
        let plan = Sequence::default().then(draws.opening()).then(draws.steady());
        let lengths = Vec::from_iter(inputs(&spec, plan, 300).iter().map(|input| numbers(input)[0]));
        assert!(lengths[..4] == [1; 4] && lengths[..15].iter().all(|&length| length <= 2), "{lengths:?}");
        assert!(lengths[..50].contains(&40000) && lengths[200..].iter().any(|&length| length > 100));
        assert!(lengths.iter().filter(|&&length| length <= 21).count() > 240);
    }

    #[test]
    fn the_inputs_are_distinct_as_many_as_asked_for_and_the_same_with_any_number_of_workers() {
        let (spec, options) = (spec("n: 1..60\nlist(n, 1..9)"), options(Some(200)));
        let inputs = explored(&spec, &options, 1);
        assert_eq!(inputs, explored(&spec, &options, 4));
        assert_eq!(std::collections::BTreeSet::from_iter(inputs.iter().map(|it| &it.1)).len(), 200);
    }

    #[test]
    fn a_proof_follows_only_a_list_that_was_finished() {
        // The spec and --count; then how many batches are repacked, and how many are of the proof.
        let table = [
            ("1..90", None, 0, 90),
            ("1..20", Some(20), 0, 20),
            ("1..90", Some(89), 0, 0),
            ("cases 1..99 { 1..90 }", None, 16, 90),
            ("cases 1..99 { 1..90 }", Some(80), 0, 0),
        ];
        for (text, count, repacked, proof) in table {
            let inputs = explored(&spec(text), &options(count), 2);
            let count_of = |origin| inputs.iter().filter(|it| it.0 == origin).count();
            assert_eq!(
                (count_of(Origin::Repacked), count_of(Origin::Proof)),
                (repacked, proof),
                "{text} {count:?}"
            );
        }
    }
}
