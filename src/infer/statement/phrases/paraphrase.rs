//! Other ways to say what the readers of constraints understand, rewritten into the way that they know.

use std::sync::LazyLock;

use regex::Regex;

use crate::infer::statement::layout::Layout;
use crate::infer::statement::pattern::{compile, groups, re};

/// A pattern, and what stands for it. They apply in order.
const PARAPHRASES: &[(&str, &str)] = &[
    (r"⟦([^⟧=]*)=⟧ ?‹", "⟦$1⟧ is ‹"),
    (r"(›),? or ⟦[^⟧]*⟧ is ‹", "$1 or ‹"),
    (r"^the ⟦.⟧ (?:points|coordinates|pairs|integers|strings) ⟦", "⟦"),
    (r" ?\(⟦=[^⟧]*⟧\)", ""),
    (r"^⟦(\w)=\([^⟧]*…[^⟧]*\)⟧ is", "⟦$1⟧ is"),
    (r"^(⟦[^⟧]*⟧) implies ", "if $1, "),
    (r"^the (?:total|sum|number) [a-z ]+, ⟦∑_\{i=1\}\^\{?\w\}?([^⟧]*)⟧, ", "the sum of ⟦$1⟧ "),
    (r"\blength # (?:and|between|to|through) #", "length between ⟦$1⟧ and ⟦$2⟧"),
    (
        r"^no (?:characters?|letters?) (?:except|other than) (~) (?:occurs?|appears?) in (~)$",
        "$2 consists of $1",
    ),
    (r"\ban? (?:grid|matrix) (?:with|of) ⟦[^⟧]*⟧ rows and ⟦[^⟧]*⟧ columns,? consisting", "consisting"),
    (r"\b(?:is representable using|is given with|is given to|is specified up to) (at most )?", "has $1"),
    (r"\b(strings?) (?:with|of) two characters", "$1 of length ⟦2⟧"),
    (r"\b(strings?) (?:with|of) three characters", "$1 of length ⟦3⟧"),
    (
        r"^# (?:does not contain|has no) (?:two or more (?:same|equal)|duplicated?|repeated) (?:alphabets|letters|characters)$",
        "the letters of ⟦$1⟧ are distinct",
    ),
    (
        r"^for (?:each|every) ⟦(\w)⟧ \(⟦(\d)≤\w≤([^⟧]*)⟧\),? there (?:is|are|exists?) (exactly|at least|at most) (⟦[^⟧]*⟧|\w+) (?:indices|index|integers?) ⟦i⟧ such that ⟦(\w)_i=\w⟧$",
        "each integer from ⟦$2⟧ to ⟦$3⟧ appears $4 $5 times in ⟦$6⟧",
    ),
    (
        r"^⟦(\w)⟧ contains (?:each|every) (.*) ((?:exactly|at least|at most) (?:twice|[^ ]+ times)|at least once)(?: each)?$",
        "each $2 appears $3 in ⟦$1⟧",
    ),
    (
        r"(?:the )?(?:intervals |segments )?⟦\[(\w+), ?(\w+)\]⟧ and ⟦\[(\w+), ?(\w+)\]⟧ (?:do not (?:intersect|overlap)|are disjoint)",
        "⟦$2<$3⟧ or ⟦$4<$1⟧",
    ),
    (
        r"(?:the )?(?:intervals |segments )?⟦\[(\w+), ?(\w+)\)⟧ and ⟦\[(\w+), ?(\w+)\)⟧ (?:do not (?:intersect|overlap)|are disjoint)",
        "⟦$2≤$3⟧ or ⟦$4≤$1⟧",
    ),
    (r"^⟦\((\w)_1,[^⟧]*…[^⟧]*\)≠\(1,(?: ?2,)? ?…,? ?\w\)⟧$", "there exists ⟦i⟧ such that ⟦${1}_i≠i⟧"),
    (r"^# is an? (.*) that is not (‹.›)$", "⟦$1⟧ is a $2, and ⟦$1⟧ does not begin with $3"),
    (
        r"^an? ((?:query|operation|event) (?:of|in) .*?) is (?:given only|only given) (?:if|when) ",
        "for each $1, ",
    ),
    (r"\bquery (‹\d[^›]*›)", "query of type $1"),
    (r"\bthe (first|second|third) (type|kind) of query", "a query of the $1 $2"),
    (r"^# divides #$", "⟦$2⟧ is a multiple of ⟦$1⟧"),
    (r"^# and # are (?:coprime|relatively prime)$", "⟦gcd($1,$2)=1⟧"),
    (r"^the greatest common divisor of # and # is #$", "⟦gcd($1,$2)=$3⟧"),
    (
        r"^⟦(\w)⟧ (?:contains|has) at least one even (?:number|integer|element)$",
        "there exists ⟦i⟧ such that ⟦${1}_i%2=0⟧",
    ),
    (
        r"^⟦(\w)⟧ (?:contains|has) at least one odd (?:number|integer|element)$",
        "there exists ⟦i⟧ such that ⟦${1}_i%2=1⟧",
    ),
    (
        r"^there (?:is|are|exists?) no (?:pairs? )?(?:of )?(?:⟦[^⟧]*⟧ ?)+(?:\(⟦i[≠<]j⟧\) )?such that ⟦([^⟧=]*_\{?i[^⟧=]*)=([^⟧=]*_\{?j[^⟧=]*)⟧$",
        "⟦$1≠$2⟧",
    ),
    (r"\bcontains (?:each of )?(⟦1, ?(?:2, ?)?…[^⟧]*⟧) exactly once(?: each)?$", "is a permutation of $1"),
    (
        r"(?:of length ⟦[^⟧]*⟧ )?(?:containing|that contains|contains) each of (‹.*›) exactly once$",
        "is a permutation of $1",
    ),
    (r"^none of the digits (?:in|of) # is [‹⟦]0[›⟧]$", "⟦$1⟧ consists of digits from ‹1› to ‹9›"),
    (
        r"^# is an? #-digit (?:positive )?integer(?: ⟦[^⟧]*⟧)?,? none of whose digits is [‹⟦]0[›⟧]$",
        "⟦$1⟧ is a string of length ⟦$2⟧ of digits from ‹1› to ‹9›",
    ),
    (
        r"^# has # digits(?: in decimal representation)?, none of which is [‹⟦]0[›⟧]$",
        "⟦$1⟧ is a string of length ⟦$2⟧ of digits from ‹1› to ‹9›",
    ),
    (
        r"^(?:each|every|all) interior angles? of the polygon(?: ⟦.⟧)? (?:is|are) less than ⟦180⟧ degrees$",
        "the polygon is convex",
    ),
    (r"\bare the vertices of ⟦.⟧ in ((?:counter-?)?clockwise) order$", "form a polygon in $1 order"),
    (
        r"^(?:each|every|any) [a-z]+ (?:⟦[^⟧]*⟧ )?(?:can be reached|is reachable) from [a-z]+ ⟦[01]⟧(?: (?:with|by|via|using) (?:traversing |using )?(?:some|zero or more|one or more|the)(?: number of)? [a-z]+)?$",
        "the graph is connected",
    ),
    (
        r"^(?:one can|it is possible to) (?:travel|get) from [a-z]+ ⟦i⟧ to [a-z]+ ⟦j⟧ (?:via|by|using) some(?: number of)? [a-z]+,? for (?:a|any|every|each) pair .*",
        "the graph is connected",
    ),
    (
        r"^(?:any|every) two [a-z]+ (?:are|can be) (?:reachable|reached) from each other(?: (?:by|via|using)(?: [a-z]+){1,4})?$",
        "the graph is connected",
    ),
];

pub fn rewrite(text: &str, layout: &Layout) -> String {
    static PATTERNS: LazyLock<Vec<Regex>> =
        LazyLock::new(|| PARAPHRASES.iter().map(|row| compile(row.0)).collect());
    let rows = PATTERNS.iter().zip(PARAPHRASES);
    let text =
        rows.fold(text.to_owned(), |text, (pattern, row)| pattern.replace_all(&text, row.1).into_owned());
    with_subjects(&with_kinds(&text, layout), layout)
}

/// Puts "a query of type 2" for `T_i = 2`, where the format has no `T` but draws each kind with its number.
fn with_kinds(text: &str, layout: &Layout) -> String {
    let kinds = layout.kinds();
    let Some((first, last)) = kinds.first().zip(kinds.last()) else { return text.to_owned() };
    let tests = re!(
        r"^(?:(if|when|for)|there (?:is|exists) (?:one or more|at least one|an?) ⟦.⟧ (?:\(⟦[^⟧]*⟧\) )?such that) ⟦([A-Za-z])(?:_.)?=(\w+)⟧(?:,? then|,)?"
    );
    if let Some(found) =
        groups(tests, text).filter(|found| !layout.has(&found[2]) && kinds.contains(&&*found[3]))
    {
        let opening = if found[1].is_empty() { "there is at least one" } else { "for each" };
        return text
            .replacen(&found[0], &format!("{opening} query of type ⟦{}⟧,", found[3]), 1)
            .trim_end_matches(',')
            .into();
    }
    match groups(re!(r"^⟦(\d)≤([A-Za-z])(?:_.)?≤(\d)⟧$"), text) {
        Some(found) if !layout.has(&found[2]) && [&found[1], &found[3]] == [first, last] => String::new(),
        _ => text.to_owned(),
    }
}

/// Names the fields that "the input" or "the given strings" stands for.
fn with_subjects(text: &str, layout: &Layout) -> String {
    let named = |looped_only: bool| {
        let fields =
            (0..layout.fields.len()).filter(|&field| !looped_only || !layout.loops(field).is_empty());
        let mut bases: Vec<&str> = fields.map(|field| layout.fields[field].base.as_str()).collect();
        bases.dedup();
        bases.retain(|base| !base.is_empty());
        bases
    };
    let whole = re!(
        r"^(?:(?:the )?input (consists of (?:lower|upper))|all (?:input )?(?:values|numbers)(?: in(?: the)? input)? (are integers between))"
    );
    let text = whole.replace(text, format!("⟦{}⟧ $1$2", named(false).join(",")));
    let text = match named(false)[..] {
        [only] => re!("^(the .* (?:characters?|letters?)) (is|are) ")
            .replace(&text, |found: &regex::Captures| format!("{} of ⟦{only}⟧ {} ", &found[1], &found[2])),
        _ => text.as_ref().into(),
    };
    match named(true)[..] {
        [only] => re!(r"\b(lengths? of) (?:all )?the (?:given |⟦.⟧ )?strings")
            .replace(&text, format!("$1 ⟦{only}_i⟧"))
            .into_owned(),
        _ => text.into_owned(),
    }
}
