//! The spec that a search takes from the statement or the samples, where the user gave none.

use super::guess::{self, Guessed};
use super::provenance::{Maximum, Provenance, SpecSource};
use crate::diagnostic::{Advice, Diagnostic, Result};
use crate::event::Event;
use crate::search::setup::Search;
use crate::units;

impl Search<'_> {
    /// With neither a spec nor a generator, takes its inputs from a spec that is read from the statement or else
    /// guessed from the cases, and says so.
    pub fn guess_if_needed(&mut self) -> Result<()> {
        let problem = &self.judge.problem;
        if self.has_inputs() || problem.cases.is_empty() && problem.inputs.statement.is_none() {
            return Ok(());
        }
        let guess = guess::spec(problem)?;
        guess.fallback.clone().into_iter().for_each(|it| self.judge.events.warn(it));
        if !guess.fits {
            return Err(Diagnostic::new(
                "there is no spec and no generator, and no guess at a spec fits the cases",
            )
            .help(problem.advise_new(
                &format!("`{}` writes a start to edit; or ", problem.save_spec_command().join(" ")),
                "generator",
                ", or name one with --generator",
            )));
        }
        self.adopt(guess);
        Ok(())
    }

    /// The same for a command that can do without a spec, and so takes only the statement's. That must allow `input`.
    pub fn read_statement_if_needed(&mut self, input: Option<&[u8]>) -> Result<()> {
        if self.has_inputs() || self.judge.problem.inputs.statement.is_none() {
            return Ok(());
        }
        let warn = |warning| self.judge.events.warn(warning);
        match guess::spec(&self.judge.problem) {
            Ok(guess) if guess.from_statement && guess.fits => self.adopt(guess),
            Ok(guess) => guess.fallback.into_iter().for_each(warn),
            Err(error) => warn(error),
        }
        if let Some(Err(error)) = input.map(|input| self.validity.choices("the input", input)) {
            let message = format!("the statement seems not to allow this input: {}", error.message);
            warn(Diagnostic { message, ..error }.help("so it is shrunk as plain text"));
            (self.validity.spec, self.validity.provenance) = (None, Provenance::default());
            (self.validity.shared, self.validity.largest_sample) = Default::default();
        }
        Ok(())
    }

    /// Makes inputs only within `maxima` from now on.
    pub fn keep_within(&mut self, maxima: &[Maximum]) -> Result<()> {
        for Maximum { name, value } in maxima {
            let spec = self.validity.spec.take().filter(|_| self.generator.is_none()).ok_or_else(|| {
                Diagnostic::new("--max lowers a bound of the spec, and no spec makes these inputs")
                    .help("describe the input in input.spec, or name a spec with --spec")
            })?;
            match spec.highest(name).filter(|high| high <= value) {
                Some(high) => {
                    let message = format!("`{name}` is at most {} already", units::number(high));
                    self.judge.events.warn(Diagnostic::new(message).help("--max cannot raise a bound"));
                }
                None => self.validity.provenance.maxima.push(Maximum { name: name.clone(), value: *value }),
            }
            self.validity.spec = Some(spec.with_maximum(name, *value)?);
        }
        Ok(())
    }

    fn adopt(&mut self, guess: Guessed) {
        let (source, name, origin) = match guess.statement.as_ref().filter(|_| guess.from_statement) {
            Some(name) => (SpecSource::Statement, name.as_str(), format!("read from {name}")),
            None => (SpecSource::Samples, "the guess", "a guess".into()),
        };
        let heading = format!("there is no spec, so this one is {origin}; `");
        let advice =
            Advice::with_command(&heading, self.judge.problem.save_spec_command(), "` keeps it to edit");
        self.judge.events.send(Event::Advice(advice));
        guess.spec.text().lines().skip(1).for_each(|line| self.judge.events.note(format!("    {line}")));
        let mut spec = guess.spec;
        spec.name = name.into();
        self.validity.spec = Some(spec);
        self.validity.provenance = Provenance {
            source: Some(source),
            statement: guess.statement,
            unread: guess.unread,
            answer_form: guess.answer_form,
            maxima: Vec::new(),
        };
        if self.may_break_unread_rules() {
            self.validity.learn_from_samples(&self.judge.problem);
        }
    }
}
