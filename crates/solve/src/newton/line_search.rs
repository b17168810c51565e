//! The length of a step.

use super::scope::Scope;
use super::state::State;
use crate::design::add_columns;
use crate::linalg::{add_scaled, dot, fold, mask, update};

/// The share of the size of its terms by which rounding may move the objective. No step can be
/// seen to gain less.
pub(super) const NOISE: f64 = 64.0 * f64::EPSILON;

/// A shortened step ends where the slope is within this share of the first.
const FLAT: f64 = 0.1;

/// A full step may end on a rise of up to this share of the first slope.
const OVERSHOOT: f64 = 0.5;

/// A full step that ends on this share of the first slope was held back by the damping.
const UNDERSHOOT: f64 = 0.05;

/// The factors on the damping after such a step, and after one that was cut to under `CUT_SHORT`.
const EASE_DAMPING: f64 = 0.05;
const RAISE_DAMPING: f64 = 2.0;
const CUT_SHORT: f64 = 0.1;

/// A step under this share of the point is added to the predictions, which keeps its digits.
/// After a longer one they are computed afresh, so that rounding does not pile up.
const SHORT: f64 = 1e-3;

/// Enough trials to shorten a step by any factor that a float can hold.
const MAX_TRIALS: usize = 60;

impl State<'_> {
    /// Moves the coefficients of `scope` from `from` towards `to`, and the intercept with them.
    /// Returns whether the objective fell by more than its rounding.
    ///
    /// The search is on the slope, which one wild target cannot drown as it can the value.
    pub fn search(&mut self, scope: &Scope<'_>, from: &[f64], to: &[f64]) -> bool {
        let (change, intercept) = self.aim(scope, from, to);
        let (weights, rows) = (&self.risk.weights, &self.rows);
        let (penalty, next_penalty) =
            (self.penalty(scope.norm(), from), self.penalty(scope.norm(), to));
        // The penalty is convex, so its chord lies above it.
        let slope_at = |slopes: &[f64]| {
            fold([weights, slopes, &change], |[w, s, d]| w * s * d) + next_penalty - penalty
        };
        let first = slope_at(&rows.slopes);
        let size = fold([weights, &rows.slopes, &rows.predictions], |[w, s, u]| (w * s * u).abs())
            + penalty;
        let noise = NOISE * size;
        let value_noise = noise + NOISE * dot(weights, &rows.values);

        let (mut low, mut high, mut length) = ((0.0, first), (1.0, f64::INFINITY), 1.0);
        for trial in 0..MAX_TRIALS {
            self.risk.evaluate(&mut self.trial);
            let slope = slope_at(&self.trial.slopes);
            let rise =
                fold([weights, &self.trial.values, &rows.values], |[w, new, old]| w * (new - old));
            let fell = rise + length * (next_penalty - penalty) <= value_noise;
            let level = if trial == 0 {
                slope <= noise - OVERSHOOT * first
            } else {
                slope.abs() <= noise - FLAT * first
            };
            if fell && (level || first >= -noise) {
                let damping = if length < CUT_SHORT {
                    RAISE_DAMPING
                } else if slope < UNDERSHOOT * first - noise {
                    EASE_DAMPING
                } else {
                    1.0
                };
                self.tangent.damp(damping);
                break;
            }
            *(if slope < 0.0 && fell { &mut low } else { &mut high }) = (length, slope);
            length = if trial + 2 < MAX_TRIALS && first < -noise {
                between(low, high, trial)
            } else {
                low.0
            };
            let trials = self.trial.predictions.iter_mut().zip(&rows.predictions).zip(&change);
            trials.for_each(|((trial, u), d)| {
                *trial = if length > 0.0 { u + length * d } else { *u }
            });
        }

        if length > 0.0 {
            let shift = intercept - self.point.intercept;
            self.receding = self.recession(scope, (from, to), shift, &change);
            self.point.intercept += length * shift;
        }
        for ((&j, &from), &to) in scope.ids.iter().zip(from).zip(to) {
            let shortened = if length > 0.0 { from + length * (to - from) } else { from };
            self.point.slopes[j] = if length == 1.0 { to } else { shortened };
        }
        std::mem::swap(&mut self.rows, &mut self.trial);
        length * first < -noise
    }

    /// Puts the predictions of the full step in the trial rows. Returns their change, and the
    /// intercept that is best in the model.
    fn aim(&mut self, scope: &Scope<'_>, from: &[f64], to: &[f64]) -> (Vec<f64>, f64) {
        let (next, now, weights) =
            (&mut self.trial.predictions, &self.rows.predictions, &self.risk.weights);
        let step: Vec<f64> = to.iter().zip(from).map(|(to, from)| to - from).collect();
        let mut change = vec![0.0; now.len()];
        if dot(&step, &step) > SHORT * SHORT * dot(to, to) {
            change.fill(self.point.intercept);
            add_columns(&mut change, to, &scope.columns);
            add_scaled(&mut change, -1.0, now);
        } else {
            add_columns(&mut change, &step, &scope.columns);
        }
        mask(&mut change, weights, 0.0);
        let mut shift = 0.0;
        if self.problem.intercept && self.tangent.total > 0.0 {
            shift =
                -self.tangent.mean(&change) - dot(weights, &self.rows.slopes) / self.tangent.total;
        }
        update(&mut change, [], move |d, []| d + shift);
        update(next, [now, &change], |_, [u, d]| u + d);
        (change, self.point.intercept + shift)
    }
}

/// The next length to try between two `(length, slope)`: where the secant crosses 0, and every
/// other time the middle, since the slope can be nearly a step.
fn between(low: (f64, f64), high: (f64, f64), trial: usize) -> f64 {
    let secant = low.1 / (low.1 - high.1);
    if trial.is_multiple_of(2) && secant > 1e-3 && secant < 1.0 {
        low.0 + secant * (high.0 - low.0)
    } else if low.0 == 0.0 {
        high.0 * 0.5_f64.powi(trial as i32 + 1)
    } else {
        (low.0 * high.0).sqrt()
    }
}
