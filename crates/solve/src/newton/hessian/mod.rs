//! Three ways to apply the Hessian `X' diag(curvatures) X`, centred if there is an intercept.
//!
//! A Hessian only shapes a step. The gradient and the gap never depend on it, so it may lag behind
//! or be rounded without making any result less exact.

mod blocks;
mod by_columns;
mod by_gram;
pub mod cost;
mod gram;
mod packed;
mod sums;

use momfit_norm::Vectors;

pub(super) use blocks::Blocks;
pub(super) use by_columns::ByColumns;
pub(super) use by_gram::ByGram;
pub(super) use gram::Gram;
pub(super) use packed::Packed;
pub(super) use sums::moments;

use crate::linalg::Square;
use crate::{Control, SolveError};

/// The most columns of a matrix that is formed or factored: 32 MB, and a fraction of a second.
pub(super) const MAX_COLUMNS: usize = 2000;

/// A Hessian, with the sum of the moves that it has been told of.
pub(super) trait Hessian {
    /// Entry `j` of the diagonal.
    fn spread(&self, j: usize) -> f64;

    /// Entry `j` of the Hessian times the moves so far.
    fn product(&self, j: usize) -> f64;

    fn products(&self, indices: &[usize], out: &mut [f64]);

    fn advance(&mut self, j: usize, change: f64);

    fn advance_all(&mut self, indices: &[usize], changes: &[f64]);

    fn curvature_along(&mut self, indices: &[usize], values: &[f64]) -> f64;

    /// Writes the entries among `indices`.
    fn block(&mut self, indices: &[usize], out: &mut [f64]);

    /// The Hessian in the coordinates of `basis`, in full precision.
    fn reduce(&self, basis: &Vectors, control: &Control<'_>) -> Result<Square, SolveError>;

    /// The [`cost`] of that on `k` vectors.
    fn reduce_cost(&self, k: usize) -> f64;

    /// The [`cost`] of one product and one advance for each column.
    fn sweep_cost(&self) -> f64;
}
