//! The code that reads or writes one item of a line.

use super::code::{CodeVariable, SkeletonCode, ValueType, quoted};
use super::expressions::ends;
use crate::language::Skeleton;
use crate::spec::tree::{Construct, SyntaxNode};
use crate::spec::{has_option, letters_of, lowest, option_value};

/// Where an item stands.
#[derive(Debug, Clone, Copy)]
pub struct ItemSlot<'a> {
    /// The spec's name for it, and what to call it if there is none.
    pub name: Option<&'a str>,
    pub usual: Option<&'a str>,
    pub ends_line: bool,
    /// A generator writes it later, with the rest of its list.
    pub is_held: bool,
}

impl ItemSlot<'_> {
    pub const LAST: Self = Self { name: None, usual: None, ends_line: true, is_held: false };
}

impl SkeletonCode<'_> {
    pub fn items(&mut self, items: &[SyntaxNode]) {
        for (index, item) in items.iter().enumerate() {
            self.item(item, ItemSlot { ends_line: index + 1 == items.len(), ..ItemSlot::LAST });
        }
    }

    /// Gives the variable that holds it, unless the spec fixes its text.
    pub fn item(&mut self, node: &SyntaxNode, slot: ItemSlot) -> Option<CodeVariable> {
        let (function, arguments) = node.as_call().unwrap_or_default();
        match (&node.construct, function, arguments) {
            (Construct::Named(name, inner), ..) => {
                let variable = self.item(inner, ItemSlot { name: slot.name.or(Some(&name.text)), ..slot })?;
                self.variables.insert(name.text.clone(), variable.clone());
                Some(variable)
            }
            (Construct::Text(text), ..) => {
                self.fixed(text);
                None
            }
            (_, "list", [length, item, options @ ..]) => self.list(node, (length, item, options), slot),
            (_, "permutation", [length, options @ ..]) => {
                let length = self.length(length);
                let drawn = format!("permutation({length}, {})", lowest(options));
                Some(self.take(slot, "p", (ValueType::Integer, 1), [&format!("integers({length})"), &drawn]))
            }
            (_, "real", [range, digits, ..]) => {
                let (bounds, digits) = (self.drawn_bounds(range), self.value(digits));
                let codes = ["real()", &format!("pick_real({bounds}, {digits})")];
                let variable =
                    self.take(ItemSlot { is_held: true, ..slot }, "x y z", (ValueType::Real, 0), codes);
                if self.generates {
                    self.statement(&format!("put_real({}, {digits})", self.latest(&variable)));
                }
                Some(variable)
            }
            (_, "string" | "brackets", [length, letters, options @ ..]) => {
                let is_distinct = has_option(options, "distinct");
                if function == "brackets" || options.len() > usize::from(is_distinct) {
                    self.leave(&self.spec[node.span.clone()]);
                }
                let variable = self.word(length, letters, has_option(options, "words"), slot);
                if is_distinct && self.generates {
                    self.statement(&format!("require(all_differ({}))", self.latest(&variable)));
                }
                Some(variable)
            }
            (_, "oneof" | "time", options) => {
                let options = Vec::from_iter(options.iter().filter_map(|it| it.as_str().ok()));
                let is_word = options.iter().all(|it| !it.is_empty() && !it.contains([' ', '\t']));
                let read = if is_word { "word()".into() } else { self.text_of_unknown_length(node, slot) };
                let mut listed = Vec::from_iter(options.into_iter().map(quoted)).join(", ");
                if function == "time" {
                    self.leave(&self.spec[node.span.clone()]);
                    listed = listed.replace(char::is_alphabetic, "0");
                }
                let drawn = format!("pick_one({})", Skeleton::fill(self.language.list, &[&listed]));
                Some(self.take(slot, "s", (ValueType::Word, 0), [&read, &drawn]))
            }
            (_, "member" | "take", [set]) => {
                let width = set.as_str().ok().and_then(|set| self.known.widths.get(set).copied());
                let task = format!("choose `{}`", self.source(node));
                let number = |_| {
                    let drawn = if self.generates { self.unfinished(&task) } else { String::new() };
                    self.take(slot, "x y z", (ValueType::Integer, 0), ["integer()", &drawn])
                };
                Vec::from_iter((0..width.unwrap_or(1)).map(number)).pop()
            }
            _ => self.integer(node, slot),
        }
    }

    pub fn fixed(&mut self, text: &str) {
        match text {
            _ if text.trim().is_empty() && (text.is_empty() || !self.generates) => {}
            _ if self.generates => self.statement(&format!("put({})", quoted(text))),
            _ => self.statement(&self.read(&format!("expect({})", quoted(text)))),
        }
    }

    /// Keeps a value that is `read` by that call of the reader, or else `drawn` and written.
    pub fn take(
        &mut self,
        slot: ItemSlot,
        usual: &str,
        of: (ValueType, usize),
        [read, drawn]: [&str; 2],
    ) -> CodeVariable {
        let identifier = self.identifier(slot.name, slot.usual.unwrap_or(usual));
        let variable =
            self.keep(identifier, of, &if self.generates { drawn.into() } else { self.read(read) });
        if self.generates && !slot.is_held {
            self.statement(&format!("put({})", self.latest(&variable)));
        }
        variable
    }

    /// A reader has no use for them.
    fn drawn_bounds(&mut self, range: &SyntaxNode) -> String {
        if self.generates { self.bounds(range) } else { String::new() }
    }

    fn is_too_wide(&self, range: &SyntaxNode) -> bool {
        let is_beyond = |end| self.constant(end).is_some_and(|value| i64::try_from(value).is_err());
        !self.language.has_big_integers && !self.generates && ends(range).into_iter().any(is_beyond)
    }

    fn integer(&mut self, range: &SyntaxNode, slot: ItemSlot) -> Option<CodeVariable> {
        if let Some(value) = self.constant(range).filter(|_| slot.name.is_none() && slot.usual.is_none()) {
            self.fixed(&value.to_string());
            return None;
        }
        let is_count = slot.name.is_some_and(|name| self.known.counts.contains(name));
        let drawn = match range.construct {
            Construct::Range(_) if is_count && self.generates => self.length(range),
            Construct::Range(_) => format!("pick({})", self.drawn_bounds(range)),
            _ if !self.generates => String::new(),
            _ if is_count => self.length(range),
            _ => self.value(range),
        };
        let (of, read) = if self.is_too_wide(range) {
            (ValueType::Word, "word()")
        } else {
            (ValueType::Integer, "integer()")
        };
        let is_positive = self.is_positive(ends(range)[0]);
        Some(CodeVariable { is_positive, ..self.take(slot, "x y z", (of, 0), [read, &drawn]) })
    }

    pub fn word(
        &mut self,
        length: &SyntaxNode,
        letters: &SyntaxNode,
        has_words: bool,
        slot: ItemSlot,
    ) -> CodeVariable {
        let alphabet = letters_of(letters);
        let has_blanks = has_words || alphabet.contains([' ', '\t']);
        let read = match length.construct {
            _ if self.generates || !has_blanks && self.is_positive(ends(length)[0]) => "word()".into(),
            Construct::Range(_) => self.text_of_unknown_length(length, slot),
            // A byte is no character in every language.
            _ if slot.ends_line => self.text_of_unknown_length(length, slot),
            _ => {
                self.known.has_lines = true;
                format!("text({})", self.length(length))
            }
        };
        if !alphabet.is_ascii() {
            self.leave(&format!("{}, whose letters take several bytes", self.source(letters)));
        }
        let length = if self.generates { self.length(length) } else { String::new() };
        self.take(
            slot,
            "s",
            (ValueType::Word, 0),
            [&read, &format!("pick_word({length}, {})", quoted(&alphabet))],
        )
    }

    fn text_of_unknown_length(&mut self, node: &SyntaxNode, slot: ItemSlot) -> String {
        if slot.ends_line {
            self.known.has_lines = true;
            return "text()".into();
        }
        if !self.generates {
            self.comment(&format!(
                "TODO: the next word may be absent or have blanks: `{}`.",
                self.source(node)
            ));
        }
        "word()".into()
    }

    fn list(
        &mut self,
        node: &SyntaxNode,
        (length, item, options): (&SyntaxNode, &SyntaxNode, &[SyntaxNode]),
        slot: ItemSlot,
    ) -> Option<CodeVariable> {
        let is_plain = matches!(item.construct, Construct::Range(_)) && !self.is_too_wide(item);
        let can_compare = is_plain || matches!(item.as_call(), Some(("string" | "oneof", _)));
        let order = ["sorted", "falling"].into_iter().find(|it| can_compare && has_option(options, it));
        let is_distinct = can_compare && has_option(options, "distinct");
        if options.len() > usize::from(order.is_some()) + usize::from(is_distinct) {
            self.leave(&self.spec[node.span.clone()]);
        }
        let inner = ItemSlot { usual: Some("a b c"), is_held: slot.is_held || order.is_some(), ..slot };
        let is_counted = !matches!(length.construct, Construct::Range(_) | Construct::Indexed(..));
        let variable = if is_plain && is_counted && option_value(options, "each").is_none() {
            let length = self.length(length);
            let drawn = format!("pick_list({length}, {})", self.drawn_bounds(item));
            self.take(inner, "", (ValueType::Integer, 1), [&format!("integers({length})"), &drawn])
        } else {
            let is_free = matches!(length.construct, Construct::Range(_));
            self.known.has_lines |= is_free;
            let more = slot.ends_line.then(|| self.read("line_has_more()"));
            let (head, index) = self.loop_head(length, more);
            let element =
                self.keeping_loop(&head, |code| code.item(item, ItemSlot { ends_line: false, ..inner }));
            self.end_loop(&index);
            let element = element?;
            CodeVariable { own_dimensions: element.own_dimensions + 1, is_positive: false, ..element }
        };
        let list = self.latest(&variable);
        if self.generates && is_distinct {
            self.statement(&format!("require(all_differ({list}))"));
        }
        if let Some(order) = order.filter(|_| self.generates) {
            self.statement(&format!("put_in_order({list}, {})", quoted(order)));
        }
        Some(variable)
    }

    /// The head of a loop, and its index. Where the input does not state the `length`, a reader goes on while there is
    /// `more`.
    pub fn loop_head(&mut self, length: &SyntaxNode, more: Option<String>) -> (String, String) {
        let language = self.language;
        match &length.construct {
            Construct::Indexed(name, range) => {
                let [first, last] = ends(range).map(|end| self.length(end));
                let identifier = self.identifier(Some(&name.text), "");
                let (of, is_positive) = (ValueType::Integer, self.is_positive(ends(range)[0]));
                let index = CodeVariable { identifier, of, dimensions: 0, own_dimensions: 0, is_positive };
                self.variables.insert(name.text.clone(), index.clone());
                (Skeleton::fill(language.count_up, &[&index.identifier, &first, &last]), index.identifier)
            }
            Construct::Range(_) if !self.generates => {
                let task = format!("tell whether there is one more of these {}", self.source(length));
                let more = more.unwrap_or_else(|| self.unfinished(&task));
                (Skeleton::fill(language.while_loop, &[&more]), String::new())
            }
            Construct::Range(_) => {
                let count = self.length(length);
                self.drawn_loop(&count)
            }
            _ => {
                let count = self.length(length);
                self.counted_loop(&count)
            }
        }
    }

    /// The `count` is drawn once.
    pub fn drawn_loop(&mut self, count: &str) -> (String, String) {
        let identifier = self.identifier(None, "count");
        let count = self.local(identifier, (ValueType::Integer, 0), count);
        self.counted_loop(&count.identifier)
    }

    pub fn counted_loop(&mut self, count: &str) -> (String, String) {
        let index = self.identifier(None, "i j k");
        (Skeleton::fill(self.language.repeat, &[&index, count]), index)
    }

    pub fn end_loop(&mut self, index: &str) {
        self.taken.retain(|taken| taken != index);
    }
}
