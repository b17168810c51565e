//! The weighted Gram matrix of some columns, kept up to date as columns and weights change.

use crate::design::column_dots;
use crate::linalg::{Square, add_lower_product, dot, simd, sum};
use crate::{Column, Control, Progress, SolveError};

/// The most columns of a matrix that is formed or factored: 32 MB, and a fraction of a second.
pub(super) const MAX_COLUMNS: usize = 2000;

/// The rows that are packed for one matrix product.
const CHUNK: usize = 256;

/// A column is recomputed when its spread is this share of the largest sum that it was part of.
const CANCELLED: f64 = 1e-6;

/// A spread under this share of the sum of squares is rounding, and the column is constant.
const CONSTANT: f64 = 1e-14;

/// Costs are in entries read by a vector loop. A matrix product does this many in the same time,
const PRODUCT_SPEED: f64 = 3.0;
/// packing an entry for one costs this many,
const PACKING_COST: f64 = 3.0;
/// and an entry of a sparse column this many.
const SPARSE_COST: f64 = 4.0;

/// The cost of reading each of `columns` once.
pub(super) fn pass_cost(columns: &[Column<'_>]) -> f64 {
    let cost = |column: &Column<'_>| {
        column.stored() as f64 * if column.as_dense().is_some() { 1.0 } else { SPARSE_COST }
    };
    columns.iter().map(cost).sum()
}

/// The cost of the products of `new` columns with `all`, on `rows` dense rows.
pub(super) fn dense_cost(rows: usize, new: usize, all: usize) -> f64 {
    let (rows, new, all) = (rows as f64, new as f64, all as f64);
    rows * (new * (all - 0.5 * new) / PRODUCT_SPEED + PACKING_COST * all * new.min(1.0))
}

/// A typical entry of each column. Subtracting it before squaring keeps an offset from costing
/// digits, and makes a constant column exactly 0.
fn shifts(columns: &[Column<'_>], weights: &[f64], centred: bool) -> Vec<f64> {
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
pub(super) fn moments(
    columns: &[Column<'_>],
    weights: &[f64],
    centred: bool,
) -> (Vec<f64>, Vec<f64>) {
    let total = sum(weights);
    let both = |(column, shift): (&Column<'_>, f64)| {
        let (first, second) = column.moments(weights, shift);
        let mean = if centred && total > 0.0 { first / total } else { 0.0 };
        let spread = second - first * mean;
        (shift + mean, if spread <= CONSTANT * second && spread.is_finite() { 0.0 } else { spread })
    };
    columns.iter().zip(shifts(columns, weights, centred)).map(both).unzip()
}

/// `sum_i weights[i] (x_i - shifts) (x_i - shifts)'`, and the same sum of `x_i - shifts` alone.
#[derive(Default)]
struct Sums {
    products: Square,
    firsts: Vec<f64>,
    shifts: Vec<f64>,
    /// The largest value of each diagonal entry so far.
    peaks: Vec<f64>,
}

impl Sums {
    /// Adds the terms of `weights` for the columns from `first` on, below the diagonal.
    fn add(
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
        let (mut plain, mut weighted) =
            (vec![0.0; depth * columns.len()], vec![0.0; depth * (columns.len() - first)]);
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
                    weighted
                        .iter_mut()
                        .zip(&*plain)
                        .zip(&weights)
                        .for_each(|((out, x), w)| *out = w * x);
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

    /// The sums of the columns at the increasing `kept`, then empty ones with these shifts.
    fn select(&self, kept: &[usize], new_shifts: &[f64]) -> Self {
        let m = kept.len() + new_shifts.len();
        let mut products = Square::zeros(m);
        for (j, &old) in kept.iter().enumerate() {
            let (from, to) = (self.products.column(old), products.column_mut(j));
            to[j..].iter_mut().zip(&kept[j..]).for_each(|(to, &i)| *to = from[i]);
        }
        let pick = |values: &[f64], rest: &[f64]| {
            kept.iter().map(|&j| values[j]).chain(rest.iter().copied()).collect()
        };
        let zeros = vec![0.0; new_shifts.len()];
        let (firsts, peaks) = (pick(&self.firsts, &zeros), pick(&self.peaks, &zeros));
        Self { products, firsts, shifts: pick(&self.shifts, new_shifts), peaks }
    }

    /// The sum of squares of column `j` about its mean, given one over the total weight.
    fn spread(&self, j: usize, share: f64) -> f64 {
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

/// `X' diag(weights) X`, about the weighted means if there is an intercept.
#[derive(Default)]
pub(super) struct Gram {
    /// The columns of `sums`, in the order in which they came.
    held: Vec<usize>,
    sums: Sums,
    weights: Vec<f64>,
    centred: bool,
    /// In increasing order of the columns.
    matrix: Square,
}

impl Gram {
    pub fn matrix(&self) -> &Square {
        &self.matrix
    }

    pub fn weights(&self) -> &[f64] {
        &self.weights
    }

    /// The places of the held columns that are worth keeping, the rows that changed, and all rows.
    fn plan(&self, ids: &[usize], weights: &[f64], centred: bool) -> (Vec<usize>, usize, usize) {
        let changed = weights.iter().zip(&self.weights).filter(|(new, old)| new != old).count();
        let rows = weights.iter().filter(|&&w| w != 0.0).count();
        let useful = centred == self.centred && 4 * changed < 3 * rows;
        let kept =
            (0..self.held.len()).filter(|&k| useful && ids.binary_search(&self.held[k]).is_ok());
        (kept.collect(), changed, rows)
    }

    /// What [`update`](Self::update) would cost.
    pub fn cost(
        &self,
        ids: &[usize],
        columns: &[Column<'_>],
        weights: &[f64],
        centred: bool,
    ) -> f64 {
        let (kept, changed, rows) = self.plan(ids, weights, centred);
        let (m, kept) = (ids.len(), kept.len());
        let products = if columns.iter().all(|column| column.as_dense().is_some()) {
            dense_cost(changed, kept, kept) + dense_cost(rows, m - kept, m)
        } else {
            pass_cost(columns) * if changed > 0 { 0.5 * m as f64 } else { (m - kept) as f64 }
        };
        products + if changed > 0 || kept < m { 8.0 * (m * m) as f64 } else { 0.0 }
    }

    /// Makes this the matrix of `columns`, whose increasing indices are `ids`.
    pub fn update(
        &mut self,
        ids: &[usize],
        columns: &[Column<'_>],
        weights: &[f64],
        centred: bool,
        control: &Control<'_>,
    ) -> Result<(), SolveError> {
        let (kept, changed, _) = self.plan(ids, weights, centred);
        if changed == 0 && kept.len() == ids.len() && kept.len() == self.held.len() {
            return Ok(());
        }
        let mut order: Vec<usize> =
            kept.iter().map(|&k| ids.partition_point(|&id| id < self.held[k])).collect();
        let mut is_new = vec![true; ids.len()];
        order.iter().for_each(|&j| is_new[j] = false);
        order.extend((0..ids.len()).filter(|&j| is_new[j]));
        let ordered: Vec<Column<'_>> = order.iter().map(|&j| columns[j]).collect();

        let total = sum(weights);
        let share = if centred && total > 0.0 { 1.0 / total } else { 0.0 };
        let mut sums = self.sums.select(&kept, &shifts(&ordered[kept.len()..], weights, centred));
        if changed > 0 && !kept.is_empty() {
            let changes: Vec<f64> =
                weights.iter().zip(&self.weights).map(|(new, old)| new - old).collect();
            sums.add(&ordered[..kept.len()], 0, &changes, control)?;
            if (0..kept.len()).any(|j| sums.spread(j, share) < CANCELLED * sums.peaks[j]) {
                *self = Self::default();
                return self.update(ids, columns, weights, centred, control);
            }
        }
        sums.add(&ordered, kept.len(), weights, control)?;
        if !dot(&sums.peaks, &vec![0.0; ids.len()]).is_finite() {
            return Err(SolveError::Overflow);
        }

        let varies: Vec<bool> = (0..ids.len())
            .map(|j| sums.spread(j, share) > CONSTANT * sums.products.diagonal(j))
            .collect();
        let mut matrix = Square::zeros(ids.len());
        for j in (0..ids.len()).filter(|&j| varies[j]) {
            let mean = sums.firsts[j] * share;
            for i in (j..ids.len()).filter(|&i| varies[i]) {
                let entry = sums.products.column(j)[i] - sums.firsts[i] * mean;
                matrix.column_mut(order[j])[order[i]] = entry;
                matrix.column_mut(order[i])[order[j]] = entry;
            }
        }
        *self = Self {
            held: order.iter().map(|&j| ids[j]).collect(),
            sums,
            weights: weights.to_vec(),
            centred,
            matrix,
        };
        Ok(())
    }
}
