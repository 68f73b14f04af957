//! How an output is judged when comparing it with the answer is not enough.

use std::collections::BTreeSet;
use std::time::Duration;

use crate::diagnostic::{Diagnostic, Result};
use crate::language::Source;
use crate::sys::NameRules;

#[derive(Debug, Clone)]
pub struct Checking {
    /// All must accept. With none, the output is compared with the answer.
    pub checkers: Vec<Checker>,
    pub interactor: Option<Source>,
    pub protocol: Protocol,
    pub scale: PointsScale,
    pub exit: RequiredExit,
    /// If set, an input is an expression, and the output is its value.
    pub call: Option<CalledNames>,
    /// How often a solution may be run on one case, each time on what the checker made of the last.
    pub passes: u32,
    /// CPU time for one run of a checker or an interactor.
    pub time: Duration,
    /// The checkers are a package's own, so whatever they accept is right.
    pub is_official: bool,
    /// The checker and the interactor run among the solution's files.
    pub sees_solution: bool,
    /// Several outputs are right, and there is no checker to tell which. One that differs is UNKNOWN.
    pub any_answer: bool,
    /// What a run does to the files in its working folder counts too, as for a port.
    pub compares_files: bool,
    pub stderr: StderrRule,
    /// What says that the problem is interactive, if anything does. With no interactor it then has no cases.
    pub interactive: Option<String>,
}

impl Default for Checking {
    fn default() -> Self {
        let (checkers, interactor, protocol, scale) = Default::default();
        Self {
            checkers,
            interactor,
            protocol,
            scale,
            exit: RequiredExit::default(),
            call: None,
            passes: 1,
            time: Duration::from_secs(10),
            is_official: false,
            sees_solution: false,
            any_answer: false,
            compares_files: false,
            stderr: StderrRule::Ignore,
            interactive: None,
        }
    }
}

/// The words in the inputs that are calls, by which the file that they are meant for is known.
#[derive(Debug, Clone)]
pub struct CalledNames(pub BTreeSet<String>);

/// The status that a solution must end with. A signal or an uncaught exception is a crash, and no status.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RequiredExit {
    Code(u8),
    Any,
    /// Only a case may ask for this: a port is held to its original's crashes too.
    Crash,
}

/// What a case asks of the error output.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum RequiredStderr {
    Text(String),
    /// Whether there is any.
    Present(bool),
}

/// How much of its original's error output a port must match.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum StderrRule {
    #[default]
    Ignore,
    Presence,
    Exact,
}

impl StderrRule {
    pub const NAMES: [(&str, Self); 3] =
        [("ignore", Self::Ignore), ("presence", Self::Presence), ("exact", Self::Exact)];
}

impl Default for RequiredExit {
    fn default() -> Self {
        Self::Code(0)
    }
}

impl RequiredExit {
    pub fn parse(text: &str) -> Result<Self> {
        match text.trim().parse() {
            Ok(code) => Ok(Self::Code(code)),
            Err(_) if text.trim().eq_ignore_ascii_case("any") => Ok(Self::Any),
            Err(_) => Err(Diagnostic::new(format!("`{text}` is not an exit status"))
                .help("write a number from 0 to 255, or \"any\"")),
        }
    }
}

/// What the number means when a testlib checker gives points.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum PointsScale {
    /// 1 is all of the case's points.
    #[default]
    Share,
    Percent,
    Points,
}

impl Checking {
    /// Whether the output is simply compared with the answer.
    pub fn compares(&self) -> bool {
        self.checkers.is_empty() && self.interactor.is_none()
    }

    /// What says that the problem is interactive, if it has no interactor.
    pub fn missing_interactor(&self) -> Option<&str> {
        self.interactive.as_deref().filter(|_| self.interactor.is_none())
    }

    /// Whether an output can be judged only against an answer.
    pub fn needs_answer(&self) -> bool {
        self.interactor.is_none() || !self.checkers.is_empty()
    }

    /// The checkers that are programs, and the interactor.
    pub fn programs(&self) -> impl Iterator<Item = &Source> {
        let checkers = self.checkers.iter().filter_map(|checker| match checker {
            Checker::Program(source) => Some(source),
            Checker::Standard(_) => None,
        });
        checkers.chain(&self.interactor)
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Checker {
    Standard(Standard),
    Program(Source),
}

/// How a checker or an interactor is called, and what its exit status means.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Protocol {
    #[default]
    Testlib,
    Icpc,
}

impl Protocol {
    /// How a checker is called and answers, in a line.
    pub fn summary(self) -> &'static str {
        match self {
            Self::Testlib => {
                "it is run as `checker INPUT OUTPUT ANSWER`, and must exit with status 1 to reject"
            }
            Self::Icpc => {
                "it is run as `checker INPUT ANSWER FEEDBACK/ < OUTPUT`, and must exit with status 43 to reject"
            }
        }
    }
}

/// The files that a solution reads and writes in place of stdin and stdout.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct NamedFiles {
    pub input: Option<String>,
    pub output: Option<String>,
}

impl NamedFiles {
    /// The name of a file in the working folder; `None` for a standard stream.
    pub fn plain(name: &str) -> Result<Option<String>> {
        match name {
            "" | "stdin" | "stdout" => Ok(None),
            _ if name.contains(['/', '\\', '\0']) || NameRules::HERE.fault(name).is_some() => {
                Err(Diagnostic::new(format!("`{name}` is not a plain file name"))
                    .help("write one like input.txt"))
            }
            _ => Ok(Some(name.to_owned())),
        }
    }
}

/// One of testlib's standard checkers, by its name there.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standard {
    Acmp,
    Caseicmp,
    Casencmp,
    Casewcmp,
    Dcmp,
    Fcmp,
    Hcmp,
    Icmp,
    Lcmp,
    Ncmp,
    Nyesno,
    Rcmp,
    Rcmp4,
    Rcmp6,
    Rcmp9,
    Rncmp,
    Uncmp,
    Wcmp,
    Yesno,
}

impl Standard {
    /// Both lists are in the order of the variants.
    const ALL: [Self; 19] = {
        use Standard::*;
        [
            Acmp, Caseicmp, Casencmp, Casewcmp, Dcmp, Fcmp, Hcmp, Icmp, Lcmp, Ncmp, Nyesno, Rcmp, Rcmp4,
            Rcmp6, Rcmp9, Rncmp, Uncmp, Wcmp, Yesno,
        ]
    };
    pub const NAMES: [&str; 19] = [
        "acmp", "caseicmp", "casencmp", "casewcmp", "dcmp", "fcmp", "hcmp", "icmp", "lcmp", "ncmp", "nyesno",
        "rcmp", "rcmp4", "rcmp6", "rcmp9", "rncmp", "uncmp", "wcmp", "yesno",
    ];

    /// Takes `wcmp`, and Polygon's `std::wcmp.cpp`.
    pub fn named(name: &str) -> Option<Self> {
        let name = name.trim_start_matches("std::").trim_end_matches(".cpp");
        Self::ALL.into_iter().find(|known| known.name() == name)
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

/// Reads the value of `--tolerance`; `1e6` is an error that suggests `1e-6`.
pub fn parse_tolerance(text: &str) -> Result<f64> {
    match text.trim().replace('\u{2212}', "-").parse::<f64>() {
        Ok(error) if (0.0..1.0).contains(&error) => Ok(error),
        Ok(error) if error >= 1.0 && error.is_finite() => {
            // `1e6` has lost its sign, and `6` counts digits.
            let meant = match error {
                2.0..=15.0 if error.fract() == 0.0 && !text.contains(['e', 'E']) => format!("1e-{error}"),
                10.0.. => format!("{error:e}").replace('e', "e-"),
                _ => "1e-6".into(),
            };
            Err(Diagnostic::new(format!("a tolerance of {text} would accept almost any number"))
                .help(format!("did you mean {meant}?")))
        }
        _ => Err(Diagnostic::new(format!("`{text}` is not a tolerance")).help("write one like 1e-6")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tolerance_that_accepts_anything_is_refused_with_the_likely_one() {
        assert_eq!(parse_tolerance("1e-6"), Ok(1e-6));
        assert_eq!(parse_tolerance("0"), Ok(0.0));
        for (text, meant) in [("1e6", "1e-6?"), ("1000000", "1e-6?"), ("9", "1e-9?"), ("5e4", "5e-4?")] {
            assert!(parse_tolerance(text).unwrap_err().to_string().ends_with(meant), "{text}");
        }
        for text in ["-1e-6", "nan", "inf", "0,001", ""] {
            assert!(parse_tolerance(text).is_err(), "{text}");
        }
    }
}
