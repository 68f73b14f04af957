//! The code of a skeleton as it grows: its lines, its blocks and its variables.

use std::collections::{HashMap, HashSet};

use crate::language::Skeleton;
use crate::spec::tree::SyntaxNode;
use crate::text;

/// What every language's sections call their own variables and functions.
const RESERVED: &str = "inp out ans Reader contents misread reject say hear stop unfinished require put put_real end_line \
                        pick pick_count pick_list pick_real pick_word pick_one permutation pick_edges put_in_order \
                        all_differ";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ValueType {
    Integer,
    Real,
    Word,
}

#[derive(Debug, Clone)]
pub struct CodeVariable {
    pub identifier: String,
    pub of: ValueType,
    /// How many lists deep its values lie, and how many of those lists the spec's item itself makes. The others are
    /// those of the loops around it.
    pub dimensions: usize,
    pub own_dimensions: usize,
    pub is_positive: bool,
}

/// What a first walk over the spec finds out for the second.
#[derive(Debug, Clone, Default)]
pub struct Foresight {
    pub names: HashSet<String>,
    /// The names that a length depends on. A generator keeps them small.
    pub counts: HashSet<String>,
    /// How many numbers an element of each set has.
    pub widths: HashMap<String, usize>,
    /// The input is more than its words, since some line may be empty, have blanks, or end a list.
    pub has_lines: bool,
}

pub struct SkeletonCode<'a> {
    pub language: &'a Skeleton,
    /// The spec's text.
    pub spec: &'a str,
    /// It writes the input, and does not read it.
    pub generates: bool,
    /// The lines for the user to replace, after each test.
    pub ending: &'a str,
    /// A solution's arguments and files are its own too.
    pub has_parts: bool,
    pub known: Foresight,
    pub lines: Vec<String>,
    /// The variable that is read from.
    pub reader: String,
    /// By their names in the spec.
    pub variables: HashMap<String, CodeVariable>,
    /// The identifiers in scope.
    pub taken: Vec<String>,
    /// The lists in which the open loops keep what each pass finds, and how many such loops there are.
    pub columns: Vec<CodeVariable>,
    pub depth: usize,
}

impl SkeletonCode<'_> {
    pub fn statement(&mut self, code: &str) {
        self.lines.push(Skeleton::fill(self.language.statement, &[code]));
    }

    pub fn comment(&mut self, text: &str) {
        self.lines.push(comment(self.language, text));
    }

    pub fn source(&self, node: &SyntaxNode) -> &str {
        &self.spec[node.span.clone()]
    }

    /// A generator leaves this `rule` to the user.
    pub fn leave(&mut self, rule: &str) {
        if self.generates {
            self.comment(&format!("TODO: see to `{}`.", rule.lines().next().unwrap_or_default()));
        }
    }

    /// An expression in place of one that only the user can write.
    pub fn unfinished(&mut self, task: &str) -> String {
        self.comment(&format!("TODO: {task}, in place of unfinished()."));
        "unfinished()".into()
    }

    /// A call of the reader.
    pub fn read(&self, call: &str) -> String {
        format!("{}.{call}", self.reader)
    }

    pub fn end_line(&mut self) {
        if self.generates {
            self.statement("end_line()");
        } else if self.known.has_lines {
            self.statement(&self.read("end_line()"));
        }
    }

    /// The spec's `name` if it can be used, or else the first of the `usual` ones that is free.
    pub fn identifier(&mut self, name: Option<&str>, usual: &str) -> String {
        let is_free = |word: &String| {
            let mut reserved = RESERVED.split(' ').chain(self.language.reserved.split(' '));
            !self.taken.contains(word)
                && reserved.all(|it| it != word)
                && (Some(word.as_str()) == name || !self.known.names.contains(word))
        };
        let mut first = name.unwrap_or(usual).split(' ').map(String::from).peekable();
        let base = first.peek().cloned().unwrap_or_default();
        let found = first.chain((2..).map(|number| format!("{base}{number}"))).find(is_free).unwrap_or(base);
        self.known.names.extend(name.map(String::from));
        self.taken.push(found.clone());
        found
    }

    fn type_of(&self, of: ValueType, dimensions: usize) -> String {
        let plain = self.language.types[of as usize].to_owned();
        (0..dimensions).fold(plain, |inner, _| Skeleton::fill(self.language.list_type, &[&inner]))
    }

    /// The last element of `identifier`, so many lists down.
    pub fn last(&self, identifier: &str, down: usize) -> String {
        (0..down).fold(identifier.into(), |list, _| Skeleton::fill(self.language.last, &[&list]))
    }

    pub fn latest(&self, variable: &CodeVariable) -> String {
        self.last(&variable.identifier, variable.dimensions - variable.own_dimensions)
    }

    /// A variable that no loop keeps.
    pub fn local(
        &mut self,
        identifier: String,
        (of, lists): (ValueType, usize),
        value: &str,
    ) -> CodeVariable {
        self.statement(&Skeleton::fill(
            self.language.declare,
            &[&identifier, value, &self.type_of(of, lists)],
        ));
        CodeVariable { identifier, of, dimensions: lists, own_dimensions: lists, is_positive: false }
    }

    /// A variable for a `value` of the input.
    pub fn keep(&mut self, identifier: String, (of, lists): (ValueType, usize), value: &str) -> CodeVariable {
        if self.depth == 0 {
            return self.local(identifier, (of, lists), value);
        }
        self.statement(&Skeleton::fill(
            self.language.append,
            &[&self.last(&identifier, self.depth - 1), value],
        ));
        let dimensions = self.depth + lists;
        let column = CodeVariable { identifier, of, dimensions, own_dimensions: lists, is_positive: false };
        self.columns.push(column.clone());
        column
    }

    /// A block, whose variables end with it.
    pub fn block<T>(&mut self, head: &str, inside: impl FnOnce(&mut Self) -> T) -> T {
        let (taken, columns) = (self.taken.len(), self.columns.len());
        self.lines.push(Skeleton::fill(self.language.open, &[head]));
        let start = self.lines.len();
        let result = inside(self);
        if !self.has_code_from(start) {
            self.lines.push(self.language.nothing.into());
        }
        self.lines[start..].iter_mut().for_each(|line| line.insert_str(0, "    "));
        self.lines.extend(self.language.close.map(String::from));
        self.taken.truncate(taken);
        self.taken.extend(self.columns[columns..].iter().map(|column| column.identifier.clone()));
        result
    }

    fn has_code_from(&self, start: usize) -> bool {
        let mark = comment(self.language, "");
        self.lines[start..].iter().any(|line| !line.trim_start().starts_with(mark.trim_end()))
    }

    /// A loop whose values are kept, in lists that are made before it.
    pub fn keeping_loop<T>(&mut self, head: &str, inside: impl FnOnce(&mut Self) -> T) -> T {
        let (start, columns) = (self.lines.len(), self.columns.len());
        self.depth += 1;
        let result = self.block(head, inside);
        self.depth -= 1;
        let body = self.lines.split_off(start);
        let own = self.columns[columns..].to_vec();
        for CodeVariable { identifier, of, dimensions, .. } in own {
            self.statement(&match self.depth {
                0 => {
                    Skeleton::fill(self.language.declare_list, &[&identifier, &self.type_of(of, dimensions)])
                }
                depth => Skeleton::fill(self.language.append_list, &[&self.last(&identifier, depth - 1)]),
            });
        }
        if self.depth == 0 {
            self.columns.clear();
        }
        self.lines.extend(body);
        result
    }
}

/// A backslash at its end would take in the next line.
pub fn comment(language: &Skeleton, text: &str) -> String {
    let text = text::escape(text.replace('\t', " "));
    Skeleton::fill(language.comment, &[text.trim_end_matches(['\\', ' '])]).trim_end().into()
}

pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\t', "\\t"))
}
