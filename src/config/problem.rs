//! `blockhouse.toml`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::assignment::{Assignment, Policy};
use super::compare::{self, CompareTable};
use super::document::{Document, KeyValue, Location};
use super::exercise;
use super::groups::{self, GroupTable};
use super::keys::{PROMPTS, unknown};
use super::languages::{self, LARGEST, UserCheck, UserConfig};
use super::submission::SubmissionTable;
use crate::diagnostic::{Diagnostic, Result};
use crate::diff::Mode;
use crate::language::Languages;
use crate::problem::{NamedFiles, PointsScale, Protocol, RequiredExit, parse_tolerance};
use crate::text;
use crate::units::{BadQuantity, Bytes, parse_bytes, parse_duration};

pub const FILE: &str = "blockhouse.toml";

/// What the file states; whatever it leaves out is `None`.
#[derive(Debug, Default)]
pub struct Config {
    /// Where its paths start from.
    pub folder: PathBuf,
    pub reference: Option<Named>,
    pub generator: Option<Named>,
    pub validator: Option<Named>,
    pub time: Option<Duration>,
    pub total_time: Option<Duration>,
    pub memory: Option<Bytes>,
    pub stack: Option<Bytes>,
    pub output: Option<Bytes>,
    pub mode: Option<Mode>,
    pub tolerance: Option<f64>,
    pub ignore_case: Option<bool>,
    pub checker: Option<Named>,
    pub interactor: Option<Named>,
    pub protocol: Option<Protocol>,
    pub scale: Option<PointsScale>,
    pub interactive: Option<bool>,
    /// `Some(None)` for a standard stream.
    pub input_file: Option<Option<String>>,
    pub output_file: Option<Option<String>>,
    /// An assignment lists the problem.
    pub is_exercise: bool,
    pub raw: bool,
    pub groups: Vec<GroupTable>,
    pub compare: Vec<CompareTable>,
    pub languages: Languages,
    pub ignore_prompts: Option<bool>,
    pub user: UserCheck,
    pub call: bool,
    pub exit: Option<RequiredExit>,
    pub submission: SubmissionTable,
    pub assignment: Assignment,
}

/// A path in the config, which remembers where it stands.
#[derive(Debug)]
pub struct Named {
    pub path: PathBuf,
    pub place: Location,
}

impl Named {
    fn read(entry: &KeyValue) -> Result<Option<Self>> {
        Ok(Some(Self { path: entry.string()?.into(), place: entry.value_location() }))
    }
}

impl Config {
    /// Its languages are laid over those of the user's config, if that is at `user_config`.
    pub fn read(root: &Path, user_config: Option<&Path>) -> Result<Self> {
        let UserConfig { languages, check: user, .. } = UserConfig::read(user_config)?;
        let base = Self { folder: root.into(), languages, user, ..Self::default() };
        let path = root.join(FILE);
        if path.symlink_metadata().is_ok() {
            return base.with(FILE, &text::read(&path, LARGEST)?);
        }
        match ["blockhouse.toml.txt", "Blockhouse.toml"].into_iter().find(|name| root.join(name).exists()) {
            Some(name) => {
                Err(Diagnostic::new(format!("{name} would not be read")).help(format!("rename it to {FILE}")))
            }
            None => Ok(base),
        }
    }

    /// What `find` makes of the path that a `flag` gives, or else one of its keys.
    pub fn chosen<T>(
        &self,
        flag: &Option<PathBuf>,
        key: &Option<Named>,
        find: impl FnOnce(&Path) -> Result<T>,
    ) -> Result<Option<T>> {
        match (flag, key) {
            (Some(path), _) => find(path).map(Some),
            (_, Some(Named { path, place })) => {
                let beside = self.folder.join(path);
                find(if beside.exists() { &beside } else { path })
                    .map(Some)
                    .map_err(|error| place.mark(error))
            }
            _ => Ok(None),
        }
    }

    #[cfg(test)]
    pub fn parse(text: &str) -> Result<Self> {
        Self::default().with(FILE, text)
    }

    /// Itself, with what `text`, which is that of `file`, says in its place.
    pub fn with(self, file: &str, text: &str) -> Result<Self> {
        let document = Document::toml(file, text.into())?;
        let mut config = self;
        for entry in document.entries()? {
            match entry.key {
                "reference" => config.reference = Named::read(&entry)?,
                "generator" => config.generator = Named::read(&entry)?,
                "validator" => config.validator = Named::read(&entry)?,
                "limits" => entry.entries()?.iter().try_for_each(|entry| config.limit(entry))?,
                "check" => entry.entries()?.iter().try_for_each(|entry| config.check(entry))?,
                "files" => entry.entries()?.iter().try_for_each(|entry| config.file(entry))?,
                "groups" => config.groups = groups::read(&entry)?,
                "compare" => config.compare = compare::read(&entry)?,
                "languages" => entry.entries()?.iter().try_for_each(|entry| config.language(entry))?,
                "exercises" => config.assignment.exercises = exercise::read(&entry)?,
                "submission" => config.submission.read(&entry)?,
                "grading" => config.assignment.policy = Policy::read(&entry)?,
                _ => return Err(unknown(&entry, "")),
            }
        }
        Ok(config)
    }

    fn limit(&mut self, entry: &KeyValue) -> Result<()> {
        let size = || {
            let size = entry.quantity(parse_bytes)?;
            if size.0 == 0 { Err(entry.error("a limit must be above zero", "")) } else { Ok(Some(size)) }
        };
        match entry.key {
            "time" => self.time = Some(entry.quantity(parse_time_limit)?),
            "total-time" => self.total_time = Some(entry.quantity(parse_duration)?),
            "memory" => self.memory = size()?,
            "stack" => self.stack = size()?,
            "output" => self.output = size()?,
            _ => return Err(unknown(entry, "limits")),
        }
        Ok(())
    }

    fn check(&mut self, entry: &KeyValue) -> Result<()> {
        const PROTOCOLS: [(&str, Protocol); 2] = [("testlib", Protocol::Testlib), ("icpc", Protocol::Icpc)];
        const SCALES: [(&str, PointsScale); 3] = [
            ("share", PointsScale::Share),
            ("percent", PointsScale::Percent),
            ("points", PointsScale::Points),
        ];
        match entry.key {
            "mode" => self.mode = Some(entry.choice(&Mode::NAMED)?),
            "tolerance" => self.tolerance = Some(entry.parsed(parse_tolerance)?),
            "ignore-case" => self.ignore_case = Some(entry.boolean()?),
            "exit" => self.exit = Some(entry.parsed(RequiredExit::parse)?),
            "prompts" => self.ignore_prompts = Some(entry.choice(&PROMPTS)?),
            "call" => self.call = entry.boolean()?,
            "checker" => self.checker = Named::read(entry)?,
            "interactor" => self.interactor = Named::read(entry)?,
            "interactive" => self.interactive = Some(entry.boolean()?),
            "protocol" => self.protocol = Some(entry.choice(&PROTOCOLS)?),
            "scale" => self.scale = Some(entry.choice(&SCALES)?),
            _ => return Err(unknown(entry, "check")),
        }
        Ok(())
    }

    fn file(&mut self, entry: &KeyValue) -> Result<()> {
        let name = || NamedFiles::plain(entry.string()?).map_err(|error| entry.refuse(error));
        match entry.key {
            "input" => self.input_file = Some(name()?),
            "output" => self.output_file = Some(name()?),
            "raw" => self.raw = entry.boolean()?,
            _ => return Err(unknown(entry, "files")),
        }
        Ok(())
    }

    fn language(&mut self, table: &KeyValue) -> Result<()> {
        languages::apply(&mut self.languages, table, |entry| {
            Err(match entry.key {
                "template" => entry.unknown_key("it belongs in your own config"),
                _ => unknown(entry, "languages.NAME"),
            })
        })
    }
}

/// A bare 2000 is milliseconds to whoever wrote it, so it is not taken for seconds.
fn parse_time_limit(text: &str) -> Result<Duration, BadQuantity> {
    if text.parse().is_ok_and(|seconds: f64| seconds >= 500.0) {
        let advice = format!("write \"{text}ms\", or \"{text}s\" if you mean it");
        return Err(BadQuantity("a bare number is seconds".into(), advice));
    }
    parse_duration(text)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::config::keys::KEYS;
    use crate::files::tests::{mangled, seeded};

    const EVERY_KEY: &str = r#"reference = "a.py"
generator = "gen.py"
validator = "validate.cpp"
[limits]
time = 1.5
total-time = "3s"
memory = "10000KiB"
stack = 8
output = "64MB"
[check]
mode = "lines"
tolerance = 1e-6
ignore-case = true
checker = "wcmp"
interactor = "interact.py"
interactive = true
protocol = "icpc"
scale = "percent"
prompts = "ignore"
call = true
exit = "any"
[files]
input = "fire.in"
output = "fire.out"
raw = true
[groups.small]
points = 30
[groups.large]
cases = ["big*", "huge"]
points = 70
scoring = "each"
hidden = true
requires = "small"
[[compare]]
name = "dsu"
original = "dsu.cpp"
ports = ["dsu.rs"]
spec = "dsu.spec"
include = ["lib"]
stderr = "exact"
[languages.ruby]
extensions = ["rb"]
compile = "ruby -c {source}"
run = "ruby {source}"
flags = ["-w"]
debug-flags = "-d -v"
read = ["/etc/ruby"]
time-factor = 2
extra-memory = "0MiB"
[exercises.one]
problem = "first"
file = "one*.c"
points = 4
reference = "one.c"
[submission]
supply = ["driver.c"]
starter = "handout"
entry = "driver.c"
languages = ["c"]
forbid = ["qsort", "string.h"]
tests = "test_lab.py"
[grading]
points = 100
due = 2026-03-01T23:59:00+01:00
time-zone = "Europe/Berlin"
grace = "15m"
late-penalty = "10%/day"
column = "Lab 1"
show-hidden = true
show-repairs = true
check-reference = false
"#;

    #[test]
    fn every_key_is_read() {
        let config = Config::parse(EVERY_KEY).unwrap();
        assert_eq!((config.time, config.stack), (Some(Duration::from_millis(1500)), Some(Bytes::mib(8))));
        assert_eq!((config.mode, config.tolerance), (Some(Mode::Lines), Some(1e-6)));
        assert_eq!(config.groups.iter().map(|group| &group.name).collect::<Vec<_>>(), ["small", "large"]);
        for key in KEYS.iter().flat_map(|(_, keys)| *keys) {
            assert!(EVERY_KEY.contains(key), "{key}");
        }
    }

    #[test]
    fn errors_point_at_the_fault_and_offer_the_way_out() {
        let table = [
            ("[limits]\ntime-limit = 1", "2:1: unknown key `time-limit`: did you mean `time`?"),
            ("time = 1", "1:1: unknown key `time`: it belongs under [limits]"),
            ("[limits]\nreference = 'a'", "2:1: unknown key `reference`: it belongs at the top"),
            ("[limit]", "1:2: unknown key `limit`: did you mean `limits`?"),
            ("[limits]\ntime = 2s", "text goes in quotes: time = \"2s\""),
            ("[limits]\ntime = 2000", "2:8: a bare number is seconds: write \"2000ms\""),
            ("[limits]\nmemory = 0", "2:10: a limit must be above zero"),
            ("[check]\nmode = 'token'", "2:8: unknown mode `token`: did you mean `tokens`?"),
            ("[check]\ntolerance = 1e6", "did you mean 1e-6?"),
            ("[check]\nignore-case = 'yes'", "takes true or false"),
            ("[files]\ninput = '../x'", "2:9: `../x` is not a plain file name"),
            ("[groups.a]\nrequires = ['b']", "2:13: there is no group `b` above this one"),
            ("[groups.a]\npoints = -1", "takes a number from 0"),
            (
                "[submission]\nforbid = ['Arrays.sort()']",
                "is not a name: write each name alone, as in \"sort\"",
            ),
            ("limits = 1", "`limits` takes a table"),
        ];
        for (text, expected) in table {
            let error = Config::parse(text).unwrap_err().to_string();
            assert!(error.contains(expected), "{error}");
        }
    }

    #[test]
    fn deep_nesting_is_refused() {
        assert!(Config::parse(&format!("a = {}", "[".repeat(100_000))).is_err());
    }

    proptest! {
        #![proptest_config(seeded())]
        #[test]
        fn a_mangled_config_never_panics(text in mangled(EVERY_KEY)) {
            let _ = Config::parse(&text);
        }
    }
}
