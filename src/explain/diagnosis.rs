//! From a failing input to at most three lines: the checks, the sample, the search for a repair and the ranking.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use super::calls;
use super::checks::{self, Checked};
use super::finding::{EditCount, FileHunk, Finding, Proof};
use super::pattern::{self, Condition, FormFault, InputPattern};
use super::ranking::{self, Suspect};
use super::repair::round::Round;
use super::repair::search::{Repair, RepairSearch};
use super::repair::verify::Verifier;
use super::sample::{self, KnownTest, LARGEST_INPUT, Sampler, ScoringTests};
use crate::diagnostic::Result;
use crate::edits::{CodeLine, Edit, EditKind, Hunk, LineKind, Observations, Patch};
use crate::event::{EarlyFinding, Event, Events, Stage};
use crate::explain::mutants::SubjectProgram;
use crate::judge::{LoadedCase, RunMode, SkippedFile, Worker};
use crate::language::Fault;
use crate::pool;
use crate::problem::Limits;
use crate::search::{SpecSource, TestSuite};
use crate::suite::Suite;
use crate::toolchain::Program;
use crate::verdict::Verdict;

const MOST_LINES: usize = 3;
/// Scales the suspicion of a line in an entry that only drives a library.
const DRIVER_SHARE: f64 = 0.6;
/// How many stored cases join the sample.
const MOST_CASES: usize = 24;
/// Each of the two draws: the first suggests what the failures have in common, and the second tests that.
const DRAW: (usize, Duration) = (150, Duration::from_millis(700));

pub struct Investigation<'s, 'a> {
    pub stored: &'s Suite<'a>,
    /// Where fresh inputs come from, if anywhere.
    pub suite: Option<&'s TestSuite<'a>>,
    pub program: &'s Program,
    pub deadline: Instant,
    /// Hears of each finding as soon as it is known.
    pub events: &'s Events,
}

/// What is known of a failure, besides its findings.
pub struct FailureFacts {
    pub form: Option<FormFault>,
    pub pattern: Option<InputPattern>,
    /// How far the search for a repair got, or why there was none.
    pub edits: Result<EditCount>,
    /// Time ran out before the checks were done.
    pub is_unchecked: bool,
    /// The files that got no edits, though others did.
    pub unexamined: Vec<SkippedFile>,
}

impl<'a> Investigation<'_, 'a> {
    /// The findings, best first.
    pub fn run(
        &self,
        workers: &mut [Worker],
        witness: KnownTest<'a>,
    ) -> Result<(Vec<Finding>, FailureFacts)> {
        let (judge, checked, case) = (self.stored.judge, Checked::new(), witness.case.clone());
        let subject = SubjectProgram::open(judge, self.program, self.deadline);
        let for_checks = subject.as_ref().ok().map(|it| it.with_text(it.text.clone()));
        let check = |worker: &mut Worker| {
            let find =
                || checks::findings(judge, worker, (self.program, for_checks.as_ref()), &case, self.deadline);
            for finding in checked.get_or_init(find).iter().flatten().take(1) {
                let Finding { file, line, cause, .. } = finding;
                self.events.found(EarlyFinding::Fault { file, line: *line, cause });
            }
            Instant::now() >= self.deadline
        };
        self.events.begin(Stage::Sampling);
        // In C++ the checks take as long to build as hundreds of edits, so they get a thread of their own.
        std::thread::scope(|scope| {
            let aside =
                || std::thread::Builder::new().spawn_scoped(scope, || check(&mut judge.workers(1)[0])).ok();
            let aside = (workers.len() > 1).then(aside).flatten();
            let was_late = aside.is_none() && check(&mut workers[0]);
            let (findings, failure) = self.experiment(workers, subject, witness, &checked)?;
            let is_unchecked = aside.map_or(was_late, |thread| thread.join().unwrap_or(true));
            Ok((findings, FailureFacts { is_unchecked, ..failure }))
        })
    }

    fn experiment(
        &self,
        workers: &mut [Worker],
        subject: Result<SubjectProgram>,
        witness: KnownTest<'a>,
        checked: &Checked,
    ) -> Result<(Vec<Finding>, FailureFacts)> {
        let judge = self.stored.judge;
        let own = if witness.verdict == Verdict::Tle { Duration::ZERO } else { witness.cpu };
        let time = (3 * own + Duration::from_millis(200)).min(judge.problem.limits.time);
        let limits = Limits { time, ..judge.problem.limits.clone() };
        let run = |worker: &mut Worker, case: LoadedCase<'a>| {
            let judgement = judge.judge(worker, self.program, &case.with_limits(&limits), RunMode::Fast)?;
            // Only a program that hangs on the witness is taken to hang in so short a time.
            let is_known =
                judgement.verdict.is_judged() && (judgement.verdict != Verdict::Tle || own.is_zero());
            Ok(is_known.then(|| KnownTest::judged(case, &judgement)))
        };
        let share = self.deadline.saturating_duration_since(Instant::now()) / 10;
        let end = Instant::now() + share;
        let small =
            self.stored.cases.iter().enumerate().filter(|it| it.1.input.size_on_disk() <= LARGEST_INPUT);
        let cases = pool::map(
            workers,
            small.take(MOST_CASES).take_while(|_| Instant::now() < end),
            |worker, (index, _)| {
                let case = self.stored.load(worker, index)?;
                let is_new = case.input.len() <= LARGEST_INPUT
                    && !case.input.equals(&witness.case.input).unwrap_or(true);
                if is_new && self.stored.can_decide(&case) { run(worker, case) } else { Ok(None) }
            },
        );
        let mut known = vec![witness];
        known.extend(cases.into_iter().filter_map(Result::transpose).collect::<Result<Vec<_>>>()?);
        let sampler =
            self.suite.map(|suite| Sampler::new(suite, &mut workers[0], &known)).transpose()?.flatten();
        let (mut early, stored) = (0, known.len());
        for sampler in [&sampler, &sampler].into_iter().flatten() {
            let near: Vec<KnownTest> = known.iter().filter(|test| test.fails()).take(20).cloned().collect();
            early = known.len();
            known.extend(
                sampler.draw(workers, &near, (DRAW.0, DRAW.1.min(share)), run)?.into_iter().flatten(),
            );
        }
        let (form, pattern) = (pattern::form(&known), pattern::pattern(&known[..early], &known[early..]));
        sampler.iter().for_each(Sampler::widen);
        if self.suite.is_some_and(|suite| suite.search.validity.provenance.has_unread_rules()) {
            sample::put_typical_failure_first(&mut known);
        }
        let reference = self.suite.and_then(|suite| suite.search.reference.as_ref());
        let family = |program: &Program| program.source().traits().syntax.family;
        let is_port = reference.is_some_and(|reference| family(reference) != family(self.program));
        let is_call = judge.problem.checking.call.is_some();
        let observations = Observations { is_call, ..observations(&known, pattern.as_ref(), is_port) };
        // What is said of a form is about printing.
        let form = form.filter(|_| !is_call);
        let unexamined = subject.as_ref().map_or(Vec::new(), |subject| subject.unexamined.clone());
        let failure = |edits| FailureFacts { form, pattern, edits, is_unchecked: false, unexamined };
        // A failure on a guessed input may be no fault, or another one, so failing cases come alone if there are any.
        let is_guess = self
            .suite
            .is_some_and(|suite| suite.search.validity.provenance.source == Some(SpecSource::Samples));
        let is_focused = is_guess && known[0].case.stored.is_some();
        let telling =
            known.iter().enumerate().filter(|(index, test)| *index < stored || !is_focused || !test.fails());
        let sample = ScoringTests::choose(&Vec::from_iter(telling.map(|it| it.1.clone())))
            .unwrap_or_else(|| ScoringTests { failing: known[..1].to_vec(), passing: Vec::new() });
        let mut subject = match subject {
            Ok(subject) => subject,
            Err(reason) => return Ok((checked.wait().clone()?, failure(Err(reason)))),
        };
        subject.uncalled = calls::uncalled(&subject, &mut workers[0], &sample)?;
        let (patches, kinds) = (subject.patches(&observations)?, subject.line_kinds()?);
        let rounds = vec![Round::open(subject, &mut workers[0], Patch::default(), patches, sample, checked)?];
        let verifier = Verifier { stored: self.stored, suite: self.suite, sampler, checked };
        let mut search =
            RepairSearch { program: self.program, verifier, observations, known, rounds, unsound: 0 };
        let repair = match self.search(workers, &mut search, &kinds) {
            Err(_) if judge.interrupt.is_set() => None,
            repair => repair?,
        };
        let (first, checks) = (&search.rounds[0], checked.wait().clone()?);
        let suspects = rank(first, &kinds, &checks);
        for Suspect { line, suspicion, .. } in &suspects {
            let (file, line) = first.subject.place(*line);
            self.events.detail(format!("{file}:{line}: suspicion {suspicion:.4}"));
        }
        Ok((findings(&first.subject, repair, &suspects, checks), failure(Ok(search.tally()))))
    }

    fn search(
        &self,
        workers: &mut [Worker],
        search: &mut RepairSearch,
        kinds: &BTreeMap<usize, CodeLine>,
    ) -> Result<Option<Repair>> {
        let (mut suspects, mut has_told) = (rank(&search.rounds[0], kinds, &[]), false);
        loop {
            let EditCount { tried, total } = search.tally();
            self.events.send(Event::Progress {
                stage: Stage::TryingEdits,
                done: tried as u64,
                total: Some(total as u64),
            });
            let shares = ranking::shares(&suspects);
            if !search.advance(workers, |line| shares(line).sqrt().max(0.1))? {
                return Ok(None);
            }
            suspects = rank(&search.rounds[0], kinds, &[]);
            if let Some(top) = suspects.first().filter(|top| !top.evidence.is_weak() && !has_told) {
                has_told = true;
                let (file, line) = search.rounds[0].subject.place(top.line);
                self.events.found(EarlyFinding::Suspect { file, line });
            }
            if let Some(repair) = search.verify(workers, ranking::shares(&suspects))? {
                return Ok(Some(repair));
            }
        }
    }
}

fn rank(round: &Round, kinds: &BTreeMap<usize, CodeLine>, checks: &[Finding]) -> Vec<Suspect> {
    let own = checks::in_text(&round.subject, checks);
    let mut suspects = ranking::rank(kinds, &round.survey.coverage, &round.trials, &Vec::from_iter(&own));
    // An entry that does little beside what it runs in other files only drives them.
    let entry_end = round.subject.program.files[0].text.lines().count();
    let elsewhere =
        round.survey.coverage.failing.first().map_or(0, |lines| lines.range(entry_end + 1..).count());
    let is_own_work = |line: &CodeLine| !matches!(line.kind, LineKind::Reads | LineKind::Prints);
    if kinds.range(..=entry_end).filter(|it| is_own_work(it.1)).count() < 2 * elsewhere {
        suspects.iter_mut().filter(|it| it.line <= entry_end).for_each(|it| it.suspicion *= DRIVER_SHARE);
        suspects.sort_by(|a, b| b.suspicion.total_cmp(&a.suspicion));
    }
    suspects
}

fn observations(known: &[KnownTest], pattern: Option<&InputPattern>, is_port: bool) -> Observations {
    let failing = || known.iter().filter(|test| test.fails());
    let has_fraction =
        |text: &str| text.split_whitespace().any(|it| it.contains('.') && it.parse::<f64>().is_ok());
    let answer = known[0].answer.trim();
    let is_plain =
        answer.len() <= 20 && answer.chars().all(|c| c.is_ascii_alphanumeric() || " -.".contains(c));
    let smallest = match pattern.map(|pattern| &pattern.condition) {
        Some(&Condition::FirstIs(value @ 0..=2))
            if is_plain && failing().all(|it| it.answer.trim() == answer) =>
        {
            Some((value, answer.to_owned()))
        }
        _ => None,
    };
    Observations {
        answers: known
            .iter()
            .filter_map(KnownTest::compared)
            .take(60)
            .map(|[answer, _]| answer.into())
            .collect(),
        input: known[0].input.clone(),
        outputs: failing().filter_map(KnownTest::compared).take(30).map(|[_, output]| output).collect(),
        has_fractions: known.iter().any(|test| has_fraction(&test.input) || has_fraction(&test.answer)),
        is_port,
        is_call: false,
        smallest,
    }
}

/// The repair, and then the most suspect lines. The first line that the checks name is always among them.
fn findings(
    subject: &SubjectProgram,
    repair: Option<Repair>,
    suspects: &[Suspect],
    checks: Vec<Finding>,
) -> Vec<Finding> {
    let text = &subject.text;
    let at = |line: usize, proof| {
        let code = text.lines().nth(line.saturating_sub(1)).unwrap_or_default().to_owned();
        let (file, line) = subject.place(line);
        Finding { file: file.into(), line, cause: String::new(), code, proof, fault: Fault::Other }
    };
    let is_guard = repair.as_ref().is_some_and(|repair| repair.patch.has(EditKind::Guard));
    let is_settled =
        repair.as_ref().is_some_and(|repair| repair.passed.fresh.is_some_and(|fresh| fresh.are_all));
    let mut lines: Vec<(&str, usize)> = Vec::new();
    let repair = repair.map(|Repair { patch, passed }| {
        let file_of = |edit: &Edit| subject.place(edit.line).0;
        let in_first = patch.edits().chunk_by(|a, b| file_of(a) == file_of(b)).next().unwrap_or_default();
        let whole = Hunk::of(&Patch::new(in_first.into(), 0.0).as_ref().unwrap_or(&patch).joined(text), text);
        let in_file = |hunk: Hunk| {
            let (file, line) = subject.place(hunk.line);
            lines.push((file, line));
            FileHunk { file: file.into(), hunk: Hunk { line, ..hunk } }
        };
        let hunks = patch.hunks(text).into_iter().map(in_file).collect();
        let edit = at(whole.line, Proof::Edit { after: whole.after, hunks, passed });
        Finding { cause: patch.describe(text), code: whole.before, ..edit }
    });
    let repaired = lines.len();
    // Beside a repair, a line is worth naming only if an edit there does some good too, and some input is untried.
    let is_telling = |it: &&Suspect| {
        repaired == 0
            || is_guard
            || !is_settled && it.evidence.best_edit.is_some_and(|edit| 2 * edit.broken <= edit.passing)
    };
    let (named, ranked) = (
        checks.iter().map(|it| (it.file.as_str(), it.line)),
        suspects.iter().filter(is_telling).map(|it| subject.place(it.line)),
    );
    for place in named.take(1).chain(ranked) {
        if lines.len() < MOST_LINES && !lines.contains(&place) {
            lines.push(place);
        }
    }
    lines[repaired..].sort_by_key(|place| suspects.iter().position(|it| subject.place(it.line) == *place));
    let mut findings = Vec::new();
    for (index, &(name, line)) in lines.iter().enumerate() {
        let before = findings.len();
        findings.extend(checks.iter().filter(|it| it.file == name && it.line == line).cloned());
        let suspect = suspects
            .iter()
            .find(|it| subject.place(it.line) == (name, line))
            .filter(|_| index >= repaired && findings.len() == before);
        findings.extend(suspect.map(|suspect| at(suspect.line, Proof::Suspect(suspect.evidence))));
    }
    // A special case says nothing of where the fault is.
    let place = if is_guard { findings.len() } else { 0 };
    findings.splice(place..place, repair);
    findings
}
