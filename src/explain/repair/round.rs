//! The patches of one text, tried in waves: those that are likeliest for what they cost come first.

use std::time::Duration;

use super::trial::{self, PatchEffect, PatchTrial};
use super::weights::weigh;
use crate::diagnostic::Result;
use crate::edits::{Edit, EditKind, Patch};
use crate::explain::checks::{self, Checked};
use crate::explain::coverage::{self, Likeness, SiteSurvey};
use crate::explain::finding::{PatchScore, Proof};
use crate::explain::mutants::{BuildProfile, EDITS_PER_BUILD, MutantBuild, SubjectProgram, build_together};
use crate::explain::runner::VariantRunner;
use crate::explain::sample::ScoringTests;
use crate::judge::Worker;
use crate::language::Linkage;
use crate::pool;
use crate::verdict::Verdict;

/// A patch that is less likely than this is tried only if it can share a build, or if builds are quick.
const WORTH_A_BUILD: f64 = 0.1;
const QUICK_BUILD: Duration = Duration::from_millis(300);
/// In a large program of several files, the first wave has only patches that are this likely.
const LIKELIEST: f64 = 0.85;
/// A C++ build that takes this long spends it on the headers' templates, and hardly any on each edit.
const TEMPLATE_BUILD: Duration = Duration::from_millis(600);
/// How many edits share such a build.
const EDITS_PER_TEMPLATE_BUILD: usize = 700;
/// About how long a wave takes, unless builds are slow.
const WAVE: Duration = Duration::from_millis(900);
/// How many patches that were slow get a second try, with more time.
const MOST_RETRIES: usize = 6;

struct PatchCandidate {
    patch: Patch,
    /// The patch as one edit.
    edit: Edit,
    is_shared: bool,
}

pub struct Round<'s, 'a> {
    pub subject: SubjectProgram<'s>,
    /// What made its text from the user's.
    pub base: Patch,
    pub sample: ScoringTests<'a>,
    pub survey: SiteSurvey<'a>,
    pub trials: Vec<PatchTrial>,
    /// The patches that could change how the witness's run ends.
    pub total: usize,
    /// First values for the sums that have none. A program without them passes only by luck.
    first_values: Vec<Edit>,
    pending: Vec<PatchCandidate>,
    retries: usize,
}

impl<'s, 'a> Round<'s, 'a> {
    pub fn open(
        subject: SubjectProgram<'s>,
        worker: &mut Worker,
        base: Patch,
        mut patches: Vec<Patch>,
        sample: ScoringTests<'a>,
        checked: &Checked,
    ) -> Result<Self> {
        let mut edits: Vec<Edit> = patches.iter().map(|patch| patch.joined(&subject.text)).collect();
        let mut survey = coverage::survey(&subject, worker, &mut edits, &sample)?;
        // A wrong answer that any build gives is seldom undefined behaviour, so then the checks are not waited for.
        let is_plain = survey.likeness == Likeness::Same && sample.witness().verdict == Verdict::Wa;
        let known = if is_plain { checked.get() } else { Some(checked.wait()) };
        let findings = checks::in_text(&subject, known.into_iter().flatten().flatten());
        match survey.likeness {
            Likeness::Same => {}
            // Undefined behaviour that a quick build happens to survive is made to fail by the checks.
            Likeness::Passes if findings.iter().any(|finding| finding.proof == Proof::Sanitizer) => {
                survey.runner.profile = BuildProfile::Checked;
                survey.runner.limit += Duration::from_millis(60);
                survey.run += Duration::from_millis(20);
            }
            _ => subject.stop_sharing_builds(),
        }
        weigh(&mut patches, &Vec::from_iter(&findings), sample.witness());
        let first_values = edits
            .iter()
            .zip(&patches)
            .filter(|it| it.0.kind == EditKind::Unset && it.1.edits().len() == 1)
            .map(|it| it.0.clone())
            .collect();
        let is_script = subject.traits.syntax.linkage == Linkage::Scripts;
        let candidate = |(patch, edit): (Patch, Edit)| {
            let is_shared = (edit.site.is_some() || is_script) && subject.shares_builds();
            let least = if survey.build < QUICK_BUILD { WORTH_A_BUILD / 4.0 } else { WORTH_A_BUILD };
            let is_worthwhile = is_shared || patch.likelihood >= least || patch.has(EditKind::Guard);
            (is_worthwhile && survey.coverage.reaches(&edit)).then_some(PatchCandidate {
                patch,
                edit,
                is_shared,
            })
        };
        let pending: Vec<PatchCandidate> = patches.into_iter().zip(edits).filter_map(candidate).collect();
        Ok(Self {
            subject,
            base,
            sample,
            survey,
            trials: Vec::new(),
            total: pending.len(),
            pending,
            first_values,
            retries: 0,
        })
    }

    /// `patch`, with the first values that the program lacks.
    pub fn completed(&self, patch: &Patch) -> Patch {
        let add = |patch: Patch, edit: &Edit| {
            Patch::new([patch.edits(), std::slice::from_ref(edit)].concat(), patch.likelihood)
                .unwrap_or(patch)
        };
        self.first_values.iter().fold(patch.clone(), add)
    }

    pub fn untried(&self) -> usize {
        self.pending.len()
    }

    /// That of the likeliest patch which is still to try.
    pub fn best_likelihood(&self) -> Option<f64> {
        self.pending.iter().map(|candidate| candidate.patch.likelihood).max_by(f64::total_cmp)
    }

    fn edits_per_build(&self) -> usize {
        let is_fixed_cost =
            self.subject.traits.syntax.linkage == Linkage::Objects && self.survey.build >= TEMPLATE_BUILD;
        if is_fixed_cost { EDITS_PER_TEMPLATE_BUILD } else { EDITS_PER_BUILD }
    }

    fn cost(&self, candidate: &PatchCandidate) -> Duration {
        let SiteSurvey { build, run, .. } = self.survey;
        // On average a patch gets a run and a half.
        run * 3 / 2 + if candidate.is_shared { 2 * build / self.edits_per_build() as u32 } else { build }
    }

    /// Tries the next patches. `suspicion` gives each line a weight of at most 1.
    pub fn wave(&mut self, workers: &mut [Worker], suspicion: impl Fn(usize) -> f64) -> Result<()> {
        let mut pending = std::mem::take(&mut self.pending);
        // A library has many patches that do not compile, and sorting those out must not hold up the likeliest.
        let is_likeliest =
            |it: &PatchCandidate| it.patch.likelihood >= LIKELIEST && !it.patch.has(EditKind::Variable);
        if !self.subject.uncalled.is_empty()
            && self.total == pending.len()
            && pending.iter().any(is_likeliest)
        {
            (pending, self.pending) = pending.into_iter().partition(is_likeliest);
        }
        pending.sort_by_cached_key(|candidate| {
            let worth =
                candidate.patch.likelihood * candidate.patch.lines().map(&suspicion).fold(0.0, f64::max);
            // So cheap a run is no reason to pass over a likely patch that needs a build.
            let cost = self.cost(candidate).max(self.survey.build / 12);
            (1e6 * cost.as_secs_f64() / worth) as u64
        });
        let (room, mut spent) = (WAVE.max(3 * self.survey.build) * workers.len() as u32, Duration::ZERO);
        let fits = |candidate: &&PatchCandidate| {
            let has_room = spent < room;
            spent += self.cost(candidate);
            has_room
        };
        self.pending.extend(pending.split_off(pending.iter().take_while(fits).count()));
        let (shared, apart): (Vec<_>, Vec<_>) =
            pending.into_iter().partition(|candidate| candidate.is_shared);
        let batches = shared
            .len()
            .div_ceil(self.edits_per_build())
            .next_multiple_of(if shared.len() > EDITS_PER_BUILD / 4 { workers.len() } else { 1 });
        let mut jobs: Vec<Vec<PatchCandidate>> = (0..batches).map(|_| Vec::new()).collect();
        shared.into_iter().enumerate().for_each(|(index, candidate)| jobs[index % batches].push(candidate));
        jobs.extend(apart.into_iter().map(|candidate| vec![candidate]));
        for result in pool::map(workers, jobs, |worker, job| self.try_together(worker, job)) {
            let (trials, left) = result?;
            self.pending.extend(left);
            trials.into_iter().for_each(|trial| self.record(trial));
        }
        Ok(())
    }

    fn record(&mut self, trial: PatchTrial) {
        let (patch, text) = (&trial.patch, &self.subject.text);
        if trial.helps() && self.base.edits().is_empty() {
            let PatchScore { fixed, failing, broken, passing } = trial.score;
            let ((file, line), slip) = (self.subject.place(patch.edits()[0].line), patch.describe(text));
            let detail =
                format!("{file}:{line}: mends {fixed} of {failing}, breaks {broken} of {passing}: {slip}");
            self.subject.judge.events.detail(detail);
        }
        // The original's time is a guide only if it ran to its end, and did as much.
        let may_need_longer = self.sample.witness().verdict != Verdict::Wa || patch.has(EditKind::Capacity);
        if trial.effect == PatchEffect::Slow
            && may_need_longer
            && patch.likelihood >= 0.25
            && self.retries < MOST_RETRIES
        {
            self.retries += 1;
            let patch = Patch::new(patch.edits().to_vec(), 0.1);
            self.pending.extend(patch.map(|patch| PatchCandidate {
                edit: patch.joined(text),
                patch,
                is_shared: false,
            }));
        }
        self.trials.push(trial);
    }

    /// Gives their trials, and those that are still to try.
    fn try_together(
        &self,
        worker: &mut Worker,
        job: Vec<PatchCandidate>,
    ) -> Result<(Vec<PatchTrial>, Vec<PatchCandidate>)> {
        let (subject, mut runner) = (&self.subject, self.survey.runner.clone());
        let builds = match &job[..] {
            _ if subject.is_late() => return Ok((Vec::new(), job)),
            [PatchCandidate { edit, is_shared: false, .. }] => {
                let profile = if runner.profile == BuildProfile::Checked {
                    runner.profile
                } else {
                    BuildProfile::Usual
                };
                runner =
                    VariantRunner { limit: runner.limit.max(self.survey.build).max(QUICK_BUILD), ..runner };
                vec![
                    subject
                        .build_alone(worker, edit, profile)?
                        .map_or(MutantBuild::Invalid, |it| MutantBuild::Ready(it.into())),
                ]
            }
            _ => build_together(
                subject,
                worker,
                &Vec::from_iter(job.iter().map(|it| &it.edit)),
                runner.profile,
            )?,
        };
        let (mut built, mut ready, mut left) = (Vec::new(), Vec::new(), Vec::new());
        for (candidate, build) in job.into_iter().zip(builds) {
            match build {
                _ if subject.is_late() => left.push(candidate),
                MutantBuild::Ready(variant) => {
                    built.push((candidate.patch.clone(), variant));
                    ready.push(candidate);
                }
                MutantBuild::Apart if candidate.patch.likelihood >= WORTH_A_BUILD => {
                    left.push(PatchCandidate { is_shared: false, ..candidate });
                }
                _ => {}
            }
        }
        // The likeliest are scored in full before the rest meet the witness, since time may run out.
        let mut trials = Vec::new();
        for some in built.chunks(EDITS_PER_BUILD).take_while(|_| !subject.is_late()) {
            trials.extend(trial::run(subject, &runner, worker, &self.sample, some.to_vec())?);
        }
        left.extend(ready.split_off(trials.len()));
        Ok((trials, left))
    }
}
