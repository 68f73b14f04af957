//! Checks what depends on earlier lines: variables, sets, and columns that are sorted or distinct.

use super::checker::TreeChecker;
use super::names::Denotation;
use crate::shrink::Site;
use crate::spec::checked::{Effect, Span};
use crate::spec::error::{Parsed, SpecError};
use crate::spec::expr::Expr;
use crate::spec::tree::{Label, SyntaxNode};

impl<'a> TreeChecker<'a> {
    /// `let` if it `is_new`, and `update` if not.
    pub fn assign(&mut self, name: &'a Label, value: &SyntaxNode, is_new: bool) -> Parsed<Effect> {
        let (value, Label { text: word, span }) = (self.expression(value)?, name);
        if is_new {
            let site = self.remembered(name);
            self.names.define(name, Denotation::Integer(site))?;
        }
        match self.names.find(word, span.clone(), false)?.meaning {
            Denotation::Integer(site) if self.state.contains(&site) => Ok(Effect::Assign(site, value)),
            _ => Err(SpecError::new(span.clone(), format!("`{word}` is no variable"))
                .help(format!("make a variable first, as in `let {word} = 0`"))),
        }
    }

    pub fn new_set(&mut self, name: &'a Label, may_repeat: bool) -> Parsed<Effect> {
        let site = self.remembered(name);
        self.names.define(name, Denotation::Set { site, may_repeat }).map(|()| Effect::Clear(site))
    }

    /// `add` if it `adds`, and `remove` if not.
    pub fn change_set(&mut self, element: &[SyntaxNode], set: &Label, adds: bool) -> Parsed<Effect> {
        let element = self.element(element)?;
        let (set, may_repeat, _) = self.set(&set.text, set.span.clone(), Some(element.len()))?;
        Ok(if adds { Effect::Add { set, element, may_repeat } } else { Effect::Remove(set, element) })
    }

    /// Refuses a clause that starts with `keyword` anywhere but directly in a `repeat`.
    pub fn in_repeat(&mut self, keyword: &str, span: &Span) -> Parsed<&mut Self> {
        let message =
            format!("`{keyword}` holds between the passes of a `repeat`, and goes directly inside one");
        if self.is_in_repeat {
            Ok(self)
        } else {
            Err(SpecError::new(span.start..span.start + keyword.len(), message))
        }
    }

    /// A site whose value lasts from pass to pass.
    fn remembered(&mut self, name: &Label) -> Site {
        let site = self.names.site(name.span.clone(), None);
        self.state.push(site);
        site
    }

    pub fn element(&mut self, parts: &[SyntaxNode]) -> Parsed<Vec<Expr>> {
        parts.iter().map(|part| self.expression(part)).collect()
    }

    /// The set that `word` names. Its first use says how many numbers an element has: `width`, or else one.
    pub fn set(&mut self, word: &str, span: Span, width: Option<usize>) -> Parsed<(Site, bool, usize)> {
        let Denotation::Set { site, may_repeat } = self.names.find(word, span.clone(), false)?.meaning else {
            return Err(
                SpecError::new(span, format!("`{word}` is no set")).help("make one first, as in `set seen`")
            );
        };
        let known = *self.widths.entry(site).or_insert(width.unwrap_or(1));
        if width.is_some_and(|width| width != known) {
            let message = format!("an element of `{word}` has {}", crate::units::count(known, "number"));
            return Err(
                SpecError::new(span, message).help("its first use decides that, so put an `add` first")
            );
        }
        Ok((site, may_repeat, known))
    }
}
