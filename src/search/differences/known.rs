//! What an earlier search found of a port, and the one function that says whether a difference is among that.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::kind::DifferenceKind;
use crate::case_input::CaseInput;

/// 48 bits of an input's hash.
pub type InputKey = u64;

/// 24 bits of the hash of what a port did. `None` if that varies from run to run.
pub type ResultKey = Option<u32>;

/// The first inputs of a search, and what became of them.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(into = "InputRecordText", try_from = "InputRecordText")]
pub struct InputRecord {
    /// A hash of the port's files and the original's.
    pub programs: String,
    /// The name of the original and the rule for stderr, on which the kinds depend.
    pub terms: String,
    pub equal: BTreeSet<InputKey>,
    pub differing: BTreeMap<InputKey, ResultKey>,
}

/// A list would take a line for each input wherever the JSON is indented.
#[derive(Serialize, Deserialize)]
struct InputRecordText {
    programs: String,
    terms: String,
    equal: String,
    differing: String,
}

impl From<InputRecord> for InputRecordText {
    fn from(InputRecord { programs, terms, equal, differing }: InputRecord) -> Self {
        let word = |(input, result): (InputKey, ResultKey)| match result {
            Some(result) => format!("{input:x}:{result:x}"),
            None => format!("{input:x}"),
        };
        let equal = Vec::from_iter(equal.into_iter().map(|input| word((input, None)))).join(" ");
        Self { programs, terms, equal, differing: Vec::from_iter(differing.into_iter().map(word)).join(" ") }
    }
}

impl TryFrom<InputRecordText> for InputRecord {
    type Error = &'static str;

    fn try_from(text: InputRecordText) -> Result<Self, Self::Error> {
        let entry = |word: &str| {
            let (input, result) = word.split_once(':').map_or((word, None), |(a, b)| (a, Some(b)));
            let result = result.map(|it| u32::from_str_radix(it, 16)).transpose().ok()?;
            Some((u64::from_str_radix(input, 16).ok()?, result))
        };
        let entries = |list: &str| {
            let entries: Option<BTreeMap<_, _>> = list.split_whitespace().map(entry).collect();
            entries.ok_or("its record of inputs is damaged")
        };
        let (equal, differing) = (entries(&text.equal)?.into_keys().collect(), entries(&text.differing)?);
        Ok(Self { programs: text.programs, terms: text.terms, equal, differing })
    }
}

#[derive(Debug, Clone)]
pub struct KnownKind {
    pub kind: DifferenceKind,
    /// That search was still meeting new inputs of this kind when it ended.
    pub is_open: bool,
    pub example: Option<CaseInput>,
}

#[derive(Debug, Clone, Default)]
pub struct KnownDifferences {
    pub kinds: Vec<KnownKind>,
    pub record: InputRecord,
}

/// How a difference stands to the baseline, the most alarming first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    /// There is no baseline, or that has no such kind.
    New,
    WasEqual,
    /// The input differed then too, but the port did something else with it.
    Changed,
    /// Its kind is known, but says too little of an input that was not tried.
    Untried,
    Known,
}

/// One difference on one input.
#[derive(Debug, Clone)]
pub struct SortedDifference {
    pub kind: DifferenceKind,
    /// Leaving out one of its options was seen to make the programs agree.
    pub needs_option: bool,
    pub input: InputKey,
    pub result: ResultKey,
}

impl KnownDifferences {
    /// What the baseline saw of this very input settles it. Failing that, the kind is trusted only where it is narrow,
    /// where it has more inputs than the baseline could list, or where no fault can have been added since.
    pub fn standing(&self, found: &SortedDifference, are_programs_unchanged: bool) -> Standing {
        let same = Vec::from_iter(self.kinds.iter().filter(|known| known.kind == found.kind));
        match self.record.differing.get(&found.input) {
            Some(then) if then.zip(found.result).is_none_or(|(then, now)| then == now) => Standing::Known,
            _ if same.is_empty() => Standing::New,
            Some(_) => Standing::Changed,
            None if self.record.equal.contains(&found.input) => Standing::WasEqual,
            None if found.needs_option || are_programs_unchanged => Standing::Known,
            None if same.iter().any(|known| known.is_open) => Standing::Known,
            None => Standing::Untried,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::kind::{RunEnd, Symptom};
    use super::Standing::*;
    use super::*;

    fn kind(exit: i32) -> DifferenceKind {
        let (original_exit, exit) = (RunEnd::Status(0), RunEnd::Status(exit));
        let symptom = Symptom { original_exit, exit, streams: Vec::new(), files: Vec::new() };
        DifferenceKind { options: Vec::new(), symptom, packed: false }
    }

    #[test]
    fn an_input_that_the_baseline_tried_beats_its_kind() {
        let record = InputRecord {
            programs: "p".into(),
            terms: "t".into(),
            equal: [1].into(),
            differing: [(2, Some(7)), (3, None)].into(),
        };
        assert_eq!(serde_json::from_value::<InputRecord>(serde_json::json!(record)).unwrap(), record);
        let kinds = [(1, false), (2, true)].map(|(exit, is_open)| KnownKind {
            kind: kind(exit),
            is_open,
            example: None,
        });
        let known = KnownDifferences { kinds: kinds.into(), record };
        // The kind, the input and the result; whether it needs an option, and whether the programs are unchanged.
        let table = [
            (1, 2, 7, false, false, Known),
            (2, 2, 8, true, true, Changed),
            (1, 3, 8, false, false, Known),
            (2, 1, 7, true, true, WasEqual),
            (3, 9, 7, true, true, New),
            (1, 9, 7, false, false, Untried),
            (1, 9, 7, true, false, Known),
            (1, 9, 7, false, true, Known),
            (2, 9, 7, false, false, Known),
        ];
        for (exit, input, result, needs_option, are_unchanged, standing) in table {
            let found = SortedDifference { kind: kind(exit), needs_option, input, result: Some(result) };
            assert_eq!(known.standing(&found, are_unchanged), standing, "{found:?}");
        }
    }
}
