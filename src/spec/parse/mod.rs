//! From a spec's text to its tree, by recursive descent.

mod clause;
mod expression;
mod functions;
mod lex;
mod parser;

use self::lex::SpecToken;
use self::parser::Parser;
use super::error::{Parsed, SpecError};
use super::tree::Body;

pub fn parse(source: &str) -> Parsed<Body> {
    let mut parser = Parser { source, tokens: lex::tokens(source)?, next: 0, depth: 0 };
    let clauses = parser.clauses()?;
    if *parser.peek(0) != SpecToken::End {
        return Err(SpecError::new(parser.span(), "this brace closes nothing"));
    }
    Ok(Body { clauses, is_inline: false, span: 0..0 })
}
