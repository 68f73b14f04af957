//! Runs a failed case again where a choice of ours may have failed it.

use crate::grade::store::record::StoredCase;
use crate::judge::{Judge, Worker};
use crate::language::Source;
use crate::toolchain::{Options, Program};
use crate::verdict::Verdict;

/// Judges a program on the case of that name.
type Again<'a> = dyn Fn(&mut Worker, &Program, &str) -> Option<StoredCase> + 'a;

pub struct Reruns<'a> {
    pub judge: &'a Judge,
    pub program: &'a Program,
    /// What it was built from, and how.
    pub source: &'a Source,
    pub options: &'a Options,
    pub again: &'a Again<'a>,
}

impl Reruns<'_> {
    pub fn amend(&self, worker: &mut Worker, results: &mut [StoredCase]) {
        if results.iter().any(|case| case.verdict.blames_program()) {
            self.with_all_data(worker, results);
            self.without_zeroing(worker, results);
        }
    }

    /// The student's own `input.txt` is held back at first, since many programs prefer it to standard input.
    fn with_all_data(&self, worker: &mut Worker, results: &mut [StoredCase]) {
        let data = self.judge.problem.data_of([self.source, self.program.source()]);
        if data == *self.program.data() {
            return;
        }
        let program = self.program.with_data(data);
        for first in results.iter_mut().filter(|case| case.verdict.blames_program()) {
            let second = (self.again)(worker, &program, &first.name);
            if let Some(second) =
                second.filter(|it| it.verdict == Verdict::Ac || first.verdict == Verdict::Re)
            {
                *first = second;
            }
        }
    }

    /// Giving a large local array its first value takes time and memory that the program itself would not.
    fn without_zeroing(&self, worker: &mut Worker, results: &mut [StoredCase]) {
        let is_over = |case: &StoredCase| matches!(case.verdict, Verdict::Tle | Verdict::Mle);
        if !self.program.is_zeroed() || !results.iter().any(is_over) {
            return;
        }
        let options = Options { zeroes: false, ..self.options.clone() };
        let Ok(Ok(plain)) = self.judge.build_with(worker, self.source, &options) else { return };
        for first in results.iter_mut().filter(|case| is_over(case)) {
            if let Some(second) = (self.again)(worker, &plain, &first.name).filter(|it| !is_over(it)) {
                *first = second;
            }
        }
    }
}
