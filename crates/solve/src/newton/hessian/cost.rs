//! Rough costs, by which the solver chooses between ways to do one thing.
//!
//! The unit is one `f64` read by a vector loop. They are counted and never timed, so that the same
//! problem always takes the same steps.

use super::{Precision, Request};
use crate::{Column, Design};

/// A matrix product does this many multiplications in a unit, and twice as many in single precision.
const PRODUCT_SPEED: f64 = 1.6;

/// Packing an entry for one costs this many units,
const PACKING: f64 = 3.0;
/// an entry of a sparse column this many,
const SPARSE_ENTRY: f64 = 4.0;
/// and an entry of a small matrix that is rearranged, this many.
const REARRANGING: f64 = 6.0;

/// The calls around one coefficient of a sweep cost this many.
pub const CALL: f64 = 150.0;

/// What a step does with the vectors that have an entry a row costs this many units a row.
const ROW: f64 = 100.0;

/// Beyond this many units the columns come from main memory, which is slower by this factor.
const CACHED: f64 = 1e6;
const UNCACHED: f64 = 1.8;

/// Reading each of `columns` once.
pub fn pass(columns: &[Column<'_>]) -> f64 {
    let entry = |column: &Column<'_>| if column.as_dense().is_some() { 1.0 } else { SPARSE_ENTRY };
    let cost: f64 = columns.iter().map(|column| column.stored() as f64 * entry(column)).sum();
    if cost > CACHED { cost * UNCACHED } else { cost }
}

/// Reading all of `design` once, if it were cached.
pub fn whole_pass(design: &dyn Design) -> f64 {
    let is_sparse = design.stored() < design.nrows().saturating_mul(design.ncols());
    design.stored() as f64 * if is_sparse { SPARSE_ENTRY } else { 1.0 }
}

/// Finding the predictions, the losses and the gradient after a step on `columns` of `n` rows.
pub fn step(columns: &[Column<'_>], n: usize) -> f64 {
    2.0 * pass(columns) + ROW * n as f64
}

/// The products of `new` dense columns with `all`, on so many `rows`.
pub fn products(rows: usize, new: usize, all: usize, precision: Precision) -> f64 {
    let (rows, new, all) = (rows as f64, new as f64, all as f64);
    let speed = PRODUCT_SPEED * if precision == Precision::Single { 2.0 } else { 1.0 };
    rows * (new * (all - 0.5 * new) / speed + PACKING * all * new.min(1.0))
}

/// Forming the Hessian of `k` combinations of the columns of `request`.
pub fn reducing(request: Request<'_>, k: usize) -> f64 {
    let pass = pass(request.columns);
    let by_pairs = 0.5 * (k * k) as f64 * pass / request.columns.len() as f64;
    pass + products(request.weights.len(), k, k, Precision::Double).min(by_pairs) + rearranging(k)
}

/// Copying and reordering a matrix of `k` columns.
pub fn rearranging(k: usize) -> f64 {
    REARRANGING * (k * k) as f64
}
