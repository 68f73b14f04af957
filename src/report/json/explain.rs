//! The JSON of `explain`.

use serde::Serialize;

use super::stress;
use crate::explain::{self, Diagnosis, EditCount, Explanation, FileHunk, Proof};
use crate::report::terminal::explain::{changes, descriptions, evidence, passes};

#[derive(Serialize)]
pub struct Solution<'a> {
    #[serde(flatten)]
    searched: stress::Solution<'a>,
    findings: Vec<Finding<'a>>,
    edits: Option<EditCount>,
    description: String,
    unexamined: Vec<&'a str>,
}

#[derive(Serialize)]
pub struct Finding<'a> {
    pub kind: &'static str,
    file: &'a str,
    line: usize,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    before: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    after: Option<&'a str>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    changes: &'a [FileHunk],
    weak: bool,
}

pub fn body<'a>(explanation: &'a Explanation) -> stress::Body<'a, Solution<'a>> {
    let Explanation { stress, diagnosis, findings, .. } = explanation;
    let (edits, unexamined) = match diagnosis {
        Diagnosis::Fails(failure) => (failure.edits.as_ref().ok().copied(), &failure.unexamined[..]),
        _ => (None, &[][..]),
    };
    let solution = Solution {
        searched: stress::solution(stress, &stress.entries[0]),
        findings: findings.iter().map(finding).collect(),
        edits,
        description: descriptions(explanation).join(" "),
        unexamined: unexamined.iter().map(|file| file.name.as_str()).collect(),
    };
    stress::Body::new(stress.seed, &stress.provenance, vec![solution])
}

pub fn finding(finding: &explain::Finding) -> Finding<'_> {
    let explain::Finding { file, line, cause, code, proof, .. } = finding;
    let plain = Finding {
        kind: "diagnostic",
        file,
        line: *line,
        message: cause.clone(),
        before: None,
        after: None,
        changes: &[],
        weak: finding.is_weak(),
    };
    match proof {
        Proof::Compiler => plain,
        Proof::Sanitizer => Finding { kind: "sanitizer", ..plain },
        Proof::Suspect(facts) => Finding { kind: "suspect", message: evidence(facts), ..plain },
        Proof::Edit { after, hunks, passed } => Finding {
            kind: if passed.is_proof() { "repair" } else { plain.kind },
            message: format!("{cause}; with {} it {}", changes(hunks), passes(passed)),
            before: Some(code),
            after: Some(after),
            changes: hunks,
            ..plain
        },
    }
}
