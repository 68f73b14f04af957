//! Small edits to a source file, found on its syntax tree and ranked by how often each is the slip.
//!
//! Nothing here builds or runs a program, or names a language: each supplies its `EditRules`. An edit may well not
//! compile.

mod edit;
mod functions;
mod joined;
mod line_kinds;
mod observations;
mod patch;
mod probe;
mod propose;
mod rules;
mod schemata;
mod source_constants;
mod sweep;
pub mod syntax;
mod tautology;
pub mod tracing;

use std::collections::HashSet;

pub use edit::{Edit, EditKind};
pub use functions::{DefinedFunction, functions};
pub use joined::{BETWEEN_FILES, JoinedFile, joined_files};
pub use line_kinds::{CodeLine, LineKind, line_kinds};
pub use observations::Observations;
pub use patch::{Hunk, Patch};
pub use probe::{ILL_TYPED, Probe, SELECTOR, Switch, hexadecimal};
pub use propose::missing::accumulates;
pub use propose::porting::{PortRewrite, PortShape};
pub use rules::EditRules;
pub use schemata::{Blame, Schemata};
pub use source_constants::SourceConstants;
pub use sweep::{SweptEnd, SweptRun, sweep_selector, swept_runs};
pub use syntax::site::EditSite;
pub use tautology::adds_tautology;

use crate::diagnostic::Result;
use propose::{
    conditions, constants, copied, expressions, missing, names, operators, output, porting, returns, sizes,
    statements, types,
};
use syntax::{Tree, Variables};

/// At most this many edits of one file are kept, the likeliest.
const MOST_EDITS: usize = 20_000;

/// Every small edit of `source`, likeliest first. `words` are texts that the program ought to print.
pub fn edits(rules: &EditRules, source: &str, words: &[&str]) -> Result<Vec<Edit>> {
    let tree = Tree::parse(&rules.grammar, source)?;
    let variables = Variables::of(&tree);
    let literals = constants::Literals::of(&tree, words);
    let members = names::members(&tree);
    let mut edits = Vec::new();
    for node in tree.nodes() {
        operators::propose(node, &variables, &mut edits);
        constants::propose(node, &literals, &mut edits);
        names::propose(node, rules, &variables, &members, &mut edits);
        statements::propose(node, &variables, &mut edits);
        types::propose(node, &mut edits);
        (rules.slips)(node, &mut edits);
        if edits.len() > 4 * MOST_EDITS {
            keep_likeliest(&mut edits, source);
        }
    }
    keep_likeliest(&mut edits, source);
    Ok(edits)
}

/// What might mend `source`, likeliest first: its `edits`, what it may lack, and changes in several places.
pub fn patches(rules: &EditRules, source: &str, observed: &Observations) -> Result<Vec<Patch>> {
    let mut small = edits(rules, source, &observed.words())?;
    small.retain(|edit| edit.kind != EditKind::Narrowing);
    let tree = Tree::parse(&rules.grammar, source)?;
    let (variables, moduli) = (Variables::of(&tree), expressions::moduli(&tree));
    porting::propose(&tree, rules.porting, observed, &mut small);
    let mut patches = output::patches(&tree, rules, &variables, observed);
    patches.extend((rules.patches)(&tree, &variables, observed));
    patches.extend(missing::guards(&tree, &variables, observed));
    let clause_parts = conditions::ClauseParts::of(&tree, observed);
    let periods = expressions::periods(&tree);
    patches.extend(sizes::patches(&tree));
    patches.extend(returns::patches(&tree, observed));
    for node in tree.nodes() {
        conditions::propose(node, &variables, &clause_parts, &mut small);
        expressions::propose(node, &variables, &moduli, &mut small);
        expressions::wrap(node, &periods, &mut small);
        (rules.repairs)(node, &variables, &mut small);
        missing::propose(node, &variables, &moduli, &mut patches);
        if small.len() > 4 * MOST_EDITS {
            keep_likeliest(&mut small, source);
        }
    }
    keep_likeliest(&mut small, source);
    patches.extend(small.into_iter().map(Patch::from));
    patches.sort_by(|a, b| b.likelihood.total_cmp(&a.likelihood));
    let mut seen = HashSet::new();
    patches.retain(|patch| {
        let changes: Vec<_> =
            patch.edits().iter().map(|edit| (edit.span.clone(), edit.text.clone())).collect();
        changes.iter().any(|(span, text)| source[span.clone()] != *text) && seen.insert(changes)
    });
    patches.extend(copied::patches(&patches, source));
    patches.sort_by(|a, b| b.likelihood.total_cmp(&a.likelihood));
    patches.truncate(MOST_EDITS);
    Ok(patches)
}

/// `source`, made to mark in its output each line where a read fails unnoticed. `None` if no read can.
pub fn marking_failed_reads(rules: &EditRules, source: &str) -> Result<Option<String>> {
    let Some(mark) = rules.mark_failed_reads else { return Ok(None) };
    Ok(mark(&Tree::parse(&rules.grammar, source)?).map(|patch| patch.apply(source)))
}

/// Sorts `edits`, and drops those that change nothing or repeat a likelier one.
fn keep_likeliest(edits: &mut Vec<Edit>, source: &str) {
    edits.sort_by(|a, b| b.likelihood.total_cmp(&a.likelihood));
    let mut seen = HashSet::new();
    edits.retain(|edit| {
        source[edit.span.clone()] != edit.text && seen.insert((edit.span.clone(), edit.text.clone()))
    });
    edits.truncate(MOST_EDITS);
}
