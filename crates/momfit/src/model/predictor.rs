//! A linear function of the user's columns.

use momfit_solve::{Design, SolveError};
use serde::{Deserialize, Serialize};

use crate::Error;

/// The function `x . coefficients + intercept`.
///
/// Every way of evaluating it adds the same terms in the same order, so a row gives the same bits
/// alone or in a matrix, dense or sparse, in any memory order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Predictor {
    /// The constant term.
    pub intercept: f64,
    /// One a column, in the user's units.
    pub coefficients: Vec<f64>,
}

impl Predictor {
    /// Its value at each row of `design`, whose entries must be finite.
    pub fn predict(&self, design: &dyn Design) -> Result<Vec<f64>, Error> {
        let (expected, found) = (self.coefficients.len(), design.ncols());
        if expected != found {
            return Err(SolveError::Shape { what: "columns", expected, found }.into());
        }
        design.check_finite()?;
        Ok(evaluate(design, &self.coefficients, self.intercept))
    }

    /// Its value at one row, which has an entry for each coefficient.
    pub fn predict_row(&self, row: &[f64]) -> f64 {
        self.predict_entries(row.iter().copied().enumerate())
    }

    /// Its value at one row, given as `(column, entry)` in rising order of column. A column that
    /// the model does not have counts for nothing.
    pub fn predict_entries(&self, entries: impl IntoIterator<Item = (usize, f64)>) -> f64 {
        let sum = entries.into_iter().fold(0.0, |sum, (j, x)| match self.coefficients.get(j) {
            Some(&coefficient) if coefficient != 0.0 => add(sum, coefficient * x),
            _ => sum,
        });
        add(sum, self.intercept)
    }
}

/// The value of a linear function at each row.
pub(crate) fn evaluate(design: &dyn Design, coefficients: &[f64], intercept: f64) -> Vec<f64> {
    let mut sums = vec![0.0; design.nrows()];
    design.evaluate(coefficients, &mut sums);
    sums.into_iter().map(|sum| add(sum, intercept)).collect()
}

/// A sum that stays finite, so that terms that overflow in both directions give no NaN.
fn add(sum: f64, term: f64) -> f64 {
    (sum + term).clamp(f64::MIN, f64::MAX)
}
