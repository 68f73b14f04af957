//! The time, memory and output that a solution may use.

use std::time::Duration;

use crate::units::Bytes;
use crate::verdict::Verdict;

#[derive(Debug, Clone, PartialEq)]
pub struct Limits {
    pub time: Duration,
    pub total_time: Option<Duration>,
    pub memory: Bytes,
    pub stack: Bytes,
    pub output: Bytes,
    /// What is written to stderr counts towards `output`.
    pub counts_stderr: bool,
    /// Neither a flag nor a file stated it.
    pub time_assumed: bool,
    pub memory_assumed: bool,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            time: Duration::from_secs(2),
            total_time: None,
            memory: Bytes::mib(1024),
            stack: Bytes::mib(1024),
            output: Bytes::mib(64),
            counts_stderr: false,
            time_assumed: true,
            memory_assumed: true,
        }
    }
}

impl Limits {
    /// What to do about `verdict`, if it is for breaking a limit that nobody stated.
    pub fn assumed_hint(&self, verdict: Verdict) -> Option<&'static str> {
        match verdict {
            Verdict::Tle if self.time_assumed => {
                Some("that time limit is assumed; state the problem's with -t")
            }
            Verdict::Mle if self.memory_assumed => {
                Some("that memory limit is assumed; state the problem's with -m")
            }
            _ => None,
        }
    }

    /// Takes those of the limits that are stated. The stack follows the memory.
    pub fn state(&mut self, time: Option<Duration>, memory: Option<Bytes>, output: Option<Bytes>) {
        if let Some(time) = time {
            (self.time, self.time_assumed) = (time, false);
        }
        if let Some(memory) = memory {
            (self.memory, self.stack, self.memory_assumed) = (memory, memory, false);
        }
        self.output = output.unwrap_or(self.output);
    }
}
