//! Checks blocks and the clauses in them.

use super::checker::{Checker, has, lowest, misplaced, value_of};
use super::names::Meaning;
use crate::shrink::{ChoiceKind, Site};
use crate::spec::checked::Item;
use crate::spec::checked::{
    Block, Cases, Effect, End, Graph, GraphForm, Grid, Polygon, PolygonForm, Range, Span, Statement,
};
use crate::spec::expr::{Expr, Operator};
use crate::spec::mistake::{Mistake, Parsed};
use crate::spec::model::MOST_STEPS;
use crate::spec::tree::{Body, Clause, Construct, Syntax, Word};

impl<'a> Checker<'a> {
    /// Closes `scope`.
    pub fn block(&mut self, body: &'a Body, scope: usize, is_repeat: bool) -> Parsed<Block> {
        let (mut statements, first_site) = (Vec::new(), self.names.first_site(scope));
        for (clause, span) in &body.clauses {
            self.is_in_repeat = is_repeat;
            statements.push(self.clause(clause, span.clone())?);
        }
        self.names.close(scope);
        Ok(Block { scope, first_site, statements })
    }

    fn clause(&mut self, clause: &'a Clause, span: Span) -> Parsed<Statement> {
        let effect = match clause {
            Clause::Line(items) => return self.line(items, span),
            Clause::Repeat { length, distinct, body } => {
                let (length, scope) = self.loop_head(length)?;
                return Ok(Statement::Repeat {
                    length,
                    distinct: *distinct,
                    body: self.block(body, scope, true)?,
                });
            }
            Clause::Either(branches) => {
                return self.either(branches, span.start..span.start + "either".len());
            }
            Clause::Cases(count, body) => {
                let count = self.count_of_cases(count)?;
                return self.cases(count, End::Counted, body);
            }
            Clause::Until(end, body) => {
                let (low, high) = (Expr::Constant(1), Expr::Constant(MOST_STEPS as i128));
                let count = self.bounded(low, high, Some(ChoiceKind::Count), span.start..end.span.end)?;
                let end = if let Construct::Text(line) = &end.construct {
                    End::Line(line.clone())
                } else {
                    End::Eof
                };
                return self.cases(count, end, body);
            }
            Clause::Rows(call) => return self.grid_or_polygon(call),
            Clause::Edges { call, ends, body } => return self.graph(call, ends.as_ref(), body.as_ref()),
            Clause::Require(condition) => return self.require(condition, span),
            Clause::Let(name, value) => self.assign(name, value, true)?,
            Clause::Update(name, value) => self.assign(name, value, false)?,
            Clause::Set { name, may_repeat } => self.new_set(name, *may_repeat)?,
            Clause::Add(element, set) => self.change_set(element, set, true)?,
            Clause::Remove(element, set) => self.change_set(element, set, false)?,
            Clause::Distinct(element) => {
                Effect::Distinct(self.in_repeat("distinct", &span)?.element(element)?)
            }
            Clause::Sorted(value) => Effect::Sorted(self.in_repeat("sorted", &span)?.expression(value)?),
        };
        Ok(Statement::Effect(self.names.site(span, None), effect))
    }

    fn line(&mut self, written: &'a [Syntax], span: Span) -> Parsed<Statement> {
        let mut items = Vec::new();
        for item in written {
            let item = self.item(item)?;
            if let (Item::Number { range, digits: 0 }, true) = (&item, self.is_in_repeat) {
                self.columns.push(range.site);
            }
            items.push(item);
        }
        Ok(Statement::Line(self.names.site(span, None), items))
    }

    fn count_of_cases(&mut self, count: &'a Syntax) -> Parsed<Range> {
        if let Construct::Named(name, count) = &count.construct {
            let count = self.count_of_cases(count)?;
            return self.names.define(name, Meaning::Integer(count.site)).map(|()| count);
        }
        let count = self.range(count, Some(ChoiceKind::Count))?;
        self.names.counts_with(&count.low);
        Ok(count)
    }

    fn cases(&mut self, count: Range, end: End, body: &'a Body) -> Parsed<Statement> {
        let scope = self.names.open(false);
        Ok(Statement::Cases(Cases { count, end, body: self.block(body, scope, false)? }))
    }

    fn either(&mut self, bodies: &'a [Body], span: Span) -> Parsed<Statement> {
        let site = self.names.site(span, Some(ChoiceKind::Pick));
        let mut branches = Vec::new();
        for body in bodies {
            let scope = self.names.open(true);
            branches.push(self.block(body, scope, false)?);
        }
        let mut openers: Vec<_> = branches.iter().filter_map(Block::opening_word).collect();
        openers.sort_unstable();
        openers.dedup();
        self.ambiguous |= openers.len() < branches.len();
        Ok(Statement::Either(site, branches))
    }

    fn require(&mut self, condition: &Syntax, span: Span) -> Parsed<Statement> {
        let condition = self.expression(condition)?;
        if condition.constant() == Some(0) {
            return Err(Mistake::new(span, "this never holds"));
        }
        self.names.note_totals(&condition);
        Ok(Statement::Require(self.names.site(span, None), condition))
    }

    fn grid_or_polygon(&mut self, call: &Syntax) -> Parsed<Statement> {
        match call.as_call() {
            Some(("grid", [rows, columns, letters, options @ ..])) => {
                self.grid([rows, columns], letters, value_of(options, "once"), call.span.clone())
            }
            Some(("polygon", [vertices, range, options @ ..])) => {
                self.polygon(vertices, range, options, call.span.clone())
            }
            _ => Err(misplaced(call)),
        }
    }

    fn grid(
        &mut self,
        sides: [&Syntax; 2],
        letters: &Syntax,
        once: Option<&Syntax>,
        span: Span,
    ) -> Parsed<Statement> {
        let (rows, columns) = (self.length(sides[0])?, self.length(sides[1])?);
        let mut alphabet = self.alphabet(letters)?;
        let once = once.map_or(Ok(Vec::new()), |once| self.alphabet(once))?;
        let marks: std::collections::HashSet<_> = once.iter().collect();
        alphabet.retain(|letter| !marks.contains(letter));
        let plain = alphabet.len();
        if plain == 0 {
            return Err(Mistake::new(span, "`once` leaves no character for the other cells"));
        }
        alphabet.extend(once);
        let site = self.names.site(span, Some(ChoiceKind::Pick));
        Ok(Statement::Grid(Grid { rows, columns, site, alphabet, plain }))
    }

    fn polygon(
        &mut self,
        vertices: &Syntax,
        range: &Syntax,
        options: &[Syntax],
        span: Span,
    ) -> Parsed<Statement> {
        let (vertices, range) = (self.length(vertices)?, self.range(range, Some(ChoiceKind::Value))?);
        let clockwise = match (has(options, "clockwise"), has(options, "counterclockwise")) {
            (true, true) => {
                return Err(Mistake::new(span, "a polygon goes only one way round")
                    .help("for either way, name neither"));
            }
            (clockwise, counterclockwise) => (clockwise || counterclockwise).then_some(clockwise),
        };
        let form = PolygonForm { convex: has(options, "convex"), clockwise };
        Ok(Statement::Polygon(Polygon { vertices, range, form }))
    }

    fn graph(
        &mut self,
        call: &Syntax,
        ends: Option<&'a [Word; 2]>,
        body: Option<&'a Body>,
    ) -> Parsed<Statement> {
        let (vertices, edges, options) = match call.as_call() {
            Some(("tree", [vertices, options @ ..])) => (vertices, None, options),
            Some(("graph", [vertices, edges, options @ ..])) => (vertices, Some(edges), options),
            _ => return Err(misplaced(call)),
        };
        let (span, is_tree, vertices) = (call.span.clone(), edges.is_none(), self.length(vertices)?);
        let order = Expr::At(vertices.site);
        let edges = match edges {
            Some(edges) => self.length(edges)?,
            None => {
                let len = self.apply(Operator::Subtract, order.clone(), Expr::Constant(1), span.clone())?;
                self.length_of(len, span.clone())?
            }
        };
        // Edges that all point upwards have no cycle, and follow the rules of undirected ones.
        let upwards = has(options, "directed") && has(options, "ordered");
        let form = GraphForm {
            from: lowest(options),
            connected: is_tree || has(options, "connected"),
            directed: has(options, "directed") && !upwards,
            acyclic: is_tree || has(options, "acyclic") && !upwards,
            loops: has(options, "loops"),
            multi: has(options, "multi"),
            ordered: has(options, "ordered"),
            degree: value_of(options, "degree").map(|degree| self.degree(degree)).transpose()?,
        };
        if has(options, "acyclic") && form.loops || form.is_forest() && form.multi {
            return Err(Mistake::new(span, "a loop or an undirected repeat is a cycle")
                .help("drop `acyclic`, or drop `loops` and `multi`"));
        }
        let kind = Some(ChoiceKind::Index { from: form.from });
        let site = self.names.bounded_site(span, kind, &Expr::Constant(form.from.into()), &order);
        let scope = self.names.open(false);
        let ends = ends.map(|[tail, head]| Ok([self.end(tail)?, self.end(head)?])).transpose()?;
        let body = self.edge_block(body, site, scope)?;
        Ok(Statement::Graph(Graph { site, vertices, edges, form, ends, body }))
    }

    fn degree(&mut self, degree: &Syntax) -> Parsed<usize> {
        let value = self.expression(degree)?.constant().and_then(|degree| degree.try_into().ok());
        value.ok_or_else(|| Mistake::new(degree.span.clone(), "a degree is a constant, 0 or more"))
    }

    /// Names one end of each edge.
    fn end(&mut self, name: &'a Word) -> Parsed<Site> {
        let site = self.names.site(name.span.clone(), None);
        self.names.define(name, Meaning::Integer(site)).map(|()| site)
    }

    /// The block after a graph, which starts with the rest of an edge's line. Closes `scope`.
    fn edge_block(&mut self, written: Option<&'a Body>, site: Site, scope: usize) -> Parsed<Block> {
        let bare = Statement::Line(site, Vec::new());
        let Some(written) = written else {
            self.names.close(scope);
            return Ok(Block { scope, first_site: site, statements: vec![bare] });
        };
        let mut body = self.block(written, scope, true)?;
        if !matches!(body.statements.first(), Some(Statement::Line(..))) {
            body.statements.insert(0, bare);
        }
        if !body.statements[1..].iter().all(Statement::writes_nothing) {
            return Err(Mistake::new(written.span.clone(), "an edge has only one line")
                .help("put its items first, with commas between them, and then its rules"));
        }
        Ok(body)
    }
}
