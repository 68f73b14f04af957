//! Trying patches on the sample. Each meets the witness, then a few more tests, then the rest, for as long as it does well.

use crate::diagnostic::Result;
use crate::edits::{EditKind, Patch};
use crate::explain::finding::PatchScore;
use crate::explain::mutants::{SubjectProgram, Variant};
use crate::explain::runner::{VariantRun, VariantRunner};
use crate::explain::sample::{KnownTest, ScoringTests};
use crate::judge::Worker;
use crate::verdict::Verdict;

/// How many failing tests, with the witness, and how many passing ones come before the rest.
const FIRST: usize = 3;
/// An edit of text that is this likely was made from the answers, and is no blind try.
const FROM_ANSWERS: f64 = 0.5;
/// How many characters of two outputs are compared for likeness.
const COMPARED: usize = 400;

/// What a patch does to the run on the witness.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PatchEffect {
    None,
    Changes,
    Slow,
    /// It mends only the exit status, or brings the text that is printed much closer to the answer.
    Closer,
    Fixes,
}

pub struct PatchTrial {
    pub patch: Patch,
    pub effect: PatchEffect,
    pub score: PatchScore,
    /// Kept while the patch may yet be a repair, or the start of one.
    pub variant: Option<Variant>,
    /// It has been put forward as a repair.
    pub is_examined: bool,
}

impl PatchTrial {
    pub fn helps(&self) -> bool {
        matches!(self.effect, PatchEffect::Closer | PatchEffect::Fixes)
    }

    fn goes_on(&self) -> bool {
        self.helps()
            && (self.score.broken == 0 || self.score.broken == 1 && self.score.fixed == self.score.failing)
    }
}

/// Leaves out the patches that time runs out for.
pub fn run(
    subject: &SubjectProgram,
    runner: &VariantRunner,
    worker: &mut Worker,
    sample: &ScoringTests,
    built: Vec<(Patch, Variant)>,
) -> Result<Vec<PatchTrial>> {
    let witness = sample.witness();
    let outcomes = runner.run(subject, worker, &Vec::from_iter(built.iter().map(|it| (&it.1, witness))))?;
    let begin = |((patch, variant), outcome): ((Patch, Variant), VariantRun)| {
        let effect = match outcome.verdict {
            Verdict::Ac => PatchEffect::Fixes,
            Verdict::Wa
                if patch.has(EditKind::Text)
                    && patch.likelihood >= FROM_ANSWERS
                    && is_closer(&outcome.output, witness) =>
            {
                PatchEffect::Closer
            }
            Verdict::Wa if patch.has(EditKind::Status) && witness.verdict == Verdict::Re => {
                PatchEffect::Closer
            }
            Verdict::Tle => PatchEffect::Slow,
            verdict if verdict == witness.verdict && outcome.output == witness.output => PatchEffect::None,
            _ => PatchEffect::Changes,
        };
        let score = PatchScore {
            fixed: usize::from(effect == PatchEffect::Fixes),
            failing: 1,
            ..PatchScore::default()
        };
        PatchTrial { patch, effect, score, variant: Some(variant), is_examined: false }
    };
    let mut trials: Vec<PatchTrial> = built.into_iter().zip(outcomes).map(begin).collect();
    let (failing, passing) = (&sample.failing, &sample.passing);
    let first = failing.iter().take(FIRST).skip(1).chain(passing.iter().take(FIRST)).collect();
    let rest = failing.iter().skip(FIRST).chain(passing.iter().skip(FIRST)).collect();
    for tests in [first, rest] as [Vec<&KnownTest>; 2] {
        let mut open: Vec<&mut PatchTrial> = trials.iter_mut().filter(|trial| trial.goes_on()).collect();
        let variants = open.iter().flat_map(|trial| &trial.variant);
        let runs: Vec<_> =
            variants.flat_map(|variant| tests.iter().map(move |test| (variant, *test))).collect();
        for (index, outcome) in runner.run(subject, worker, &runs)?.into_iter().enumerate() {
            let test = tests[index % tests.len()];
            open[index / tests.len()].score.add(test.fails(), outcome.verdict == Verdict::Ac);
        }
    }
    for trial in trials.iter_mut().filter(|trial| !trial.helps() || trial.score.broken > 0) {
        trial.variant = None;
    }
    Ok(trials)
}

fn is_closer(output: &str, witness: &KnownTest) -> bool {
    let words = |text: &str| {
        Vec::from_iter(text.split_whitespace()).join(" ").chars().take(COMPARED).collect::<String>()
    };
    let distance = |text: &str| strsim::levenshtein(&words(text), &words(&witness.answer));
    let (now, before) = (distance(output), distance(&witness.output));
    !output.trim().is_empty() && (now + 3 <= before || 2 * now <= before)
}
