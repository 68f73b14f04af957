//! What a statement says about judging. Every command reads this, so it takes few patterns, and compiles one only
//! for a sentence that has its key word.

use std::time::Duration;

use unicode_normalization::UnicodeNormalization;

use crate::infer::statement::page::markup::TextBlock;
use crate::infer::statement::page::sections::Sections;
use crate::infer::statement::pattern::{groups, re};
use crate::units::Bytes;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Terms {
    pub time: Option<Duration>,
    pub memory: Option<Bytes>,
    pub precision: Option<Precision>,
    pub any_case: bool,
    /// Several outputs are right, so they cannot be compared without a checker.
    pub any_answer: bool,
    pub interactive: bool,
    /// In place of the standard streams.
    pub input_file: Option<String>,
    pub output_file: Option<String>,
}

/// How far a number may be from the answer. Either kind of error may be the one that is small enough.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Precision {
    pub error: f64,
    pub is_absolute: bool,
    pub is_relative: bool,
}

/// Where a sentence stands, which tells whether it is about the output.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum SentencePlace {
    Output,
    Story,
    Notes,
}

impl Terms {
    /// `all` is the text of every block, with blanks between.
    pub(in crate::infer::statement) fn read(all: &str, sections: &Sections) -> Self {
        let parts = [
            (SentencePlace::Output, &sections.output),
            (SentencePlace::Story, &sections.story),
            (SentencePlace::Notes, &sections.remarks),
            (SentencePlace::Notes, &sections.notes),
        ];
        let told: Vec<(SentencePlace, String)> =
            parts.iter().flat_map(|(part, blocks)| sentences(blocks).map(|text| (*part, text))).collect();
        let says = |what: fn(SentencePlace, &str) -> bool| told.iter().any(|(part, text)| what(*part, text));
        let precision = (told.iter().find_map(|(part, text)| stated_error(*part, text)))
            .or_else(|| told.iter().find_map(|(part, text)| least_digits(*part, text)));
        let any_case = says(allows_any_case);
        // With a tolerance, "0.50 is also accepted" and "if its error is small" say nothing more.
        let is_loose = precision.is_some() || any_case;
        let any_answer = says(allows_any_answer)
            || !is_loose && says(shows_another_answer)
            || precision.is_none() && says(has_unread_error);
        let (lower, [input_file, output_file]) = (plain(all), files(all));
        Self {
            time: time(&lower),
            memory: memory(&lower),
            precision,
            any_case,
            any_answer,
            interactive: is_interactive(&lower, sections.has_interaction),
            input_file,
            output_file,
        }
    }
}

/// In lower case, and without the marks of formulas, quotes and emphasis.
fn plain(text: &str) -> String {
    let letters = text.nfkc().filter(|letter| !"$`\"“”«»{}*\u{200b}".contains(*letter));
    letters.collect::<String>().to_lowercase().replace(['−', '–'], "-").replace('’', "'")
}

fn sentences(blocks: &[TextBlock]) -> impl Iterator<Item = String> {
    blocks.iter().filter(|block| matches!(block, TextBlock::Text(..))).flat_map(|block| {
        let text = plain(block.text());
        text.split(". ").map(|text| text.trim_end_matches(['.', '!']).to_owned()).collect::<Vec<_>>()
    })
}

fn has(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| text.contains(word))
}

/// The number after `label`, and its unit.
fn limit(label: &str, text: &str) -> Option<(f64, String)> {
    let (_, after) = text.split_once(label)?;
    let found =
        groups(re!(r"^[^0-9a-z]{0,6}(?:per test|is)?[^0-9a-z]{0,6}(\d+(?:[.,]\d+)?) ?([a-z]+)"), after)?;
    // A comma is a decimal mark, unless three digits follow it.
    let is_grouped = found[1].split_once(',').is_some_and(|(_, digits)| digits.len() == 3);
    let value = found[1].replace(',', if is_grouped { "" } else { "." }).parse().ok();
    Some((value.filter(|value| (0.001..1e7).contains(value))?, found[2].clone()))
}

fn time(text: &str) -> Option<Duration> {
    let (value, unit) = limit("time limit", text)?;
    match unit.as_str() {
        "s" | "sec" | "secs" | "second" | "seconds" => Some(Duration::from_secs_f64(value)),
        "ms" | "msec" | "milliseconds" => Some(Duration::from_secs_f64(value / 1e3)),
        _ => None,
    }
}

/// Judges write MB for MiB.
fn memory(text: &str) -> Option<Bytes> {
    let (value, unit) = limit("memory limit", text)?;
    let power = ["k", "m", "g"].iter().position(|prefix| unit.starts_with(prefix))?;
    Some(Bytes((value * 1024f64.powi(power as i32 + 1)) as u64))
}

/// The names of the input and the output file: from a pair of lines, as on Codeforces, or from USACO's headings.
/// "add.in or standard input" names none.
fn files(text: &str) -> [Option<String>; 2] {
    if !has(&text.to_lowercase(), &[".in", ".txt", ".out"]) {
        return [None, None];
    }
    let text = text.replace(['`', '*'], "");
    let pattern = re!(
        r"(?i)\binput(?: file)?(?: name)?[: ]*(?:standard input|stdin|\b([\w-]+\.\w+)|(input\.txt)) ",
        r"output(?: file)?(?: name)?[: ]*(?:standard output|stdout|\b([\w-]+\.\w+)|(output\.txt))( or\b)?",
        r"|input format \(file ([\w-]+\.\w+)\)(?su:.*?)output format \(file ([\w-]+\.\w+)\)",
    );
    let Some(found) = groups(pattern, &text).filter(|found| found[5].is_empty()) else { return [None, None] };
    [[1, 2, 6], [3, 4, 7]].map(|places| places.iter().map(|at| found[*at].clone()).find(|it| !it.is_empty()))
}

fn is_interactive(text: &str, has_heading: bool) -> bool {
    // "Input and Output" heads many a plain problem, and a class's program that asks its user is interactive too.
    has_heading && text.contains("flush")
        || text.contains("interactive")
            && re!(r"\bis an? interactive (?:task|problem)|\b(?:problem|task) is interactive").is_match(text)
}

fn is_about_error(part: SentencePlace, text: &str) -> bool {
    let is_on_answer = part == SentencePlace::Output
        || has(text, &["answer", "output", "print", "correct", "accepted", "result"]);
    is_on_answer
        && has(text, &["error", "precis", "accura", "differ", "tolera", "correct", "within", "accepted"])
}

fn stated_error(part: SentencePlace, text: &str) -> Option<Precision> {
    if !is_about_error(part, text) || !has(text, &["10", "e-", "0.0"]) {
        return None;
    }
    // A decimal may be a sample's value, unless the words before it make it a bound.
    let pattern = re!(
        r"(?:\b(\d) ?(?:.cdot|.times|·|×) ?)?\b(?:10 ?\^ ?\(? ?- ?|1(?:\.0)?e-)(\d\d?)\b",
        r"|(?:exceed\w*|at most|than|within|up to|of|≤|.leq?) (?:(0\.0\d*)|10 ?- ?(\d\d?))\b",
    );
    let found = groups(pattern, text)?;
    let is_plainly_error = has(text, &["error", "precis", "accura", "tolera", "absolute", "relative"]);
    let error = match [1, 2, 3, 4].map(|at| found[at].as_str()) {
        ["", power, "", ""] => format!("1e-{power}"),
        [times, power, "", ""] => format!("{times}e-{power}"),
        _ if !is_plainly_error && part != SentencePlace::Output => return None,
        [_, _, "", power] => format!("1e-{power}"),
        [_, _, decimal, _] => decimal.into(),
    };
    let error = error.parse().ok().filter(|error| *error > 0.0 && *error < 1.0)?;
    let (absolute, relative) = (text.contains("absolute"), text.contains("relative"));
    Some(Precision { error, is_absolute: absolute || !relative, is_relative: relative || !absolute })
}

/// "With at least 4 digits after the decimal point". Exactly so many digits are compared as they are.
fn least_digits(part: SentencePlace, text: &str) -> Option<Precision> {
    if part != SentencePlace::Output || !has(text, &["decimal", "after"]) {
        return None;
    }
    let pattern =
        re!(r"(?:at least|(?:no|not) (?:less|fewer) than) (\w+) (?:decimal (?:places|digits)|\w+ after the)");
    let digits = crate::infer::statement::pattern::number_word(&groups(pattern, text)?[1])
        .filter(|it| (1..20).contains(it))?;
    Some(Precision { error: format!("1e-{digits}").parse().ok()?, is_absolute: true, is_relative: false })
}

/// An error is allowed, and its bound is in a picture or in words that are not known.
fn has_unread_error(part: SentencePlace, text: &str) -> bool {
    is_about_error(part, text) && has(text, &["absolute error", "relative error", "absolute or relative"])
}

fn allows_any_case(part: SentencePlace, text: &str) -> bool {
    let is_on_output = part == SentencePlace::Output || has(text, &["print", "output", "checker"]);
    is_on_output
        && has(text, &["case", "register"])
        && has(text, &["any", "arbitrar", "insensitive", "matter", "either", "not case"])
        && re!(
            r"(?:print|output|display|writ|letter)\w* (?:[^,]* )?in (?:any|arbitrary|either) (?:\(.*\) |letter )?(?:case|register)\b",
            r"|(?:\((?:both )?|(?:output|answer|checker|judge) is )(?:case.insensitive|not case.sensitive)",
            r"|case of .* do(?:es)?(?: not|n't) matter|choose the case\b",
            r"|(?:can|may) (?:print|output) .*either (?:in )?(?:upper|lower)",
        )
        .is_match(text)
}

fn allows_any_answer(part: SentencePlace, text: &str) -> bool {
    let is_asked = || {
        let everywhere = re!(
            r"\b(?:print|output|display|report|show)(?:s|ing)?(?: out| just)? (?:whichever|either (?:of|one)|one such",
            r"|one of (?:them|th[eo]se|the (?:possible|optimal|shortest|solutions|answers|ways))",
            r"|any(?:$|[,;)]| (?:one|of|such|valid|correct|possible|suitable|optimal|solution|answer)\b))",
            r"|(?:^|\b(?:to|and|please|can|may|help \w+) |[,:] )(?:find|construct) (?:any|at least one such)\b",
            r"|\b(?:any|either) (?:one|of|such|valid|correct|solution|answer|output|will|is)\b.*",
            r"\b(?:accepted|considered correct|acceptable|be printed)",
            r"|\b(?:print|output)\w*\b.*\bin (?:any|(?:an |the )?arbitrary) order",
        );
        let in_output = || {
            re!(
                r"\b(?:print|output|display|return|write)(?:s|ing)?(?: out| just)? (?:any|(?:an )?arbitrary)\b",
                r"|\b(?:multiple|several|many|more than one|not unique)\b.*\bany(?:$|[,;)]| (?:one|of th(?:em|[eo]se))\b)",
                r"|\b(?:position|index) of any\b",
                r"|(?:[—(-]|and) ?any (?:valid|possible|such|correct|suitable)\b|\bany \w+ (?:\w+ )?will do\b",
            )
        };
        everywhere.is_match(text) || part == SentencePlace::Output && in_output().is_match(text)
    };
    let is_denied = || {
        re!(
            r"(?:\bnot|n't|cannot|never|without|impossible|unable|fails?) (?:\w+ ){0,3}(?:print|output|display|find|construct)\w* any\b",
            r"|(?:print|output)\w* any (?:of the letters|letter|error|warning|extra|additional|remaining|leading|query)",
        )
        .is_match(text)
    };
    let is_free = || {
        part == SentencePlace::Output && text.contains("order") && has(text, &["does not matter", "doesn't matter"])
            || text.contains("minimi")
                && re!(r"(?:not|n't) (?:have|need|required|necessary) to minimi[sz]e the (?:number of (?:operations|moves|steps|swaps|actions)|length)")
                    .is_match(text)
    };
    let has_key_word = ["any", "arbitrary", "either", "whichever", "one such", "one of"]
        .iter()
        .any(|word| text.match_indices(word).any(|(at, _)| !text[..at].ends_with(char::is_alphabetic)));
    has_key_word && is_asked() && !is_denied() || is_free()
}

/// AtCoder often says so only under a sample.
fn shows_another_answer(_: SentencePlace, text: &str) -> bool {
    has(text, &["accepted", "correct output", "possible output", "considered correct"])
        && re!(
            r"\balso (?:be )?(?:accepted|considered correct)|\b(?:accepted|considered correct),? (?:too|as well)",
            r"|other (?:correct|possible) output"
        )
        .is_match(text)
}
