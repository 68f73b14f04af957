//! An output against an answer, where the prompts of each may be kept or dropped.

use std::collections::HashSet;
use std::io;

use super::find::{self, Prompt, is_marked, is_whole_line, squeezed};
use super::optional::{self, ByteSpan, Omissions, OptionalMatch, OptionalText, without};
use crate::content::Content;
use crate::diff::difference::Difference;
use crate::diff::message;
use crate::diff::rule::{Mode, Rule, tokens};

/// What is known of an answer's prompts.
#[derive(Debug, Clone, Default, serde::Serialize, serde::Deserialize)]
pub struct AnswerPrompts {
    pub certain: Vec<ByteSpan>,
    /// Those, and the parts that may be prompts or results.
    pub possible: Vec<ByteSpan>,
    /// No program was seen to print them, so they can only stand where the output's program waited.
    pub are_guessed: bool,
}

/// An output, and what was seen of its program.
#[derive(Debug, Clone, Default)]
pub struct OutputPrompts {
    pub prompts: Vec<Prompt>,
    /// How much it had printed at each wait.
    pub waits: Vec<usize>,
}

#[derive(Debug)]
pub enum PromptMatch {
    Equal,
    Differs(Box<Difference>),
    /// They are equal if this part of the answer, and perhaps others, is a prompt.
    EqualIfPrompt(ByteSpan),
    TooManyPrompts,
}

/// False if the output lacks some of the answer whatever its prompts are, so that there is no need to find them.
pub fn may_match(answer: &[u8], known: &AnswerPrompts, output: &[u8], rule: &Rule) -> io::Result<bool> {
    let counts = |byte: &u8| rule.tolerance.is_none() || !b"0123456789+-.e".contains(byte);
    let needed = without(answer, &known.possible).head(usize::MAX)?;
    let mut printed = squeezed(output).map(|(_, byte)| byte);
    Ok(squeezed(&needed).map(|(_, byte)| byte).filter(counts).all(|byte| printed.any(|other| other == byte)))
}

/// Of the `prompts` in the reference's `output`, those that the answer holds, with their places there. `None` if
/// that output is not the answer, even without them.
pub fn carry_over(
    prompts: &[Prompt],
    output: &[u8],
    answer: &[u8],
    rule: &Rule,
) -> io::Result<Option<Vec<Prompt>>> {
    if output == answer {
        return Ok(Some(prompts.to_vec()));
    }
    let rule = Rule { mode: Mode::Tokens, ..rule.clone() };
    let kept = |answer: &[u8], output: &[u8], place: &dyn Fn(usize) -> usize| {
        let spans = Vec::from_iter(prompts.iter().map(|it| place(it.span.start)..place(it.span.end)));
        let texts =
            [OptionalText { bytes: answer, optional: &[] }, OptionalText { bytes: output, optional: &spans }];
        let OptionalMatch::Equal([_, dropped]) = optional::search(texts, None, &rule)? else {
            return Ok(None);
        };
        let is_kept = |span: &ByteSpan| dropped.binary_search_by_key(&span.start, |it| it.start).is_err();
        let kept = prompts.iter().zip(&spans).filter(|(_, span)| is_kept(span));
        io::Result::Ok(Some(Vec::from_iter(kept.map(|(prompt, _)| prompt.clone()))))
    };
    let mut held = kept(answer, output, &|at| at)?;
    if held.is_none() {
        // An answer that was typed by hand may space the prompts otherwise.
        let (places, output): (Vec<usize>, Vec<u8>) = squeezed(output).unzip();
        let answer = Vec::from_iter(squeezed(answer).map(|(_, byte)| byte));
        held = kept(&answer, &output, &|at| places.partition_point(|place| *place < at))?;
    }
    Ok(held.map(|held| find::locate(&held, output, answer)))
}

/// The spans of `seen`, less each plain line that has the form of one of the answer's results, and so is one more.
fn droppable(
    output: &[u8],
    seen: &OutputPrompts,
    answer: &[u8],
    known: &AnswerPrompts,
) -> io::Result<Vec<ByteSpan>> {
    let form = |line: &[u8]| (find::wording(line), line.iter().any(u8::is_ascii_digit));
    let results = without(answer, &known.possible).head(usize::MAX)?;
    let results: HashSet<_> = results.split(|byte| *byte == b'\n').map(form).collect();
    let is_result = |prompt: &Prompt| {
        let text = &output[prompt.span.clone()];
        prompt.given > 0 && is_whole_line(text) && !is_marked(text) && results.contains(&form(text))
    };
    Ok(seen.prompts.iter().filter(|prompt| !is_result(prompt)).map(|prompt| prompt.span.clone()).collect())
}

pub fn compare(
    (answer, known): (&[u8], &AnswerPrompts),
    (output, seen): (&[u8], &OutputPrompts),
    rule: &Rule,
) -> io::Result<PromptMatch> {
    let own = droppable(output, seen, answer, known)?;
    let (own, anchors) = (with_spacing(output, &own, rule), known.are_guessed.then(|| anchors(output, seen)));
    let search = |spans: &[ByteSpan]| {
        let optional = &with_spacing(answer, spans, rule);
        let texts =
            [OptionalText { bytes: answer, optional }, OptionalText { bytes: output, optional: &own }];
        optional::search(texts, anchors.as_deref(), rule)
    };
    // A program that prints a result before it reads on has waited after that too.
    let asks = |prompt: &&Prompt| {
        let text = &output[prompt.span.clone()];
        prompt.given == 0 || is_marked(text) || !is_whole_line(text) && !known.are_guessed
    };
    let questions = Vec::from_iter(seen.prompts.iter().filter(asks).cloned());
    let spans = |prompts: &[Prompt]| Vec::from_iter(prompts.iter().map(|prompt| prompt.span.clone()));
    let certain = match known.are_guessed {
        true => spans(&find::locate(&questions, output, answer)),
        false => known.certain.clone(),
    };
    let furthest = match search(&certain)? {
        OptionalMatch::Equal(_) => return Ok(PromptMatch::Equal),
        OptionalMatch::GaveUp => return Ok(PromptMatch::TooManyPrompts),
        OptionalMatch::Unequal(choice) => choice,
    };
    if known.possible != certain {
        match search(&known.possible)? {
            OptionalMatch::Equal([dropped, _]) => {
                let is_doubtful = |span: &&ByteSpan| !certain.contains(span) && known.possible.contains(span);
                let doubtful = dropped.iter().find(is_doubtful).or(dropped.first());
                return Ok(PromptMatch::EqualIfPrompt(doubtful.cloned().unwrap_or_default()));
            }
            OptionalMatch::GaveUp => return Ok(PromptMatch::TooManyPrompts),
            OptionalMatch::Unequal(_) => {}
        }
    }
    // What is shown should keep the wrong results, which the furthest choice may drop.
    let plain = [with_spacing(answer, &known.certain, rule), with_spacing(output, &spans(&questions), rule)];
    let texts = |choice: &Omissions| [without(answer, &choice[0]), without(output, &choice[1])];
    let (furthest, plain) = (texts(&furthest), texts(&plain));
    let [answer, output] = if imbalance(&plain)? < imbalance(&furthest)? { plain } else { furthest };
    Ok(match message::compare(&answer, &output, rule)? {
        Some(found) => PromptMatch::Differs(Difference { texts: Some([answer, output]), ..found }.into()),
        None => PromptMatch::Equal,
    })
}

/// How many more tokens one text has than the other.
fn imbalance(texts: &[Content; 2]) -> io::Result<usize> {
    let count = |text: &Content| text.head(usize::MAX).map(|bytes| tokens(&bytes).count());
    Ok(count(&texts[0])?.abs_diff(count(&texts[1])?))
}

/// The places in `output` where its program waited, each from the start of its prompt and with the spacing around.
fn anchors(output: &[u8], seen: &OutputPrompts) -> Vec<ByteSpan> {
    let around = |&printed: &usize| {
        let prompt = seen.prompts.binary_search_by_key(&printed, |prompt| prompt.span.end);
        let start = prompt.map_or(printed, |index| seen.prompts[index].span.start);
        output[..start].trim_ascii_end().len()..output.len() - output[printed..].trim_ascii_start().len()
    };
    seen.waits.iter().map(around).collect()
}

/// `prompts`, and where spacing counts also the blank lines before each and the blank rest of its line.
fn with_spacing(text: &[u8], prompts: &[ByteSpan], rule: &Rule) -> Vec<ByteSpan> {
    if rule.mode == Mode::Tokens {
        return prompts.to_vec();
    }
    let mut spans = Vec::<ByteSpan>::new();
    for (index, prompt) in prompts.iter().enumerate() {
        let from = spans.last().map_or(0, |last| last.end);
        let blank = from + text[from..prompt.start].trim_ascii_end().len();
        let line_end =
            memchr::memchr(b'\n', &text[blank..prompt.start]).map_or(prompt.start, |at| blank + at + 1);
        let before = if blank == from { from } else { line_end }..prompt.start;
        let rest = &text[prompt.end..prompts.get(index + 1).map_or(text.len(), |next| next.start)];
        let blanks = rest.iter().take_while(|byte| b" \t\r".contains(byte)).count();
        let after = prompt.end..prompt.end + blanks + usize::from(rest.get(blanks) == Some(&b'\n'));
        spans.extend([before, prompt.clone(), after].into_iter().filter(|span| !span.is_empty()));
    }
    spans
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diff::Tolerance;
    use crate::exec::Wait;

    /// `|` stands where the program waited for a line, and `^` where it waited for a word within one.
    fn watched(script: &str) -> (Vec<u8>, OutputPrompts) {
        let (mut output, mut input, mut waits) = (Vec::new(), Vec::new(), Vec::new());
        for byte in script.bytes() {
            match byte {
                b'|' | b'^' => {
                    if !waits.is_empty() {
                        input.extend([b'7', if byte == b'|' { b'\n' } else { b' ' }]);
                    }
                    waits.push(Wait { printed: output.len(), given: input.len() });
                }
                _ => output.push(byte),
            }
        }
        input.extend(b"7\n");
        let prompts = find::find(&output, &input, &waits);
        (output, OutputPrompts { prompts, waits: waits.iter().map(|wait| wait.printed).collect() })
    }

    /// An answer with no `|` comes with no program to watch.
    fn verdict(answer: &str, output: &str, others: &[&str], rule: &Rule) -> String {
        let ((output, seen), (bytes, reference)) = (watched(output), watched(answer));
        let certain = Vec::from_iter(reference.prompts.into_iter().map(|prompt| prompt.span));
        let others = Vec::from_iter(others.iter().map(|other| other.as_bytes().to_vec()));
        let are_guessed = !answer.contains('|');
        let possible = if are_guessed { find::possible(&bytes, &others, &output) } else { certain.clone() };
        let known = AnswerPrompts { certain, possible, are_guessed };
        let comparison = compare((&bytes, &known), (&output, &seen), rule).unwrap();
        let may_match = may_match(&bytes, &known, &output, rule).unwrap();
        assert!(may_match || matches!(comparison, PromptMatch::Differs(_)), "{answer:?}");
        match comparison {
            PromptMatch::Equal => "AC".into(),
            PromptMatch::Differs(difference) => format!("WA {}", difference.message),
            PromptMatch::EqualIfPrompt(span) => format!("? {}", String::from_utf8_lossy(&bytes[span])),
            PromptMatch::TooManyPrompts => "too many".into(),
        }
    }

    #[test]
    fn only_what_came_before_a_wait_may_be_dropped() {
        let table = [
            ("5\n", "Enter a: |Zahl zwei|5\n", "AC"),
            ("5\n", "\n数を入力\n\n|\n5\n", "AC"),
            ("5\n", "a: |b: ^5\n", "AC"),
            ("5\n", "|5\nPress Enter|", "AC"),
            ("Side: 3\n", "Side: |Side: 3\n", "AC"),
            ("yes\nno\n", "n? |yes\n|no\n|", "AC"),
            ("Boxes?|12\n", "Number of boxes: |12\n", "AC"),
            ("a: |b: |5\n", "|5\n", "AC"),
            ("Boxes?12\n", "boxes ? |12\n", "AC"),
            ("5\n", "Enter a: |6\n", "WA line 1: expected 5, got 6"),
            ("5\n", "|Input is out of range\n5\n", "WA"),
            ("5\n", "Welcome\nEnter a: |5\n", "WA line 1: expected 5, got Welcome"),
            ("5\n", "Give the two sides\nof it, in metres: |5\n", "AC"),
            ("5\n", "|The two sides differ\nand now the third: |5\n", "WA"),
            ("5\n", "Enter a: 5\n", "WA"),
            ("2\n", "|1\n|2\n", "WA"),
            ("2 is even\n", "|1 is even\n|2 is even\n", "WA"),
            ("2 is even\n", "Numbers: |1 is even\n^2 is even\n", "WA"),
            ("2 is even\n", "|1 is even\n^2 is even\n", "WA"),
            ("Kind: acute\n", "|No triangle: acute\n", "WA"),
            ("n: |Min: 3\n", "n: |3\n", "WA"),
            ("15\n", "n: |5\n", "WA"),
            ("30\n", "|12:30\n", "WA"),
            ("12:30\n", "|30\n", "WA"),
            ("not prime\n", "n: |prime\n", "WA"),
            ("Min: 3\nMax: 5\n", "|Min: 3\n5\n", "WA"),
            ("no\nyes\nyes\n", "|yes\n|yes\n|yes\n", "WA line 1: expected no, got yes"),
            ("even\nodd\neven\n", "|even\n|even\n|even\n", "WA line 2: expected odd, got even"),
            ("Enter a: 5\n", "a? |5\n", "? Enter a: "),
            ("Min: 3\n", "|3\n", "? Min: "),
            ("Give a number\n5\n", "a? |5\n", "? Give a number\n"),
            ("Enter a: 5\n", "a? |6\n", "WA"),
        ];
        for mode in [Mode::Tokens, Mode::Lines, Mode::Exact] {
            for (answer, output, wanted) in table {
                let got = verdict(answer, output, &[], &Rule { mode, ..Rule::default() });
                assert!(got.starts_with(wanted), "{answer:?} {output:?} {mode:?}: {got}");
            }
        }
    }

    #[test]
    fn the_other_answers_and_the_rule_count_too() {
        let rule = Rule::default();
        assert_eq!(
            verdict("Give a number 5\n", "a? |5\n", &["Give a number 7\n"], &rule),
            "? Give a number "
        );
        assert!(verdict("Too small\n5\n", "a? |5\n", &["7\n"], &rule).starts_with("WA"));
        let rule = Rule { tolerance: Some(Tolerance { absolute: 0.01, relative: 0.0 }), ..rule };
        assert_eq!(verdict("r?|3.14\n", "Radius 1:|3.1416\n", &[], &rule), "AC");
        assert!(verdict("r?|3.14\n", "Radius 1:|3.2\n", &[], &rule).starts_with("WA"));
    }
}
