//! Grading as a Slurm job array: each task is this same command, for one shard, on a shared folder.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::diagnostic::{Context, Diagnostic, Result};
use crate::event::Stage;
use crate::interrupt::Interrupt;
use crate::sys::{RealPath, Slashed};
use crate::writing::write_atomically;

/// Holds `K/N` in a task, which then judges that shard and leaves the reports to the command that submitted it.
pub const TASK_VARIABLE: &str = "BLOCKHOUSE_SLURM_TASK";

const STUDENTS_PER_TASK: usize = 25;
const MOST_TASKS: usize = 200;
/// No Slurm takes a higher index in an array.
const HIGHEST_INDEX: u32 = 4_000_000;
/// How long the controller may fail to answer.
const PATIENCE: Duration = Duration::from_secs(600);
const FINAL_STATES: [&str; 9] = [
    "COMPLETED",
    "FAILED",
    "CANCELLED",
    "TIMEOUT",
    "OUT_OF_MEMORY",
    "NODE_FAIL",
    "BOOT_FAIL",
    "DEADLINE",
    "PREEMPTED",
];

/// How to run this command again on a node.
#[derive(Debug, Clone)]
pub struct Slurm {
    pub command: Vec<OsString>,
    pub working_folder: PathBuf,
    /// For `sbatch`. They come after ours, and so win, but an `--array` is renumbered.
    pub options: Vec<OsString>,
}

pub struct Job {
    pub id: String,
    cluster: Option<String>,
    logs: PathBuf,
    /// The state that each task was last seen in.
    states: BTreeMap<u32, String>,
}

impl Slurm {
    /// Submits an array sized for so many `students`, with its script and logs in `folder`.
    pub fn submit(&self, students: usize, folder: &Path) -> Result<Job> {
        let array = match requested_array(&self.options) {
            Some(array) => renumbered(&array).ok_or_else(|| {
                Diagnostic::new(format!("`{array}` is not an array of tasks"))
                    .help("write `--array=1-40` for 40 tasks, or `--array=1-40%8` to run eight at a time")
            })?,
            None => format!("1-{}", students.div_ceil(STUDENTS_PER_TASK).clamp(2, MOST_TASKS).min(students)),
        };
        std::fs::create_dir_all(folder).to_path("create", folder)?;
        let logs = folder.real_path().to_path("read", folder)?;
        let script = logs.join("task.sh");
        write_atomically(&script, &self.script()?)?;
        let mut output = b"--output=".to_vec();
        output.extend(
            logs.as_os_str()
                .as_encoded_bytes()
                .split(|byte| *byte == b'%')
                .collect::<Vec<_>>()
                .join(&b"%%"[..]),
        );
        output.extend(b"/%A_%a.log");
        let mut sbatch = Command::new("sbatch");
        sbatch.args(["--parsable", "--job-name=blockhouse", "--requeue", "--open-mode=append"]);
        // The last `--array` beats any other, however that is spelt, and `SBATCH_ARRAY_INX` too.
        sbatch
            .arg(crate::sys::os_string(output))
            .args(&self.options)
            .arg(format!("--array={array}"))
            .arg(script);
        let reply = ask(&mut sbatch)?
            .map_err(|complaint| Diagnostic::new(complaint).help("options for sbatch go after `--`"))?;
        let mut fields = reply.lines().last().unwrap_or_default().trim().split(';').map(String::from);
        let id = fields.next().filter(|id| id.parse::<u64>().is_ok());
        let id =
            id.ok_or_else(|| Diagnostic::new(format!("sbatch gave no job ID, but `{}`", reply.trim())))?;
        Ok(Job { id, cluster: fields.next(), logs, states: BTreeMap::new() })
    }

    /// The array counts from 1 with no gaps, so a task's index is its shard.
    fn script(&self) -> Result<Vec<u8>> {
        let quote = |words: &[OsString]| {
            shlex::bytes::try_join(words.iter().map(|word| word.as_encoded_bytes()))
                .map_err(io::Error::other)
                .to("quote the command")
        };
        let shard = "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT";
        let head = format!("#!/bin/sh\nexport {TASK_VARIABLE}=\"{shard}\"\ncd ");
        let (folder, command) = (quote(&[self.working_folder.clone().into()])?, quote(&self.command)?);
        Ok([head.as_bytes(), &folder, b" && exec ", &command, b"\n"].concat())
    }
}

/// The value of the last `--array` or `-a` among options for `sbatch`, which takes `--ar` for `--array` too.
fn requested_array(options: &[OsString]) -> Option<String> {
    let mut words = options.iter().map(|word| word.to_string_lossy().into_owned());
    let mut array = None;
    while let Some(word) = words.next() {
        let (name, value) = match word.strip_prefix("-a") {
            Some(value) => ("--array", Some(value).filter(|value| !value.is_empty())),
            None => word.split_once('=').map_or((&*word, None), |(name, value)| (name, Some(value))),
        };
        if name.starts_with("--ar") && "--array".starts_with(name) {
            array = Some(value.map(String::from).or_else(|| words.next()).unwrap_or_default());
        }
    }
    array
}

/// An array of as many tasks as `array`, with the same limit on how many run at once, numbered from 1.
fn renumbered(array: &str) -> Option<String> {
    let (list, limit) = array.split_at(array.find('%').unwrap_or(array.len()));
    let number = |text: &str| text.parse::<u32>().ok().filter(|number| *number <= HIGHEST_INDEX);
    let mut indices = BTreeSet::new();
    for part in list.trim_matches(['[', ']']).split(',') {
        let (range, step) = part.split_once(':').unwrap_or((part, "1"));
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let range = Some(number(first)?..=number(last)?).filter(|range| !range.is_empty())?;
        indices.extend(range.step_by(number(step).filter(|step| *step > 0)? as usize));
    }
    Some(format!("1-{}{limit}", indices.len()))
}

impl Job {
    /// Returns when every task has ended, or cancels them all on Ctrl-C. `tick` gets a line on their states.
    pub fn wait(&mut self, interrupt: &Interrupt, tick: impl Fn(Stage)) -> Result<()> {
        let (start, mut last_answer) = (Instant::now(), Instant::now());
        loop {
            let mut squeue = self.command("squeue");
            squeue.args(["--noheader", "--array", "--states=all", "--format=%K %T", "--jobs", &self.id]);
            match ask(&mut squeue)? {
                Ok(table) if !self.update(&table) => return Ok(()),
                Ok(_) => last_answer = Instant::now(),
                // Slurm forgets a job some minutes after it ends.
                Err(complaint) if complaint.contains("Invalid job id") => return Ok(()),
                Err(complaint) if last_answer.elapsed() > PATIENCE => {
                    let help =
                        format!("job {} may still be running; run this again when it has ended", self.id);
                    return Err(Diagnostic::new(complaint).help(help));
                }
                Err(_) => {}
            }
            let tally = |state: &str| self.states.values().filter(|own| *own == state).count();
            tick(Stage::GradingOnSlurm {
                job: &self.id,
                running: tally("RUNNING"),
                waiting: tally("PENDING"),
            });
            // The controller is shared, so a long job asks it seldom.
            let pause = (start.elapsed() / 10).clamp(Duration::from_millis(500), Duration::from_secs(15));
            let asked = Instant::now();
            while asked.elapsed() < pause {
                if interrupt.is_set() {
                    return self.cancel();
                }
                std::thread::sleep(Duration::from_millis(50));
            }
        }
    }

    /// Takes in what `squeue` printed, and says whether any task is still to end.
    fn update(&mut self, table: &str) -> bool {
        let mut is_live = false;
        for (tasks, state) in table.lines().filter_map(|line| line.trim().split_once(' ')) {
            if tasks.starts_with(|first: char| first.is_ascii_digit()) {
                is_live |= !FINAL_STATES.contains(&state);
                let first = tasks.split(|letter: char| !letter.is_ascii_digit()).next();
                self.states
                    .extend(first.and_then(|task| task.parse().ok()).map(|task| (task, state.to_owned())));
            }
        }
        is_live
    }

    fn cancel(&self) -> Result<()> {
        let help = format!("cancel it with `scancel {}`", self.id);
        ask(self.command("scancel").arg(&self.id))?
            .map(drop)
            .map_err(|complaint| Diagnostic::new(complaint).help(help))
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.args(self.cluster.iter().map(|cluster| format!("--clusters={cluster}")));
        command
    }

    /// Whether somebody meant a task to stop, in which case it is not submitted again.
    pub fn was_cancelled(&self) -> bool {
        self.states.values().any(|state| state == "CANCELLED")
    }

    /// A warning for each task that did not complete.
    pub fn failures(&self) -> impl Iterator<Item = Diagnostic> {
        self.states.iter().filter(|(_, state)| *state != "COMPLETED").map(|(task, state)| {
            let log = self.logs.join(format!("{}_{task}.log", self.id));
            let failure =
                Diagnostic::new(format!("shard {task} of Slurm job {} did not finish: {state}", self.id));
            if log.exists() { failure.help(format!("see {}", log.slashed())) } else { failure }
        })
    }
}

/// What a Slurm command printed, or its complaint.
fn ask(command: &mut Command) -> Result<Result<String, String>> {
    let program = command.get_program().to_string_lossy().into_owned();
    // A Ctrl-C must not come between a job's submission and our hearing of it.
    let reply =
        crate::sys::shield_from_interrupt(command).stdin(Stdio::null()).output().map_err(|error| {
            Diagnostic::io(&format!("run {program}"), error).help("run this on a login node of the cluster")
        })?;
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Ok(if reply.status.success() {
        Ok(text(&reply.stdout))
    } else {
        Err(format!("{program} failed: {}", text(&reply.stderr).lines().collect::<Vec<_>>().join("; ")))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_array_is_numbered_from_one_with_no_gaps() {
        let table = [
            ("--array=1,2,5", Some("1-3")),
            ("--array 0-4:2", Some("1-3")),
            ("-a 7", Some("1-1")),
            ("-a1-3,2-4,9%2 --time=5", Some("1-5%2")),
            ("--array=1-9 --arr=10-49%8", Some("1-40%8")),
            ("--array=5-1", None),
            ("--array=1-4:0", None),
            ("--array=1-99999999", None),
            ("--array", None),
        ];
        let array =
            |options: &str| requested_array(&options.split(' ').map(OsString::from).collect::<Vec<_>>());
        for (options, expected) in table {
            assert_eq!(renumbered(&array(options).unwrap()).as_deref(), expected, "{options}");
        }
        assert_eq!(array("--account=a -A b"), None);
    }
}
