//! The JSON of `doctor`.

use serde::Serialize;

use crate::workflows::doctor::{self, Health};

#[derive(Serialize)]
pub struct Body<'a> {
    checks: Vec<Check<'a>>,
}

#[derive(Serialize)]
struct Check<'a> {
    message: &'a str,
    name: &'a str,
    ok: bool,
}

pub fn body<'a>(checks: &'a [doctor::Check]) -> Body<'a> {
    let check = |it: &'a doctor::Check| Check {
        message: &it.message,
        name: &it.name,
        ok: it.health == Health::Working,
    };
    Body { checks: checks.iter().map(check).collect() }
}
