//! Groups of cases and their points: one tree that states the scoring rules of every format.

use std::collections::HashMap;

use super::files::{Glob, list};
use super::{Case, Problem, Worth};
use crate::diagnostic::Diagnostic;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Group {
    pub name: String,
    /// The most that it can score; `None` if there is no bound.
    pub points: Option<f64>,
    pub aggregate: Aggregate,
    pub members: Vec<Member>,
    /// Earlier groups that must pass, or this one scores nothing.
    pub requires: Vec<String>,
    pub passing: Passing,
    /// Members after the first that fails do not count.
    pub stops_at_failure: bool,
    /// It scores nothing unless it passes.
    pub needs_all: bool,
    /// It adds nothing to the group above it, which may still require it.
    pub ignored: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Member {
    Case {
        name: String,
        /// What it scores when it is accepted and its checker gives no points of its own.
        points: f64,
        /// What it scores when it fails.
        consolation: f64,
    },
    Group(Group),
}

impl Member {
    pub fn case(case: &Case, points: f64) -> Self {
        Self::Case { name: case.name.clone(), points, consolation: 0.0 }
    }
}

/// How the scores of a group's members become its own.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Aggregate {
    #[default]
    Sum,
    Min,
    Max,
    Average,
}

/// When a group counts as passed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Passing {
    #[default]
    AllPass,
    AnyPasses,
    Always,
}

impl Group {
    /// Each case scores its share of `points`.
    pub fn shared(name: &str, points: f64, cases: &[&Case]) -> Self {
        let members = cases.iter().map(|case| Member::case(case, points / cases.len() as f64)).collect();
        Self { name: name.into(), points: Some(points), members, ..Self::default() }
    }

    /// The worst case decides how many of `points` are scored.
    pub fn all_or_nothing(name: &str, points: f64, cases: &[&Case]) -> Self {
        let members = cases.iter().map(|case| Member::case(case, points)).collect();
        Self {
            name: name.into(),
            points: Some(points),
            aggregate: Aggregate::Min,
            members,
            ..Self::default()
        }
    }

    /// The sum of `groups`.
    pub fn total(groups: Vec<Self>) -> Self {
        let points = groups.iter().filter(|group| !group.ignored).map(|group| group.points).sum();
        Self { points, members: groups.into_iter().map(Member::Group).collect(), ..Self::default() }
    }

    pub(super) fn one_point_each(cases: &[Case]) -> Self {
        Self::shared("", cases.len() as f64, &cases.iter().collect::<Vec<_>>())
    }
}

/// A `[groups.NAME]` table.
#[derive(Debug)]
pub(super) struct Declared {
    pub name: String,
    /// With none, the cases in the folder of the group's name.
    pub cases: Vec<Glob>,
    pub points: Option<f64>,
    pub each: bool,
    pub hidden: bool,
    pub requires: Vec<String>,
    /// Points at its heading.
    mark: Diagnostic,
}

impl Declared {
    pub fn new(name: &str, mark: Diagnostic) -> Self {
        let name = name.to_owned();
        Self { name, cases: Vec::new(), points: None, each: false, hidden: false, requires: Vec::new(), mark }
    }

    fn holds(&self, case: &Case) -> bool {
        if self.cases.is_empty() {
            return case
                .name
                .strip_prefix(&self.name)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
        }
        let file = case.input.name.rsplit('/').next().unwrap_or_default();
        let with_extension = format!("{}{}", case.name, file.rfind('.').map_or("", |at| &file[at..]));
        let names = [&case.name, &with_extension, &case.input.name];
        self.cases
            .iter()
            .any(|glob| glob.matches(names[0]) || glob.matches_file(names[1]) || glob.matches_file(names[2]))
    }
}

/// Gives the problem the groups of its config.
pub(super) fn apply(problem: &mut Problem, declared: &[Declared]) {
    if declared.is_empty() || problem.cases.is_empty() {
        return;
    }
    // A hidden group with no cases has a slip in its name, and any case in no group may be one of its own.
    let astray =
        declared.iter().any(|group| group.hidden && !problem.cases.iter().any(|case| group.holds(case)));
    for case in &mut problem.cases {
        let mut groups = declared.iter().filter(|group| group.holds(case)).peekable();
        let hidden = if groups.peek().is_none() { astray } else { groups.any(|group| group.hidden) };
        case.hidden |= hidden;
    }
    let mut groups = Vec::new();
    for group in declared {
        let cases: Vec<&Case> = problem.cases.iter().filter(|case| group.holds(case)).collect();
        if cases.is_empty() {
            let names = list(problem.cases.iter().map(|case| &case.name));
            let help = format!(
                "put them in a folder {}/, or name them with `cases = \"GLOB\"`; there are {names}",
                group.name
            );
            let message = format!("the group `{}` has no cases", group.name);
            problem.unpaired.push(Diagnostic { message, ..group.mark.clone() }.help(help));
        }
        let make = if group.each { Group::shared } else { Group::all_or_nothing };
        groups.push(Group {
            requires: group.requires.clone(),
            ..make(&group.name, group.points.unwrap_or(0.0), &cases)
        });
    }
    if declared.iter().any(|group| group.points.is_some()) {
        let worth: HashMap<&str, f64> = (groups.iter().flat_map(|group| &group.members))
            .filter_map(|member| match member {
                Member::Case { name, points, .. } if *points > 0.0 => Some((name.as_str(), *points)),
                _ => None,
            })
            .collect();
        for case in &mut problem.cases {
            case.setup.worth =
                worth.get(case.name.as_str()).map_or(Worth::Open, |points| Worth::AtMost(*points));
        }
        problem.points = Some(Group::total(groups));
        let loose: Vec<_> =
            problem.cases.iter().filter(|case| !declared.iter().any(|group| group.holds(case))).collect();
        if !loose.is_empty() {
            let names = list(loose.iter().map(|case| &case.name));
            let exposed = !astray && declared.iter().any(|group| group.hidden);
            let also = if exposed { " and not hidden" } else { "" };
            problem.notes.push(format!("in no group, and so worth no points{also}: {names}"));
        }
    }
}
