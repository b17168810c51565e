//! Newton steps on one working set.

use super::gap::Gap;
use super::pace::Pace;
use super::scope::Scope;
use super::state::State;
use crate::linalg::dot;
use crate::{Progress, SolveError, Status};

/// The share of the gap that is due to smoothing, at which the smoothing is tightened.
const TIGHTEN_AT: f64 = 0.25;

/// At a tolerance above this the working set is still growing, which is easier under a wide
/// smoothing, so the smoothing's part of the gap is not held against it.
const HOLD_ABOVE: f64 = 0.02;

/// A step aims at this share of the tolerance.
const AIM: f64 = 0.3;

/// An extrapolated start is taken as it is within this share of the tolerance.
const GUESS_SHARE: f64 = 0.01;

/// The usual gap of a guess that lacks columns, and the share of it that a step there should leave.
const GUESS_GAP: f64 = 0.03;

/// A step is likely to leave this share of the gap. One that leaves more than a good step does
/// suffers from stale curvatures.
const LIKELY_STEP: f64 = 0.15;
const GOOD_STEP: f64 = 0.3;

impl State<'_> {
    /// Steps until the gap on `scope` meets the `tolerance`, or cannot.
    ///
    /// If `hopeful`, it returns `None` after a step that is likely to have met it, without checking.
    pub fn descend(
        &mut self,
        scope: &mut Scope<'_>,
        tolerance: f64,
        hopeful: bool,
    ) -> Result<Option<(Gap, Status)>, SolveError> {
        let hold = tolerance >= HOLD_ABOVE;
        let (mut pace, mut last, mut best_polished) =
            (Pace::default(), f64::INFINITY, f64::INFINITY);
        let mut may_pivot = self.risk.loss.is_v_shaped();
        loop {
            let gap = self.gap(scope)?;
            let is_final = tolerance <= self.control.tolerance;
            // A guess that barely passes is far worse than what one step leaves.
            let is_guess = self.iterations == 0
                && self.memory.trail.on_path
                && self.control.max_iterations > 0;
            if gap.meets(if is_guess { GUESS_SHARE * tolerance } else { tolerance })
                || (!is_final
                    && gap.relative * (1.0 - if hold { gap.smoothing } else { 0.0 }) <= tolerance)
            {
                return Ok(Some((gap, Status::Converged)));
            }
            if may_pivot
                && self.iterations < self.control.max_iterations
                && self.pivots_pay(scope, &gap, hold, pace.setbacks(true))
            {
                may_pivot = false;
                if self.pivot(scope, &gap)? {
                    continue;
                }
            }
            pace.note(&gap);
            let is_stuck = pace.is_stuck();
            if is_stuck || (self.risk.is_smoothed() && pace.wants_polish()) {
                let (polished, status) = self.polish(scope, gap, tolerance)?;
                if status == Status::Converged {
                    return Ok(Some((polished, status)));
                }
                let narrow = polished.smoothing >= TIGHTEN_AT && self.risk.can_narrow();
                let gained = self.risk.is_smoothed() && polished.bound < 0.9 * best_polished;
                if narrow
                    || gained
                    || (is_stuck && !self.accepts(&polished, status) && self.risk.widen())
                {
                    // The smoothed problem is solved as well as floats allow, so go on to the next.
                    (best_polished, pace) = (polished.bound, Pace::default());
                    self.risk.tighten(&self.tangent.slopes, narrow, &mut self.rows);
                } else if is_stuck {
                    return Ok(Some((polished, status)));
                } else {
                    pace.count(true);
                }
                self.linearize()?;
                continue;
            }
            if self.iterations >= self.control.max_iterations {
                return Ok(Some((gap, Status::IterationLimit)));
            }
            self.count_step(gap.objective)?;

            let mut reduction = AIM * tolerance / gap.relative.max(tolerance);
            if gap.smoothing >= TIGHTEN_AT {
                self.risk.hold(&self.rows);
                self.risk.tighten(&self.tangent.slopes, true, &mut self.rows);
                self.linearize()?;
                scope.refresh(&self.tangent.slopes, self.version)?;
                // That has raised the gap again.
                reduction *= LIKELY_STEP;
            } else if gap.relative > GOOD_STEP * last && gap.relative < GOOD_STEP {
                self.tangent.sharpen();
                self.memory.hessians.thinning.give_up();
            }
            last = gap.relative;
            let setbacks = pace.setbacks(self.risk.is_smoothed());
            let stepped = self.step(scope, gap.relative, reduction, setbacks)?;
            if self.risk.release(&mut self.rows) {
                self.linearize()?;
            }
            if hopeful && (stepped.exact || gap.relative * LIKELY_STEP <= tolerance) {
                return Ok(None);
            }
            pace.count(stepped.fell);
        }
    }

    /// Steps on the extrapolated gradient of `scope`. Most of what a guess along a path lacks is the
    /// columns that enter, and that gradient shows them.
    pub fn admit(&mut self, scope: &Scope<'_>) -> Result<(), SolveError> {
        if self.iterations < self.control.max_iterations {
            let risk = dot(&self.risk.weights, &self.rows.values);
            self.count_step(risk + self.penalty(self.norm, &self.point.slopes))?;
            self.step(scope, GUESS_GAP, GUESS_GAP, 0)?;
        }
        Ok(())
    }

    /// Counts and reports a step that starts at this `objective`.
    pub fn count_step(&mut self, objective: f64) -> Result<(), SolveError> {
        self.iterations += 1;
        self.control.report(Progress::Step { iteration: self.iterations, objective })
    }
}
