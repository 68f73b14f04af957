//! Running the failing input under the language's own checks.

use crate::problem::Limits;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use super::finding::{Finding, Proof};
use super::limits::{relaxed, shallow};
use super::usual_mistakes;
use crate::diagnostic::Result;
use crate::edits::{self, Schemata};
use crate::explain::mutants::{BuildProfile, SubjectProgram};
use crate::judge::{Judge, LoadedCase, RunMode, Worker, experiment};
use crate::language::{Fault, Form, Frame, Source, read_crash, template};
use crate::text;
use crate::toolchain::{BuildFailure, Program, Remark, remarks};
use crate::units::Bytes;

/// The `findings`, once the thread that makes them has.
pub type Checked = OnceLock<Result<Vec<Finding>>>;

/// What stops `program` when it runs on `case` with checks on. If it can be edited as `subject`, also what the
/// compiler warns of, and the first read that fails.
pub fn findings(
    judge: &Judge,
    worker: &mut Worker,
    (program, subject): (&Program, Option<&SubjectProgram>),
    case: &LoadedCase,
    deadline: Instant,
) -> Result<Vec<Finding>> {
    let source = program.source();
    let flags = if source.is_editable() { BuildProfile::Checked.flags(source.traits()) } else { Vec::new() };
    let mut checked = None;
    if !flags.is_empty() {
        checked = match subject.filter(|_| source.form == Form::Cargo) {
            // Its dependencies are then compiled once for all builds with checks.
            Some(subject) => subject.build(worker, &subject.text, flags)?.ok(),
            None => judge.build_with(worker, source, &experiment(program, flags, deadline))?.ok(),
        };
    }
    let mut findings =
        Vec::from_iter(crash(judge, worker, (checked.as_ref().unwrap_or(program), subject), case, deadline)?);
    if let Some(subject) = subject {
        findings.extend(warnings(subject, worker, &subject.text)?);
        findings.extend(failed_read(subject, worker, case)?);
    }
    Ok(findings)
}

/// The line at which the problem's one solution crashes on `case`, if a build with checks tells within `time`.
pub fn crash_line(judge: &Judge, case: &LoadedCase, time: Duration) -> Result<Option<Finding>> {
    let (worker, deadline) = (&mut judge.worker(), Instant::now() + time);
    let [solution] = &judge.problem.solutions[..] else { return Ok(None) };
    let Ok(program) = judge.build(worker, &solution.source)? else { return Ok(None) };
    Ok(findings(judge, worker, (&program, None), case, deadline)?.pop())
}

/// What the compiler warns of in the files of `subject`, if they have this `text`.
pub fn warnings(subject: &SubjectProgram, worker: &mut Worker, text: &str) -> Result<Vec<Finding>> {
    // Warnings are made errors, since only a failed build has a log.
    let as_errors = template::words(subject.traits.profiles.warning_flags);
    let failure = if as_errors.is_empty() { None } else { subject.build(worker, text, as_errors)?.err() };
    let mut warnings = failure.map_or(Vec::new(), |unbuilt| {
        compile_errors((subject.source(), Some(subject)), &unbuilt, usize::MAX)
    });
    warnings.retain(|warning| !usual_mistakes::is_style(&warning.cause));
    warnings.dedup_by(|a, b| (&a.file, a.line) == (&b.file, b.line));
    Ok(warnings)
}

/// C and C++ go on after a read that fails, with whatever the variable held.
fn failed_read(subject: &SubjectProgram, worker: &mut Worker, case: &LoadedCase) -> Result<Option<Finding>> {
    let (judge, flags) = (subject.judge, BuildProfile::Quick.flags(subject.traits));
    let entry = &subject.program.files[0];
    let marking = edits::marking_failed_reads(subject.rules, &entry.text).ok().flatten();
    let Some(text) = marking.filter(|_| judge.problem.checking.interactor.is_none()) else { return Ok(None) };
    let Ok(program) = subject.build(worker, &text, flags)? else { return Ok(None) };
    let limits = checking_limits(judge, case, subject.deadline);
    let output = judge.run(worker, &program, &case.with_limits(&limits), RunMode::Brief)?.run.stdout;
    Ok(Schemata::reached(&output.head(1 << 20).unwrap_or_default()).first().map(|&line| Finding {
        file: entry.name.clone(),
        line,
        cause: usual_mistakes::FAILED_READ.into(),
        code: subject.text.lines().nth(line.saturating_sub(1)).unwrap_or_default().into(),
        proof: Proof::Sanitizer,
        fault: Fault::Other,
    }))
}

fn checking_limits(judge: &Judge, case: &LoadedCase, deadline: Instant) -> Limits {
    let limits = shallow(relaxed(&judge.problem.limits), &case.input.stdin);
    let left = deadline.saturating_duration_since(Instant::now()).max(Duration::from_millis(300));
    Limits { time: limits.time.min(left), ..limits }
}

/// What stops `program`, which was built with checks if its language needs that, on `case`.
pub fn crash(
    judge: &Judge,
    worker: &mut Worker,
    (program, subject): (&Program, Option<&SubjectProgram>),
    case: &LoadedCase,
    deadline: Instant,
) -> Result<Option<Finding>> {
    let limits = checking_limits(judge, case, deadline);
    let stderr =
        judge.run(worker, &program.with_checks(), &case.with_limits(&limits), RunMode::Brief)?.run.stderr;
    let source = program.source();
    let Some(crash) = read_crash(source.traits(), &stderr).filter(|crash| !crash.cause.is_empty()) else {
        return Ok(None);
    };
    let own = crash
        .frames
        .iter()
        .find_map(|frame| finding((source, subject), frame, &crash.cause, Proof::Sanitizer));
    Ok(own.map(|finding| Finding {
        fault: crash.fault,
        cause: usual_mistakes::explained(&finding.cause, crash.fault),
        ..finding
    }))
}

/// The first errors in the log of a build that failed.
pub fn compile_errors(
    (source, subject): (&Source, Option<&SubjectProgram>),
    unbuilt: &BuildFailure,
    most: usize,
) -> Vec<Finding> {
    let runtime = &source.traits().runtime;
    let errors = remarks(&unbuilt.log).into_iter().filter(|remark| remark.is_error);
    let own = errors.filter_map(|Remark { cause, frames, .. }| {
        let mut frames = frames.iter().filter(|frame| !runtime.is_library(&frame.path));
        let finding = frames.find_map(|frame| finding((source, subject), frame, cause, Proof::Compiler))?;
        let fault = runtime.fault_in(cause);
        Some(Finding { fault, cause: usual_mistakes::explained(&finding.cause, fault), ..finding })
    });
    own.take(most).collect()
}

/// `None` unless `frame` is in one of the files of `source`. Only as a `subject` are all of those known.
fn finding(
    (source, subject): (&Source, Option<&SubjectProgram>),
    frame: &Frame,
    cause: &str,
    proof: Proof,
) -> Option<Finding> {
    let source = subject.map_or(source, SubjectProgram::source);
    let listed = subject.and_then(|subject| Some(subject.program.file_of(frame)?.path.as_path()));
    let file = listed.or_else(|| source.file_of(frame))?;
    let text = text::read(file, Bytes::mib(16)).unwrap_or_default();
    let code = text.lines().nth(frame.line.saturating_sub(1)).unwrap_or_default().to_owned();
    let (file, cause) = (source.name_of(file), cause.chars().take(300).collect());
    Some(Finding { file, line: frame.line, cause, code, proof, fault: Fault::Other })
}

/// Those of `findings` that are in the files of `subject`, each with its line in the whole text.
pub fn in_text<'f>(
    subject: &SubjectProgram,
    findings: impl IntoIterator<Item = &'f Finding>,
) -> Vec<Finding> {
    let moved = |it: &Finding| Some(Finding { line: subject.line_of(&it.file, it.line)?, ..it.clone() });
    findings.into_iter().filter_map(moved).collect()
}
