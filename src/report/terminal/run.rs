//! The report of `run`: the matrix, a card for each failing solution, and a closing line.

use super::style::{self, BAD, BOLD, DIM, DOUBT, GOOD, clip_start, pad, paint, widest, width};
use super::{Verbosity, View, argument, card, points};
use crate::content::Content;
use crate::judge::Judgement;
use crate::language::Source;
use crate::problem::Limits;
use crate::text::escape;
use crate::units::{self, Bytes, count, list};
use crate::verdict::Verdict;
use crate::workflows::run::{CaseResult, JudgedSolution, ProblemRun, RunResults, ShownFailure};

/// The columns beside the name and the marks: verdict, time, memory, remark and the gaps.
const FIXED: usize = 38;
const FEWEST_MARKS: usize = 10;
/// How much of an output is read, to show its start and count its lines.
const MOST_READ: usize = 64 << 10;

pub fn report(results: &RunResults, view: &View) -> String {
    let mut report = matrix(results, view);
    for run in &results.runs {
        let scores: Vec<_> =
            run.outcomes.iter().filter_map(|it| Some((short_name(run, it), it.score.as_ref()?))).collect();
        report += &points::table(&scores, view.width);
    }
    let hints = &mut card::Hints::default();
    for (run, outcome) in results.outcomes() {
        if view.verbosity == Verbosity::Verbose {
            report += &every_case(outcome);
        }
        let noteworthy =
            outcome.verdict != Verdict::Ac || outcome.breach.is_some() || outcome.regression.is_some();
        if noteworthy && view.verbosity > Verbosity::Quiet {
            report += &failure(run, outcome, view, hints);
        }
    }
    for name in &results.gone {
        report += &format!("\n{}: {}\n", paint(BOLD, escape(name)), paint(BAD, "gone since the baseline"));
    }
    report + "\n" + &closing(results)
}

/// A solution's name without the folder that all share.
fn short_name(run: &ProblemRun, outcome: &JudgedSolution) -> String {
    let name = &outcome.solution.source.name;
    let shared =
        |prefix: &&str| run.outcomes.iter().all(|other| other.solution.source.name.starts_with(prefix));
    escape(&name[["solutions/", "submissions/"].into_iter().find(shared).map_or(0, str::len)..])
}

fn matrix(results: &RunResults, view: &View) -> String {
    let room = view.width.saturating_sub(FIXED).max(2 * FEWEST_MARKS);
    let names = results.outcomes().map(|(run, it)| width(&short_name(run, it))).max().unwrap_or(0);
    let most = results.runs.iter().map(|run| run.cases.len()).max().unwrap_or(0).max(1);
    let names = names.min(room - most.clamp(5, FEWEST_MARKS));
    let per_mark = most.div_ceil(room - names);
    let columns = most.div_ceil(per_mark).max(5);
    let heading = format!("{:names$}       {:columns$} {:>7} {:>9}", "", "cases", "time", "memory");
    let mut table = paint(DIM, heading) + "\n";
    for (run, outcome) in results.outcomes() {
        let verdict = style::mark(outcome.verdict);
        let name = pad(&clip_start(&short_name(run, outcome), names), names);
        let (marks, figures) = (marks(run, outcome, per_mark, columns), figures(&outcome.cases));
        let row = match run.cases[..] {
            [] => format!("{verdict} {name}  {}", paint(DOUBT, "no cases")),
            _ => format!("{verdict} {name}  {marks} {figures:17}  {}", remark(outcome)),
        };
        table += row.trim_end();
        table += "\n";
    }
    if per_mark > 1 {
        table += &paint(DIM, format!("{:names$}       a mark is the worst of {per_mark} cases\n", ""));
    }
    table
}

fn marks(run: &ProblemRun, outcome: &JudgedSolution, per_mark: usize, columns: usize) -> String {
    let mut results = outcome.cases.iter().peekable();
    let verdicts =
        run.cases.iter().map(|case| results.next_if(|it| std::ptr::eq(it.case, *case)).map(|it| it.verdict));
    let verdicts: Vec<Option<Verdict>> = verdicts.collect();
    let marks = verdicts.chunks(per_mark).map(|chunk| {
        let failed = chunk.iter().flatten().filter(|verdict| **verdict != Verdict::Ac);
        let failed = failed.min_by_key(|verdict| **verdict == Verdict::Unknown);
        match failed.or(chunk.iter().flatten().next()) {
            None => paint(DIM, '·'),
            Some(Verdict::Ac) => paint(GOOD, '✓'),
            Some(Verdict::Wa) => paint(BAD, '✗'),
            Some(verdict) => paint(style::of_verdict(*verdict), &verdict.label()[..1]),
        }
    });
    marks.collect::<String>() + &" ".repeat(columns - verdicts.len().div_ceil(per_mark))
}

/// The slowest case's time and the largest one's memory.
fn figures(cases: &[CaseResult]) -> String {
    let most = cases.iter().map(|case| case.cpu).max().zip(cases.iter().map(|case| case.memory).max());
    let most = most.filter(|(_, memory)| *memory > Bytes(0));
    most.map(|(cpu, memory)| format!("{:>7} {memory:>9}", units::duration(cpu))).unwrap_or_default()
}

fn remark(outcome: &JudgedSolution) -> String {
    let plain = outcome.solution.expectation == crate::verdict::Expectation::ACCEPTED;
    match (&outcome.regression, &outcome.breach) {
        (Some(_), _) => paint(BAD.bold(), "REGRESSED"),
        _ if !outcome.is_judged() => String::new(),
        (_, Some(_))
            if !plain
                || outcome.solution.source.name.contains("accepted/")
                || outcome.verdict == Verdict::Ac =>
        {
            paint(BAD.bold(), "UNEXPECTED")
        }
        (_, None) if outcome.verdict != Verdict::Ac => paint(DIM, "as expected"),
        _ => String::new(),
    }
}

fn every_case(outcome: &JudgedSolution) -> String {
    let names = widest(outcome.cases.iter().map(|result| result.case.label()));
    let lines = outcome.cases.iter().map(|result| {
        let verdict = paint(style::of_verdict(result.verdict), format!("{:3}", result.verdict.label()));
        let (name, figures) =
            (pad(&escape(result.case.label()), names), figures(std::slice::from_ref(result)));
        format!("  {verdict} {name} {figures}  {}", escape(&result.message)).trim_end().to_owned() + "\n"
    });
    format!("\n{}\n{}", paint(BOLD, escape(&outcome.solution.source.name)), lines.collect::<String>())
}

fn failure(run: &ProblemRun, outcome: &JudgedSolution, view: &View, hints: &mut card::Hints) -> String {
    let name = paint(BOLD, short_name(run, outcome));
    let on_case = |verdict: Verdict, case: &str, message: &str| {
        format!("{} on {}\n  {}\n", style::words(verdict), escape(case), escape(message))
    };
    let first = outcome
        .cases
        .iter()
        .find(|result| result.verdict == outcome.verdict && result.verdict != Verdict::Ac);
    let mut text = format!("\n{name}: ");
    match first {
        Some(first) => text += &on_case(first.verdict, &first.case.label(), &first.message),
        None if !outcome.complete || run.cases.is_empty() => {
            text += &format!("{}\n", escape(&outcome.message))
        }
        None if outcome.verdict == Verdict::Ac => text += "passes every case\n",
        None => text += &format!("{}\n  {}\n", style::words(outcome.verdict), escape(&outcome.message)),
    }
    if outcome.log.lines().count() > 1 {
        text += &card::compiler(&outcome.log, 12, view.width);
    }
    if let Some(failure) = &outcome.failure {
        if first.is_none_or(|first| !std::ptr::eq(first.case, failure.case)) {
            text += &format!(
                "  and {}",
                on_case(failure.judgement.verdict, &failure.case.label(), &failure.judgement.message)
            );
        }
        text += &(failure_card(failure, &outcome.solution.source, view) + &hints.give(&failure.hints));
    }
    let shown =
        |result: &&CaseResult| outcome.failure.as_ref().is_some_and(|it| std::ptr::eq(it.case, result.case));
    let unjudged = outcome.cases.iter().find(|it| !it.verdict.is_judged() && it.verdict != outcome.verdict);
    if let Some(result) = unjudged.filter(|result| !shown(result)) {
        text += &format!("  and {}", on_case(result.verdict, &result.case.label(), &result.message));
    }
    if let Some(regression) = &outcome.regression {
        text += &card::advice("regressed", &regression.message);
    } else if let Some(breach) = outcome.breach.as_ref().filter(|_| !remark(outcome).is_empty()) {
        text += &card::advice("unexpected", breach);
    }
    text + &next_step(run, outcome, view).map(|command| card::advice("next", &command)).unwrap_or_default()
}

fn failure_card(failure: &ShownFailure, source: &Source, view: &View) -> String {
    let ShownFailure { case, input, judgement, .. } = failure;
    let Judgement { verdict, message, remarks, transcript, run, .. } = judgement;
    let (name, most) = (escape(&case.input.name), 8);
    let head = |content: &Content| content.head(MOST_READ).unwrap_or_default();
    let is_short =
        input.len() < 600 && head(&input.stdin).iter().filter(|byte| **byte == b'\n').count() <= most;
    if case.options.is_unit_test {
        let printed = card::end("output", &head(&run.stdout), most, view.width);
        let is_repeated = run.exit != Default::default();
        return if is_repeated {
            printed
        } else {
            printed + &card::end("failure", &run.stderr, 12, view.width)
        };
    }
    let mut text = match &failure.failing_test {
        Some(test) => {
            let [number, of, line] = [test.number, test.of, test.line].map(units::number);
            let title = format!("test {number} of {of}, from line {line} of {name}");
            card::whole(&title, test.input.as_bytes(), 12, view.width)
        }
        None if is_short || !input.is_stdin_alone() => {
            card::input(&format!("input {name}"), input, most, view.width)
        }
        None => format!("  {}\n", paint(DIM, format!("input {name}, {}", Bytes(input.len())))),
    };
    text.extend(transcript.as_ref().map(|turns| card::transcript(turns, view.width)));
    if let Some(excerpt) = &failure.excerpt {
        text += &card::difference(excerpt, judgement);
    } else if transcript.is_none()
        && judgement.mismatch.is_none()
        && (matches!(verdict, Verdict::Wa | Verdict::Ole | Verdict::Je)
            || *verdict == Verdict::Unknown && case.answer.is_none())
    {
        text += &card::start("output", &head(&run.stdout), Bytes(run.stdout.len()), most, view.width);
    }
    if remarks.trim().contains('\n') || !remarks.contains(message) && *verdict != Verdict::Je {
        let title = if transcript.is_some() { "the interactor says" } else { "the checker says" };
        text += &card::end(title, remarks.as_bytes(), 6, view.width);
    }
    text + &card::stderr(judgement, source, view.width)
}

fn next_step(run: &ProblemRun, outcome: &JudgedSolution, view: &View) -> Option<String> {
    let source = &outcome.solution.source;
    let comparable = run.problem.reference.as_ref().is_some_and(|reference| reference != source);
    let command = match outcome.verdict {
        Verdict::Wa | Verdict::Re if run.problem.package.link.is_some() => return None,
        Verdict::Wa | Verdict::Re if run.problem.unit_tests().is_some() => return None,
        Verdict::Wa if comparable => "stress",
        Verdict::Wa | Verdict::Re if source.is_editable() => "explain",
        Verdict::Unknown if run.problem.checking.any_answer && run.problem.checking.compares() => {
            return Some(view.command(&run.problem.new_command("checker")));
        }
        Verdict::Skip if run.problem.checking.missing_interactor().is_some() => {
            return Some(view.command(&run.problem.new_command("interactor")));
        }
        Verdict::Skip if !run.cases.is_empty() => return Some(view.command(&["doctor"])),
        _ => return None,
    };
    Some(view.command(&[command, &argument(&source.name)]))
}

fn closing(results: &RunResults) -> String {
    let gone = results.gone.len();
    let outcomes = || results.outcomes().map(|(_, outcome)| outcome);
    let tally = |wanted: fn(&JudgedSolution) -> bool| outcomes().filter(|outcome| wanted(outcome)).count();
    let unjudged = tally(|outcome| !outcome.is_judged());
    let unexpected = tally(|outcome| outcome.is_judged() && outcome.breach.is_some());
    let mut parts = vec![format!("{} accepted", tally(|outcome| outcome.verdict == Verdict::Ac))];
    let flagged = tally(|outcome| outcome.verdict.blames_program());
    parts.extend(style::counts(&[
        (flagged, "flagged", style::PLAIN),
        (unjudged, "not judged", DOUBT.bold()),
        (unexpected, "not as expected", BAD.bold()),
        (tally(|outcome| outcome.regression.is_some()), "regressed", BAD.bold()),
        (gone, "gone", BAD.bold()),
    ]));
    if outcomes().any(|outcome| !outcome.complete) {
        parts.push(paint(DOUBT.bold(), "interrupted"));
    } else if unjudged + gone == 0 && results.has_baseline && !outcomes().any(|it| results.is_finding(it)) {
        parts.push(paint(GOOD, "none worse than the baseline"));
    } else if unjudged + unexpected + gone == 0 && outcomes().all(|it| it.regression.is_none()) && flagged > 0
    {
        parts.push(paint(GOOD, "all as expected"));
    }
    let made = count(outcomes().map(|outcome| outcome.cases.len()).sum::<usize>(), "run");
    let effort = format!("({made} in {})", units::duration(results.elapsed));
    format!("{}{} {}\n", limit_lines(&results.runs), parts.join(", "), paint(DIM, effort))
}

/// A line for each set of limits, which names its problems if there is another.
fn limit_lines(runs: &[ProblemRun]) -> String {
    let mut sets: Vec<(String, Vec<&str>)> = Vec::new();
    for problem in runs.iter().filter(|run| !run.cases.is_empty()).map(|run| run.problem) {
        let (limits, name) = (limits(&problem.limits), problem.name.as_deref().unwrap_or_default());
        match sets.iter_mut().find(|(known, _)| *known == limits) {
            Some((_, names)) => names.push(name),
            None => sets.push((limits, vec![name])),
        }
    }
    let line = |(limits, names): &(String, Vec<&str>)| {
        let whose = if sets.len() > 1 { format!(" of {}", escape(list(names))) } else { String::new() };
        paint(DIM, format!("limits{whose}: {limits}")) + "\n"
    };
    sets.iter().map(line).collect()
}

fn limits(limits: &Limits) -> String {
    let assumed = |assumed: bool| if assumed { " (assumed)" } else { "" };
    let total =
        limits.total_time.map(|total| format!(", {} in all", units::duration(total))).unwrap_or_default();
    let time = format!("{}{}{total}", units::duration(limits.time), assumed(limits.time_assumed));
    format!("{time}, {}{}", limits.memory.exact(), assumed(limits.memory_assumed))
}
