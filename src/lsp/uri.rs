//! `file:` URIs. They are kept as text, since editors send some that `lsp_types::Uri` refuses, such as one with a `[`.

use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::diagnostic::{Diagnostic, Result};
use crate::sys::{RealPath, Slashed};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// The path by which a loaded problem knows the file.
pub fn to_path(uri: &str) -> Result<PathBuf> {
    let path = || {
        let rest = uri.strip_prefix("file:")?;
        let rest = rest.strip_prefix("//localhost").or(rest.strip_prefix("//")).unwrap_or(rest);
        let text = percent_decode_str(rest).decode_utf8().ok()?;
        // A drive's letter follows a slash.
        let path = [text.strip_prefix('/')?, &text].into_iter().map(Path::new).find(|it| it.is_absolute())?;
        Some(in_real_folder(path))
    };
    path().ok_or_else(|| Diagnostic::new(format!("{uri} is no file on this machine")).help("save it as one"))
}

/// `path` with no link among its folders. A link to a file keeps its own name, which states its language.
pub fn in_real_folder(path: &Path) -> PathBuf {
    let folder = path.parent().and_then(|folder| folder.real_path().ok());
    folder.zip(path.file_name()).map_or_else(|| path.into(), |(folder, name)| folder.join(name))
}

pub fn of(path: &Path) -> String {
    join("file://", path.slashed().trim_start_matches('/'))
}

pub fn join(folder: &str, name: &str) -> String {
    format!("{folder}/{}", utf8_percent_encode(name, ESCAPED))
}
