//! The JSON of `try` and of `cases add`.

use serde::Serialize;

use crate::exec::Exit;
use crate::verdict::Verdict;
use crate::workflows::add_case::Added;
use crate::workflows::try_once::Trial;

const MOST_OUTPUT: usize = 16 << 20;

#[derive(Serialize)]
pub struct Body<'a> {
    name: &'a str,
    language: &'a str,
    verdict: Verdict,
    message: &'a str,
    #[serde(flatten)]
    run: Option<Run<'a>>,
}

#[derive(Serialize)]
struct Run<'a> {
    case: Option<&'a str>,
    checked: bool,
    cpu_ms: f64,
    wall_ms: f64,
    memory_kib: u64,
    exit_status: Option<i32>,
    output: String,
    stderr: String,
}

pub fn body<'a>(trial: &'a Trial) -> Body<'a> {
    let run = trial.run.as_ref().ok().map(|trial| {
        let run = &trial.judgement.run;
        let [cpu_ms, wall_ms] = [run.cpu, run.wall].map(|time| time.as_micros() as f64 / 1000.0);
        Run {
            case: trial.case.map(|case| case.name.as_str()),
            checked: trial.is_checked,
            cpu_ms,
            wall_ms,
            memory_kib: run.memory.as_kib(),
            exit_status: match run.exit {
                Exit::Code(code) => Some(code),
                Exit::Crash(_) => None,
            },
            output: String::from_utf8_lossy(&run.stdout.head(MOST_OUTPUT).unwrap_or_default()).into(),
            stderr: String::from_utf8_lossy(&run.stderr).into(),
        }
    });
    let message = trial.run.as_ref().map_or_else(|unbuilt| &unbuilt.message, |run| &run.judgement.message);
    Body {
        name: &trial.source.name,
        language: trial.source.language(),
        verdict: trial.verdict(),
        message,
        run,
    }
}

#[derive(Serialize)]
pub struct AddedBody<'a> {
    name: &'a str,
    input: &'a str,
    answer: Option<&'a str>,
    answered_by: Option<&'a str>,
}

pub fn added(added: &Added) -> AddedBody<'_> {
    let Added { name, input, answer, answered_by, .. } = added;
    AddedBody { name, input, answer: answer.as_deref(), answered_by: answered_by.as_deref() }
}
