//! `test_group.yaml`, `testdata.yaml` and a case's own YAML file.

use super::reader::unknown_key;
use crate::config::document::{Document, KeyValue, Location};
use crate::diagnostic::{Diagnostic, Result};
use crate::diff::{Mode, Rule, Tolerance};
use crate::problem::{Aggregate, Passing};

/// Keys that have no bearing on judging.
const DESCRIPTIVE: [&str; 6] = [
    "hint",
    "description",
    "input_visualizer_args",
    "output_visualizer_args",
    "visualizer_args",
    "static_validator_args",
];
const KEYS: [&str; 15] = [
    "args",
    "input_validator_args",
    "input_validator_flags",
    "output_validator_args",
    "output_validator_flags",
    "full_feedback",
    "on_reject",
    "accept_score",
    "reject_score",
    "range",
    "grading",
    "grader_flags",
    "max_score",
    "score_aggregation",
    "require_pass",
];

/// What holds for a folder or a case.
#[derive(Debug, Clone, Default)]
pub struct DataSettings {
    pub args: Vec<String>,
    pub checker_args: Vec<String>,
    /// Where `checker_args` were given.
    pub checker_args_location: Option<Location>,
    pub validator_args: Vec<(Option<String>, Vec<String>)>,
    pub full_feedback: Option<bool>,
    pub grading: LegacyScoring,
    /// Unlike the rest, this is not inherited.
    pub scoring: Scoring,
}

/// The legacy format's rules for points.
#[derive(Debug, Clone, Default)]
pub struct LegacyScoring {
    /// One of these keys was given.
    pub stated: bool,
    pub continues: bool,
    pub accept_score: Option<f64>,
    pub reject_score: f64,
    pub range: Option<(f64, f64)>,
    pub custom: bool,
    pub aggregate: Aggregate,
    pub passing: Passing,
    pub ignores_sample: bool,
}

/// The 2025-09 format's rules for points.
#[derive(Debug, Clone, Default)]
pub struct Scoring {
    /// Infinite if `unbounded`.
    pub max_score: Option<f64>,
    /// The inner `None` is `pass-fail`.
    pub aggregate: Option<Option<Aggregate>>,
    pub require_pass: Vec<String>,
}

impl DataSettings {
    /// What a folder or a case below this one has, given its own file.
    pub fn below(&self, own: Option<&Document>, warnings: &mut Vec<Diagnostic>) -> Result<Self> {
        let mut settings = Self { scoring: Scoring::default(), ..self.clone() };
        for entry in own.map_or(Ok(Vec::new()), Document::entries)? {
            settings.take(&entry, warnings)?;
        }
        Ok(settings)
    }

    fn take(&mut self, entry: &KeyValue, warnings: &mut Vec<Diagnostic>) -> Result<()> {
        match entry.key {
            "args" => self.args = entry.words()?,
            "output_validator_args" | "output_validator_flags" => {
                (self.checker_args, self.checker_args_location) =
                    (entry.words()?, Some(entry.value_location()));
            }
            "input_validator_args" | "input_validator_flags" => self.validator_args = validator_args(entry)?,
            "full_feedback" => self.full_feedback = Some(entry.boolean()?),
            "on_reject" | "accept_score" | "reject_score" | "range" | "grading" | "grader_flags" => {
                self.grading.take(entry)?
            }
            "max_score" | "score_aggregation" | "require_pass" => self.scoring.take(entry, warnings)?,
            "scoring" => entry.entries()?.iter().try_for_each(|entry| self.scoring.take(entry, warnings))?,
            "static_validation_score" => {
                warnings.push(
                    entry.error_at_key("static validation is not supported", "its points go to the cases"),
                );
            }
            key if DESCRIPTIVE.contains(&key) => {}
            _ => unknown_key(entry, &KEYS, warnings)?,
        }
        Ok(())
    }
}

/// Arguments for all validators; or a map from a validator's name to its own; or, in the legacy format, a map with
/// the keys `name` and `flags`, or a list of such maps.
fn validator_args(entry: &KeyValue) -> Result<Vec<(Option<String>, Vec<String>)>> {
    let items = entry.items();
    if !items.iter().any(KeyValue::is_table) {
        return Ok(vec![(None, entry.words()?)]);
    }
    let mut all = Vec::new();
    for item in items {
        let entries = item.entries()?;
        if entry.key == "input_validator_flags" && entries.iter().all(|it| matches!(it.key, "name" | "flags"))
        {
            let value = |key| entries.iter().find(|it| it.key == key);
            let name = value("name").map(KeyValue::string).transpose()?;
            all.push((name.map(Into::into), value("flags").map_or(Ok(Vec::new()), KeyValue::words)?));
            continue;
        }
        for named in entries {
            all.push((Some(named.key.into()), named.words()?));
        }
    }
    Ok(all)
}

impl LegacyScoring {
    fn take(&mut self, entry: &KeyValue) -> Result<()> {
        self.stated = true;
        match entry.key {
            "on_reject" => self.continues = entry.choice(&[("break", false), ("continue", true)])?,
            "accept_score" => self.accept_score = Some(entry.number_in(-1e18, 1e18)?),
            "reject_score" => self.reject_score = entry.number_in(-1e18, 1e18)?,
            "grading" => self.custom = entry.choice(&[("default", false), ("custom", true)])?,
            "range" => self.range = Some(range(entry)?),
            _ => {
                (self.aggregate, self.passing, self.ignores_sample) = Default::default();
                // Flags that we do not know are for a custom grader, and the default one ignores them too.
                for flag in entry.words()? {
                    match flag.as_str() {
                        "sum" => self.aggregate = Aggregate::Sum,
                        "avg" => self.aggregate = Aggregate::Average,
                        "min" => self.aggregate = Aggregate::Min,
                        "max" => self.aggregate = Aggregate::Max,
                        "always_accept" => self.passing = Passing::Always,
                        "accept_if_any_accepted" if self.passing != Passing::Always => {
                            self.passing = Passing::AnyPasses
                        }
                        "ignore_sample" => self.ignores_sample = true,
                        _ => {}
                    }
                }
            }
        }
        Ok(())
    }
}

/// Two numbers in order, or one that stands for both.
pub fn range(entry: &KeyValue) -> Result<(f64, f64)> {
    match entry.words()?.iter().map(|word| word.parse::<f64>().ok()).collect::<Vec<_>>()[..] {
        [Some(only)] if only.is_finite() => Ok((only, only)),
        [Some(least), Some(most)] if least <= most => Ok((least, most)),
        _ => Err(entry.error(format!("`{}` takes the least and the greatest score", entry.key), "")),
    }
}

impl Scoring {
    /// The drafts have `score` and `aggregation` under `scoring`.
    fn take(&mut self, entry: &KeyValue, warnings: &mut Vec<Diagnostic>) -> Result<()> {
        const AGGREGATES: [(&str, Option<Aggregate>); 3] =
            [("pass-fail", None), ("sum", Some(Aggregate::Sum)), ("min", Some(Aggregate::Min))];
        match entry.key {
            "max_score" | "score" if entry.scalar()? == "unbounded" => self.max_score = Some(f64::INFINITY),
            "max_score" | "score" => self.max_score = Some(entry.number()?),
            "score_aggregation" | "aggregation" => self.aggregate = Some(entry.choice(&AGGREGATES)?),
            "require_pass" | "require-pass" => self.require_pass = entry.words()?,
            _ => unknown_key(entry, &["score", "aggregation", "require_pass"], warnings)?,
        }
        Ok(())
    }
}

/// How the default output validator compares, given its `flags`.
pub fn default_rule(flags: &[String]) -> Result<Rule, String> {
    let mut rule = Rule { ignore_case: true, tolerant_integers: true, ..Rule::default() };
    let mut flags = flags.iter().map(String::as_str);
    while let Some(flag) = flags.next() {
        match flag {
            "case_sensitive" => rule.ignore_case = false,
            "space_change_sensitive" => rule.mode = Mode::Exact,
            "float_tolerance" | "float_absolute_tolerance" | "float_relative_tolerance" => {
                let error = flags
                    .next()
                    .and_then(|error| error.parse::<f64>().ok())
                    .filter(|error| (0.0..f64::MAX).contains(error));
                let error = error.ok_or_else(|| format!("`{flag}` needs a number after it"))?;
                let tolerance = rule.tolerance.get_or_insert(Tolerance { absolute: 0.0, relative: 0.0 });
                if flag != "float_relative_tolerance" {
                    tolerance.absolute = error;
                }
                if flag != "float_absolute_tolerance" {
                    tolerance.relative = error;
                }
            }
            _ => return Err(format!("the default output validator has no flag `{flag}`")),
        }
    }
    Ok(rule)
}
