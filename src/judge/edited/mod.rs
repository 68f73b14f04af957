//! Building a program with the texts of some of its own files replaced. The user's files are only read.

mod copy;
mod listing;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Instant;

use self::copy::CopyFolder;
pub use self::listing::SkippedFile;
use self::listing::{EditableFile, Listing};
use super::confinement::Confinement;
use super::judging::Judge;
use super::worker::Worker;
use crate::diagnostic::{Diagnostic, Result};
use crate::edits::EditRules;
use crate::exec::Grant;
use crate::files;
use crate::language::{Form, Frame, Linkage, Source, Traits, built_in};
use crate::toolchain::{Build, Experiment, Options, Program};
use crate::units::Bytes;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CopyKind {
    /// It may do anything, so it runs in the sandbox where there is one. Its build goes with its `Program`.
    Throwaway,
    /// It does what the original does, and is confined only as that is. Its build is cached.
    Kept,
}

pub struct EditableProgram {
    pub original: Program,
    pub rules: &'static EditRules,
    pub traits: &'static Traits,
    /// The entry first. Some may be files that the program turns out not to use.
    pub files: Vec<EditableFile>,
    /// Those of its source files that are not among `files`.
    pub skipped: Vec<SkippedFile>,
    /// The other files that a copy needs.
    carried: Vec<(PathBuf, Vec<u8>)>,
    /// Where its headers or modules are searched for, or the folders of its Cargo packages.
    folders: Vec<PathBuf>,
    sandbox: OnceLock<Option<Grant>>,
}

impl EditableProgram {
    pub fn open(judge: &Judge, original: &Program) -> Result<Self> {
        let source = original.source();
        let traits = source.traits();
        let Some(rules) = traits.edits.filter(|_| source.is_editable()) else {
            let mut names: Vec<&str> = built_in().filter_map(|traits| Some(traits.edits?.language)).collect();
            names.dedup();
            let last = names.pop().unwrap_or_default();
            let help = format!("edits are made to source files in {} and {last}", names.join(", "));
            return Err(Diagnostic::new(format!("{} cannot be edited", source.name)).help(help));
        };
        let Listing { files, skipped, carried, folders } = listing::list(judge, original)?;
        let (original, sandbox) = (original.clone(), OnceLock::new());
        Ok(Self { original, rules, traits, files, skipped, carried, folders, sandbox })
    }

    /// Builds a copy in which each file of `replaced`, given by its index, has that text. `flags` are added to the
    /// compiler's, and the build is stopped at `deadline`.
    pub fn build(
        &self,
        judge: &Judge,
        worker: &mut Worker,
        replaced: &[(usize, String)],
        kind: CopyKind,
        flags: Vec<String>,
        deadline: Instant,
    ) -> Result<Build> {
        let own = self.files.iter().enumerate().map(|(index, file)| {
            let text = replaced.iter().find(|it| it.0 == index).map(|it| it.1.as_bytes());
            (file.path.as_path(), text.unwrap_or(&file.bytes))
        });
        let carried = self.carried.iter().map(|(path, bytes)| (path.as_path(), bytes.as_slice()));
        let contents: Vec<(&Path, &[u8])> = own.chain(carried).collect();
        let (cache, source) = (judge.toolchain.cache(), self.original.source());
        let is_cargo = source.form == Form::Cargo;
        let copy = match kind {
            _ if is_cargo => {
                CopyFolder::for_cargo(cache, &source.path, (kind as u64, &flags), &self.folders)?
            }
            CopyKind::Kept => CopyFolder::named_for(cache, &contents)?,
            CopyKind::Throwaway => CopyFolder::temporary()?,
        };
        copy.write(&contents)?;
        let mut options = experiment(&self.original, flags, deadline);
        (options.is_copy, options.builds_in_place) = (true, is_cargo && options.grant.is_none());
        options.throwaway = kind == CopyKind::Throwaway;
        if options.throwaway {
            options.grant = self.sandbox.get_or_init(|| self.sandbox(judge)).clone();
        }
        options.grant.iter_mut().for_each(|grant| grant.read.push(copy.root().to_owned()));
        let build = judge.build_with(worker, &self.source_in(&copy), &options)?;
        Ok(build.map(|program| self.like_original(judge, program, copy)))
    }

    /// Which of its files `frame` is in, whether it is of the original or of a copy.
    pub fn file_of(&self, frame: &Frame) -> Option<&EditableFile> {
        let fitting = self.files.iter().rev().filter_map(|file| Some((frame.fit(&file.path)?, file)));
        fitting.max_by_key(|it| it.0).map(|it| it.1)
    }

    /// The original's grant, or else one of all that it is made from.
    fn sandbox(&self, judge: &Judge) -> Option<Grant> {
        let warn = |error: &Diagnostic| {
            let warning = format!("edited programs run under the limits alone, since {}", error.message);
            judge.events.warn(Diagnostic::new(warning));
        };
        let is_wanted = judge.confiner.confinement != Confinement::None;
        let mut grant = grant_of(&self.original)
            .or_else(|| is_wanted.then(|| judge.sandbox([]).inspect_err(warn).ok()).flatten())?;
        grant.read.extend(judge.problem.languages.files_of(self.original.source(), &judge.problem.root));
        Some(grant)
    }

    fn source_in(&self, copy: &CopyFolder) -> Source {
        let original = self.original.source();
        let mut source = Source { path: copy.of(&original.path), ..original.clone() };
        let Form::Code { entry, others, .. } = &mut source.form else { return source };
        let is_copied = |path: &PathBuf| copy.of(path).exists();
        match self.traits.syntax.linkage {
            Linkage::Objects => {
                // What was not copied is still found where it lies.
                let copies = self.folders.iter().filter(|it| is_copied(it)).map(|it| copy.of(it));
                let home = entry.parent().map(Path::to_owned);
                source.include = copies.chain(home).chain(source.include).collect();
            }
            // A replaced text may use a class that has no file of its name.
            Linkage::Classes => {
                let found = self.files[1..].iter().map(|file| file.path.clone());
                others.extend(found.filter(|path| !others.contains(path)).collect::<Vec<_>>());
            }
            _ => {}
        }
        for path in others.iter_mut().chain([entry]).filter(|path| is_copied(path)) {
            *path = copy.of(path);
        }
        source
    }

    /// `program`, with what the original finds around it as it runs.
    fn like_original(&self, judge: &Judge, mut program: Program, copy: CopyFolder) -> Program {
        let mut data = self.original.data().clone();
        if let Some(folder) = judge.assembly_of(&self.original) {
            let inside = files::all_files(folder).unwrap_or_default().into_iter();
            data.extend(inside.map(|path| (files::shown(folder, &path).into(), path)));
        }
        if let Some(variable) = self.traits.runtime.module_path.filter(|_| !self.folders.is_empty()) {
            let folders = self.folders.iter().flat_map(|folder| [copy.of(folder), folder.clone()]);
            let list = std::env::join_paths(folders).unwrap_or_default();
            program = program.with_variable(variable, &list.to_string_lossy());
        }
        program.with_data(data).marked_edited(copy.into_temporary())
    }
}

/// For a build of `original`, or of an edit of it, that is confined as it is, is not kept and ends by `deadline`.
pub fn experiment(original: &Program, flags: Vec<String>, deadline: Instant) -> Options {
    let experiment = Experiment { dialect: original.dialect(), deadline };
    Options {
        flags,
        throwaway: true,
        experiment: Some(experiment),
        grant: grant_of(original),
        ..Options::default()
    }
}

/// What `program` is confined to, if it is.
fn grant_of(program: &Program) -> Option<Grant> {
    program.command(Bytes(0), Bytes(0)).grant
}
