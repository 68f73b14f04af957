//! The input and output tests of GitHub Classroom's `autograding.json`, as cases. No command in it is ever run.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

use super::classroom_command::{self, Invocation};
use super::description::Description;
use crate::diagnostic::{Diagnostic, Result, nearest};
use crate::diff::{self, Mode, Rule};
use crate::files::{self, is_among};
use crate::problem::{Case, CaseFile, Messages, RequiredExit, Root};
use crate::text;
use crate::units::{self, Bytes, list};

const NAME: &str = "autograding.json";
const KEYS: [&str; 8] = ["name", "setup", "run", "input", "output", "comparison", "timeout", "points"];
const LARGEST: Bytes = Bytes::mib(64);
/// Classroom's timeouts are minutes, meant for installing and building too. Each endless loop would cost that much.
const LONGEST: Duration = Duration::from_secs(10);

#[derive(Deserialize)]
struct AutogradingFile {
    tests: Vec<ClassroomTest>,
}

#[derive(Deserialize)]
struct ClassroomTest {
    name: String,
    run: String,
    setup: Option<String>,
    input: Option<String>,
    output: Option<String>,
    comparison: Option<String>,
    /// Both are written as numbers or as texts.
    timeout: Option<Value>,
    points: Option<Value>,
    #[serde(flatten)]
    unknown: BTreeMap<String, Value>,
}

pub fn is_named(file: &Path) -> bool {
    is_among(&[NAME], &files::file_name(file))
}

pub fn find(root: Root) -> Option<PathBuf> {
    [root.join(NAME), root.join(".github/classroom").join(NAME)].into_iter().find(|path| path.exists())
}

/// Adds the tests in `file` to the cases that were `found`. One that cannot be a case is an error among them.
pub fn add(root: Root, file: &Path, found: &mut Description, messages: &mut Messages) -> Result<()> {
    let name = root.name_of(file);
    let AutogradingFile { tests } = serde_json::from_str(&text::read(file, LARGEST)?).map_err(|error| {
        Diagnostic::new(format!("cannot read {name}: {error}")).help(
            "it holds a list `tests`, each with a `name` and a `run`; copy it from the repository again",
        )
    })?;
    if let Some((test, key)) =
        tests.iter().find_map(|test| Some((test, test.unknown.keys().find(|key| is_slip(key))?)))
    {
        return Err(Diagnostic::new(format!(
            "the test `{}` in {name} has the unknown key `{key}`",
            test.name
        ))
        .help(format!("the keys are {}", KEYS.join(", "))));
    }
    let read = |test: &ClassroomTest| test.invocation(root, found);
    let invocations: Vec<Result<Invocation, String>> = tests.iter().map(read).collect();
    let programs = BTreeSet::from_iter(invocations.iter().flatten().filter_map(|it| it.program.clone()));
    let stem = found.package.added.supplied.stem.as_ref().map(|stem| stem.to_lowercase());
    let own = stem.filter(|stem| programs.contains(stem));
    if programs.len() > 1 && own.is_none() {
        return Err(Diagnostic::new(format!(
            "the tests in {name} run different programs: {}",
            list(&programs)
        ))
        .help("make each an exercise, as in [exercises.NAME] with `problem = \".\"`, and grade those"));
    }
    let mut names: HashSet<String> = found.cases.cases.iter().map(|case| case.name.clone()).collect();
    let has_points = tests.iter().any(|test| number(&test.points, "points").is_ok_and(|it| it > 0.0));
    let (mut cases, mut others) = (Vec::new(), Vec::new());
    for (test, invocation) in tests.iter().zip(invocations) {
        if own.is_some() && invocation.as_ref().is_ok_and(|it| it.program.is_some() && it.program != own) {
            others.push(&test.name);
            continue;
        }
        match invocation.and_then(|invocation| test.case(&name, invocation.args, has_points)) {
            Ok(mut case) => {
                while !names.insert(case.name.clone()) {
                    case.name.push('+');
                }
                cases.push(case);
            }
            Err(why) => {
                let error = Diagnostic::new(format!("the test `{}` in {name} is not read: {why}", test.name))
                    .help(
                        "write it as a case or take it out of the file, since no score is given without it",
                    );
                match has_points && number(&test.points, "points") == Ok(0.0) {
                    true => messages.warnings.push(error.help("it has no points, so scores stand")),
                    false => found.cases.errors.push(error),
                }
            }
        }
    }
    let time = cases.iter().filter_map(|case| case.options.time).max();
    found.limits.state(time, None, None);
    cases.iter_mut().for_each(|case| _ = case.options.time.take_if(|own| Some(*own) == time));
    let cut = (time == Some(LONGEST)).then(|| format!(", with timeouts cut to {}", units::duration(LONGEST)));
    messages.notes.push(format!(
        "took {} from {name}{}",
        units::count(cases.len(), "case"),
        cut.unwrap_or_default()
    ));
    messages.notes.extend(
        (!others.is_empty()).then(|| format!("skipped the tests of other programs: {}", list(others))),
    );
    found.cases.cases.extend(cases);
    Ok(())
}

/// Whether an unknown `key` may be meant as a known one. Classroom passes over any other, and so does this.
fn is_slip(key: &str) -> bool {
    let key = key.to_lowercase();
    nearest(&key, KEYS).is_some() || KEYS.iter().any(|known| key.contains(known))
}

/// 0 if it is not there.
fn number(value: &Option<Value>, key: &str) -> Result<f64, String> {
    let number = match value {
        None => Some(0.0),
        Some(Value::String(text)) if text.trim().is_empty() => Some(0.0),
        Some(Value::String(text)) => text.trim().parse().ok(),
        Some(other) => other.as_f64(),
    };
    number.filter(|it| (0.0..=1e9).contains(it)).ok_or(format!("its `{key}` is no number from 0 up"))
}

impl ClassroomTest {
    fn invocation(&self, root: Root, found: &Description) -> Result<Invocation, String> {
        if [&self.input, &self.output].into_iter().flatten().all(String::is_empty) {
            return Err(format!("it has no input and no output, and only runs `{}`", self.run));
        }
        let invocation = classroom_command::read(self.setup.as_deref().unwrap_or_default(), &self.run)?;
        let is_left_behind = |arg: &&String| {
            !arg.is_empty()
                && root.join(arg).is_file()
                && !found.package.added.supplied.replaces(arg.as_ref())
        };
        match invocation.args.iter().find(is_left_behind) {
            Some(file) => {
                Err(format!("it needs the file {file}, which `supply` under [submission] does not name"))
            }
            None => Ok(invocation),
        }
    }

    fn case(&self, file: &str, args: Vec<String>, has_points: bool) -> Result<Case, String> {
        let output = self.output.as_deref().unwrap_or_default();
        let (mode, answer) = match self.comparison.as_deref().unwrap_or_default() {
            "exact" => (Mode::Exact, output.trim().replace("\r\n", "\n")),
            "regex" => (Mode::Regex, from_javascript(output)),
            "included" | "" => (Mode::Contains, output.trim().replace("\r\n", "\n")),
            other => return Err(format!("its comparison `{other}` is none of included, exact and regex")),
        };
        let rule = Rule { mode, trims: true, ..Rule::default() };
        let is_any = match mode {
            Mode::Regex => diff::matches_anything(&answer.as_str().into(), &rule)
                .map_err(|cause| format!("its pattern cannot be used: {cause}"))?,
            _ => mode == Mode::Contains && answer.is_empty(),
        };
        let name =
            Some(files::words(&String::from_iter(self.name.nfc())).join("-")).filter(|it| !it.is_empty());
        let name = name.map_or("test".into(), |name| name[..name.floor_char_boundary(100)].to_owned());
        let input = CaseFile::held(file, self.input.clone().unwrap_or_default());
        let mut case = Case::new(name, input, (!is_any).then(|| CaseFile::held(file, answer + "\n")));
        case.keep_raw();
        let (minutes, points) = (number(&self.timeout, "timeout")?, number(&self.points, "points")?);
        let options = &mut case.options;
        options.time =
            Some(LONGEST.min(Duration::from_secs_f64(60.0 * if minutes > 0.0 { minutes } else { 1.0 })));
        (options.args, options.title, options.points) =
            (args, Some(self.name.clone()).filter(|it| !it.trim().is_empty()), has_points.then_some(points));
        (options.rule, options.own_rule.mode) = (Some(rule), Some(mode));
        options.exit = is_any.then_some(RequiredExit::Code(0));
        Ok(case)
    }
}

/// A pattern that means here what `pattern` means to JavaScript with no flags: its anchors are those of the whole
/// text, its classes are ASCII's, and a brace or a bracket that opens nothing stands for itself.
fn from_javascript(pattern: &str) -> String {
    let (mut ours, mut in_class, mut rest) = (String::from("(?-m)"), false, pattern.chars());
    while let Some(character) = rest.next() {
        let is_count = || {
            let counts = rest.as_str().split_once('}').map_or("", |(counts, _)| counts);
            let (least, most) = counts.split_once(',').unwrap_or((counts, ""));
            files::is_number(least) && (most.is_empty() || files::is_number(most))
        };
        match character {
            '\\' => match rest.next().unwrap_or('\\') {
                'd' => ours += "[0-9]",
                'D' => ours += "[^0-9]",
                'w' => ours += "[0-9A-Za-z_]",
                'W' => ours += "[^0-9A-Za-z_]",
                'b' if in_class => ours += r"\x08",
                edge @ ('b' | 'B') if !in_class => ours += &format!(r"(?-u:\{edge})"),
                kept if kept.is_ascii_digit() || "sSnrtfvxuck".contains(kept) => ours.extend(['\\', kept]),
                plain => ours += &regex::escape(&plain.to_string()),
            },
            '\n' => ours += r"\n",
            '[' | '&' | '~' if in_class => ours.extend(['\\', character]),
            '[' if rest.as_str().starts_with("^]") => {
                ours += "(?s:.)";
                rest.nth(1);
            }
            '[' | ']' => {
                in_class = character == '[';
                ours.push(character);
            }
            '{' if !is_count() => ours += r"\{",
            _ => ours.push(character),
        }
    }
    ours
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_means_what_it_does_to_classroom() {
        // A pattern, an output that it matches there, and one that it does not.
        let table = [
            (r"^\d+$", "\n 42\r\n", "n:\n42\n"),
            (r"^\w+\D$", "ab!\n", "12\n"),
            (r"\d", "7", "٧"),
            (r"{a{2}}", "{aa}", "{a}"),
            (r"[[\d]\]\<\z", "[]<z", "a]<z"),
            (r"a[^]b\b", "a\nbé", "a\nbc"),
            ("a\nb", "a\r\nb", "ab"),
        ];
        let rule = Rule { mode: Mode::Regex, trims: true, ..Rule::default() };
        for (pattern, right, wrong) in table {
            let answer = from_javascript(pattern).as_str().into();
            let passes = [right, wrong].map(|it| diff::accepts(&answer, &it.into(), &rule).unwrap());
            assert_eq!(passes, [true, false], "{pattern}");
        }
    }
}
