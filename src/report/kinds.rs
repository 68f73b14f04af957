//! A kind of difference, in the words that the terminal and JUnit share.

use crate::search::{DifferenceKind, DifferingStream, FoundKind, NAMED_BY_ARGUMENT, RunEnd, Standing};
use crate::units::{list, number};

fn ending(end: RunEnd) -> String {
    match end {
        RunEnd::Status(code) => format!("status {code}"),
        RunEnd::Crash => "a crash".into(),
        RunEnd::TimeLimit => "a time-out".into(),
        RunEnd::MemoryLimit => "too much memory".into(),
        RunEnd::OutputLimit => "too much output".into(),
    }
}

/// No two kinds have the same words.
pub fn words(DifferenceKind { options, symptom, packed }: &DifferenceKind) -> String {
    let streams = symptom.streams.iter().map(|stream| match stream {
        DifferingStream::Stdout => "stdout".to_owned(),
        DifferingStream::StdoutBlanks => "blanks in stdout".into(),
        DifferingStream::Stderr => "stderr".into(),
    });
    let files = symptom.files.iter().map(|name| match name.as_str() {
        NAMED_BY_ARGUMENT => "a file that an argument names".into(),
        _ => format!("the file {name}"),
    });
    let mut words = match (symptom.original_exit, symptom.exit) {
        (original, own) if original != own => format!("{} in place of {}", ending(own), ending(original)),
        (RunEnd::Status(0), _) => list(streams.chain(files)),
        (both, _) => format!("{} at {}", list(streams.chain(files)), ending(both)),
    };
    if !options.is_empty() {
        words += &format!(", with {}", options.join(" "));
    }
    words + if *packed { ", in an input of several tests" } else { "" }
}

/// How it stands to the baseline.
pub fn standing(found: &FoundKind) -> String {
    match found.standing {
        Standing::New => "new".into(),
        Standing::WasEqual => "new: equal in the baseline".into(),
        Standing::Changed => "new: the port did otherwise in the baseline".into(),
        Standing::Untried => "perhaps new: the baseline has this kind only on other inputs".into(),
        Standing::Known if found.presumed == 0 => "known".into(),
        Standing::Known => format!("known, {} by kind alone", number(found.presumed)),
    }
}
