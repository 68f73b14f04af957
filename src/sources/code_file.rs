//! Tells from their text which source files start a program, and which only serve another.

use std::path::{Path, PathBuf};

use crate::files::{extension, file_name, stem, words};
use crate::language::{Import, Languages, Linkage, Lookup, Traits, mentions, read_code};
use crate::text;

/// Only so much of a file in memory is read.
const MOST_BYTES: usize = 256 << 10;

/// A source file or a header.
#[derive(Debug, Clone)]
pub struct CodeFile {
    pub path: PathBuf,
    /// `None` for a header.
    pub language: Option<String>,
    /// It has an entry point.
    pub starts: bool,
    pub traits: Traits,
    /// Without comments.
    pub code: String,
    /// Those that are not the toolchain's own.
    imports: Vec<Import>,
}

impl CodeFile {
    /// `None` if the file is neither source nor a header.
    pub fn read(path: &Path, languages: &Languages) -> Option<Self> {
        Self::with_text(path, || read_code(path), languages)
    }

    /// The source files and headers among `paths`.
    pub fn read_all(paths: &[PathBuf], languages: &Languages) -> Vec<Self> {
        paths.iter().filter_map(|path| Self::read(path, languages)).collect()
    }

    /// As `read`, for a file in memory.
    pub fn of(path: &Path, bytes: &[u8], languages: &Languages) -> Option<Self> {
        Self::with_text(path, || text_of(bytes), languages)
    }

    fn with_text(path: &Path, text: impl FnOnce() -> String, languages: &Languages) -> Option<Self> {
        let traits = *languages.traits_of_file(path)?;
        let language = languages.of_file(path).map(|language| language.name.clone());
        let code = traits.syntax.code(&text());
        let starts = language.is_some() && (traits.syntax.starts)(path, &code);
        let mut imports = (traits.syntax.imports)(path, &code);
        imports.retain(|import| import.lookup != Lookup::Library);
        Some(Self { path: path.to_owned(), language, starts, traits, code, imports })
    }

    pub fn is_script(&self) -> bool {
        self.traits.syntax.linkage == Linkage::Scripts
    }

    /// Whether it reads or prints anywhere, as a script that only serves others seldom does.
    pub fn talks(&self) -> bool {
        ["input", "stdin", "print", "stdout"].iter().any(|word| self.mentions(word))
    }

    pub fn mentions(&self, word: &str) -> bool {
        mentions(&self.code, word)
    }

    pub fn links_objects(&self) -> bool {
        self.traits.syntax.linkage == Linkage::Objects
    }

    /// Whether it holds nothing but comments.
    pub fn is_blank(&self) -> bool {
        let is_comment = |line: &str| !self.traits.syntax.slash_comments && line.starts_with('#');
        self.code.lines().map(str::trim).all(|line| matches!(line, "" | "pass") || is_comment(line))
    }

    /// Whether it is named as a test is, or uses a library for tests.
    pub fn is_test(&self) -> bool {
        const WORDS: [&str; 6] = ["test", "tests", "tester", "testing", "unittest", "conftest"];
        let name = stem(&self.path);
        let is_camel = |word: &str| {
            name.ends_with(word)
                || name.strip_prefix(word).is_some_and(|rest| rest.starts_with(char::is_uppercase))
        };
        words(&name).iter().any(|word| WORDS.contains(&word.as_str()))
            || ["Test", "Tests", "Tester"].into_iter().any(is_camel)
            || self.traits.syntax.test_libraries.iter().any(|library| self.mentions(library))
    }

    /// Whether it is a test of one of `units` that is a program itself.
    pub fn tests_another(&self, units: &[Self], languages: &Languages) -> bool {
        // The files of a package use each other whether they mean to or not.
        self.traits.syntax.linkage != Linkage::Package
            && self.is_test()
            && units.iter().any(|it| it.starts && !it.is_test() && self.uses(&it.path, languages))
    }

    /// What stands between quotes in its code. It errs towards too many.
    pub fn strings(&self) -> impl Iterator<Item = &str> {
        let between = |quote| self.code.lines().flat_map(move |line| line.split(quote).skip(1).step_by(2));
        between('"').chain(between('\'')).chain(between('`')).filter(|string| !string.is_empty())
    }

    /// Whether it includes or imports that very file.
    pub fn imports(&self, other: &Path) -> bool {
        self.imports.iter().any(|import| import.could_be(other))
    }

    /// The folder from which this script's import finds the file at `other`.
    pub fn imported_from<'p>(&self, other: &'p Path) -> Option<&'p Path> {
        let found = self.imported().filter(|it| self.is_script() && other.ends_with(it));
        other.ancestors().nth(found.map(|it| it.iter().count()).max()?)
    }

    /// Whether `other` is a part of any program that this is a part of.
    pub fn needs(&self, other: &Self, languages: &Languages) -> bool {
        other.path != self.path
            && (self.imports(&other.path)
                || (!other.starts || !self.traits.is_known()) && self.uses(&other.path, languages))
    }

    /// This file, and all of `units` that it needs, however indirectly.
    pub fn with_needed<'a>(&'a self, units: &'a [Self], languages: &Languages) -> Vec<&'a Self> {
        let (mut found, mut next) = (vec![self], 0);
        let mut rest: Vec<&Self> = units.iter().filter(|unit| unit.path != self.path).collect();
        while let Some(user) = found.get(next).copied() {
            // Of two files with one name, it means the one beside it.
            let is_hidden = |other: &Self| {
                let beside = user.path.with_file_name(&*file_name(&other.path));
                beside != other.path && beside != user.path && units.iter().any(|unit| unit.path == beside)
            };
            found.extend(rest.extract_if(.., |other| user.needs(other, languages) && !is_hidden(other)));
            next += 1;
        }
        found
    }

    /// Whether this file includes, imports or otherwise needs the file at `other`, judging by its name.
    pub fn uses(&self, other: &Path, languages: &Languages) -> bool {
        let is_named = match self.traits.syntax.linkage {
            // A header stands for the file that defines what it declares.
            Linkage::Objects => self.imported().any(|file| stem(file).eq_ignore_ascii_case(&stem(other))),
            Linkage::Package => extension(other) == extension(&self.path),
            Linkage::Unknown => {
                let is_stem = |string: &str| string.rsplit('/').next() == Some(&stem(other));
                self.mentions(&file_name(other)) || self.strings().any(is_stem)
            }
            _ => {
                self.code.contains(&*stem(other)) && self.imports.iter().any(|import| import.could_be(other))
            }
        };
        is_named
            && other != self.path
            && languages.traits_of_file(other).is_some_and(|it| it.syntax.family == self.traits.syntax.family)
    }

    /// Whether the compiler must be given this file beside an entry point, when `all` are the program's files.
    pub fn is_compiled_beside(&self, all: &[&Self]) -> bool {
        let is_included = || {
            all.iter().flat_map(|unit| unit.imported()).any(|file| file.file_name() == self.path.file_name())
        };
        self.language.is_some()
            && match self.traits.syntax.linkage {
                Linkage::Objects => !self.starts && !is_included(),
                Linkage::Classes => true,
                Linkage::Package => !self.starts && !stem(&self.path).ends_with("_test"),
                Linkage::Modules | Linkage::Scripts | Linkage::Unknown => false,
            }
    }

    pub fn is_akin_to(&self, other: &Self) -> bool {
        self.traits.syntax.family == other.traits.syntax.family
            && (self.traits.syntax.linkage == Linkage::Objects || self.language == other.language)
    }

    /// The headers of the user's that it asks for.
    pub fn included(&self) -> impl Iterator<Item = &PathBuf> {
        self.imported().filter(|_| self.links_objects())
    }

    fn imported(&self) -> impl Iterator<Item = &PathBuf> {
        self.imports.iter().flat_map(|import| &import.candidates)
    }
}

/// The start of a source file in memory, as text.
pub fn text_of(bytes: &[u8]) -> String {
    text::decode(&bytes[..bytes.len().min(MOST_BYTES)])
}

/// The files at which a program of several may start.
#[derive(Debug, Default)]
pub struct EntryPoints<'a> {
    /// Nothing tells these apart. It is empty only where there is no source.
    pub likely: Vec<&'a CodeFile>,
    /// These could be run too, but are tests, serve another file, or lack a name that one of those has.
    pub possible: Vec<&'a CodeFile>,
}

impl<'a> EntryPoints<'a> {
    /// `is_given` says that a file is a starter file as it was handed out, and `is_named` that it has a name
    /// which an entry point is meant to have.
    pub fn of(
        units: &'a [CodeFile],
        languages: &Languages,
        is_given: impl Fn(&CodeFile) -> bool,
        is_named: impl Fn(&CodeFile) -> bool,
    ) -> Self {
        let sources = || units.iter().filter(|unit| unit.language.is_some());
        let mut own: Vec<&CodeFile> =
            sources().filter(|it| !is_untouched(it, units, languages, &is_given)).collect();
        if own.is_empty() {
            own.extend(sources());
        }
        let (tests, others): (Vec<&CodeFile>, Vec<&CodeFile>) =
            own.iter().partition(|it| it.is_test() && !is_named(it));
        let is_free = |unit: &CodeFile| !others.iter().any(|user| user.uses(&unit.path, languages));
        let runs = |unit: &CodeFile| unit.starts || unit.is_script() && unit.talks() && is_free(unit);
        let rank = |unit: &CodeFile, is_test: bool| match (is_test, unit.starts) {
            _ if is_named(unit) && (unit.starts || unit.is_script() && is_free(unit)) => 0,
            (false, true) if is_free(unit) => 1 + u8::from(is_given(unit)),
            (false, true) => 3,
            (false, false) if runs(unit) => 4,
            (true, true) => 5,
            (false, false) => 6 + u8::from(!is_free(unit)),
            (true, false) => 8,
        };
        let ranked = others
            .iter()
            .map(|it| (rank(it, false), *it))
            .chain(tests.iter().map(|it| (rank(it, true), *it)));
        let mut ranked: Vec<(u8, &CodeFile)> = ranked.collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        let (likely, rest) = ranked.split_at(ranked.partition_point(|(rank, _)| *rank == ranked[0].0));
        Self {
            likely: likely.iter().map(|(_, unit)| *unit).collect(),
            possible: rest.iter().map(|(_, unit)| *unit).filter(|unit| runs(unit)).collect(),
        }
    }
}

/// Whether nobody has written anything in `unit`, or in a file that is built with it.
pub fn is_untouched(
    unit: &CodeFile,
    units: &[CodeFile],
    languages: &Languages,
    is_given: impl Fn(&CodeFile) -> bool,
) -> bool {
    let is_linked = |it: &&CodeFile| unit.starts && unit.links_objects() && it.links_objects() && !it.starts;
    let parts = || unit.with_needed(units, languages).into_iter().chain(units.iter().filter(is_linked));
    unit.is_blank() || is_given(unit) && parts().all(|part| part.is_blank() || is_given(part))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_test_a_helper_or_an_untouched_file_is_never_preferred() {
        const GIVEN: &str = "import lib\nprint(lib.f())";
        let (add, c) = ("def add(): pass\nif __name__ == '__main__': add()", "int main() {}");
        let java = |name: &str, more: &str| format!("class {name} {{ static void main() {{ {more} }} }}");
        let table: [(&[(&str, &str)], &str); 12] = [
            (&[("add.py", add), ("test_add.py", "import add\nprint(1)")], "add.py | test_add.py"),
            (&[("add.py", add), ("check.py", "import unittest, add\nprint(1)")], "add.py | check.py"),
            (&[("add.py", add), ("demo.py", "import add\nprint(1)")], "demo.py | add.py"),
            (&[("add.py", "try:\n  print(1)"), ("tests.py", "print(1)")], "add.py | tests.py"),
            (&[("add.py", "def add(): pass"), ("test.py", "import add\nprint(1)")], "test.py | "),
            (&[("a.py", "# your code here"), ("b.py", "x = 1")], "b.py | "),
            (&[("a.py", GIVEN), ("b.py", "print(1)"), ("lib.py", "")], "b.py | "),
            (&[("a.py", GIVEN), ("lib.py", add)], "a.py | lib.py"),
            (&[("a.py", GIVEN)], "a.py | "),
            (&[("contest.c", c), ("latest.c", c), ("test1.c", c)], "contest.c latest.c | test1.c"),
            (
                &[("A.java", &java("A", "")), ("ATest.java", &java("ATest", "A.main();"))],
                "A.java | ATest.java",
            ),
            (&[("a.py", "print(1)"), ("named.py", "x = 1")], "named.py | a.py"),
        ];
        let languages = Languages::built_in();
        for (files, wanted) in table {
            let read =
                |(name, text): &(&str, &str)| CodeFile::of(Path::new(name), text.as_bytes(), &languages);
            let units: Vec<CodeFile> = files.iter().filter_map(read).collect();
            let found =
                EntryPoints::of(&units, &languages, |it| it.code == GIVEN, |it| stem(&it.path) == "named");
            let names = |units: &[&CodeFile]| {
                units.iter().map(|it| file_name(&it.path).into()).collect::<Vec<String>>().join(" ")
            };
            assert_eq!(format!("{} | {}", names(&found.likely), names(&found.possible)), wanted);
        }
    }
}
