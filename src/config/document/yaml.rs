//! YAML as a tree of nodes, with every scalar kept as it was written.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use granit_parser::{Event, Parser, ScalarStyle};

use super::node::{DocumentNode, Value};
use crate::diagnostic::{Diagnostic, Result};

const DEEPEST: usize = 32;
/// Aliases may grow a document by this much, counting its bytes.
const MOST_COPIED: usize = 1 << 20;

#[derive(Default)]
struct TreeBuilder {
    /// The lists and maps that are open, each with its anchor and the size before it.
    open: Vec<(DocumentNode, usize, usize)>,
    /// Each with its size.
    anchors: HashMap<usize, (DocumentNode, usize)>,
    size: usize,
    copied: usize,
    root: Option<DocumentNode>,
}

pub fn parse(file: &str, text: &str) -> Result<DocumentNode> {
    let error =
        |span, label: &str| Diagnostic::new(format!("{file} is not valid YAML")).at(file, text, span, label);
    let mut builder = TreeBuilder::default();
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|fault| {
            let at = fault.marker().byte_offset().unwrap_or_default();
            error(at..at + 1, &fault.info())
        })?;
        builder
            .take(event, span.byte_range().unwrap_or_default())
            .map_err(|(span, why)| error(span, &why))?;
    }
    Ok(builder.root.unwrap_or_default())
}

impl TreeBuilder {
    fn take(&mut self, event: Event, span: Range<usize>) -> Result<(), (Range<usize>, String)> {
        let node = |value| DocumentNode { span: span.clone(), value, ..DocumentNode::default() };
        let before = self.size;
        self.size += 1;
        let (node, anchor, before) = match event {
            Event::SequenceStart { anchor_id, .. } | Event::MappingStart { anchor_id, .. } => {
                if self.open.len() == DEEPEST {
                    return Err((span, format!("it is nested more than {DEEPEST} deep")));
                }
                self.open.push((node(Value::List(Vec::new())), anchor_id, before));
                return Ok(());
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let Some((mut node, anchor, before)) = self.open.pop() else { return Ok(()) };
                if let (Event::MappingEnd { .. }, Value::List(nodes)) = (event, &mut node.value) {
                    node.value = Value::Map(pair_up(std::mem::take(nodes))?);
                }
                (node, anchor, before)
            }
            Event::Scalar { value, style, anchor_id, .. } => {
                self.size += value.len();
                let value = match (style, &*value) {
                    (ScalarStyle::Plain { .. }, "" | "~" | "null") => Value::Nothing,
                    (ScalarStyle::Plain { .. }, _) => Value::Bare(value.into()),
                    _ => Value::Text(value.into()),
                };
                (node(value), anchor_id, before)
            }
            Event::Alias { anchor_id, .. } => {
                let (node, size) = self
                    .anchors
                    .get(&anchor_id)
                    .ok_or((span.clone(), "this alias is inside its anchor".into()))?;
                (self.size, self.copied) = (self.size + size, self.copied + size);
                if self.copied > MOST_COPIED || self.open.len() + depth(node) > DEEPEST {
                    return Err((span, "its aliases make it too large".into()));
                }
                (node.clone(), 0, before)
            }
            _ => return Ok(()),
        };
        if anchor != 0 {
            self.anchors.insert(anchor, (node.clone(), self.size - before));
        }
        match self.open.last_mut() {
            Some((DocumentNode { value: Value::List(nodes), .. }, ..)) => nodes.push(node),
            _ if matches!(node.value, Value::Nothing) => {}
            _ if self.root.is_some() => return Err((node.span, "a second document starts here".into())),
            _ => self.root = Some(node),
        }
        Ok(())
    }
}

fn depth(node: &DocumentNode) -> usize {
    match &node.value {
        Value::List(nodes) | Value::Map(nodes) => 1 + nodes.iter().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

/// Turns keys and values in turn into a map's entries, and takes in the maps that `<<` names.
fn pair_up(nodes: Vec<DocumentNode>) -> Result<Vec<DocumentNode>, (Range<usize>, String)> {
    let (mut entries, mut merged, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
    let mut nodes = nodes.into_iter();
    while let (Some(key), Some(node)) = (nodes.next(), nodes.next()) {
        let (Value::Text(name) | Value::Bare(name)) = key.value else {
            return Err((key.span, "a key must be a text; put it in quotes".into()));
        };
        match node.value {
            Value::Map(inner) if name == "<<" => merged.extend(inner),
            _ if !seen.insert(name.clone()) => return Err((key.span, format!("`{name}` is given twice"))),
            _ => entries.push(DocumentNode { key: name, key_span: key.span, ..node }),
        }
    }
    entries.extend(merged.into_iter().filter(|node| seen.insert(node.key.clone())));
    Ok(entries)
}

#[cfg(test)]
mod tests {
    use crate::config::document::Document;

    #[test]
    fn aliases_and_merges_are_followed_and_numbers_keep_their_spelling() {
        let document =
            Document::yaml("f", "a: &x {k: 1e-6, j: 1}\nb:\n  <<: *x\n  j: 2\nc:\n".into()).unwrap();
        let entries = document.entries().unwrap();
        let inner = entries[1].entries().unwrap();
        let inner: Vec<_> = inner.iter().map(|entry| (entry.key, entry.scalar().unwrap())).collect();
        assert_eq!((entries.len(), inner), (2, vec![("j", "2"), ("k", "1e-6")]));
    }

    #[test]
    fn what_is_too_deep_too_large_or_doubled_is_refused() {
        let doubling: String = (1..40).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1)).collect();
        for text in
            ["[".repeat(100_000), format!("a0: &a0 x\n{doubling}"), "a: 1\na: 2".into(), "a: [".into()]
        {
            assert!(Document::yaml("f", text).is_err());
        }
    }
}
