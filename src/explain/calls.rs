//! Which functions of a large program the failing runs call. One build traces just that, and the rest get no edits.

use std::collections::{BTreeSet, HashSet};

use super::coverage;
use super::mutants::SubjectProgram;
use super::sample::ScoringTests;
use crate::diagnostic::Result;
use crate::edits::syntax::is_word;
use crate::edits::{DefinedFunction, Edit};
use crate::judge::Worker;

/// In a shorter program, edits of what is never called cost less than this build.
const LEAST_LINES: usize = 200;

/// The functions that no failing test of `sample` calls, each by its place among those of `subject`.
pub fn uncalled(
    subject: &SubjectProgram,
    worker: &mut Worker,
    sample: &ScoringTests,
) -> Result<BTreeSet<usize>> {
    if subject.program.files.len() == 1 || subject.text.lines().count() < LEAST_LINES {
        return Ok(BTreeSet::new());
    }
    let functions = subject.functions();
    let mut probes: Vec<Edit> = functions.iter().flat_map(|it| it.probes.clone()).collect();
    let failing = ScoringTests { failing: sample.failing.clone(), passing: Vec::new() };
    let traces = coverage::survey(subject, worker, &mut probes, &failing)?.coverage.failing;
    if traces.is_empty() {
        return Ok(BTreeSet::new());
    }
    // A probe that does not compile has lost its site.
    let mut probes = &probes[..];
    let is_called = |function: &DefinedFunction| {
        let own = probes.split_off(..function.probes.len()).unwrap_or_default();
        let is_reached = traces.iter().any(|lines| lines.range(function.lines.clone()).next().is_some());
        (is_reached || !own.is_empty() && own.iter().all(|it| it.site.is_some())).then_some(is_reached)
    };
    let traced = functions.iter().map(is_called).collect();
    let called = with_named(&subject.text, &functions, traced);
    subject.judge.events.detail(format!(
        "the failing runs may call {} of {} functions",
        called.iter().filter(|it| **it).count(),
        called.len()
    ));
    Ok((0..called.len()).filter(|&index| !called[index]).collect())
}

/// Whether each function may be called. One that was not `traced` may be if its name is in code that may run.
fn with_named(text: &str, functions: &[DefinedFunction], mut traced: Vec<Option<bool>>) -> Vec<bool> {
    let words = |start: usize, end: usize| text.get(start..end).unwrap_or_default().split(|c| !is_word(c));
    let (mut named, mut end) = (HashSet::new(), 0);
    for (function, is_called) in functions.iter().zip(&traced) {
        named.extend(words(
            end,
            if *is_called == Some(true) { function.span.end } else { function.span.start },
        ));
        end = end.max(function.span.end);
    }
    named.extend(words(end, text.len()));
    while let Some(index) = (0..functions.len()).find(|&index| {
        traced[index].is_none() && functions[index].name.as_deref().is_none_or(|name| named.contains(name))
    }) {
        traced[index] = Some(true);
        named.extend(words(functions[index].span.start, functions[index].span.end));
    }
    traced.into_iter().map(|it| it == Some(true)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::edits::functions;
    use crate::language::traits_of;

    #[test]
    fn a_function_that_cannot_be_traced_counts_as_called_if_called_code_names_it() {
        let text = "const fn inner() -> u8 { 1 }\nconst fn outer() -> u8 { inner() }\nconst fn spare() -> u8 { 2 }\n\
                    fn idle() { spare(); }\nfn main() { outer(); }\n";
        let functions = functions(traits_of("rust").edits.unwrap(), text).unwrap();
        assert_eq!(Vec::from_iter(functions.iter().map(|it| it.probes.len())), [0, 0, 0, 1, 1]);
        let traced = vec![None, None, None, Some(false), Some(true)];
        assert_eq!(with_named(text, &functions, traced), [true, true, false, false, true]);
    }
}
