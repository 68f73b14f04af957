//! The JSON of an earlier run, and what has got worse since.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use serde::Deserialize;

use super::outcome::{JudgedSolution, Regression};
use crate::diagnostic::Result;
use crate::problem::Case;
use crate::units::{count, list};
use crate::verdict::Verdict;
use crate::workflows::earlier_output;

#[derive(Debug, Deserialize)]
pub struct Baseline {
    solutions: Vec<EarlierSolution>,
}

#[derive(Debug, Deserialize)]
struct EarlierSolution {
    name: String,
    verdict: Verdict,
    as_expected: bool,
    cases: Vec<EarlierCase>,
}

#[derive(Debug, Deserialize)]
struct EarlierCase {
    name: String,
    verdict: Verdict,
}

impl Baseline {
    pub fn read(path: &Path) -> Result<Self> {
        earlier_output::read(path, &["run", "--json"])
    }

    /// The names of its solutions.
    pub fn solutions(&self) -> impl Iterator<Item = &str> {
        self.solutions.iter().map(|earlier| earlier.name.as_str())
    }

    /// `all` are the cases that the problem has now, run or not, if it is known that they are all.
    ///
    /// | Now | Is a regression if, in the baseline |
    /// |---|---|
    /// | A case fails | It passed; or the folder does not permit this verdict, and it had none or a permitted one |
    /// | A case is gone | It was there |
    /// | The solution does not compile | It did |
    /// | The solution is not as expected | It was, or it was not there or not judged |
    pub fn regression(&self, now: &JudgedSolution, all: Option<&[Case]>) -> Option<Regression> {
        let earlier = self.solutions.iter().find(|earlier| earlier.name == now.solution.source.name);
        let earlier = earlier.filter(|earlier| earlier.verdict.is_judged() || !earlier.cases.is_empty());
        let earlier_cases = || earlier.into_iter().flat_map(|earlier| &earlier.cases);
        let before: HashMap<&str, Verdict> =
            earlier_cases().map(|case| (&*case.name, case.verdict)).collect();
        let compiled = earlier.is_none_or(|earlier| earlier.verdict != Verdict::Ce);
        let breach = now.breach.as_ref().filter(|_| now.is_judged());
        let is_stray = |verdict| !now.solution.expectation.permitted.contains(verdict);
        let worse = now.cases.iter().filter(|case| case.verdict.blames_program()).filter_map(|result| {
            let (name, verdict) = (&result.case.name, result.verdict);
            let why = match before.get(name.as_str()).copied().filter(|verdict| verdict.is_judged()) {
                Some(was)
                    if was == Verdict::Ac || !is_stray(was) && is_stray(verdict) && breach.is_some() =>
                {
                    format!("{name} was {was}, and is now {verdict}")
                }
                None if compiled && is_stray(verdict) && (earlier.is_some() || now.breach.is_some()) => {
                    format!("{name} is new, and is {verdict}")
                }
                _ => return None,
            };
            Some((name.clone(), why))
        });
        let (worse, reasons): (Vec<String>, Vec<String>) = worse.unzip();
        let present: Option<HashSet<&str>> = all.map(|all| all.iter().map(|case| &*case.name).collect());
        let is_gone =
            |name: &&String| present.as_ref().is_some_and(|present| !present.contains(name.as_str()));
        let gone: Vec<String> = earlier_cases().map(|case| &case.name).filter(is_gone).cloned().collect();
        let failure = match earlier {
            None => breach.map(|breach| format!("new, and {breach}")).or(reasons.into_iter().next()),
            Some(earlier) => (reasons.into_iter().next())
                .or_else(|| (now.verdict == Verdict::Ce && compiled).then(|| "it no longer compiles".into()))
                .or_else(|| breach.filter(|_| earlier.as_expected).cloned()),
        };
        let loss = (!gone.is_empty()).then(|| format!("{} gone: {}", count(gone.len(), "case"), list(&gone)));
        let message = failure.into_iter().chain(loss).reduce(|failure, loss| format!("{failure}; {loss}"))?;
        Some(Regression { message, worse, gone })
    }
}
