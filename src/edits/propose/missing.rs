//! Statements that are missing or misplaced: a reset, a `break`, an undo, a sort, a guard for the smallest input.

use crate::edits::edit::{Edit, EditKind};
use crate::edits::observations::Observations;
use crate::edits::patch::Patch;
use crate::edits::syntax::SyntaxConstruct::*;
use crate::edits::syntax::{Node, Spelling, Tree, Variables, is_among, prints, reads, site};

const GROWS: &str = "append add push push_back insert emplace_back";

/// What starts a new statement beside `statement`: a line break and its indentation, or else a space.
fn separator(statement: Node) -> Option<String> {
    let lead = statement.source()[..statement.span().start].rsplit('\n').next()?;
    match lead.trim().is_empty() {
        true => Some(format!("\n{lead}")),
        false => (!statement.spelling().is_indented).then(|| " ".into()),
    }
}

fn ended(beside: Node, code: &str) -> String {
    let is_whole = beside.spelling().is_indented || code.ends_with([';', '}']);
    format!("{code}{}", if is_whole { "" } else { ";" })
}

pub fn before(statement: Node, code: &str, likelihood: f64) -> Option<Edit> {
    let text = ended(statement, code) + &separator(statement).filter(|_| statement.is_statement())?;
    let edit = Edit::new(statement, text, EditKind::Missing, likelihood).at(site::statement(statement));
    Some(Edit { span: edit.span.start..edit.span.start, ..edit })
}

pub fn after(statement: Node, code: &str, likelihood: f64) -> Option<Edit> {
    let (code, site) = (ended(statement, code), site::statement(statement));
    if !statement.is_statement() {
        let text = format!("{{ {} {code} }}", statement.text());
        return Some(Edit::new(statement, text, EditKind::Missing, likelihood).at(site));
    }
    let edit = Edit::new(statement, separator(statement)? + &code, EditKind::Missing, likelihood).at(site);
    let line = edit.line + statement.text().matches('\n').count();
    Some(Edit { span: edit.span.end..edit.span.end, line, ..edit })
}

fn last_in(body: Node) -> Option<Node> {
    if body.is(Block | Module) { body.parts().next_back() } else { Some(body) }
}

fn neighbours(statement: Node) -> (Option<Node>, Option<Node>) {
    let siblings = || statement.parent().into_iter().flat_map(Node::parts);
    (siblings().take_while(|it| *it != statement).last(), siblings().skip_while(|it| *it != statement).nth(1))
}

/// The last statement of each arm of `branch`, unless that jumps.
fn ends_of(branch: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let otherwise = branch.children().find(|it| it.is(Else)).and_then(|it| it.parts().next_back());
    let arms = branch.child("consequence").into_iter().chain(otherwise.filter(|arm| !arm.is(If)));
    arms.filter_map(last_in)
        .filter(|last| !["break", "continue", "return"].iter().any(|it| last.text().starts_with(it)))
}

pub fn propose(node: Node, variables: &Variables, moduli: &[&str], patches: &mut Vec<Patch>) {
    if node.is_token() {
        return;
    }

    let mut edits = Vec::new();
    reset(node, variables, &mut edits);

    if node.is(If) {
        branch(node, &mut edits);
    }
    if node.is_statement() {
        undo(node, &mut edits);
        sort(node, variables, &mut edits);
        misplaced(node, patches);
    }
    if let Some(inner) = node.parts().next().filter(|_| node.is(ExpressionStatement)) {
        let target = inner.sides().map_or("", |(left, _)| left.text());
        if inner.applies("==") {
            let text = node.text().replacen("==", "=", 1);
            edits.push(Some(Edit::new(node, text, EditKind::Operator, 1.5)));
        } else if inner.is(Assignment) && is_among(inner.operator(), "+= -= *=") {
            edits.extend(moduli.iter().map(|modulus| after(node, &format!("{target} %= {modulus}"), 0.2)));
        }
    } else if node.is(Jump) && node.text().starts_with("break") {
        let exit = node.spelling().exit.map(|exit| ended(node, exit));
        edits.push(exit.map(|exit| Edit::new(node, exit, EditKind::Statement, 0.1)));
    } else if node.is(Return) && node.is_within(Loop) {
        let jumps = ["continue", "break"].map(|jump| ended(node, jump));
        edits.extend(jumps.map(|jump| Some(Edit::new(node, jump, EditKind::Statement, 0.08))));
    }
    patches.extend(edits.into_iter().flatten().map(Patch::from));
}

fn branch(node: Node, edits: &mut Vec<Option<Edit>>) {
    let Spelling { else_if, else_break, exit, nothing, .. } = *node.spelling();
    let (is_plain, is_in_loop) = (node.child("alternative").is_none(), node.is_within(Loop));
    for last in ends_of(node).filter(|_| is_in_loop) {
        edits.extend([after(last, "break", 0.12), after(last, "continue", 0.06)]);
    }
    for last in ends_of(node).filter(|last| last.is(ExpressionStatement) && last.descendants().any(prints)) {
        edits.push(exit.and_then(|exit| after(last, exit, 0.15)));
    }
    let keyword = node.children().find(|token| token.text() == "if");
    if let Some(keyword) = keyword.filter(|_| node.is_statement()) {
        let follows = neighbours(node).0.is_some_and(|it| it.is(If) && !it.text().contains("else"));

        edits.push(follows.then(|| Edit::new(keyword, else_if, EditKind::Statement, 0.5).at(None)));
    }
    if is_plain && node.is_statement() {
        edits.push(Some(Edit::new(node, nothing, EditKind::Statement, 0.06).at(site::statement(node))));
        edits.push(after(node, else_break, 0.05).filter(|_| is_in_loop));
    }
    let mut tokens = node.children().chain(node.child("alternative").into_iter().flat_map(Node::children));
    if let Some(keyword) = tokens.find(|token| token.text() == "else").filter(|_| node.is_statement())
        && node.source()[keyword.span().end..].starts_with(" if")
    {
        let edit = Edit::new(keyword, "if", EditKind::Statement, 0.5).at(site::statement(node));
        edits.push(Some(Edit { span: edit.span.start..edit.span.end + " if".len(), ..edit }));
    }
}

/// Like `n++`, `sum += x` and `sum = sum + x`.
pub fn accumulates(node: Node) -> bool {
    let grows = |(left, right): (Node, Node)| {
        right.applies("+ *") && right.parts().any(|it| it.text() == left.text())
    };
    let operator = if node.is(Assignment) { node.operator() } else { "" };
    node.is(Update) || is_among(operator, "+= *= |= ^=") || operator == "=" && node.sides().is_some_and(grows)
}

/// For what `node` adds to: a fresh start before each loop around it, or after a branch in one.
fn reset(node: Node, variables: &Variables, edits: &mut Vec<Option<Edit>>) {
    let adds = accumulates(node);
    let (target, code) = match node.callee() {
        Some(name) if is_among(name.text(), GROWS) => {
            let receiver = node.child("object").or_else(|| node.child("function")?.parts().next());
            let Some(receiver) = receiver.filter(|receiver| *receiver != name) else { return };
            (receiver, format!("{}.clear()", receiver.text()))
        }
        _ if adds && node.is_in(ExpressionStatement) => {
            let Some(target) = node.parts().next().filter(|target| !target.is(Subscript)) else { return };
            let neutral = if node.operator() == "*=" { "1" } else { "0" };
            let declaration = variables.used_by(target).and_then(|variable| variable.declared.parent());
            let start =
                declaration.and_then(|it| it.child("value right")).filter(|value| value.text().len() < 8);
            (target, format!("{} = {}", target.text(), start.map_or(neutral, Node::text)))
        }
        _ => return,
    };
    let loops: Vec<Node> = node.lineage().filter(|outer| outer.is(Loop)).collect();
    let statement = |node| Node::lineage(node).find(|outer| outer.is_statement());
    edits.extend(loops.iter().map(|outer| before(statement(*outer)?, &code, 0.2)));
    if let Some(outermost) = loops.last().filter(|_| target.text().len() < 30) {
        let ends = outermost.descendants().filter(|inner| inner.is(If)).flat_map(ends_of);
        edits.extend(ends.take(8).map(|last| after(last, &code, 0.05)));
    }
}

/// After a function calls itself, takes back what it did just before.
fn undo(statement: Node, edits: &mut Vec<Option<Edit>>) {
    let function = statement.enclosing(Function);
    let name =
        function.and_then(|it| it.child("name").or_else(|| it.child("declarator")?.child("declarator")));
    let calls =
        |inner: Node| inner.callee().zip(name).is_some_and(|(callee, name)| callee.text() == name.text());
    if name.is_none() || !statement.descendants().any(calls) {
        return;
    }
    let earlier = std::iter::successors(neighbours(statement).0, |it| neighbours(*it).0).take(4);
    for done in earlier.filter(|it| it.is(ExpressionStatement)).filter_map(|it| it.parts().next()) {
        let mut codes = Vec::new();
        match (done.sides(), done.operator(), done.callee().map(Node::text)) {
            (Some((left, right)), "=", _) if done.is(Assignment) => {
                let array =
                    |target: Node<'_>| target.text().split('[').next()?.rsplit('.').next().map(str::to_owned);
                let all = statement.lineage().last().into_iter().flat_map(Node::descendants);
                let others = all.filter(|it| it.is(Assignment)).filter_map(Node::sides);
                let values = others.filter(|other| array(other.0) == array(left)).map(|other| other.1.text());
                let opposite = [("true", "false"), ("True", "False"), ("1", "0")]
                    .into_iter()
                    .find(|it| it.0 == right.text());
                let values = values.chain(opposite.map(|pair| pair.1)).filter(|value| *value != right.text());
                codes.extend(values.take(4).map(|value| format!("{} = {value}", left.text())));
            }
            (_, "+=", _) => codes.push(done.text().replacen("+=", "-=", 1)),
            (_, "++", _) => codes.push(done.text().replacen("++", "--", 1)),
            (.., Some(grows @ ("append" | "push" | "push_back"))) => {
                let receiver = done.text().split(&format!(".{grows}")).next().unwrap_or_default();
                codes.push(format!("{receiver}.{}()", if grows == "push_back" { "pop_back" } else { "pop" }));
            }
            _ => {}
        }
        edits.extend(codes.iter().map(|code| after(statement, code, 0.5)));
    }
}

/// Sorts a collection before a statement outside all loops that uses it.
fn sort(statement: Node, variables: &Variables, edits: &mut Vec<Option<Edit>>) {
    if statement.parent().is_some_and(|outer| outer.is_within(Loop)) || statement.is(Function | Definition) {
        return;
    }
    let used = statement.descendants().filter_map(|node| variables.used_by(node));
    let is_earlier = |start: usize| start < statement.span().start;
    let mut used: Vec<_> =
        used.filter(|it| it.is_collection && is_earlier(it.declared.span().start)).collect();
    used.dedup_by_key(|variable| variable.name);
    for variable in used.into_iter().take(3) {
        let declaration =
            variable.declared.lineage().find_map(|outer| outer.child("type")).map_or("", Node::text);
        let code = (statement.spelling().sort)(variable.name, declaration);
        edits.push(code.and_then(|code| before(statement, &code, 0.04)));
    }
}

/// Moves a simple statement past the next, out of the block that it ends, or into the block before it.
fn misplaced(statement: Node, patches: &mut Vec<Patch>) {
    if !statement.is(ExpressionStatement) || statement.text().contains('\n') {
        return;
    }
    let Some(separator) = separator(statement) else { return };
    let (code, (previous, next)) = (statement.text(), neighbours(statement));
    let is_compound = |node: &Node| node.is(Loop | If);
    let mut owners = statement.lineage().skip(2).filter(is_compound);
    let owner = owners.next().filter(|owner| next.is_none() && previous.is_some() && owner.is_statement());
    let inner = previous.filter(is_compound).and_then(|it| it.child("body consequence")).and_then(last_in);
    let places = [
        next.and_then(|next| after(next, code, 0.05)),
        previous.filter(is_compound).and_then(|previous| before(previous, code, 0.04)),
        owner.and_then(|owner| after(owner, code, 0.12)),
        inner.and_then(|last| after(last, code, 0.12)),
    ];
    let mut removal = Edit::new(statement, "", EditKind::Misplaced, 0.0).at(None);
    let gap = &statement.source()[removal.span.end..];
    if gap.starts_with(&separator) && next.is_some() {
        removal.span.end += separator.len();
    }
    for edit in places.into_iter().flatten() {
        let likelihood = edit.likelihood;
        patches.extend(Patch::new(
            vec![removal.clone(), Edit { kind: EditKind::Misplaced, ..edit }],
            likelihood,
        ));
    }
}

/// Answers the smallest input outright, just after the statement that reads its first number.
pub fn guards(tree: &Tree, variables: &Variables, observed: &Observations) -> Vec<Patch> {
    let Some((value, answer)) = &observed.smallest else { return Vec::new() };
    let guard = |statement: Node| {
        let is_number = |node: &Node| {
            variables.visible_after(statement).any(|it| {
                !it.is_collection
                    && (it.declared == *node
                        || variables.used_by(*node).is_some_and(|used| used.name == it.name))
            })
        };
        let name = statement.descendants().find(is_number)?.text();
        let code = (statement.spelling().guard)(&format!("{name} == {value}"), &format!("{answer:?}"));
        Some(Patch::from(Edit { kind: EditKind::Guard, ..after(statement, &code, 0.05)?.at(None) }))
    };
    let is_simple =
        |node: &Node| node.is_statement() && !node.descendants().any(|inner| inner.is(Block | Module));
    tree.nodes()
        .filter(is_simple)
        .filter(|node| node.descendants().any(reads))
        .filter_map(guard)
        .take(2)
        .collect()
}
