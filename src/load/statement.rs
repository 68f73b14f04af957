//! What the statement says of judging, and its samples. Both hold where nothing else has settled the matter.

use std::collections::HashSet;

use crate::config::Config;
use crate::diagnostic::Diagnostic;
use crate::diff::{self, Mode, Rule, Tolerance};
use crate::formats::description::Description;
use crate::formats::statement;
use crate::infer::statement::{Precision, Sample, Statement, Terms};
use crate::problem::{Case, CaseFile, Messages, Overrides, Root, Storage};
use crate::units;

/// No sample is larger.
const LARGEST_SAMPLE: u64 = 1 << 20;

/// Adds what the statement says to what was `found`, which has the config and the flags in it already.
/// A package says itself how it is judged, so only a limit can be missing there.
pub fn apply(
    root: Root,
    found: &mut Description,
    (config, flags): (&Config, &Overrides),
    is_package: bool,
    messages: &mut Messages,
) {
    let is_settled = is_package && !found.limits.time_assumed && !found.limits.memory_assumed;
    let Some(path) = found.texts.statement.as_ref().filter(|_| !is_settled) else { return };
    let name = root.name_of(path);
    let read = match statement::read(path) {
        Ok(statement) => statement,
        Err(error) => return messages.notes.push(format!("skipped {name}: {}", error.message)),
    };
    let is_chosen = is_package || flags.statement.is_some() || flags.cases.is_some();
    if !is_chosen && let Some(sample) = contradicting_sample(&read, &found.cases.cases) {
        let warning = Diagnostic::new(format!(
            "skipped {name}, which seems to be another problem's statement: {} is not among its samples",
            sample.input.name
        ));
        messages
            .warnings
            .push(warning.help("remove it; or, if it is this problem's, name it with --statement"));
        found.texts.statement = None;
        return;
    }
    let Statement { samples, terms, .. } = read;
    let mut taken = take_limits(&terms, found, config);
    if !is_package {
        taken.extend(take_terms(terms, found, config, flags));
        // Where cases carry points, one more would change what each is worth.
        let is_scored = flags.is_graded
            || config.is_exercise
            || !config.groups.is_empty()
            || found.cases.cases.iter().any(|case| case.options.points.is_some());
        let is_closed = flags.cases.is_some() || is_scored && !found.cases.cases.is_empty();
        if !is_closed && found.checking.interactive.is_none() && found.checking.interactor.is_none() {
            let count = add_samples(&name, samples, found);
            taken.splice(..0, (count > 0).then(|| units::count(count, "sample")));
        }
    }
    if !taken.is_empty() {
        messages.notes.push(format!("from {name}: {}", taken.join(", ")));
    }
}

/// The problem's first sample, if the statement has only others. A later one proves nothing, since some judges hand
/// out more samples than they print.
fn contradicting_sample<'a>(read: &Statement, cases: &'a [Case]) -> Option<&'a Case> {
    let is_first = |case: &&Case| {
        let number = case.name.rsplit(|letter: char| !letter.is_ascii_digit()).next();
        statement::is_sample(case) && number.is_some_and(|it| it.parse() == Ok(1))
    };
    // The samples of an interactive problem are talks, and its cases are not.
    let has_samples = !read.samples.is_empty() && !read.terms.interactive;
    cases.iter().find(is_first).filter(|_| has_samples && !statement::shares_a_sample(read, cases))
}

/// Each of these two gives what it took, in words.
fn take_limits(terms: &Terms, found: &mut Description, config: &Config) -> Vec<String> {
    let limits = &mut found.limits;
    let time = terms.time.filter(|_| limits.time_assumed && found.package.timing.is_none());
    let memory = terms.memory.filter(|_| limits.memory_assumed);
    limits.state(time, memory, None);
    limits.stack = config.stack.unwrap_or(limits.stack);
    let time = time.map(|time| format!("a time limit of {}", units::duration(time)));
    time.into_iter().chain(memory.map(|memory| format!("a memory limit of {}", memory.exact()))).collect()
}

fn take_terms(terms: Terms, found: &mut Description, config: &Config, flags: &Overrides) -> Vec<String> {
    let Description { rule, checking, files, .. } = found;
    let mut taken = Vec::new();
    let mode = flags.mode.or(config.mode);
    let is_users =
        flags.tolerance.or(config.tolerance).is_none() && rule.tolerance == config.user.rule.tolerance;
    if checking.compares() && mode != Some(Mode::Exact) {
        if let Some(Precision { error, is_absolute, is_relative }) = terms.precision
            && (rule.tolerance.is_none() || is_users)
        {
            let [absolute, relative] =
                [is_absolute, is_relative].map(|holds| if holds { error } else { 0.0 });
            rule.tolerance = Some(Tolerance { absolute, relative });
            let only = match (is_absolute, is_relative) {
                (true, false) => " (absolute only)",
                (false, true) => " (relative only)",
                _ => "",
            };
            taken.push(format!("a tolerance of {error:e}{only}"));
        }
        if terms.any_case && config.ignore_case.is_none() && !rule.ignore_case {
            rule.ignore_case = true;
            taken.push("any letter case".into());
        }
    }
    if terms.any_answer && checking.compares() && mode.is_none() {
        checking.any_answer = true;
        taken.push("several right answers".into());
    }
    if terms.interactive && config.interactive.is_none() {
        checking.interactive.get_or_insert_with(|| "the statement".into());
    }
    let streams = [
        ("input", &mut files.input, &config.input_file, terms.input_file),
        ("output", &mut files.output, &config.output_file, terms.output_file),
    ];
    for (stream, file, configured, stated) in streams {
        if let Some(name) = stated.filter(|_| file.is_none() && configured.is_none()) {
            taken.push(format!("{stream} in {name}"));
            *file = Some(name);
        }
    }
    taken
}

/// Puts the samples that are not among the cases before them, and gives their number.
fn add_samples(file: &str, samples: Vec<Sample>, found: &mut Description) -> usize {
    if samples.is_empty() {
        return 0;
    }
    // A sample's output is no pattern.
    let rule = if found.checking.compares() { found.rule.clone() } else { Rule::default() };
    let held = |answer: String| {
        CaseFile::new(file.into(), Storage::Held(diff::answer_for(&answer.as_str().into(), &rule)))
    };
    let cases = &mut found.cases.cases;
    let tokens = |text: &[u8]| -> Vec<Vec<u8>> {
        text.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty()).map(Vec::from).collect()
    };
    let mut missing: Vec<_> = (samples.into_iter().zip(1..))
        .filter_map(|(Sample { input, answer }, number)| {
            Some((tokens(input.as_bytes()), number, input, answer?))
        })
        .collect();
    // UTF-16 and CRLF make a copy longer.
    let longest = missing.iter().map(|(_, _, input, _)| 4 * input.len() as u64 + 64).max().unwrap_or(0);
    for case in cases.iter_mut().filter(|case| case.input.size_on_disk() <= longest.min(LARGEST_SAMPLE)) {
        let Some(input) = case.input.load().ok().and_then(|input| input.head(longest as usize).ok()) else {
            continue;
        };
        let own = tokens(&input);
        for (.., answer) in missing.extract_if(.., |(sample, ..)| *sample == own) {
            case.answer.get_or_insert_with(|| held(answer));
        }
        if missing.is_empty() {
            break;
        }
    }
    let mut names: HashSet<String> = cases.iter().map(|case| case.name.clone()).collect();
    let count = missing.len();
    let added = missing.into_iter().map(|(_, number, input, answer)| {
        let mut name = format!("sample-{number}");
        while !names.insert(name.clone()) {
            name.push('+');
        }
        Case { from_statement: true, ..Case::new(name, CaseFile::held(file, input), Some(held(answer))) }
    });
    cases.splice(..0, added.collect::<Vec<_>>());
    count
}
