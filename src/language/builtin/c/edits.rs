//! The edits that only C and C++ get, and how their schemata are written.

use super::{formats, syntax};
use crate::edits::syntax::SyntaxConstruct::*;
use crate::edits::syntax::{Node, SiteRole, Tree, Variables, reads};
use crate::edits::{Edit, EditKind, EditRules, Observations, Patch, Probe, Switch, accumulates};

pub const C: EditRules = EditRules {
    patches,
    porting: super::porting::REWRITES,
    mark_failed_reads: Some(formats::mark_failed_reads),
    ..EditRules::new("C", syntax::C, PROBE, super::tracer::TRACER)
};

pub const CPP: EditRules = EditRules { language: "C++", grammar: syntax::CPP, round, ..C };

/// It must precede its uses, yet follow the includes, or no precompiled header is used.
const PROBE: Probe = Probe {
    switch: Some(switch),
    names: ["blockhouse_at", "blockhouse_edit"],
    precedes_uses: true,
    ..Probe::new(|_| concat!(include_str!("report.c"), include_str!("probe.c")).into())
};

fn switch(role: SiteRole) -> Switch {
    match role {
        SiteRole::Statement => Switch::IF,
        SiteRole::Condition => Switch { wrap: ["!!(", ")"], ..Switch::TERNARY },
        SiteRole::Effect => Switch { wrap: ["(void)(", ")"], ..Switch::TERNARY },
        SiteRole::Value => Switch::TERNARY,
    }
}

fn round(value: Node, decimals: usize) -> Option<String> {
    value.is_in(Binary).then(|| format!("std::fixed << std::setprecision({decimals}) << {}", value.text()))
}

fn patches<'a>(tree: &'a Tree, variables: &Variables<'a>, observed: &Observations) -> Vec<Patch> {
    let mut patches = formats::patches(tree, variables, observed);
    patches.extend(tree.nodes().filter_map(exit_status));
    patches.extend(tree.nodes().filter_map(|node| first_values(node, variables)).flatten().map(Patch::from));
    patches
}

/// Beginners return their result from `main`, which makes it the exit status.
fn exit_status(function: Node) -> Option<Patch> {
    let name = function.child("declarator").filter(|_| function.is(Function))?.child("declarator")?;
    let returns = function.descendants().filter(|it| name.text() == "main" && it.is(Return));
    let own = returns.filter(|it| !it.is_within(Closure));
    let values = own
        .filter_map(|it| it.parts().next())
        .filter(|value| !value.is(Number) && !value.text().contains("EXIT_"));
    Patch::new(values.map(|value| Edit::new(value, "0", EditKind::Status, 2.0)).collect(), 2.0)
}

/// First values for the local number or array that `name` declares, unless its first use surely sets it.
fn first_values(name: Node, variables: &Variables) -> Option<Vec<Edit>> {
    let is_part = |node: &Node| *node == name || node.has_kind("array_declarator");
    let declarator = name.lineage().take_while(is_part).last().filter(|_| name.is(Declared))?;
    let declaration = declarator.parent().filter(|it| it.has_kind("declaration") && it.is_statement())?;
    let is_static = declaration.text().starts_with("static");
    declaration
        .child("type")
        .filter(|it| it.has_kind("primitive_type sized_type_specifier") && !is_static)?;
    let is_use = |node: &Node| variables.used_by(*node).is_some_and(|variable| variable.declared == name);
    let block = declaration.parent()?;
    let first = block.descendants().find(is_use).filter(|first| !first.lineage().any(reads))?;
    let user = first.parent()?;
    let is_skippable = first.lineage().take_while(|outer| *outer != block).any(|outer| outer.is(If));
    let values: &[_] = match user {
        _ if declarator != name => &[("{0}", EditKind::Constant, 0.35)],
        _ if accumulates(user) && first.is_first() => {
            match user.text().contains('*') && !user.text().contains('+') {
                true => &[("1", EditKind::Unset, 0.9)],
                false => &[("0", EditKind::Unset, 0.9)],
            }
        }
        _ if user.is_binary() || is_skippable => {
            &[("0", EditKind::Constant, 0.45), ("1", EditKind::Constant, 0.3)]
        }
        _ => return None,
    };
    let edit = |&(value, kind, likelihood)| {
        Edit::new(declarator, format!("{} = {value}", declarator.text()), kind, likelihood).at(None)
    };
    Some(values.iter().map(edit).collect())
}
