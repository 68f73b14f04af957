//! The report of `hack`: the costliest run against the limits, and its input.

use super::style::{BAD, DIM, DOUBT, paint};
use super::{Verbosity, View, argument, card, provenance};
use crate::search::{Goal, SpecSource};
use crate::sys::Slashed;
use crate::text::escape;
use crate::units::{count, duration};
use crate::verdict::Verdict;
use crate::workflows::hack::Hack;

/// How much of the input is shown.
const HEAD_LINES: usize = 4;

pub fn report(hack: &Hack, view: &View) -> String {
    let (judgement, limits) = (&hack.hacked.costliest.judgement, &hack.problem.limits);
    let (run, evidence) = (&judgement.run, &hack.hacked.evidence);
    let verdict = provenance::mark(evidence.claim());
    let assumed = |is_assumed| if is_assumed { "an assumed " } else { "" };
    let mut text = format!(
        "{verdict} {}  {} run: {} of {}{}, {} of {}{}\n",
        escape(&hack.source.name),
        if hack.goal == Goal::Time { "slowest" } else { "largest" },
        duration(run.cpu),
        assumed(limits.time_assumed),
        duration(limits.time),
        run.memory,
        assumed(limits.memory_assumed),
        limits.memory.exact(),
    );
    if view.verbosity > Verbosity::Quiet {
        text += &details(hack, view);
    }
    let outcome = match judgement.verdict {
        Verdict::Ac => "no limit was broken".into(),
        verdict => paint(BAD.bold(), verdict.words()),
    };
    let stopped = if hack.interrupted { paint(DOUBT.bold(), ", interrupted") } else { String::new() };
    let all = if evidence.is_exhaustive() { "all " } else { "" };
    let inputs = match evidence.counts.tried {
        0 => count(evidence.counts.stored, "stored case"),
        tried => count(tried, "input"),
    };
    let effort = paint(DIM, format!("({all}{inputs} in {}, --seed {})", duration(hack.elapsed), hack.seed));
    format!("{text}\n{outcome}{stopped} {effort}\n")
}

fn details(hack: &Hack, view: &View) -> String {
    let trial = &hack.hacked.costliest;
    let mut text = String::new();
    let passes = trial.judgement.verdict == Verdict::Ac;
    if !passes {
        text += &format!("  {}\n", escape(&trial.judgement.message));
    }
    text += &card::input("input", &trial.case.input, HEAD_LINES, view.width);
    text.extend(trial.recipe.iter().map(|recipe| match recipe.changes {
        0 => card::advice("shape", recipe.title),
        changes => card::advice("shape", &format!("{} away from {}", count(changes, "change"), recipe.title)),
    }));
    if trial.judgement.verdict == Verdict::Re {
        text += &card::stderr(&trial.judgement, hack.source, view.width);
    }
    text += &match hack.provenance.source {
        _ if hack.provenance.is_guess() && passes => provenance::not_covered(&hack.provenance),
        _ if hack.provenance.is_guess() => provenance::unchecked(&hack.provenance),
        Some(SpecSource::Generator) => {
            card::advice("not covered", "shapes that the generator does not make; name a spec with --spec")
        }
        _ => String::new(),
    };
    let kept = hack.hacked.kept.slashed();
    let (kind, path) = hack.saved.as_deref().map_or(("kept", &*kept), |saved| ("saved", saved));
    let (name, input) = (argument(&hack.source.name), argument(path));
    let replay = ["try", &name, &input];
    text + &card::advice(kind, path) + &card::advice("replay", &view.command(&replay))
}
