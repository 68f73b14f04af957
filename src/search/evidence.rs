//! What a search knows of one program, and the one function that says what may be claimed from it.

use serde::Serialize;

use super::counts::TestCounts;
use super::inputs::provenance::SpecSource;
use crate::verdict::Verdict;

/// A search that decided fewer tests than this, and under a tenth of those that it tried, says nothing.
const FEWEST_DECIDED: u64 = 30;

/// What tells a right run from a wrong one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Oracle {
    /// Nothing, so only crashes and broken limits show.
    None,
    /// A reference's answers, or an interactor.
    Reference,
    /// A checker with no answers. It sees an output that is invalid, but not one that is worse than the best.
    Checker,
    /// The program that a port must behave as.
    Original,
    /// The limits, where they are all that was asked about.
    Limits,
}

#[derive(Debug, Clone, Copy)]
pub struct Evidence {
    pub oracle: Oracle,
    /// Where the inputs came from. `None` if there were only given ones.
    pub source: Option<SpecSource>,
    /// The verdict of a build that failed, or of a counterexample.
    pub failure: Option<Verdict>,
    pub counts: TestCounts,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Claim {
    /// Every valid test passed, each as an input of its own.
    Proved,
    /// Every test that was decided passed.
    Passed,
    /// The same, but the inputs were guessed, or only a checker saw the outputs.
    NothingFound,
    /// It kept within its limits, and there was nothing to check its outputs with.
    NoCrash,
    TooFewDecided,
    /// Some outputs are not the answers, but several are right.
    NeedsChecker,
    OriginalNeverSucceeded,
    /// Neither a port nor its original printed or wrote anything.
    NothingToCompare,
    #[serde(untagged, serialize_with = "failed")]
    Failed(Verdict),
}

fn failed<S: serde::Serializer>(verdict: &Verdict, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(if verdict.blames_program() { "failed" } else { "not-judged" })
}

impl Evidence {
    pub fn claim(&self) -> Claim {
        let TestCounts { tried, stored, differing, original_succeeded, has_output, .. } = self.counts;
        let decided = if tried == 0 { stored } else { self.counts.decided() };
        let is_port = self.oracle == Oracle::Original;
        match self.failure {
            Some(verdict) => Claim::Failed(verdict),
            None if differing > 0 => Claim::NeedsChecker,
            None if self.oracle == Oracle::None && tried > 0 => Claim::NoCrash,
            None if decided == 0 || decided < FEWEST_DECIDED && decided * 10 < tried => Claim::TooFewDecided,
            None if is_port && !original_succeeded => Claim::OriginalNeverSucceeded,
            None if is_port && !has_output => Claim::NothingToCompare,
            None if self.has_all_alone() => Claim::Proved,
            None if self.oracle == Oracle::Checker || self.source.is_some_and(SpecSource::is_guess) => {
                Claim::NothingFound
            }
            None => Claim::Passed,
        }
    }

    /// Whether the claim, a proof or a count of failures, covers every valid test.
    pub fn is_exhaustive(&self) -> bool {
        matches!(self.claim(), Claim::Proved | Claim::Failed(_)) && self.has_all_alone()
    }

    fn has_all_alone(&self) -> bool {
        let TestCounts { valid, proved, .. } = self.counts;
        self.source == Some(SpecSource::Spec)
            && !matches!(self.oracle, Oracle::None | Oracle::Checker)
            && valid == Some(proved)
            && proved > 0
    }
}

impl Claim {
    pub fn verdict(self) -> Verdict {
        match self {
            Self::Failed(verdict) => verdict,
            Self::Proved | Self::Passed | Self::NothingFound => Verdict::Ac,
            _ => Verdict::Unknown,
        }
    }

    /// The verdict that a person is shown. One that rests on a guess is a doubt.
    pub fn shown_verdict(self) -> Verdict {
        if self == Self::NothingFound { Verdict::Unknown } else { self.verdict() }
    }

    /// Whether the search could do what it was asked to, and found no fault.
    pub fn is_clean(self) -> bool {
        self.verdict() == Verdict::Ac || self == Self::NoCrash
    }
}

#[cfg(test)]
mod tests {
    use super::Claim::*;
    use super::SpecSource::{Generator, Samples, Spec, Statement};
    use super::*;

    fn tests(tried: u64, undecided: u64) -> TestCounts {
        TestCounts { tried, undecided, original_succeeded: true, has_output: true, ..TestCounts::default() }
    }

    fn listed(proved: u64) -> TestCounts {
        TestCounts { valid: Some(100), proved, ..tests(100, 0) }
    }

    #[test]
    fn a_claim_goes_no_further_than_its_evidence() {
        let (reference, original) = (Oracle::Reference, Oracle::Original);
        let table = [
            (reference, Spec, listed(100), Proved),
            (reference, Spec, listed(99), Passed),
            (reference, Spec, tests(100, 0), Passed),
            (reference, Generator, listed(100), Passed),
            (reference, Statement, listed(100), NothingFound),
            (reference, Samples, tests(100, 0), NothingFound),
            (reference, Spec, tests(0, 0), TooFewDecided),
            (reference, Spec, tests(5, 5), TooFewDecided),
            (reference, Spec, tests(1, 0), Passed),
            (reference, Spec, tests(12_953, 12_949), TooFewDecided),
            (reference, Samples, tests(291, 262), TooFewDecided),
            (reference, Spec, tests(290, 261), Passed),
            (reference, Spec, tests(9000, 8970), Passed),
            (reference, Spec, TestCounts { stored: 50, ..tests(900, 900) }, TooFewDecided),
            (reference, Spec, TestCounts { stored: 2, ..tests(0, 0) }, Passed),
            (reference, Spec, TestCounts { differing: 1, ..tests(900, 1) }, NeedsChecker),
            (Oracle::None, Spec, TestCounts { stored: 2, ..listed(100) }, NoCrash),
            (Oracle::None, Spec, tests(0, 0), TooFewDecided),
            (Oracle::None, Spec, TestCounts { differing: 1, ..tests(9, 9) }, NeedsChecker),
            (Oracle::Checker, Spec, listed(100), NothingFound),
            (Oracle::Checker, Spec, tests(9, 9), TooFewDecided),
            (Oracle::Limits, Spec, listed(100), Proved),
            (Oracle::Limits, Statement, tests(9, 0), NothingFound),
            (original, Spec, listed(100), Proved),
            (original, Spec, TestCounts { both_crashed: 99, ..listed(100) }, Proved),
            (original, Spec, TestCounts { original_succeeded: false, ..listed(100) }, OriginalNeverSucceeded),
            (original, Spec, TestCounts { has_output: false, ..listed(100) }, NothingToCompare),
        ];
        for (oracle, source, counts, claim) in table {
            let evidence = Evidence { oracle, source: Some(source), failure: None, counts };
            assert_eq!(
                (evidence.claim(), evidence.is_exhaustive()),
                (claim, claim == Proved),
                "{evidence:?}"
            );
            let failed = Evidence { failure: Some(Verdict::Wa), ..evidence };
            assert_eq!(failed.claim(), Failed(Verdict::Wa));
        }
    }

    #[test]
    fn each_claim_has_one_verdict_status_and_name() {
        let table = [
            (Proved, Verdict::Ac, true, "proved"),
            (Passed, Verdict::Ac, true, "passed"),
            (NothingFound, Verdict::Ac, true, "nothing-found"),
            (NoCrash, Verdict::Unknown, true, "no-crash"),
            (TooFewDecided, Verdict::Unknown, false, "too-few-decided"),
            (NeedsChecker, Verdict::Unknown, false, "needs-checker"),
            (OriginalNeverSucceeded, Verdict::Unknown, false, "original-never-succeeded"),
            (NothingToCompare, Verdict::Unknown, false, "nothing-to-compare"),
            (Failed(Verdict::Ce), Verdict::Ce, false, "failed"),
            (Failed(Verdict::Je), Verdict::Je, false, "not-judged"),
        ];
        for (claim, verdict, is_clean, name) in table {
            assert_eq!((claim.verdict(), claim.is_clean()), (verdict, is_clean));
            assert_eq!(serde_json::to_value(claim).unwrap(), name);
        }
    }
}
