//! The open documents, and the marks that are shown in them for as long as they have the text that was judged.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use lsp_types::{CodeActionKind, Diagnostic as LspDiagnostic, Range, TextEdit};
use serde_json::{Value, json};

use super::marks::LineMark;
use super::snapshot::{JudgedText, comparable};
use super::transport::Editor;
use super::uri;
use crate::diagnostic::{Diagnostic, Result};
use crate::files;
use crate::toolchain::stamp;

struct OpenDocument {
    /// As the editor spells it.
    uri: String,
    version: Option<i32>,
    /// As `comparable` gives it.
    text: String,
    /// The file's stamp, if the editor has saved this text.
    saved_as: Option<String>,
}

/// What is known of one text of a program.
struct MarkedText {
    snapshot: JudgedText,
    /// Those of the last job.
    marks: Vec<LineMark>,
    /// Those of the last `explain`, which a save of the same text does not lose.
    findings: Vec<LineMark>,
}

pub struct Documents {
    editor: Editor,
    open: HashMap<PathBuf, OpenDocument>,
    /// By the file that the job was for.
    marked: BTreeMap<PathBuf, MarkedText>,
    /// By URI.
    published: BTreeMap<String, Vec<LspDiagnostic>>,
}

impl Documents {
    pub fn new(editor: Editor) -> Self {
        Self { editor, open: HashMap::new(), marked: BTreeMap::new(), published: BTreeMap::new() }
    }

    pub fn set_text(&mut self, path: PathBuf, uri: String, version: Option<i32>, text: &str) {
        self.open.insert(path, OpenDocument { uri, version, text: comparable(text), saved_as: None });
        self.publish();
    }

    pub fn saved(&mut self, path: &Path) {
        if let Some(document) = self.open.get_mut(path) {
            document.saved_as = stamp(path);
        }
        self.drop_outdated();
    }

    pub fn close(&mut self, path: &Path) {
        self.open.remove(path);
        self.marked.remove(path);
        self.drop_outdated();
    }

    pub fn open_in(&self, folder: &Path) -> Vec<PathBuf> {
        self.open.keys().filter(|path| path.starts_with(folder)).cloned().collect()
    }

    fn drop_outdated(&mut self) {
        self.marked.retain(|_, marked| marked.snapshot.is_on_disk());
        self.publish();
    }

    /// `snapshot` with its texts as the editor has decoded them, or an error if one of them is not saved.
    pub fn require_saved(&self, mut snapshot: JudgedText) -> Result<JudgedText> {
        for (path, saved) in &mut snapshot.0 {
            let Some(OpenDocument { text, saved_as, .. }) = self.open.get(path) else { continue };
            let is_same = text.trim_start_matches('\u{feff}') == saved.text
                || !saved.is_utf8() && saved_as.is_some() && *saved_as == stamp(path);
            if !is_same {
                let message = format!("{} is not saved as you see it", files::file_name(path));
                return Err(Diagnostic::new(message).help("save it first"));
            }
            saved.text.clone_from(text);
        }
        Ok(snapshot)
    }

    /// Whether each of its files that is open still has that text.
    pub fn agree_with(&self, snapshot: &JudgedText) -> bool {
        snapshot.0.iter().all(|(path, saved)| self.open.get(path).is_none_or(|open| open.text == saved.text))
    }

    /// Replaces the marks of the last job for `path`. Without new `findings`, those on the same text stay.
    pub fn mark(
        &mut self,
        path: &Path,
        snapshot: JudgedText,
        marks: Vec<LineMark>,
        findings: Option<Vec<LineMark>>,
    ) {
        let earlier = self.marked.remove(path).filter(|earlier| earlier.snapshot == snapshot);
        let findings = findings.or(earlier.map(|earlier| earlier.findings)).unwrap_or_default();
        self.marked.insert(path.into(), MarkedText { snapshot, marks, findings });
        self.publish();
    }

    pub fn add_mark(&mut self, path: &Path, snapshot: &JudgedText, mark: LineMark) {
        if let Some(marked) = self.marked.get_mut(path).filter(|marked| marked.snapshot == *snapshot) {
            marked.marks.push(mark);
        }
        self.publish();
    }

    pub fn unmark(&mut self, path: &Path) {
        self.marked.remove(path);
        self.publish();
    }

    fn uri_of(&self, path: &Path) -> String {
        self.open.get(path).map_or_else(|| uri::of(path), |open| open.uri.clone())
    }

    fn version_of(&self, uri: &str) -> Option<i32> {
        self.open.values().find(|open| open.uri == uri)?.version
    }

    /// Sends the diagnostics of each file where they have changed.
    fn publish(&mut self) {
        let mut wanted: BTreeMap<String, Vec<LspDiagnostic>> = BTreeMap::new();
        let current = self.marked.values().filter(|marked| self.agree_with(&marked.snapshot));
        for mark in current.flat_map(|marked| marked.marks.iter().chain(&marked.findings)) {
            wanted.entry(self.uri_of(&mark.file)).or_default().push(mark.diagnostic.clone());
        }
        let cleared =
            self.published.keys().filter(|uri| !wanted.contains_key(*uri)).map(|uri| (uri, &[][..]));
        let changed = wanted.iter().filter(|(uri, new)| self.published.get(*uri) != Some(new));
        for (uri, diagnostics) in cleared.chain(changed.map(|(uri, new)| (uri, &new[..]))) {
            let mut params = json!({ "uri": uri, "diagnostics": diagnostics });
            self.version_of(uri).into_iter().for_each(|version| params["version"] = version.into());
            self.editor.notify("textDocument/publishDiagnostics", params);
        }
        self.published = wanted;
    }

    /// The repairs that touch these lines of `path`, while every file has the text that they were proved on.
    pub fn quick_fixes(&self, path: &Path, asked: Range, with_versions: bool) -> Vec<Value> {
        let is_asked = |file: &Path, range: &Range| {
            file == path && range.start.line <= asked.end.line && asked.start.line <= range.end.line
        };
        let is_here = |mark: &&LineMark| {
            !mark.repair.is_empty() && is_asked(&mark.file, &mark.diagnostic.range)
                || mark.repair.iter().any(|(file, edit)| is_asked(file, &edit.range))
        };
        let here = self
            .marked
            .values()
            .flat_map(|it| it.findings.iter().filter(is_here).map(move |mark| (it, mark)));
        let current =
            here.filter(|(marked, _)| self.agree_with(&marked.snapshot) && marked.snapshot.is_on_disk());
        current.map(|(_, mark)| self.quick_fix(mark, with_versions)).collect()
    }

    fn quick_fix(&self, mark: &LineMark, with_versions: bool) -> Value {
        let mut edits: BTreeMap<String, Vec<&TextEdit>> = BTreeMap::new();
        mark.repair.iter().for_each(|(file, edit)| edits.entry(self.uri_of(file)).or_default().push(edit));
        let versioned = edits.iter().map(|(uri, edits)| {
            json!({ "textDocument": { "uri": uri, "version": self.version_of(uri) }, "edits": edits })
        });
        let edit = match with_versions {
            true => json!({ "documentChanges": Vec::from_iter(versioned) }),
            false => json!({ "changes": edits }),
        };
        let cause = mark.diagnostic.message.split("; with ").next().unwrap_or_default();
        json!({
            "title": format!("Repair: {cause}"),
            "kind": CodeActionKind::QUICKFIX,
            "diagnostics": [mark.diagnostic],
            "isPreferred": true,
            "edit": edit,
        })
    }
}
