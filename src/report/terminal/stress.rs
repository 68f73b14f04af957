//! The report of `stress`, `shrink` and `compare`: what each solution was tried on, and its counterexample.

use super::style::{self, BAD, BOLD, DIM, DOUBT, GOOD, pad, paint, widest, width};
use super::{Verbosity, View, argument, card, provenance};
use crate::language::read_crash;
use crate::report::{claim, coverage, kinds};
use crate::search::{
    self, Claim, Counterexample, Findings, KeptCounterexample, Oracle, SolutionResult, Standing, Usage,
};
use crate::sys::Slashed;
use crate::text::escape;
use crate::units::{self, Bytes, count};
use crate::verdict::Verdict;

/// The most lines that are shown of an input, and of an answer or an output.
const INPUT_LINES: usize = 30;
const OUTPUT_LINES: usize = 6;

/// So many kinds of difference of one port get their example shown.
const MOST_KINDS: usize = 12;

/// `searched` says that inputs were searched for, and not given.
pub fn report(stress: &Findings, searched: bool, view: &View) -> String {
    let mut report = String::new();
    if searched {
        report += &stress.entries.iter().map(|entry| summary(stress, entry)).collect::<String>();
        if stress.entries.iter().any(|entry| entry.claim().is_clean()) {
            report += &provenance::not_covered(&stress.provenance);
        }
    }
    if stress.is_original {
        report += &costs(stress);
    }
    report += &details(stress, searched, None, view);
    format!("{}\n{}", report.trim_start_matches('\n'), closing(&[stress], 0, searched.then_some(stress.seed)))
}

/// What went wrong with each solution. `table` is the name of the `[[compare]]` table that they are the ports of.
pub fn details(stress: &Findings, searched: bool, table: Option<&str>, view: &View) -> String {
    let (mut report, given) = (String::new(), &mut card::Hints::default());
    for entry in stress.entries.iter().filter(|_| view.verbosity > Verbosity::Quiet) {
        let differences = &entry.outcome.differences;
        if differences.are_counted && entry.verdict().blames_program() {
            let most = if view.verbosity == Verbosity::Verbose {
                usize::MAX
            } else {
                differences.new_kinds().min(MOST_KINDS)
            };
            // One fault often shows with many options, so each symptom has its turn before any has a second.
            let mut kinds = Vec::from_iter(differences.kinds.iter().zip(&entry.examples).enumerate());
            kinds.sort_by_cached_key(|(index, (it, _))| {
                let alike =
                    differences.kinds[..*index].iter().filter(|other| other.kind.symptom == it.kind.symptom);
                (it.standing, alike.count())
            });
            for (_, (kind, found)) in kinds.into_iter().take(most) {
                report += &counterexample(stress, entry, found, &kind.example, view, given);
                report += &card::advice(
                    "kind",
                    &format!("{}; on {}", kinds::words(&kind.kind), count(kind.count, "test")),
                );
                report += &next_steps(stress, entry, (found, &kind.example), table, view);
            }
            if differences.new_kinds() > most {
                report += &format!(
                    "\n{} has more kinds; -v shows an example of each\n",
                    escape(&entry.source.name)
                );
            }
        } else if let Some((found, facts)) = entry.found.as_ref().zip(entry.outcome.counterexample.as_ref()) {
            report += &counterexample(stress, entry, found, facts, view, given);
            report += &next_steps(stress, entry, (found, facts), table, view);
            if let Some((found, facts)) = entry.second.as_ref().zip(entry.outcome.second.as_ref()) {
                let (name, tests) = (escape(&entry.source.name), count(facts.tests, "test"));
                report += &format!("\n{name} has a second fault, which shows only in an input of {tests}:");
                report += &counterexample(stress, entry, found, facts, view, given);
                report +=
                    &card::advice("kept", &found.saved.as_deref().map_or(found.kept.slashed(), Into::into));
            }
        } else if !searched && entry.claim().is_clean() {
            report += &format!(
                "{} does not fail on that input, so there is nothing to shrink\n",
                escape(&entry.source.name)
            );
            if stress.against.is_some() && !stress.is_original {
                report += &card::advice(
                    "hint",
                    "for a difference that `compare` found, name the original with --original",
                );
            }
        } else if !entry.log.is_empty() || !searched {
            report +=
                &format!("\n{}: {}\n", paint(BOLD, escape(&entry.source.name)), entry.verdict().words());
            let log = if entry.log.is_empty() { &entry.message } else { &entry.log };
            report += &card::compiler(log, 12, view.width);
        }
    }
    report
}

/// A solution's verdict, what was covered, and what was not.
pub fn summary(stress: &Findings, entry: &SolutionResult) -> String {
    let names = widest(stress.entries.iter().map(|entry| &entry.source.name));
    let (mark, name) = (provenance::mark(entry.claim()), pad(&escape(&entry.source.name), names));
    let gaps =
        claim::gaps(stress, entry).into_iter().map(|gap| format!("     {}\n", paint(DOUBT, escape(gap))));
    format!(
        "{mark} {name}  {}\n{}",
        escape(claim::summary(stress, entry)),
        gaps.chain(kind_rows(entry)).chain(covered(stress, entry)).collect::<String>()
    )
}

/// A line for each kind of difference, with its count.
fn kind_rows(entry: &SolutionResult) -> Vec<String> {
    let differences = &entry.outcome.differences;
    let found = differences.kinds.iter().filter(|_| differences.are_counted);
    let digits = widest(found.clone().map(|it| units::number(it.count)));
    let rows = found.map(|it| {
        let style = if it.standing == Standing::Known { DIM } else { BAD };
        let standing = differences.has_baseline.then(|| paint(style, format!(" ({})", kinds::standing(it))));
        format!(
            "     {:>digits$}  {}{}\n",
            units::number(it.count),
            escape(kinds::words(&it.kind)),
            standing.unwrap_or_default()
        )
    });
    let gone =
        |kind| format!("     {} {}\n", paint(GOOD, "gone since the baseline:"), escape(kinds::words(kind)));
    rows.chain(differences.gone.iter().map(gone)).collect()
}

/// The lines of a solution and of its original that were not reached, unless it has failed and nobody asked.
fn covered(stress: &Findings, entry: &SolutionResult) -> Vec<String> {
    let (observed, mut lines) = (&entry.outcome.observed, Vec::new());
    let original = stress.against.as_ref().zip(observed.original_coverage.as_ref());
    let programs = observed.coverage.iter().map(|it| (entry.source, it)).chain(original);
    for (source, own) in programs.filter(|_| observed.lists_coverage || entry.claim().is_clean()) {
        let style = if own.unreached().next().is_some() { DOUBT } else { DIM };
        let words = coverage::words(&source.name, own, observed.lists_coverage);
        lines.extend(words.iter().map(|line| format!("     {}\n", paint(style, escape(line)))));
    }
    lines
}

/// Each port's time and memory, beside the original's on the same inputs.
fn costs(stress: &Findings) -> String {
    let measured: Vec<&SolutionResult> =
        stress.entries.iter().filter(|entry| entry.outcome.counts.tried > 0).collect();
    let Some(names) = measured.iter().map(|entry| width(&escape(&entry.source.name))).max() else {
        return String::new();
    };
    let row = |entry: &&SolutionResult| {
        let (Usage { cpu, memory }, original) = (entry.outcome.usage, entry.outcome.reference_usage);
        let ratio = format!("{:.2}×", cpu.as_secs_f64() / original.cpu.as_secs_f64().max(1e-6));
        let [cpu, original_cpu] = [cpu, original.cpu].map(units::duration);
        let name = pad(&escape(&entry.source.name), names);
        format!("     {name} {cpu:>8} {original_cpu:>8} {ratio:>6} {memory:>9} {:>9}\n", original.memory)
    };
    let heading = format!(
        "     {:names$} {:>8} {:>8} {:>6} {:>9} {:>9}",
        "", "time", "original", "", "memory", "original"
    );
    format!("\n{}\n{}", paint(DIM, heading), measured.iter().map(row).collect::<String>())
}

pub fn counterexample(
    stress: &Findings,
    entry: &SolutionResult,
    found: &KeptCounterexample,
    facts: &Counterexample,
    view: &View,
    given: &mut card::Hints,
) -> String {
    let judgement = &facts.failure.judgement;
    let words = if stress.is_original && judgement.verdict == Verdict::Wa {
        "differs"
    } else {
        judgement.verdict.words()
    };
    let (name, words) =
        (paint(BOLD, escape(&entry.source.name)), paint(style::of_verdict(judgement.verdict), words));
    let mut text = match &facts.doubt {
        Some(doubt) => {
            format!("\n{name}: {words}, {}\n{}", paint(DOUBT, claim::DOUBTFUL), provenance::doubt(doubt))
        }
        None => format!("\n{name}: {words}\n"),
    };
    text += &format!("  {}\n", escape(&judgement.message));
    let quote = |title: &str, bytes: &[u8], most| card::whole(title, bytes, most, view.width);
    let (input, size) = (&facts.failure.case.input, Bytes(facts.failure.case.input.len()));
    let title = match &facts.unshrunk {
        Some(first) if first.len() > size.0 => format!("input, shrunk from {} to {size}", Bytes(first.len())),
        _ if size.0 > 1000 => format!("input, {size}"),
        _ => "input".into(),
    };
    let from = facts.failure.case.origin.map(|case| &case.name);
    let title = from
        .filter(|_| stress.is_original)
        .map_or(title.clone(), |case| format!("{title}, from case {}", escape(case)));
    text += &card::input(&title, input, if size.0 > 1000 { OUTPUT_LINES } else { INPUT_LINES }, view.width);
    let is_short = |bytes: &[u8]| {
        bytes.len() < 400 && bytes.iter().filter(|&&byte| byte == b'\n').count() <= OUTPUT_LINES
    };
    text.extend(judgement.transcript.as_ref().map(|turns| card::transcript(turns, view.width)));
    match (&found.excerpt, &found.answer, &judgement.mismatch) {
        _ if judgement.transcript.is_some() || facts.failure.checked_build.is_some() => {}
        (Some(excerpt), _, Some(_)) => text += &card::difference(excerpt, judgement),
        (None, _, Some(_)) => {}
        (Some(excerpt), Some(answer), _) if !is_short(answer) || !is_short(&found.output) => {
            text += &card::diff(excerpt)
        }
        (_, answer, _) => {
            let title = if stress.is_original { "the original's output" } else { "answer" };
            text.extend(answer.as_ref().map(|answer| quote(title, answer, OUTPUT_LINES)));
            text += &quote("output", &found.output, OUTPUT_LINES);
        }
    }
    if judgement.verdict == Verdict::Je {
        text += &card::end("what it said", judgement.remarks.as_bytes(), 8, view.width);
    }
    text += &match facts.failure.checked_build {
        Some(_) => found_by_checks(entry, &judgement.run.stderr),
        None => card::stderr(judgement, entry.source, view.width),
    };

    let remarks = [
        (
            facts.failure.hash_seed.is_some(),
            "it fails only with some hash seeds; look for what depends on the order of a set",
        ),
        (
            facts.failure.unsteady && facts.failure.hash_seed.is_none(),
            "it disagrees with itself on this input; look for uninitialised memory, or for what depends on an address or on the order of a set",
        ),
        (
            facts.tests > 1 && facts.tests < 10 && !facts.unfinished,
            "it takes more than one test; is something left over from the last?",
        ),
    ];
    let hints = remarks
        .iter()
        .filter(|remark| remark.0)
        .map(|remark| remark.1)
        .chain(stress.problem.limits.assumed_hint(judgement.verdict))
        .chain(found.hints.iter().chain(&judgement.hints).map(String::as_str));
    text += &given.give(hints);
    if facts.unfinished {
        let (name, input) = (argument(&entry.source.name), found.kept.slashed());
        let original = stress.against.as_ref().filter(|_| stress.is_original).map(|it| argument(&it.name));
        let mut shrink = vec!["shrink", &name, &input];
        shrink.extend(original.iter().flat_map(|original| ["--original", original]));
        text += &card::advice("shrinking was stopped; to go on", &view.command(&shrink));
    }
    text += &doubts(stress, entry, facts);
    if !facts.checked && !stress.provenance.is_guess() && facts.unshrunk.is_some() {
        text += &card::advice("as found", &found.kept.with_file_name("unshrunk").slashed());
    }
    text
}

/// Why the input, and not the solution, may be at fault: a line for each reason.
pub fn doubts(stress: &Findings, entry: &SolutionResult, facts: &Counterexample) -> String {
    let misfit = entry.outcome.misfit.iter();
    let mut text = String::from_iter(misfit.map(|why| card::advice("suspect the case", why)));
    let is_accepted =
        search::is_accepted(stress.problem, entry.source) && facts.failure.verdict() == Verdict::Wa;
    if let Some(against) = stress.against.as_ref().filter(|_| !stress.is_original) {
        let doubts = [
            (facts.failure.reference_crashes, "crashes on it too"),
            (is_accepted, "and this solution are both taken to be right"),
        ];
        let doubt =
            |(_, why): &(bool, &str)| card::advice("suspect the input", &format!("{} {why}", against.name));
        text.extend(doubts.iter().filter(|doubt| doubt.0).map(doubt));
    }
    if !facts.checked && stress.provenance.is_guess() {
        text.extend(facts.doubt.is_none().then(|| provenance::unchecked(&stress.provenance)));
    } else if !facts.checked && facts.unshrunk.is_some() {
        text += &card::advice(
            "unchecked",
            "no spec or validator has passed this input, so check it against the statement",
        );
    }
    text
}

/// Where the checks stopped the program. The rest of their report is long, and the replay shows it.
fn found_by_checks(entry: &SolutionResult, stderr: &[u8]) -> String {
    let file = entry.source.name.rsplit('/').next().unwrap_or_default();
    let frames = read_crash(entry.source.traits(), stderr).map(|crash| crash.frames).unwrap_or_default();
    let place =
        frames.iter().find(|frame| frame.is_in(file)).map(|frame| format!(" at {file}:{}", frame.line));
    let words = "the usual build may go on with a wrong value";
    card::advice("note", &format!("run-time checks stop it{}; {words}", place.unwrap_or_default()))
}

/// Where the counterexample is, and what to do with it.
fn next_steps(
    stress: &Findings,
    entry: &SolutionResult,
    (found, facts): (&KeptCounterexample, &Counterexample),
    table: Option<&str>,
    view: &View,
) -> String {
    let (name, input) = (argument(&entry.source.name), found.kept.slashed());
    let folder = found.kept.parent().unwrap_or(&found.kept).slashed();
    let original = stress.against.as_ref().map(|source| argument(&source.name)).unwrap_or_default();
    let failure = &facts.failure;
    let by_checks = failure.checked_build.is_some() || view.is_debug() && failure.verdict() == Verdict::Re;
    let mut replay = match failure.case.stored {
        _ if table.is_some() => vec!["compare", table.unwrap_or_default(), "--cases", &folder],
        _ if stress.is_original => vec!["compare", &original, &name, "--cases", &folder],
        Some(stored) => vec!["run", &name, "--case", &stored.name],
        _ if by_checks => vec!["try", &name, &input, "--debug"],
        // `run` would wait for an answer that the reference cannot give, or leave the checker out.
        _ if found.answer.is_none()
            && (stress.problem.reference.is_some() || entry.evidence.oracle == Oracle::Checker) =>
        {
            vec!["shrink", &name, &input]
        }
        _ => vec!["run", &name, "--cases", &folder],
    };
    let seed = failure.hash_seed.map(|it| it.to_string());
    replay.extend(seed.iter().flat_map(|seed| ["--hash-seed", seed]));
    let mut text = match &found.saved {
        Some(saved) => card::advice("saved", saved),
        None => card::advice("kept", &input),
    };
    text += &card::advice("replay", &view.command(&replay));
    let explains = entry.source.is_editable() && !by_checks;
    let mut explain = vec!["explain", &name];
    if stress.is_original {
        explain.extend(["--against", &original]);
        // Only `compare` holds a port to its original's bytes unasked.
        let words = |text: &[u8]| {
            Vec::from_iter(text.split(u8::is_ascii_whitespace).filter(|it| !it.is_empty())).join(&b' ')
        };
        if found.answer.as_deref().map(words) == Some(words(&found.output)) {
            explain.extend(["--mode", "exact"]);
        }
        // That spares it the search.
        if stress.problem.cases.is_empty() || table.is_some() || entry.outcome.differences.are_counted {
            explain.extend(["--cases", &folder]);
        }
    }
    // It goes by the original's output, and not by its crashes or the files that it writes.
    let is_answered = !stress.is_original || found.answer.is_some() && failure.judgement.mismatch.is_none();
    if explains && is_answered && matches!(failure.verdict(), Verdict::Wa | Verdict::Re) {
        text += &card::advice("next", &view.command(&explain));
    }
    text
}

/// Of `all` searches together. So many more programs were `unrun`, since their search could not be made.
pub fn closing(all: &[&Findings], unrun: usize, seed: Option<u64>) -> String {
    let entries = || all.iter().flat_map(|it| &it.entries);
    let tally =
        |wanted: fn(Claim) -> bool| entries().filter(|entry| wanted(entry.claim_beyond_baseline())).count();
    let (failed, clean) = (tally(|claim| claim.verdict().blames_program()), tally(Claim::is_clean));
    let passed = entries().filter(|entry| entry.claim().is_clean()).count();
    let is_weak = tally(|claim| matches!(claim, Claim::NothingFound | Claim::NoCrash)) > 0;
    let are_all_built = entries().all(|entry| entry.verdict() != Verdict::Ce);
    let (fails, passes) = if all.iter().all(|it| it.is_original) && are_all_built {
        ("different", "with no difference found")
    } else {
        ("failed", "with no failure found")
    };
    let mut parts = style::counts(&[
        (failed, fails, BAD.bold()),
        (clean - passed, "with only known differences", GOOD),
        (passed, passes, if is_weak { DOUBT } else { GOOD }),
        (entries().count() + unrun - failed - clean, "not judged", DOUBT.bold()),
    ]);
    parts.extend(all.iter().any(|it| it.interrupted).then(|| paint(DOUBT.bold(), "interrupted")));
    let seed = seed.map(|seed| format!(", --seed {seed}")).unwrap_or_default();
    let elapsed = units::duration(all.iter().map(|it| it.elapsed).sum());
    format!("{} {}\n", parts.join(", "), paint(DIM, format!("({elapsed}{seed})")))
}
