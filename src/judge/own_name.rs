//! A program's name in its own messages, which says where it lies and nothing of how it behaves.

use std::ffi::OsString;
use std::path::Path;

use memchr::memmem;

use crate::files::{file_name, stem};
use crate::toolchain::Program;
use crate::units::Bytes;

/// The paths by which `program` is started, each with the name that its user knows it by.
fn paths(program: &Program) -> Vec<(OsString, String)> {
    let source = &program.source().path;
    let is_script = |word: &OsString| Path::new(word).file_name() == source.file_name();
    let words = program.command(Bytes(0), Bytes(0)).words;
    match words.iter().find(|word| is_script(word)) {
        Some(word) => vec![(word.clone(), file_name(source).into())],
        None => words.into_iter().take(1).map(|binary| (binary, stem(source).into())).collect(),
    }
}

/// `stderr` with the program's name in place of its whole path.
pub fn without_own_path(stderr: &[u8], program: &Program) -> Vec<u8> {
    let shorten =
        |text: Vec<u8>, (path, name): &(OsString, String)| replace_word(&text, path.as_encoded_bytes(), name);
    paths(program).iter().fold(stderr.to_vec(), shorten)
}

/// `stderr` with one mark for each name that any of `programs` may call itself by.
pub fn without_names(stderr: &[u8], programs: &[&Program]) -> Vec<u8> {
    let mut names: Vec<String> = Vec::new();
    for (path, name) in programs.iter().flat_map(|program| paths(program)) {
        names.extend([file_name(path.as_ref()).into(), stem(name.as_ref()).into(), name]);
    }
    names.sort_by_key(|name| std::cmp::Reverse(name.len()));
    names.iter().fold(stderr.to_vec(), |text, name| replace_word(&text, name.as_bytes(), "\0"))
}

fn replace_word(text: &[u8], word: &[u8], with: &str) -> Vec<u8> {
    let joins = |byte: Option<&u8>| byte.is_some_and(|it| it.is_ascii_alphanumeric() || b"_-/".contains(it));
    let (mut replaced, mut done) = (Vec::new(), 0);
    for start in memmem::find_iter(text, word).filter(|_| !word.is_empty()) {
        if !joins(text[..start].last()) && !joins(text.get(start + word.len())) {
            replaced.extend(text[done..start].iter().chain(with.as_bytes()));
            done = start + word.len();
        }
    }
    [&replaced, &text[done..]].concat()
}
