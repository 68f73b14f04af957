//! What `edits` finds in each file of a program that is being edited, as places in its one text.

use std::collections::BTreeMap;

use super::subject::SubjectProgram;
use crate::diagnostic::Result;
use crate::edits::{self, CodeLine, DefinedFunction, Edit, JoinedFile, Observations, Patch, joined_files};
use crate::language::mentions;

/// Scales the patches of a file none of whose functions is called. Its constants and types may still be used.
const IDLE_FILE: f64 = 0.1;

impl SubjectProgram<'_> {
    /// The files that are to be edited.
    fn examined(&self) -> impl Iterator<Item = JoinedFile<'_>> {
        joined_files(&self.text).zip(&self.is_examined).filter(|it| *it.1).map(|it| it.0)
    }

    pub fn functions(&self) -> Vec<DefinedFunction> {
        let of_file = |file: JoinedFile<'_>| {
            let in_whole = |DefinedFunction { span, lines, name, probes }| DefinedFunction {
                span: span.start + file.start..span.end + file.start,
                lines: lines.start() + file.lines_before..=lines.end() + file.lines_before,
                name,
                probes: probes.into_iter().map(|edit| file.edit(edit)).collect(),
            };
            Vec::from_iter(edits::functions(self.rules, file.text).into_iter().flatten().map(in_whole))
        };
        self.examined().flat_map(of_file).collect()
    }

    /// The functions that are called, and those that are not.
    fn by_calls(&self) -> [Vec<DefinedFunction>; 2] {
        let mut lists: [Vec<DefinedFunction>; 2] = Default::default();
        let functions = if self.uncalled.is_empty() { Vec::new() } else { self.functions() };
        for (index, function) in functions.into_iter().enumerate() {
            lists[usize::from(self.uncalled.contains(&index))].push(function);
        }
        lists
    }

    /// What might mend it, likeliest first.
    pub fn patches(&self, observed: &Observations) -> Result<Vec<Patch>> {
        let ([called, uncalled], mut all) = (self.by_calls(), Vec::new());
        let is_uncalled = |edit: &Edit| uncalled.iter().any(|it| it.span.contains(&edit.span.start));
        for file in self.examined() {
            let is_own =
                |it: &DefinedFunction| (file.start..file.start + file.text.len()).contains(&it.span.start);
            let is_idle = file.start > 0 && uncalled.iter().any(is_own) && !called.iter().any(is_own);
            for patch in edits::patches(self.rules, file.text, observed)? {
                let mut patch = file.patch(patch);
                patch.likelihood *= if is_idle { IDLE_FILE } else { 1.0 };
                all.extend((!patch.edits().iter().any(is_uncalled)).then_some(patch));
            }
        }
        let forbidden = &self.judge.problem.package.added.supplied.forbidden;
        let brings = |edit: &Edit, name: &str| {
            mentions(&edit.text, name) && !mentions(&self.text[edit.span.clone()], name)
        };
        all.retain(|patch| !patch.edits().iter().any(|edit| forbidden.iter().any(|name| brings(edit, name))));
        all.sort_by(|a, b| b.likelihood.total_cmp(&a.likelihood));
        Ok(all)
    }

    pub fn line_kinds(&self) -> Result<BTreeMap<usize, CodeLine>> {
        let ([_, uncalled], mut all) = (self.by_calls(), BTreeMap::new());
        for file in self.examined() {
            let kinds = edits::line_kinds(self.rules, file.text, file.start == 0)?;
            all.extend(kinds.into_iter().map(|(line, kind)| (line + file.lines_before, kind)));
        }
        all.retain(|line, _| !uncalled.iter().any(|it| it.lines.contains(line)));
        Ok(all)
    }

    /// Whether `patch` writes code that no one would on purpose.
    pub fn adds_tautology(&self, patch: &Patch) -> bool {
        let after = patch.apply(&self.text);
        let mut pairs = joined_files(&self.text).zip(joined_files(&after));
        pairs.any(|(old, new)| old.text != new.text && edits::adds_tautology(self.rules, old.text, new.text))
    }
}
