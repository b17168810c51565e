//! Rough costs, by which the solver chooses between ways to do one thing.
//!
//! The unit is one `f64` read by a vector loop. They are counted and never timed, so that the same
//! problem always takes the same steps.

use crate::Column;

/// A matrix product does this many multiplications in a unit.
const PRODUCT_SPEED: f64 = 2.0;

/// Packing an entry for one costs this many units,
const PACKING: f64 = 3.0;
/// an entry of a sparse column this many,
const SPARSE_ENTRY: f64 = 4.0;
/// and an entry of a small matrix that is rearranged, this many.
const REARRANGING: f64 = 12.0;

/// Beyond this many units the columns come from main memory, which is slower by this factor.
const CACHED: f64 = 1e6;
const UNCACHED: f64 = 1.8;

/// Reading each of `columns` once.
pub fn pass(columns: &[Column<'_>]) -> f64 {
    let entry = |column: &Column<'_>| if column.as_dense().is_some() { 1.0 } else { SPARSE_ENTRY };
    let cost: f64 = columns.iter().map(|column| column.stored() as f64 * entry(column)).sum();
    if cost > CACHED { cost * UNCACHED } else { cost }
}

/// The products of `new` dense columns with `all`, on so many `rows`.
pub fn products(rows: usize, new: usize, all: usize) -> f64 {
    let (rows, new, all) = (rows as f64, new as f64, all as f64);
    rows * (new * (all - 0.5 * new) / PRODUCT_SPEED + PACKING * all * new.min(1.0))
}

/// Copying and reordering a matrix of `k` columns.
pub fn rearranging(k: usize) -> f64 {
    REARRANGING * (k * k) as f64
}
