//! The files that a program depends on, found from its text without building it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::registry::Languages;
use super::scan::{Import, Lookup, read_code};
use super::source::{Form, Source};
use super::traits::{Linkage, Traits};
use super::{template, unknown};
use crate::sys::RealPath;

/// Each is a list of folders with headers.
pub const HEADER_PATHS: [&str; 3] = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"];

/// The folders that a command and the environment add to the search for headers.
pub fn header_folders(words: &[String], base: &Path) -> Vec<PathBuf> {
    let flags = ["-I", "-isystem", "-iquote", "-idirafter"];
    let named = words.iter().enumerate().filter_map(|(index, word)| {
        let rest = flags.iter().find_map(|flag| word.strip_prefix(flag))?;
        Some(base.join(if rest.is_empty() { words.get(index + 1)? } else { rest }))
    });
    let variables = HEADER_PATHS.iter().filter_map(std::env::var_os);
    named.chain(variables.flat_map(|list| std::env::split_paths(&list).collect::<Vec<_>>())).collect()
}

/// The names of the headers that the file at `path` includes, whatever its language is called.
pub fn included_headers(path: &Path) -> Vec<PathBuf> {
    let with_headers = unknown::built_in().find(|traits| traits.syntax.linkage == Linkage::Objects);
    let imports = with_headers.map(|traits| (traits.syntax.imports)(path, &read_code(path)));
    imports.into_iter().flatten().flat_map(|import| import.candidates).collect()
}

/// The modules that every run of the script at `entry` loads, and all the places where one was looked for.
pub fn loaded_modules(entry: &Path, traits: &Traits) -> (Vec<PathBuf>, Vec<PathBuf>) {
    let mut places = Vec::new();
    let mut modules = closure([entry.to_owned()], |file| {
        let find = |import: Import| {
            let folder = match import.lookup {
                Lookup::Beside => file.parent()?,
                Lookup::AtEntry => entry.parent()?,
                Lookup::Anywhere | Lookup::Library => return None,
            };
            let tried =
                import.candidates.iter().map(|name| folder.join(name)).filter(|place| !place.is_dir());
            tried.inspect(|place| places.push(place.clone())).find(|place| place.is_file())
        };
        (traits.syntax.imports)(file, &traits.syntax.code(&read_code(file)))
            .into_iter()
            .filter_map(find)
            .collect()
    });
    modules.retain(|module| module != entry);
    (modules, places)
}

impl Languages {
    /// All of the user's that `source` is made from, sorted: its own file or folder, and each file outside that
    /// which it includes or imports, however indirectly. It errs towards too many. `root` is the problem folder.
    pub fn files_of(&self, source: &Source, root: &Path) -> Vec<PathBuf> {
        let mut folders = self.include_folders(source, root);
        let own: Vec<PathBuf> = match &source.form {
            Form::Code { entry, others, .. } => {
                folders.extend(entry.parent().map(Path::to_owned));
                [entry].into_iter().chain(others).cloned().collect()
            }
            Form::Executable => Vec::new(),
            Form::Cargo | Form::Make => {
                let inside = walkdir::WalkDir::new(&source.path).into_iter().flatten();
                inside.map(|it| it.into_path()).filter(|file| self.traits_of_file(file).is_some()).collect()
            }
        };
        let mut files = self.files_reached(source, own, &folders);
        files.retain(|file| !file.starts_with(&source.path));
        files.push(source.path.clone());
        files.sort();
        files
    }

    /// The folders that the commands, the environment and `source` itself add to the search for its files, in order.
    pub fn include_folders(&self, source: &Source, root: &Path) -> Vec<PathBuf> {
        let language = self.named(source.language()).map(|it| it.clone().with_flags(root, false));
        let words = language.iter().flat_map(|language| &language.compile);
        let words: Vec<String> = words.flat_map(|command| template::words(command)).collect();
        let mut folders = header_folders(&words, root);
        folders.extend(source.include.iter().chain(Some(&source.path).filter(|it| it.is_dir())).cloned());
        folders
    }

    /// These `first` files of `source`, and all that they include or import, from beside them or from `folders`.
    pub fn files_reached(&self, source: &Source, first: Vec<PathBuf>, folders: &[PathBuf]) -> Vec<PathBuf> {
        closure(first, |file| {
            let known = [self.traits_of_file(file), Some(source.traits())];
            let known = known.into_iter().flatten().find(|traits| traits.is_known());
            let readers = known.map_or_else(|| unknown::built_in().collect(), |traits| vec![traits]);
            let code = read_code(file);
            let imports = readers.iter().flat_map(|traits| (traits.syntax.imports)(file, &code));
            let names: BTreeSet<PathBuf> = imports.flat_map(|import| import.candidates).collect();
            let searched: BTreeSet<&Path> =
                folders.iter().map(PathBuf::as_path).chain(file.parent()).collect();
            let places = searched.iter().flat_map(|folder| names.iter().map(|name| folder.join(name)));
            places.chain(known.into_iter().flat_map(|traits| traits.settings_for(file))).collect()
        })
    }
}

impl Traits {
    /// The places of the files that change how `file` is read, as far up as the first that there is.
    pub fn settings_for(&self, file: &Path) -> Vec<PathBuf> {
        let mut places = Vec::new();
        for name in self.compiler.settings {
            let above = file.ancestors().skip(1).map(|folder| folder.join(name));
            above.inspect(|place| places.push(place.clone())).find(|place| place.is_file());
        }
        places
    }
}

/// The files among `first`, and those that `needs` leads to from them, each once.
fn closure(
    first: impl IntoIterator<Item = PathBuf>,
    mut needs: impl FnMut(&Path) -> Vec<PathBuf>,
) -> Vec<PathBuf> {
    let (mut pending, mut files, mut seen) = (Vec::from_iter(first), Vec::new(), BTreeSet::new());
    while let Some(file) = pending.pop() {
        let real_folder = file.parent().filter(|_| file.is_file()).and_then(|it| it.real_path().ok());
        let Some(real) = real_folder.zip(file.file_name()).map(|(folder, name)| folder.join(name)) else {
            continue;
        };
        if seen.insert(real.clone()) {
            // A link keeps its name, since what it imports is looked for beside that.
            let file = if file.iter().any(|part| part == "..") { real } else { file.components().collect() };
            pending.extend(needs(&file));
            files.push(file);
        }
    }
    files
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::LanguageChange;

    /// Asserts that the first of `files` depends on just those whose names do not have `unused` in them.
    #[track_caller]
    fn assert_depends(languages: &Languages, files: &[(&str, &str)]) {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().real_path().unwrap();
        for (name, text) in files {
            std::fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
            std::fs::write(root.join(name), text).unwrap();
        }
        let path = root.join(files[0].0);
        let language = languages.of_file(&path).unwrap().name.clone();
        let form = Form::Code { language, entry: path.clone(), others: Vec::new() };
        let source = Source { name: String::new(), path, form, include: vec![root.join("given")] };
        let used = files.iter().filter(|(name, _)| !name.to_lowercase().contains("unused"));
        let expected: BTreeSet<PathBuf> = used.map(|(name, _)| root.join(name)).collect();
        assert_eq!(languages.files_of(&source, &root), Vec::from_iter(expected));
    }

    #[test]
    fn headers_are_followed_through_subfolders_include_paths_and_circles() {
        let mut languages = Languages::built_in();
        let compile = Some("g++ -I flagged {source} -o {binary}".into());
        languages.change("cpp", LanguageChange { compile, ..LanguageChange::default() }).unwrap();
        let files = [
            ("s/a.cpp", "\u{feff}#include \"lib/b.h\"\r\n # include<c.h>\n#include <vector>\n"),
            ("s/lib/b.h", "#include \"../../far/d.inc\"\n#include \"../lib/b.h\""),
            ("far/d.inc", "#include <e.hpp>"),
            ("given/c.h", ""),
            ("flagged/e.hpp", ""),
            ("s/unused.h", ""),
        ];
        assert_depends(&languages, &files);
    }

    #[test]
    fn each_languages_modules_are_followed() {
        let programs: [&[(&str, &str)]; 4] = [
            &[
                ("a.py", "import os, p.q as z\nfrom r import (\n  s,\n)\nsys.path.append('lib'); import u"),
                ("p/__init__.py", ""),
                ("p/q.py", "from . import t"),
                ("p/t.py", ""),
                ("r/s.py", ""),
                ("lib/u.py", ""),
                ("p/unused.py", ""),
            ],
            &[
                ("a.rs", "mod b;\n#[path = \"x/y.rs\"] mod c;\nmod e { pub mod f; }"),
                ("b.rs", "pub mod d;"),
                ("b/d/mod.rs", "const T: &str = include_str!(\"t.txt\");"),
                ("b/d/t.txt", ""),
                ("x/y.rs", ""),
                ("e/f.rs", ""),
                ("unused.rs", ""),
            ],
            &[
                ("A.java", "import p.C; import q.*; class A { B b; D d; class Unused {} }"),
                ("B.java", ""),
                ("p/C.java", ""),
                ("q/D.java", ""),
                ("Unused.java", ""),
            ],
            &[
                (
                    "a.js",
                    "import {\n b\n} from './l/b.mjs';\nconst c = require(\"./c\"), u = require('unused');",
                ),
                ("l/b.mjs", "import '../d.js'"),
                ("c/index.js", ""),
                ("d.js", ""),
                ("package.json", "{}"),
                ("unused.js", ""),
            ],
        ];
        programs.iter().for_each(|files| assert_depends(&Languages::built_in(), files));
    }
}
