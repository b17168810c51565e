//! Weighted, regularized empirical risk minimization.

use momfit_loss::{Loss, Target};
use momfit_norm::Norm;

use crate::linalg::{dot, sum, update};
use crate::{Coefficients, Design, SolveError};

/// Minimize over the slopes `t` and the intercept `b`
///
/// ```text
/// sum_i w_i loss(x_i . t + b, y_i) / sum_i w_i  +  lambda norm(t)  +  ridge / 2 |t|^2
/// ```
///
/// It only borrows, so a variant is one line: `Problem { lambda: 0.1, ..problem }`.
#[derive(Clone, Copy)]
pub struct Problem<'a> {
    /// The rows `x_i`.
    pub design: &'a dyn Design,
    /// The targets `y_i`.
    pub targets: &'a [f64],
    /// The weights `w_i`, or 1 each. A row of weight 0 has no effect, however large its entries.
    pub weights: Option<&'a [f64]>,
    /// The loss.
    pub loss: &'a dyn Loss,
    /// The norm.
    pub norm: &'a dyn Norm,
    /// The factor of the norm.
    pub lambda: f64,
    /// The factor of the ridge term.
    pub ridge: f64,
    /// Whether `b` is fitted. If not, it is 0.
    pub intercept: bool,
}

impl<'a> Problem<'a> {
    /// The problem with an intercept, equal weights and no ridge term.
    pub fn new(
        design: &'a dyn Design,
        targets: &'a [f64],
        loss: &'a dyn Loss,
        norm: &'a dyn Norm,
        lambda: f64,
    ) -> Self {
        Self { design, targets, weights: None, loss, norm, lambda, ridge: 0.0, intercept: true }
    }

    /// Checks all but the design's entries, which [`Design::check_finite`] reads.
    pub fn check(&self) -> Result<(), SolveError> {
        let n = self.design.nrows();
        SolveError::check_length("targets", n, self.targets.len())?;
        SolveError::check_non_negative("lambda", self.lambda)?;
        SolveError::check_non_negative("ridge", self.ridge)?;
        self.norm.check(self.design.ncols())?;
        if let Some(row) = self.loss.first_bad_target(self.targets) {
            let value = self.targets[row];
            let allowed = match self.loss.target() {
                Target::Label => "-1 or 1",
                Target::Real if value.is_finite() => "in the domain of the loss",
                Target::Real => "finite",
            };
            return Err(SolveError::Target { row, value, allowed });
        }
        if let Some(weights) = self.weights {
            SolveError::check_length("weights", n, weights.len())?;
            if let Some(row) = weights.iter().position(|w| !(0.0..f64::INFINITY).contains(w)) {
                return Err(SolveError::Weight { row, value: weights[row] });
            }
        }
        let any_row = self.weights.map_or(n > 0, |weights| weights.iter().any(|&w| w > 0.0));
        if any_row { Ok(()) } else { Err(SolveError::NoRows) }
    }

    /// The weights of a checked problem, scaled to sum to 1.
    pub fn shares(&self) -> Vec<f64> {
        let n = self.targets.len();
        let Some(weights) = self.weights else { return vec![1.0 / n as f64; n] };
        // Dividing by the largest first keeps the sum finite.
        let largest = weights.iter().map(|w| w.abs().to_bits()).max().map_or(0.0, f64::from_bits);
        let mut shares = weights.to_vec();
        update(&mut shares, [], move |w, []| w / largest);
        let factor = 1.0 / sum(&shares);
        shares.iter_mut().for_each(|w| *w *= factor);
        shares
    }

    /// The objective of a checked problem at `coefficients`.
    pub fn objective(&self, coefficients: &Coefficients) -> f64 {
        let mut losses = vec![0.0; self.targets.len()];
        self.loss.values(&coefficients.predict(self.design), self.targets, &mut losses);
        let rows = self.shares().into_iter().zip(losses).filter(|&(w, _)| w > 0.0);
        let t = &coefficients.slopes;
        let ridge = if self.ridge > 0.0 { 0.5 * self.ridge * dot(t, t) } else { 0.0 };
        rows.map(|(w, loss)| w * loss).sum::<f64>() + self.lambda * self.norm.value(t) + ridge
    }
}
