//! What a search claims of one solution, in the words that the terminal, the JSON and JUnit share.

use crate::search::{
    Claim, Counterexample, Extent, Findings, Oracle, SolutionResult, SpecSource, TestCounts,
};
use crate::units::{count, list, number};

/// What follows the verdict of a counterexample with a doubt.
pub const DOUBTFUL: &str = "on an input that may be invalid";

fn size(stress: &Findings, extent: Extent) -> String {
    match &stress.lead {
        Some(name) if extent.lead > 0 => format!("{name} = {}", number(extent.lead)),
        _ => extent.bytes.to_string(),
    }
}

fn against<'a>(stress: &'a Findings) -> &'a str {
    stress.against.as_ref().map_or("the answers", |source| &source.name)
}

/// What was covered, or why nothing can be said.
pub fn summary(stress: &Findings, entry: &SolutionResult) -> String {
    let counts = entry.evidence.counts;
    let TestCounts { tried, alone, proved, failed, both_crashed, stored, .. } = counts;
    let (tests, decided) = (count(tried, "distinct test"), count(counts.decided(), "distinct test"));
    let (largest, largest_decided) = (size(stress, counts.largest), size(stress, counts.largest_decided));
    let (passes, fails) = if stress.is_original { ("equal", "differs") } else { ("right", "fails") };
    let mut remarks = String::new();
    let maxima = stress.provenance.maxima.iter().map(|it| format!("{} ≤ {}", it.name, number(it.value)));
    let within =
        Some(list(maxima)).filter(|it| !it.is_empty()).map(|it| format!(" with {it}")).unwrap_or_default();
    let (tests, decided, all) = (tests + &within, decided + &within, count(proved, "valid test") + &within);
    if alone < counts.decided() {
        remarks += &format!("; {} ran alone", number(alone));
    }
    if both_crashed > 0 {
        remarks += &format!("; both crashed on {}", number(both_crashed));
    }
    let differences = &entry.outcome.differences;
    match entry.claim() {
        Claim::Proved => format!("{passes} on all {all}, up to {largest}{remarks}"),
        Claim::Passed | Claim::NothingFound if tried == 0 => {
            format!("{passes} on {}, and tried on nothing else", count(stored, "stored case"))
        }
        Claim::Passed => format!("{passes} on {decided}, up to {largest_decided}{remarks}"),
        Claim::NothingFound if entry.evidence.oracle == Oracle::Checker => {
            format!("nothing found by the checker in {decided}, up to {largest_decided}{remarks}")
        }
        Claim::NothingFound => format!("nothing found in {decided}, up to {largest_decided}{remarks}"),
        Claim::NoCrash => format!("nothing found: no crash or broken limit in {tests}, up to {largest}"),
        Claim::TooFewDecided if tried == 0 => "no input was tried".into(),
        Claim::TooFewDecided => {
            format!("{} of {tests} could be decided, which is too few", number(counts.decided()))
        }
        Claim::NeedsChecker if counts.decided() == 0 => "its outputs could not be judged".into(),
        Claim::NeedsChecker => format!("the same as {} on {decided}", against(stress)),
        Claim::OriginalNeverSucceeded => {
            format!("nothing is shown: {} ended well on none of {tests}", against(stress))
        }
        Claim::NothingToCompare => format!("nothing is shown: neither printed or wrote anything in {tests}"),
        Claim::Failed(verdict) if entry.found.is_none() || !verdict.blames_program() => entry.message.clone(),
        Claim::Failed(_) if differences.are_counted => {
            let of = if entry.evidence.is_exhaustive() { format!("all {all}") } else { tests };
            let known = match differences.new_kinds() {
                _ if !differences.has_baseline => String::new(),
                0 => ", none of them new".into(),
                new => format!(", {new} of them new"),
            };
            format!(
                "{fails} on {} of {of}, in {}{known}",
                number(failed),
                count(differences.kinds.len(), "kind")
            )
        }
        Claim::Failed(_) if entry.evidence.is_exhaustive() && failed > 0 => {
            format!("{fails} on {} of all {all}", number(failed))
        }
        Claim::Failed(_) if failed > 1 => format!("{fails} on {} of {tests}", number(failed)),
        Claim::Failed(_) => match entry.outcome.failed_case {
            Some(case) => format!("fails the stored case {case}"),
            None if entry.outcome.counterexample.as_ref().is_some_and(|it| it.doubt.is_some()) => {
                format!("{fails} after {tests}, {DOUBTFUL}")
            }
            None => format!("{fails} after {tests}"),
        },
    }
}

/// What a search that found nothing has left open, and what would settle it.
pub fn gaps(stress: &Findings, entry: &SolutionResult) -> Vec<String> {
    let (counts, claim, name) = (entry.evidence.counts, entry.claim(), against(stress));
    let TestCounts { tried, undecided, unfinished, differing, run_with_checks, valid, .. } = counts;
    let mut gaps = Vec::new();
    let differing_tests = match counts.decided() {
        0 => count(differing, "test"),
        _ => format!("{} more", number(differing)),
    };
    if entry.is_known_to_differ() && !entry.claim_beyond_baseline().is_clean() {
        gaps.push(format!("beyond those, too little could be compared: {name} must end well on some inputs, and print or write"));
    }
    if matches!(claim, Claim::Failed(_)) {
        return gaps;
    }
    if let Some(why) = entry.outcome.original_trouble.as_ref().filter(|_| !counts.original_succeeded) {
        gaps.push(format!("mend {name}, or give it inputs that it takes: {why}"));
    }
    let unanswered = undecided.saturating_sub(unfinished + differing);
    if unanswered > 0 && stress.against.is_some() {
        let (more, size) = (number(unanswered), size(stress, counts.largest));
        let or = if stress.provenance.unread.is_empty() { "" } else { ", or they may be invalid" };
        gaps.push(format!("{more} more, up to {size}, are undecided: {name} gave no answer to trust{or}"));
        if let Some((costly, digits)) =
            // A bound of 1 would leave nothing to test.
            entry
                .outcome
                .observed
                .costly
                .as_ref()
                .filter(|(_, digits)| *digits > 1 && unanswered * 10 > tried)
        {
            let most = u128::MAX >> (128 - digits.clamp(&1, &127));
            gaps.push(format!(
                "a large {costly} is what costs time; --max {costly}={most} spends none on it"
            ));
        } else if claim == Claim::TooFewDecided {
            gaps.push(
                "give it smaller inputs with --max or a narrower --spec, or more time with --for".into(),
            );
        }
    }
    if differing > 0 && !stress.problem.checking.any_answer {
        gaps.push(format!(
            "on {differing_tests} nothing could tell whether its output is right; `run` on a case says why"
        ));
    } else if differing > 0 {
        gaps.push(format!("on {differing_tests} it differs from {name}, but several outputs are right;"));
        gaps.push(stress.problem.advise_new("to judge those, ", "checker", ";").to_string());
        gaps.push("or name a --checker, or compare them all the same with --mode tokens".into());
    }
    if claim == Claim::NoCrash {
        gaps.push(stress.problem.advise_new("to find wrong answers, ", "brute", "").to_string());
    }
    if unfinished > 0 {
        let tests = count(unfinished, "test");
        gaps.push(format!(
            "it was too slow or too large for {tests}, but no limit is stated; give one with -t"
        ));
    }
    if entry.evidence.oracle == Oracle::Checker {
        gaps.push("with no reference, the checker cannot tell that a better output exists".into());
    }
    if run_with_checks > 0 {
        let tests = count(run_with_checks, "test");
        gaps.push(format!("run-time checks found no overflow or stray index in {tests} with no answer"));
    }
    let has_tried_all =
        entry.evidence.source == Some(SpecSource::Spec) && valid.is_some_and(|all| all <= tried);
    if claim == Claim::Passed && has_tried_all && undecided == 0 {
        gaps.push(
            "those are all the valid tests; --exhaustive goes on to a proof, with each run alone".into(),
        );
    }
    gaps
}

/// All of that on one line, or for a failure its cause.
pub fn message(stress: &Findings, entry: &SolutionResult) -> String {
    match (entry.claim(), &entry.outcome.counterexample) {
        (_, Some(Counterexample { doubt: Some(doubt), .. })) => {
            let rule = doubt.rules.first().map(|rule| format!("; it may break: {rule}")).unwrap_or_default();
            format!("{}, {DOUBTFUL}: no sample has {}{rule}", entry.message, doubt.traits.join(", or "))
        }
        (_, Some(found)) if found.failure.unsteady => {
            format!("{}; it disagrees with itself on this input", entry.message)
        }
        (Claim::Failed(_), _) => entry.message.clone(),
        _ => {
            let parts = [summary(stress, entry)].into_iter().chain(gaps(stress, entry));
            parts.map(|part| part.trim_end_matches(';').to_owned()).collect::<Vec<_>>().join("; ")
        }
    }
}
