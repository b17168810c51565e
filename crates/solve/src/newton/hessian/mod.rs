//! Three ways to apply the Hessian `X' diag(curvatures) X`, centred if there is an intercept.
//!
//! A Hessian only shapes a step. The gradient and the gap never depend on it, so it may lag behind
//! or be rounded without making any result less exact.

mod blocks;
mod by_columns;
mod by_gram;
mod copies;
mod copy_products;
pub mod cost;
mod gram;
mod packed;
mod sums;

use momfit_norm::Vectors;

pub(super) use blocks::Blocks;
pub(super) use by_columns::ByColumns;
pub(super) use by_gram::ByGram;
pub(super) use copies::Copies;
pub(super) use gram::{Gram, Request};
pub(super) use packed::Packed;
pub(super) use sums::{SINGLE_ROUNDING, moments};

use crate::linalg::Square;
use crate::{Control, SolveError};

/// The most columns of a matrix that is formed or factored: 32 MB, and a fraction of a second.
pub(super) const MAX_COLUMNS: usize = 2000;

/// A matrix of this many columns is small beside anything: 2 MB.
const FEW_COLUMNS: usize = 500;

/// The most columns of a matrix that should keep to so many `entries`.
pub(super) fn most_columns(entries: usize) -> usize {
    entries.isqrt().clamp(FEW_COLUMNS, MAX_COLUMNS)
}

/// The floats in which products are taken.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Precision {
    Single,
    Double,
}

impl Precision {
    /// The share of a sum that may be left of it, by centring or by taking rows out, before too few
    /// digits are.
    fn least_share(self) -> f64 {
        match self {
            Self::Single => 1e-2,
            Self::Double => 1e-6,
        }
    }
}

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

    /// The lower triangle of the Hessian in the coordinates of `basis`.
    fn reduce(&self, basis: &Vectors, control: &Control<'_>) -> Result<Square, SolveError>;

    /// The [`cost`] of that on `k` vectors.
    fn reduce_cost(&self, k: usize) -> f64;

    /// The [`cost`] of one product and one advance for each column.
    fn sweep_cost(&self) -> f64;

    fn imaged(&mut self) -> Option<&mut dyn Imaged> {
        None
    }
}

/// A Hessian that shows its *image*: a vector that is linear in the moves so far, and is all that
/// it keeps of them. Combining images then combines points, without a pass over the columns.
pub(super) trait Imaged {
    fn image_size(&self) -> usize;

    fn image(&mut self) -> Vec<f64>;

    fn set_image(&mut self, image: &[f64]);

    /// For the `direction` that has led here from an `earlier` image: its products, under the
    /// Hessian, with the moves until then and with itself.
    fn since(&mut self, earlier: &[f64], direction: &[f64]) -> (f64, f64);
}
