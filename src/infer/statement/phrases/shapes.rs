//! What a sentence says of a graph or a polygon.

use crate::infer::statement::claim::Property;
use crate::infer::statement::pattern::{re, take};

/// Takes out what `text` says of a graph or a polygon.
pub fn take_shapes(text: &mut String) -> Vec<Property> {
    const LOOPS: &str = "(?:self[- ]?loops?|loops)";
    const REPEATS: &str = "(?:multi-?edges?|(?:multiple|double|parallel|duplicate|repeated) (?:edges|roads))";
    const NO: &str = r"\b(?:no|neither|without|(?:does not|doesn't|do not) (?:contain|have)(?: any)?) ";
    let mut shapes = Vec::new();
    if text.contains("gon") {
        let phrases: [(_, &[Property]); 4] = [
            (re!(r"\bconvex\b"), &[Property::Convex]),
            (re!(r"\b(?:counter|anti)-? ?clockwise\b"), &[Property::Counterclockwise]),
            (re!(r"\bclockwise\b"), &[Property::Clockwise]),
            (re!(r"(?:simple )?polygons?\b(?: (?:is|are) simple)?|-gon\b"), &[Property::Polygon]),
        ];
        shapes.extend(
            phrases.iter().filter(|phrase| take(phrase.0, text).is_some()).flat_map(|phrase| phrase.1),
        );
        return if shapes.contains(&Property::Polygon) { shapes } else { Vec::new() };
    }
    let degree = re!(
        r"(?:the degree of (?:each|every|any) vertex(?: (?:in|of) the (?:given )?graph)? is|(?:each|every) vertex has(?: a)? degree(?: of)?)",
        r" (?:at most|not greater than) ⟦(\d{1,9})⟧"
    );
    shapes.extend(take(degree, text).and_then(|found| found[1].parse().ok()).map(Property::Degree));
    let reachable = re!(
        r"^(?:one can|you can|it(?: is|'s) possible to) (?:travel|get|go|reach) (?:between (?:any|every) (?:two|pair of) \w+|from (?:any|every|each) \w+ to (?:any|every) other(?: \w+)?)",
        r"(?: (?:by|using|via|along|through)(?: (?:traversing|using|some|number|of|the|these|one|or|more))* \w+)?$"
    );
    let both = re!(
        NO,
        "(?:",
        LOOPS,
        ",? (?:and|or|nor) (?:no )?",
        REPEATS,
        "|",
        REPEATS,
        ",? (?:and|or|nor) (?:no )?",
        LOOPS,
        ")"
    );
    let phrases: [(_, &[Property]); 10] = [
        (reachable, &[Property::Connected]),
        (both, &[Property::NoLoops, Property::NoRepeats]),
        (re!(NO, LOOPS), &[Property::NoLoops]),
        (
            re!(
                NO,
                REPEATS,
                r"|no two (?:edges|roads) (?:will )?connect the same pair of \w+|there (?:is|exists) at most one \w+ between (?:each|any|every) (?:pair of|two) \w+"
            ),
            &[Property::NoRepeats],
        ),
        (re!(r"\b(?:is|are|forms?|given|have) an? (?:\w+ ){0,2}tree\b"), &[Property::Tree]),
        (re!(r"\bsimple\b"), &[Property::NoLoops, Property::NoRepeats]),
        (re!(r"\bconnected\b"), &[Property::Connected]),
        (re!(r"\bacyclic\b|\bforest\b|\bdag\b|", NO, "cycles?"), &[Property::Acyclic]),
        (re!(r"\bundirected\b"), &[Property::Undirected]),
        (re!(r"\bdirected\b"), &[Property::Directed]),
    ];
    shapes.extend(phrases.iter().filter(|phrase| take(phrase.0, text).is_some()).flat_map(|phrase| phrase.1));
    shapes
}
