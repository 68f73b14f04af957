//! What starting a debugger needs of this system.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::Path;
use std::process::Command;

use crate::units::Bytes;

/// A word of the program's command. A debugger passes it on as it is, and the program's C library takes it apart.
pub fn quoted(word: &OsStr) -> OsString {
    let (mut text, mut backslashes) = (String::from('"'), 0);
    for letter in word.to_string_lossy().chars() {
        // Backslashes escape only before a quote.
        text += &"\\".repeat(if letter == '"' { backslashes + 1 } else { 0 });
        backslashes = if letter == '\\' { backslashes + 1 } else { 0 };
        text.push(letter);
    }
    (text + &"\\".repeat(backslashes) + "\"").into()
}

/// Runs it to its end.
pub fn run(debugger: &mut Command, _stack: Bytes, _private: Option<&Path>) -> io::Result<()> {
    // The input may have come through a pipe.
    if !io::stdin().is_terminal()
        && terminal_size::terminal_size().is_some()
        && let Ok(console) = File::options().read(true).write(true).open("CONIN$")
    {
        debugger.stdin(console);
    }
    debugger.status().map(drop)
}
