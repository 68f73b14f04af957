//! No LMS: a file or a folder for each student, and a roster that a teacher typed.

use super::interface::{Download, Lms, LmsTraits, Owner, RosterField};
use crate::grade::student::Student;

pub struct Plain;

impl Lms for Plain {
    fn traits(&self) -> LmsTraits {
        LmsTraits { has_prefixes: true, ..LmsTraits::default() }
    }

    /// `alice.cpp`, `alice.tar.gz` or the folder `alice`.
    fn owner(&self, name: &str, is_file: bool, _: &Download) -> Option<Owner> {
        let stem =
            name.rsplit_once('.').filter(|_| is_file).map_or(name, |(stem, _)| stem.trim_end_matches(".tar"));
        let student = Student { label: stem.to_owned(), ..Student::default() };
        Some(Owner { student, file: if is_file { name.into() } else { String::new() }, ..Owner::default() })
    }

    fn headings(&self) -> &'static [(RosterField, &'static [&'static str])] {
        &[
            (RosterField::Name, &["name", "names", "fullname", "studentname", "student", "students"]),
            (RosterField::FirstName, &["firstname", "givenname", "first"]),
            (RosterField::LastName, &["lastname", "surname", "familyname", "last"]),
            (RosterField::Id, &["id", "userid", "studentid"]),
            (RosterField::Login, &["login", "loginid", "username", "user", "netid"]),
            (RosterField::Alias, &["email", "emailaddress", "sid", "studentnumber"]),
            (RosterField::Team, &["team", "group", "groupname"]),
        ]
    }
}
