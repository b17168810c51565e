//! The sizes of lambda that a problem calls for.

use momfit_median::median_in_place;
use momfit_norm::L1;
use momfit_solve::{Coefficients, Problem, Solution};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::rows::{finite, shares};
use crate::tuning::on_basis;
use crate::{Error, Task};

/// Draws of random signs behind lambda0. The dual norm of a draw varies by about a tenth.
const SIGN_DRAWS: usize = 6;

/// On a small design a draw varies far more and costs next to nothing, so there are more of them:
/// enough to read this many entries, and at most [`MAX_SIGN_DRAWS`].
const SIGN_ENTRIES: usize = 1 << 14;

/// See [`SIGN_ENTRIES`].
const MAX_SIGN_DRAWS: usize = 128;

/// A start should admit under this many columns of noise a row. With more it nearly interpolates,
/// which is slow. So many columns in all are cheap in any case.
const NOISE_A_ROW: f64 = 0.5;
const CHEAP_COLUMNS: f64 = 200.0;

impl Task<'_> {
    /// This `share` of lambda0, or a larger one where it would admit too many columns of noise.
    /// Of `p` columns, about `p^(1 - share^2)` get in.
    pub(crate) fn selective(&self, share: f64) -> f64 {
        let allowed = (NOISE_A_ROW * self.rows() as f64).max(CHEAP_COLUMNS);
        let p = (self.design.ncols() as f64).max(allowed);
        share.max((1.0 - allowed.ln() / p.ln()).sqrt())
    }

    /// The best fit that the norm does not penalize: the intercept, and the norm's null space.
    pub fn null_fit(&self) -> Result<Solution, Error> {
        let p = self.design.ncols();
        let problem = Problem { norm: &L1::default(), ..self.problem(0.0) };
        on_basis(self, problem, &self.norm.null_space(p), &Coefficients::zeros(p))
    }

    /// The smallest lambda whose solution is the [`null_fit`](Self::null_fit), given as `null`.
    pub fn largest_lambda(&self, null: &Coefficients) -> f64 {
        self.pull(self.derivatives(&null.predict(self.design)))
    }

    /// The lambda that noise alone reaches, for any norm: the empirical Rademacher complexity of
    /// a loss with these `derivatives`.
    ///
    /// It is the median, over draws of random signs `e`, of `dual(X' (e w derivatives))`, with
    /// weights `w` that sum to 1. It is proportional to the size of the derivatives.
    pub fn lambda0(&self, derivatives: &[f64]) -> Result<f64, Error> {
        let draw = |stream: u64| {
            self.proceed()?;
            let mut rng = ChaCha8Rng::seed_from_u64(self.settings.seed);
            rng.set_stream(stream + 1);
            let rows = derivatives.iter().zip(self.weights);
            Ok(self
                .pull(rows.map(|(&d, &w)| if w > 0.0 && rng.random() { -d } else { d }).collect()))
        };
        let entries = self.rows() * self.design.ncols().max(1);
        let draws = (SIGN_ENTRIES / entries.max(1)).clamp(SIGN_DRAWS, MAX_SIGN_DRAWS);
        Ok(median_in_place(&mut self.map(0..draws as u64, draw)?))
    }

    /// [`lambda0`](Self::lambda0) for derivatives of size 1.
    pub fn complexity(&self) -> Result<f64, Error> {
        self.lambda0(&vec![1.0; self.targets.len()])
    }

    /// The dual norm of the gradient that these derivatives leave once the intercept has moved.
    fn pull(&self, mut derivatives: Vec<f64>) -> f64 {
        let level = match self.settings.intercept {
            true => crate::rows::mean(derivatives.iter().copied(), self.weights),
            false => 0.0,
        };
        for (derivative, share) in derivatives.iter_mut().zip(shares(self.weights)) {
            *derivative = if share > 0.0 { share * (*derivative - level) } else { 0.0 };
        }
        let mut gradient = vec![0.0; self.design.ncols()];
        self.design.correlate(&derivatives, &mut gradient);
        gradient.iter_mut().for_each(|entry| *entry = finite(*entry));
        finite(self.norm.dual(&gradient))
    }
}
