//! Weighted sums of columns, their squares and their products.

use crate::design::column_dots;
use crate::linalg::{Square, add_lower_product, simd, sum, weigh};
use crate::{Column, Control, Progress, SolveError};

/// The rows that are packed for one matrix product.
const CHUNK: usize = 256;

/// A spread under this share of the sum of squares is rounding, and the column is constant.
pub const CONSTANT: f64 = 1e-14;

/// A typical entry of each column. Subtracting it before squaring keeps an offset from costing
/// digits, and makes a constant column exactly 0.
pub fn shifts(columns: &[Column<'_>], weights: &[f64], centred: bool) -> Vec<f64> {
    let (n, mean) = (weights.len(), sum(weights) / weights.len() as f64);
    let heavy =
        |from: usize| (from..n).chain(0..from).find(|&i| weights[i] >= 0.5 * mean).unwrap_or(0);
    let rows = [0, n / 3, 2 * n / 3].map(heavy);
    let median = |[a, b, c]: [f64; 3]| a.max(b).min(a.min(b).max(c));
    let shift = |column: &Column<'_>| {
        column.as_dense().filter(|_| centred).map(|x| median(rows.map(|i| x[i])))
    };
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
    /// Room for the rows that are being multiplied.
    packed: Vec<f64>,
}

impl Sums {
    /// Adds the terms of `weights` for the columns from `first` on, below the diagonal.
    pub fn add(
        &mut self,
        columns: &[Column<'_>],
        first: usize,
        weights: &[f64],
        control: &Control<'_>,
    ) -> Result<(), SolveError> {
        let m = columns.len();
        if first == m {
            return Ok(());
        }
        match columns.iter().map(Column::as_dense).collect::<Option<Vec<_>>>() {
            Some(dense) => self.add_dense(&dense, first, weights, control)?,
            None => self.add_sparse(columns, first, weights, control)?,
        }
        (first..m).for_each(|j| self.peaks[j] = self.peaks[j].max(self.products.diagonal(j)));
        Ok(())
    }

    fn add_dense(
        &mut self,
        columns: &[&[f64]],
        first: usize,
        weights: &[f64],
        control: &Control<'_>,
    ) -> Result<(), SolveError> {
        let rows: Vec<usize> = (0..weights.len()).filter(|&i| weights[i] != 0.0).collect();
        let depth = CHUNK.min(rows.len());
        self.packed.resize(self.packed.len().max(2 * depth * columns.len()), 0.0);
        let (plain, weighted) = self.packed.split_at_mut(depth * columns.len());
        for rows in rows.chunks(CHUNK) {
            control.report(Progress::Working)?;
            let depth = rows.len();
            let weights: Vec<f64> = rows.iter().map(|&i| weights[i]).collect();
            for (j, (column, plain)) in
                columns.iter().zip(plain.chunks_exact_mut(depth)).enumerate()
            {
                pack(column, rows, self.shifts[j], plain);
                if j >= first {
                    let weighted = &mut weighted[(j - first) * depth..][..depth];
                    weigh(weighted, &weights, plain, 0.0);
                    self.firsts[j] += sum(weighted);
                }
            }
            let (left, right) =
                (&weighted[..depth * (columns.len() - first)], &plain[..depth * columns.len()]);
            add_lower_product(&mut self.products, first, left, right, depth);
        }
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

    /// Keeps the columns at the increasing `kept`, and appends empty ones with these shifts.
    /// `spare` lends its memory, and gets other memory back.
    pub fn select(&mut self, kept: &[usize], new_shifts: &[f64], spare: &mut Square) {
        if new_shifts.is_empty() && kept.len() == self.shifts.len() {
            return;
        }
        spare.reset(kept.len() + new_shifts.len());
        for (j, &old) in kept.iter().enumerate() {
            let (from, to) = (self.products.column(old), spare.column_mut(j));
            to[j..].iter_mut().zip(&kept[j..]).for_each(|(to, &i)| *to = from[i]);
        }
        std::mem::swap(&mut self.products, spare);
        let zeros = vec![0.0; new_shifts.len()];
        for (values, rest) in [
            (&mut self.firsts, &zeros[..]),
            (&mut self.peaks, &zeros),
            (&mut self.shifts, new_shifts),
        ] {
            *values = kept.iter().map(|&j| values[j]).chain(rest.iter().copied()).collect();
        }
    }

    /// The sum of squares of column `j` about its mean, given one over the total weight.
    pub fn spread(&self, j: usize, share: f64) -> f64 {
        self.products.diagonal(j) - self.firsts[j] * share * self.firsts[j]
    }
}

fn pack(column: &[f64], rows: &[usize], shift: f64, out: &mut [f64]) {
    let span = rows[0]..rows[rows.len() - 1] + 1;
    if span.len() == rows.len() {
        simd(
            #[inline(always)]
            move || out.iter_mut().zip(&column[span]).for_each(|(out, x)| *out = x - shift),
        );
    } else {
        out.iter_mut().zip(rows).for_each(|(out, &i)| *out = column[i] - shift);
    }
}
