//! Weighted single-precision copies of columns, kept for as long as the weights stay.

use std::ops::Range;

use super::sums::{CONSTANT, shifts};
use super::{Precision, Request};
use crate::linalg::{SINGLES_PADDING, Scattered, differences, fits_single, grow, pack, sum};
use crate::{Column, SolveError};

/// The most entries of the copies: 64 MB if they are dense.
const MAX_ENTRIES: usize = 1 << 24;

/// Where the copy `z` of a column is. Hessian entry `(i, j)` is
/// `factor_i factor_j (z_i . z_j - mean_i mean_j)`.
#[derive(Clone)]
pub(super) struct Copied {
    pub is_dense: bool,
    pub span: Range<usize>,
    pub factor: f64,
    pub mean: f64,
    pub spread: f64,
}

#[derive(Default)]
pub struct Copies {
    /// The increasing indices of the columns, and their copies.
    ids: Vec<usize>,
    pub(super) columns: Vec<Copied>,
    /// Only the first `dense_used` entries are of copies.
    pub(super) dense: Vec<f32>,
    dense_used: usize,
    pub(super) sparse: Vec<Scattered>,
    pub(super) has_sparse: bool,
    weights: Vec<f64>,
    centred: bool,
    total: f64,
    /// The roots of the weights, scaled to length 1.
    roots: Vec<f64>,
}

impl Copies {
    /// Whether they can hold `columns` in at most `room` entries.
    pub fn can_hold(columns: &[Column<'_>], room: usize) -> bool {
        columns.iter().map(Column::stored).sum::<usize>() <= MAX_ENTRIES.min(room)
    }

    /// The rows of a dense copy. Those of the padding are 0, so they are in no product.
    pub(super) fn height(&self) -> usize {
        self.weights.len().next_multiple_of(SINGLES_PADDING)
    }

    /// The copies that serve `request` as they are, each at the place of its column.
    fn reusable(&self, request: Request<'_>) -> Vec<Option<Copied>> {
        let valid =
            request.centred == self.centred && differences(request.weights, &self.weights) == 0;
        let mut held = self.ids.iter().zip(&self.columns).filter(|_| valid).peekable();
        let find = |id: &usize| {
            while held.next_if(|(other, _)| *other < id).is_some() {}
            held.next_if(|(other, _)| *other == id).map(|(_, copy)| copy.clone())
        };
        let mut found: Vec<Option<Copied>> = request.ids.iter().map(find).collect();
        // Columns that have left keep their room, until they have a third of it.
        let live: usize = found.iter().flatten().map(|copy| copy.span.len()).sum();
        if 3 * live < 2 * (self.dense_used + self.sparse.len()) {
            found.fill(None);
        }
        found
    }

    /// The share of the columns of `request` that would have to be copied.
    pub fn missing_share(&self, request: Request<'_>) -> f64 {
        self.reusable(request).iter().filter(|copy| copy.is_none()).count() as f64
            / request.ids.len() as f64
    }

    /// Makes these the copies of `request`. Returns whether single precision can hold them.
    pub fn update(&mut self, request: Request<'_>) -> Result<bool, SolveError> {
        let mut found = self.reusable(request);
        if found.iter().all(Option::is_none) {
            (self.dense_used, self.centred, self.total) =
                (0, request.centred, sum(request.weights));
            self.sparse.clear();
            self.has_sparse = false;
            request.weights.clone_into(&mut self.weights);
            let share = if self.total > 0.0 { self.total.recip() } else { 0.0 };
            self.roots.clear();
            self.roots.extend(request.weights.iter().map(|w| (w * share).sqrt()));
        }
        self.ids.clear();
        let missing: Vec<usize> = (0..found.len()).filter(|&j| found[j].is_none()).collect();
        let columns: Vec<Column<'_>> = missing.iter().map(|&j| request.columns[j]).collect();
        let dense = columns.iter().filter(|column| column.as_dense().is_some()).count();
        let needed = self.dense_used + dense * self.height();
        if needed > self.dense.capacity() {
            self.dense.truncate(self.dense_used);
        }
        grow(&mut self.dense, needed);
        let shifts = shifts(&columns, request.weights, request.centred);
        for ((j, column), shift) in missing.into_iter().zip(columns).zip(shifts) {
            found[j] = self.copy(column, shift)?;
            if found[j].is_none() {
                return Ok(false);
            }
        }
        self.ids.extend(request.ids);
        self.columns = found.into_iter().flatten().collect();
        Ok(true)
    }

    /// Most columns can be copied as they are, in the one pass that also finds their moments.
    fn copy(&mut self, column: Column<'_>, shift: f64) -> Result<Option<Copied>, SolveError> {
        let (is_dense, centred) = (column.as_dense().is_some(), self.centred);
        let start = if is_dense { self.dense_used } else { self.sparse.len() };
        let (first, second) = self.write(column, start, shift, 1.0);
        let mean = if centred { first } else { 0.0 };
        let spread = second - mean * mean;
        if !(spread * self.total).is_finite() {
            return Err(SolveError::Overflow);
        }
        let is_constant = spread <= CONSTANT * second;
        let is_offset = spread < Precision::Single.least_share() * second;
        let (mut scale, mut mean) = (1.0, mean);
        if is_constant {
            self.write(column, start, shift, 0.0);
            (scale, mean) = (f64::INFINITY, 0.0);
        } else if is_offset && !is_dense {
            return Ok(None);
        } else if is_offset || !fits_single(second) {
            scale = spread.sqrt().recip();
            let centre = if is_dense { shift + mean } else { 0.0 };
            let (first, _) = self.write(column, start, centre, scale);
            mean = if centred { first / scale } else { 0.0 };
        }
        self.dense_used += if is_dense { self.height() } else { 0 };
        let span = start..if is_dense { self.dense_used } else { self.sparse.len() };
        let spread = if is_constant { 0.0 } else { spread * self.total };
        Ok(Some(Copied { is_dense, span, factor: self.total.sqrt() / scale, mean, spread }))
    }

    /// Writes `z = scale * roots * (column - shift)` at `start`. Returns `scale * roots . z` and
    /// `z . z`.
    fn write(&mut self, column: Column<'_>, start: usize, shift: f64, scale: f64) -> (f64, f64) {
        match column {
            Column::Dense(x) if scale == 1.0 => {
                pack(&mut self.dense[start..], x, &self.roots, shift)
            }
            Column::Dense(x) => {
                let roots: Vec<f64> = self.roots.iter().map(|root| root * scale).collect();
                pack(&mut self.dense[start..], x, &roots, shift)
            }
            Column::Sparse { rows, values, factor } => {
                self.sparse.truncate(start);
                self.has_sparse = true;
                let (mut first, mut second) = (0.0, 0.0);
                let blank = Scattered {
                    rows: [self.roots.len() as u32; Scattered::WIDTH],
                    values: [0.0; Scattered::WIDTH],
                };
                for (rows, values) in
                    rows.chunks(Scattered::WIDTH).zip(values.chunks(Scattered::WIDTH))
                {
                    let mut group = blank;
                    for (k, (&i, x)) in rows.iter().zip(values).enumerate() {
                        let root = scale * self.roots[i as usize];
                        let z = root * x * factor;
                        (first, second) = (first + root * z, second + z * z);
                        (group.rows[k], group.values[k]) = (i, z as f32);
                    }
                    self.sparse.push(group);
                }
                (first, second)
            }
        }
    }
}
