//! JUnit XML for CI: a suite for each solution, and a test for each of its cases.
//!
//! A test fails when it is a finding, so the report is red just when the exit status is not 0.

use std::path::Path;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::{claim, kinds};
use crate::content::Content;
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::search::{Findings, KeptCounterexample, SolutionResult, Standing};
use crate::sys::Slashed;
use crate::text::escape;
use crate::units::count;
use crate::verdict::Verdict;
use crate::workflows::compare::ComparedTable;
use crate::workflows::run::{JudgedSolution, ProblemRun, RunResults};
use crate::writing;

/// Refuses a path whose file is not a report, as after `--junit a.cpp`, or whose folder is missing.
pub fn check_target(path: &Path) -> Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    folder.map(|folder| folder.read_dir().to_path("write the JUnit report in", folder)).transpose()?;
    let head = Content::open(path).ok().and_then(|content| content.head(1024).ok()).unwrap_or_default();
    if path.is_dir() || !head.is_empty() && !String::from_utf8_lossy(&head).contains("<testsuite") {
        let message = format!("{} is not a JUnit report, so it will not be replaced", path.slashed());
        return Err(Diagnostic::new(message).help("give --junit a new file's name, such as report.xml"));
    }
    Ok(())
}

pub fn write(path: &Path, report: Report) -> Result<()> {
    let text = report
        .to_string()
        .map_err(|error| Diagnostic::new(format!("cannot make the JUnit report: {error}")))?;
    writing::write_atomically(path, text.as_bytes())
}

pub fn of_run(results: &RunResults) -> Report {
    let lost = |name: &String| {
        let mut suite = TestSuite::new(escape(name));
        suite.add_test_case(loss(name, "(solution)"));
        suite
    };
    let mut report = Report::new("blockhouse");
    let suites = results.outcomes().map(|(run, it)| suite(run, it, results.is_finding(it)));
    report.set_time(results.elapsed).add_test_suites(suites.chain(results.gone.iter().map(lost)));
    report
}

pub fn of_search(stress: &Findings) -> Report {
    let mut report = Report::new("blockhouse");
    report
        .set_time(stress.elapsed)
        .add_test_suites(stress.entries.iter().map(|it| search_suite(stress, it, "")));
    report
}

pub fn of_tables(compared: &[ComparedTable]) -> Report {
    let mut report = Report::new("blockhouse");
    for ComparedTable { table, findings } in compared {
        let name = escape(&table.name);
        match findings {
            Ok(all) => report
                .add_test_suites(all.entries.iter().map(|it| search_suite(all, it, &format!("{name}: ")))),
            Err(error) => {
                let mut suite = TestSuite::new(&name);
                suite.add_test_case(search_test(
                    &name,
                    "search",
                    Verdict::Je,
                    false,
                    &error.to_string(),
                    None,
                ));
                report.add_test_suite(suite)
            }
        };
    }
    report.set_time(compared.iter().flat_map(|it| &it.findings).map(|it| it.elapsed).sum());
    report
}

/// Its first test is the search. Where a port's differences were counted, each kind is one more.
fn search_suite(stress: &Findings, entry: &SolutionResult, prefix: &str) -> TestSuite {
    let (name, claim) = (format!("{prefix}{}", escape(&entry.source.name)), entry.claim_beyond_baseline());
    let mut suite = TestSuite::new(&name);
    let (message, kept) = match entry.is_known_to_differ() {
        true => (claim::summary(stress, entry), None),
        false => (claim::message(stress, entry), entry.found.as_ref()),
    };
    suite.add_property(("seed".to_owned(), stress.seed.to_string()));
    suite.add_test_case(search_test(&name, "search", claim.verdict(), claim.is_clean(), &message, kept));
    let differences = &entry.outcome.differences;
    for (found, kept) in differences.kinds.iter().zip(&entry.examples).filter(|_| differences.are_counted) {
        let (run, is_known) = (&found.example.failure.judgement, found.standing == Standing::Known);
        let mut title = kinds::words(&found.kind);
        if !is_known && found.standing != Standing::New {
            title += &format!(" ({})", kinds::standing(found));
        }
        let message = format!(
            "{}on {}: {}",
            if is_known { "known, " } else { "" },
            count(found.count, "test"),
            run.message
        );
        suite.add_test_case(search_test(&name, &title, run.verdict, is_known, &message, Some(kept)));
    }
    for kind in &differences.gone {
        suite.add_test_case(search_test(
            &name,
            &kinds::words(kind),
            Verdict::Ac,
            true,
            "gone since the baseline",
            None,
        ));
    }
    suite
}

/// One that `is_clean` with any verdict but AC is skipped.
fn search_test(
    suite: &str,
    name: &str,
    verdict: Verdict,
    is_clean: bool,
    message: &str,
    kept: Option<&KeptCounterexample>,
) -> TestCase {
    let mut status = match verdict {
        Verdict::Ac => TestCaseStatus::success(),
        _ if is_clean => TestCaseStatus::skipped(),
        _ if verdict.blames_program() => TestCaseStatus::non_success(NonSuccessKind::Failure),
        _ => TestCaseStatus::non_success(NonSuccessKind::Error),
    };
    let (message, kept) =
        (escape(message), kept.map(|found| format!("; the input is {}", found.kept.slashed())));
    let description = format!("{message}{}", escape(kept.unwrap_or_default()));
    status.set_type(verdict.to_string()).set_message(&message).set_description(description);
    let mut test = TestCase::new(escape(name), status);
    test.set_classname(suite).set_system_out(message);
    test
}

fn loss(solution: &str, test: &str) -> TestCase {
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
    status.set_type("gone").set_message("gone since the baseline");
    let mut test = TestCase::new(escape(test), status);
    test.set_classname(escape(solution));
    test
}

fn suite(run: &ProblemRun, outcome: &JudgedSolution, is_finding: bool) -> TestSuite {
    let solution = escape(&outcome.solution.source.name);
    let mut suite = TestSuite::new(&solution);
    if let Some(problem) = &run.problem.name {
        suite.add_property(("problem".to_owned(), escape(problem)));
    }
    let mut add = |name: &str, verdict: Verdict, message: &str, fails: bool, time| {
        let mut status = match verdict {
            Verdict::Skip => TestCaseStatus::skipped(),
            Verdict::Je | Verdict::Unknown => TestCaseStatus::non_success(NonSuccessKind::Error),
            _ if fails => TestCaseStatus::non_success(NonSuccessKind::Failure),
            _ => TestCaseStatus::success(),
        };
        status.set_type(verdict.to_string()).set_message(escape(message)).set_description(escape(message));
        let mut test = TestCase::new(escape(name), status);
        test.set_classname(&solution).set_time(time);
        if verdict.blames_program() && !fails {
            test.set_system_out(format!("{verdict}, which is no finding: {}", escape(message)));
        }
        suite.add_test_case(test);
    };
    let gone = outcome.regression.as_ref().map_or(&[][..], |regression| &regression.gone);
    let mut explained = !gone.is_empty();
    for result in &outcome.cases {
        let stray = match &outcome.regression {
            Some(regression) => regression.worse.contains(&result.case.name),
            None => !outcome.solution.expectation.permitted.contains(result.verdict),
        };
        let fails = is_finding && result.verdict != Verdict::Ac && stray;
        explained |= fails || !result.verdict.is_judged();
        add(&result.case.label(), result.verdict, &result.message, fails, result.cpu);
    }
    // What no one case shows: a failed build, or a required verdict that never came.
    if outcome.cases.is_empty() || !explained && (is_finding || !outcome.is_judged()) {
        let message =
            Some(&outcome.message).filter(|message| !message.is_empty()).or(outcome.breach.as_ref());
        add(
            "(solution)",
            outcome.verdict,
            message.map_or("", String::as_str),
            is_finding,
            Default::default(),
        );
    }
    suite.add_test_cases(gone.iter().map(|case| loss(&outcome.solution.source.name, case)));
    suite
}
