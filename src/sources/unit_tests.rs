//! The teacher's unit tests, and what they add to a program.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::diagnostic::{Diagnostic, Result};
use crate::files::{self, file_name};
use crate::language::{Framework, Languages, read_code};
use crate::text;

#[derive(Debug, Clone)]
pub struct UnitTests {
    pub framework: &'static Framework,
    pub language: String,
    pub files: Vec<TestFile>,
    /// The framework's, and those that are supplied.
    pub libraries: Vec<PathBuf>,
    /// A key for the release of the framework that listed them.
    pub release: String,
}

#[derive(Debug, Clone)]
pub struct TestFile {
    pub path: PathBuf,
    /// In the program.
    pub name: PathBuf,
    /// The names of its tests start with this, and a slash.
    pub stem: String,
    /// What the runner loads it by.
    pub address: String,
}

impl TestFile {
    /// Whether the test, or the class of tests, with this name is in it.
    pub fn holds(&self, test: &str) -> bool {
        test.split('/').next() == Some(&self.stem)
    }
}

impl UnitTests {
    /// `tests` are some of the `supplied` files, and both are names in the program with their paths.
    pub fn new(
        tests: &[(PathBuf, PathBuf)],
        supplied: &[(PathBuf, PathBuf)],
        languages: &Languages,
    ) -> Result<Self> {
        let mut known = tests
            .iter()
            .map(|(_, path)| languages.of_file(path).filter(|it| !it.traits.frameworks.is_empty()));
        let first = known.next().flatten();
        let language = first
            .filter(|first| known.all(|other| other.is_some_and(|it| it.name == first.name)))
            .ok_or_else(|| {
                Diagnostic::new("unit tests must be all in Python, or all in Java")
                    .help("name files of tests for pytest, unittest or JUnit, and `supply` any others")
            })?;
        let codes: Vec<String> =
            tests.iter().map(|(_, path)| language.traits.syntax.code(&read_code(path))).collect();
        let frameworks = language.traits.frameworks;
        let is_needed = |it: &&Framework| codes.iter().any(|code| (it.is_needed_by)(code));
        let framework = frameworks.iter().find(is_needed).unwrap_or(&frameworks[0]);
        let mut files: Vec<TestFile> = Vec::new();
        for ((name, path), code) in tests.iter().zip(&codes) {
            let stem = files::stem(path).to_string();
            if files.iter().any(|it| it.stem == stem) {
                let message = format!("two files of tests are named {}", file_name(path));
                return Err(Diagnostic::new(message).help("rename one"));
            }
            files.push(TestFile {
                path: path.clone(),
                name: name.clone(),
                stem,
                address: (framework.address)(name, code),
            });
        }
        let names: Vec<&Path> = supplied.iter().map(|(name, _)| name.as_path()).collect();
        let libraries = (framework.libraries)(&names).ok_or_else(|| framework.missing())?;
        Ok(Self { framework, language: language.name.clone(), files, libraries, release: String::new() })
    }

    pub fn file_of(&self, test: &str) -> Option<&TestFile> {
        self.files.iter().find(|file| file.holds(test))
    }

    /// Makes a program's `own` files ready for the teacher's to be added: without its settings for the framework and
    /// its copies of the tests, and with the runner.
    pub fn prepare(&self, own: &mut BTreeMap<PathBuf, Vec<u8>>) {
        own.retain(|path, _| {
            let name = file_name(path);
            !self.framework.settings.iter().any(|setting| path.iter().any(|part| part == *setting))
                && self.files.iter().all(|it| file_name(&it.name) != name)
        });
        own.extend(self.framework.runner.iter().map(|(name, text)| (name.into(), text.as_bytes().into())));
    }

    /// Has each source in a `program` be UTF-8. Only an entry point would be made so, and that is the runner.
    pub fn recode(&self, program: &mut BTreeMap<PathBuf, Vec<u8>>) {
        let is_source = |path: &Path| path.extension() == Path::new(self.framework.entry()).extension();
        for (_, bytes) in
            program.iter_mut().filter(|(path, bytes)| is_source(path) && text::misencoded(bytes, false))
        {
            *bytes = text::decode(bytes).into();
        }
    }
}
