//! `submissions/submissions.yaml`.

use super::reader::{PackageReader, unknown_key};
use super::settings;
use crate::config::document::KeyValue;
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{Glob, MOST_PAIRS};
use crate::problem::{Case, Requirement};
use crate::units::{self, list};
use crate::verdict::{Expectation, Verdicts};

/// As the format names them.
pub const VERDICTS: [(&str, Verdicts); 4] = [
    ("AC", Verdicts::ACCEPTED),
    ("WA", Verdicts::WRONG_ANSWER),
    ("TLE", Verdicts::TIME_LIMIT),
    ("RTE", Verdicts::RUN_TIME_ERROR),
];
pub const ANY: Verdicts = Verdicts::REJECTED.or(Verdicts::ACCEPTED);
const IN_TIME: Verdicts = Verdicts::ACCEPTED.or(Verdicts::WRONG_ANSWER).or(Verdicts::RUN_TIME_ERROR);
pub const ANYTHING: Expectation = Expectation { permitted: ANY, required: Verdicts::NONE };

/// What `submissions.yaml` says of the submissions that one pattern matches, on all cases or on some.
#[derive(Default)]
pub struct SubmissionRule {
    pub scope: Option<Glob>,
    pub permitted: Option<Verdicts>,
    pub required: Option<Verdicts>,
    pub requirements: Vec<Requirement>,
    /// Whether it sets the lower bound of the time limit.
    pub bounds_time: Option<bool>,
    pub language: Option<String>,
    pub entry: Option<String>,
    pub model: bool,
}

/// Each rule, with the pattern of the submissions that it is about.
pub fn read(reader: &mut PackageReader, cases: &[Case]) -> Result<Vec<(Glob, SubmissionRule)>> {
    let Some(document) = reader.yaml(&reader.root.join("submissions/submissions.yaml"))? else {
        return Ok(Vec::new());
    };
    let (mut rules, mut pairs) = (Vec::new(), 0);
    let names = list(cases.iter().map(|case| &case.name));
    for submissions in document.entries()? {
        let pattern =
            Glob::of_paths(submissions.key).map_err(|why| submissions.error_at_key(why.message, ""))?;
        let (scoped, own): (Vec<_>, Vec<_>) = submissions
            .entries()?
            .into_iter()
            .partition(|entry| entry.is_table() && !entry.key.starts_with("author"));
        rules.push((pattern.clone(), read_rule(&own, reader.warnings)?));
        for entry in scoped {
            pairs += cases.len();
            if pairs > MOST_PAIRS {
                let (most, cases) = (units::number(MOST_PAIRS), units::count(cases.len(), "case"));
                let message = format!("matching these patterns with {cases} takes over {most} tries");
                return Err(entry.error_at_key(message, "cover several groups with one pattern"));
            }
            let scope = Glob::of_paths(entry.key).map_err(|why| entry.error_at_key(why.message, ""))?;
            if !cases.iter().any(|case| scope.matches(&case.name)) {
                reader
                    .warnings
                    .push(entry.error_at_key("this matches no case", format!("there are {names}")));
            }
            let rule = read_rule(&entry.entries()?, reader.warnings)?;
            rules.push((pattern.clone(), SubmissionRule { scope: Some(scope), ..rule }));
        }
    }
    Ok(rules)
}

fn read_rule(entries: &[KeyValue], warnings: &mut Vec<Diagnostic>) -> Result<SubmissionRule> {
    const KEYS: [&str; 7] =
        ["permitted", "required", "score", "message", "use_for_time_limit", "language", "entrypoint"];
    let verdicts = |entry: &KeyValue| entry.each(|item| item.choice(&VERDICTS));
    let union = |all: Vec<Verdicts>| Some(all.into_iter().fold(Verdicts::NONE, Verdicts::or));
    let mut rule = SubmissionRule::default();
    for entry in entries {
        match entry.key {
            "permitted" => rule.permitted = union(verdicts(entry)?),
            "required" => rule.required = union(verdicts(entry)?),
            "score" => rule
                .requirements
                .push(settings::range(entry).map(|(least, most)| Requirement::Score(least..=most))?),
            "message" => rule.requirements.push(Requirement::Message(entry.scalar()?.into())),
            "use_for_time_limit" => {
                let choices =
                    [("true", None), ("false", Some(false)), ("lower", Some(true)), ("upper", Some(false))];
                rule.bounds_time = entry.choice(&choices)?;
                let bound = match entry.scalar()? {
                    "lower" => Expectation { permitted: IN_TIME, ..ANYTHING },
                    "upper" => Expectation { required: Verdicts::TIME_LIMIT, ..ANYTHING },
                    _ => continue,
                };
                rule.requirements.push(Requirement::Verdicts(bound));
            }
            "language" => rule.language = Some(entry.string()?.into()),
            "entrypoint" => rule.entry = Some(entry.string()?.into()),
            "model_solution" => rule.model = entry.boolean()?,
            "authors" | "author" => {}
            _ => unknown_key(entry, &KEYS, warnings)?,
        }
    }
    Ok(rule)
}
