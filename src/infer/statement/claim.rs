//! What a sentence says about the input, in the statement's own names.

use super::formula::term::{Function, Term};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Property {
    Tree,
    Connected,
    Acyclic,
    NoLoops,
    NoRepeats,
    /// No vertex has more edges than this.
    Degree(usize),
    Directed,
    Undirected,
    Polygon,
    Convex,
    Clockwise,
    Counterclockwise,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Fact {
    /// A condition, for every value of its indices.
    Holds(Term),
    /// A condition, for some value of its indices.
    Occurs(Term),
    /// There is a query that starts with this word.
    KindOccurs(String),
    /// No two passes have the same name, or tuple of names.
    Distinct(Term),
    /// `-a_i` is sorted if `a_i` never rises.
    Sorted(Term),
    /// All passes have the same value, or the same length.
    Same(Term),
    Permutation(Term),
    Word(Term),
    /// With a space among them, it is a line of words.
    Letters(Term, String),
    /// A time of day, in a form such as `hh:mm`.
    Time(Term, String),
    Choice(Term, Vec<String>),
    /// A word starts or ends with one of `texts`, or else with none of them.
    End {
        word: Term,
        is_first: bool,
        is_denied: bool,
        texts: Vec<String>,
    },
    /// The letters that a word has at the places which are given none of their own.
    OtherLetters(Term, String),
    /// A list has each value from one to another at least and at most so many times.
    Each {
        list: Term,
        values: [Term; 2],
        least: Term,
        most: Option<Term>,
    },
    DistinctQueries,
    /// Of the points that these two names are the coordinates of.
    NoThreeInLine(Term),
    /// A word is a number with no leading zero. It may be a lone zero.
    Numeral(Term),
    Brackets(Term),
    /// No letter of a word repeats.
    DistinctLetters(Term),
    Symmetric(Term),
    /// No pass of one has the value of any pass of another.
    Disjoint(Vec<Term>),
    /// Digits after the point.
    Places(Term, u32),
    /// A letter that the grid has exactly once.
    Once(char),
    /// Of the edges, or of the points.
    Shape(Property),
    State(StateRule),
}

/// A rule on what the queries keep.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum StateRule {
    /// Before the query whose last field is `at`, so many things have been added and not removed.
    Holds { at: usize, least: Term, changes: Vec<(usize, Term)> },
    /// The value of `field` is, or is not, one that has been added and not removed.
    Has { field: usize, is_present: bool, added: Vec<usize>, removed: Vec<usize> },
}

/// How far a sentence was understood.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Understood {
    Whole,
    /// Its facts hold, but it says more.
    Partial,
    /// The story suggests the facts. They are kept if the samples agree, since they only narrow the input.
    Hint,
}

#[derive(Debug, Clone)]
pub struct InputClaim {
    pub shown: String,
    pub facts: Vec<Fact>,
    /// The words of the kinds of query that it is about. Without any, it is about all.
    pub kinds: Vec<String>,
    pub reading: Understood,
    /// The indices that it is stated for, as in `i ≠ j`. It is applied to all of them, unless a sample breaks that.
    pub indices: Option<Term>,
}

impl InputClaim {
    pub fn new(shown: String, facts: Vec<Fact>, reading: Understood) -> Self {
        Self { shown, facts, kinds: Vec::new(), reading, indices: None }
    }

    /// What the claim must mean if a sample breaks it: that it holds for the stated indices alone, or in each row or test.
    pub fn weakened(&self) -> Option<Self> {
        let in_row = |part: &Term| match part {
            Term::Name(name) if name.subscripts.len() == 2 => Some(Term::name(&name.base, &["i", "*"])),
            _ => None,
        };
        let in_test = |part: &Term| match part {
            Term::Call(Function::Total, of) => Some(Term::Call(Function::Sum, of.clone())),
            _ => None,
        };
        let weaken = |fact: &Fact| match (fact, &self.indices) {
            (Fact::Holds(rule), Some(indices)) => {
                Fact::Holds(indices.clone().negated().with('∨', rule.clone()))
            }
            (Fact::Holds(rule), None) => Fact::Holds(rule.replace(&in_test)),
            (Fact::Distinct(subject), _) => Fact::Distinct(subject.replace(&in_row)),
            (Fact::Permutation(subject), _) => Fact::Permutation(subject.replace(&in_row)),
            _ => fact.clone(),
        };
        let facts: Vec<Fact> = self.facts.iter().map(weaken).collect();
        (facts != self.facts).then(|| Self { facts, ..self.clone() })
    }
}
