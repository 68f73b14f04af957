//! What an input consists of: its lines, loops and fields, without their rules.

use super::formula::term::{Name, Term};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Subscript {
    Fixed(String),
    /// The index of this scope.
    Index(usize),
}

/// One place in the input, such as `n` or every `a_i`. Fields are numbered in the order in which they are read.
#[derive(Debug, Clone)]
pub struct Field {
    pub base: String,
    pub subscripts: Vec<Subscript>,
    /// The scopes around it, from the outside in.
    pub path: Vec<usize>,
    /// It takes all that is left of its line, spaces included.
    pub is_rest_of_line: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum LayoutScope {
    /// Independent tests, whose number is this field.
    Cases(usize),
    /// Independent tests up to this line or, without one, to the end.
    Until(Option<String>),
    Rows(Term, Term),
    /// Along a line.
    List(Term, Term),
    /// One kind of query, and the word that tells it.
    Kind(String),
}

#[derive(Debug, Clone)]
pub enum LayoutNode {
    /// With no fields, a blank line.
    Line(Vec<usize>),
    Loop(usize, Vec<LayoutNode>),
    /// A line in one of several kinds, each with its scope. The field that has no name holds the kind's word.
    Either(Vec<(usize, Vec<usize>)>),
}

#[derive(Debug, Clone, Default)]
pub struct Layout {
    pub nodes: Vec<LayoutNode>,
    pub fields: Vec<Field>,
    pub scopes: Vec<LayoutScope>,
    /// The loops that have a blank line between their passes.
    pub separated: Vec<usize>,
}

impl LayoutNode {
    pub fn fields(&self) -> Vec<usize> {
        match self {
            Self::Line(fields) => fields.clone(),
            Self::Loop(_, body) => body.iter().flat_map(Self::fields).collect(),
            Self::Either(kinds) => kinds.iter().flat_map(|kind| kind.1.clone()).collect(),
        }
    }
}

impl Layout {
    pub fn add_scope(&mut self, scope: LayoutScope) -> usize {
        self.scopes.push(scope);
        self.scopes.len() - 1
    }

    pub fn add_field(&mut self, base: &str, subscripts: Vec<Subscript>, path: &[usize]) -> usize {
        self.fields.push(Field {
            base: base.to_owned(),
            subscripts,
            path: path.to_vec(),
            is_rest_of_line: false,
        });
        self.fields.len() - 1
    }

    /// The scope of the list that `field` is an element of.
    pub fn list_of(&self, field: usize) -> Option<usize> {
        self.fields[field]
            .path
            .last()
            .copied()
            .filter(|&scope| matches!(self.scopes[scope], LayoutScope::List(..)))
    }

    /// The first and the last index of a loop.
    pub fn range(&self, scope: usize) -> Option<(&Term, &Term)> {
        match &self.scopes[scope] {
            LayoutScope::Rows(from, to) | LayoutScope::List(from, to) => Some((from, to)),
            _ => None,
        }
    }

    pub fn count(&self, scope: usize) -> Option<Term> {
        let (from, to) = self.range(scope)?;
        Some(match from.number() {
            Some(from) => to.clone().plus(1i128.saturating_sub(from)),
            None => to.clone().with('-', from.clone()).plus(1),
        })
    }

    /// The loops around `field` within one test.
    pub fn loops(&self, field: usize) -> Vec<usize> {
        self.fields[field].path.iter().copied().filter(|&scope| self.range(scope).is_some()).collect()
    }

    /// The scopes around all the passes that the name of `field` stands for. Rows that it has no subscript for are
    /// tests of their own, if it has one for a loop within them.
    pub fn home(&self, field: usize) -> &[usize] {
        let Field { path, subscripts, .. } = &self.fields[field];
        let indexed = path.iter().position(|scope| subscripts.contains(&Subscript::Index(*scope)));
        &path[..indexed
            .or_else(|| path.iter().position(|&scope| self.range(scope).is_some()))
            .unwrap_or(path.len())]
    }

    pub fn is_rows(&self, scope: usize) -> bool {
        matches!(self.scopes[scope], LayoutScope::Rows(..))
    }

    /// The list or the rows that `field` is directly in.
    pub fn run_of(&self, field: usize) -> Option<usize> {
        self.fields[field].path.last().copied().filter(|&scope| self.range(scope).is_some())
    }

    pub fn is_tests(&self, scope: usize) -> bool {
        matches!(self.scopes[scope], LayoutScope::Cases(_) | LayoutScope::Until(_))
    }

    /// The word of the kind of query that `field` belongs to.
    pub fn kind_of(&self, field: usize) -> Option<&str> {
        self.fields[field].path.iter().find_map(|&scope| match &self.scopes[scope] {
            LayoutScope::Kind(word) => Some(word.as_str()),
            _ => None,
        })
    }

    /// The word of a kind of query, if `field` holds it.
    pub fn word_in(&self, field: usize) -> Option<&str> {
        self.kind_of(field).filter(|_| self.fields[field].base.is_empty())
    }

    /// The words of all kinds of query, in order.
    pub fn kinds(&self) -> Vec<&str> {
        self.scopes
            .iter()
            .filter_map(|scope| if let LayoutScope::Kind(word) = scope { Some(word.as_str()) } else { None })
            .collect()
    }

    pub fn has(&self, base: &str) -> bool {
        self.fields.iter().any(|field| field.base == base)
    }

    /// The name of a field that is `base`, or else differs from it only in case.
    fn spelling(&self, base: &str) -> Option<&str> {
        let bases = || self.fields.iter().map(|field| field.base.as_str());
        // A capital is no index.
        let is_alike = |own: &&str| own.eq_ignore_ascii_case(base) && !["i", "j"].contains(&base);
        bases().find(|own| *own == base).or_else(|| bases().find(is_alike))
    }

    /// `term` with a name that no field has read in another case (`N`), as a product (`HW`), or as a name with
    /// subscripts (`ai`).
    pub fn split_names(&self, term: &Term) -> Term {
        term.replace(&|part| {
            let Term::Name(Name { base, subscripts }) = part else { return None };
            let named = |base: &str, subscripts: &[String]| {
                Some(Term::Name(Name { base: self.spelling(base)?.into(), subscripts: subscripts.to_vec() }))
            };
            named(base, subscripts).or_else(|| named(&format!("{base}{}", subscripts.concat()), &[])).or_else(
                || {
                    let letters: Vec<String> = base.chars().map(String::from).collect();
                    let (last, first) = letters.split_last().filter(|_| letters.len() > 1)?;
                    let is_index = |letter: &String| "ijk".contains(letter.as_str()) && !self.has(letter);
                    let is_indexed = |field: &Field| {
                        field.base.eq_ignore_ascii_case(&first.concat()) && !field.subscripts.is_empty()
                    };
                    if subscripts.is_empty() && (is_index(last) || self.fields.iter().any(is_indexed)) {
                        let stem = 1 + letters[1..]
                            .iter()
                            .rposition(|letter| !is_index(letter))
                            .map_or(0, |at| at + 1)
                            .min(first.len() - 1);
                        return named(&letters[..stem].concat(), &letters[stem..]);
                    }
                    let product =
                        |product: Term, letter: &String| Some(named(letter, &[])?.with('*', product));
                    first.iter().rev().try_fold(named(last, subscripts)?, product)
                },
            )
        })
    }

    /// A count, in terms of the fields so far that can be seen from `path`.
    pub fn resolve_count(&self, count: &Term, path: &[usize]) -> Option<Term> {
        let count = self.split_names(count).replace(&|part| {
            let Term::Name(name) = part else { return None };
            let fits = |field: &Field| {
                let mut pairs = field.subscripts.iter().zip(&name.subscripts);
                field.base == name.base
                    && path.starts_with(&field.path)
                    && pairs.all(|(own, wanted)| !matches!(own, Subscript::Fixed(own) if own != wanted))
            };
            self.fields.iter().rposition(fits).map(Term::Field)
        });
        count.names().is_empty().then_some(count)
    }

    /// A name that stands for `field` in all its passes.
    pub fn name(&self, field: usize) -> Term {
        let Field { base, subscripts, .. } = &self.fields[field];
        let mut letters = ["i", "j", "k"].into_iter().cycle();
        let subscripts = subscripts.iter().map(|subscript| match subscript {
            Subscript::Fixed(text) => text.as_str(),
            Subscript::Index(_) => letters.next().unwrap_or_default(),
        });
        Term::name(base, &subscripts.collect::<Vec<_>>())
    }

    /// As the statement writes it.
    pub fn shown(&self, field: usize) -> String {
        match self.name(field) {
            Term::Name(Name { base, subscripts }) if !subscripts.is_empty() => {
                format!("{base}_{}", subscripts.join(","))
            }
            _ => self.fields[field].base.clone(),
        }
    }
}
