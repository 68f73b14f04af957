//! The files that a program opens by name, and so must find in its working folder.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use super::code_file::CodeFile;
use crate::files::{self, extension, file_name, stem, words};
use crate::language::{Form, Languages, Source};

/// Files by their names in the working folder.
pub type DataFiles = BTreeMap<PathBuf, PathBuf>;

/// Whether `string`, from a program, is the name of the file at `path`. Windows and macOS mind no letter case.
fn spells(string: &str, path: &Path) -> bool {
    string
        .rsplit(['/', '\\'])
        .next()
        .is_some_and(|name| name.to_lowercase() == file_name(path).to_lowercase())
}

/// Whether a program with these `strings` may open `path`: they have its name, or parts to put that together from.
pub fn is_opened(strings: &[&str], path: &Path) -> bool {
    let ending = format!(".{}", extension(path));
    let is_pattern = |string: &str| {
        let rest = string.strip_suffix(&ending);
        rest.is_some_and(|rest| rest.is_empty() || rest.contains(['{', '%', '*', '$'])) && ending.len() > 1
    };
    let is_folder =
        |string: &str| path.ancestors().skip(1).any(|it| spells(string.trim_end_matches('/'), it));
    strings
        .iter()
        .any(|it| spells(it, path) || is_pattern(it) || it.contains(char::is_alphanumeric) && is_folder(it))
}

/// Whether it is named as a case is. Many programs read such a file if it is there, and else standard input.
pub fn is_case_like(path: &Path) -> bool {
    const WORDS: [&str; 9] = ["in", "inp", "input", "out", "output", "ans", "answer", "sample", "test"];
    words(&stem(path)).iter().chain(&words(extension(path))).any(|word| WORDS.contains(&word.as_str()))
}

/// The files that `source` opens, of those in its folder or, for a single file, beside it.
pub fn of(source: &Source, languages: &Languages) -> DataFiles {
    let (Some(beside), is_folder) = (source.path.parent(), source.path.is_dir()) else {
        return DataFiles::new();
    };
    let (home, start, code, mut files) = match &source.form {
        Form::Code { entry, others, .. } if !is_folder => {
            let code = others.iter().chain([entry]).cloned().collect();
            (beside, beside, code, files::children(beside).unwrap_or_default().files)
        }
        form if is_folder && *form != Form::Executable => {
            let mut all = files::all_files(&source.path).unwrap_or_default();
            all.retain(|path| !path.starts_with(source.path.join("target")));
            let start = if let Form::Code { entry, .. } = form { entry.parent() } else { None };
            (&*source.path, start.unwrap_or(&source.path), all.clone(), all)
        }
        _ => return DataFiles::new(),
    };
    files.retain(|path| languages.traits_of_file(path).is_none());
    let code: Vec<PathBuf> = if files.is_empty() { Vec::new() } else { code };
    let units = CodeFile::read_all(&code, languages);
    let strings: Vec<&str> = units.iter().flat_map(CodeFile::strings).collect();
    let (mut data, mut spelt) = (DataFiles::new(), DataFiles::new());
    for path in &files {
        let inside = path.strip_prefix(home).unwrap_or(path);
        // What lies beside a single file is not all its own.
        let is_wanted =
            if is_folder { is_opened(&strings, inside) } else { strings.iter().any(|it| spells(it, path)) };
        if !is_wanted || !path.is_file() || files::is_compiled(path) {
            continue;
        }
        data.extend(
            [home, start].iter().filter_map(|it| Some((path.strip_prefix(it).ok()?.into(), path.clone()))),
        );
        let names = strings.iter().filter(|string| spells(string, path)).filter_map(|string| within(string));
        spelt.extend(names.map(|name| (name, path.clone())));
    }
    for (name, path) in spelt {
        if !data.keys().any(|other| other.starts_with(&name) || name.starts_with(other)) {
            data.insert(name, path);
        }
    }
    data
}

/// `string` as a path that stays in the working folder, if it is one.
fn within(string: &str) -> Option<PathBuf> {
    let string = string.replace("\\\\", "\\");
    let parts = Path::new(&string).components().filter(|part| *part != Component::CurDir);
    let is_name = |part: &Component| matches!(part, Component::Normal(name) if name.len() < 256);
    parts
        .map(|part| Some(part).filter(is_name))
        .collect::<Option<PathBuf>>()
        .filter(|_| !string.contains('\0'))
}

/// Copies each file that is included under a name in another letter case to that name.
pub fn add_spellings(contents: &mut BTreeMap<PathBuf, Vec<u8>>, languages: &Languages) {
    let units: Vec<CodeFile> =
        contents.iter().filter_map(|(path, it)| CodeFile::of(path, it, languages)).collect();
    for name in units.iter().flat_map(CodeFile::included) {
        let Some(name) =
            name.file_name().filter(|name| contents.keys().all(|it| it.file_name() != Some(name)))
        else {
            continue;
        };
        let header =
            units.iter().find(|it| it.language.is_none() && spells(&name.to_string_lossy(), &it.path));
        if let Some(CodeFile { path, .. }) = header {
            contents.insert(path.with_file_name(name), contents[path].clone());
        }
    }
}
