//! Matches the submissions to the roster, so that each belongs to one student or to each member of one team.

use std::collections::{BTreeSet, HashMap};

use super::roster::{Person, Roster};
use super::submission::Submission;
use crate::diagnostic::{Diagnostic, Result};
use crate::grade::lms::interface::{Exemption, LmsTraits, Numbers};
use crate::grade::sheet::{fold, name_words};
use crate::grade::student::Student;
use crate::units::{count, list};

/// Whose a submission is. People are given by their place on the roster.
enum Match {
    /// With the cell that says so.
    Person(usize, usize),
    /// A group whose other members are not known, by the member that it is filed under.
    Representative(usize),
    Team(Vec<usize>),
    Nobody,
}

/// Names each submission's student, and adds an empty submission for everyone who has none.
pub fn enrol(
    roster: &Roster,
    lms: LmsTraits,
    submissions: Vec<Submission>,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Vec<Submission>> {
    let (index, people) = (RosterIndex::new(roster, lms, &submissions), &roster.people);
    let (mut enrolled, mut strangers, mut groups) = (Vec::new(), Vec::new(), Vec::new());
    let mut handed_in: Vec<Option<String>> = vec![None; people.len()];
    let mut matches_by_cell = vec![0; people[0].cells.len()];
    let total = submissions.len();
    for mut submission in submissions {
        let label = submission.student.label.clone();
        let found = index.whose(&submission.student)?;
        if matches!(found, Match::Representative(_)) {
            groups.push(label.clone());
        }
        let students = match found {
            Match::Person(person, cell) => {
                matches_by_cell[cell] += 1;
                vec![(person, index.named(person, &submission.student))]
            }
            Match::Representative(person) => vec![(person, index.named(person, &submission.student))],
            Match::Team(members) => {
                submission.notes.push(format!("handed in by the team {label}"));
                submission.team = Some(label.clone());
                let late = submission.student.late;
                members.into_iter().map(|it| (it, Student { late, ..index.student(it, 0) })).collect()
            }
            Match::Nobody => {
                strangers.push(label);
                submission.notes.push("not on the roster".into());
                // It may be a team's, and as a participant's it would be somebody else's.
                submission.student.id.take_if(|_| lms.numbers == Numbers::Participants);
                enrolled.push(submission);
                continue;
            }
        };
        for (person, student) in students {
            let enrolment = people[person].enrolment.clone();
            if let Some(other) = handed_in[person].replace(label.clone()) {
                let twice = format!("{}: both `{other}` and `{label}` are this student's", enrolment.place);
                return Err(Diagnostic::new(twice).help("take one of the two out of the download"));
            }
            enrolled.push(Submission { student, enrolment, ..submission.clone() });
        }
    }
    let matched = total - strangers.len();
    if 4 * matched < total.min(people.len()) {
        let (file, examples) = (roster.file(), list(&strangers));
        let message = format!(
            "{file} has a row for {matched} of {}, and none for {examples}",
            count(total, "submission")
        );
        return Err(Diagnostic::new(message).help(match lms.upload {
            Some(_) => format!(
                "nobody is graded; give {}'s {} for this class, with a `group` column if the work is teams'",
                lms.name, lms.roster
            ),
            None => {
                "nobody is graded; give a roster that has those names in a `name`, `login` or `team` column"
                    .into()
            }
        }));
    }
    let has_no_ids = lms.numbers == Numbers::Users && index.ids.is_empty();
    let could_be_anyones = !strangers.is_empty() && (lms.numbers == Numbers::Participants || has_no_ids);
    if !strangers.is_empty() {
        let message = format!("{} has no row for {}", roster.file(), count(strangers.len(), "submission"));
        warnings.push(Diagnostic::new(format!("{message}: {}", list(&strangers))).help(match lms.numbers {
            Numbers::Participants => format!("use this assignment's own {}", lms.roster),
            _ => "they are graded; check that none belongs to a student who is listed as missing".into(),
        }));
    }
    // Where no team has two submissions, the work is the teams', whatever names it bears.
    let submitters = |team: &Vec<usize>| team.iter().filter(|it| handed_in[**it].is_some()).count();
    let is_by_team = lms.shares_grades && index.teams.values().all(|team| submitters(team) < 2);
    let is_teammate = |person: &Person| {
        let has_submitter = index.teams.get(person.team.as_str()).is_some_and(|team| submitters(team) > 0);
        !groups.is_empty() || is_by_team && has_submitter
    };
    // The absent are labelled from the column that the others' submissions are named after.
    let usual = (0..matches_by_cell.len()).rev().max_by_key(|cell| matches_by_cell[*cell]).unwrap_or(0);
    for (at, person) in people.iter().enumerate().filter(|(at, _)| handed_in[*at].is_none()) {
        let mut enrolment = person.enrolment.clone();
        let has_no_name = person.cells[usual].is_empty() && !strangers.is_empty();
        let may_be_stranger =
            could_be_anyones || has_no_name || strangers.iter().any(|it| resembles(it, person));
        let doubt = may_be_stranger.then_some(Exemption::Unmatched);
        enrolment.exemption =
            person.if_absent.or(is_teammate(person).then_some(Exemption::Teammate)).or(doubt);
        if enrolment.exemption != Some(Exemption::TestStudent) {
            enrolled.push(Submission {
                student: index.student(at, usual),
                enrolment,
                ..Submission::default()
            });
        }
    }
    let teammates = enrolled.iter().filter(|it| it.enrolment.exemption == Some(Exemption::Teammate)).count();
    if teammates > 0 {
        let sign = groups.first().map(|name| format!(", such as `{name}`")).unwrap_or_default();
        let message = format!(
            "the work looks like that of groups{sign}, so {} with no submission of their own get no 0",
            count(teammates, "student")
        );
        warnings.push(Diagnostic::new(message).help(format!(
            "{} passes a group's grade on to its members; to list them here, add a `group_name` column to the roster",
            lms.name
        )));
    }
    Ok(enrolled)
}

/// The people on a roster, by everything that a submission may say of them.
struct RosterIndex<'a> {
    file: &'a str,
    people: &'a [Person],
    lms: LmsTraits,
    /// Empty unless the roster's IDs are the ones that the LMS uses.
    ids: HashMap<&'a str, usize>,
    aliases: HashMap<String, BTreeSet<(usize, usize)>>,
    teams: HashMap<&'a str, Vec<usize>>,
    /// By their folded names.
    team_names: HashMap<String, BTreeSet<&'a str>>,
    /// Moodle's numbers in the download are those of teams.
    has_team_numbers: bool,
}

impl<'a> RosterIndex<'a> {
    fn new(roster: &'a Roster, lms: LmsTraits, submissions: &[Submission]) -> Self {
        let (file, people) = (roster.file(), &roster.people);
        let (ids, aliases, teams, team_names, has_team_numbers) = Default::default();
        let mut index = Self { file, people, lms, ids, aliases, teams, team_names, has_team_numbers };
        for (at, person) in people.iter().enumerate() {
            index.ids.insert(&person.id, at);
            for (alias, cell) in person.aliases() {
                index.aliases.entry(alias).or_default().insert((at, cell));
            }
            if !person.team.is_empty() {
                index.teams.entry(&person.team).or_default().push(at);
                index.team_names.entry(fold(&person.team)).or_default().insert(&person.team);
            }
        }
        let is_team =
            |submission: &Submission| index.team_names.contains_key(&fold(&submission.student.label));
        index.has_team_numbers = lms.numbers == Numbers::Participants && submissions.iter().any(is_team);
        let ids = submissions.iter().filter_map(|submission| submission.student.id.as_deref());
        let (known, unknown): (Vec<_>, Vec<_>) = ids.partition(|id| index.ids.contains_key(id));
        let is_worksheet = lms.numbers == Numbers::Participants && people[0].is_participant;
        if !is_worksheet && (index.has_team_numbers || known.len() < unknown.len().max(1)) {
            index.ids.clear();
        }
        index
    }

    fn whose(&self, student: &Student) -> Result<Match> {
        let label = &student.label;
        let found = if self.has_team_numbers { Vec::new() } else { self.find(student) };
        let by_id = student.id.is_some() && !self.ids.is_empty();
        Ok(match found[..] {
            [(person, cell)] if !by_id || bears_name(label, &self.people[person]) => {
                Match::Person(person, cell)
            }
            [(person, _)] if self.lms.shares_grades => {
                let team = self.team(label, Some(person))?;
                team.map_or(Match::Representative(person), Match::Team)
            }
            [_] => Match::Nobody,
            [] => self.team(label, None)?.map_or(Match::Nobody, Match::Team),
            _ => {
                let rows = count(found.len(), "row");
                let places = list(found.iter().map(|it| format!("line {}", self.people[it.0].line)));
                return Err(Diagnostic::new(format!("the submission of `{label}` fits {rows} of {}: {places}", self.file))
                    .help("add a `user id` column with the number in each one's file names, or a `login` column and name the submissions by it"));
            }
        })
    }

    /// The members of the team that `label` names, which is that of `member` if one is known.
    fn team(&self, label: &str, member: Option<usize>) -> Result<Option<Vec<usize>>> {
        let mut names = Vec::from_iter(self.team_names.get(&fold(label)).into_iter().flatten().copied());
        names.retain(|name| member.is_none_or(|member| self.people[member].team == *name));
        let is_exact = |name: &&str| *name == label || name.replace('_', " ") == label;
        if names.iter().any(is_exact) {
            names.retain(is_exact);
        }
        match names[..] {
            [] => Ok(None),
            [name] => Ok(Some(self.teams[name].clone())),
            _ => Err(Diagnostic::new(format!("the submission of `{label}` fits the teams {}", list(names)))
                .help(format!("spell each team one way in {}", self.file))),
        }
    }

    /// `student` with what the roster knows of the person at `at`.
    fn named(&self, at: usize, student: &Student) -> Student {
        let Student { name, id, .. } = self.student(at, 0);
        Student { name: name.or(student.name.clone()), id: student.id.clone().or(id), ..student.clone() }
    }

    /// Everyone whom `student` may be, each with the cell that says so.
    fn find(&self, student: &Student) -> Vec<(usize, usize)> {
        if let Some(id) = student.id.as_deref().filter(|_| !self.ids.is_empty()) {
            return self.ids.get(id).map(|person| (*person, 0)).into_iter().collect();
        }
        // A clone of a repository is named `assignment-login`.
        let label = &student.label;
        let tails = label.match_indices('-').map(|(at, _)| &label[at..]).filter(|_| self.lms.has_prefixes);
        let logins = tails.filter_map(|tail| self.aliases.get(&fold(tail)));
        let logins = logins.filter(|found| {
            found.iter().any(|(person, cell)| {
                *cell > 0 && label.ends_with(&format!("-{}", self.people[*person].cells[*cell]))
            })
        });
        // Where the roster has logins, one that it lacks is somebody else's.
        let by_name = student.name.iter().filter_map(|name| self.aliases.get(&fold(name)));
        let by_name =
            by_name.filter(|found| found.iter().all(|it| self.people[it.0].enrolment.login.is_empty()));
        let first = self.aliases.get(&fold(label)).into_iter().chain(logins).chain(by_name).next();
        let mut found = Vec::from_iter(first.into_iter().flatten().copied());
        let has_id = |(person, _): &(usize, usize)| {
            student.id.as_ref().is_some_and(|id| self.people[*person].cells.contains(id))
        };
        if found.iter().any(has_id) {
            found.retain(has_id);
        }
        let is_exact = |(person, cell): &(usize, usize)| self.people[*person].cells[*cell] == *label;
        if found.iter().any(is_exact) {
            found.retain(is_exact);
        }
        found.dedup_by_key(|(person, _)| *person);
        found
    }

    /// The person at `at`, labelled by `cell` if they have it.
    fn student(&self, at: usize, cell: usize) -> Student {
        let Person { cells, name, id, .. } = &self.people[at];
        // An ID of another kind could give a grade to the wrong student in the LMS.
        let is_usable = !self.ids.is_empty() || self.lms.numbers == Numbers::None;
        let label = [&cells[cell]].into_iter().chain(cells).find(|cell| !cell.is_empty());
        Student {
            label: label.cloned().unwrap_or_default(),
            name: (!name.is_empty()).then(|| name.clone()),
            id: (is_usable && !id.is_empty()).then(|| id.clone()),
            late: false,
        }
    }
}

/// Whether the submission called `label` may be that of `person`, though it does not match them.
fn resembles(label: &str, person: &Person) -> bool {
    // A roster that was read in another code page than its own keeps only its ASCII letters.
    let [own, given] = [&person.name, label].map(|name| {
        let mut letters = Vec::from_iter(name.to_ascii_lowercase().bytes().filter(u8::is_ascii_alphabetic));
        letters.sort_unstable();
        letters
    });
    if !person.name.is_ascii() && own.len() > 2 && strsim::generic_levenshtein(&own, &given) < 2 {
        return true;
    }
    let label = fold(label);
    let is_near = |name: &String| {
        name.chars().count() > 2 && (label.contains(name) || strsim::osa_distance(&label, name) < 2)
    };
    name_words(&person.name).iter().chain(&person.enrolment.aliases).any(is_near)
}

/// Whether the LMS would call `person` by `label`. Blind marking calls everyone the same.
fn bears_name(label: &str, person: &Person) -> bool {
    let label = fold(label);
    label == "participant"
        || person.enrolment.aliases.contains(&label)
        || name_words(&person.name).iter().all(|word| label.contains(word))
}
