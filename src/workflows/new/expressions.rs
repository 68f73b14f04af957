//! The spec's expressions and lengths, as code.

use super::code::{SkeletonCode, ValueType};
use crate::language::Skeleton;
use crate::spec::tree::{Construct, Operator, SyntaxNode};
use crate::spec::{self, Precedence};

/// The two ends of `A..B`, or `A` twice.
pub fn ends(node: &SyntaxNode) -> [&SyntaxNode; 2] {
    if let Construct::Range(ends) = &node.construct { ends.each_ref() } else { [node; 2] }
}

fn names(node: &SyntaxNode) -> Vec<&str> {
    match &node.construct {
        Construct::Name(name) => vec![name],
        Construct::Element(list, index) => [vec![list.text.as_str()], names(index)].concat(),
        Construct::Brackets(inner) | Construct::Signed(_, inner) | Construct::Not(inner) => names(inner),
        Construct::Named(_, inner) | Construct::Indexed(_, inner) => names(inner),
        Construct::Chain(first, links) => {
            [&**first].into_iter().chain(links.iter().map(|link| &link.1)).flat_map(names).collect()
        }
        Construct::Call(_, arguments) => arguments.iter().flat_map(names).collect(),
        Construct::Range(ends) => ends.iter().flat_map(names).collect(),
        Construct::Number(..) | Construct::Text(_) | Construct::Option(..) => Vec::new(),
    }
}

impl SkeletonCode<'_> {
    pub fn constant(&self, node: &SyntaxNode) -> Option<i128> {
        match node.construct {
            Construct::Number(value, 0) => Some(value),
            Construct::Brackets(_) | Construct::Signed(..) | Construct::Chain(..)
                if names(node).is_empty() =>
            {
                spec::constant(self.source(node))
            }
            _ => None,
        }
    }

    /// False where that is not known.
    pub fn is_positive(&self, node: &SyntaxNode) -> bool {
        let grows = |(operator, next): &(Operator, SyntaxNode)| {
            matches!(operator, Operator::Add | Operator::Multiply) && self.is_positive(next)
        };
        match &node.construct {
            Construct::Name(name) => self.variables.get(name).is_some_and(|it| it.is_positive),
            Construct::Chain(first, links) if self.is_positive(first) && links.iter().all(grows) => true,
            _ => self.constant(node).is_some_and(|value| value > 0),
        }
    }

    /// `None` if it needs more than arithmetic on what was read, as a sum or a set does.
    pub fn expression(&self, node: &SyntaxNode) -> Option<String> {
        let language = self.language;
        if let Some(value) = self.constant(node) {
            let most = if language.has_big_integers { i128::MAX } else { i64::MAX.into() };
            return Some(value.clamp(-most, most).to_string());
        }
        let number = |name: &str| self.variables.get(name).filter(|it| it.of != ValueType::Word);
        Some(match &node.construct {
            Construct::Number(digits, places) => {
                format!("{digits}e-{places}").parse::<f64>().ok()?.to_string()
            }
            Construct::Name(name) => self.latest(number(name).filter(|it| it.own_dimensions == 0)?),
            Construct::Element(list, index) => {
                let list = number(&list.text)?;
                let whole = self.last(&list.identifier, list.dimensions.checked_sub(1)?);
                format!("{whole}[({}) - 1]", self.expression(index)?)
            }
            Construct::Brackets(inner) => format!("({})", self.expression(inner)?),
            Construct::Signed(sign, inner) => format!("{}({})", sign.sign(), self.expression(inner)?),
            Construct::Not(inner) => format!("(not ({}))", self.expression(inner)?),
            Construct::Chain(first, links) => self.chain(first, links)?,
            Construct::Call("len", arguments) => {
                let variable = self.variables.get(*names(node).first().filter(|_| arguments.len() == 1)?)?;
                let has_length = variable.of == ValueType::Word || variable.own_dimensions > 0;
                has_length.then(|| Skeleton::fill(language.length, &[&self.latest(variable)]))?
            }
            Construct::Call(function @ ("min" | "max" | "if"), arguments) => {
                let parts: Vec<String> =
                    arguments.iter().map(|it| self.expression(it)).collect::<Option<_>>()?;
                match (*function, &parts[..]) {
                    ("if", [condition, yes, no]) => Skeleton::fill(language.choose, &[condition, yes, no]),
                    _ => parts
                        .into_iter()
                        .reduce(|a, b| Skeleton::fill(language.extreme, &[function, &a, &b]))?,
                }
            }
            _ => return None,
        })
    }

    fn chain(&self, first: &SyntaxNode, links: &[(Operator, SyntaxNode)]) -> Option<String> {
        let (mut code, mut left) = (self.expression(first)?, None);
        for (operator, right) in links {
            let right = self.expression(right)?;
            code = match (operator, left.replace(right.clone())) {
                (Operator::Power, Some(_)) => return None,
                (Operator::Power, None) => Skeleton::fill(self.language.power, &[&code, &right]),
                (Operator::Divide, _) => format!("{code} {} {right}", self.language.divide),
                (_, Some(left)) if operator.precedence() == Precedence::Comparison => {
                    format!("{code} and {left} {} {right}", operator.sign())
                }
                _ => format!("{code} {} {right}", operator.sign()),
            };
        }
        Some(code)
    }

    pub fn value(&mut self, node: &SyntaxNode) -> String {
        self.expression(node).unwrap_or_else(|| self.unfinished(&format!("work out `{}`", self.source(node))))
    }

    /// The arguments that name both ends of a range.
    pub fn bounds(&mut self, node: &SyntaxNode) -> String {
        ends(node).map(|end| self.value(end)).join(", ")
    }

    /// A length. Only a generator can ask for one that is a range.
    pub fn length(&mut self, node: &SyntaxNode) -> String {
        self.known.counts.extend(names(node).into_iter().map(String::from));
        match node.construct {
            Construct::Range(_) => format!("pick_count({})", self.bounds(node)),
            _ => self.value(node),
        }
    }
}
