//! From a student's files to the source that is built: allowed languages, the teacher's driver, the entry point.

use std::path::{Path, PathBuf};

use super::code::{CodeFile, listed, name_of};
use super::selection::Work;
use crate::grade::store::fingerprints;
use crate::language::{Form, Linkage, Source};
use crate::problem::{Problem, can_call, list, recognise, starts_program};

const PROJECTS: [&str; 4] = ["Makefile", "makefile", "GNUmakefile", "Cargo.toml"];

/// What the assignment asks of a program.
pub struct Requirements<'a> {
    problem: &'a Problem,
    /// The languages of the teacher's files that start the program: supplied, or named by a compile command.
    pub drivers: Vec<String>,
}

pub struct NoProgram {
    pub message: String,
    /// There are several.
    pub is_ambiguous: bool,
}

impl<'a> Requirements<'a> {
    pub fn of(problem: &'a Problem) -> Self {
        let languages = &problem.languages;
        let supplied =
            problem.package.additions.supplied.drivers.iter().map(|(_, language)| language.clone());
        let named = languages.all().iter().filter(|row| row.custom || !row.flags.is_empty()).filter(|row| {
            let is_driver = |path: &PathBuf| {
                languages.of_file(path).is_some_and(|own| can_call(&own.name, &row.name, languages))
                    && row.traits.syntax.linkage == Linkage::Objects
                    && starts_program(path, languages)
            };
            fingerprints::named_by(problem, row).iter().any(is_driver)
        });
        Self { problem, drivers: supplied.chain(named.map(|row| row.name.clone())).collect() }
    }

    pub fn has_driver(&self, language: &str) -> bool {
        self.drivers.iter().any(|driver| can_call(driver, language, &self.problem.languages))
    }

    /// With a driver, a whole program in another language would skip what is being taught.
    pub fn allows(&self, language: &str) -> bool {
        match &self.problem.package.additions.supplied.languages[..] {
            [] => self.drivers.is_empty() || self.has_driver(language),
            allowed => allowed.iter().any(|it| it == language),
        }
    }

    /// Takes out of `work`, with a note, what is replaced or must not be built. An error if no source is left.
    pub fn apply(&self, work: &mut Work) -> Result<(), String> {
        let (supplied, languages) = (&self.problem.package.additions.supplied, &self.problem.languages);
        if supplied.files.is_empty() && supplied.languages.is_empty() && self.drivers.is_empty() {
            return Ok(());
        }
        let mut remove = |why: &str, is_out: &dyn Fn(&Path) -> bool| {
            let out: Vec<_> =
                work.files.contents.extract_if(.., |path, _| is_out(path)).map(|it| it.0).collect();
            work.files.notes.extend((!out.is_empty()).then(|| format!("{why}: {}", listed(&out))));
            out
        };
        let is_supplied =
            |path: &Path| supplied.files.iter().any(|(name, _)| name.file_name() == path.file_name());
        remove("replaced by the teacher's", &is_supplied);
        let is_built_for_them = !supplied.files.is_empty() || !self.drivers.is_empty();
        let is_project = |path: &Path| is_built_for_them && PROJECTS.contains(&name_of(path).as_str());
        remove("not used, since the teacher's files are built with yours", &is_project);
        let is_foreign = |path: &Path| languages.of_file(path).is_some_and(|it| !self.allows(&it.name));
        let foreign = remove("not in a language of this assignment", &is_foreign);
        let sources: Vec<&Path> =
            work.files.paths().filter(|path| languages.of_file(path).is_some()).collect();
        if sources.is_empty() && !foreign.is_empty() {
            let wanted = if supplied.languages.is_empty() { &self.drivers } else { &supplied.languages };
            return Err(format!(
                "it must be written in {}, unlike {}",
                list(wanted).replace(" and ", " or "),
                listed(foreign)
            ));
        }
        // Supplied files lie at the top, and must find the student's beside them.
        let home = sources.first().and_then(|path| path.parent()).map(Path::to_owned).unwrap_or_default();
        if is_built_for_them && sources.iter().all(|path| path.starts_with(&home)) {
            let lifted = |path: PathBuf| path.strip_prefix(&home).map_or(path.clone(), Path::to_owned);
            let contents = std::mem::take(&mut work.files.contents);
            let (inside, outside): (Vec<_>, Vec<_>) =
                contents.into_iter().partition(|it| it.0.starts_with(&home));
            work.files.contents =
                outside.into_iter().chain(inside).map(|(path, it)| (lifted(path), it)).collect();
            work.entry = work.entry.take().map(lifted);
        }
        let code = CodeFile::all(&work.files, languages);
        let mains: Vec<_> =
            code.iter().filter(|file| self.has_rival_main(file)).map(|file| &file.path).collect();
        let why = "left out, since the teacher's driver has the `main`";
        work.files.notes.extend((!mains.is_empty()).then(|| format!("{why}: {}", listed(mains))));
        Ok(())
    }

    fn has_rival_main(&self, file: &CodeFile) -> bool {
        file.starts
            && file.traits.syntax.linkage == Linkage::Objects
            && file.language.as_ref().is_some_and(|language| self.has_driver(language))
    }

    /// The program of `work`, which has been written to `folder`.
    pub fn source(&self, work: &Work, folder: &Path) -> Result<Source, NoProgram> {
        const NAME: &str = "the submission";
        let (supplied, languages) = (&self.problem.package.additions.supplied, &self.problem.languages);
        let code = CodeFile::all(&work.files, languages);
        let whole = |form| Source { name: NAME.into(), path: folder.to_owned(), form, include: Vec::new() };
        let is_driven = |file: &&CodeFile| file.language.as_ref().is_some_and(|it| self.has_driver(it));
        if let Some(first) = code.iter().find(is_driven) {
            let mut parts: Vec<&CodeFile> = code.iter().filter(is_driven).collect();
            parts.retain(|file| !self.has_rival_main(file));
            parts.sort_by_key(|file| {
                (code.iter().any(|it| it.imports(&file.path)), Some(&file.path) != work.entry.as_ref())
            });
            let Some((entry, others)) = parts.split_first() else {
                let name = first.path.display();
                let message =
                    format!("`{name}` has a `main`, and so has the teacher's driver; take yours out");
                return Err(NoProgram { message, is_ambiguous: false });
            };
            let others = others.iter().filter(|file| code.iter().all(|it| !it.imports(&file.path)));
            return Ok(whole(Form::Code {
                language: entry.language.clone().unwrap_or_default(),
                entry: folder.join(&entry.path),
                others: others.map(|file| folder.join(&file.path)).collect(),
            }));
        }
        let stated = code.iter().find(|file| supplied.entry.as_ref() == Some(&name_of(&file.path)));
        let named = code.iter().find(|file| file.starts && work.entry.as_ref() == Some(&file.path));
        let found = recognise(folder, NAME, languages);
        let starts_elsewhere = |entry: &PathBuf| match &found {
            Ok(Source { form: Form::Code { entry: found, .. }, .. }) => found != entry,
            found => found.is_err(),
        };
        let found = match stated.or(named).map(|file| folder.join(&file.path)).filter(starts_elsewhere) {
            Some(entry) => recognise(&entry, NAME, languages).map(|source| whole(source.form)),
            None => found,
        };
        let is_ambiguous = code.iter().filter(|file| file.starts).count() > 1;
        found.map_err(|error| NoProgram { message: error.message, is_ambiguous })
    }
}
