//! Walks bracket sequences and polygons.

use super::source::{ChoiceSource, Draw, DrawForm, JointDraw, StopCause, WalkStop, Walked};
use super::state::Walk;
use crate::shrink::{Repetition, Site};
use crate::spec::checked::{Length, Polygon};
use crate::spec::polygon::{self, MOST_COORDINATE, MOST_SIMPLE};
use crate::units;

impl<S: ChoiceSource> Walk<'_, S> {
    /// In `alphabet` each opening bracket is followed by its closing one.
    pub(super) fn brackets(&mut self, length: &Length, site: Site, alphabet: &[char]) -> Walked {
        let len = self.measure(length, DrawForm::WordLength(alphabet))?;
        if len % 2 == 1 {
            return Err(self.invalid(length.site, "balanced brackets come in an even number"));
        }
        if len > 0 {
            self.start_token(site)?;
        }
        let (mut open, start) = (Vec::<i128>::new(), self.text.len());
        self.repeat(Repetition::Flat, length, len, |walk, index| {
            let (closing, must_close) = (open.last().map(|kind| kind + 1), open.len() == len - index);
            let allowed = usize::from(closing.is_some()) + if must_close { 0 } else { alphabet.len() / 2 };
            let letter =
                walk.letter(site, alphabet, alphabet.len() - allowed, |letter| match letter % 2 {
                    0 => must_close.then_some(("this bracket is never closed", closing)),
                    _ => (Some(letter) != closing)
                        .then_some(("this closes no bracket of its kind", closing.or(Some(letter - 1)))),
                })?;
            if letter % 2 == 0 {
                open.push(letter);
            } else {
                open.pop();
            }
            Ok(())
        })?;
        self.count_letters(length.site, start);
        Ok(())
    }

    pub(super) fn polygon(&mut self, Polygon { vertices, range, form }: &Polygon) -> Walked {
        let (site, start, len) = (range.site, self.text.len(), self.measure(vertices, DrawForm::ListLength)?);
        let Draw { low, high, .. } = self.draw_from(range, DrawForm::Tests)?;
        if low < -MOST_COORDINATE || high > MOST_COORDINATE {
            return Err(WalkStop::new(
                StopCause::Mistake,
                site,
                start,
                "a polygon's coordinates are at most 1e18",
            ));
        }
        if len < 3 || low >= high {
            return Err(self.invalid(site, "a polygon takes three vertices or more, and room for them"));
        }
        if len > MOST_SIMPLE && !form.convex {
            let message =
                format!("a polygon that is not `convex` has at most {} vertices", units::number(MOST_SIMPLE));
            return Err(WalkStop::new(StopCause::TooLarge, site, start, message));
        }
        self.source.draw_ahead(site, JointDraw::Polygon { low, high, len, form: *form });
        let mut points = Vec::new();
        self.repeat(Repetition::Passes, vertices, len, |walk, _| {
            let mut point = [0; 2];
            for coordinate in &mut point {
                walk.start_token(site)?;
                *coordinate = walk.choose(&walk.draw(site, low, high, DrawForm::Number { digits: 0 }))?;
                walk.put(site, *coordinate, 0);
            }
            points.push(point);
            walk.write(site, b"\n")
        })?;
        polygon::objection(&points, *form).map_or(Ok(()), |why| Err(WalkStop::invalid(site, start, why)))
    }
}
