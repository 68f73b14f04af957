//! `cases add`: an input of the user's becomes a case, beside the others.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::input;
use crate::content::Content;
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::judge::{Judge, LoadedCase};
use crate::language::Source;
use crate::problem::{NewCase, Problem};
use crate::suite;
use crate::sys::console::END_OF_INPUT;
use crate::sys::{NameRules, Slashed};
use crate::writing::{write_new, write_unless_taken};

/// How long the reference gets for each stored case, on which it is checked before it is believed.
const CHECK_TIME: Duration = Duration::from_millis(1500);

/// `None` or `-` for a file stands for stdin.
pub struct AddOptions {
    pub input: Option<PathBuf>,
    pub answer: Option<PathBuf>,
    pub name: Option<String>,
    pub jobs: usize,
}

impl AddOptions {
    fn is_input_on_stdin(&self) -> bool {
        self.input.as_deref().is_none_or(|path| path == Path::new("-"))
    }
}

/// Paths are as they are shown.
#[derive(serde::Serialize)]
pub struct Added {
    pub name: String,
    pub input: String,
    pub answer: Option<String>,
    /// The reference, if it gave the answer.
    pub answered_by: Option<String>,
    /// Where the answer belongs, if the case cannot be judged without one.
    #[serde(skip)]
    pub missing: Option<String>,
}

pub fn add(judge: &Judge, options: &AddOptions) -> Result<Added> {
    let problem = &judge.problem;
    // Whatever can be refused is refused before anything is typed. What comes through a pipe has been typed already.
    if let Err(error) = check_name(problem, options.name.as_deref()) {
        let is_piped = options.is_input_on_stdin() && !input::is_typed();
        let piped = is_piped.then(|| input::read_all(&judge.interrupt).ok()).flatten();
        return Err(piped.iter().filter(|input| !input.is_empty()).fold(error, rescue));
    }
    let (input, mut answer) = read_both(judge, options)?;
    // The input is safe before the reference is asked, however that ends.
    let new = write(problem, options.name.as_deref(), &input, answer.as_ref())
        .map_err(|error| if options.is_input_on_stdin() { rescue(error, &input) } else { error })?;
    let mut answered_by = None;
    let is_asked = answer.is_none() && problem.checking.needs_answer() && !judge.interrupt.is_set();
    if let Some(reference) = problem.reference.as_ref().filter(|_| is_asked) {
        let save = |given: Content| write_new(&[(&new.answer, bytes(&given)?)]).map(|()| given);
        match ask(judge, reference, &input, options.jobs).and_then(save) {
            Ok(given) => (answer, answered_by) = (Some(given), Some(reference.name.clone())),
            Err(error) => judge.events.warn(error.help("the input is kept without an answer")),
        }
    }
    let missing = (answer.is_none() && problem.checking.needs_answer()).then(|| problem.name_of(&new.answer));
    let answer = answer.map(|_| problem.name_of(&new.answer));
    Ok(Added { name: new.name, input: problem.name_of(&new.input), answer, answered_by, missing })
}

fn check_name(problem: &Problem, name: Option<&str>) -> Result<()> {
    if let Some(name) = name.filter(|name| !is_plain(name) || NameRules::HERE.fault(name).is_some()) {
        return Err(Diagnostic::new(format!("`{name}` cannot name a case"))
            .help("use letters, digits, - and _, as in --name all-equal"));
    }
    let new = problem.new_case(name);
    let taken = [&new.input, &new.answer].into_iter().find(|path| path.symlink_metadata().is_ok());
    let same =
        problem.cases.iter().find(|case| case.name == new.name).map(|case| format!("the case {}", case.name));
    match taken.map(|path| problem.name_of(path)).or(same) {
        Some(what) => Err(Diagnostic::new(format!("{what} is there already, so nothing was written"))
            .help("choose another --name, or leave that out for the next free number")),
        None => Ok(()),
    }
}

fn bytes(content: &Content) -> Result<Vec<u8>> {
    content.head(usize::MAX).to("read the case")
}

/// Writes the case under the first name that is free. Another command may have taken one while this was typed.
fn write(
    problem: &Problem,
    name: Option<&str>,
    input: &Content,
    answer: Option<&Content>,
) -> Result<NewCase> {
    let (input, answer) = (bytes(input)?, answer.map(bytes).transpose()?);
    let mut new = problem.new_case(name);
    for number in 2.. {
        let files = [(&*new.input, Some(&input[..])), (&new.answer, answer.as_deref())].into_iter();
        let files: Vec<_> = files.filter_map(|(path, bytes)| Some((path, bytes?))).collect();
        if write_unless_taken(&files)?.is_none() {
            break;
        }
        new = problem.new_case(name.map(|name| format!("{name}-{number}")).as_deref());
    }
    Ok(new)
}

/// `error`, with the place of a copy of the `input` that could not be saved, if there is room for one.
fn rescue(error: Diagnostic, input: &Content) -> Diagnostic {
    let copy = || {
        let path = std::env::temp_dir().join(format!("blockhouse-{}.in", &input.hash().ok()?.to_hex()[..10]));
        write_new(&[(&path, bytes(input).ok()?)]).ok().map(|()| path)
    };
    match copy() {
        Some(path) => {
            let earlier = error.help.as_ref().map(|help| format!("{help}; ")).unwrap_or_default();
            error.help(format!("{earlier}the input is kept in {}; name that with --input", path.slashed()))
        }
        None => error,
    }
}

fn is_plain(name: &str) -> bool {
    name.starts_with(char::is_alphanumeric)
        && name.len() <= 100
        && name.chars().all(|letter| letter.is_alphanumeric() || "-_".contains(letter))
}

/// The input, and the answer if there is one. After an input that is typed, the answer is asked for too.
fn read_both(judge: &Judge, options: &AddOptions) -> Result<(Content, Option<Content>)> {
    let file = |path: &Option<PathBuf>| path.clone().filter(|path| path != Path::new("-"));
    let (input_file, answer_file) = (file(&options.input), file(&options.answer));
    let is_typed = input::is_typed();
    let answer_on_stdin =
        answer_file.is_none() && (options.answer.is_some() || is_typed && input_file.is_none());
    if answer_on_stdin && input_file.is_none() && !is_typed {
        return Err(Diagnostic::new("the input and the answer cannot both come through one pipe")
            .help("name a file for one of them, with --input or --answer"));
    }
    let from_stdin = |prompt: &str| {
        if is_typed {
            judge.events.note(prompt.into());
        }
        input::read_all(&judge.interrupt).map(|content| Some(content).filter(|content| !content.is_empty()))
    };
    let mut answer = answer_file.as_deref().map(input::read_file).transpose()?;
    let input = match input_file {
        Some(path) => input::read_file(&path)?,
        None => {
            from_stdin(&format!("type or paste the input; {END_OF_INPUT} ends it"))?.ok_or_else(|| {
                Diagnostic::new("no input came, so nothing was written")
                    .help("paste it, pipe it in, or name its file with --input")
            })?
        }
    };
    if answer_on_stdin {
        // A Ctrl-C here gives up the answer, and not the input.
        answer = from_stdin(&format!(
            "now the answer, and {END_OF_INPUT}; or just {END_OF_INPUT} if you do not know it"
        ))
        .or_else(|error| if judge.interrupt.is_set() { Ok(None) } else { Err(error) })?;
    }
    let clean = |content| judge.problem.clean(content).to("read the case");
    Ok((clean(input)?, answer.map(clean).transpose()?))
}

fn ask(judge: &Judge, reference: &Source, input: &Content, jobs: usize) -> Result<Content> {
    let workers = &mut judge.workers(jobs);
    let built = judge.build(&mut workers[0], reference)?;
    let program = built.map_err(|unbuilt| unbuilt.into_error("the reference", reference))?;
    suite::check_reference(judge, workers, &program, Some(CHECK_TIME))?;
    let case = LoadedCase::of_stdin(&judge.problem, input.clone());
    Ok(suite::answered(judge, &mut workers[0], &program, &case)?.answer.unwrap_or_default())
}
