//! The phrase tables. A language is a folder here, and its line in `LANGUAGES`.

macro_rules! files {
    ($folder:literal: $($file:literal),+) => {
        || vec![$(include_str!(concat!($folder, "/", $file, ".phrases"))),+]
    };
}

/// Of languages that have as many of a paragraph's words, the first is taken. `page` is the last file of each.
pub const LANGUAGES: [fn() -> Vec<&'static str>; 3] = [
    files!("english": "input", "glosses", "labels", "rules", "qualities", "letters", "shapes", "story", "page"),
    files!("chinese": "input", "glosses", "rules", "story", "page"),
    files!("japanese": "input", "rules", "story", "page"),
];

/// The rows that have no words. They follow those of each language.
pub fn common() -> &'static str {
    include_str!("common.phrases")
}
