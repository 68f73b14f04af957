//! One file from a Python program and its modules. Each module stays one, with names of its own.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::imports::imports;
use crate::diagnostic::Result;
use crate::language::bundle::{BundleParts, Bundler};
use crate::language::flags::config_path;
use crate::sys::RealPath;

pub const BUNDLER: Bundler = Bundler { join, comment: "#" };

/// `MODULES` is filled in. It goes before the finder of files, as the program's own folder does.
const LOADER: &str = r#"def _bundle():
    import sys
    from importlib.machinery import ModuleSpec, PathFinder

    modules = {
MODULES    }

    class Finder:
        def find_spec(self, name, path=None, target=None):
            return ModuleSpec(name, self, is_package=modules[name][0]) if name in modules else None

        def create_module(self, spec):
            return None

        def exec_module(self, module):
            is_package, source = modules[module.__name__]
            module.__file__ = module.__name__.replace(".", "/") + ("/__init__.py" if is_package else ".py")
            exec(compile(source, module.__file__, "exec", dont_inherit=True), vars(module))

    sys.meta_path.insert(sys.meta_path.index(PathFinder), Finder())


_bundle()
del _bundle
"#;

/// How far above a file a folder may lie that it adds to `sys.path`.
const MOST_UP: usize = 4;

fn join(parts: &mut BundleParts) -> Result<String> {
    let entry = parts.entry.clone();
    let main = parts.read(&entry, 0)?;
    let mut roots =
        Vec::from_iter(entry.parent().map(Path::to_owned).into_iter().chain(parts.folders.clone()));
    // By name: whether it is a package, and its text.
    let mut modules: BTreeMap<String, (bool, String)> = BTreeMap::new();
    let mut pending = vec![(entry, main.clone(), PathBuf::new())];
    while let Some((file, text, package)) = pending.pop() {
        roots.extend(added_folders(&file, &text));
        for import in imports(&file, &text) {
            // A relative import cannot be told from the others here, so a package's own modules are tried too.
            let folders = [Path::new("")].into_iter().chain(Some(&*package).filter(|it| *it != ""));
            for wanted in folders.filter_map(|folder| within(folder, import.candidates[0].parent()?)) {
                let names = [wanted.join("__init__.py"), wanted.with_extension("py")];
                let found = roots
                    .iter()
                    .find_map(|root| names.iter().find(|it| root.join(it).is_file()).zip(Some(root)));
                let Some((name, root)) =
                    found.filter(|_| modules.get(&dotted(&wanted)).is_none_or(|it| it.1.is_empty()))
                else {
                    continue;
                };
                let path = root.join(name).real_path().unwrap_or_else(|_| root.join(name));
                let text = parts.read(&path, 0)?;
                // A folder with no `__init__.py` is a package too.
                for above in wanted.ancestors().skip(1).filter(|it| *it != "") {
                    modules.entry(dotted(above)).or_insert((true, String::new()));
                }
                modules.insert(dotted(&wanted), (*name == names[0], text.clone()));
                pending.push((path, text, name.parent().unwrap_or(name).into()));
            }
        }
    }
    if modules.is_empty() {
        return Ok(main);
    }
    let entry = |(name, (is_package, text)): (&String, &(bool, String))| {
        let text = text.replace('\\', "\\\\").replace("'''", "\\'\\'\\'");
        format!("        {name:?}: ({}, '''{text}'''),\n", if *is_package { "True" } else { "False" })
    };
    let (head, rest) = main.split_at(head_length(&main));
    Ok(format!("{head}{}{rest}", LOADER.replace("MODULES", &String::from_iter(modules.iter().map(entry)))))
}

fn dotted(path: &Path) -> String {
    Vec::from_iter(path.iter().map(|part| part.to_string_lossy())).join(".")
}

/// `relative` from `folder`, unless it leads out of the top.
fn within(folder: &Path, relative: &Path) -> Option<PathBuf> {
    let mut path = folder.to_owned();
    for part in relative {
        if part != ".." {
            path.push(part);
        } else if !path.pop() {
            return None;
        }
    }
    Some(path).filter(|path| *path != Path::new(""))
}

/// The folders that a line with `sys.path` may add: each that its texts spell, from the file's folder or one above.
fn added_folders(file: &Path, text: &str) -> Vec<PathBuf> {
    let lines = text.lines().filter(|line| line.contains("sys.path") && !line.trim_start().starts_with('#'));
    let of_line = |line: &str| {
        let spelled =
            PathBuf::from_iter(line.split(['"', '\'']).skip(1).step_by(2)).to_string_lossy().into_owned();
        let bases = file.ancestors().skip(1).take(if line.contains("__file__") { MOST_UP } else { 1 });
        let home = std::env::home_dir().filter(|_| line.contains("home()"));
        Vec::from_iter(home.as_deref().into_iter().chain(bases).map(|base| config_path(&spelled, base)))
    };
    lines.flat_map(of_line).collect()
}

/// What must stay first: a `#!` line, and all up to the last import from `__future__`.
fn head_length(text: &str) -> usize {
    let line_end = |from: usize| text[from..].find('\n').map_or(text.len(), |end| from + end + 1);
    let starts = text.match_indices("from __future__ ").map(|it| it.0);
    match starts.filter(|at| *at == 0 || text[..*at].ends_with('\n')).last() {
        Some(at) if text[at..line_end(at)].contains('(') => line_end(at + text[at..].find(')').unwrap_or(0)),
        Some(at) => line_end(at),
        None if text.starts_with("#!") => line_end(0),
        None => 0,
    }
}
