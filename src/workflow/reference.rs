//! The trusted program: proving it on the stored cases, and asking it for answers.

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
        let answered: Vec<_> =
            judge.problem.cases.iter().filter_map(|case| Some((case, case.answer.as_ref()?))).collect();
        let steps = Steps::begin(judge.events, "checking the reference", answered.len());
        let limits = judge.reference_limits();
        let checks = pool::map(workers, answered, |worker, (case, answer)| {
            let trial = Trial {
                input: &case.input.load()?,
                answer: Some(&answer.load()?),
                limits: &limits,
                hasty: false,
            };
            let judgement = judge.judge_case(worker, &program, case, trial)?;
            steps.advance();
            if judgement.verdict != Verdict::Wa || judgement.award.is_some() {
                return Ok(());
            }
            let wrong =
                format!("the reference {} is wrong on {}: {}", source.name, case.name, judgement.message);
            Err(Diagnostic::new(wrong)
                .help("mend the reference or that answer, or name another in blockhouse.toml"))
        });
        checks.into_iter().collect::<Result<()>>()?;
        Ok(Self { program })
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
