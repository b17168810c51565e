//! The Hessians of small blocks of columns, kept while they stay nearly right.

use std::collections::BTreeMap;

/// How far the diagonal of a kept block may be from the true one, as a factor.
const DRIFT: f64 = 1.25;

#[derive(Default)]
pub struct Blocks {
    /// By the first of a block's columns: all of them, and its matrix.
    held: BTreeMap<usize, (Vec<usize>, Vec<f64>)>,
}

impl Blocks {
    /// The matrix of the columns at `indices` of a working set, whose columns are `ids` and whose
    /// diagonal is `spreads`. If it must be computed, `above_diagonal` writes that part of a column.
    pub(super) fn get(
        &mut self,
        indices: &[usize],
        ids: &[usize],
        spreads: &[f64],
        mut above_diagonal: impl FnMut(usize, &mut [f64]),
    ) -> &[f64] {
        let k = indices.len();
        let (held, matrix) = self.held.entry(ids[indices[0]]).or_default();
        let near =
            |(old, &j): (&f64, &usize)| *old <= DRIFT * spreads[j] && spreads[j] <= DRIFT * old;
        let members = indices.iter().map(|&j| ids[j]);
        if members.clone().eq(held.iter().copied())
            && matrix.iter().step_by(k + 1).zip(indices).all(near)
        {
            return matrix;
        }
        *held = members.collect();
        matrix.resize(k * k, 0.0);
        for j in 0..k {
            above_diagonal(j, &mut matrix[j * k..][..j]);
            matrix[j * k + j] = spreads[indices[j]];
            for i in 0..j {
                // This also clears the rounding that a constant column leaves.
                let limit = spreads[indices[i]].sqrt() * spreads[indices[j]].sqrt();
                matrix[j * k + i] = matrix[j * k + i].clamp(-limit, limit);
                matrix[i * k + j] = matrix[j * k + i];
            }
        }
        matrix
    }
}
