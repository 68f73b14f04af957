//! `testcases/STEM.yml`, in which cargo-compete keeps a problem's samples, time limit and comparison.

use std::path::Path;
use std::time::Duration;

use super::contents::{LARGEST, SavedCase, SavedCases};
use crate::config::document::{Document, KeyValue};
use crate::diagnostic::Result;
use crate::diff::{Mode, Rule, Tolerance};
use crate::files::stem;
use crate::text;
use crate::units::parse_duration;

pub fn read(path: &Path, name: &str) -> Result<SavedCases> {
    let document = Document::yaml(name, text::read(path, LARGEST)?)?;
    let mut contents = SavedCases::default();
    for entry in document.entries()? {
        match entry.key {
            "type" => {
                let types = [("Batch", false), ("Interactive", true), ("Unsubmittable", false)];
                contents.is_interactive = entry.choice(&types)?;
            }
            // `2s 500ms`.
            "timelimit" => {
                let sum =
                    |text: &str| text.split_whitespace().map(parse_duration).sum::<Result<Duration, _>>();
                contents.time = Some(entry.quantity(sum)?).filter(|time| !time.is_zero());
            }
            "match" => contents.rule = rule(&entry, &mut contents.checker)?,
            "cases" => {
                for (case, number) in entry.items().iter().zip(1..) {
                    let test = test(case, number, &mut contents)?;
                    contents.tests.push(test);
                }
            }
            "extend" => entry.items().iter().try_for_each(|more| extension(more, path, &mut contents))?,
            _ => {}
        }
    }
    Ok(contents)
}

/// `None` for a checker, whose command is then kept.
fn rule(entry: &KeyValue, checker: &mut Option<String>) -> Result<Option<Rule>> {
    if !entry.is_table() {
        let modes = [("Exact", Mode::Exact), ("Lines", Mode::Lines), ("SplitWhitespace", Mode::Tokens)];
        return Ok(Some(Rule { mode: entry.choice(&modes)?, ..Rule::default() }));
    }
    let kinds = entry.entries()?;
    let kind = kinds
        .first()
        .ok_or_else(|| entry.error("`match` takes Lines, Exact, SplitWhitespace or Float", ""))?;
    let fields = kind.entries()?;
    let field = |key: &str| fields.iter().find(|field| field.key == key);
    if !kind.choose(kind.key, &[("Float", true), ("Checker", false)])? {
        *checker = Some(field("cmd").map_or(Ok(""), KeyValue::scalar)?.trim().to_owned());
        return Ok(None);
    }
    let error = |key| field(key).map_or(Ok(0.0), KeyValue::number);
    let tolerance = Tolerance { absolute: error("absolute_error")?, relative: error("relative_error")? };
    Ok(Some(Rule { tolerance: Some(tolerance), tolerant_integers: true, ..Rule::default() }))
}

fn test(case: &KeyValue, number: usize, contents: &mut SavedCases) -> Result<SavedCase> {
    let mut test = SavedCase { name: number.to_string(), input: Vec::new(), answer: None, rule: None };
    for field in case.entries()? {
        match field.key {
            "name" => test.name = field.string()?.into(),
            "in" => test.input = field.scalar()?.into(),
            "out" => test.answer = Some(field.scalar()?.into()),
            "match" => test.rule = rule(&field, &mut contents.checker)?,
            "timelimit" => {
                contents.warnings.push(field.error("the time limit of a single case is not used", ""))
            }
            _ => return Err(field.unknown_key("a case has `name`, `in` and `out`")),
        }
    }
    Ok(test)
}

/// The files in `testcases/STEM/` are found as any are that carry the stem. Those elsewhere are not.
fn extension(more: &KeyValue, file: &Path, contents: &mut SavedCases) -> Result<()> {
    let fields = more.entries()?;
    let value =
        |key: &str| fields.iter().find(|field| field.key == key).and_then(|field| field.scalar().ok());
    let is_own =
        value("path").is_some_and(|path| path.trim_start_matches("./").trim_end_matches('/') == stem(file));
    if let Some(first) = fields.first().filter(|_| !is_own) {
        contents.warnings.push(
            first.error(
                "these cases are not read",
                format!("copy them into {}/ beside this file", stem(file)),
            ),
        );
    }
    Ok(())
}
