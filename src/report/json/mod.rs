//! `--json`: one object on one line. `docs/json.md` is its contract.

pub mod audit;
pub mod explain;
pub mod grade;
pub mod run;
pub mod stress;

use std::time::Duration;

use serde::Serialize;

use crate::problem::Case;
use crate::workflow::doctor::{Check, Health};

/// Raised only by a change that would break a reader.
const FORMAT: u32 = 1;

/// The fields that every command has, and then those of `body`, a struct or a map.
pub fn object(command: &str, ok: bool, body: impl Serialize) -> String {
    #[derive(Serialize)]
    struct Object<'a, T> {
        format: u32,
        command: &'a str,
        ok: bool,
        #[serde(flatten)]
        body: T,
    }
    match serde_json::to_string(&Object { format: FORMAT, command, ok, body }) {
        Ok(line) => line + "\n",
        Err(cause) => error(command, &cause.to_string()),
    }
}

pub fn error(command: &str, message: &str) -> String {
    let [command, message] = [command, message].map(serde_json::Value::from);
    format!("{{\"format\":{FORMAT},\"command\":{command},\"ok\":false,\"error\":{message}}}\n")
}

pub fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1e3
}

#[derive(Serialize)]
pub struct Cases {
    pub cases: Vec<CaseEntry>,
}

#[derive(Serialize)]
pub struct CaseEntry {
    pub name: String,
    pub input: String,
    pub answer: Option<String>,
    pub message: String,
}

impl CaseEntry {
    pub fn new(case: &Case, message: impl Into<String>) -> Self {
        let answer = case.answer.as_ref().map(|answer| answer.name.clone());
        Self { name: case.name.clone(), input: case.input.name.clone(), answer, message: message.into() }
    }
}

pub fn doctor(checks: &[Check]) -> impl Serialize {
    let check = |it: &Check| serde_json::json!({"name": it.name, "ok": it.health == Health::Working, "message": it.message});
    serde_json::json!({"checks": checks.iter().map(check).collect::<Vec<_>>()})
}
