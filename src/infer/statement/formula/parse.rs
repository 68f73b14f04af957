//! Parses a formula in the notation of `notation::plain`.

use super::notation::RELATIONS;
use super::term::{Function, Name, Term, collapse_runs, with_last_subscripts};
use crate::infer::statement::pattern::{groups, re};

const MOST_DEPTH: usize = 12;
const MOST_BYTES: usize = 400;

/// Lists of terms with a relation between each and the next, as in `1 ≤ a, b < n`.
#[derive(Debug, Clone, Default)]
pub struct Chain {
    pub groups: Vec<Vec<Term>>,
    pub relations: Vec<char>,
}

pub fn term(text: &str) -> Option<Term> {
    <[Term; 1]>::try_from(list(text)?).ok().map(|[term]| term)
}

pub fn list(text: &str) -> Option<Vec<Term>> {
    let mut parser = FormulaParser::new(text)?;
    parser.list().filter(|_| parser.rest.trim().is_empty())
}

/// One chain, or several with commas between them.
pub fn chains(text: &str) -> Option<Vec<Chain>> {
    if let Some(inner) = text
        .strip_prefix('{')
        .and_then(|text| chains(text.strip_suffix('}').filter(|it| !it.starts_with('{'))?))
    {
        return Some(inner);
    }
    let mut parser = FormulaParser::new(text)?;
    let mut whole = Chain { groups: vec![parser.list()?], relations: Vec::new() };
    while let Some(relation) = parser.eat_any(&RELATIONS) {
        whole.relations.push(relation);
        let interval = (relation == '∈').then(|| parser.interval()).flatten();
        whole.groups.push(parser.list_from(interval)?);
    }
    if !parser.rest.trim().is_empty() || whole.relations.is_empty() {
        return None;
    }
    let mut chains = vec![Chain::default()];
    // `1 ≤ u ≠ v ≤ n` bounds both.
    if let ([_, '≠', _], [1, 1, 1, 1]) =
        (&whole.relations[..], &whole.groups.iter().map(Vec::len).collect::<Vec<_>>()[..])
    {
        chains.insert(
            0,
            Chain { groups: whole.groups[1..3].to_vec(), relations: vec![whole.relations.remove(1)] },
        );
        let other = whole.groups.remove(2);
        whole.groups[1].extend(other);
    }
    for (index, mut group) in whole.groups.into_iter().enumerate() {
        let (before, after) = whole.relations.split_at(index);
        let chain = chains.last_mut()?;
        if let (Some(&left), Some(&right), 2..) = (before.last(), after.first(), group.len()) {
            let is_indexed = |term: &Term| term.names().iter().any(|name| !name.subscripts.is_empty());
            // In `1 ≤ a_i ≤ n, k ≤ m` and `1 ≤ a_i ≤ n, a_i < a_{i+1}`, the two beside the comma are unlike.
            let is_new_subject = chain.relations.len() >= 2
                && !is_indexed(&group[0])
                && chain.groups.iter().flatten().any(is_indexed);
            let ends_here = is_new_subject
                || group.iter().any(|item| item.names().is_empty() && *item != Term::Dots)
                || [left, right].iter().any(|relation| "=≠∈".contains(*relation))
                || chain.relations.len() >= 2 && after.len() >= 2 && !group.contains(&Term::Dots);
            if ends_here {
                let next = group.split_off(if left == '=' { group.len() - 1 } else { 1 });
                chain.groups.push(group);
                chains.push(Chain { groups: vec![next], relations: vec![right] });
                continue;
            }
        }
        // `a_1 < a_2 … < a_n` has lost a relation.
        if let (Some(&relation), [one, other]) = (before.last(), &group[..])
            && [one, other].contains(&&Term::Dots)
        {
            chain.groups.push(vec![group.remove(0)]);
            chain.relations.push(relation);
        }
        chain.groups.push(group);
        chain.relations.extend(after.first());
    }
    Some(chains)
}

/// The name at the start of `text`, and what follows it.
pub fn name(text: &str) -> Option<(Name, &str)> {
    let found = groups(re!(r"^((?:[A-Za-z]+|[α-ω])'*)(\d*)"), text)?;
    let mut rest = &text[found[0].len()..];
    let mut subscripts: Vec<String> =
        Some(found[2].clone()).filter(|digits| !digits.is_empty()).into_iter().collect();
    if let Some(after) = rest.strip_prefix('_') {
        let (inner, after) = script(after)?;
        let inner = inner.replace([' ', '{', '}'], "");
        let inner = re!("^([ij])([A-Za-z0-9])").replace(&inner, "$1,$2");
        subscripts
            .extend(inner.split(',').map(|index| if index.contains('…') { "*" } else { index }.to_owned()));
        rest = after;
    }
    // `x_i'` is `x'_i`.
    let primes =
        if subscripts.is_empty() { "" } else { &rest[..rest.len() - rest.trim_start_matches('\'').len()] };
    Some((Name { base: found[1].clone() + primes, subscripts }, &rest[primes.len()..]))
}

/// What a `_` or a `^` applies to, and what follows that.
fn script(text: &str) -> Option<(&str, &str)> {
    if !text.starts_with('{') {
        return Some(text.split_at(re!(r"^(\d+|[A-Za-z])").find(text)?.end()));
    }
    let mut depth = 0;
    let end = text.find(|letter| {
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        depth == 0
    })?;
    Some((&text[1..end], &text[end + 1..]))
}

/// The sum of `term` over `index`.
fn summed(term: Term, index: &str) -> Term {
    let is_in_row = |name: &&Name| matches!(&name.subscripts[..], [row, own] if own == index && row != index);
    match term {
        Term::Call(Function::Sum | Function::RowSum, inner) => Term::Call(Function::Sum, inner),
        _ if term.names().iter().any(is_in_row) => term.call(Function::RowSum),
        _ => term.call(Function::Sum),
    }
}

struct FormulaParser<'a> {
    rest: &'a str,
    depth: usize,
}

impl<'a> FormulaParser<'a> {
    fn new(text: &'a str) -> Option<Self> {
        (text.len() <= MOST_BYTES).then_some(Self { rest: text, depth: 0 })
    }

    fn eat_any(&mut self, signs: &[char]) -> Option<char> {
        self.rest = self.rest.trim_start();
        let sign = self.rest.chars().next().filter(|sign| signs.contains(sign))?;
        self.rest = &self.rest[sign.len_utf8()..];
        Some(sign)
    }

    fn list(&mut self) -> Option<Vec<Term>> {
        self.list_from(None)
    }

    /// A list, of which the `first` item may have been taken.
    fn list_from(&mut self, first: Option<Term>) -> Option<Vec<Term>> {
        let mut items = vec![first.or_else(|| self.sum())?];
        // The commas beside dots are often left out, and so are those before a bound.
        while self.eat_any(&[',', ';']).is_some() && !self.rest.starts_with(RELATIONS)
            || self.rest.starts_with('…')
            || items.last() == Some(&Term::Dots) && self.rest.starts_with(char::is_alphanumeric)
            || re!(r"^\d+[<≤]").is_match(self.rest)
        {
            items.push(self.sum()?);
        }
        // `|x, y| ≤ c` is about each.
        let each = |item| match item {
            Term::Call(Function::Bars, all) => all.into_iter().map(|one| one.call(Function::Bars)).collect(),
            other => vec![other],
        };
        Some(with_last_subscripts(items.into_iter().flat_map(each).collect()))
    }

    /// `[a, b)` and its like, as the relations of `Term::Dots` to its ends.
    fn interval(&mut self) -> Option<Term> {
        let mut ahead = Self { rest: self.rest, depth: self.depth };
        let (open, low) = (ahead.eat_any(&['[', '('])?, ahead.sum()?);
        ahead.eat_any(&[',', ';', '…'])?;
        let (high, close) = (ahead.sum()?, ahead.eat_any(&[']', ')'])?);
        self.rest = ahead.rest;
        let sign = |bracket| if "[]".contains(bracket) { '≤' } else { '<' };
        Some(low.with(sign(open), Term::Dots).with('∧', Term::Dots.with(sign(close), high)))
    }

    fn sum(&mut self) -> Option<Term> {
        let (mut terms, mut signs) = (vec![self.product()?], Vec::new());
        while let Some(sign) = self.eat_any(&['+', '-']) {
            signs.push(sign);
            terms.push(self.product()?);
        }
        if terms.len() > 1 && terms.contains(&Term::Dots) {
            let [run] = <[Term; 1]>::try_from(collapse_runs(terms)).ok()?;
            return (!signs.contains(&'-')).then(|| summed(run, "*"));
        }
        let first = terms.remove(0);
        Some(signs.into_iter().zip(terms).fold(first, |left, (sign, right)| left.with(sign, right)))
    }

    fn product(&mut self) -> Option<Term> {
        if self.eat_any(&['-']).is_some() {
            return Some(Term::Number(0).with('-', self.nested(Self::product)?));
        }
        let mut left = self.power()?;
        loop {
            let sign = match self.eat_any(&['*', '/', '%']) {
                Some(sign) => sign,
                None if self.rest.starts_with("mod ") => {
                    self.rest = &self.rest["mod ".len()..];
                    '%'
                }
                None if left != Term::Dots
                    && self.rest.starts_with(|next: char| next.is_ascii_alphabetic() || next == '(') =>
                {
                    '*'
                }
                None => return Some(left),
            };
            left = match (left, self.power()?) {
                (Term::Call(Function::Bars, all), _) | (_, Term::Call(Function::Bars, all))
                    if all.len() > 1 =>
                {
                    return None;
                }
                (Term::Decimal(digits, places), Term::Number(factor)) if sign == '*' => {
                    let (product, unit) = (digits.checked_mul(factor)?, 10i128.checked_pow(places)?);
                    if product % unit == 0 {
                        Term::Number(product / unit)
                    } else {
                        Term::Decimal(product, places)
                    }
                }
                (left, right) => left.with(sign, right),
            };
        }
    }

    fn power(&mut self) -> Option<Term> {
        let base = self.nested(Self::atom)?;
        if self.eat_any(&['^']).is_none() {
            return Some(base);
        }
        let exponent = match self.eat_any(&['-']) {
            Some(_) => Term::Number(0).with('-', self.nested(Self::atom)?),
            None => self.nested(Self::atom)?,
        };
        Some(match (&base, &exponent) {
            (Term::Number(10), &Term::Number(places @ -30..0)) => {
                Term::Decimal(1, places.unsigned_abs() as u32)
            }
            _ => base.with('^', exponent),
        })
    }

    fn nested(&mut self, parse: fn(&mut Self) -> Option<Term>) -> Option<Term> {
        self.depth += 1;
        let term = if self.depth > MOST_DEPTH { None } else { parse(self) };
        self.depth -= 1;
        term
    }

    fn bracketed(&mut self) -> Option<Vec<Term>> {
        self.eat_any(&['(', '{'])?;
        let items = self.list()?;
        self.eat_any(&[')', '}']).map(|_| items)
    }

    /// In brackets, a term or one relation.
    fn argument(&mut self) -> Option<Term> {
        self.eat_any(&['(', '{'])?;
        let mut term = self.sum()?;
        if let Some(relation) = self.eat_any(&['<', '≤', '>', '≥', '=', '≠']) {
            term = term.with(relation, self.sum()?);
        }
        self.eat_any(&[')', '}']).map(|_| term)
    }

    fn atom(&mut self) -> Option<Term> {
        match self.eat_any(&['…', '|', '∑']) {
            Some('…') => return Some(Term::Dots),
            Some('|') => {
                let inner = self.list().filter(|_| self.eat_any(&['|']).is_some())?;
                return Some(Term::Call(Function::Bars, inner));
            }
            Some(_) => {
                let index = re!(r"^_\{?(?:[01]≤)?(\w)")
                    .captures(self.rest)
                    .map_or(String::new(), |found| found[1].into());
                while let Some(sign) = self.eat_any(&['_', '^']) {
                    let (limit, rest) = script(self.rest)?;
                    // A sum that starts later is not over the whole list.
                    let is_whole = sign == '^' || re!(r"^(?:[01]≤)?\w(?:=[01]|≤\w)?$").is_match(limit);
                    self.rest = is_whole.then_some(rest)?;
                }
                return Some(summed(self.product()?, &index));
            }
            None => {}
        }
        if self.rest.starts_with(['(', '{']) {
            let function = if self.rest.starts_with('(') { Function::Tuple } else { Function::Set };
            let mut items = self.bracketed()?;
            return if items.len() == 1 { items.pop() } else { Some(Term::Call(function, items)) };
        }
        if let Some(found) = groups(re!(r"^(\d+)(?:\.(\d+))?(?:[eE]\+?(\d+))?"), self.rest) {
            self.rest = &self.rest[found[0].len()..];
            let digits: i128 = format!("{}{}", found[1], found[2]).parse().ok()?;
            let (places, power) = (found[2].len() as u32, found[3].parse().unwrap_or(0u32));
            return Some(match power.checked_sub(places) {
                Some(zeros) => {
                    Term::Number(digits).with('*', Term::Number(10).with('^', Term::Number(zeros.into())))
                }
                None => Term::Decimal(digits, places - power),
            });
        }
        let (name, rest) = name(self.rest)?;
        self.rest = rest;
        match name.base.as_str() {
            "max" if rest.trim_start().starts_with(char::is_alphabetic) => {
                Some(self.power()?.call(Function::Max))
            }
            _ if !rest.trim_start().starts_with(['(', '{']) => Some(Term::Name(name)),
            "min" => Some(Term::Call(Function::Min, self.bracketed()?)),
            "max" => Some(Term::Call(Function::Max, self.bracketed()?)),
            "gcd" => Some(Term::Call(Function::Gcd, self.bracketed()?)),
            "sum" => Some(self.argument()?.call(Function::Sum)),
            "total" => Some(self.argument()?.call(Function::Total)),
            "prime" => Some(self.argument()?.call(Function::Prime)),
            "len" | "abs" => Some(self.argument()?.call(Function::Bars)),
            "lcm" => {
                let [one, other] = <[Term; 2]>::try_from(self.bracketed()?).ok()?;
                let gcd = Term::Call(Function::Gcd, vec![one.clone(), other.clone()]);
                Some(one.with('/', gcd).with('*', other))
            }
            "frac" => Some(self.bracketed()?.pop()?.with('/', self.nested(Self::atom)?)),
            "ceil" => match self.argument()? {
                Term::Apply('/', top, bottom) => Some(top.plus(-1).with('/', *bottom).plus(1)),
                _ => None,
            },
            _ => Some(Term::Name(name)),
        }
    }
}
