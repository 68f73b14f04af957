//! How many times something repeats: worked out, chosen, or found by reading.

use super::source::{ChoiceSource, Draw, DrawForm, StopCause, Walked};
use super::state::Walk;
use crate::shrink::Site;
use crate::spec::checked::{Length, LengthRule};
use crate::spec::model::MOST_STEPS;

impl<S: ChoiceSource> Walk<'_, S> {
    /// Works out, or chooses, how many times something repeats.
    pub(super) fn measure(&mut self, length: &Length, form: DrawForm) -> Walked<usize> {
        self.measure_from(0, length, form)
    }

    /// The same, and a length that is chosen is not below `least`.
    pub(super) fn measure_from(&mut self, least: usize, length: &Length, form: DrawForm) -> Walked<usize> {
        let len = match &length.rule {
            LengthRule::Fixed(len) => self.evaluate(len)?,
            LengthRule::Free(range) => {
                let draw = self.as_before(length.site, self.draw_from(range, form)?);
                let draw = Draw { low: draw.low.max(least as i128), rest: self.rest(length.site), ..draw };
                let len = match self.assumed_length.take().filter(|_| draw.low <= draw.high) {
                    Some(len) => {
                        let len = (len as i128).clamp(draw.low, draw.high);
                        self.record(&draw, len);
                        len
                    }
                    None => self.choose(&draw)?,
                };
                self.magnitudes.note(range.site, len);
                len
            }
            LengthRule::Indexed(range) => self
                .evaluate(&range.high)?
                .saturating_sub(self.evaluate(&range.low)?)
                .saturating_add(1)
                .max(0),
        };
        self.values[length.site as usize] = len;
        self.fitting(length.site, len)
    }

    /// Makes a `run` whose `length` may show nowhere in the input. A reader takes as many elements as fit.
    pub(super) fn greedily(&mut self, length: &Length, run: impl Fn(&mut Self) -> Walked) -> Walked {
        if !S::READS || !matches!(length.rule, LengthRule::Free(_)) {
            return run(self);
        }
        let checkpoint = self.checkpoint();
        (self.assumed_length, self.failed_element) = (Some(self.source.left(self.text.len())), None);
        match (run(self), self.failed_element) {
            (Err(stop), Some(fitting)) if stop.cause == StopCause::Invalid => {
                self.restore(&checkpoint);
                self.assumed_length = Some(fitting);
                run(self)
            }
            (result, _) => result,
        }
    }

    /// `len` as the length of a run, if there is room for it. A reader finds out by reading.
    pub(super) fn fitting(&self, site: Site, len: i128) -> Walked<usize> {
        if len < 0 {
            return Err(self.invalid(site, "this length is negative"));
        }
        let len = len.min(MOST_STEPS as i128 + 1) as usize;
        let fits = self.steps + len <= self.most_steps
            && self.source.has_room(self.pass.repeats.saturating_mul(len));
        if fits || S::READS { Ok(len) } else { Err(self.too_large(site)) }
    }
}
