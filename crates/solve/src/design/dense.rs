//! A borrowed dense matrix.

use std::array::from_fn;
use std::ops::Range;

use faer::MatRef;

use super::column::BATCH;
use super::scaling::{Affine, Scaling};
use super::{Column, Design, Span, add_finite, evaluate_by_columns};
use crate::linalg::{centred_dots, simd, widened_dots};
use crate::solution::support;

/// The rows that are transposed together: their lines stay in the first-level cache.
const TILE_ROWS: usize = 64;

/// The rows whose sums are formed together: enough to hide the wait for each addition.
const EVALUATED_ROWS: usize = 16;

/// The columns that a visit reads together: one cache line of a row.
const VISIT_COLUMNS: usize = 8;

/// The entries that a [`Dense`] design can borrow: `f64` and `f32`. All sums are in `f64`.
pub trait Element: Copy + Into<f64> + Send + Sync + 'static {
    /// The slice itself, if it needs no conversion.
    #[doc(hidden)]
    fn as_f64(slice: &[Self]) -> Option<&[f64]>;

    /// `(columns[k] - centres[k]) . v` for each `k`.
    #[doc(hidden)]
    fn dots<const N: usize>(columns: [&[Self]; N], centres: [f64; N], v: &[f64]) -> [f64; N];
}

impl Element for f64 {
    fn as_f64(slice: &[f64]) -> Option<&[f64]> {
        Some(slice)
    }

    fn dots<const N: usize>(columns: [&[f64]; N], centres: [f64; N], v: &[f64]) -> [f64; N] {
        centred_dots(columns, centres, v)
    }
}

impl Element for f32 {
    fn as_f64(_: &[f32]) -> Option<&[f64]> {
        None
    }

    fn dots<const N: usize>(columns: [&[f32]; N], centres: [f64; N], v: &[f64]) -> [f64; N] {
        widened_dots(columns, centres, v)
    }
}

/// A dense matrix in any memory order, borrowed.
///
/// Passes over all of it read the caller's memory. Only the columns that a solver works on are
/// copied, and not even those if they are contiguous, unscaled `f64`.
pub struct Dense<'a, T = f64> {
    matrix: MatRef<'a, T>,
    scaling: Scaling,
}

impl<'a, T: Element> Dense<'a, T> {
    /// Borrows `matrix`, without reading it.
    pub fn new(matrix: MatRef<'a, T>) -> Self {
        Self { matrix, scaling: Scaling::default() }
    }

    fn borrowed(&self, j: usize) -> Option<&'a [f64]> {
        contiguous(self.matrix, j)
            .and_then(T::as_f64)
            .filter(|_| self.scaling.of(j) == Affine::IDENTITY)
    }

    /// Fills each of `out` with the scaled column of `which`.
    fn read(&self, which: &[usize], out: &mut [Vec<f64>]) {
        let n = self.nrows();
        for out in out.iter_mut() {
            out.clear();
            out.reserve_exact(n);
        }
        let tile = if self.matrix.row_stride() == 1 { n.max(1) } else { TILE_ROWS };
        for first in (0..n).step_by(tile) {
            let rows = self.matrix.subrows(first, tile.min(n - first));
            for (&j, out) in which.iter().zip(out.iter_mut()) {
                let map = self.scaling.of(j);
                match contiguous(rows, j) {
                    Some(column) => out.extend(column.iter().map(|&x| map.apply(x.into()))),
                    None => out.extend((0..rows.nrows()).map(|i| map.apply(rows[(i, j)].into()))),
                }
            }
        }
    }

    fn correlate_by_columns(&self, v: &[f64], out: &mut [f64]) {
        let column = |j| contiguous(self.matrix, j).expect("the row stride is 1");
        let (batches, rest) = far_batches(out.len());
        for at in batches {
            let sums = T::dots(at.map(column), at.map(|j| self.scaling.of(j).centre), v);
            at.into_iter().zip(sums).for_each(|(j, sum)| out[j] = sum);
        }
        for j in rest {
            [out[j]] = T::dots([column(j)], [self.scaling.of(j).centre], v);
        }
    }

    fn correlate_by_rows(&self, v: &[f64], out: &mut [f64]) {
        let centres: Vec<f64> = (0..out.len()).map(|j| self.scaling.of(j).centre).collect();
        let row = |i| contiguous(self.matrix.transpose(), i).expect("the column stride is 1");
        out.fill(0.0);
        let (batches, rest) = far_batches(v.len());
        batches.for_each(|at| add_rows(out, at.map(|i| v[i]), at.map(row), &centres));
        rest.for_each(|i| add_rows(out, [v[i]], [row(i)], &centres));
    }
}

/// Batches of `count` lines, and the lines left over. Those of a batch lie far apart, so that memory
/// sees a few long streams and can fetch ahead.
fn far_batches(count: usize) -> (impl Iterator<Item = [usize; BATCH]>, Range<usize>) {
    let stride = count / BATCH;
    ((0..stride).map(move |b| from_fn(|k| b + k * stride)), stride * BATCH..count)
}

/// Column `j` as a slice, if its entries are adjacent.
#[inline]
fn contiguous<T>(matrix: MatRef<'_, T>, j: usize) -> Option<&[T]> {
    matrix.col(j).try_as_col_major().map(|column| column.as_slice())
}

/// `out += sum factors[k] * (rows[k] - centres)`.
fn add_rows<T: Element, const N: usize>(
    out: &mut [f64],
    factors: [f64; N],
    rows: [&[T]; N],
    centres: &[f64],
) {
    simd(
        #[inline(always)]
        move || {
            let rows = rows.map(|row| &row[..out.len()]);
            for (j, (out, centre)) in out.iter_mut().zip(centres).enumerate() {
                *out = (0..N).fold(*out, |sum, k| sum + factors[k] * (rows[k][j].into() - centre));
            }
        },
    );
}

impl<T: Element> Design for Dense<'_, T> {
    fn nrows(&self) -> usize {
        self.matrix.nrows()
    }

    fn ncols(&self) -> usize {
        self.matrix.ncols()
    }

    fn stored(&self) -> usize {
        self.nrows() * self.ncols()
    }

    fn correlate(&self, v: &[f64], out: &mut [f64]) {
        if self.matrix.row_stride() == 1 {
            self.correlate_by_columns(v, out);
        } else if self.matrix.col_stride() == 1 {
            self.correlate_by_rows(v, out);
        } else {
            return self.visit(0..self.ncols(), &mut |j, column| out[j] = column.dot(v));
        }
        out.iter_mut().enumerate().for_each(|(j, out)| *out *= self.scaling.of(j).factor);
    }

    fn columns(&self, which: &[usize]) -> Vec<Column<'_>> {
        let copy = |j| self.scaling.copy(j, self.ncols());
        let held = |j| self.borrowed(j).or_else(|| copy(j).get().map(Vec::as_slice));
        if which.iter().any(|&j| held(j).is_none()) {
            // One thread copies at a time, so that no column is held twice.
            let _copying = self.scaling.lock();
            let missing: Vec<usize> =
                which.iter().copied().filter(|&j| held(j).is_none()).collect();
            let mut copies = vec![Vec::new(); missing.len()];
            self.read(&missing, &mut copies);
            for (j, values) in missing.into_iter().zip(copies) {
                copy(j).get_or_init(|| values);
            }
        }
        which.iter().map(|&j| Column::Dense(held(j).expect("it was just copied"))).collect()
    }

    fn visit(&self, range: Range<usize>, visitor: &mut dyn FnMut(usize, Column<'_>)) {
        let width = if self.matrix.row_stride() == 1 { 1 } else { VISIT_COLUMNS };
        let mut buffers = vec![Vec::new(); width];
        for which in range.collect::<Vec<_>>().chunks(width) {
            if let (&[j], Some(values)) = (which, self.borrowed(which[0])) {
                visitor(j, Column::Dense(values));
                continue;
            }
            self.read(which, &mut buffers[..which.len()]);
            which.iter().zip(&buffers).for_each(|(&j, values)| visitor(j, Column::Dense(values)));
        }
    }

    fn evaluate(&self, t: &[f64], out: &mut [f64]) {
        if self.matrix.row_stride() == 1 {
            return evaluate_by_columns(self, t, out);
        }
        out.fill(0.0);
        let used = support(t);
        for (tile, sums) in out.chunks_mut(EVALUATED_ROWS).enumerate() {
            let rows = self.matrix.subrows(tile * EVALUATED_ROWS, sums.len());
            for &j in &used {
                let (map, entries) = (self.scaling.of(j), rows.col(j).iter());
                let terms = sums.iter_mut().zip(entries);
                match map == Affine::IDENTITY {
                    true => terms.for_each(|(sum, &x)| *sum = add_finite(*sum, t[j] * x.into())),
                    false => terms
                        .for_each(|(sum, &x)| *sum = add_finite(*sum, t[j] * map.apply(x.into()))),
                }
            }
        }
    }

    fn select_rows(&self, rows: &[usize]) -> Box<dyn Design> {
        let mut columns = vec![Vec::new(); self.ncols()];
        let tile = if self.matrix.row_stride() == 1 { rows.len().max(1) } else { TILE_ROWS };
        columns.iter_mut().for_each(|column| column.reserve_exact(rows.len()));
        for rows in rows.chunks(tile) {
            for (j, column) in columns.iter_mut().enumerate() {
                let map = self.scaling.of(j);
                match self.borrowed(j) {
                    Some(values) => column.extend(rows.iter().map(|&i| values[i])),
                    None => {
                        column.extend(rows.iter().map(|&i| map.apply(self.matrix[(i, j)].into())))
                    }
                }
            }
        }
        Box::new(Span::of_dense(rows.len(), columns))
    }

    fn scaled(&self, centres: &[f64], scales: &[f64]) -> Box<dyn Design + '_> {
        Box::new(Dense {
            matrix: self.matrix,
            scaling: self.scaling.then(self.ncols(), centres, scales),
        })
    }
}
