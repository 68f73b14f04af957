//! Where the programs are run: here, or as a Slurm array.

use std::sync::OnceLock;

use super::grader::Grader;
use super::slurm::Slurm;
use crate::diagnostic::Result;
use crate::event::{Event, Stage, Steps};
use crate::grade::options::Shard;
use crate::grade::store::record::{Grade, Status};
use crate::judge::Worker;
use crate::pool;
use crate::units::count;

/// How often an array is submitted while its tasks keep dying.
const SLURM_ROUNDS: usize = 3;

/// Brings the shard's results up to date, notes their grades in `known`, and counts the students judged.
///
/// It takes one exercise after another, so that a run which must be alone has only its own judge to ask.
pub fn here(
    graders: &[Grader],
    workers: &mut [Worker],
    shard: Shard,
    known: &mut [Vec<Option<Grade>>],
) -> Result<usize> {
    let judge = graders[0].exercise.judge;
    let own: Vec<usize> = (0..graders[0].stems.len()).filter(|index| shard.holds(*index)).collect();
    let steps = Steps::begin(&judge.events, Stage::Grading, own.len() * graders.len());
    let mut judged = std::collections::HashSet::new();
    // A result that cannot be stored stops the rest, which would be lost in the same way.
    let fault = OnceLock::new();
    for (grader, known) in graders.iter().zip(known) {
        let own = own.iter().copied().take_while(|_| fault.get().is_none() && !judge.interrupt.is_set());
        let updates = pool::map(workers, own, |worker, index| {
            let update = grader.update(worker, index).map_err(|error| fault.set(error)).ok().flatten();
            steps.advance();
            Some(index).zip(update)
        });
        for (index, (grade, was_judged)) in updates.into_iter().flatten() {
            known[index] = Some(grade);
            judged.extend(was_judged.then_some(index));
        }
    }
    fault.into_inner().map_or(Ok(judged.len()), Err)
}

/// Has Slurm judge whoever is due, and counts the students whose results it wrote.
pub fn on_slurm(graders: &[Grader], workers: &mut [Worker], slurm: &Slurm) -> Result<usize> {
    let (judge, folder) = (graders[0].exercise.judge, &graders[graders.len() - 1].folder);
    let (events, interrupt) = (&judge.events, &judge.interrupt);
    let mut tally = |is_due: &(dyn Fn(&mut Worker, &Grader, usize) -> Result<bool> + Sync)| {
        let answers = pool::map(workers, 0..graders[0].stems.len(), |worker, index| {
            graders
                .iter()
                .try_fold(false, |any, grader| Ok(any || is_due(worker, grader, index)?))
                .map(usize::from)
        });
        answers.into_iter().sum::<Result<usize>>()
    };
    let total = tally(&|worker, grader, index| grader.is_due(worker, index))?;
    let before = folder.stamps();
    let written = || folder.stamps().iter().filter(|(path, time)| before.get(*path) != Some(time)).count();
    let mut left = total;
    for _ in 0..SLURM_ROUNDS {
        if left == 0 || interrupt.is_set() {
            break;
        }
        let mut job = slurm.submit(left, &folder.path.join("slurm"))?;
        events.note(format!("Slurm job {} grades {}", job.id, count(left, "submission")));
        job.wait(interrupt, |stage| {
            events.send(Event::Progress {
                stage,
                done: written().min(total) as u64,
                total: Some(total as u64),
            });
        })?;
        left = tally(&|_, grader, index| Ok(grader.standing(index)?.status == Status::Pending))?;
        if interrupt.is_set() {
            events.note(format!("cancelled Slurm job {}", job.id));
        } else {
            job.failures().for_each(|it| events.warn(it));
        }
        if job.was_cancelled() {
            break;
        }
    }
    Ok(total.saturating_sub(left))
}
