//! `statement`: saves a problem's statement where it will be found, and tells what is read of it.

use std::path::{Path, PathBuf};

use super::input;
use super::workspace::Workspace;
use crate::config;
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::files::{self, stem_of};
use crate::formats;
use crate::formats::statement::{is_sample, shares_a_sample};
use crate::infer::statement::{MOST_BYTES, Statement, Terms, is_page};
use crate::problem::{Case, Overrides, Problem, Root};
use crate::search::guess::{self, Guessed};
use crate::sys::console::END_OF_INPUT;
use crate::sys::{RealPath, Slashed};
use crate::text;
use crate::units::count;
use crate::writing::write_new;

pub struct SavedStatement {
    /// As it is shown.
    pub path: String,
    /// False if the file held this text already.
    pub is_new: bool,
    pub statement: Statement,
    /// The spec that it gives, or else one from the samples.
    pub guess: Option<Guessed>,
    /// The user's own spec, which searches take in its place.
    pub own_spec: Option<String>,
}

/// What is pasted or piped, in whichever encoding.
pub fn read_stdin(workspace: &Workspace) -> Result<String> {
    if input::is_typed() {
        workspace.events.note(format!("paste the statement, then press {END_OF_INPUT} on an empty line"));
    }
    let content = input::read_all(&workspace.interrupt)?;
    // Twice as much, since UTF-16 shrinks.
    check_size(content.len() / 2)?;
    Ok(text::decode(&content.head(usize::MAX).to("read the statement")?))
}

fn check_size(size: u64) -> Result<()> {
    if size > MOST_BYTES.0 {
        let message = format!("the statement is larger than {}", MOST_BYTES.exact());
        return Err(Diagnostic::new(message).help("copy only this problem's part of the page"));
    }
    Ok(())
}

/// `stem` is a problem's stem, source or folder. `text` is plain text, Markdown, LaTeX or HTML.
pub fn save(workspace: &Workspace, stem: Option<&Path>, text: &str) -> Result<SavedStatement> {
    workspace.require_writable_problem()?;
    check_size(text.len() as u64)?;
    let text = cleaned(text)?;
    let root = workspace.root().real_path().to_path("open", &workspace.root())?;
    let shown = |path: &Path| files::shown(&root, path);
    let Destination { problem, without_extension, existing } = destination(workspace, &root, stem)?;
    let mut path = without_extension.into_os_string();
    path.push(if is_page(&text) { ".html" } else { ".md" });
    let existing = existing.or(Some(PathBuf::from(&path)).filter(|path| path.symlink_metadata().is_ok()));
    if let Some(other) = existing.as_ref().filter(|it| text::read(it, MOST_BYTES).as_ref() != Ok(&text)) {
        let message = format!("{} is there already, so nothing was written", shown(other));
        return Err(Diagnostic::new(message).help("remove it first, to save this statement in its place"));
    }
    let (is_new, path) = (existing.is_none(), existing.unwrap_or(path.into()));
    let statement = Statement::read(&text);
    let guess = guess::spec_with(&problem, Some(shown(&path)), Ok(Some(&statement)));
    let gives_spec = guess.as_ref().is_ok_and(|guess| guess.from_statement);
    let why_no_spec = guess.as_ref().map_or_else(|error| Some(error.clone()), |it| it.fallback.clone());
    if !gives_spec && !statement.is_problem() && statement.terms == Terms::default() {
        let message =
            "this text has no samples, limits or input format that can be read, so it was not saved";
        return Err(
            Diagnostic::new(message).help("copy the whole statement, with its line breaks and samples")
        );
    }
    check_belongs(workspace, &problem, (&statement, &text), &shown(&path))?;
    if is_new {
        write_new(&[(&path, &text)])?;
    }
    why_no_spec.filter(|_| !statement.terms.interactive).into_iter().for_each(|it| workspace.events.warn(it));
    Ok(SavedStatement {
        path: shown(&path),
        is_new,
        guess: guess.ok().filter(|guess| guess.fits && !statement.terms.interactive),
        statement,
        own_spec: problem.inputs.spec.as_deref().map(shown),
    })
}

/// `text` as it will be read back.
fn cleaned(text: &str) -> Result<String> {
    if text.trim_matches(|letter: char| letter.is_whitespace() || letter == '\u{feff}').is_empty() {
        return Err(Diagnostic::new("the statement is empty").help("paste it, or pipe it in"));
    }
    if text.contains('\0') || text.starts_with("%PDF-") {
        return Err(Diagnostic::new("the statement is not text")
            .help("a PDF or a picture cannot be read; copy the text from it"));
    }
    let bytes = text::clean(text.into()).and_then(|it| it.head(usize::MAX)).to("read the statement")?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

struct Destination {
    /// It has no cases, if no source has that stem yet.
    problem: Problem,
    without_extension: PathBuf,
    existing: Option<PathBuf>,
}

fn destination(workspace: &Workspace, root: &Path, stem: Option<&Path>) -> Result<Destination> {
    let load = |folder: &Path, stem| {
        let (overrides, interrupt) = (workspace.located(&Overrides::of(stem)), &workspace.interrupt);
        Problem::load_all_unless_interrupted(folder.into(), overrides, interrupt)
    };
    let only = |problems| Problem::only(problems, workspace.command.as_deref());
    let beside = stem.and_then(|stem| formats::statement::of_stem(root, &stem.to_string_lossy()));
    // A folder with a config is a problem, even before it has a source.
    let folder = stem.map(|stem| root.join(stem)).filter(|folder| folder.join(config::FILE).is_file());
    let problem = match (folder.as_ref().map_or_else(|| load(root, stem), |it| load(it, None)), stem) {
        (Err(error), Some(stem)) => {
            let problem = Problem::languages_only(root, workspace.user_config.as_deref())?;
            let is_stem = Root::new(root, &problem.languages).is_stem(stem) && stem.extension().is_none();
            if !is_stem || stem.file_name().is_none() || load(root, None).is_err() {
                return Err(error);
            }
            workspace.events.note(format!("no source is called {} yet", stem.slashed()));
            let without_extension = root.join(stem).components().collect();
            return Ok(Destination { problem, without_extension, existing: beside });
        }
        (problems, _) => only(problems?)?,
    };
    let is_beside = |path: &&PathBuf| problem.folder == root && path.parent() == Some(root) && path.is_file();
    let named = problem.solutions.first().map(|it| &it.source.path).filter(|_| stem.is_some());
    let without_extension = match problem.stem.clone().or(named.filter(is_beside).map(|it| stem_of(it))) {
        Some(stem) if problem.folder.join(&stem).join(config::FILE).is_file() => {
            problem.folder.join(stem).join("statement")
        }
        Some(stem) => problem.folder.join(stem),
        None => problem.folder.join("statement"),
    };
    // One that seems to be another problem's is not loaded, and would still be found before the new one.
    let folder = without_extension.parent().filter(|_| without_extension.ends_with("statement"));
    let existing =
        beside.or(problem.inputs.statement.clone()).or_else(|| formats::statement::of_folder(folder?));
    Ok(Destination { existing, without_extension, problem })
}

/// The samples and terms of another problem would fail a right solution, and so may those of half a statement.
fn check_belongs(
    workspace: &Workspace,
    problem: &Problem,
    (statement, text): (&Statement, &str),
    name: &str,
) -> Result<()> {
    let another = |why: String| {
        Err(Diagnostic::new(format!("this seems to be another problem's statement: {why}"))
            .help(format!("name the problem that it is for, or save it as {name} yourself")))
    };
    let cases = Vec::from_iter(problem.cases.iter().filter(|case| !case.from_statement));
    let samples = Vec::from_iter(cases.iter().copied().filter(|case| is_sample(case)));
    let (checking, has_samples) = (&problem.checking, !statement.samples.is_empty());
    let is_shared = shares_a_sample(statement, cases.iter().copied());
    match (&checking.interactive, statement.terms.interactive) {
        (Some(source), false) if has_samples && !is_shared => {
            return another(format!("it is not interactive, and {source} says that this problem is"));
        }
        (None, true) if checking.interactor.is_none() && !is_shared => {
            if let Some(sample) = samples.iter().find(|case| case.answer.is_some()) {
                return another(format!("it is interactive, and this problem has {}", sample.input.name));
            }
        }
        (_, true) => return Ok(()),
        _ => {}
    }
    let warning = match samples.first() {
        Some(sample) if has_samples && !is_shared => {
            return another(format!("{} is not among its samples", sample.input.name));
        }
        Some(sample) if !statement.is_problem() && !is_page(text) && !quotes(text, sample) => {
            return Err(Diagnostic::new(
                "this text seems cut short: it has neither the input format nor the samples, so it was not saved",
            )
            .help("copy the whole statement, down to its last sample"));
        }
        Some(_) if statement.samples.len() < samples.len() => Diagnostic::new(format!(
            "this text may be cut short: the problem has {}, and {} could be read here",
            count(samples.len(), "sample"),
            statement.samples.len()
        ))
        .help(format!("if it is, remove {name} and copy the whole statement")),
        None if has_samples && !is_shared && !cases.is_empty() => {
            Diagnostic::new("none of this statement's samples is among the problem's cases")
                .help(format!("they now join them; remove {name} if it is another's"))
        }
        _ => return Ok(()),
    };
    workspace.events.warn(warning);
    Ok(())
}

/// Whether `text` has the input of `case`, if only under headings that cannot be read.
fn quotes(text: &str, case: &Case) -> bool {
    let words = |text: &str| Vec::from_iter(text.split_whitespace()).join(" ");
    let input = case.input.load().ok().and_then(|it| it.head(text.len()).ok());
    input.is_some_and(|input| words(text).contains(&words(&String::from_utf8_lossy(&input))))
}
