//! The files of a program as one text. Spans and lines count through the whole, so one number names a place in any file.

use super::edit::Edit;
use super::patch::Patch;

/// What stands between two files. The probe of Python knows it too.
pub const BETWEEN_FILES: &str = "\n\0\n";

/// One file in such a text.
#[derive(Debug, Clone, Copy)]
pub struct JoinedFile<'a> {
    pub text: &'a str,
    pub start: usize,
    pub lines_before: usize,
}

pub fn joined_files(whole: &str) -> impl Iterator<Item = JoinedFile<'_>> {
    whole.split(BETWEEN_FILES).scan((0, 0), |(start, lines), text| {
        let file = JoinedFile { text, start: *start, lines_before: *lines };
        *start += text.len() + BETWEEN_FILES.len();
        *lines += text.matches('\n').count() + 2;
        Some(file)
    })
}

impl JoinedFile<'_> {
    /// An edit of this file alone, as one of the whole.
    pub fn edit(&self, mut edit: Edit) -> Edit {
        edit.span = edit.span.start + self.start..edit.span.end + self.start;
        edit.line += self.lines_before;
        if let Some(site) = &mut edit.site {
            site.span = site.span.start + self.start..site.span.end + self.start;
            site.line += self.lines_before;
            site.item += self.start;
        }
        edit
    }

    pub fn patch(&self, patch: Patch) -> Patch {
        patch.map(|edit| self.edit(edit))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_file_knows_where_it_starts() {
        let whole = ["a\nb\n", "", "c"].join(BETWEEN_FILES);
        for (file, text) in joined_files(&whole).zip(["a\nb\n", "", "c"]) {
            assert_eq!((file.text, &whole[file.start..][..text.len()]), (text, text));
            assert_eq!(whole.lines().nth(file.lines_before), Some(text.lines().next().unwrap_or_default()));
        }
    }
}
