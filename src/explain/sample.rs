//! Small inputs with their answers, and how the program does on each.

use crate::shrink::ChoiceKind;
use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::content::Content;
use crate::diagnostic::Result;
use crate::judge::{Judgement, LoadedCase, RunMode, Worker};
use crate::pool;
use crate::problem::Limits;
use crate::rng::Rng;
use crate::search::{Generator, SpecSource, TestSuite};
use crate::spec::{Scale, Spec};
use crate::verdict::Verdict;

/// A larger input is too slow to try every edit on.
pub const LARGEST_INPUT: u64 = 4 << 10;
/// How much of an input, an answer or an output is kept as text.
const HEAD: usize = 32 << 10;
/// How many inputs an edit is scored on.
const FAILING: usize = 8;
const PASSING: usize = 16;
/// After so many draws in a row with nothing new, there is taken to be no more.
const MOST_STALE: usize = 300;

#[derive(Debug, Clone)]
pub struct KnownTest<'a> {
    pub case: LoadedCase<'a>,
    /// The starts of its texts.
    pub input: String,
    pub answer: String,
    pub output: String,
    without_prompts: Option<[String; 2]>,
    pub verdict: Verdict,
    pub cpu: Duration,
}

pub fn head(content: &Content) -> String {
    String::from_utf8_lossy(&content.head(HEAD).unwrap_or_default()).into_owned()
}

impl<'a> KnownTest<'a> {
    /// One that has not been run, and counts as passed until it is.
    pub fn new(case: LoadedCase<'a>) -> Self {
        let (input, answer) = (head(&case.input), case.answer.as_ref().map(head).unwrap_or_default());
        Self {
            case,
            input,
            answer,
            output: String::new(),
            without_prompts: None,
            verdict: Verdict::Ac,
            cpu: Duration::ZERO,
        }
    }

    pub fn judged(case: LoadedCase<'a>, Judgement { verdict, run, difference, .. }: &Judgement) -> Self {
        let without_prompts =
            difference.as_ref().and_then(|it| Some(it.without_prompts()?.each_ref().map(head)));
        Self {
            output: head(&run.stdout),
            without_prompts,
            verdict: *verdict,
            cpu: run.cpu,
            ..Self::new(case)
        }
    }

    /// The answer and the output as they count. `None` where prompts do not, and were not looked for.
    pub fn compared(&self) -> Option<[&str; 2]> {
        match self.case.rule.ignore_prompts {
            true => self.without_prompts.as_ref().map(|texts| texts.each_ref().map(String::as_str)),
            false => Some([&self.answer, &self.output]),
        }
    }

    pub fn fails(&self) -> bool {
        self.verdict != Verdict::Ac
    }
}

/// The tests that edits are scored on.
#[derive(Debug, Clone)]
pub struct ScoringTests<'a> {
    /// Never empty. Every edit is first tried on the first, the witness.
    pub failing: Vec<KnownTest<'a>>,
    pub passing: Vec<KnownTest<'a>>,
}

impl<'a> ScoringTests<'a> {
    /// A few of `tests` with answers that differ, the earlier the better. `None` if none fails.
    pub fn choose(tests: &[KnownTest<'a>]) -> Option<Self> {
        let witness = tests.iter().find(|test| test.fails())?;
        let is_quick = |test: &&KnownTest| test.cpu <= 2 * witness.cpu + Duration::from_millis(20);
        let varied = |fails: bool, most: usize| {
            let mut chosen: Vec<(usize, &KnownTest)> = Vec::new();
            for test in tests.iter().filter(|test| test.fails() == fails).filter(is_quick) {
                let is_hang = test.verdict == Verdict::Tle && !chosen.is_empty();
                if !is_hang && !chosen.iter().any(|other| other.1.input == test.input) {
                    chosen.push((chosen.iter().filter(|other| other.1.answer == test.answer).count(), test));
                }
            }
            chosen.sort_by_key(|(repeats, _)| *repeats);
            chosen.into_iter().take(most).map(|(_, test)| test.clone()).collect()
        };
        Some(Self { failing: varied(true, FAILING), passing: varied(false, PASSING) })
    }

    pub fn witness(&self) -> &KnownTest<'a> {
        &self.failing[0]
    }

    pub fn all(&self) -> impl Iterator<Item = &KnownTest<'a>> {
        self.failing.iter().chain(&self.passing)
    }
}

/// Makes small inputs that it has not made before, and has the reference answer them.
pub struct Sampler<'s, 'a> {
    pub suite: &'s TestSuite<'a>,
    seed: u64,
    draws: AtomicU64,
    seen: Mutex<HashSet<Vec<u8>>>,
    /// The reference's.
    limits: Limits,
    /// It may go a little beyond a spec that was guessed from the samples.
    strays: AtomicBool,
}

impl<'s, 'a> Sampler<'s, 'a> {
    /// `None` without inputs or a reference. It never makes one of the `known` tests, of which the first sets the pace.
    pub fn new(
        suite: &'s TestSuite<'a>,
        worker: &mut Worker,
        known: &[KnownTest<'a>],
    ) -> Result<Option<Self>> {
        // Where any of several answers is right, the reference's decides nothing.
        let can_decide = suite.search.has_inputs() && !suite.judge.problem.checking.any_answer;
        let Some(reference) = suite.search.reference.as_ref().filter(|_| can_decide) else {
            return Ok(None);
        };
        let limits = Limits { time: Duration::from_millis(500), ..suite.judge.reference_limits() };
        let pace = suite.judge.run(worker, reference, &known[0].case.with_limits(&limits), RunMode::Fast)?;
        Ok(Some(Self {
            suite,
            seed: suite.options(Duration::ZERO, None).seed,
            draws: 0.into(),
            strays: false.into(),
            seen: Mutex::new(known.iter().map(|test| test.input.clone().into_bytes()).collect()),
            limits: Limits { time: 3 * pace.run.cpu + Duration::from_millis(40), ..limits },
        }))
    }

    /// From now on, goes beyond the ranges of a spec that was guessed from the samples. Those are so narrow that a
    /// wrong patch can pass all of them. Such an input may be invalid, so it can refute a patch but is never shown.
    pub fn widen(&self) {
        let is_narrow = self.suite.search.validity.provenance.source == Some(SpecSource::Samples);
        self.strays.store(is_narrow, Ordering::Relaxed);
    }

    /// What `keep` makes of up to `most` new cases within `time`. Half are made by changing one of `near` a little,
    /// since failures cluster, and since the passing input next to a failing one tells most.
    pub fn draw<T: Send>(
        &self,
        workers: &mut [Worker],
        near: &[KnownTest],
        (most, time): (usize, Duration),
        keep: impl Fn(&mut Worker, LoadedCase<'a>) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let (end, made, stale) = (Instant::now() + time, AtomicUsize::new(0), AtomicUsize::new(0));
        let goes_on = |_: &u64| {
            let is_dry = stale.load(Ordering::Relaxed) > MOST_STALE;
            made.load(Ordering::Relaxed) < most && !is_dry && Instant::now() < end && !self.suite.is_late()
        };
        let draws = std::iter::repeat_with(|| self.draws.fetch_add(1, Ordering::Relaxed)).take_while(goes_on);
        let drawn = pool::map(workers, draws, |worker, index| {
            stale.fetch_add(1, Ordering::Relaxed);
            let Some(case) = self.case(worker, index, near)? else { return Ok(None) };
            stale.store(0, Ordering::Relaxed);
            made.fetch_add(1, Ordering::Relaxed);
            keep(worker, case).map(Some)
        });
        drawn.into_iter().filter_map(Result::transpose).collect()
    }

    fn case(&self, worker: &mut Worker, index: u64, near: &[KnownTest]) -> Result<Option<LoadedCase<'a>>> {
        let (judge, search, rng) = (self.suite.judge, &self.suite.search, &mut Rng::new(self.seed, index));
        let input = match (&search.validity.spec, &search.generator) {
            (Some(spec), _) if index % 2 == 1 && !near.is_empty() => {
                neighbour(spec, &near[rng.below(near.len())].input, rng)
            }
            (_, Some(generator)) => Some(generator.make(
                judge,
                worker,
                &search.validity,
                Generator::argument(self.seed, index),
            )?),
            (Some(spec), None) => {
                let scale = Scale::up_to(rng.pick(&[2, 3, 3, 4, 5, 6, 8, 12, 30, 100]), rng);
                spec.generate(rng, scale).ok()
            }
            (None, None) => None,
        };
        let spec = search.validity.spec.as_ref().filter(|_| self.strays.load(Ordering::Relaxed));
        let input = input.map(|input| spec.and_then(|spec| widened(spec, &input, rng)).unwrap_or(input));
        let is_new =
            |input: &Vec<u8>| input.len() as u64 <= LARGEST_INPUT && self.seen.lock().insert(input.clone());
        let (Some(input), Some(reference)) = (input.filter(is_new), &search.reference) else {
            return Ok(None);
        };
        let case = LoadedCase::of_input(&judge.problem, input.into());
        if search.validity.objection(judge, worker, &case, RunMode::Confirmed)?.is_some() {
            return Ok(None);
        }
        let answered = judge.run(worker, reference, &case.with_limits(&self.limits), RunMode::Fast)?;
        Ok((answered.verdict == Verdict::Ac).then(|| case.with_answer(Some(answered.run.stdout))))
    }
}

/// A valid input that differs from `input` in a few of its choices.
fn neighbour(spec: &Spec, input: &str, rng: &mut Rng) -> Option<Vec<u8>> {
    let mut choices = spec.read("", input.as_bytes()).ok()?.choices;
    let places: Vec<usize> = (0..choices.len()).filter(|&place| choices[place].is_number()).collect();
    let other = spec.fresh(rng, 6).unwrap_or_default().choices;
    for _ in 0..places.len().min(1 + rng.below(3)) {
        let (place, twin) = (rng.pick(&places), choices[rng.pick(&places)].value);
        let own = choices[place];
        let alike: Vec<i128> =
            other.iter().filter(|it| it.is_number() && it.site == own.site).map(|it| it.value).collect();
        choices[place].value = match rng.below(6) {
            0 => own.value + 1,
            1 => own.value - 1,
            2 => twin,
            3 => own.value + rng.between(-9, 9),
            _ if alike.is_empty() => own.value.saturating_mul(2),
            _ => rng.pick(&alike),
        };
    }
    Some(spec.replay(&choices)?.text)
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
