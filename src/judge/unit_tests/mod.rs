//! Judging a program by unit tests. One process runs them all, and another takes over after a hang or a crash.

mod report;
mod verdict;

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use self::report::{EndedTest, RunnerReport, TestOutcome, is_within};
use super::case::LoadedCase;
use super::classify::EffectiveLimits;
use super::judgement::Judgement;
use super::judging::Judge;
use super::worker::Worker;
use crate::diagnostic::{Diagnostic, Result};
use crate::exec::{Caps, Execution, StepCaps, Stop};
use crate::language::Form;
use crate::problem::Limits;
use crate::sources::UnitTests;
use crate::toolchain::{Program, refusals};
use crate::verdict::Verdict;

/// What loading a file of tests or setting up a class gets, beyond the time of a test.
const SETUP_TIME: Duration = Duration::from_secs(5);
/// What the framework gets to start.
const START_TIME: Duration = Duration::from_secs(60);
const MOST_TESTS: usize = 10_000;

/// What a run of all tests has shown.
pub struct FoundTests {
    /// In the order in which they ran. A file or a class that failed is among them.
    pub judged: Vec<(String, Judgement)>,
    pub skipped: Vec<String>,
    /// The framework's release, and a file of it if that can be replaced unseen.
    pub framework: (String, String),
}

impl Judge {
    /// Judges `program` on the tests with these `names`.
    pub fn judge_tests<'n>(
        &self,
        worker: &mut Worker,
        (program, tests): (&Program, &UnitTests),
        names: &[&'n str],
        limits: &Limits,
    ) -> Result<HashMap<&'n str, Judgement>> {
        let (allowed, traits) =
            (EffectiveLimits::new(limits, program.language()), &program.language().traits);
        let mut judged: HashMap<&str, Judgement> = HashMap::new();
        let mut was_killed = false;
        while let due @ [_, ..] =
            &Vec::from_iter(names.iter().copied().filter(|it| !judged.contains_key(it)))[..]
        {
            let (mut report, run) = self.run_tests(worker, (program, tests), due, limits)?;
            let (before, is_due) = (judged.len(), HashSet::<&str>::from_iter(due.iter().copied()));
            for ended in &report.ended {
                let judgement =
                    |is_own| self.excused(program, &run, verdict::of_ended(ended, is_own, tests, &allowed));
                match is_due.get(ended.name.as_str()) {
                    // Of two reports on one test, a failure counts.
                    Some(name) if judged.get(name).is_none_or(|it| it.verdict == Verdict::Ac) => {
                        judged.insert(name, judgement(true));
                    }
                    None if ended.outcome != TestOutcome::Passed => {
                        for name in due.iter().filter(|it| is_within(it, &ended.name)) {
                            judged.entry(name).or_insert_with(|| judgement(false));
                        }
                    }
                    _ => {}
                }
            }
            let (has_advanced, (current, is_test)) = (judged.len() > before, report.current.clone());
            let may_be_innocent = match run.stop {
                // Earlier tests have used a part of these.
                Some(Stop::Memory | Stop::Output | Stop::Disk | Stop::Tasks) => has_advanced,
                Some(Stop::External) => !std::mem::replace(&mut was_killed, true),
                _ => has_advanced && (!is_test || report.is_done),
            };
            if may_be_innocent {
                continue;
            }
            let setting_up = (!is_test).then_some(current.as_str());
            let judgement = match report.is_done {
                true => verdict::of_absent(),
                false => self.excused(
                    program,
                    &run,
                    verdict::of_cut_short(report.last_step(&run), setting_up, &allowed, traits),
                ),
            };
            let rest = || due.iter().copied().filter(|name| !judged.contains_key(name));
            let mut blamed: Vec<&str> =
                rest().filter(|it| if is_test { *it == current } else { is_within(it, &current) }).collect();
            if !has_advanced && (blamed.is_empty() || report.is_done) {
                blamed = rest().collect();
            }
            judged.extend(blamed.into_iter().map(|name| (name, judgement.clone())));
        }
        Ok(judged)
    }

    /// Runs all tests that the framework finds, in one process.
    pub fn find_tests(
        &self,
        worker: &mut Worker,
        program: &Program,
        tests: &UnitTests,
    ) -> Result<FoundTests> {
        let limits = self.reference_limits();
        let allowed = EffectiveLimits::new(&limits, program.language());
        let (mut report, run) = self.run_tests(worker, (program, tests), &[], &limits)?;
        let (skipped, ran): (Vec<&EndedTest>, Vec<_>) =
            report.ended.iter().partition(|it| it.outcome == TestOutcome::Skipped);
        let judge = |it: &EndedTest| {
            (it.name.clone(), self.excused(program, &run, verdict::of_ended(it, true, tests, &allowed)))
        };
        let (mut judged, skipped) =
            (Vec::from_iter(ran.into_iter().map(judge)), skipped.iter().map(|it| it.name.clone()).collect());
        if !report.is_done {
            let ending =
                verdict::of_cut_short(report.last_step(&run), None, &allowed, &program.language().traits);
            judged.push((report.current.0, ending));
        }
        Ok(FoundTests { judged, skipped, framework: report.ready.unwrap_or_default() })
    }

    /// One process, for the `wanted` tests or else for all.
    fn run_tests(
        &self,
        worker: &mut Worker,
        (program, tests): (&Program, &UnitTests),
        wanted: &[&str],
        limits: &Limits,
    ) -> Result<(RunnerReport, Execution)> {
        if !matches!(&program.source().form, Form::Code { entry, .. } if entry.ends_with(tests.framework.entry()))
        {
            let (name, language) = (program.name(), &tests.language);
            return Err(Diagnostic::new(format!(
                "the unit tests are for a program in {language}, which {name} is not"
            )));
        }
        let allowed = EffectiveLimits::new(limits, program.language());
        let caps = allowed.caps(false);
        let step = |more| StepCaps { cpu: caps.cpu + more, wall: caps.wall + more };
        let steps = 8 * (8 + if wanted.is_empty() { MOST_TESTS } else { wanted.len() });
        let whole = Caps { cpu: START_TIME + step(SETUP_TIME).cpu * steps as u32, ..caps };
        let mut launch = |watches_reads| {
            let mut report = RunnerReport::new(step(Duration::ZERO), step(SETUP_TIME), steps);
            let case = LoadedCase::of_stdin(&self.problem, report.request(tests, wanted)).with_limits(limits);
            let mut command = self.command(worker, program, &case)?;
            command.grant.iter_mut().for_each(|grant| grant.watches_reads = watches_reads);
            let (_shared, caps) = (self.quiet.read(), (&whole, step(START_TIME)));
            let run = worker.launcher.run_in_steps(&command, &case.input.stdin, caps, &mut report)?;
            Result::<_>::Ok((report, run))
        };
        // A framework opens hundreds of files. In the sandbox those are watched only once one has been refused.
        let (mut report, run) = match launch(false)? {
            (report, run) if run.sandboxed && report.complaints().any(tells_of_refusal) => launch(true)?,
            first => first,
        };
        if report.is_missing {
            return Err(tests.framework.missing());
        }
        if report.ready.is_none() {
            let ending =
                verdict::of_cut_short(report.last_step(&run), None, &allowed, &program.language().traits);
            let why = self.excused(program, &run, ending).message;
            return Err(Diagnostic::new(format!("{} did not start: {why}", tests.framework.name)));
        }
        Ok((report, run))
    }

    /// What the `whole` run was refused counts only for a test that failed with such an error.
    fn excused(&self, program: &Program, whole: &Execution, mut judgement: Judgement) -> Judgement {
        if !tells_of_refusal(&judgement.run.stderr) {
            return judgement;
        }
        (judgement.run.sandboxed, judgement.run.refused) = (whole.sandboxed, whole.refused.clone());
        self.confiner.with_refusals(program, judgement)
    }
}

fn tells_of_refusal(complaint: &[u8]) -> bool {
    refusals::tells_of_refusal(&String::from_utf8_lossy(complaint))
}
