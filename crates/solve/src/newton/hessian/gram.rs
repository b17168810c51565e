//! The weighted Gram matrix of some columns, kept up to date as columns and weights change.

use super::cost;
use super::sums::{CONSTANT, Sums, shifts};
use crate::linalg::{Square, sum};
use crate::{Column, Control, SolveError};

/// A column is recomputed when its spread is this share of the largest sum that it was part of.
const CANCELLED: f64 = 1e-6;

/// `X' diag(weights) X`, about the weighted means if there is an intercept.
#[derive(Default)]
pub struct Gram {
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

    /// The weighted mean of each held column, or 0 if they are not centred.
    pub fn means(&self) -> Vec<f64> {
        let share = if self.centred { 1.0 / sum(&self.weights) } else { 0.0 };
        self.sums
            .shifts
            .iter()
            .zip(&self.sums.firsts)
            .map(|(shift, first)| shift + first * share)
            .collect()
    }

    pub fn into_matrix(self) -> Square {
        self.matrix
    }

    /// Its columns, in no order.
    pub fn held(&self) -> &[usize] {
        &self.held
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
            cost::products(changed, kept, kept) + cost::products(rows, m - kept, m)
        } else {
            cost::pass(columns) * if changed > 0 { 0.5 * m as f64 } else { (m - kept) as f64 }
        };
        products + if changed > 0 || kept < m { cost::rearranging(m) } else { 0.0 }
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
        let (sums, matrix) = (&mut self.sums, &mut self.matrix);
        sums.select(&kept, &shifts(&ordered[kept.len()..], weights, centred), matrix);
        if changed > 0 && !kept.is_empty() {
            let changes: Vec<f64> =
                weights.iter().zip(&self.weights).map(|(new, old)| new - old).collect();
            sums.add(&ordered[..kept.len()], 0, &changes, control)?;
            if (0..kept.len()).any(|j| sums.spread(j, share) < CANCELLED * sums.peaks[j]) {
                self.held.clear();
                return self.update(ids, columns, weights, centred, control);
            }
        }
        sums.add(&ordered, kept.len(), weights, control)?;
        if (0..ids.len()).any(|j| !sums.products.diagonal(j).is_finite()) {
            return Err(SolveError::Overflow);
        }

        let varies: Vec<bool> = (0..ids.len())
            .map(|j| sums.spread(j, share) > CONSTANT * sums.products.diagonal(j))
            .collect();
        matrix.reset(ids.len());
        let mut place = vec![0; ids.len()];
        order.iter().enumerate().for_each(|(k, &j)| place[j] = k);
        sums.products.mirror();
        for (j, &k) in place.iter().enumerate().filter(|&(_, &k)| varies[k]) {
            let (products, mean) = (sums.products.column(k), sums.firsts[k] * share);
            let entry =
                |&i: &usize| if varies[i] { products[i] - sums.firsts[i] * mean } else { 0.0 };
            matrix.column_mut(j).iter_mut().zip(&place).for_each(|(out, i)| *out = entry(i));
        }
        self.held = order.iter().map(|&j| ids[j]).collect();
        weights.clone_into(&mut self.weights);
        self.centred = centred;
        Ok(())
    }
}
