//! Marks the `⟦formulas⟧` and the `‹quoted text›` in a paragraph, with or without markup for them.

use unicode_normalization::UnicodeNormalization;

use super::table::PhraseTable;
use super::token::is_unspaced;
use crate::infer::statement::formula::notation::{self, RELATIONS};
use crate::infer::statement::pattern::re;

/// Quoted text, and formulas in dollars or in TeX's brackets.
pub fn pieces() -> &'static regex::Regex {
    re!(
        r#"["'“‘«「]?`([^`]+)`(?:'?s\b|["'”’»」])?|\$+([^$]+)\$+|\\\((.+?)\\\)|\\\[(.+?)\\\]"#,
        r#"|["“«「]([^ "”»」$`]{1,20}|[^"”»」$`,.]{1,20})["”»」]|(?:(?-u:\B)'|‘)([^ '’$]{1,3}| )['’]"#
    )
}

pub fn mark(text: &str, table: &PhraseTable) -> String {
    let text = text.replace(['⟦', '⟧', '‹', '›', '\u{200b}', '\u{a0}'], " ");
    let (mut marked, mut at) = (String::new(), 0);
    for found in pieces().captures_iter(&text) {
        let whole = found.get_match();
        marked += &bare_formulas(&text[at..whole.start()], table);
        at = whole.end();
        match found.iter().enumerate().skip(1).find_map(|(index, group)| Some((index, group?.as_str()))) {
            Some((2..=4, formula)) => marked += &formulas(formula),
            Some((_, quoted)) => {
                let inner = quoted
                    .strip_prefix('\'')
                    .and_then(|it| it.strip_suffix('\''))
                    .filter(|it| !it.is_empty());
                let quoted = inner.unwrap_or(quoted);
                marked +=
                    &format!(" ‹{}›", if quoted.len() > 2 { quoted.replace('$', "") } else { quoted.into() })
            }
            None => {}
        }
    }
    marked += &bare_formulas(&text[at..], table);
    let marked = re!(r"[ \t]+").replace_all(&marked, " ").replace("( ", "(");
    // A formula that was written in pieces.
    let marked = re!("(⟦[-0-9^{} ]+[≤<][A-Za-z][^⟧≤<]*)⟧, ?⟦([A-Za-z][^⟧≤<]*[≤<][^⟧≤<]*⟧)")
        .replace_all(&marked, "$1, $2");
    let marked = re!(r"⟧ ⟦(\d{3})\b").replace_all(&marked, "$1");
    let marked = re!("([<≤>≥=≠∈*+…])⟧ ?⟦").replace_all(&marked, "$1");
    // A formula that ends in quoted text leaves its sign as a word between the two.
    let marked = re!("(⟦[^<≤>≥=≠∈⟧]+?) ?([=≠])⟧ ?‹").replace_all(&marked, "$1⟧ $2 ‹");
    let marked = re!("⟧ ?⟦([<≤>≥=≠∈*…]|[+][^ ⟧])").replace_all(&marked, "$1");
    // Where words stand within a chain, as in "1 ≤ its length ≤ 9", the signs beside them are words too.
    let marked = re!("⟦([<≤>≥∈][^<≤>≥=⟧]+), ?([^⟧]*[<≤>≥=][^⟧]*)⟧").replace_all(&marked, "⟦$1⟧, ⟦$2⟧");
    let marked = re!("⟦([^⟧]*[<≤>≥=][^⟧]*), ?([^<≤>≥=,⟧]+[<≤])⟧").replace_all(&marked, "⟦$1⟧, ⟦$2⟧");
    let marked = re!("⟦([<≤>≥∈])([^<≤>≥=⟧]+)⟧").replace_all(&marked, "$1 ⟦$2⟧");
    re!("⟦([^<≤>≥=⟧]+)([<≤])⟧").replace_all(&marked, "⟦$1⟧ $2").into_owned()
}

/// Marks a formula. A bracket that holds a relation is a remark beside it, and is marked by itself.
fn formulas(formula: &str) -> String {
    let formula = notation::plain(&formula.replace(r"\sim", "…"));
    // `2^{17} (= 131072)`
    let formula = re!(r" ?\(=[^()]*\)").replace_all(&formula, "");
    let (mut marked, mut start, mut depth) = (String::new(), 0, 0);
    let mut cut = |at: usize, sign: char| {
        marked += &one_formula(&formula[start..at]);
        marked += &if sign == '(' { " (".into() } else { sign.to_string() };
        start = at + sign.len_utf8();
    };
    for (at, letter) in formula.char_indices() {
        match letter {
            '(' if depth == 0 && is_remark(&formula[at + 1..]) => cut(at, letter),
            '(' | '{' | '[' => depth += 1,
            ')' | '}' | ']' if depth > 0 => depth -= 1,
            ')' | ';' | '⇒' if depth == 0 => cut(at, letter),
            _ => {}
        }
    }
    marked + &one_formula(&formula[start..])
}

/// Whether the bracket that `inside` follows holds a relation, or is not closed.
fn is_remark(inside: &str) -> bool {
    let mut depth = 1;
    let end = inside.char_indices().take(400).find(|(_, letter)| {
        depth += i32::from(*letter == '(') - i32::from(")]".contains(*letter)) + i32::from(*letter == '[');
        depth == 0
    });
    end.map_or(!inside.is_empty(), |(end, _)| inside[..end].contains(RELATIONS))
}

fn one_formula(text: &str) -> String {
    let inner = text.trim_start_matches([' ', ',']).trim_end_matches([' ', ',', '.', ':']);
    let inner = inner.strip_suffix('%').filter(|number| !number.is_empty()).unwrap_or(inner).trim_end();
    match text.split_once(inner) {
        Some((before, after)) if !inner.is_empty() => format!("{before}⟦{inner}⟧{after}"),
        _ if text.trim() == "." => "‹.›".into(),
        _ => text.to_owned(),
    }
}

/// With the signs of a Latin keyboard for those of other scripts.
fn narrow(text: &str) -> String {
    let one = |letter: char| match letter {
        '。' | '．' => ". ".into(),
        '、' => ",".into(),
        '’' => "'".into(),
        '~' | '～' | '〜' => "…".into(),
        '\u{ff01}'..='\u{ff5e}' | '\u{3000}' => [letter].into_iter().nfkc().collect(),
        _ => String::from(letter),
    };
    text.chars().map(one).collect()
}

/// Marks the formulas in text that has no markup for them: what lies between its words.
fn bare_formulas(text: &str, table: &PhraseTable) -> String {
    let text = &re!(r"\.( ?\.){2,}").replace_all(&narrow(text), "…").into_owned();
    let text = &re!(r"\b([a-z])\. ([a-z])\.").replace_all(text, "$1.$2.").into_owned();
    let candidates = re!(
        r"\\[A-Za-z]+|[_^]\{[^}]*\}|_\w+|\b[a-z]\.[a-z]\.|'s\b|[A-Za-zÀ-Öà-öø-ÿĀ-ɏЀ-ӿ]+(?:'[a-z]+\b)?",
        r#"|[\x{2e80}-\x{9fff}]+|[—:\n"“”«»\x{fffc}]|[.?!](?: |$)| [-–]+ "#
    );
    let (mut marked, mut at) = (String::new(), 0);
    for word in candidates.find_iter(text) {
        if is_word(word.as_str(), &text[..word.start()], &text[word.end()..], table) {
            marked += &between_words(&text[at..word.start()]);
            marked += word.as_str();
            at = word.end();
        }
    }
    marked + &between_words(&text[at..])
}

fn is_word(word: &str, before: &str, after: &str, table: &PhraseTable) -> bool {
    let is_sign = |letter: char| RELATIONS.contains(&letter) || "≦+*×·⋅^_|−[".contains(letter);
    let (left, right) = (before.trim_end(), after.trim_start());
    let by_sign = left.ends_with(is_sign) || right.starts_with(is_sign);
    let is_known = table.words.contains_key(&word.to_lowercase());
    match word {
        _ if word.starts_with(['\\', '_', '^']) => false,
        ". " | "." => !left.ends_with('.'),
        " - " | " – " => {
            after.chars().take(3).filter(|letter| letter.is_alphabetic()).count() == 3 || left.is_empty()
        }
        "min" | "max" | "gcd" | "lcm" if after.starts_with('(') => false,
        _ if !word.chars().all(|letter| letter.is_ascii_alphabetic()) => true,
        _ if word.len() == 1 => {
            let leads_on = after.starts_with(' ') && right.chars().next().is_none_or(char::is_alphabetic);
            is_known
                && !by_sign
                && leads_on
                && (word == word.to_lowercase() || left.is_empty() || left.ends_with('.'))
        }
        // `a1, …, an`
        _ if word.len() == 2 => {
            is_known && !by_sign && !left.trim_end_matches(',').ends_with(['…']) && !left.ends_with("..,")
        }
        _ => {
            is_known && !(left.ends_with(is_sign) && right.starts_with(is_sign))
                || !left.ends_with(is_unspaced)
                    && !right.starts_with(is_unspaced)
                    && !right.starts_with(RELATIONS)
        }
    }
}

fn between_words(text: &str) -> String {
    if !text.contains(|letter: char| letter.is_alphanumeric() || letter == '…' || RELATIONS.contains(&letter))
    {
        return text.to_owned();
    }
    let inner = text.trim_start_matches([' ', ',', ';', ')']).trim_end_matches([' ', ',', ';', '-', '(']);
    let (before, after) = text.split_once(inner).unwrap_or_default();
    format!("{before}{}{after}", formulas(inner))
}
