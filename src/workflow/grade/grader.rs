//! One student: what of their stored result still holds, and judging the rest.

use std::collections::HashMap;
use std::path::Path;
use std::time::Duration;

use super::cases::{self, ReadyCase};
use super::evidence::{SUBMISSION, localise};
use super::folder::{self, Folder};
use super::record::{self, CaseResult, Evidence, Grade, Record, Status};
use super::settings::Settings;
use super::stress::Stress;
use super::{Place, Plan};

use crate::diagnostic::{Context, Diagnostic, Result};
use crate::exec::Grant;
use crate::judge::{Judge, Judgement, Trial, Worker};
use crate::language::Form;
use crate::problem::submissions::{Class, Files};
use crate::problem::{Credit, Group, recognise};
use crate::toolchain::{Options, Program};
use crate::units;
use crate::verdict::Verdict;

pub struct Grader<'a> {
    pub judge: &'a Judge<'a>,
    pub folder: Folder,
    pub cases: Vec<ReadyCase<'a>>,
    pub stems: Vec<String>,
    pub max_score: f64,
    class: &'a Class,
    pub points: Group,
    settings: Settings<'a>,
    grant: Option<Grant>,
    stress: Option<Stress<'a>>,
}

/// A student's stored result, held against what is now asked.
struct Review {
    stored: Option<Record>,
    /// The parts of it that still hold.
    record: Record,
    /// Their files, if anything needs judging.
    due: Option<Files>,
    /// Nothing has changed since it was stored, though it may have no score and so be due again.
    is_current: bool,
}

impl<'a> Grader<'a> {
    pub fn new(judge: &'a Judge<'a>, workers: &mut [Worker], class: &'a Class, plan: &Plan) -> Result<Self> {
        let secrets = [&plan.submissions, &plan.out].into_iter().chain(&plan.roster).cloned();
        let is_here = !matches!(plan.place, Place::Slurm(_));
        let folder = Folder::open(&plan.out)?;
        let grant =
            (plan.sandbox && is_here).then(|| judge.sandbox(secrets)).transpose().map_err(|error| {
                let own = error.help.clone().map_or(String::new(), |help| format!("{help}, or "));
                error.help(format!("{own}pass --no-sandbox if you trust every program with your files"))
            })?;
        let points = judge.problem.points_or_default();
        let perfect = points.score(&|_| Credit { passed: true, award: None });
        Ok(Self {
            judge,
            folder,
            cases: cases::prepare(judge, workers)?,
            stems: folder::stems(
                class.submissions.iter().map(|submission| submission.student.label.as_str()),
            ),
            max_score: perfect.most.unwrap_or(perfect.points),
            class,
            points,
            settings: Settings::new(judge.problem, plan.sandbox),
            grant,
            stress: plan.stress.and_then(|time| Stress::prepare(judge, workers, time, is_here)),
        })
    }

    pub fn pending(&self, index: usize) -> Grade {
        let submission = &self.class.submissions[index];
        Grade {
            student: submission.student.clone(),
            status: Status::Pending,
            verdict: Verdict::Je,
            message: "not graded yet".into(),
            score: None,
            max_score: self.max_score,
            program: None,
            language: None,
            passed: 0,
            failed_case: None,
            notes: submission.notes.clone(),
        }
    }

    /// Refuses a download that lacks work which has been graded, since the roster would make it a zero.
    pub fn refuse_lost_work(&self) -> Result<()> {
        let grades: Vec<Grade> = (0..self.stems.len()).map(|index| self.pending(index)).collect();
        let ledger = self.folder.ledger()?;
        let mut lost = Vec::new();
        for (submission, stem) in self.class.submissions.iter().zip(ledger.last_stems(&grades)) {
            if let Some(stem) = stem.filter(|_| submission.is_missing())
                && self.folder.load(stem)?.is_some_and(|record| record.grade.status != Status::Missing)
            {
                lost.push(stem);
            }
        }
        let Some(first) = lost.first() else { return Ok(()) };
        let students = units::count(lost.len(), "graded student");
        Err(Diagnostic::new(format!("this download lacks the work of {students}, such as {first}, who would get 0"))
            .help(format!("grade the whole class's download; or, if they should get 0, delete results/{first}.json and the like")))
    }

    pub fn is_due(&self, index: usize) -> Result<bool> {
        Ok(self.review(index)?.due.is_some())
    }

    /// The student's grade as far as it can be had without running anything.
    pub fn standing(&self, index: usize) -> Result<Grade> {
        let Review { stored, record, is_current, .. } = self.review(index)?;
        if is_current { self.store(index, record, stored) } else { Ok(self.pending(index)) }
    }

    /// Judges what is due, and gives the grade and whether anything was. `None` after a Ctrl-C.
    pub fn update(&self, worker: &mut Worker, index: usize) -> Result<Option<(Grade, bool)>> {
        let Review { stored, mut record, due, .. } = self.review(index)?;
        if let Some(files) = &due {
            if let Err(error) = self.run(worker, files, &mut record) {
                // A fault of the machine must not cost the verdicts that are already known.
                if !record.cases.is_empty() {
                    self.fill_in(&mut record, |_| Err(error.clone()));
                }
                record.grade.end(Status::Judged, Verdict::Je, error.to_string());
            }
            if self.judge.interrupt.is_set() {
                return Ok(None);
            }
            record.settings = self.settings.of(record.grade.language.as_deref());
        }
        Ok(Some((self.store(index, record, stored)?, due.is_some())))
    }

    fn review(&self, index: usize) -> Result<Review> {
        let stored = self.folder.load(&self.stems[index])?;
        let submission = &self.class.submissions[index];
        let mut record = Record::new(self.pending(index));
        let grade = &mut record.grade;
        let files = match self.class.unpack(submission) {
            _ if submission.is_missing() => Err((Status::Missing, Verdict::Ce, "nothing handed in".into())),
            Ok(files) => files.map_err(|reason| (Status::Refused, Verdict::Ce, format!("refused: {reason}"))),
            Err(error) => Err((Status::Judged, Verdict::Je, error.to_string())),
        };
        let files = match files {
            Ok(files) => files,
            Err((status, verdict, message)) => {
                grade.end(status, verdict, message);
                return Ok(Review { stored, record, due: None, is_current: true });
            }
        };
        grade.notes.extend(files.notes.iter().cloned());
        record.files = files.digest().to_hex()[..32].to_owned();
        let holds = |old: &&Record| {
            old.files == record.files && old.settings == self.settings.of(old.grade.language.as_deref())
        };
        let Some(old) = stored.as_ref().filter(holds).cloned() else {
            return Ok(Review { stored, record, due: Some(files), is_current: false });
        };
        let Grade { student, notes, .. } = record.grade;
        let mut record =
            Record { grade: Grade { student, notes, max_score: self.max_score, ..old.grade }, ..old };
        let was_run = !record.cases.is_empty();
        let mut results: HashMap<_, _> =
            record.cases.drain(..).map(|it| ((it.name.clone(), it.digest.clone()), it)).collect();
        let kept = self
            .cases
            .iter()
            .filter_map(|case| results.remove(&(case.info.name.clone(), case.info.digest.clone())));
        record.cases = kept.collect();
        let is_current = !was_run || record.cases.len() == self.cases.len();
        let is_settled = if was_run {
            record.cases.iter().all(CaseResult::is_judged)
        } else {
            record.grade.verdict == Verdict::Ce
        };
        let lacks_search = self.stress.as_ref().is_some_and(|stress| stress.is_due(&record));
        Ok(Review {
            stored,
            record,
            due: (!is_current || !is_settled || lacks_search).then_some(files),
            is_current,
        })
    }

    /// Unpacks and builds the program, and runs it on the cases that `record` has no verdict for.
    fn run(&self, worker: &mut Worker, files: &Files, record: &mut Record) -> Result<()> {
        let scratch = self.judge.toolchain.cache().folder("submissions")?;
        let scratch = tempfile::tempdir_in(&scratch).to_path("make a folder in", &scratch)?;
        match self.build(worker, files, &scratch.path().join(SUBMISSION), record)? {
            Some(program) => {
                self.fill_in(record, |case| self.try_case(worker, &program, case));
                self.stress.iter().for_each(|stress| stress.add_to(record, worker, &program));
            }
            None => record.cases.clear(),
        }
        Ok(())
    }

    /// Gives `record` a result for every case, asking `judge` for those that it lacks.
    fn fill_in(&self, record: &mut Record, mut judge: impl FnMut(&ReadyCase) -> Result<CaseResult>) {
        let judged = record.cases.drain(..).filter(CaseResult::is_judged);
        let mut kept: HashMap<_, _> = judged.map(|result| (result.name.clone(), result)).collect();
        for case in &self.cases {
            let result = kept.remove(&case.info.name).map_or_else(|| judge(case), Ok);
            record.cases.push(result.unwrap_or_else(|error| CaseResult::unjudged(&case.info, &error)));
        }
    }

    /// Notes in `record` what the program is, and why there is none if there is none.
    fn build(
        &self,
        worker: &mut Worker,
        files: &Files,
        folder: &Path,
        record: &mut Record,
    ) -> Result<Option<Program>> {
        std::fs::create_dir(folder).to_path("make", folder)?;
        files.write_to(folder)?;
        let grade = &mut record.grade;
        let source = match recognise(folder, "the submission", &self.judge.problem.languages) {
            Ok(source) => source,
            Err(Diagnostic { message, .. }) => {
                grade.end(Status::NoProgram, Verdict::Ce, message);
                return Ok(None);
            }
        };
        grade.language = Some(source.language().to_owned());
        grade.program = Some(match &source.form {
            Form::Code { entry, .. } => entry.strip_prefix(folder).unwrap_or(entry).display().to_string(),
            Form::Cargo => "Cargo.toml".into(),
            Form::Make | Form::Executable => "Makefile".into(),
        });
        let options = Options { throwaway: true, grant: self.grant.clone(), ..Options::default() };
        match self.judge.build_with(worker, &source, &options)? {
            Ok(program) => {
                grade.end(Status::Judged, Verdict::Ac, String::new());
                record.build_log.clear();
                Ok(Some(program))
            }
            Err(unbuilt) => {
                grade.end(Status::Judged, unbuilt.verdict, localise(&unbuilt.message, folder));
                record.build_log = cases::sample(&localise(&unbuilt.log, folder).as_str().into())?;
                Ok(None)
            }
        }
    }

    fn try_case(&self, worker: &mut Worker, program: &Program, case: &ReadyCase) -> Result<CaseResult> {
        self.judge.interrupt.check()?;
        let (input, answer) = case.load()?;
        let trial = Trial {
            input: &input,
            answer: answer.as_ref(),
            limits: &self.judge.problem.limits,
            hasty: false,
        };
        let judgement = self.judge.judge_case(worker, program, case.case, trial)?;
        let Judgement { verdict, message, run, award, .. } = &judgement;
        let failed = verdict.blames_program();
        let rule = case.case.setup.rule.as_ref().unwrap_or(&self.judge.problem.rule);
        Ok(CaseResult {
            name: case.info.name.clone(),
            digest: case.info.digest.clone(),
            verdict: *verdict,
            message: localise(message, &program.source().path),
            cpu_ms: run.cpu.as_micros() as f64 / 1e3,
            wall_ms: run.wall.as_micros() as f64 / 1e3,
            memory_kib: run.memory.as_kib(),
            award: *award,
            crosses_total_time: false,
            evidence: failed.then(|| Evidence::of(&judgement, program, answer.as_ref(), rule)).transpose()?,
        })
    }

    /// Scores `record`, and saves it unless it is what is `stored`.
    fn store(&self, index: usize, mut record: Record, stored: Option<Record>) -> Result<Grade> {
        self.conclude(&mut record);
        if stored.is_none_or(|stored| stored != record) {
            self.folder.save(&self.stems[index], &record)?;
        }
        Ok(record.grade)
    }

    /// The verdict is that of the first failing case, but one that was not judged leaves no score.
    fn conclude(&self, Record { grade, cases, .. }: &mut Record) {
        let problem = self.judge.problem;
        (grade.passed, grade.failed_case) = (0, None);
        if cases.is_empty() {
            grade.score = grade.verdict.blames_program().then_some(0.0);
            return;
        }
        let language = grade.language.as_deref().and_then(|name| problem.languages.named(name));
        let factor = language.map_or(1.0, |language| language.time_factor);
        charge_total_time(cases, problem.limits.total_time.map(|total| total.mul_f64(factor)));
        grade.passed = cases.iter().filter(|case| case.verdict == Verdict::Ac).count();
        let unjudged = cases.iter().find(|case| !case.is_judged());
        let decisive = unjudged.or_else(|| cases.iter().find(|case| case.verdict != Verdict::Ac));
        (grade.verdict, grade.message) =
            decisive.map_or((Verdict::Ac, String::new()), |case| (case.verdict, case.message.clone()));
        grade.failed_case = decisive.map(|case| case.name.clone());
        if let Some(unpaired) = problem.unpaired.first() {
            (grade.verdict, grade.message, grade.failed_case) = (Verdict::Je, unpaired.message.clone(), None);
        }
        grade.score = (grade.verdict != Verdict::Je).then(|| record::score(cases, &self.points).points);
    }
}

/// Blames the case that crosses the limit, after lifting the blame that an earlier run may have placed.
fn charge_total_time(cases: &mut [CaseResult], limit: Option<Duration>) {
    let limit_ms = limit.map_or(f64::INFINITY, |limit| limit.as_secs_f64() * 1e3);
    let mut before = 0.0;
    for case in cases {
        if std::mem::take(&mut case.crosses_total_time) {
            (case.verdict, case.message) = (Verdict::Ac, String::new());
        }
        if case.verdict == Verdict::Ac && before <= limit_ms && before + case.cpu_ms > limit_ms {
            let limit = units::duration(limit.unwrap_or_default());
            case.message =
                format!("the cases up to this one took more than the {limit} allowed for all of them");
            (case.verdict, case.crosses_total_time) = (Verdict::Tle, true);
        }
        before += case.cpu_ms;
    }
}
