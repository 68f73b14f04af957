//! Recognises programs: a source file with its helpers, an executable, or a folder that builds into one.

use std::path::{Path, PathBuf};

use super::cargo;
use super::code_file::{CodeFile, EntryPoints};
use super::submission::unpack;
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{self, extension, file_name, is_foreign};
use crate::language::{Form, Languages, Source, built_in};
use crate::sys::files::{is_batch_file, is_marked_executable};
use crate::units::list;

pub const MAKEFILES: [&str; 3] = ["Makefile", "makefile", "GNUmakefile"];
/// The file by which a folder says that it is one program.
pub const FOLDER_ENTRY: &str = "__main__.py";

/// The files that start a program of several, unless it says otherwise.
pub fn usual_entries<'a>() -> Vec<&'a str> {
    built_in().flat_map(|traits| traits.syntax.usual_entries).copied().collect()
}

/// The one program that the file or folder at the absolute `path` is, to be shown as `name`.
/// An error says why it is none: an unknown language, no source, or several entry points.
pub fn recognise(path: &Path, name: &str, languages: &Languages) -> Result<Source> {
    let form = if path.is_dir() {
        let inside = files::all_files(path)?;
        let mut packed = inside.iter().filter(|file| unpack::is_packed(file, languages));
        if let (Some(only), None) = (packed.next(), packed.next())
            && inside.iter().all(|file| languages.of_file(file).is_none())
            && project(path).is_none()
        {
            return recognise(only, name, languages);
        }
        form_of_folder(path, name, languages, &[FOLDER_ENTRY])
    } else {
        form_of_file(path, name, languages)
    };
    Ok(source(path, name, form?))
}

pub fn source(path: &Path, name: &str, form: Form) -> Source {
    Source { name: name.to_owned(), path: path.to_owned(), form, include: Vec::new() }
}

fn form_of_file(path: &Path, name: &str, languages: &Languages) -> Result<Form> {
    if cargo::bin_at(path).is_some_and(|bin| bin.needs_cargo) {
        return Ok(Form::Cargo);
    }
    if let Some(unit) = CodeFile::read(path, languages).filter(|unit| unit.language.is_some()) {
        let beside = path.parent().and_then(|folder| files::children(folder).ok()).unwrap_or_default();
        return Ok(with_helpers(&unit, &beside.files, languages));
    }
    if unpack::is_packed(path, languages) {
        let inside = unpack::open(path, languages)?;
        let paths: Vec<PathBuf> = inside.paths().map(|inner| path.join(inner)).collect();
        let read = |(path, bytes): (&PathBuf, &Vec<u8>)| CodeFile::of(path, bytes, languages);
        let units: Vec<CodeFile> = paths.iter().zip(inside.contents.values()).filter_map(read).collect();
        return only_program(path, name, (&paths, &units), languages, &[FOLDER_ENTRY]);
    }
    if is_executable(path) {
        return Ok(Form::Executable);
    }
    if files::is_compiled(path) || files::head(path, 2) == b"#!" {
        let allow = "allow it with `chmod +x`";
        let advice =
            crate::sys::for_this_system(allow, allow, "name its source, or an .exe that was built from it");
        return Err(Diagnostic::new(format!("{name} is not executable")).help(advice));
    }
    Err(unknown_language(path, name))
}

pub fn unknown_language(path: &Path, name: &str) -> Diagnostic {
    Diagnostic::new(format!("{name} is in no language that Blockhouse knows")).help(match extension(path) {
        _ if is_foreign(path) => format!(
            "add one to blockhouse.toml: a [languages.NAME] table with `extensions = [\"{}\"]` and `run`",
            extension(path)
        ),
        _ => "name a source file with its extension, as in a.cpp, or an executable".into(),
    })
}

/// Mode bits alone say little: on a Windows drive, every file has them all.
pub fn is_executable(path: &Path) -> bool {
    is_marked_executable(path)
        && (files::is_compiled(path) || files::head(path, 2) == b"#!" || is_batch_file(path))
}

/// Whether it is an executable that needs no interpreter but a shell.
pub fn runs_anywhere(path: &Path) -> bool {
    let head = files::head(path, 80);
    let first_line = head.split(|byte| *byte == b'\n').next().unwrap_or_default();
    is_executable(path) && (files::is_compiled(path) || first_line.trim_ascii_end().ends_with(b"sh"))
}

/// `entry` as a program, with those of the files `beside` it that it needs and that start nothing themselves.
pub fn with_helpers(entry: &CodeFile, beside: &[PathBuf], languages: &Languages) -> Form {
    let mut unread: Vec<&PathBuf> = beside.iter().filter(|path| **path != entry.path).collect();
    let mut helpers: Vec<CodeFile> = Vec::new();
    let mut next = 0;
    while let Some(user) = std::iter::once(entry).chain(&helpers).nth(next) {
        let used: Vec<_> = unread.extract_if(.., |path| user.uses(path, languages)).collect();
        helpers.extend(
            used.into_iter().filter_map(|path| CodeFile::read(path, languages)).filter(|unit| !unit.starts),
        );
        next += 1;
    }
    helpers.sort_by(|a, b| a.path.cmp(&b.path));
    code(entry, &helpers)
}

fn code(entry: &CodeFile, units: &[CodeFile]) -> Form {
    let all: Vec<&CodeFile> = units.iter().chain([entry]).filter(|unit| unit.is_akin_to(entry)).collect();
    let others: Vec<&&CodeFile> =
        all.iter().filter(|unit| unit.path != entry.path && unit.is_compiled_beside(&all)).collect();
    // A C++ compiler can take the C files of a program too, but not the other way round.
    let widest = others.iter().find(|unit| unit.traits.compiler.takes_family);
    Form::Code {
        language: widest.map_or(entry, |unit| unit).language.clone().unwrap_or_default(),
        entry: entry.path.clone(),
        others: others.iter().map(|unit| unit.path.clone()).collect(),
    }
}

/// The program in `folder` that starts at `entry`, or else that which its Makefile or `Cargo.toml` builds.
pub fn program_in(folder: &Path, entry: Option<&Path>, name: &str, languages: &Languages) -> Result<Source> {
    let units = CodeFile::read_all(&files::all_files(folder)?, languages);
    let stated = entry.and_then(|entry| units.iter().find(|unit| unit.path == folder.join(entry)));
    match stated {
        Some(entry) => Ok(source(folder, name, code(entry, &units))),
        None => recognise(folder, name, languages),
    }
}

/// What to try when `source`, a folder, does not build: the same without files that its entry point does not use.
/// A file can be needed with nothing to show for it, so the tests and those that the compiler's `log` names go first.
pub fn without_unused(
    source: &Source,
    log: &str,
    is_kept: impl Fn(&Path) -> bool,
    languages: &Languages,
) -> Vec<Source> {
    let Form::Code { entry, others, language } = &source.form else { return Vec::new() };
    if others.is_empty() || !source.path.is_dir() {
        return Vec::new();
    }
    let units = CodeFile::read_all(&files::all_files(&source.path).unwrap_or_default(), languages);
    let Some(start) = units.iter().find(|unit| unit.path == *entry) else { return Vec::new() };
    let starts = units.iter().filter(|unit| is_kept(&unit.path)).chain([start]);
    let used: Vec<&CodeFile> = starts.flat_map(|unit| unit.with_needed(&units, languages)).collect();
    let unused: Vec<&CodeFile> = units
        .iter()
        .filter(|unit| !is_kept(&unit.path) && used.iter().all(|it| it.path != unit.path))
        .collect();
    let is_suspect = |unit: &CodeFile| unit.is_test() || log.contains(&*file_name(&unit.path));
    let without = |all: bool| -> Vec<PathBuf> {
        let is_out = |path: &Path| unused.iter().any(|unit| unit.path == path && (all || is_suspect(unit)));
        others.iter().filter(|path| !is_out(path)).cloned().collect()
    };
    let mut choices = vec![others.clone(), without(false), without(true)];
    choices.dedup();
    let with = |others| Source {
        form: Form::Code { language: language.clone(), entry: entry.clone(), others },
        ..source.clone()
    };
    choices.into_iter().skip(1).map(with).collect()
}

/// The program in `folder`, which starts at `entry` unless one of the `included` files is a driver.
pub fn with_added_files(
    folder: &Path,
    entry: &Path,
    included: &[PathBuf],
    language: &str,
    languages: &Languages,
) -> Result<Form> {
    let units = CodeFile::read_all(&files::all_files(folder)?, languages);
    let Some(own) = units.iter().find(|unit| unit.path == entry) else {
        return Ok(Form::Code { language: language.into(), entry: entry.into(), others: Vec::new() });
    };
    let is_driver = |unit: &&CodeFile| {
        let is_usual = unit.traits.syntax.usual_entries.contains(&file_name(&unit.path).as_ref());
        included.contains(&unit.path) && unit.is_akin_to(own) && (is_usual || unit.starts && !own.starts)
    };
    let mut form = code(units.iter().find(is_driver).unwrap_or(own), &units);
    if let Form::Code { language: found, .. } = &mut form
        && !languages.named(found).is_some_and(|it| it.traits.compiler.takes_family)
    {
        *found = language.into();
    }
    Ok(form)
}

/// The form of a folder that says itself how it is built.
pub fn project(folder: &Path) -> Option<Form> {
    let has = |name: &str| folder.join(name).is_file();
    if has("Cargo.toml") {
        return Some(Form::Cargo);
    }
    MAKEFILES.into_iter().any(has).then_some(Form::Make)
}

pub fn is_used(unit: &CodeFile, units: &[CodeFile], languages: &Languages) -> bool {
    units.iter().any(|user| user.uses(&unit.path, languages))
}

/// Of several entry points in a folder, one with a file name in `preferred` wins.
pub fn form_of_folder(folder: &Path, name: &str, languages: &Languages, preferred: &[&str]) -> Result<Form> {
    if let Some(form) = project(folder) {
        return Ok(form);
    }
    let paths = files::all_files(folder)?;
    only_program(folder, name, (&paths, &CodeFile::read_all(&paths, languages)), languages, preferred)
}

/// The one program among the files under `folder`.
fn only_program(
    folder: &Path,
    name: &str,
    (paths, units): (&[PathBuf], &[CodeFile]),
    languages: &Languages,
    preferred: &[&str],
) -> Result<Form> {
    let is_preferred = |unit: &CodeFile| preferred.contains(&file_name(&unit.path).as_ref());
    let relative = |path: &Path| files::shown(folder, path);
    match &EntryPoints::of(units, languages, |_| false, is_preferred).likely[..] {
        [entry] => Ok(code(entry, units)),
        entries @ [_, ..] => {
            let what = if entries[0].starts { "several entry points:" } else { "no entry point in" };
            let names = list(entries.iter().map(|unit| relative(&unit.path)));
            Err(Diagnostic::new(format!("{name} has {what} {names}"))
                .help("keep exactly one file that starts the program, or add a Makefile"))
        }
        [] => Err(match paths.iter().find(|path| is_foreign(path)) {
            Some(path) => unknown_language(path, name),
            None if paths.is_empty() => Diagnostic::new(format!("{name} is empty")),
            None => {
                let names = list(paths.iter().map(|path| relative(path)));
                Diagnostic::new(format!("{name} holds no source file, only {names}"))
            }
        }),
    }
}
