//! One build with a switch at every site and no edit behind it. It shows what edits will cost, whether a
//! shared build acts as the program does, and which lines each test reaches.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use super::runner::{VariantRun, VariantRunner, can_sweep};
use super::sample::{KnownTest, ScoringTests};
use crate::diagnostic::Result;
use crate::edits::{Edit, Schemata};
use crate::explain::mutants::{BuildProfile, SubjectProgram, Variant, check_sites};
use crate::judge::Worker;
use crate::verdict::Verdict;

/// A run that takes longer than this is taken to hang.
const MOST_TIME: Duration = Duration::from_secs(1);
/// Where each run costs this much, only a few tests are traced.
const SLOW_RUN: Duration = Duration::from_millis(50);

/// The lines that each traced test reaches.
#[derive(Debug, Clone, Default)]
pub struct Coverage {
    /// If any, the witness's first.
    pub failing: Vec<BTreeSet<usize>>,
    pub passing: Vec<BTreeSet<usize>>,
}

pub struct SiteSurvey<'a> {
    pub runner: VariantRunner<'a>,
    /// How long a shared build takes, and one run of it.
    pub build: Duration,
    pub run: Duration,
    pub likeness: Likeness,
    pub coverage: Coverage,
}

/// How a shared build with no edit compares with the program.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Likeness {
    Same,
    /// It passes the witness, as undefined behaviour often does once it is compiled another way.
    Passes,
    Differs,
}

pub fn survey<'a>(
    subject: &SubjectProgram,
    worker: &mut Worker,
    edits: &mut [Edit],
    sample: &ScoringTests<'a>,
) -> Result<SiteSurvey<'a>> {
    let (start, witness) = (Instant::now(), sample.witness());
    let shared = check_sites(subject, worker, edits, BuildProfile::Quick)?;
    let (pace, patience) = match witness.verdict {
        Verdict::Wa => (witness, 12),
        _ => (sample.passing.iter().max_by_key(|test| test.cpu).unwrap_or(witness), 40),
    };
    let sweep = can_sweep(subject, pace).then(|| (pace.clone(), Duration::from_millis(patience)));
    let start_up = Duration::from_millis(subject.traits.profiles.start_ms);
    let own = if pace.verdict == Verdict::Tle { start_up } else { pace.cpu.max(start_up) };
    // An unoptimised build is several times slower.
    let factor = if subject.traits.runtime.is_native { 8 } else { 3 };
    let limit = (factor * own + Duration::from_millis(30)).min(MOST_TIME.max(2 * own));
    let runner = VariantRunner { profile: BuildProfile::Quick, limit, sweep };
    let mut survey = SiteSurvey {
        runner,
        build: start.elapsed(),
        run: own,
        likeness: Likeness::Same,
        coverage: Coverage::default(),
    };
    let (Some(unedited), Some(tracing)) = shared.map_or((None, None), |it| (it.unedited(), it.tracing()))
    else {
        return Ok(survey);
    };
    let mut run = |runner: &VariantRunner, variant: &Variant| {
        let most = if runner.sweep.is_none() && own > SLOW_RUN { 2 } else { usize::MAX };
        let tests: Vec<&KnownTest> =
            sample.failing.iter().take(most).chain(sample.passing.iter().take(most)).collect();
        let outcomes =
            runner.run(subject, worker, &Vec::from_iter(tests.iter().map(|test| (variant, *test))))?;
        Ok::<_, crate::diagnostic::Diagnostic>(tests.into_iter().zip(outcomes).collect::<Vec<_>>())
    };
    let mut start = Instant::now();
    let mut plain = run(&survey.runner, &unedited)?;
    if likeness(&plain) != Likeness::Same && survey.runner.sweep.take().is_some() {
        start = Instant::now();
        plain = run(&survey.runner, &unedited)?;
    }
    survey.run = start.elapsed() / plain.len().max(1) as u32;
    survey.likeness = likeness(&plain);
    // The marks go to stdout, where an interactor would get them.
    if subject.judge.problem.checking.interactor.is_none() && survey.likeness == Likeness::Same {
        for (index, (test, traced)) in run(&survey.runner, &tracing)?.into_iter().enumerate() {
            let lines = Schemata::reached(traced.output.as_bytes());
            // Tracing is slow, so a run that it cut short may have had further to go.
            let is_whole = (traced.verdict != Verdict::Tle || test.verdict == Verdict::Tle) && !traced.is_cut;
            let Coverage { failing, passing } = &mut survey.coverage;
            match is_whole && !lines.is_empty() {
                true => if test.fails() { failing } else { passing }.push(lines),
                false if index == 0 => break,
                false => {}
            }
        }
    }
    Ok(survey)
}

fn likeness(runs: &[(&KnownTest, VariantRun)]) -> Likeness {
    let Some((witness, first)) = runs.first() else { return Likeness::Same };
    let passing = || runs.iter().filter(|run| !run.0.fails());
    let spoilt = passing().filter(|run| ![Verdict::Ac, Verdict::Tle].contains(&run.1.verdict)).count();
    // With no passing test to go by, it must fail as the program does.
    let is_other =
        witness.verdict == Verdict::Wa && first.verdict != Verdict::Tle && first.output != witness.output;
    match first.verdict {
        Verdict::Ac => Likeness::Passes,
        _ if 2 * spoilt > passing().count() || is_other && passing().count() == 0 => Likeness::Differs,
        _ => Likeness::Same,
    }
}

impl Coverage {
    /// Whether the witness may reach `edit`. If not, the edit cannot change how that run ends.
    pub fn reaches(&self, edit: &Edit) -> bool {
        let Some((lines, site)) = self.failing.first().zip(edit.site.as_ref()) else { return true };
        lines.range(site.line..=edit.line.max(site.line)).next().is_some()
    }

    /// The runs that reach `line`, among the failing and among the passing. `None` if none has a mark for it.
    pub fn counts(&self, line: usize) -> Option<(usize, usize)> {
        let count = |runs: &[BTreeSet<usize>]| runs.iter().filter(|lines| lines.contains(&line)).count();
        Some((count(&self.failing), count(&self.passing))).filter(|counts| *counts != (0, 0))
    }
}
