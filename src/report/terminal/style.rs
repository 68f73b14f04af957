//! Colours, and fitting text into columns.

use std::fmt::Display;

use anstyle::{AnsiColor, Style};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::sys::console;
use crate::text::escape;
use crate::verdict::Verdict;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const DOUBT: Style = AnsiColor::Yellow.on_default();
pub const ADVICE: Style = AnsiColor::Cyan.on_default();

pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

pub fn of_verdict(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Ac => GOOD,
        Verdict::Je | Verdict::Skip | Verdict::Unknown => DOUBT,
        _ => BAD,
    }
}

/// The verdict at the start of a line.
pub fn mark(verdict: Verdict) -> String {
    paint(of_verdict(verdict).bold(), format!("{:4}", verdict.label()))
}

/// `wrong answer`, in its colour.
pub fn words(verdict: Verdict) -> String {
    paint(of_verdict(verdict), verdict.words())
}

/// Such as `2 failed`, for each count that is not zero.
pub fn counts(counts: &[(usize, &str, Style)]) -> Vec<String> {
    let counts = counts.iter().filter(|(count, ..)| *count > 0);
    counts.map(|(count, words, style)| paint(*style, format!("{count} {words}"))).collect()
}

/// The width of a column of `texts`, once they are escaped.
pub fn widest(texts: impl Iterator<Item = impl AsRef<[u8]>>) -> usize {
    texts.map(|text| escape(text).width()).max().unwrap_or(0)
}

pub fn width(text: &str) -> usize {
    text.width()
}

pub fn pad(text: &str, columns: usize) -> String {
    format!("{text}{}", " ".repeat(columns.saturating_sub(text.width())))
}

fn within(characters: impl Iterator<Item = char>, columns: usize) -> Vec<char> {
    let mut used = 0;
    let fits = |character: &char| {
        used += character.width().unwrap_or(0).max(1);
        used < columns
    };
    characters.take_while(fits).collect()
}

/// Cuts off the end of what does not fit.
pub fn clip(text: &str, columns: usize) -> String {
    if text.width() <= columns {
        text.to_owned()
    } else {
        within(text.chars(), columns).into_iter().chain(['…']).collect()
    }
}

/// Cuts off the start, which is the dull part of a path.
pub fn clip_start(text: &str, columns: usize) -> String {
    if text.width() <= columns {
        return text.to_owned();
    }
    ['…'].into_iter().chain(within(text.chars().rev(), columns).into_iter().rev()).collect()
}

/// One word for a shell, safe to show.
pub fn quote(word: &str) -> String {
    escape(console::quote(word))
}

/// `text` for a terminal, with marks that its font has.
pub fn legible(text: String) -> String {
    if console::lacks_symbols() {
        text.replace('✓', "√").replace('✗', "×").replace('┆', ":")
    } else {
        text
    }
}
