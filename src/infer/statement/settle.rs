//! From a layout and claims to a spec that reads every sample, and the list of what it leaves out.

use std::collections::HashSet;

use super::claim::{Fact, InputClaim, Property, Understood};
use super::formula::term::{Function, Term};
use super::layout::Layout;
use super::model::Model;
use super::model::bounds;
use super::model::figures;
use super::model::piecewise;
use super::observe::FieldTokens;
use super::write;
use crate::spec::{self, Spec};

/// How many steps the search for an input that meets a rule may take. A hint is worth a tenth of that.
const MOST_WASTE: usize = 40_000;
/// After so many rules that it failed to meet, the rest are left unread without a search.
const MOST_UNMET: usize = 6;
/// Each fact may be tried with all before it, and one formula of lists can hold thousands.
const MOST_FACTS: usize = 600;

#[derive(Debug, Clone)]
pub struct Derived {
    pub spec: Spec,
    /// The constraints that the spec may not honour, and the bounds that it had to take from the samples.
    pub unread: Vec<String>,
    /// How many samples it was checked against.
    pub samples: usize,
    /// Some sample breaks a constraint that was read whole.
    pub is_contradicted: bool,
}

pub struct SampleCheck<'a> {
    pub layout: &'a Layout,
    pub seen: &'a [FieldTokens],
    pub samples: &'a [&'a str],
}

/// The claims that a spec can have together, taken in order.
#[derive(Default)]
struct Selection {
    kept: Vec<InputClaim>,
    left_out: Vec<InputClaim>,
    /// The spec of those that are kept.
    derived: Option<Derived>,
}

type MakeSpec<'a> = &'a dyn Fn(&[&InputClaim]) -> Option<Derived>;

impl Selection {
    fn try_adding(&mut self, claims: &[&InputClaim], attempt: MakeSpec) -> bool {
        let all: Vec<&InputClaim> = self.kept.iter().chain(claims.iter().copied()).collect();
        let Some(derived) = attempt(&all) else { return false };
        self.kept.extend(claims.iter().copied().cloned());
        self.derived = Some(derived);
        true
    }

    /// Halves `claims` until it finds those that fail, so that few attempts are made.
    fn extend(&mut self, claims: &[&InputClaim], attempt: MakeSpec) {
        match claims {
            _ if self.try_adding(claims, attempt) => {}
            [] => {}
            [claim] if claim.facts.is_empty() => self.kept.push((*claim).clone()),
            [claim] if claim.weakened().is_some_and(|form| self.try_adding(&[&form], attempt)) => {}
            [claim] => {
                self.left_out.push((*claim).clone());
                // The other facts of its sentence still narrow the input.
                for fact in
                    claim.facts.iter().filter(|_| claim.facts.len() > 1 && claim.reading != Understood::Hint)
                {
                    let part = InputClaim {
                        facts: vec![fact.clone()],
                        reading: Understood::Hint,
                        ..(*claim).clone()
                    };
                    self.try_adding(&[&part], attempt);
                }
            }
            _ => claims.chunks(claims.len().div_ceil(2)).for_each(|half| self.extend(half, attempt)),
        }
    }
}

/// Whether `fact` only gives a range or an alphabet.
fn is_range(fact: &Fact) -> bool {
    let is_end =
        |term: &Term| matches!(term, Term::Name(_) | Term::Number(_) | Term::Call(Function::Bars, _));
    match fact {
        Fact::Holds(Term::Apply('<' | '≤', low, high)) => is_end(low) && is_end(high),
        other => matches!(other, Fact::Word(_) | Fact::Letters(..) | Fact::Choice(..)),
    }
}

impl SampleCheck<'_> {
    /// The spec of as many of `claims` as the samples agree with, if there is one.
    pub fn settle(&self, claims: &[InputClaim]) -> Option<Derived> {
        if claims.iter().map(|claim| claim.facts.len()).sum::<usize>() > MOST_FACTS {
            return None;
        }
        let mut ordered: Vec<&InputClaim> = claims.iter().collect();
        // A shape takes effect only once the bounds of its fields are known.
        ordered.sort_by_key(|claim| {
            (claim.reading, claim.facts.iter().any(|fact| matches!(fact, Fact::Shape(_))))
        });
        let mut fitting = Selection::default();
        fitting.extend(&ordered, &|claims| self.attempt(claims));
        let is_contradicted = fitting.left_out.iter().any(|claim| claim.reading == Understood::Whole);
        let mut generating = Selection::default();
        let kept: Vec<&InputClaim> = fitting.kept.iter().collect();
        // Ranges come first, since a rule is met the more easily the wider they are.
        let (ranges, rules): (Vec<_>, Vec<_>) =
            kept.iter().partition(|claim| claim.facts.iter().all(is_range));
        let derived = self.generating(&kept).or_else(|| {
            generating.extend(&ranges, &|claims| self.generating(claims));
            // Here it is a failure that takes long, so halving would not help.
            for rule in rules {
                if generating.left_out.len() < MOST_UNMET || rule.facts.is_empty() {
                    generating.extend(&[rule], &|claims| self.generating(claims));
                } else {
                    let reading = rule.reading.max(Understood::Partial);
                    generating.left_out.push(InputClaim { reading, ..rule.clone() });
                }
            }
            generating.derived.take()
        });
        let mut derived = Derived { is_contradicted, ..derived? };
        let broken = fitting.left_out.iter().map(|claim| (claim, "as it was read, a sample breaks it"));
        let left_out =
            broken.chain(generating.left_out.iter().map(|claim| (claim, "almost no random input meets it")));
        if self.samples.is_empty() {
            derived.unread.push("there is no sample to check the input format against".into());
        }
        let left_out = left_out.filter(|(claim, _)| claim.reading != Understood::Hint);
        derived.unread.splice(
            ..0,
            left_out.map(|(claim, why)| match claim.reading {
                Understood::Whole => format!("{} ({why})", claim.shown),
                _ => claim.shown.clone(),
            }),
        );
        let mut listed = HashSet::new();
        derived.unread.retain(|line| listed.insert(line.clone()));
        Some(derived)
    }

    fn generating(&self, claims: &[&InputClaim]) -> Option<Derived> {
        let derived = self.attempt(claims)?;
        let is_hint = claims.last().is_some_and(|claim| claim.reading == Understood::Hint);
        derived.spec.generates(if is_hint { MOST_WASTE / 10 } else { MOST_WASTE }).then_some(derived)
    }

    /// The spec of exactly these claims, if it reads the samples.
    fn attempt(&self, claims: &[&InputClaim]) -> Option<Derived> {
        let mut model = Model::new(self.layout, self.seen, claims);
        let added: Vec<bool> = claims.iter().map(|claim| model.add(claim)).collect();
        model.settle_choices();
        bounds::pass_all_back(&mut model);
        piecewise::add_bounds(&mut model);
        figures::bound_vertices(&mut model);
        let missing = bounds::complete(&mut model);
        let figures = figures::find(&model);
        let is_honoured = |fact: &Fact| match fact {
            Fact::Shape(shape) => figures.shapes.contains(shape),
            Fact::NoThreeInLine(_) if model.is_convex_polygon() => figures.shapes.contains(&Property::Convex),
            Fact::Once(letter) => {
                figures.once.contains(*letter) || model.columns.iter().all(|it| !it.once.contains(*letter))
            }
            _ => true,
        };
        let is_read = |claim: &InputClaim, added: bool| match claim.reading {
            Understood::Whole => added && claim.facts.iter().all(is_honoured),
            Understood::Partial => false,
            Understood::Hint => true,
        };
        let unread = claims.iter().zip(added).filter(|(claim, added)| !is_read(claim, *added));
        let unread = unread.map(|(claim, _)| claim.shown.clone()).chain(missing).collect();
        let spec = Spec::build("the statement's spec", write::tree(&model, &figures)).ok()?;
        let reads = |sample: &&str| {
            let input = spec::tidy(sample.as_bytes());
            // A sample may end with empty lists.
            (0..3).any(|blanks| spec.validate("", &[&input[..], &b"\n".repeat(blanks)].concat()).is_ok())
        };
        let fits = self.samples.iter().all(reads);
        fits.then_some(Derived { spec, unread, samples: self.samples.len(), is_contradicted: false })
    }
}
