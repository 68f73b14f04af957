//! Signs that the set-up is wrong, in the words that the terminal, the JSON and the class report share.

use crate::grade::{Grading, Setting};
use crate::units::{count, number};

/// Each case that nearly everyone fails, and each setting that would change many verdicts.
pub fn doubts(grading: &Grading) -> Vec<String> {
    let mut doubts = Vec::new();
    for exercise in &grading.exercises {
        doubts.extend(exercise.statistics.hard_cases().map(|(index, failed)| {
            let (name, ran) = (exercise.case_name(&exercise.cases[index].name), exercise.statistics.ran);
            let doubted =
                if exercise.cases[index].is_unit_test { "that test fair" } else { "its answer right" };
            format!("{} of {} fail the case {name}; is {doubted}?", number(failed), count(ran, "program"))
        }));
    }
    doubts.extend(grading.settings().into_iter().map(|(setting, change)| {
        let (verdicts, programs) = (count(change.verdicts, "verdict"), number(change.programs));
        let tried = count(change.tried, "program");
        format!("{} would change {verdicts}, in {programs} of {tried} tried", name(setting))
    }));
    doubts
}

fn name(setting: Setting) -> &'static str {
    match setting {
        Setting::Tokens => "`[check] mode = \"tokens\"`",
        Setting::Lines => "`[check] mode = \"lines\"`",
        Setting::Exact => "`[check] mode = \"exact\"`",
        Setting::IgnoreCase => "`[check] ignore-case = true`",
        Setting::Tolerance => "`[check] tolerance = 1e-4`",
        Setting::Prompts => "`[check] prompts = \"ignore\"`",
        Setting::Call => "ignoring what a file prints as it is imported, as `[check] call = true` does,",
        Setting::AnyExit => "`[check] exit = \"any\"`",
        Setting::Raw => "`[files] raw = true` (--raw)",
        Setting::RawIfExact => "in exact mode, `[files] raw = true` (--raw)",
        Setting::WarningsAsErrors => "compiling with `-Wall -Wextra -Werror`",
        Setting::WarningsAllowed => "compiling without `-Werror`",
        Setting::C90 => "compiling with `-ansi -pedantic-errors`",
        Setting::MathLibrary => "`-lm` at the end of the compile command",
    }
}
