//! A generator program: running it with a seed, and noticing when it misbehaves.

use std::time::Duration;

use super::validity::{Validity, text_of};
use crate::content::Content;
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::judge::{Judge, LoadedCase, RunMode, Worker};
use crate::language::Skeleton;
use crate::toolchain::Program;

const TIME: Duration = Duration::from_secs(10);

/// After this many runs with one input between them, the seed is taken to be ignored.
const SAME_AT_START: u64 = 30;

pub struct Generator {
    program: Program,
}

impl Generator {
    pub fn new(program: Program) -> Self {
        Self { program }
    }

    pub fn name(&self) -> &str {
        self.program.name()
    }

    /// The argument of run number `index`. It fits in an `int`, which is how most generators read it.
    pub fn argument(seed: u64, index: u64) -> u64 {
        seed.wrapping_add(index) % (1 << 31)
    }

    /// What it prints for `argument`, which must be a valid input.
    pub fn make(
        &self,
        judge: &Judge,
        worker: &mut Worker,
        validity: &Validity,
        argument: u64,
    ) -> Result<Vec<u8>> {
        let title = format!("the generator {} with seed {argument}", self.name());
        let usage = "a generator gets a seed as its only argument, and prints one input";
        let run = judge.call(
            worker,
            &self.program,
            &[argument.to_string().into()],
            &Content::default(),
            TIME,
            RunMode::Confirmed,
        )?;
        if let Some(why) = Judge::trouble(&self.program, &run, TIME) {
            let why = Judge::with_last_words(&why, &run);
            if let Some(unfinished) = Skeleton::unfinished(&why) {
                return Err(Diagnostic::new(format!("the generator {} {unfinished}", self.name())));
            }
            return Err(Diagnostic::new(format!("{title} failed: {why}")).help(usage));
        }
        let printed = judge.problem.clean(run.stdout).to("read the generator's output")?;
        let input = text_of(&format!("the output of {}", self.name()), &printed.clone().into())?;
        if input.is_empty() {
            return Err(Diagnostic::new(format!("{title} printed nothing")).help(usage));
        }
        let invalid = |why: &str| format!("{title} printed an invalid input: {why}");
        validity
            .choices("its output", &input)
            .map_err(|error| Diagnostic { message: invalid(&error.message), ..error })?;
        match validity.objection(
            judge,
            worker,
            &LoadedCase::of_stdin(&judge.problem, printed),
            RunMode::Confirmed,
        )? {
            Some(why) => Err(Diagnostic::new(invalid(&why)).help("mend the generator or the validator")),
            None => Ok(input),
        }
    }
}

/// How often a source of inputs has given something new.
#[derive(Debug, Default)]
pub struct Repeats {
    runs: u64,
    distinct: u64,
    pub in_a_row: u64,
}

impl Repeats {
    pub fn note(&mut self, is_new: bool) {
        self.runs += 1;
        self.distinct += u64::from(is_new);
        self.in_a_row = if is_new { 0 } else { self.in_a_row + 1 };
    }

    pub fn ignores_seed(&self) -> bool {
        self.distinct <= 1 && self.runs >= SAME_AT_START
    }

    /// An error if `generator` plainly ignores its seed, and a warning if most of its runs gave nothing new.
    pub fn check(&self, generator: &Generator) -> Result<Option<Diagnostic>> {
        if self.runs < 5 || 2 * self.distinct >= self.runs {
            return Ok(None);
        }
        let (name, runs) = (generator.name(), crate::units::count(self.runs, "seed"));
        let complaint = Diagnostic::new(match self.distinct {
            ..=1 => format!("the generator {name} ignores its seed: it printed the same input for {runs}"),
            distinct => {
                format!("the generator {name} repeats itself: {runs} gave only {distinct} different inputs")
            }
        });
        let complaint =
            complaint.help("seed its random numbers with its first argument, and let its sizes vary");
        if self.ignores_seed() { Err(complaint) } else { Ok(Some(complaint)) }
    }
}
