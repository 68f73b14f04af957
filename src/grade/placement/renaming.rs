//! Gives files back the names that Canvas changed. It adds `-1`, `-2`… to a name that the student has uploaded
//! before, but a student may number files too, so a number goes only where something shows that it is Canvas's.

use std::path::{Path, PathBuf};

use crate::files::{file_name, stem};
use crate::grade::lms::canvas::without_count;
use crate::language::{Languages, Linkage, mentions};
use crate::sources::submission::Files;
use crate::sources::text_of;
use crate::sys::Slashed;

/// `is_wanted` says whether the assignment asks for a name, and `supplied` is the text of its own files.
/// Says whether one upload was taken in place of another.
pub fn restore_names(
    files: &mut Files,
    languages: &Languages,
    supplied: &str,
    is_wanted: &dyn Fn(&Path) -> bool,
) -> bool {
    // What was inside a zip has kept its name.
    let uploads = files.paths().filter(|path| files.wrappers.is_empty() && path.iter().count() == 1);
    let numbered =
        uploads.filter_map(|path| Some((path.to_owned(), without_count(&file_name(path))?.into())));
    let numbered: Vec<(PathBuf, PathBuf)> = numbered.collect();
    if numbered.is_empty() {
        return false;
    }
    let (code, mut has_replaced) = (files.units(languages), false);
    let makefiles =
        files.contents.iter().filter(|(path, _)| file_name(path).to_lowercase().contains("makefile"));
    let makefiles: String = makefiles.map(|(_, bytes)| text_of(bytes)).collect();
    let starts = |path: &Path| code.iter().any(|file| file.path == path && file.starts);
    for (path, plain) in &numbered {
        let is_named = |name: &Path| {
            let others = code.iter().filter(|file| file.path != *path).map(|file| file.code.as_str());
            is_wanted(name) || others.chain([supplied, &makefiles]).any(|text| mentions(text, &stem(name)))
        };
        if is_named(path) || numbered.iter().filter(|(_, other)| other == plain).count() > 1 {
            continue;
        }
        let needs_its_name = match languages.traits_of_file(path) {
            Some(traits) => {
                traits.syntax.linkage == Linkage::Classes
                    || traits.syntax.usual_entries.contains(&&*file_name(plain))
            }
            None => path.extension().is_none_or(|extension| extension == "toml"),
        };
        if files.contents.contains_key(plain) {
            if !(starts(path) && starts(plain) || is_wanted(plain) || needs_its_name) {
                continue;
            }
            let number =
                |path: &Path| files.uploads.get(files.converted.get(path).map_or(path, PathBuf::as_path));
            let (old, new) = if number(path) < number(plain) { (path, plain) } else { (plain, path) };
            let (earlier, later) = (old.slashed(), new.slashed());
            files.notes.push(format!(
                "`{earlier}` was replaced by `{later}`, which looks like a later upload of it"
            ));
            has_replaced = true;
            if old == path {
                files.contents.remove(path);
            }
        } else if !needs_its_name && !is_named(plain) {
            continue;
        }
        files.rename(path, plain);
    }
    has_replaced
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_number_that_is_shown_to_be_canvass_goes() {
        let main = "int main() {}";
        let table: [(&[(&str, &str)], &str); 7] = [
            (&[("Main-1.java", ""), ("Makefile-2", "")], "Main.java Makefile"),
            (&[("a.c", "#include \"lab-3.h\""), ("lab-3.h", ""), ("lab-3.c", "")], "a.c lab-3.c lab-3.h"),
            (&[("a.c", "#include \"lab-3.h\""), ("lab-3-1.h", "")], "a.c lab-3.h"),
            (&[("a-1.py", "import util"), ("util-1.py", "")], "a-1.py util.py"),
            (&[("part-1.c", main), ("part-2.c", main)], "part-1.c part-2.c"),
            (&[("a.c", main), ("a-2.c", "int helper;")], "a-2.c a.c"),
            (&[("ex-1.c", main), ("ex-2-1.c", main)], "ex-1.c ex-2.c"),
        ];
        for (given, wanted) in table {
            let contents = given.iter().map(|(name, text)| (name.into(), text.as_bytes().into())).collect();
            let mut files = Files { contents, ..Files::default() };
            let is_wanted = |path: &Path| ["ex-1", "ex-2"].contains(&&*stem(path));
            restore_names(&mut files, &Languages::built_in(), "", &is_wanted);
            assert_eq!(files.paths().map(file_name).collect::<Vec<_>>().join(" "), wanted);
        }
    }
}
