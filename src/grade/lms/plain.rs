//! No LMS: a file or a folder for each student, and a roster that a teacher typed.

use super::interface::{Download, Field, Lms, Owner, Traits};
use crate::grade::student::Student;

pub struct Plain;

impl Lms for Plain {
    fn traits(&self) -> Traits {
        Traits { has_prefixes: true, ..Traits::default() }
    }

    /// `alice.cpp`, `alice.tar.gz` or the folder `alice`.
    fn owner(&self, name: &str, is_file: bool, _: &Download) -> Option<Owner> {
        let stem =
            name.rsplit_once('.').filter(|_| is_file).map_or(name, |(stem, _)| stem.trim_end_matches(".tar"));
        let student = Student { label: stem.to_owned(), ..Student::default() };
        Some(Owner { student, file: if is_file { name.into() } else { String::new() }, ..Owner::default() })
    }

    fn headings(&self) -> &'static [(Field, &'static [&'static str])] {
        &[
            (Field::Name, &["name", "names", "fullname", "studentname", "student", "students"]),
            (Field::FirstName, &["firstname", "givenname", "first"]),
            (Field::LastName, &["lastname", "surname", "familyname", "last"]),
            (Field::Id, &["id", "userid", "studentid"]),
            (Field::Login, &["login", "loginid", "username", "user", "netid"]),
            (Field::Alias, &["email", "emailaddress", "sid", "studentnumber"]),
            (Field::Team, &["team", "group", "groupname"]),
        ]
    }
}
