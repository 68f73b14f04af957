//! From a spec's text to its tree, by recursive descent.

mod clause;
mod functions;
mod lex;
mod parser;
mod syntax;

use self::lex::Token;
use self::parser::Parser;
use super::mistake::{Mistake, Parsed};
use super::tree::Body;

pub fn parse(source: &str) -> Parsed<Body> {
    let mut parser = Parser { source, tokens: lex::tokens(source)?, next: 0, depth: 0 };
    let clauses = parser.clauses()?;
    if *parser.peek(0) != Token::End {
        return Err(Mistake::new(parser.span(), "this brace closes nothing"));
    }
    Ok(Body { clauses, is_inline: false, span: 0..0 })
}
