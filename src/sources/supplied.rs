//! The teacher's files that are built with every solution, and the starter files that every student was given.

use std::path::{Path, PathBuf};

use super::code_file::CodeFile;
use super::unit_tests::UnitTests;
use crate::files;
use crate::language::Languages;

#[derive(Debug, Clone, Default)]
pub struct Supplied {
    /// Each file's name in the program, and its path.
    pub files: Vec<(PathBuf, PathBuf)>,
    /// The name of the file that starts the program: one of `files`, or else the student's.
    pub entry: Option<String>,
    /// Empty for any.
    pub languages: Vec<String>,
    /// Those of `files` that start a program, by name, each with its language.
    pub drivers: Vec<(PathBuf, String)>,
    /// The code among `files`.
    pub units: Vec<CodeFile>,
    /// The code that every student was given to start from.
    pub starter: Vec<CodeFile>,
    /// All that they were given, each file with its name in their folder.
    pub starter_files: Vec<(PathBuf, PathBuf)>,
    /// Names that a solution may not use.
    pub forbidden: Vec<String>,
    /// The stem that the exercise asks for, if the problem is one.
    pub stem: Option<String>,
    /// None of `files` starts the program, unless it is the `entry`.
    pub are_modules: bool,
    /// They are among `files`, and their runner is the driver.
    pub tests: Option<UnitTests>,
}

impl Supplied {
    pub fn leave_entry_to_solution(&mut self) {
        self.are_modules = true;
        self.drivers.retain(|_| self.entry.is_some());
    }

    pub fn has_starter(&self) -> bool {
        !self.starter.is_empty()
    }

    /// Whether `unit` is a starter file as it was handed out, whatever it is called and however it was saved.
    pub fn is_starter(&self, unit: &CodeFile) -> bool {
        self.starter.iter().any(|given| given.code.split_whitespace().eq(unit.code.split_whitespace()))
    }

    /// Whether a supplied file takes the place of one with this name.
    pub fn replaces(&self, path: &Path) -> bool {
        let own = files::file_name(path).to_lowercase();
        self.files.iter().any(|(name, _)| files::file_name(name).to_lowercase() == own)
            || self
                .tests
                .iter()
                .flat_map(|it| it.framework.runner)
                .any(|(name, _)| name.to_lowercase() == own)
    }

    pub fn imports(&self, path: &Path) -> bool {
        self.units.iter().any(|unit| unit.imports(path))
    }

    /// The name by which supplied code asks for the program at `entry`, if that is none of its `own` files' names.
    pub fn name_for<'a>(&self, entry: &Path, mut own: impl Iterator<Item = &'a Path>) -> Option<PathBuf> {
        let named = |stem: &str| entry.with_file_name(format!("{stem}.{}", files::extension(entry)));
        let given = self.starter.iter().map(|unit| named(&files::stem(&unit.path)));
        let stated = self.stem.as_deref().map(named);
        // A script may work out the name as it runs.
        let is_script = !self.drivers.is_empty() && self.units.iter().any(CodeFile::is_script);
        let imported =
            stated.clone().into_iter().chain(given).find(|it| self.imports(it) && !self.replaces(it));
        let wanted = imported.or(stated.filter(|it| is_script && !self.replaces(it)))?;
        let is_found = |path: &Path| {
            path == wanted
                || path.extension() == entry.extension() && self.imports(path) && !self.replaces(path)
        };
        (!own.any(is_found)).then_some(wanted)
    }

    /// The name of the supplied file that starts a program in `language`.
    pub fn driver_for(&self, language: &str, languages: &Languages) -> Option<&Path> {
        let same = self.drivers.iter().find(|(_, own)| own == language);
        let akin = || self.drivers.iter().find(|(_, own)| can_call(own, language, languages));
        same.or_else(akin).map(|(name, _)| name.as_path())
    }
}

/// Whether the file is in a built-in language, and has an entry point.
pub fn starts_program(path: &Path, languages: &Languages) -> bool {
    CodeFile::read(path, languages).is_some_and(|unit| unit.starts && unit.traits.is_known())
}

/// Whether code in these two languages can be one program.
pub fn can_call(caller: &str, called: &str, languages: &Languages) -> bool {
    let family = |name| languages.named(name).map(|it| it.traits.syntax.family).filter(|it| !it.is_empty());
    caller == called || family(caller).is_some() && family(caller) == family(called)
}
