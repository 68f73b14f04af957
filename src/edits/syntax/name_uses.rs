//! Where a program uses a name that is not its own: a library's, or a keyword. It goes by scopes and knows no types.

use super::construct::SyntaxConstruct::*;
use super::tree::{Node, Tree, is_among, is_word};

/// How the kinds of node end whose `name` is a new one.
const NAMING: &str = "definition declaration _item _def parameter declarator constant variant enumerator resource \
                      _pattern instanceof_expression";
const SELVES: &str = "self Self this cls crate super";

#[derive(Debug, Clone, PartialEq)]
pub struct NameUse<'a> {
    /// The index of its tree.
    pub file: usize,
    pub line: usize,
    pub name: &'a str,
    /// If not, the program has such a name too, and may mean that.
    pub is_certain: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum NameOwner {
    Program,
    Library,
    Either,
}

/// A word or a sign of the code, with the texts of its neighbours.
#[derive(Clone, Copy)]
struct Leaf<'a> {
    file: usize,
    node: Node<'a>,
    /// The nearest first.
    before: [&'a str; 2],
    after: &'a str,
}

/// A name that the program introduces.
struct OwnName<'a> {
    leaf: Leaf<'a>,
    /// The function or the type, if it is no variable.
    definition: Option<Node<'a>>,
    /// `None` for a whole file.
    scope: Option<Node<'a>>,
    is_member: bool,
}

/// Each use of one of `names` in `trees`, which were parsed whole. `modules` are the stems of their files.
pub fn name_uses<'a>(trees: &'a [Tree<'a>], modules: &[&str], names: &[String]) -> Vec<NameUse<'a>> {
    let leaves: Vec<Leaf> = trees.iter().enumerate().flat_map(|(file, tree)| leaves(file, tree)).collect();
    let program = OwnNames { all: leaves.iter().filter_map(|leaf| OwnName::at(*leaf)).collect(), modules };
    let mut uses = Vec::new();
    for leaf in leaves {
        for name in leaf.words().into_iter().filter(|word| names.iter().any(|name| name == word)) {
            let owner = program.owner(leaf, name);
            let (file, line, is_certain) = (leaf.file, leaf.node.line(), owner == NameOwner::Library);
            uses.extend((owner != NameOwner::Program).then_some(NameUse { file, line, name, is_certain }));
        }
    }
    uses.dedup();
    uses
}

fn leaves<'a>(file: usize, tree: &'a Tree<'a>) -> Vec<Leaf<'a>> {
    let is_code = |node: &Node| !node.lineage().take(3).any(|it| it.kind().contains("comment"));
    let nodes: Vec<Node> = tree.nodes().filter(|it| it.children().next().is_none()).filter(is_code).collect();
    let text = |index: usize| nodes.get(index).map_or("", |node| node.text());
    let leaf = |(index, node): (usize, &Node<'a>)| Leaf {
        file,
        node: *node,
        before: [1, 2].map(|back| text(index.wrapping_sub(back))),
        after: text(index + 1),
    };
    nodes.iter().enumerate().map(leaf).collect()
}

impl<'a> Leaf<'a> {
    fn words(self) -> Vec<&'a str> {
        let (kind, text) = (self.node.kind(), self.node.text());
        if self.node.is(MacroBody) {
            let code = text.split("//").next().unwrap_or_default().split(['"', '\'']).step_by(2);
            code.flat_map(|piece| piece.split(|it| !is_word(it))).collect()
        } else if self.node.plays("path") && text.starts_with('<') {
            vec![text.trim_matches(['<', '>'])]
        } else if !self.node.is_token() && (kind.contains("string") || kind.contains("char")) {
            Vec::new()
        } else {
            vec![text]
        }
    }

    fn is_member(self) -> bool {
        is_among(self.before[0], ". -> ::")
    }

    fn is_called(self) -> bool {
        self.after == "("
    }

    fn import(self) -> Option<Node<'a>> {
        let is_import = |it: &Node| {
            ["import_", "use_decl", "using_decl"].iter().any(|start| it.kind().starts_with(start))
        };
        self.node.lineage().skip(1).filter(is_import).last()
    }

    fn is_inside(self, file: usize, outer: Node) -> bool {
        self.file == file && outer.span().contains(&self.node.span().start)
    }
}

impl<'a> OwnName<'a> {
    fn at(leaf: Leaf<'a>) -> Option<Self> {
        let (node, parent) = (leaf.node, leaf.node.parent()?);
        if !node.kind().ends_with("identifier") || leaf.import().is_some() {
            return None;
        }
        let is_named = node.plays("name")
            && (parent.child("body").is_some() && !parent.kind().ends_with("expression")
                || NAMING.split(' ').any(|end| parent.kind().ends_with(end)));
        // In C the name of a function lies within its declarators.
        let declared = node.lineage().take_while(|it| it.plays("declarator name")).last();
        let declared = declared.filter(|it| it.plays("declarator")).and_then(Node::parent);
        let is_field = leaf.is_member() && parent.plays("left") && node.grammar().declares_by_assigning;
        let is_set = node.plays("left") && parent.is(Assignment) && node.grammar().declares_by_assigning;
        let is_variable = is_set || node.is(Declared) && !node.is(MacroArgument) && !leaf.is_member()
            || node.is(Identifier) && (leaf.before[0] == "as" || parent.kind().ends_with("params"))
            // As in a macro that declares variables, or a label.
            || leaf.after == ":" && (parent.is(Inert) || node.plays("label"));
        if !(is_named || declared.is_some() || is_field || is_variable) {
            return None;
        }
        let is_whole = |it: &Node| !it.is(Loop) && it.child("body").is_some() || it.kind().ends_with("_def");
        let definition = declared.or(is_named.then_some(parent)).filter(is_whole);
        let is_scope = |it: &Node| {
            it.is(Function | Class | Scope | Closure)
                || it.plays("parameters") && !it.is_within(Function | Scope)
        };
        let scope = definition.unwrap_or(node).lineage().skip(1).find(is_scope);
        let holds_members = |it: Node| it.is(Class | Hoisting) || it.kind().ends_with("declaration_list");
        Some(Self {
            leaf,
            definition,
            scope,
            is_member: leaf.is_member()
                || node.has_kind("field_identifier")
                || scope.is_some_and(holds_members),
        })
    }

    /// The assignment or the declarator that gives a variable its value.
    fn assignment(&self) -> Option<Node<'a>> {
        self.leaf.node.lineage().take(4).find(|it| it.is(Assignment | Declarator | Let))
    }

    fn is_static(&self) -> bool {
        let start = self.definition.map_or(self.leaf.node.span().start, |it| it.span().start);
        self.leaf.node.source()[start..self.leaf.node.span().start]
            .split_whitespace()
            .any(|it| it == "static")
    }

    /// Whether it is what the bare name at `leaf` means.
    fn is_meant_by(&self, leaf: Leaf) -> bool {
        let is_script = leaf.node.grammar().declares_by_assigning;
        let is_in_scope = self.scope.is_none_or(|scope| leaf.is_inside(self.leaf.file, scope));
        if let Some(definition) = self.definition {
            return if is_script {
                is_in_scope && !self.is_member
            } else {
                takes_arguments(definition, leaf)
            };
        }
        let assignment = self.assignment();
        let is_own_value = assignment.is_some_and(|it| {
            leaf.is_inside(self.leaf.file, it)
                && !leaf
                    .node
                    .lineage()
                    .take_while(|inner| *inner != it)
                    .any(|inner| inner.is(Closure | Scope))
        });
        // A variable of a demonstration is no function for the rest of the file.
        let can_be_called = !self.leaf.is_called()
            && (self.scope.is_some() || assignment.is_some_and(|it| it.lineage().count() <= 3));
        let is_seen =
            if self.is_member { !is_script && (is_in_scope || !leaf.is_called()) } else { is_in_scope };
        is_seen && !is_own_value && (!leaf.is_called() || can_be_called)
    }
}

/// Unless the call at `leaf` has more arguments than `definition` has parameters, and so is of an overload.
fn takes_arguments(definition: Node, leaf: Leaf) -> bool {
    let count = |list: Node| list.parts().filter(|it| !it.is(Inert)).count();
    let parameters =
        definition.descendants().find(|it| it.plays("parameters")).filter(|_| definition.is(Function));
    let arguments = leaf.node.parent().and_then(|call| call.child("arguments")).filter(|_| leaf.is_called());
    parameters
        .zip(arguments)
        .is_none_or(|(own, given)| own.text().contains("...") || count(given) <= count(own))
}

struct OwnNames<'a, 'm> {
    all: Vec<OwnName<'a>>,
    modules: &'m [&'m str],
}

impl<'a> OwnNames<'a, '_> {
    fn called(&self, name: &str) -> Vec<&OwnName<'a>> {
        self.all.iter().filter(|it| it.leaf.node.text() == name).collect()
    }

    fn is_type(&self, name: &str) -> bool {
        let is_type = |it: &&OwnName| it.definition.map_or(it.leaf.node.is(Type), |it| !it.is(Function));
        self.called(name).iter().any(is_type)
    }

    /// Whether a path that starts with `word` stays within the program.
    fn is_own_start(&self, word: &str) -> bool {
        is_among(word, SELVES) || self.modules.contains(&word) || self.is_type(word)
    }

    fn owner(&self, leaf: Leaf<'a>, name: &str) -> NameOwner {
        let (node, same) = (leaf.node, self.called(name));
        let is_module = self.modules.iter().enumerate().any(|(file, it)| *it == name && file != leaf.file)
            && (leaf.import().is_some() || is_among(leaf.after, ". ::") && !leaf.is_member());
        let is_argument = node.plays("name") && node.is_in(NamedArgument);
        let either = |is_own: bool, otherwise| if is_own { NameOwner::Program } else { otherwise };
        if is_module || is_argument || same.iter().any(|it| it.leaf.file == leaf.file && it.leaf.node == node)
        {
            NameOwner::Program
        } else if node.is_token() || node.plays("path") && node.text() != name {
            NameOwner::Library
        } else if same.is_empty() {
            // Its declaration may be what could not be parsed.
            let is_unread = !leaf.is_called() && !leaf.is_member() && node.lineage().any(|it| it.is_broken());
            if is_unread { NameOwner::Either } else { NameOwner::Library }
        } else if node.is(MacroBody) {
            let is_defined = same.iter().any(|it| it.definition.is_some() || !it.leaf.is_called());
            either(is_defined && !node.text().contains(&format!("::{name}")), NameOwner::Library)
        } else if let Some(import) = leaf.import() {
            let start = import.descendants().find(|it| it.parts().next().is_none() && !it.is_token());
            let is_own = |it: Node| it.text() == "." || self.is_own_start(it.text());
            either(start.is_some_and(is_own) || self.is_own_start(leaf.before[1]), NameOwner::Library)
        } else if leaf.is_member() {
            self.owner_of_member(leaf, &same)
        } else {
            let otherwise = if leaf.is_called() { NameOwner::Library } else { NameOwner::Either };
            either(same.iter().any(|it| it.is_meant_by(leaf)), otherwise)
        }
    }

    /// Of `x.name` or `X::name`, where the program has introduced the `same` name.
    fn owner_of_member(&self, leaf: Leaf, same: &[&OwnName]) -> NameOwner {
        let [separator, receiver] = leaf.before;
        let variables = self.called(receiver);
        if self.is_own_start(receiver) && (variables.is_empty() || !self.modules.contains(&receiver))
            || self.is_type(receiver)
        {
            return NameOwner::Program;
        }
        let is_script = leaf.node.grammar().declares_by_assigning;
        let may_be_it = |it: &&OwnName| {
            it.is_member && !it.is_static() && (it.definition.is_some() || !leaf.is_called() || !is_script)
        };
        let is_library =
            separator == "::" || variables.is_empty() && receiver.starts_with(char::is_uppercase);
        let holds_list =
            |it: &&OwnName| it.assignment().and_then(Node::sides).is_some_and(|it| it.1.is(Table));
        let holds_own = |it: &&OwnName| {
            let statement =
                it.leaf.node.lineage().take(4).find(|it| it.child("type").is_some()).or(it.assignment());
            let is_inner = |it: Node| {
                it.lineage().take(3).any(|it| it.is(Arguments | Table) || it.kind().contains("argument"))
            };
            statement.is_some_and(|it| {
                it.descendants().any(|it| it.is(Name) && self.is_type(it.text()) && !is_inner(it))
            })
        };
        let all = |test: &dyn Fn(&&OwnName) -> bool| !variables.is_empty() && variables.iter().all(test);
        if is_library || !same.iter().any(may_be_it) {
            NameOwner::Library
        } else if !leaf.is_called() || all(&holds_own) {
            NameOwner::Program
        } else if is_script && all(&holds_list) {
            NameOwner::Library
        } else {
            NameOwner::Either
        }
    }
}
