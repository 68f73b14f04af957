//! Mutant schemata: many edits in one program, of which an environment variable picks one.
//!
//! Each site becomes a choice between its own code and its edited versions. Every version is on lines
//! of its own, so a compiler's errors tell which edits to leave out.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;
use std::ops::Range;

use super::dialect::Dialect;
use super::edit::Edit;
use super::site::{EditSite, Role};
use super::syntax::{Node, Tree, is_word};

/// The environment variable that picks the edit.
pub const SELECTOR: &str = "BLOCKHOUSE_EDIT";
/// The exit status of an edit that turns out, only as it runs, not to be a valid program.
pub const ILL_TYPED: i32 = 97;
/// The most output that one edit's run in a sweep may give.
pub(super) const MOST_OUTPUT: usize = 256 << 10;

const READ_LINE: &str = "IO.readln(";

pub struct Schemata {
    pub text: String,
    dialect: Dialect,
    /// The value of `SELECTOR` for each edit.
    choices: Vec<String>,
    /// The lines of each edit's version.
    versions: Vec<Range<usize>>,
    /// The lines of each site and its edits, inner sites first.
    sites: Vec<(Range<usize>, Vec<usize>)>,
}

/// Which edits, by their index, keep the schemata from compiling.
#[derive(Debug, PartialEq)]
pub enum Blame {
    /// These are not valid code.
    Edits(BTreeSet<usize>),
    /// The code that these would replace no longer compiles itself.
    Sites(BTreeSet<usize>),
    Unknown,
}

impl Schemata {
    /// An edit with no site is left out, except in Python. `preamble` goes before the first edited function in C.
    pub fn new(dialect: Dialect, source: &str, edits: &[&Edit], preamble: &str) -> Self {
        let schemata = Self {
            text: String::new(),
            dialect,
            choices: vec![String::new(); edits.len()],
            versions: vec![0..0; edits.len()],
            sites: Vec::new(),
        };
        if dialect == Dialect::Python {
            let text = probe(dialect, 0).replace("SOURCE", &hexadecimal(source));
            let choice =
                |edit: &&Edit| format!("{} {} {}", edit.span.start, edit.span.end, hexadecimal(&edit.text));
            return Self { text, choices: edits.iter().map(choice).collect(), ..schemata };
        }
        let mut writer = Writer { schemata, source, edits, sites: group(edits), next: 0, line: 1 };
        writer.file(preamble);
        if dialect == Dialect::Java {
            // An exit must end one run of a sweep, not all.
            let text = writer.schemata.text.replace("java.lang.System.exit(", "System.exit(");
            writer.schemata.text = text.replace("System.exit(", "Blockhouse_.exit(");
            if !source.contains("class IO") && !keeps_reader(source) {
                let pieces = writer.schemata.text.split_inclusive(READ_LINE);
                let ours = |piece: &str| match piece.strip_suffix(READ_LINE) {
                    Some(before) if !before.ends_with(|last| is_word(last) || last == '.') => {
                        format!("{before}Blockhouse_.readln(")
                    }
                    _ => piece.to_owned(),
                };
                writer.schemata.text = pieces.map(ours).collect();
            }
        }
        writer.schemata
    }

    /// The value of `SELECTOR` that picks an edit.
    pub fn choice(&self, edit: usize) -> &str {
        &self.choices[edit]
    }

    /// The value that picks no edit.
    pub fn unedited(&self) -> &'static str {
        if self.dialect == Dialect::Python { "0 0 " } else { "2000000000 0" }
    }

    /// The value that picks no edit, and marks in the output each line that is reached.
    pub fn tracing(&self) -> &'static str {
        if self.dialect == Dialect::Python { "-1 0 " } else { "-1 0" }
    }

    /// The lines marked in the `output` of such a run.
    pub fn reached(output: &[u8]) -> BTreeSet<usize> {
        let marks =
            output.split(|&byte| byte == 1).skip(1).filter_map(|rest| rest.split(|&byte| byte == 2).next());
        marks.filter_map(|mark| str::from_utf8(mark).ok()?.parse().ok()).collect()
    }

    /// Reads the compiler's `log`, in which this text is called `file`.
    pub fn blame(&self, file: &str, log: &str) -> Blame {
        let errors =
            if self.dialect == Dialect::Rust { rustc_errors(file, log) } else { plain_errors(file, log) };
        let version_at = |line: &usize| self.versions.iter().position(|lines| lines.contains(line));
        let (inside, outside): (Vec<_>, Vec<_>) =
            errors.iter().partition(|lines| version_at(&lines[0]).is_some());
        // Where types are inferred, an error in the program's own code can make sound edits fail too.
        let spreads = self.dialect == Dialect::Rust && !outside.is_empty();
        let telling = if inside.is_empty() || spreads { outside } else { inside };
        let edits: BTreeSet<usize> =
            telling.iter().filter_map(|lines| lines.iter().find_map(version_at)).collect();
        if !edits.is_empty() {
            return Blame::Edits(edits);
        }
        let sites =
            telling.iter().filter_map(|lines| self.sites.iter().find(|site| site.0.contains(&lines[0])));
        let edits: BTreeSet<usize> = sites.flat_map(|site| site.1.iter().copied()).collect();
        if edits.is_empty() { Blame::Unknown } else { Blame::Sites(edits) }
    }
}

/// The lines that each error of GCC, Clang or javac mentions, its own first.
fn plain_errors(file: &str, log: &str) -> Vec<Vec<usize>> {
    let (mut errors, mut context): (Vec<Vec<usize>>, Vec<usize>) = Default::default();
    for text in log.lines() {
        let place =
            text.split_once(&format!("{file}:")).and_then(|(_, rest)| rest.split(':').next()?.parse().ok());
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

/// The same, from `rustc --error-format=json`.
fn rustc_errors(file: &str, log: &str) -> Vec<Vec<usize>> {
    use serde_json::Value;
    let list = |value: &Value, key: &str| value[key].as_array().cloned().unwrap_or_default();
    let line_of = |span: &Value| {
        let mut expansions = std::iter::successors(Some(span), |span| span["expansion"].get("span"));
        let ours =
            expansions.find(|span| span["file_name"].as_str().is_some_and(|name| name.ends_with(file)));
        ours?["line_start"].as_u64().map(|line| line as usize)
    };
    let messages = log.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let errors = messages.filter(|message| message["level"] == "error").map(|error| {
        let mut spans = list(&error, "spans");
        spans.sort_by_key(|span| span["is_primary"] != true);
        spans.iter().filter_map(line_of).collect::<Vec<_>>()
    });
    errors.filter(|lines| !lines.is_empty()).collect()
}

pub(super) fn hexadecimal(text: impl AsRef<[u8]>) -> String {
    text.as_ref().iter().fold(String::new(), |mut digits, byte| {
        let _ = write!(digits, "{byte:02x}");
        digits
    })
}

/// The code that reads `SELECTOR` in the running program.
fn probe(dialect: Dialect, sites: usize) -> String {
    let template = match dialect {
        Dialect::C | Dialect::Cpp => include_str!("probes/probe.c"),
        Dialect::Rust => include_str!("probes/probe.rs.txt"),
        Dialect::Java => include_str!("probes/probe.java"),
        Dialect::Python => include_str!("probes/probe.py"),
    };
    let numbers = [("SITES", sites + 1), ("ILL_TYPED", ILL_TYPED as usize), ("MOST_OUTPUT", MOST_OUTPUT)];
    numbers.iter().fold(template.to_owned(), |text, (name, value)| text.replace(name, &value.to_string()))
}

/// Whether a Java file has a method outside any class. It is then a class itself, of which ours become members.
fn is_compact(source: &str) -> bool {
    let is_loose = |node: Node| node.is("method_declaration") && node.is_in("program");
    Tree::parse(Dialect::Java, source).is_ok_and(|tree| tree.nodes().any(is_loose))
}

/// Whether a Java file uses `IO.readln` in a way that we do not replace, so that its runs cannot share a JVM.
pub(super) fn keeps_reader(source: &str) -> bool {
    ["IO::readln", "java.lang.IO"].iter().any(|name| source.contains(name))
}

/// Each site with its edits, in the order of the text and outer ones first.
fn group<'a>(edits: &[&'a Edit]) -> Vec<(&'a EditSite, Vec<usize>)> {
    let mut sites: HashMap<_, (&EditSite, Vec<usize>)> = HashMap::new();
    for (index, edit) in edits.iter().enumerate() {
        if let Some(site) = &edit.site {
            sites.entry(&site.span).or_insert((site, Vec::new())).1.push(index);
        }
    }
    let mut sites: Vec<_> = sites.into_values().collect();
    sites.sort_by_key(|(site, _)| (site.span.start, Reverse(site.span.end)));
    sites
}

/// How a choice is spelt: `open`, the original, then each edit after `version`, and `close`.
/// In them `AT` stands for "this site is chosen", and `IS` for "this edit is".
struct Spelling {
    open: &'static str,
    version: &'static str,
    close: &'static str,
    /// What goes before and after each version.
    wrap: [&'static str; 2],
}

impl Spelling {
    fn of(dialect: Dialect, role: Role) -> Self {
        let java = dialect == Dialect::Java;
        let (open, version, close) = match (dialect, role) {
            (Dialect::Rust, Role::Statement) => ("{ if !AT", "else if IS", "}"),
            (Dialect::Rust, _) => ("(if !AT", "else if IS", ")"),
            (_, Role::Statement) => ("{ if (!AT)", "else if (IS)", "}"),
            (_, Role::Effect) if java => ("Blockhouse_.discard(!AT ?", ": IS ?", ")"),
            _ => ("(!AT ?", ": IS ?", ")"),
        };
        let wrap = match role {
            _ if role == Role::Statement || dialect == Dialect::Rust => ["{", "}"],
            Role::Condition if !java => ["!!(", ")"],
            Role::Effect if !java => ["(void)(", ")"],
            _ => ["(", ")"],
        };
        Self { open, version, close, wrap }
    }
}

struct Writer<'a> {
    schemata: Schemata,
    source: &'a str,
    edits: &'a [&'a Edit],
    sites: Vec<(&'a EditSite, Vec<usize>)>,
    /// The first site that is not written yet.
    next: usize,
    /// The line that is being written.
    line: usize,
}

impl Writer<'_> {
    fn push(&mut self, text: &str) {
        self.line += text.matches('\n').count();
        self.schemata.text += text;
    }

    fn file(&mut self, preamble: &str) {
        // In C the probe must precede its uses, yet follow the includes, or no precompiled header is used.
        let split = match (self.schemata.dialect, self.sites.first()) {
            (Dialect::C | Dialect::Cpp, Some((site, _))) => site.item,
            _ => self.source.len(),
        };
        self.copy(0..split);
        let mut probe = format!("\n{preamble}{}", probe(self.schemata.dialect, self.sites.len()));
        if self.schemata.dialect == Dialect::Java && is_compact(self.source) {
            probe = probe.replace("\nfinal class", "\nstatic final class");
        }
        self.push(&probe);
        self.copy(split..self.source.len());
    }

    /// Copies a part of the source, with a choice at each site in it.
    fn copy(&mut self, mut span: Range<usize>) {
        while let Some(&(site, _)) = self.sites.get(self.next).filter(|(site, _)| site.span.start < span.end)
        {
            self.push(&self.source[span.start..site.span.start]);
            self.choose(site);
            span.start = site.span.end;
        }
        self.push(&self.source[span]);
    }

    fn choose(&mut self, site: &EditSite) {
        let (number, first_line) = (self.next, self.line + 1);
        let edits = std::mem::take(&mut self.sites[number].1);
        self.next += 1;
        let (at, chosen) = match self.schemata.dialect {
            Dialect::Rust => ("crate::blockhouse_::at", "crate::blockhouse_::edit()"),
            Dialect::Java => ("Blockhouse_.at", "Blockhouse_.EDIT"),
            _ => ("blockhouse_at", "blockhouse_edit"),
        };
        let Spelling { open, version, close, wrap: [before, after] } =
            Spelling::of(self.schemata.dialect, site.role);
        self.push(&format!("\n{} {before}", open.replace("AT", &format!("{at}({number}, {})", site.line))));
        self.copy(site.span.clone());
        self.push(&format!("{after}\n"));
        for &index in &edits {
            let (edit, start) = (self.edits[index], self.line);
            let lead = match Some(&index) == edits.last() {
                true => version.split(' ').next().unwrap_or_default().to_owned(),
                false => version.replace("IS", &format!("{chosen} == {index}")),
            };
            let head = &self.source[site.span.start..edit.span.start];
            let tail = &self.source[edit.span.end..site.span.end];
            let text = edit.stand_in.as_ref().unwrap_or(&edit.text);
            self.push(&format!("{lead} {before}{head}{text}{tail}{after}\n"));
            self.schemata.versions[index] = start..self.line;
            self.schemata.choices[index] = format!("{number} {index}");
        }
        self.schemata.sites.push((first_line..self.line, edits));
        self.push(close);
    }
}
