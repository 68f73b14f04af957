//! A problem as Competitive Companion describes it, and the folder that it becomes.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::template::Template;
use crate::diagnostic::{Advice, Context, Diagnostic, Result};
use crate::event::Events;
use crate::formats::Header;
use crate::problem::NamedFiles;
use crate::sys::NameRules;
use crate::text;
use crate::writing::{holds, write_new};

const MOST_TESTS: usize = 1000;
const LONGEST_NAME: usize = 50;

#[derive(Debug, Deserialize)]
pub struct Posted {
    name: String,
    pub url: Option<String>,
    tests: Vec<PostedSample>,
    #[serde(flatten)]
    header: Header,
}

#[derive(Debug, Deserialize)]
struct PostedSample {
    input: String,
    output: String,
}

#[derive(Debug, Serialize)]
pub struct Saved {
    pub name: String,
    pub folder: String,
    /// With a template: the source beside that folder.
    pub source: Option<String>,
    pub cases: usize,
    /// False if the folder held this problem already.
    pub new: bool,
}

pub fn parse(body: &[u8]) -> Result<Posted, String> {
    let mut posted: Posted = serde_json::from_slice(body)
        .map_err(|error| format!("it is no problem from Competitive Companion: {error}"))?;
    if posted.tests.len() > MOST_TESTS {
        return Err(format!("it has more than {MOST_TESTS} tests"));
    }
    posted.header.files().map_err(|why| why.to_string())?;
    // The samples of an interactive problem are one side of a talk, and no cases.
    if posted.header.is_interactive() {
        posted.tests.clear();
    }
    Ok(posted)
}

/// One harmless path component: the words of `name`, joined by hyphens.
fn slug(name: &str) -> String {
    let name = name.to_lowercase();
    let words: Vec<&str> =
        name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let slug: String = words.join("-").chars().take(LONGEST_NAME).collect();
    match slug.trim_end_matches('-') {
        "" => "problem".into(),
        // These would be taken for a part of the folder that they are in.
        slug @ ("cases" | "solutions") => format!("{slug}-problem"),
        slug if NameRules::EVERYWHERE.fault(slug).is_some() => format!("{slug}-problem"),
        slug => slug.into(),
    }
}

/// What a contest calls the problem: the `B1` of `B1. Name` or `B1 - Name`.
fn index(name: &str) -> Option<&str> {
    let (index, rest) = name.split_at(name.find(|letter: char| !letter.is_ascii_alphanumeric())?);
    let is_short = index.trim_end_matches(|last: char| last.is_ascii_digit()).len() == 1 || index == "Ex";
    let is_set_off = [". ", " - ", ": ", ") "].iter().any(|mark| rest.starts_with(mark));
    (is_short && is_set_off && index.len() < 4 && index.starts_with(char::is_uppercase)).then_some(index)
}

impl Posted {
    fn config(&self) -> String {
        let comment =
            |text: &String| format!("# {}\n", text::escape(text.chars().take(300).collect::<String>()));
        let mut config: String = [&self.name].into_iter().chain(&self.url).map(comment).collect();
        config += "\n[limits]\n";
        config.extend(self.header.time().map(|time| format!("time = \"{}ms\"\n", time.as_millis())));
        config.extend(self.header.memory().map(|memory| format!("memory = \"{}MiB\"\n", memory.0 >> 20)));
        let NamedFiles { input, output } = self.header.files().unwrap_or_default();
        let files = [("input", input), ("output", output)].into_iter();
        let files: String =
            files.filter_map(|(key, name)| Some(format!("{key} = {}\n", toml::Value::from(name?)))).collect();
        if !files.is_empty() {
            config += &format!("\n[files]\n{files}");
        }
        if self.header.is_interactive() {
            config += "\n[check]\ninteractive = true\n# interactor = \"interact.py\"\n";
        }
        config
    }

    /// Writes a new folder under `parent`, unless one has these very cases already. With a `template`, the folder
    /// is named as the contest names the problem, and a source of that name lies beside it.
    pub fn save(&self, parent: &Path, template: Option<&Template>, events: &Events) -> Result<Saved> {
        let mut files = vec![("blockhouse.toml".to_owned(), self.config())];
        for (number, test) in (1..).zip(&self.tests) {
            files.push((format!("cases/sample-{number}.in"), test.input.clone()));
            files.push((format!("cases/sample-{number}.ans"), test.output.clone()));
        }
        let slug = slug(&self.name);
        // A source that is there already keeps its spelling.
        let mut short = template.zip(index(&self.name)).map(|(template, index)| {
            template.existing(parent, index).map_or(index.into(), |source| source[..index.len()].to_owned())
        });
        let mut count = 0;
        let (folder, new) = loop {
            let folder = short.take().unwrap_or_else(|| {
                count += 1;
                if count == 1 { slug.clone() } else { format!("{slug}-{count}") }
            });
            let path = parent.join(&folder);
            match fs::create_dir(&path) {
                Err(error) if error.kind() != ErrorKind::AlreadyExists => {
                    return Err(error).to_path("make", &path);
                }
                Err(_) if files.iter().all(|(name, text)| holds(&path.join(name), text.as_bytes())) => {
                    break (folder, false);
                }
                Err(_) => {}
                Ok(()) => {
                    let files: Vec<_> = files.iter().map(|(name, text)| (path.join(name), text)).collect();
                    break write_new(&files)
                        .inspect_err(|_| drop(fs::remove_dir_all(&path)))
                        .map(|()| (folder, true))?;
                }
            }
        };
        if self.header.is_interactive() {
            let warning =
                Diagnostic::new(format!("{folder} is interactive, so its samples are not kept as cases"));
            let command = ["new", "interactor", &folder];
            events.warn(warning.help(Advice::with_command("start an interactor with `", command, "`")));
        }
        let source = template.map(|template| template.create(parent, &folder)).transpose()?;
        Ok(Saved { name: self.name.clone(), folder, source, cases: self.tests.len(), new })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::files::tests::{mangled, seeded};
    use crate::problem::{Overrides, Problem};

    const POSTED: &str = r#"{"name": "A.\nb = 1", "url": "u", "timeLimit": 1500, "memoryLimit": 256, "interactive": false,
        "tests": [{"input": "1", "output": "2"}], "input": {"type": "file", "fileName": "a\".in"}}"#;

    #[test]
    fn a_name_becomes_one_plain_component() {
        let table = [
            ("A. Theatre Square", "a-theatre-square"),
            ("../../x", "x"),
            ("..", "problem"),
            ("-Б. Сумма\0", "б-сумма"),
        ];
        for (name, expected) in table {
            assert_eq!(slug(name), expected);
        }
        assert!(slug(&"𠀀".repeat(999)).len() < 250);
    }

    #[test]
    fn a_contests_index_is_told_from_a_first_word() {
        let names = ["A. Sum", "B2 - Hard", "Ex - Last", "A Walk", "Mr. Kitayuta", "1. Two Sum", "A+B", "A"];
        assert_eq!(names.map(index), [Some("A"), Some("B2"), Some("Ex"), None, None, None, None, None]);
    }

    proptest! {
        #![proptest_config(seeded())]
        #[test]
        fn whatever_is_taken_becomes_a_folder_that_loads(body in mangled(POSTED)) {
            if let Ok(posted) = parse(body.as_bytes()) {
                let parent = tempfile::tempdir().unwrap();
                let saved = posted.save(parent.path(), None, &Events::none()).unwrap();
                let problem = Problem::load(&parent.path().join(saved.folder), &Overrides::default()).unwrap();
                prop_assert_eq!(problem.cases.len(), saved.cases);
            }
        }
    }
}
