//! The state of a walk, and the steps that every part of a spec is made of.

use super::sets::Sets;
use std::borrow::Cow;

use super::reader::InputReader;
use super::source::{ChoiceSource, Draw, DrawForm, Pass, StopCause, WalkStop, Walked};
use crate::shrink::{Choice, ChoiceKind, Repetition, Site, Size, weight};
use crate::spec::checked::{Length, LengthRule, Range, Span};
use crate::spec::expr::{Expr, IndexedLists};
use crate::spec::magnitudes::Magnitudes;
use crate::spec::model::{MOST_INPUT, MOST_STEPS, Spec};
use crate::units;

/// Choices and marks may outnumber the bytes written by so many, and so many times over. Without this, a loop
/// that writes nothing would fill memory on an input of one line.
const MOST_SILENT_ENTRIES: usize = 4_000_000;
const MOST_ENTRIES_PER_BYTE: usize = 16;

/// The most choices and marks that are kept for shrinking, which fill half a gigabyte.
const MOST_KEPT_ENTRIES: usize = 16_000_000;

pub struct Walk<'a, S> {
    pub(super) spec: &'a Spec,
    pub source: S,
    pub text: Vec<u8>,
    /// The latest value at each site.
    pub values: Vec<i128>,
    /// Kept only if set to `Some`.
    pub choices: Option<Vec<Choice>>,
    /// Where in the text the tests of the outermost `cases` blocks are.
    pub tests: Vec<Span>,
    pub size: Size,
    pub magnitudes: Magnitudes,
    /// Gives a spec that packs exactly one test.
    pub single: bool,
    /// Passes made so far, undone ones included.
    pub steps: usize,
    pub most_steps: usize,
    /// Choices and marks so far, whether or not they are kept.
    entries: usize,
    /// Passes of loops that only check, undone ones included.
    pub checks: usize,
    /// The steps of earlier walks that were dropped.
    pub waste: usize,
    pub(super) pass: Pass,
    /// For each sum, the `repeats` of the pass that it started in.
    pub(super) sum_starts: Vec<usize>,
    pub(super) in_cases: bool,
    /// Each item is an argument, and so a line.
    pub(super) in_args: bool,
    /// What a reader takes for the next length that the input does not show.
    pub(super) assumed_length: Option<usize>,
    /// The element that the outermost run to have failed was at.
    pub(super) failed_element: Option<usize>,
    pub(super) sets: Sets,
    pub(super) lists: IndexedLists,
}

/// What it takes to undo a pass.
pub struct Checkpoint {
    text: usize,
    entries: usize,
    tests: usize,
    size: Size,
    pass: Pass,
    in_cases: bool,
    sums: Vec<i128>,
    set_changes: usize,
}

impl<'a, S: ChoiceSource> Walk<'a, S> {
    pub fn new(spec: &'a Spec, source: S) -> Self {
        Self {
            spec,
            source,
            text: Vec::new(),
            values: vec![0; spec.sites.len()],
            choices: None,
            tests: Vec::new(),
            size: Size::default(),
            magnitudes: Magnitudes::default(),
            single: false,
            steps: 0,
            most_steps: MOST_STEPS,
            entries: 0,
            checks: 0,
            waste: 0,
            pass: Pass::of(0, 1),
            sum_starts: vec![1; spec.sites.len()],
            in_cases: false,
            in_args: false,
            assumed_length: None,
            failed_element: None,
            sets: Sets::default(),
            lists: IndexedLists::new(),
        }
    }

    /// Makes one input, in place of the last.
    pub fn run(&mut self) -> Walked {
        self.text.clear();
        self.tests.clear();
        (self.entries, self.checks) = (0, 0);
        self.sets = Sets::default();
        self.choices.iter_mut().for_each(Vec::clear);
        (self.size, self.magnitudes, self.steps, self.in_cases, self.in_args) = Default::default();
        self.pass = Pass::of(0, 1);
        self.block(&self.spec.body)?;
        if self.spec.ambiguous && !S::READS {
            check(self.spec, &self.text).map_err(|stop| {
                self.invalid(stop.site, "what is written here reads back as something else")
            })?;
        }
        Ok(())
    }

    /// The work that its text does not show, in steps. A change to a set takes as long as several.
    pub fn overhead(&self) -> usize {
        self.waste + self.checks / 8 + 4 * self.sets.changes()
    }

    pub(super) fn invalid(&self, site: Site, message: impl Into<Cow<'static, str>>) -> Box<WalkStop> {
        WalkStop::invalid(site, self.text.len(), message)
    }

    pub(super) fn too_large(&self, site: Site) -> Box<WalkStop> {
        let message = format!(
            "an input has at most {} numbers, letters and lines, in {}",
            units::number(MOST_STEPS),
            MOST_INPUT.exact()
        );
        WalkStop::new(StopCause::TooLarge, site, self.text.len(), message)
    }

    pub(super) fn evaluate(&self, expr: &Expr) -> Walked<i128> {
        let value = expr.evaluate(&self.values, &self.lists);
        value.map_err(|(why, site)| WalkStop::new(StopCause::Mistake, site, self.text.len(), why.message()))
    }

    pub(super) fn draw<'f>(&self, site: Site, low: i128, high: i128, form: DrawForm<'f>) -> Draw<'f> {
        Draw { site, low, high, taken: 0, form, at: self.text.len(), pass: self.pass, rest: self.rest(site) }
    }

    /// `draw`, with only the value that earlier passes had at `site`, if a `same` asks for that.
    pub(super) fn as_before<'f>(&self, site: Site, draw: Draw<'f>) -> Draw<'f> {
        let same = self.spec.sites[site as usize].same.filter(|_| !S::READS);
        match same.and_then(|same| self.sets.last(same, &[])) {
            Some(first) => Draw { low: draw.low.max(first), high: draw.high.min(first), ..draw },
            None => draw,
        }
    }

    pub(super) fn draw_from<'f>(&self, range: &Range, form: DrawForm<'f>) -> Walked<Draw<'f>> {
        let (low, high) = (self.evaluate(&range.low)?, self.evaluate(&range.high)?);
        let (low, high) = if S::READS { (low, high) } else { self.spec.narrowed(range.site, low, high) };
        Ok(self.as_before(range.site, self.draw(range.site, low, high, form)))
    }

    pub(super) fn choose(&mut self, draw: &Draw) -> Walked<i128> {
        self.choose_by_rule(draw, |_| None)
    }

    /// `objection` says what is wrong with a value, if anything is, and offers one to take its place.
    pub(super) fn choose_by_rule(
        &mut self,
        draw: &Draw,
        objection: impl FnOnce(i128) -> Option<(&'static str, Option<i128>)>,
    ) -> Walked<i128> {
        if draw.low > draw.high {
            return Err(self.invalid(draw.site, "this range is empty"));
        }
        let wanted = self.source.choose(draw)?;
        let wanted = if S::REPAIRS { self.for_count(draw, wanted).unwrap_or(wanted) } else { wanted };
        let value = match objection(wanted) {
            None => wanted,
            Some((_, Some(spare))) if S::REPAIRS => spare,
            Some((why, _)) => return Err(self.invalid(draw.site, why)),
        };
        self.record(draw, value);
        Ok(value)
    }

    pub(super) fn record(&mut self, draw: &Draw, value: i128) {
        self.values[draw.site as usize] = value;
        self.entries += 1;
        self.size.choices += 1;
        self.size.weight = self.size.weight.saturating_add(weight(value).try_into().unwrap_or(u64::MAX));
        if let Some(choices) = &mut self.choices {
            let info = &self.spec.sites[draw.site as usize];
            let (kind, settled) =
                (info.kind.unwrap_or(ChoiceKind::Value), value == 0.clamp(draw.low, draw.high));
            choices.push(Choice { value, kind, site: draw.site, count: info.count, settled });
        }
    }

    pub(super) fn mark(&mut self, kind: ChoiceKind, site: Site, count: Option<Site>) {
        self.entries += 1;
        if let Some(choices) = &mut self.choices {
            choices.push(Choice::mark(kind, site, count));
        }
    }

    /// Writes text that involves no choice.
    pub(super) fn write(&mut self, site: Site, text: &[u8]) -> Walked {
        self.source.expect(site, self.text.len(), text)?;
        self.text.extend_from_slice(text);
        Ok(())
    }

    /// Starts a token, with a space unless it is the first of its line.
    pub(super) fn start_token(&mut self, site: Site) -> Walked {
        self.size.tokens += 1;
        match self.text.last() {
            None | Some(b'\n') => Ok(()),
            _ => self.write(site, if self.in_args { b"\n" } else { b" " }),
        }
    }

    /// Makes the `len` elements of `length`, setting its index if it has one.
    pub(super) fn repeat(
        &mut self,
        run: Repetition,
        length: &Length,
        len: usize,
        mut element: impl FnMut(&mut Self, usize) -> Walked,
    ) -> Walked {
        let first = match &length.rule {
            LengthRule::Indexed(range) => Some((range.site, self.evaluate(&range.low)?)),
            _ => None,
        };
        let outer = self.open(run, length.site, self.spec.sites[length.site as usize].count, len);
        for index in 0..len {
            self.next(run, length.site, index)?;
            if let Some((site, first)) = first {
                self.values[site as usize] = first + index as i128;
            }
            element(self, index).inspect_err(|_| self.failed_element = Some(index))?;
        }
        self.close(length.site, outer);
        Ok(())
    }

    /// Starts a run whose length `count` sets. Returns what `close` needs.
    pub(super) fn open(&mut self, run: Repetition, site: Site, count: Option<Site>, len: usize) -> Pass {
        self.source.open();
        self.mark(ChoiceKind::Open(run), site, count);
        let repeats = self.pass.repeats.saturating_mul(len.max(1));
        let earlier = self.pass.position().saturating_mul(len);
        std::mem::replace(&mut self.pass, Pass { index: 0, len, repeats, earlier })
    }

    pub(super) fn next(&mut self, run: Repetition, site: Site, index: usize) -> Walked {
        self.pass.index = index;
        if !run.is_flat() {
            self.source.pass();
            self.mark(ChoiceKind::Pass, site, None);
        }
        self.step(site)
    }

    pub(super) fn step(&mut self, site: Site) -> Walked {
        self.steps += 1;
        if self.steps > self.most_steps || self.text.len() as u64 > MOST_INPUT.0 {
            return Err(self.too_large(site));
        }
        self.limit_silence(site, self.entries)?;
        if self.entries > MOST_KEPT_ENTRIES && self.choices.is_some() {
            let most = units::number(MOST_KEPT_ENTRIES);
            let message = format!("an input that is shrunk has at most {most} numbers, letters and repeats");
            return Err(WalkStop::new(StopCause::TooLarge, site, self.text.len(), message));
        }
        Ok(())
    }

    pub(super) fn limit_silence(&self, site: Site, work: usize) -> Walked {
        if work > MOST_SILENT_ENTRIES + MOST_ENTRIES_PER_BYTE * self.text.len() {
            let message = "this repeats too often while writing nothing";
            return Err(WalkStop::new(StopCause::Silent, site, self.text.len(), message));
        }
        Ok(())
    }

    pub(super) fn close(&mut self, site: Site, outer: Pass) {
        self.source.close();
        self.mark(ChoiceKind::Close, site, None);
        self.pass = outer;
    }

    /// One pass of a scope, with the sums that it starts and adds to.
    pub(super) fn scoped(&mut self, scope: usize, body: impl FnOnce(&mut Self) -> Walked) -> Walked {
        let scope_sums = &self.spec.scope_sums[scope];
        for &sum in &scope_sums.resets {
            (self.values[sum as usize], self.sum_starts[sum as usize]) = (0, self.pass.repeats);
        }
        body(self)?;
        for (sum, term) in &scope_sums.terms {
            let total = self.values[*sum as usize].checked_add(self.evaluate(term)?);
            self.values[*sum as usize] =
                total.ok_or_else(|| self.invalid(*sum, "this does not fit in 128 bits"))?;
        }
        Ok(())
    }

    /// Makes one pass, again and again while it is invalid and the source allows. Without this,
    /// one empty range among 100,000 queries would cost the whole input. A pass of a
    /// `distinct` run may need about as many tries as there are passes before it, hence `earlier_passes`.
    pub(super) fn attempt(
        &mut self,
        earlier_passes: usize,
        mut pass: impl FnMut(&mut Self) -> Walked,
    ) -> Walked {
        let checkpoint = self.checkpoint();
        let mut failures = 0;
        loop {
            match pass(self) {
                Err(stop) if stop.cause == StopCause::Invalid => {
                    failures += 1;
                    if failures > 30 + 20 * earlier_passes || !self.source.retry(failures) {
                        return Err(stop);
                    }
                    self.step(stop.site)?;
                    self.restore(&checkpoint);
                }
                result => {
                    if failures > 0 {
                        self.source.retry(0);
                    }
                    return result;
                }
            }
        }
    }

    pub(super) fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            text: self.text.len(),
            entries: self.entries,
            tests: self.tests.len(),
            size: self.size,
            pass: self.pass,
            in_cases: self.in_cases,
            set_changes: self.sets.changes(),
            sums: self.spec.sums.iter().map(|&sum| self.values[sum as usize]).collect(),
        }
    }

    pub(super) fn restore(&mut self, checkpoint: &Checkpoint) {
        self.text.truncate(checkpoint.text);
        self.entries = checkpoint.entries;
        self.choices.iter_mut().for_each(|choices| choices.truncate(checkpoint.entries));
        self.tests.truncate(checkpoint.tests);
        self.sets.undo(checkpoint.set_changes);
        (self.size, self.pass, self.in_cases) = (checkpoint.size, checkpoint.pass, checkpoint.in_cases);
        for (&sum, &value) in self.spec.sums.iter().zip(&checkpoint.sums) {
            self.values[sum as usize] = value;
        }
    }
}

/// Walks the whole of `input`, keeping its choices if asked to.
pub fn read<'a>(spec: &'a Spec, input: &'a [u8], keep_choices: bool) -> Walked<Walk<'a, InputReader<'a>>> {
    let mut walk = Walk::new(spec, InputReader { spec, input });
    walk.choices = keep_choices.then(Vec::new);
    walk.run()?;
    if walk.text.len() < input.len() {
        let last = spec.sites.len() as Site - 1;
        return Err(walk.source.mismatch(last, walk.text.len(), "the end of the input"));
    }
    Ok(walk)
}

pub fn check(spec: &Spec, input: &[u8]) -> Walked {
    read(spec, input, false).map(drop)
}
