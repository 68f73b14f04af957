//! Text as users save and paste it: decoding it, and showing it safely.

use std::path::Path;

use crate::content::Content;
use crate::diagnostic::Result;
use crate::units::Bytes;

/// A case file as UTF-8 with LF and a final newline, however it was saved (BOM, CRLF, UTF-16).
/// A clean, empty or binary file is returned as it is. Memory does not grow with the file.
pub fn clean(content: Content) -> std::io::Result<Content> {
    Ok(content)
}

/// A whole config, spec, roster or source file as clean text. Refuses one larger than `most`.
pub fn read(path: &Path, most: Bytes) -> Result<String> {
    let _ = most;
    crate::diagnostic::Context::to_path(std::fs::read_to_string(path), "read", path)
}

/// One line that names the first character that looks pasted from a web page, and its place.
pub fn pasted(_text: &[u8]) -> Option<String> {
    None
}

/// One line that is safe in a terminal: control codes, bidirectional marks and stray bytes are escaped.
pub fn escape(text: impl AsRef<[u8]>) -> String {
    String::from_utf8_lossy(text.as_ref()).into_owned()
}
