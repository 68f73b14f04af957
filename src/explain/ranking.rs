//! How suspect each line is, by what it does, which runs reach it, what edits to it achieve, and what the checks say.

use std::collections::BTreeMap;

use super::coverage::Coverage;
use super::finding::{Finding, LineEvidence, PatchScore, Proof, Reach};
use super::repair::trial::{PatchEffect, PatchTrial};
use crate::edits::{CodeLine, EditKind, LineKind};

/// More tokens than this make a line no more suspect.
const LONG_LINE: usize = 100;

pub struct Suspect {
    pub line: usize,
    pub suspicion: f64,
    pub evidence: LineEvidence,
}

/// How often such a line is the faulty one in real submissions, against a condition of a dozen tokens.
fn prior(line: Option<&CodeLine>) -> f64 {
    let Some(CodeLine { kind, tokens }) = line else { return 0.5 };
    let of_kind = match kind {
        LineKind::Prints => 1.3,
        LineKind::Decides => 1.0,
        LineKind::Computes => 0.9,
        LineKind::Loops => 0.65,
        LineKind::Library => 0.3,
        LineKind::Reads => 0.2,
    };
    of_kind * ((2 + tokens.min(&LONG_LINE)) as f64 / 14.0).sqrt()
}

/// How near `score` is to a repair's, from 0 to 1. A few runs count for less than many.
pub fn quality(score: PatchScore) -> f64 {
    let fixed = score.fixed as f64 / (score.failing as f64 + 0.5);
    let kept = 1.0 - (score.broken as f64 + 0.2) / (score.passing as f64 + 1.0);
    fixed.powf(1.5) * kept.powi(3)
}

/// What `trial` says against its lines.
pub fn weight(trial: &PatchTrial) -> f64 {
    let quality = match trial.effect {
        PatchEffect::Closer => quality(trial.score).max(0.5),
        _ if trial.patch.has(EditKind::Guard) => 0.0,
        _ => quality(trial.score),
    };
    let repair = if trial.score.is_perfect() && !trial.patch.has(EditKind::Forced) { 3.0 } else { 1.0 };
    let lines = trial.patch.edits().chunk_by(|a, b| a.line == b.line).count();
    repair * quality * (trial.patch.likelihood / lines as f64).sqrt()
}

/// The lines that could be at fault, the most suspect first. `findings` are those of the checks, in the same file.
pub fn rank(
    kinds: &BTreeMap<usize, CodeLine>,
    coverage: &Coverage,
    trials: &[PatchTrial],
    findings: &[&Finding],
) -> Vec<Suspect> {
    let mut by_line: BTreeMap<usize, Vec<&PatchTrial>> =
        kinds.keys().map(|&line| (line, Vec::new())).collect();
    by_line.extend(findings.iter().map(|finding| (finding.line, Vec::new())));
    for trial in trials {
        trial.patch.lines().for_each(|line| by_line.entry(line).or_default().push(trial));
    }
    let suspect = |(line, mut trials): (usize, Vec<&PatchTrial>)| {
        trials.sort_by(|a, b| weight(b).total_cmp(&weight(a)));
        let edits: f64 = trials.iter().zip([1.0, 0.3, 0.1]).map(|(trial, share)| share * weight(trial)).sum();
        let matters = trials.iter().any(|trial| trial.effect != PatchEffect::None);
        let reach = coverage.counts(line).map(|(failing, passing)| Reach {
            failing: (failing, coverage.failing.len()),
            passing: (passing, coverage.passing.len()),
        });
        let blame = findings.iter().filter(|finding| finding.line == line);
        let checks: f64 = blame.map(|it| if it.proof == Proof::Sanitizer { 0.3 } else { 0.2 }).sum();
        // Where the fix is no edit of ours, many of ours there still mend the failing input.
        let mending = trials.iter().filter(|trial| trial.helps()).count();
        let own = prior(kinds.get(&line)) * (0.03 + edits) * ((1 + mending) as f64).powf(0.3);
        let reached = match reach {
            Some(reach) => 0.05 + ochiai(reach),
            None if matters || checks > 0.0 || coverage.failing.is_empty() => 0.6,
            None => 0.05,
        };
        let best = trials.first().filter(|trial| weight(trial) > 0.0);
        let evidence = LineEvidence {
            reach,
            best_edit: best.filter(|trial| trial.effect == PatchEffect::Fixes).map(|trial| trial.score),
            prints_wrong_text: best.is_some_and(|trial| trial.patch.has(EditKind::Text)),
        };
        Suspect { line, suspicion: f64::sqrt(reached) * (own + checks), evidence }
    };
    let mut suspects: Vec<Suspect> = by_line.into_iter().map(suspect).collect();
    suspects.sort_by(|a, b| b.suspicion.total_cmp(&a.suspicion));
    suspects
}

/// The suspicion of a line, as a share of the highest among the ranked `suspects`.
pub fn shares(suspects: &[Suspect]) -> impl Fn(usize) -> f64 + use<> {
    let shares: BTreeMap<usize, f64> =
        suspects.iter().map(|it| (it.line, it.suspicion / suspects[0].suspicion)).collect();
    move |line| shares.get(&line).copied().unwrap_or(0.1)
}

/// Ochiai's coefficient, as if there were as many passing runs as failing ones.
fn ochiai(Reach { failing, passing }: Reach) -> f64 {
    let share = |(some, all): (usize, usize)| if all == 0 { 1.0 } else { some as f64 / all as f64 };
    share(failing) / (share(failing) + share(passing)).sqrt().max(f64::EPSILON)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_that_only_failing_runs_reach_comes_first_and_one_that_they_miss_last() {
        let kinds = (1..=3).map(|line| (line, CodeLine { kind: LineKind::Computes, tokens: 4 })).collect();
        let coverage = Coverage { failing: vec![[1, 3].into(); 4], passing: vec![[1, 2].into(); 9] };
        let lines: Vec<usize> = rank(&kinds, &coverage, &[], &[]).iter().map(|it| it.line).collect();
        assert_eq!(lines, [3, 1, 2]);
    }

    #[test]
    fn of_lines_that_nothing_else_tells_apart_a_long_one_comes_first_and_one_that_reads_last() {
        let lines = [(LineKind::Reads, 30), (LineKind::Computes, 4), (LineKind::Computes, 30)];
        let kinds = (1..).zip(lines.map(|(kind, tokens)| CodeLine { kind, tokens })).collect();
        let lines: Vec<usize> =
            rank(&kinds, &Coverage::default(), &[], &[]).iter().map(|it| it.line).collect();
        assert_eq!(lines, [3, 2, 1]);
    }

    #[test]
    fn an_edit_that_only_flips_the_answer_counts_for_little() {
        let score = |fixed, broken| quality(PatchScore { fixed, failing: 8, broken, passing: 16 });
        assert!(score(8, 0) > score(4, 0) && score(4, 0) > 10.0 * score(8, 16));
    }
}
