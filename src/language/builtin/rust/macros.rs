//! Having macros read as the plain code that they stand for, in a text of the same length.

use std::ops::Range;

const MOST_MACROS: usize = 200;

/// Has `println!(…)` read as a call, `vec![…]` as an array, and a macro that defines functions as those.
pub fn unmask(source: &str) -> String {
    let as_call = |text: String, name: &&str| text.replace(&format!("{name}!("), &format!("{name} ("));
    let text = ["print", "println", "write", "writeln", "format"]
        .iter()
        .fold(source.replace("vec![", "[    "), as_call);
    let mut bytes = text.clone().into_bytes();
    for (start, _) in text.match_indices("macro_rules!").take(MOST_MACROS) {
        // What another crate expands could not reach this one's probe.
        if !text[..start].trim_end().ends_with("#[macro_export]")
            && let Some((items, end)) = items(&text, start)
        {
            for at in start..end {
                bytes[at] = match bytes[at] {
                    b'\n' => b'\n',
                    _ if !items.iter().any(|item| item.contains(&at)) => b' ',
                    // A repetition within a function stays a syntax error, and so gets no site.
                    b'$' if text[at + 1..].starts_with(char::is_alphabetic) => b'_',
                    byte => byte,
                };
            }
        }
    }
    String::from_utf8(bytes).unwrap_or(text)
}

/// What each rule of the macro at `start` expands to, if that is functions, and where the macro ends.
fn items(text: &str, start: usize) -> Option<(Vec<Range<usize>>, usize)> {
    let rules = group(text, start)?;
    let (mut items, mut at) = (Vec::new(), rules.start);
    while let Some(pattern) = group(&text[..rules.end], at) {
        let body = group(&text[..rules.end], pattern.end + 1)?;
        at = body.end + 1;
        let is_repeated = text[body.clone()].trim_start().starts_with("$(");
        let item = if is_repeated { group(text, body.start)? } else { body };
        let code = text[item.clone()].trim_start();
        let is_item =
            ["impl", "fn ", "pub ", "#["].iter().any(|word| code.starts_with(word)) && code.contains("fn ");
        items.extend(is_item.then_some(item));
    }
    (!items.is_empty()).then_some((items, rules.end + 1))
}

/// What is within the first brackets of any kind after `from`.
fn group(text: &str, from: usize) -> Option<Range<usize>> {
    let start = from + text.get(from..)?.find(['(', '[', '{'])? + 1;
    let mut depth = 1;
    let length = text[start..].bytes().position(|byte| {
        depth += i32::from(b"([{".contains(&byte)) - i32::from(b")]}".contains(&byte));
        depth == 0
    })?;
    Some(start..start + length)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_macro_that_defines_functions_is_read_as_code() {
        let source = "macro_rules! é { ($($t:ty),*) => { $(impl A for $t { fn f() {} })* }; }\nfn g() {}";
        let text = unmask(source);
        assert_eq!(
            Vec::from_iter(text.split_whitespace()).join(" "),
            "impl A for _t { fn f() {} } fn g() {}"
        );
        assert_eq!(text.len(), source.len());
        for kept in ["macro_rules! m { ($a:expr) => { $a + 1 } }", "macro_rules! m { () => { fn f() {"] {
            assert_eq!(unmask(kept), kept);
        }
    }
}
