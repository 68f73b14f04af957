//! The JSON of `try`.

use serde::Serialize;

use super::run::milliseconds;
use crate::exec::Exit;
use crate::verdict::Verdict;
use crate::workflows::try_once::TryResult;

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

pub fn body<'a>(result: &'a TryResult) -> Body<'a> {
    let run = result.run.as_ref().ok().map(|result| {
        let run = &result.judgement.run;
        Run {
            case: result.case.map(|case| case.name.as_str()),
            checked: result.is_checked,
            cpu_ms: milliseconds(run.cpu),
            wall_ms: milliseconds(run.wall),
            memory_kib: run.memory.as_kib(),
            exit_status: match run.exit {
                Exit::Code(code) => Some(code),
                Exit::Crash(_) => None,
            },
            output: String::from_utf8_lossy(&run.stdout.head(MOST_OUTPUT).unwrap_or_default()).into(),
            stderr: String::from_utf8_lossy(&run.stderr).into(),
        }
    });
    let message = result.run.as_ref().map_or_else(|unbuilt| &unbuilt.message, |run| &run.judgement.message);
    Body {
        name: &result.source.name,
        language: result.source.language(),
        verdict: result.verdict(),
        message,
        run,
    }
}
