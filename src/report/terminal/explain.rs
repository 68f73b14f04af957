//! The report of `explain`: the failing input, and then each finding with its line.

use similar::{ChangeTag, TextDiff};

use super::style::{BAD, BOLD, DIM, GOOD, PLAIN, clip, of_verdict, paint};
use super::{Verbosity, View};
use crate::explain::{
    Condition, Diagnosis, EditCount, Explanation, FileHunk, Finding, FormFault, InputPattern, LineEvidence,
    Passed, PatchScore, Proof, Reach,
};
use crate::judge::SkippedFile;
use crate::search::{Claim, SpecSource};
use crate::text::escape;
use crate::units::{count, number};

const MOST_NAMES: usize = 8;

pub fn report(explanation: &Explanation, view: &View) -> String {
    let (stress, entry) = (&explanation.stress, &explanation.stress.entries[0]);
    let name = escape(&entry.source.name);
    let mut text =
        match (&explanation.diagnosis, entry.found.as_ref().zip(entry.outcome.counterexample.as_ref())) {
            (Diagnosis::Passes(passed), _) if entry.claim().is_clean() => {
                return format!("{name} {}. There is nothing to explain.\n", passes(passed));
            }
            (Diagnosis::Passes(_), _) => super::stress::summary(stress, entry),
            (_, Some((found, facts))) if view.verbosity > Verbosity::Quiet => {
                super::stress::counterexample(stress, entry, found, facts, view, &mut Default::default())
                    .trim_start()
                    .to_owned()
            }
            _ => format!(
                "{}  {name}: {}\n",
                paint(of_verdict(entry.verdict()), entry.verdict()),
                escape(&entry.message)
            ),
        };
    let descriptions = descriptions(explanation);
    if !descriptions.is_empty() {
        text += &format!("\n{}\n", descriptions.iter().map(escape).collect::<Vec<_>>().join("\n"));
    }
    let shown = if view.verbosity == Verbosity::Quiet { 1 } else { usize::MAX };
    for (index, finding) in explanation.findings.iter().enumerate().take(shown) {
        text += &format!("\n{}", self::finding(index + 1, finding, view));
    }
    if let Some(verdict) = no_repair(explanation) {
        text += &format!("\n{}\n", verdict.lines().map(escape).collect::<Vec<_>>().join("\n"));
    }
    text + &unexamined(explanation)
}

/// The files of the program that got no edits, a line for each reason.
fn unexamined(explanation: &Explanation) -> String {
    let Diagnosis::Fails(failure) = &explanation.diagnosis else { return String::new() };
    let line = |files: &[SkippedFile]| {
        let mut names: Vec<String> =
            files.iter().take(MOST_NAMES).map(|file| escape(&file.name).to_string()).collect();
        names.extend((files.len() > MOST_NAMES).then(|| format!("and {} more", files.len() - MOST_NAMES)));
        format!("Not examined: {}: {}.\n", names.join(", "), escape(&files[0].reason))
    };
    failure.unexamined.chunk_by(|a, b| a.reason == b.reason).map(line).collect()
}

/// Why there is no repair, if there is a failure without one, and what time ran out for.
fn no_repair(explanation: &Explanation) -> Option<String> {
    let Diagnosis::Fails(failure) = &explanation.diagnosis else { return None };
    let is_proven = explanation.findings.iter().find_map(|finding| match &finding.proof {
        Proof::Edit { passed, .. } => Some(passed.is_proof()),
        _ => None,
    });
    let mut text = match (is_proven, &failure.edits) {
        (Some(true), _) => return None,
        (Some(false), _) => "That edit is not proven to be a repair.".into(),
        (None, Err(reason)) => format!("No edits were tried: {reason}."),
        (None, Ok(EditCount { tried, total })) if tried == total => {
            format!("No repair was found among {}.", count(total, "edit"))
        }
        (None, Ok(EditCount { tried, total })) => format!(
            "No repair was found among the likeliest {} of {}. A longer --for tries more.",
            number(tried),
            count(total, "edit")
        ),
    };
    if failure.is_unchecked {
        text += " Time ran out before the sanitizers and the compiler's warnings were done.";
    }
    if !explanation.findings.is_empty() && explanation.findings.iter().all(Finding::is_weak) {
        text += "\nThese lines are guesses: the fault may be a missing case or a wrong idea. Trace the input above by hand.";
    }
    Some(text)
}

/// What the failures have in common, a sentence each.
pub fn descriptions(explanation: &Explanation) -> Vec<String> {
    let Diagnosis::Fails(failure) = &explanation.diagnosis else { return Vec::new() };
    let form = failure.form.map(|form| match form {
        FormFault::Spacing => "Only the spacing differs from the answer.",
        FormFault::Case => "Only upper and lower case differ from the answer.",
        FormFault::Rounding => "Only the rounding or the format of numbers differs from the answer.",
        FormFault::Prompt => {
            "The answer is there, but so is a prompt or a label, and all of the output is judged."
        }
    });
    let first = explanation.first_name.as_deref().unwrap_or("the first number");
    let pattern = failure.pattern.as_ref().map(|InputPattern { condition, failing, meeting, tests }| {
        let when = match condition {
            Condition::FirstIs(value) => format!("{first} = {value}"),
            Condition::FirstAtMost(most) => format!("{first} ≤ {most}"),
            Condition::FirstAtLeast(least) => format!("{first} ≥ {least}"),
            Condition::FirstIsOdd(is_odd) => format!("{first} is {}", if *is_odd { "odd" } else { "even" }),
            Condition::AnswerIs(text) => format!("the answer is {text}"),
            Condition::AnswerIsNegative => "the answer is negative".into(),
            Condition::AnswerExceeds32Bits => "the answer exceeds 2^31".into(),
            Condition::HasZero => "the input holds a 0".into(),
            Condition::HasNegative => "the input holds a negative number".into(),
            Condition::HasRepeat => "the last line holds a number twice".into(),
            Condition::HasLarge(least) => format!("the input holds a number of {} or more", number(least)),
        };
        let (such, others) = (count(meeting, "such input"), number(tests - meeting));
        format!(
            "It fails only when {when}: on {} of {such}, and on none of {others} others.",
            number(failing)
        )
    });
    form.map(String::from).into_iter().chain(pattern).collect()
}

/// Why a line is suspected.
pub fn evidence(evidence: &LineEvidence) -> String {
    let mut parts = Vec::new();
    if evidence.prints_wrong_text {
        parts.push("it prints text that is not as in the answer".to_owned());
    }
    if let Some(PatchScore { fixed, failing, broken, passing }) = evidence.best_edit {
        let breaks =
            if passing == 0 { String::new() } else { format!(" and breaks {broken} of {passing} passing") };
        parts.push(format!("an edit here mends {fixed} of {}{breaks}", count(failing, "failing input")));
    }
    match evidence.reach {
        Some(Reach { failing, passing }) if passing.0 * failing.1 < failing.0 * passing.1 => {
            parts.push(format!(
                "{} of {} failing runs reach it, and {} of {} passing",
                failing.0, failing.1, passing.0, passing.1
            ))
        }
        _ if !parts.is_empty() => {}
        Some(Reach { failing: (1.., _), .. }) => parts.push("a failing run reaches it".into()),
        _ => parts.push("lines of this kind are often at fault".into()),
    }
    format!("{}: {}", if evidence.is_weak() { "weak evidence" } else { "likely at fault" }, parts.join("; "))
}

/// Completes "with …".
pub fn changes(hunks: &[FileHunk]) -> String {
    if hunks.len() == 1 { "this one change".into() } else { format!("these {} changes", hunks.len()) }
}

/// Completes "it …".
pub fn passes(passed: &Passed) -> String {
    let cases = match (passed.cases, passed.all_cases) {
        (_, 0) => None,
        (0, _) if passed.unanswered > 0 => None,
        (1, all) if 1 + passed.unanswered == all && all > 1 => Some("the one case that has an answer".into()),
        (cases, all) if cases + passed.unanswered == all && cases < all => {
            Some(format!("the {} that have an answer", count(cases, "case")))
        }
        (1, 1) => Some("the one case".into()),
        (cases, all) if cases == all => Some(format!("all {}", count(all, "case"))),
        (cases, all) => {
            Some(format!("the {} of {} that there was time for", number(cases), count(all, "case")))
        }
    };
    let fresh = passed.fresh.map(|fresh| {
        let tests = count(fresh.tests, "fresh test");
        match (fresh.claim, fresh.source) {
            (Claim::Proved, _) => format!("all {} valid tests", number(fresh.tests)),
            (_, Some(SpecSource::Samples)) => format!("{tests} of a guessed spec"),
            (_, Some(SpecSource::Statement)) => format!("{tests} of the spec read from the statement"),
            _ => tests,
        }
    });
    let parts: Vec<String> = cases.into_iter().chain(fresh).collect();
    let unanswered = match passed.unanswered {
        0 => String::new(),
        cases => {
            format!(" (with no answer, {} could show only a crash or a broken limit)", count(cases, "case"))
        }
    };
    let doubt = match passed {
        Passed { fresh: None, .. } => ", but could not be tried on fresh inputs against a reference",
        _ if !passed.has_enough_fresh() => ", which is too few to be sure",
        Passed { is_unchecked: true, .. } => ", but there was no time to run it under the sanitizers",
        Passed { is_one_answer: true, .. } => ", but the small inputs all have the same answer",
        _ => "",
    };
    format!(
        "passes {}{unanswered}{doubt}",
        if parts.is_empty() { "the failing input".into() } else { parts.join(" and ") }
    )
}

fn finding(rank: usize, finding: &Finding, view: &View) -> String {
    let Finding { file, line, cause, code, proof, .. } = finding;
    let cause = if let Proof::Suspect(facts) = proof { evidence(facts) } else { cause.clone() };
    let heading = format!("{rank}. {}: {}\n", paint(BOLD, format!("{}:{line}", escape(file))), escape(cause));
    match proof {
        Proof::Edit { hunks, passed, .. } => {
            let (mut rows, mut shown) = (String::new(), file);
            for FileHunk { file, hunk } in hunks {
                if std::mem::replace(&mut shown, file) != file {
                    rows += &format!("  and in {}:\n", paint(BOLD, escape(file)));
                }
                rows += &edit(hunk.line, &hunk.before, &hunk.after, view);
            }
            format!("{heading}{rows}  With {} it {}.\n", changes(hunks), passes(passed))
        }
        _ => heading + &row(' ', PLAIN, *line, code.trim_start(), view),
    }
}

/// The lines that differ between `before` and `after`, which start at `line`.
pub fn edit(line: usize, before: &str, after: &str, view: &View) -> String {
    let (before, after) = (format!("{before}\n").replace('\r', ""), format!("{after}\n").replace('\r', ""));
    let diff = TextDiff::from_lines(&before, &after);
    let changed =
        || diff.iter_all_changes().filter(|it| it.tag() != ChangeTag::Equal && !it.value().trim().is_empty());
    // In Python the indentation may be all that changes.
    let indent = |code: &str| code.len() - code.trim_start_matches([' ', '\t']).len();
    let margin = changed().map(|change| indent(change.value())).min().unwrap_or(0);
    let rows = changed().map(|change| {
        let (sign, style) = if change.tag() == ChangeTag::Delete { ('-', BAD) } else { ('+', GOOD) };
        let offset = change.new_index().or(change.old_index()).unwrap_or(0);
        row(sign, style, line + offset, &change.value()[margin..], view)
    });
    rows.collect()
}

fn row(sign: char, style: anstyle::Style, line: usize, code: &str, view: &View) -> String {
    let code = clip(&escape(code.trim_end().replace('\t', " ")), view.width.max(160));
    format!("  {} {} {}\n", paint(style, format!("{sign} {line:>3}")), paint(DIM, "│"), paint(style, code))
}
