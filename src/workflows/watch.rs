//! Notices when a problem's files change.
//!
//! It looks at them in turn, which unlike inotify also works on Windows drives under WSL and on network
//! folders. The more files there are, the less often it looks.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use walkdir::WalkDir;

use crate::files::is_clutter;
use crate::interrupt::Interrupt;
use crate::language::{Form, Languages};
use crate::problem::{Overrides, Problem};
use crate::sys::RealPath;
use crate::toolchain::stamp;

const PAUSE: Duration = Duration::from_millis(10);
/// An editor saves in several steps, which follow one another within this time.
const SETTLE: Duration = Duration::from_millis(5);
/// Looking takes at most one part in this many of the time.
const IDLE_RATIO: u32 = 20;
const MOST_FILES: usize = 200_000;

/// Files that bear on a run whether or not the problem names them.
const EXTENSIONS: [&str; 9] = ["toml", "yaml", "yml", "testcases", "ini", "prob", "spec", "zip", "inc"];
const NAMES: [&str; 2] = ["problem.xml", ".timelimit"];

type Stamps = BTreeMap<PathBuf, Option<String>>;

pub struct Watch<'a> {
    root: PathBuf,
    overrides: &'a Overrides,
    all: Stamps,
    /// The files that bear on a run, and what is wrong with the problem. A log or a report is not among them.
    relevant: (Stamps, Vec<String>),
}

impl<'a> Watch<'a> {
    /// Takes note of the files as they are now.
    pub fn begin(root: PathBuf, overrides: &'a Overrides) -> Self {
        let mut watch = Self { root, overrides, all: Stamps::new(), relevant: Default::default() };
        watch.all = watch.look();
        watch.relevant = watch.relevant();
        watch
    }

    /// Returns once something has changed and then been left alone for a moment, or after a Ctrl-C.
    pub fn wait(&mut self, interrupt: &Interrupt) {
        while !interrupt.is_set() {
            let started = Instant::now();
            let all = self.look();
            let cost = started.elapsed();
            if all != self.all {
                self.all = self.settled(all);
                let relevant = self.relevant();
                if std::mem::replace(&mut self.relevant, relevant) != self.relevant {
                    return;
                }
            }
            while started.elapsed() < PAUSE.max(cost * IDLE_RATIO) && !interrupt.is_set() {
                std::thread::sleep(PAUSE);
            }
        }
    }

    /// The files once two looks in a row agree, or after a while if some never rest, as a log does not.
    fn settled(&self, mut all: Stamps) -> Stamps {
        for _ in 0..8 {
            std::thread::sleep(SETTLE);
            if std::mem::replace(&mut all, self.look()) == all {
                break;
            }
        }
        all
    }

    fn look(&self) -> Stamps {
        let Overrides { solutions, cases, checker, interactor, statement, user_config, .. } = self.overrides;
        let named = solutions
            .iter()
            .chain(cases)
            .chain(checker)
            .chain(interactor)
            .chain(statement)
            .chain(user_config)
            .filter_map(|path| self.root.join(path).real_path().ok());
        // What a file outside includes lies beside it.
        let outside = named.filter(|path| !path.starts_with(&self.root)).map(|path| match path.parent() {
            Some(parent) if path.is_file() => (parent.to_owned(), 1),
            _ => (path, 32),
        });
        let is_wanted = |entry: &walkdir::DirEntry| {
            let name = entry.file_name().to_string_lossy();
            let is_hidden_setting = name == ".cph" || name == ".timelimit" || name.ends_with(".prob");
            entry.depth() == 0 || is_hidden_setting || !is_clutter(&name) && name != "target"
        };
        let trees = outside.chain([(self.root.clone(), 32)]);
        let entries = trees.flat_map(|(top, depth)| {
            WalkDir::new(top).follow_links(true).max_depth(depth).into_iter().filter_entry(is_wanted)
        });
        let files = entries.flatten().filter(|entry| entry.file_type().is_file()).take(MOST_FILES);
        files.map(|entry| (entry.path().to_owned(), stamp(entry.path()))).collect()
    }

    fn relevant(&self) -> (Stamps, Vec<String>) {
        let loaded = Problem::load_all(&self.root, self.overrides);
        let mut used: HashSet<&Path> = HashSet::new();
        let mut faults: Vec<String> = loaded
            .iter()
            .flatten()
            .flat_map(|it| &it.messages.case_errors)
            .map(ToString::to_string)
            .collect();
        faults.extend(loaded.as_ref().err().map(ToString::to_string));
        for problem in loaded.iter().flatten() {
            used.extend(problem.cases.iter().flat_map(|case| case.paths()));
            used.extend(problem.inputs.statement.as_deref());
            let solutions = problem.solutions.iter().map(|it| &it.source);
            let programs = solutions.chain(&problem.reference).chain(problem.checking.programs());
            used.extend(programs.filter(|it| !matches!(it.form, Form::Cargo)).map(|it| it.path.as_path()));
        }
        let built_in = Languages::built_in();
        let languages = loaded.iter().flatten().next().map_or(&built_in, |problem| &problem.languages);
        let is_relevant = |path: &Path| {
            path.extension().is_some_and(|extension| EXTENSIONS.iter().any(|known| extension == *known))
                || NAMES.iter().any(|name| path.ends_with(name))
                || path.ancestors().any(|above| used.contains(above))
                || languages.traits_of_file(path).is_some()
        };
        (
            self.all
                .iter()
                .filter(|(path, _)| is_relevant(path))
                .map(|(path, stamp)| (path.clone(), stamp.clone()))
                .collect(),
            faults,
        )
    }
}
