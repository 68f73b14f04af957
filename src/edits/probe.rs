//! What a language supplies for schemata: the code that picks an edit as the program runs, and traces its lines.

use std::fmt::Write;

use super::syntax::SiteRole;

/// The environment variable that picks the edit.
pub const SELECTOR: &str = "BLOCKHOUSE_EDIT";
/// The exit status of an edit that turns out, only as it runs, not to be a valid program.
pub const ILL_TYPED: i32 = 97;
/// The most output that one edit's run in a sweep may give.
pub(super) const MOST_OUTPUT: usize = 256 << 10;

#[derive(Clone, Copy)]
pub struct Probe {
    /// The code that reads `SELECTOR`, for a program with this source. In it, `SITES`, `ILL_TYPED` and `MOST_OUTPUT`
    /// stand for numbers.
    pub code: fn(&str) -> String,
    /// Without this, the code is the whole program: it makes the edit, from a span and a text, as it starts.
    pub switch: Option<fn(SiteRole) -> Switch>,
    /// Without a switch, what stands in for each other file, given by its index, and has that code run it.
    pub module: fn(usize) -> String,
    /// Its function that says whether a site, given with its line, is chosen; and the number of the chosen edit.
    /// At a site that the compiler may run too, `_any_time` is added to the first.
    pub names: [&'static str; 2],
    /// It goes just before the first item with a site, and not at the end.
    pub precedes_uses: bool,
    /// The last changes, from the source and the text of its schemata.
    pub finish: fn(&str, String) -> String,
    /// From the names of files and the compiler's log, the lines of those that each error mentions, its own first.
    pub errors: fn(&[&str], &str) -> Vec<Vec<usize>>,
    /// Whether it can make many runs of this source in one process: see `sweep.rs`.
    pub sweeps: fn(&str) -> bool,
}

/// How a choice is spelt: `open`, the original, then each edit after `version`, and `close`. The last edit gets only
/// the first word of `version`. In them `AT` stands for "this site is chosen", and `IS` for "this edit is".
pub struct Switch {
    pub open: &'static str,
    pub version: &'static str,
    pub close: &'static str,
    /// What goes before and after each version.
    pub wrap: [&'static str; 2],
}

impl Switch {
    pub const IF: Self = Self { open: "{ if (!AT)", version: "else if (IS)", close: "}", wrap: ["{", "}"] };
    pub const TERNARY: Self = Self { open: "(!AT ?", version: ": IS ?", close: ")", wrap: ["(", ")"] };
}

impl Probe {
    pub const fn new(code: fn(&str) -> String) -> Self {
        Self {
            code,
            switch: None,
            module: |_| String::new(),
            names: [""; 2],
            precedes_uses: false,
            finish: |_, text| text,
            errors,
            sweeps: |_| false,
        }
    }

    pub(super) fn code_for(&self, source: &str, sites: usize) -> String {
        let numbers = [("SITES", sites + 1), ("ILL_TYPED", ILL_TYPED as usize), ("MOST_OUTPUT", MOST_OUTPUT)];
        numbers.iter().fold((self.code)(source), |text, (name, value)| text.replace(name, &value.to_string()))
    }
}

/// Reads errors in the form `file:line: error: …`, which most compilers have.
fn errors(files: &[&str], log: &str) -> Vec<Vec<usize>> {
    let (mut errors, mut context): (Vec<Vec<usize>>, Vec<usize>) = Default::default();
    for text in log.lines() {
        let line_in = |file| text.split_once(&format!("{file}:"))?.1.split(':').next()?.parse().ok();
        let place = files.iter().find_map(line_in);
        if text.contains(": error: ") {
            errors.push(place.into_iter().chain(context.drain(..)).collect());
        } else if text.contains("required from") {
            context.extend(place);
        } else if let Some(error) = errors.last_mut().filter(|_| text.contains("in expansion of")) {
            // The place of an error in a macro is where the macro is used.
            place.into_iter().for_each(|line| error.insert(0, line));
        }
    }
    errors.retain(|lines| !lines.is_empty());
    errors
}

pub fn hexadecimal(text: impl AsRef<[u8]>) -> String {
    text.as_ref().iter().fold(String::new(), |mut digits, byte| {
        let _ = write!(digits, "{byte:02x}");
        digits
    })
}
