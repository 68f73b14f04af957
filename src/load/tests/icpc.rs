//! Loads small packages. `tests/cli/packages.rs` judges some.

use proptest::prelude::*;

use super::{cases, load, solutions};
use crate::diff::Mode;
use crate::files::tests::{folder, mangled, seeded};
use crate::problem::{CaseVerdict, Credit, Overrides, Problem, Worth};
use crate::units::Bytes;
use crate::verdict::Verdict::{self, Ac, Re, Tle, Wa};

const MODERN: &str = "problem_format_version: 2025-09\n";
const SCORING: &str = "problem_format_version: 2025-09\ntype: scoring\n";

fn error(files: &[(&str, &str)]) -> String {
    Problem::load(folder(files).path(), &Overrides::default()).unwrap_err().to_string()
}

/// The score when the cases whose names end in one of `failing` fail.
fn score(problem: &Problem, failing: &[char]) -> f64 {
    problem
        .points
        .as_ref()
        .unwrap()
        .score(&|name| Credit { passed: !name.ends_with(failing), award: None })
        .points
}

fn breach(problem: &Problem, solution: &str, verdicts: &[Verdict]) -> Option<String> {
    let outcomes: Vec<_> = problem
        .cases
        .iter()
        .zip(verdicts)
        .map(|(case, &verdict)| CaseVerdict { name: &case.name, verdict, remarks: "" })
        .collect();
    let solution = problem.solutions.iter().find(|it| it.source.name.ends_with(solution)).unwrap();
    solution.breach(&outcomes, None, false)
}

#[test]
fn cases_come_in_lexicographic_order_and_inherit_their_flags() {
    let problem = load(&folder(&[
        ("problem.yaml", "validator_flags: float_tolerance 1e-4\nlimits:\n  memory: 64\n"),
        ("data/sample/1.in data/secret/10.in data/secret/2.in data/secret/-off.in data/secret/g/h/1.in", ""),
        ("data/secret/g/testdata.yaml", "output_validator_flags: case_sensitive space_change_sensitive"),
    ]));
    assert_eq!(cases(&problem), ["sample/1", "secret/10", "secret/2", "secret/g/h/1"]);
    assert_eq!(problem.cases.iter().map(|case| case.hidden).collect::<Vec<_>>(), [false, true, true, true]);
    assert!(
        problem.rule.ignore_case && problem.rule.tolerant_integers && problem.cases[1].options.rule.is_none()
    );
    let own = problem.cases[3].options.rule.as_ref().unwrap();
    assert_eq!((own.mode, own.ignore_case, own.tolerance), (Mode::Exact, false, problem.rule.tolerance));
    assert_eq!((problem.limits.memory, problem.limits.output), (Bytes::mib(64), Bytes::mib(8)));
}

#[test]
fn domjudge_states_a_time_limit_in_two_files() {
    let problem = load(&folder(&[("domjudge-problem.ini", "timelimit = '2.5'"), (".timelimit", "3\n")]));
    assert_eq!((problem.limits.time.as_millis(), problem.limits.time_assumed), (2500, false));
    assert_eq!(problem.messages.warnings[0].message, ".timelimit says 3 s, but the time limit is 2.5 s");
}

#[test]
fn legacy_groups_follow_their_grader_flags() {
    let problem = load(&folder(&[
        ("problem.yaml", "type: scoring"),
        ("data/testdata.yaml", "on_reject: continue\ngrader_flags: ignore_sample"),
        ("data/secret/testdata.yaml", "grader_flags: accept_if_any_accepted"),
        ("data/secret/x/testdata.yaml", "accept_score: 30\ngrader_flags: min"),
        ("data/secret/y/testdata.yaml", "accept_score: 35\ngrader_flags: sum\non_reject: break"),
        ("data/sample/s.in data/secret/x/a.in data/secret/x/b.in data/secret/y/c.in data/secret/y/d.in", ""),
    ]));
    assert_eq!(problem.points.as_ref().unwrap().points, Some(100.0));
    assert_eq!(['s', 'b', 'c', 'd'].map(|failing| score(&problem, &[failing])), [100.0, 70.0, 30.0, 65.0]);
}

#[test]
fn modern_groups_aggregate_and_require_each_other() {
    let problem = load(&folder(&[
        ("problem.yaml", SCORING),
        ("data/secret/x/test_group.yaml", "max_score: 40\nrequire_pass: sample"),
        ("data/secret/y/test_group.yaml", "max_score: 60\nscore_aggregation: sum\nrequire_pass: [secret/x]"),
        ("data/sample/s.in data/secret/x/a.in data/secret/y/c.in data/secret/y/more/d.in", ""),
    ]));
    assert_eq!(['-', 's', 'a', 'd'].map(|failing| score(&problem, &[failing])), [100.0, 0.0, 0.0, 70.0]);
    let worths: Vec<_> = problem.cases.iter().map(|case| case.options.worth).collect();
    assert_eq!(worths, [Worth::Unscored, Worth::PassOrFail, Worth::AtMost(30.0), Worth::AtMost(30.0)]);
}

#[test]
fn legacy_folders_go_by_the_first_failure_and_modern_ones_by_every_case() {
    let rest = [
        ("data/secret/1.in data/secret/2.in", ""),
        ("submissions/wrong_answer/w.c submissions/time_limit_exceeded/t.c", ""),
    ];
    let [legacy, modern] =
        ["", MODERN].map(|yaml| load(&folder(&[("problem.yaml", yaml), rest[0], rest[1]])));
    for (solution, verdicts, met) in [
        ("w.c", [Wa, Re], [true, false]),
        ("w.c", [Re, Wa], [false; 2]),
        ("t.c", [Wa, Tle], [true, false]),
        ("t.c", [Ac, Tle], [true; 2]),
    ] {
        assert_eq!(
            [&legacy, &modern].map(|it| breach(it, solution, &verdicts).is_none()),
            met,
            "{solution} {verdicts:?}"
        );
    }
}

const RULES: &str = "time_limit_exceeded:\n  permitted: [AC, WA, TLE]\n'*/{s, t}{,x}.c':\n  sample:\n    permitted: [AC]\n  \
                     secret/*-hard:\n    required: [TLE]\naccepted/slow.c:\n  use_for_time_limit: false\n  score: [1, 2]\nmixed/u.c: {use_for_time_limit: upper}\n";

#[test]
fn submissions_yaml_narrows_and_overrides() {
    let problem = load(&folder(&[
        ("problem.yaml", MODERN),
        ("submissions/submissions.yaml", RULES),
        ("data/sample/1.in data/secret/1-easy.in data/secret/2-hard.in", ""),
        (
            "submissions/time_limit_exceeded/t.c submissions/accepted/slow.c submissions/accepted/a.c submissions/accepted/a.hs submissions/mixed/u.c",
            "",
        ),
        ("submissions/mixed/m.c", "// @EXPECTED_RESULTS@: TIMELIMIT, RUN-ERROR\n"),
    ]));
    assert_eq!(breach(&problem, "/t.c", &[Ac, Wa, Tle]), None);
    assert_eq!(breach(&problem, "/t.c", &[Wa, Ac, Tle]).unwrap(), "on sample: expected AC, got WA");
    assert_eq!(
        breach(&problem, "/t.c", &[Ac, Tle, Ac]).unwrap(),
        "on secret/*-hard: expected TLE, but no case gave it"
    );
    assert!(breach(&problem, "m.c", &[Ac, Re, Wa]).is_none() && breach(&problem, "m.c", &[Ac; 3]).is_some());
    let timed = &problem.package.timing.as_ref().unwrap().solutions;
    let timed: Vec<_> = timed.iter().map(|it| (it.source.name.as_str(), it.cases.is_some())).collect();
    assert_eq!(timed, [("submissions/accepted/a.c", false), ("submissions/time_limit_exceeded/t.c", true)]);
    assert_eq!(solutions(&problem).len(), 5);
    assert!(
        breach(&problem, "u.c", &[Ac, Wa, Tle]).is_none() && breach(&problem, "u.c", &[Ac, Wa, Ac]).is_some()
    );
    assert!(problem.messages.warnings[0].message.ends_with("submissions/accepted/a.hs"));
}

#[test]
fn python_2_is_not_taken_for_python_3() {
    let problem = load(&folder(&[
        ("problem.yaml", ""),
        ("submissions/accepted/asks.py", "#!/usr/bin/env python2\nprint(1)"),
        ("submissions/accepted/old.py", "if 1:\n  print 1"),
        ("submissions/accepted/new.py", "'''\nprint the sum\n'''\nprint (1)"),
    ]));
    assert_eq!(solutions(&problem), ["submissions/accepted/new.py"]);
    assert!(problem.messages.warnings[0].message.contains("asks.py, submissions/accepted/old.py"));
}

#[test]
fn what_is_not_honoured_is_named() {
    let problem = load(&folder(&[
        (
            "problem.yaml",
            "type: scoring\nlanguages: cpp\ncolour: red\nlimits: {code: 1, time_safety_margin: 4}",
        ),
        ("data/testdata.yaml", "grading: custom"),
        (
            "data/invalid_input/1.in input_validators/v.ctd input_validators/v.viva output_validators/v.c static_validator/v.c",
            "",
        ),
    ]));
    let warnings: String = problem.messages.warnings.iter().map(ToString::to_string).collect();
    for name in [
        "languages",
        "colour",
        "`code`",
        "time_safety_margin",
        "custom grader",
        "invalid_input",
        "v.ctd",
        "v.viva",
        "output_validators/v.c",
        "static_validator",
    ] {
        assert!(warnings.contains(name), "{name}");
    }
    assert_eq!(problem.points, None);
}

#[test]
fn faults_that_would_change_verdicts_are_errors() {
    let table = [
        ("validaton: custom", "problem.yaml:1:1: unknown key `validaton`: did you mean `validation`?"),
        ("validation: custom", "but the package has none"),
        ("validator_flags: float_tolerance", "`float_tolerance` needs a number"),
        ("type: submit-answer", "submit-answer problems are not supported"),
        ("problem_format_version: 2031-01", "unknown format version"),
        ("limits:\n  memory: lots", "problem.yaml:2:11: `memory` takes a number"),
        (SCORING, "data/secret/x is a pass-fail group with no `max_score`"),
    ];
    for (yaml, expected) in table {
        let error =
            error(&[("problem.yaml", yaml), ("data/secret/x/test_group.yaml data/secret/x/1.in", "")]);
        assert!(error.contains(expected), "{error}");
    }
}

const METADATA: &str = "problem_format_version: 2025-09\ntype: [scoring]\nconstants: {n: 5, m: {value: 1}}\n\
                        limits:\n  time_limit: 1.5\n  time_resolution: 0.5\n  time_multipliers: {ac_to_time_limit: 2}\n";
const GROUP: &str = "max_score: {{n}}\nscore_aggregation: sum\nrange: 0 inf\noutput_validator_args: [float_tolerance, 1e-6]\n";

proptest! {
    #![proptest_config(seeded())]
    #[test]
    fn a_mangled_package_never_panics(file in 0..3usize, texts in [mangled(METADATA), mangled(GROUP), mangled(RULES)]) {
        let mut files = [
            ("problem.yaml", METADATA),
            ("data/secret/test_group.yaml", GROUP),
            ("submissions/submissions.yaml", RULES),
            ("data/secret/1.in submissions/accepted/t.c", ""),
        ];
        files[file].1 = &texts[file];
        let _ = Problem::load(folder(&files).path(), &Overrides::default());
    }
}
