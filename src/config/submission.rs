//! `[submission]`: the files that are built with every solution, where it starts, and what it may be written in.

use std::path::{Path, PathBuf};

use super::document::{KeyValue, Location};
use super::keys::unknown;
use crate::diagnostic::{Result, nearest};
use crate::files;
use crate::language::Languages;
use crate::sources::{CodeFile, Supplied, UnitTests, starts_program};
use crate::sys::Slashed;
use crate::units::list;

/// As the config states it.
#[derive(Debug, Default)]
pub struct SubmissionTable {
    supply: Vec<(PathBuf, Location)>,
    starter: Vec<(PathBuf, Location)>,
    tests: Vec<(PathBuf, Location)>,
    /// The stem that the exercise asks for, if the problem is one.
    pub stem: Option<String>,
    entry: Option<String>,
    languages: Vec<(String, Location)>,
    forbid: Vec<String>,
}

impl SubmissionTable {
    pub fn read(&mut self, table: &KeyValue) -> Result<()> {
        fn placed<T: for<'a> From<&'a str>>(list: &KeyValue) -> Result<Vec<(T, Location)>> {
            list.each(|item| Ok((item.string()?.into(), item.value_location())))
        }
        for entry in table.entries()? {
            match entry.key {
                "supply" => self.supply = placed(&entry)?,
                "starter" => self.starter = placed(&entry)?,
                "tests" if entry.items().is_empty() => {
                    return Err(entry.error("this names no file of tests", ""));
                }
                "tests" => self.tests = placed(&entry)?,
                "entry" => self.entry = Some(files::file_name(Path::new(entry.string()?)).into()),
                "languages" => self.languages = placed(&entry)?,
                "forbid" => self.forbid = entry.each(forbidden_name)?,
                _ => return Err(unknown(&entry, "submission")),
            }
        }
        Ok(())
    }

    pub fn has_tests(&self) -> bool {
        !self.tests.is_empty()
    }

    pub fn paths(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        self.supply.iter_mut().chain(&mut self.starter).chain(&mut self.tests).map(|(path, _)| path)
    }

    /// A file comes to lie beside the student's under its own name, and so does a folder with all that it holds.
    pub fn resolve(&self, root: &Path, languages: &Languages) -> Result<Supplied> {
        let mut supplied =
            Supplied { entry: self.entry.clone(), stem: self.stem.clone(), ..Supplied::default() };
        supplied.forbidden.clone_from(&self.forbid);
        let files_at = |named: &Path, place: &Location, [too_wide, advice]: [&str; 2]| {
            let path = files::locate(root, named).map_err(|error| place.mark(error))?;
            if root.starts_with(&path) {
                return Err(place.error(too_wide, advice));
            }
            Ok((if path.is_dir() { files::all_files(&path)? } else { vec![path.clone()] }, path))
        };
        for (named, place) in &self.starter {
            let refusal = ["this holds the solutions too", "name the files that were handed out"];
            let (inside, path) = files_at(named, place, refusal)?;
            supplied.starter.extend(CodeFile::read_all(&inside, languages));
            let top = path.parent().filter(|_| !path.is_dir()).unwrap_or(&path);
            supplied
                .starter_files
                .extend(inside.into_iter().map(|file| (files::shown(top, &file).into(), file)));
        }
        let mut tests = Vec::new();
        let added = self.supply.iter().map(|it| (it, false)).chain(self.tests.iter().map(|it| (it, true)));
        for ((named, place), are_tests) in added {
            let refusal = ["this would hand the answers to every program", "name the files"];
            let (inside, path) = files_at(named, place, refusal)?;
            for file in inside {
                let name = PathBuf::from(files::shown(path.parent().unwrap_or(&path), &file));
                let known = supplied.files.iter().find(|(_, other)| are_tests && *other == file).cloned();
                if known.is_none() {
                    if supplied.files.iter().any(|(other, _)| *other == name) {
                        return Err(
                            place.error(format!("two supplied files are named {}", name.slashed()), "")
                        );
                    }
                    supplied.files.push((name.clone(), file.clone()));
                }
                if are_tests && (file == path || is_named_as_tests(&file, languages)) {
                    tests.push(known.unwrap_or((name, file)));
                }
            }
        }
        supplied.units =
            supplied.files.iter().filter_map(|(_, path)| CodeFile::read(path, languages)).collect();
        let is_driver = |path: &Path| match &self.entry {
            Some(entry) => files::file_name(path) == entry.as_str(),
            None => starts_program(path, languages),
        };
        let drivers = supplied.files.iter().filter(|(_, path)| is_driver(path));
        supplied.drivers = drivers
            .filter_map(|(name, path)| Some((name.clone(), languages.of_file(path)?.name.clone())))
            .collect();
        if let Some((_, place)) = self.tests.first() {
            if self.entry.is_some() {
                return Err(place.error("unit tests start the program themselves", "take out `entry`"));
            } else if tests.is_empty() {
                return Err(place.error("no file in this folder is named as tests are", "name the files"));
            }
            let tests =
                UnitTests::new(&tests, &supplied.files, languages).map_err(|error| place.mark(error))?;
            supplied.entry = Some(tests.framework.entry().into());
            supplied.drivers = vec![(tests.framework.entry().into(), tests.language.clone())];
            supplied.tests = Some(tests);
        }
        let known = || languages.all().iter().map(|language| language.name.as_str());
        for (name, place) in &self.languages {
            let by_extension = || languages.of_file(Path::new(&format!("a.{}", name.to_lowercase())));
            let language =
                languages.named(&name.to_lowercase()).or(languages.named(name)).or_else(by_extension);
            let Some(language) = language else {
                let advice = nearest(name, known()).map_or_else(
                    || format!("choose from {}", list(known())),
                    |near| format!("did you mean `{near}`?"),
                );
                return Err(place.error(format!("there is no language `{name}`"), advice));
            };
            supplied.languages.push(language.name.clone());
        }
        Ok(supplied)
    }
}

/// One word of code, or a header. Anything else would never be found, and so would forbid nothing.
fn forbidden_name(item: &KeyValue) -> Result<String> {
    let (name, is_letter) = (item.string()?, |letter: char| letter.is_alphanumeric() || letter == '_');
    let is_name = |word: &str| word.chars().all(is_letter) && word.starts_with(|it: char| !it.is_numeric());
    if is_name(name) || name.strip_suffix(".h").is_some_and(|stem| stem.split('/').all(is_name)) {
        return Ok(name.into());
    }
    let last = name.rsplit(|letter| !is_letter(letter)).find(|word| is_name(word)).unwrap_or("sort");
    Err(item.error(format!("`{name}` is not a name"), format!("write each name alone, as in \"{last}\"")))
}

/// As pytest and Maven would take it: `test_lab.py`, `lab_test.py`, `LabTest.java`, `TestLab.java`.
fn is_named_as_tests(path: &Path, languages: &Languages) -> bool {
    let stem = files::stem(path);
    let is_named = ["test", "Test"].iter().any(|it| stem.starts_with(it))
        || ["_test", "_tests", "Test", "Tests"].iter().any(|it| stem.ends_with(it));
    is_named && languages.of_file(path).is_some()
}
