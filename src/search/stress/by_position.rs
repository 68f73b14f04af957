//! Tells the failed tests of a pack by their lines of output, which spares running each alone.

use super::answer::{AnsweredCase, ReferenceRun};
use super::decide::{BatchJudge, Tests};
use crate::content::Content;
use crate::diagnostic::{Context, Result};
use crate::diff;
use crate::judge::Judgement;
use crate::problem::StderrRule;
use crate::search::counts::OutcomeKind::{Failed, Passed};
use crate::search::counts::Strength;
use crate::search::differences::kind::{DifferenceKind, DifferingStream, RunEnd, Symptom};
use crate::search::differences::known::SortedDifference;
use crate::search::differences::sorting::result_key;
use crate::search::failure::Failure;
use crate::verdict::Verdict;

impl BatchJudge<'_, '_> {
    /// Tells the failed tests by their lines, if both programs print a line a test, and the same lines
    /// for the tests in reverse. Says whether it could.
    pub(super) fn by_position(&mut self, tests: &Tests, failure: &Failure) -> Result<bool> {
        let search = self.state.search;
        let Some(answer) = failure.answer().filter(|_| {
            let rule = failure.case.rule;
            failure.verdict() == Verdict::Wa
                && !search.has_checker()
                && !rule.ignore_prompts
                && !rule.mode.searches()
        }) else {
            return Ok(false);
        };
        // Lines cannot say which test a file or a message is of.
        let has_more = |run: &Judgement| {
            let has_message =
                search.judge.problem.checking.stderr != StderrRule::Ignore && !run.run.stderr.is_empty();
            has_message || !run.changed_files.is_empty() || RunEnd::of(run) != RunEnd::Status(0)
        };
        if self.state.sorts()
            && (!failure.case.input.is_stdin_alone()
                || failure.expected.iter().chain([&failure.judgement]).any(has_more))
        {
            return Ok(false);
        }
        let (answers, outputs) = (lines(answer)?, lines(&failure.judgement.run.stdout)?);
        if answers.len() != tests.len() || outputs.len() != tests.len() {
            return Ok(false);
        }
        let AnsweredCase { case, reference: ReferenceRun::Answer(expected) } = self.answered(tests, true)?
        else {
            return Ok(false);
        };
        let reversed = self.run(&case, Some(&expected))?;
        let mirrors =
            |run: &Judgement, forward: &[Vec<u8>]| Ok(lines(&run.run.stdout)?.iter().rev().eq(forward));
        if reversed.verdict != Verdict::Wa || !mirrors(&expected, &answers)? || !mirrors(&reversed, &outputs)?
        {
            return Ok(false);
        }
        let mut wrong = Vec::new();
        for (index, (answer, output)) in tests.clone().zip(answers.into_iter().zip(outputs)) {
            if answer != output {
                let [answer, output] = [answer, output].map(Content::from);
                let difference = diff::compare(&answer, &output, case.rule).to("compare the output")?;
                wrong.extend(difference.map(|_| (index, [answer, output])));
            }
        }
        if !wrong.first().map_or(Ok(false), |first| self.fails_alone(first.0))? {
            return Ok(false);
        }
        self.lone_failures += wrong.len();
        for (index, lines) in wrong {
            self.note(index, Failed, Strength::Packed);
            if self.state.sorts() {
                self.sight_by_position(index, lines, failure)?;
            }
        }
        self.count(tests.clone(), Passed, None).map(|()| true)
    }

    /// Counts a test that was told from its `pack` by its line of each output. Only the first of a kind runs alone.
    fn sight_by_position(
        &mut self,
        index: usize,
        [answer, output]: [Content; 2],
        pack: &Failure,
    ) -> Result<()> {
        let (search, streams) =
            (self.state.search, vec![DifferingStream::of_output(&answer, &output, pack.case.rule)?]);
        let symptom =
            Symptom { original_exit: RunEnd::Status(0), exit: RunEnd::Status(0), streams, files: Vec::new() };
        let sorted = SortedDifference {
            kind: DifferenceKind { options: Default::default(), symptom, packed: false },
            needs_option: false,
            input: self.key_of(index)?,
            result: result_key(&pack.judgement, &output, search.judge.problem.checking.stderr)?,
        };
        let new = search.against_baseline(self.subject.program, sorted);
        match self
            .tally
            .sightings
            .iter()
            .any(|it| it.standing == new.standing && it.sorted.kind == new.sorted.kind)
        {
            true => self.tally.sightings.push(new),
            false => _ = self.fails_alone(index)?,
        }
        Ok(())
    }
}

fn lines(output: &Content) -> Result<Vec<Vec<u8>>> {
    let text = output.head(usize::MAX).to("read an output")?;
    Ok(text.split_inclusive(|&byte| byte == b'\n').map(<[u8]>::to_vec).collect())
}
