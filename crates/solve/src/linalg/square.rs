//! Symmetric matrices, and the products that build them.

use faer::linalg::matmul::matmul;
use faer::linalg::matmul::triangular::{self, BlockStructure};
use faer::traits::ComplexField;
use faer::{Accum, MatMut, MatRef, Par};

/// The side of the tiles that are transposed at a time, which stay in the first-level cache.
const TILE: usize = 32;

/// A square matrix, column after column, with room to grow.
#[derive(Clone, Default)]
pub(crate) struct Square {
    size: usize,
    /// The size that there is room for, and so the distance between columns.
    room: usize,
    entries: Vec<f64>,
}

impl Square {
    pub fn zeros(size: usize) -> Self {
        Self { size, room: size, entries: vec![0.0; size * size] }
    }

    pub fn size(&self) -> usize {
        self.size
    }

    #[inline]
    pub fn column(&self, j: usize) -> &[f64] {
        &self.entries[j * self.room..][..self.size]
    }

    #[inline]
    pub fn column_mut(&mut self, j: usize) -> &mut [f64] {
        &mut self.entries[j * self.room..][..self.size]
    }

    #[inline]
    pub fn diagonal(&self, j: usize) -> f64 {
        self.entries[j * (self.room + 1)]
    }

    /// Keeps the rows and columns at the increasing `kept`, and appends zeros up to `size`.
    pub fn select(&mut self, kept: &[usize], size: usize) {
        if kept.len() < self.size {
            let moved = kept.iter().enumerate().take_while(|&(i, &old)| i == old).count();
            for (j, &old) in kept.iter().enumerate() {
                let (to, from) = (j * self.room, old * self.room);
                self.entries.copy_within(from..from + moved, to);
                (moved..kept.len())
                    .for_each(|i| self.entries[to + i] = self.entries[from + kept[i]]);
            }
        }
        let (kept, room) = (kept.len(), self.room);
        if size > room {
            // A matrix that has grown will grow again. An odd room spreads a row over the cache.
            self.room = if kept == 0 { size } else { size + size / 4 } | 1;
        }
        super::grow(&mut self.entries, self.room * size);
        if size > room {
            (1..kept)
                .rev()
                .for_each(|j| self.entries.copy_within(j * room..j * room + kept, j * self.room));
        }
        self.size = size;
        (0..size).for_each(|j| self.column_mut(j)[if j < kept { kept } else { 0 }..].fill(0.0));
    }

    /// Copies the rows from `first` on of the lower triangle onto the upper.
    pub fn mirror(&mut self, first: usize) {
        for top in (0..self.size).step_by(TILE) {
            for j in first.max(top + 1)..self.size {
                let (before, column) = self.entries.split_at_mut(j * self.room);
                let row = before[top * self.room + j..].iter().step_by(self.room);
                column[top..j.min(top + TILE)].iter_mut().zip(row).for_each(|(out, x)| *out = *x);
            }
        }
    }

    pub fn view(&mut self) -> MatMut<'_, f64> {
        let entries = &mut self.entries[..self.room * self.size];
        MatMut::from_column_major_slice_mut(entries, self.room, self.size).subrows_mut(0, self.size)
    }
}

/// Adds `factor * packed' packed` to `out`, which holds the last rows of its lower triangle.
/// `packed` holds one column for each column of `out`.
pub(crate) fn add_lower_product<T: ComplexField + Copy>(
    out: MatMut<'_, T>,
    packed: &[T],
    factor: T,
) {
    let (all, first) = (out.ncols(), out.ncols() - out.nrows());
    let packed = MatRef::from_column_major_slice(packed, packed.len() / all, all);
    let (before, own) = packed.split_at_col(first);
    let (rectangle, triangle) = out.split_at_col_mut(first);
    matmul(rectangle, Accum::Add, own.transpose(), before, factor, Par::Seq);
    let (lower, full) = (BlockStructure::TriangularLower, BlockStructure::Rectangular);
    triangular::matmul(
        triangle,
        lower,
        Accum::Add,
        own.transpose(),
        full,
        own,
        full,
        factor,
        Par::Seq,
    );
}
