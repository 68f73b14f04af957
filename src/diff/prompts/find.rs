//! Which parts of a text are prompts, from the moments at which its program waited for input: pure functions.

use std::collections::HashSet;

use super::optional::ByteSpan;
use crate::exec::Wait;

/// What ends a question, in the scripts that have signs of their own for it.
const MARKS: [char; 10] = [':', '?', '>', '=', '：', '？', '＞', '؟', '\u{37e}', '»'];

#[derive(Debug, Clone, PartialEq)]
pub struct Prompt {
    /// With the spacing after it.
    pub span: ByteSpan,
    /// How many bytes of the input came before it.
    pub given: usize,
}

/// The last line before each wait, unless it holds only numbers. Between the words of one line of input, a prompt must
/// have letters, and be a whole line or not just as the one that asked for that line was. Before the first read, when
/// there can be no result yet, a sentence that runs on from the line above is a prompt in both its lines.
pub fn find(output: &[u8], input: &[u8], waits: &[Wait]) -> Vec<Prompt> {
    let (mut prompts, mut from, mut line_asked_by) = (Vec::new(), 0, None);
    for &Wait { printed, given } in waits {
        let said = output[from..printed].trim_ascii_end();
        let span = from + memchr::memrchr(b'\n', said).map_or(0, |end| end + 1)..printed;
        let text = &output[span.clone()];
        let starts_line = given == 0 || given == input.len() || input[given - 1] == b'\n';
        let is_prompt = match starts_line {
            true => !said.is_empty() && !is_numbers(text),
            false => has_letters(text) && line_asked_by == Some(is_whole_line(text)),
        };
        if starts_line {
            line_asked_by = is_prompt.then(|| is_whole_line(text));
        }
        if is_prompt {
            let begun = sentence_start(output, &span).filter(|_| from == 0 && given == 0);
            prompts.extend(begun.map(|start| Prompt { span: start..span.start, given }));
            prompts.push(Prompt { span, given });
        }
        if is_prompt || starts_line {
            from = printed;
        }
    }
    prompts
}

/// Where the line before `prompt` starts, if the two are one sentence that was too long for a line: both have
/// several words, the first ends with no stop, and the second starts with a small letter.
fn sentence_start(output: &[u8], prompt: &ByteSpan) -> Option<usize> {
    let before = output[..prompt.start].strip_suffix(b"\n")?;
    let start = memchr::memrchr(b'\n', before).map_or(0, |end| end + 1);
    let [first, second] = [&before[start..], &output[prompt.clone()]].map(String::from_utf8_lossy);
    let runs_on = first.trim_end().ends_with(|last: char| last.is_alphanumeric() || last == ',')
        && second.trim_start().starts_with(char::is_lowercase);
    (runs_on && [first, second].iter().all(|line| line.split_whitespace().count() > 3)).then_some(start)
}

pub fn is_whole_line(text: &[u8]) -> bool {
    text.contains(&b'\n')
}

/// Whether it ends as a question does.
pub fn is_marked(text: &[u8]) -> bool {
    String::from_utf8_lossy(text).trim_end().ends_with(MARKS)
}

fn is_numbers(text: &[u8]) -> bool {
    let is_numeric =
        |byte: &u8| byte.is_ascii_digit() || byte.is_ascii_whitespace() || b"+-.,".contains(byte);
    text.iter().any(u8::is_ascii_digit) && text.iter().all(is_numeric)
}

fn has_letters(text: &[u8]) -> bool {
    text.iter().any(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii())
}

/// A text apart from its spacing, its letter case and its numbers.
pub fn wording(text: &[u8]) -> Vec<u8> {
    squeezed(text).map(|(_, byte)| byte).filter(|byte| !byte.is_ascii_digit() && *byte != b'-').collect()
}

/// Each byte that is no spacing, in lower case, with its place.
pub fn squeezed(text: &[u8]) -> impl Iterator<Item = (usize, u8)> {
    text.iter()
        .map(u8::to_ascii_lowercase)
        .enumerate()
        .filter(|(_, byte)| !crate::diff::rule::is_space(*byte))
}

/// The `prompts` of `source` that `text` holds too, in the same order and with any spacing.
pub fn locate(prompts: &[Prompt], source: &[u8], text: &[u8]) -> Vec<Prompt> {
    let (places, bytes): (Vec<usize>, Vec<u8>) = squeezed(text).unzip();
    let (mut from, mut absent) = (0, HashSet::new());
    let located = prompts.iter().filter_map(|prompt| {
        let own = &source[prompt.span.clone()];
        let wanted: Vec<u8> = squeezed(own).map(|(_, byte)| byte).collect();
        if wanted.is_empty() || absent.contains(&wanted) {
            return None;
        }
        let Some(at) = memchr::memmem::find(&bytes[from..], &wanted).map(|at| from + at) else {
            absent.insert(wanted);
            return None;
        };
        from = at + wanted.len();
        let end = places[from - 1] + 1;
        let blanks = text[end..].iter().take_while(|byte| b" \t\r".contains(byte)).count();
        let line_end = usize::from(is_whole_line(own) && text.get(end + blanks) == Some(&b'\n'));
        Some(Prompt { span: places[at]..end + blanks + line_end, given: prompt.given })
    });
    located.collect()
}

/// The parts of an `answer` that may be prompts, where there is no program to watch. `others` are the starts of the
/// stored answers.
///
/// | Part | Unless |
/// |---|---|
/// | Words that open a line, or follow others such, and end with a mark | |
/// | The words that all answers open with | They are all one answer |
/// | A whole line that every answer has | It is the last; `output` has its like; or the answer opens with no such part |
pub fn possible(answer: &[u8], others: &[Vec<u8>], output: &[u8]) -> Vec<ByteSpan> {
    let lines = |text| <[u8]>::split_inclusive(text, |byte| *byte == b'\n');
    let others_lines: Vec<HashSet<_>> =
        others.iter().map(|other| lines(other).map(wording).collect()).collect();
    // Its first line may be its own prompt.
    let printed: HashSet<_> = lines(output.trim_ascii_start()).skip(1).map(wording).collect();
    let shared = |other: &Vec<u8>| other.iter().zip(answer).take_while(|(one, own)| one == own).count();
    let opening = others.iter().filter(|other| !answer.starts_with(other)).map(shared).min().unwrap_or(0);
    let opening = answer[..opening].iter().rposition(|byte| *byte == b' ').map_or(0, |space| space + 1);
    let (first, last) = (answer.len() - answer.trim_ascii_start().len(), answer.trim_ascii_end().len());
    let (mut spans, mut start) = (Vec::<ByteSpan>::new(), 0);
    for line in lines(answer) {
        let end = start + line.len();
        while let Some(length) = question_length(&answer[start..end]) {
            spans.push(start..start + length);
            start += length;
        }
        let (rest, key) = (&answer[start..end], wording(line));
        let follows_prompt = spans.first().map_or(start <= first, |span| span.start <= first);
        let is_in_all = || others_lines.iter().all(|lines| lines.contains(&key));
        if has_letters(rest) && follows_prompt && end <= last && !printed.contains(&key) && is_in_all() {
            spans.push(start..end);
        } else if (start..end).contains(&opening) && has_letters(&answer[start..opening]) {
            spans.push(start..opening);
        }
        start = end;
    }
    spans
}

/// Up to the first run of marks in `line`, with the spacing after it. The colon of `12:30` ends no question.
fn question_length(line: &[u8]) -> Option<usize> {
    let text = line.utf8_chunks().next()?.valid();
    let (words, rest) = text.split_at(text.find(MARKS)?);
    let is_worded = has_letters(words.as_bytes()) || words.trim().is_empty();
    is_worded.then(|| text.len() - rest.trim_start_matches(MARKS).trim_ascii_start().len())
}
