//! Which single setting would change a verdict, found mostly from the runs and builds that are made anyway.

use serde::{Deserialize, Serialize};

use crate::content::Content;
use crate::diff::{self, Mode, Rule, Tolerance};
use crate::judge::{Judge, RunMode, Worker};
use crate::suite::JudgedCase;
use crate::toolchain::{BuildFailure, Program, is_about_c90, remarks};
use crate::verdict::Verdict;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Setting {
    Tokens,
    Lines,
    Exact,
    IgnoreCase,
    Tolerance,
    Prompts,
    Call,
    AnyExit,
    Raw,
    /// Raw files, once the mode is exact.
    RawIfExact,
    WarningsAsErrors,
    WarningsAllowed,
    C90,
    MathLibrary,
}

fn accepts(answer: &Content, output: &Content, rule: &Rule) -> Option<bool> {
    diff::accepts(answer, output, rule).ok()
}

/// The rules under which this output would have fared otherwise.
pub fn of_output(judge: &Judge, program: &Program, judged: &JudgedCase) -> Vec<Setting> {
    let JudgedCase { case, judgement } = judged;
    if fails_only_by_status(judge, program, judged) {
        return vec![Setting::AnyExit];
    }
    if judgement.prints_on_import {
        return vec![Setting::Call];
    }
    if judge.problem.checking.call.is_some() {
        return Vec::new();
    }
    let (rule, output, passed) = (case.rule, &judgement.run.stdout, judgement.verdict == Verdict::Ac);
    let is_compared = judge.problem.checking.compares() && (passed || judgement.verdict == Verdict::Wa);
    let Some(answer) = case.answer.as_ref().filter(|_| is_compared) else { return Vec::new() };
    let rules = [
        (Setting::Tokens, Rule { mode: Mode::Tokens, ..rule.clone() }),
        (Setting::Lines, Rule { mode: Mode::Lines, ..rule.clone() }),
        (Setting::Exact, Rule { mode: Mode::Exact, ..rule.clone() }),
        (Setting::IgnoreCase, Rule { ignore_case: true, ..rule.clone() }),
        (
            Setting::Tolerance,
            Rule { tolerance: Some(Tolerance { absolute: 1e-4, relative: 1e-4 }), ..rule.clone() },
        ),
    ];
    let differs = |(setting, other): &(Setting, Rule)| match &judgement.difference {
        _ if other == rule => false,
        _ if other.mode != rule.mode && (rule.mode.searches() || case.options.own_rule.mode.is_some()) => {
            false
        }
        Some(difference) => difference.vanishes(answer, output, other).is_ok_and(|is| is),
        None => {
            matches!(setting, Setting::Lines | Setting::Exact)
                && accepts(answer, output, other) == Some(false)
                && (!rule.ignore_prompts || accepts(answer, output, rule) == Some(true))
                && passed
        }
    };
    let mut settings: Vec<Setting> = rules.into_iter().filter(differs).map(|(setting, _)| setting).collect();
    if !passed
        && !rule.ignore_prompts
        && judge.passes_without_prompts(program, case, judgement).is_ok_and(|is| is)
    {
        settings.push(Setting::Prompts);
    }
    settings
}

fn fails_only_by_status(
    judge: &Judge,
    program: &Program,
    JudgedCase { case, judgement }: &JudgedCase,
) -> bool {
    let passes_but_for_prompts = || {
        case.rule.ignore_prompts
            && judge.problem.checking.compares()
            && judge
                .judge_output(program, case, judgement.run.clone())
                .is_ok_and(|it| it.verdict == Verdict::Ac)
    };
    judgement.verdict == Verdict::Re
        && case.expected.exit.is_none()
        && judgement.own_status(&program.language().traits).is_some()
        && (judgement.is_output_right || passes_but_for_prompts())
}

/// Runs the program again on the case as it was saved, if it was changed on its way in.
pub fn of_raw_case(
    judge: &Judge,
    worker: &mut Worker,
    program: &Program,
    judged: &JudgedCase,
) -> Option<Vec<Setting>> {
    let JudgedCase { case, judgement } = judged;
    let saved_input = case.stored?.input.load_with_original().ok()?.1;
    if saved_input.is_none() && case.answer_as_saved.is_none() || judgement.verdict == Verdict::Tle {
        return None;
    }
    let answer = case.answer_as_saved.clone().or(case.answer.clone());
    let mut raw = case.with_answer(answer);
    raw.input.stdin = saved_input.unwrap_or(raw.input.stdin);
    let again = judge.judge(worker, program, &raw, RunMode::Plain).and_then(|it| it.judged()).ok()?;
    if (again.verdict == Verdict::Ac) != (judgement.verdict == Verdict::Ac) {
        return Some(vec![Setting::Raw]);
    }
    let exact = Rule { mode: Mode::Exact, ..case.rule.clone() };
    let checking = &judge.problem.checking;
    let is_compared = judgement.verdict == Verdict::Ac && checking.compares() && checking.call.is_none();
    let would_differ = is_compared
        && accepts(case.answer.as_ref()?, &judgement.run.stdout, &exact)?
        && !accepts(raw.answer.as_ref()?, &again.run.stdout, &exact)?;
    would_differ.then(|| vec![Setting::RawIfExact])
}

/// The flags under which this program would not have been built.
pub fn of_program(program: &Program) -> Vec<Setting> {
    let is_gcc =
        program.language().traits.compiler.advice_flags.contains("-Wall") && !program.language().custom;
    let setting = |cause| if is_about_c90(cause) { Setting::C90 } else { Setting::WarningsAsErrors };
    let placed = remarks(program.warnings()).into_iter().filter(|it| is_gcc && !it.frames.is_empty());
    let settings: std::collections::BTreeSet<Setting> = placed.map(|remark| setting(remark.cause)).collect();
    settings.into_iter().collect()
}

/// The flags under which this program might have been built.
pub fn of_failure(unbuilt: &BuildFailure) -> Vec<Setting> {
    const MATH: [&str; 9] = ["sqrt", "pow", "sin", "cos", "log", "exp", "floor", "ceil", "round"];
    let mut errors = unbuilt.log.lines().filter(|line| line.contains(": error: ")).peekable();
    if errors.peek().is_some() && errors.all(|line| line.contains("[-Werror")) {
        vec![Setting::WarningsAllowed]
    } else if MATH.iter().any(|name| unbuilt.log.contains(&format!("undefined reference to `{name}'"))) {
        vec![Setting::MathLibrary]
    } else {
        Vec::new()
    }
}
