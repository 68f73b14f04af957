//! The source that draws at random, at a given scale or by a recipe.

use super::distribution::{Distribution, ValuePattern};
use super::recipe::{Recipe, Repeated, SiteRecipe, Styled};
use super::reuse::Reuse;
use super::scale::{MOST_ROOM, Scale};
use super::{polygon, shape};
use crate::rng::Rng;
use crate::shrink::{ChoiceKind, Site};
use crate::spec::model::{MOST_STEPS, Spec};
use crate::spec::walk::{ChoiceSource, Draw, DrawForm, JointDraw, Pass, Rest, StopCause, WalkStop, Walked};

/// The most tests in a `cases` block that states no limit.
const MOST_OPEN_TESTS: usize = 100;

/// Among more words or rows than this, none is made from another: it takes long, and would hardly show.
const MOST_REUSED: usize = 1000;

/// After so many dropped draws, the limits on sums are met only by chance. It is more than a recipe is followed for.
const MOST_GUIDED: usize = 3000;

/// So many failures widen a range from one value to a billion.
const MOST_HEAD_START: usize = 60;

/// What a site is doing in the current input.
#[derive(Debug, Clone, Default)]
struct SiteState {
    distribution: Option<Distribution>,
    styled: Option<Box<Styled>>,
    /// Values drawn ahead, the next one last.
    planned: Vec<i128>,
    /// For a grid: how many plain letters it has, how many cells are to come, and which get a mark.
    marks: Option<(usize, usize, Vec<usize>)>,
}

pub struct RandomSource<'a> {
    spec: &'a Spec,
    rng: &'a mut Rng,
    scale: Scale,
    /// How many elements nested runs may make between them.
    room: usize,
    /// Whether a run that goes far past `room` is dropped.
    strict: bool,
    sites: Vec<SiteState>,
    /// The pattern of every site, if they are all to have the same.
    common: Option<ValuePattern>,
    /// Makes sites with the same range favour the same values.
    salt: Option<u64>,
    earlier: Vec<i128>,
    /// If runs of this input may be made from earlier ones.
    reuse: Option<Reuse>,
    /// Whether this input favours the numbers that the statement names.
    favours_named: bool,
    /// How often the current pass has failed. Its draws get wider each time.
    failures: usize,
    /// How much wider a pass that fails starts, since the last one had to.
    head_start: usize,
    /// Whether the passes take like shares of a limited sum, or the first may take nearly all.
    shares_evenly: bool,
    highest_count: usize,
    recipe: Option<&'a Recipe>,
    /// How many draws have been dropped, where a long one counts as many. A recipe gives way as that grows.
    dropped: usize,
}

impl<'a> RandomSource<'a> {
    pub fn new(spec: &'a Spec, rng: &'a mut Rng, scale: Scale, recipe: Option<&'a Recipe>) -> Self {
        Self {
            spec,
            rng,
            scale,
            room: (scale.count.saturating_mul(scale.count.min(24)) + 100).min(MOST_ROOM),
            strict: true,
            sites: vec![SiteState::default(); spec.sites.len()],
            common: None,
            salt: None,
            earlier: Vec::new(),
            reuse: None,
            favours_named: false,
            failures: 0,
            head_start: 0,
            shares_evenly: true,
            highest_count: 0,
            recipe,
            dropped: 0,
        }
    }

    pub fn most_steps(&self) -> usize {
        if self.strict { (self.room * 30).min(MOST_STEPS) } else { MOST_STEPS }
    }

    /// What the recipe says of `site`, unless following it has failed.
    fn style(&self, site: Site) -> Option<&'a SiteRecipe> {
        Some(&self.recipe.filter(|_| self.failures == 0 && self.dropped < 300)?.styles[site as usize])
    }

    pub fn start(&mut self) {
        self.sites.fill(SiteState::default());
        self.earlier.clear();
        self.reuse = (self.recipe.is_none() && self.rng.one_in(4)).then(Reuse::default);
        self.favours_named =
            self.recipe.is_none() && !self.spec.mentions.numbers.is_empty() && self.rng.one_in(5);
        self.salt = self.rng.one_in(2).then(|| self.rng.bits());
        (self.failures, self.head_start, self.highest_count) = (0, 0, 0);
        self.shares_evenly = self.salt.is_none_or(|salt| salt % 2 == 0);
        self.common = match self.rng.below(8) {
            0 | 1 => Some(ValuePattern::Uniform),
            2 | 3 => Some(ValuePattern::choose(self.rng, true)),
            // Large inputs are few, and are there for what overflows.
            roll @ 4..=6 if self.scale.magnitude == u128::MAX && (roll == 4 || self.scale.count > 100) => {
                Some(self.rng.pick(&[ValuePattern::Highest, ValuePattern::NearHighest]))
            }
            _ => None,
        };
    }

    /// Plans the run that `draw` starts or gives the length of, if that is to be made from another.
    fn plan_reuse(&mut self, draw: &Draw) {
        let (state, quoted) = (&mut self.sites[draw.site as usize], &self.spec.mentions.words);
        let is_free = state.planned.is_empty() && state.marks.is_none() && self.failures == 0;
        let are_few =
            draw.pass.repeats / draw.pass.len.max(1) <= MOST_REUSED && draw.pass.index < MOST_REUSED;
        let Some(reuse) = self.reuse.as_mut().filter(|_| is_free && are_few) else { return };
        let starts_run =
            draw.pass.index == 0 && self.spec.sites[draw.site as usize].kind != Some(ChoiceKind::Count);
        let planned = match draw.form {
            DrawForm::WordLength(alphabet) => {
                reuse.word_length(self.rng, alphabet, quoted).map(|len| vec![len])
            }
            DrawForm::Letter(alphabet) if starts_run => reuse.run(self.rng, draw, alphabet, quoted),
            DrawForm::Number { .. } if starts_run && draw.pass.len > 1 => reuse.run(self.rng, draw, &[], &[]),
            _ => None,
        };
        state.planned.extend(planned.into_iter().flatten().rev());
    }

    /// `draw` with a range that leaves the later passes their part of a limited sum. That takes their ranges to be
    /// like this one, so it is given up once many draws have been dropped.
    fn within_sum<'d>(&self, draw: &Draw<'d>) -> Walked<Draw<'d>> {
        let Some(Rest { amount, is_exact }) = draw.rest.filter(|_| self.dropped < MOST_GUIDED) else {
            return Ok(*draw);
        };
        let later = draw.pass.len.saturating_sub(draw.pass.index + 1) as i128;
        let leaving = |each: i128| amount.saturating_sub(each.saturating_mul(later));
        let (low, high) = (
            if is_exact { draw.low.max(leaving(draw.high)) } else { draw.low },
            draw.high.min(leaving(draw.low)),
        );
        if low > high {
            return Err(WalkStop::invalid(
                draw.site,
                draw.at,
                "the rule on the sum of these leaves no value",
            ));
        }
        let twice_even = (amount / (later + 1)).saturating_mul(2).saturating_sub(draw.low).saturating_add(1);
        let is_even = self.shares_evenly && self.failures == 0;
        Ok(Draw { low, high: if is_even { twice_even.clamp(low, high) } else { high }, ..*draw })
    }

    fn count(&mut self, draw: &Draw) -> i128 {
        let share = (self.room / draw.pass.repeats)
            .clamp(1, if matches!(draw.form, DrawForm::Tests) { MOST_OPEN_TESTS } else { MOST_ROOM });
        let cap = (self.scale.count.min(share) + self.failures / 4) as i128;
        // A range that starts high still gets to vary.
        let top = cap.max(draw.low.saturating_add(cap / 3)).min(draw.high);
        let style = self.style(draw.site).filter(|_| self.dropped < 100);
        let value = match self.rng.below(10) {
            _ if style.is_some() => style.map_or(top, |style| style.point.within(draw.low, top)),
            _ if self.scale.full && self.failures == 0 => top,
            0..3 => top,
            3 => draw.low + self.rng.any_order_up_to(top.abs_diff(draw.low)) as i128,
            4 | 5 => self.rng.between(draw.low.midpoint(top), top),
            // Where the least depends on another count, it is a shape of its own, such as a tree.
            6 | 7 if draw.low > 2 => draw.low,
            _ => self.rng.between(draw.low, top),
        };
        self.highest_count = self.highest_count.max(value.clamp(0, MOST_ROOM as i128) as usize);
        value
    }

    /// The part of a range that the magnitude allows, widened to hold at least `least` values.
    fn window(&self, site: Site, low: i128, high: i128, least: usize) -> (i128, i128) {
        let reach = match self.spec.sites[site as usize].kind {
            Some(ChoiceKind::Value) => self.scale.magnitude,
            // Inputs with small numbers also keep to two or three letters, so that words overlap.
            Some(ChoiceKind::Pick) if self.scale.magnitude <= 10 && high > 5 => {
                1 + u128::from(self.scale.magnitude > 5)
            }
            _ => return (low, high),
        };
        let reach = reach.max(least as u128).saturating_mul(1 << (self.failures / 2).min(100));
        let simplest = 0.clamp(low, high);
        (low.max(simplest.saturating_sub_unsigned(reach)), high.min(simplest.saturating_add_unsigned(reach)))
    }

    fn near_named(&mut self, site: Site) -> Option<i128> {
        let is_value = self.spec.sites[site as usize].kind == Some(ChoiceKind::Value);
        (self.favours_named && is_value && !self.rng.one_in(4)).then(|| {
            let value =
                self.rng.pick(&self.spec.mentions.numbers).saturating_add(self.rng.pick(&[-1, 0, 0, 1]));
            value * self.rng.pick(&[1, 1, -1])
        })
    }

    fn by_distribution(&mut self, site: Site, window: (i128, i128), pass: Pass) -> i128 {
        if self.failures > 0 {
            return self.rng.between(window.0, window.1);
        }
        if let Some(value) = self.near_named(site).filter(|value| (window.0..=window.1).contains(value)) {
            return value;
        }
        match self.style(site) {
            Some(style) if pass.repeats > 1 => {
                let styled =
                    self.sites[site as usize].styled.get_or_insert_with(|| Styled::new(style).into());
                return styled.draw(style, window, pass, &self.earlier);
            }
            Some(style) if self.dropped == 0 => return style.point.within(window.0, window.1),
            _ => {}
        }
        let distribution = self.sites[site as usize].distribution.get_or_insert_with(|| {
            let pattern = self.common.unwrap_or_else(|| ValuePattern::choose(self.rng, pass.repeats > 1));
            let salt = self.salt.unwrap_or_else(|| self.rng.bits());
            Distribution::new(self.rng, pattern, salt)
        });
        distribution.draw(self.rng, window, pass, &self.earlier)
    }

    fn list(&mut self, site: Site, (low, high): (i128, i128), len: usize, distinct: bool) -> Vec<i128> {
        let window = self.window(site, low, high, if distinct { len } else { 0 });
        let pass = |index| Pass::of(index, len);
        let mut values: Vec<i128> =
            (0..len).map(|index| self.by_distribution(site, window, pass(index))).collect();
        if distinct {
            shape::make_distinct(self.rng, &mut values, window.0, window.1);
            match self.style(site).map(|style| style.values) {
                Some(Repeated::Drawn(ValuePattern::Rising)) => values.sort_unstable(),
                Some(Repeated::Drawn(ValuePattern::Falling)) => {
                    values.sort_unstable_by(|one, other| other.cmp(one))
                }
                Some(_) => {}
                None => shape::arrange(self.rng, &mut values),
            }
        }
        values
    }

    /// Aims lower after a draw that was dropped at step `steps`, or tries something else after many.
    pub fn back_off(&mut self, attempt: usize, cause: StopCause, steps: usize) {
        self.dropped += if steps > 1000 { 100 } else { 1 };
        if cause == StopCause::Silent {
            // A rule over all pairs takes the square of a count.
            self.scale.count = self.scale.count.min(self.highest_count).isqrt() * 3;
        }
        let cause = if cause == StopCause::Silent { StopCause::TooLarge } else { cause };
        if attempt >= 300 {
            let count = 1 + self.rng.any_order_up_to(if attempt.is_multiple_of(16) { 2000 } else { 30 });
            self.scale = Scale::up_to(count as usize, self.rng);
            (self.room, self.strict) = (MOST_ROOM, false);
        } else if cause == StopCause::TooLarge || steps > 1000 || attempt % 3 == 2 {
            let kept = if steps > 1000 { 60 } else { 70 + self.rng.below(25) };
            self.strict &= self.scale.count > 1;
            self.scale.count = (self.scale.count.min(self.highest_count) * kept / 100).max(1);
            if steps > 1000 && cause == StopCause::Invalid {
                self.room = self.room.min(steps) * kept / 100;
            }
            if self.scale.count == 1 {
                self.scale = Scale::up_to(1 + self.rng.below(6), self.rng);
                self.strict &= cause != StopCause::TooLarge;
            }
        }
    }
}

impl ChoiceSource for RandomSource<'_> {
    const REPAIRS: bool = true;

    fn choose(&mut self, draw: &Draw) -> Walked<i128> {
        let draw = &self.within_sum(draw)?;
        self.plan_reuse(draw);
        let state = &mut self.sites[draw.site as usize];
        let mut high = draw.high;
        if let Some((plain, cells, marked)) = &mut state.marks {
            *cells = cells.saturating_sub(1);
            if let Some(mark) = marked.iter().position(|cell| cell == cells) {
                return Ok((*plain + mark) as i128);
            }
            high = *plain as i128 - 1;
        }
        let planned = state.planned.pop();
        if planned.is_some() && state.planned.is_empty() {
            state.planned = Vec::new();
        }
        let value = match planned {
            Some(planned) => planned.clamp(draw.low, high),
            None if draw.low == high => high,
            None if self.spec.sites[draw.site as usize].kind == Some(ChoiceKind::Count) => self.count(draw),
            // A space is one letter among many, and words would be few and long.
            None if matches!(draw.form, DrawForm::Letter([_, ' ', ..]))
                && self.salt.is_some()
                && self.rng.one_in(5) =>
            {
                1
            }
            // Operations of one kind only seldom print anything.
            None if matches!(draw.form, DrawForm::Branch) && self.recipe.is_none() && self.rng.one_in(2) => {
                self.rng.between(draw.low, high)
            }
            None => self.by_distribution(draw.site, self.window(draw.site, draw.low, high, 0), draw.pass),
        };
        if matches!(draw.form, DrawForm::Number { .. } | DrawForm::Letter(_)) && draw.pass.len > 1 {
            self.reuse.iter_mut().for_each(|reuse| reuse.note(draw, value));
        }
        if matches!(draw.form, DrawForm::Number { .. }) && self.earlier.len() < 32 {
            self.earlier.push(value);
        }
        Ok(value)
    }

    fn chance(&mut self, times: i128, of: i128) -> Option<bool> {
        (self.dropped < MOST_GUIDED).then(|| self.rng.between(1, of) <= times)
    }

    fn draw_ahead(&mut self, site: Site, draw_ahead: JointDraw) {
        let mut values = match draw_ahead {
            JointDraw::List { low, high, len, sorted, distinct } => {
                let mut values = self.list(site, (low, high), len, distinct);
                if sorted {
                    values.sort_unstable();
                }
                values
            }
            JointDraw::Reversed => return self.sites[site as usize].planned.reverse(),
            JointDraw::Covering { low, high, len, least } => {
                let mut values: Vec<i128> =
                    (low..=high).flat_map(|value| std::iter::repeat_n(value, least)).collect();
                values.extend(self.list(site, (low, high), len - values.len(), false));
                self.rng.shuffle(&mut values);
                shape::arrange(self.rng, &mut values);
                values
            }
            JointDraw::Marks { cells, plain, marks } => {
                let last = cells as i128 - 1;
                let corners = self.rng.one_in(4);
                let mut marked: Vec<i128> = (0..marks as i128)
                    .map(|mark| if corners { mark % 2 * last } else { self.rng.between(0, last) })
                    .collect();
                shape::make_distinct(self.rng, &mut marked, 0, last);
                self.sites[site as usize].marks =
                    Some((plain, cells, marked.iter().map(|&cell| cell as usize).collect()));
                return;
            }
            JointDraw::Polygon { low, high, len, form } => {
                let window = self.window(site, low, high, len);
                polygon::polygon(self.rng, len, window, form).concat()
            }
            JointDraw::Graph { vertices, edges, form } => {
                let edges = match self.style(site) {
                    Some(style) => {
                        shape::graph(&mut Rng::new(style.salt, 0), vertices, edges, form, Some(style.tree))
                    }
                    None => shape::graph(self.rng, vertices, edges, form, None),
                };
                edges
                    .into_iter()
                    .flat_map(<[usize; 2]>::from)
                    .map(|end| end as i128 + i128::from(form.from))
                    .collect()
            }
        };
        values.reverse();
        self.sites[site as usize].planned = values;
    }

    fn retry(&mut self, failures: usize) -> bool {
        if failures == 0 {
            self.head_start = self.failures.saturating_sub(2).min(MOST_HEAD_START);
        }
        self.failures = if failures == 0 { 0 } else { failures + self.head_start };
        true
    }

    fn has_room(&self, repeats: usize) -> bool {
        // Runs within runs may differ in length, but not by enough to make up for this.
        repeats <= if self.strict { self.room } else { MOST_STEPS * 1000 }
    }
}
