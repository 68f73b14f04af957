//! The languages of a problem: the built-in ones, and what the config changes or adds.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::definition::Language;
use super::framework::Framework;
use super::source::{Form, Source};
use super::traits::Traits;
use super::{builtin, template};
use crate::diagnostic::Diagnostic;
use crate::exec::Runner;
use crate::units::Bytes;

/// What a `[languages.NAME]` table sets.
#[derive(Debug, Clone, Default)]
pub struct LanguageChange {
    pub extensions: Option<Vec<String>>,
    pub compile: Option<String>,
    pub run: Option<String>,
    pub flags: Vec<String>,
    pub debug_flags: Vec<String>,
    pub read: Vec<String>,
    pub time_factor: Option<f64>,
    pub extra_memory: Option<Bytes>,
}

#[derive(Debug, Clone)]
pub struct Languages(Vec<Language>);

impl Default for Languages {
    fn default() -> Self {
        Self::built_in()
    }
}

impl Languages {
    pub fn built_in() -> Self {
        Self(builtin::all().to_vec())
    }

    /// Changes or adds the language `name`. An error gives the key at fault, if one is, and why.
    pub fn change(
        &mut self,
        name: &str,
        change: LanguageChange,
    ) -> Result<(), (Option<&'static str>, Diagnostic)> {
        if let Some(compile) = change.compile.as_deref().filter(|compile| !compile.is_empty()) {
            template::check(compile, template::COMPILE).map_err(|why| (Some("compile"), why))?;
        }
        if let Some(run) = &change.run {
            template::check(run, template::RUN).map_err(|why| (Some("run"), why))?;
        }
        if change.time_factor.is_some_and(|factor| !(0.01..=100.0).contains(&factor)) {
            return Err((Some("time-factor"), Diagnostic::new("a time factor is from 0.01 to 100")));
        }
        let mut language = match self.named(name) {
            Some(known) => known.clone(),
            None => self.added(name, &change).map_err(|why| (None, Diagnostic::new(why)))?,
        };
        if let Some(extensions) = change.extensions {
            language.extensions =
                extensions.iter().map(|it| it.trim_start_matches(['*', '.']).into()).collect();
            for other in &mut self.0 {
                other.extensions.retain(|extension| !language.extensions.contains(extension));
            }
        }
        // A command runs as it is written, whatever an earlier config added to the one that it replaces.
        if change.compile.is_some() || change.run.is_some() && language.is_interpreted() {
            (language.flags, language.debug_flags) = Default::default();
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
        let added = [("flags", &change.flags), ("debug-flags", &change.debug_flags)];
        if let Some((key, _)) = added.iter().find(|(_, flags)| !flags.is_empty() && !language.takes_flags()) {
            return Err((
                Some(key),
                Diagnostic::new("there is no telling where flags go in this command")
                    .help("write them in it"),
            ));
        }
        language.flags.extend(change.flags);
        language.debug_flags.extend(change.debug_flags);
        language.read.extend(change.read);
        language.time_factor = change.time_factor.unwrap_or(language.time_factor);
        language.extra_memory = change.extra_memory.unwrap_or(language.extra_memory);
        match self.0.iter_mut().find(|known| known.name == name) {
            Some(known) => *known = language,
            None => self.0.push(language),
        }
        Ok(())
    }

    fn added(&self, name: &str, change: &LanguageChange) -> Result<Language, String> {
        if change.extensions.is_some() && (change.run.is_some() || change.compile.is_some()) {
            return Ok(Language { custom: true, ..Language::new(name, "", &[], "{binary}", Traits::NONE) });
        }
        let by_extension =
            self.0.iter().find(|known| known.extensions.iter().any(|extension| extension == name));
        let names = self.0.iter().map(|known| known.name.as_str());
        let meant =
            by_extension.map(|known| known.name.as_str()).or_else(|| crate::diagnostic::nearest(name, names));
        let meant = meant.map(|meant| format!("did you mean `{meant}`? ")).unwrap_or_default();
        Err(format!("{meant}`{name}` is not built in, so it needs `extensions`, and `compile` or `run`"))
    }

    /// With the commands of the language `name` made to use the `libraries` of `framework`.
    pub fn linked(mut self, name: &str, framework: &Framework, libraries: &[PathBuf]) -> Self {
        for language in self.0.iter_mut().filter(|it| it.name == name) {
            (framework.link)(&mut language.compile, &mut language.run, libraries);
        }
        self
    }

    pub fn all(&self) -> &[Language] {
        &self.0
    }

    pub fn named(&self, name: &str) -> Option<&Language> {
        self.0.iter().find(|language| language.name == name)
    }

    /// By its extension, or by its `#!` line where that names another implementation.
    pub fn of_file(&self, path: &Path) -> Option<&Language> {
        let extension = path.extension()?.to_str()?;
        let having =
            |wanted: &str| self.0.iter().find(|language| language.extensions.iter().any(|it| it == wanted));
        let language = having(extension).or_else(|| having(&extension.to_lowercase()))?;
        let is_asked_for = |variant: &&Language| {
            variant.traits.variant_of.is_some_and(|(of, word)| of == language.name && asks_for(path, word))
        };
        self.0.iter().find(is_asked_for).or(Some(language))
    }

    /// The traits by which a source file or a header is read.
    pub fn traits_of_file(&self, path: &Path) -> Option<&Traits> {
        let extension = path.extension()?.to_str()?;
        let including = || self.0.iter().find(|language| language.traits.syntax.headers.contains(&extension));
        self.of_file(path).or_else(including).map(|language| &language.traits)
    }

    /// The language that `source` is built and run by, unless it names one that there is not.
    pub fn of_source(&self, source: &Source) -> Option<Language> {
        let (name, by) = (source.language(), |tool: &str| vec![tool.to_owned()]);
        let install = crate::sys::for_this_system(
            "install make, as with `apt install make`",
            "install make with `xcode-select --install`",
            "install MinGW-w64, which has `mingw32-make`, and put its `bin` folder on the PATH",
        );
        let make = Traits { install, ..Traits::NONE };
        Some(match source.form {
            Form::Code { .. } => self.named(name)?.clone(),
            Form::Cargo => {
                let language = self.named(name)?.clone();
                Language { compile: by("cargo"), run: "{binary}".into(), custom: false, ..language }
            }
            Form::Make => Language::new(name, "", &by("make"), "{binary}", make),
            Form::Executable => Language::new(name, "", &[], "{source}", Traits::NONE),
        })
    }
}

impl Language {
    /// Whether a config, and not Blockhouse, says which interpreter runs it.
    pub fn has_custom_run(&self) -> bool {
        let tool = |language: &Self| template::words(&language.run).into_iter().next();
        let is_known = |known: &Self| known.name == self.name && tool(known) == tool(self);
        let is_plain = !self.custom && ["{binary}", "{source}"].contains(&self.run.as_str());
        !is_plain && !builtin::all().iter().any(is_known)
    }

    /// Only a built-in command can be run in any way but plainly.
    pub fn runner(&self) -> Runner {
        let same = builtin::all().iter().find(|known| known.run == self.run);
        same.map_or(Runner::Plain, |known| known.traits.runtime.runner)
    }
}

fn asks_for(path: &Path, word: &str) -> bool {
    let mut head = [0; 80];
    let read = path.is_file() && std::fs::File::open(path).and_then(|mut file| file.read(&mut head)).is_ok();
    let head = String::from_utf8_lossy(&head);
    read && head.lines().next().is_some_and(|line| line.starts_with("#!") && line.contains(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_extension_moves_to_the_language_that_claims_it() {
        let mut languages = Languages::built_in();
        languages
            .change(
                "pypy",
                LanguageChange { extensions: Some(vec![".py".into()]), ..LanguageChange::default() },
            )
            .unwrap();
        assert_eq!(languages.of_file(Path::new("A.PY")).unwrap().name, "pypy");
        assert_eq!(languages.of_file(Path::new("a.C")).unwrap().name, "cpp");
    }

    #[test]
    fn a_misnamed_language_is_not_taken_for_a_new_one() {
        let change =
            LanguageChange { compile: Some("g++ {source} -o {binary}".into()), ..LanguageChange::default() };
        let (_, why) = Languages::built_in().change("c++", change).unwrap_err();
        assert!(why.message.starts_with("did you mean `cpp`?"), "{why}");
    }

    #[test]
    fn every_built_in_command_is_one_that_a_user_could_write() {
        for language in Languages::built_in().all() {
            language.compile.iter().for_each(|compile| template::check(compile, template::COMPILE).unwrap());
            template::check(&language.run, template::RUN).unwrap();
        }
    }

    #[test]
    fn entry_points_are_found_outside_comments() {
        let table = [
            ("a.c", "signed main\n(){}", true),
            ("a.c", "char*s=\"/*\";int main(){}", true),
            ("a.c", "// int main() {}\n/* main() */ int domain();", false),
            ("a.rs", "pub fn  main () {}", true),
            ("a.java", "class A { static public void main(String[] a) {} }", true),
            ("a.java", "class A { void run() { B.main(null); } }", false),
            ("a.kt", "fun main() {}", true),
            ("a.go", "func main() {}", true),
            ("a.py", "def f():\n  print(input())\nf()", true),
            ("a.py", "import sys\ninput = sys.stdin.readline\ndef f():\n  print(input())", false),
            ("a.py", "for line in sys.stdin:\n  pass", true),
            ("a.js", "module.exports = 1", false),
        ];
        for (file, text, expected) in table {
            let syntax = Languages::built_in().traits_of_file(file.as_ref()).unwrap().syntax;
            assert_eq!((syntax.starts)(file.as_ref(), &syntax.code(text)), expected, "{text}");
        }
    }
}
