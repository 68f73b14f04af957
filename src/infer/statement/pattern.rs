//! Regular expressions, for the syntax of markup and formulas. Words are in the phrase tables.

use regex::Regex;

pub fn compile(pattern: &str) -> Regex {
    // Classes are of ASCII, since those of Unicode are slow to compile.
    let classes = [
        (r"\b", r"(?-u:\b)"),
        (r"\w", "[0-9A-Za-z_]"),
        (r"\d", "[0-9]"),
        (r"\s", "[ \t\n]"),
        ("(?i", "(?i-u"),
    ];
    let ascii =
        |part: &str| classes.iter().fold(part.to_owned(), |part, (class, ascii)| part.replace(class, ascii));
    let pattern = pattern.split(r"\\").map(ascii).collect::<Vec<_>>().join(r"\\");
    Regex::new(&pattern).expect("the patterns are constants")
}

/// A pattern that is compiled when it is first used.
macro_rules! re {
    ($($part:expr),+ $(,)?) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| $crate::infer::statement::pattern::compile(&[$($part),+].concat()));
        &*PATTERN
    }};
}
pub(super) use re;

/// The groups of the first match, with "" for those that took no part. The whole match comes first.
pub fn groups(pattern: &Regex, text: &str) -> Option<Vec<String>> {
    let found = pattern.captures(text)?;
    Some(found.iter().map(|group| group.map_or("", |group| group.as_str()).to_owned()).collect())
}
