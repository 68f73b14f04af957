//! The types that a file declares, and so what it must be called.

use std::path::Path;

pub const TYPE_KEYWORDS: [&str; 4] = ["class", "interface", "enum", "record"];

/// The name under which `source` compiles: that of its public type, if it has one.
pub fn file_name(source: &str, original: &Path) -> String {
    let words = top_level_words(source);
    let declared = words
        .iter()
        .skip_while(|word| **word != "public")
        .skip_while(|word| !TYPE_KEYWORDS.contains(word))
        .nth(1)
        // A file with a method outside any class is itself the class, and its types are members of that.
        .filter(|_| !words.contains(&"void"));
    let stem = original.file_stem().unwrap_or_default().to_string_lossy();
    let usable =
        stem.starts_with(char::is_alphabetic) && stem.chars().all(is_name) || stem.ends_with("-info");
    format!("{}.java", declared.copied().unwrap_or(if usable { &stem } else { "Main" }))
}

pub fn is_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_' || character == '$'
}

/// The words outside all braces, comments and literals.
pub fn top_level_words(source: &str) -> Vec<&str> {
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
            ("public void main() {} record Pair(int a) {} public class Edge {}", "sum.java", "sum.java"),
        ];
        for (source, original, name) in table {
            assert_eq!(file_name(source, Path::new(original)), name, "{source}");
        }
    }
}
