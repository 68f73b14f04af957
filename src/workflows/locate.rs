//! Which problem a source belongs to, for an editor, which has a file's path and no working folder.

use std::path::{Path, PathBuf};

use super::workspace::Workspace;
use crate::formats::plain::{ProgramRole, has_filed_solutions, is_template};
use crate::formats::{handout, package_reader};
use crate::language::Languages;
use crate::problem::{Overrides, Problem};
use crate::sources::{CodeFile, cargo};
use crate::{config, files};

/// How many folders above a source its problem may start.
const MOST_LEVELS: usize = 6;

#[derive(Debug, Clone)]
pub struct Located {
    /// As for `-C`.
    pub folder: PathBuf,
    /// The file, or the folder of the program that it is a part of.
    pub program: PathBuf,
    /// False for a header, a module, a generator and the like.
    is_solution: bool,
}

impl Located {
    /// `file` is absolute. Its folder is the nearest that is marked as a problem's and has it among its solutions, or
    /// else its own. Nothing is run.
    pub fn of(workspace: &Workspace, file: &Path) -> Self {
        let own = file.parent().unwrap_or(file);
        let is_evident = is_evident_solution(file);
        // Where solutions have a place, a program beside that is a tool of some kind.
        let is_bare = !has_filed_solutions(own) && package_reader(own).is_none();
        let in_own = Self { folder: own.into(), program: file.into(), is_solution: is_evident && is_bare };
        let listing = |folder: &Path| {
            if folder == own && in_own.is_solution {
                return Some(in_own.clone());
            }
            let overrides = workspace.located(&Overrides::default());
            let program =
                match Problem::load_all_unless_interrupted(folder.into(), overrides, &workspace.interrupt) {
                    Ok(problems) => problems.iter().find_map(|problem| program_with(problem, file))?,
                    // To pass over a config that cannot be read would be to judge by other rules.
                    Err(_) if is_declared(folder) && is_evident => file.into(),
                    Err(_) => return None,
                };
            Some(Self { folder: folder.into(), program, is_solution: true })
        };
        let is_marked = |folder: &&Path| {
            is_declared(folder) || cargo::is_package(folder) || file.starts_with(folder.join("solutions"))
        };
        let marked = own.ancestors().take(MOST_LEVELS).filter(is_marked);
        marked.chain([own]).find_map(listing).unwrap_or(in_own)
    }

    pub fn overrides(&self) -> Overrides {
        Overrides::of(Some(&self.program))
    }

    /// Whether it is a solution that has something to be judged by, so that it may run without being asked for.
    /// `problem` is `None` if it cannot be loaded.
    pub fn belongs_to(&self, problem: Option<&Problem>) -> bool {
        let is_judged = |problem: &Problem| !is_tool(problem) && can_judge(problem);
        self.is_solution && problem.map_or_else(|| is_declared(&self.folder), is_judged)
    }
}

/// The folder of the teacher's handout that `file` is in. Each exercise's folder is marked too.
pub fn handout_of(file: &Path) -> Option<&Path> {
    file.ancestors().skip(1).take(MOST_LEVELS).filter(|folder| folder.join(handout::FILE).is_file()).last()
}

/// Whether the one program that `problem` was loaded for is a checker, an interactor, a generator or a validator.
pub fn is_tool(problem: &Problem) -> bool {
    problem.solutions.iter().any(|it| problem.has_role(&it.source) || is_named_as_tool(&it.source.path))
}

/// A `checker.py` is one even where nothing uses it yet.
fn is_named_as_tool(file: &Path) -> bool {
    ProgramRole::called(&files::stem(file)).is_some_and(|role| role != ProgramRole::Reference)
}

/// A `Makefile.in` is an input too, so a case counts only if it has an answer.
fn can_judge(problem: &Problem) -> bool {
    problem.cases.iter().any(|case| problem.reference.is_some() || !problem.lacks_answer(case))
}

fn is_declared(folder: &Path) -> bool {
    folder.join(config::FILE).exists() || package_reader(folder).is_some()
}

/// Whether `file` is a program of its own, and not named as a tool or a template is.
fn is_evident_solution(file: &Path) -> bool {
    let is_program = |code: CodeFile| {
        code.language.is_some() && !code.is_test() && (code.starts || code.is_script() && code.talks())
    };
    !is_named_as_tool(file)
        && !is_template(&files::stem(file))
        && CodeFile::read(file, &Languages::built_in()).is_some_and(is_program)
}

fn program_with(problem: &Problem, file: &Path) -> Option<PathBuf> {
    let mut sources = problem.solutions.iter().map(|solution| &solution.source).chain(&problem.reference);
    let is_code = problem.languages.traits_of_file(file).is_some();
    let source = sources.find(|source| source.path == file || is_code && file.starts_with(&source.path))?;
    // A folder above one that has no cases may have them.
    (!problem.cases.is_empty() || is_declared(&problem.root)).then(|| source.path.clone())
}
