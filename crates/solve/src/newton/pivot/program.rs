//! The problem on a working set, as a sum of kinks and a ridge term.

use momfit_norm::Vectors;

use super::matrix::Matrix;
use crate::linalg::dot;
use crate::newton::hessian::moments;
use crate::newton::scope::Scope;
use crate::newton::state::State;

/// A residual under this share of the numbers that it is the difference of is at its kink.
const AT_KINK: f64 = 1e-13;

/// The intercept has no ridge term. Beside one, it is made this many times as easy to move as a
/// slope, so that the steepest way is all but Newton's.
const LOOSE_INTERCEPT: f64 = 1e3;

/// Minimize over the move `x`
///
/// ```text
/// sum_i max(below_i r_i, above_i r_i) + <pull, x> + sum_j curvatures_j x_j^2 / 2
/// ```
///
/// where `r_i = residuals_i + <rows_i, x>`. The terms of the norm come first, and then the rows of
/// the data that have a weight. Columns are centred and scaled, and rows have length 1.
pub(super) struct Program {
    /// The number of coordinates: the slopes, and then any intercept.
    pub size: usize,
    pub rows: Matrix,
    pub residuals: Vec<f64>,
    pub below: Vec<f64>,
    pub above: Vec<f64>,
    pub pull: Vec<f64>,
    pub curvatures: Vec<f64>,
    /// The place that each row had before any [`swap`](Self::swap). The fields below go by that.
    pub origins: Vec<usize>,
    /// The number of terms.
    pub terms: usize,
    /// The rows that are at their kinks.
    pub at_kinks: Vec<usize>,
    /// The row of the data behind each of those after the terms.
    pub present: Vec<usize>,
    /// What each row was divided by.
    pub lengths: Vec<f64>,
    /// What a coordinate is in the units of its coefficient.
    pub scales: Vec<f64>,
    pub means: Vec<f64>,
    pub spreads: Vec<f64>,
}

impl Program {
    /// `terms` are those of the norm, and `t` is the point, on `scope`.
    pub fn new(state: &State<'_>, scope: &Scope<'_>, terms: &Vectors, t: &[f64]) -> Self {
        let (problem, risk, m) = (state.problem, &state.risk, t.len());
        let present: Vec<usize> =
            (0..risk.weights.len()).filter(|&i| risk.weights[i] > 0.0).collect();
        let (means, spreads): (Vec<f64>, Vec<f64>) =
            moments(&scope.columns, &risk.weights, problem.intercept).unzip();
        let scales = scales(&spreads, problem.ridge > 0.0, problem.intercept);
        let (size, count) = (scales.len(), terms.len() + present.len());
        let rows = Matrix::zeros(count, size);
        let (mut pull, mut curvatures) = (vec![0.0; rows.width()], vec![0.0; rows.width()]);
        for j in 0..m {
            pull[j] = problem.ridge * t[j] * scales[j];
            curvatures[j] = problem.ridge * scales[j] * scales[j];
        }
        let room = || Vec::with_capacity(count);
        let mut program = Self {
            size,
            rows,
            residuals: room(),
            below: room(),
            above: room(),
            pull,
            curvatures,
            origins: (0..count).collect(),
            terms: terms.len(),
            at_kinks: Vec::new(),
            present,
            lengths: room(),
            scales,
            means,
            spreads,
        };
        for (k, ((at, values), value)) in terms.iter().zip(terms.dots(t)).enumerate() {
            let row = program.rows.row_mut(k);
            at.iter().zip(values).for_each(|(&j, value)| row[j] += value * program.scales[j]);
            program.close_row(value, value == 0.0, [-problem.lambda, problem.lambda]);
        }
        program.add_data(state, scope);
        program
    }

    fn add_data(&mut self, state: &State<'_>, scope: &Scope<'_>) {
        let (risk, first, m) = (&state.risk, self.residuals.len(), self.spreads.len());
        let mut scratch = Vec::new();
        for (j, column) in scope.columns.iter().enumerate().filter(|&(j, _)| self.spreads[j] > 0.0)
        {
            let column = column.as_dense().unwrap_or_else(|| {
                scratch = vec![0.0; risk.weights.len()];
                column.entries().for_each(|(i, x)| scratch[i] = x);
                &scratch
            });
            let (mean, scale) = (self.means[j], self.scales[j]);
            for (k, &i) in (first..).zip(&self.present) {
                self.rows.row_mut(k)[j] = (column[i] - mean) * scale;
            }
        }
        let [below, above] = [f64::next_down, f64::next_up].map(|beside| {
            let points: Vec<f64> = risk.targets.iter().map(|&y| beside(y)).collect();
            let mut slopes = vec![0.0; points.len()];
            risk.loss.derivatives(&points, &risk.targets, &mut slopes);
            slopes
        });
        for k in 0..self.present.len() {
            let i = self.present[k];
            self.rows.row_mut(first + k)[m..self.size].copy_from_slice(&self.scales[m..]);
            let (y, weight) = (risk.targets[i], risk.weights[i]);
            let residual = state.rows.predictions[i] - y;
            let is_at_kink = residual.abs() <= AT_KINK * (y.abs() + risk.typical_loss);
            self.close_row(residual, is_at_kink, [weight * below[i], weight * above[i]]);
        }
    }

    /// Takes in the next row, whose entries are written.
    fn close_row(&mut self, residual: f64, is_at_kink: bool, [below, above]: [f64; 2]) {
        let row = self.rows.row_mut(self.residuals.len());
        let length = Some(dot(row, row).sqrt()).filter(|&length| length > 0.0).unwrap_or(1.0);
        let factor = length.recip();
        row.iter_mut().for_each(|x| *x *= factor);
        self.at_kinks.extend(is_at_kink.then_some(self.residuals.len()));
        self.residuals.push(residual * factor);
        self.below.push(below * length);
        self.above.push(above * length);
        self.lengths.push(length);
    }

    pub fn swap(&mut self, i: usize, j: usize) {
        self.rows.swap(i, j);
        self.origins.swap(i, j);
        for values in [&mut self.residuals, &mut self.below, &mut self.above] {
            values.swap(i, j);
        }
    }

    /// The slope of a row on a `side` of its kink, and 0 at it.
    #[inline]
    pub fn slope(&self, row: usize, side: f64) -> f64 {
        side.max(0.0) * self.above[row] - side.min(0.0) * self.below[row]
    }
}

/// Each column gets a spread of 1. Under a ridge term they share a scale, which keeps it round.
fn scales(spreads: &[f64], has_ridge: bool, intercept: bool) -> Vec<f64> {
    let mean = spreads.iter().sum::<f64>() / spreads.len() as f64;
    let scale = |&spread: &f64| match if has_ridge || spread == 0.0 { mean } else { spread } {
        0.0 => 1.0,
        spread => spread.sqrt().recip(),
    };
    let last = intercept.then_some(if has_ridge { LOOSE_INTERCEPT } else { 1.0 });
    spreads.iter().map(scale).chain(last).collect()
}
