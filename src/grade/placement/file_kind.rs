//! Whether a file that is in none of our languages could be a program all the same.

use std::path::Path;

use crate::files::{extension, file_name, is_foreign};
use crate::sys::Slashed;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileKind {
    /// A report, a picture, data, a setting, or an empty file.
    Document,
    /// An archive or a notebook that was not opened.
    Archive,
    /// Source in a language that the config could add.
    Foreign,
    /// Machine code, a build script, code under the wrong name, or anything else.
    Unknown,
}

const DOCUMENTS: &str = "pdf doc docx odt pages ppt pptx xls xlsx ods png jpg jpeg gif heic \
                         bmp svg webp mp4 mov csv tsv json xml yaml yml toml ini lock log in out ans dat iml";
/// These are documents unless they hold code.
const TEXTS: &str = "txt md rst tex html htm rtf";
const NAMES: &str = "readme license licence makefile gnumakefile cmakelists";
const ARCHIVES: &str = "zip tar tgz gz bz2 tbz2 xz txz zst rar 7z zipx ipynb";
const SHELLS: &str = "sh bash";
/// What an LMS calls the text or the link that was typed into its page.
const TYPED: &str = "text.html link.html onlinetext.html";

impl FileKind {
    pub fn of(path: &Path, bytes: &[u8]) -> Self {
        let among = |list: &str, word: &str| list.split(' ').any(|known| known.eq_ignore_ascii_case(word));
        let (name, extension) = (file_name(path), extension(path));
        let is_text = extension.is_empty() || among(TEXTS, extension);
        if among(TYPED, &name) {
            Self::Unknown
        } else if among(ARCHIVES, extension) {
            Self::Archive
        } else if bytes.trim_ascii().is_empty()
            || among(DOCUMENTS, extension) && !bytes.starts_with(b"\x7fELF")
            || among(NAMES, name.split('.').next().unwrap_or_default())
            || is_text && is_prose(bytes)
        {
            Self::Document
        } else if is_foreign(path) && !among(SHELLS, extension) {
            Self::Foreign
        } else {
            Self::Unknown
        }
    }

    /// What the teacher can do to have the file at `path` judged.
    pub fn remedy(self, path: &Path) -> String {
        let (name, extension) = (path.slashed(), extension(path));
        match self {
            Self::Archive => format!("`{name}` could not be opened; put what it holds in its place"),
            _ if is_foreign(path) => format!(
                "`{name}` is in no language that Blockhouse knows; add a [languages.NAME] table with \
                 `extensions = [\"{extension}\"]` and `run`"
            ),
            _ => {
                format!("`{name}` may be the program; put its source in its place, with the right extension")
            }
        }
    }
}

/// Words and numbers, with no call, block, link or `#!` line.
fn is_prose(bytes: &[u8]) -> bool {
    let is_code = |pair: &[u8]| matches!(pair, [0 | b'{' | b'=', _] | b"#!" | b"//" | [b'a'..=b'z', b'(']);
    !bytes.windows(2).any(is_code)
}

#[cfg(test)]
mod tests {
    use super::FileKind::*;
    use super::*;

    #[test]
    fn only_what_is_plainly_no_program_is_a_document() {
        let table = [
            ("Report.PDF", "%PDF", Document),
            ("README.txt", "Call main() to start.", Document),
            ("notes.txt", "I ran out of time (sorry).", Document),
            ("a.rb", " \n", Document),
            ("a.txt", "print(5)", Unknown),
            ("a.md", "```\nprint(5)\n```", Unknown),
            ("a.md", "# Sorry\nI ran out of time.", Document),
            ("a.out", "\x7fELF", Unknown),
            ("A.class", "x", Unknown),
            ("link.html", "<a>", Unknown),
            ("run.sh", "make", Unknown),
            ("a.RB", "puts 5", Foreign),
            ("a.tar.xz", "x", Archive),
        ];
        for (name, text, kind) in table {
            assert_eq!(FileKind::of(Path::new(name), text.as_bytes()), kind, "{name}");
        }
    }
}
