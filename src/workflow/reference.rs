//! The trusted program: proving it on the stored cases, and asking it for answers.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use super::Steps;
use crate::content::Content;
use crate::diagnostic::{Diagnostic, Result};
use crate::judge::{Judge, Trial, Worker};
use crate::language::Source;
use crate::pool;
use crate::toolchain::Program;
use crate::verdict::Verdict;

pub struct Reference {
    pub program: Program,
}

impl Reference {
    /// Builds it, and refuses it if it gives a wrong answer on a stored case. It may be too slow for some.
    pub fn prepare(judge: &Judge, workers: &mut [Worker], source: &Source) -> Result<Self> {
        let built = judge.build(&mut workers[0], source)?;
        let program = built.map_err(|unbuilt| unbuilt.into_error("the reference", source))?;
        let reference = Self { program };
        reference.prove(judge, workers, Duration::MAX)?;
        Ok(reference)
    }

    /// Refuses it if it is wrong on a stored case that it answers within `patience`.
    /// Once a limited patience has run out, inputs that are no shorter are not tried.
    pub fn prove(&self, judge: &Judge, workers: &mut [Worker], patience: Duration) -> Result<()> {
        let too_long = AtomicU64::new(u64::MAX);
        let answered: Vec<_> =
            judge.problem.cases.iter().filter_map(|case| Some((case, case.answer.as_ref()?))).collect();
        let steps = Steps::begin(judge.events, "checking the reference", answered.len());
        let mut limits = judge.reference_limits();
        limits.time = limits.time.min(patience);
        let checks = pool::map(workers, answered, |worker, (case, answer)| {
            let input = case.input.load()?;
            if input.len() >= too_long.load(Ordering::Relaxed) {
                return Ok(());
            }
            let trial = Trial { input: &input, answer: Some(&answer.load()?), limits: &limits, hasty: false };
            let judgement = judge.judge_case(worker, &self.program, case, trial)?;
            if judgement.verdict == Verdict::Tle && patience < Duration::MAX {
                too_long.fetch_min(input.len(), Ordering::Relaxed);
            }
            steps.advance();
            if judgement.verdict != Verdict::Wa || judgement.award.is_some() {
                return Ok(());
            }
            let wrong = format!(
                "the reference {} is wrong on {}: {}",
                self.program.name(),
                case.name,
                judgement.message
            );
            Err(Diagnostic::new(wrong)
                .help("mend the reference or that answer, or name another in blockhouse.toml"))
        });
        checks.into_iter().collect()
    }

    /// Its output, or an error that names it.
    pub fn answer(&self, judge: &Judge, worker: &mut Worker, input: &Content) -> Result<Content> {
        let trial = Trial { input, answer: None, limits: &judge.reference_limits(), hasty: false };
        let judgement = judge.judge(worker, &self.program, trial)?;
        if judgement.verdict == Verdict::Ac {
            return Ok(judgement.run.stdout);
        }
        let (name, verdict) = (self.program.name(), judgement.verdict.words());
        Err(Diagnostic::new(format!(
            "the reference {name} gave no answer ({verdict}: {})",
            judgement.message
        )))
    }
}
