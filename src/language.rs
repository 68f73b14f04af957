//! Languages, as rows of a table that the config can change or add to.

use std::path::Path;

use crate::units::Bytes;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Language {
    /// Its key in the config and in JSON: `c`, `cpp`, `rust`, `python`, `pypy`, `java`, `kotlin`, `go`, `javascript`.
    pub name: String,
    /// Without the dot.
    pub extensions: Vec<String>,
    pub compile: Option<String>,
    pub run: String,
    pub time_factor: f64,
    pub extra_memory: Bytes,
}

/// What a `[languages.NAME]` table sets.
#[derive(Debug, Clone, Default)]
pub struct Change {
    pub extensions: Option<Vec<String>>,
    pub compile: Option<String>,
    pub run: Option<String>,
    pub time_factor: Option<f64>,
    pub extra_memory: Option<Bytes>,
}

#[derive(Debug, Clone)]
pub struct Languages(Vec<Language>);

impl Languages {
    pub fn built_in() -> Self {
        let row = |(name, extensions): (&str, &str)| Language {
            name: name.into(),
            extensions: extensions.split_whitespace().map(Into::into).collect(),
            ..Language::default()
        };
        Self(
            [
                ("c", "c"),
                ("cpp", "cpp cc cxx c++ C"),
                ("rust", "rs"),
                ("python", "py py3"),
                ("pypy", "pypy"),
                ("java", "java"),
                ("kotlin", "kt"),
                ("go", "go"),
                ("javascript", "js mjs cjs"),
            ]
            .map(row)
            .into(),
        )
    }

    /// Changes or adds the language `name`. An error gives the key at fault, if one is, and why.
    pub fn change(&mut self, _name: &str, _change: Change) -> Result<(), (Option<&'static str>, String)> {
        Ok(())
    }

    pub fn named(&self, name: &str) -> Option<&Language> {
        self.0.iter().find(|language| language.name == name)
    }

    pub fn of_file(&self, path: &Path) -> Option<&Language> {
        let extension = path.extension()?.to_str()?;
        self.0.iter().find(|language| language.extensions.iter().any(|known| known == extension))
    }
}

/// A program as it lies on disk, before it is built.
#[derive(Debug, Clone, PartialEq)]
pub struct Source {
    /// Its path as shown, relative to the problem folder.
    pub name: String,
    /// Absolute: the file, or the folder of a program with several files.
    pub path: std::path::PathBuf,
    pub form: Form,
    /// More folders to search for headers.
    pub include: Vec<std::path::PathBuf>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Form {
    /// Source in the language of that name. `entry` has the entry point; `others` are compiled with it.
    /// For a single file, `entry` is the path itself. All are absolute.
    Code {
        language: String,
        entry: std::path::PathBuf,
        others: Vec<std::path::PathBuf>,
    },
    Executable,
    Cargo,
    Make,
}
