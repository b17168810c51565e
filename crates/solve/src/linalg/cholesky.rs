//! Cholesky factors.

use faer::Par;
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt::factor::{cholesky_in_place, cholesky_in_place_scratch};

use super::{Square, add_scaled, dot};

/// What is added to the unit diagonal, in turn, until a singular matrix factors.
const JITTERS: [f64; 4] = [1e-14, 1e-12, 1e-9, 1e-6];

/// Solves systems in a positive semidefinite matrix, whatever the scales of its columns.
pub(crate) struct Cholesky {
    factor: Square,
    /// One over the root of each diagonal entry. It is 0 for an empty column, which never moves.
    scales: Vec<f64>,
}

impl Cholesky {
    /// Reads the lower triangle. Fails if the matrix is not finite, or far from semidefinite.
    pub fn new(matrix: &Square) -> Option<Self> {
        let k = matrix.size();
        let scale = |d: f64| if d > 0.0 { d.sqrt().recip() } else { 0.0 };
        let scales: Vec<f64> = (0..k).map(|j| scale(matrix.diagonal(j))).collect();
        let mut factor = Square::zeros(k);
        let scratch = cholesky_in_place_scratch::<f64>(k, Par::Seq, Default::default());
        let mut scratch = MemBuffer::new(scratch);
        for jitter in JITTERS {
            for j in 0..k {
                let column = &mut factor.column_mut(j)[j..];
                for ((out, entry), scale) in
                    column.iter_mut().zip(&matrix.column(j)[j..]).zip(&scales[j..])
                {
                    *out = entry * scale * scales[j];
                }
                column[0] = 1.0 + jitter;
            }
            let stack = MemStack::new(&mut scratch);
            if cholesky_in_place(
                factor.view(),
                Default::default(),
                Par::Seq,
                stack,
                Default::default(),
            )
            .is_ok()
            {
                return Some(Self { factor, scales });
            }
        }
        None
    }

    /// The upper triangular `R` whose `R'R` is the matrix, unless a column that is not empty has
    /// less than the share `least_pivot` of its length outside the span of those before it.
    pub fn root(&self, least_pivot: f64) -> Option<Square> {
        let k = self.factor.size();
        let mut root = Square::zeros(k);
        for j in (0..k).filter(|&j| self.scales[j] > 0.0) {
            (0..=j).for_each(|i| root.column_mut(j)[i] = self.factor.column(i)[j] / self.scales[j]);
        }
        (0..k).all(|j| self.factor.diagonal(j) >= least_pivot).then_some(root)
    }

    /// Replaces `x` by the matrix's inverse times `x`.
    pub fn solve(&self, x: &mut [f64]) {
        x.iter_mut().zip(&self.scales).for_each(|(x, scale)| *x *= scale);
        for j in 0..x.len() {
            if x[j] != 0.0 {
                x[j] /= self.factor.diagonal(j);
                let pivot = x[j];
                add_scaled(&mut x[j + 1..], -pivot, &self.factor.column(j)[j + 1..]);
            }
        }
        for j in (0..x.len()).rev() {
            x[j] = (x[j] - dot(&x[j + 1..], &self.factor.column(j)[j + 1..]))
                / self.factor.diagonal(j);
        }
        x.iter_mut().zip(&self.scales).for_each(|(x, scale)| *x *= scale);
    }
}
