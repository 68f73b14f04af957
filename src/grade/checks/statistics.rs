//! A look at one exercise across the class, for signs of a wrong set-up and of copying.

use std::collections::BTreeMap;

use super::copies::{self, CodeShape};
use crate::grade::judging::setting_checks::Setting;
use crate::grade::store::record::{Record, Status};
use crate::language::Languages;
use crate::verdict::Verdict;

#[derive(Debug, Default)]
pub struct Statistics {
    /// The submissions that were looked at for a program, and those of them that held several.
    pub handed_in: usize,
    pub ambiguous: usize,
    /// The programs that ran, and how many of them failed each case.
    pub ran: usize,
    pub failures: Vec<usize>,
    /// Of those, how many by a wrong answer.
    pub wrong_answers: Vec<usize>,
    /// The programs that were also tried on the cases as they were saved.
    pub tried_raw: usize,
    pub changes: BTreeMap<Setting, SettingEffect>,
    /// Sets of students with the same program.
    pub copies: Vec<Vec<usize>>,
}

/// What a setting would change.
#[derive(Debug, Clone, Copy, Default)]
pub struct SettingEffect {
    pub verdicts: usize,
    pub programs: usize,
    /// How many programs it was tried on.
    pub tried: usize,
}

impl Statistics {
    /// Each record comes with its student and its author: see `copies::groups`.
    pub fn of<'a>(
        records: impl Iterator<Item = (usize, &'a str, Record)>,
        cases: usize,
        languages: &Languages,
    ) -> Self {
        let mut statistics =
            Self { failures: vec![0; cases], wrong_answers: vec![0; cases], ..Self::default() };
        let mut shapes = Vec::new();
        for (student, author, record) in records {
            statistics.handed_in +=
                usize::from(matches!(record.grade.status, Status::Judged | Status::NoProgram));
            statistics.ambiguous += usize::from(record.is_ambiguous);
            statistics.ran += usize::from(!record.cases.is_empty());
            statistics.tried_raw += usize::from(record.tried_raw);
            let mut verdicts: BTreeMap<Setting, usize> =
                record.would_change.iter().map(|it| (*it, cases)).collect();
            for (index, case) in record.cases.iter().enumerate().take(cases) {
                statistics.failures[index] += usize::from(case.verdict.blames_program());
                statistics.wrong_answers[index] += usize::from(case.verdict == Verdict::Wa);
                case.would_change.iter().for_each(|setting| *verdicts.entry(*setting).or_default() += 1);
            }
            for (setting, verdicts) in verdicts {
                let change = statistics.changes.entry(setting).or_default();
                (change.verdicts, change.programs) = (change.verdicts + verdicts, change.programs + 1);
            }
            shapes.push((student, author, CodeShape::of(&record.sources, languages)));
        }
        shapes.retain(|(.., shape)| *shape != CodeShape::of(&[], languages));
        statistics.copies = copies::groups(&shapes);
        statistics
    }

    /// The cases that nearly everyone fails, by index, each with how many do.
    pub fn hard_cases(&self) -> impl Iterator<Item = (usize, usize)> {
        self.failures
            .iter()
            .copied()
            .enumerate()
            .filter(|(_, failed)| *failed > 2 && 5 * failed >= 4 * self.ran)
    }

    /// The submissions are most likely of several exercises, which the config does not know.
    pub fn wants_exercises(&self) -> bool {
        self.ambiguous > 1 && 2 * self.ambiguous > self.handed_in
    }
}

/// The settings that would change the verdicts of many programs, over all exercises.
pub fn settings<'a>(all: impl Iterator<Item = &'a Statistics> + Clone) -> Vec<(Setting, SettingEffect)> {
    let mut totals: BTreeMap<Setting, SettingEffect> = BTreeMap::new();
    let tried = |setting, statistics: &Statistics| match setting {
        Setting::Raw | Setting::RawIfExact => statistics.tried_raw,
        _ => statistics.handed_in,
    };
    let is_many = |programs: usize, tried: usize| programs > 1 && 100 * programs >= 3 * tried;
    for (setting, change) in all.clone().flat_map(|statistics| &statistics.changes) {
        let total = totals.entry(*setting).or_default();
        (total.verdicts, total.programs) =
            (total.verdicts + change.verdicts, total.programs + change.programs);
        total.tried = all.clone().map(|statistics| tried(*setting, statistics)).sum();
    }
    totals.retain(|setting, total| {
        let in_one = |statistics: &Statistics| {
            statistics
                .changes
                .get(setting)
                .is_some_and(|it| is_many(it.programs, tried(*setting, statistics)))
        };
        // A class that mostly writes modern C was never told to write C90.
        (is_many(total.programs, total.tried) || all.clone().any(in_one) || *setting == Setting::Call)
            && (*setting != Setting::C90 || 2 * total.programs < total.tried)
    });
    totals.into_iter().collect()
}
