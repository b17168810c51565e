//! Whether a series of Newton steps is still getting anywhere.

use super::gap::Gap;

/// A gap is better if it is under this share of the best so far.
const BETTER: f64 = 0.9;

/// The steps without a better gap after which a solve has stalled: when they do not lower the
/// objective either, and when they do.
const IDLE_STEPS: usize = 6;
const SLOW_STEPS: usize = 200;

/// This many such steps make one setback. Tightening a smoothed loss raises the gap for a few
/// steps, so there it takes more.
const STEPS_A_SETBACK: usize = 2;
const SMOOTHED_STEPS_A_SETBACK: usize = 6;

/// Under a loss with kinks, rounding can hide from the gap that it is time to tighten. So it is
/// polished after this many such steps.
const POLISH_EVERY: usize = 15;

/// Far from the optimum the gap hardly moves. So up to this many steps are no setbacks, if they
/// lower the objective by this share of the gap.
const EXCUSED_STEPS: usize = 12;
const CLEAR_GAIN: f64 = 3e-4;

pub(super) struct Pace {
    best: f64,
    objective: f64,
    /// The steps since the best gap: all, the last ones that did not lower the objective, and
    /// those that lowered it clearly.
    slow: usize,
    idle: usize,
    excused: usize,
}

impl Default for Pace {
    fn default() -> Self {
        Self { best: f64::INFINITY, objective: f64::INFINITY, slow: 0, idle: 0, excused: 0 }
    }
}

impl Pace {
    /// Notes the gap before a step.
    pub fn note(&mut self, gap: &Gap) {
        if gap.relative < BETTER * self.best {
            *self = Self { best: gap.relative, ..Self::default() };
        } else if self.objective - gap.objective >= CLEAR_GAIN * gap.bound {
            self.excused = EXCUSED_STEPS.min(self.excused + 1);
        }
        self.objective = gap.objective;
    }

    /// Notes a step, in which the objective `fell` or did not.
    pub fn count(&mut self, fell: bool) {
        self.idle = if fell { 0 } else { self.idle + 1 };
        self.slow += 1;
    }

    pub fn is_stuck(&self) -> bool {
        self.idle >= IDLE_STEPS || self.slow >= SLOW_STEPS
    }

    pub fn wants_polish(&self) -> bool {
        self.slow > 0 && self.slow.is_multiple_of(POLISH_EVERY)
    }

    pub fn setbacks(&self, is_smoothed: bool) -> usize {
        let steps = if is_smoothed { SMOOTHED_STEPS_A_SETBACK } else { STEPS_A_SETBACK };
        self.idle.max(self.slow.saturating_sub(self.excused) / steps)
    }
}
