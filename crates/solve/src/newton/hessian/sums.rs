//! Weighted sums of columns, their squares and their products.

use std::ops::Range;

use faer::MatMut;

use super::Precision;
use crate::design::column_dots;
use crate::linalg::{Packable, Square, add_lower_product, fits_single, grow, pack, sum};
use crate::{Column, Control, Progress, SolveError};

/// The rows that are packed for one matrix product.
const CHUNK: usize = 256;

/// Products in single precision are summed over this many chunks, and then added to the doubles.
const ROUNDED_CHUNKS: usize = 16;

/// That bounds the error of each sum, as a share of the lengths of its two columns.
pub const SINGLE_ROUNDING: f64 = (CHUNK + ROUNDED_CHUNKS + 4) as f64 * 0.5 * f32::EPSILON as f64;

/// A spread under this share of the sum of squares is rounding, and the column is constant.
pub const CONSTANT: f64 = 1e-14;

/// A shift is the median of three entries, or of this many in a column so long that they cost nothing.
const SHIFT_ROWS: usize = 31;
const LONG: usize = 10_000;

/// A typical entry of each column. Subtracting it before squaring keeps an offset from costing
/// digits, and makes a constant column exactly 0.
pub fn shifts(columns: &[Column<'_>], weights: &[f64], centred: bool) -> Vec<f64> {
    let (n, mean) = (weights.len(), sum(weights) / weights.len() as f64);
    let heavy =
        |from: usize| (from..n).chain(0..from).find(|&i| weights[i] >= 0.5 * mean).unwrap_or(0);
    let count = if n >= LONG { SHIFT_ROWS } else { 3 };
    let rows: Vec<usize> = (0..count).map(|k| heavy(k * n / count)).collect();
    let median = |x: &[f64]| {
        let entries = &mut [0.0; SHIFT_ROWS][..count];
        entries.iter_mut().zip(&rows).for_each(|(entry, &i)| *entry = x[i]);
        *entries.select_nth_unstable_by(count / 2, f64::total_cmp).1
    };
    let shift = |column: &Column<'_>| column.as_dense().filter(|_| centred).map(median);
    columns.iter().map(|column| shift(column).unwrap_or(0.0)).collect()
}

/// The weighted mean of each column (0 if not `centred`), and its sum of squares about that.
pub fn moments(
    columns: &[Column<'_>],
    weights: &[f64],
    centred: bool,
) -> impl Iterator<Item = (f64, f64)> {
    let total = sum(weights);
    let both = move |(column, shift): (&Column<'_>, f64)| {
        let (first, second) = column.moments(weights, shift);
        let mean = if centred && total > 0.0 { first / total } else { 0.0 };
        let spread = second - first * mean;
        (shift + mean, if spread <= CONSTANT * second && spread.is_finite() { 0.0 } else { spread })
    };
    columns.iter().zip(shifts(columns, weights, centred)).map(both)
}

/// `sum_i weights[i] (x_i - shifts) (x_i - shifts)'`, and the same sum of `x_i - shifts` alone.
#[derive(Default)]
pub struct Sums {
    pub products: Square,
    pub firsts: Vec<f64>,
    pub shifts: Vec<f64>,
    /// The largest value of each diagonal entry so far.
    pub peaks: Vec<f64>,
    /// Room for the rows that are being multiplied, and for their rounded product.
    doubles: Vec<f64>,
    singles: Vec<f32>,
}

/// Some rows whose weights have one sign.
struct Chunk<'a> {
    rows: &'a [usize],
    /// The weights are `factor * roots^2`.
    roots: Vec<f64>,
    factor: f64,
}

impl Chunk<'_> {
    /// Packs the rows of each column into `out`, and shows its first and second sum.
    fn pack<T: Packable>(
        &self,
        columns: &[&[f64]],
        shifts: &[f64],
        out: &mut [T],
        mut show: impl FnMut(usize, f64, f64),
    ) {
        let (rows, mut gathered) = (self.rows, [0.0; CHUNK]);
        let span = rows[0]..rows[rows.len() - 1] + 1;
        for (j, (column, out)) in columns.iter().zip(out.chunks_exact_mut(rows.len())).enumerate() {
            let entries = if span.len() == rows.len() {
                &column[span.clone()]
            } else {
                gathered.iter_mut().zip(rows).for_each(|(out, &i)| *out = column[i]);
                &gathered[..rows.len()]
            };
            let (first, second) = pack(out, entries, &self.roots, shifts[j]);
            show(j, first, second);
        }
    }
}

/// Adds `unit * rounded` to these `rows` of the lower triangle of `products`, and clears it.
fn move_rounded(rounded: &mut [f32], unit: f64, rows: Range<usize>, products: &mut Square) {
    let first = rows.start;
    for (j, rounded) in rounded.chunks_exact_mut(rows.len()).enumerate() {
        let below = products.column_mut(j)[first..].iter_mut().zip(rounded);
        let add = |(out, x): (&mut f64, &mut f32)| *out += unit * f64::from(std::mem::take(x));
        below.skip(j.saturating_sub(first)).for_each(add);
    }
}

impl Sums {
    /// Adds the terms of `weights` for the columns from `first` on. The diagonal is exact at any
    /// `precision`.
    pub fn add(
        &mut self,
        columns: &[Column<'_>],
        first: usize,
        weights: &[f64],
        precision: Precision,
        control: &Control<'_>,
    ) -> Result<(), SolveError> {
        let m = columns.len();
        if first == m {
            return Ok(());
        }
        match columns.iter().map(Column::as_dense).collect::<Option<Vec<_>>>() {
            Some(dense) => self.add_dense(&dense, first, weights, precision, control)?,
            None => self.add_sparse(columns, first, weights, control)?,
        }
        self.products.mirror(first);
        (first..m).for_each(|j| self.peaks[j] = self.peaks[j].max(self.products.diagonal(j)));
        Ok(())
    }

    fn add_dense(
        &mut self,
        columns: &[&[f64]],
        first: usize,
        weights: &[f64],
        precision: Precision,
        control: &Control<'_>,
    ) -> Result<(), SolveError> {
        let (m, new) = (columns.len(), columns.len() - first);
        let with_sign = |sign: f64| {
            // Every row is written and the unwanted ones overwritten, which takes no branch.
            let (mut rows, mut count) = (vec![0; weights.len()], 0);
            for (i, w) in weights.iter().enumerate() {
                rows[count] = i;
                count += usize::from(sign * w > 0.0);
            }
            rows.truncate(count);
            rows.shrink_to_fit();
            rows
        };
        let (raised, lowered) = (with_sign(1.0), with_sign(-1.0));
        let unit = raised.iter().chain(&lowered).map(|&i| weights[i].abs()).fold(0.0, f64::max);
        let mut diagonal: Vec<f64> = (0..m).map(|j| self.products.diagonal(j)).collect();
        let mut single = precision == Precision::Single;
        let (rounded_size, depth) = (if single { new * m } else { 0 }, CHUNK.min(weights.len()));
        grow(&mut self.singles, rounded_size + usize::from(single) * depth * m);
        let (rounded, singles) = self.singles.split_at_mut(rounded_size);
        rounded.fill(0.0);

        for (done, rows) in raised.chunks(CHUNK).chain(lowered.chunks(CHUNK)).enumerate() {
            control.report(Progress::Working)?;
            if done > 0 && done.is_multiple_of(ROUNDED_CHUNKS) {
                move_rounded(rounded, unit, first..m, &mut self.products);
            }
            let roots = rows.iter().map(|&i| (weights[i].abs() / unit).sqrt()).collect();
            let chunk = Chunk { rows, roots, factor: unit.copysign(weights[rows[0]]) };
            let mut in_range = true;
            let note = |j: usize, sum: f64, squares: f64| {
                in_range &= fits_single(squares);
                if j >= first {
                    self.firsts[j] += chunk.factor * sum;
                    diagonal[j] += chunk.factor * squares;
                }
            };
            let size = rows.len() * m;
            if single {
                chunk.pack(columns, &self.shifts, &mut singles[..size], note);
                if in_range {
                    let out = MatMut::from_column_major_slice_mut(rounded, new, m);
                    add_lower_product(out, &singles[..size], chunk.factor.signum() as f32);
                    continue;
                }
                single = false;
                self.doubles.resize(size, 0.0);
                chunk.pack(columns, &self.shifts, &mut self.doubles, |_, _, _| {});
            } else {
                self.doubles.resize(size, 0.0);
                chunk.pack(columns, &self.shifts, &mut self.doubles, note);
            }
            add_lower_product(
                self.products.view().submatrix_mut(first, 0, new, m),
                &self.doubles,
                chunk.factor,
            );
        }
        move_rounded(rounded, unit, first..m, &mut self.products);
        (first..m).for_each(|j| self.products.column_mut(j)[j] = diagonal[j]);
        Ok(())
    }

    fn add_sparse(
        &mut self,
        columns: &[Column<'_>],
        first: usize,
        weights: &[f64],
        control: &Control<'_>,
    ) -> Result<(), SolveError> {
        let (mut weighted, mut products) = (vec![0.0; weights.len()], vec![0.0; columns.len()]);
        for j in first..columns.len() {
            control.report(Progress::Working)?;
            let mut total = 0.0;
            for (i, x) in columns[j].entries() {
                weighted[i] =
                    if weights[i] == 0.0 { 0.0 } else { weights[i] * (x - self.shifts[j]) };
                total += weighted[i];
            }
            self.firsts[j] += total;
            column_dots(&columns[..=j], &weighted, &mut products[..=j]);
            (0..=j).for_each(|k| {
                self.products.column_mut(k)[j] += products[k] - self.shifts[k] * total
            });
            columns[j].entries().for_each(|(i, _)| weighted[i] = 0.0);
        }
        Ok(())
    }

    pub fn release(&mut self) {
        (self.doubles, self.singles) = (Vec::new(), Vec::new());
    }

    /// Keeps the columns at the increasing `kept`, and appends empty ones with these shifts.
    pub fn select(&mut self, kept: &[usize], new_shifts: &[f64]) {
        self.products.select(kept, kept.len() + new_shifts.len());
        let zeros = vec![0.0; new_shifts.len()];
        for (values, rest) in [
            (&mut self.firsts, &zeros[..]),
            (&mut self.peaks, &zeros),
            (&mut self.shifts, new_shifts),
        ] {
            *values = kept.iter().map(|&j| values[j]).chain(rest.iter().copied()).collect();
        }
    }
}
