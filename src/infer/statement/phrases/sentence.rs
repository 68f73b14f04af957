//! Paragraphs cut into sentences, in the one form that the patterns match.

use crate::infer::statement::formula::notation::{self, RELATIONS};
use crate::infer::statement::page::markup::TextBlock;
use crate::infer::statement::pattern::re;

/// A longer sentence is cut to this, which leaves it unread.
const MOST_LETTERS: usize = 1000;

#[derive(Debug, Clone)]
pub struct Sentence {
    /// For a reader.
    pub shown: String,
    /// In lower case and without its full stop, with `⟦formulas⟧` and `‹quoted text›`.
    pub text: String,
    /// How many lists are around it.
    pub depth: usize,
}

/// The sentences of the paragraphs among `blocks`.
pub fn sentences(blocks: &[TextBlock]) -> Vec<Sentence> {
    let mut all = Vec::new();
    for block in blocks {
        let TextBlock::Text(text, depth) = block else { continue };
        let marked = mark(text);
        let mut start = 0;
        let ends =
            re!(r"⟦[^⟧]*⟧|‹[^›]*›|(?i:i\.e\.|e\.g\.)|([.?]\)?(?: |$)|[.:,]- +- )").captures_iter(&marked);
        let ends = ends.filter_map(|found| found.get(1)).map(|end| (end.end(), end.as_str().ends_with("- ")));
        let mut depth = *depth;
        for (end, opens_list) in ends.chain([(marked.len(), false)]) {
            let text = marked[start..end].trim_end_matches([' ', '-']);
            all.extend(Some(Sentence::new(text, depth)).filter(|sentence| !sentence.text.is_empty()));
            depth += usize::from(opens_list);
            start = end;
        }
    }
    all
}

impl Sentence {
    pub fn new(marked: &str, depth: usize) -> Self {
        let marked: String = marked.trim().trim_start_matches("- ").chars().take(MOST_LETTERS).collect();
        let shown =
            re!("[<≤>≥=≠∈]").replace_all(&marked, " $0 ").replace(['⟦', '⟧'], "").replace(['‹', '›'], "`");
        let text = re!("⟦[^⟧]*⟧|‹[^›]*›|([A-Z])").replace_all(&marked, |found: &regex::Captures| {
            found.get(1).map_or_else(|| found[0].to_owned(), |letter| letter.as_str().to_lowercase())
        });
        let text = text.trim_end_matches(['.', ' ', ';', ',', ':']);
        let text = text.strip_prefix('(').and_then(|text| text.strip_suffix(".)")).unwrap_or(text);
        Self { shown: shown.split_whitespace().collect::<Vec<_>>().join(" "), text: text.to_owned(), depth }
    }
}

/// `text` with its formulas and quoted text marked.
fn mark(text: &str) -> String {
    let text =
        text.replace(['⟦', '⟧', '‹', '›', '\u{200b}', '\u{a0}'], " ").replace('’', "'").replace('．', ".");
    let pieces = re!(
        r#"["'“‘«]?`([^`]+)`(?:'?s\b|["'”’»])?|\$+([^$]+)\$+|\\\((.+?)\\\)|\\\[(.+?)\\\]"#,
        r#"|["“«]([^ "”»$`]{1,20})["”»]|(?:^| )['‘]([^ '’])['’]"#
    );
    let (mut marked, mut at) = (String::new(), 0);
    for found in pieces.captures_iter(&text) {
        let whole = found.get_match();
        marked += &bare_formulas(&text[at..whole.start()]);
        at = whole.end();
        match found.iter().enumerate().skip(1).find_map(|(index, group)| Some((index, group?.as_str()))) {
            Some((2..=4, formula)) => marked += &formulas(&notation::plain(formula)),
            Some((_, quoted)) => marked += &format!(" ‹{quoted}›"),
            None => {}
        }
    }
    marked += &bare_formulas(&text[at..]);
    let marked = marked.split_whitespace().collect::<Vec<_>>().join(" ").replace("( ", "(");
    // A formula that was written in pieces.
    let marked = re!(r"⟧ ⟦(\d{3})\b").replace_all(&marked, "$1");
    let marked = re!("([<≤>≥=≠*+])⟧ ?⟦").replace_all(&marked, "$1");
    re!("⟧ ?⟦([<≤>≥=≠*+])").replace_all(&marked, "$1").into_owned()
}

/// Marks a formula. A bracket that holds a relation is a remark beside it, and is marked by itself.
fn formulas(formula: &str) -> String {
    let one = |text: &str| {
        let inner = text.trim_matches([' ', ',', '.', ';']);
        let (before, after) = text.split_once(inner).filter(|_| !inner.is_empty()).unwrap_or((text, ""));
        match inner.split_once('⇒') {
            _ if inner.is_empty() => text.to_owned(),
            Some((condition, rule)) => format!("{before}if ⟦{}⟧, ⟦{}⟧{after}", condition.trim(), rule.trim()),
            None => format!("{before}⟦{inner}⟧{after}"),
        }
    };
    let (mut marked, mut start, mut open, mut depth) = (String::new(), 0, 0, 0);
    for (at, letter) in formula.char_indices() {
        match letter {
            '(' if depth == 0 => (open, depth) = (at, 1),
            '(' => depth += 1,
            ')' if depth == 1 && formula[open..at].contains(RELATIONS) => {
                marked += &format!("{} ({})", one(&formula[start..open]), one(&formula[open + 1..at]));
                (start, depth) = (at + 1, 0);
            }
            ')' if depth > 0 => depth -= 1,
            _ => {}
        }
    }
    marked + &one(&formula[start..])
}

/// Marks the formulas in text that has no markup for them: what lies between its English words.
fn bare_formulas(text: &str) -> String {
    let words = re!(
        r"\\[A-Za-z]+|[_^]\{[^}]*\}|_\w+|(?i:i\.e\.|e\.g\.)|'s\b|[A-Za-zÀ-Öà-öø-ÿ]+(?:'t\b)?|[—:]|\.(?: |$)| [-–]+ "
    );
    let (mut marked, mut at) = (String::new(), 0);
    for word in words.find_iter(text) {
        if is_english(word.as_str(), text[..word.start()].trim_end(), &text[word.end()..]) {
            marked += &between_words(&text[at..word.start()]);
            marked += word.as_str();
            at = word.end();
        }
    }
    marked + &between_words(&text[at..])
}

fn is_english(word: &str, before: &str, after: &str) -> bool {
    let is_sign = |letter: char| RELATIONS.contains(&letter) || "≦+*×·⋅^_|−".contains(letter);
    let by_sign = before.ends_with(is_sign) || after.trim_start().starts_with(is_sign);
    match word.to_lowercase().as_str() {
        _ if word.starts_with(['\\', '_', '^']) => false,
        ". " | "." => !before.ends_with('.'),
        " - " | " – " => re!("^[A-Za-z]{3}").is_match(after),
        "min" | "max" | "gcd" => !after.starts_with('('),
        "a" => {
            !by_sign && !re!(r"^($|[^ ]| [^A-Za-z]| (and|or|is|are|of|to)\b)").is_match(after) || after == " "
        }
        "an" | "am" => {
            !by_sign && !before.ends_with("..,") && !before.ends_with("…,") && !before.ends_with('…')
        }
        "as" | "at" | "be" | "by" | "do" | "go" | "he" | "if" | "in" | "is" | "it" | "no" | "of" | "on"
        | "or" | "so" | "to" | "up" | "we" | "th" | "st" | "nd" | "rd" | "—" | ":" | "'s" | "mb" | "ms" => {
            true
        }
        _ => word.len() > 2,
    }
}

fn between_words(text: &str) -> String {
    if !text.contains(|letter: char| letter.is_alphanumeric() || letter == '…' || RELATIONS.contains(&letter))
    {
        return text.to_owned();
    }
    let surplus = |text: &str| text.matches('(').count().cmp(&text.matches(')').count());
    let mut inner = text;
    loop {
        let trimmed =
            inner.trim_start_matches([' ', ',', ';', ')']).trim_end_matches([' ', ',', ';', '-', '(']);
        let trimmed = match surplus(trimmed) {
            std::cmp::Ordering::Greater => trimmed.strip_prefix('(').unwrap_or(trimmed),
            std::cmp::Ordering::Less => trimmed.strip_suffix(')').unwrap_or(trimmed),
            std::cmp::Ordering::Equal => trimmed,
        };
        if trimmed.len() == inner.len() {
            break;
        }
        inner = trimmed;
    }
    let (before, after) = text.split_once(inner).unwrap_or_default();
    format!("{before}{}{after}", formulas(&notation::plain(inner)))
}
