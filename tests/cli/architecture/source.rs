//! What one Rust file names, read from its syntax tree and from the tokens of its macros.

use syn::buffer::{Cursor, TokenBuffer};
use syn::visit::{self, Visit};
use syn::{Attribute, UseTree};

pub type Path = Vec<String>;

/// What a stretch of code holds, without its comments and attributes.
#[derive(Default)]
pub struct Code {
    /// As written, but that `self` and `super` are resolved to start at `crate`.
    pub paths: Vec<Path>,
    pub macros: Vec<String>,
    pub names: Vec<String>,
    pub strings: Vec<String>,
    /// The tokens of its `cfg` attributes and macros.
    pub conditions: Vec<String>,
}

pub struct Source {
    /// From `src/`.
    pub file: String,
    pub module: Path,
    /// Each function of the product, and then all that is outside them.
    pub product: Vec<Code>,
    pub tests: Code,
    /// Every token of the file, those of attributes too.
    pub tokens: Vec<String>,
}

impl Source {
    pub fn parse(file: &str, text: &str) -> Self {
        let mut module: Path = file.trim_end_matches(".rs").split('/').map(String::from).collect();
        module.pop_if(|last| last == "mod" || last == "lib");
        let mut reader = Reader {
            module: module.clone(),
            in_test: file.ends_with("tests.rs") || file.contains("/tests/"),
            ..Reader::default()
        };
        reader.visit_file(&syn::parse_file(text).unwrap_or_else(|error| panic!("{file}: {error}")));
        reader.functions.push(reader.current);
        let tokens = flatten(TokenBuffer::new2(text.parse().unwrap()).begin());
        Self { file: file.into(), module, product: reader.functions, tests: reader.tests, tokens }
    }
}

/// The text of each token, with `(` and `)` around every kind of group.
fn flatten(mut cursor: Cursor) -> Vec<String> {
    let mut tokens = Vec::new();
    while let Some((token, next)) = cursor.token_tree() {
        match cursor.any_group() {
            Some((inside, ..)) => {
                tokens.extend([vec!["(".into()], flatten(inside), vec![")".into()]].concat())
            }
            None => tokens.push(token.to_string()),
        }
        cursor = next;
    }
    tokens
}

fn is_for_tests(attributes: &[Attribute]) -> bool {
    let lists = attributes.iter().filter_map(|attribute| attribute.meta.require_list().ok());
    lists.into_iter().any(|list| list.path.is_ident("cfg") && list.tokens.to_string() == "test")
}

#[derive(Default)]
struct Reader {
    /// Where the reader is, inline modules included.
    module: Path,
    in_test: bool,
    current: Code,
    functions: Vec<Code>,
    tests: Code,
}

impl Reader {
    fn code(&mut self) -> &mut Code {
        if self.in_test { &mut self.tests } else { &mut self.current }
    }

    fn path(&mut self, mut path: Path) {
        if path[0] == "self" || path[0] == "super" {
            let up = path.iter().filter(|name| *name == "super").count();
            let base = &self.module[..self.module.len().saturating_sub(up)];
            path.retain(|name| name != "super");
            path = [&["crate".into()], base, &path].concat();
        }
        path.retain(|name| name != "self");
        self.code().paths.push(path);
    }

    fn import(&mut self, prefix: &[String], tree: &UseTree) {
        let with = |name: &syn::Ident| [prefix, &[name.to_string()]].concat();
        match tree {
            UseTree::Path(path) => self.import(&with(&path.ident), &path.tree),
            UseTree::Name(name) => self.path(with(&name.ident)),
            UseTree::Rename(rename) => self.path(with(&rename.ident)),
            UseTree::Glob(_) => self.path(prefix.to_vec()),
            UseTree::Group(group) => group.items.iter().for_each(|tree| self.import(prefix, tree)),
        }
    }

    fn function(&mut self, read: impl FnOnce(&mut Self)) {
        let outer = std::mem::take(&mut self.current);
        read(self);
        let function = std::mem::replace(&mut self.current, outer);
        self.functions.push(function);
    }

    fn macro_tokens(&mut self, tokens: &[String]) {
        let is_name = |token: &str| token.chars().all(|it| it.is_alphanumeric() || it == '_');
        let mut rest = tokens;
        while let [first, after @ ..] = rest {
            rest = after;
            if first.contains('"') {
                self.code().strings.push(first.clone());
            } else if is_name(first) {
                let mut path = vec![first.clone()];
                while let [one, other, name, after @ ..] = rest
                    && [one, other] == [":", ":"]
                    && is_name(name)
                {
                    path.push(name.clone());
                    rest = after;
                }
                self.code().names.extend(path.clone());
                if rest.starts_with(&["!".into(), "(".into()]) {
                    self.code().macros.extend(path.last().cloned());
                }
                if path.len() > 1 {
                    self.path(path);
                }
            }
        }
    }
}

impl<'ast> Visit<'ast> for Reader {
    fn visit_attribute(&mut self, attribute: &Attribute) {
        if let Ok(list) = attribute.meta.require_list()
            && (list.path.is_ident("cfg") || list.path.is_ident("cfg_attr"))
        {
            self.code().conditions.extend(flatten(TokenBuffer::new2(list.tokens.clone()).begin()));
        }
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_item_mod(&mut self, item: &'ast syn::ItemMod) {
        let outer = self.in_test;
        self.in_test |= is_for_tests(&item.attrs);
        self.module.push(item.ident.to_string());
        visit::visit_item_mod(self, item);
        self.module.pop();
        self.in_test = outer;
    }

    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.import(&[], &item.tree);
    }

    fn visit_item_fn(&mut self, item: &'ast syn::ItemFn) {
        self.function(|reader| visit::visit_item_fn(reader, item));
    }

    fn visit_impl_item_fn(&mut self, item: &'ast syn::ImplItemFn) {
        self.function(|reader| visit::visit_impl_item_fn(reader, item));
    }

    fn visit_path(&mut self, path: &'ast syn::Path) {
        if path.segments.len() > 1 {
            self.path(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }

    fn visit_ident(&mut self, name: &syn::Ident) {
        self.code().names.push(name.to_string());
    }

    fn visit_lit_str(&mut self, text: &syn::LitStr) {
        self.code().strings.push(text.value());
    }

    fn visit_macro(&mut self, call: &'ast syn::Macro) {
        self.code().macros.extend(call.path.segments.last().map(|segment| segment.ident.to_string()));
        self.visit_path(&call.path);
        let tokens = flatten(TokenBuffer::new2(call.tokens.clone()).begin());
        let condition =
            if call.path.is_ident("cfg") { Some(0) } else { tokens.iter().position(|it| it == "cfg") };
        self.code().conditions.extend(condition.iter().flat_map(|start| tokens[*start..].to_vec()));
        self.macro_tokens(&tokens);
    }
}
