//! One file from a Rust program, its modules, and the user's library crates, each of which becomes a module.

use std::ops::Range;
use std::path::{Path, PathBuf};

use tree_sitter::Node;

use crate::diagnostic::{Context, Diagnostic, Result};
use crate::language::bundle::{BundleParts, Bundler};
use crate::language::scan::{literal, mentions};
use crate::sys::RealPath;

pub const BUNDLER: Bundler = Bundler { join, comment: "//" };

fn join(parts: &mut BundleParts) -> Result<String> {
    let entry = parts.entry.clone();
    let mut joined = JoinedCrate { parts, name: None, used: Vec::new(), macros: Vec::new() };
    let mut text = joined.file(&entry, entry.parent().unwrap_or(&entry), 0)?;
    let mut next = 0;
    while let Some((name, root)) = joined.used.get(next).cloned() {
        next += 1;
        joined.name = Some(name.clone());
        let code = joined.file(&root, root.parent().unwrap_or(&root), 0)?;
        let exports: String = joined
            .macros
            .drain(..)
            .map(|own| format!("pub use crate::{} as {own};\n", exported(&name, &own)))
            .collect();
        text += &format!("\n#[allow(warnings)]\npub mod {name} {{\n{code}{exports}}}\n");
    }
    Ok(text)
}

/// `#[macro_export]` puts a macro at the top of the bundle, where its own name would clash with the program's import.
fn exported(library: &str, name: &str) -> String {
    format!("__{library}_{name}")
}

struct JoinedCrate<'a> {
    parts: &'a mut BundleParts,
    /// The library that is being joined, and the macros that it exports.
    name: Option<String>,
    macros: Vec<String>,
    /// The libraries that have been named so far.
    used: Vec<(String, PathBuf)>,
}

/// Where in a file the walk is.
#[derive(Clone, Copy)]
struct ModulePlace<'a> {
    text: &'a str,
    /// The file's own folder, the one that `#[path]` starts from, and the one that holds the modules declared here.
    beside: &'a Path,
    paths: &'a Path,
    modules: &'a Path,
    depth: usize,
}

type Replacements = Vec<(Range<usize>, String)>;

fn replaced(text: &str, span: Range<usize>, replacements: &[(Range<usize>, String)]) -> String {
    let (mut result, mut at) = (String::new(), span.start);
    for (old, new) in replacements {
        result.extend([&text[at..old.start], new]);
        at = old.end;
    }
    result + &text[at..span.end]
}

impl JoinedCrate<'_> {
    /// `modules` is the folder of its modules.
    fn file(&mut self, path: &Path, modules: &Path, depth: usize) -> Result<String> {
        let text = self.parts.read(&path.real_path().to_path("read", path)?, depth)?;
        let mut parser = tree_sitter::Parser::new();
        let tree = parser
            .set_language(&tree_sitter_rust::LANGUAGE.into())
            .ok()
            .and_then(|()| parser.parse(&text, None));
        let tree =
            tree.ok_or_else(|| Diagnostic::new(format!("cannot parse {}", self.parts.name_of(path))))?;
        let (beside, mut replacements) = (path.parent().unwrap_or(path), Vec::new());
        let place = ModulePlace { text: &text, beside, paths: beside, modules, depth };
        self.children(tree.root_node(), place, 0, &mut replacements)?;
        Ok(replaced(&text, 0..text.len(), &replacements))
    }

    fn children(
        &mut self,
        parent: Node,
        place: ModulePlace,
        nesting: usize,
        out: &mut Replacements,
    ) -> Result<()> {
        const MOST_NESTING: usize = 400;
        let mut attributes: Vec<Node> = Vec::new();
        for node in parent.children(&mut parent.walk()).filter(|_| nesting < MOST_NESTING) {
            match node.kind() {
                "attribute_item" => attributes.push(node),
                "line_comment" | "block_comment" if !attributes.is_empty() => {}
                _ => self.item(node, &std::mem::take(&mut attributes), place, nesting + 1, out)?,
            }
        }
        Ok(())
    }

    fn item(
        &mut self,
        node: Node,
        attributes: &[Node],
        place: ModulePlace,
        nesting: usize,
        out: &mut Replacements,
    ) -> Result<()> {
        let text = |node: Node| &place.text[node.byte_range()];
        let attribute =
            |start: &str| attributes.iter().find(|it| text(**it).replace(' ', "").starts_with(start));
        let name = node.child_by_field_name("name").map_or("", text);
        let whole = attributes.first().unwrap_or(&node).start_byte()..node.end_byte();
        let (before, after) =
            (place.text[..node.start_byte()].trim_end(), place.text[node.end_byte()..].trim_start());
        let is_local =
            ["#[cfg(LOCAL)]", "#[cfg(not(ONLINE_JUDGE))]"].into_iter().any(|it| attribute(it).is_some());
        match node.kind() {
            // Judges limit a source's size, and run no tests.
            "mod_item" if attribute("#[cfg(test)]").is_some() => out.push((whole, String::new())),
            "mod_item" if is_local => {}
            "mod_item" => {
                let named = attribute("#[path=").and_then(|it| literal(text(*it).split_once('=')?.1, &[]));
                let name = name.trim_start_matches("r#");
                let own = named.map_or(place.modules.join(name), |path| place.paths.join(path));
                if let Some(body) = node.child_by_field_name("body") {
                    return self.children(
                        body,
                        ModulePlace { paths: &own, modules: &own, ..place },
                        nesting,
                        out,
                    );
                }
                let (files, modules) = match named {
                    Some(_) => (vec![own.clone()], own.parent().unwrap_or(&own)),
                    None => (vec![own.with_extension("rs"), own.join("mod.rs")], &*own),
                };
                // The compiler has the words for one that is missing, and knows whether it is needed.
                if let Some(file) =
                    files.iter().find(|file| file.is_file()).filter(|_| text(node).ends_with(';'))
                {
                    out.extend(attribute("#[path=").map(|it| (it.byte_range(), String::new())));
                    let code = self.file(file, modules, place.depth + 1)?;
                    out.push((node.end_byte() - 1..node.end_byte(), format!(" {{\n{code}}}")));
                }
            }
            "extern_crate_declaration" if self.is_library(name) => {
                let all = attribute("#[macro_use").map(|_| format!("use crate::{name}::*;"));
                let alias =
                    node.child_by_field_name("alias").map(|it| format!("use crate::{name} as {};", text(it)));
                out.push((whole, all.into_iter().chain(alias).collect()));
            }
            "macro_definition" if self.name.is_some() && attribute("#[macro_export").is_some() => {
                let mut inner = Vec::new();
                self.children(node, place, nesting, &mut inner)?;
                let start = node.child_by_field_name("name").map_or(node.end_byte(), |it| it.end_byte());
                inner.retain(|(span, _)| span.start >= start);
                let rules = replaced(place.text, start..node.end_byte(), &inner);
                let hidden = exported(self.name.as_deref().unwrap_or_default(), name);
                let kept = attributes.iter().map(|it| text(*it)).filter(|it| it.contains("cfg"));
                let kept = String::from_iter(kept);
                out.push((
                    whole,
                    format!(
                        "{kept}macro_rules! {name}{rules}\n{kept}#[macro_export] macro_rules! {hidden}{rules}"
                    ),
                ));
                if !self.macros.iter().any(|known| known == name) {
                    self.macros.push(name.into());
                }
            }
            "macro_invocation" => match self.included(node, place)? {
                Some(replacement) => out.push(replacement),
                None => self.children(node, place, nesting, out)?,
            },
            "line_comment" if self.name.is_some() && node.child_by_field_name("doc").is_some() => {
                out.push((node.byte_range(), String::new()));
            }
            "inner_attribute_item"
                if self.name.is_some() && (mentions(text(node), "doc") || mentions(text(node), "no_std")) =>
            {
                out.push((node.byte_range(), String::new()));
            }
            _ if node.child_count() > 0 => self.children(node, place, nesting, out)?,
            "crate" | "metavariable" if ["crate", "$crate"].contains(&text(node)) => {
                // The `crate` of `pub(crate)` is no path.
                if let Some(library) = self.name.as_ref().filter(|_| after.starts_with("::")) {
                    out.push((node.end_byte()..node.end_byte(), format!("::{library}")));
                }
            }
            "identifier"
                if after.starts_with("::") || before.ends_with("use") && after.starts_with("as ") =>
            {
                // `::name` starts a path, as `::std` does, unless it goes on from one.
                let ahead = place.text[..node.start_byte()].strip_suffix("::");
                let goes_on = ahead.is_some_and(|it| {
                    it.ends_with(|last: char| last.is_alphanumeric() || "_>".contains(last))
                });
                if !goes_on && self.is_library(text(node)) {
                    let start = ahead.map_or(node.start_byte(), str::len);
                    out.push((start..node.start_byte(), "crate::".into()));
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Whether `name` is another of the user's crates, which is then joined too.
    fn is_library(&mut self, name: &str) -> bool {
        let found =
            self.parts.libraries.iter().find(|(own, _)| own == name && self.name.as_ref() != Some(own));
        self.used.extend(found.filter(|it| !self.used.contains(it)).cloned());
        found.is_some()
    }

    /// What takes the place of an `include!` or an `include_str!` with a plain path.
    fn included(&mut self, node: Node, place: ModulePlace) -> Result<Option<(Range<usize>, String)>> {
        let Some((name, rest)) = place.text[node.byte_range()].split_once('!') else { return Ok(None) };
        let path =
            literal(rest, &['(', '{', '[']).map(|path| place.beside.join(path)).filter(|it| it.is_file());
        let (Some(path), mut span) = (path, node.byte_range()) else { return Ok(None) };
        let code = match name.trim().trim_start_matches("std::") {
            "include_str" => {
                self.parts.read(&path, place.depth)?;
                format!("{:?}", std::fs::read_to_string(&path).to_path("read", &path)?)
            }
            "include" => {
                let code = self.file(&path, path.parent().unwrap_or(&path), place.depth + 1)?;
                let is_list = |it: Node| ["source_file", "declaration_list"].contains(&it.kind());
                let around = node
                    .parent()
                    .and_then(|it| if it.kind() == "expression_statement" { it.parent() } else { Some(it) });
                if !around.is_some_and(is_list) {
                    return Ok(Some((span, format!("({code})"))));
                }
                span.end += usize::from(place.text[span.end..].starts_with(';'));
                code
            }
            _ => return Ok(None),
        };
        Ok(Some((span, code)))
    }
}
