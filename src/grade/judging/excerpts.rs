//! Cutting a failed run, a submission and its compiler's log down to what a page can show.

use std::path::Path;

use super::cases::sample;
use crate::content::Content;
use crate::diagnostic::{Context, Result};
use crate::exec::Side;
use crate::files::file_name;
use crate::grade::store::record::{LineRemark, RemarkKind, RunExcerpt, SourceFile, WantedText};
use crate::judge::{Judgement, Transcript};
use crate::language::{Frame, Languages, Source};
use crate::sources::submission::Files;
use crate::sources::{Supplied, text_of};
use crate::sys::Slashed;
use crate::toolchain::{Program, is_about_c90, remarks};
use crate::verdict::Verdict;
use crate::{diff, text};

/// The folder that a submission is unpacked into.
pub const SUBMISSION: &str = "submission";
/// How many lines of stderr or of a transcript are kept from its start, and as many from its end.
const KEPT_LINES: usize = 12;
const KEPT_WIDTH: usize = 200;
/// How much of a submission's code is kept, and how many of the compiler's remarks on it.
const KEPT_CODE: usize = 1 << 20;
const KEPT_REMARKS: usize = 30;

impl RunExcerpt {
    pub fn of(judgement: &Judgement, program: &Program, answer: Option<&Content>) -> Result<Self> {
        let (nothing, mismatch) = (Content::default(), judgement.mismatch.as_deref());
        let (wanted, output) = match mismatch.map(|it| it.texts.as_ref()) {
            Some(texts) => texts.map_or((&nothing, &nothing), |(wanted, written, _)| (wanted, written)),
            None => (&nothing, &judgement.run.stdout),
        };
        let text = sample(wanted)?;
        let mut evidence = Self {
            wanted: mismatch.map(|it| WantedText { name: it.name.clone(), text }),
            output: sample(output)?,
            stderr: both_ends(&localise(&text::decode(&judgement.run.stderr), &program.source().path)),
            transcript: judgement.transcript.as_ref().map(transcript).unwrap_or_default(),
            hints: judgement.hints.clone(),
            team_message: both_ends(&judgement.team_message),
            ..Self::default()
        };
        if judgement.verdict == Verdict::Wa {
            evidence.output_digest = digest(output)?;
        }
        if let Some((answer, output, difference)) = judgement.differing(answer) {
            // The answer and the output are shown whole, and one that is not found has no place in the other.
            if !difference.is_absence() {
                evidence.diff = diff::excerpt(answer, output, difference).to("compare the output")?.rows;
            }
            evidence.hints.extend(diff::causes(answer, output, difference).to("compare the output")?);
        }
        Ok(evidence)
    }

    /// Whether nothing was cut from the `output` of a wrong answer.
    pub fn has_whole_output(&self) -> bool {
        digest(&self.output.as_bytes().to_vec().into()).is_ok_and(|own| own == self.output_digest)
    }
}

/// `text` with the paths in the submission's `folder` as its author knows them.
pub fn localise(text: &str, folder: &Path) -> String {
    let mut text = format!("\n{text}");
    // A tool may write a path in either way, or in both.
    for slash in ['/', std::path::MAIN_SEPARATOR] {
        for whole in [folder.slashed(), folder.to_string_lossy().into(), SUBMISSION.into()] {
            text = text.replace(&format!("{whole}{slash}"), "");
        }
        // With supplied files, it is built in a folder of this name.
        for before in [" ", "\"", "\n"] {
            text = text.replace(&format!("{before}program{slash}"), before);
        }
    }
    text.split_off(1)
}

pub fn sources(files: &Files, languages: &Languages) -> Vec<SourceFile> {
    let code = files.contents.iter().filter(|(path, _)| languages.traits_of_file(path).is_some());
    let sources = code.map(|(path, bytes)| SourceFile { name: path.slashed(), text: text_of(bytes) });
    let mut kept = 0;
    let fits = |source: &SourceFile| {
        kept += source.text.len();
        kept <= KEPT_CODE
    };
    sources.take_while(fits).collect()
}

/// The first of `frames` that is in one of `sources`: that file's name, and the line.
pub fn place(frames: &[Frame], sources: &[SourceFile]) -> Option<(String, usize)> {
    frames.iter().find_map(|frame| {
        let by_name = || sources.iter().find(|source| frame.is_in(&file_name(Path::new(&source.name))));
        let source = sources.iter().find(|source| frame.is_in(&source.name)).or_else(by_name)?;
        Some((source.name.clone(), frame.line))
    })
}

/// What the `log` of building `program` says of the lines of `sources`.
pub fn line_remarks(
    log: &str,
    sources: &[SourceFile],
    program: &Source,
    supplied: &Supplied,
) -> Vec<LineRemark> {
    let renamed = program.traits().compiler.name_in_messages;
    let wanted = remarks(log).into_iter().filter(|remark| remark.is_error || !is_about_c90(remark.cause));
    let placed = wanted.filter_map(|remark| {
        let in_only_file = || match sources {
            _ if remark.frames.iter().any(|it| supplied.replaces(Path::new(&it.path))) => None,
            [only] => Some((
                only.name.clone(),
                remark.frames.iter().find(|it| renamed.is_some_and(|name| it.is_in(name)))?.line,
            )),
            _ => None,
        };
        let (file, line) = place(&remark.frames, sources).or_else(in_only_file)?;
        let kind = if remark.is_error { RemarkKind::Error } else { RemarkKind::Warning };
        Some(LineRemark { file, line, kind, text: remark.cause.chars().take(300).collect() })
    });
    let mut placed: Vec<LineRemark> = placed.take(KEPT_REMARKS).collect();
    placed.dedup();
    placed
}

/// Stored results are grouped by it, so it stays as it is.
fn digest(output: &Content) -> Result<String> {
    let mut hasher = blake3::Hasher::new();
    hasher.update(&output.len().to_le_bytes()).update_reader(output.reader()).to("read an output")?;
    Ok(hasher.finalize().to_hex()[..32].to_owned())
}

fn both_ends(text: &str) -> String {
    let mut lines: Vec<&str> =
        text.lines().map(|line| &line[..line.floor_char_boundary(KEPT_WIDTH)]).collect();
    if lines.len() > 2 * KEPT_LINES + 1 {
        lines.splice(KEPT_LINES..lines.len() - KEPT_LINES, ["…"]);
    }
    lines.join("\n")
}

fn transcript(turns: &Transcript) -> String {
    let turn = |turn: &Option<(Side, Vec<u8>)>| {
        let Some((side, said)) = turn else { return "…\n".to_owned() };
        let name = if *side == Side::Solution { "you" } else { "test" };
        text::decode(said).lines().map(|line| format!("{name:>5} │ {line}\n")).collect()
    };
    both_ends(&turns.iter().map(turn).collect::<String>())
}
