//! Mutant schemata: many edits in one program, of which an environment variable picks one.
//!
//! Each site becomes a choice between its own code and its edited versions. Every version is on lines
//! of its own, so a compiler's errors tell which edits to leave out. Blank lines start each file
//! after the last line of the one before, so a line's number alone tells that.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use std::ops::Range;

use super::edit::{Edit, EditKind};
use super::joined::{BETWEEN_FILES, JoinedFile, joined_files};
use super::probe::{Switch, hexadecimal};
use super::rules::EditRules;
use super::syntax::SiteRole;
use super::syntax::site::EditSite;

pub struct Schemata {
    /// Its files, joined as those of the source are.
    pub text: String,
    /// The indices of the files with sites.
    changed: Vec<usize>,
    rules: &'static EditRules,
    /// The value of `SELECTOR` for each edit.
    choices: Vec<String>,
    /// The lines of each edit's version.
    versions: Vec<Range<usize>>,
    /// The lines of each site and its edits, inner sites first.
    sites: Vec<(Range<usize>, Vec<usize>)>,
    /// For each edit with a site, the item at the top level that holds it, and whether it changes a variable.
    origins: Vec<Option<(usize, bool)>>,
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
    /// `roots` gives, for each of the files that are joined in `source`, the one that must hold its probe.
    pub fn new(
        rules: &'static EditRules,
        source: &str,
        roots: &[usize],
        edits: &[&Edit],
        preamble: &str,
    ) -> Self {
        let schemata = Self {
            text: String::new(),
            changed: Vec::new(),
            rules,
            choices: vec![String::new(); edits.len()],
            versions: vec![0..0; edits.len()],
            sites: Vec::new(),
            origins: edits
                .iter()
                .map(|edit| Some((edit.site.as_ref()?.item, edit.kind == EditKind::Variable)))
                .collect(),
        };
        let Some(switch) = rules.probe.switch else {
            let modules = (1..roots.len()).map(rules.probe.module);
            let text = modules.fold(rules.probe.code_for(source, 0), |text, it| text + BETWEEN_FILES + &it);
            let choice =
                |edit: &&Edit| format!("{} {} {}", edit.span.start, edit.span.end, hexadecimal(&edit.text));
            return Self { text, choices: edits.iter().map(choice).collect(), ..schemata };
        };
        let mut writer =
            SchemataWriter { schemata, switch, source, edits, sites: group(edits), next: 0, line: 1 };
        let files: Vec<JoinedFile> = joined_files(source).collect();
        let file_of = |site: &EditSite| files.partition_point(|file| file.start <= site.span.start) - 1;
        let mut changed: Vec<usize> = writer.sites.iter().map(|site| file_of(site.0)).collect();
        changed.dedup();
        let root = |index: usize| roots.get(index).copied().unwrap_or(index);
        let probed: BTreeSet<usize> = changed.iter().map(|&index| root(index)).collect();
        let write = |(index, file): (usize, &JoinedFile)| match probed.contains(&root(index)) {
            true if changed.contains(&index) || probed.contains(&index) => {
                (rules.probe.finish)(source, writer.file(file, probed.contains(&index).then_some(preamble)))
            }
            true => (rules.probe.finish)(source, file.text.into()),
            false => file.text.into(),
        };
        let text = Vec::from_iter(files.iter().enumerate().map(write)).join(BETWEEN_FILES);
        Self { text, changed, ..writer.schemata }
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

    /// Reads the compiler's `log`, in which its files have these `names`.
    pub fn blame(&self, names: &[&str], log: &str) -> Blame {
        let names: Vec<&str> = self.changed.iter().filter_map(|&index| names.get(index).copied()).collect();
        let errors = (self.rules.probe.errors)(&names, log);
        let version_at = |line: &usize| self.versions.iter().position(|lines| lines.contains(line));
        let (inside, outside): (Vec<&Vec<usize>>, Vec<_>) =
            errors.iter().partition(|lines| version_at(&lines[0]).is_some());
        // Where types are inferred, an error in the program's own code can make sound edits fail too.
        let spreads = self.rules.grammar.infers_types && !outside.is_empty();
        if spreads {
            // That stays within an item, and most often starts at a wrong variable.
            let nearest = |line: usize| {
                self.sites
                    .iter()
                    .min_by_key(|(lines, _)| lines.start.abs_diff(line).min(lines.end.abs_diff(line)))
            };
            let item_at = |lines: &&Vec<usize>| Some(self.origins[*nearest(lines[0])?.1.first()?]?.0);
            let spoilt: BTreeSet<usize> = outside.iter().filter_map(item_at).collect();
            let is_sure = |edit: &usize| {
                self.origins[*edit].is_some_and(|(item, is_variable)| is_variable || !spoilt.contains(&item))
            };
            let sure: BTreeSet<usize> =
                inside.iter().filter_map(|lines| version_at(&lines[0])).filter(is_sure).collect();
            if !sure.is_empty() {
                return Blame::Edits(sure);
            }
        }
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

    /// The text of `file`. With a `preamble`, it holds the probe.
    fn file(&mut self, file: &JoinedFile, preamble: Option<&str>) -> String {
        let (probe, end) = (self.schemata.rules.probe, file.start + file.text.len());
        self.schemata.text = "\n".repeat(self.line - 1);
        let first = self.sites.get(self.next).filter(|_| probe.precedes_uses);
        let split = first.map_or(end, |(site, _)| site.item.min(end));
        self.copy(file.start..split);
        if let Some(preamble) = preamble {
            self.push(&format!("\n{preamble}{}", probe.code_for(file.text, self.sites.len())));
        }
        self.copy(split..end);
        self.push("\n");
        std::mem::take(&mut self.schemata.text)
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
        let at = if site.is_any_time { format!("{at}_any_time") } else { at.into() };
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
