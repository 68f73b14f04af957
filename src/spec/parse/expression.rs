//! Parses items, calls and expressions.

use super::functions::{self, Argument, Makes, Signature, VARIADIC};
use super::lex::SpecToken;
use super::parser::Parser;
use crate::diagnostic::nearest;
use crate::spec::error::{Parsed, SpecError};
use crate::spec::expr::{Operator, Precedence, SIGNS};
use crate::spec::tree::{Construct, SyntaxNode};

type Parse<'a> = fn(&mut Parser<'a>) -> Parsed<SyntaxNode>;

impl<'a> Parser<'a> {
    /// What `take` makes of the next tokens, with their span.
    fn spanned(&mut self, take: impl FnOnce(&mut Self) -> Parsed<Construct>) -> Parsed<SyntaxNode> {
        let start = self.span().start;
        Ok(SyntaxNode { construct: take(self)?, span: self.since(start) })
    }

    /// One or more, with commas between them.
    pub fn several(&mut self, each: Parse<'a>) -> Parsed<Vec<SyntaxNode>> {
        let mut all = vec![each(self)?];
        while self.eat(",") {
            all.push(each(self)?);
        }
        Ok(all)
    }

    /// Takes `name:` if it is next, and then `rest`.
    pub fn named(&mut self, rest: Parse<'a>) -> Parsed<SyntaxNode> {
        if !matches!((self.peek(0), self.peek(1)), (SpecToken::Word(_), SpecToken::Sign(":"))) {
            return rest(self);
        }
        self.spanned(|parser| {
            let name = parser.word("a name")?;
            parser.advance();
            Ok(Construct::Named(name, rest(parser)?.into()))
        })
    }

    pub fn item(&mut self) -> Parsed<SyntaxNode> {
        self.named(|parser| match parser.function() {
            Some(function @ Signature(_, Makes::Item, ..)) => parser.call(function),
            _ if matches!(parser.peek(0), SpecToken::Text(_)) => parser.text(),
            _ => parser.ends(),
        })
    }

    pub fn text(&mut self) -> Parsed<SyntaxNode> {
        let SpecToken::Text(text) = self.peek(0).clone() else {
            return Err(self.expected("text in double quotes"));
        };
        self.token(Construct::Text(text))
    }

    pub fn name(&mut self, wanted: &str) -> Parsed<SyntaxNode> {
        self.spanned(|parser| Ok(Construct::Name(parser.word(wanted)?.text)))
    }

    /// Takes one token, which is `construct`.
    fn token(&mut self, construct: Construct) -> Parsed<SyntaxNode> {
        let span = self.span();
        self.advance();
        Ok(SyntaxNode { construct, span })
    }

    /// `A..B`, or `A` alone.
    pub fn ends(&mut self) -> Parsed<SyntaxNode> {
        let low = self.number()?;
        if !self.eat("..") {
            return Ok(low);
        }
        let ends = [low, self.number()?];
        Ok(SyntaxNode { span: self.since(ends[0].span.start), construct: Construct::Range(ends.into()) })
    }

    /// Takes `i in A..B` if it is next, and `otherwise` if not.
    pub fn loop_head(&mut self, otherwise: Parse<'a>) -> Parsed<SyntaxNode> {
        if *self.peek(1) != SpecToken::Word("in") {
            return otherwise(self);
        }
        self.spanned(|parser| {
            let index = parser.word("a name for the index")?;
            parser.advance();
            Ok(Construct::Indexed(index, parser.ends()?.into()))
        })
    }

    /// The function that is called next, if one is.
    pub fn function(&self) -> Option<&'static Signature> {
        let (SpecToken::Word(name), SpecToken::Sign("(")) = (self.peek(0), self.peek(1)) else { return None };
        functions::find(name)
    }

    pub fn call(
        &mut self,
        &Signature(name, _, arguments, options): &'static Signature,
    ) -> Parsed<SyntaxNode> {
        let inside = |parser: &mut Self| {
            let mut all = vec![parser.argument(arguments[0])?];
            for &argument in &arguments[1..] {
                parser.expect(",")?;
                all.push(parser.argument(argument)?);
            }
            while VARIADIC.contains(&name) && parser.eat(",") {
                all.push(parser.argument(arguments[0])?);
            }
            while !options.is_empty() && (parser.eat(",") || matches!(parser.peek(0), SpecToken::Word(_))) {
                all.push(parser.spanned(|parser| parser.option(options))?);
            }
            Ok(Construct::Call(name, all))
        };
        self.spanned(|parser| {
            parser.advance();
            parser.enclosed(inside, ")")
        })
    }

    /// Takes an opening bracket, what is `inside`, and `close`.
    fn enclosed<T>(&mut self, inside: impl FnOnce(&mut Self) -> Parsed<T>, close: &str) -> Parsed<T> {
        self.advance();
        let inner = self.nested(inside)?;
        self.expect(close).map(|()| inner)
    }

    fn argument(&mut self, argument: Argument) -> Parsed<SyntaxNode> {
        match argument {
            Argument::Condition => self.condition(),
            Argument::Number => self.number(),
            Argument::Range => match self.ends()? {
                range @ SyntaxNode { construct: Construct::Range(_), .. } => Ok(range),
                _ => Err(self.expected("`..`")),
            },
            Argument::Ends => self.ends(),
            Argument::LoopHead => self.loop_head(Self::ends),
            Argument::Item => self.item(),
            Argument::Text => self.text(),
            Argument::Name(wanted) => self.name(wanted),
        }
    }

    fn option(&mut self, allowed: &[&'static str]) -> Parsed<Construct> {
        let choices = allowed.iter().map(|word| format!("`{word}`")).collect::<Vec<_>>().join(", ");
        let word = self.word(&format!("an option ({choices})"))?;
        let Some(&option) = allowed.iter().find(|option| **option == word.text) else {
            let help = match nearest(&word.text, allowed.iter().copied()) {
                Some(near) => format!("did you mean `{near}`?"),
                None => format!("the options here are {choices}"),
            };
            return Err(SpecError::new(word.span, format!("unknown option `{}`", word.text)).help(help));
        };
        let value = match option {
            "from" if matches!(self.peek(0), SpecToken::Number { digits: 0 | 1, places: 0 }) => {
                self.atom()?
            }
            "from" => return Err(self.expected("0 or 1")),
            "degree" | "least" => self.number()?,
            "once" => self.text()?,
            "each" => self.ends()?,
            _ => return Ok(Construct::Option(option, None)),
        };
        Ok(Construct::Option(option, Some(value.into())))
    }

    pub fn condition(&mut self) -> Parsed<SyntaxNode> {
        self.chain(Precedence::Or, |parser| parser.chain(Precedence::And, Self::negation))
    }

    fn negation(&mut self) -> Parsed<SyntaxNode> {
        if !self.is_at(0, "not") {
            return self.chain(Precedence::Comparison, Self::number);
        }
        self.spanned(|parser| {
            parser.advance();
            Ok(Construct::Not(parser.nested(Self::negation)?.into()))
        })
    }

    pub fn number(&mut self) -> Parsed<SyntaxNode> {
        self.chain(Precedence::Sum, |parser| parser.chain(Precedence::Product, Self::signed))
    }

    /// A power takes all that is to its right, and a sign before it applies to the whole.
    fn signed(&mut self) -> Parsed<SyntaxNode> {
        let start = self.span().start;
        let construct = match self.operator(Precedence::Sum) {
            Some(sign) => Construct::Signed(sign, self.nested(Self::signed)?.into()),
            None => {
                let base = self.atom()?;
                let Some(power) = self.operator(Precedence::Power) else { return Ok(base) };
                Construct::Chain(base.into(), vec![(power, self.nested(Self::signed)?)])
            }
        };
        Ok(SyntaxNode { construct, span: self.since(start) })
    }

    fn operator(&mut self, precedence: Precedence) -> Option<Operator> {
        SIGNS.iter().find(|(_, sign, own)| *own == precedence && self.eat(sign)).map(|found| found.0)
    }

    /// Operands with operators between them.
    fn chain(&mut self, precedence: Precedence, operand: Parse<'a>) -> Parsed<SyntaxNode> {
        let (first, mut links) = (operand(self)?, Vec::new());
        while let Some(operator) = self.operator(precedence) {
            links.push((operator, operand(self)?));
        }
        if links.is_empty() {
            return Ok(first);
        }
        Ok(SyntaxNode {
            span: self.since(first.span.start),
            construct: Construct::Chain(first.into(), links),
        })
    }

    fn atom(&mut self) -> Parsed<SyntaxNode> {
        match (self.peek(0), self.peek(1)) {
            (&SpecToken::Number { digits, places }, _) => self.token(Construct::number(digits, places)),
            (SpecToken::Text(text), _) if text.chars().count() == 1 => self.text(),
            (SpecToken::Sign("("), _) => {
                self.spanned(|parser| Ok(Construct::Brackets(parser.enclosed(Self::condition, ")")?.into())))
            }
            (&SpecToken::Word(name), SpecToken::Sign("(")) => {
                let mistake = |message| SpecError::new(self.span(), message);
                match self.function() {
                    Some(function @ Signature(_, Makes::Number, ..)) => self.call(function),
                    Some(Signature(_, Makes::Item, ..)) => {
                        Err(mistake(format!("expected a number, found `{name}`")))
                    }
                    Some(_) => Err(mistake(format!("`{name}` makes whole lines"))
                        .help("put it on a line of its own, without a name")),
                    None => Err(mistake(format!("unknown function `{name}`")).help(functions::suggest(name))),
                }
            }
            (SpecToken::Word(_), SpecToken::Sign("[")) => self.spanned(|parser| {
                Ok(Construct::Element(parser.word("a name")?, parser.enclosed(Self::condition, "]")?.into()))
            }),
            _ => self.name("a number or a name"),
        }
    }
}
