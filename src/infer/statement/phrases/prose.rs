//! A layout and its claims from prose: "The next `m` lines each contain two integers `u` and `v` (`u ≠ v`)".

use super::constraint;
use super::predicate;
use super::sentence::Sentence;
use crate::infer::statement::claim::{Fact, InputClaim, Property, Understood};
use crate::infer::statement::formula;
use crate::infer::statement::formula::notation::RELATIONS;
use crate::infer::statement::formula::term::{Name, Term, collapse_runs};
use crate::infer::statement::layout::{Layout, LayoutNode, LayoutScope, Subscript};
use crate::infer::statement::pattern::{groups, number_word, re, take};

const MOST_FIELDS: usize = 100;

/// Words that may put a rule on the input.
const RULE_WORDS: &str = concat!(
    r"\b(?:distinct|different|unique|pairwise|sorted|\w*creasing|\w*scending|order(?:ed)?|permutation|even|odd|prime|exactly|at most",
    r"|at least|no|not|never|none|always|only|either|guaranteed?|tree|connected|simple|convex|binary|divisible|multiples?|without",
    r"|leading|between|exceeds?|than|valid|correct|regular|balanced|positive|negative|case|power|must|twice|once|same|equals?|palindrome)\b|n't|‹",
);

pub fn read(sentences: &[Sentence]) -> Option<(Layout, Vec<InputClaim>)> {
    let mut reader = ProseReader::default();
    for sentence in sentences {
        let clauses = re!(r"[,;] (?:and |while )?(the (?:second|third|next|following) (?:⟦[^⟧]*⟧ )?lines? )")
            .replace_all(&sentence.text, "\n$1");
        for text in clauses.lines() {
            reader.sentence(Sentence { text: text.to_owned(), ..sentence.clone() })?;
        }
    }
    reader.finish()
}

/// A sentence, or the part of one, that may hold rules. They are read once the whole layout is known.
struct Pending {
    sentence: Sentence,
    topic: Vec<Term>,
    declares: bool,
}

#[derive(Default)]
struct ProseReader {
    layout: Layout,
    nodes: Vec<LayoutNode>,
    /// The scope of the tests, if there are several.
    path: Vec<usize>,
    /// The number of lines that were announced, and not yet described.
    rows: Option<Term>,
    topic: Vec<Term>,
    pending: Vec<Pending>,
    until: Option<Option<String>>,
}

impl ProseReader {
    fn sentence(&mut self, sentence: Sentence) -> Option<()> {
        let text = sentence.text.as_str();
        let ends = re!(
            r"\b(?:end(?:s|ed)?|terminate[sd]?|followed)\b.*\bline\b.*?(?:(?:⟦|‹)([-0-9 ]+)(?:⟧|›)|\b(?:(two|three) )?zero)|\b(end[- ]of[- ](?:the )?file|eof)\b"
        );
        if let Some(found) = groups(ends, text).filter(|_| !text.contains(RELATIONS)) {
            let zeros = vec!["0"; number_word(&found[2]).unwrap_or(1)].join(" ");
            self.until =
                Some(found[3].is_empty().then(|| if found[1].is_empty() { zeros } else { found[1].clone() }));
            return Some(());
        }
        let rows = re!(
            r"(?:\b(?:next|following|then|follows?|subsequent|of|of the|last|remaining|are|comes?|by),? |^)(?:#|(two|three|four|five|six|seven|eight|nine|ten)) (?:more |subsequent |following )?(?:lines|rows)\b"
        );
        let line = re!(
            r"\b(?:first|second|third|fourth|fifth|sixth|seventh|eighth|next|following|last|final|only|single|one|sole|with a) (?:input )?line\b|^(?:the input|input|(?:the description of )?each test ?case) (?:contains|consists of|is)\b"
        );
        let mut body = None;
        if let Some(found) = rows.captures(text).filter(|_| {
            !re!(r"^each (?:test ?)?(?:case|set) (?:consists|is described|contains)[a-z ]* lines$")
                .is_match(text)
        }) {
            let count = found.get(1).map_or_else(
                || number_word(&found[2]).map(|count| Term::Number(count as i128)),
                |count| formula::term(count.as_str()),
            );
            // "Then `t` lines follow" only says that the tests do.
            let counts_tests = |count: &Term| !self.path.is_empty() && count.fields() == [0];
            self.rows =
                Some(self.layout.resolve_count(&count?, &self.path)?).filter(|count| !counts_tests(count));
            body = Some(&text[found.get_match().end()..]);
        } else if let Some(found) = line.find(text) {
            body =
                Some(&text[found.end()..]).filter(|_| self.rows.is_none() || !text.starts_with("the second"));
        } else if self.rows.is_some() && re!(r"\b(?:each|every|line)\b|-?th\b").is_match(text) {
            body = Some(text);
        }
        let node = body.and_then(|body| self.declare(body));
        let rest = match (node, body) {
            (Some(node), Some(body)) => {
                self.nodes.push(node);
                self.open_tests(text);
                Some(body)
            }
            _ => None,
        };
        let text = rest.or(body).unwrap_or(text).to_owned();
        self.pending.push(Pending {
            declares: body.is_some(),
            sentence: Sentence { text, ..sentence },
            topic: self.topic.clone(),
        });
        (self.layout.fields.len() <= MOST_FIELDS).then_some(())
    }

    /// If the first line counts the tests, all that follows is one of them.
    fn open_tests(&mut self, text: &str) {
        let counts_tests =
            re!(r"\bnumber of (?:the )?(?:input )?(?:test ?cases|tests|cases|(?:data ?)?sets|scenarios)\b")
                .is_match(text);
        if counts_tests && self.layout.fields.len() == 1 && self.path.is_empty() {
            self.nodes.clear();
            self.path.push(self.layout.add_scope(LayoutScope::Cases(0)));
        }
    }

    /// The line, or the announced lines, whose items `body` names.
    fn declare(&mut self, body: &str) -> Option<LayoutNode> {
        let descriptions = re!(
            r"(?: ?[—–] ?| -+ |,? (?:where|denoting|representing|describing|meaning|indicating|giving|which (?:is|are|denotes?)|that (?:is|are))\b)",
            r".*?(,? and (?:an?|one|two|three) (?:\w+ )?(?:integer|string)|$)|, the [^,]*"
        );
        let declared = re!(r"the ⟦.⟧-?th").replace_all(body, "each");
        let declared = descriptions.replace_all(&declared, " $1");
        let declared =
            re!(r"\(⟦[^⟧]*[<≤>≥=≠][^⟧]*⟧\)|⟦.⟧-?th|of (?:length|size) ⟦[^⟧]*⟧").replace_all(&declared, " ");
        let item = re!(
            r"(?:#|\b(an?|one|single|two|three|four|five|six|seven|eight|nine|ten)) (?:[a-z-]+,? ){0,3}?(integer|number|string|word|character|letter|digit|symbol)s?\b",
            r"|#|\b(string|permutation)\b"
        );
        let (before, mut path) = (self.layout.clone(), self.path.clone());
        let row =
            self.rows.clone().map(|count| self.layout.add_scope(LayoutScope::Rows(Term::Number(1), count)));
        path.extend(row);
        let mut line = ProseLine {
            layout: &mut self.layout,
            path: &path,
            row,
            fields: Vec::new(),
            count: None,
            pending: 0,
            is_counted: false,
        };
        for found in item.captures_iter(&declared) {
            let part = |index| found.get(index).map_or("", |part| part.as_str());
            match (formula::term(part(1)), number_word(part(2)).unwrap_or(1)) {
                _ if !part(4).is_empty() => line.names(part(4)),
                _ if !part(5).is_empty() => {
                    line.pending = line.pending.max(usize::from(line.fields.is_empty()))
                }
                (Some(Term::Number(count @ 1..=9)), _) if part(3) != "character" => line.owe(count as usize),
                // "… a string of `n` letters" is one item.
                (Some(_), _)
                    if line.fields.len() + line.pending > 0 && !re!("integer|number").is_match(part(3)) => {}
                (Some(count), _) => line.count = line.layout.resolve_count(&count, &path),
                (None, count) => line.owe(count),
            }
        }
        // Items that have no name of their own take those in the bounds.
        for found in re!("#")
            .captures_iter(body)
            .filter(|found| found[1].contains(RELATIONS) || found[1].contains('_'))
        {
            if line.pending > 0 || line.count.is_some() {
                line.names(&found[1]);
            }
        }
        while line.pending > 0 || line.count.is_some() {
            let base = format!("item{}", char::from(b'A' + (line.layout.fields.len() % 26) as u8));
            line.add(&Name { base, subscripts: Vec::new() }, None);
        }
        let fields = line.fields;
        if fields.is_empty() {
            self.layout = before;
            return None;
        }
        self.rows = None;
        self.topic = fields.iter().map(|&field| self.layout.name(field)).collect();
        Some(match row {
            Some(scope) => LayoutNode::Loop(scope, vec![LayoutNode::Line(fields)]),
            None => LayoutNode::Line(fields),
        })
    }

    fn finish(mut self) -> Option<(Layout, Vec<InputClaim>)> {
        if self.nodes.is_empty() || self.rows.is_some() {
            return None;
        }
        if let (Some(end), []) = (self.until, &self.path[..]) {
            self.path.push(self.layout.add_scope(LayoutScope::Until(end)));
            self.layout.fields.iter_mut().for_each(|field| field.path.insert(0, self.path[0]));
        }
        self.layout.nodes = match self.path[..] {
            [scope] => vec![LayoutNode::Loop(scope, self.nodes)],
            _ => self.nodes,
        };
        let claims = self.pending.iter().flat_map(|pending| pending.claims(&self.layout)).collect();
        Some((self.layout, claims))
    }
}

/// A line whose items are being named.
struct ProseLine<'a> {
    layout: &'a mut Layout,
    path: &'a [usize],
    row: Option<usize>,
    fields: Vec<usize>,
    /// The length of a list that was announced.
    count: Option<Term>,
    /// How many single items were announced and have no name yet.
    pending: usize,
    is_counted: bool,
}

impl ProseLine<'_> {
    fn owe(&mut self, count: usize) {
        self.pending = self.pending.max(count);
        self.is_counted = true;
    }

    /// Adds the new names in a formula.
    fn names(&mut self, text: &str) {
        let listed = formula::list(text);
        if let Some([Term::Name(first), .., Term::Name(last)]) =
            listed.as_deref().filter(|list| list.contains(&Term::Dots))
            && let [Term::Name(run)] = &collapse_runs(listed.clone().unwrap_or_default())[..]
            && !self.layout.has(&run.base)
        {
            let end =
                |name: &Name| self.layout.resolve_count(&formula::term(name.subscripts.last()?)?, self.path);
            // With rows, one subscript runs down them and not along the line.
            let along = end(first).zip(end(last)).filter(|_| self.row.is_none() || run.subscripts.len() > 1);
            return self.add(run, along);
        }
        let chained =
            || Some(formula::chains(text)?.into_iter().flat_map(|chain| chain.groups).flatten().collect());
        for term in listed.or_else(chained).unwrap_or_default() {
            let Term::Name(name) = term else { continue };
            let is_known = (0..self.layout.fields.len()).any(|field| {
                let own = &self.layout.fields[field];
                own.base == name.base
                    && (own.subscripts.iter().any(|own| matches!(own, Subscript::Index(_)))
                        || self.layout.name(field) == Term::Name(name.clone()))
            });
            let has_room = !self.is_counted || self.pending > 0 || self.count.is_some();
            if !is_known && has_room && (self.pending > 0 || !"ij".contains(&name.base)) {
                self.add(&name, None);
            }
        }
    }

    fn add(&mut self, name: &Name, along: Option<(Term, Term)>) {
        let announced = self.count.take().map(|count| (Term::Number(1), count));
        let list = along.or(announced).map(|(from, to)| self.layout.add_scope(LayoutScope::List(from, to)));
        self.is_counted |= list.is_some();
        self.pending = self.pending.saturating_sub(1);
        let mut subscripts: Vec<Subscript> = name.subscripts.iter().cloned().map(Subscript::Fixed).collect();
        let loops: Vec<Subscript> = self.row.into_iter().chain(list).map(Subscript::Index).collect();
        let is_indexed = name.subscripts.iter().any(|subscript| re!("^[ijk*]+$").is_match(subscript));
        if list.is_some() || is_indexed && !loops.is_empty() {
            subscripts = loops[usize::from(loops.len() == 2 && name.subscripts.len() == 1)..].to_vec();
        }
        let path: Vec<usize> = self.path.iter().copied().chain(list).collect();
        self.fields.push(self.layout.add_field(&name.base, subscripts, &path));
    }
}

impl Pending {
    fn claims(&self, layout: &Layout) -> Vec<InputClaim> {
        let Sentence { text, shown, depth } = &self.sentence;
        let has_rule = |text: &str| {
            re!(RULE_WORDS).is_match(&re!(r"(?:multiple )?test ?cases?|only line|connected (?:by|with)|between (?:the )?(?:two )?[a-z]|equal to the").replace_all(text, ""))
        };
        if !self.declares {
            let claim = constraint::read(&self.sentence, layout, &self.topic);
            let describes = re!(
                r"test ?cases|\b(?:descriptions?|denot\w+|mean(?:s|ing)|represent\w*|describ\w+|indicat\w+|separated|numbered|follows?)\b"
            );
            if claim.reading == Understood::Whole || has_rule(text) || !describes.is_match(text) {
                return vec![claim];
            }
        }
        // In "`t = 1` means …", an equation is no rule.
        let explains = re!(r"\b(?:if|means?|denotes?|otherwise)\b").is_match(text);
        let formulas = re!("⟦[^⟧]*[<≤>≥=≠∈][^⟧]*⟧");
        let mut claims: Vec<InputClaim> = Vec::new();
        for formula in formulas.find_iter(text).map(|found| found.as_str()) {
            let is_remark = text.contains(&format!("({formula}"));
            if is_remark || !explains || formula.contains(['<', '≤']) {
                let indexed = if formula.contains('_') { formula.to_owned() } else { format!("({formula})") };
                let sentence = Sentence { text: indexed, ..Sentence::new(formula, *depth) };
                claims.push(constraint::read(&sentence, layout, &[]));
            }
        }
        // What a count counts is no rule.
        let text = re!(r"\bthe (?:total |maxim\w+ |minim\w+ )?(?:number|length|size) of [^,;(]*")
            .replace_all(text, "");
        let mut facts: Vec<Fact> = Vec::new();
        let mut text = text.into_owned();
        if text.contains("edge") && take(re!(r"\btree\b"), &mut text).is_some() {
            facts.push(Fact::Shape(Property::Tree));
        }
        let rest =
            re!(r"test ?cases?|⟦.⟧-?th").replace_all(&formulas.replace_all(&text, ""), "").into_owned();
        let left = predicate::describe(&rest, &self.topic, &mut facts);
        let reading =
            if left.is_some_and(|left| !has_rule(&left)) { Understood::Whole } else { Understood::Partial };
        claims.push(InputClaim::new(shown.clone(), facts, reading));
        claims
    }
}
