//! The sentences of a statement with their meanings, and the clauses of them that may hold rules.

use crate::infer::statement::grammar::{Meaning, Sentence, sentences};
use crate::infer::statement::layout::Layout;
use crate::infer::statement::page::markup::TextBlock;
use crate::infer::statement::page::sections::Sections;

/// After this much work on one statement, ten times what a long one takes, its other sentences are unread.
const MOST_STEPS: usize = 5_000_000;

#[derive(Debug)]
pub struct ParsedSentence {
    pub sentence: Sentence,
    pub meanings: Vec<Meaning>,
}

/// The parts of a statement, each parsed as its own category.
#[derive(Debug)]
pub struct Parts {
    pub input: Vec<ParsedSentence>,
    /// The same sentences, as the text around a drawn format.
    pub beside: Vec<ParsedSentence>,
    pub constraints: Vec<ParsedSentence>,
    pub story: Vec<ParsedSentence>,
}

impl Parts {
    pub fn parse(sections: &Sections) -> Self {
        let mut steps = MOST_STEPS;
        let mut part = |sentences: Vec<Sentence>, category| {
            let parse = |sentence: Sentence| {
                let meanings = sentence
                    .parse_within(category, &mut steps)
                    .or_else(|| sentence.parse_within(&format!("other_{category}"), &mut steps));
                ParsedSentence {
                    meanings: meanings.unwrap_or(vec![Meaning::Node("unread", Vec::new())]),
                    sentence,
                }
            };
            sentences.into_iter().map(parse).collect::<Vec<_>>()
        };
        let is_drawn = sections.input.iter().any(|block| matches!(block, TextBlock::Lines(_)));
        // What is said of the samples holds a rule only where it says so.
        let noted = sentences(&sections.notes).into_iter().filter(|it| it.has("noted_rule"));
        let input = part(sentences(&sections.input), "input");
        let beside = part(if is_drawn { sentences(&sections.input) } else { Vec::new() }, "beside");
        let mut constraints =
            part(sentences(&sections.constraints).into_iter().chain(noted).collect(), "constraint");
        constraints.extend(part(sentences(&sections.remarks), "remark"));
        let story = part([sentences(&sections.story), sentences(&sections.output)].concat(), "story");
        Self { input, beside, constraints, story }
    }

    /// The sentences that put a rule on the input.
    pub fn rules(&self) -> impl Iterator<Item = &Sentence> {
        let has_rule =
            |it: &&ParsedSentence| ["bound", "promise", "restriction"].iter().any(|cue| it.sentence.has(cue));
        let listed = self.constraints.iter().filter(|it| !it.meanings.is_empty());
        listed.chain(self.input.iter().filter(has_rule)).map(|it| &it.sentence)
    }
}

#[derive(Debug, Clone)]
pub struct RuleClause<'p> {
    pub of: &'p ParsedSentence,
    pub meaning: &'p Meaning,
    /// The fields that it is about if it names none.
    pub topic: Vec<usize>,
    /// It is part of the phrase that declares them, and so speaks of one line.
    pub declares: bool,
    /// The word of the kind of query that it describes.
    pub kind: Option<String>,
    /// How many of the layout's reused names were in force, if it is among the lines that use them.
    pub reused: Option<usize>,
}

/// A layout, and the clauses of the input section as that reads them.
#[derive(Debug, Default)]
pub struct Described<'p> {
    pub layout: Layout,
    pub clauses: Vec<RuleClause<'p>>,
    /// Each name that a later line uses again, and the name of that line's field.
    pub reused: Vec<(String, String)>,
    /// The fields that only the samples show to be counts.
    pub unstated_counts: Vec<usize>,
}

impl<'p> Described<'p> {
    /// For a layout that the sentences did not give.
    pub fn new(layout: Layout, sentences: &'p [ParsedSentence]) -> Self {
        Self { layout, clauses: clauses(sentences), ..Self::default() }
    }
}

/// The clauses of sentences that are not taken to declare anything.
pub fn clauses(sentences: &[ParsedSentence]) -> Vec<RuleClause<'_>> {
    fn open<'p>(of: &'p ParsedSentence, meaning: &'p Meaning) -> Vec<RuleClause<'p>> {
        match meaning.head() {
            "line" | "row" | "item" => meaning.parts().iter().flat_map(|part| open(of, part)).collect(),
            _ => {
                vec![RuleClause { of, meaning, topic: Vec::new(), declares: false, kind: None, reused: None }]
            }
        }
    }
    sentences.iter().flat_map(|of| of.meanings.iter().flat_map(move |meaning| open(of, meaning))).collect()
}

/// `formula` with the latest field's name for each name that is `reused`.
pub fn renamed(formula: &str, reused: &[(String, String)]) -> String {
    let letters: Vec<char> = formula.chars().collect();
    let runs = letters
        .chunk_by(|one, next| one.is_ascii_alphabetic() && (next.is_ascii_alphabetic() || *next == '\''));
    let rename = |run: String| reused.iter().rfind(|pair| pair.0 == run).map_or(run, |pair| pair.1.clone());
    runs.map(|run| rename(run.iter().collect())).collect()
}
