//! Verdicts, and what a solution's folder expects of them.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    Ac,
    Wa,
    Tle,
    Mle,
    Ole,
    Re,
    Ce,
    /// The problem or the harness is at fault.
    Je,
    /// There is no toolchain.
    Skip,
    /// The program ran within its limits, and nothing could say whether it is right.
    Unknown,
}

impl Verdict {
    /// Whether the program is at fault. JE, SKIP and UNKNOWN are neither a failure nor a pass.
    pub fn blames_program(self) -> bool {
        self != Self::Ac && self.is_judged()
    }

    /// Whether it says anything of the program, which JE, SKIP and UNKNOWN do not.
    pub fn is_judged(self) -> bool {
        !matches!(self, Self::Je | Self::Skip | Self::Unknown)
    }

    pub fn words(self) -> &'static str {
        match self {
            Self::Ac => "accepted",
            Self::Wa => "wrong answer",
            Self::Tle => "time limit exceeded",
            Self::Mle => "memory limit exceeded",
            Self::Ole => "output limit exceeded",
            Self::Re => "run-time error",
            Self::Ce => "compile error",
            Self::Je => "judge error",
            Self::Skip => "skipped",
            Self::Unknown => "not known to be right or wrong",
        }
    }

    /// What a table shows: `?` for UNKNOWN, and otherwise the name.
    pub fn label(self) -> String {
        if self == Self::Unknown { "?".to_owned() } else { self.to_string() }
    }
}

/// `AC`, `WA` and so on.
impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_uppercase())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Verdicts(u16);

impl Verdicts {
    pub const NONE: Self = Self(0);
    pub const ACCEPTED: Self = Self::of(&[Verdict::Ac]);
    pub const WRONG_ANSWER: Self = Self::of(&[Verdict::Wa, Verdict::Ole]);
    pub const TIME_LIMIT: Self = Self::of(&[Verdict::Tle]);
    pub const RUN_TIME_ERROR: Self = Self::of(&[Verdict::Re, Verdict::Mle]);
    pub const REJECTED: Self = Self::WRONG_ANSWER.or(Self::TIME_LIMIT).or(Self::RUN_TIME_ERROR);

    pub const fn of(verdicts: &[Verdict]) -> Self {
        match verdicts {
            [] => Self::NONE,
            [first, rest @ ..] => Self(1 << *first as u16).or(Self::of(rest)),
        }
    }

    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn contains(self, verdict: Verdict) -> bool {
        self.0 & 1 << verdict as u16 != 0
    }
}

/// Every case's verdict must be permitted, and one must be among the required, if there are any.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Expectation {
    pub permitted: Verdicts,
    pub required: Verdicts,
}

impl Expectation {
    pub const ACCEPTED: Self = Self { permitted: Verdicts::ACCEPTED, required: Verdicts::NONE };

    /// What a folder of this name states, or `None` if it is not named for a verdict.
    pub fn of_folder(name: &str) -> Option<Self> {
        let required = match name {
            "accepted" => Verdicts::NONE,
            "wrong_answer" => Verdicts::WRONG_ANSWER,
            "time_limit_exceeded" => Verdicts::TIME_LIMIT,
            "run_time_error" => Verdicts::RUN_TIME_ERROR,
            "brute_force" => Verdicts::TIME_LIMIT.or(Verdicts::RUN_TIME_ERROR),
            "rejected" => Verdicts::REJECTED,
            "compile_error" => Verdicts::of(&[Verdict::Ce]),
            _ => return None,
        };
        Some(Self { permitted: required.or(Verdicts::ACCEPTED), required })
    }

    /// How `verdicts` fall short, if they do. A `partial` run, of some cases only, requires none.
    pub fn breach(&self, verdicts: &[Verdict], partial: bool) -> Option<String> {
        let kinds = [Verdict::Wa, Verdict::Tle, Verdict::Re, Verdict::Ce];
        let mut wanted: Vec<String> =
            kinds.iter().filter(|kind| self.required.contains(**kind)).map(ToString::to_string).collect();
        if wanted.is_empty() {
            let rest = [Verdict::Ac, Verdict::Mle, Verdict::Ole].into_iter().chain(kinds);
            wanted.extend(rest.filter(|kind| self.permitted.contains(*kind)).map(|kind| kind.to_string()));
        }
        let wanted = wanted.join(" or ");
        if let Some(stray) = verdicts.iter().find(|verdict| !self.permitted.contains(**verdict)) {
            return Some(format!("expected {wanted}, got {stray}"));
        }
        let met = self.required == Verdicts::NONE
            || verdicts.iter().any(|verdict| self.required.contains(*verdict));
        (!met && !partial).then(|| format!("expected {wanted}, but no case gave it"))
    }
}

#[cfg(test)]
mod tests {
    use super::Verdict::*;
    use super::*;

    #[test]
    fn folders_permit_and_require() {
        let table: [(&str, &[Verdict], bool, bool); 10] = [
            ("accepted", &[Ac, Ac], false, true),
            ("accepted", &[Ac, Wa], true, false),
            ("wrong_answer", &[Ac, Ole], false, true),
            ("wrong_answer", &[Wa, Tle], false, false),
            ("wrong_answer", &[Ac], false, false),
            ("wrong_answer", &[Ac], true, true),
            ("run_time_error", &[Mle], false, true),
            ("rejected", &[Wa, Tle, Re], false, true),
            ("rejected", &[Ce], false, false),
            ("compile_error", &[Ce], false, true),
        ];
        for (folder, verdicts, partial, met) in table {
            let breach = Expectation::of_folder(folder).unwrap().breach(verdicts, partial);
            assert_eq!(breach.is_none(), met, "{folder} {verdicts:?}");
        }
    }
}
