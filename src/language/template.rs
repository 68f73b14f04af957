//! Commands with `{slots}`. A command is split into words first, so a path is always one word.

use std::ffi::{OsStr, OsString};

use crate::diagnostic::{Diagnostic, nearest};

pub const COMPILE: &[&str] = &["source", "binary", "build", "folder"];
pub const RUN: &[&str] =
    &["source", "binary", "build", "folder", "class", "memory", "heap", "young", "stack", "stack-kib"];

pub fn words(template: &str) -> Vec<String> {
    split(template).unwrap_or_default()
}

/// As a shell would, unless a quote is not closed. Where paths are written with backslashes, one outside quotes escapes
/// only a quote.
pub fn split(text: &str) -> Option<Vec<String>> {
    if std::path::is_separator('\\') {
        shlex::split(&with_plain_backslashes(text))
    } else {
        shlex::split(text)
    }
}

fn with_plain_backslashes(text: &str) -> String {
    let (mut escaped, mut letters, mut open) = (String::new(), text.chars().peekable(), None);
    while let Some(letter) = letters.next() {
        escaped.push(letter);
        match (letter, open) {
            ('\\', None) => escaped.push(letters.next_if(|next| "'\"".contains(*next)).unwrap_or('\\')),
            ('\\', Some('"')) => escaped.extend(letters.next()),
            ('\'' | '"', _) if open.is_none_or(|quote| quote == letter) => open = open.xor(Some(letter)),
            _ => {}
        }
    }
    escaped
}

/// The command that `words` takes apart into these.
pub fn join(words: &[String]) -> String {
    shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
}

/// Says what is wrong with a command that may use `slots`.
pub fn check(template: &str, slots: &[&str]) -> Result<(), Diagnostic> {
    let words = split(template).ok_or_else(|| Diagnostic::new("a quote is not closed"))?;
    if words.is_empty() {
        return Err(Diagnostic::new("the command is empty"));
    }
    if let Some(operator) =
        words.iter().find(|word| ["&&", "||", "|", ";", "<", ">", "2>&1"].contains(&word.as_str()))
    {
        return Err(
            Diagnostic::new(format!("`{operator}` needs a shell")).help("write sh -c '…' around the command")
        );
    }
    let mut named = template.match_indices('{').filter(|(at, _)| !template[..*at].ends_with('$'));
    named.try_for_each(|(at, _)| match slot_at(&template[at..]) {
        Some(name) if !slots.contains(&name) => Err(Diagnostic::new(format!("there is no `{{{name}}}`"))
            .help(match nearest(name, slots.iter().copied()) {
                Some(near) => format!("did you mean `{{{near}}}`?"),
                None => format!("use {{{}}}", slots.join("}, {")),
            })),
        _ => Ok(()),
    })
}

fn slot_at(text: &str) -> Option<&str> {
    let (name, _) = text.strip_prefix('{')?.split_once('}')?;
    (!name.is_empty() && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-')).then_some(name)
}

/// Fills in the slots of one word. A slot alone gives a word for each of its values. A word with
/// spaces in it is a shell script, and there the values are quoted.
pub fn fill(word: &str, values: &impl Fn(&str) -> Option<Vec<OsString>>) -> Vec<OsString> {
    if let Some(alone) = slot_at(word).filter(|name| name.len() + 2 == word.len()).and_then(values) {
        return alone;
    }
    let script = word.contains(' ');
    let (mut filled, mut rest) = (Vec::new(), word);
    // The quote that the script has open at this point.
    let mut open = None;
    while let Some(next) = rest.chars().next() {
        if let Some((name, values)) = slot_at(rest).and_then(|name| Some((name, values(name)?))) {
            let values = values
                .iter()
                .map(|value| if script { quoted(value) } else { value.as_encoded_bytes().to_vec() });
            let reopen = open.filter(|_| script).map(|quote: char| quote as u8);
            filled.extend(reopen.into_iter().chain(values.collect::<Vec<_>>().join(&b' ')).chain(reopen));
            rest = &rest[name.len() + 2..];
            continue;
        }
        if matches!(next, '\'' | '"') && open.is_none_or(|quote| quote == next) {
            open = open.xor(Some(next));
        }
        filled.extend_from_slice(&rest.as_bytes()[..next.len_utf8()]);
        rest = &rest[next.len_utf8()..];
    }
    vec![crate::sys::os_string(filled)]
}

fn quoted(value: &OsStr) -> Vec<u8> {
    shlex::bytes::try_quote(value.as_encoded_bytes()).unwrap_or_default().into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_name_stays_one_word_even_in_a_shell_script() {
        let name = "it's $(a) \"b\"; c.cpp";
        let values = |slot: &str| (slot == "source").then(|| vec![name.into()]);
        assert_eq!(fill("{source}", &values), [name]);
        for script in ["printf %s {source}", "printf %s '{source}'", "printf %s \"{source}\""] {
            let printed =
                std::process::Command::new("sh").arg("-c").args(fill(script, &values)).output().unwrap();
            assert_eq!(String::from_utf8_lossy(&printed.stdout), name, "{script}");
        }
    }

    #[test]
    fn backslashes_in_paths_can_be_kept() {
        let expected =
            [r"C:\mingw\g++", r"-I\\host\lib\", r"C:\a b\c", r"d\e", r#"-DX="y""#].map(String::from);
        let typed = r#"C:\mingw\g++ -I\\host\lib\ "C:\a b\c" 'd\e' -DX=\"y\""#;
        for text in [typed, &join(&expected)] {
            assert_eq!(shlex::split(&with_plain_backslashes(text)).unwrap(), expected, "{text}");
        }
    }

    #[test]
    fn slips_in_a_command_are_named() {
        assert!(check("g++ {sorce}", COMPILE).unwrap_err().to_string().contains("`{source}`"));
        assert!(check("a && b", COMPILE).unwrap_err().to_string().contains("sh -c"));
        assert!(check("a 'b", COMPILE).unwrap_err().to_string().contains("quote"));
        assert_eq!(check("sh -c 'echo ${home} {source}'", COMPILE), Ok(()));
    }
}
