//! From a layout and claims to a spec that reads every sample, and the list of what it leaves out.

use std::collections::HashSet;

use super::claim::{Fact, InputClaim, Property, Understood};
use super::layout::Layout;
use super::model::Model;
use super::model::bounds;
use super::model::figures;
use super::model::piecewise;
use super::observe::FieldTokens;
use super::write;
use crate::rng::Rng;
use crate::spec::{self, Spec};

/// A spec must generate inputs with counts up to each of these before it is offered.
const TRIAL_COUNTS: [usize; 3] = [2, 5, 12];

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

impl SampleCheck<'_> {
    /// The spec of as many of `claims` as the samples agree with, if there is one.
    pub fn settle(&self, claims: &[InputClaim]) -> Option<Derived> {
        let narrowed: Vec<Option<InputClaim>> = claims.iter().map(InputClaim::for_its_indices).collect();
        let mut ordered: Vec<(&InputClaim, &Option<InputClaim>)> = claims.iter().zip(&narrowed).collect();
        // A shape takes effect only once the bounds of its fields are known.
        ordered.sort_by_key(|(claim, _)| {
            (claim.reading, claim.facts.iter().any(|fact| matches!(fact, Fact::Shape(_))))
        });
        let mut kept: Vec<&InputClaim> = ordered.iter().map(|claim| claim.0).collect();
        let mut left_out = Vec::new();
        if self.attempt(&kept).is_none() {
            kept.clear();
            for (claim, narrowed) in ordered {
                let fits = |form: &&InputClaim| {
                    form.facts.is_empty() || self.attempt(&[&kept[..], &[*form]].concat()).is_some()
                };
                match [claim].into_iter().chain(narrowed).find(fits) {
                    Some(form) => kept.push(form),
                    None => left_out.push((claim, "as it was read, a sample breaks it")),
                }
            }
        }
        let is_contradicted = left_out.iter().any(|(claim, _)| claim.reading == Understood::Whole);
        let mut derived = self.generating(&kept);
        for index in (0..kept.len()).rev().filter(|&index| !kept[index].facts.is_empty()) {
            if derived.is_none() {
                derived = self.generating(&[&kept[..index], &kept[index + 1..]].concat());
                left_out.extend(derived.as_ref().map(|_| (kept[index], "almost no random input meets it")));
            }
        }
        let mut derived = Derived { is_contradicted, ..derived? };
        if self.samples.is_empty() {
            derived.unread.push("there is no sample to check the input format against".into());
        }
        let left_out = left_out.into_iter().filter(|(claim, _)| claim.reading != Understood::Hint);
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
        let generates = |count: usize| derived.spec.fresh(&mut Rng::new(0, count as u64), count).is_some();
        TRIAL_COUNTS.into_iter().all(generates).then_some(derived)
    }

    /// The spec of exactly these claims, if it reads the samples.
    fn attempt(&self, claims: &[&InputClaim]) -> Option<Derived> {
        let mut model = Model::new(self.layout, self.seen, claims);
        let added: Vec<bool> = claims.iter().map(|claim| model.add(claim)).collect();
        bounds::pass_all_back(&mut model);
        piecewise::add_bounds(&mut model);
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
