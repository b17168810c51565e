//! A Hessian that is applied through the columns, for sets too large for a matrix to pay.

use momfit_norm::Vectors;

use super::{Blocks, Gram, Hessian, Request, cost, moments};
use crate::design::{add_columns, column_dots};
use crate::linalg::{Square, fold, sum};
use crate::{Column, Control, SolveError, Span};

pub struct ByColumns<'a> {
    request: Request<'a>,
    means: Vec<f64>,
    spreads: Vec<f64>,
    blocks: &'a mut Blocks,
    total: f64,
    /// The weights times the change of the predictions so far, and its sum.
    moved: Vec<f64>,
    moved_total: f64,
    /// Zeros between calls.
    scratch: Vec<f64>,
}

impl<'a> ByColumns<'a> {
    /// The cost of a sweep, in passes over the columns.
    pub const SWEEP_PASSES: f64 = 2.5;

    pub fn new(request: Request<'a>, blocks: &'a mut Blocks) -> Result<Self, SolveError> {
        let Request { columns, weights, centred, .. } = request;
        let (means, spreads): (Vec<f64>, Vec<f64>) = moments(columns, weights, centred).unzip();
        if spreads.iter().any(|spread| !spread.is_finite()) {
            return Err(SolveError::Overflow);
        }
        let (moved, scratch) = (vec![0.0; weights.len()], vec![0.0; weights.len()]);
        Ok(Self {
            request,
            means,
            spreads,
            blocks,
            total: sum(weights),
            moved,
            moved_total: 0.0,
            scratch,
        })
    }

    /// The Hessian of `request` in the coordinates of `basis`, in full precision.
    pub(super) fn reduced(
        request: Request<'_>,
        basis: &Vectors,
        control: &Control<'_>,
    ) -> Result<Square, SolveError> {
        let parts = basis.indices().iter().map(|&j| request.columns[j]).collect();
        let span = Span::combining(request.weights.len(), basis, parts);
        Ok(Gram::of(&span.all(), request.weights, request.centred, control)?.matrix())
    }

    fn pick(&self, indices: &[usize]) -> Vec<Column<'a>> {
        indices.iter().map(|&j| self.request.columns[j]).collect()
    }

    fn mean_along(&self, indices: &[usize], values: &[f64]) -> f64 {
        indices.iter().zip(values).map(|(&j, value)| self.means[j] * value).sum()
    }
}

impl Hessian for ByColumns<'_> {
    fn spread(&self, j: usize) -> f64 {
        self.spreads[j]
    }

    fn product(&self, j: usize) -> f64 {
        self.request.columns[j].dot(&self.moved) - self.means[j] * self.moved_total
    }

    fn products(&self, indices: &[usize], out: &mut [f64]) {
        column_dots(&self.pick(indices), &self.moved, out);
        out.iter_mut().zip(indices).for_each(|(out, &j)| *out -= self.means[j] * self.moved_total);
    }

    fn advance(&mut self, j: usize, change: f64) {
        self.request.columns[j].add_weighted(&mut self.moved, change, self.request.weights);
        self.moved_total += self.total * self.means[j] * change;
    }

    fn advance_all(&mut self, indices: &[usize], changes: &[f64]) {
        let moves = indices.iter().zip(changes).filter(|&(_, &change)| change != 0.0);
        moves.for_each(|(&j, &change)| self.advance(j, change));
    }

    fn curvature_along(&mut self, indices: &[usize], values: &[f64]) -> f64 {
        let (columns, mean) = (self.pick(indices), self.mean_along(indices, values));
        add_columns(&mut self.scratch, values, &columns);
        let square = |u: f64, h: f64| if h > 0.0 { h * u * u } else { 0.0 };
        if columns.iter().map(Column::stored).sum::<usize>() >= self.scratch.len() {
            let curvature =
                fold([&self.scratch, self.request.weights], |[u, h]| square(u - mean, h));
            self.scratch.fill(0.0);
            return curvature;
        }
        let rows = columns.iter().flat_map(|column| column.entries());
        let squares: f64 = rows
            .map(|(i, _)| square(std::mem::take(&mut self.scratch[i]), self.request.weights[i]))
            .sum();
        squares - self.total * mean * mean
    }

    fn block(&mut self, indices: &[usize], out: &mut [f64]) {
        let above_diagonal = |k: usize, out: &mut [f64]| {
            let (j, earlier) = (indices[k], &indices[..k]);
            self.request.columns[j].add_weighted(&mut self.scratch, 1.0, self.request.weights);
            for (out, &i) in out.iter_mut().zip(earlier) {
                *out = self.request.columns[i].dot(&self.scratch)
                    - self.total * self.means[i] * self.means[j];
            }
            self.request.columns[j].entries().for_each(|(i, _)| self.scratch[i] = 0.0);
        };
        out.copy_from_slice(self.blocks.get(
            indices,
            self.request.ids,
            &self.spreads,
            above_diagonal,
        ));
    }

    fn reduce(&self, basis: &Vectors, control: &Control<'_>) -> Result<Square, SolveError> {
        Self::reduced(self.request, basis, control)
    }

    fn reduce_cost(&self, k: usize) -> f64 {
        cost::reducing(self.request, k)
    }

    fn sweep_cost(&self) -> f64 {
        Self::SWEEP_PASSES * cost::pass(self.request.columns)
    }
}
