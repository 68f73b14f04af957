//! Shrinks a failure through real runs, keeping its verdict.

use std::cell::Cell;
use std::time::{Duration, Instant};

use super::predicate::ShrinkPredicate;
use crate::case_input::{CaseInput, InputPart};
use crate::diagnostic::{Diagnostic, Result};
use crate::event::Stage;
use crate::judge::{LoadedCase, RunMode, Worker, smaller_calls};
use crate::pool;
use crate::search::confirm::rerun::Confirmation;
use crate::search::failure::{Counterexample, Failure, is_limit};
use crate::search::inputs::validity::{text_of, whole};
use crate::search::options::{GRACE, SearchOptions};
use crate::search::setup::Search;
use crate::shrink::{Choice, Example, Halted, Rebuild, Redraw, Shrinker, TextLayout};
use crate::toolchain::Program;
use crate::verdict::Verdict;

/// How many random shorter inputs are drawn at each local minimum, and how long trying them may take.
const RESTART_DRAWS: u64 = 4000;
const RESTART_TIME: Duration = Duration::from_millis(400);

/// So many are tried even if a busy machine makes that take longer, and a quarter of them if a run is slow to start.
const FEWEST_RESTARTS: usize = 150;

/// The most time for shrinking a time-out, of which only the first steps tend to stand.
const TIME_OUT_TIME: Duration = Duration::from_secs(4);

/// So many candidates are tried for a time-out even if a busy machine makes that take longer.
const FEWEST_FOR_TIME_OUT: usize = 40;

/// The most bytes of earlier steps that are kept to fall back on.
const MOST_TRAIL: u64 = 64 << 20;

/// What one descent makes smaller.
enum ShrinkTarget<'p> {
    /// All that the spec describes, from these choices.
    BySpec(Example),
    Text(&'p InputPart),
}

impl<'a> Search<'a> {
    /// Whether `program` fails on `input`, with every care taken. An error if there is no telling.
    pub fn try_input(
        &self,
        worker: &mut Worker,
        program: &Program,
        case: &LoadedCase<'a>,
        options: &SearchOptions,
    ) -> Result<Option<Failure<'a>>> {
        let mode = RunMode::Brief;
        let mut judgement = self.attempt(worker, program, case, mode, None)?;
        // A crash or a broken limit needs no answer, and a brute force may take long to give one.
        let mut expected = None;
        if judgement.verdict == Verdict::Ac || self.is_original {
            expected = self.ask(worker, case, Duration::MAX, mode)?;
            if let Some(run) = expected.as_ref().filter(|run| !self.is_answer(run)) {
                if let Some(failure) = self.try_with_checks(worker, program, case, options)? {
                    return Ok(Some(failure));
                }
                let (title, verdict) = (self.reference_title(), run.verdict.words());
                return Err(Diagnostic::new(format!(
                    "{title} gave no answer to that input ({verdict}: {})",
                    run.message
                ))
                .help(
                    "name a program that can answer it with --against, or search small inputs with `stress`; for a port, name its original with --original",
                ));
            }
            judgement = self.attempt(worker, program, case, mode, expected.as_ref())?;
        }
        if judgement.verdict == Verdict::Unknown {
            return Err(Diagnostic::new(
                "the output is not the reference's, but the statement allows several",
            )
            .help(self.judge.problem.advise_new(
                "",
                "checker",
                ", or name one with --checker; `--mode tokens` compares the outputs all the same",
            )));
        }
        let failure = match judgement.verdict {
            Verdict::Ac if expected.is_none() => self.try_with_checks(worker, program, case, options)?,
            Verdict::Ac => None,
            _ => Some(Failure::new(case.clone(), expected, judgement)),
        };
        let Some(failure) = failure else { return Ok(None) };
        match self.confirm(worker, program, failure, options)? {
            Confirmation::Fails(failure) => Ok(Some(*failure)),
            Confirmation::Passes => Ok(None),
            Confirmation::Undecided => {
                Err(Diagnostic::new("that input is undecided, since a program disagrees with itself on it"))
            }
        }
    }

    fn try_with_checks(
        &self,
        worker: &mut Worker,
        program: &Program,
        case: &LoadedCase<'a>,
        options: &SearchOptions,
    ) -> Result<Option<Failure<'a>>> {
        let build =
            options.run_time_checks.then(|| self.build_checked(worker, program, Duration::MAX, options));
        let Some(checked) = build.transpose()?.flatten() else { return Ok(None) };
        Ok(self.run_checked(worker, &checked, case, Duration::MAX)?.1)
    }

    /// Shrinks `failure` for as long as the options allow. After a Ctrl-C it returns the best so far.
    pub fn reduce(
        &self,
        workers: &mut [Worker],
        program: &Program,
        failure: Failure<'a>,
        options: &SearchOptions,
    ) -> Result<Counterexample<'a>> {
        let checked_build = failure.checked_build.clone();
        let program = checked_build.as_ref().unwrap_or(program);
        let spare = options.time_left().saturating_sub(time_to_settle(&failure) + GRACE / 2);
        let mut trail = vec![failure];
        let shrunk = match options.shrink.filter(|_| self.can_shrink(&trail[0])).map(|time| time.min(spare)) {
            None => Ok(true),
            Some(Duration::ZERO) => Ok(false),
            Some(time) => self.shrink(workers, program, &mut trail, time, options),
        };
        let settled = shrunk.and_then(|finished| {
            let (failure, had_time) = self.settle(&mut workers[0], program, &trail, options)?;
            Ok((self.with_steadiness(&mut workers[0], program, failure, options)?, finished && had_time))
        });
        let (failure, finished) = match settled {
            // Steps that only outlasted a brief time are no time-outs until they have been run in full.
            Err(_) if self.judge.interrupt.is_set() => {
                (trail[if trail[0].verdict() == Verdict::Tle { 0 } else { trail.len() - 1 }].clone(), false)
            }
            settled => settled?,
        };
        let (text, first) = (text_of("the input", &failure.case.input)?, &trail[0].case.input);
        let by_spec = self.validity.choices("", &text).is_ok();
        let spans =
            self.validity.spec.as_ref().filter(|spec| spec.packs()).and_then(|spec| spec.split(&text));
        Ok(Counterexample {
            unshrunk: (text_of("the input", first)? != text).then(|| first.clone()),
            checked: failure.case.stored.is_some()
                || self.validity.is_known() && (by_spec || !self.validity.validators.is_empty()),
            tests: spans.map_or(1, |spans| spans.len()),
            unfinished: !finished,
            doubt: None,
            failure: Failure { checked_build, ..failure },
        })
    }

    /// Adds ever smaller failures to `trail`. Says whether it got as far as it could. An input that the spec does not
    /// describe loses the arguments and files that it can do without, and then has each of its texts shrunk.
    fn shrink(
        &self,
        workers: &mut [Worker],
        program: &Program,
        trail: &mut Vec<Failure<'a>>,
        time: Duration,
        options: &SearchOptions,
    ) -> Result<bool> {
        let (end, first) = (Instant::now() + time, trail[0].case.input.clone());
        if let Some(start) = self.validity.choices("", &text_of("the input", &first)?).ok().flatten() {
            return self.descend(workers, program, trail, ShrinkTarget::BySpec(start), end, options);
        }
        if self.judge.problem.checking.call.is_some() {
            return self.take_steps(&mut workers[0], program, trail, end, |it| smaller_calls(program, it));
        }
        let is_settled = self.validity.is_known()
            || first.args == self.judge.problem.options.args && first.files.is_empty();
        let mut finished =
            is_settled || self.take_steps(&mut workers[0], program, trail, end, with_fewer_parts)?;
        for part in trail[trail.len() - 1].case.input.parts().iter().filter(|part| **part != InputPart::Args)
        {
            finished &= self.descend(workers, program, trail, ShrinkTarget::Text(part), end, options)?;
        }
        Ok(finished)
    }

    /// Goes on to the first of the `smaller` inputs that fails, until none does. Says whether it had the time.
    fn take_steps<I: Iterator<Item = CaseInput>>(
        &self,
        worker: &mut Worker,
        program: &Program,
        trail: &mut Vec<Failure<'a>>,
        end: Instant,
        smaller: impl Fn(&CaseInput) -> I,
    ) -> Result<bool> {
        let test = ShrinkPredicate::new(self, worker, program, &trail[0], true)?;
        let mut inputs = smaller(&trail[trail.len() - 1].case.input);
        while let Some(input) = inputs.next() {
            if Instant::now() >= end {
                return Ok(false);
            }
            if let Some(failure) = test.fails(worker, input)? {
                inputs = smaller(&failure.case.input);
                extend(trail, failure);
            }
        }
        Ok(true)
    }

    fn descend(
        &self,
        workers: &mut [Worker],
        program: &Program,
        trail: &mut Vec<Failure<'a>>,
        target: ShrinkTarget,
        end: Instant,
        options: &SearchOptions,
    ) -> Result<bool> {
        let (base, careful) =
            (trail[trail.len() - 1].case.input.clone(), self.validity.validators.is_empty());
        let (start, spec, layout, part) = match target {
            ShrinkTarget::BySpec(start) => (start, self.validity.spec.as_ref(), None, None),
            ShrinkTarget::Text(part) => {
                let text = base.content(part).map(|text| whole("the input", text)).transpose()?;
                let (layout, start) = TextLayout::of(&text.unwrap_or_default(), careful);
                (start, None, Some(layout), Some(part))
            }
        };
        let input_of = |text: Vec<u8>| match part {
            Some(part) => base.clone().with_part(part, text),
            None => base.with_text(text),
        };
        // Every step keeps the traits of the samples that the one before it has.
        let lacking =
            |it: &Example| spec.map(|_| self.validity.shared.lacking(&it.choices)).unwrap_or_default();
        let mut may_lack = lacking(&start);
        let build: Rebuild =
            &|edit: &[Choice]| spec.map_or_else(|| layout.as_ref()?.build(edit), |spec| spec.replay(edit));
        let fresh: Redraw = &|rng, most| spec?.fresh(rng, most);
        let unchecked = spec.is_none() && careful || self.has_unverified_inputs();
        let test = ShrinkPredicate::new(self, &mut workers[0], program, &trail[0], unchecked)?;
        let is_time_out = trail[0].verdict() == Verdict::Tle;
        let (start_time, mut tried) = (Instant::now(), 0);
        // While restarting: when to give up, and how many more candidates are tried however long they take.
        let (restart, width) = (Cell::new(None::<(Instant, usize)>), workers.len());
        let mut error = None;
        let mut predicate = |wave: &[Example]| {
            let restart_is_over =
                restart.get().is_some_and(|(until, pending)| pending == 0 && Instant::now() >= until);
            let is_enough =
                is_time_out && tried >= FEWEST_FOR_TIME_OUT && start_time.elapsed() >= TIME_OUT_TIME;
            tried += wave.len();
            if restart_is_over || is_enough || Instant::now() >= end || self.judge.interrupt.is_set() {
                return Err(Halted);
            }
            restart.set(restart.get().map(|(until, pending)| (until, pending.saturating_sub(wave.len()))));
            let results = pool::map(workers, wave, |worker, candidate| {
                if lacking(candidate).is_subset(&may_lack) {
                    test.fails(worker, input_of(candidate.text.clone()))
                } else {
                    Ok(None)
                }
            });
            let first = results
                .into_iter()
                .enumerate()
                .find_map(|(index, result)| Some((index, result.transpose()?)));
            let Some((index, failure)) = first else { return Ok(None) };
            extend(trail, failure.map_err(|cause| error = Some(cause)).map_err(|()| Halted)?);
            may_lack = lacking(&wave[index]);
            let stage = Stage::Shrinking { program: program.name(), tokens: wave[index].size.tokens };
            self.progress(options, stage, 0, None);
            Ok(Some(index))
        };
        let mut shrinker = Shrinker::new(start, build, &mut predicate, width);
        let fewest = FEWEST_RESTARTS
            / if self.reference.iter().chain([program]).all(Program::starts_quickly) { 1 } else { 4 };
        let restarts = |shrinker: &mut Shrinker, draws| {
            restart.set(Some((Instant::now() + RESTART_TIME, fewest)));
            let landed = shrinker.restart(options.seed, draws, spec.and(Some(fresh))) == Ok(true);
            restart.set(None);
            landed
        };
        if shrinker.is_large() && !is_time_out {
            restarts(&mut shrinker, FEWEST_RESTARTS as u64);
        }
        let mut finished = shrinker.descend().is_ok();
        // Random edits of text that nothing checks would only break it.
        while finished
            && !shrinker.is_large()
            && (spec.is_some() || !careful)
            && restarts(&mut shrinker, RESTART_DRAWS)
        {
            finished = shrinker.descend().is_ok();
        }
        self.judge.interrupt.check()?;
        error.map_or(Ok(finished || is_time_out), Err)
    }

    /// The smallest failure of `trail` that stands up to being run again, as the first already has, and whether there
    /// was time to make sure that it is the smallest.
    fn settle(
        &self,
        worker: &mut Worker,
        program: &Program,
        trail: &[Failure<'a>],
        options: &SearchOptions,
    ) -> Result<(Failure<'a>, bool)> {
        let (mut best, mut good, mut bad) = (trail[0].clone(), 0, trail.len());
        while bad - good > 1 && (bad == trail.len() || options.time_left() > time_to_settle(&trail[0])) {
            let step = if bad == trail.len() { bad - 1 } else { good.midpoint(bad) };
            match self.stands(worker, program, &trail[step], trail[0].unsteady)? {
                Some(failure) => (best, good) = (failure, step),
                None => bad = step,
            }
        }
        best = self.with_plain_answer(worker, &best)?;
        let patience = self.judge.problem.limits.time.min(Duration::from_secs(1)).min(options.time_left());
        if best.expected.is_none() && !patience.is_zero() {
            let run = self.ask(worker, &best.case, patience, RunMode::Brief)?;
            best.reference_crashes =
                run.as_ref().is_some_and(|run| run.verdict == Verdict::Re && !self.is_answer(run));
            best.expected = run.filter(|run| self.is_answer(run));
        }
        Ok((best, bad - good <= 1))
    }

    fn stands(
        &self,
        worker: &mut Worker,
        program: &Program,
        step: &Failure<'a>,
        unsteady: bool,
    ) -> Result<Option<Failure<'a>>> {
        let step = &self.with_plain_answer(worker, step)?;
        let again = self.again(worker, program, step)?;
        if is_limit(step.verdict()) {
            // A time-out that is only just over the limit would not show again on a quicker day.
            let is_clear = step.verdict() != Verdict::Tle || again.judgement.run.stop.is_some();
            return Ok((again.verdict() == step.verdict() && is_clear).then_some(again));
        }
        let third = self.again(worker, program, step)?;
        let fails = [&again, &third].map(|run| run.verdict() == step.verdict());
        let differs = !self.are_alike(&again.judgement, &third.judgement)?;
        let holds = if unsteady { fails.contains(&true) } else { !fails.contains(&false) };
        Ok(holds.then(|| Failure { unsteady: unsteady || differs, ..if fails[0] { again } else { third } }))
    }
}

/// Without one argument or two, and then without a file.
fn with_fewer_parts(input: &CaseInput) -> impl Iterator<Item = CaseInput> + use<> {
    let (count, mut fewer) = (input.args.len(), Vec::new());
    for (start, len) in
        (0..count).flat_map(|start| [(start, 2), (start, 1)]).filter(|(start, len)| start + len <= count)
    {
        fewer.push(CaseInput {
            args: [&input.args[..start], &input.args[start + len..]].concat(),
            ..input.clone()
        });
    }
    let (names, input) = (Vec::from_iter(input.files.keys().cloned()), input.clone());
    fewer.into_iter().chain(names.into_iter().map(move |name| {
        let mut input = input.clone();
        input.files.remove(&name);
        input
    }))
}

/// About how long the plain runs take that a shrunk `failure` must stand up to. Only a time-out's stay long.
fn time_to_settle(failure: &Failure) -> Duration {
    if failure.verdict() == Verdict::Tle { failure.case.limits.time * 3 / 2 } else { Duration::ZERO }
}

/// Adds a step, and forgets every other one if they take too much memory.
fn extend<'a>(trail: &mut Vec<Failure<'a>>, step: Failure<'a>) {
    if trail.iter().map(|step| step.case.input.len()).sum::<u64>() > MOST_TRAIL {
        *trail = std::mem::take(trail).into_iter().step_by(2).collect();
    }
    trail.push(step);
}
