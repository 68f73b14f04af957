//! Which test failed, in a case that the spec shows to hold many.

use std::ops::Range;

use super::matrix::{BuiltSolution, SolutionRuns};
use crate::content::Content;
use crate::diagnostic::{Context, Result};
use crate::judge::{Judge, Judgement, RunMode, Worker};
use crate::pool;
use crate::search::load_spec;
use crate::spec::{self, Spec};
use crate::suite::JudgedCase;
use crate::units::Bytes;
use crate::verdict::Verdict;

/// A larger input or answer would keep the verdict waiting.
const LARGEST: Bytes = Bytes::mib(32);

#[derive(Debug, Clone, serde::Serialize)]
pub struct FailingTest {
    /// Counted from 1.
    pub number: usize,
    pub of: usize,
    /// The line of the input on which it starts.
    pub line: usize,
    pub input: String,
}

/// For each solution, the test at fault in the failure that will be shown, where it can be told.
pub fn find_all(
    judge: &Judge,
    workers: &mut [Worker],
    solutions: &[BuiltSolution],
    rows: &[SolutionRuns],
) -> Vec<Option<FailingTest>> {
    let spec = rows.iter().any(|row| row.failure.is_some()).then(|| load_spec(&judge.problem, None));
    let spec = spec.and_then(|spec| spec.map_err(|error| judge.events.warn(error)).ok()?);
    pool::map(workers, solutions.iter().zip(rows), |worker, (solution, row)| {
        // This only adds to a verdict that is already in, so no trouble here is worth a word.
        find(judge, worker, spec.as_ref()?, solution, row.failure.as_ref()?).ok()?
    })
}

fn find(
    judge: &Judge,
    worker: &mut Worker,
    spec: &Spec,
    solution: &BuiltSolution,
    JudgedCase { case, judgement }: &JudgedCase,
) -> Result<Option<FailingTest>> {
    let (input, answer) = (&case.input.stdin, &case.answer);
    let (Ok(program), true) = (&solution.build, input.len() <= LARGEST.0) else { return Ok(None) };
    let mut input = input.head(usize::MAX).to("read the input")?;
    let tests = spec.split(&input).or_else(|| {
        input = spec::tidy(&input);
        spec.split(&input)
    });
    let Some(tests) = tests.filter(|tests| tests.len() > 1) else { return Ok(None) };
    let mut first_tests = |count: usize| {
        let input = spec.pack(tests[..count].iter().map(|test| &input[test.clone()])).into();
        judge.judge(worker, program, &case.with_stdin(input), RunMode::Brief)
    };
    let index = match (&judgement.difference, answer) {
        (Some(difference), _) if difference.is_absence() => None,
        (Some(difference), Some(answer)) if lines(answer)? == tests.len() as u64 => {
            Some(difference.answer_line as usize - 1)
        }
        _ if !spec.packs() => None,
        // The test that printed the wrong line is the first that makes the output that long.
        (Some(difference), _) if difference.output_line <= lines(&judgement.run.stdout)? => {
            let reaches = |run: Judgement| Ok(lines(&run.run.stdout)? >= difference.output_line);
            Some(first(0..tests.len() - 1, |index| reaches(first_tests(index + 1)?))?)
        }
        _ if judgement.verdict == Verdict::Re => {
            Some(first(0..tests.len() - 1, |index| Ok(first_tests(index + 1)?.verdict == Verdict::Re))?)
        }
        _ => None,
    };
    Ok(index.and_then(|index| Some((index, tests.get(index)?))).map(|(index, test)| FailingTest {
        number: index + 1,
        of: tests.len(),
        line: memchr::memchr_iter(b'\n', &input[..test.start]).count() + 1,
        input: String::from_utf8_lossy(&input[test.clone()]).into(),
    }))
}

fn lines(text: &Content) -> Result<u64> {
    let text = text.head(LARGEST.0 as usize).to("read an output")?;
    Ok(text.split_inclusive(|&byte| byte == b'\n').count() as u64)
}

/// Bisects for the first index that `holds`, or else gives the end of the range.
fn first(mut range: Range<usize>, mut holds: impl FnMut(usize) -> Result<bool>) -> Result<usize> {
    while !range.is_empty() {
        let middle = range.start.midpoint(range.end);
        range = if holds(middle)? { range.start..middle } else { middle + 1..range.end };
    }
    Ok(range.start)
}
