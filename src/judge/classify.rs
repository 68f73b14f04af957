//! From the facts of a run to its verdict, for all but the output: pure functions.

use std::time::Duration;

use crate::exec::{Caps, CrashCause, Execution, Exit, Stop};
use crate::language::{Fault, Language, Traits, read_crash};
use crate::problem::Limits;
use crate::sys;
use crate::toolchain::{self, Program};
use crate::units::{Bytes, duration};
use crate::verdict::Verdict;

/// A run may go this far past its time limit, so that a near miss can be told from a clear one.
const OVERRUN: f64 = 1.5;

/// The limits of one program: the problem's, with its language's allowances.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct EffectiveLimits {
    pub time: Duration,
    pub memory: Bytes,
    /// For the language's runtime.
    pub extra_memory: Bytes,
    /// What it gets, which is less than the limit if the system `is_stack_short`.
    pub stack: Bytes,
    pub is_stack_short: bool,
    pub output: Bytes,
    /// What is written to stderr counts towards `output`.
    pub counts_stderr: bool,
}

impl EffectiveLimits {
    pub fn new(limits: &Limits, language: &Language) -> Self {
        let Limits { memory, stack, output, counts_stderr, .. } = *limits;
        let granted = stack.min(toolchain::largest_stack(language));
        Self {
            time: limits.time.mul_f64(language.time_factor),
            memory,
            extra_memory: language.extra_memory,
            stack: granted,
            is_stack_short: granted < stack,
            output,
            counts_stderr,
        }
    }

    pub fn caps(&self, is_brief: bool) -> Caps {
        Caps {
            cpu: if is_brief { self.time } else { self.time.mul_f64(OVERRUN) },
            wall: self.time * 2 + Duration::from_secs(1),
            memory: self.memory + self.extra_memory,
            stack: self.stack,
            output: self.output,
        }
    }

    /// Whether load may be all that put this run over the time limit.
    pub fn is_borderline(&self, run: &Execution) -> bool {
        run.stop.is_none() && run.cpu > self.time && run.cpu <= self.time.mul_f64(OVERRUN)
    }
}

/// Why a run fails whatever it printed, if it does. Limits come before the exit status, because a
/// program that we killed for one also looks like a crash.
pub fn failure(run: &Execution, allowed: &EffectiveLimits, traits: &Traits) -> Option<(Verdict, String)> {
    broken_limit(run, allowed).or_else(|| crash(run, allowed, traits))
}

/// Why a run of one of the problem's own programs, which had at most `time`, did not end well.
pub fn trouble(program: &Program, run: &Execution, time: Duration) -> Option<String> {
    let Caps { memory, stack, output, .. } = Caps::generous(time);
    let (extra_memory, is_stack_short, counts_stderr) = Default::default();
    let allowed =
        EffectiveLimits { time, memory, extra_memory, stack, is_stack_short, output, counts_stderr };
    failure(run, &allowed, &program.language().traits).map(|(_, why)| why)
}

/// | Evidence, in this order | Verdict |
/// |---|---|
/// | Stderr counts, and with it the output is over the limit | OLE |
/// | We stopped it | That of the reason, or JE if that was a time that cannot be measured |
/// | Its peak is over the limit | MLE |
/// | Its CPU time is over the limit | TLE |
/// | The kernel refused it a larger file | OLE |
/// | It was killed from outside | JE |
fn broken_limit(run: &Execution, allowed: &EffectiveLimits) -> Option<(Verdict, String)> {
    if allowed.counts_stderr && run.stderr_len > 0 && run.stdout.len() + run.stderr_len > allowed.output.0 {
        let limit = allowed.output.exact();
        return Some((Verdict::Ole, format!("wrote more than the limit of {limit}, counting stderr")));
    }
    let measured = [
        (run.memory > allowed.memory + allowed.extra_memory, Stop::Memory),
        (run.cpu > allowed.time, Stop::Cpu),
        (run.exit == Exit::Crash(CrashCause::FileTooLarge), Stop::Output),
    ];
    let reason = run
        .stop
        .filter(|stop| !matches!(stop, Stop::Unneeded | Stop::External))
        .or(measured.iter().find(|it| it.0).map(|it| it.1))
        .or(run.stop.filter(|stop| *stop == Stop::External))?;
    let (limit, used) = (duration(allowed.time), duration(run.cpu));
    Some(match reason {
        Stop::Wall if run.cpu <= allowed.time => {
            let waited = duration(run.wall);
            (
                Verdict::Tle,
                format!(
                    "still asleep or waiting after {waited}, with {used} of CPU time; the limit is {limit}"
                ),
            )
        }
        Stop::Cpu | Stop::Wall => {
            let ended = if run.stop == Some(reason) { "stopped after" } else { "took" };
            (Verdict::Tle, format!("{ended} {used} of CPU time; the limit is {limit}"))
        }
        Stop::Untimed => {
            let waited = duration(run.wall);
            (
                Verdict::Je,
                format!("still running after {waited}, on a system where CPU time cannot be measured"),
            )
        }
        Stop::Memory => (Verdict::Mle, too_much_memory(run, allowed)),
        Stop::Output => (Verdict::Ole, format!("wrote more than the limit of {}", allowed.output.exact())),
        Stop::Disk => (Verdict::Ole, "wrote too much to files".into()),
        Stop::Tasks => (Verdict::Re, "started too many processes or threads for the sandbox".into()),
        Stop::External => (
            Verdict::Je,
            "killed from outside; the machine may be short of memory, so try fewer --jobs".into(),
        ),
        Stop::KilledLauncher | Stop::Unneeded => {
            (Verdict::Re, "killed or stopped the process that started it".into())
        }
    })
}

fn too_much_memory(run: &Execution, allowed: &EffectiveLimits) -> String {
    let mut message = format!("used {} of memory; the limit is {}", run.memory, allowed.memory.exact());
    if allowed.extra_memory > Bytes(0) {
        message += &format!(", and {} for the runtime", allowed.extra_memory.exact());
    }
    if run.stack.0 > run.memory.0 / 2 || overflowed_stack(run, allowed) {
        message += "; the stack filled it, probably by endless or very deep recursion";
    }
    message
}

/// A fault with a stack that was seen to grow, or with just about a full stack's worth of memory.
fn overflowed_stack(run: &Execution, allowed: &EffectiveLimits) -> bool {
    let full = allowed.stack.0 / 10 * 9..=allowed.stack.0 + (4 << 20);
    run.exit == Exit::Crash(CrashCause::BadAccess)
        && (run.stack.0 > allowed.stack.0 / 2 || full.contains(&run.memory.0))
}

/// What stderr says never fails a run. It only tells one kind of crash from another.
fn crash(run: &Execution, allowed: &EffectiveLimits, traits: &Traits) -> Option<(Verdict, String)> {
    if run.exit == Exit::Code(0) || run.stop == Some(Stop::Unneeded) {
        return None;
    }
    let crash = read_crash(traits, &run.stderr);
    let told = (run.exit == Exit::Crash(CrashCause::StackOverflow)).then_some(Fault::StackOverflow);
    let fault = told.or(crash.as_ref().map(|crash| crash.fault));
    if fault == Some(Fault::OutOfMemory) {
        return Some((Verdict::Mle, format!("ran out of memory; the limit is {}", allowed.memory.exact())));
    }
    let how = match run.exit {
        _ if fault == Some(Fault::StackOverflow) => CrashCause::StackOverflow.to_string(),
        _ if overflowed_stack(run, allowed) => "segmentation fault, probably stack overflow".into(),
        Exit::Code(code) => format!("exit status {code}"),
        Exit::Crash(cause) => cause.to_string(),
    };
    let cause: String = crash.iter().flat_map(|crash| crash.cause.chars().take(160)).collect();
    let message = if cause.is_empty() { how } else { format!("{how}: {cause}") };
    let overflowed = fault == Some(Fault::StackOverflow) || overflowed_stack(run, allowed);
    // Such a runtime counts calls, and stops at a depth that has nothing to do with the stack's size.
    let has_counted = traits.runtime.deep_stack.is_some() && matches!(run.exit, Exit::Code(_));
    if overflowed && allowed.is_stack_short && !has_counted {
        let (granted, see) =
            (allowed.stack, sys::for_this_system(" (see `ulimit -Hs`)", " (see `ulimit -Hs`)", ""));
        return Some((Verdict::Re, format!("{message}; only {granted} of stack could be granted{see}")));
    }
    Some((Verdict::Re, message))
}

/// What to add to the message of a run that printed the right output, and then ended with another status than 0.
pub fn after_right_output(run: &Execution, traits: &Traits) -> String {
    let stderr = String::from_utf8_lossy(&run.stderr);
    let then = match read_crash(traits, &run.stderr).filter(|crash| crash.is_certain) {
        Some(_) if traits.runtime.end_of_input.iter().any(|words| stderr.contains(words)) => {
            "it then asked for more input than there is; remove that last read"
        }
        Some(_) => "it then crashed",
        None => traits.runtime.success,
    };
    format!("; the output was right, but {then}")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::Languages;

    const ALLOWED: EffectiveLimits = EffectiveLimits {
        time: Duration::from_secs(1),
        memory: Bytes::mib(64),
        extra_memory: Bytes(0),
        stack: Bytes::mib(8),
        is_stack_short: false,
        output: Bytes::mib(1),
        counts_stderr: false,
    };

    fn run(exit: Exit, stop: Option<Stop>, cpu_ms: u64, mib: u64, stderr: &str) -> Execution {
        let cpu = Duration::from_millis(cpu_ms);
        let (memory, stderr_len) = (Bytes::mib(mib), stderr.len() as u64);
        Execution {
            exit,
            stop,
            cpu,
            wall: cpu,
            memory,
            stderr: stderr.into(),
            stderr_len,
            ..Execution::default()
        }
    }

    #[test]
    fn each_verdict_needs_its_own_evidence() {
        let (fine, killed, fault) =
            (Exit::Code(0), Exit::Crash(CrashCause::Killed), Exit::Crash(CrashCause::BadAccess));
        let no_memory = "terminate called after throwing an instance of 'std::bad_alloc'";
        let table = [
            (run(fine, None, 1000, 64, no_memory), None, ""),
            (run(fine, None, 1001, 1, ""), Some(Verdict::Tle), "took 1 s"),
            (run(fine, None, 1, 65, ""), Some(Verdict::Mle), "used 65.0 MiB"),
            (run(killed, None, 1, 1, ""), Some(Verdict::Re), "killed itself"),
            (run(killed, Some(Stop::External), 1, 1, ""), Some(Verdict::Je), "from outside"),
            (run(killed, Some(Stop::External), 1100, 1, ""), Some(Verdict::Tle), "took 1.1"),
            (run(killed, Some(Stop::Wall), 1, 1, ""), Some(Verdict::Tle), "asleep"),
            (run(killed, Some(Stop::Output), 1100, 1, ""), Some(Verdict::Ole), "1 MiB"),
            (run(killed, Some(Stop::Unneeded), 1, 1, ""), None, ""),
            (run(fault, None, 1, 1, ""), Some(Verdict::Re), "bad index"),
            (run(fault, None, 1, 9, ""), Some(Verdict::Re), "stack overflow"),
            (run(fault, None, 1, 60, ""), Some(Verdict::Re), "bad index"),
            (run(Exit::Crash(CrashCause::Abort), None, 1, 1, no_memory), Some(Verdict::Mle), "out of memory"),
            (
                run(Exit::Code(1), None, 1, 1, "debug\nValueError: x\n"),
                Some(Verdict::Re),
                "exit status 1: ValueError: x",
            ),
        ];
        let traits = Languages::built_in().named("cpp").unwrap().traits;
        for (run, verdict, words) in table {
            let (got, message) = failure(&run, &ALLOWED, &traits).unzip();
            assert_eq!(got, verdict, "{run:?}");
            assert!(message.clone().unwrap_or_default().contains(words), "{message:?}");
        }
    }
}
