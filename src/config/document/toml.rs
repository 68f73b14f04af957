//! TOML as a tree of nodes.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::node::{DocumentNode, Value};
use crate::diagnostic::{Diagnostic, Result};
use crate::text;

pub fn parse(file: &str, text: &str) -> Result<DocumentNode> {
    let table = DeTable::parse(text).map_err(|error| {
        let span = error.span().unwrap_or_default();
        let line = text.lines().nth(text[..text.floor_char_boundary(span.start)].matches('\n').count());
        // A line that is sound by itself, such as one that repeats a key, needs no rewriting.
        let help = line.filter(|line| DeTable::parse(line).is_err()).and_then(advice);
        Diagnostic::new(format!("{file} is not valid TOML"))
            .at(file, text, span, error.message())
            .maybe_help(help)
    })?;
    Ok(node(&Spanned::new(table.span(), DeValue::Table(table.into_inner()))))
}

fn advice(line: &str) -> Option<String> {
    if text::pasted(line.as_bytes()).is_some() {
        return Some("retype this line: it has a character from a web page or a word processor".into());
    }
    let (key, value) = line.split_once('=').map(|(key, value)| (key.trim(), value.trim()))?;
    match value {
        "True" | "False" | "TRUE" | "FALSE" | "yes" | "no" => Some("write true or false".into()),
        _ if value.contains('\\') => Some("write paths with / in place of \\".into()),
        _ if value.is_empty() || value.contains(['"', '\'', '[', '{', '#']) => None,
        _ if value.replacen(',', ".", 1).parse::<f64>().is_ok() => Some("write a number like 0.5".into()),
        _ => Some(format!("text goes in quotes: {key} = \"{value}\"")),
    }
}

fn node(spanned: &Spanned<DeValue>) -> DocumentNode {
    let value = match spanned.get_ref() {
        DeValue::String(text) => Value::Text(text.to_string()),
        DeValue::Integer(number) => Value::Bare(number.to_string()),
        DeValue::Float(number) => Value::Bare(number.as_str().into()),
        DeValue::Boolean(truth) => Value::Bare(truth.to_string()),
        DeValue::Datetime(time) => Value::Bare(time.to_string()),
        DeValue::Array(items) => Value::List(items.iter().map(node).collect()),
        DeValue::Table(table) => {
            let mut nodes: Vec<DocumentNode> = (table.iter())
                .map(|(key, value)| DocumentNode {
                    key: key.get_ref().to_string(),
                    key_span: key.span(),
                    ..node(value)
                })
                .collect();
            nodes.sort_by_key(|node| node.key_span.start);
            Value::Map(nodes)
        }
    };
    DocumentNode { span: spanned.span(), value, ..DocumentNode::default() }
}
