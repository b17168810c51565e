//! What a Gram matrix in single precision does to the optimum of a quadratic loss.
//!
//! Scale the `p` columns to length 1, and let each product be off by at most `e`. Let the least
//! eigenvalue be above `p e / k`, for some `k <= 1/8`. Then a point that is within `gap` of the
//! rounded optimum is within `2.25 gap + 1.2 k e size^2` of the true one, where `size` is the length
//! of the targets plus the absolute sum of the coefficients.

use super::hessian::{Gram, SINGLE_ROUNDING};
use crate::Solution;
use crate::linalg::Cholesky;

const LARGEST_K: f64 = 0.125;
const GAP_FACTOR: f64 = 2.25;
const SIZE_FACTOR: f64 = 1.2;

/// The shares of the tolerance that go to the gap of the rounded problem, and to the rounding.
pub(super) const GAP_SHARE: f64 = 0.2;
const ROUNDING_SHARE: f64 = 0.5;

/// Whether the columns of `gram`, but for the targets in the last, may bear single precision.
pub(super) fn is_bearable(gram: &Gram) -> bool {
    is_conditioned(gram, LARGEST_K)
}

/// Makes each gap of a `path` on the rounded `gram` hold for the true problem, if it can.
pub(super) fn widen_gaps(
    path: &mut [Solution],
    sizes: &[f64],
    gram: &Gram,
    tolerance: f64,
) -> bool {
    let cost = |size: &f64| SIZE_FACTOR * SINGLE_ROUNDING * size * size;
    let allowed = |(solution, size): (&Solution, _)| {
        ROUNDING_SHARE * tolerance * solution.objective / cost(size)
    };
    let k = path.iter().zip(sizes).map(allowed).fold(LARGEST_K, f64::min);
    for (solution, size) in path.iter_mut().zip(sizes) {
        solution.dual_gap = GAP_FACTOR * solution.dual_gap + k * cost(size);
    }
    is_conditioned(gram, k)
}

/// Whether the least eigenvalue is high enough for `k`. Constant columns do not count.
fn is_conditioned(gram: &Gram, k: f64) -> bool {
    let (mut matrix, lengths) = (gram.matrix(), gram.lengths());
    let p = lengths.len() - 1;
    matrix.select(&Vec::from_iter(0..p), p);
    let least = p as f64 * SINGLE_ROUNDING / k;
    let lower = |j: usize| {
        let diagonal = &mut matrix.column_mut(j)[j];
        *diagonal == 0.0 || {
            *diagonal -= least * lengths[j] * lengths[j];
            *diagonal > 0.0
        }
    };
    (0..p).all(lower) && Cholesky::new(&matrix).is_some()
}
