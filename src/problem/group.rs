//! Groups of cases: one tree that states the scoring rules of every format, and adds results up to a score.

use std::collections::HashSet;

use super::case::Case;

#[derive(Debug, Clone, Default, PartialEq, serde::Serialize, serde::Deserialize)]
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

#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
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
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Aggregate {
    #[default]
    Sum,
    Min,
    Max,
    Average,
}

/// When a group counts as passed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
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

    /// The sum of `groups`.
    pub fn total(groups: Vec<Self>) -> Self {
        let points = groups.iter().filter(|group| !group.ignored).map(|group| group.points).sum();
        Self { points, members: groups.into_iter().map(GroupMember::Group).collect(), ..Self::default() }
    }

    pub fn one_point_each(cases: &[Case]) -> Self {
        Self::shared("", cases.len() as f64, &cases.iter().collect::<Vec<_>>())
    }
}

/// What a checker awards in place of all or nothing.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Award {
    /// From 0 to 1, of the case's points.
    Share(f64),
    Points(f64),
}

/// How one case went. A case that did not run is the default.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Credit {
    pub passed: bool,
    pub award: Option<Award>,
}

/// What a group scored, and the groups inside it.
#[derive(Debug, Clone, PartialEq)]
pub struct Score {
    pub name: String,
    pub points: f64,
    /// `None` if there is no bound.
    pub most: Option<f64>,
    pub passed: bool,
    /// The group that it requires and that did not pass.
    pub blocked_by: Option<String>,
    pub groups: Vec<Score>,
}

impl Group {
    /// `credit` is asked about each case by its name.
    pub fn score(&self, credit: &dyn Fn(&str) -> Credit) -> Score {
        self.tally(credit, &mut HashSet::new())
    }

    fn tally<'a>(&'a self, credit: &dyn Fn(&str) -> Credit, failed: &mut HashSet<&'a str>) -> Score {
        let mut groups = Vec::new();
        let mut counted: Vec<(bool, f64)> = Vec::new();
        let mut stopped = false;
        for member in &self.members {
            let (passed, points) = match member {
                GroupMember::Case { name, points, consolation } => match credit(name) {
                    Credit { passed, award: Some(Award::Share(share)) } => (passed, points * share),
                    Credit { passed, award: Some(Award::Points(points)) } => (passed, points),
                    Credit { passed, award: None } => (passed, if passed { *points } else { *consolation }),
                },
                GroupMember::Group(group) => {
                    let score = group.tally(credit, failed);
                    let result = (score.passed, score.points);
                    groups.push(score);
                    if group.ignored {
                        continue;
                    }
                    result
                }
            };
            if !stopped {
                counted.push((passed, points));
            }
            stopped |= self.stops_at_failure && !passed;
        }
        let blocked_by = self.requires.iter().find(|name| failed.contains(name.as_str())).cloned();
        let passed = blocked_by.is_none()
            && match self.passing {
                Passing::AllPass => counted.iter().all(|(passed, _)| *passed),
                Passing::AnyPasses => counted.is_empty() || counted.iter().any(|(passed, _)| *passed),
                Passing::Always => true,
            };
        if !passed {
            failed.insert(&self.name);
        }
        let points =
            if blocked_by.is_some() || self.needs_all && !passed { 0.0 } else { self.aggregate.of(&counted) };
        Score { name: self.name.clone(), points, most: self.points, passed, blocked_by, groups }
    }
}

impl Aggregate {
    /// Rounded to nine decimals, so that three thirds of 100 are 100.
    fn of(self, results: &[(bool, f64)]) -> f64 {
        let points = results.iter().map(|(_, points)| *points);
        let exact = match self {
            Self::Sum => points.sum(),
            Self::Min => points.reduce(f64::min).unwrap_or(0.0),
            Self::Max => points.reduce(f64::max).unwrap_or(0.0),
            Self::Average => points.sum::<f64>() / results.len().max(1) as f64,
        };
        // Adding zero turns the -0 of an empty sum into 0.
        if exact.abs() < 1e6 { (exact * 1e9).round() / 1e9 + 0.0 } else { exact }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A group of cases named by single letters.
    fn group(name: &str, aggregate: Aggregate, points: f64, cases: &str) -> Group {
        let case = |name: char| GroupMember::Case { name: name.into(), points, consolation: 0.0 };
        Group { name: name.into(), aggregate, members: cases.chars().map(case).collect(), ..Group::default() }
    }

    /// The score when the cases in `passed` pass, and `h` earns half.
    fn points(group: &Group, passed: &str) -> f64 {
        let award = |name: &str| (name == "h").then_some(Award::Share(0.5));
        group.score(&|name| Credit { passed: passed.contains(name), award: award(name) }).points
    }

    #[test]
    fn members_aggregate() {
        let table = [
            (Aggregate::Sum, 15.0),
            (Aggregate::Min, 0.0),
            (Aggregate::Max, 10.0),
            (Aggregate::Average, 5.0),
        ];
        for (aggregate, expected) in table {
            assert_eq!(points(&group("", aggregate, 10.0, "abh"), "a"), expected, "{aggregate:?}");
        }
        assert_eq!(points(&group("", Aggregate::Sum, 100.0 / 7.0, "abcdefg"), "abcdefg"), 100.0);
    }

    #[test]
    fn a_group_scores_only_after_those_that_it_requires_however_indirectly() {
        let after = |first: &str, group| Group { requires: vec![first.into()], ..group };
        let total = Group::total(vec![
            Group { ignored: true, ..group("sample", Aggregate::Min, 5.0, "s") },
            after("sample", group("small", Aggregate::Min, 30.0, "a")),
            after("small", group("large", Aggregate::Min, 70.0, "b")),
        ]);
        assert_eq!(["sab", "sa", "sb", "ab"].map(|passed| points(&total, passed)), [100.0, 30.0, 0.0, 0.0]);
    }

    #[test]
    fn cases_after_a_failure_can_be_left_out() {
        let group = Group { stops_at_failure: true, ..group("", Aggregate::Sum, 1.0, "abc") };
        assert_eq!(points(&group, "ac"), 1.0);
    }
}
