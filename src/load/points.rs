//! What the `points` of groups and of single cases make each case worth.
//!
//! | The case is in | It is worth |
//! |---|---|
//! | A group with points, scored by `each` | The group's points, shared in proportion to the cases' own |
//! | A group with points, scored by `all` | The group's points, if all of its cases pass |
//! | No group with points | Its own; by default 1, or 0 if any group has points |

use crate::config::GroupTable;
use crate::diagnostic::Diagnostic;
use crate::formats::description::CaseSet;
use crate::problem::{Aggregate, Case, Group, GroupMember, Messages, Worth};

/// `members` has the indices of the cases of each of `tables`. A package's points give way only to a group's.
pub fn apply(set: &mut CaseSet, tables: &[GroupTable], members: &[Vec<usize>], messages: &mut Messages) {
    let by_groups = tables.iter().any(|table| table.points.is_some());
    let is_stated = |case: &Case| case.options.points.is_some();
    if !by_groups && (set.points.is_some() || !set.cases.iter().any(is_stated)) {
        return;
    }
    let cases = &mut set.cases;
    cases.iter_mut().for_each(|case| case.options.worth = Worth::Open);
    // What each case brings along, until a group has taken that.
    let default = if by_groups { 0.0 } else { 1.0 };
    let mut own = Vec::from_iter(cases.iter().map(|case| case.options.points.unwrap_or(default)));
    let scored = tables.iter().zip(members).filter(|(table, _)| table.points.is_some());
    scored.flat_map(|(_, indices)| indices).for_each(|index| own[*index] = 0.0);
    let mut groups = Vec::new();
    for (table, indices) in tables.iter().zip(members) {
        let weight = |index: &usize| match table.points {
            Some(_) => cases[*index].options.points.unwrap_or(1.0),
            None => std::mem::take(&mut own[*index]),
        };
        let weights = Vec::from_iter(indices.iter().map(weight));
        let sum = weights.iter().sum::<f64>() + 0.0;
        let (points, each) =
            (table.points.unwrap_or(sum), table.each.unwrap_or(table.points.is_none() && sum > 0.0));
        if !each && table.points.is_some() && indices.iter().any(|index| is_stated(&cases[*index])) {
            let message = format!("the points of the cases in the group `{}` do not count", table.name);
            messages.warnings.push(Diagnostic::new(message).help("give it `scoring = \"each\"`"));
        }
        let worth = |weight: f64| match each {
            true if sum > 0.0 => points * weight / sum,
            true => points / indices.len() as f64,
            false => points,
        };
        let members =
            indices.iter().zip(weights).map(|(index, weight)| member(&mut cases[*index], worth(weight)));
        groups.push(Group {
            name: table.name.clone(),
            points: Some(points),
            aggregate: if each { Aggregate::Sum } else { Aggregate::Min },
            members: members.collect(),
            requires: table.requires.clone(),
            ..Group::default()
        });
    }
    let mut total = Group::total(groups);
    for (case, points) in cases.iter_mut().zip(own).filter(|(_, points)| *points > 0.0) {
        total.members.push(member(case, points));
        total.points = total.points.map(|sum| sum + points);
    }
    total.points = total.points.map(|sum| (sum * 1e9).round() / 1e9 + 0.0);
    set.points = Some(total);
}

fn member(case: &mut Case, points: f64) -> GroupMember {
    if points > 0.0 {
        case.options.worth = Worth::AtMost(points);
    }
    GroupMember::case(case, points)
}
