//! The exact minimum on a working set, where both the loss and the norm are sums of kinks.
//!
//! Near such a minimum a Newton step on the smoothed risk finds little more than one row to put at
//! its kink or to free from it. A pivot does the same in one pass over the set. Its result comes
//! back as a point and multipliers, which the gap judges like any other.

mod edges;
mod line;
mod matrix;
mod program;
mod sleep;
mod walk;

use momfit_norm::Vectors;

use super::gap::Gap;
use super::line_search::NOISE;
use super::scope::Scope;
use super::state::State;
use crate::SolveError;
use crate::design::add_columns;
use crate::linalg::{dot, fold};
use program::Program;
use walk::Walk;

/// The most entries of the dense copy of a working set: 8 MB.
const MOST_ENTRIES: usize = 1 << 20;

/// Pivots are always tried after this many setbacks.
const SETBACKS: usize = 3;

/// Until then they wait while more rows than both of these are at their kinks. A Newton step
/// settles tied rows together, and pivots do so one by one.
const FEW_KINKS: usize = 200;
const KINKS_A_COORDINATE: usize = 16;

/// With this few entries, pivots are faster from any start.
const FEW_ENTRIES: usize = 20_000;

/// Otherwise they take over at this gap, before which a Newton step does the work of many,
const NEAR: f64 = 0.3;
/// or once no more rows are at their kinks than a vertex has, up to this many rows a coordinate,
const ROWS_A_COORDINATE: usize = 40;
/// or this many while the working set is growing.
const GROWING_ROWS: usize = 3;

/// A walk is given up after this many steps a coordinate.
const STEPS_A_COORDINATE: usize = 30;

/// A term of the norm, or the slope of a constant column, under this share of the largest coordinate,
/// or of the move, is 0.
const ZERO: f64 = 1e-13;

impl State<'_> {
    /// Whether pivots are likely to finish sooner than Newton steps, which have had these
    /// `setbacks`. The working set may be `growing`.
    pub fn pivots_pay(&self, scope: &Scope<'_>, gap: &Gap, growing: bool, setbacks: usize) -> bool {
        let (n, size) = (self.risk.weights.len(), scope.ids.len() + 1);
        let entries = (n + size).saturating_mul(size);
        if entries > MOST_ENTRIES || setbacks >= SETBACKS {
            return entries <= MOST_ENTRIES;
        }
        let kinks = self.risk.count_kinks(&self.rows);
        if kinks > FEW_KINKS.max(KINKS_A_COORDINATE * size) {
            return false;
        }
        let is_near = gap.relative <= NEAR && !growing;
        let most_rows = size * if growing { GROWING_ROWS } else { ROWS_A_COORDINATE };
        // On all columns of wide data, most of the work would be to pin the terms that are 0.
        let is_wide = scope.is_all() && size > n;
        entries <= FEW_ENTRIES || (!is_wide && (is_near || (kinks <= size && n <= most_rows)))
    }

    /// Moves to the minimum on `scope`, as one step from this `gap`. Returns whether it could.
    pub fn pivot(&mut self, scope: &Scope<'_>, gap: &Gap) -> Result<bool, SolveError> {
        let can_move = self.problem.intercept || !scope.ids.is_empty();
        let Some(terms) = &scope.norm().terms(scope.ids.len()).filter(|_| can_move) else {
            return Ok(false);
        };
        self.count_step(gap.objective)?;
        let from = scope.gather(&self.point.slopes);
        let mut program = Program::new(self, scope, terms, &from);
        let mut walk = Walk::new(&mut program, self.control)?;
        if !walk.run(STEPS_A_COORDINATE * (from.len() + 1), self.control)? {
            return Ok(false);
        }
        let slopes = walk.finish();
        let (t, shift) = destination(&walk, terms, &from);

        let intercept = self.point.intercept + shift;
        self.trial.predictions.fill(intercept);
        add_columns(&mut self.trial.predictions, &t, &scope.columns);
        let (weights, losses) = (&self.risk.weights, self.risk.values_at(&self.trial.predictions));
        let objective = fold([weights, &losses], |[w, loss]| if w > 0.0 { w * loss } else { 0.0 })
            + self.penalty(scope.norm(), &t);
        let size = gap.objective + fold([weights, &self.rows.predictions], |[w, u]| w * u.abs());
        let is_sound =
            objective <= gap.objective + NOISE * size && dot(&slopes, &slopes).is_finite();
        if is_sound {
            let multipliers = self.multipliers(&walk, &slopes);
            scope.ids.iter().zip(t).for_each(|(&j, t)| self.point.slopes[j] = t);
            self.point.intercept = intercept;
            std::mem::swap(&mut self.rows, &mut self.trial);
            self.risk.tighten(&multipliers, false, &mut self.rows);
            self.linearize()?;
        }
        Ok(is_sound)
    }

    /// The weighted multipliers under which the trial rows have the `slopes` of `walk`.
    fn multipliers(&self, walk: &Walk<'_>, slopes: &[f64]) -> Vec<f64> {
        let (program, risk) = (&*walk.program, &self.risk);
        let mut multipliers = vec![0.0; risk.weights.len()];
        for (k, &origin) in program.origins.iter().enumerate().skip(program.terms) {
            let i = program.present[origin - program.terms];
            multipliers[i] = slopes[k] / program.lengths[origin];
            if walk.is_pinned(k) {
                // Rounding leaves the row beside its kink, which must not change its slope.
                let residual = self.trial.predictions[i] - risk.targets[i];
                multipliers[i] -= risk.weights[i] * residual / risk.width();
            }
        }
        multipliers
    }
}

/// The slopes at the end of `walk`, with exact zeros and ties, and the change of the intercept.
fn destination(walk: &Walk<'_>, terms: &Vectors, from: &[f64]) -> (Vec<f64>, f64) {
    let program = &*walk.program;
    let (m, scales) = (from.len(), &program.scales);
    let mut t: Vec<f64> = (0..m).map(|j| from[j] + scales[j] * walk.x[j]).collect();
    let size = (0..m).map(|j| (t[j] / scales[j]).abs().max(walk.x[j].abs())).fold(0.0, f64::max);
    for j in (0..m).filter(|&j| program.spreads[j] == 0.0) {
        t[j] = if t[j].abs() <= ZERO * size * scales[j] { 0.0 } else { t[j] };
    }
    let sums = terms.dots(&t);
    for (k, (at, values)) in terms.iter().enumerate() {
        let is_zero = walk.is_pinned(k) || sums[k].abs() <= ZERO * size * program.lengths[k];
        if let (true, [others @ .., last], [.., own]) = (is_zero, at, values) {
            // Adding 0 turns -0 into 0.
            t[*last] = others.iter().zip(values).map(|(&j, a)| -a / own * t[j]).sum::<f64>() + 0.0;
        }
    }
    let step: Vec<f64> = t.iter().zip(from).map(|(t, from)| t - from).collect();
    let shift = scales.get(m).map_or(0.0, |scale| scale * walk.x[m] - dot(&program.means, &step));
    (t, shift)
}
