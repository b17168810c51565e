//! The risk to second order in the predictions, and the dual point that this gives.

use super::risk::{Risk, Rows};
use crate::Column;
use crate::design::add_columns;
use crate::linalg::{add_scaled, dot, mask, simd, sum};

/// The first damping. From a cold start most rows are in the tails, and a bolder step overshoots.
const COLD_DAMPING: f64 = 1.0;
const WARM_DAMPING: f64 = 0.1;
const DAMPING_RANGE: (f64, f64) = (1e-12, 1.0);

/// How far the curvature of a row may drift before the Gram matrix is told.
const FIRST_SLACK: f64 = 0.18;

/// The same, as a factor, for a row whose curvature is only damping.
const DAMPED_SLACK: f64 = 30.0;

/// The weighted slope and curvature of each row.
///
/// A row with a slope but no curvature, as in the tails of the Huber loss, would let a step run
/// off. So each has at least `damping * slope^2 / (2 loss)`, which needs no scale: at damping 1 it
/// is the parabola whose lowest value is 0.
pub(super) struct Tangent {
    pub curvatures: Vec<f64>,
    /// Their sum.
    pub total: f64,
    /// The slopes after the best move of the unpenalized coefficients. They sum to 0 against those
    /// columns, as a dual point must, and their product with `X` is the gradient of what is left.
    pub slopes: Vec<f64>,
    /// Whether any curvature lags behind, which saves updating a Gram matrix.
    pub stale: bool,
    /// How many the last update changed.
    pub changed: usize,
    damping: f64,
    slack: f64,
}

impl Tangent {
    /// `held` is the curvatures of the last solve, or is empty.
    pub fn new(n: usize, held: Vec<f64>, warm: bool) -> Self {
        let curvatures = if held.len() == n { held } else { vec![0.0; n] };
        let (damping, slack) = (if warm { WARM_DAMPING } else { COLD_DAMPING }, FIRST_SLACK);
        Self {
            curvatures,
            total: 0.0,
            slopes: vec![0.0; n],
            stale: false,
            changed: 0,
            damping,
            slack,
        }
    }

    pub fn update(&mut self, risk: &Risk<'_>, rows: &Rows, intercept: bool) {
        risk.curvatures(rows, &mut self.slopes);
        let (near, far) = (1.0 + self.slack, DAMPED_SLACK);
        let damping = if risk.loss.is_quadratic() { 0.0 } else { 0.5 * self.damping };
        let n = self.slopes.len();
        let (held, out) = (&mut self.curvatures[..n], &mut self.slopes[..n]);
        let (weights, values, slopes) = (&risk.weights[..n], &rows.values[..n], &rows.slopes[..n]);
        (self.stale, self.changed) = simd(
            #[inline(always)]
            move || {
                let (below, far_below, mut stale, mut changed) = (1.0 / near, 1.0 / far, 0, 0);
                for i in 0..n {
                    let exact = weights[i] * out[i];
                    out[i] = weights[i] * slopes[i];
                    let least = if values[i] > 0.0 {
                        damping * out[i] * (slopes[i] / values[i])
                    } else {
                        0.0
                    };
                    let high_enough = (held[i] >= exact * below) & (held[i] >= least * far_below);
                    let keep = high_enough & ((held[i] <= exact * near) | (held[i] <= least * far));
                    stale += usize::from(keep & (held[i] != exact));
                    changed += usize::from(!keep);
                    held[i] = if keep {
                        held[i]
                    } else if exact > least {
                        exact
                    } else {
                        least
                    };
                }
                (stale > 0, changed)
            },
        );
        self.total = sum(&self.curvatures);
        if intercept {
            self.centre();
        }
    }

    /// Moves the slopes as the best change of the intercept does, so that they sum to 0.
    pub fn centre(&mut self) {
        if self.total > 0.0 {
            let shift = sum(&self.slopes) / self.total;
            add_scaled(&mut self.slopes, -shift, &self.curvatures);
        }
    }

    /// The curvature-weighted mean of `x`.
    pub fn mean(&self, x: &[f64]) -> f64 {
        if self.total > 0.0 { dot(&self.curvatures, x) / self.total } else { 0.0 }
    }

    /// How the predictions change when `columns` move by `step` and the intercept follows.
    pub fn image(&self, columns: &[Column<'_>], step: &[f64], intercept: bool) -> Vec<f64> {
        let mut change = vec![0.0; self.slopes.len()];
        add_columns(&mut change, step, columns);
        mask(&mut change, &self.curvatures, 0.0);
        let mean = if intercept { self.mean(&change) } else { 0.0 };
        change.iter_mut().for_each(|u| *u -= mean);
        change
    }

    /// Moves the slopes as the predictions change by `length` times an [`image`](Self::image).
    pub fn follow(&mut self, image: &[f64], length: f64) {
        for ((slope, h), u) in self.slopes.iter_mut().zip(&self.curvatures).zip(image) {
            *slope += length * h * u;
        }
    }

    /// Multiplies the damping, after a step that was too long or too short.
    pub fn damp(&mut self, factor: f64) {
        self.damping = (self.damping * factor).clamp(DAMPING_RANGE.0, DAMPING_RANGE.1);
    }

    /// Lets the curvatures lag less, after a step that gained little.
    pub fn sharpen(&mut self) {
        self.slack *= 0.5;
    }
}
