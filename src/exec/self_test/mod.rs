//! Runs a probe whose use of time and memory is known, to see which of this system's measures can be believed.

pub mod probe;

use std::ffi::OsString;
use std::fs::{self, File};
use std::time::Duration;

use self::probe::{LOCK, Load};
use super::command::{Caps, Command};
use super::execution::{CrashCause, Execution, Exit};
use super::measures::Measures;
use super::run::launcher::Launcher;
use super::system::BackEnd;
use crate::cache::{Cache, SELF_TESTS};
use crate::content::Content;
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::event::Events;
use crate::fingerprint::Fingerprint;
use crate::interrupt::Interrupt;
use crate::sys::{self, files};
use crate::units::Bytes;

/// In turn, until all is confirmed. The first is enough where figures are exact, and the second where they are sampled.
/// The last shows whether a program itself can be measured, where its children cannot.
const LOADS: [Load; 3] = [LIGHT, HEAVY, Load { in_child: false, ..HEAVY }];
const LIGHT: Load =
    Load { in_child: true, cpu: Duration::from_millis(25), memory: Bytes::mib(16), pause: Duration::ZERO };
const HEAVY: Load = Load {
    in_child: true,
    cpu: Duration::from_millis(300),
    memory: Bytes::mib(96),
    pause: Duration::from_millis(200),
};

/// As `self_test`, but a pass is remembered for this binary on this system. Anything less is a warning, each time.
pub fn self_test_once(cache: &Cache, interrupt: &Interrupt, events: &Events) -> Result<Measures> {
    let back_end = BackEnd::chosen()?;
    let binary = back_end.executable().and_then(fs::metadata).ok().map(|file| files::stamp(&file));
    let key = Fingerprint::of(SELF_TESTS).with("binary", binary).with("system", sys::release());
    let key = key.with("back end", back_end.name()).finish();
    if cache.root().join(SELF_TESTS).join(&key).exists() {
        return Ok(Measures::ALL);
    }
    let measures = self_test(interrupt)?;
    match measures.gaps() {
        gaps if gaps.is_empty() => {
            drop(cache.folder(SELF_TESTS).map(|folder| File::create(folder.join(key))))
        }
        gaps => events.warn(
            Diagnostic::new(format!("this system failed the self-test: {}", gaps.join("; ")))
                .help("judge on another system before you rely on an AC"),
        ),
    }
    Ok(measures)
}

/// An `Err` means that no program can be run at all.
pub fn self_test(interrupt: &Interrupt) -> Result<Measures> {
    let binary = BackEnd::chosen()?.executable().to("find the blockhouse binary")?;
    let (mut launcher, mut found) = (Launcher::new(interrupt, Measures::ALL), Measures::NONE);
    // Beyond any reading, so that a wrong one does not stop the probe.
    let caps = Measures::NONE.enforceable(&Caps::generous(probe::LONGEST));
    let libraries = std::env::var_os("LD_LIBRARY_PATH").map(|path| ["LD_LIBRARY_PATH=".into(), path]);
    let environment = Vec::from_iter(libraries.map(OsString::from_iter));
    let command = Command { environment, ..Command::default() };
    for load in LOADS {
        let folder = launcher.empty_folder(&command)?.to_owned();
        let words = [binary.clone().into()].into_iter().chain(load.arguments()).collect();
        let command = Command { words, folder: Some(folder.clone()), ..command.clone() };
        let run = launcher.run(&command, &Content::default(), &caps)?;
        let is_held = |file: File| matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock));
        let seen = confirmed_by(&run, load, !File::open(folder.join(LOCK)).is_ok_and(is_held));
        found = Measures {
            cpu: found.cpu || seen.cpu,
            memory: found.memory || seen.memory,
            children: found.children || seen.children,
            crashes: found.crashes || seen.crashes,
        };
        if found == Measures::ALL {
            break;
        }
    }
    Ok(found)
}

/// The probe prints its CPU time by its own clock, which the wall clock bounds.
fn confirmed_by(run: &Execution, load: Load, has_all_ended: bool) -> Measures {
    let printed = run.stdout.head(100).ok().and_then(|bytes| probe::read_time(&bytes));
    let Some(own) = printed else { return Measures::NONE };
    let cpu = (load.cpu..=run.wall * 2).contains(&own) && run.cpu.abs_diff(own) <= own / 4;
    // The probe's own code and the system's libraries come on top.
    let memory = (load.memory..load.memory + load.memory).contains(&run.memory);
    let crashes = run.stop.is_none() && run.exit == Exit::Crash(CrashCause::BadAccess);
    Measures { cpu, memory, children: load.in_child && cpu && memory && has_all_ended, crashes }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn this_system_passes() {
        assert_eq!(self_test(&Interrupt::default()).unwrap(), Measures::ALL);
    }

    #[test]
    fn each_wrong_reading_costs_its_own_measure() {
        let ms = Duration::from_millis;
        let right = Execution {
            exit: Exit::Crash(CrashCause::BadAccess),
            cpu: ms(310),
            wall: ms(520),
            memory: Bytes::mib(99),
            stdout: "305000\n".into(),
            ..Execution::default()
        };
        let seen = |run: Execution| confirmed_by(&run, HEAVY, true);
        let (all, alone) = (Measures::ALL, Measures { children: false, ..Measures::ALL });
        assert_eq!(seen(right.clone()), all);
        assert_eq!(confirmed_by(&right, HEAVY, false), alone);
        assert_eq!(confirmed_by(&right, LOADS[2], true), alone);
        // No accounting, the caller's own time, and another unit.
        for cpu in [ms(0), ms(40), ms(12_700)] {
            assert_eq!(seen(Execution { cpu, ..right.clone() }), Measures { cpu: false, ..alone });
        }
        assert_eq!(seen(Execution { wall: ms(9), ..right.clone() }), Measures { cpu: false, ..alone });
        // Likewise, and memory that was only promised.
        for memory in [Bytes(0), Bytes(99 << 10), Bytes::mib(99 + 192)] {
            assert_eq!(seen(Execution { memory, ..right.clone() }), Measures { memory: false, ..alone });
        }
        assert_eq!(
            seen(Execution { exit: Exit::Code(0), ..right.clone() }),
            Measures { crashes: false, ..all }
        );
        assert_eq!(seen(Execution { stdout: Content::default(), ..right }), Measures::NONE);
    }
}
