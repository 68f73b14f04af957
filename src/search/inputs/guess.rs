//! A spec for a problem that has none: read from its statement, or else guessed from its samples.

use std::path::PathBuf;

use crate::diagnostic::{Advice, Context, Diagnostic, Result};
use crate::infer::samples::{self, MOST_BYTES, SampleInput};
use crate::infer::statement::{self, AnswerForm, Derived, Obstacle, Statement};
use crate::problem::{Case, Problem};
use crate::spec::{Mentions, Spec};
use crate::suite::smallest_first;
use crate::text;
use crate::units::{Bytes, count};
use crate::writing::write_new;

pub struct Guessed {
    /// Its first line is a comment that says where it came from, and comments with `unread` follow.
    pub spec: Spec,
    /// If not, `spec` is only a start to edit.
    pub fits: bool,
    pub from_statement: bool,
    /// The statement's constraints that the spec may not honour.
    pub unread: Vec<String>,
    pub answer_form: AnswerForm,
    /// The name of the statement, if there is one.
    pub statement: Option<String>,
    /// Why that gave no spec.
    pub fallback: Option<Diagnostic>,
}

pub fn statement(problem: &Problem) -> Result<Option<Statement>> {
    let text = problem.inputs.statement.as_ref().map(|path| text::read(path, statement::MOST_BYTES));
    Ok(text.transpose()?.map(|text| Statement::read(&text)))
}

pub fn spec(problem: &Problem) -> Result<Guessed> {
    let has_parts = |case: &Case| case.options.args != problem.options.args || case.options.files.is_some();
    if !problem.cases.is_empty() && problem.cases.iter().all(has_parts) {
        return Err(Diagnostic::new("every case has arguments or files, and no spec is guessed for those").help(
            r#"describe them in input.spec, as in `args { 1..9, "in.txt" }` and `file "in.txt" { string(1..9, "a-z") }`"#,
        ));
    }
    if problem.checking.call.is_some() {
        return Err(Diagnostic::new(
            "there is no spec and no generator, and no spec of a call can be guessed",
        )
        .help("save a gen.py that prints a random call, or describe the calls in input.spec"));
    }
    let name = problem.inputs.statement.as_ref().map(|path| problem.name_of(path));
    spec_with(problem, name, statement(problem).as_ref().map(Option::as_ref).map_err(Clone::clone))
}

/// As if the problem had that `statement`, in a file of that `name`.
pub fn spec_with(
    problem: &Problem,
    name: Option<String>,
    statement: Result<Option<&Statement>>,
) -> Result<Guessed> {
    let (cases, mut samples): (Vec<&Case>, Vec<SampleInput>) = small_cases(problem)?.into_iter().unzip();
    let shown = text::escape(name.as_deref().unwrap_or_default());
    let (mut unread, mut fallback) = (Vec::new(), None);
    let (mut mentions, mut answer_form) = Default::default();
    match statement {
        Ok(Some(statement)) => {
            mentions = statement.mentions();
            if samples.is_empty() {
                let own = statement.samples.iter().map(|own| SampleInput {
                    input: own.input.clone(),
                    answer_lines: own.answer.as_ref().map(|answer| lines(answer.as_bytes())),
                });
                samples.extend(own.filter(|own| own.input.len() <= MOST_BYTES).take(samples::MOST_SAMPLES));
            }
            let mut bytes = 0;
            let inputs = samples.iter().map(|sample| sample.input.as_str()).take_while(|input| {
                bytes += input.len();
                bytes <= MOST_BYTES
            });
            let inputs: Vec<&str> = inputs.collect();
            match statement.spec(&inputs) {
                Ok(Derived { spec, unread, samples, .. }) => {
                    let heading =
                        format!("Read from {shown}, and checked against {}.", count(samples, "sample"));
                    let spec = annotated(spec, heading, &unread, mentions);
                    return Ok(Guessed {
                        spec,
                        fits: true,
                        from_statement: true,
                        answer_form: statement.answer_form(&unread),
                        unread,
                        statement: name,
                        fallback,
                    });
                }
                Err(obstacle) => {
                    fallback = Some(explain(problem, obstacle, &shown, &cases));
                    unread = statement.constraints();
                    answer_form = statement.answer_form(&unread);
                }
            }
        }
        Ok(None) => {}
        Err(error) => fallback = Some(error),
    }
    if samples.is_empty() {
        return Err(no_samples(problem, fallback));
    }
    let guess = samples::infer(&samples)?;
    let heading = match guess.fits {
        true => format!(
            "A guess from {}. Check it against the statement, and widen its ranges.",
            count(guess.samples, "sample")
        ),
        false => "No spec that was tried reads the samples. This is only a start to edit.".into(),
    };
    let spec = annotated(guess.spec, heading, &unread, mentions);
    let fallback = fallback.map(|why| Diagnostic {
        message: format!("{}, so the spec is guessed from the samples", why.message),
        ..why
    });
    Ok(Guessed {
        spec,
        fits: guess.fits,
        from_statement: false,
        unread,
        answer_form,
        statement: name,
        fallback,
    })
}

fn annotated(mut spec: Spec, heading: String, unread: &[String], mentions: Mentions) -> Spec {
    spec.mentions = mentions;
    let unread = unread.iter().map(|line| format!("unread: {}", text::escape(line)));
    spec.with_comments([heading].into_iter().chain(unread))
}

fn no_samples(problem: &Problem, fallback: Option<Diagnostic>) -> Diagnostic {
    if let Some(why) = fallback {
        return Diagnostic {
            message: format!("{}, and there is no sample to guess a spec from", why.message),
            ..why
        };
    }
    problem.require_cases().err().unwrap_or_else(|| {
        let most = Bytes(MOST_BYTES as u64).exact();
        Diagnostic::new(format!("no case is a text of at most {most} to guess a spec from"))
            .help("add the statement's samples as cases")
    })
}

fn explain(problem: &Problem, obstacle: Obstacle, name: &str, cases: &[&Case]) -> Diagnostic {
    const ANOTHER: &str = "if it is for another problem, name the right one with --statement";
    let by_hand =
        Advice::with_command("`", problem.save_spec_command(), "` writes a spec to correct by hand");
    let (message, help) = match obstacle {
        Obstacle::NoText => (
            format!("no text was found in {name}"),
            "save or paste the statement as text; a picture cannot be read".into(),
        ),
        Obstacle::TooLong => {
            (format!("{name} has too much text for one statement"), "save only this problem's page".into())
        }
        Obstacle::Interactive => {
            (format!("{name} is for an interactive problem, whose input it does not describe"), by_hand)
        }
        Obstacle::NoLineBreaks => (
            format!(
                "{name} has lost its line breaks, which set off its headings and the lines of its samples"
            ),
            "copy the statement again, or save its page as HTML".into(),
        ),
        Obstacle::NoInputSection => (
            format!("no section headed \"Input\" was found in {name}"),
            "save the whole statement; headings are known in English, Chinese and Japanese".into(),
        ),
        Obstacle::UnknownLayout => (format!("the input format in {name} was not understood"), by_hand),
        Obstacle::Mismatch(index) => match cases.get(index) {
            Some(case) => (
                format!("the input format in {name}, as it was read, does not fit {}", case.input.name),
                ANOTHER.into(),
            ),
            None => (
                format!("the input format in {name}, as it was read, does not fit its sample {}", index + 1),
                by_hand,
            ),
        },
        Obstacle::OtherProblem => {
            (format!("the cases are not the samples in {name}, and break its constraints"), ANOTHER.into())
        }
        Obstacle::Unusable => {
            (format!("the constraints in {name}, as they were read, allow almost no input"), by_hand)
        }
    };
    Diagnostic::new(message).help(help)
}

fn small_cases(problem: &Problem) -> Result<Vec<(&Case, SampleInput)>> {
    let cases = smallest_first(problem)
        .into_iter()
        .filter(|case| case.input.recipe().is_none() && !case.from_statement);
    // A file in UTF-16 is twice the size of its text.
    let small =
        cases.take(samples::MOST_SAMPLES).filter(|case| case.input.size_on_disk() <= 2 * MOST_BYTES as u64);
    small.filter_map(|case| sample(case).map(|sample| Some((case, sample?))).transpose()).collect()
}

fn lines(answer: &[u8]) -> usize {
    answer.split(|byte| *byte == b'\n').filter(|line| !line.trim_ascii().is_empty()).count()
}

fn sample(case: &Case) -> Result<Option<SampleInput>> {
    let input = case.input.load()?.head(MOST_BYTES + 1).to("read a case")?;
    if let Some(pasted) = text::pasted(&input) {
        return Err(Diagnostic::new(format!("cannot guess a spec: in {}, {pasted}", case.input.name)));
    }
    let answer = case
        .answer
        .as_ref()
        .map(|answer| answer.load()?.head(4 * MOST_BYTES).to("read an answer"))
        .transpose()?;
    let answer_lines = answer.as_deref().map(lines);
    let input = String::from_utf8(input).ok().filter(|input| input.len() <= MOST_BYTES);
    Ok(input.map(|input| SampleInput { input, answer_lines }))
}

/// Writes `text` as the problem's spec, unless it has one.
pub fn save(problem: &Problem, text: &str) -> Result<PathBuf> {
    if let Some(existing) = &problem.inputs.spec {
        let message = format!("{} exists already", problem.name_of(existing));
        return Err(Diagnostic::new(message).help("move it away first, or leave out --save"));
    }
    let path = problem.inputs.new_spec.clone();
    write_new(&[(&path, text)]).map(|()| path)
}
