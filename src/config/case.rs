//! `NAME.toml`, which says of one case what its input and its answer cannot.

use std::fmt::Write;

use super::document::{Document, KeyValue};
use super::keys::CASE;
use crate::case_input::check_path;
use crate::diagnostic::{Result, nearest};
use crate::diff::Mode;
use crate::problem::{CaseOptions, OwnRule, RequiredExit, RequiredStderr, parse_tolerance};

/// What the file states.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct CaseConfig {
    pub args: Option<Vec<String>>,
    pub exit: Option<RequiredExit>,
    pub stderr: Option<RequiredStderr>,
    pub absent: Vec<String>,
    pub rule: OwnRule,
    pub raw: bool,
    pub title: Option<String>,
    pub points: Option<f64>,
}

impl CaseConfig {
    /// Whether `text` is a case by itself, and not some other tool's file.
    pub fn makes_a_case(text: &str) -> bool {
        let top = text.lines().take_while(|line| !line.starts_with('['));
        let mut keys = top.filter_map(|line| Some(line.split_once('=')?.0.trim()));
        keys.any(|key| ["args", "exit", "stderr", "absent"].contains(&key.to_lowercase().as_str()))
    }

    pub fn parse(file: &str, text: String) -> Result<Self> {
        let mut config = Self::default();
        for entry in Document::toml(file, text)?.entries()? {
            match entry.key {
                "args" => config.args = Some(args(&entry)?),
                "exit" if entry.scalar()?.eq_ignore_ascii_case("crash") => {
                    config.exit = Some(RequiredExit::Crash)
                }
                "exit" => config.exit = Some(entry.parsed(RequiredExit::parse)?),
                "stderr" if entry.is_quoted() => {
                    config.stderr = Some(RequiredStderr::Text(entry.scalar()?.into()))
                }
                "stderr" => config.stderr = Some(RequiredStderr::Present(entry.boolean()?)),
                "absent" => {
                    let path = |path: &str| check_path(path.trim_end_matches('/')).map(|()| path.to_owned());
                    config.absent = entry.each(|item| item.parsed(path))?;
                }
                "mode" => config.rule.mode = Some(entry.choice(&Mode::NAMED)?),
                "tolerance" => config.rule.tolerance = Some(entry.parsed(parse_tolerance)?),
                "ignore-case" => config.rule.ignore_case = Some(entry.boolean()?),
                "raw" => config.raw = entry.boolean()?,
                "title" => config.title = Some(entry.string()?.into()),
                "points" => config.points = Some(entry.number()?),
                key => {
                    return Err(entry.unknown_key(match nearest(key, CASE.iter().copied()) {
                        Some(near) => format!("did you mean `{near}`?"),
                        None => format!("the keys of a case are {}", CASE.join(", ")),
                    }));
                }
            }
        }
        Ok(config)
    }

    pub fn laid_over(self, options: CaseOptions) -> CaseOptions {
        let Self { args, exit, stderr, absent, rule: own_rule, title, points, raw: _ } = self;
        CaseOptions {
            args: args.unwrap_or(options.args),
            exit,
            stderr,
            absent,
            own_rule,
            title,
            points,
            ..options
        }
    }

    /// The text that `parse` reads back. It is empty if nothing is stated.
    pub fn text(&self) -> String {
        use toml::Value;
        let Self { args, exit, stderr, absent, rule, raw, title, points } = self.clone();
        let exit = exit.map(|exit| match exit {
            RequiredExit::Code(code) => Value::from(code),
            RequiredExit::Any => "any".into(),
            RequiredExit::Crash => "crash".into(),
        });
        let stderr = stderr.map(|stderr| match stderr {
            RequiredStderr::Text(text) => Value::from(text),
            RequiredStderr::Present(is_present) => is_present.into(),
        });
        let values = [
            ("title", title.map(Value::from)),
            ("points", points.map(Value::from)),
            ("args", args.map(Value::from)),
            ("exit", exit),
            ("stderr", stderr),
            ("absent", (!absent.is_empty()).then(|| absent.into())),
            ("mode", rule.mode.map(|mode| mode.name().into())),
            ("tolerance", rule.tolerance.map(Value::from)),
            ("ignore-case", rule.ignore_case.map(Value::from)),
            ("raw", raw.then_some(true.into())),
        ];
        let mut text = String::new();
        values
            .into_iter()
            .for_each(|(key, value)| value.into_iter().for_each(|it| _ = writeln!(text, "{key} = {it}")));
        text
    }
}

/// One text may be meant as one argument or as several, so it is taken only if that makes no difference.
fn args(entry: &KeyValue) -> Result<Vec<String>> {
    if let Some(words) = entry.scalar().ok().filter(|text| text.contains(char::is_whitespace)) {
        let words = toml::Value::from(shlex::split(words).unwrap_or_default());
        return Err(
            entry.error("the arguments are a list, since no shell splits them", format!("write {words}"))
        );
    }
    entry.each(|item| match item.scalar()? {
        arg if arg.contains('\0') => Err(item.error("an argument cannot hold a NUL", "")),
        arg => Ok(arg.to_owned()),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_written_reads_back() {
        let config = CaseConfig {
            args: Some(["", "a b", "\"'\\\n\t$(x)", "3"].map(String::from).into()),
            exit: Some(RequiredExit::Crash),
            stderr: Some(RequiredStderr::Text("true\r\n".into())),
            absent: vec!["out/".into()],
            rule: OwnRule { mode: Some(Mode::Exact), tolerance: Some(1e-9), ignore_case: Some(true) },
            raw: true,
            title: Some("A title".into()),
            points: Some(2.5),
        };
        assert_eq!(CaseConfig::parse("1.toml", config.text()), Ok(config));
        assert_eq!(CaseConfig::default().text(), "");
    }
}
