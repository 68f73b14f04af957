//! A spec for a statement whose description of the input was not understood: the samples propose layouts, and the
//! names in its formulas are laid over their fields in the order of first mention.

use std::collections::BTreeSet;

use super::claim::{Fact, InputClaim, Understood};
use super::formula::notation::RELATIONS;
use super::formula::term::{Name, Term};
use super::formula::{self, relations};
use super::grammar::{self, Sentence, Token, sentences};
use super::layout::{Layout, LayoutScope, Subscript};
use super::model::Model;
use super::page::block::TextBlock;
use super::page::sections::Sections;
use super::reading::{self, Described, Parts};
use super::settle::{Derived, SampleCheck};
use super::{fitted, observe, shared};
use crate::infer::samples::SampleInput;

const GUESSED: &str = "the layout, and which name is which number, are guessed from the samples";
/// Only so many paragraphs are tried as the start of the description, and so many names are laid over a layout.
const MOST_STARTS: usize = 30;
const MOST_NAMES: usize = 40;
const MOST_BOUNDS: usize = 60;

/// A name where it is first mentioned.
struct FirstMention {
    name: Name,
    /// It is mentioned with an index, here or later.
    is_indexed: bool,
    /// It stands alone again later, as in "`n` lines follow", or ends a run.
    counts: bool,
    /// How many indices it has at most.
    depth: usize,
    /// Which formula it is in.
    formula: usize,
}

pub fn spec(sections: &Sections, parts: &Parts, samples: &[SampleInput]) -> Option<Derived> {
    // With no heading that is known, the description may start at any paragraph of the story.
    let is_headed = !sections.input.is_empty();
    let blocks = if is_headed { &sections.input } else { &sections.story };
    let mut told: Vec<Vec<Sentence>> = blocks.iter().map(paragraph).collect();
    if !is_headed {
        drop_short_words(&mut told, blocks);
    }
    let first_bound = told.iter().position(|it| !limited(it).is_empty()).unwrap_or(told.len());
    let starts = if is_headed { 0..1 } else { first_bound.saturating_sub(MOST_STARTS / 2)..told.len() };
    let closing = [sentences(&sections.constraints), sentences(&sections.remarks)].concat();
    let layouts = fitted::layouts(samples);
    // Some statements give their bounds in the story.
    let mut story = if is_headed { sentences(&sections.story) } else { Vec::new() };
    story.retain(|sentence| !limited(std::slice::from_ref(sentence)).is_empty());
    let limited_names = limited(&[told.concat(), closing.clone(), story.clone()].concat());
    let mut named = Vec::new();
    for start in starts.take(MOST_STARTS) {
        let described = told[start..].concat();
        let mentions = first_mentions(&described, &closing);
        let is_likely = matches!(blocks.get(start), Some(TextBlock::Lines(_))) || start == first_bound;
        for (layout, cost) in &layouts {
            let (mut layout, worth) = with_names(layout, &mentions, &limited_names);
            name_kinds(&mut layout, &described);
            named.push((worth - 2.0 * cost + 3.0 * f64::from(is_likely), layout, start));
        }
    }
    // Of starts that are as good, the last has the least story.
    named.sort_by(|one, other| other.0.total_cmp(&one.0).then(other.2.cmp(&one.2)));
    let inputs: Vec<&str> = samples.iter().map(|sample| sample.input.as_str()).collect();
    named.into_iter().take(3).find_map(|(_, mut layout, start)| {
        let seen = observe::observe(&mut layout, &inputs).ok()?;
        let described = Described::new(layout, &parts.input);
        let (layout, mut claims) = (&described.layout, reading::claims(parts, &described, &seen));
        claims.truncate(2 * MOST_BOUNDS);
        let applies = |claim: &InputClaim| {
            let is_bound = claim.facts.iter().any(|fact| matches!(fact, Fact::Holds(_)));
            is_bound && Model::new(layout, &seen, &[claim]).add(claim)
        };
        let told = told[start.min(first_bound)..].concat();
        let bounds: Vec<InputClaim> =
            bounds(&[&told[..], &story].concat()).into_iter().filter(applies).collect();
        let is_stated = |claim: &InputClaim| claim.reading != Understood::Hint && applies(claim);
        (!bounds.is_empty() || claims.iter().any(is_stated)).then_some(())?;
        if is_headed {
            claims.extend(bounds.into_iter().map(|claim| InputClaim { reading: Understood::Hint, ..claim }));
        } else {
            let unread = told.into_iter().take(MOST_BOUNDS);
            claims.extend(
                unread.map(|it| InputClaim::new(it.shown, Vec::new(), Understood::Partial)).chain(bounds),
            );
        }
        let check = SampleCheck { layout, seen: &seen, samples: &inputs };
        // A sample that breaks a bound shows that a name is on the wrong field.
        let mut derived = shared::settle(&check, &claims, true).filter(|derived| !derived.is_contradicted)?;
        derived.unread.insert(0, GUESSED.into());
        Some(derived)
    })
}

/// A drawn format is taken as a formula on each line.
fn paragraph(block: &TextBlock) -> Vec<Sentence> {
    let formula = |line: &str| Sentence::all(&format!("${}$", line.replace('$', " ")), 0);
    match block {
        TextBlock::Lines(text) => text.lines().take(MOST_NAMES).flat_map(formula).collect(),
        _ => sentences(std::slice::from_ref(block)),
    }
}

/// A short word of a language with no table looks like a name. A name is also between dollars, or in a relation.
fn drop_short_words(told: &mut [Vec<Sentence>], blocks: &[TextBlock]) {
    let marked = blocks.iter().flat_map(|block| block.text().split('$').skip(1).step_by(2));
    let related = told.iter().flatten().flat_map(|sentence| &sentence.tokens).map(Token::text);
    let formulas = marked.chain(related.filter(|text| text.contains(RELATIONS)));
    let names: BTreeSet<String> =
        formulas.flat_map(|text| text.split(|it: char| !it.is_alphabetic())).map(str::to_owned).collect();
    let is_name = |text: &str| !text.chars().all(char::is_alphabetic) || names.contains(text);
    told.iter_mut().flatten().for_each(|sentence| sentence.tokens.retain(|token| is_name(token.text())));
}

/// The relations among `sentences` that order things. Whatever the words around one say, it only narrows the input.
fn bounds(sentences: &[Sentence]) -> Vec<InputClaim> {
    let claim = |token: &Token| match token {
        Token::Formula(text) if text.contains(['≤', '<', '≥', '>', '≠']) => {
            Some(InputClaim::new(grammar::shown(text), relations::facts(text)?, Understood::Whole))
        }
        _ => None,
    };
    sentences.iter().flat_map(|sentence| &sentence.tokens).filter_map(claim).take(MOST_BOUNDS).collect()
}

/// The names that `sentences` hold under a constant above 2, as they do the input's and seldom the story's.
fn limited(sentences: &[Sentence]) -> BTreeSet<String> {
    let tokens = sentences.iter().flat_map(|sentence| &sentence.tokens);
    let mut chains: Vec<formula::Chain> =
        tokens.filter_map(|it| formula::chains(it.text())).flatten().collect();
    chains.retain(|chain| {
        let limit = chain.groups.last().and_then(|group| group[0].number());
        matches!(chain.relations.last(), Some('≤' | '<')) && limit.is_some_and(|limit| limit > 2)
    });
    let terms = chains.iter().flat_map(|chain| chain.groups.iter().flatten());
    terms.flat_map(Term::names).map(|name| name.base.clone()).collect()
}

/// The names of the `described` input, and then those that only the `closing` constraints have.
fn first_mentions(described: &[Sentence], closing: &[Sentence]) -> Vec<FirstMention> {
    let tokens = described.iter().flat_map(|sentence| &sentence.tokens).map(|token| (token, true));
    let tokens =
        tokens.chain(closing.iter().flat_map(|sentence| &sentence.tokens).map(|token| (token, false)));
    let mut mentions: Vec<FirstMention> = Vec::new();
    for (formula, (token, is_described)) in tokens.enumerate() {
        let listed = match token {
            Token::Formula(text) if is_described => grammar::names(text),
            Token::Text(text) if is_described && text.contains(' ') => grammar::names(text),
            Token::Formula(_) => None,
            _ => continue,
        };
        let (chains, is_listed) = (formula::chains(token.text()), listed.is_some());
        let is_count = is_described && chains.is_none() && listed.as_ref().is_none_or(|it| it.len() == 1);
        // What a relation is about stands between its ends, or else first.
        let subjects = |mut chain: formula::Chain| match chain.groups.len() {
            2 => chain.groups.into_iter().find(|group| !group[0].names().is_empty()).unwrap_or_default(),
            count => chain.groups.drain(1..count - 1).flatten().collect(),
        };
        let terms = listed.or_else(|| Some(chains?.into_iter().flat_map(subjects).collect()));
        let terms =
            terms.or_else(|| formula::list(token.text()).filter(|_| is_described)).unwrap_or_default();
        for name in terms.iter().flat_map(Term::names) {
            let is_index = |text: &String| !text.bytes().all(|byte| byte.is_ascii_digit());
            let is_indexed = terms.contains(&Term::Dots) || name.subscripts.iter().any(is_index);
            let is_own_index = ["i", "j"].contains(&name.base.as_str()) && (terms.len() == 1 || !is_listed);
            let mut is_new = mentions.len() < MOST_NAMES && !is_own_index;
            for known in &mut mentions {
                known.counts |= name.subscripts.contains(&known.name.base) || is_count && known.name == *name;
                if known.name.base == name.base && (is_indexed || known.is_indexed || known.name == *name) {
                    known.is_indexed |= is_indexed;
                    known.depth = known.depth.max(name.subscripts.len());
                    is_new = false;
                }
            }
            mentions.extend(is_new.then(|| FirstMention {
                name: name.clone(),
                is_indexed,
                counts: false,
                depth: name.subscripts.len(),
                formula,
            }));
        }
    }
    mentions
}

/// `layout` with `mentions` laid over its fields in order, and how well they fit. Either may be passed over.
fn with_names(layout: &Layout, mentions: &[FirstMention], limited: &BTreeSet<String>) -> (Layout, f64) {
    let fields: Vec<usize> =
        (0..layout.fields.len()).filter(|&field| layout.kind_of(field).is_none()).collect();
    let counts = |field: usize| {
        let mut ends = (0..layout.scopes.len()).filter_map(|scope| layout.count(scope));
        ends.any(|count| count.fields().contains(&field))
            || layout.scopes.contains(&LayoutScope::Cases(field))
    };
    let fit = |field: usize, mention: &FirstMention| match (layout.run_of(field), mention.is_indexed) {
        // The index may be that of the test.
        (None, true) if !layout.fields[field].path.is_empty() && !counts(field) => 0.5,
        (None, true) => f64::NEG_INFINITY,
        (Some(_), true) if mention.depth > layout.loops(field).len() => 0.5,
        _ if counts(field) && mention.counts => 4.0,
        (None, false) if counts(field) => 2.5,
        (None, false) | (Some(_), true) => 3.0,
        (Some(_), false) if mention.counts || layout.list_of(field).is_some() => 1.0,
        (Some(_), false) => 2.0,
    };
    // The best pairs for the first so many fields and mentions.
    let mut best = vec![vec![(0.0, Vec::<(usize, usize)>::new()); mentions.len() + 1]; fields.len() + 1];
    for (at, &field) in fields.iter().enumerate() {
        for (index, mention) in mentions.iter().enumerate() {
            let (worth, pairs) = &best[at][index];
            let skipped = index - pairs.last().map_or(0, |last| last.1 + 1);
            // The names of one formula are on one line.
            let is_beside = pairs.last().is_some_and(|&(before, last)| {
                mentions[last].formula == mention.formula && before + 1 == field && last + 1 == index
            });
            let worth = worth + fit(field, mention) + 2.0 * f64::from(limited.contains(&mention.name.base))
                - 0.6 * skipped as f64
                + 0.5 * f64::from(is_beside);
            let paired = (worth, [&pairs[..], &[(field, index)]].concat());
            let ways = [paired, best[at + 1][index].clone(), best[at][index + 1].clone()];
            best[at + 1][index + 1] = ways.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        }
    }
    let (worth, pairs) = &best[fields.len()][mentions.len()];
    let mut layout = layout.clone();
    for &(field, index) in pairs {
        let (field, FirstMention { name, is_indexed, .. }) = (&mut layout.fields[field], &mentions[index]);
        field.base.clone_from(&name.base);
        if !is_indexed && !name.subscripts.is_empty() {
            field.subscripts = name.subscripts.iter().cloned().map(Subscript::Fixed).collect();
        }
    }
    (layout, *worth)
}

/// Each kind of query takes the names of a form such as `1 l r` that has its word and its length.
fn name_kinds(layout: &mut Layout, described: &[Sentence]) {
    let tokens = described.iter().flat_map(|sentence| &sentence.tokens);
    for (word, names) in tokens.filter_map(|token| grammar::form(token.text())) {
        let own: Vec<usize> =
            (0..layout.fields.len()).filter(|&it| layout.kind_of(it) == Some(word)).collect();
        if own.len() == names.len() + 1 {
            for (&field, name) in own[1..].iter().zip(names.iter().flat_map(Term::names)) {
                layout.fields[field].base.clone_from(&name.base);
            }
        }
    }
}
