//! A sparse matrix, by columns.

use std::borrow::Cow;
use std::ops::Range;

use faer::Index;
use faer::sparse::{SparseColMatRef, SparseRowMatRef};

use super::scaling::Scaling;
use super::{Column, Design};
use crate::SolveError;

/// A sparse matrix. Compressed columns are borrowed, and compressed rows are transposed once.
pub struct Sparse<'a> {
    nrows: usize,
    /// Where each column lies in `rows` and `values`.
    spans: Cow<'a, [Range<usize>]>,
    rows: Cow<'a, [u32]>,
    values: Cow<'a, [f64]>,
    scaling: Scaling,
}

impl<'a> Sparse<'a> {
    /// Borrows the values of `matrix`, and its indices too if they are `u32`.
    pub fn from_columns<I: Index>(matrix: SparseColMatRef<'a, I, f64>) -> Result<Self, SolveError> {
        let (pattern, values) = matrix.parts();
        let nrows = check_rows(matrix.nrows())?;
        let rows = match size_of::<I>() == size_of::<u32>() {
            true => Cow::Borrowed(pulp::bytemuck::cast_slice(pattern.row_idx())),
            false => pattern.row_idx().iter().map(|i| i.zx() as u32).collect(),
        };
        let spans = (0..matrix.ncols()).map(|j| pattern.col_range(j)).collect();
        Ok(Self { nrows, spans, rows, values: values.into(), scaling: Scaling::default() })
    }

    /// Copies `matrix` into compressed columns.
    pub fn from_rows<I: Index>(matrix: SparseRowMatRef<'_, I, f64>) -> Result<Self, SolveError> {
        let nrows = check_rows(matrix.nrows())?;
        let (pattern, entries) = matrix.transpose().parts();
        let mut counts = vec![0; matrix.ncols()];
        (0..nrows).flat_map(|i| pattern.row_idx_of_col_raw(i)).for_each(|j| counts[j.zx()] += 1);
        let mut stored = 0;
        let empty_span = |count| {
            stored += count;
            stored - count..stored - count
        };
        let mut spans: Vec<Range<usize>> = counts.into_iter().map(empty_span).collect();
        let (mut rows, mut values) = (vec![0; stored], vec![0.0; stored]);
        for i in 0..nrows {
            for (j, &x) in pattern.row_idx_of_col_raw(i).iter().zip(&entries[pattern.col_range(i)])
            {
                let end = &mut spans[j.zx()].end;
                (rows[*end], values[*end]) = (i as u32, x);
                *end += 1;
            }
        }
        let (spans, rows, values) = (spans.into(), rows.into(), values.into());
        Ok(Self { nrows, spans, rows, values, scaling: Scaling::default() })
    }

    #[inline]
    fn stored_column(&self, j: usize, factor: f64) -> Column<'_> {
        let span = &self.spans[j];
        Column::Sparse {
            rows: &self.rows[span.clone()],
            values: &self.values[span.clone()],
            factor,
        }
    }

    fn filled(&self, j: usize) -> Vec<f64> {
        self.scaling.of(j).fill(self.stored_column(j, 1.0), self.nrows)
    }

    #[inline]
    fn column(&self, j: usize) -> Column<'_> {
        let map = self.scaling.of(j);
        if map.centre == 0.0 {
            return self.stored_column(j, map.factor);
        }
        Column::Dense(self.scaling.copy(j, self.ncols()).get_or_init(|| self.filled(j)))
    }
}

fn check_rows(rows: usize) -> Result<usize, SolveError> {
    u32::try_from(rows).map(|_| rows).map_err(|_| SolveError::TooManyRows { rows })
}

impl Design for Sparse<'_> {
    fn nrows(&self) -> usize {
        self.nrows
    }

    fn ncols(&self) -> usize {
        self.spans.len()
    }

    fn stored(&self) -> usize {
        self.values.len()
    }

    fn correlate(&self, v: &[f64], out: &mut [f64]) {
        let mut total = None;
        for (j, out) in out.iter_mut().enumerate() {
            let map = self.scaling.of(j);
            *out = if map.centre == 0.0 {
                self.stored_column(j, map.factor).dot(v)
            } else {
                // Centring entry by entry loses no digits to an offset that dwarfs the spread.
                let stored = self.stored_column(j, 1.0);
                let add = |(sum, seen), (i, x): (usize, f64)| {
                    (sum + (x - map.centre) * v[i], seen + v[i])
                };
                let (sum, seen) = stored.entries().fold((0.0, 0.0), add);
                let full = stored.stored() == self.nrows;
                let unseen = if full {
                    0.0
                } else {
                    *total.get_or_insert_with(|| crate::linalg::sum(v)) - seen
                };
                (sum - map.centre * unseen) * map.factor
            };
        }
    }

    fn columns(&self, which: &[usize]) -> Vec<Column<'_>> {
        which.iter().map(|&j| self.column(j)).collect()
    }

    fn visit(&self, range: Range<usize>, visitor: &mut dyn FnMut(usize, Column<'_>)) {
        for j in range {
            if self.scaling.of(j).centre == 0.0 {
                visitor(j, self.column(j));
            } else {
                visitor(j, Column::Dense(&self.filled(j)));
            }
        }
    }

    fn scaled(&self, centres: &[f64], scales: &[f64]) -> Box<dyn Design + '_> {
        Box::new(Sparse {
            nrows: self.nrows,
            spans: Cow::Borrowed(&self.spans),
            rows: Cow::Borrowed(&self.rows),
            values: Cow::Borrowed(&self.values),
            scaling: self.scaling.then(self.ncols(), centres, scales),
        })
    }
}
