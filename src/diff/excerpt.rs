//! The lines around a difference, side by side and cut to fit a screen.

use std::io;
use std::ops::Range;
use std::time::{Duration, Instant};

use similar::Algorithm;

use super::cursor;
use super::difference::Difference;
use super::message::fragment;
use super::pattern::Sought;
use super::rule::{Mode, Rule, is_space};
use super::scan::equal;
use crate::content::Content;
use crate::units::{count, number};

/// The most bytes of a line that are shown.
const WIDTH: u64 = 60;
/// How many lines of each text are aligned.
const WINDOW: usize = 40;
/// How many rows are shown from the difference on.
const ROWS: usize = 7;
const ALIGNING_TIME: Duration = Duration::from_millis(100);

/// A few lines around a difference, bounded in number and width, and safe for a terminal.
#[derive(Debug, Clone, PartialEq)]
pub struct Excerpt {
    pub rows: Vec<Row>,
}

#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Row {
    Same {
        line: u64,
        text: String,
    },
    Answer {
        line: u64,
        text: String,
    },
    Output {
        line: u64,
        text: String,
    },
    /// Says how much is left out here.
    Gap(String),
}

/// An index into the window of the answer, of the output, or of both.
type Pair = (Option<usize>, Option<usize>);

pub fn excerpt(answer: &Content, output: &Content, difference: &Difference) -> io::Result<Excerpt> {
    let Difference { spot, rule, .. } = difference;
    let [answer, output] = difference.texts(answer, output);
    if difference.is_absence() {
        let sought = Sought::of(answer, rule)?.shown().to_vec().into();
        return Ok(Excerpt { rows: [start("looked for", &sought)?, start("in", output)?].concat() });
    }
    let mut expected = Window::new(answer, spot.answer, spot.shared, difference.answer_line, rule)?;
    let mut actual = Window::new(output, spot.output, spot.shared, difference.output_line, rule)?;
    // Where one text ends within a line of the other, its own last line is that line's partner.
    if actual.lines.is_empty() && expected.is_within_line(spot.answer)? {
        actual = Window::of_last_line(output, rule)?;
    } else if expected.lines.is_empty() && actual.is_within_line(spot.output)? {
        expected = Window::of_last_line(answer, rule)?;
    }
    let mut rows = if actual.lines.is_empty() { expected.line_before()? } else { actual.line_before()? };
    let (mut budget, mut shown, mut previous_same) = (ROWS, (0, 0), false);
    for pair in align(&expected, &actual, rule)? {
        let same = match pair {
            (Some(left), Some(right)) => {
                pair != (Some(0), Some(0)) && expected.matches(left, &actual, right, rule)?
            }
            _ => false,
        };
        let cost = if same { 1 } else { pair.0.iter().chain(&pair.1).count() };
        if cost > budget || same && previous_same {
            break;
        }
        if let Some(index) = pair.0.filter(|_| !same) {
            rows.push(Row::Answer { line: expected.number(index), text: expected.show(index, rule) });
        }
        if let Some(index) = pair.1 {
            let (line, text) = (actual.number(index), actual.show(index, rule));
            rows.push(if same { Row::Same { line, text } } else { Row::Output { line, text } });
        }
        shown = (shown.0 + pair.0.iter().count() as u64, shown.1 + pair.1.iter().count() as u64);
        (budget, previous_same) = (budget - cost, same);
    }
    rows.extend(
        [expected.remark("answer", rule), actual.remark("output", rule)].into_iter().flatten().map(Row::Gap),
    );
    rows.extend(rest(expected.left - shown.0, actual.left - shown.1).map(Row::Gap));
    Ok(Excerpt { rows })
}

/// The first lines of `text`, under a `heading`.
fn start(heading: &str, text: &Content) -> io::Result<Vec<Row>> {
    let (end, mut rows, mut offset) = (end_of_text(text)?, Vec::new(), 0);
    rows.push(Row::Gap(if end == 0 { format!("{heading} an empty text") } else { heading.into() }));
    while offset < end && rows.len() <= ROWS {
        let line = cursor::line_around(text, offset)?;
        let bytes = cursor::slice(text, line.start..line.end.min(line.start + WIDTH))?;
        let text = fragment(bytes.trim_ascii_end(), false, line.end - line.start > WIDTH);
        rows.push(Row::Same { line: rows.len() as u64, text });
        offset = line.end + 1;
    }
    let left = if offset < end { 1 + cursor::count_newlines(text, offset..end)? } else { 0 };
    rows.extend(rest(left, left).map(Row::Gap));
    Ok(rows)
}

/// Where the last token ends.
fn end_of_text(content: &Content) -> io::Result<u64> {
    cursor::after_last(content, content.len(), |block| block.iter().rposition(|byte| !is_space(*byte)))
}

fn rest(answer: u64, output: u64) -> Option<String> {
    match (answer, output) {
        (0, 0) => None,
        _ if answer == output => Some(count(answer, "more line")),
        _ => Some(format!("{} of answer, {} of output", count(answer, "more line"), number(output))),
    }
}

/// Pairs the lines in order, unless one text has more of them: then some were left out or added.
fn align(answer: &Window, output: &Window, rule: &Rule) -> io::Result<Vec<Pair>> {
    let in_order = |left: Range<usize>, right: Range<usize>| {
        (0..left.len().max(right.len())).map(move |step| (left.clone().nth(step), right.clone().nth(step)))
    };
    let (left, right) = (0..answer.lines.len(), 0..output.lines.len());
    let mut pairs = Vec::new();
    if answer.left == output.left || left.len().min(right.len()) == 0 || answer.matches(0, output, 0, rule)? {
        pairs.extend(in_order(left, right));
    } else {
        let deadline = Some(Instant::now() + ALIGNING_TIME);
        let keys = (answer.keys(), output.keys());
        for step in similar::capture_diff_slices_deadline(Algorithm::Myers, &keys.0, &keys.1, deadline) {
            pairs.extend(in_order(step.old_range(), step.new_range()));
        }
    }
    // Past the end of a window that stops early, a line would only seem to have no partner.
    let mut seen = (0, 0);
    let known = pairs.into_iter().take_while(|pair| {
        let within = answer.reaches(seen.0) && output.reaches(seen.1);
        seen = (seen.0 + pair.0.iter().count(), seen.1 + pair.1.iter().count());
        within
    });
    Ok(known.collect())
}

/// The lines of one text from the difference on. It stops before any later line that is too wide to show.
struct Window<'a> {
    content: &'a Content,
    /// The number of the first line, its extent, and the part of it that is shown.
    first: u64,
    extent: Range<u64>,
    part: Range<u64>,
    lines: Vec<Vec<u8>>,
    /// How many lines the text has from the first on.
    left: u64,
}

impl<'a> Window<'a> {
    fn new(content: &'a Content, offset: u64, shared: u64, first: u64, rule: &Rule) -> io::Result<Self> {
        let extent = cursor::line_around(content, offset)?;
        let spot = offset + shared;
        let fits = spot - extent.start < WIDTH - 10 || extent.end - extent.start <= WIDTH;
        let start = if fits { extent.start } else { spot - WIDTH / 2 };
        let part = start..extent.end.min(start + WIDTH);
        let end = match rule.mode {
            Mode::Exact => content.len(),
            _ => end_of_text(content)?,
        };
        let left =
            if extent.start < end { 1 + cursor::count_newlines(content, extent.start..end - 1)? } else { 0 };
        let later = cursor::slice(content, extent.end + 1..extent.end + 1 + WINDOW as u64 * (WIDTH + 1))?;
        let later = later.split(|byte| *byte == b'\n').take_while(|line| line.len() as u64 <= WIDTH);
        let mut lines = vec![cursor::slice(content, part.clone())?];
        lines.extend(later.take(WINDOW - 1).map(<[u8]>::to_vec));
        lines.truncate(left as usize);
        Ok(Self { content, first, extent, part, lines, left })
    }

    fn of_last_line(content: &'a Content, rule: &Rule) -> io::Result<Self> {
        let end = end_of_text(content)?;
        Self::new(content, end, 0, 1 + cursor::count_newlines(content, 0..end)?, rule)
    }

    /// Whether a token comes before `offset` on the first line.
    fn is_within_line(&self, offset: u64) -> io::Result<bool> {
        let start = self.extent.start.max(offset.saturating_sub(WIDTH));
        Ok(!cursor::slice(self.content, start..offset)?.into_iter().all(is_space))
    }

    fn number(&self, index: usize) -> u64 {
        self.first + index as u64
    }

    /// Whether it is known what comes after `count` lines.
    fn reaches(&self, count: usize) -> bool {
        count < self.lines.len() || self.lines.len() as u64 == self.left
    }

    fn keys(&self) -> Vec<&[u8]> {
        self.lines.iter().map(|line| line.trim_ascii_end()).collect()
    }

    fn matches(&self, index: usize, output: &Self, other: usize, rule: &Rule) -> io::Result<bool> {
        equal(&self.lines[index].clone().into(), &output.lines[other].clone().into(), rule)
    }

    /// A line for the eye. Blanks at its end show as dots where they count.
    fn show(&self, index: usize, rule: &Rule) -> String {
        let cut_before = index == 0 && self.part.start > self.extent.start;
        let cut_after = index == 0 && self.part.end < self.extent.end;
        let line = &self.lines[index];
        let line = if rule.mode == Mode::Exact || cut_after { line } else { line.trim_ascii_end() };
        let text = fragment(line, cut_before, cut_after);
        let kept = text.trim_end_matches(' ');
        kept.to_owned() + &"·".repeat(text.len() - kept.len())
    }

    /// The line above the first, and how many more there are above that.
    fn line_before(&self) -> io::Result<Vec<Row>> {
        let mut rows = Vec::new();
        if self.first > 2 {
            rows.push(Row::Gap(count(self.first - 2, "earlier line")));
        }
        if self.first > 1 {
            let line = cursor::line_around(self.content, self.extent.start - 1)?;
            let bytes = cursor::slice(self.content, line.start..line.end.min(line.start + WIDTH))?;
            let text = fragment(bytes.trim_ascii_end(), false, line.end - line.start > WIDTH);
            rows.push(Row::Same { line: self.first - 1, text });
        }
        Ok(rows)
    }

    /// What the rows cannot show about the first line of the `side`.
    fn remark(&self, side: &str, rule: &Rule) -> Option<String> {
        if self.lines.is_empty() {
            None
        } else if self.part != self.extent {
            let [from, to, length] = [self.part.start + 1, self.part.end, self.extent.end]
                .map(|at| number(at - self.extent.start));
            Some(format!("{side} line {}: bytes {from} to {to} of {length}", number(self.first)))
        } else {
            (rule.mode == Mode::Exact && self.extent.end == self.content.len())
                .then(|| format!("the {side} has no final newline"))
        }
    }
}
