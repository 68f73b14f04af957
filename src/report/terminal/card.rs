//! The parts of a failure's card: a diff, a bounded piece of text, a hint.

use std::collections::HashSet;
use std::string::FromUtf8Error;

use super::style::{ADVICE, BAD, DIM, GOOD, PLAIN, clip, pad, paint, width};
use crate::case_input::CaseInput;
use crate::content::Content;
use crate::diff::{Excerpt, Row};
use crate::exec::Side;
use crate::files::without_folder;
use crate::judge::{Judgement, Transcript};
use crate::language::Source;
use crate::text::escape;
use crate::units::{Bytes, count};
use crate::verdict::Verdict;

/// How many of a transcript's first and last lines are shown.
const SHOWN: (usize, usize) = (6, 10);

/// How many bytes of a text, and how many parts of an input, are shown at most.
const MOST_READ: usize = 64 << 10;
const MOST_PARTS: usize = 8;

/// The lines around a difference, with the first of each kind labelled.
pub fn diff(excerpt: &Excerpt) -> String {
    let numbered = |row: &Row| match row {
        Row::Same { line, .. } => Some((' ', PLAIN, *line, "")),
        Row::Answer { line, .. } => Some(('-', GOOD, *line, "answer")),
        Row::Output { line, .. } => Some(('+', BAD, *line, "output")),
        Row::Gap(_) => None,
    };
    let text = |row: &Row| match row {
        Row::Same { text, .. } | Row::Answer { text, .. } | Row::Output { text, .. } | Row::Gap(text) => {
            text.clone()
        }
    };
    let digits = excerpt
        .rows
        .iter()
        .filter_map(numbered)
        .map(|(_, _, line, _)| line.to_string().len())
        .max()
        .unwrap_or(1);
    let changed = excerpt.rows.iter().filter(|row| matches!(row, Row::Answer { .. } | Row::Output { .. }));
    let columns = changed.map(|row| width(&text(row))).max().unwrap_or(0);
    let mut labelled = vec![""];
    let mut card = String::new();
    for row in &excerpt.rows {
        let Some((sign, style, line, label)) = numbered(row) else {
            card += &format!("    {}\n", paint(DIM, format!("{:digits$} ┆ {}", "", text(row))));
            continue;
        };
        let body = match labelled.contains(&label) {
            true => paint(style, text(row)),
            false => format!("{}   {}", paint(style, pad(&text(row), columns)), paint(DIM, label)),
        };
        labelled.push(label);
        card +=
            &format!("  {} {} {body}\n", paint(style, format!("{sign} {line:>digits$}")), paint(DIM, "│"));
    }
    card
}

fn lines(text: &[u8]) -> Vec<&[u8]> {
    text.strip_suffix(b"\n").unwrap_or(text).split(|byte| *byte == b'\n').collect()
}

fn quoted(line: &[u8], columns: usize) -> String {
    let pieces = line[..line.len().min(4 * columns)].split(|byte| *byte == b'\t');
    let line = pieces.map(escape).collect::<Vec<_>>().join("    ");
    format!("    {} {}\n", paint(DIM, "│"), clip(&line, columns.saturating_sub(6)))
}

/// At most the first `most` lines of a text of `size` bytes that begins with `head`, under a title.
pub fn start(title: &str, head: &[u8], size: Bytes, most: usize, columns: usize) -> String {
    if head.is_empty() {
        return format!("  {}\n", paint(DIM, format!("{title}: empty")));
    }
    let lines = lines(head);
    let shown: String = lines.iter().take(most).map(|line| quoted(line, columns)).collect();
    let rest = match lines.len().saturating_sub(most) {
        _ if size.0 > head.len() as u64 => format!("    ┆ and more, {size} in all\n"),
        0 => String::new(),
        more => format!("    ┆ {}\n", count(more, "more line")),
    };
    format!("  {}\n{shown}{}", paint(DIM, format!("{title}:")), paint(DIM, rest))
}

/// `start`, for a text that is all at hand.
pub fn whole(title: &str, text: &[u8], most: usize, columns: usize) -> String {
    start(title, text, Bytes(text.len() as u64), most, columns)
}

/// Each part of `input`. The `title` goes with standard input if that is all, and otherwise above the parts.
pub fn input(title: &str, input: &CaseInput, most: usize, columns: usize) -> String {
    let text = |title: &str, content: &Content| {
        start(title, &content.head(MOST_READ).unwrap_or_default(), Bytes(content.len()), most, columns)
    };
    if input.is_stdin_alone() {
        return text(title, &input.stdin);
    }
    let parts = input.parts();
    let shown = parts.iter().take(MOST_PARTS).map(|part| match input.content(part) {
        Some(content) => text(&escape(part.to_string()), content),
        None => {
            format!("  {} {}\n", paint(DIM, "arguments:"), clip(&escape(input.quoted_args()), 4 * columns))
        }
    });
    let more = (parts.len() > MOST_PARTS)
        .then(|| format!("  and {}\n", count(parts.len() - MOST_PARTS, "more part")));
    let lines: String = shown.chain(more).collect();
    let indent = |line: &str| if line.ends_with('\n') { format!("  {line}") } else { line.into() };
    let indented: String = lines.split_inclusive('\n').map(indent).collect();
    format!("  {}\n{}", paint(DIM, format!("{title}:")), indented)
}

/// `diff`, under the name of the file that it is of, if it is not of the output.
pub fn difference(excerpt: &Excerpt, judgement: &Judgement) -> String {
    let name =
        judgement.mismatch.iter().map(|it| format!("  {}\n", paint(DIM, format!("{}:", escape(&it.name)))));
    name.chain([diff(excerpt)]).collect()
}

/// A compiler's lines are long, and of little use when they are cut.
pub fn compiler(log: &str, most: usize, columns: usize) -> String {
    whole("compiler", log.as_bytes(), most, columns.max(120))
}

/// The end of the error output of a run of `source`, with more of it after a crash.
pub fn stderr(judgement: &Judgement, source: &Source, columns: usize) -> String {
    if judgement.mismatch.as_ref().is_some_and(|it| it.name == "stderr" && it.texts.is_some()) {
        return String::new();
    }
    // A traceback names each file by its whole path, which would leave no room for the line.
    let folder = source.path.parent().unwrap_or(&source.path);
    let text = String::from_utf8(judgement.run.stderr.clone());
    let text = text.map_or_else(FromUtf8Error::into_bytes, |text| without_folder(&text, folder).into());
    end("stderr", &text, if judgement.verdict == Verdict::Re { 8 } else { 3 }, columns)
}

/// The start and the end of what each side said.
pub fn transcript(turns: &Transcript, columns: usize) -> String {
    let gap = || paint(DIM, format!("    {:10} ┆\n", ""));
    let mut lines = Vec::new();
    for turn in turns {
        let Some((side, said)) = turn else {
            lines.push(gap());
            continue;
        };
        let name = if *side == Side::Solution { "solution" } else { "interactor" };
        for line in self::lines(said) {
            lines.push(format!(
                "    {} {}\n",
                paint(DIM, format!("{name:>10} │")),
                clip(&escape(line), columns.saturating_sub(18))
            ));
        }
    }
    if lines.len() > SHOWN.0 + SHOWN.1 + 1 {
        lines.splice(SHOWN.0..lines.len() - SHOWN.1, [gap()]);
    }
    format!(
        "  {}\n{}",
        paint(DIM, if lines.is_empty() { "transcript: neither side said anything" } else { "transcript:" }),
        lines.concat()
    )
}

/// At most the last `most` lines, and nothing for an empty text.
pub fn end(title: &str, text: &[u8], most: usize, columns: usize) -> String {
    let lines = lines(text.trim_ascii_end());
    let skipped = lines.len().saturating_sub(most);
    let shown: String = lines[skipped..].iter().map(|line| quoted(line, columns)).collect();
    let title = if skipped > 0 { format!("{title}, its last {most} lines:") } else { format!("{title}:") };
    if text.trim_ascii().is_empty() { String::new() } else { format!("  {}\n{shown}", paint(DIM, title)) }
}

/// A line such as `hint: …` or `next: …`.
pub fn advice(kind: &str, text: &str) -> String {
    format!("  {} {}\n", paint(ADVICE, format!("{kind}:")), escape(text))
}

/// The hints that a report has given. None is given twice.
#[derive(Default)]
pub struct Hints(HashSet<String>);

impl Hints {
    /// A line for each of `hints` that is new.
    pub fn give(&mut self, hints: impl IntoIterator<Item = impl AsRef<str>>) -> String {
        let new = hints.into_iter().filter(|hint| self.0.insert(hint.as_ref().to_owned()));
        new.map(|hint| advice("hint", hint.as_ref())).collect()
    }
}
