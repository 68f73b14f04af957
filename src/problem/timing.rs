//! How a package that states no time limit derives one from its own solutions.

use std::time::Duration;

use super::case::Case;
use crate::files::Glob;
use crate::language::Source;

#[derive(Debug, Clone, Default)]
pub struct Timing {
    /// The limit is at least this many times the slowest run of `solutions`.
    pub above_accepted: f64,
    /// The limit is a multiple of this.
    pub resolution: Duration,
    pub solutions: Vec<TimingSolution>,
    /// The package's own, which set the limit even where other cases are judged.
    pub cases: Vec<Case>,
}

/// A solution that must finish in time.
#[derive(Debug, Clone)]
pub struct TimingSolution {
    pub source: Source,
    /// `None` for all.
    pub cases: Option<Glob>,
}

impl Timing {
    pub fn new(above_accepted: f64) -> Self {
        Self { above_accepted, resolution: Duration::from_secs(1), ..Self::default() }
    }

    pub fn limit(&self, slowest: Duration) -> Duration {
        let steps = slowest.mul_f64(self.above_accepted).as_micros().div_ceil(self.resolution.as_micros());
        self.resolution.mul_f64(steps.max(1) as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_is_the_next_multiple_above_the_margin() {
        let timing = Timing { resolution: Duration::from_millis(500), ..Timing::new(2.0) };
        let limits = [0, 250, 251, 1400].map(|ms| timing.limit(Duration::from_millis(ms)).as_millis());
        assert_eq!(limits, [500, 500, 1000, 3000]);
    }
}
