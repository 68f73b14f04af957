//! Starting a script where the system neither reads its `#!` line nor gives its interpreter a large stack.

use std::path::Path;

use super::host;
use crate::files;
use crate::language::{Form, Language, Source, read_code, template};

/// For when the interpreter is missing.
pub const ADVICE: &str = "the script needs it on the PATH; `sh` and `bash` come with Git for Windows";

/// The words that come before `script` in its command, if it needs any: its interpreter, by the name to look for on the
/// `PATH`, and that one's arguments.
pub fn interpreter(script: &Path) -> Option<Vec<String>> {
    if host::STARTS_SCRIPTS || crate::sys::files::is_executable(script) {
        None
    } else {
        named_in(&String::from_utf8_lossy(&files::head(script, 256)))
    }
}

fn named_in(head: &str) -> Option<Vec<String>> {
    let mut words = head.strip_prefix("#!")?.lines().next()?.split_whitespace();
    let name = |word: &str| word.rsplit(['/', '\\']).next().map(String::from);
    let mut tool = name(words.next()?)?;
    if tool == "env" {
        tool = name(words.find(|word| !word.starts_with('-'))?)?;
    }
    Some([tool].into_iter().chain(words.map(String::from)).collect())
}

/// `language`, with a `run` that gives `source` a large stack, if it may need one.
pub fn with_deep_stack(mut language: Language, source: &Source) -> Language {
    if let Some(deep) = language.traits.runtime.deep_stack.filter(|_| host::HAS_FIXED_STACKS)
        && let Form::Code { entry, others, .. } = &source.form
        && !language.has_custom_run()
        && (deep.suits)(&Vec::from_iter([entry].into_iter().chain(others).map(|it| read_code(it))).join("\n"))
    {
        let mut words = template::words(&language.run);
        if let Some(at) = words.iter().position(|word| word == "{source}") {
            words.insert(at, format!("{{build}}/{}", deep.file_name));
            language.run = template::join(&words);
        }
    }
    language
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_line_names_the_interpreter() {
        let table = [
            ("#!/bin/sh\necho", Some("sh")),
            ("#! /bin/bash -e\r\necho", Some("bash -e")),
            ("#!/usr/bin/env python3", Some("python3")),
            ("#!/usr/bin/env -S python3 -u\n", Some("python3 -u")),
            ("#!\nsh", None),
            ("echo", None),
        ];
        for (head, words) in table {
            assert_eq!(named_in(head).map(|it| it.join(" ")).as_deref(), words, "{head}");
        }
    }
}
