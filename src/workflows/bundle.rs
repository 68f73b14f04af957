//! `bundle`: one file to submit, which is built and judged apart from the files that it was made of.

use std::path::{Path, PathBuf};

use super::run::RunPlan;
use super::workspace::Workspace;
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::event::{Event, Stage};
use crate::files::{self, file_name};
use crate::fingerprint::Fingerprint;
use crate::judge::Confinement;
use crate::language::{BUNDLE_MARK, BundleParts, Form, Source, Traits, is_bundle};
use crate::problem::{Overrides, Problem};
use crate::sources::cargo;
use crate::sys::Slashed;
use crate::text;
use crate::toolchain::{INSTALLED_HEADERS, is_system_header, library_folders};
use crate::units::list;
use crate::verdict::Verdict;
use crate::writing::{write_atomically, write_unless_taken};

pub struct Bundle {
    /// The solution.
    pub source: Source,
    pub text: String,
    /// The files in it, as they are shown.
    pub files: Vec<String>,
    /// Its copy in the cache, which is what was judged.
    pub kept: PathBuf,
    /// `UNKNOWN` if it was built, and there was nothing to judge it by.
    pub verdict: Verdict,
    pub message: String,
    /// The compiler's.
    pub log: String,
    pub passed: usize,
    /// The file that it was written to, as the user named it.
    pub written: Option<String>,
}

impl Bundle {
    /// It is held back if it fails, or if judging it broke down, as that does when it needs a file of the user's.
    pub fn is_given(&self) -> bool {
        matches!(self.verdict, Verdict::Ac | Verdict::Unknown)
    }
}

/// The one solution that `overrides` names. It is written to `out`, unless it fails.
pub fn bundle(workspace: &Workspace, overrides: &Overrides, out: Option<&Path>) -> Result<Bundle> {
    let target = out.map(|out| workspace.output_path(out)).transpose()?;
    target.as_deref().map(check_target).transpose()?;
    let problem = workspace.problem(overrides)?;
    let [solution] = &problem.solutions[..] else {
        let names = list(problem.solutions.iter().map(|it| &it.source.name));
        return Err(
            Diagnostic::new(format!("that stands for several solutions: {names}")).help("name one of them")
        );
    };
    let source = solution.source.clone();
    let (text, parts) = join(&problem, &source)?;
    let copy = keep(workspace, &problem, &source, &parts.entry, &text)?;
    let files = parts.files.iter().map(|file| parts.name_of(file)).collect();
    let (verdict, message, log, passed, written) = (Verdict::Unknown, String::new(), String::new(), 0, None);
    let mut bundle =
        Bundle { source, text, files, kept: copy.path.clone(), verdict, message, log, passed, written };
    judge(workspace, problem.with_bundle(copy), &mut bundle)?;
    workspace.interrupt.check()?;
    if let Some(target) = target.filter(|_| bundle.is_given()) {
        let comment = bundle.source.traits().bundler.map_or("//", |bundler| bundler.comment);
        let marked = format!("{}{comment} {BUNDLE_MARK}{}\n", bundle.text, hash(&bundle.text));
        check_target(&target).and_then(|()| write_atomically(&target, marked.as_bytes()))?;
        bundle.written = out.map(|out| out.slashed());
    }
    Ok(bundle)
}

fn hash(text: &str) -> String {
    Fingerprint::of("bundle").with("text", text).finish()[..16].into()
}

/// Only an earlier bundle that nobody has changed is replaced.
fn check_target(path: &Path) -> Result<()> {
    let text = String::from_utf8_lossy(&files::head(path, 1 << 26)).into_owned();
    let (rest, last) = text.split_at(text.trim_end().rfind('\n').map_or(0, |at| at + 1));
    if path.is_file() && !last.trim_end().ends_with(&format!("{BUNDLE_MARK}{}", hash(rest))) {
        // Any other file may be a source, even one of this bundle.
        let (what, help) = match is_bundle(path) {
            true => ("has been changed since `bundle` wrote it", "name another file, or remove it first"),
            false => ("is no bundle", "name a new file, or leave out --out to print the bundle"),
        };
        return Err(Diagnostic::new(format!("{} is there already, and {what}", path.slashed())).help(help));
    }
    Ok(())
}

fn join(problem: &Problem, source: &Source) -> Result<(String, BundleParts)> {
    let (languages, root, traits) = (&problem.languages, &problem.root, source.traits());
    let refusal = || {
        let able = languages.all().iter().filter(|it| it.traits.bundler.is_some()).map(|it| &it.name);
        Diagnostic::new(format!("{} cannot be made one file", source.name))
            .help(format!("`bundle` joins the source files of {}", list(able)))
    };
    let mut parts = BundleParts { root: root.clone(), ..BundleParts::default() };
    match &source.form {
        Form::Code { entry, others, .. } => (parts.entry, parts.others) = (entry.clone(), others.clone()),
        Form::Cargo => {
            let mut crates = cargo::crates(&source.path).into_iter();
            parts.entry = crates.next().ok_or_else(refusal)?.root;
            parts.libraries = crates.map(|it| (cargo::library_name(&it.package), it.root)).collect();
        }
        Form::Executable | Form::Make => return Err(refusal()),
    }
    parts.folders = languages.include_folders(source, root);
    let near = languages.of_source(source).map(|it| library_folders(&it, source, &parts.entry, root));
    parts.folders.extend(near.into_iter().flatten());
    let listed = traits.runtime.module_path.and_then(std::env::var_os).unwrap_or_default();
    parts.folders.extend(std::env::split_paths(&listed).filter(|it| it.is_absolute()));
    parts.folders.retain(|folder| !is_system_header(folder));
    parts.installed = INSTALLED_HEADERS.map(PathBuf::from).into();
    let text = match traits.bundler {
        Some(bundler) => (bundler.join)(&mut parts)?,
        None if parts.others.is_empty() => parts.read(&parts.entry.clone(), 0)?,
        None => return Err(refusal()),
    };
    parts.files.iter().try_for_each(|file| check_encoding(file, traits, &parts))?;
    Ok((text, parts))
}

/// A file's unmarked encoding is a guess. That is harmless in a comment, but would change what the program prints.
fn check_encoding(file: &Path, traits: &Traits, parts: &BundleParts) -> Result<()> {
    let clean = text::clean(files::head(file, 1 << 26).into()).and_then(|it| it.head(usize::MAX));
    let Err(saved) = String::from_utf8(clean.to_path("read", file)?) else { return Ok(()) };
    let (code, comment) =
        (traits.syntax.code(&text::decode(saved.as_bytes())), traits.bundler.map(|it| it.comment));
    if code.lines().all(|line| line.is_ascii() || comment.is_some_and(|it| line.trim_start().starts_with(it)))
    {
        return Ok(());
    }
    Err(Diagnostic::new(format!(
        "{} is not UTF-8, and a bundle would change the text in its code",
        parts.name_of(file)
    ))
    .help("save it as UTF-8"))
}

/// Puts the bundle in a folder of its own. One that uses crates of a registry gets a package that has only those.
fn keep(
    workspace: &Workspace,
    problem: &Problem,
    source: &Source,
    entry: &Path,
    text: &str,
) -> Result<Source> {
    let package = (source.form == Form::Cargo).then(|| cargo::without_own_crates(&source.path)).flatten();
    let name = if package.is_some() { "src/main.rs".into() } else { file_name(entry).into_owned() };
    if package.is_some() {
        workspace
            .events
            .note("the bundle leaves out the crates of a registry, so the judge must have those".into());
    }
    let mut files = Vec::from_iter(package.iter().flatten().cloned());
    files.push((name.clone(), text.into()));
    let key = Fingerprint::of("bundle").with("files", &files).with("problem", &problem.root).finish();
    let folder = workspace.cache()?.folder("bundles")?.join(key);
    for (name, text) in &files {
        write_unless_taken(&[(&folder.join(name), text.as_bytes())])?;
    }
    let path = folder.join(name);
    let code = Form::Code { language: source.language().into(), entry: path.clone(), others: Vec::new() };
    let form = if package.is_some() { Form::Cargo } else { code };
    Ok(Source { name: format!("the bundle of {}", source.name), path, form, include: Vec::new() })
}

/// In the sandbox where there is one, which hides the user's files even from a whole path.
fn judge(workspace: &Workspace, problem: Problem, bundle: &mut Bundle) -> Result<()> {
    let mut judge = workspace.judge(&problem)?;
    if workspace.confinement == Confinement::Contained && judge.sandbox([]).is_ok() {
        judge = judge.with_confinement(Confinement::Sandbox)?;
    }
    if let Err(why) = problem.require_cases() {
        workspace.events.begin(Stage::Building);
        match judge.build(&mut judge.workers(1)[0], &problem.solutions[0].source)? {
            Ok(_) => bundle.message = why.message,
            Err(it) => (bundle.verdict, bundle.message, bundle.log) = (it.verdict, it.message, it.log),
        }
        return Ok(());
    }
    let are_cases_whole = problem.messages.case_errors.is_empty();
    let plan = RunPlan::of_judge(judge, workspace.jobs);
    for (_, outcome) in plan.run()?.outcomes() {
        // A case that cannot be judged must not hide a later one that fails.
        let failed = outcome.cases.iter().find(|case| case.verdict.blames_program());
        let broken = outcome.cases.iter().find(|case| case.verdict == Verdict::Je && !case.is_unanswered);
        let unanswered = outcome.cases.iter().find(|case| case.is_unanswered);
        (bundle.verdict, bundle.message) = match (failed.or(broken), unanswered) {
            (Some(case), _) => (case.verdict, format!("{}: {}", case.case.name, case.message)),
            (None, Some(case)) if are_cases_whole => {
                (Verdict::Unknown, format!("{}; it ran within the limits there", case.message))
            }
            _ => (outcome.verdict, outcome.message.clone()),
        };
        bundle.log.clone_from(&outcome.log);
        bundle.passed = outcome.cases.iter().filter(|case| case.verdict == Verdict::Ac).count();
    }
    if bundle.verdict == Verdict::Unknown && problem.checking.any_answer && problem.checking.compares() {
        let advice = problem.advise_new("", "checker", " to judge it");
        workspace.events.send(Event::Advice(advice));
    }
    Ok(())
}
