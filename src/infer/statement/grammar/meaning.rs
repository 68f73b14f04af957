//! What a phrase means, in the same terms for every language.

use std::fmt;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Meaning {
    /// In the notation of `notation::plain`.
    Formula(String),
    Text(String),
    Node(&'static str, Vec<Meaning>),
}

impl Meaning {
    /// "" for a formula or a text.
    pub fn head(&self) -> &'static str {
        if let Self::Node(head, _) = self { head } else { "" }
    }

    pub fn parts(&self) -> &[Self] {
        if let Self::Node(_, parts) = self { parts } else { &[] }
    }

    /// The formula or the text that it is.
    pub fn leaf(&self) -> Option<&str> {
        if let Self::Formula(text) | Self::Text(text) = self { Some(text) } else { None }
    }

    /// Those of its own parts that are formulas or texts.
    pub fn leaves(&self) -> Vec<&str> {
        self.parts().iter().filter_map(Self::leaf).collect()
    }

    /// Those of its own parts that have this head.
    pub fn named(&self, head: &str) -> impl Iterator<Item = &Self> {
        self.parts().iter().filter(move |part| part.head() == head)
    }
}

/// The nodes with this head, at any depth. "" gives the formulas and texts.
pub fn all_named<'m>(meanings: &'m [Meaning], head: &str) -> Vec<&'m Meaning> {
    let within = |meaning: &'m Meaning| match meaning.head() == head {
        true => vec![meaning],
        false => all_named(meaning.parts(), head),
    };
    meanings.iter().flat_map(within).collect()
}

/// As a table writes it.
impl fmt::Display for Meaning {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Formula(text) => write!(out, "{{{text}}}"),
            Self::Text(text) => write!(out, "\"{text}\""),
            Self::Node(head, parts) if parts.is_empty() => write!(out, "{head}"),
            Self::Node(head, parts) => {
                write!(out, "{head}({})", parts.iter().map(Self::to_string).collect::<Vec<_>>().join(" "))
            }
        }
    }
}
