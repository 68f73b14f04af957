//! Everything that a program is judged on. Every program gets a case in this form, the reference too.

use super::expected::Expected;
use super::judgement::Judgement;
use crate::case_input::CaseInput;
use crate::content::Content;
use crate::diagnostic::Result;
use crate::diff::{self, Mode, Rule};
use crate::problem::{Case, CaseFile, CaseOptions, Limits, Problem, read_case_folder};

/// Cheap to clone.
#[derive(Debug, Clone)]
pub struct LoadedCase<'a> {
    pub input: CaseInput,
    /// Without one, only crashes, broken limits and what an interactor rejects are looked for.
    pub answer: Option<Content>,
    pub expected: Expected,
    pub options: &'a CaseOptions,
    pub rule: &'a Rule,
    pub limits: Limits,
    /// The stored case that it is, if it is one.
    pub stored: Option<&'a Case>,
    /// The stored case that it is, or that it was made from.
    pub origin: Option<&'a Case>,
    /// The answer file's own bytes, where cleaning changed them.
    pub answer_as_saved: Option<Content>,
    /// With no answer, the checker programs still judge: they get the output in the answer's place.
    pub checks_alone: bool,
    /// The file whose cleaning could change a verdict, if one was changed.
    cleaned: Option<&'a CaseFile>,
    /// The rule judges the output, and no checker does.
    is_compared: bool,
}

impl<'a> LoadedCase<'a> {
    /// Reads a stored case, with its answer if it has a file for that.
    pub fn read(problem: &'a Problem, case: &'a Case) -> Result<Self> {
        let mut loaded = Self::read_input(problem, case)?;
        loaded.expected = Expected::read(problem, &case.options)?;
        if let Some(file) = &case.answer {
            let (answer, as_saved) = file.load_with_original()?;
            let line_ends_count = loaded.rule.mode == Mode::Exact || !problem.checking.compares();
            loaded.cleaned = loaded.cleaned.or(Some(file).filter(|_| as_saved.is_some() && line_ends_count));
            (loaded.answer, loaded.answer_as_saved) = (Some(answer), as_saved);
        }
        Ok(loaded)
    }

    /// Reads a stored case without its answer.
    pub fn read_input(problem: &'a Problem, case: &'a Case) -> Result<Self> {
        let (stdin, as_saved) = case.input.load_with_original()?;
        let files = case.options.files.as_deref().map(|folder| read_case_folder(folder, &problem.root));
        let input = CaseInput {
            stdin,
            args: case.options.args.clone(),
            files: files.transpose()?.unwrap_or_default(),
        };
        let rule = case.options.rule.as_ref().unwrap_or(&problem.rule);
        let unanswered =
            Self::unanswered(input, &case.options, rule, case.limits(problem.limits.time, &problem.limits));
        Ok(Self {
            stored: Some(case),
            origin: Some(case),
            cleaned: as_saved.map(|_| &case.input),
            is_compared: problem.checking.compares(),
            ..unanswered
        })
    }

    /// A standard input that is no stored case, with no answer yet.
    pub fn of_stdin(problem: &'a Problem, stdin: Content) -> Self {
        let rule = problem.options.rule.as_ref().unwrap_or(&problem.rule);
        let input = CaseInput { args: problem.options.args.clone(), ..stdin.into() };
        let case = Self::unanswered(input, &problem.options, rule, problem.limits.clone());
        Self { is_compared: problem.checking.compares(), ..case }
    }

    /// The same for an input that a spec or a generator made, in its form as one text.
    pub fn of_text(problem: &'a Problem, text: Vec<u8>) -> Self {
        Self::of_stdin(problem, Content::default()).with_text(text)
    }

    pub fn with_text(&self, text: Vec<u8>) -> Self {
        self.with_input(self.input.with_text(text))
    }

    pub fn with_stdin(&self, stdin: Content) -> Self {
        self.with_input(CaseInput { stdin, ..self.input.clone() })
    }

    /// Another input with this case's rule and limits, and with nothing expected yet.
    pub fn with_input(&self, input: CaseInput) -> Self {
        let case = Self::unanswered(input, self.options, self.rule, self.limits.clone());
        Self { checks_alone: self.checks_alone, origin: self.origin, is_compared: self.is_compared, ..case }
    }

    fn unanswered(input: CaseInput, options: &'a CaseOptions, rule: &'a Rule, limits: Limits) -> Self {
        Self {
            input,
            answer: None,
            expected: Expected::default(),
            options,
            rule,
            limits,
            stored: None,
            origin: None,
            answer_as_saved: None,
            checks_alone: false,
            cleaned: None,
            is_compared: true,
        }
    }

    pub fn with_answer(&self, answer: Option<Content>) -> Self {
        Self { answer, answer_as_saved: None, ..self.clone() }
    }

    /// With the output of the reference's `run` as its answer, and the files that this changed as those to expect.
    pub fn answered_by(&self, run: &Judgement) -> Self {
        let (output, answer_for) = (&run.run.stdout, |it: &Content| diff::answer_for(it, self.rule));
        let mut case =
            self.with_answer(Some(if self.is_compared { answer_for(output) } else { output.clone() }));
        case.expected.files.extend(run.changed_files.clone());
        case
    }

    /// Whether something says what a run must print or leave behind.
    pub fn has_result(&self) -> bool {
        self.answer.is_some() || !self.expected.is_empty()
    }

    pub fn with_limits(&self, limits: &Limits) -> Self {
        Self { limits: limits.clone(), ..self.clone() }
    }

    /// What to tell someone whose program gives a wrong answer on it, if it did not reach the program as it was saved.
    pub fn cleaning_hint(&self) -> Option<String> {
        let name = &self.cleaned?.name;
        Some(format!(
            "{name} was changed in its line ends or its byte-order mark; --raw uses it as it was saved"
        ))
    }
}
