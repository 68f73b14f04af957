//! The thread that makes a search's side builds in turn, and is stopped when the search ends.

use std::sync::atomic::Ordering;
use std::sync::mpsc::Receiver;
use std::thread;
use std::time::{Duration, Instant};

use super::side_build::SideJob;
use super::state::{ProgramUnderTest, StressState};
use crate::interrupt::Interrupt;
use crate::judge::Worker;
use crate::search::options::Tracing;

/// After this long the tracing builds are made unasked.
const FIRST_TIME: Duration = Duration::from_secs(1);

impl StressState<'_, '_> {
    /// Does the jobs of `queue` while `search` runs. If the system refuses a thread, the search does without them.
    pub fn with_side_builds<T>(&self, queue: Receiver<SideJob>, search: impl FnOnce() -> T) -> T {
        let interrupt = self.search.judge.interrupt.separate();
        thread::scope(|scope| {
            let serve = || self.make_side_builds(queue, &interrupt);
            let builder = thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, serve);
            let result = search();
            interrupt.cancel(|| {
                _ = self.side_jobs.send(SideJob::End);
                builder
                    .into_iter()
                    .for_each(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            });
            result
        })
    }

    fn make_side_builds(&self, queue: Receiver<SideJob>, interrupt: &Interrupt) {
        let (search, options, worker) =
            (self.search, self.options, &mut Worker::new(interrupt, self.search.judge.measures));
        // A slow search may never get to the test at which it would ask.
        let is_timed = self.tracing == Tracing::Sampled && !options.must_repeat();
        let mut unasked = is_timed.then(|| Instant::now() + FIRST_TIME);
        loop {
            let job = match unasked {
                Some(time) => queue
                    .recv_timeout(time.saturating_duration_since(Instant::now()))
                    .unwrap_or(SideJob::Tracing),
                None => queue.recv().unwrap_or(SideJob::End),
            };
            match job {
                SideJob::End => return,
                SideJob::Tracing => {
                    unasked = None;
                    self.tracing_builds.make(|| (!interrupt.is_set()).then(|| self.build_traced(worker))?);
                }
                SideJob::Checked(index) => self.subjects[index].checked.program.make(|| {
                    let ProgramUnderTest { program, last_batch, .. } = &self.subjects[index];
                    let built = search.build_checked(worker, program, self.time_left(), options);
                    if let Err(error) = &built
                        && last_batch.load(Ordering::Relaxed) == u64::MAX
                        && !search.judge.interrupt.is_set()
                    {
                        search.warn_unchecked(
                            program,
                            Some(&*error.message).filter(|_| !interrupt.is_set()),
                            options,
                        );
                    }
                    built.ok().flatten()
                }),
            }
        }
    }
}
