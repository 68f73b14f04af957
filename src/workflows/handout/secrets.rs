//! Which of the teacher's files students must not get, under whatever name they are reached.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::files;
use crate::language::{Form, Source};
use crate::problem::{Problem, is_hidden_folder};
use crate::sources::text_of;
use crate::sys::RealPath;

/// No program is larger.
const MOST_COMPARED: u64 = 1 << 20;

pub struct Secrets {
    /// The assignment's folder.
    root: PathBuf,
    /// Files and folders.
    paths: HashSet<PathBuf>,
    /// The words of each reference.
    references: Vec<Vec<String>>,
}

/// Where `path` lies. If it is a link, what that leads to may be anybody's.
fn place(path: &Path) -> PathBuf {
    let above = path.parent().and_then(|above| above.real_path().ok());
    above.zip(path.file_name()).map_or(path.into(), |(above, name)| above.join(name))
}

/// Without the lines that are comments.
fn words(path: &Path) -> Vec<String> {
    let text = text_of(&files::head(path, MOST_COMPARED));
    let code =
        text.lines().filter(|line| !["#", "//"].iter().any(|start| line.trim_start().starts_with(start)));
    code.flat_map(str::split_whitespace).map(String::from).collect()
}

fn entry(source: &Source) -> &Path {
    if let Form::Code { entry, .. } = &source.form { entry } else { &source.path }
}

impl Secrets {
    pub fn of<'a>(root: &Path, problems: impl Iterator<Item = &'a Problem>) -> Self {
        let mut secrets = Self { root: root.into(), paths: HashSet::new(), references: Vec::new() };
        for problem in problems {
            let (inputs, package) = (&problem.inputs, &problem.package);
            let makers = inputs.generator.iter().chain(&package.generators).chain(&package.main_solution);
            let programs = problem.reference.iter().chain(makers).map(|source| source.path.clone());
            let folders = ["solutions", "submissions"].map(|name| problem.root.join(name));
            let configs = [root, &problem.root].map(|folder| folder.join(crate::config::FILE));
            let real = programs.chain(folders).chain(configs).filter_map(|path| path.real_path().ok());
            let hidden = problem.cases.iter().filter(|case| case.hidden);
            // Some cases lie in a zip, or in one file with others.
            let holders = hidden.clone().flat_map(|case| {
                problem.root.join(&case.input.name).ancestors().find(|it| it.is_file()).map(place)
            });
            secrets.paths.extend(real.chain(hidden.flat_map(|case| case.paths()).map(place)).chain(holders));
            secrets
                .references
                .extend(problem.reference.iter().map(|it| words(entry(it))).filter(|it| !it.is_empty()));
        }
        secrets
    }

    /// Why the file at `path` gives something away, if it does.
    pub fn objection(&self, path: &Path) -> Option<&'static str> {
        let real = path.real_path().ok()?;
        if real.ancestors().any(|above| self.paths.contains(above)) {
            Some("it is a solution, a generator, a hidden case or the config")
        } else {
            let is_copy = !self.references.is_empty() && self.references.contains(&words(&real));
            is_copy.then_some("it is a copy of the reference")
        }
    }

    /// The same for a file that the config reaches as `name`, and may have taken in with a whole folder.
    /// What the config names lies `depth` folders above it.
    pub fn objection_to_named(&self, name: &Path, path: &Path, depth: usize) -> Option<&'static str> {
        let real = path.real_path().ok()?;
        let inside = real.strip_prefix(&self.root).unwrap_or(name);
        let mut folders = [name, inside].into_iter().flat_map(|it| it.parent().into_iter().flatten());
        let is_linked = path.ancestors().take(depth).any(Path::is_symlink);
        let named = path.ancestors().nth(depth)?.real_path().ok()?;
        if folders.any(|folder| is_hidden_folder(&folder.to_string_lossy())) {
            Some("its folder is named as hidden")
        } else if is_linked && !real.starts_with(named) {
            Some("it is a link that leads out of its folder")
        } else {
            self.objection(path)
        }
    }
}
