//! One command on one source, on a thread of its own: from the saved text to what the editor is told.

use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::thread::Scope;
use std::time::Duration;

use lsp_server::RequestId;
use lsp_types::{DiagnosticSeverity, MessageType};
use serde_json::{Value, json};

use super::commands::{self, EditorCommand, JobContext, JobOptions, JobResult, without_colour};
use super::marks::{LineMark, Marker};
use super::outcome::JobOutcome;
use super::progress::JobProgress;
use super::session::{EditorSession, LastJob, OwnProblem, spawn};
use super::snapshot::JudgedText;
use crate::diagnostic::{Diagnostic, Result};

use crate::interrupt::Interrupt;
use crate::judge::LoadedCase;
use crate::text::escape;
use crate::verdict::Verdict;
use crate::workflows::locate::handout_of;
use crate::{explain, files};

/// For the build with checks that finds a crash's line, and its run.
const CRASH_LINE_TIME: Duration = Duration::from_secs(20);

pub struct JobRequest {
    pub path: PathBuf,
    pub uri: String,
    pub command: EditorCommand,
    pub options: JobOptions,
    /// `None` for a save, which runs only a solution to a problem.
    pub request: Option<RequestId>,
    /// The editor's own for the progress.
    pub token: Option<Value>,
}

/// Stops the source's last job, and begins once that has sent its result. `number` is new.
pub fn start<'s>(
    session: &'s EditorSession,
    scope: &'s Scope<'s, '_>,
    asked: JobRequest,
    number: u64,
) -> Result<()> {
    let (settings, interrupt) = (*session.settings.lock(), session.workspace.interrupt.separate());
    let (end, ended) = mpsc::channel();
    let token = asked.token.clone().unwrap_or_else(|| format!("blockhouse-{number}").into());
    let shown_token = (asked.token.is_some() || settings.shows_progress).then(|| token.clone());
    let progress =
        JobProgress::new(session.editor.clone(), settings.has_panel.then(|| asked.uri.clone()), shown_token);
    let request = asked.request.clone();
    let own = LastJob {
        number,
        interrupt: interrupt.clone(),
        request,
        token: token.clone(),
        judging: None,
        is_over: false,
        ended,
    };
    let earlier = session.jobs.lock().insert(asked.path.clone(), own);
    earlier.iter().for_each(|earlier| earlier.interrupt.stop());
    let job = EditorJob { session, asked, number, interrupt, token, progress: progress.into() };
    spawn(scope, move || {
        earlier.into_iter().for_each(|earlier| _ = earlier.ended.recv());
        job.work(end);
    })
}

struct EditorJob<'a> {
    session: &'a EditorSession<'a>,
    asked: JobRequest,
    number: u64,
    interrupt: Interrupt,
    token: Value,
    progress: Arc<JobProgress>,
}

impl EditorJob<'_> {
    /// Drops `end` once the result is sent.
    fn work(&self, end: mpsc::Sender<()>) {
        let (session, JobRequest { path, command, options, request, .. }) = (self.session, &self.asked);

        let execute = match command {
            EditorCommand::Run => JobContext::run,
            EditorCommand::Stress => JobContext::stress,
            EditorCommand::Explain => JobContext::explain,
            EditorCommand::Check => return self.check().unwrap_or_else(|error| self.fail(&error)),
        };
        let OwnProblem { located, loaded, belongs } =
            session.load(path, &self.interrupt, self.progress.events());
        if request.is_none() && (!belongs || self.interrupt.is_set()) {
            return session.documents.lock().unmark(path);
        }
        self.begin();
        let ready = loaded.and_then(|(workspace, problem)| {
            let snapshot = JudgedText::take(&problem, &problem.solutions[0].source, path)?;
            Ok((session.documents.lock().require_saved(snapshot)?, workspace, problem))
        });
        let (snapshot, workspace, problem) = match &ready {
            Ok(ready) => ready,
            Err(error) => return self.fail(error),
        };
        self.set_judging(Some(snapshot.clone()));
        let marker = Marker { snapshot, source: &problem.solutions[0].source, root: &problem.root };
        let marks_compile_errors = session.settings.lock().marks_compile_errors(marker.source.traits());
        let (overrides, progress) = (located.overrides(), &*self.progress);
        let context =
            JobContext { workspace, problem, overrides, options, marker, progress, marks_compile_errors };
        let mut result = match execute(&context) {
            Ok(result) => result,
            Err(error) => return self.fail(&error),
        };
        let (judge, silent_crash) = (result.judge.take(), result.silent_crash.take());
        self.conclude(snapshot, result);
        drop(end);
        // The verdict has not waited for this second build.
        let Some((judge, input)) = judge.as_ref().zip(silent_crash) else { return };
        let case = LoadedCase::of_stdin(&judge.problem, input.stdin.clone()).with_input(input);
        if let Ok(Some(finding)) = explain::crash_line(judge, &case, CRASH_LINE_TIME)
            && let Some(mark) = marker.finding(&finding).filter(|_| !self.interrupt.is_set())
        {
            session.documents.lock().add_mark(path, snapshot, mark);
        }
    }

    /// Any file of the handout may be a part of the work, so all that are open must be saved.
    fn check(&self) -> Result<()> {
        let (session, path) = (self.session, &self.asked.path);
        self.begin();
        let folder = handout_of(path).or(path.parent()).unwrap_or(path);
        let workspace = session.workspace.in_folder(folder, &self.interrupt, self.progress.events())?;
        let open = session.documents.lock().open_in(folder);
        let snapshot = JudgedText::of(open.into_iter().chain([path.clone()]));
        let snapshot = session.documents.lock().require_saved(snapshot)?;
        self.set_judging(Some(snapshot.clone()));
        commands::check(&workspace).map(|result| self.conclude(&snapshot, result))
    }

    /// `None` once it is over.
    fn set_judging(&self, snapshot: Option<JudgedText>) {
        let mut jobs = self.session.jobs.lock();
        if let Some(job) = jobs.get_mut(&self.asked.path).filter(|job| job.number == self.number) {
            (job.is_over, job.judging) = (snapshot.is_none(), snapshot);
        }
    }

    fn begin(&self) {
        let JobRequest { path, command, options, token, .. } = &self.asked;
        if token.is_none() && self.session.settings.lock().shows_progress {
            self.session.editor.request("window/workDoneProgress/create", json!({ "token": self.token }));
        }
        let title = format!("{} {}", command.title(), files::file_name(path));
        self.progress.begin(&title, json!({ "command": command, "cases": options.cases }));
    }

    /// Ends a job that has no verdict.
    fn fail(&self, error: &Diagnostic) {
        let stopped = self.interrupt.is_set();
        let message = if stopped { "stopped".into() } else { error.to_string() };
        let report = format!("{}\n{}", escape(&message), self.progress.notes());
        if !stopped {
            self.session.documents.lock().unmark(&self.asked.path);
        }
        let line = message.clone();
        self.end(
            JobOutcome { message, stopped, report, ..JobOutcome::default() },
            MessageType::WARNING,
            &line,
        );
    }

    fn conclude(&self, snapshot: &JudgedText, mut result: JobResult) {
        let (path, outcome) = (&self.asked.path, &mut result.outcome);
        if !snapshot.is_on_disk() {
            let error = Diagnostic::new("its files changed while it was being judged");
            return self.fail(&error.help("run it again"));
        }
        outcome.stopped = self.interrupt.is_set();
        outcome.report = without_colour(&outcome.report) + &self.progress.notes();
        // A failure that was found stands. Nothing else can be said of work that was cut short.
        if outcome.stopped && !outcome.verdict.is_some_and(Verdict::blames_program) {
            return self.end(JobOutcome { verdict: None, ..result.outcome }, MessageType::INFO, "stopped");
        }
        if matches!(self.asked.command, EditorCommand::Stress | EditorCommand::Explain) {
            let mut counterexamples = self.session.counterexamples.lock();
            counterexamples.remove(path);
            counterexamples.extend(result.found.take().map(|found| (path.clone(), found)));
        }
        result.marks.extend(self.verdict_mark(snapshot, &result));
        let JobResult { mut outcome, mut headline, marks, findings, is_expected, .. } = result;
        let mut documents = self.session.documents.lock();
        documents.mark(path, snapshot.clone(), marks, findings);
        outcome.outdated = !documents.agree_with(snapshot);
        drop(documents);
        if outcome.outdated {
            headline.insert_str(0, "before your last edit, ");
        }
        self.end(outcome, if is_expected { MessageType::INFO } else { MessageType::WARNING }, &headline);
    }

    /// The report on the first line, where no panel shows it. A clean run and marked compile errors need none.
    fn verdict_mark(&self, snapshot: &JudgedText, result: &JobResult) -> Option<LineMark> {
        let JobResult { outcome: JobOutcome { verdict, report, .. }, headline, marks, is_expected, .. } =
            result;
        let is_clean_run = self.asked.command == EditorCommand::Run && !self.progress.has_warned();
        let severity = match verdict {
            _ if self.progress.has_panel() => return None,
            Some(Verdict::Ac) if is_clean_run && *is_expected => return None,
            Some(Verdict::Ce) if !marks.is_empty() => return None,
            _ if *is_expected => DiagnosticSeverity::INFORMATION,
            Some(verdict) if verdict.blames_program() => DiagnosticSeverity::ERROR,
            _ => DiagnosticSeverity::WARNING,
        };
        let message = format!("{}\n\n{}", escape(headline), report.trim_end());
        let code = verdict.unwrap_or(Verdict::Unknown).to_string();
        LineMark::new(snapshot, (&self.asked.path, 1), (severity, &code), message)
    }

    fn end(&self, outcome: JobOutcome, kind: MessageType, line: &str) {
        let (editor, JobRequest { path, request, .. }) = (&self.session.editor, &self.asked);
        let is_replaced = self.session.jobs.lock().get(path).is_none_or(|job| job.number != self.number);
        self.set_judging(None);
        self.progress.end(json!({ "outcome": outcome }));
        // After the end of the progress, which clears Helix's status line.
        if !self.progress.has_panel() && !is_replaced {
            let name = files::file_name(path);
            let is_named = line.starts_with(&format!("{name} "));
            editor.show(kind, &if is_named { line.into() } else { format!("{name}: {line}") });
        }
        request.iter().for_each(|id| editor.respond(id, Ok(json!(outcome))));
    }
}
