//! Parses what depends on earlier lines: variables, sets, and columns that are sorted or distinct.

use super::mistake::{Mistake, Parsed};
use super::names::Meaning;
use super::parser::Parser;
use crate::shrink::{ChoiceKind, Site};
use crate::spec::expr::Expr;
use crate::spec::syntax::{Effect, Item, Statement};

pub const KEYWORDS: [&str; 8] = ["let", "update", "set", "multiset", "add", "remove", "distinct", "sorted"];

impl Parser<'_> {
    /// Takes a statement that starts with one of the `KEYWORDS`.
    pub fn effect(&mut self) -> Parsed<Statement> {
        let (keyword, span) = self.word("a statement")?;
        let effect = match keyword {
            "let" | "update" => {
                let (word, name) = self.word("a name")?;
                self.expect("=")?;
                let value = self.condition()?;
                if keyword == "let" {
                    let site = self.remembered(name.clone());
                    self.names.define(word, name.clone(), Meaning::Integer(site))?;
                }
                match self.names.find(word, name.clone(), false)?.meaning {
                    Meaning::Integer(site) if self.state.contains(&site) => Effect::Assign(site, value),
                    _ => {
                        let help = format!("make a variable first, as in `let {word} = 0`");
                        return Err(Mistake::new(name, format!("`{word}` is no variable")).help(help));
                    }
                }
            }
            "set" | "multiset" => {
                let (word, name) = self.word("a name")?;
                let site = self.remembered(name.clone());
                self.names.define(word, name, Meaning::Set { site, may_repeat: keyword == "multiset" })?;
                Effect::Clear(site)
            }
            "add" | "remove" => {
                let element = self.element()?;
                self.expect(if keyword == "add" { "to" } else { "from" })?;
                let (set, may_repeat, _) = self.set(Some(element.len()))?;
                if keyword == "add" {
                    Effect::Add { set, element, may_repeat }
                } else {
                    Effect::Remove(set, element)
                }
            }
            _ if !self.is_in_repeat => {
                let message = format!(
                    "`{keyword}` holds between the passes of a `repeat`, and goes directly inside one"
                );
                return Err(Mistake::new(span, message));
            }
            "sorted" => Effect::Sorted(self.number()?),
            _ => Effect::Distinct(self.element()?),
        };
        Ok(Statement::Effect(self.names.site(self.since(span.start), None), effect))
    }

    /// The inside of `member(…)` or `take(…)`.
    pub fn member(&mut self, start: usize, takes: bool) -> Parsed<Item> {
        let (set, _, width) = self.set(None)?;
        Ok(Item::Member {
            site: self.names.site(start..self.span().end, Some(ChoiceKind::Value)),
            set,
            width,
            takes,
        })
    }

    /// A site whose value lasts from pass to pass.
    fn remembered(&mut self, span: std::ops::Range<usize>) -> Site {
        let site = self.names.site(span, None);
        self.state.push(site);
        site
    }

    fn element(&mut self) -> Parsed<Vec<Expr>> {
        let mut parts = vec![self.number()?];
        while self.eat(",") {
            parts.push(self.number()?);
        }
        Ok(parts)
    }

    /// Takes the name of a set. Its first use says how many numbers an element has: `width`, or else one.
    fn set(&mut self, width: Option<usize>) -> Parsed<(Site, bool, usize)> {
        let (word, span) = self.word("the name of a set")?;
        let Meaning::Set { site, may_repeat } = self.names.find(word, span.clone(), false)?.meaning else {
            return Err(
                Mistake::new(span, format!("`{word}` is no set")).help("make one first, as in `set seen`")
            );
        };
        let known = *self.widths.entry(site).or_insert(width.unwrap_or(1));
        if width.is_some_and(|width| width != known) {
            let message = format!("an element of `{word}` has {}", crate::units::count(known, "number"));
            return Err(Mistake::new(span, message).help("its first use decides that, so put an `add` first"));
        }
        Ok((site, may_repeat, known))
    }
}
