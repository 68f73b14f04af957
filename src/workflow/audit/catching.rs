//! Running the cases on each edit of the reference.

use std::time::Duration;

use crate::diagnostic::Result;
use crate::exec::Exit;
use crate::judge::Worker;
use crate::mutate::{Edit, ILL_TYPED};
use crate::pool;
use crate::problem::Limits;
use crate::toolchain::Program;
use crate::verdict::Verdict;
use crate::workflow::Steps;
use crate::workflow::edited::{Batches, Edited, Subject};
use crate::workflow::examiner::{Examiner, Test};

/// An edit that takes this many times as long as the reference, and this much more, is taken to hang.
const SLOWER: u32 = 10;
const SLACK: Duration = Duration::from_millis(100);

pub enum Fate {
    /// It is not a valid program.
    Invalid,
    Untried,
    /// With the case's place among the examiner's, if only one catches it.
    Caught {
        only_by: Option<usize>,
    },
    Survives(Program),
}

/// A case that the reference passes, and the limits that its edits get there.
struct Hurdle {
    case: usize,
    limits: Limits,
}

/// The fate of each edit in order, for as many as there was time for.
pub fn fates(
    examiner: &Examiner,
    subject: &Subject,
    workers: &mut [Worker],
    reference: &Program,
    edits: &[Edit],
    batches: &Batches,
) -> Result<Vec<Fate>> {
    let hurdles = hurdles(examiner, workers, reference)?;
    let steps = Steps::begin(examiner.judge.events, "running the cases on edits", edits.len());
    let fates = pool::map(
        workers,
        edits.iter().enumerate().take_while(|_| !subject.is_late()),
        |worker, (index, edit)| {
            let built = match batches.get(worker, index)? {
                Edited::Ready { program, .. } => Some(program),
                Edited::Invalid => None,
                Edited::Apart => subject.build(worker, &edit.apply(&subject.text), Vec::new())?.ok(),
            };
            steps.advance();
            match built {
                Some(program) => fate(examiner, worker, program, &hurdles),
                None if subject.is_late() => Ok(Fate::Untried),
                None => Ok(Fate::Invalid),
            }
        },
    );
    let is_interrupted = examiner.judge.interrupt.is_set();
    fates.into_iter().map(|fate| if is_interrupted { fate.or(Ok(Fate::Untried)) } else { fate }).collect()
}

fn hurdles(examiner: &Examiner, workers: &mut [Worker], reference: &Program) -> Result<Vec<Hurdle>> {
    let (judge, generous) = (examiner.judge, examiner.judge.reference_limits());
    let hurdles =
        pool::map(workers, (0..examiner.cases.len()).take_while(|_| !examiner.is_late()), |worker, case| {
            let judgement = examiner.case(worker, case)?.judge(judge, worker, reference, &generous, false)?;
            let time = (judgement.run.cpu * SLOWER + SLACK)
                .min(judge.problem.limits.time.max(judgement.run.cpu * 3));
            Ok((judgement.verdict == Verdict::Ac)
                .then(|| Hurdle { case, limits: Limits { time, ..generous.clone() } }))
        });
    hurdles.into_iter().filter_map(Result::transpose).collect()
}

/// Stops at the second case that catches it, which shows that neither is needed for it.
fn fate(examiner: &Examiner, worker: &mut Worker, program: Program, hurdles: &[Hurdle]) -> Result<Fate> {
    let mut first = None;
    for Hurdle { case, limits } in hurdles {
        if examiner.is_late() {
            return Ok(Fate::Untried);
        }
        let test = examiner.case(worker, *case)?;
        match catches(examiner, worker, &test, &program, limits)? {
            None => return Ok(Fate::Invalid),
            Some(true) if first.replace(*case).is_some() => return Ok(Fate::Caught { only_by: None }),
            Some(_) => {}
        }
    }
    Ok(if first.is_some() { Fate::Caught { only_by: first } } else { Fate::Survives(program) })
}

/// Whether `program` fails `test`, unless that shows it to be no valid program.
pub fn catches(
    examiner: &Examiner,
    worker: &mut Worker,
    test: &Test,
    program: &Program,
    limits: &Limits,
) -> Result<Option<bool>> {
    let judgement = test.judge(examiner.judge, worker, program, limits, true)?;
    Ok((judgement.run.exit != Exit::Code(ILL_TYPED)).then_some(judgement.verdict != Verdict::Ac))
}
