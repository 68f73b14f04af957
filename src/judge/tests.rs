//! A `Judge` that is kept, with real processes.

use std::fs;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tempfile::TempDir;

use super::*;
use crate::diagnostic::Result;
use crate::event::Events;
use crate::interrupt::Interrupt;
use crate::problem::{Overrides, Problem};
use crate::verdict::Verdict;

/// A language whose build runs its source's `# build: ` line.
const CONFIG: &str = r#"
[languages.shell]
extensions = ["shell"]
compile = "sh -c 'sed -n \"s/^# build: //p\" {source} | sh; cp {source} {binary}'"
run = "sh {binary}"
"#;

/// `STALL` in a file is a command that takes a minute the first time, and no time after that.
fn judge_of(config: &str, files: &[(&str, &str)]) -> (TempDir, Arc<Judge>) {
    let folder = tempfile::tempdir().unwrap();
    let stall = format!("mkdir {} 2>/dev/null && sleep 60", folder.path().join("stalled").display());
    let config = format!("[limits]\ntime = '60s'\n{config}\n{CONFIG}");
    for (name, text) in [("blockhouse.toml", &*config), ("cases/1.in", "2\n")].iter().chain(files) {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text.replace("STALL", &stall)).unwrap();
    }
    let problem = Problem::load(folder.path(), &Overrides::default()).unwrap();
    let judge = Judge::new(&problem, &Interrupt::default(), &Events::none()).unwrap();
    (folder, Arc::new(judge.with_confinement(Confinement::None).unwrap()))
}

fn verdict(judge: &Judge, worker: &mut Worker, name: &str) -> Result<Verdict> {
    let problem = &judge.problem;
    let solution = problem.solutions.iter().find(|it| it.source.name.ends_with(name)).unwrap();
    let program = judge.build(worker, &solution.source)?.unwrap_or_else(|it| panic!("{}", it.message));
    Ok(judge.judge(worker, &program, &LoadedCase::read(problem, &problem.cases[0])?, RunMode::Plain)?.verdict)
}

/// Judges `right.shell` on a thread, cancels that once it has stalled, and judges again with the same worker.
fn cancel_and_go_on(config: &str, files: &[(&str, &str)]) {
    let (folder, judge) = judge_of(config, &[files, &[("solutions/wrong.shell", "read n; echo 5")]].concat());
    let (shared, began) = (Arc::clone(&judge), Instant::now());
    let thread = std::thread::spawn(move || {
        let mut workers = shared.workers(1);
        (verdict(&shared, &mut workers[0], "right.shell"), workers)
    });
    while !folder.path().join("stalled").exists() && !thread.is_finished() {
        std::thread::sleep(Duration::from_millis(5));
    }
    let (cancelled, mut workers) = judge.interrupt.cancel(|| thread.join().unwrap());
    assert_eq!(cancelled.map_err(|error| error.to_string()), Err("interrupted".into()));
    assert!(began.elapsed() < Duration::from_secs(50));
    assert_eq!(verdict(&judge, &mut workers[0], "right.shell").unwrap(), Verdict::Ac);
    assert_eq!(verdict(&judge, &mut workers[0], "wrong.shell").unwrap(), Verdict::Wa);
}

const ANSWER: (&str, &str) = ("cases/1.ans", "4\n");
const RIGHT: (&str, &str) = ("solutions/right.shell", "read n; echo $((n * n))");

#[test]
fn a_cancelled_run_or_build_can_be_made_again() {
    cancel_and_go_on("", &[ANSWER, (RIGHT.0, "STALL; echo 4")]);
    cancel_and_go_on("", &[ANSWER, (RIGHT.0, "# build: STALL\necho 4")]);
}

#[test]
fn a_checker_or_interactor_whose_build_was_cancelled_is_built_again() {
    let checker = "# build: STALL\n[ \"$(cat $2)\" = 4 ]";
    cancel_and_go_on("[check]\nchecker = 'checker.shell'", &[ANSWER, RIGHT, ("checker.shell", checker)]);
    let interactor = "# build: STALL\necho 2; read reply; [ $reply = 4 ]";
    cancel_and_go_on(
        "[check]\ninteractor = 'interactor.shell'",
        &[ANSWER, RIGHT, ("interactor.shell", interactor)],
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_cancelled_search_for_the_answers_prompts_is_made_again() {
    for reference in ["# build: STALL\n", "STALL\n"] {
        let reference = format!("{reference}printf 'Side: '; read n; echo $((n * n))");
        let files = [("cases/1.ans", "Side: 4\n"), RIGHT, ("solutions/reference.shell", &reference)];
        cancel_and_go_on("[check]\nprompts = 'ignore'", &files);
    }
}
