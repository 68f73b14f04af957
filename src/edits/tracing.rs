//! A copy of a program that tells, among its output, which statements it reaches and which numbers it compares.
//!
//! Each statement and each comparison is a *point* with a number. A report lies between the bytes 1 and 2:
//!
//! | Report | When |
//! |---|---|
//! | `POINT` | A statement has been reached 1, 2, 4, 8 or so many times |
//! | `POINT LEFT RIGHT` | The difference of two numbers is in a new class (-2 or less, -1, 0, 1, 2 or more), or under half of the least so far |
//!
//! Reports are written as they come, so a run that crashes or is stopped has still made them.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use super::syntax::SyntaxConstruct::*;
use super::syntax::{Node, SourceGrammar, Tree, is_among, site};
use crate::diagnostic::Result;

const COMPARISONS: &str = "== != < <= > >=";

/// In some languages these would lose their meaning as a pointer if they were passed through a function.
const ZEROS: &str = "0 NULL nullptr null None";

/// What a language supplies, so that its programs can be traced.
#[derive(Clone, Copy)]
pub struct Tracer {
    /// What makes the reports. Each file gets a copy, in which `POINTS` stands for how many the program has, and
    /// `FILE` for a number of the file's own.
    pub code: &'static str,
    /// Where in a file that goes, from its tree and its first point.
    pub place: fn(&Tree, Node) -> usize,
    /// What goes before and after a statement to report it, if the node is one. `POINT` stands for its number.
    pub statement: fn(Node) -> Option<[String; 2]>,
    /// The same for one side of a comparison. `SIDE` is 0 or 1, or 2 if the other side is zero.
    pub operand: fn(Node) -> Option<[String; 2]>,
}

/// The texts of a program's files with their reports.
#[derive(Debug, Default)]
pub struct TracedTexts {
    /// By the index of the file. One that has no point is left out.
    pub texts: Vec<(usize, String)>,
    /// For each point that is a statement, its file and its line.
    pub statements: BTreeMap<u32, (usize, usize)>,
}

/// What one run reported.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Trace {
    /// For each statement that it reached, the number of binary digits in how often.
    pub reached: BTreeMap<u32, u8>,
    pub comparisons: Vec<Comparison>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Comparison {
    pub point: u32,
    pub sides: [i128; 2],
}

type Wrap = (Range<usize>, [String; 2]);

impl TracedTexts {
    /// Comparisons, and functions that the compiler may run, are the likelier not to compile so. They report only if it
    /// `is_thorough`.
    pub fn new(grammar: &SourceGrammar, tracer: &Tracer, files: &[&str], is_thorough: bool) -> Result<Self> {
        let (mut traced, mut points, mut wrapped) = (Self::default(), 0, Vec::new());
        for (file, source) in files.iter().enumerate() {
            let tree = Tree::parse(grammar, source)?;
            let (mut wraps, mut first) = (Vec::<Wrap>::new(), None);
            let is_run = |node: Node| {
                if is_thorough { !site::is_constant(node) } else { !node.is_within(CompileTime) }
            };
            for node in tree.nodes().filter(|node| !node.is_broken() && is_run(*node)) {
                let numbered =
                    |texts: [String; 2], point: u32| texts.map(|it| it.replace("POINT", &point.to_string()));
                if let Some(texts) = (tracer.statement)(node) {
                    wraps.push((node.span(), numbered(texts, points)));
                    traced.statements.insert(points, (file, node.line()));
                    points += 1;
                }
                for sides in compared(node).into_iter().filter(|_| is_thorough) {
                    let own = operands(tracer, sides).into_iter().flatten();
                    wraps.extend(own.map(|(span, texts)| (span, numbered(texts, points))));
                    points += 1;
                }
                first = first.or((!wraps.is_empty()).then_some(node));
            }
            wrapped.extend(first.map(|first| (file, (tracer.place)(&tree, first), wraps)));
        }
        for (file, place, mut wraps) in wrapped {
            let code = tracer.code.replace("POINTS", &points.to_string());
            wraps.insert(0, (place..place, [format!("\n{code}\n"), String::new()]));
            wraps
                .iter_mut()
                .flat_map(|it| &mut it.1)
                .for_each(|it| *it = it.replace("FILE", &file.to_string()));
            traced.texts.push((file, with_wraps(files[file], wraps)));
        }
        Ok(traced)
    }
}

/// The pairs that `node` compares as the program runs. In some languages it may be a chain.
fn compared(node: Node) -> Vec<[Node; 2]> {
    if !node.is_binary() || !node.is_within(Block | Module) {
        return Vec::new();
    }
    let children = Vec::from_iter(node.children());
    let pair = |three: &[Node<'_>]| three[1].is_token() && is_among(three[1].text(), COMPARISONS);
    // `a < b > c` is most likely a template that was misread.
    let is_sound = |sides: &[Node; 2]| {
        !sides.iter().all(|side| side.is(Number)) && !sides.iter().any(|side| side.applies("< >"))
    };
    let is_inside_template = node.is_operand_of("< >");
    let pairs = children.windows(3).filter(|three| pair(three) && !is_inside_template);
    pairs.map(|three| [three[0], three[2]]).filter(is_sound).collect()
}

fn operands(tracer: &Tracer, sides: [Node; 2]) -> Option<Vec<Wrap>> {
    let wrap = |node: Node, side: &str| {
        Some((node.span(), (tracer.operand)(node)?.map(|text| text.replace("SIDE", side))))
    };
    match sides.iter().position(|side| is_among(side.text(), ZEROS)) {
        Some(zero) => Some(vec![wrap(sides[1 - zero], "2")?]),
        None => Some(vec![wrap(sides[0], "0")?, wrap(sides[1], "1")?]),
    }
}

/// `source` with texts around some spans, which nest. Of equal spans the first is the outermost.
fn with_wraps(source: &str, mut wraps: Vec<Wrap>) -> String {
    wraps.sort_by_key(|(span, _)| (span.start, !span.is_empty(), Reverse(span.end)));
    let (mut text, mut copied, mut open) = (String::new(), 0, Vec::<(usize, String)>::new());
    let end = (source.len()..source.len(), Default::default());
    for (span, [before, after]) in wraps.into_iter().chain([end]) {
        let mut insert = |at: usize, piece: &str| {
            text += &source[std::mem::replace(&mut copied, at)..at];
            text += piece;
        };
        while let Some((at, after)) = open.pop_if(|(at, _)| *at <= span.start) {
            insert(at, &after);
        }
        insert(span.start, &before);
        open.push((span.end, after));
    }
    text
}

impl Trace {
    /// Reads the reports in a run's `output`. What only looks like one is passed over or does no harm.
    pub fn read(output: &[u8]) -> Self {
        let mut trace = Self::default();
        for start in memchr::memchr_iter(1, output) {
            let rest = &output[start + 1..output.len().min(start + 100)];
            let report = memchr::memchr(2, rest).and_then(|end| str::from_utf8(&rest[..end]).ok());
            let mut words = report.unwrap_or_default().split(' ');
            let Some(Ok(point)) = words.next().map(str::parse) else { continue };
            match words.map(str::parse).collect::<Result<Vec<i128>, _>>().as_deref() {
                Ok([]) => {
                    _ = trace.reached.entry(point).and_modify(|it| *it = it.saturating_add(1)).or_insert(1)
                }
                Ok(&[left, right]) => trace.comparisons.push(Comparison { point, sides: [left, right] }),
                _ => {}
            }
        }
        trace
    }
}

impl Comparison {
    pub fn difference(self) -> i128 {
        self.sides[0].saturating_sub(self.sides[1])
    }
}

/// For a language whose declarations must precede their uses: just before the item that holds the first point.
pub fn before_first_use(_: &Tree, first: Node) -> usize {
    first.lineage().take_while(|outer| outer.parent().is_some()).last().map_or(0, |item| item.span().start)
}

pub fn at_end(tree: &Tree, _: Node) -> usize {
    tree.source.len()
}

/// For a language with the statements of C: a block with the `report` first, in place of a simple statement. A
/// declaration that computes a value gets no braces, which would hide its name.
pub fn usual_statement(node: Node, report: &str) -> Option<[String; 2]> {
    let is_simple = node.is(ExpressionStatement | Return | Jump)
        || node.has_kind("throw_statement yield_statement goto_statement");
    let computes = || node.parts().any(|part| part.is(Declarator) && part.child("value").is_some());
    if is_simple && node.text() != ";" {
        Some([format!("{{ {report}; "), " }".into()])
    } else {
        (node.is_in(Block) && computes()).then(|| [format!("{report}; "), String::new()])
    }
}
