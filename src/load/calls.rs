//! `[check] call`: what it cannot go with, and the answers, which must all be literals.

use std::collections::BTreeSet;

use crate::config::Config;
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::diff::ExpectedValue;
use crate::formats::description::Description;
use crate::problem::{CalledNames, Messages, NamedFiles, Overrides};

/// How much of each input is searched for names.
const HEAD: usize = 16 << 10;

pub fn apply(
    found: &mut Description,
    config: &Config,
    flags: &Overrides,
    messages: &mut Messages,
) -> Result<()> {
    if !config.call {
        return Ok(());
    }
    if found.checking.interactor.is_some() || found.files != NamedFiles::default() {
        return Err(Diagnostic::new(
            "`call = true` cannot go with an interactor, or with `input` or `output` under [files]",
        )
        .help("a call reads nothing, and its value is its output; take out one of them"));
    }
    let own_rules = found.cases.cases.iter().filter_map(|case| case.options.rule.as_ref());
    if let Some(rule) = own_rules.chain([&found.rule]).find(|rule| rule.mode.searches()) {
        return Err(Diagnostic::new(format!("`call = true` cannot go with the mode `{}`", rule.mode.name()))
            .help("let the case look, as in `'Ann' in greet('Ann')` with the answer True"));
    }
    if flags.mode.or(config.mode).is_some() {
        let warning = Diagnostic::new("with `call = true`, `mode` holds only for files and error output");
        messages.warnings.push(warning.help("values are compared as Python compares them"));
    }
    found.package.added.supplied.leave_entry_to_solution();
    found.rule.ignore_prompts = false;
    let mut names = BTreeSet::new();
    for case in &mut found.cases.cases {
        case.options.rule.iter_mut().for_each(|rule| rule.ignore_prompts = false);
        // One that cannot be read says so when it is judged.
        let head = case.input.load().ok().and_then(|it| it.head(HEAD).ok()).unwrap_or_default();
        let text = String::from_utf8_lossy(&head);
        let words = text.split(|it: char| !it.is_alphanumeric() && it != '_');
        names.extend(words.filter(|it| it.starts_with(|first: char| !first.is_numeric())).map(String::from));
        if let Some(file) = case.answer.as_ref().filter(|_| found.checking.compares())
            && let Ok(answer) = file.load()
        {
            ExpectedValue::read(&answer.head(usize::MAX).to("read an answer")?)
                .map_err(|error| error.prefixed(&format!("the answer {} ", file.name)))?;
        }
    }
    found.checking.call = Some(CalledNames(names));
    Ok(())
}
