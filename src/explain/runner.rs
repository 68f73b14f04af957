//! Running edited programs on small tests: one at a time, or in Java and Python many in one process.
//! No result from here is shown as a verdict.

use std::time::{Duration, Instant};

use super::limits::{relaxed, shallow};
use super::sample::{KnownTest, head};
use crate::content::Content;
use crate::diagnostic::{Context, Result};
use crate::edits::{self, SELECTOR, SweptEnd, SweptRun};
use crate::exec::{Execution, Exit};
use crate::explain::mutants::{BuildProfile, SubjectProgram, Variant};
use crate::judge::{Judge, RunMode, Worker};
use crate::problem::{Limits, RequiredExit};
use crate::units::Bytes;
use crate::verdict::Verdict;

const MOST_SWEEP_TIME: Duration = Duration::from_secs(8);
const LEAST_SWEEP_MEMORY: Bytes = Bytes::mib(256);

#[derive(Debug, Clone)]
pub struct VariantRun {
    pub verdict: Verdict,
    /// Its start.
    pub output: String,
    /// There was more.
    pub is_cut: bool,
}

impl VariantRun {
    fn new(verdict: Verdict, whole: &Content) -> Self {
        let output = head(whole);
        Self { verdict, is_cut: (output.len() as u64) < whole.len(), output }
    }
}

#[derive(Clone)]
pub struct VariantRunner<'a> {
    pub profile: BuildProfile,
    /// How long a run in a process of its own may take.
    pub limit: Duration,
    /// If there may be sweeps: the test whose unedited run sets their pace, and the least time that a run gets.
    pub sweep: Option<(KnownTest<'a>, Duration)>,
}

impl VariantRunner<'_> {
    /// The outcome of each run, in order. There are fewer if time runs out.
    pub fn run(
        &self,
        subject: &SubjectProgram,
        worker: &mut Worker,
        runs: &[(&Variant, &KnownTest)],
    ) -> Result<Vec<VariantRun>> {
        let mut outcomes = Vec::new();
        while outcomes.len() < runs.len() && !subject.is_late() {
            let rest = &runs[outcomes.len()..];
            let (variant, test) = rest[0];
            let fits =
                |run: &&(&Variant, &KnownTest)| run.0.shares_build_with(variant) && can_sweep(subject, run.1);
            let together = &rest[..rest.iter().take_while(fits).count()];
            let swept = if together.len() > 1 { self.sweep(subject, worker, together)? } else { Vec::new() };
            if swept.is_empty() {
                outcomes.push(self.alone(subject, worker, variant, test)?);
            }
            outcomes.extend(swept);
        }
        Ok(outcomes)
    }

    fn alone(
        &self,
        subject: &SubjectProgram,
        worker: &mut Worker,
        variant: &Variant,
        test: &KnownTest,
    ) -> Result<VariantRun> {
        let usual = &subject.judge.problem.limits;
        let roomy = if self.profile == BuildProfile::Checked { relaxed(usual) } else { usual.clone() };
        let time = (self.limit + Duration::from_micros(test.case.input.len())).min(roomy.time);
        let case = test.case.with_limits(&Limits { time, ..shallow(roomy, &test.case.input.stdin) });
        // A trace is mixed into the output, which is then nobody's to judge.
        let run = if variant.is_tracing() { Judge::run } else { Judge::judge };
        let judgement = run(subject.judge, worker, &variant.program, &case, RunMode::Fast)?.judged()?;
        Ok(VariantRun::new(judgement.verdict, &judgement.run.stdout))
    }

    /// The outcomes of the first so many of `runs`.
    fn sweep(
        &self,
        subject: &SubjectProgram,
        worker: &mut Worker,
        runs: &[(&Variant, &KnownTest)],
    ) -> Result<Vec<VariantRun>> {
        let (Some((pace, patience)), Some(unedited)) = (&self.sweep, runs[0].0.unedited()) else {
            return Ok(Vec::new());
        };
        let all = [(&unedited, pace)].into_iter().chain(runs.iter().copied());
        let (selector, sent) =
            edits::sweep_selector(all.map(|(it, test)| (it.choice(), test.input.as_bytes())), *patience);
        let usual = &subject.judge.problem.limits;
        let limits = Limits {
            time: subject.deadline.saturating_duration_since(Instant::now()).min(MOST_SWEEP_TIME),
            memory: usual.memory.max(LEAST_SWEEP_MEMORY),
            output: Bytes::mib(64),
            ..usual.clone()
        };
        let program = unedited.program.with_variable(SELECTOR, &selector);
        let run = subject.judge.run(worker, &program, &pace.case.with_limits(&limits), RunMode::Fast)?.run;
        let mut frames = edits::swept_runs(&run.stdout.head(usize::MAX).to("read the output")?);
        // The run that ended the sweep took all its time or its memory.
        if (1..sent).contains(&frames.len()) && !subject.is_late() {
            frames.push(SweptRun { end: SweptEnd::Slow, output: Vec::new() });
        }
        let outcome = |(SweptRun { end, output }, (variant, test)): (SweptRun, &(&Variant, &KnownTest))| {
            let stdout = Content::from(output);
            let verdict = match end {
                SweptEnd::Slow => Verdict::Tle,
                SweptEnd::Crashed => Verdict::Re,
                _ if variant.is_tracing() => Verdict::Ac,
                _ => {
                    let own =
                        Execution { stdout: stdout.clone(), exit: Exit::Code(0), stop: None, ..run.clone() };
                    subject.judge.judge_output(&variant.program, &test.case, own)?.verdict
                }
            };
            Ok(VariantRun::new(verdict, &stdout))
        };
        frames.into_iter().skip(1).zip(runs).map(outcome).collect()
    }
}

pub fn can_sweep(subject: &SubjectProgram, KnownTest { case, input, .. }: &KnownTest) -> bool {
    let fits = |answer: &Content| subject.rules.sweeps(&subject.text, case.input.len(), answer.len());
    let checking = &subject.judge.problem.checking;
    let is_plain = checking.compares()
        && checking.exit == RequiredExit::default()
        && case.input.is_stdin_alone()
        && case.expected.is_empty();
    is_plain && input.len() as u64 == case.input.len() && case.answer.as_ref().is_some_and(fits)
}
