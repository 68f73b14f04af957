//! `[submission]`: the files that are built with every solution, where it starts, and what it may be written in.

use std::path::{Path, PathBuf};

use super::assignment::Unknown;
use super::document::{Entry, Location};
use super::entry::Unit;
use super::files;
use crate::diagnostic::{Diagnostic, Result, nearest};
use crate::language::Languages;

pub(super) const SUBMISSION_KEYS: [&str; 4] = ["supply", "starter", "entry", "languages"];

/// As the config states it.
#[derive(Debug, Default)]
pub struct SubmissionTable {
    supply: Vec<(PathBuf, Location)>,
    starter: Vec<(PathBuf, Location)>,
    /// The stem that the exercise asks for, if the problem is one.
    pub(super) stem: Option<String>,
    entry: Option<String>,
    languages: Vec<(String, Location)>,
}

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
    pub units: Vec<Unit>,
    /// The code that every student was given to start from.
    starter: Vec<Unit>,
    stem: Option<String>,
}

impl SubmissionTable {
    pub(super) fn read(&mut self, table: &Entry, unknown: Unknown) -> Result<()> {
        fn placed<T: for<'a> From<&'a str>>(list: &Entry) -> Result<Vec<(T, Location)>> {
            list.items().iter().map(|item| Ok((item.string()?.into(), item.value_location()))).collect()
        }
        for entry in table.entries()? {
            match entry.key {
                "supply" => self.supply = placed(&entry)?,
                "starter" => self.starter = placed(&entry)?,
                "entry" => self.entry = Some(files::file_name(Path::new(entry.string()?)).into()),
                "languages" => self.languages = placed(&entry)?,
                _ => return Err(unknown(&entry)),
            }
        }
        Ok(())
    }

    pub(super) fn paths(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        self.supply.iter_mut().chain(&mut self.starter).map(|(path, _)| path)
    }

    /// A file comes to lie beside the student's under its own name, and so does a folder with all that it holds.
    pub(super) fn resolve(&self, root: &Path, languages: &Languages) -> Result<Supplied> {
        let mut supplied =
            Supplied { entry: self.entry.clone(), stem: self.stem.clone(), ..Supplied::default() };
        for (named, place) in &self.starter {
            let here = |error: Diagnostic| Diagnostic { place: place.error("", "").place, ..error };
            let path = files::locate(root, named).map_err(here)?;
            if root.starts_with(&path) {
                return Err(
                    place.error("this holds the solutions too", "name the files that were handed out")
                );
            }
            let inside = if path.is_dir() { files::all_files(&path)? } else { vec![path] };
            supplied.starter.extend(inside.iter().filter_map(|file| Unit::read(file, languages)));
        }
        for (named, place) in &self.supply {
            let here = |error: Diagnostic| Diagnostic { place: place.error("", "").place, ..error };
            let path = files::locate(root, named).map_err(here)?;
            if root.starts_with(&path) {
                return Err(place.error("this would hand the answers to every program", "name the files"));
            }
            let inside = if path.is_dir() { files::all_files(&path)? } else { vec![path.clone()] };
            for file in inside {
                let name = PathBuf::from(files::shown(path.parent().unwrap_or(&path), &file));
                if supplied.files.iter().any(|(other, _)| *other == name) {
                    return Err(place.error(format!("two supplied files are named {}", name.display()), ""));
                }
                supplied.files.push((name, file));
            }
        }
        supplied.units = supplied.files.iter().filter_map(|(_, path)| Unit::read(path, languages)).collect();
        let is_driver = |path: &Path| match &self.entry {
            Some(entry) => files::file_name(path) == entry.as_str(),
            None => starts_program(path, languages),
        };
        let drivers = supplied.files.iter().filter(|(_, path)| is_driver(path));
        supplied.drivers = drivers
            .filter_map(|(name, path)| Some((name.clone(), languages.of_file(path)?.name.clone())))
            .collect();
        let known = || languages.all().iter().map(|language| language.name.as_str());
        for (name, place) in &self.languages {
            let by_extension = || languages.of_file(Path::new(&format!("a.{}", name.to_lowercase())));
            let language =
                languages.named(&name.to_lowercase()).or(languages.named(name)).or_else(by_extension);
            let Some(language) = language else {
                let advice = nearest(name, known()).map_or_else(
                    || format!("choose from {}", files::list(known())),
                    |near| format!("did you mean `{near}`?"),
                );
                return Err(place.error(format!("there is no language `{name}`"), advice));
            };
            supplied.languages.push(language.name.clone());
        }
        Ok(supplied)
    }
}

impl Supplied {
    pub fn has_starter(&self) -> bool {
        !self.starter.is_empty()
    }

    /// Whether `unit` is a starter file as it was handed out, whatever it is called and however it was saved.
    pub fn is_starter(&self, unit: &Unit) -> bool {
        self.starter.iter().any(|given| given.code.split_whitespace().eq(unit.code.split_whitespace()))
    }

    /// Whether a supplied file takes the place of one with this name.
    pub fn replaces(&self, path: &Path) -> bool {
        let own = files::file_name(path).to_lowercase();
        self.files.iter().any(|(name, _)| files::file_name(name).to_lowercase() == own)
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
        let is_script = !self.drivers.is_empty() && self.units.iter().any(Unit::is_script);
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
pub(super) fn starts_program(path: &Path, languages: &Languages) -> bool {
    Unit::read(path, languages).is_some_and(|unit| unit.starts && unit.traits.is_known())
}

/// Whether code in these two languages can be one program.
pub fn can_call(caller: &str, called: &str, languages: &Languages) -> bool {
    let family = |name| languages.named(name).map(|it| it.traits.syntax.family).filter(|it| !it.is_empty());
    caller == called || family(caller).is_some() && family(caller) == family(called)
}
