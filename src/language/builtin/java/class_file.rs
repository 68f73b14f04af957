//! Finding the compiled JVM class that has `main`, for the slot `{class}`.

use std::path::{Path, PathBuf};

use super::names::top_level_words;
use crate::content::Content;
use crate::language::scan::read_code;

/// The class among the `files` in `folder` that has a `main`, preferring the one named as `entry` is.
pub fn main_class(folder: &Path, files: impl Iterator<Item = PathBuf>, entry: &Path) -> Option<String> {
    let classes = files.filter(|file| file.extension().is_some_and(|it| it == "class") && !file.is_symlink());
    let declared = read_code(entry);
    let declared = top_level_words(&declared);
    let best = classes
        .filter(|file| {
            Content::open(file).ok().and_then(|it| has_main(&it.head(16 << 20).ok()?)) == Some(true)
        })
        .min_by_key(|file| {
            let stem = file.file_stem().unwrap_or_default().to_string_lossy();
            (file.file_stem() != entry.file_stem(), !declared.contains(&&*stem), stem != "Main", file.clone())
        })?;
    Some(best.strip_prefix(folder).ok()?.with_extension("").to_str()?.replace(std::path::is_separator, "."))
}

/// Reads a class file as far as its methods.
fn has_main(class: &[u8]) -> Option<bool> {
    let mut reader = ClassReader(class.get(8..)?);
    let mut texts = vec![&b""[..]; reader.number(2)?];
    let mut index = 1;
    while index < texts.len() {
        let tag = reader.number(1)?;
        let size = match tag {
            1 => reader.number(2)?,
            7 | 8 | 16 | 19 | 20 => 2,
            15 => 3,
            5 | 6 => 8,
            _ => 4,
        };
        texts[index] = reader.take(size)?;
        index += if matches!(tag, 5 | 6) { 2 } else { 1 };
    }
    reader.take(6)?;
    let interfaces = reader.number(2)?;
    reader.take(2 * interfaces)?;
    let mut found = false;
    // Fields, then methods, which are laid out alike.
    for _ in 0..2 {
        for _ in 0..reader.number(2)? {
            let (_access, name, kind) = (reader.number(2)?, reader.number(2)?, reader.number(2)?);
            found |= texts.get(name)? == b"main"
                && matches!(*texts.get(kind)?, b"([Ljava/lang/String;)V" | b"()V");
            for _ in 0..reader.number(2)? {
                reader.take(2)?;
                let size = reader.number(4)?;
                reader.take(size)?;
            }
        }
    }
    Some(found)
}

struct ClassReader<'a>(&'a [u8]);

impl<'a> ClassReader<'a> {
    fn take(&mut self, size: usize) -> Option<&'a [u8]> {
        self.0.split_off(..size)
    }

    fn number(&mut self, size: usize) -> Option<usize> {
        Some(self.take(size)?.iter().fold(0, |number, byte| number << 8 | usize::from(*byte)))
    }
}
