//! One exercise, ready to judge anybody's work: building it, running the cases that are due, and scoring them.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use parking_lot::Mutex;

use super::cases::{self, CaseInfo};
use super::excerpts::{self, SUBMISSION, localise};
use super::reruns::Reruns;
use super::setting_checks;
use crate::diagnostic::{Context, Result};
use crate::exec::Grant;
use crate::grade::placement::{Requirements, Work};
use crate::grade::store::fingerprints::{self, SettingsKey};
use crate::grade::store::record::{Grade, Record, RunExcerpt, Status, StoredCase};
use crate::judge::{Judge, Worker};
use crate::language::Source;
use crate::problem::Group;
use crate::sources::recognise::program_in;
use crate::suite::{self, CaseResult, Entry, JudgedCase, Suite};
use crate::toolchain::{Cause, Options, Program};
use crate::verdict::Verdict;

pub struct PreparedExercise<'a> {
    pub judge: &'a Judge,
    pub suite: Suite<'a>,
    pub cases: Vec<CaseInfo>,
    pub points: Group,
    pub max_score: f64,
    pub requirements: Requirements<'a>,
    pub settings: SettingsKey<'a>,
    pub grant: Option<Grant>,
}

impl<'a> PreparedExercise<'a> {
    pub fn new(
        judge: &'a Judge,
        workers: &mut [Worker],
        sandbox: bool,
        grant: Option<Grant>,
    ) -> Result<Self> {
        let (suite, cases) = cases::prepare(judge, workers)?;
        let (points, requirements) = (judge.problem.points_or_default(), Requirements::of(&judge.problem));
        let settings = SettingsKey::new(&judge.problem, sandbox, &requirements.drivers);
        let max_score = points.full_marks();
        Ok(Self { judge, suite, cases, points, max_score, requirements, settings, grant })
    }

    /// A record of `work`, with what still holds of the first of the `stored` that is about it. With a `worker`,
    /// that must have been built by this machine's tools, if it has them.
    pub fn kept(
        &self,
        work: &Work,
        mut grade: Grade,
        stored: &[&Record],
        mut worker: Option<&mut Worker>,
    ) -> Record {
        let (files, name) = (fingerprints::work(work), work.name());
        let sources = excerpts::sources(&work.files, &self.judge.problem.languages);
        let mut holds = |old: &Record| {
            let language = old.grade.language.as_deref();
            old.files == files
                && old.settings == self.settings.of(language)
                && (worker.as_deref_mut().zip(language))
                    .and_then(|(worker, language)| self.toolchain(worker, language))
                    .is_none_or(|toolchain| toolchain == old.toolchain)
        };
        (grade.status, grade.verdict, grade.program) = (Status::Pending, Verdict::Je, Some(name.clone()));
        let Some(&old) = stored.iter().find(|old| holds(old)) else {
            return Record { files, sources, ..Record::new(grade) };
        };
        grade.language.clone_from(&old.grade.language);
        let mut record = Record { grade, sources, others: Vec::new(), ..old.clone() };
        old.grade.program.iter().filter(|old| **old != name).for_each(|old| record.rename_file(old, &name));
        let mut results: HashMap<_, _> =
            record.cases.drain(..).map(|it| ((it.name.clone(), it.digest.clone()), it)).collect();
        let kept =
            self.cases.iter().filter_map(|case| results.remove(&(case.name.clone(), case.digest.clone())));
        record.cases = kept.collect();
        if self.is_whole(&record) {
            self.conclude(&mut record);
        }
        record
    }

    /// `None` if a tool of `language` is missing. A limit that this machine cannot enforce is a part of it.
    fn toolchain(&self, worker: &mut Worker, language: &str) -> Option<String> {
        let framework = self.judge.problem.unit_tests().map_or("", |tests| &tests.release);
        Some(
            self.judge.toolchain_identity(worker, language).ok()??
                + framework
                + &self.judge.measures.gaps().concat(),
        )
    }

    /// Whether `record` has a result for every case, or says why it has none.
    pub fn is_whole(&self, record: &Record) -> bool {
        // A handout may have no case of an exercise, whose program is then only built.
        let is_begun = !record.cases.is_empty() || record.grade.language.is_some();
        is_begun && record.cases.len() == self.cases.len()
            || record.cases.is_empty() && record.failure.is_some()
    }

    /// Whether there is nothing more to find out by running it again.
    pub fn is_settled(&self, record: &Record) -> bool {
        let mut verdicts =
            record.cases.iter().map(|case| case.verdict).chain(record.failure.iter().map(|it| it.0));
        self.is_whole(record) && verdicts.all(Verdict::is_judged)
    }

    /// Builds `work`, runs it on the cases that `record` has no verdict for, and then lets `more` have the program.
    /// With `tries_raw`, a case that was changed on its way in is also run as it was saved.
    pub fn run(
        &self,
        worker: &mut Worker,
        work: &Work,
        record: &mut Record,
        tries_raw: bool,
        more: impl FnOnce(&mut Worker, &mut Record, &Program),
    ) {
        let run = || {
            let scratch = self.judge.toolchain.cache().folder("submissions")?;
            let scratch = tempfile::tempdir_in(&scratch).to_path("make a folder in", &scratch)?;
            if let Some((program, source)) =
                self.build(worker, work, &scratch.path().join(SUBMISSION), record)?
            {
                let judged = record.cases.iter().filter(|case| case.verdict.is_judged());
                let judged: HashSet<&str> = judged.map(|case| case.name.as_str()).collect();
                let is_due = |index: usize| !judged.contains(self.cases[index].name.as_str());
                let mut results = self.judge_cases(worker, &program, &is_due, tries_raw);
                let again = |worker: &mut Worker, program: &Program, name: &str| {
                    self.judge_cases(worker, program, &|index| self.cases[index].name == name, false).pop()
                };
                let options = self.options(&source);
                Reruns {
                    judge: self.judge,
                    program: &program,
                    source: &source,
                    options: &options,
                    again: &again,
                }
                .amend(worker, &mut results);
                record.tried_raw |= tries_raw;
                record.suspects.take_if(|_| !results.is_empty());
                self.fill_in(record, results, "interrupted");
                more(worker, record, &program);
            }
            Result::<()>::Ok(())
        };
        if let Err(error) = run() {
            record.failure = Some((Verdict::Je, error.to_string()));
        }
        // A compiler that has gone missing, or a fault of the machine, must not cost the verdicts that are known.
        match record.failure.take_if(|(verdict, _)| !verdict.is_judged() && !record.cases.is_empty()) {
            Some((_, cause)) => self.fill_in(record, Vec::new(), &cause),
            None if record.failure.is_some() => record.cases.clear(),
            None => {}
        }
        record.settings = self.settings.of(record.grade.language.as_deref());
        self.conclude(record);
    }

    fn judge_cases(
        &self,
        worker: &mut Worker,
        program: &Program,
        is_due: &(dyn Fn(usize) -> bool + Sync),
        tries_raw: bool,
    ) -> Vec<StoredCase> {
        let (judge, problem) = (self.judge, &self.judge.problem);
        let last_run = Mutex::new(None);
        let keep = |index: usize, judged: Result<JudgedCase<'a>>| {
            let mut result = CaseResult::of(problem, self.suite.cases[index], &judged);
            result.message = localise(&result.message, &program.source().path);
            let remedy = judged
                .iter()
                .filter(|_| result.verdict == Verdict::Unknown)
                .find_map(|it| it.judgement.hints.last());
            result.message.extend(remedy.map(|remedy| format!("; {remedy}")));
            let failed = judged.as_ref().ok().filter(|_| result.verdict.blames_program());
            let evidence = failed.and_then(|failed| {
                RunExcerpt::of(&failed.judgement, program, failed.case.answer.as_ref()).ok()
            });
            let mut stored = StoredCase::new(&result, &self.cases[index].digest, evidence);
            stored.would_change =
                judged.iter().flat_map(|judged| setting_checks::of_output(judge, program, judged)).collect();
            *last_run.lock() = judged.ok().filter(|_| tries_raw);
            stored
        };
        let is_tried = |index: usize| tries_raw && self.cases[index].was_cleaned;
        let entry = Entry::plain(program, &problem.limits);
        let run = |worker: &mut Worker, is_wanted: &(dyn Fn(usize) -> bool + Sync)| {
            self.suite
                .run_one(std::slice::from_mut(worker), entry, None, is_wanted, keep)
                .into_iter()
                .flatten()
        };
        let mut results: Vec<StoredCase> = run(worker, &|index| is_due(index) && !is_tried(index)).collect();
        for index in (0..self.cases.len()).filter(|index| is_due(*index) && is_tried(*index)) {
            let Some(mut stored) = run(worker, &|other| other == index).next() else { break };
            let tried = last_run
                .lock()
                .take()
                .and_then(|it| setting_checks::of_raw_case(judge, worker, program, &it));
            stored.would_change.extend(tried.into_iter().flatten());
            results.push(stored);
        }
        results
    }

    /// Gives `record` a result for every case: the verdict that it has, or else one of `results`, or else JE for `cause`.
    fn fill_in(&self, record: &mut Record, results: Vec<StoredCase>, cause: &str) {
        let known = record.cases.drain(..).filter(|case| case.verdict.is_judged()).chain(results);
        let mut known: HashMap<_, _> = known.map(|result| (result.name.clone(), result)).collect();
        for (case, info) in self.suite.cases.iter().zip(&self.cases) {
            let unjudged =
                || StoredCase::new(&CaseResult::unjudged(case, cause.to_owned()), &info.digest, None);
            record.cases.push(known.remove(&info.name).unwrap_or_else(unjudged));
        }
    }

    /// Notes in `record` what the program is, and why there is none if there is none.
    fn build(
        &self,
        worker: &mut Worker,
        work: &Work,
        folder: &Path,
        record: &mut Record,
    ) -> Result<Option<(Program, Source)>> {
        std::fs::create_dir(folder).to_path("make", folder)?;
        work.files.write_to(folder)?;
        let source =
            program_in(folder, work.entry.as_deref(), "the submission", &self.judge.problem.languages)?;
        record.grade.language = Some(source.language().to_owned());
        if let Some(toolchain) = self.toolchain(worker, source.language()) {
            record.toolchain = toolchain;
        }
        let built = self.judge.build_with(worker, &source, &self.options(&source))?;
        let built = self.judge.unless_forbidden(&source, built);
        let log =
            localise(built.as_ref().map_or_else(|unbuilt| unbuilt.log.as_str(), Program::warnings), folder);
        let log = self.judge.problem.without_hidden_tests(log);
        record.remarks = excerpts::line_remarks(&log, &record.sources, &source, self.requirements.supplied());
        match built {
            Ok(program) => {
                record.failure = None;
                record.build_log.clear();
                record.would_change = setting_checks::of_program(&program);
                Ok(Some((program, source)))
            }
            Err(unbuilt) => {
                let message = localise(&unbuilt.message, folder);
                record.failure = Some(match (unbuilt.verdict, &unbuilt.cause) {
                    (Verdict::Ce, Cause::Stopped) => {
                        (Verdict::Je, format!("{message}; build it by hand to see why"))
                    }
                    (Verdict::Ce, Cause::UnknownDialect) => {
                        (Verdict::Je, format!("{message}; use a newer compiler, or correct its `flags`"))
                    }
                    (verdict, _) => (verdict, message),
                });
                record.build_log = cases::sample(&log.as_str().into())?;
                record.would_change = setting_checks::of_failure(&unbuilt);
                Ok(None)
            }
        }
    }

    fn options(&self, source: &Source) -> Options {
        let grant = self.grant_for(source);
        Options {
            throwaway: true,
            warnings: true,
            fixes_seeds: true,
            zeroes: true,
            grant,
            ..Options::default()
        }
    }

    /// The sandbox, in which the compiler can also read what the files that its command names include.
    fn grant_for(&self, source: &Source) -> Option<Grant> {
        let (mut grant, problem) = (self.grant.clone()?, &self.judge.problem);
        if let Some(row) =
            problem.languages.named(source.language()).filter(|row| row.custom || !row.flags.is_empty())
        {
            let is_code = |path: &PathBuf| path.is_file() && problem.languages.traits_of_file(path).is_some();
            grant.read.extend(fingerprints::files_of_language(problem, row).into_iter().filter(is_code));
        }
        Some(grant)
    }

    /// The verdict is that of the first failing case, but one that was not judged leaves no score.
    fn conclude(&self, Record { grade, cases, failure, .. }: &mut Record) {
        let problem = &self.judge.problem;
        (grade.status, grade.passed, grade.failed_case) = (Status::Judged, 0, None);
        if let Some((verdict, message)) = failure {
            (grade.verdict, grade.message) = (*verdict, message.clone());
            grade.score = grade.verdict.blames_program().then_some(0.0);
            return;
        }
        let language = grade.language.as_deref().and_then(|name| problem.languages.named(name));
        let factor = language.map_or(1.0, |language| language.time_factor);
        let total_time = problem.limits.total_time.map(|total| total.mul_f64(factor));
        let mut results: Vec<_> =
            cases.iter().zip(&self.suite.cases).map(|(stored, case)| stored.result(case)).collect();
        let summary = suite::summarise(problem, Some(&self.points), total_time, &mut results);
        for (stored, result) in cases.iter_mut().zip(results) {
            (stored.verdict, stored.message, stored.crosses_total_time) =
                (result.verdict, result.message, result.crosses_total_time);
        }
        (grade.passed, grade.score) = (summary.passed, summary.score.map(|score| score.points));
        let decisive = summary.first_unjudged.or(summary.first_not_passed).map(|index| &cases[index]);
        (grade.verdict, grade.message) =
            decisive.map_or((Verdict::Ac, String::new()), |case| (case.verdict, case.message.clone()));
        grade.failed_case = decisive.map(|case| case.name.clone());
        if let Some(error) = problem.messages.case_errors.first() {
            (grade.verdict, grade.message, grade.failed_case) = (Verdict::Je, error.message.clone(), None);
        }
    }
}
