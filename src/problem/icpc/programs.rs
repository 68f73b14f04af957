//! A package's validators and included files.

use std::path::{Path, PathBuf};

use super::contents;
use super::metadata::Metadata;
use crate::diagnostic::{Diagnostic, Result};
use crate::language::{Form, Source};
use crate::problem::additions::Include;
use crate::problem::files::{self, extension, file_name, list};
use crate::problem::{Checker, Problem, program};

/// Our name for a language that the format has its own code for.
pub fn language(code: &str) -> &str {
    match code {
        "python3" | "python3numpy" => "python",
        "cppgmp" => "cpp",
        _ => code,
    }
}

pub fn find(problem: &mut Problem, metadata: &Metadata) -> Result<()> {
    problem.lacking = output_validators(problem, metadata).err();
    input_validators(problem)?;
    for folder in contents(&problem.root.join("include"))?.into_iter().filter(|path| path.is_dir()) {
        let code = file_name(&folder);
        let relative = |path: PathBuf| (files::shown(&folder, &path).into(), path);
        problem.additions.includes.push(Include {
            language: (code != "default").then(|| language(&code).to_owned()),
            files: files::all_files(&folder)?.into_iter().map(relative).collect(),
        });
    }
    for name in ["static_validator", "answer_validators"] {
        if problem.root.join(name).is_dir() {
            problem.warnings.push(Diagnostic::new(format!("{name}/ is not supported, and is not run")));
        }
    }
    Ok(())
}

/// A folder with a `build` or a `run` script is an executable once it is built.
fn is_scripted(folder: &Path) -> bool {
    folder.join("run").is_file() || folder.join("build").is_file()
}

fn validator(problem: &Problem, path: &Path) -> Result<Source> {
    if is_scripted(path) {
        return Ok(program::source(path, &problem.name_of(path), Form::Executable));
    }
    problem.source(path)
}

/// Whether something in a folder of programs is meant as one, unlike a header or a note.
pub fn is_program(problem: &Problem, path: &Path) -> bool {
    path.is_dir()
        || problem.languages.of_file(path).is_some()
        || program::is_foreign(path)
        || program::is_executable(path)
}

fn output_validators(problem: &mut Problem, metadata: &Metadata) -> Result<()> {
    let single = problem.root.join("output_validator");
    let mut paths = if contents(&single)?.is_empty() {
        contents(&problem.root.join("output_validators"))?
    } else {
        vec![single]
    };
    // The drafts keep the program in a folder of its own inside.
    if let [only] = &paths[..]
        && let [inner] = &contents(only)?[..]
        && inner.is_dir()
    {
        paths = vec![inner.clone()];
    }
    paths.retain(|path| is_program(problem, path));
    let needed = metadata.interactive || metadata.multi_pass || metadata.custom_validation == Some(true);
    if !needed && (metadata.legacy || metadata.custom_validation.is_some()) && !paths.is_empty() {
        let names = list(paths.drain(..).map(|path| problem.name_of(&path)));
        let warning = Diagnostic::new(format!(
            "{names} is not used, since problem.yaml asks for the default validator"
        ));
        problem.warnings.push(warning.help("add `validation: custom` to use it"));
    }
    let mut sources: Vec<Source> =
        paths.iter().map(|path| validator(problem, path)).collect::<Result<_>>()?;
    if needed && sources.is_empty() {
        let folder = if metadata.legacy { "output_validators" } else { "output_validator" };
        return Err(Diagnostic::new("problem.yaml asks for an output validator, but the package has none")
            .help(format!("put it in {folder}/, or name one with --checker or --interactor")));
    }
    if (metadata.interactive || metadata.multi_pass) && sources.len() > 1 {
        let names = list(sources.iter().map(|source| &source.name));
        return Err(Diagnostic::new(format!("{names} could each be the interactor")).help("keep only one"));
    }
    problem.checking.interactor = sources.pop_if(|_| metadata.interactive);
    problem.checking.checkers = sources.into_iter().map(Checker::Program).collect();
    Ok(())
}

fn input_validators(problem: &mut Problem) -> Result<()> {
    for folder in ["input_validators", "input_format_validators"] {
        for path in contents(&problem.root.join(folder))? {
            let format = match extension(&path) {
                "ctd" => "Checktestdata",
                "viva" => "VIVA",
                _ if !is_program(problem, &path) => continue,
                _ => {
                    match validator(problem, &path) {
                        Ok(source) => problem.validators.push(source),
                        Err(error) => problem.warnings.push(error),
                    }
                    continue;
                }
            };
            problem.warnings.push(Diagnostic::new(format!(
                "{} is not run: {format} is not supported",
                problem.name_of(&path)
            )));
        }
    }
    Ok(())
}
