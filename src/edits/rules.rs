//! All that a language supplies, so that its programs can be edited.

use super::edit::Edit;
use super::observations::Observations;
use super::patch::Patch;
use super::probe::Probe;
use super::propose::porting::PortRewrite;
use super::syntax::{Node, SourceGrammar, Tree, Variable, Variables};
use super::tracing::Tracer;

#[derive(Clone, Copy)]
pub struct EditRules {
    /// As people write it.
    pub language: &'static str,
    pub grammar: SourceGrammar,
    pub probe: Probe,
    pub tracer: Tracer,
    /// Its own small slips at a node, which `cases audit` makes too.
    pub slips: fn(Node, &mut Vec<Edit>),
    /// Its own repairs of a node, which only `explain` tries.
    pub repairs: fn(Node, &Variables, &mut Vec<Edit>),
    /// What a port to it may need, to compute what its original does.
    pub porting: &'static [PortRewrite],
    /// Those that change several places, or go by what was observed.
    pub patches: for<'a> fn(&'a Tree, &Variables<'a>, &Observations) -> Vec<Patch>,
    /// What prints a value with so many decimals, where no format does.
    pub round: fn(Node, usize) -> Option<String>,
    /// What the schemata hold where a use of a variable gets another's name, if not just that name.
    pub stand_in: fn(Node, &Variable, &str) -> Option<String>,
    /// Has a program mark in its output each line where a read fails and nothing looks at its result.
    pub mark_failed_reads: Option<fn(&Tree) -> Option<Patch>>,
}

impl EditRules {
    /// With only the edits that every language gets.
    pub const fn new(language: &'static str, grammar: SourceGrammar, probe: Probe, tracer: Tracer) -> Self {
        Self {
            language,
            grammar,
            probe,
            tracer,
            slips: |_, _| {},
            repairs: |_, _, _| {},
            porting: &[],
            patches: |_, _, _| Vec::new(),
            round: |_, _| None,
            stand_in: |_, _, _| None,
            mark_failed_reads: None,
        }
    }
}
