//! The weighted Gram matrix of some columns, kept up to date as columns and weights change.

use super::sums::{CONSTANT, Sums, shifts};
use super::{Precision, cost};
use crate::linalg::{Square, differences, non_zeros, sum};
use crate::{Column, Control, SolveError};

/// What a Gram matrix is of.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// The increasing indices of the `columns`.
    pub ids: &'a [usize],
    pub columns: &'a [Column<'a>],
    pub weights: &'a [f64],
    /// Whether the columns are taken about their weighted means.
    pub centred: bool,
    pub precision: Precision,
}

/// `X' diag(weights) X`. Its columns stay in the slots in which they came, so that it can grow.
#[derive(Default)]
pub struct Gram {
    /// The column in each slot of `sums`.
    held: Vec<usize>,
    pub(super) sums: Sums,
    /// The slot of each column of the last request.
    pub(super) slots: Vec<usize>,
    /// One over the total weight, or 0 if the columns are not centred.
    pub(super) share: f64,
    weights: Vec<f64>,
    centred: bool,
    /// Whether any product was taken in single precision,
    rounded: bool,
    /// and whether that has proved too coarse for these columns.
    unroundable: bool,
}

/// What an update has to do.
struct Plan {
    /// The slots that are worth keeping.
    kept: Vec<usize>,
    /// The rows whose weight changed, and those that have one.
    changed: usize,
    rows: usize,
    precision: Precision,
}

impl Gram {
    /// The matrix of `columns`, in full precision.
    pub fn of(
        columns: &[Column<'_>],
        weights: &[f64],
        centred: bool,
        control: &Control<'_>,
    ) -> Result<Self, SolveError> {
        let mut gram = Self::default();
        gram.reweigh(columns, weights, centred, control).map(|()| gram)
    }

    /// The same, from the matrix of these columns under other weights.
    pub fn reweigh(
        &mut self,
        columns: &[Column<'_>],
        weights: &[f64],
        centred: bool,
        control: &Control<'_>,
    ) -> Result<(), SolveError> {
        let ids = &(0..columns.len()).collect::<Vec<_>>();
        self.update(
            Request { ids, columns, weights, centred, precision: Precision::Double },
            control,
        )
    }

    /// The diagonal entry in a slot. It is 0 for a constant column.
    pub(super) fn spread(&self, slot: usize) -> f64 {
        let (second, first) = (self.sums.products.diagonal(slot), self.sums.firsts[slot]);
        let spread = second - first * self.share * first;
        if spread > CONSTANT * second { spread } else { 0.0 }
    }

    /// The entry of two slots whose columns are not constant.
    #[inline]
    pub(super) fn entry(&self, i: usize, j: usize) -> f64 {
        self.sums.products.column(j)[i] - self.sums.firsts[i] * (self.sums.firsts[j] * self.share)
    }

    /// The lower triangle, in the order of the last request.
    pub fn matrix(&self) -> Square {
        let mut matrix = Square::zeros(self.slots.len());
        let varying: Vec<(usize, usize)> = self
            .slots
            .iter()
            .copied()
            .enumerate()
            .filter(|&(_, slot)| self.spread(slot) > 0.0)
            .collect();
        for (k, &(j, slot)) in varying.iter().enumerate() {
            let column = matrix.column_mut(j);
            varying[k..].iter().for_each(|&(i, other)| column[i] = self.entry(other, slot));
        }
        matrix
    }

    /// The weighted mean of each column, or 0 if they are not centred.
    pub fn means(&self) -> Vec<f64> {
        self.slots.iter().map(|&k| self.sums.shifts[k] + self.sums.firsts[k] * self.share).collect()
    }

    /// The length of each column as it was multiplied, to which its rounding is in proportion.
    pub fn lengths(&self) -> Vec<f64> {
        self.slots.iter().map(|&k| self.sums.peaks[k].sqrt()).collect()
    }

    /// Its columns, in no order.
    pub fn held(&self) -> &[usize] {
        &self.held
    }

    /// Frees its working space.
    pub fn release(&mut self) {
        self.sums.release();
    }

    pub fn has_constant_column(&self) -> bool {
        self.slots.iter().any(|&slot| self.spread(slot) == 0.0)
    }

    pub fn is_rounded(&self) -> bool {
        self.rounded
    }

    fn plan(&self, request: Request<'_>) -> Plan {
        let Request { ids, weights, .. } = request;
        let precision = if self.unroundable { Precision::Double } else { request.precision };
        let changed = if self.held.is_empty() { 0 } else { differences(weights, &self.weights) };
        let rows = non_zeros(weights);
        let useful = request.centred == self.centred
            && 4 * changed < 3 * rows
            && (precision == Precision::Single || !self.rounded);
        let kept =
            (0..self.held.len()).filter(|&k| useful && ids.binary_search(&self.held[k]).is_ok());
        Plan { kept: kept.collect(), changed, rows, precision }
    }

    /// What [`update`](Self::update) would cost.
    pub fn cost(&self, request: Request<'_>) -> f64 {
        let Plan { kept, changed, rows, precision } = self.plan(request);
        let (m, kept) = (request.ids.len(), kept.len());
        let products = if request.columns.iter().all(|column| column.as_dense().is_some()) {
            cost::products(changed, kept, kept, precision)
                + cost::products(rows, m - kept, m, precision)
        } else {
            cost::pass(request.columns)
                * if changed > 0 { 0.5 * m as f64 } else { (m - kept) as f64 }
        };
        products
            + cost::rearranging(m) * if changed > 0 { 1.0 } else { (m - kept) as f64 / m as f64 }
    }

    /// Makes this the matrix that is requested.
    pub fn update(
        &mut self,
        request: Request<'_>,
        control: &Control<'_>,
    ) -> Result<(), SolveError> {
        let Request { ids, columns, weights, centred, .. } = request;
        let Plan { kept, changed, precision, .. } = self.plan(request);
        let mut order: Vec<usize> =
            kept.iter().map(|&k| ids.partition_point(|&id| id < self.held[k])).collect();
        self.slots = vec![usize::MAX; ids.len()];
        if changed == 0 && kept.len() == ids.len() && !kept.is_empty() {
            order.iter().zip(kept).for_each(|(&j, slot)| self.slots[j] = slot);
            return Ok(());
        }
        order.iter().for_each(|&j| self.slots[j] = 0);
        order.extend((0..ids.len()).filter(|&j| self.slots[j] == usize::MAX));
        order.iter().enumerate().for_each(|(slot, &j)| self.slots[j] = slot);
        let ordered: Vec<Column<'_>> = order.iter().map(|&j| columns[j]).collect();

        self.sums.select(&kept, &shifts(&ordered[kept.len()..], weights, centred));
        if changed > 0 && !kept.is_empty() {
            self.weights.iter_mut().zip(weights).for_each(|(old, new)| *old = new - *old);
            self.sums.add(&ordered[..kept.len()], 0, &self.weights, precision, control)?;
        }
        self.sums.add(&ordered, kept.len(), weights, precision, control)?;
        let total = sum(weights);
        self.share = if centred && total > 0.0 { 1.0 / total } else { 0.0 };
        self.held = order.iter().map(|&j| ids[j]).collect();
        weights.clone_into(&mut self.weights);
        (self.centred, self.rounded) = (centred, precision == Precision::Single);

        let checked = if self.rounded {
            ids.len()
        } else if changed > 0 {
            kept.len()
        } else {
            0
        };
        if (0..checked).any(|k| self.spread(k) < precision.least_share() * self.sums.peaks[k]) {
            self.unroundable |= kept.is_empty();
            self.held.clear();
            return self.update(request, control);
        }
        match (0..ids.len()).all(|k| self.sums.products.diagonal(k).is_finite()) {
            true => Ok(()),
            false => Err(SolveError::Overflow),
        }
    }
}
