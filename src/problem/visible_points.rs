//! The points that the visible cases decide by themselves.

use std::collections::HashSet;

use super::group::{Aggregate, Credit, Group, GroupMember};

impl Group {
    /// What passing every case scores.
    pub fn full_marks(&self) -> f64 {
        let perfect = self.score(&|_| Credit { passed: true, award: None });
        perfect.most.unwrap_or(perfect.points)
    }

    /// Itself without the `hidden` cases. What a hidden case could take away is worth nothing in it.
    pub fn without(&self, hidden: &HashSet<&str>) -> Self {
        self.pruned(hidden, &mut HashSet::new()).0
    }

    /// Also says whether it depends on a hidden case, as the groups in `open` do.
    fn pruned<'a>(&'a self, hidden: &HashSet<&str>, open: &mut HashSet<&'a str>) -> (Self, bool) {
        let (mut members, mut is_cut) = (Vec::new(), false);
        for member in &self.members {
            match member {
                GroupMember::Case { name, .. } if hidden.contains(name.as_str()) => is_cut = true,
                GroupMember::Case { .. } => members.push(member.clone()),
                GroupMember::Group(group) => {
                    let (kept, is_open) = group.pruned(hidden, open);
                    is_cut |= is_open;
                    members
                        .extend((!is_open || !kept.members.is_empty()).then_some(GroupMember::Group(kept)));
                }
            }
        }
        let (waiting, requires): (Vec<_>, Vec<_>) =
            self.requires.iter().cloned().partition(|name| open.contains(name.as_str()));
        let is_open = is_cut || !waiting.is_empty();
        let mut group = Self { members, requires, name: self.name.clone(), ..*self };
        let adds_up = self.aggregate == Aggregate::Sum && !self.needs_all && !self.stops_at_failure;
        if is_open && (!adds_up || !waiting.is_empty()) {
            group.drop_points();
        }
        if is_open {
            open.insert(&self.name);
            group.points = self.points.map(|_| Self { points: None, ..group.clone() }.full_marks());
        }
        (group, is_open)
    }

    fn drop_points(&mut self) {
        (self.points, self.ignored) = (Some(0.0), true);
        for member in &mut self.members {
            match member {
                GroupMember::Case { points, consolation, .. } => (*points, *consolation) = (0.0, 0.0),
                GroupMember::Group(group) => group.drop_points(),
            }
        }
    }
}
