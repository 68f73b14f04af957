//! The user's console and shell.

use std::fs::File;
use std::io::{self, Write};
use std::os::windows::io::AsHandle;

use windows_sys::Win32::System::Console::{
    ENABLE_PROCESSED_OUTPUT, ENABLE_VIRTUAL_TERMINAL_PROCESSING, GetConsoleMode, GetStdHandle,
    STD_ERROR_HANDLE, STD_OUTPUT_HANDLE, SetConsoleMode,
};

/// The keys that end a typed input.
pub const END_OF_INPUT: &str = "Ctrl-Z and Enter";

/// The start of a command that removes a folder with all that it holds.
pub const REMOVE_FOLDER: &str = "Remove-Item -Recurse -Force -LiteralPath";

/// Has the console heed escape sequences. False if it would show them as text, as it does in its legacy mode.
pub fn enable_escapes() -> bool {
    let (wanted, mut mode) = (ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING, 0);
    // SAFETY: the calls refuse a handle that is no console's, and the mode has its place.
    let enable = |stream| unsafe {
        let handle = GetStdHandle(stream);
        GetConsoleMode(handle, &mut mode) == 0 || SetConsoleMode(handle, mode | wanted) != 0
    };
    [STD_OUTPUT_HANDLE, STD_ERROR_HANDLE].into_iter().all(enable)
}

/// Whether the terminal may show an empty box for a symbol such as `✓`. The console's own window has one font, which
/// lacks them. Windows Terminal, editors and mintty turn to other fonts, and each sets one of these variables.
pub fn lacks_symbols() -> bool {
    ["WT_SESSION", "TERM_PROGRAM", "TERM", "TERMINAL_EMULATOR"]
        .iter()
        .all(|it| std::env::var_os(it).is_none())
}

/// Writes a program's bytes to one of our standard streams, be they UTF-8 or not. The standard library gives a console
/// only UTF-8. Anything else it reads by its code page, as it would from the program itself.
pub fn pass_on(mut stream: impl Write + AsHandle, bytes: &[u8]) -> io::Result<()> {
    match str::from_utf8(bytes) {
        Ok(_) => stream.write_all(bytes).and_then(|()| stream.flush()),
        Err(_) => File::from(stream.as_handle().try_clone_to_owned()?).write_all(bytes),
    }
}

/// One word of a command that is to be pasted into PowerShell. Unless it needs single quotes, cmd takes it too.
pub fn quote(word: &str) -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || r"/\._-:=+~".contains(letter);
    // PowerShell cuts `-a.b` in two.
    let is_cut = word.starts_with('-') && word.contains(['.', ':']);
    if word.chars().all(is_plain) && !(word.is_empty() || word.starts_with('~') || is_cut) {
        word.into()
    } else if !word.contains(['$', '`', '"', '“', '”', '„']) {
        format!("\"{word}\"")
    } else {
        // It takes a curly quote for a straight one.
        let doubled = |it: char| std::iter::repeat_n(it, if "'‘’‚‛".contains(it) { 2 } else { 1 });
        format!("'{}'", String::from_iter(word.chars().flat_map(doubled)))
    }
}

/// `json` in a form that a shell passes on unharmed: in ASCII, since PowerShell reads a pipe by the console's code page.
pub fn pipeable(json: String) -> String {
    let mut ascii = String::with_capacity(json.len());
    for unit in json.encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte @ ..128) => ascii.push(byte.into()),
            _ => ascii += &format!("\\u{unit:04x}"),
        }
    }
    ascii
}
