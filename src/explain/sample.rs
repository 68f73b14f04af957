//! Small inputs with their answers, and how the program does on each.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::content::Content;
use crate::diagnostic::Result;
use crate::judge::{Judgement, LoadedCase, RunMode, Worker};
use crate::problem::Limits;
use crate::search::{self, Batch, Explorer, Feedback, SpecSource, TestSuite};
use crate::toolchain::Program;
use crate::verdict::Verdict;

/// A larger input is too slow to try every edit on.
pub const LARGEST_INPUT: u64 = 4 << 10;
/// How much of an input, an answer or an output is kept as text.
const HEAD: usize = 32 << 10;
/// How many inputs an edit is scored on.
const FAILING: usize = 8;
const PASSING: usize = 16;
/// How many bytes longer than the shrunk input one that takes its place may be.
const TYPICAL_EXTRA: usize = 40;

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
        let text = if case.input.is_stdin_alone() {
            case.input.stdin.clone()
        } else {
            case.input.text().unwrap_or_default().into()
        };
        let (input, answer) = (head(&text), case.answer.as_ref().map(head).unwrap_or_default());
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

    /// The answer and the output as they count. `None` where prompts do not and were not looked for, or where
    /// one is only searched for the other.
    pub fn compared(&self) -> Option<[&str; 2]> {
        match self.case.rule.ignore_prompts {
            _ if self.case.rule.mode.searches() => None,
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

/// Shrinking ends at an input whose values are all alike, which is what a rule that was not read most often forbids.
/// No right patch mends such an input, so a short and varied one takes its place as the witness, unless it is a case.
pub fn put_typical_failure_first(known: &mut [KnownTest]) {
    let Some(shrunk) = known.first().filter(|it| it.verdict == Verdict::Wa && it.case.stored.is_none())
    else {
        return;
    };
    let is_short = |test: &KnownTest| test.input.len() <= shrunk.input.len() + TYPICAL_EXTRA;
    let failures = known.iter().enumerate().filter(|(_, test)| test.verdict == Verdict::Wa && is_short(test));
    let variety = |test: &KnownTest| BTreeSet::from_iter(test.input.split_whitespace()).len();
    let typical = failures.min_by_key(|(_, test)| Reverse(variety(test))).map_or(0, |(index, _)| index);
    known.swap(0, typical);
}

/// Makes small inputs that it has not made before, and has the reference answer them.
pub struct Sampler<'s, 'a> {
    suite: &'s TestSuite<'a>,
    explorer: Mutex<Explorer<'s, 'a>>,
    reference: &'s Program,
    /// The reference's.
    limits: Limits,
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
        let limits = Limits { time: 3 * pace.run.cpu + Duration::from_millis(40), ..limits };
        let mut explorer = suite.search.plan_for_small_inputs(&suite.options(Duration::ZERO, None))?;
        known.iter().for_each(|test| _ = explorer.corpus.meet(test.input.as_bytes()));
        Ok(Some(Self { suite, explorer: Mutex::new(explorer), reference, limits }))
    }

    /// From now on, goes beyond the ranges of a spec that was guessed from the samples. Those are so narrow that a
    /// wrong patch can pass all of them. Such an input may be invalid, so it can refute a patch but is never shown.
    pub fn widen(&self) {
        let validity = &self.suite.search.validity;
        if let Some(spec) =
            validity.spec.as_ref().filter(|_| validity.provenance.source == Some(SpecSource::Samples))
        {
            self.explorer.lock().strategy = search::widened_small_inputs(spec);
        }
    }

    /// What `keep` makes of up to `most` new cases within `time`. Half are made by changing one of `near` a little.
    pub fn draw<T: Send>(
        &self,
        workers: &mut [Worker],
        near: &[KnownTest],
        (most, time): (usize, Duration),
        keep: impl Fn(&mut Worker, LoadedCase<'a>) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let (validity, explorer) = (&self.suite.search.validity, &mut *self.explorer.lock());
        let choices = |test: &KnownTest| Some(validity.choices("", test.input.as_bytes()).ok()??.choices);
        explorer.corpus.seeds = near.iter().filter_map(choices).collect();
        explorer.corpus.repeats = Default::default();
        let (end, kept) = (Instant::now() + time, Mutex::new(BTreeMap::new()));
        let goes_on = || kept.lock().len() < most && Instant::now() < end && !self.suite.is_late();
        explorer.run(workers, goes_on, |worker, number, batch| {
            if let Some(case) = self.answered(worker, batch)? {
                let item = keep(worker, case)?;
                kept.lock().insert(number, item);
            }
            Ok(Feedback::default())
        })?;
        Ok(kept.into_inner().into_values().collect())
    }

    /// `None` unless it is small and valid, and the reference answers it quickly.
    fn answered(&self, worker: &mut Worker, batch: &Batch) -> Result<Option<LoadedCase<'a>>> {
        let (judge, validity) = (self.suite.judge, &self.suite.search.validity);
        let input = batch.input(validity.spec.as_ref()).filter(|input| input.len() as u64 <= LARGEST_INPUT);
        let Some(case) = input.map(|input| LoadedCase::of_text(&judge.problem, input)) else {
            return Ok(None);
        };
        if validity.objection(judge, worker, &case, RunMode::Confirmed)?.is_some() {
            return Ok(None);
        }
        let answered = judge.run(worker, self.reference, &case.with_limits(&self.limits), RunMode::Fast)?;
        Ok((answered.verdict == Verdict::Ac).then(|| case.answered_by(&answered)))
    }
}
