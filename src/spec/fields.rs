//! What the choices of an input stand for: the field of the spec that each fills, and what that holds.

use std::collections::BTreeMap;

use super::model::Spec;
use super::replay::Replay;
use super::walk::{ChoiceSource, Draw, DrawForm, Walk, Walked};
use crate::shrink::{Choice, ChoiceKind, Site};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SpecField {
    /// Its own, or that of its list or word.
    pub name: Option<String>,
    /// As the spec writes it.
    pub text: String,
    pub content: FieldContent,
    /// The number that bounds it from above, if one does.
    pub ceiling: Option<Site>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum FieldContent {
    Integer,
    /// A choice is a position in this alphabet.
    Letter(Vec<char>),
    /// Of the word or list that follows, where the input does not state it.
    Length,
}

/// A replay that notes what each site holds.
struct NotingReplay<'a> {
    replay: Replay<'a>,
    contents: BTreeMap<Site, Option<FieldContent>>,
}

impl ChoiceSource for NotingReplay<'_> {
    const REPAIRS: bool = true;

    fn choose(&mut self, draw: &Draw) -> Walked<i128> {
        self.contents.entry(draw.site).or_insert_with(|| match draw.form {
            DrawForm::Number { digits: 0 } => Some(FieldContent::Integer),
            DrawForm::Letter(alphabet) => Some(FieldContent::Letter(alphabet.into())),
            DrawForm::WordLength(_) | DrawForm::ListLength => Some(FieldContent::Length),
            _ => None,
        });
        self.replay.choose(draw)
    }

    fn open(&mut self) {
        self.replay.open();
    }

    fn pass(&mut self) {
        self.replay.pass();
    }

    fn close(&mut self) {
        self.replay.close();
    }
}

impl Spec {
    /// The fields of integers, letters and lengths that `choices` fill.
    pub fn fields(&self, choices: &[Choice]) -> BTreeMap<Site, SpecField> {
        let source = NotingReplay { replay: Replay::new(choices), contents: BTreeMap::new() };
        let mut walk = Walk::new(self, source);
        let mut contents = if walk.run().is_ok() { walk.source.contents } else { BTreeMap::new() };
        let (mut fields, mut runs) = (BTreeMap::new(), Vec::new());
        for choice in choices {
            let info = &self.sites[choice.site as usize];
            match choice.kind {
                ChoiceKind::Open(_) => runs.push(info),
                ChoiceKind::Close => drop(runs.pop()),
                ChoiceKind::Pass => {}
                _ => fields.extend(contents.remove(&choice.site).flatten().map(|content| {
                    let of_run = || runs.iter().rev().find_map(|run| run.run_name.clone());
                    let text = self.source.get(info.span.clone()).unwrap_or_default();
                    let text = text.lines().next().unwrap_or_default().into();
                    let name = info.name.clone().or_else(of_run);
                    (choice.site, SpecField { name, text, content, ceiling: info.count.or(info.ceiling) })
                })),
            }
        }
        fields
    }
}
