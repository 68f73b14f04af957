//! The exit status that a solution is held to.

use super::judgement::Judgement;
use crate::exec::Exit;
use crate::language::{Fault, Traits, read_crash};
use crate::problem::ExitStatus;
use crate::verdict::Verdict;

impl Judgement {
    /// The status that the program chose to end with, if it kept the limits and no signal or uncaught exception ended it.
    /// A read past the input's end is no crash here: it is how "press Enter to exit" ends.
    pub fn own_status(&self, traits: &Traits) -> Option<i32> {
        let (Exit::Code(code), None) = (self.run.exit, self.run.stop) else { return None };
        let crashed = || {
            let stderr = String::from_utf8_lossy(&self.run.stderr);
            !traits.runtime.end_of_input.iter().any(|words| stderr.contains(words))
                && read_crash(traits, &self.run.stderr)
                    .is_some_and(|it| it.is_certain || it.fault == Fault::StackOverflow)
        };
        (matches!(self.verdict, Verdict::Ac | Verdict::Re) && (code == 0 || !crashed())).then_some(code)
    }

    /// The verdict on a run that was held to the status 0, when it is held to `wanted`.
    pub(super) fn expecting(self, wanted: ExitStatus, traits: &Traits) -> Self {
        if wanted == ExitStatus::default() {
            return self;
        }
        match (self.own_status(traits), wanted) {
            (None, _) => self,
            (Some(code), ExitStatus::Code(wanted)) if code != i32::from(wanted) => {
                self.failed(Verdict::Re, format!("exit status {code}, where {wanted} is wanted"))
            }
            _ => self.failed(Verdict::Ac, String::new()),
        }
    }
}
