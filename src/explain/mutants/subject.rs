//! A program that is being edited, and the plain builds that check what its shared builds say.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use super::profile::BuildProfile;
use crate::diagnostic::Result;
use crate::edits::syntax::Tree;
use crate::edits::{BETWEEN_FILES, Edit, EditRules, joined_files};
use crate::judge::{
    CopyKind, EditableProgram, FastPath, FastPaths, Judge, LoadedCase, RunMode, SkippedFile, Worker,
};
use crate::language::{Source, Traits};
use crate::toolchain::{Build, Program};
use crate::verdict::Verdict;

pub struct SubjectProgram<'a> {
    pub judge: &'a Judge,
    pub rules: &'static EditRules,
    pub traits: &'static Traits,
    /// All of its files, joined. Edits, traces and suspects count lines and bytes through the whole.
    pub text: String,
    /// For each file, whether it gets edits.
    pub(super) is_examined: Vec<bool>,
    /// The user's files that get none.
    pub unexamined: Vec<SkippedFile>,
    /// The functions that get none, each by its place among `functions`.
    pub uncalled: BTreeSet<usize>,
    /// No build goes on past this.
    pub deadline: Instant,
    pub program: Arc<EditableProgram>,
    /// How many edits a shared build has failed.
    rejections: AtomicU64,
}

impl<'a> SubjectProgram<'a> {
    pub fn open(judge: &'a Judge, original: &Program, deadline: Instant) -> Result<Self> {
        let program = Arc::new(EditableProgram::open(judge, original)?);
        let (mut unexamined, mut is_examined, mut refusal) = (program.skipped.clone(), Vec::new(), None);
        for file in &program.files {
            let error = Tree::parse(&program.rules.grammar, &file.text).err();
            is_examined.push(error.is_none() && !file.is_supplied);
            if let Some(error) = error {
                unexamined.push(SkippedFile { name: file.name.clone(), reason: error.message.clone() });
                refusal.get_or_insert(error);
            }
        }
        if let Some(error) = refusal.filter(|_| !is_examined.contains(&true)) {
            return Err(error);
        }
        // No compiler makes more of a NUL than of a space, and it would be taken for the end of a file.
        let texts: Vec<String> = program.files.iter().map(|file| file.text.replace("\n\0", "\n ")).collect();
        Ok(Self {
            judge,
            rules: program.rules,
            traits: program.traits,
            text: texts.join(BETWEEN_FILES),
            is_examined,
            unexamined,
            uncalled: BTreeSet::new(),
            deadline,
            program,
            rejections: AtomicU64::new(0),
        })
    }

    /// The same program, with `text` in place of its own.
    pub fn with_text(&self, text: String) -> Self {
        Self {
            text,
            is_examined: self.is_examined.clone(),
            unexamined: self.unexamined.clone(),
            uncalled: self.uncalled.clone(),
            program: self.program.clone(),
            rejections: AtomicU64::new(0),
            ..*self
        }
    }

    /// The file that a `line` of the text is in, as shown, and its number there.
    pub fn place(&self, line: usize) -> (&str, usize) {
        let files = self.program.files.iter().zip(joined_files(&self.text));
        let last = files.take_while(|(_, file)| file.lines_before < line).last();
        last.map_or((&self.program.files[0].name, line), |(own, file)| (&own.name, line - file.lines_before))
    }

    /// The reverse of `place`.
    pub fn line_of(&self, name: &str, line: usize) -> Option<usize> {
        let mut files = self.program.files.iter().zip(joined_files(&self.text));
        files.find(|(own, _)| own.name == name).map(|(_, file)| file.lines_before + line)
    }

    pub fn source(&self) -> &Source {
        self.program.original.source()
    }

    pub fn is_late(&self) -> bool {
        Instant::now() >= self.deadline || self.judge.interrupt.is_set()
    }

    /// Whether edits may still share builds.
    pub fn shares_builds(&self) -> bool {
        self.judge.fast_paths.is_on(FastPath::Schemata, &self.program.original)
    }

    pub fn stop_sharing_builds(&self) {
        self.judge.fast_paths.turn_off(FastPath::Schemata, &self.program.original);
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
        let files = joined_files(text).zip(&self.program.files).enumerate();
        let changed = files.filter(|(_, (new, old))| new.text != old.text);
        let replaced: Vec<(usize, String)> =
            changed.map(|(index, (new, _))| (index, new.text.into())).collect();
        self.program.build(self.judge, worker, &replaced, CopyKind::Throwaway, flags, self.deadline)
    }
}
