//! Refusing a solution that uses a name which `[submission] forbid` lists.

use super::judging::Judge;
use crate::files;
use crate::language::Source;
use crate::sources::ForbiddenUse;
use crate::toolchain::{Build, BuildFailure};
use crate::verdict::Verdict;

impl Judge {
    /// `build`, which is of `source`, unless that uses a forbidden name or cannot be shown not to.
    pub fn unless_forbidden(&self, source: &Source, build: Build) -> Build {
        let (program, supplied) = (build?, &self.problem.package.added.supplied);
        if supplied.forbidden.is_empty() {
            return Ok(program);
        }
        // The files of an archive exist only where it was built.
        let source = if source.is_packed() { program.source() } else { source };
        let unknown = |why: String| {
            BuildFailure::new(Verdict::Je, format!("`forbid` cannot be checked: {why}; read it by hand"))
        };
        let uses = supplied
            .forbidden_uses(source, &self.problem.languages)
            .map_err(|error| unknown(error.message))?;
        let home = source.path.parent().filter(|_| !source.path.is_dir()).unwrap_or(&source.path);
        let file = |it: &ForbiddenUse| files::shown(home, &it.file);
        let place = |it: &ForbiddenUse| format!("line {} of {} uses `{}`", it.line, file(it), it.name);
        let certain = uses.iter().filter(|it| it.is_certain);
        if let Some(first) = certain.clone().next() {
            let line = |it: &ForbiddenUse| {
                format!("{}:{}:1: error: `{}` is forbidden here\n", file(it), it.line, it.name)
            };
            let message = format!("{}, which is forbidden here", place(first));
            return Err(BuildFailure {
                log: certain.map(line).collect(),
                ..BuildFailure::new(Verdict::Ce, message)
            });
        }
        match uses.first() {
            Some(first) => Err(unknown(format!("{}, which may be the program's own", place(first)))),
            None => Ok(program),
        }
    }
}
