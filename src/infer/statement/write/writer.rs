//! The model that is written, and the names that the spec gives to its parts.

use crate::infer::statement::layout::{Field, LayoutScope, Subscript};
use crate::infer::statement::model::Model;
use crate::infer::statement::model::figures::Figures;

/// The variable for `Term::Held`.
pub const HELD: &str = "held";

pub fn store_name(store: usize) -> String {
    format!("present_{}", store + 1)
}

pub struct ModelWriter<'a> {
    pub model: &'a Model<'a>,
    pub figures: &'a Figures,
    pub names: Vec<String>,
}

impl<'a> ModelWriter<'a> {
    pub fn new(model: &'a Model, figures: &'a Figures) -> Self {
        Self { model, figures, names: names(model) }
    }

    pub fn index(&self, scope: usize) -> String {
        let in_row = |field: &Field| field.path.last() == Some(&scope) && field.subscripts.len() > 1;
        let letter = if self.model.layout.fields.iter().any(in_row)
            && matches!(self.model.layout.scopes[scope], LayoutScope::List(..))
        {
            "j"
        } else {
            "i"
        };
        if self.names.iter().any(|name| name == letter) { format!("{letter}{letter}") } else { letter.into() }
    }
}

/// The statement's name for each field, with a number after it where two would clash.
fn names(model: &Model) -> Vec<String> {
    let layout = model.layout;
    let mut names: Vec<String> = Vec::new();
    for (index, field) in layout.fields.iter().enumerate() {
        let fixed = field.subscripts.iter().filter_map(|subscript| match subscript {
            Subscript::Fixed(text) => Some(text.as_str()),
            Subscript::Index(_) => None,
        });
        let mut name: String = [field.base.as_str()].into_iter().chain(fixed).collect::<Vec<_>>().join("_");
        name.retain(|letter| letter.is_ascii_alphanumeric() || letter == '_');
        if name.is_empty() {
            name = "kind".into();
        }
        let is_summed = model
            .rules
            .iter()
            .any(|rule| rule.home.len() < field.path.len() && rule.condition.fields().contains(&index));
        let clashes = |(other, known): (usize, &String)| {
            *known == name
                && (is_summed
                    || layout.kind_of(other).is_none()
                    || layout.kind_of(other) == layout.kind_of(index))
        };
        if names.iter().enumerate().any(clashes) || field.base.is_empty() {
            name = format!(
                "{name}_{}",
                layout.kind_of(index).map_or(index.to_string(), |word| word
                    .replace(|sign: char| !sign.is_ascii_alphanumeric(), ""))
            );
        }
        names.push(name);
    }
    names
}
