//! Where the statement of a problem lies.

use std::path::{Path, PathBuf};

use crate::diagnostic::Result;
use crate::files::{self, extension, file_name, natural};
use crate::infer::statement::{MOST_BYTES, Statement};
use crate::problem::Case;
use crate::text;

/// The kinds of text, the easiest to read first.
const EXTENSIONS: [&str; 6] = ["md", "markdown", "html", "htm", "tex", "txt"];
/// Where ICPC and Polygon packages keep theirs.
const PACKAGE_FOLDERS: [&str; 4] =
    ["statement", "problem_statement", "statements/english", "statements/.html/english"];

pub fn read(path: &Path) -> Result<Statement> {
    text::read(path, MOST_BYTES).map(|text| Statement::read(&text))
}

/// Whether the file at `path` sets a problem, as notes on a solution do not.
pub fn is_problem(path: PathBuf) -> bool {
    read(&path).is_ok_and(|statement| statement.is_problem())
}

/// Whether the input of one of the `cases` is a sample of the `statement`.
pub fn shares_a_sample<'a>(statement: &Statement, cases: impl IntoIterator<Item = &'a Case>) -> bool {
    // UTF-16 and CRLF make a copy longer.
    let longest = statement.samples.iter().map(|sample| 4 * sample.input.len() + 64).max().unwrap_or(0);
    let is_small =
        |case: &&Case| case.input.recipe().is_none() && case.input.size_on_disk() <= longest as u64;
    let small = cases.into_iter().filter(is_small);
    small.filter_map(|case| case.input.load().ok()?.head(longest).ok()).any(|input| {
        let input = String::from_utf8_lossy(&input);
        statement.samples.iter().any(|sample| sample.input.split_whitespace().eq(input.split_whitespace()))
    })
}

/// Whether `case` is called a sample, as those are that a tool fetched.
pub fn is_sample(case: &Case) -> bool {
    !case.from_statement && case.name.to_lowercase().contains("sample")
}

/// Whether it is a kind of text that a statement can be.
pub fn is_text(path: &Path) -> bool {
    files::is_among(&EXTENSIONS, extension(path))
}

fn called(folder: &Path, stems: &[&str]) -> Option<PathBuf> {
    among(&files::children(folder).ok()?.files, stems)
}

/// The best of `files` whose name without its extension is among `stems`.
pub fn among(files: &[PathBuf], stems: &[&str]) -> Option<PathBuf> {
    let rank = |path: &Path| {
        let stem = stems.iter().position(|stem| files::stem(path).eq_ignore_ascii_case(stem))?;
        let kind = EXTENSIONS.iter().position(|known| extension(path).eq_ignore_ascii_case(known))?;
        // `A.txt` is as likely to be an input.
        (EXTENSIONS[kind] != "txt" || stems[stem] == "statement").then_some((stem, kind))
    };
    files.iter().filter_map(|path| Some((rank(path)?, path))).min().map(|(_, path)| path.clone())
}

/// `A.md` or `A.html` in `folder`.
pub fn of_stem(folder: &Path, stem: &str) -> Option<PathBuf> {
    called(folder, &[stem])
}

/// The statement of the one problem in `folder`, in English if there is a choice.
pub fn of_folder(folder: &Path) -> Option<PathBuf> {
    let in_any_language = |name: &str| {
        let files::Children { mut files, folders } = files::children(&folder.join(name)).ok()?;
        files.sort_by(|a, b| natural(&file_name(a), &file_name(b)));
        let is_text =
            |path: &PathBuf| file_name(path).starts_with("problem.") && EXTENSIONS.contains(&extension(path));
        files.into_iter().find(is_text).or_else(|| folders.iter().find_map(|it| called(it, &["problem"])))
    };
    called(folder, &["statement", "problem", "task"])
        .or_else(|| {
            PACKAGE_FOLDERS.iter().find_map(|it| called(&folder.join(it), &["problem.en", "problem"]))
        })
        .or_else(|| ["statement", "problem_statement", "statements"].into_iter().find_map(in_any_language))
}
