//! A package's validators and included files.

use std::path::{Path, PathBuf};

use super::metadata::Metadata;
use super::reader::PackageReader;
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{self, extension, file_name};
use crate::language::{Form, Source};
use crate::problem::{Checker, Checking, Root};
use crate::sources::{Include, recognise};
use crate::units::list;

/// Our name for a language that the format has its own code for.
pub fn language(code: &str) -> &str {
    match code {
        "python3" | "python3numpy" => "python",
        "cppgmp" => "cpp",
        _ => code,
    }
}

pub fn includes(reader: &mut PackageReader) -> Result<Vec<Include>> {
    let include = |folder: PathBuf| {
        let code = file_name(&folder);
        let relative = |path: PathBuf| (files::shown(&folder, &path).into(), path);
        Ok(Include {
            language: (code != "default").then(|| language(&code).to_owned()),
            files: files::all_files(&folder)?.into_iter().map(relative).collect(),
        })
    };
    reader
        .contents(&reader.root.join("include"))?
        .into_iter()
        .filter(|path| path.is_dir())
        .map(include)
        .collect()
}

pub fn warn_of_unsupported(reader: &mut PackageReader) {
    for name in ["static_validator", "answer_validators"] {
        if reader.root.join(name).is_dir() {
            reader.warnings.push(Diagnostic::new(format!("{name}/ is not supported, and is not run")));
        }
    }
}

/// A folder with a `build` or a `run` script is an executable once it is built.
fn is_scripted(folder: &Path) -> bool {
    folder.join("run").is_file() || folder.join("build").is_file()
}

fn validator(root: Root, path: &Path) -> Result<Source> {
    if is_scripted(path) {
        return Ok(recognise::source(path, &root.name_of(path), Form::Executable));
    }
    root.source(path)
}

/// Whether something in a folder of programs is sure to be one, even if it is in a language that we do not have.
fn is_program(root: Root, path: &Path) -> bool {
    path.is_dir()
        || root.languages.of_file(path).is_some()
        || files::is_foreign(path)
        || recognise::is_executable(path)
}

/// Whether it could be one, unlike a header or a note.
pub fn may_be_program(root: Root, path: &Path) -> bool {
    is_program(root, path) || !files::is_auxiliary(path)
}

pub fn output_validators(reader: &mut PackageReader, metadata: &Metadata) -> Result<Checking> {
    let root = reader.root;
    let single = root.join("output_validator");
    let mut paths = if reader.contents(&single)?.is_empty() {
        reader.contents(&root.join("output_validators"))?
    } else {
        vec![single]
    };
    // The drafts keep the program in a folder of its own inside.
    if let [only] = &paths[..]
        && let [inner] = &reader.contents(only)?[..]
        && inner.is_dir()
    {
        paths = vec![inner.clone()];
    }
    let is_wanted = if paths.iter().any(|path| is_program(root, path)) { is_program } else { may_be_program };
    for path in paths.extract_if(.., |path| !is_wanted(root, path)).filter(|path| may_be_program(root, path))
    {
        reader.warnings.push(recognise::unknown_language(&path, &root.name_of(&path)));
    }
    let needed = metadata.interactive || metadata.multi_pass || metadata.custom_validation == Some(true);
    if !needed && (metadata.legacy || metadata.custom_validation.is_some()) && !paths.is_empty() {
        let names = list(paths.drain(..).map(|path| root.name_of(&path)));
        let warning = Diagnostic::new(format!(
            "{names} is not used, since problem.yaml asks for the default validator"
        ));
        reader.warnings.push(warning.help("add `validation: custom` to use it"));
    }
    let mut sources: Vec<Source> = paths.iter().map(|path| validator(root, path)).collect::<Result<_>>()?;
    if needed && sources.is_empty() {
        let folder = if metadata.legacy { "output_validators" } else { "output_validator" };
        return Err(Diagnostic::new("problem.yaml asks for an output validator, but the package has none")
            .help(format!("put it in {folder}/, or name one with --checker or --interactor")));
    }
    if (metadata.interactive || metadata.multi_pass) && sources.len() > 1 {
        let names = list(sources.iter().map(|source| &source.name));
        return Err(Diagnostic::new(format!("{names} could each be the interactor")).help("keep only one"));
    }
    let interactor = sources.pop_if(|_| metadata.interactive);
    Ok(Checking {
        interactor,
        checkers: sources.into_iter().map(Checker::Program).collect(),
        ..metadata.checking.clone()
    })
}

pub fn input_validators(reader: &mut PackageReader) -> Result<Vec<Source>> {
    let (root, mut validators) = (reader.root, Vec::new());
    for folder in ["input_validators", "input_format_validators"] {
        for path in reader.contents(&root.join(folder))? {
            let format = match extension(&path) {
                "ctd" => "Checktestdata",
                "viva" => "VIVA",
                _ if !may_be_program(root, &path) => continue,
                _ => {
                    match validator(root, &path) {
                        Ok(source) => validators.push(source),
                        Err(error) => reader.warnings.push(error),
                    }
                    continue;
                }
            };
            reader.warnings.push(Diagnostic::new(format!(
                "{} is not run: {format} is not supported",
                root.name_of(&path)
            )));
        }
    }
    Ok(validators)
}
