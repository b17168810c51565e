//! The nuclear norm.

mod derivative;
mod svd;

use faer::MatRef;

use crate::error::check_length;
use crate::kernels::{max_abs, prox_in_range, value_in_range};
use crate::{Face, Norm, NormError};
use svd::Svd;

/// A singular value under this share of the largest is rounding, and counts as zero on a face.
const RANK_TOLERANCE: f64 = 1e-12;

/// The sum of the singular values of the coefficients, read column by column as a matrix. It finds
/// matrices of low rank.
///
/// ```
/// use momfit_norm::{Norm, Nuclear};
///
/// let diagonal = [3.0, 0.0, 0.0, -4.0];
/// assert!((Nuclear::new(2, 2).value(&diagonal) - 7.0).abs() < 1e-12);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Nuclear {
    rows: usize,
    columns: usize,
}

impl Nuclear {
    /// The norm on `rows * columns` coefficients.
    pub fn new(rows: usize, columns: usize) -> Self {
        Self { rows, columns }
    }

    fn matrix<'a>(&self, t: &'a [f64]) -> MatRef<'a, f64> {
        MatRef::from_column_major_slice(t, self.rows, self.columns)
    }

    /// `summary` of the singular values, from the largest down; NaN if an entry is not finite.
    fn measure(&self, t: &[f64], summary: fn(&[f64]) -> f64) -> f64 {
        if t.iter().all(|&t| t == 0.0) {
            return 0.0;
        }
        value_in_range(t, |t| Svd::values(self.matrix(t)).map_or(f64::NAN, |s| summary(&s)))
    }
}

/// The entries of the rank-one matrix of singular pair `k`, column by column.
fn direction(svd: &Svd, k: usize) -> impl Iterator<Item = f64> {
    let (left, right) = (svd.left.col_as_slice(k), svd.right.col_as_slice(k));
    right.iter().flat_map(move |v| left.iter().map(move |u| u * v))
}

impl Norm for Nuclear {
    fn value(&self, t: &[f64]) -> f64 {
        self.measure(t, |values| values.iter().sum())
    }

    fn prox(&self, v: &mut [f64], step: f64) {
        if step == 0.0 || v.iter().all(|&v| v == 0.0) {
            return;
        }
        prox_in_range(v, step, max_abs(v), |v, step| {
            let Some(svd) = Svd::new(self.matrix(v)) else { return v.fill(f64::NAN) };
            v.fill(0.0);
            for (k, value) in svd.values.iter().take_while(|&&value| value > step).enumerate() {
                let (left, right) = (svd.left.col_as_slice(k), svd.right.col_as_slice(k));
                for (column, right) in v.chunks_exact_mut(self.rows).zip(right) {
                    let factor = (value - step) * right;
                    column.iter_mut().zip(left).for_each(|(v, left)| *v += factor * left);
                }
            }
        });
    }

    fn prox_derivative(&self, v: &[f64], step: f64) -> Option<Vec<f64>> {
        let size = max_abs(v);
        if size == 0.0 {
            return Some(vec![0.0; v.len() * v.len()]);
        }
        let scaled: Vec<f64> = v.iter().map(|v| v / size).collect();
        Some(derivative::derivative(&Svd::new(self.matrix(&scaled))?, step / size))
    }

    fn dual(&self, g: &[f64]) -> f64 {
        self.measure(g, |values| values[0])
    }

    fn check(&self, p: usize) -> Result<(), NormError> {
        check_length("shape", self.rows.saturating_mul(self.columns), p)
    }

    fn shares_scale(&self) -> bool {
        true
    }

    /// The singular vectors stay fixed, and the singular values move.
    fn face(&self, t: &[f64]) -> Option<Face> {
        let mut face = Face::default();
        let size = max_abs(t);
        if size > 0.0 {
            let scaled: Vec<f64> = t.iter().map(|t| t / size).collect();
            let svd = Svd::new(self.matrix(&scaled))?;
            let values = &svd.values;
            for (k, value) in
                values.iter().take_while(|&&s| s > RANK_TOLERANCE * values[0]).enumerate()
            {
                face.push(direction(&svd, k).enumerate(), value * size, 0.0);
                face.add_absolute(k, 1.0);
            }
        }
        Some(face)
    }
}
