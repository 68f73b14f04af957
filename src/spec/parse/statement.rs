//! Parses blocks and the statements in them.

use super::history;
use super::lex::Token;
use super::mistake::{Mistake, Parsed};
use super::names::Meaning;
use super::parser::Parser;
use crate::diagnostic::nearest;
use crate::shrink::{ChoiceKind, Site};
use crate::spec::expr::{Expr, Operator};
use crate::spec::model::MOST_STEPS;
use crate::spec::syntax::{Block, Cases, End, Graph, GraphForm, Grid, Polygon, PolygonForm, Statement};

const KEYWORDS: [&str; 4] = ["repeat", "cases", "either", "require"];

impl Parser<'_> {
    /// Takes statements up to a closing brace or the end, and closes `scope`.
    pub fn statements(&mut self, scope: usize, is_repeat: bool) -> Parsed<Block> {
        let (mut statements, first_site) = (Vec::new(), self.names.first_site(scope));
        loop {
            self.skip_newlines();
            if matches!(self.peek(0), Token::End | Token::Sign("}")) {
                self.names.close(scope);
                return Ok(Block { scope, first_site, statements });
            }
            self.is_in_repeat = is_repeat;
            statements.push(self.statement()?);
            match self.peek(0) {
                Token::Newline | Token::End | Token::Sign("}") => {}
                Token::Sign("<" | "<=") => {
                    return Err(self.expected("`..`").help("write 1 <= n <= 100 as `n: 1..100`"));
                }
                _ if matches!(statements.last(), Some(Statement::Line(..))) => {
                    return Err(self.expected("`,` or the end of the line"));
                }
                _ => return Err(self.expected("the end of the line")),
            }
        }
    }

    fn braced<T>(&mut self, inside: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.eat_after_newlines("{", false);
        let open = self.span();
        self.expect("{")?;
        self.skip_newlines();
        if self.eat("}") {
            return Err(Mistake::new(self.since(open.start), "this block is empty"));
        }
        let value = self.nested(inside)?;
        self.skip_newlines();
        if *self.peek(0) == Token::End {
            return Err(Mistake::new(open, "this block is never closed").help("add a `}`"));
        }
        self.expect("}")?;
        Ok(value)
    }

    fn block(&mut self, scope: usize) -> Parsed<Block> {
        self.braced(|parser| parser.statements(scope, false))
    }

    fn statement(&mut self) -> Parsed<Statement> {
        let span = self.span();
        let rest: fn(&mut Self, usize) -> Parsed<Statement> = match (self.peek(0), self.peek(1)) {
            (_, Token::Sign(":")) => return self.line(),
            (Token::Word("repeat"), _) => Self::repeat,
            (Token::Word("cases"), _) => Self::cases,
            (Token::Word("either"), _) => Self::either,
            (Token::Word("require"), _) => Self::require,
            (Token::Word("grid"), Token::Sign("(")) => Self::grid,
            (Token::Word("polygon"), Token::Sign("(")) => Self::polygon,
            (Token::Word(word), Token::Word(_) | Token::Number { .. })
                if history::KEYWORDS.contains(word) =>
            {
                return self.effect();
            }
            (Token::Word("tree"), Token::Sign("(")) => |parser, start| parser.graph(start, true),
            (Token::Word("graph"), Token::Sign("(")) => |parser, start| parser.graph(start, false),
            (Token::Word(word), Token::Word(_) | Token::Number { .. } | Token::Sign("{")) => {
                let help = match nearest(word, KEYWORDS) {
                    Some(near) => format!("did you mean `{near}`?"),
                    None => format!("name an item as in `{word}: 1..100`, and put commas between items"),
                };
                return Err(Mistake::new(span, format!("unknown statement `{word}`")).help(help));
            }
            _ => return self.line(),
        };
        self.advance();
        rest(self, span.start)
    }

    fn line(&mut self) -> Parsed<Statement> {
        let start = self.span().start;
        let items = self.items(self.is_in_repeat)?;
        Ok(Statement::Line(self.names.site(self.since(start), None), items))
    }

    fn repeat(&mut self, _start: usize) -> Parsed<Statement> {
        let (length, scope) = self.loop_head(Self::fixed_length)?;
        if *self.peek(0) == Token::Sign("..") {
            return Err(self.expected("`{`").help("for an index, write `repeat i in 1..n`"));
        }
        let distinct = self.eat("distinct");
        Ok(Statement::Repeat {
            length,
            distinct,
            body: self.braced(|parser| parser.statements(scope, true))?,
        })
    }

    fn cases(&mut self, start: usize) -> Parsed<Statement> {
        let (count, end) = if self.eat("until") {
            let end = match self.peek(0) {
                Token::Text(_) => End::Line(self.text()?),
                _ => self
                    .eat("eof")
                    .then_some(End::Eof)
                    .ok_or_else(|| self.expected("`eof` or a quoted line"))?,
            };
            let (low, high) = (Expr::Constant(1), Expr::Constant(MOST_STEPS as i128));
            (self.bounded(low, high, Some(ChoiceKind::Count), self.since(start))?, end)
        } else {
            let label = self.label()?;
            let count = self.range(Some(ChoiceKind::Count))?;
            self.names.counts_with(&count.low);
            if let Some((word, span)) = label {
                self.names.define(word, span, Meaning::Integer(count.site))?;
            }
            (count, End::Counted)
        };
        let scope = self.names.open(false);
        Ok(Statement::Cases(Cases { count, end, body: self.block(scope)? }))
    }

    fn either(&mut self, start: usize) -> Parsed<Statement> {
        let site = self.names.site(self.since(start), Some(ChoiceKind::Pick));
        let mut branches = Vec::new();
        while branches.is_empty() || self.eat_after_newlines("or", true) {
            let scope = self.names.open(true);
            branches.push(self.block(scope)?);
        }
        if branches.len() < 2 {
            return Err(self.expected("`or`").help("`either` takes two or more blocks"));
        }
        let mut openers: Vec<_> = branches.iter().filter_map(Block::opening_word).collect();
        openers.sort_unstable();
        openers.dedup();
        self.ambiguous |= openers.len() < branches.len();
        Ok(Statement::Either(site, branches))
    }

    fn require(&mut self, start: usize) -> Parsed<Statement> {
        let condition = self.condition()?;
        if condition.constant() == Some(0) {
            return Err(Mistake::new(self.since(start), "this never holds"));
        }
        self.names.note_totals(&condition);
        Ok(Statement::Require(self.names.site(self.since(start), None), condition))
    }

    fn grid(&mut self, start: usize) -> Parsed<Statement> {
        self.expect("(")?;
        let rows = self.fixed_length()?;
        self.expect(",")?;
        let columns = self.fixed_length()?;
        self.expect(",")?;
        let mut alphabet = self.alphabet()?;
        let once = self.options(&["once"])?.once;
        self.expect(")")?;
        let marks: std::collections::HashSet<_> = once.iter().collect();
        alphabet.retain(|letter| !marks.contains(letter));
        let plain = alphabet.len();
        if plain == 0 {
            return Err(Mistake::new(self.since(start), "`once` leaves no character for the other cells"));
        }
        alphabet.extend(once);
        let site = self.names.site(self.since(start), Some(ChoiceKind::Pick));
        Ok(Statement::Grid(Grid { rows, columns, site, alphabet, plain }))
    }

    fn polygon(&mut self, start: usize) -> Parsed<Statement> {
        self.expect("(")?;
        let vertices = self.fixed_length()?;
        self.expect(",")?;
        let range = self.range(Some(ChoiceKind::Value))?;
        let options = self.options(&["convex", "clockwise", "counterclockwise"])?;
        self.expect(")")?;
        let clockwise = match (options.has("clockwise"), options.has("counterclockwise")) {
            (true, true) => {
                return Err(Mistake::new(self.since(start), "a polygon goes only one way round")
                    .help("for either way, name neither"));
            }
            (clockwise, counterclockwise) => (clockwise || counterclockwise).then_some(clockwise),
        };
        let form = PolygonForm { convex: options.has("convex"), clockwise };
        Ok(Statement::Polygon(Polygon { vertices, range, form }))
    }

    fn graph(&mut self, start: usize, is_tree: bool) -> Parsed<Statement> {
        self.expect("(")?;
        let vertices = self.fixed_length()?;
        let order = Expr::At(vertices.site);
        let (edges, options) = if is_tree {
            let len = self.apply(Operator::Subtract, order.clone(), Expr::Constant(1), self.since(start))?;
            (self.length_of(len, self.since(start))?, self.options(&["ordered", "from", "degree"])?)
        } else {
            self.expect(",")?;
            let edges = self.fixed_length()?;
            let allowed = ["connected", "directed", "acyclic", "loops", "multi", "ordered", "from", "degree"];
            (edges, self.options(&allowed)?)
        };
        self.expect(")")?;
        // Edges that all point upwards have no cycle, and follow the rules of undirected ones.
        let upwards = options.has("directed") && options.has("ordered");
        let form = GraphForm {
            from: options.from,
            connected: is_tree || options.has("connected"),
            directed: options.has("directed") && !upwards,
            acyclic: is_tree || options.has("acyclic") && !upwards,
            loops: options.has("loops"),
            multi: options.has("multi"),
            ordered: options.has("ordered"),
            degree: options.degree,
        };
        if options.has("acyclic") && form.loops || form.is_forest() && form.multi {
            return Err(Mistake::new(self.since(start), "a loop or an undirected repeat is a cycle")
                .help("drop `acyclic`, or drop `loops` and `multi`"));
        }
        let kind = Some(ChoiceKind::Index { from: form.from });
        let site =
            self.names.bounded_site(self.since(start), kind, &Expr::Constant(form.from.into()), &order);
        let scope = self.names.open(false);
        let ends = self.eat("as").then(|| self.ends()).transpose()?;
        let body = self.edge_block(site, scope)?;
        Ok(Statement::Graph(Graph { site, vertices, edges, form, ends, body }))
    }

    /// Takes `u, v`, as names for the ends of each edge.
    fn ends(&mut self) -> Parsed<[Site; 2]> {
        let end = |parser: &mut Self| {
            let (word, span) = parser.word("a name for an end of the edge")?;
            let site = parser.names.site(span.clone(), None);
            parser.names.define(word, span, Meaning::Integer(site)).map(|()| site)
        };
        let tail = end(self)?;
        self.expect(",")?;
        Ok([tail, end(self)?])
    }

    /// Takes the block after a graph, if it has one, and closes `scope`. It starts with the rest of an edge's line.
    fn edge_block(&mut self, site: Site, scope: usize) -> Parsed<Block> {
        let start = self.span().start;
        let mut body = if *self.peek(0) == Token::Sign("{") {
            self.braced(|parser| parser.statements(scope, true))?
        } else {
            self.names.close(scope);
            Block { scope, first_site: site, statements: Vec::new() }
        };
        if !matches!(body.statements.first(), Some(Statement::Line(..))) {
            body.statements.insert(0, Statement::Line(site, Vec::new()));
        }
        if !body.statements[1..].iter().all(Statement::writes_nothing) {
            return Err(Mistake::new(self.since(start), "an edge has only one line")
                .help("put its items first, with commas between them, and then its rules"));
        }
        Ok(body)
    }
}
