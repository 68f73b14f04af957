//! Judging debug builds. Their checks cost time, memory and stack, so only the usual build can break a limit.

use std::time::Duration;

use super::case::LoadedCase;
use super::classify::EffectiveLimits;
use super::fast_path::RunMode;
use super::judgement::Judgement;
use super::judging::Judge;
use super::worker::Worker;
use crate::diagnostic::Result;
use crate::language::{Fault, Form, Source, mentions, read_code, read_crash};
use crate::problem::Limits;
use crate::toolchain::{Options, Program};
use crate::units::Bytes;
use crate::verdict::Verdict;

/// How many times the limit a debug build gets on a stored case. A search cannot wait so long.
const TIME_FACTOR: u32 = 3;
/// A sanitizer needs a good part of this to write its report.
const LEAST_TIME: Duration = Duration::from_secs(1);
/// With twice the limit, room for AddressSanitizer's shadow memory, its padding and the blocks that it holds back.
const EXTRA_MEMORY: Bytes = Bytes::mib(512);

impl Judge {
    /// Under `--debug`, whether `source` gets the debug build. The reference does only if it is all that is judged.
    pub(super) fn is_debugged(&self, source: &Source) -> bool {
        let solutions = &self.problem.solutions;
        self.debug
            && solutions.iter().any(|solution| solution.source == *source)
            && (solutions.len() == 1 || self.problem.reference.as_ref() != Some(source))
    }

    /// As `attempt`, but also for a debug build:
    ///
    /// | The debug run | Then |
    /// |---|---|
    /// | Stays within the problem's own limits | It decides |
    /// | Passes beyond them, or breaks its wider ones | The usual build decides |
    /// | Fails beyond them | It decides, with the usual build's time and memory |
    /// | Overflows its stack | The usual build decides, and if that fails too, this run gives the line |
    pub(super) fn attempt_any(
        &self,
        worker: &mut Worker,
        program: &Program,
        case: &LoadedCase,
        mode: RunMode,
        checks: bool,
    ) -> Result<Judgement> {
        if !program.is_debug() {
            return self.attempt(worker, program, case, mode, checks);
        }
        let (limits, traits) = (&case.limits, program.source().traits());
        let is_plain = mode == RunMode::Plain;
        let wider = Limits {
            time: LEAST_TIME.max(limits.time * if is_plain { TIME_FACTOR } else { 1 }),
            memory: match traits.runtime.is_native {
                true => limits.memory + limits.memory + EXTRA_MEMORY,
                false => limits.memory,
            },
            ..limits.clone()
        };
        let brief = if is_plain { RunMode::Brief } else { mode };
        let debug =
            with_line(program, self.attempt(worker, program, &case.with_limits(&wider), brief, checks)?);
        let overflowed = debug.verdict == Verdict::Re
            && read_crash(traits, &debug.run.stderr).is_some_and(|crash| crash.fault == Fault::StackOverflow);
        let was_stopped = matches!(debug.verdict, Verdict::Tle | Verdict::Mle | Verdict::Ole);
        let allowed = EffectiveLimits::new(limits, program.language());
        let is_within = debug.run.cpu <= allowed.time
            && debug.run.memory <= allowed.memory + allowed.extra_memory
            && limits.total_time.is_none();
        if is_within && !was_stopped && !overflowed || debug.verdict == Verdict::Je {
            return Ok(debug);
        }
        let mut usual = self.attempt(worker, &self.usual_build(program)?, case, mode, checks)?;
        let crashed = matches!(usual.verdict, Verdict::Re | Verdict::Mle);
        if overflowed && crashed {
            return Ok(Judgement { message: debug.message, hints: debug.hints, ..usual });
        }
        // An optimiser can turn endless recursion into an endless loop.
        if overflowed && usual.verdict != Verdict::Ac {
            usual.hints.push(format!("in the debug build, {}", debug.message));
        }
        if (was_stopped || overflowed) && usual.verdict == Verdict::Ac {
            self.note_unchecked(program);
        }
        if was_stopped || overflowed || debug.verdict == Verdict::Ac {
            return Ok(usual);
        }
        let mut failed = debug;
        (failed.run.cpu, failed.run.memory) = (usual.run.cpu, usual.run.memory);
        Ok(failed)
    }

    fn usual_build(&self, debug: &Program) -> Result<Program> {
        let mut builds = self.usual_builds.lock();
        if let Some((program, _)) = builds.get(debug.name()) {
            return Ok(program.clone());
        }
        let mut sources = self.problem.solutions.iter().map(|solution| &solution.source);
        let source = sources.find(|source| source.name == debug.name()).unwrap_or(debug.source());
        // The caller's worker may be tied to a terminal.
        let built = self.build_with(&mut self.worker(), source, &Options::default())?;
        let program = built.map_err(|unbuilt| unbuilt.into_error("without --debug,", source))?;
        builds.insert(source.name.clone(), (program.clone(), false));
        Ok(program)
    }

    fn note_unchecked(&self, program: &Program) {
        let mut builds = self.usual_builds.lock();
        if builds.get_mut(program.name()).is_some_and(|(_, noted)| !std::mem::replace(noted, true)) {
            self.events.note(format!(
                "the debug build of {} ran out of time or room on an input; the usual build passes it, unchecked",
                program.name()
            ));
        }
    }
}

/// Has a crash name the innermost line of the user's.
fn with_line(program: &Program, mut judgement: Judgement) -> Judgement {
    let (source, traits) = (program.source(), program.source().traits());
    if let Form::Code { entry, .. } = &source.form
        && matches!(judgement.verdict, Verdict::Wa | Verdict::Re)
    {
        let code = traits.syntax.code(&read_code(entry));
        if mentions(&code, "LOCAL") && mentions(&code, "freopen") {
            let hint = "--debug defines LOCAL; if that makes it read a file, it never sees this input";
            judgement.hints.push(hint.into());
        }
    }
    if judgement.verdict != Verdict::Re {
        return judgement;
    }
    let stderr = &mut judgement.run.stderr;
    let crash = read_crash(traits, stderr).filter(|crash| !crash.cause.is_empty());
    let dump = traits.profiles.checked_dump.and_then(|mark| memchr::memmem::find(stderr, mark.as_bytes()));
    stderr.truncate(dump.unwrap_or(usize::MAX));
    let Some(crash) = crash else { return judgement };
    if let Some((file, line)) = crash.frames.iter().find_map(|it| Some((source.file_of(it)?, it.line))) {
        judgement.message = format!("{}:{line}: {}", source.name_of(file), crash.cause);
        let code = read_code(file);
        let code = code.lines().nth(line.saturating_sub(1)).map(str::trim).filter(|code| !code.is_empty());
        let quoted =
            code.map(|code| format!("line {line} is `{}`", code.chars().take(200).collect::<String>()));
        judgement.hints.splice(..0, quoted);
    }
    judgement
}
