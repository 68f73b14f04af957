//! A solution that talks to an interactor, and who is to blame when that goes wrong.

use std::time::Duration;

use super::attempt::Attempt;
use super::checker::program::{CheckerCall, CheckerProgram};
use super::checker::protocol;
use super::files;
use super::judgement::Judgement;
use super::worker::Worker;
use crate::content::Content;
use crate::diagnostic::{Diagnostic, Result};
use crate::exec::{Caps, Party, Side, Stop, interact};
use crate::problem::Protocol;
use crate::verdict::Verdict;

/// How much longer than the solution an interactor may wait.
const GRACE: Duration = Duration::from_secs(3);

/// The facts that settle whose verdict counts.
#[derive(Debug, Clone, Copy)]
struct Endings {
    protocol: Protocol,
    first_to_end: Side,
    solution: Verdict,
    interactor: Verdict,
    /// We had to stop the interactor.
    hung: bool,
}

/// | In this order | The verdict is that of |
/// |---|---|
/// | The interactor hung, or broke down | The interactor; but under testlib, not if it only lost a solution that had failed |
/// | The interactor rejected and ended first | The interactor, whatever the solution did next |
/// | The solution broke a limit or crashed | The solution |
/// | Otherwise | The interactor |
fn whose_verdict(facts: Endings) -> Side {
    let failed_first = facts.solution != Verdict::Ac && facts.first_to_end == Side::Solution;
    match facts.interactor {
        Verdict::Je if facts.protocol == Protocol::Testlib && failed_first && !facts.hung => Side::Solution,
        Verdict::Je => Side::Interactor,
        Verdict::Wa if facts.first_to_end == Side::Interactor => Side::Interactor,
        _ if facts.solution != Verdict::Ac => Side::Solution,
        _ => Side::Interactor,
    }
}

impl Attempt<'_> {
    /// The output of the run is what a testlib interactor wrote for the checker or, when nothing is
    /// checked, all that the solution said.
    pub fn interact(
        &self,
        worker: &mut Worker,
        interactor: &CheckerProgram,
        call: &CheckerCall,
        input: &Content,
    ) -> Result<Judgement> {
        if let Some(fault) = interactor.known_to_hang() {
            return Err(Diagnostic::new(fault.message));
        }
        let (problem, nothing) = (self.problem, Content::default());
        let protocol = problem.checking.protocol;
        let theirs =
            interactor.command(call, [input, self.case.answer.as_ref().unwrap_or(&nothing), &nothing])?;
        let ours = self.command(&mut worker.launcher, None)?;
        let caps = self.caps();
        let their_caps = Caps { wall: caps.wall * 2 + GRACE, ..Caps::generous(problem.checking.time) };
        let talk = interact(
            Party { launcher: &mut worker.launcher, command: &ours, caps: &caps },
            Party { launcher: &mut worker.partner, command: &theirs, caps: &their_caps },
            |exit| self.checks && protocol::is_final(protocol, exit),
        )?;
        let decision = interactor.decision(call, &talk.interactor)?;
        let both_waited = talk.solution.stop == Some(Stop::Wall) && talk.first_to_end == Side::Solution;
        let mut judgement = Judgement { transcript: Some(talk.transcript), ..self.classify(talk.solution) };
        if !self.checks && decision.verdict != Verdict::Je {
            return Ok(judgement);
        }
        judgement.run.stdout = files::take(&call.folder.output())?.unwrap_or_default();
        let (first_to_end, hung) = (talk.first_to_end, talk.interactor.stop.is_some());
        let facts = Endings {
            protocol,
            first_to_end,
            solution: judgement.verdict,
            interactor: decision.verdict,
            hung,
        };
        if whose_verdict(facts) == Side::Interactor {
            return Ok(judgement.decided(decision));
        }
        if both_waited && judgement.run.cpu < self.effective_limits().time {
            judgement.message = "both it and the interactor were waiting; is the output flushed?".into();
            judgement.hints.push(self.program.source().traits().flush_advice());
        }
        Ok(Judgement { remarks: decision.remarks, ..judgement })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::exec::Side::{Interactor, Solution};
    use crate::verdict::Verdict::{Ac, Je, Re, Tle, Wa};

    #[test]
    fn blame_goes_to_whoever_failed_first() {
        let table = [
            (Interactor, Re, Wa, false, [Interactor; 2]),
            (Solution, Re, Wa, false, [Solution; 2]),
            (Solution, Ac, Wa, false, [Interactor; 2]),
            (Interactor, Tle, Ac, false, [Solution; 2]),
            (Interactor, Re, Je, false, [Interactor; 2]),
            (Solution, Re, Je, false, [Solution, Interactor]),
            (Solution, Tle, Je, true, [Interactor; 2]),
        ];
        for (first_to_end, solution, interactor, hung, expected) in table {
            let blamed = [Protocol::Testlib, Protocol::Icpc].map(|protocol| {
                whose_verdict(Endings { protocol, first_to_end, solution, interactor, hung })
            });
            assert_eq!(blamed, expected, "{first_to_end:?} {solution} {interactor}");
        }
    }
}
