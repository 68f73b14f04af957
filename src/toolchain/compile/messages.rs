//! Putting a compiler's complaint in the user's terms.

use std::path::Path;

use crate::language::Source;
use crate::sys::Slashed;
use crate::text;
use crate::toolchain::failure::BuildFailure;
use crate::toolchain::folder::COPIES;

/// Where the compiler names our copy of a single file, names the user's.
pub fn with_own_name(unbuilt: BuildFailure, source: &Source, copy: &Path, folder: &Path) -> BuildFailure {
    let copy = copy.strip_prefix(folder.join(COPIES)).ok().map(Path::slashed);
    let Some(copy) = copy.filter(|_| source.path.is_file()) else { return unbuilt };
    let rename = |line: &str| {
        let folders = ["./", ".\\", &format!("{COPIES}/"), &format!("{COPIES}\\"), ""];
        let rest = folders.iter().find_map(|folder| line.strip_prefix(folder)?.strip_prefix(&copy));
        rest.map_or_else(|| line.to_owned(), |rest| format!("{}{rest}", source.name))
    };
    let log = unbuilt.log.lines().map(rename).collect::<Vec<_>>().join("\n");
    BuildFailure { message: rename(&unbuilt.message), log, ..unbuilt }
}

/// A thousand lines of errors often have one cause. It counts only on a line that the compiler shows
/// or names, since curly quotes in a comment do no harm.
pub fn blame_pasting(unbuilt: BuildFailure, source: &str) -> BuildFailure {
    let head = &unbuilt.log[..unbuilt.log.floor_char_boundary(600)];
    let about_characters = [
        "stray ",
        "extended character",
        "haracter",
        "unknown start of token",
        "Invalid or unexpected token",
        "xpecting",
        "ILLEGAL",
    ];
    if !about_characters.iter().any(|words| head.contains(words)) {
        return unbuilt;
    }
    let named = |number: usize| {
        [":{}:", ":{}\n", "line {}\n"].iter().any(|it| head.contains(&it.replace("{}", &number.to_string())))
    };
    let lines: Vec<&str> = (1..)
        .zip(source.lines())
        .map(|(number, line)| if !line.is_ascii() && named(number) { line } else { "" })
        .collect();
    match text::pasted(lines.join("\n").as_bytes()) {
        Some(message) => BuildFailure { message, log: String::new(), ..unbuilt },
        None => unbuilt,
    }
}
