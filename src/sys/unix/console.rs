//! The user's terminal and shell.

use std::io::{self, Write};

/// The keys that end a typed input.
pub const END_OF_INPUT: &str = "Ctrl-D";

/// The start of a command that removes a folder with all that it holds.
pub const REMOVE_FOLDER: &str = "rm -rf";

/// Has the terminal heed escape sequences. False if it would show them as text.
pub fn enable_escapes() -> bool {
    true
}

/// Whether the terminal may show an empty box for a symbol such as `✓`.
pub fn lacks_symbols() -> bool {
    false
}

/// Writes a program's bytes to one of our standard streams, be they UTF-8 or not.
pub fn pass_on(mut stream: impl Write, bytes: &[u8]) -> io::Result<()> {
    stream.write_all(bytes).and_then(|()| stream.flush())
}

/// One word of a command that is to be pasted.
pub fn quote(word: &str) -> String {
    shlex::try_quote(word).unwrap_or_default().into()
}

/// `json` in a form that a shell passes on unharmed.
pub fn pipeable(json: String) -> String {
    json
}
