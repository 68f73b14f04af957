//! Results as diagnostics: compile errors, a crash's line, `explain`'s findings, and a verdict that has no line.

use std::path::{Path, PathBuf};

use lsp_types::{Diagnostic as LspDiagnostic, DiagnosticSeverity, NumberOrString, TextEdit};

use super::snapshot::JudgedText;
use super::uri;
use crate::explain::{FileHunk, Finding, Proof};
use crate::language::{Source, read_crash};
use crate::report::json;
use crate::text::escape;
use crate::toolchain::remarks;

/// Later errors mostly follow from the first.
const MOST_COMPILE_ERRORS: usize = 20;

#[derive(Debug, Clone)]
pub struct LineMark {
    pub file: PathBuf,
    pub diagnostic: LspDiagnostic,
    /// The edits of a proven repair, each with its file.
    pub repair: Vec<(PathBuf, TextEdit)>,
}

/// Places marks in the text that was judged.
#[derive(Clone, Copy)]
pub struct Marker<'a> {
    pub snapshot: &'a JudgedText,
    pub source: &'a Source,
    /// What the names of files start from.
    pub root: &'a Path,
}

impl LineMark {
    /// `message` is safe to show already.
    pub fn new(
        snapshot: &JudgedText,
        (file, line): (&Path, usize),
        (severity, code): (DiagnosticSeverity, &str),
        message: String,
    ) -> Option<Self> {
        let diagnostic = LspDiagnostic {
            range: snapshot.range(file, line)?,
            severity: Some(severity),
            code: Some(NumberOrString::String(code.into())),
            source: Some("blockhouse".into()),
            message,
            ..LspDiagnostic::default()
        };
        Some(Self { file: file.into(), diagnostic, repair: Vec::new() })
    }
}

impl Marker<'_> {
    /// The errors in a compiler's `log` that are in the user's files. Warnings are left to other servers.
    pub fn compile_errors(self, log: &str) -> Vec<LineMark> {
        let errors = remarks(log).into_iter().filter(|remark| remark.is_error).filter_map(|remark| {
            let mut frames = remark.frames.iter();
            let (file, line) =
                frames.find_map(|it| Some((self.snapshot.file_of(self.source, it)?, it.line)))?;
            LineMark::new(
                self.snapshot,
                (&file, line),
                (DiagnosticSeverity::ERROR, "CE"),
                escape(remark.cause),
            )
        });
        errors.take(MOST_COMPILE_ERRORS).collect()
    }

    /// The innermost line of the user's that `stderr` names.
    pub fn crash(self, stderr: &[u8], message: &str) -> Option<LineMark> {
        let frames = read_crash(self.source.traits(), stderr)?.frames;
        let (file, line) =
            frames.iter().find_map(|it| Some((self.snapshot.file_of(self.source, it)?, it.line)))?;
        LineMark::new(self.snapshot, (&file, line), (DiagnosticSeverity::ERROR, "RE"), escape(message))
    }

    /// Only what is proven is an error, and only a proven edit is offered as a repair.
    pub fn finding(self, finding: &Finding) -> Option<LineMark> {
        let path = |name: &str| uri::in_real_folder(&self.root.join(name));
        let json::explain::Finding { kind, message, .. } = json::explain::finding(finding);
        let (severity, hunks, is_repair) = match &finding.proof {
            Proof::Edit { hunks, passed, .. } if passed.is_proof() => {
                (DiagnosticSeverity::ERROR, &hunks[..], true)
            }
            Proof::Edit { hunks, .. } => (DiagnosticSeverity::WARNING, &hunks[..], false),
            Proof::Sanitizer => (DiagnosticSeverity::ERROR, &[][..], false),
            _ if finding.is_weak() => (DiagnosticSeverity::INFORMATION, &[][..], false),
            _ => (DiagnosticSeverity::WARNING, &[][..], false),
        };
        let lines = hunks.iter().flat_map(|it| it.hunk.after.lines());
        let lines = lines.map(|line| format!("\n+ {}", escape(line.trim().replace('\t', " "))));
        let message = escape(message) + &String::from_iter(lines);
        let edit =
            |FileHunk { file, hunk }: &FileHunk| Some((path(file), self.snapshot.edit(&path(file), hunk)?));
        let repair = hunks.iter().filter(|_| is_repair).map(edit).collect::<Option<_>>().unwrap_or_default();
        let mark =
            LineMark::new(self.snapshot, (&path(&finding.file), finding.line), (severity, kind), message)?;
        Some(LineMark { repair, ..mark })
    }
}
