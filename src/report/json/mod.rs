//! `--json`: one object on one line. `docs/json.md` is its contract.

pub mod audit;
pub mod bundle;
pub mod cases;
pub mod compare;

pub mod explain;
pub mod grade;
pub mod hack;

pub mod run;
pub mod statement;
pub mod stress;
pub mod try_once;

use std::collections::BTreeMap;

use serde::Serialize;

/// Raised only by a change that would break a reader.
const FORMAT: u32 = 1;

#[derive(Serialize)]
struct Object<'a, T> {
    format: u32,
    command: &'a str,
    ok: bool,
    #[serde(flatten)]
    body: T,
}

/// The fields that every command has, and then those of `body`, a struct or a map.
pub fn object(command: &str, ok: bool, body: impl Serialize) -> String {
    match serde_json::to_string(&Object { format: FORMAT, command, ok, body }) {
        Ok(line) => line + "\n",
        Err(cause) => error(command, &cause.to_string()),
    }
}

/// A body with one field.
pub fn keyed(key: &str, value: impl Serialize) -> impl Serialize {
    BTreeMap::from([(key, value)])
}

pub fn error(command: &str, message: &str) -> String {
    let object = Object { format: FORMAT, command, ok: false, body: keyed("error", message) };
    serde_json::to_string(&object).unwrap_or_default() + "\n"
}
