//! Adding, changing and deleting a case from an editor. A case stays the ordinary files that every command reads.

use std::fs;
use std::path::Path;

use crate::diagnostic::{Context, Diagnostic, Result};
use crate::files;
use crate::problem::{Case, CaseFile, CasePattern, Naming, Problem};
use crate::units::Bytes;
use crate::writing::{write_atomically, write_new};

/// No more of a text is sent to an editor, so no longer one may come back in its place.
pub const LARGEST_TEXT: Bytes = Bytes(16 << 10);

/// Why `case` can be changed only in its own files, if that is so.
pub fn why_read_only(case: &Case) -> Option<String> {
    if !case.options.args.is_empty() || case.options.files.is_some() || case.options.expected.is_some() {
        return Some("it has arguments or files".into());
    }
    [&case.input].into_iter().chain(&case.answer).find_map(|file| {
        let why = match file.path() {
            None if file.recipe().is_some() => return Some(format!("{} is generated", file.name)),
            None => return Some(format!("it is a part of {}", file.name)),
            Some(_) if file.size_on_disk() > LARGEST_TEXT.0 => "is too large to edit here",
            Some(_) => text_of(file).is_none().then_some("is not plain text in UTF-8")?,
        };
        Some(format!("{} {why}", file.name))
    })
}

fn text_of(file: &CaseFile) -> Option<String> {
    let content = file.load().ok().filter(|content| content.len() <= LARGEST_TEXT.0)?;
    String::from_utf8(content.head(usize::MAX).ok()?).ok().filter(|text| !text.contains('\0'))
}

/// Saves a new case for `source`, and gives its name.
pub fn add(problem: &Problem, source: &Path, input: &str, answer: Option<&str>) -> Result<String> {
    // In `cases/`, the first case would be that of every source that is later put beside this one.
    let is_first = problem.cases.is_empty() && !problem.cases_folder.is_dir();
    let new = if is_first && source.parent() == Some(&problem.root) && source.is_file() {
        let usual = CasePattern::with_prefix(&format!("{}_", files::stem(source)));
        Naming { usual, ..problem.naming.clone() }.next(&problem.root, &[])
    } else {
        problem.new_case(None)
    };
    let texts = [(&new.input, Some(input)), (&new.answer, answer)].into_iter();
    write_new(&Vec::from_iter(texts.filter_map(|(path, text)| Some((path, with_last_line_end(text?))))))?;
    Ok(new.name)
}

/// Writes only the file whose text differs. With no `answer`, the case loses its answer file.
pub fn change(problem: &Problem, name: &str, input: &str, answer: Option<&str>) -> Result<()> {
    let case = editable(problem, name)?;
    let replace = |file: &CaseFile, text: &str| {
        let text = with_last_line_end(text);
        let path = file.path().filter(|_| text_of(file).is_none_or(|old| with_last_line_end(&old) != text));
        path.map_or(Ok(()), |path| write_atomically(path, text.as_bytes()))
    };
    match (&case.answer, answer) {
        (Some(file), Some(text)) => replace(file, text)?,
        (Some(file), None) => file.path().into_iter().try_for_each(remove)?,
        (None, Some(text)) => {
            let place = |input| problem.naming.answer_to(&problem.cases_folder, &problem.cases, input);
            let path = case.input.path().and_then(place).ok_or_else(|| {
                Diagnostic::new(format!("no name is known for the answer to {}", case.input.name))
                    .help("save the answer beside it yourself, or rename the input to end in .in")
            })?;
            write_new(&[(path, with_last_line_end(text))])?;
        }
        (None, None) => {}
    }
    replace(&case.input, input)
}

pub fn delete(problem: &Problem, name: &str) -> Result<()> {
    editable(problem, name)?.paths().try_for_each(remove)
}

fn remove(path: &Path) -> Result<()> {
    fs::remove_file(path).to_path("delete", path)
}

fn editable<'a>(problem: &'a Problem, name: &str) -> Result<&'a Case> {
    let case = problem.cases.iter().find(|case| case.name == name).ok_or_else(|| {
        Diagnostic::new(format!("there is no case {name}")).help("its files may have been renamed or deleted")
    })?;
    match why_read_only(case) {
        Some(why) => Err(Diagnostic::new(format!("the case {name} cannot be changed here: {why}"))
            .help(format!("edit {} itself", case.input.name))),
        None => Ok(case),
    }
}

fn with_last_line_end(text: &str) -> String {
    format!("{text}{}", if text.is_empty() || text.ends_with('\n') { "" } else { "\n" })
}
