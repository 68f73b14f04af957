//! An output that differs gets a second look, with its program run again on a terminal.
//! That run only says where the prompts are. The first decides the limits, and its output is the one compared.

use std::time::Duration;

use crate::content::Content;
use crate::diagnostic::{Context, Result};
use crate::diff::Rule;
use crate::diff::prompts::{self, OutputPrompts, PromptMatch};
use crate::exec::{Caps, Execution, Typed, Typing};
use crate::judge::case::LoadedCase;
use crate::judge::classify::EffectiveLimits;
use crate::judge::fast_path::RunMode;
use crate::judge::judgement::Judgement;
use crate::judge::judging::Judge;
use crate::judge::worker::Worker;
use crate::language::built_in;
use crate::text;
use crate::toolchain::Program;
use crate::units::Bytes;
use crate::verdict::Verdict;

/// The most input that is typed.
const LARGEST_INPUT: Bytes = Bytes::mib(64);
/// The most that is typed where that cannot change the verdict.
const SMALL_INPUT: Bytes = Bytes::kib(4);
/// A terminal is slow, and a debug build large, so the second run gets this much more than twice the limits.
const EXTRA: (Duration, Bytes) = (Duration::from_secs(3), Bytes::mib(512));

const UNSEEN: &str = "it differs from the answer, perhaps only by its prompts, but the program could not be watched \
                      waiting for input";
const UNSEEN_HINT: &str = "finding prompts takes Linux, a program that runs on a terminal too, and an input of at \
                           most 64 MiB or 250,000 prompts";

pub(super) fn whole(content: &Content) -> Result<Vec<u8>> {
    content.head(usize::MAX).to("read a case or an output")
}

impl Judge {
    /// `judgement`, or what it becomes once prompts are passed over, if the case's rule asks for that.
    pub(in crate::judge) fn without_prompts(
        &self,
        program: &Program,
        case: &LoadedCase,
        mode: RunMode,
        judgement: Judgement,
    ) -> Result<Judgement> {
        let applies = case.rule.ignore_prompts
            && judgement.difference.as_ref().is_some_and(|it| !it.is_absence())
            && self.problem.checking.compares()
            && self.problem.files.output.is_none();
        let Some(answer) = case.answer.as_ref().filter(|_| applies) else { return Ok(judgement) };
        let (answer, output) = (whole(answer)?, whole(&judgement.run.stdout)?);
        let known = self.answer_prompts(case, &answer, &output)?;
        let may_match = prompts::may_match(&answer, &known, &output, case.rule).to("compare the output")?;
        // A program that is wrong anyway is watched only so that what is shown of it leaves out its prompts.
        let is_shown = matches!(mode, RunMode::Plain | RunMode::Brief) && !program.is_edited();
        if !(may_match || is_shown && case.input.len() <= SMALL_INPUT.0) {
            return Ok(judgement);
        }
        let unknown = |message: String, hint: &str| {
            let hints = [judgement.hints.clone(), vec![hint.to_owned()]].concat();
            Judgement { verdict: Verdict::Unknown, message, hints, difference: None, ..judgement.clone() }
        };
        let Some(seen) = self.output_prompts(program, case, &judgement.run, &output)? else {
            return Ok(if may_match { unknown(UNSEEN.into(), UNSEEN_HINT) } else { judgement });
        };
        Ok(
            match prompts::compare((&answer, &known), (&output, &seen), case.rule).to("compare the output")? {
                PromptMatch::Equal => Judgement {
                    difference: None,
                    hints: Vec::new(),
                    ..judgement.failed(Verdict::Ac, String::new())
                },
                PromptMatch::Differs(difference) if judgement.verdict == Verdict::Wa => {
                    judgement.wrong(difference.message.clone(), Some(*difference))
                }
                PromptMatch::Differs(difference) => Judgement { difference: Some(*difference), ..judgement },
                PromptMatch::EqualIfPrompt(span) => {
                    let part: String = text::escape(answer[span].trim_ascii()).chars().take(60).collect();
                    let (why, remedy) = match known.are_guessed {
                        true => (
                            "no reference that prints the answer shows whether it is",
                            "add such a reference",
                        ),
                        false => {
                            ("the reference prints it only for some inputs", "end it with `:` if it is one")
                        }
                    };
                    unknown(
                        format!("it is right if `{part}` in the answer is a prompt, but {why}"),
                        &format!("{remedy}, or take the prompts out of the answers"),
                    )
                }
                PromptMatch::TooManyPrompts if may_match => unknown(
                    "it and the answer have too many prompts to try each kept and dropped".into(),
                    "take the prompts out of this case's answer",
                ),
                PromptMatch::TooManyPrompts => judgement,
            },
        )
    }

    /// Whether the output that `judgement` finds different would pass with `prompts = "ignore"`.
    pub fn passes_without_prompts(
        &self,
        program: &Program,
        case: &LoadedCase,
        judgement: &Judgement,
    ) -> Result<bool> {
        let (rule, mut case) = (Rule { ignore_prompts: true, ..case.rule.clone() }, case.clone());
        case.rule = &rule;
        Ok(self.without_prompts(program, &case, RunMode::Fast, judgement.clone())?.verdict == Verdict::Ac)
    }

    /// The prompts in the `output` of the `plain` run. `None` if they cannot be found.
    fn output_prompts(
        &self,
        program: &Program,
        case: &LoadedCase,
        plain: &Execution,
        output: &[u8],
    ) -> Result<Option<OutputPrompts>> {
        // What it prints may differ from run to run. Then its prompts are looked for by their words.
        let mut nearest: Option<Vec<_>> = None;
        let same = self.watch(program, case, false, |typed, printed, input| {
            let prompts = prompts::find(printed, input, &typed.waits);
            if printed == output {
                let waits = typed.waits.iter().map(|wait| wait.printed).collect();
                return Ok(Some(OutputPrompts { prompts, waits }));
            }
            let located = prompts::locate(&prompts, printed, output);
            if typed.run.exit == plain.exit && nearest.as_ref().is_none_or(|it| it.len() < located.len()) {
                nearest = Some(located);
            }
            Ok(None)
        })?;
        Ok(same.or(nearest.map(|prompts| OutputPrompts {
            waits: [0].into_iter().chain(prompts.iter().map(|prompt| prompt.span.end)).collect(),
            prompts,
        })))
    }

    /// Types the input in one way after another, until `take` makes something of a run, its output and the input.
    /// A program may act otherwise on a terminal, or when it gets part of a line.
    pub(super) fn watch<T>(
        &self,
        program: &Program,
        case: &LoadedCase,
        stops_at_end: bool,
        mut take: impl FnMut(&Typed, &[u8], &[u8]) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        if case.input.len() > LARGEST_INPUT.0 {
            return Ok(None);
        }
        let input = if self.problem.files.input.is_some() { Vec::new() } else { whole(&case.input.stdin)? };
        let usual = EffectiveLimits::new(&case.limits, program.language()).caps(true);
        let (cpu, memory) = (usual.cpu * 2 + EXTRA.0, usual.memory + usual.memory + EXTRA.1);
        let caps = Caps { cpu, wall: usual.wall.max(EXTRA.0), memory, ..usual };
        // A script or a Makefile may call on any language.
        let variables = built_in().filter_map(|traits| traits.runtime.unbuffered);
        let program = variables.fold(program.clone(), |program, name| program.with_variable(name, "1"));
        let needs_terminal = program.source().traits().runtime.unbuffered.is_none();
        for prints_to_terminal in [true, false].into_iter().filter(|is| needs_terminal || !is) {
            for by_lines in [false, true] {
                let typing = Typing { prints_to_terminal, by_lines, stops_at_end };
                let typed = self.with_spare_worker(|worker| {
                    let command = self.command(worker, &program, case)?;
                    let _shared = self.quiet.read();
                    worker.launcher.run_typed(&command, &input, &caps, typing)
                })?;
                let Some(typed) = typed else { return Ok(None) };
                let is_whole = typed.run.stop.is_none_or(|stop| stop == crate::exec::Stop::Unneeded);
                if is_whole
                    && !typed.has_gaps
                    && let Some(taken) = take(&typed, &whole(&typed.run.stdout)?, &input)?
                {
                    return Ok(Some(taken));
                }
                match (typed.left_lines, is_whole) {
                    (true, _) => {}
                    (false, true) => break,
                    (false, false) => return Ok(None),
                }
            }
        }
        Ok(None)
    }

    pub(super) fn with_spare_worker<T>(&self, work: impl FnOnce(&mut Worker) -> T) -> T {
        let spare = self.prompts.workers.lock().pop();
        let mut worker = spare.unwrap_or_else(|| self.worker());
        let result = work(&mut worker);
        self.prompts.workers.lock().push(worker);
        result
    }
}
