//! Regular expressions over sentences, in which `⟦…⟧` is a formula and `‹…›` is quoted text.

use regex::Regex;

/// `#` captures a formula, `@` captures quoted text, and `~` matches a list of either.
pub fn compile(pattern: &str) -> Regex {
    const ITEM: &str = "(?:⟦[^⟧]*⟧|‹[^›]*›)";
    let list = format!("{ITEM}(?:(?: ?,)? ?(?:and |or |and)?{ITEM})*");
    let pattern = pattern.replace('#', "⟦([^⟧]*)⟧").replace('@', "‹([^›]*)›").replace('~', &list);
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

/// The same, and takes the match out of `text`.
pub fn take(pattern: &Regex, text: &mut String) -> Option<Vec<String>> {
    let found = groups(pattern, text)?;
    *text = pattern.replace(text, " ").split_whitespace().collect::<Vec<_>>().join(" ");
    Some(found)
}

/// The formulas and quoted texts in `text`.
pub fn items(text: &str) -> Vec<String> {
    let found = re!("#|@").captures_iter(text);
    found.filter_map(|found| Some(found.get(1).or(found.get(2))?.as_str().to_owned())).collect()
}

/// The number that a word such as "three" or "third" stands for.
pub fn number_word(word: &str) -> Option<usize> {
    const CARDINALS: [&str; 11] =
        ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
    const ORDINALS: [&str; 16] = [
        "zeroth",
        "first",
        "second",
        "third",
        "fourth",
        "fifth",
        "sixth",
        "seventh",
        "eighth",
        "ninth",
        "tenth",
        "eleventh",
        "twelfth",
        "thirteenth",
        "fourteenth",
        "fifteenth",
    ];
    let place = |words: &[&str]| words.iter().position(|known| *known == word);
    place(&CARDINALS).or(place(&ORDINALS)).or(word.parse().ok())
}
