//! Reads one sentence as a constraint. Each phrase that is understood is taken out of it, and the sentence
//! counts as read only if no word of substance is left.

use super::paraphrase;
use super::predicate;
use super::sentence::Sentence;
use super::shapes::take_shapes;
use super::values::{distinct_letters, letter_counts, letters_at, occurrences, word_ends};
use crate::infer::statement::claim::{Fact, InputClaim, Understood};
use crate::infer::statement::formula::notation::RELATIONS;
use crate::infer::statement::formula::relations;
use crate::infer::statement::formula::term::{Function, Term};
use crate::infer::statement::layout::Layout;
use crate::infer::statement::pattern::{groups, items, number_word, re};

/// The claims of a list of constraints, in which an item may be about the kind of query named above it.
pub fn list(sentences: &[Sentence], layout: &Layout) -> Vec<InputClaim> {
    let mut above: (usize, Vec<String>) = (0, Vec::new());
    let read_next = |sentence: &Sentence| {
        let mut claim = read(sentence, layout, &[]);
        if sentence.depth <= above.0 || !claim.kinds.is_empty() {
            above = (sentence.depth, claim.kinds.clone());
        } else {
            claim.kinds.clone_from(&above.1);
        }
        claim
    };
    let sentences: Vec<Sentence> = sentences.iter().flat_map(by_indices).collect();
    let mut claims: Vec<InputClaim> = sentences.iter().map(read_next).collect();
    // A sentence and its restatement are one rule, and one reading of it is enough.
    for index in 1..claims.len() {
        let pair = &mut claims[index - 1..=index];
        let says_all = |claim: &InputClaim| claim.reading == Understood::Whole && !claim.facts.is_empty();
        if re!(r"^\(?(?:that is|in other words|formally|i\.e\.)").is_match(&sentences[index].text)
            && pair.iter().any(says_all)
        {
            pair.iter_mut()
                .filter(|claim| !says_all(claim))
                .for_each(|claim| (claim.facts, claim.reading) = (Vec::new(), Understood::Whole));
        }
    }
    claims
}

/// "`0 < d` (`i ≠ j`), `d = 0` (`i = j`)" as a sentence for each set of indices.
fn by_indices(sentence: &Sentence) -> Vec<Sentence> {
    if !re!(r"^(?:# \(#\)(?:,| and|$) ?){2,}$").is_match(&sentence.text) {
        return vec![sentence.clone()];
    }
    let parts = re!(r"# \(#\)").find_iter(&sentence.text);
    parts.map(|part| Sentence::new(part.as_str(), sentence.depth)).collect()
}

/// `topic` is what the sentence is about if it names nothing.
pub fn read(sentence: &Sentence, layout: &Layout, topic: &[Term]) -> InputClaim {
    let whole = paraphrase::rewrite(&without_remarks(&sentence.text), layout);
    let (mut text, indices) = without_indices(&whole, layout);
    // "For each `i`" may have stood before a paraphrase.
    if text != whole {
        text = paraphrase::rewrite(&text, layout);
    }
    let (mut facts, mut kinds) = (Vec::new(), Vec::new());
    let is_whole = if let Some(fact) = occurrence(&text, layout).or_else(|| about_rows(&text, layout)) {
        facts.push(fact);
        true
    } else {
        kinds = take_kinds(&mut text, layout);
        says_nothing(&text) || clauses(&text, topic, &mut facts)
    };
    relations::read_long_numbers(&mut facts);
    InputClaim {
        shown: sentence.shown.clone(),
        facts,
        kinds,
        indices,
        reading: if is_whole { Understood::Whole } else { Understood::Partial },
    }
}

fn without_remarks(text: &str) -> String {
    let remarks = re!(
        r"^(?:(?:here|also|additionally|moreover|furthermore|in addition|note that|that is|in other words|and),?(?: |$))+|^additional constraint on the input: ",
        r"|(?:it is|it's|you are) (?:also )?guaranteed,? (?:that )?|(?:you|we) (?:may|can) (?:safely )?assume (?:that )?",
        r"|,? ?\(?(?:both )?\binclusive(?:ly)?\)?|,? respectively|,? if provided|, and$",
        r"|\((?:that is|i\.e\.|in other words)(?:⟦[^⟧]*⟧|[^)⟦])*\)|\([^()]*(?:added|fixed|jst)[^()]*\)",
        r"|(?:\(|,? where )~ (?:denotes|is|are) the lengths? of (?:a |the )?(?:string )?~\.?\)?",
    );
    remarks.replace_all(text, "").trim_matches([' ', ',', '.']).to_owned()
}

/// Takes out "for all `1 ≤ i ≤ N`" and its like, and gives the condition if there is just one.
fn without_indices(text: &str, layout: &Layout) -> (String, Option<Term>) {
    let mut conditions = Vec::new();
    let is_index = |formula: &str, letter: &str| {
        let is_subscript =
            |text: &str| re!(r"_\{[^}]*\}|_\w").find_iter(text).any(|found| found.as_str().contains(letter));
        re!(r"^[a-z]'?$").is_match(letter)
            && !layout.has(letter)
            && !is_subscript(formula)
            && (is_subscript(text) || "ij".contains(letter))
    };
    let is_about_indices = |formula: &str| {
        let mut pieces = formula.split(|sign| RELATIONS.contains(&sign) || "(),".contains(sign));
        pieces.any(|piece| is_index(formula, piece.trim()))
            && !re!(r"^[^<≤=≠,]*_.*[<≤≠][ij]$").is_match(formula)
            || re!("^[a-z]_.≠[a-z]_.$").is_match(formula) && formula.starts_with(['i', 'j'])
    };
    let quantifier = re!(
        r"(?:\(?\b(?:for|if|when|where|whenever) (?:(?:all|each|every|any) )?(?:pairs? )?(?:of )?(?:integers? )?\(?|\(|\bsuch that |\bsatisfying |^)",
        r"(~)\)?(?:,? then\b)?"
    );
    let text = quantifier.replace_all(text, |found: &regex::Captures| {
        let (head, list) = found[0].split_at(found[0].find(&found[1]).unwrap_or(0));
        let mut all = re!("#|@").find_iter(list).peekable();
        let mut end = 0;
        while let Some(item) =
            all.next_if(|item| item.as_str().starts_with('⟦') && is_about_indices(&items(item.as_str())[0]))
        {
            end = item.end();
            conditions
                .extend(items(item.as_str()).iter().filter_map(|formula| relations::condition(formula)));
        }
        match (end, all.next()) {
            (0, _) => format!("{head}{list}"),
            (_, Some(next)) if head.starts_with("if") && list[end..].starts_with(" and") => {
                format!("if {}", &list[next.start()..])
            }
            (_, Some(next)) => format!(" {}", &list[next.start()..]),
            (_, None) => " ".to_owned(),
        }
    });
    let each = re!(
        r"\b(?:for|in) (?:each|every|all|any|a single|one|a) (?:of the )?(?:quer(?:y|ies)|events?|operations?|test ?cases?)(?:,|$)"
    );
    let text = if text.contains("sum") || text.contains('∑') {
        text.clone()
    } else {
        each.replace_all(&text, " ")
    };
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    (text.trim_matches([' ', ',', '.']).to_owned(), conditions.pop().filter(|_| conditions.is_empty()))
}

const QUERY: &str = "(?:quer(?:y|ies)|operations?|events?)";
const NTH: &str = r"(?:first|second|third|fourth|fifth|⟦\d⟧-?(?:st|nd|rd|th))";

/// Takes out "for each query of the second kind" and its like, and gives the words of those kinds.
fn take_kinds(text: &mut String, layout: &Layout) -> Vec<String> {
    let kind = re!(
        r"\b(?:for|in|if|when|whenever) (?:(?:each|every|all|an?|the|any) )*(?:⟦.⟧-th )?(?:type[- ](~) ",
        QUERY,
        "|",
        QUERY,
        r" (?:is )?(?:of|in|with) (?:the )?(?:(?:type|format|form|kind)s? (~)|(",
        NTH,
        "(?:(?:,| or| and) (?:the )?",
        NTH,
        r")*) (?:kind|type|format|form)s?))(?: is (?:given|processed|performed))?",
    );
    let Some(found) = groups(kind, text) else { return Vec::new() };
    let all = layout.kinds();
    let named = items(&format!("{}{}", found[1], found[2]));
    // The list may run on into the rule itself.
    let (named, rules): (Vec<_>, Vec<_>) = named.into_iter().partition(|item| !item.contains(RELATIONS));
    let mut words: Vec<Option<&str>> = named
        .iter()
        .map(|form| all.iter().copied().find(|word| form.split(' ').next() == Some(word)))
        .collect();
    let places = found[3].split(|letter: char| !letter.is_ascii_alphanumeric()).filter_map(number_word);
    words.extend(places.map(|place| all.get(place.checked_sub(1)?).copied()));
    let Some(words) = words.into_iter().collect::<Option<Vec<_>>>() else { return Vec::new() };
    let rules: String = rules.iter().map(|rule| format!("⟦{rule}⟧, ")).collect();
    *text = text.replacen(&found[0], &rules, 1).trim_matches([' ', ',']).to_owned();
    words.into_iter().map(str::to_owned).collect()
}

/// "There is at least one …"
fn occurrence(text: &str, layout: &Layout) -> Option<Fact> {
    let opening = re!(
        r"^(?:there (?:is|exists?|will be|are) |the input (?:contains|has) )?(?:at least one|one or more|an?) |^there exists? "
    );
    let rest = &text[opening.find(text)?.end()..];
    let mut about_kind = format!("for {rest}");
    if let ([word], true) =
        (take_kinds(&mut about_kind, layout).as_slice(), re!("^(?:is given|exists)?$").is_match(&about_kind))
    {
        return Some(Fact::KindOccurs(word.clone()));
    }
    // The kind may be the first item of every row.
    if let Some(found) =
        groups(re!("^", QUERY, r" (?:of|in) (?:the )?(?:type|format|form) [‹⟦](\d)(?: [^›⟧]*)?[›⟧]$"), rest)
    {
        let path =
            &layout.fields.last().filter(|last| !last.path.is_empty() && layout.kinds().is_empty())?.path;
        let kind = layout.name(layout.fields.iter().position(|field| field.path == *path)?);
        return Some(Fact::Occurs(kind.with('=', Term::Number(found[1].parse().ok()?))));
    }
    let found =
        groups(re!(r"^(?:(?:pair|integer|index|query) )?(?:# )?(?:such that|with|satisfying) #$"), rest)?;
    relations::condition(&found[2]).map(Fact::Occurs)
}

/// "The queries are distinct". And "the points are distinct" or "no three are collinear", of the first lines that
/// repeat with two numbers on each.
fn about_rows(text: &str, layout: &Layout) -> Option<Fact> {
    if re!("^(?:the |all )*", QUERY, " are (?:all |pairwise )*(?:different|distinct)$").is_match(text) {
        return Some(Fact::DistinctQueries);
    }
    let in_line = re!(
        r"^no three (?:of the |distinct |given )*(?:points|vertices|of them)(?: (?:of|in) ⟦.⟧)? ",
        r"(?:are coll?inear|(?:lie|are|are located) on (?:the same|a single|one|a common|a) (?:straight )?line)$"
    );
    if in_line.is_match(text) {
        return first_pair(layout, true).map(Fact::NoThreeInLine);
    }
    let says_so = re!(
        r"^(?:the |all |given |⟦.⟧ )+(?:points|coordinates|positions) are (?:all |pairwise )*(?:different|distinct)$",
        r"|^no two \w+ (?:(?:are (?:located )?at|share|have) the same (?:point|position|location|coordinates)|coincide)$",
        r"|^no pair (?:will )?(?:occurs?|appears?) (?:twice|more than once)(?: in the input)?$",
    );
    first_pair(layout, text.contains("point")).filter(|_| says_so.is_match(text)).map(Fact::Distinct)
}

/// The two items of the first lines that repeat. `or_more` allows other items after them.
pub fn first_pair(layout: &Layout, or_more: bool) -> Option<Term> {
    let rows = (0..layout.fields.len())
        .filter(|&field| layout.loops(field).len() == 1 && layout.list_of(field).is_none());
    let names: Vec<Term> = rows.map(|field| layout.name(field)).collect();
    let pair = names.get(..2).filter(|_| names.len() == 2 || or_more)?;
    Some(Term::Call(Function::Tuple, pair.to_vec()))
}

fn says_nothing(text: &str) -> bool {
    let integers = re!(
        r"^(?:all |the |every |each |of |given |input |inputs? |values? |numbers? |in |as |except (?:for )?~ )+",
        r"(?:are|is|consists of) (?:all |an )?(?:integers?|integral)(?: values)?$"
    );
    let permits = re!(
        r"\b(?:may|might|can|could) (?:also )?(?:be|have|contain|connect|coincide|exist|appear|occur)\b|not necessarily|not guaranteed"
    );
    let restricts = re!(
        r"\b(?:no|only|at most|at least|reached|obtained|represented|formed|identified|determined|shown|that|subsequence)\b|[<≤]"
    );
    let about_format = re!(
        r"^each (?:query|operation|event) is (?:given )?in (?:one of )?the (?:following )?(?:\w+ )?formats?(?: ~)?$"
    );
    text.is_empty()
        || about_format.is_match(text)
        || integers.is_match(text)
        || permits.is_match(text) && !restricts.is_match(text)
}

/// One rule, or several with "and" between them.
fn clauses(text: &str, topic: &[Term], facts: &mut Vec<Fact>) -> bool {
    let mut all = Vec::new();
    let parts: Vec<&str> = re!(",? and (?:that |also )?the |, and (?:that )?|; ").split(text).collect();
    let are_rules = parts.len() > 1
        && !text.starts_with("if ")
        && parts.iter().all(|part| {
            let mut own = Vec::new();
            let is_rule = conditional(part, topic, &mut own) && !own.is_empty() && part.contains('⟦');
            all.extend(own);
            is_rule
        });
    if are_rules {
        facts.extend(all);
    }
    are_rules || conditional(text, topic, facts)
}

/// A rule, perhaps under "if".
fn conditional(text: &str, topic: &[Term], facts: &mut Vec<Fact>) -> bool {
    let before = groups(re!(r"^(?:if|when|for) (⟦[^⟧]*⟧(?: (?:and|or) ⟦[^⟧]*⟧)*),? (?:then )?(.*)$"), text);
    let after = || {
        groups(re!(r"^(.*?),? \(?(?:if|when) (~)\)?$"), text)
            .map(|found| (found[2].clone(), found[1].clone()))
    };
    let Some((condition, rule)) = before.map(|found| (found[1].clone(), found[2].clone())).or_else(after)
    else {
        return plain(text, topic, facts);
    };
    let mut inner = Vec::new();
    let conditions =
        items(&condition).iter().map(|formula| relations::condition(formula)).collect::<Option<_>>();
    let condition =
        conditions.and_then(|all| relations::joined(if condition.contains(" or ") { '∨' } else { '∧' }, all));
    let (Some(condition), true) = (condition, plain(&rule, topic, &mut inner)) else { return false };
    let unless =
        |fact| Some(Fact::Holds(condition.clone().negated().with('∨', relations::all_of(vec![fact])?)));
    inner.into_iter().map(unless).collect::<Option<Vec<_>>>().map(|rules| facts.extend(rules)).is_some()
}

fn plain(text: &str, topic: &[Term], facts: &mut Vec<Fact>) -> bool {
    if let Some(found) = groups(re!("^(?:either )?(⟦[^⟧]*⟧(?:,? or ⟦[^⟧]*⟧)+)$"), text)
        && let Some(fact) = relations::alternatives(&items(&found[1]))
    {
        facts.extend(fact);
        return true;
    }
    let once = re!(
        r"^(?:each of |the characters? )?(~) (?:each )?(?:appears?|occurs?) exactly once(?: each)?(?: (?:in|among) (?:~|the \w+))?$",
        r"|^(?:there (?:is|are)|the \w+ (?:contains|has)) exactly one (?:[a-z ]*|⟦[^⟧]*⟧ such that ⟦[^⟧]*⟧ is )(‹.›(?:,? and (?:exactly )?one [a-z ]*‹.›)*)(?: in the \w+)?$",
    );
    if let Some(found) = groups(once, text) {
        let letters = items(&format!("{}{}", found[1], found[2]));
        facts.extend(letters.iter().filter_map(|letter| letter.parse().ok()).map(Fact::Once));
        return letters.iter().all(|letter| letter.parse::<char>().is_ok());
    }
    if let Some(found) = word_ends(text, topic)
        .or_else(|| letters_at(text, topic))
        .or_else(|| occurrences(text))
        .or_else(|| letter_counts(text))
        .or_else(|| distinct_letters(text))
        .or_else(|| not_all_equal(text))
    {
        facts.extend(found);
        return true;
    }
    if let Some(found) = groups(re!(r"^(~) (is an? .*?),? (?:that|which) ((?:contains|has) .*)$"), text)
        && let Some(counts) = letter_counts(&format!("{} {}", found[1], found[3]))
    {
        facts.extend(counts);
        return predicate::read(&format!("{} {}", found[1], found[2]), topic, facts);
    }
    let mut rest = text.to_owned();
    let shapes = take_shapes(&mut rest);
    if !shapes.is_empty() {
        facts.extend(shapes.into_iter().map(Fact::Shape));
        let about_shapes = re!(
            r"\b(?:the|given|graphs?|in|input|is|are|an?|and|or|nor|it|has|have|contains?|there|with|of|these|this|that|form(?:s|ing)?|nodes|edges|roads",
            r"|vertices|points|order|strictly|weighted|valid|listed|described|resulting|will|be)\b|⟦[^⟧<≤=≠]*⟧|[,():; -]"
        );
        return about_shapes.replace_all(&rest, "").is_empty();
    }
    predicate::read(text, topic, facts)
}

fn not_all_equal(text: &str) -> Option<Vec<Fact>> {
    let found =
        groups(re!(r"^not all of (~) are (?:the same|equal)$|^(~) are not all (?:the same|equal)$"), text)?;
    let names = items(&found[1..].concat()).join(",");
    let (first, others) = names.split_once(',').filter(|_| !names.contains('…'))?;
    relations::alternatives(&others.split(',').map(|other| format!("{first}≠{other}")).collect::<Vec<_>>())
}

/// Copied text has `105` for ten to the fifth. Read as it stands, that only narrows the input, but it is a guess.
pub fn flag_flattened_power(claim: &mut InputClaim) {
    if let Some(found) =
        groups(re!(r"[≤<*] ?(10[3-9]|101[0-8])\b"), &claim.shown).filter(|_| !claim.facts.is_empty())
    {
        claim.shown += &format!(" ({} may be a power of ten that copying has flattened)", found[1]);
        claim.reading = Understood::Partial;
    }
}
