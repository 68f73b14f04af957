//! Checks blocks and the clauses in them.

use super::checker::{TreeChecker, has, lowest, misplaced, value_of};
use super::names::Denotation;
use crate::shrink::{ChoiceKind, Site};
use crate::spec::checked::Item;
use crate::spec::checked::{
    Block, Cases, Effect, End, Graph, GraphForm, Grid, Instruction, LengthRule, Polygon, PolygonForm, Range,
    Span,
};
use crate::spec::error::{Parsed, SpecError};
use crate::spec::expr::{Expr, Operator};
use crate::spec::model::MOST_STEPS;
use crate::spec::tree::{Body, Clause, Construct, Label, SyntaxNode};

impl<'a> TreeChecker<'a> {
    /// Closes `scope`.
    pub fn block(&mut self, body: &'a Body, scope: usize, is_repeat: bool) -> Parsed<Block> {
        let first_site = self.names.first_site(scope);
        let statements = self.statements(&body.clauses, is_repeat)?;
        self.names.close(scope);
        Ok(Block { scope, first_site, statements })
    }

    pub fn statements(&mut self, clauses: &'a [(Clause, Span)], is_repeat: bool) -> Parsed<Vec<Instruction>> {
        let (mut statements, mut has_ended) = (Vec::new(), false);
        for (clause, span) in clauses {
            self.is_in_repeat = is_repeat;
            let statement = self.clause(clause, span.clone())?;
            let writes = !matches!(statement, Instruction::Require(..) | Instruction::Effect(..));
            let repeats_end = match &statement {
                Instruction::Repeat { body, .. } | Instruction::Cases(Cases { body, .. }) => {
                    body.statements.iter().any(ends_input)
                }
                _ => false,
            };
            if repeats_end || writes && has_ended {
                return Err(SpecError::new(
                    span.clone(),
                    "`cases until eof` must end the input, and cannot repeat",
                ));
            }
            has_ended |= ends_input(&statement);
            statements.push(statement);
        }
        Ok(statements)
    }

    fn clause(&mut self, clause: &'a Clause, span: Span) -> Parsed<Instruction> {
        let effect = match clause {
            Clause::Line(items) => return self.line(items, span),
            Clause::Repeat { length, distinct, body } => {
                let (length, scope) = self.loop_head(length)?;
                self.ambiguous |= matches!(length.rule, LengthRule::Free(_));
                return Ok(Instruction::Repeat {
                    length,
                    distinct: *distinct,
                    is_separated: false,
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
            Clause::Separated(inner) => {
                let mut inner = self.clause(inner, span.start + "separated ".len()..span.end)?;
                if let Instruction::Repeat { is_separated, .. }
                | Instruction::Cases(Cases { is_separated, .. }) = &mut inner
                {
                    *is_separated = true;
                }
                return Ok(inner);
            }
            Clause::Args(_) | Clause::File(..) => {
                return Err(SpecError::new(span, "`args` and `file` cannot be in another block")
                    .help("move it to the top of the spec; `either` and `repeat` may stand inside it"));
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
            Clause::Same(value) => Effect::Same(self.in_repeat("same", &span)?.expression(value)?),
        };
        let site = self.names.site(span, None);
        if let Effect::Same(Expr::At(value)) = effect {
            self.names.sites[value as usize].same = Some(site);
        }
        Ok(Instruction::Effect(site, effect))
    }

    fn line(&mut self, written: &'a [SyntaxNode], span: Span) -> Parsed<Instruction> {
        let mut items = Vec::new();
        for item in written {
            let item = self.item(item)?;
            if let (Item::Number { range, digits: 0 }, true) = (&item, self.is_in_repeat) {
                self.columns.push(range.site);
            }
            items.push(item);
        }
        Ok(Instruction::Line(self.names.site(span, None), items))
    }

    fn count_of_cases(&mut self, count: &'a SyntaxNode) -> Parsed<Range> {
        if let Construct::Named(name, count) = &count.construct {
            let count = self.count_of_cases(count)?;
            return self.names.define(name, Denotation::Integer(count.site)).map(|()| count);
        }
        let count = self.range(count, Some(ChoiceKind::Count))?;
        self.names.counts_with(&count.low);
        Ok(count)
    }

    fn cases(&mut self, count: Range, end: End, body: &'a Body) -> Parsed<Instruction> {
        let scope = self.names.open(false);
        Ok(Instruction::Cases(Cases {
            count,
            end,
            is_separated: false,
            body: self.block(body, scope, false)?,
        }))
    }

    fn either(&mut self, bodies: &'a [Body], span: Span) -> Parsed<Instruction> {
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
        Ok(Instruction::Either(site, branches))
    }

    fn require(&mut self, condition: &SyntaxNode, span: Span) -> Parsed<Instruction> {
        let condition = self.expression(condition)?;
        if condition.constant() == Some(0) {
            return Err(SpecError::new(span, "this never holds"));
        }
        self.names.note_totals(&condition);
        Ok(Instruction::Require(self.names.site(span, None), condition))
    }

    fn grid_or_polygon(&mut self, call: &SyntaxNode) -> Parsed<Instruction> {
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
        sides: [&SyntaxNode; 2],
        letters: &SyntaxNode,
        once: Option<&SyntaxNode>,
        span: Span,
    ) -> Parsed<Instruction> {
        let (rows, columns) = (self.length(sides[0])?, self.length(sides[1])?);
        let mut alphabet = self.alphabet(letters)?;
        let once = once.map_or(Ok(Vec::new()), |once| self.alphabet(once))?;
        let marks: std::collections::HashSet<_> = once.iter().collect();
        alphabet.retain(|letter| !marks.contains(letter));
        let plain = alphabet.len();
        if plain == 0 {
            return Err(SpecError::new(span, "`once` leaves no character for the other cells"));
        }
        alphabet.extend(once);
        let site = self.names.site(span, Some(ChoiceKind::Pick));
        Ok(Instruction::Grid(Grid { rows, columns, site, alphabet, plain }))
    }

    fn polygon(
        &mut self,
        vertices: &SyntaxNode,
        range: &SyntaxNode,
        options: &[SyntaxNode],
        span: Span,
    ) -> Parsed<Instruction> {
        let (vertices, range) = (self.length(vertices)?, self.range(range, Some(ChoiceKind::Value))?);
        let clockwise = match (has(options, "clockwise"), has(options, "counterclockwise")) {
            (true, true) => {
                return Err(SpecError::new(span, "a polygon goes only one way round")
                    .help("for either way, name neither"));
            }
            (clockwise, counterclockwise) => (clockwise || counterclockwise).then_some(clockwise),
        };
        let form = PolygonForm { convex: has(options, "convex"), clockwise };
        Ok(Instruction::Polygon(Polygon { vertices, range, form }))
    }

    fn graph(
        &mut self,
        call: &SyntaxNode,
        ends: Option<&'a [Label; 2]>,
        body: Option<&'a Body>,
    ) -> Parsed<Instruction> {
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
            return Err(SpecError::new(span, "a loop or an undirected repeat is a cycle")
                .help("drop `acyclic`, or drop `loops` and `multi`"));
        }
        let kind = Some(ChoiceKind::Index { from: form.from });
        let site = self.names.bounded_site(span, kind, &Expr::Constant(form.from.into()), &order);
        let scope = self.names.open(false);
        let ends = ends.map(|[tail, head]| Ok([self.end(tail)?, self.end(head)?])).transpose()?;
        let body = self.edge_block(body, site, scope)?;
        Ok(Instruction::Graph(Graph { site, vertices, edges, form, ends, body }))
    }

    fn degree(&mut self, degree: &SyntaxNode) -> Parsed<usize> {
        let value = self.expression(degree)?.constant().and_then(|degree| degree.try_into().ok());
        value.ok_or_else(|| SpecError::new(degree.span.clone(), "a degree is a constant, 0 or more"))
    }

    /// Names one end of each edge.
    fn end(&mut self, name: &'a Label) -> Parsed<Site> {
        let site = self.names.site(name.span.clone(), None);
        self.names.define(name, Denotation::Integer(site)).map(|()| site)
    }

    /// The block after a graph, which starts with the rest of an edge's line. Closes `scope`.
    fn edge_block(&mut self, written: Option<&'a Body>, site: Site, scope: usize) -> Parsed<Block> {
        let bare = Instruction::Line(site, Vec::new());
        let Some(written) = written else {
            self.names.close(scope);
            return Ok(Block { scope, first_site: site, statements: vec![bare] });
        };
        let mut body = self.block(written, scope, true)?;
        if !matches!(body.statements.first(), Some(Instruction::Line(..))) {
            body.statements.insert(0, bare);
        }
        if !body.statements[1..].iter().all(Instruction::writes_nothing) {
            return Err(SpecError::new(written.span.clone(), "an edge has only one line")
                .help("put its items first, with commas between them, and then its rules"));
        }
        Ok(body)
    }
}

fn ends_input(statement: &Instruction) -> bool {
    matches!(statement, Instruction::Cases(Cases { end: End::Eof, .. }))
}
