//! Walks blocks and statements.

use std::collections::HashSet;

use super::source::{ChoiceSource, Draw, DrawForm, JointDraw, StopCause, WalkStop, Walked};
use super::state::Walk;
use crate::case_input::InputPart;
use crate::shrink::{Repetition, Site};
use crate::spec::checked::{Block, Cases, End, Grid, Instruction, Length, LengthRule};
use crate::spec::decimal::decimal;
use crate::spec::expr::{Expr, Undefined};

impl<S: ChoiceSource> Walk<'_, S> {
    pub(super) fn block(&mut self, block: &Block) -> Walked {
        self.scoped(block.scope, |walk| block.statements.iter().try_for_each(|each| walk.statement(each)))
    }

    fn statement(&mut self, statement: &Instruction) -> Walked {
        match statement {
            Instruction::Line(site, items) => self.finish_line(*site, items),
            Instruction::Repeat { length, distinct: false, is_separated: false, body }
                if body.only_checks() =>
            {
                self.check_each(length, body)
            }
            Instruction::Repeat { length, distinct, is_separated, body } => {
                self.greedily(length, |walk| walk.repeat_block(length, *distinct, *is_separated, body))
            }
            Instruction::Grid(grid) => self.grid(grid),
            Instruction::Either(site, branches) => self.either(*site, branches),
            Instruction::Cases(cases) => self.cases(cases),
            Instruction::Graph(graph) => self.graph(graph),
            Instruction::Polygon(polygon) => self.polygon(polygon),
            Instruction::Effect(site, effect) => self.effect(*site, effect),
            Instruction::Part(site, part, block) => {
                self.in_args = *part == InputPart::Args;
                self.write(*site, &part.heading())?;
                block.iter().try_for_each(|block| self.block(block))
            }
            Instruction::Require(site, condition) => self.require(*site, condition),
        }
    }

    fn repeat_block(&mut self, length: &Length, distinct: bool, is_separated: bool, body: &Block) -> Walked {
        let len = self.measure(length, DrawForm::ListLength)?;
        let mut seen = HashSet::new();
        let refuses_repeats = self.start_columns(body, len)? || distinct;
        self.repeat(Repetition::Passes, length, len, |walk, index| {
            if is_separated && index > 0 {
                walk.write(length.site, b"\n")?;
            }
            let start = walk.text.len();
            walk.attempt(if refuses_repeats { index } else { 0 }, |walk| {
                walk.block(body)?;
                if distinct && !seen.insert(walk.text[start..].to_vec()) {
                    return Err(WalkStop::invalid(length.site, start, "this repeats an earlier one"));
                }
                Ok(())
            })
        })
    }

    /// A loop of requirements. It chooses nothing, so it leaves no marks and takes none of an input's room.
    fn check_each(&mut self, length: &Length, body: &Block) -> Walked {
        let (index, first, last) = match &length.rule {
            LengthRule::Indexed(range) | LengthRule::Free(range) => {
                (Some(range.site), self.evaluate(&range.low)?, self.evaluate(&range.high)?)
            }
            LengthRule::Fixed(len) => match self.evaluate(len)? {
                ..0 => return Err(self.invalid(length.site, "this length is negative")),
                len => (None, 1, len),
            },
        };
        (first..=last).try_for_each(|value| {
            index.into_iter().for_each(|site| self.values[site as usize] = value);
            self.checks += 1;
            self.limit_silence(length.site, self.checks)?;
            self.block(body)
        })
    }

    fn require(&self, site: Site, condition: &Expr) -> Walked {
        let message = match condition.evaluate(&self.values, &self.lists) {
            // `a^b <= 1e18` should turn away the pairs that overflow, and not end the search.
            Err((Undefined::Overflow, _)) => "the requirement does not fit in 128 bits",
            Ok(0) => "the requirement does not hold",
            _ => return self.evaluate(condition).map(drop),
        };
        Err(WalkStop::invalid(site, self.last_line(), message))
    }

    /// Where the line that was written last starts.
    pub(super) fn last_line(&self) -> usize {
        memchr::memrchr(b'\n', &self.text[..self.text.len().saturating_sub(1)]).map_or(0, |at| at + 1)
    }

    fn grid(&mut self, grid: &Grid) -> Walked {
        let rows = self.measure(&grid.rows, DrawForm::ListLength)?;
        let columns = self.measure(&grid.columns, DrawForm::ListLength)?;
        let mut cells = self.fitting(grid.site, (rows * columns) as i128)?;
        let mut unplaced: Vec<i128> = (grid.plain as i128..grid.alphabet.len() as i128).collect();
        let marks = unplaced.len();
        if rows * columns < marks {
            return Err(self.invalid(grid.site, "the grid is too small for what must appear once"));
        }
        if marks > 0 {
            self.source.draw_ahead(grid.site, JointDraw::Marks { cells, plain: grid.plain, marks });
        }
        self.repeat(Repetition::Passes, &grid.rows, rows, |walk, _| {
            walk.size.tokens += u32::from(columns > 0);
            walk.repeat(Repetition::Flat, &grid.columns, columns, |walk, _| {
                let forced = cells == unplaced.len();
                cells = cells.saturating_sub(1);
                let taken = marks - unplaced.len() + if forced { grid.plain } else { 0 };
                let letter = walk.letter(grid.site, &grid.alphabet, taken, |letter| {
                    let spare = Some(if forced { unplaced[0] } else { 0 });
                    match letter < grid.plain as i128 {
                        true => forced.then_some(("a character that must appear once is missing", spare)),
                        false => {
                            (!unplaced.contains(&letter)).then_some(("this may appear only once", spare))
                        }
                    }
                })?;
                unplaced.retain(|&mark| mark != letter);
                Ok(())
            })?;
            walk.write(grid.site, b"\n")
        })
    }

    fn either(&mut self, site: Site, branches: &[Block]) -> Walked {
        let draw = self.draw(site, 0, branches.len() as i128 - 1, DrawForm::Branch);
        if !S::READS {
            let index = self.choose(&draw)?;
            return self.branch(site, &branches[index as usize]);
        }
        let checkpoint = self.checkpoint();
        let mut furthest = self.invalid(site, "this fits none of the alternatives");
        for (index, branch) in branches.iter().enumerate() {
            self.record(&draw, index as i128);
            match self.branch(site, branch) {
                Err(stop) if stop.cause == StopCause::Invalid => {
                    furthest = if stop.at > furthest.at { stop } else { furthest };
                    self.restore(&checkpoint);
                }
                result => return result,
            }
        }
        Err(furthest)
    }

    /// A branch is a run of one pass, so that changing it leaves the choices after it in step.
    fn branch(&mut self, site: Site, branch: &Block) -> Walked {
        let outer = self.open(Repetition::Passes, site, None, 1);
        self.next(Repetition::Passes, site, 0)?;
        self.pass = outer;
        self.block(branch)?;
        self.close(site, outer);
        Ok(())
    }

    fn cases(&mut self, cases: &Cases) -> Walked {
        let site = cases.count.site;
        let counted = cases.end == End::Counted;
        let draw = self.draw_from(
            &cases.count,
            if counted { DrawForm::Number { digits: 0 } } else { DrawForm::Tests },
        )?;
        let outermost = !std::mem::replace(&mut self.in_cases, true);
        let draw = match self.single && outermost && self.spec.packing.is_some() {
            true => Draw { low: 1, high: 1, ..draw },
            false => Draw { low: draw.low.max(0), ..draw },
        };
        let recorded_at = self.choices.as_ref().map_or(0, Vec::len);
        let count = self.choose(&draw)?;
        if counted {
            self.start_token(site)?;
            decimal(&mut self.text, count, 0);
            self.write(site, b"\n")?;
        }
        let most = self.fitting(site, count)?;
        let outer = self.open(Repetition::Passes, site, Some(site), most);
        let mut made = 0;
        while if S::READS && !counted { !self.source.ends(self.text.len(), &cases.end) } else { made < most }
        {
            self.next(Repetition::Passes, site, made)?;
            if cases.is_separated && made > 0 {
                self.write(site, b"\n")?;
            }
            let start = self.text.len();
            self.attempt(0, |walk| walk.test(cases))?;
            self.tests.extend(outermost.then_some(start..self.text.len()));
            made += 1;
        }
        self.close(site, outer);
        self.in_cases = !outermost;
        if made == 0 && !counted {
            return Err(self.invalid(site, "expected at least one test"));
        }
        if S::READS && !counted {
            // A reader says 1, and learns the true count only here.
            self.size.weight = self.size.weight.saturating_add(2 * (made as u64 - 1));
            if let Some(choice) = self.choices.as_mut().map(|choices| &mut choices[recorded_at]) {
                (choice.value, choice.settled) = (made as i128, made == 1);
            }
        }
        match &cases.end {
            End::Line(line) => self.write(site, format!("{line}\n").as_bytes()),
            End::Counted | End::Eof => Ok(()),
        }
    }

    fn test(&mut self, cases: &Cases) -> Walked {
        let start = self.text.len();
        self.block(&cases.body)?;
        if cases.end.is_at(&self.text[start..]) || cases.end != End::Counted && self.text.len() == start {
            return Err(self.invalid(cases.count.site, "this test looks like the end of the input"));
        }
        Ok(())
    }
}
