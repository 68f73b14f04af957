//! A program that is being edited, and the plain builds that check what its shared builds say.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::time::Instant;

use tempfile::TempDir;

use super::profile::BuildProfile;
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::edits::{Edit, EditRules};
use crate::exec::Grant;
use crate::judge::{Confinement, FastPath, FastPaths, Judge, LoadedCase, RunMode, Worker};
use crate::language::{Form, Linkage, Source, Traits, built_in};
use crate::text;
use crate::toolchain::{Build, Experiment, Options, Program};
use crate::units::Bytes;
use crate::verdict::Verdict;

const LARGEST_SOURCE: Bytes = Bytes::mib(16);

pub struct SubjectProgram<'a> {
    pub judge: &'a Judge,
    pub rules: &'static EditRules,
    pub traits: &'static Traits,
    /// The file that is edited, as shown.
    pub file: String,
    pub text: String,
    /// No build goes on past this.
    pub deadline: Instant,
    original: Program,
    pub(super) entry: PathBuf,
    /// What the entry needs beside it, by the path from there.
    modules: Vec<PathBuf>,
    grant: Option<Grant>,
    scratch: TempDir,
    copies: AtomicUsize,
    /// How many edits a shared build has failed.
    rejections: AtomicU64,
}

impl<'a> SubjectProgram<'a> {
    pub fn open(judge: &'a Judge, original: &Program, deadline: Instant) -> Result<Self> {
        let source = original.source();
        let traits = source.traits();
        let (Form::Code { entry, .. }, Some(rules)) = (&source.form, traits.edits) else {
            let mut names: Vec<&str> = built_in().filter_map(|traits| Some(traits.edits?.language)).collect();
            names.dedup();
            let last = names.pop().unwrap_or_default();
            let help = format!("edits are made to source files in {} and {last}", names.join(", "));
            return Err(Diagnostic::new(format!("{} cannot be edited", source.name)).help(help));
        };
        let text = text::read(entry, LARGEST_SOURCE)?;
        let warn = |error: &Diagnostic| {
            let warning =
                format!("edited programs run under the limits but in no sandbox: {}", error.message);
            judge.events.warn(Diagnostic::new(warning));
        };
        let is_wanted = judge.confiner.confinement != Confinement::None;
        let mut grant = grant_of(original)
            .or_else(|| is_wanted.then(|| judge.sandbox([]).inspect_err(warn).ok()).flatten());
        let mut needed = judge.problem.languages.files_of(source, &judge.problem.root);
        needed.retain(|file| file != entry);
        grant.iter_mut().for_each(|grant| grant.read.extend(needed.iter().cloned()));
        // Headers are found through the include path, and modules only beside the copy.
        let mut modules = Vec::new();
        if traits.syntax.linkage != Linkage::Objects {
            let alone = Source { path: entry.clone(), ..source.clone() };
            let files = judge.problem.languages.files_of(&alone, &judge.problem.root);
            let home = entry.parent().unwrap_or(entry);
            let beside =
                files.iter().filter(|file| *file != entry).filter_map(|file| file.strip_prefix(home).ok());
            modules.extend(beside.map(Path::to_owned));
        }
        Ok(Self {
            judge,
            rules,
            file: source.name_of(entry),
            modules,
            traits,
            text,
            deadline,
            original: original.clone(),
            entry: entry.to_owned(),
            grant,
            scratch: tempfile::tempdir().to("make a folder for edited programs")?,
            copies: AtomicUsize::new(0),
            rejections: AtomicU64::new(0),
        })
    }

    /// The same program, with `text` in place of its own.
    pub fn with_text(&self, text: String) -> Result<Self> {
        Ok(Self {
            file: self.file.clone(),
            text,
            original: self.original.clone(),
            entry: self.entry.clone(),
            modules: self.modules.clone(),
            grant: self.grant.clone(),
            scratch: tempfile::tempdir().to("make a folder for edited programs")?,
            copies: AtomicUsize::new(0),
            rejections: AtomicU64::new(0),
            ..*self
        })
    }

    pub fn source(&self) -> &Source {
        self.original.source()
    }

    pub fn is_late(&self) -> bool {
        Instant::now() >= self.deadline || self.judge.interrupt.is_set()
    }

    /// Whether edits may still share builds.
    pub fn shares_builds(&self) -> bool {
        self.judge.fast_paths.is_on(FastPath::Schemata, &self.original)
    }

    pub fn stop_sharing_builds(&self) {
        self.judge.fast_paths.turn_off(FastPath::Schemata, &self.original);
    }

    /// Builds the program with `edit` and nothing else changed, unless that does not compile.
    pub fn build_alone(
        &self,
        worker: &mut Worker,
        edit: &Edit,
        profile: BuildProfile,
    ) -> Result<Option<Program>> {
        let built = self.build(worker, &edit.apply(&self.text), profile.flags(self.traits))?.ok();
        Ok(built.map(|built| profile.ready(built)))
    }

    /// Told that a shared build gave `edit` this `verdict` on `case`, tries a sample of such edits on builds of their
    /// own. If one passes there, edits share no more builds, and all that those have failed is in doubt.
    pub fn cross_check(
        &self,
        worker: &mut Worker,
        edit: &Edit,
        profile: BuildProfile,
        (case, verdict): (&LoadedCase, Verdict),
    ) -> Result<()> {
        // Two builds differ in speed by design.
        if verdict == Verdict::Tle
            || !self.shares_builds()
            || !FastPaths::is_sampled(FastPath::Schemata, 0, self.rejections.fetch_add(1, Ordering::Relaxed))
        {
            return Ok(());
        }
        // What only the checks make fail would pass without them.
        let profile = if profile == BuildProfile::Checked { profile } else { BuildProfile::Usual };
        if let Some(alone) = self.build_alone(worker, edit, profile)?
            && self.judge.judge(worker, &alone, case, RunMode::Brief)?.judged()?.verdict == Verdict::Ac
        {
            self.stop_sharing_builds();
        }
        Ok(())
    }

    /// Builds the program with `text` in place of its own.
    pub fn build(&self, worker: &mut Worker, text: &str, flags: Vec<String>) -> Result<Build> {
        let folder = self.scratch.path().join(self.copies.fetch_add(1, Ordering::Relaxed).to_string());
        let home = self.entry.parent().unwrap_or(&self.entry);
        let copy = folder.join(self.entry.file_name().unwrap_or_default());
        fs::create_dir(&folder).and_then(|()| fs::write(&copy, text)).to_path("write", &copy)?;
        for module in &self.modules {
            let target = folder.join(module);
            let made = fs::create_dir_all(target.parent().unwrap_or(&folder));
            made.and_then(|()| fs::copy(home.join(module), &target)).to_path("copy", &home.join(module))?;
        }
        let mut source = Source { path: copy.clone(), ..self.original.source().clone() };
        if let Form::Code { entry, .. } = &mut source.form {
            *entry = copy;
        }
        if self.traits.syntax.linkage == Linkage::Objects {
            source.include.insert(0, home.to_owned());
        }
        let mut grant = self.grant.clone();
        grant.iter_mut().for_each(|grant| grant.read.push(folder.clone()));
        let options = Options { grant, ..experiment(&self.original, flags, self.deadline) };
        Ok(self.judge.build_with(worker, &source, &options)?.map(|program| program.marked_edited()))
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
