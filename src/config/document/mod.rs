//! A TOML or YAML document, read so that every error points at its key or its value.

mod node;
mod toml;
mod yaml;

use std::ops::Range;
use std::sync::Arc;

use self::node::{DocumentNode, Value};
use crate::diagnostic::{Diagnostic, Result, nearest};
use crate::units::BadQuantity;

#[derive(Debug)]
pub struct Document {
    text: Arc<DocumentText>,
    root: DocumentNode,
}

#[derive(Debug)]
struct DocumentText {
    file: String,
    content: String,
    line_starts: Vec<usize>,
}

/// A place in a document, which costs nothing until an error points at it.
#[derive(Debug, Clone)]
pub struct Location {
    text: Arc<DocumentText>,
    span: Range<usize>,
}

impl Location {
    /// Only its own line is read, so that a warning for every line of a file takes linear time.
    pub fn error(&self, message: impl Into<String>, label: impl Into<String>) -> Diagnostic {
        let DocumentText { file, content, line_starts } = &*self.text;
        let line = line_starts.partition_point(|start| *start <= self.span.start);
        let start = line_starts[line - 1];
        let span = self.span.start - start..self.span.end.saturating_sub(start);
        let mut error = Diagnostic::new(message).at(file, &content[start..], span, label);
        error.place.iter_mut().for_each(|place| place.line = line);
        error
    }

    /// The same `error`, pointing here.
    pub fn mark(&self, error: Diagnostic) -> Diagnostic {
        Diagnostic { place: self.error("", "").place, ..error }
    }
}

/// A value in a document, with its key.
#[derive(Debug, Clone)]
pub struct KeyValue<'a> {
    pub key: &'a str,
    document: &'a Document,
    node: &'a DocumentNode,
}

impl Document {
    /// `text` is that of `file`.
    pub fn toml(file: &str, text: String) -> Result<Self> {
        Ok(Self::new(file, toml::parse(file, &text)?, text))
    }

    pub fn yaml(file: &str, text: String) -> Result<Self> {
        Ok(Self::new(file, yaml::parse(file, &text)?, text))
    }

    fn new(file: &str, root: DocumentNode, content: String) -> Self {
        let line_starts = [0].into_iter().chain(content.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Self { text: Arc::new(DocumentText { file: file.into(), content, line_starts }), root }
    }

    pub fn entries(&self) -> Result<Vec<KeyValue<'_>>> {
        KeyValue { key: &self.text.file, document: self, node: &self.root }.entries()
    }
}

impl<'a> KeyValue<'a> {
    pub fn key_location(&self) -> Location {
        Location { text: Arc::clone(&self.document.text), span: self.node.key_span.clone() }
    }

    pub fn value_location(&self) -> Location {
        Location { text: Arc::clone(&self.document.text), span: self.node.span.clone() }
    }

    pub fn error_at_key(&self, message: impl Into<String>, label: impl Into<String>) -> Diagnostic {
        self.key_location().error(message, label)
    }

    pub fn unknown_key(&self, advice: impl Into<String>) -> Diagnostic {
        self.error_at_key(format!("unknown key `{}`", self.key), advice)
    }

    /// An error about the value. `advice` may be empty.
    pub fn error(&self, message: impl Into<String>, advice: impl Into<String>) -> Diagnostic {
        self.value_location().error(message, advice)
    }

    /// A parser's `error`, as one about this value. Its help stands beside the mark.
    pub fn refuse(&self, error: Diagnostic) -> Diagnostic {
        self.error(error.message, error.help.as_ref().map(ToString::to_string).unwrap_or_default())
    }

    fn mismatch(&self, wanted: &str) -> Diagnostic {
        self.error(format!("`{}` takes {wanted}", self.key), "")
    }

    pub fn is_table(&self) -> bool {
        matches!(self.node.value, Value::Map(_))
    }

    pub fn is_quoted(&self) -> bool {
        matches!(self.node.value, Value::Text(_))
    }

    /// The entries of a table that have a value.
    pub fn entries(&self) -> Result<Vec<Self>> {
        match &self.node.value {
            Value::Nothing => Ok(Vec::new()),
            Value::Map(nodes) => {
                let nodes = nodes.iter().filter(|node| !matches!(node.value, Value::Nothing));
                Ok(nodes.map(|node| Self { key: &node.key, node, ..*self }).collect())
            }
            _ => Err(self.mismatch("a table of keys")),
        }
    }

    /// The entry of a table that has this key.
    pub fn get(&self, key: &str) -> Result<Option<Self>> {
        Ok(self.entries()?.into_iter().find(|entry| entry.key == key))
    }

    /// What `read` makes of each of its `items`.
    pub fn each<T>(&self, read: impl FnMut(&Self) -> Result<T>) -> Result<Vec<T>> {
        self.items().iter().map(read).collect()
    }

    /// The items of a list; anything else is a list of one.
    pub fn items(&self) -> Vec<Self> {
        match &self.node.value {
            Value::List(nodes) => nodes.iter().map(|node| Self { node, ..*self }).collect(),
            _ => vec![self.clone()],
        }
    }

    /// A text or a number, as it was written.
    pub fn scalar(&self) -> Result<&'a str> {
        match &self.node.value {
            Value::Text(text) | Value::Bare(text) => Ok(text),
            _ => Err(self.mismatch("one text or number")),
        }
    }

    /// A text that is not empty.
    pub fn string(&self) -> Result<&'a str> {
        let text = self.scalar()?;
        if text.is_empty() { Err(self.mismatch("a text that is not empty")) } else { Ok(text) }
    }

    /// The items of a list, or the words of one text.
    pub fn words(&self) -> Result<Vec<String>> {
        match &self.node.value {
            Value::List(_) => self.each(|item| item.scalar().map(Into::into)),
            _ => Ok(self.scalar()?.split_whitespace().map(Into::into).collect()),
        }
    }

    pub fn boolean(&self) -> Result<bool> {
        match &self.node.value {
            Value::Bare(word) if ["true", "yes"].contains(&word.to_lowercase().as_str()) => Ok(true),
            Value::Bare(word) if ["false", "no"].contains(&word.to_lowercase().as_str()) => Ok(false),
            _ => Err(self.mismatch("true or false, without quotes")),
        }
    }

    pub fn parsed<T>(&self, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        parse(self.scalar()?).map_err(|error| self.refuse(error))
    }

    /// A size or a duration.
    pub fn quantity<T>(&self, parse: impl FnOnce(&str) -> Result<T, BadQuantity>) -> Result<T> {
        parse(self.scalar()?).map_err(|BadQuantity(message, advice)| self.error(message, advice))
    }

    /// A number from 0 to a billion.
    pub fn number(&self) -> Result<f64> {
        self.number_in(0.0, 1e9)
    }

    pub fn number_in(&self, least: f64, most: f64) -> Result<f64> {
        let number = self.scalar()?.parse().ok().filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| self.mismatch(&format!("a number from {least} to {most}")))
    }

    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T> {
        self.choose(self.scalar()?, choices)
    }

    /// `word`, which is a part of this value, among `choices`.
    pub fn choose<T: Copy>(&self, word: &str, choices: &[(&str, T)]) -> Result<T> {
        let names = || choices.iter().map(|(name, _)| *name);
        let chosen = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
        chosen.map(|(_, value)| *value).ok_or_else(|| {
            let advice = match nearest(word, names()) {
                Some(near) => format!("did you mean `{near}`?"),
                None => format!("choose from {}", names().collect::<Vec<_>>().join(", ")),
            };
            self.error(format!("unknown {} `{word}`", self.key), advice)
        })
    }
}
