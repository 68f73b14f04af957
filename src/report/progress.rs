//! The words for work that is under way.

use crate::event::{EarlyFinding, Stage};
use crate::units::{count, duration, number};

/// A longer input is not quoted.
const MOST_QUOTED: usize = 60;

pub fn stage(stage: Stage) -> String {
    let tally =
        |tried: u64, failed: u64| format!("{} tried, {} failed", count(tried, "test"), number(failed));
    match stage {
        Stage::Building => "building".into(),
        Stage::BuildingWithChecks { program } => format!("building {program} with run-time checks"),
        Stage::TryingToolchains => "trying toolchains".into(),
        Stage::ReadingCases => "reading the cases".into(),
        Stage::Generating => "generating".into(),
        Stage::Validating => "validating".into(),
        Stage::DerivingTimeLimit => "deriving the time limit".into(),
        Stage::CheckingReference => "checking the reference".into(),
        Stage::Judging => "judging".into(),
        Stage::RunningCases => "running the cases".into(),
        Stage::RunningInput { name } => format!("running {name}"),
        Stage::Listing => "listing the tests".into(),
        Stage::Searching { tried, failed } => format!("searching: {}", tally(tried, failed)),
        Stage::RunningAlone { tried, failed } => format!("running each test alone: {}", tally(tried, failed)),
        Stage::Hacking { tried, cpu, memory } => {
            format!("searching: {}, up to {} and {memory}", count(tried, "input"), duration(cpu))
        }
        Stage::Shrinking { program, tokens } => {
            format!("shrinking for {program}: {}", count(tokens, "token"))
        }
        Stage::Sampling => "running it on more inputs, and with checks".into(),
        Stage::TryingEdits => "trying edits".into(),
        Stage::RunningCasesOnEdits => "running the cases on edits".into(),
        Stage::SearchingForMissed => "searching for what the cases miss".into(),
        Stage::ConfirmingMissed => "confirming what the cases miss".into(),
        Stage::Grading => "grading".into(),
        Stage::GradingOnSlurm { job, running, waiting } => {
            format!("job {job}: {running} running, {waiting} waiting; graded")
        }
        Stage::WritingReports => "writing the reports".into(),
    }
}

pub fn finding(finding: EarlyFinding) -> String {
    match finding {
        EarlyFinding::Failure { verdict, input, message } => {
            let input = input.trim().replace('\n', " / ");
            let input =
                if input.len() <= MOST_QUOTED { format!("`{input}`") } else { "a larger input".into() };
            format!("so far: {} on {input}: {message}", verdict.words())
        }
        EarlyFinding::Fault { file, line, cause } => format!("so far: {file}:{line}: {cause}"),
        EarlyFinding::Suspect { file, line } => format!("so far: {file}:{line} is the most suspect"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::verdict::Verdict;

    #[test]
    fn a_failing_input_is_quoted_on_one_line_if_it_is_short() {
        let words = |input| finding(EarlyFinding::Failure { verdict: Verdict::Wa, input, message: "why" });
        assert_eq!(words("2\n1 2\n"), "so far: wrong answer on `2 / 1 2`: why");
        assert_eq!(words(&"1 ".repeat(40)), "so far: wrong answer on a larger input: why");
    }
}
