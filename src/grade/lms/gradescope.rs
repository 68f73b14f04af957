//! Gradescope: one submission at a time, with its times in a file beside it.

use std::path::Path;

use serde_json::Value;

use super::interface::Enrolment;
use crate::diagnostic::{Diagnostic, Result};
use crate::sys::{RealPath, Slashed};
use crate::text;
use crate::units::Bytes;

/// It holds the results of the submission before.
const MOST_BYTES: Bytes = Bytes::mib(256);

/// When the work in the folder `submission` came and was due, if Gradescope says.
pub fn times(submission: &Path) -> Result<Enrolment> {
    let path = submission.real_path().unwrap_or_default().with_file_name("submission_metadata.json");
    if !path.exists() {
        return Ok(Enrolment::default());
    }
    let place = path.slashed();
    let metadata: Value = serde_json::from_str(&text::read(&path, MOST_BYTES)?).map_err(|error| {
        Diagnostic::new(format!("{place} is not JSON: {error}")).help("use the file as Gradescope wrote it")
    })?;
    let due = |of: &Value| of["assignment"]["due_date"].as_str().map(String::from);
    let instant = |text: &String| text.parse::<jiff::Timestamp>().ok();
    // A group has the latest of its members' extensions.
    let own = metadata["users"].as_array().into_iter().flatten().filter_map(due).max_by_key(instant);
    let usual = due(&metadata);
    Ok(Enrolment {
        place,
        submitted: metadata["created_at"].as_str().unwrap_or_default().into(),
        is_usual_due: own.is_none() || own.as_ref().map(instant) == usual.as_ref().map(instant),
        due: own.or(usual).unwrap_or_default(),
        ..Enrolment::default()
    })
}
