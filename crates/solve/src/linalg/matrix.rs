//! Symmetric matrices: products that build them, and their Cholesky factors.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt::factor::{cholesky_in_place, cholesky_in_place_scratch};
use faer::linalg::matmul::matmul;
use faer::linalg::matmul::triangular::{self, BlockStructure};
use faer::{Accum, MatMut, MatRef, Par};

use super::{add_scaled, dot};

/// A square matrix, column after column.
#[derive(Clone, Default)]
pub(crate) struct Square {
    size: usize,
    entries: Vec<f64>,
}

impl Square {
    pub fn zeros(size: usize) -> Self {
        Self { size, entries: vec![0.0; size * size] }
    }

    /// Makes this a matrix of zeros, in the same memory.
    pub fn reset(&mut self, size: usize) {
        self.size = size;
        self.entries.clear();
        self.entries.resize(size * size, 0.0);
    }

    pub fn size(&self) -> usize {
        self.size
    }

    pub fn column(&self, j: usize) -> &[f64] {
        &self.entries[j * self.size..][..self.size]
    }

    pub fn column_mut(&mut self, j: usize) -> &mut [f64] {
        &mut self.entries[j * self.size..][..self.size]
    }

    pub fn diagonal(&self, j: usize) -> f64 {
        self.entries[j * (self.size + 1)]
    }

    /// Copies the lower triangle onto the upper.
    pub fn mirror(&mut self) {
        for j in 0..self.size {
            let (before, column) = self.entries.split_at_mut(j * self.size);
            column
                .iter_mut()
                .zip(before.chunks_exact(self.size))
                .for_each(|(out, row)| *out = row[j]);
        }
    }

    fn view(&mut self) -> MatMut<'_, f64> {
        MatMut::from_column_major_slice_mut(&mut self.entries, self.size, self.size)
    }
}

/// Adds `left' right` to the lower triangle of `out`, in the rows from `first` on.
///
/// Both hold columns of `depth` entries: `right` those from 0, and `left` those from `first`.
pub(crate) fn add_lower_product(
    out: &mut Square,
    first: usize,
    left: &[f64],
    right: &[f64],
    depth: usize,
) {
    let count = left.len() / depth;
    let left = MatRef::from_column_major_slice(left, depth, count).transpose();
    let right = MatRef::from_column_major_slice(right, depth, first + count);
    let (before, own) = right.split_at_col(first);
    let rows = out.view().submatrix_mut(first, 0, count, first + count);
    let (rectangle, triangle) = rows.split_at_col_mut(first);
    matmul(rectangle, Accum::Add, left, before, 1.0, Par::Seq);
    let (lower, full) = (BlockStructure::TriangularLower, BlockStructure::Rectangular);
    triangular::matmul(triangle, lower, Accum::Add, left, full, own, full, 1.0, Par::Seq);
}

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
        let k = matrix.size;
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
        let k = self.factor.size;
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
