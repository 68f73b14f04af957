//! Reads a TOML document so that every error points at its key or its value.

use std::ops::Range;

use toml::de::{DeTable, DeValue};

use crate::diagnostic::{Diagnostic, Result, nearest};
use crate::text;

/// A value in a document, with its key. The document itself is one too.
#[derive(Clone)]
pub struct Entry<'a> {
    pub key: &'a str,
    file: &'a str,
    text: &'a str,
    key_span: Range<usize>,
    value: &'a toml::Spanned<DeValue<'a>>,
}

/// Parses `text`, which is that of `file`, and hands its top-level table to `read`.
pub fn parse<T>(file: &str, text: &str, read: impl FnOnce(Entry) -> Result<T>) -> Result<T> {
    let table = DeTable::parse(text).map_err(|error| {
        let span = error.span().unwrap_or_default();
        let line = text[..text.floor_char_boundary(span.start)].matches('\n').count();
        let line = text.lines().nth(line).unwrap_or_default();
        let unquoted = line.split_once('=').map(|(key, value)| (key.trim(), value.trim()));
        let help = text::pasted(line.as_bytes())
            .map(|_| "retype this line: it has a character from a web page or a word processor".into())
            .or_else(|| {
                let (key, value) = unquoted
                    .filter(|(_, value)| !value.is_empty() && !value.contains(['"', '\'', '[', '{', '#']))?;
                (!error.message().contains("duplicate"))
                    .then(|| format!("text goes in quotes: {key} = \"{value}\""))
            });
        Diagnostic {
            help,
            ..Diagnostic::new(format!("{file} is not valid TOML")).at(file, text, span, error.message())
        }
    })?;
    let value = toml::Spanned::new(table.span(), DeValue::Table(table.into_inner()));
    read(Entry { key: "", file, text, key_span: 0..0, value: &value })
}

impl<'a> Entry<'a> {
    pub fn error_at_key(&self, message: impl Into<String>, label: impl Into<String>) -> Diagnostic {
        Diagnostic::new(message).at(self.file, self.text, self.key_span.clone(), label)
    }

    /// An error about the value. What follows a `; ` in `message` is the way out.
    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        let message = message.into();
        let (message, label) = message.split_once("; ").unwrap_or((&message, ""));
        Diagnostic::new(message).at(self.file, self.text, self.value.span(), label)
    }

    fn mismatch(&self, wanted: &str) -> Diagnostic {
        self.error(format!("`{}` takes {wanted}", self.key))
    }

    /// The entries of a table, in the order of the file.
    pub fn entries(&self) -> Result<Vec<Self>> {
        let DeValue::Table(table) = self.value.get_ref() else {
            return Err(self.mismatch("a table of keys, under a heading in [brackets]"));
        };
        let entry = |(key, value): (&'a toml::Spanned<toml::de::DeString>, _)| Self {
            key: key.get_ref(),
            key_span: key.span(),
            value,
            ..*self
        };
        let mut entries: Vec<Self> = table.iter().map(entry).collect();
        entries.sort_by_key(|entry| entry.key_span.start);
        Ok(entries)
    }

    /// The items of a list; anything else is a list of one.
    pub fn items(&self) -> Vec<Self> {
        match self.value.get_ref() {
            DeValue::Array(items) => items.iter().map(|value| Self { value, ..self.clone() }).collect(),
            _ => vec![self.clone()],
        }
    }

    pub fn string(&self) -> Result<&'a str> {
        self.value
            .get_ref()
            .as_str()
            .filter(|text| !text.is_empty())
            .ok_or_else(|| self.mismatch("a text in quotes"))
    }

    pub fn boolean(&self) -> Result<bool> {
        self.value.get_ref().as_bool().ok_or_else(|| self.mismatch("true or false, without quotes"))
    }

    /// A number or a text, read by `parse`.
    pub fn parsed<T>(&self, parse: impl FnOnce(&str) -> Result<T, String>) -> Result<T> {
        let text = match self.value.get_ref() {
            DeValue::String(text) => text,
            DeValue::Integer(number) if number.radix() == 10 => number.as_str(),
            DeValue::Float(number) => number.as_str(),
            _ => return Err(self.mismatch("a number, or a text in quotes")),
        };
        parse(text).map_err(|message| self.error(message))
    }

    /// A number from 0 to a billion.
    pub fn number(&self) -> Result<f64> {
        self.parsed(|text| {
            let number = text.parse().ok().filter(|number| (0.0..=1e9).contains(number));
            number.ok_or_else(|| format!("`{}` takes a number from 0 to 1e9", self.key))
        })
    }

    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T> {
        let word = self.string()?;
        let names = || choices.iter().map(|(name, _)| *name);
        let chosen = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
        chosen.map(|(_, value)| *value).ok_or_else(|| {
            let advice = match nearest(word, names()) {
                Some(near) => format!("did you mean `{near}`?"),
                None => format!("choose from {}", names().collect::<Vec<_>>().join(", ")),
            };
            self.error(format!("unknown {} `{word}`; {advice}", self.key))
        })
    }
}
