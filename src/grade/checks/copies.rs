//! Programs that are the same apart from names, comments and layout.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use crate::grade::store::record::SourceFile;
use crate::language::Languages;

/// In a shorter program, there are too few ways to write it.
const LEAST_TOKENS: usize = 80;
/// Nobody arrives at the same program of this length by chance, however many have it.
const LONG: usize = 250;

const KEYWORDS: &str = "and as auto bool boolean break byte case catch char class const continue def default defer \
    del do double elif else enum except extends false False final finally float fn for from fun func function go goto if \
    impl implements import in int interface is lambda let long loop match mut namespace new None not null or pass private \
    pub public raise range return self short signed sizeof static struct switch template this throw throws true True try \
    typedef union unsigned use using val var void when while with yield";
const DEFINERS: [&str; 5] = ["def", "fn", "fun", "func", "function"];

/// A program with its own names numbered in order of appearance.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct CodeShape {
    digest: [u8; 32],
    tokens: usize,
}

impl CodeShape {
    pub fn of(sources: &[SourceFile], languages: &Languages) -> Self {
        let shape = |file: &SourceFile| {
            let syntax = languages.traits_of_file(Path::new(&file.name)).map(|traits| traits.syntax);
            Self::of_code(&file.text, syntax.is_some_and(|syntax| syntax.slash_comments))
        };
        // A file's name, and so its place, is one more name.
        let mut shapes: Vec<Self> = sources.iter().map(shape).collect();
        shapes.sort();
        let digests: Vec<u8> = shapes.iter().flat_map(|shape| shape.digest).collect();
        Self { digest: blake3::hash(&digests).into(), tokens: shapes.iter().map(|shape| shape.tokens).sum() }
    }

    fn of_code(code: &str, slash_comments: bool) -> Self {
        let mut tokens = tokens(code, slash_comments);
        let keywords: HashSet<&str> = KEYWORDS.split_whitespace().collect();
        // What is only ever called, or only a member, is the library's, and `min` is not `max`.
        let is_own = |at: &usize| {
            let before = at.checked_sub(1).map_or("", |before| tokens[before]);
            let is_call = matches!(tokens.get(at + 1), Some(&"(" | &"!")) && tokens.get(at + 2) != Some(&"=");
            let has_body =
                || tokens[*at..].iter().take(200).skip_while(|it| **it != ")").nth(1) == Some(&"{");
            tokens[*at].starts_with(|first: char| first.is_alphabetic() || first == '_')
                && !keywords.contains(tokens[*at])
                && before != "."
                && (!is_call || DEFINERS.contains(&before) || has_body())
        };
        let own: HashSet<&str> = (0..tokens.len()).filter(is_own).map(|at| tokens[at]).collect();
        let (mut numbers, mut hasher) = (HashMap::new(), blake3::Hasher::new());
        let count = tokens.len();
        for token in tokens.drain(..) {
            let next = numbers.len();
            let number = own.contains(token).then(|| format!("\x01{}", numbers.entry(token).or_insert(next)));
            hasher.update(number.as_deref().unwrap_or(token).as_bytes()).update(b"\0");
        }
        Self { digest: hasher.finalize().into(), tokens: count }
    }
}

/// Words, strings and single signs, without comments, docstrings and `#include` lines.
fn tokens(code: &str, slash_comments: bool) -> Vec<&str> {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let (mut tokens, mut rest) = (Vec::new(), code.trim_start_matches('\u{feff}').trim_start());
    while let Some(first) = rest.chars().next() {
        let through =
            |from: usize, end: &str| rest[from..].find(end).map_or(rest.len(), |at| from + at + end.len());
        let is_line = if slash_comments {
            rest.starts_with("//") || rest.starts_with("#include")
        } else {
            first == '#'
        };
        let (length, counts) = match first {
            _ if is_line => (through(1, "\n"), false),
            '/' if slash_comments && rest.starts_with("/*") => (through(2, "*/"), false),
            _ if !slash_comments && (rest.starts_with("\"\"\"") || rest.starts_with("'''")) => {
                (through(3, &rest[..3]), false)
            }
            '"' | '\'' => (string_length(rest), true),
            _ if is_word(first) => (rest.find(|letter| !is_word(letter)).unwrap_or(rest.len()), true),
            _ => (first.len_utf8(), true),
        };
        tokens.extend(counts.then_some(&rest[..length]));
        rest = rest[length..].trim_start();
    }
    tokens
}

/// Of the string that opens `text`, or of its quote alone if that is not closed soon and on its line.
fn string_length(text: &str) -> usize {
    let mut bytes = text.bytes().enumerate().skip(1).take(1000).take_while(|(_, byte)| *byte != b'\n');
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            _ if byte == text.as_bytes()[0] => return at + 1,
            _ => {}
        }
    }
    1
}

/// The sets of students with one shape. Each program comes with its student and with who wrote it, which for a team
/// is the same for all of its members.
pub fn groups(programs: &[(usize, &str, CodeShape)]) -> Vec<Vec<usize>> {
    let mut by_shape: BTreeMap<CodeShape, (Vec<usize>, HashSet<&str>)> = BTreeMap::new();
    for (student, author, shape) in programs {
        let (students, authors) = by_shape.entry(*shape).or_default();
        students.push(*student);
        authors.insert(author);
    }
    let total: usize = by_shape.values().map(|(_, authors)| authors.len()).sum();
    by_shape.retain(|_, (_, authors)| authors.len() > 1);
    let alike: usize = by_shape.values().map(|(_, authors)| authors.len()).sum();
    // Where a third of the class is like somebody else, it is the exercise that makes them so.
    let least = if alike > 4 && 3 * alike > total { LONG } else { LEAST_TOKENS };
    let mut groups: Vec<_> =
        by_shape.into_iter().filter(|it| it.0.tokens >= least).map(|it| it.1.0).collect();
    groups.sort();
    groups
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_comments_and_layout_do_not_count_and_all_else_does() {
        let c = |code| CodeShape::of_code(code, true);
        let original = c("int *top(int a, int b) { return max(a, b) + \"//\"; }");
        assert_eq!(
            original,
            c("#include <x.h>\nint* f(int x,int y)\n{ /* mine */ return max(x,y)+\"//\"; // !\n}")
        );
        assert_ne!(original, c("int *top(int a, int b) { return min(a, b) + \"//\"; }"));
        assert_ne!(original, c("int *top(int a, int b) { return max(b, a) + \"//\"; }"));
        assert_ne!(original, c("long *top(int a, int b) { return max(a, b) + \"//\"; }"));
        let python = |code| CodeShape::of_code(code, false);
        assert_eq!(python("def f(n):\n '''Doc'''\n return n // 2 # half"), python("def g(k): return k // 2"));
        assert_ne!(python("n // 2"), python("n // 3"));
    }

    #[test]
    fn teams_short_programs_and_exercises_with_one_solution_are_not_flagged() {
        let shape = |digest, tokens| CodeShape { digest: [digest; 32], tokens };
        let class = |shapes: &[(&'static str, CodeShape)]| {
            groups(&shapes.iter().enumerate().map(|(at, it)| (at, it.0, it.1)).collect::<Vec<_>>())
        };
        let (usual, short, long) = (shape(1, 100), shape(2, 30), shape(3, 300));
        assert_eq!(class(&[("a", usual), ("b", short), ("c", usual), ("d", short)]), [[0, 2]]);
        assert!(class(&[("team", usual), ("team", usual)]).is_empty());
        assert_eq!(class(&[("a", usual), ("b", usual), ("c", usual), ("d", long), ("e", long)]), [[3, 4]]);
    }
}
