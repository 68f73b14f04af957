//! When a search builds the programs for tracing, and which inputs it runs in those builds.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use super::side_build::SideJob;
use super::state::{ProgramUnderTest, StressState, TracedPrograms};
use super::time_budget::Load;
use super::traced_program::{Patience, TracedProgram};
use crate::diagnostic::{Diagnostic, Result};
use crate::edits::SourceConstants;
use crate::judge::{EditableProgram, LoadedCase, Worker};
use crate::search::batch::{Batch, Origin};
use crate::search::coverage::LineCoverage;
use crate::search::options::{GRACE, Tracing};
use crate::search::stored::LARGE_CASE;
use crate::search::strategies::strategy::Feedback;
use crate::spec::Test;
use crate::suite::smallest_first;
use crate::toolchain::Program;

/// Most faults show within so many tests, and must not wait for a build.
pub const FIRST_TESTS: u64 = 200;

/// With more solutions than this, the builds would take longer than the search.
const MOST_SUBJECTS: usize = 4;

/// Unless every input is traced: how many stored cases are, and one in how many lone tests and packs.
const MOST_CASES: usize = 20;
const LONE_ONE_IN: u64 = 8;
const PACKS_ONE_IN: u64 = 2;

/// Fewer traced tests than this say little of the lines that they missed.
const FEWEST_TRACED: u64 = 30;

/// A reference is slow if its answers take this long on average, and so many times as long as a traced run.
const SLOW_ANSWER: Duration = Duration::from_millis(30);
const SLOW_FACTOR: u32 = 8;

impl<'a> StressState<'_, 'a> {
    /// Those of the subjects and the reference. A source that cannot be read for them has none.
    pub fn constants(&self) -> SourceConstants {
        let (mut constants, subjects) =
            (SourceConstants::default(), self.subjects.iter().map(|it| it.program));
        for program in subjects.chain(&self.search.reference) {
            let Ok(editable) = EditableProgram::open(self.search.judge, program) else { continue };
            editable.files.iter().for_each(|file| _ = constants.add(&editable.rules.grammar, &file.text));
        }
        constants
    }

    /// The tracing builds, if they are there when the search has had so many `tests`. A search that must repeat waits for
    /// them, unless it is over.
    pub fn traced(&self, tests: u64) -> Option<&TracedPrograms> {
        let waits = || self.options.must_repeat() && self.goes_on();
        match self.tracing {
            Tracing::Off => None,
            Tracing::Sampled if tests < FIRST_TESTS => self.tracing_builds.ready(),
            _ => self.tracing_builds.get((&self.side_jobs, SideJob::Tracing), waits),
        }
    }

    /// A program may be slow on just the inputs that tracing leads to. So under a clock that gets only a share of the
    /// time, and a larger one where it spares a slow reference.
    pub fn has_time_to_trace(&self) -> bool {
        let one_in = if self.mean_answer_time() > SLOW_ANSWER { 3 } else { 6 };
        self.options.must_repeat() || *self.tracing_time.lock() <= self.elapsed() * self.jobs as u32 / one_in
    }

    /// Builds the programs that are still being searched, and traces them on the stored cases.
    pub fn build_traced(&self, worker: &mut Worker) -> Option<TracedPrograms> {
        let (search, is_complete) = (self.search, self.tracing == Tracing::Complete);
        let is_open = Vec::from_iter(self.subjects.iter().map(|subject| self.is_traced(subject)));
        if !is_complete && is_open.iter().filter(|it| **it).count() > MOST_SUBJECTS {
            return None;
        }
        let mut build = |program: &Program| {
            let built = TracedProgram::build(search.judge, worker, program);
            let untraced = |why: &Diagnostic| format!("{} cannot be traced: {}", program.name(), why.message);
            match &built {
                Err(why) if is_complete => search.judge.events.warn(Diagnostic::new(untraced(why))),
                Err(why) => search.judge.events.detail(untraced(why)),
                Ok(_) => {}
            }
            built.ok()
        };
        let subjects = self.subjects.iter().zip(is_open);
        let subjects = subjects.map(|(subject, is_open)| is_open.then(|| build(subject.program))?).collect();
        let traced = TracedPrograms { subjects, reference: search.reference.as_ref().and_then(build) };
        let problem = &search.judge.problem;
        let mut cases = if self.options.stored { smallest_first(problem) } else { Vec::new() };
        if !is_complete {
            cases.retain(|case| case.input.size_on_disk() <= LARGE_CASE);
            cases.truncate(MOST_CASES);
        }
        for stored in cases {
            let case = LoadedCase::read_input(problem, stored).ok()?;
            let load = Load::of(&[Test::whole(case.input.text().ok()?)]);
            self.cover_case(worker, &traced, (&case, 1), load).ok()?;
        }
        Some(traced).filter(|it| it.subjects.iter().chain([&it.reference]).any(Option::is_some))
    }

    /// One that has failed no longer is, unless the search must repeat: when it fails depends on the threads.
    fn is_traced(&self, subject: &ProgramUnderTest) -> bool {
        let last = subject.last_batch.load(Ordering::Relaxed);
        last == u64::MAX || self.options.must_repeat() || self.tracing == Tracing::Complete
    }

    /// Runs a batch that is only to be traced.
    pub fn trace(&self, worker: &mut Worker, batch: &Batch) -> Result<Feedback> {
        let (Some(traced), Some(case)) = (self.tracing_builds.ready(), self.case_of(batch)) else {
            return Ok(Feedback::default());
        };
        let (mut feedback, mut longest, started) = (Feedback::default(), Duration::ZERO, Instant::now());
        let patience = Patience::Brief(Load::of(&batch.tests), self.elapsed());
        let mut trace = |program: Option<&TracedProgram>| {
            let traced = program.map(|it| it.trace((self.search.judge, worker), &case, patience)).transpose();
            traced.map(|it| it.flatten().unwrap_or_default())
        };
        for (subject, program) in self.subjects.iter().zip(&traced.subjects) {
            let (own, time) = trace(program.as_ref().filter(|_| self.is_traced(subject)))?;
            feedback.traces.push(own);
            longest = longest.max(time);
        }
        feedback.is_reference_slow = !self.options.must_repeat()
            && !longest.is_zero()
            && self.mean_answer_time() > SLOW_ANSWER.max(longest * SLOW_FACTOR);
        feedback.traces.push(trace(traced.reference.as_ref().filter(|_| !feedback.is_reference_slow))?.0);
        *self.tracing_time.lock() += started.elapsed();
        Ok(feedback)
    }

    /// Counts the lines that batch `number` reaches, if it is among those that are traced.
    pub fn cover(&self, worker: &mut Worker, number: u64, batch: &Batch) -> Result<()> {
        let Some(traced) = self.traced(batch.earlier_tests) else { return Ok(()) };
        let is_wanted = match batch.origin {
            Origin::Stored => false,
            _ if self.tracing == Tracing::Complete => true,
            Origin::Novel => true,
            _ if !self.has_time_to_trace() => false,
            _ if batch.earlier_tests < 2 * FIRST_TESTS => true,
            _ => number.is_multiple_of(if batch.tests.len() > 1 { PACKS_ONE_IN } else { LONE_ONE_IN }),
        };
        let is_open = self.covered(traced).any(|program| !program.has_reached_all());
        let Some(case) = (is_wanted && is_open).then(|| self.case_of(batch)).flatten() else { return Ok(()) };
        let started = Instant::now();
        self.cover_case(worker, traced, (&case, batch.tests.len()), Load::of(&batch.tests))?;
        if self.tracing == Tracing::Sampled {
            *self.tracing_time.lock() += started.elapsed();
        }
        Ok(())
    }

    fn cover_case(
        &self,
        worker: &mut Worker,
        traced: &TracedPrograms,
        tests: (&LoadedCase, usize),
        load: Load,
    ) -> Result<()> {
        for program in self.covered(traced) {
            let patience = match self.tracing {
                Tracing::Complete => {
                    Patience::Long((tests.0.limits.time * 5).min(self.time_left().saturating_add(GRACE / 2)))
                }
                _ => Patience::Brief(load, self.elapsed()),
            };
            program.cover((self.search.judge, worker), tests, patience)?;
        }
        Ok(())
    }

    /// The programs whose coverage is told.
    fn covered<'t>(&self, traced: &'t TracedPrograms) -> impl Iterator<Item = &'t TracedProgram> {
        let subjects = self.subjects.iter().zip(&traced.subjects);
        let open = subjects.filter(|(subject, _)| self.is_traced(subject));
        open.flat_map(|(_, program)| program)
            .chain(traced.reference.iter().filter(|_| self.search.is_original))
    }

    fn case_of(&self, batch: &Batch) -> Option<LoadedCase<'a>> {
        Some(self.search.case_of(batch.input(self.search.validity.spec.as_ref())?, None))
    }

    /// That of the subject with this index, and that of its original.
    pub fn coverage(&self, subject: usize) -> [Option<LineCoverage>; 2] {
        let Some(traced) = self.tracing_builds.ready() else { return [None, None] };
        let is_complete = self.tracing == Tracing::Complete;
        let is_telling =
            |it: &LineCoverage| is_complete || it.traced >= FEWEST_TRACED || it.unreached().next().is_none();
        [traced.subjects[subject].as_ref(), traced.reference.as_ref().filter(|_| self.search.is_original)]
            .map(|program| program?.coverage(is_complete).filter(is_telling))
    }
}
