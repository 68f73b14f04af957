//! What `init` and `listen` say of a new problem.

use super::{View, card};
use crate::text::escape;
use crate::units::count;
use crate::workflows::listen::Saved;

pub fn report(files: &[&str], folder: &str, is_example: bool, view: &View) -> String {
    let (what, first) = match is_example {
        true => (count(files.len(), "file"), ""),
        false => (files.join(", "), "add a solution and a case, then "),
    };
    let next = card::advice("next", &format!("{first}{}", view.inside(folder).command(&["run"])));
    format!("wrote {what} in {}\n{next}", escape(folder))
}

pub fn saved(Saved { name, folder, source, cases, new }: &Saved, view: &View) -> String {
    let what = if *new { count(cases, "case") } else { "there already".into() };
    let (place, next) = match source {
        Some(source) => (format!("{} and ", escape(source)), view.command(&["run", folder, "--watch"])),
        None => (String::new(), view.inside(folder).command(&["run", "--watch"])),
    };
    format!("{place}{folder}/  {}, {what}\n{}", escape(name), card::advice("next", &next))
}
