//! The input language: a few lines that give a generator, an enumerator, a validator and a shrinker.
//!
//! A `tree` comes from text by `parse`, or is built in code and printed. `check` makes a `Spec` of it.
//! `walk` interprets a spec against a source of choices, and the source decides the use:
//! `random`, `enumerate`, `walk::reader` or `replay`.

mod check;
mod checked;
mod decimal;
mod diagnose;
mod enumerate;
mod error;
mod expr;
mod fields;
mod magnitudes;
mod model;
mod narrowing;
mod pack;
mod pack_limits;
mod parse;
mod polygon;
mod random;
mod replay;
#[cfg(test)]
mod tests;
pub mod tree;
mod walk;

use std::borrow::Cow;
use std::path::Path;

pub use self::check::{has_option, letters_of, lowest, option_value};
use self::checked::Span;
pub use self::enumerate::MOST_TESTS;
use self::error::Parsed;
pub use self::expr::Precedence;
pub use self::fields::{FieldContent, SpecField};
pub use self::magnitudes::Magnitudes;
pub use self::model::{MOST_INPUT, Mentions, Spec};
pub use self::pack::Test;
pub use self::random::{Recipe, Scale};
use self::tree::Body;
use self::walk::Walk;
use crate::case_input::{CaseInput, InputPart};
use crate::diagnostic::{Diagnostic, Result};
use crate::rng::Rng;
use crate::shrink::{Choice, Example};
use crate::text;
use crate::units::Bytes;

const MOST_SPEC: Bytes = Bytes::kib(64);

impl Spec {
    /// `name` is the file as errors should show it.
    pub fn parse(name: &str, source: &str) -> Result<Self> {
        located(name, source, || check::check(name, source, &parse::parse(source)?))
    }

    /// The spec of a tree that was built in code. Its errors point into its printed text.
    pub fn build(name: &str, mut tree: Body) -> Result<Self> {
        let source = tree::print(&mut tree);
        located(name, &source, || check::check(name, &source, &tree))
    }

    pub fn load(name: &str, path: &Path) -> Result<Self> {
        Self::parse(name, &text::read(path, MOST_SPEC)?)
    }

    /// Its text as a tree.
    pub fn tree(&self) -> Option<Body> {
        parse::parse(self.text()).ok()
    }

    /// The name of the count that `Test::lead` holds.
    pub fn lead_name(&self) -> Option<&str> {
        self.sites[self.lead? as usize].name.as_deref()
    }

    /// An error at the line and column of `input`, which is the text of `file`, where it breaks the spec.
    pub fn validate(&self, file: &str, input: &[u8]) -> Result<()> {
        let input = &self.arranged(input);
        walk::check(self, input).map_err(|stop| self.invalid(file, input, &stop))
    }

    /// Validates `input`, and recovers its choices.
    pub fn read(&self, file: &str, input: &[u8]) -> Result<Example> {
        let input = &self.arranged(input);
        walk::read(self, input, true).map(sample).map_err(|stop| self.invalid(file, input, &stop))
    }

    /// `text` with its parts in the order of the spec. One that describes standard input alone sees only that.
    fn arranged<'t>(&self, text: &'t [u8]) -> Cow<'t, [u8]> {
        if !self.has_parts() && InputPart::at(text).is_none() {
            return text.into();
        }
        let input = CaseInput::default().with_text(text.into());
        let arranged =
            if self.has_parts() { input.text_in_order(&self.parts) } else { input.stdin.head(usize::MAX) };
        arranged.map_or(text.into(), Into::into)
    }

    /// Where the tests of `input` are, if it is valid.
    pub fn split(&self, input: &[u8]) -> Option<Vec<Span>> {
        walk::read(self, input, false).ok().map(|walk| walk.tests)
    }

    /// The valid input that is closest to `choices`, if one is near.
    pub fn replay(&self, choices: &[Choice]) -> Option<Example> {
        let mut walk = Walk::new(self, replay::Replay::new(choices));
        walk.choices = Some(Vec::with_capacity(choices.len()));
        walk.run().ok()?;
        Some(sample(walk))
    }

    /// The same for the choices of one test, unless they are those of a `whole` input. It gives up on one that is
    /// much larger than they are.
    pub fn replay_test(&self, choices: &[Choice], whole: bool) -> Option<Test> {
        let mut walk = Walk::new(self, replay::Replay::new(choices));
        (walk.single, walk.most_steps) = (!whole, 4 * choices.len() + 1000);
        walk.run().ok()?;
        Some(if whole { Test::whole(walk.text) } else { Test::of(self, &walk) })
    }

    /// The same for one test that may well be larger, since a count has been raised. `rng` fills in what is missing.
    pub fn replay_filled(&self, choices: &[Choice], rng: &mut Rng) -> Option<Test> {
        let mut walk = Walk::new(self, replay::Replay::filling(choices, Rng::new(rng.bits(), 0)));
        (walk.single, walk.most_steps) = (true, 4 * choices.len() + 5000);
        walk.run().ok()?;
        Some(Test::of(self, &walk))
    }

    /// A random valid input whose counts are at most `most`, for a shrinker to restart from.
    pub fn fresh(&self, rng: &mut Rng, most: usize) -> Option<Example> {
        let scale = Scale::up_to(most, rng);
        self.read("", &self.generate(rng, scale).ok()?).ok()
    }
}

/// The spec that `make` gives for `source`, unless that is too long.
fn located(name: &str, source: &str, make: impl FnOnce() -> Parsed<Spec>) -> Result<Spec> {
    if source.len() as u64 > MOST_SPEC.0 {
        return Err(Diagnostic::new(format!("{name} is over {}, the limit for a spec", MOST_SPEC.exact())));
    }
    make().map_err(|mistake| mistake.diagnostic.at(name, source, mistake.span, ""))
}

fn sample<S>(walk: Walk<S>) -> Example {
    Example { text: walk.text, choices: walk.choices.unwrap_or_default(), size: walk.size }
}

/// The value of `text`, if it is a whole number as a spec may write one.
pub fn constant(text: &str) -> Option<i128> {
    let tests = Spec::parse("", &format!("({text})..({text})")).ok()?.enumerate(1).ok()??;
    str::from_utf8(&tests.first()?.text).ok()?.trim_end().parse().ok()
}

/// `input` without surplus spaces, or blank lines at its end: what a spec would have written.
pub fn tidy(input: &[u8]) -> Vec<u8> {
    let mut tidy = Vec::with_capacity(input.len());
    for line in input.trim_ascii_end().split(|&byte| byte == b'\n') {
        let tokens = line.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty());
        for (index, token) in tokens.enumerate() {
            tidy.extend((index > 0).then_some(b' '));
            tidy.extend_from_slice(token);
        }
        tidy.push(b'\n');
    }
    tidy
}
