//! The exit statuses.

use crate::search::Claim;

/// In order of precedence, so that the status of several things is their `max`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum CommandStatus {
    Expected = 0,
    Finding = 1,
    Unjudged = 2,
    Interrupted = 130,
}

impl From<Claim> for CommandStatus {
    fn from(claim: Claim) -> Self {
        match claim.verdict() {
            _ if claim.is_clean() => Self::Expected,
            verdict if verdict.blames_program() => Self::Finding,
            _ => Self::Unjudged,
        }
    }
}
