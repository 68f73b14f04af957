//! The two names that Java insists on: a file's, and the main class's.

use std::path::Path;

use super::inputs;
use crate::content::Content;

/// The name under which `source` compiles: that of its public type, if it has one.
pub fn file_name(source: &str, original: &Path) -> String {
    let words = top_level_words(source);
    let kinds = ["class", "interface", "enum", "record"];
    let declared =
        words.iter().skip_while(|word| **word != "public").skip_while(|word| !kinds.contains(word)).nth(1);
    let stem = original.file_stem().unwrap_or_default().to_string_lossy();
    let usable =
        stem.starts_with(char::is_alphabetic) && stem.chars().all(is_name) || stem.ends_with("-info");
    format!("{}.java", declared.copied().unwrap_or(if usable { &stem } else { "Main" }))
}

fn is_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_' || character == '$'
}

/// The words outside all braces, comments and literals.
fn top_level_words(source: &str) -> Vec<&str> {
    let (mut words, mut depth, mut rest) = (Vec::new(), 0, source);
    while let Some(first) = rest.chars().next() {
        let through =
            |start: usize, end: &str| rest[start..].find(end).map_or(rest.len(), |at| start + at + end.len());
        let length = match first {
            '/' if rest.starts_with("//") => through(2, "\n"),
            '/' if rest.starts_with("/*") => through(2, "*/"),
            '"' if rest.starts_with("\"\"\"") => through(3, "\"\"\""),
            '"' | '\'' => {
                let mut escaped = true;
                let end = rest.find(|next| {
                    let ends = !escaped && (next == first || next == '\n');
                    escaped = !escaped && next == '\\';
                    ends
                });
                end.map_or(rest.len(), |at| at + 1)
            }
            _ if is_name(first) => rest.find(|next| !is_name(next)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        depth += i32::from(matches!(first, '{' | '(')) - i32::from(matches!(first, '}' | ')'));
        if depth == 0 && is_name(first) {
            words.push(&rest[..length]);
        }
        rest = &rest[length..];
    }
    words
}

/// The compiled class in `folder` that has a `main`, preferring the one named as `entry` is.
pub fn main_class(folder: &Path, entry: &Path) -> Option<String> {
    let classes = inputs::files_under(folder).filter(|file| file.extension().is_some_and(|it| it == "class"));
    let classes =
        classes.filter(|file| !file.is_symlink() && !file.starts_with(folder.join(super::code::COPIES)));
    let declared = Content::open(entry).ok().and_then(|it| it.head(usize::MAX).ok()).unwrap_or_default();
    let declared = String::from_utf8_lossy(&declared);
    let declared = top_level_words(&declared);
    let best = classes
        .filter(|file| {
            Content::open(file).ok().and_then(|it| has_main(&it.head(16 << 20).ok()?)) == Some(true)
        })
        .min_by_key(|file| {
            let stem = file.file_stem().unwrap_or_default().to_string_lossy();
            (file.file_stem() != entry.file_stem(), !declared.contains(&&*stem), stem != "Main", file.clone())
        })?;
    Some(best.strip_prefix(folder).ok()?.with_extension("").to_str()?.replace('/', "."))
}

/// Reads a class file as far as its methods.
fn has_main(class: &[u8]) -> Option<bool> {
    let mut reader = Reader(class.get(8..)?);
    let mut texts = vec![&b""[..]; reader.number(2)?];
    let mut index = 1;
    while index < texts.len() {
        let tag = reader.number(1)?;
        let size = match tag {
            1 => reader.number(2)?,
            7 | 8 | 16 | 19 | 20 => 2,
            15 => 3,
            5 | 6 => 8,
            _ => 4,
        };
        texts[index] = reader.take(size)?;
        index += if matches!(tag, 5 | 6) { 2 } else { 1 };
    }
    reader.take(6)?;
    let interfaces = reader.number(2)?;
    reader.take(2 * interfaces)?;
    let mut found = false;
    // Fields, then methods, which are laid out alike.
    for _ in 0..2 {
        for _ in 0..reader.number(2)? {
            let (_access, name, kind) = (reader.number(2)?, reader.number(2)?, reader.number(2)?);
            found |= texts.get(name)? == b"main"
                && matches!(*texts.get(kind)?, b"([Ljava/lang/String;)V" | b"()V");
            for _ in 0..reader.number(2)? {
                reader.take(2)?;
                let size = reader.number(4)?;
                reader.take(size)?;
            }
        }
    }
    Some(found)
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, size: usize) -> Option<&'a [u8]> {
        self.0.split_off(..size)
    }

    fn number(&mut self, size: usize) -> Option<usize> {
        Some(self.take(size)?.iter().fold(0, |number, byte| number << 8 | usize::from(*byte)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_file_is_named_for_its_public_type() {
        let table = [
            ("public class Main {}", "alice.java", "Main.java"),
            (
                "// public class A\n/* public class B */ package p; public final class C<T> {}",
                "x.java",
                "C.java",
            ),
            (
                "class A { public class B {} char c = '{'; String s = \"\\\"{\"; } public class D {}",
                "x.java",
                "D.java",
            ),
            ("@SuppressWarnings({\"a\"}) public class E {}", "x.java", "E.java"),
            ("class A { public static class B {} }", "Sum.java", "Sum.java"),
            ("class A {}", "my sum-1.java", "Main.java"),
        ];
        for (source, original, name) in table {
            assert_eq!(file_name(source, Path::new(original)), name, "{source}");
        }
    }
}
