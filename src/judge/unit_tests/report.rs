//! What a runner of unit tests is told, and reading what it writes.
//!
//! Its input is a key, the framework's name, and lines `file STEM ADDRESS` and `test NAME`; with no `test`, all are run.
//! Each record that it writes is that key and some fields on one line, among all that the program prints. Fields are
//! parted by tabs, and in them a vertical tab stands for a line's end.
//!
//! | Record | Says |
//! |---|---|
//! | `missing` | The framework is not installed |
//! | `ready RELEASE FILE` | It is loaded, from that file, and none of the program is |
//! | `setup NAME` | A file or a class of tests is being loaded or set up |
//! | `start NAME` | A test has begun |
//! | `OUTCOME NAME MESSAGE STEM:LINE DETAIL` | A test has ended, or all of a file or a class that have not |
//! | `done` | The framework has no more to run |

use std::hash::{BuildHasher, RandomState};

use crate::content::Content;
use crate::exec::{Execution, StepCaps, StepReader, UsedSoFar};
use crate::sources::UnitTests;

/// How much is kept of what one test prints.
const KEPT_OUTPUT: usize = 64 << 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TestOutcome {
    Passed,
    /// An assertion did.
    Failed,
    Error,
    Skipped,
    /// By a limit of the test's own.
    Timeout,
    Memory,
}

#[derive(Debug, Clone)]
pub struct EndedTest {
    pub name: String,
    pub outcome: TestOutcome,
    pub message: String,
    /// The stem of a file of tests, and a line.
    pub place: Option<(String, usize)>,
    /// Its share of the run. The error output is the runner's account of the failure.
    pub run: Execution,
}

/// What one process has said so far.
pub struct RunnerReport {
    key: String,
    test_caps: StepCaps,
    setup_caps: StepCaps,
    /// How many more steps get time of their own, so that no run is endless.
    steps_left: usize,
    unread: Vec<u8>,
    printed: Vec<u8>,
    began: UsedSoFar,
    pub is_missing: bool,
    /// The framework's release and its file.
    pub ready: Option<(String, String)>,
    /// The file, class or test that was begun last and has not ended, and whether it is a test.
    pub current: (String, bool),
    pub ended: Vec<EndedTest>,
    pub is_done: bool,
}

/// Whether `test` is `scope`, or lies in that file or class, or is one of that test's parameters.
pub fn is_within(test: &str, scope: &str) -> bool {
    scope.is_empty()
        || test.strip_prefix(scope).is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '[']))
}

impl RunnerReport {
    pub fn new(test_caps: StepCaps, setup_caps: StepCaps, steps: usize) -> Self {
        // A program cannot guess it, so nothing that it prints is a record.
        let key = format!("#{:016x}", RandomState::new().hash_one(0));
        let (unread, printed, began, is_missing, ready, current, ended, is_done) = Default::default();
        Self {
            key,
            test_caps,
            setup_caps,
            steps_left: steps,
            unread,
            printed,
            began,
            is_missing,
            ready,
            current,
            ended,
            is_done,
        }
    }

    /// The runner's input, for the `wanted` tests or else for all.
    pub fn request(&self, tests: &UnitTests, wanted: &[&str]) -> Content {
        let files = tests
            .files
            .iter()
            .filter(|it| wanted.is_empty() || wanted.iter().any(|name| is_within(name, &it.stem)));
        let lines = [self.key.clone(), tests.framework.name.into()]
            .into_iter()
            .chain(files.map(|file| format!("file\t{}\t{}", file.stem, file.address)))
            .chain(wanted.iter().map(|name| format!("test\t{name}")));
        lines.map(|line| line + "\n").collect::<String>().into_bytes().into()
    }

    /// The account of each failure, and what was printed last.
    pub fn complaints(&self) -> impl Iterator<Item = &[u8]> {
        self.ended.iter().map(|it| &it.run.stderr[..]).chain([&self.printed[..], &self.unread])
    }

    /// The share of the step that was under way when the `whole` run ended.
    pub fn last_step(&mut self, whole: &Execution) -> Execution {
        self.printed.append(&mut self.unread);
        let stderr = self.printed.clone();
        let step = self.step(UsedSoFar { cpu: whole.cpu, wall: whole.wall, memory: whole.memory });
        let (cpu, wall, stdout) = (step.cpu, step.wall, step.stdout);
        Execution { cpu, wall, stdout, stderr, ..whole.clone() }
    }

    /// Ends a step.
    fn step(&mut self, now: UsedSoFar) -> Execution {
        let began = std::mem::replace(&mut self.began, now);
        Execution {
            cpu: now.cpu.saturating_sub(began.cpu),
            wall: now.wall.saturating_sub(began.wall),
            memory: now.memory,
            stdout: std::mem::take(&mut self.printed).into(),
            ..Execution::default()
        }
    }

    /// Keeps the start and the end of what is printed.
    fn pass_over(&mut self, count: usize) {
        self.printed.extend(self.unread.drain(..count));
        if self.printed.len() > 2 * KEPT_OUTPUT {
            self.printed.drain(KEPT_OUTPUT / 2..self.printed.len() - KEPT_OUTPUT / 2);
        }
    }

    fn take(&mut self, record: &str, now: UsedSoFar) {
        let mut fields = record.split('\t').skip(1).map(|field| field.replace('\x0b', "\n"));
        let [kind, name, message, place, detail] = [(); 5].map(|()| fields.next().unwrap_or_default());
        let run = Execution { stderr: detail.into(), ..self.step(now) };
        let outcome = match kind.as_str() {
            "missing" => return self.is_missing = true,
            "ready" => return self.ready = Some((name, message)),
            "setup" | "start" => return self.current = (name, kind == "start"),
            "done" => return self.is_done = true,
            "passed" => TestOutcome::Passed,
            "failed" => TestOutcome::Failed,
            "skipped" => TestOutcome::Skipped,
            "timeout" => TestOutcome::Timeout,
            "memory" => TestOutcome::Memory,
            _ => TestOutcome::Error,
        };
        let place = place.rsplit_once(':').and_then(|(stem, line)| Some((stem.into(), line.parse().ok()?)));
        self.current = (name.clone(), false);
        self.ended.push(EndedTest { name, outcome, message, place, run });
    }
}

impl StepReader for RunnerReport {
    fn read(&mut self, output: &[u8], used: &mut dyn FnMut() -> UsedSoFar) -> Option<StepCaps> {
        self.unread.extend_from_slice(output);
        let mut now = None;
        loop {
            let Some(start) = memchr::memmem::find(&self.unread, self.key.as_bytes()) else {
                // Its end may be the start of the key.
                self.pass_over(self.unread.len().saturating_sub(self.key.len()));
                break;
            };
            self.pass_over(start);
            let Some(end) = memchr::memchr(b'\n', &self.unread) else { break };
            let record: Vec<u8> = self.unread.drain(..=end).collect();
            self.take(&String::from_utf8_lossy(&record[..end]), *now.get_or_insert_with(&mut *used));
        }
        self.steps_left = now.and(self.steps_left.checked_sub(1))?;
        Some(if self.current.1 { self.test_caps } else { self.setup_caps })
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn records_are_told_from_prints_wherever_the_output_is_cut() {
        let caps = StepCaps { cpu: Duration::ZERO, wall: Duration::ZERO };
        for size in [1, 2, 7, 1000] {
            let mut report = RunnerReport::new(caps, caps, 9);
            let output = "KEY\tstart\ta/b\n#0\tpassed\ta/b\nno end KEY\tfailed\ta/b\t1 != 2\ta:7\tx\x0by\nKEY\tstart\ta/c\n";
            for piece in output.replace("KEY", &report.key).as_bytes().chunks(size) {
                report.read(piece, &mut UsedSoFar::default);
            }
            let [EndedTest { outcome: TestOutcome::Failed, place, run, .. }] = &report.ended[..] else {
                panic!()
            };
            assert_eq!((place, &run.stderr[..]), (&Some(("a".into(), 7)), &b"x\ny"[..]));
            assert_eq!(run.stdout.head(99).unwrap(), b"#0\tpassed\ta/b\nno end ");
            assert_eq!(report.current, ("a/c".into(), true));
        }
    }
}
