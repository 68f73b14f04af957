//! `file:` URIs. They are kept as text, since editors send some that `lsp_types::Uri` refuses, such as one with a `[`.

use std::path::{Component, Path, PathBuf, Prefix};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::diagnostic::{Diagnostic, Result};
use crate::sys::{RealPath, Slashed};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// The path by which a loaded problem knows the file.
pub fn to_path(uri: &str) -> Result<PathBuf> {
    let path = || {
        let text = percent_decode_str(uri.strip_prefix("file:")?).decode_utf8().ok()?;
        let Some(text) = text
            .strip_prefix("//localhost")
            .or(text.strip_prefix("//"))
            .or(Some(&text))
            .filter(|it| it.starts_with('/'))
        else {
            return Some(Path::new(&*text)).filter(|it| is_on_share(it)).map(in_real_folder);
        };
        // A drive's letter follows a slash.
        let path = [&text[1..], text].into_iter().map(Path::new).find(|it| it.is_absolute())?;
        Some(in_real_folder(path))
    };
    path().ok_or_else(|| Diagnostic::new(format!("{uri} is no file on this machine")).help("save it as one"))
}

/// `path` with no link among its folders. A link to a file keeps its own name, which states its language.
pub fn in_real_folder(path: &Path) -> PathBuf {
    let folder = path.parent().and_then(|folder| folder.real_path().ok());
    folder.zip(path.file_name()).map_or_else(|| path.into(), |(folder, name)| folder.join(name))
}

/// Whether it starts with another machine's name, which in a URI is the host.
fn is_on_share(path: &Path) -> bool {
    matches!(path.components().next(), Some(Component::Prefix(it)) if matches!(it.kind(), Prefix::UNC(..)))
}

pub fn of(path: &Path) -> String {
    join(if is_on_share(path) { "file:/" } else { "file://" }, path.slashed().trim_start_matches('/'))
}

pub fn join(folder: &str, name: &str) -> String {
    format!("{folder}/{}", utf8_percent_encode(name, ESCAPED))
}
