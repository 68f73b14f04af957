//! What `explain` has to say, and what that rests on.

use crate::edits::Hunk;
use crate::language::Fault;
use crate::search::FreshTests;

/// Passing fewer fresh tests than this proves nothing, unless there are no more.
const LEAST_FRESH_TESTS: u64 = 60;

#[derive(Debug, Clone, Copy, serde::Serialize)]
pub struct EditCount {
    pub tried: usize,
    /// The edits that could change how the failing run ends.
    pub total: usize,
}

/// Something to say about one line.
#[derive(Debug, Clone)]
pub struct Finding {
    pub file: String,
    pub line: usize,
    /// Empty for a suspect, whose evidence is all that there is to say.
    pub cause: String,
    /// The text of the line, or of all the lines that an edit changes.
    pub code: String,
    pub proof: Proof,
    pub fault: Fault,
}

/// What a finding rests on.
#[derive(Debug, Clone, PartialEq)]
pub enum Proof {
    /// A patch, with the code that it makes from its first line to its last in that file, and what that passes.
    Edit {
        after: String,
        hunks: Vec<FileHunk>,
        passed: Passed,
    },
    /// A check stopped the program there.
    Sanitizer,
    Compiler,
    Suspect(LineEvidence),
}

#[derive(Debug, Clone, PartialEq, serde::Serialize)]
pub struct FileHunk {
    pub file: String,
    #[serde(flatten)]
    pub hunk: Hunk,
}

/// What experiments say against a line.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LineEvidence {
    pub reach: Option<Reach>,
    /// That of the best edit there, among those that make a failing input pass.
    pub best_edit: Option<PatchScore>,
    /// Another text there brings the output closer to the answer.
    pub prints_wrong_text: bool,
}

/// How many runs reach a line, and out of how many.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Reach {
    pub failing: (usize, usize),
    pub passing: (usize, usize),
}

/// How an edited program does on the inputs that the original fails, and on those that it passes.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct PatchScore {
    pub fixed: usize,
    pub failing: usize,
    pub broken: usize,
    pub passing: usize,
}

impl Finding {
    /// Whether it is little more than a guess.
    pub fn is_weak(&self) -> bool {
        matches!(self.proof, Proof::Suspect(evidence) if evidence.is_weak())
    }
}

impl LineEvidence {
    pub fn is_weak(&self) -> bool {
        let mends =
            |it: PatchScore| it.broken == 0 && 2 * it.fixed > it.failing && it.failing + it.passing >= 4;
        let divides = |Reach { failing, passing }| failing.0 == failing.1 && passing.0 == 0 && passing.1 >= 4;
        !(self.prints_wrong_text || self.best_edit.is_some_and(mends) || self.reach.is_some_and(divides))
    }
}

impl PatchScore {
    pub(super) fn add(&mut self, failed_before: bool, passes: bool) {
        if failed_before {
            (self.fixed, self.failing) = (self.fixed + usize::from(passes), self.failing + 1);
        } else {
            (self.broken, self.passing) = (self.broken + usize::from(!passes), self.passing + 1);
        }
    }

    pub(super) fn is_perfect(self) -> bool {
        self.fixed == self.failing && self.broken == 0
    }
}

/// What a program has passed, failing nothing.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Passed {
    /// Those on which its output was checked.
    pub cases: usize,
    /// Those with no answer, on which it only ran to its end. With `cases`, fewer than all if time ran out.
    pub unanswered: usize,
    /// Those of the unanswered whose output is not the answer, where several are right.
    pub differing: usize,
    pub all_cases: usize,
    /// `None` if there is nothing to make fresh inputs from, or to judge them by.
    pub fresh: Option<FreshTests>,
    /// Time ran out before it had run under the sanitizers.
    pub is_unchecked: bool,
    /// The small inputs all have the same answer, so a program that prints only that would pass too.
    pub is_one_answer: bool,
}

impl Passed {
    pub(super) fn is_enough(fresh: FreshTests) -> bool {
        fresh.are_all || fresh.tests >= LEAST_FRESH_TESTS
    }

    pub fn has_enough_fresh(&self) -> bool {
        self.fresh.is_some_and(Self::is_enough)
    }

    /// Whether this is enough to call an edit a repair.
    pub fn is_proof(&self) -> bool {
        let is_doubted = self.is_unchecked || self.is_one_answer;
        self.cases + self.unanswered == self.all_cases && self.has_enough_fresh() && !is_doubted
    }
}
