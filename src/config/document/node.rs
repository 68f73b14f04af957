//! The tree that a TOML or YAML file is read into.

use std::ops::Range;

#[derive(Debug, Clone, Default)]
pub struct DocumentNode {
    /// Empty unless it is a value in a map.
    pub key: String,
    pub key_span: Range<usize>,
    pub span: Range<usize>,
    pub value: Value,
}

#[derive(Debug, Clone, Default)]
pub enum Value {
    #[default]
    Nothing,
    Text(String),
    /// Written without quotes: a number, a truth value or, in YAML, any text.
    Bare(String),
    List(Vec<DocumentNode>),
    /// In the order of the file.
    Map(Vec<DocumentNode>),
}
