//! Mutant schemata: many edits in one program, of which an environment variable picks one.
//!
//! Each site becomes a choice between its own code and its edited versions. Every version is on lines
//! of its own, so a compiler's errors tell which edits to leave out.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use std::ops::Range;

use super::edit::Edit;
use super::probe::{Switch, hexadecimal};
use super::rules::EditRules;
use super::syntax::SiteRole;
use super::syntax::site::EditSite;

pub struct Schemata {
    pub text: String,
    rules: &'static EditRules,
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
    /// An edit with no site is left out, unless the probe makes edits by itself. `preamble` goes before the probe.
    pub fn new(rules: &'static EditRules, source: &str, edits: &[&Edit], preamble: &str) -> Self {
        let schemata = Self {
            text: String::new(),
            rules,
            choices: vec![String::new(); edits.len()],
            versions: vec![0..0; edits.len()],
            sites: Vec::new(),
        };
        let Some(switch) = rules.probe.switch else {
            let text = rules.probe.code_for(source, 0);
            let choice =
                |edit: &&Edit| format!("{} {} {}", edit.span.start, edit.span.end, hexadecimal(&edit.text));
            return Self { text, choices: edits.iter().map(choice).collect(), ..schemata };
        };
        let mut writer =
            SchemataWriter { schemata, switch, source, edits, sites: group(edits), next: 0, line: 1 };
        writer.file(preamble);
        Self { text: (rules.probe.finish)(source, writer.schemata.text), ..writer.schemata }
    }

    /// The value of `SELECTOR` that picks an edit.
    pub fn choice(&self, edit: usize) -> &str {
        &self.choices[edit]
    }

    /// The value that picks no edit.
    pub fn unedited(&self) -> &'static str {
        if self.rules.probe.switch.is_none() { "0 0 " } else { "2000000000 0" }
    }

    /// The value that picks no edit, and marks in the output each line that is reached.
    pub fn tracing(&self) -> &'static str {
        if self.rules.probe.switch.is_none() { "-1 0 " } else { "-1 0" }
    }

    /// The lines marked in the `output` of such a run.
    pub fn reached(output: &[u8]) -> BTreeSet<usize> {
        let marks =
            output.split(|&byte| byte == 1).skip(1).filter_map(|rest| rest.split(|&byte| byte == 2).next());
        marks.filter_map(|mark| str::from_utf8(mark).ok()?.parse().ok()).collect()
    }

    /// Reads the compiler's `log`, in which this text is called `file`.
    pub fn blame(&self, file: &str, log: &str) -> Blame {
        let errors = (self.rules.probe.errors)(file, log);
        let version_at = |line: &usize| self.versions.iter().position(|lines| lines.contains(line));
        let (inside, outside): (Vec<_>, Vec<_>) =
            errors.iter().partition(|lines| version_at(&lines[0]).is_some());
        // Where types are inferred, an error in the program's own code can make sound edits fail too.
        let spreads = self.rules.grammar.infers_types && !outside.is_empty();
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

struct SchemataWriter<'a> {
    schemata: Schemata,
    switch: fn(SiteRole) -> Switch,
    source: &'a str,
    edits: &'a [&'a Edit],
    sites: Vec<(&'a EditSite, Vec<usize>)>,
    /// The first site that is not written yet.
    next: usize,
    /// The line that is being written.
    line: usize,
}

impl SchemataWriter<'_> {
    fn push(&mut self, text: &str) {
        self.line += text.matches('\n').count();
        self.schemata.text += text;
    }

    fn file(&mut self, preamble: &str) {
        let probe = self.schemata.rules.probe;
        let first = self.sites.first().filter(|_| probe.precedes_uses);
        let split = first.map_or(self.source.len(), |(site, _)| site.item);
        self.copy(0..split);
        self.push(&format!("\n{preamble}{}", probe.code_for(self.source, self.sites.len())));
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
        let [at, chosen] = self.schemata.rules.probe.names;
        let Switch { open, version, close, wrap: [before, after] } = (self.switch)(site.role);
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
