//! Languages, as rows of a table that the config can change or add to, and programs written in them.

mod table;
pub mod template;

use std::io::Read;
use std::path::{Path, PathBuf};

use crate::units::Bytes;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Language {
    /// Its key in the config and in JSON.
    pub name: String,
    /// Without the dot.
    pub extensions: Vec<String>,
    /// Commands to try in turn, newest dialect first. A source that none accepts does not compile.
    pub compile: Vec<String>,
    pub run: String,
    pub time_factor: f64,
    pub extra_memory: Bytes,
    /// The user wrote `compile`, so nothing is added to it.
    pub custom: bool,
    pub traits: Traits,
}

/// What Blockhouse knows about a built-in language, beyond what the config can say.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Traits {
    /// Added to `compile` where they work.
    pub static_flags: &'static str,
    /// The compiler cares what its files are called, so it is given copies.
    pub copies: bool,
    /// Sources need not be UTF-8.
    pub any_encoding: bool,
    /// A file's name and text, put in the build's folder for `run` to load.
    pub prelude: Option<(&'static str, &'static str)>,
    /// For running, as `NAME=template`.
    pub environment: &'static [&'static str],
    /// What the runtime prints when an allocation fails.
    pub out_of_memory: &'static [&'static str],
    /// What it prints when the stack is used up.
    pub stack_overflow: &'static [&'static str],
    pub install: &'static str,
    /// A program that prints the sum of two numbers, by which the toolchain proves itself.
    pub proof: &'static str,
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
        Self(table::rows())
    }

    /// Changes or adds the language `name`. An error gives the key at fault, if one is, and why.
    pub fn change(&mut self, name: &str, change: Change) -> Result<(), (Option<&'static str>, String)> {
        if let Some(compile) = change.compile.as_deref().filter(|compile| !compile.is_empty()) {
            template::check(compile, template::COMPILE).map_err(|why| (Some("compile"), why))?;
        }
        if let Some(run) = &change.run {
            template::check(run, template::RUN).map_err(|why| (Some("run"), why))?;
        }
        if change.time_factor.is_some_and(|factor| !(0.01..=100.0).contains(&factor)) {
            return Err((Some("time-factor"), "a time factor is from 0.01 to 100".into()));
        }
        let mut language = match self.named(name) {
            Some(known) => known.clone(),
            None => self.added(name, &change).map_err(|why| (None, why))?,
        };
        if let Some(extensions) = change.extensions {
            language.extensions =
                extensions.iter().map(|it| it.trim_start_matches(['*', '.']).into()).collect();
            for other in &mut self.0 {
                other.extensions.retain(|extension| !language.extensions.contains(extension));
            }
        }
        if let Some(compile) = change.compile {
            language.compile = Some(compile).filter(|compile| !compile.is_empty()).into_iter().collect();
            language.custom = true;
        } else if change.run.is_some()
            && !language.compile.iter().any(|it| it.contains("{binary}") || it.contains("{build}"))
        {
            // The built-in syntax check belongs to the built-in interpreter.
            language.compile.clear();
        }
        language.run = change.run.unwrap_or(language.run);
        language.time_factor = change.time_factor.unwrap_or(language.time_factor);
        language.extra_memory = change.extra_memory.unwrap_or(language.extra_memory);
        match self.0.iter_mut().find(|known| known.name == name) {
            Some(known) => *known = language,
            None => self.0.push(language),
        }
        Ok(())
    }

    fn added(&self, name: &str, change: &Change) -> Result<Language, String> {
        if change.extensions.is_some() && (change.run.is_some() || change.compile.is_some()) {
            let run = "{binary}".into();
            return Ok(Language {
                name: name.into(),
                run,
                time_factor: 1.0,
                custom: true,
                ..Language::default()
            });
        }
        let by_extension =
            self.0.iter().find(|known| known.extensions.iter().any(|extension| extension == name));
        let names = self.0.iter().map(|known| known.name.as_str());
        let meant =
            by_extension.map(|known| known.name.as_str()).or_else(|| crate::diagnostic::nearest(name, names));
        let meant = meant.map(|meant| format!("did you mean `{meant}`? ")).unwrap_or_default();
        Err(format!("{meant}`{name}` is not built in, so it needs `extensions`, and `compile` or `run`"))
    }

    pub fn all(&self) -> &[Language] {
        &self.0
    }

    pub fn named(&self, name: &str) -> Option<&Language> {
        self.0.iter().find(|language| language.name == name)
    }

    /// By its extension. A Python file whose `#!` line names PyPy is PyPy.
    pub fn of_file(&self, path: &Path) -> Option<&Language> {
        let extension = path.extension()?.to_str()?;
        let having =
            |wanted: &str| self.0.iter().find(|language| language.extensions.iter().any(|it| it == wanted));
        let language = having(extension).or_else(|| having(&extension.to_lowercase()))?;
        if language.name == "python" && asks_for_pypy(path) { self.named("pypy") } else { Some(language) }
    }
}

fn asks_for_pypy(path: &Path) -> bool {
    let mut head = [0; 80];
    let read = path.is_file() && std::fs::File::open(path).and_then(|mut file| file.read(&mut head)).is_ok();
    let head = String::from_utf8_lossy(&head);
    read && head.lines().next().is_some_and(|line| line.starts_with("#!") && line.contains("pypy"))
}

/// A program as it lies on disk, before it is built.
#[derive(Debug, Clone, PartialEq)]
pub struct Source {
    /// Its path as shown, relative to the problem folder.
    pub name: String,
    /// Absolute: the file, or the folder of a program with several files.
    pub path: PathBuf,
    pub form: Form,
    /// More folders to search for headers.
    pub include: Vec<PathBuf>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Form {
    /// Source in the language of that name. `entry` has the entry point; `others` are compiled with it.
    /// For a single file, `entry` is the path itself. All are absolute.
    Code {
        language: String,
        entry: PathBuf,
        others: Vec<PathBuf>,
    },
    Executable,
    Cargo,
    Make,
}

impl Source {
    /// As JSON gives it.
    pub fn language(&self) -> &str {
        match &self.form {
            Form::Code { language, .. } => language,
            Form::Executable => "executable",
            Form::Cargo => "rust",
            Form::Make => "make",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_extension_moves_to_the_language_that_claims_it() {
        let mut languages = Languages::built_in();
        languages
            .change("pypy", Change { extensions: Some(vec![".py".into()]), ..Change::default() })
            .unwrap();
        assert_eq!(languages.of_file(Path::new("A.PY")).unwrap().name, "pypy");
        assert_eq!(languages.of_file(Path::new("a.C")).unwrap().name, "cpp");
    }

    #[test]
    fn a_misnamed_language_is_not_taken_for_a_new_one() {
        let change = Change { compile: Some("g++ {source} -o {binary}".into()), ..Change::default() };
        let (_, why) = Languages::built_in().change("c++", change).unwrap_err();
        assert!(why.starts_with("did you mean `cpp`?"), "{why}");
    }

    #[test]
    fn every_built_in_command_is_one_that_a_user_could_write() {
        for language in Languages::built_in().all() {
            language.compile.iter().for_each(|compile| template::check(compile, template::COMPILE).unwrap());
            template::check(&language.run, template::RUN).unwrap();
        }
    }
}
