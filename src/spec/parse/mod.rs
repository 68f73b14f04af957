//! From a spec's text to its syntax, by recursive descent.

mod expression;
mod history;
mod item;
mod lex;
mod mistake;
mod names;
mod parser;
mod statement;
mod totals;

use self::lex::Token;
use self::mistake::{Mistake, Parsed};
use self::names::Names;
use self::parser::Parser;
use super::model::Spec;
use super::packing::Packing;
use crate::diagnostic::Result;
use crate::shrink::{ChoiceKind, Site};

pub fn parse(name: &str, source: &str) -> Result<Spec> {
    whole(name, source).map_err(|mistake| mistake.diagnostic.at(name, source, mistake.span, ""))
}

fn whole(name: &str, source: &str) -> Parsed<Spec> {
    let mut parser = Parser { source, tokens: lex::tokens(source)?, ..Parser::default() };
    let scope = parser.names.open(false);
    let body = parser.statements(scope, false)?;
    if *parser.peek(0) != Token::End {
        return Err(Mistake::new(parser.span(), "this brace closes nothing"));
    }
    if body.statements.is_empty() {
        return Err(
            Mistake::new(0..0, "the spec is empty").help("describe a line of input, like `n: 1..100`")
        );
    }
    parser.names.link_counts();
    let Names { sites, scope_sums, .. } = parser.names;
    let packing = Packing::of(&body, &scope_sums[scope].resets, &parser.read);
    let sums =
        scope_sums.iter().flat_map(|scope_sums| scope_sums.resets.clone()).chain(parser.state).collect();
    let is_lead = |&site: &Site| {
        let info = &sites[site as usize];
        info.kind == Some(ChoiceKind::Count)
            && info.name.is_some()
            && packing.as_ref().is_none_or(|packing| packing.count != site)
    };
    let lead = (0..sites.len() as Site).find(is_lead);
    Ok(Spec {
        name: name.into(),
        mentions: Default::default(),
        source: source.into(),
        body,
        sites,
        scope_sums,
        sums,
        lead,
        ambiguous: parser.ambiguous,
        packing,
    })
}
