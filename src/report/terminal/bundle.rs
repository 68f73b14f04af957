//! What `bundle` says on stderr, beside the file that it prints.

use super::{View, argument, card, style};
use crate::sys::Slashed;
use crate::text::escape;
use crate::units::{Bytes, count};
use crate::verdict::Verdict;
use crate::workflows::bundle::Bundle;

pub fn report(bundle: &Bundle, view: &View) -> String {
    let Bundle { source, text, files, kept, verdict, message, log, passed, written } = bundle;
    let place = written.as_ref().map(|path| format!(", in {path}")).unwrap_or_default();
    let what =
        format!("{}: {}, {}{place}", source.name, count(files.len(), "file"), Bytes(text.len() as u64));
    let how = match verdict {
        Verdict::Ac => format!("built alone, it passes {}", count(passed, "case")),
        _ if bundle.is_given() => format!("it is not known to be right: {message}"),
        _ if verdict.blames_program() => format!("built alone, it fails: {message}"),
        _ => format!("it could not be judged alone: {message}"),
    };
    let mut report = format!("{} {}\n", style::mark(*verdict), escape(format!("{what}; {how}")));
    if !log.is_empty() {
        report += &card::compiler(log, 12, view.width);
    }
    if !bundle.is_given() {
        report += &card::advice("held back", &kept.slashed());
        let run = view.command(&["run", &argument(&source.name)]);
        report += &card::advice(
            "hint",
            &format!("if `{run}` passes, it needs a file or a flag that a judge lacks"),
        );
    }
    report
}
