//! Judging a function: the input is a call, the output is its value, and the messages say so.

use std::path::Path;

use super::case::LoadedCase;
use super::judgement::Judgement;
use crate::case_input::CaseInput;
use crate::content::Content;
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::diff::{self, ExpectedValue, Rule, Tolerance};
use crate::exec::Exit;
use crate::files::file_name;
use crate::language::{Form, read_code, read_crash};
use crate::problem::{Problem, RequiredExit};
use crate::toolchain::Program;
use crate::verdict::Verdict;

/// The status with which the caller refuses its input.
const BAD_CASE: i32 = 96;
/// A longer input is not quoted.
const MOST_QUOTED: usize = 64 << 10;

fn whole(content: &Content) -> Result<Vec<u8>> {
    content.head(usize::MAX).to("read a value")
}

/// `program`, made to evaluate its input.
pub fn called(program: &Program) -> Result<Program> {
    program.called().ok_or_else(|| {
        Diagnostic::new(format!(
            "`call = true` calls functions in Python, and {} is not run as Python",
            program.name()
        ))
        .help("for another language, take that key out and supply a driver under [submission]")
    })
}

/// The call, as a message starts with it. Nobody reads those of an edited program.
fn quoted(program: &Program, case: &LoadedCase) -> String {
    let input = &case.input.stdin;
    let is_quoted = input.len() <= MOST_QUOTED as u64 && !program.is_edited();
    let caller = program.language().traits.runtime.caller.filter(|_| is_quoted);
    let text =
        caller.and_then(|it| (it.last_expression)(&String::from_utf8(input.head(MOST_QUOTED).ok()?).ok()?));
    text.map_or("the call".into(), |text| format!("`{}`", diff::shown_value(text.as_bytes())))
}

/// The call that `input` is, on smaller values.
pub fn smaller_calls(program: &Program, input: &CaseInput) -> impl Iterator<Item = CaseInput> + use<> {
    let text = whole(&input.stdin).ok().and_then(|it| String::from_utf8(it).ok()).unwrap_or_default();
    let reductions = program.language().traits.runtime.caller.map(|it| (it.reductions)(&text));
    let input = input.clone();
    reductions.into_iter().flatten().map(move |(span, smaller)| {
        let stdin = [&text[..span.start], &smaller, &text[span.end..]].concat().into_bytes().into();
        CaseInput { stdin, ..input.clone() }
    })
}

/// `judgement`, which is of how a run ended, in the terms of a call.
pub fn ended(judgement: Judgement, program: &Program, case: &LoadedCase) -> Judgement {
    let (run, traits) = (&judgement.run, &program.language().traits);
    if judgement.verdict == Verdict::Ac
        && (!run.stdout.is_empty() || case.expected.exit == Some(RequiredExit::Crash))
    {
        return judgement;
    }
    if run.exit == Exit::Code(BAD_CASE) && run.stop.is_none() {
        let why = String::from_utf8_lossy(&run.stderr);
        let message = format!("the input is no call in Python: {}", why.lines().last().unwrap_or_default());
        return judgement.failed(Verdict::Je, message);
    }
    let crash = read_crash(traits, &run.stderr).filter(|it| it.is_certain && run.exit == Exit::Code(1));
    let (verdict, what) = match (judgement.verdict, crash) {
        (Verdict::Ac | Verdict::Re, Some(crash)) => {
            let place = crash.frames.first().map(|frame| match program.source().file_of(frame) {
                Some(_) => format!(" at line {}", frame.line),
                None => format!(" at line {} of {}", frame.line, file_name(Path::new(&frame.path))),
            });
            let (kind, why) = crash.cause.split_at(crash.cause.find(": ").unwrap_or(crash.cause.len()));
            (Verdict::Re, format!("raised {kind}{}{why}", place.unwrap_or_default()))
        }
        (Verdict::Ac, None) => (Verdict::Re, "did not return: the program was ended first".into()),
        (Verdict::Re, None) => (Verdict::Re, format!("did not return: {}", judgement.message)),
        (verdict @ (Verdict::Tle | Verdict::Mle | Verdict::Ole), _) => (verdict, judgement.message.clone()),
        _ => return judgement,
    };
    let colon = if verdict == Verdict::Re { "" } else { ":" };
    judgement.failed(verdict, format!("{}{colon} {what}", quoted(program, case)))
}

/// WA, if the value that a run gave is not `answer`.
pub fn compared(
    judgement: Judgement,
    answer: &Content,
    program: &Program,
    case: &LoadedCase,
) -> Result<Judgement> {
    let (answer, output) = (whole(answer)?, whole(&judgement.run.stdout)?);
    let expected = match ExpectedValue::read(&answer) {
        Ok(expected) => expected,
        Err(error) => {
            let message = format!("the answer to {} {error}", quoted(program, case));
            return Ok(judgement.failed(Verdict::Je, message));
        }
    };
    let Some(difference) = expected.difference(&output, case.rule) else { return Ok(judgement) };
    let is_right = |text: &[u8], rule: &Rule| expected.difference(text, rule).is_none();
    let printed = judgement.run.stderr.trim_ascii().rsplit(|it| *it == b'\n').next().unwrap_or_default();
    let tolerant =
        Rule { tolerance: Some(Tolerance { absolute: 1e-9, relative: 1e-9 }), ..case.rule.clone() };
    let hint = if is_right(printed, case.rule) || is_right(&[b"'", printed, b"'"].concat(), case.rule) {
        Some("it printed the right value, but must return it").filter(|_| !printed.is_empty())
    } else {
        is_right(&output, &tolerant).then_some("it differs only by rounding, which `tolerance = 1e-9` allows")
    };
    let mut judgement = judgement.wrong(format!("{} {difference}", quoted(program, case)), None);
    judgement.hints.extend(hint.map(String::from));
    Ok(judgement)
}

/// An error if `case` is a call, and the reference's `run` on it gave a value that no other can be held to.
pub fn require_literal(
    problem: &Problem,
    reference: &Program,
    case: &LoadedCase,
    run: &Judgement,
) -> Result<()> {
    if problem.checking.call.is_none() || !problem.checking.compares() {
        return Ok(());
    }
    ExpectedValue::read(&whole(&run.run.stdout)?).map(drop).map_err(|error| {
        let (name, call) = (reference.name(), quoted(reference, case));
        Diagnostic { message: format!("the answer that {name} gives to {call} {}", error.message), ..error }
    })
}

/// Says so, if a teacher's driver gave the right output after what the student's file printed as it was imported.
pub fn name_print_on_import(
    judgement: &mut Judgement,
    problem: &Problem,
    program: &Program,
    case: &LoadedCase,
) {
    let (source, supplied) = (program.source(), &problem.package.added.supplied);
    let find = || {
        let is_driven =
            judgement.difference.is_some() && !supplied.drivers.is_empty() && !program.is_edited();
        let (caller, answer) = (source.traits().runtime.caller.filter(|_| is_driven)?, case.answer.as_ref()?);
        let Form::Code { entry, .. } = &source.form else { return None };
        let output = judgement.run.stdout.head(MOST_QUOTED).ok()?;
        let breaks = memchr::memchr_iter(b'\n', answer.head(MOST_QUOTED).ok()?.trim_ascii_end()).count();
        let start = memchr::memrchr_iter(b'\n', output.trim_ascii_end()).nth(breaks)?;
        diff::accepts(answer, &output[start + 1..].to_vec().into(), case.rule).ok().filter(|is| *is)?;
        let files = problem.languages.files_reached(source, vec![entry.clone()], &[]);
        let mut own = files.into_iter().filter(|file| !supplied.replaces(file));
        own.find_map(|file| Some(((caller.first_print)(&read_code(&file))?, file)))
    };
    if let Some((line, file)) = find() {
        let name = file_name(&file);
        judgement.message +=
            &format!("; {name} prints at line {line} as it is imported, and the rest is right");
        judgement.prints_on_import = true;
    }
}
