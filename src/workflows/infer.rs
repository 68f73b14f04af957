//! `cases infer`: the spec that a search would read from the statement or guess from the cases.

use crate::diagnostic::{Diagnostic, Result};
use crate::event::Events;
use crate::infer::statement::Statement;
use crate::problem::Problem;
use crate::search::guess::{self, Guessed};

pub struct InferredSpec {
    pub guess: Guessed,
    pub statement: Option<Statement>,
    /// Where it was saved, as shown.
    pub saved: Option<String>,
}

pub fn infer(problem: &Problem, save: bool, events: &Events) -> Result<InferredSpec> {
    let guess = guess::spec(problem)?;
    if let Some(why) = guess.fallback.clone() {
        let is_followed =
            save && why.help.as_ref().is_some_and(|it| it.command == problem.save_spec_command());
        events.warn(if is_followed { why.help("correct the saved spec by hand") } else { why });
    }
    let saved =
        save.then(|| guess::save(problem, guess.spec.text())).transpose()?.map(|path| problem.name_of(&path));
    saved.iter().for_each(|name| events.note(format!("wrote {name}")));
    if !guess.fits {
        let warning = Diagnostic::new("no spec fits the samples");
        events.warn(warning.help("edit the start that follows, or write a generator"));
    }
    Ok(InferredSpec { guess, statement: guess::statement(problem).ok().flatten(), saved })
}
