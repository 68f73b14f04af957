//! A program that is being edited, and the plain builds that check what its shared builds say.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use super::profile::BuildProfile;
use crate::diagnostic::Result;
use crate::edits::{Edit, EditRules};
use crate::judge::{CopyKind, EditableProgram, FastPath, FastPaths, Judge, LoadedCase, RunMode, Worker};
use crate::language::{Source, Traits};
use crate::toolchain::{Build, Program};
use crate::verdict::Verdict;

pub struct SubjectProgram<'a> {
    pub judge: &'a Judge,
    pub rules: &'static EditRules,
    pub traits: &'static Traits,
    /// The file that is edited, as shown.
    pub file: String,
    pub text: String,
    /// No build goes on past this.
    pub deadline: Instant,
    pub program: Arc<EditableProgram>,
    /// How many edits a shared build has failed.
    rejections: AtomicU64,
}

impl<'a> SubjectProgram<'a> {
    pub fn open(judge: &'a Judge, original: &Program, deadline: Instant) -> Result<Self> {
        let program = Arc::new(EditableProgram::open(judge, original)?);
        Ok(Self {
            judge,
            rules: program.rules,
            traits: program.traits,
            file: program.files[0].name.clone(),
            text: program.files[0].text.clone(),
            deadline,
            program,
            rejections: AtomicU64::new(0),
        })
    }

    /// The same program, with `text` in place of its own.
    pub fn with_text(&self, text: String) -> Result<Self> {
        let (file, program) = (self.file.clone(), self.program.clone());
        Ok(Self { file, text, program, rejections: AtomicU64::new(0), ..*self })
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
        self.program.build(self.judge, worker, &[(0, text.into())], CopyKind::Throwaway, flags, self.deadline)
    }
}
