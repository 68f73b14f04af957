//! Sites, the names that refer to them, and which of them are counts.

use crate::diagnostic::nearest;
use crate::shrink::{ChoiceKind, Site};
use crate::spec::checked::{NamedRange, SiteInfo, Span, Sums};
use crate::spec::error::{Parsed, SpecError};
use crate::spec::expr::Expr;
use crate::spec::tree::Label;

#[derive(Debug, Clone, Copy)]
pub enum Denotation {
    Integer(Site),
    Real {
        site: Site,
        digits: u32,
    },
    Set {
        site: Site,
        may_repeat: bool,
    },
    /// A word or a list. A list of integers also has the site and the scope of its elements, for `sum`.
    Sized {
        length: Site,
        elements: Option<(Site, usize)>,
    },
}

#[derive(Debug, Clone, Copy)]
pub struct Definition<'a> {
    pub word: &'a str,
    pub meaning: Denotation,
    pub scope: usize,
}

#[derive(Debug, Default)]
struct NameScope {
    parent: Option<usize>,
    /// One of the blocks of an `either`.
    is_branch: bool,
    /// How many sites there were when it ended.
    ended_at: Option<Site>,
}

#[derive(Debug, Default)]
pub struct Names<'a> {
    pub sites: Vec<SiteInfo>,
    pub scope_sums: Vec<Sums>,
    /// The sites that a site's lower and upper bound read.
    bounds: Vec<[Vec<Site>; 2]>,
    /// Those that have bounds, each with the upper one if that is a constant.
    bounded: Vec<(Site, Option<i128>)>,
    /// The sites whose lowest value is 0.
    from_zero: Vec<bool>,
    names: Vec<Definition<'a>>,
    scopes: Vec<NameScope>,
    current: Option<usize>,
}

impl<'a> Names<'a> {
    pub fn site(&mut self, span: Span, kind: Option<ChoiceKind>) -> Site {
        self.sites.push(SiteInfo { span, kind, ..SiteInfo::default() });
        self.bounds.push(Default::default());
        self.from_zero.push(false);
        self.sites.len() as Site - 1
    }

    /// A site whose values lie between `low` and `high`.
    pub fn bounded_site(&mut self, span: Span, kind: Option<ChoiceKind>, low: &Expr, high: &Expr) -> Site {
        let site = self.site(span, kind);
        let bounds = [low.scaling_sites(), high.scaling_sites()];
        self.from_zero[site as usize] = low.constant() == Some(0)
            || bounds[0].first().is_some_and(|&other| self.from_zero[other as usize]);
        self.bounds[site as usize] = bounds;
        self.bounded.push((site, high.constant()));
        site
    }

    /// Notes that `expr` says how many of something there are, and so do the numbers that force it up.
    pub fn counts_with(&mut self, expr: &Expr) {
        let mut pending = expr.scaling_sites();
        while let Some(site) = pending.pop() {
            let kind = &mut self.sites[site as usize].kind;
            if *kind == Some(ChoiceKind::Value) {
                *kind = Some(ChoiceKind::Count);
                pending.extend(&self.bounds[site as usize][0]);
            }
        }
    }

    /// Links each site to the count that bounds it. A value so bounded is an index.
    pub fn link_counts(&mut self) {
        for site in 0..self.sites.len() {
            let count = self.bounds[site][1].iter().find_map(|&other| match &self.sites[other as usize] {
                SiteInfo { kind: Some(ChoiceKind::Count), .. } => Some(other),
                info => info.count,
            });
            let info = &mut self.sites[site];
            info.count = count;
            info.ceiling = self.bounds[site][1].first().copied();
            if count.is_some() && info.kind == Some(ChoiceKind::Value) {
                info.kind = Some(ChoiceKind::Index { from: u8::from(!self.from_zero[site]) });
            }
        }
    }

    pub fn ranges(&self) -> Vec<NamedRange> {
        let range = |name: &Definition| {
            let (site, digits) = match name.meaning {
                Denotation::Integer(site) | Denotation::Sized { elements: Some((site, _)), .. } => (site, 0),
                Denotation::Real { site, digits } => (site, digits),
                // A length that is chosen follows a range with no name.
                Denotation::Sized { length, .. } => (
                    self.bounds[length as usize][1]
                        .first()
                        .copied()
                        .filter(|&it| self.sites[it as usize].name.is_none())?,
                    0,
                ),
                Denotation::Set { .. } => return None,
            };
            let &(_, high) = self.bounded.iter().find(|bounded| bounded.0 == site)?;
            self.sites[site as usize].kind.map(|_| NamedRange { name: name.word.into(), site, digits, high })
        };
        self.names.iter().filter_map(range).collect()
    }

    pub fn open(&mut self, is_branch: bool) -> usize {
        self.scopes.push(NameScope { parent: self.current, is_branch, ended_at: None });
        self.scope_sums.push(Sums::default());
        *self.current.insert(self.scopes.len() - 1)
    }

    /// The lowest site of `scope`, which has just been opened: that of its index, if it has one.
    pub fn first_site(&self, scope: usize) -> Site {
        let index = self.names.iter().find(|name| name.scope == scope).and_then(|name| match name.meaning {
            Denotation::Integer(site) => Some(site),
            _ => None,
        });
        index.unwrap_or(self.sites.len() as Site)
    }

    pub fn close(&mut self, scope: usize) {
        self.scopes[scope].ended_at = Some(self.sites.len() as Site);
        self.current = self.scopes[scope].parent;
    }

    fn has_ended(&self, scope: usize) -> bool {
        self.scopes[scope].ended_at.is_some()
    }

    /// `scope` and those around it, from the inside out.
    fn outwards(&self, scope: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(scope), |&scope| self.scopes[scope].parent)
    }

    pub fn define(&mut self, name: &'a Label, meaning: Denotation) -> Parsed<()> {
        let (word, scope) = (name.text.as_str(), self.current.unwrap_or_default());
        if self.names.iter().any(|name| name.scope == scope && name.word == word) {
            return Err(SpecError::new(
                name.span.clone(),
                format!("`{word}` is already a name in this block"),
            )
            .help("give each item a name of its own"));
        }
        if let Denotation::Integer(site) | Denotation::Real { site, .. } = meaning {
            self.sites[site as usize].name = Some(word.to_owned());
        } else if let Denotation::Sized { length, .. } = meaning {
            self.sites[length as usize].run_name = Some(word.to_owned());
        }
        self.names.push(Definition { word, meaning, scope });
        Ok(())
    }

    /// Inside `sum`, the names of blocks that have ended count too.
    pub fn find(&self, word: &str, span: Span, in_sum: bool) -> Parsed<Definition<'a>> {
        let alike = || self.names.iter().rev().filter(|name| name.word == word);
        if let Some(name) = alike().find(|name| in_sum || !self.has_ended(name.scope)) {
            let scope = &self.scopes[name.scope];
            let is_twin = |other: &Definition| {
                let other = &self.scopes[other.scope];
                other.is_branch && other.parent == scope.parent
            };
            if scope.is_branch && scope.ended_at.is_some() && alike().skip(1).any(is_twin) {
                return Err(SpecError::new(span, format!("several branches have a `{word}`"))
                    .help("name them apart, and add their sums"));
            }
            return Ok(*name);
        }
        if alike().next().is_some() {
            return Err(SpecError::new(span, format!("the block that names `{word}` has ended"))
                .help(format!("move this inside it, or add up its passes with `sum({word})`")));
        }
        let visible = self.names.iter().filter(|name| !self.has_ended(name.scope)).map(|name| name.word);
        Err(SpecError::new(span, format!("unknown name `{word}`")).help(match nearest(word, visible) {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("name an earlier item, as in `{word}: 1..100`"),
        }))
    }

    /// What `word` meant in a block that has ended, directly within one that has not.
    pub fn just_ended(&self, word: &str) -> Option<Denotation> {
        let name = self.names.iter().rfind(|name| name.word == word)?;
        (!self.has_ended(self.scopes[name.scope].parent?)).then_some(name.meaning)
    }

    /// A site that adds up `term`, whose names come from the scopes `used`.
    pub fn sum(&mut self, term: Expr, used: &[(Site, usize)], span: Span) -> Parsed<Site> {
        let Some(owner) = used.iter().map(|used| used.1).filter(|&scope| self.has_ended(scope)).max() else {
            return Err(SpecError::new(span, "there is nothing here to add up")
                .help("`sum` goes after the block whose passes it adds up"));
        };
        let known_there = |&(site, scope): &(Site, usize)| {
            self.outwards(owner).any(|outer| outer == scope) && Some(site) < self.scopes[owner].ended_at
        };
        if !used.iter().all(known_there) {
            return Err(SpecError::new(span, "these names are not all known in one block")
                .help("add up each block by itself, as in `sum(a) + sum(b)`"));
        }
        let around = self.outwards(owner).find(|&scope| !self.has_ended(scope)).unwrap_or_default();
        let site = self.site(span, None);
        self.scope_sums[around].resets.push(site);
        self.scope_sums[owner].terms.push((site, term));
        Ok(site)
    }
}
