//! Groups of cases and their points: one tree that states the scoring rules of every format.

use super::case::Case;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Group {
    pub name: String,
    /// The most that it can score; `None` if there is no bound.
    pub points: Option<f64>,
    pub aggregate: Aggregate,
    pub members: Vec<GroupMember>,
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
pub enum GroupMember {
    Case {
        name: String,
        /// What it scores when it is accepted and its checker gives no points of its own.
        points: f64,
        /// What it scores when it fails.
        consolation: f64,
    },
    Group(Group),
}

impl GroupMember {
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
        let members = cases.iter().map(|case| GroupMember::case(case, points / cases.len() as f64)).collect();
        Self { name: name.into(), points: Some(points), members, ..Self::default() }
    }

    /// The worst case decides how many of `points` are scored.
    pub fn all_or_nothing(name: &str, points: f64, cases: &[&Case]) -> Self {
        let members = cases.iter().map(|case| GroupMember::case(case, points)).collect();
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
        Self { points, members: groups.into_iter().map(GroupMember::Group).collect(), ..Self::default() }
    }

    pub fn one_point_each(cases: &[Case]) -> Self {
        Self::shared("", cases.len() as f64, &cases.iter().collect::<Vec<_>>())
    }
}
