//! `problem.xml`, read so that every error points at its element.

use roxmltree::Node;

use crate::diagnostic::{Diagnostic, Result};

pub const FILE: &str = "problem.xml";
const DEEPEST: usize = 100;

pub fn parse(text: &str) -> Result<roxmltree::Document<'_>> {
    let invalid = |why: String| {
        Diagnostic::new(format!("{FILE} is not valid XML: {why}")).help("download the package again")
    };
    // The parser recurses, so the depth is bounded before it starts.
    let mut depth = 0usize;
    for tag in text.split('<').skip(1).filter(|tag| !tag.starts_with(['?', '!'])) {
        let outside_quotes = || tag.split(['"', '\'']).step_by(2);
        let closes_itself =
            outside_quotes().find_map(|part| part.split_once('>')).is_some_and(|(end, _)| end.ends_with('/'));
        depth =
            if tag.starts_with('/') { depth.saturating_sub(1) } else { depth + usize::from(!closes_itself) };
        if depth > DEEPEST {
            return Err(invalid("it is nested too deep".into()));
        }
    }
    roxmltree::Document::parse(text.trim_start()).map_err(|error| invalid(error.to_string()))
}

#[derive(Clone, Copy)]
pub struct XmlElement<'a>(pub Node<'a, 'a>);

impl<'a> XmlElement<'a> {
    /// The elements at a path such as `assets/solutions/solution`.
    pub fn all(self, path: &str) -> Vec<Self> {
        path.split('/').fold(vec![self], |parents, name| {
            parents
                .iter()
                .flat_map(|parent| parent.0.children())
                .filter(|node| node.has_tag_name(name))
                .map(Self)
                .collect()
        })
    }

    pub fn child(self, name: &str) -> Result<Self> {
        self.all(name)
            .first()
            .copied()
            .ok_or_else(|| self.error(format!("<{}> has no <{name}>", self.0.tag_name().name())))
    }

    pub fn attribute(self, name: &str) -> &'a str {
        self.0.attribute(name).unwrap_or_default()
    }

    pub fn text(self) -> &'a str {
        self.0.text().unwrap_or_default().trim()
    }

    pub fn number(self, most: f64) -> Result<f64> {
        let number = self.text().parse().ok().filter(|number| (1.0..=most).contains(number));
        number.ok_or_else(|| {
            self.error(format!("<{}> takes a number from 1 to {most}", self.0.tag_name().name()))
        })
    }

    pub fn points(self) -> Result<Option<f64>> {
        let read = |text: &str| text.parse().ok().filter(|points| (0.0..=1e9).contains(points));
        self.0
            .attribute("points")
            .map(|text| read(text).ok_or_else(|| self.error("`points` takes a number")))
            .transpose()
    }

    pub fn error(self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(message).at(FILE, self.0.document().input_text(), self.0.range(), "")
    }
}
