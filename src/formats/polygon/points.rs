//! The groups of a Polygon package and their points.

use std::collections::{BTreeSet, HashMap};

use super::xml::XmlElement;
use crate::diagnostic::Result;
use crate::problem::{Case, Group, GroupMember, Worth};

/// `None` if nothing has points. Also tells `cases` what each is worth.
pub fn assign(testset: XmlElement, cases: &mut [Case]) -> Result<Option<Group>> {
    let (tests, declared) = (testset.all("tests/test"), testset.all("groups/group"));
    if !tests.iter().chain(&declared).any(|it| it.0.has_attribute("points")) {
        return Ok(None);
    }
    let mut groups: Vec<Group> = Vec::new();
    let mut indices = HashMap::new();
    for (test, case) in tests.iter().zip(cases) {
        let (name, points) = (test.attribute("group"), test.points()?.unwrap_or(0.0));
        let index = *indices.entry(name).or_insert(groups.len());
        if index == groups.len() {
            groups.push(Group { name: name.into(), points: Some(0.0), ..Group::default() });
        }
        let group = &mut groups[index];
        group.members.push(GroupMember::case(case, points));
        group.points = group.points.map(|sum| sum + points);
        case.options.worth = if points > 0.0 { Worth::AtMost(points) } else { Worth::Open };
    }
    for element in declared {
        let Some(group) = indices.get(element.attribute("name")).map(|index| &mut groups[*index]) else {
            continue;
        };
        group.requires =
            element.all("dependencies/dependency").iter().map(|it| it.attribute("group").into()).collect();
        let complete = element.attribute("points-policy") == "complete-group";
        // Usually the tests carry the points, and the group only repeats their sum.
        if let Some(points) = element.points()?.filter(|_| group.points == Some(0.0)) {
            let each = points / group.members.len() as f64;
            group.points = Some(points);
            for member in &mut group.members {
                if let GroupMember::Case { points, .. } = member {
                    *points = each;
                }
            }
        }
        group.needs_all = complete;
    }
    Ok(Some(Group::total(in_dependency_order(groups))))
}

/// Each group after those that it requires, and otherwise in the order given. That order also breaks a cycle.
fn in_dependency_order(groups: Vec<Group>) -> Vec<Group> {
    let indices: HashMap<&str, usize> = groups.iter().map(|group| group.name.as_str()).zip(0..).collect();
    let (mut unmet, mut dependents) = (vec![0; groups.len()], vec![Vec::new(); groups.len()]);
    for (index, group) in groups.iter().enumerate() {
        for required in group.requires.iter().filter_map(|name| indices.get(name.as_str())) {
            unmet[index] += 1;
            dependents[*required].push(index);
        }
    }
    // The least is the first that waits for none, if there is such a one.
    let mut queue: BTreeSet<(bool, usize)> = unmet.iter().map(|count| *count > 0).zip(0..).collect();
    let mut groups: Vec<Option<Group>> = groups.into_iter().map(Some).collect();
    let mut ordered = Vec::new();
    while let Some((_, index)) = queue.pop_first() {
        ordered.extend(groups[index].take());
        for &dependent in &dependents[index] {
            unmet[dependent] -= 1;
            if unmet[dependent] == 0 && queue.remove(&(true, dependent)) {
                queue.insert((false, dependent));
            }
        }
    }
    ordered
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::files::tests::seeded;

    fn by_rescanning(mut groups: Vec<Group>) -> Vec<Group> {
        let mut ordered = Vec::new();
        while !groups.is_empty() {
            let is_ready = |group: &Group| groups.iter().all(|other| !group.requires.contains(&other.name));
            ordered.push(groups.remove(groups.iter().position(is_ready).unwrap_or(0)));
        }
        ordered
    }

    proptest! {
        #![proptest_config(seeded())]
        #[test]
        fn the_order_is_that_of_its_naive_twin(all in prop::collection::vec(prop::collection::vec("[0-7]", 0..3), 0..8)) {
            let group = |(requires, name): (_, usize)| Group { name: name.to_string(), requires, ..Group::default() };
            let groups: Vec<Group> = all.into_iter().zip(0..).map(group).collect();
            prop_assert_eq!(in_dependency_order(groups.clone()), by_rescanning(groups));
        }
    }
}
