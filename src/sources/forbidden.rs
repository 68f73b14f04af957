//! `[submission] forbid`: where a solution's own files use a name that they may not.

use std::path::{Path, PathBuf};

use super::code_file::CodeFile;
use super::supplied::Supplied;
use crate::diagnostic::{Diagnostic, Result};
use crate::edits::syntax::{Tree, name_uses};
use crate::files::{self, stem};
use crate::language::{Form, Languages, Linkage, Source, mentions, read_code};
use crate::text;
use crate::units::Bytes;

const LARGEST: Bytes = Bytes::mib(16);
const MOST_USES: usize = 30;

#[derive(Debug, PartialEq)]
pub struct ForbiddenUse {
    pub file: PathBuf,
    pub line: usize,
    pub name: String,
    /// If not, it may be the program's own name.
    pub is_certain: bool,
}

impl Supplied {
    /// The first few, in the order of the files. An error says why it cannot be known.
    pub fn forbidden_uses(&self, source: &Source, languages: &Languages) -> Result<Vec<ForbiddenUse>> {
        if source.form == Form::Executable {
            return Err(Diagnostic::new("it is an executable"));
        }
        let paths = self.own_files(source, languages)?;
        let texts = paths.iter().map(|path| text::read(path, LARGEST)).collect::<Result<Vec<_>>>()?;
        // A file that does not spell a name cannot use it, whatever its language.
        let spelt = |text: &str| self.forbidden.iter().find(|name| mentions(text, name));
        if texts.iter().all(|text| spelt(text).is_none()) {
            return Ok(Vec::new());
        }
        let (mut trees, mut parsed) = (Vec::new(), Vec::new());
        for (path, text) in paths.iter().zip(&texts) {
            // A header may be of C or of C++.
            let is_header = languages.of_file(path).is_none() && source.traits().edits.is_some();
            let traits = languages.traits_of_file(path).filter(|_| !is_header).unwrap_or(source.traits());
            let tree =
                traits.edits.ok_or_else(|| Diagnostic::new("Blockhouse has no grammar for its language"));
            match (tree.and_then(|rules| Tree::parse_whole(&rules.grammar, text)), spelt(text)) {
                (Ok(tree), _) => {
                    trees.push(tree);
                    parsed.push(path);
                }
                (Err(error), Some(name)) => {
                    return Err(error.prefixed(&format!("{} spells `{name}`, and ", files::file_name(path))));
                }
                (Err(_), None) => {}
            }
        }
        let stems: Vec<String> = parsed.iter().map(|path| stem(path).to_string()).collect();
        let uses = name_uses(&trees, &Vec::from_iter(stems.iter().map(String::as_str)), &self.forbidden);
        let given: Vec<String> = self.starter.iter().map(|unit| read_code(&unit.path)).collect();
        // A line that was handed out is the teacher's, as often as it was there.
        let is_given = |file: usize, line: usize| {
            let lines = trees[file].source.lines().take(line);
            let own = lines.clone().last().unwrap_or_default();
            let is_same = |other: &&str| other.split_whitespace().eq(own.split_whitespace());
            given
                .iter()
                .any(|text| text.lines().filter(is_same).count() >= lines.clone().filter(is_same).count())
        };
        let own = uses.into_iter().filter(|it| !is_given(it.file, it.line)).take(MOST_USES);
        Ok(Vec::from_iter(own.map(|it| ForbiddenUse {
            file: parsed[it.file].clone(),
            line: it.line,
            name: it.name.into(),
            is_certain: it.is_certain,
        })))
    }

    /// The files that are a part of the program, and that its author wrote.
    fn own_files(&self, source: &Source, languages: &Languages) -> Result<Vec<PathBuf>> {
        let is_folder = source.path.is_dir();
        let inside = if is_folder { files::all_files(&source.path)? } else { Vec::new() };
        let is_built = |path: &Path| path.strip_prefix(&source.path).is_ok_and(|it| it.starts_with("target"));
        let units = CodeFile::read_all(&inside, languages);
        let mut folders = Vec::from_iter(is_folder.then(|| source.path.clone()));
        let first: Vec<PathBuf> = match &source.form {
            Form::Code { entry, others, .. } => {
                folders.extend(entry.parent().map(Path::to_owned));
                let start = units.iter().find(|unit| unit.path == *entry);
                let needed = start.map(|it| it.with_needed(&units, languages)).unwrap_or_default();
                let is_idle_test = |path: &Path| {
                    units.iter().any(|it| it.path == path && it.is_test())
                        && needed.iter().all(|it| it.path != path)
                };
                let linked = others.iter().filter(|path| !is_idle_test(path));
                let imported = inside.iter().filter(|path| self.imports(path));
                [entry].into_iter().chain(linked).chain(imported).cloned().collect()
            }
            _ if is_folder => units.iter().map(|unit| unit.path.clone()).filter(|it| !is_built(it)).collect(),
            _ => vec![source.path.clone()],
        };
        let mut paths = languages.files_reached(source, first, &folders);
        paths.retain(|path| {
            let is_code = languages.traits_of_file(path).is_some()
                || source.traits().syntax.linkage != Linkage::Scripts;
            is_code && !self.replaces(path) && (!is_folder || path.starts_with(&source.path))
        });
        paths.sort();
        Ok(paths)
    }
}
