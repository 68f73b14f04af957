//! The stored cases as inputs, for a port: its original answers them, whatever their answer files say.

use std::slice::Iter;

use super::strategy::{Proposal, Strategy};
use crate::diagnostic::Result;
use crate::judge::LoadedCase;
use crate::problem::{Case, Problem};
use crate::rng::Rng;
use crate::search::batch::{Batch, Origin};
use crate::search::corpus::Corpus;
use crate::search::inputs::validity::text_of;
use crate::spec::{Spec, Test};

pub struct StoredInputs<'s, 'a> {
    pub problem: &'a Problem,
    pub cases: Iter<'a, Case>,
    /// If it packs, a case of standard input alone is split into its tests.
    pub spec: Option<&'s Spec>,
}

impl<'s, 'a> Strategy<'s, 'a> for StoredInputs<'s, 'a> {
    fn propose(&mut self, _: &Corpus, _: &mut Rng) -> Result<Option<Proposal<'s, 'a>>> {
        let Some(case) = self.cases.next() else { return Ok(None) };
        let loaded = LoadedCase::read_input(self.problem, case)?;
        let input = text_of(&case.input.name, &loaded.input)?;
        let spans = self.spec.filter(|spec| spec.packs()).and_then(|spec| spec.split(&input));
        let batch = match spans.filter(|spans| !spans.is_empty()) {
            Some(spans) => {
                let tests = spans.into_iter().map(|span| Test::whole(input[span].to_vec()));
                Batch::new(Origin::Stored, Vec::from_iter(tests))
            }
            None => Batch::whole(Origin::Stored, Some(input)),
        };
        Ok(Some(Batch { stored: Some(Box::new(loaded)), ..batch }.into()))
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::{batches, spec};
    use super::*;
    use crate::files::tests::folder;
    use crate::load::tests::load;

    #[test]
    fn a_case_is_split_into_its_tests_unless_the_spec_rejects_it() {
        let folder = folder(&[("1.in", "2\n5\n6\n"), ("2.in", "1\n77\n"), ("1.ans 2.ans", "0\n")]);
        let (problem, spec) = (&load(&folder), spec("cases 1..9 { 1..9 }"));
        let stored = StoredInputs { problem, cases: problem.cases.iter(), spec: Some(&spec) };
        let shapes = batches(stored, &mut Corpus::default(), 9)
            .into_iter()
            .map(|batch| (batch.tests.len(), String::from_utf8(batch.input(Some(&spec)).unwrap()).unwrap()));
        assert_eq!(Vec::from_iter(shapes), [(2, "2\n5\n6\n".into()), (1, "1\n77\n".into())]);
    }
}
