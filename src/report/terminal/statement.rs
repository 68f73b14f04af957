//! What `statement` and `listen` say of a statement that was saved.

use super::style::{DIM, DOUBT, paint};
use super::{Verbosity, View, card};
use crate::infer::statement::Terms;
use crate::text::escape;
use crate::units::{self, count};
use crate::workflows::statement::SavedStatement;

pub fn report(saved: &SavedStatement, view: &View) -> String {
    let SavedStatement { path, is_new, statement, guess, own_spec } = saved;
    let Terms { time, memory, precision, any_case, any_answer, interactive, input_file, output_file } =
        &statement.terms;
    let terms = [
        Some(match statement.samples.len() {
            0 => "no samples of its own".into(),
            samples => count(samples, "sample"),
        }),
        Some(time.map_or("no time limit".into(), units::duration)),
        Some(memory.map_or("no memory limit".into(), |memory| memory.exact())),
        precision.map(|precision| format!("a tolerance of {:e}", precision.error)),
        any_case.then(|| "any letter case".into()),
        any_answer.then(|| "several right answers".into()),
        interactive.then(|| "interactive".into()),
        input_file.as_ref().map(|name| format!("input in {name}")),
        output_file.as_ref().map(|name| format!("output in {name}")),
    ];
    let what = if *is_new { format!("wrote {path}") } else { format!("{path} is there already") };
    let mut text =
        escape(format!("{what}: {}", Vec::from_iter(terms.into_iter().flatten()).join(", "))) + "\n";
    if let Some(guess) = guess.as_ref().filter(|_| view.verbosity > Verbosity::Quiet) {
        let style = |line: &str| match line {
            _ if line.starts_with("# unread") => DOUBT,
            _ if line.starts_with('#') => DIM,
            _ => Default::default(),
        };
        text.extend(guess.spec.text().lines().map(|it| format!("    {}\n", paint(style(it), escape(it)))));
        text.extend(own_spec.iter().map(|own| card::advice("hint", &format!("searches still use {own}"))));
    }
    text
}

/// For a page that came before its problem.
pub fn waiting(url: &str) -> String {
    format!("no problem here is from {url}; its statement is kept until Competitive Companion sends that")
}
