//! Which of a system's measures the self-test has confirmed.

use std::time::Duration;

use super::command::Caps;
use super::execution::Execution;
use crate::units::Bytes;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Measures {
    pub cpu: bool,
    pub memory: bool,
    /// What a program starts is measured with it, and ends with it.
    pub children: bool,
    pub crashes: bool,
}

impl Measures {
    pub const ALL: Self = Self { cpu: true, memory: true, children: true, crashes: true };
    pub const NONE: Self = Self { cpu: false, memory: false, children: false, crashes: false };

    /// What follows from those that are not confirmed, a line for each.
    pub fn gaps(self) -> Vec<&'static str> {
        let gaps = [
            (self.cpu, "CPU time cannot be measured, so the time limit is not enforced"),
            (self.memory, "memory cannot be measured, so the memory limit is not enforced"),
            (self.children, "a process that a program starts may be neither measured nor ended"),
            (self.crashes, "a crash may not be seen for what it is"),
        ];
        gaps.into_iter().filter(|(is_confirmed, _)| !is_confirmed).map(|(_, gap)| gap).collect()
    }

    /// `caps`, without those that cannot be measured.
    pub(super) fn enforceable(self, caps: &Caps) -> Caps {
        let cpu = if self.cpu { caps.cpu } else { Duration::from_secs(1 << 30) };
        Caps { cpu, memory: if self.memory { caps.memory } else { Bytes(1 << 60) }, ..*caps }
    }

    /// A figure that is not confirmed reads zero, so that no verdict can rest on it.
    pub(super) fn confirmed(self, cpu: Duration, memory: Bytes) -> (Duration, Bytes) {
        (if self.cpu { cpu } else { Duration::ZERO }, if self.memory { memory } else { Bytes(0) })
    }

    pub(super) fn applied_to(self, run: Execution) -> Execution {
        let (cpu, memory) = self.confirmed(run.cpu, run.memory);
        Execution { cpu, memory, ..run }
    }
}
