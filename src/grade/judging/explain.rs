//! `grade --explain`: the line of a failing program that is most likely at fault.

use std::time::Duration;

use super::excerpts::place;
use super::stress::warn;
use crate::explain::{self, Finding, Proof};
use crate::grade::store::record::{Record, SuspectLine};
use crate::judge::Worker;
use crate::language::Frame;
use crate::suite::Suite;
use crate::toolchain::Program;

/// For each failing program.
const TIME: Duration = Duration::from_secs(15);

pub fn is_due(record: &Record) -> bool {
    record.suspects.is_none() && record.cases.iter().any(|case| case.verdict.blames_program())
}

pub fn add_to(record: &mut Record, suite: &Suite, worker: &mut Worker, program: &Program) {
    if !is_due(record) {
        return;
    }
    // A finding's own words may quote a hidden answer, and one in a supplied file is not the student's.
    let suspect = |finding: Finding| {
        let (file, line) = place(&[Frame { path: finding.file, line: finding.line }], &record.sources)?;
        let repair = if let Proof::Edit { after, .. } = finding.proof { Some(after) } else { None };
        Some(SuspectLine { file, line, repair })
    };
    match explain::suspects(suite, worker, program, TIME) {
        Ok(findings) => {
            record.suspects =
                Some(findings.into_iter().filter(|it| !it.is_weak()).filter_map(suspect).collect());
        }
        Err(error) => {
            warn(suite.judge, &format!("no suspected line for {}", record.grade.student.label), error)
        }
    }
}
