//! From what became of a unit test to its verdict.

use super::report::{EndedTest, TestOutcome};
use crate::exec::{Execution, Exit};
use crate::files::file_name;
use crate::judge::classify::{self, EffectiveLimits};
use crate::judge::judgement::Judgement;
use crate::language::{Traits, read_code};
use crate::sources::UnitTests;
use crate::verdict::Verdict;

const LONGEST_MESSAGE: usize = 300;

/// On a test that the framework saw to its end. With `is_own` it ran, and otherwise its file or its class failed:
/// then no line is quoted, since that may belong to any test.
pub fn of_ended(ended: &EndedTest, is_own: bool, tests: &UnitTests, allowed: &EffectiveLimits) -> Judgement {
    let mut said: String = ended.message.chars().take(LONGEST_MESSAGE).collect();
    said.extend((said.len() < ended.message.len()).then_some('…'));
    let (verdict, mut message) = match ended.outcome {
        TestOutcome::Passed => (Verdict::Ac, String::new()),
        TestOutcome::Failed => (Verdict::Wa, said),
        TestOutcome::Error => (Verdict::Re, said),
        TestOutcome::Timeout => (Verdict::Tle, said),
        TestOutcome::Memory => {
            (Verdict::Mle, format!("ran out of memory; the limit is {}", allowed.memory.exact()))
        }
        TestOutcome::Skipped if said.is_empty() => (Verdict::Wa, "skipped, which is no pass".into()),
        TestOutcome::Skipped => (Verdict::Wa, format!("skipped, which is no pass: {said}")),
    };
    if !is_own {
        message = format!("in setting up {}: {message}", scope(&ended.name));
    }
    let broken =
        classify::failure(&ended.run, allowed, &Traits::NONE).filter(|(it, _)| is_own && *it == Verdict::Tle);
    let (verdict, message) = broken.unwrap_or((verdict, message));
    let mut judgement = Judgement::new(verdict, message, ended.run.clone());
    let quote = |(stem, line): &(String, usize)| {
        let path = &tests.file_of(stem)?.path;
        let code: String =
            read_code(path).lines().nth(line.checked_sub(1)?)?.trim().chars().take(200).collect();
        Some(format!("{}:{line} is `{code}`", file_name(path)))
    };
    judgement.hints.extend(ended.place.as_ref().filter(|_| is_own).and_then(quote));
    judgement
}

/// On the tests that a process ended in: the one that it ran, or those of the file or class that it was `setting_up`.
pub fn of_cut_short(
    step: Execution,
    setting_up: Option<&str>,
    allowed: &EffectiveLimits,
    traits: &Traits,
) -> Judgement {
    let exited = || (Verdict::Re, "the program ended before the test did, with exit status 0".to_owned());
    let (verdict, message) = classify::failure(&step, allowed, traits).unwrap_or_else(exited);
    let place = setting_up.map(|name| format!("in setting up {}: ", scope(name))).unwrap_or_default();
    let stderr =
        if step.stop.is_none() && step.exit != Exit::Code(0) { step.stderr.clone() } else { Vec::new() };
    Judgement::new(verdict, place + &message, Execution { stderr, ..step })
}

/// On a test that the reference has, and that the framework did not come to.
pub fn of_absent() -> Judgement {
    let message =
        "it did not run: it was skipped, or this program gives its file other tests than the reference does";
    Judgement::new(Verdict::Wa, message.into(), Execution::default())
}

fn scope(name: &str) -> &str {
    if name.is_empty() { "the tests" } else { name }
}
