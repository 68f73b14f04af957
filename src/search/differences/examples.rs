//! After a search: tries the baseline's examples, and makes a small example of each kind that was seen.

use std::time::{Duration, Instant};

use super::kind::DifferenceKind;
use super::known::{KnownDifferences, Standing};
use super::sightings::{FoundKind, PortDifferences, Sightings};
use super::sorting::{input_key, result_key};
use crate::content::Content;
use crate::diagnostic::{Diagnostic, Result};
use crate::files;
use crate::files::file_name;
use crate::judge::{EditableProgram, Worker};
use crate::problem::StderrRule;
use crate::search::confirm::rerun::Confirmation;
use crate::search::failure::Counterexample;
use crate::search::options::SearchOptions;
use crate::search::setup::Search;
use crate::toolchain::Program;

/// The kinds share so many times the time for shrinking one counterexample.
const SHRINK_FACTOR: u32 = 4;

impl<'a> Search<'a> {
    /// From now on, `known` is the baseline of `port`.
    pub fn take_baseline(&mut self, port: &Program, known: KnownDifferences) -> Result<()> {
        if !known.kinds.is_empty() && known.record.terms != self.terms() {
            let message = format!(
                "the baseline was taken against {}, and this search is against {}",
                known.record.terms,
                self.terms()
            );
            return Err(Diagnostic::new(message).help("compare as the baseline did, or take a new one"));
        }
        let is_same = known.record.programs == self.programs_key(port);
        self.known.insert(port.name().into(), (known, is_same));
        Ok(())
    }

    fn terms(&self) -> String {
        let original = self.reference.as_ref().map_or("", Program::name);
        format!(
            "{} with --stderr {}",
            file_name(original.as_ref()),
            StderrRule::NAMES[self.judge.problem.checking.stderr as usize].0
        )
    }

    /// It goes by contents alone, so that it is the same in every checkout.
    fn programs_key(&self, port: &Program) -> String {
        let (mut hasher, problem) = (blake3::Hasher::new(), &self.judge.problem);
        for program in self.reference.iter().chain([port]) {
            if let Ok(editable) = EditableProgram::open(self.judge, program) {
                editable.files.iter().for_each(|file| _ = hasher.update(file.text.as_bytes()));
                continue;
            }
            for path in problem.languages.files_of(program.source(), &problem.root) {
                let inside =
                    if path.is_dir() { files::all_files(&path).unwrap_or_default() } else { vec![path] };
                let hashes = inside.iter().filter_map(|file| Content::open(file).ok()?.hash().ok());
                hashes.for_each(|hash| _ = hasher.update(hash.as_bytes()));
            }
        }
        hasher.finalize().to_hex()[..16].into()
    }

    /// For a search that has stopped at the difference that it `found`.
    pub fn only_kind(
        &self,
        worker: &mut Worker,
        port: &Program,
        found: Option<&Counterexample<'a>>,
    ) -> Result<PortDifferences<'a>> {
        let Some(example) = found.cloned() else { return Ok(PortDifferences::default()) };
        let sighting = self.unless_interrupted(self.sight(worker, port, &example.failure))?;
        let kinds = sighting.map(|it| FoundKind {
            kind: it.sorted.kind,
            standing: it.standing,
            count: 1,
            presumed: 0,
            is_open: false,
            example,
        });
        self.recorded(port, PortDifferences { kinds: Vec::from_iter(kinds), ..PortDifferences::default() })
    }

    /// For one that has `tried` so many tests, and gone on past each difference.
    pub fn all_kinds(
        &self,
        workers: &mut [Worker],
        port: &Program,
        (mut seen, tried): (Sightings<'a>, u64),
        options: &SearchOptions,
    ) -> Result<PortDifferences<'a>> {
        let gone = self.unless_interrupted(self.try_known(&mut workers[0], port, &mut seen, options))?;
        let mut left = seen.groups.keys().filter(|(standing, _)| *standing != Standing::Known).count() as u32;
        let most = options.shrink.unwrap_or_default();
        let end = Instant::now() + (most * SHRINK_FACTOR).min(options.time_left());
        let mut kinds = Vec::new();
        for ((standing, kind), group) in seen.groups {
            let (count, presumed, is_open) =
                (group.inputs.len() as u64, group.presumed, group.is_open(tried));
            let Some(smallest) = group.smallest else { continue };
            // The baseline's example of a known kind is small already, and is not shown.
            let is_known = standing == Standing::Known;
            let share = (end.saturating_duration_since(Instant::now()) / left.max(1)).min(most);
            let shrink = options.shrink.filter(|_| !is_known).map(|_| share);
            let own = SearchOptions { shrink, quiet: options.quiet || is_known, ..options.clone() };
            left -= u32::from(!is_known);
            let example = self.reduce(workers, port, smallest, &own)?;
            kinds.push(FoundKind { kind, standing, count, presumed, is_open, example });
        }
        kinds.sort_by_key(|it| (it.standing, it.kind.options.len(), it.example.failure.case.input.len()));
        let has_baseline = self.known.contains_key(port.name());
        self.recorded(
            port,
            PortDifferences { kinds, gone, record: seen.record, are_counted: true, has_baseline },
        )
    }

    /// Adds the baseline's examples to what was `seen`, and gives the kinds that are gone.
    fn try_known(
        &self,
        worker: &mut Worker,
        port: &Program,
        seen: &mut Sightings<'a>,
        options: &SearchOptions,
    ) -> Result<Vec<DifferenceKind>> {
        let mut tried = Vec::new();
        for known in self.known.get(port.name()).into_iter().flat_map(|(known, _)| &known.kinds) {
            let Some(example) = &known.example else { continue };
            let case = self.case_of(Vec::new(), None).with_input(example.clone());
            let is_stored = !self.judge.problem.cases.is_empty();
            if !is_stored && !self.fits_spec(example)? {
                continue;
            }
            let Some(run) = self.run_both(worker, port, case, Duration::MAX)? else { continue };
            match run.is_failure().then(|| self.confirm(worker, port, run, options)).transpose()? {
                Some(Confirmation::Undecided) => continue,
                Some(Confirmation::Fails(failure)) => {
                    self.sight(worker, port, &failure)?.into_iter().for_each(|it| seen.add_example(it))
                }
                _ => {}
            }
            tried.push(known.kind.clone());
        }
        tried.retain(|kind| seen.groups.keys().all(|(_, found)| found != kind));
        tried.sort();
        tried.dedup();
        Ok(tried)
    }

    /// With what a later search needs to know these `differences` again.
    fn recorded(&self, port: &Program, mut differences: PortDifferences<'a>) -> Result<PortDifferences<'a>> {
        if !differences.kinds.is_empty() {
            (differences.record.programs, differences.record.terms) = (self.programs_key(port), self.terms());
        }
        for failure in differences.kinds.iter().map(|it| &it.example.failure) {
            let run = &failure.judgement;
            let result = result_key(run, &run.run.stdout, self.judge.problem.checking.stderr)?;
            differences
                .record
                .differing
                .insert(input_key(&failure.case.input)?, result.filter(|_| !failure.unsteady));
        }
        Ok(differences)
    }

    /// What was found outlives a Ctrl-C.
    fn unless_interrupted<T: Default>(&self, result: Result<T>) -> Result<T> {
        result.or_else(|error| if self.judge.interrupt.is_set() { Ok(T::default()) } else { Err(error) })
    }
}
