//! The JSON of `bundle`.

use serde::Serialize;

use crate::sys::Slashed;
use crate::verdict::Verdict;
use crate::workflows::bundle::Bundle;

#[derive(Serialize)]
struct BundleObject<'a> {
    name: &'a str,
    language: &'a str,
    verdict: Verdict,
    message: &'a str,
    passed: usize,
    files: &'a [String],
    bundle: Option<&'a str>,
    path: String,
}

pub fn body(bundle: &Bundle) -> impl Serialize {
    BundleObject {
        name: &bundle.source.name,
        language: bundle.source.language(),
        verdict: bundle.verdict,
        message: &bundle.message,
        passed: bundle.passed,
        files: &bundle.files,
        bundle: bundle.is_given().then_some(&bundle.text),
        path: bundle.written.clone().unwrap_or_else(|| bundle.kept.slashed()),
    }
}
