//! Tells from their text which source files start a program, and which only serve another.

use std::path::{Path, PathBuf};

use super::files::{self, extension, stem};
use crate::language::Languages;

/// How much of a source file is searched.
const SEARCHED: u64 = 4 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Family {
    C,
    Rust,
    Java,
    /// Go and Kotlin, whose files see each other without a word.
    Package,
    Python,
    JavaScript,
    /// A language from the config, where every file is taken for a program.
    Other,
}

/// A source file or a header.
#[derive(Debug)]
pub struct Unit {
    pub path: PathBuf,
    /// `None` for a header.
    pub language: Option<String>,
    /// It has an entry point.
    pub starts: bool,
    family: Family,
    code: String,
}

impl Unit {
    /// `None` if the file is neither source nor a header.
    pub fn read(path: &Path, languages: &Languages) -> Option<Self> {
        let family = family(path, languages)?;
        let language = languages.of_file(path).map(|language| language.name.clone());
        let mut bytes = files::head(path, SEARCHED);
        // The words that matter are ASCII, so this is enough to read UTF-16.
        bytes.retain(|byte| !matches!(byte, 0 | 0xfe | 0xff | b'\r'));
        let text = String::from_utf8_lossy(&bytes);
        let text = text.trim_start_matches('\u{feff}');
        let code = if matches!(family, Family::Python | Family::Other) {
            text.into()
        } else {
            without_comments(text)
        };
        let starts = language.is_some() && starts(family, path, &code);
        Some(Self { path: path.to_owned(), language, starts, family, code })
    }

    pub fn is_script(&self) -> bool {
        matches!(self.family, Family::Python | Family::JavaScript)
    }

    /// Whether it reads or prints anywhere, as a script that only serves others seldom does.
    pub fn talks(&self) -> bool {
        ["input", "stdin", "print", "stdout"].iter().any(|word| self.mentions(word))
    }

    pub fn mentions(&self, word: &str) -> bool {
        after_word(&self.code, word).next().is_some()
    }

    /// Whether this file includes, imports or otherwise needs the file at `other`, judging by its name.
    pub fn uses(&self, other: &Path, languages: &Languages) -> bool {
        let name = stem(other);
        let may_name_it = self.family == Family::Package || self.code.contains(&*name);
        if other == self.path || !may_name_it || family(other, languages) != Some(self.family) {
            return false;
        }
        let lines_with = |words: &[&str]| {
            let mut lines = self.code.lines().filter(|line| words.iter().any(|word| line.contains(word)));
            lines.any(|line| after_word(line, &name).next().is_some())
        };
        match self.family {
            Family::C => self.included().any(|file| stem(file) == name),
            Family::Rust => lines_with(&["mod ", "include!", "#[path"]),
            Family::Java => self.mentions(&name) && !self.declares(&name),
            Family::Package => extension(other) == extension(&self.path),
            Family::Python => lines_with(&["import "]),
            Family::JavaScript => lines_with(&["require(", "import ", "from "]),
            Family::Other => false,
        }
    }

    /// Whether the compiler must be given this file beside an entry point, when `all` are the program's files.
    pub fn is_compiled_beside(&self, all: &[&Self]) -> bool {
        let is_included = || {
            all.iter().flat_map(|unit| unit.included()).any(|file| file.file_name() == self.path.file_name())
        };
        self.language.is_some()
            && match self.family {
                Family::C => !self.starts && !is_included(),
                Family::Java => true,
                Family::Package => !self.starts && !stem(&self.path).ends_with("_test"),
                _ => false,
            }
    }

    pub fn is_akin_to(&self, other: &Self) -> bool {
        self.family == other.family && (self.family == Family::C || self.language == other.language)
    }

    fn declares(&self, class: &str) -> bool {
        ["class", "interface", "enum", "record"].iter().any(|keyword| {
            after_word(&self.code, keyword)
                .filter_map(|rest| rest.strip_prefix(class))
                .any(|rest| !rest.starts_with(is_word_part))
        })
    }

    /// The files named in `#include "…"`.
    fn included(&self) -> impl Iterator<Item = &Path> {
        after_word(&self.code, "include")
            .filter_map(|rest| Some(rest.strip_prefix('"')?.split_once('"')?.0.as_ref()))
    }
}

fn family(path: &Path, languages: &Languages) -> Option<Family> {
    let Some(language) = languages.of_file(path) else {
        return matches!(extension(path), "h" | "hpp" | "hh" | "hxx").then_some(Family::C);
    };
    Some(match language.name.as_str() {
        "c" | "cpp" => Family::C,
        "rust" => Family::Rust,
        "java" => Family::Java,
        "go" | "kotlin" => Family::Package,
        "python" | "pypy" => Family::Python,
        "javascript" => Family::JavaScript,
        _ => Family::Other,
    })
}

fn starts(family: Family, path: &Path, code: &str) -> bool {
    let main_after =
        |keyword| after_word(code, keyword).any(|rest| rest.strip_prefix("main").is_some_and(opens));
    match family {
        Family::C => after_word(code, "main").any(opens),
        Family::Rust => main_after("fn"),
        Family::Java => main_after("void"),
        Family::Package => main_after("func") || main_after("fun"),
        Family::Python => {
            stem(path) == "__main__" || stem(path) != "__init__" && code.lines().any(runs_in_python)
        }
        Family::JavaScript => {
            !code.contains("exports") && after_word(code, "export").next().is_none()
                || code.contains("require.main")
        }
        Family::Other => true,
    }
}

fn opens(rest: &str) -> bool {
    rest.trim_start().starts_with('(')
}

/// Whether a line does work as soon as its file is run: it is not indented, and reads, prints or calls.
fn runs_in_python(line: &str) -> bool {
    let first: &str = line.split(|letter| !is_word_part(letter)).next().unwrap_or_default();
    match first {
        "" | "def" | "class" | "import" | "from" => false,
        "if" => line.contains("__main__"),
        "while" | "print" => true,
        _ if line.contains("lambda") => false,
        _ => {
            line[first.len()..].starts_with('(')
                || ["input(", "open(0", "stdout.write(", ".start("].iter().any(|call| line.contains(call))
                || line.contains("stdin") && line.contains([')', ':'])
        }
    }
}

fn is_word_part(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// What follows each whole `word` in `text`, without leading blanks.
fn after_word<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = &'a str> {
    text.match_indices(word).filter_map(move |(at, _)| {
        let rest = &text[at + word.len()..];
        (!text[..at].ends_with(is_word_part) && !rest.starts_with(is_word_part)).then(|| rest.trim_start())
    })
}

/// Drops `//` and `/* */` comments. A string is taken to end with its line, so that no slip hides much.
fn without_comments(mut text: &str) -> String {
    let mut code = String::with_capacity(text.len());
    while let Some(at) = text.find(['/', '"']) {
        code += &text[..at];
        let rest = &text[at..];
        let length = if rest.starts_with("//") {
            rest.find('\n').unwrap_or(rest.len())
        } else if let Some(comment) = rest.strip_prefix("/*") {
            code.push(' ');
            comment.find("*/").map_or(rest.len(), |end| end + 4)
        } else {
            let string = rest.strip_prefix('"').and_then(|string| string.find(['"', '\n']));
            let length = string.map_or(1, |end| end + 2);
            code += &rest[..length];
            length
        };
        text = &rest[length..];
    }
    code + text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entry_points_are_found_outside_comments() {
        let table = [
            (Family::C, "signed main\n(){}", true),
            (Family::C, "char*s=\"/*\";int main(){}", true),
            (Family::C, "// int main() {}\n/* main() */ int domain();", false),
            (Family::Rust, "pub fn  main () {}", true),
            (Family::Java, "class A { static public void main(String[] a) {} }", true),
            (Family::Java, "class A { void run() { B.main(null); } }", false),
            (Family::Package, "fun main() {}", true),
            (Family::Python, "def f():\n  print(input())\nf()", true),
            (Family::Python, "import sys\ninput = sys.stdin.readline\ndef f():\n  print(input())", false),
            (Family::Python, "for line in sys.stdin:\n  pass", true),
            (Family::JavaScript, "module.exports = 1", false),
        ];
        for (family, text, expected) in table {
            assert_eq!(starts(family, Path::new("a"), &without_comments(text)), expected, "{text}");
        }
    }
}
