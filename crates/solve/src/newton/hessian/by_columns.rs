//! A Hessian that is applied through the columns, for sets too large for a matrix to pay.

use momfit_norm::Vectors;

use super::super::scope::Scope;
use super::super::tangent::Tangent;
use super::{Blocks, Gram, Hessian, cost, moments};
use crate::design::{add_columns, column_dots};
use crate::linalg::{Square, fold};
use crate::{Column, Control, SolveError, Span};

pub struct ByColumns<'a> {
    pub(super) ids: &'a [usize],
    pub(super) columns: &'a [Column<'a>],
    weights: &'a [f64],
    means: Vec<f64>,
    pub(super) spreads: Vec<f64>,
    pub(super) blocks: &'a mut Blocks,
    total: f64,
    centred: bool,
    /// The weights times the change of the predictions so far, and its sum.
    moved: Vec<f64>,
    moved_total: f64,
    /// Zeros between calls.
    scratch: Vec<f64>,
}

impl<'a> ByColumns<'a> {
    pub(in super::super) fn new(
        scope: &'a Scope<'a>,
        tangent: &'a Tangent,
        centred: bool,
        blocks: &'a mut Blocks,
    ) -> Result<Self, SolveError> {
        Self::showing(scope, tangent, centred, blocks, |_, _, _| {})
    }

    /// The same, showing the mean and the spread of each column as soon as they are known.
    pub(super) fn showing(
        scope: &'a Scope<'a>,
        tangent: &'a Tangent,
        centred: bool,
        blocks: &'a mut Blocks,
        mut show: impl FnMut(usize, f64, f64),
    ) -> Result<Self, SolveError> {
        let (ids, columns, weights, total) =
            (&scope.ids, &scope.columns, &tangent.curvatures, tangent.total);
        let shown = moments(columns, weights, centred)
            .enumerate()
            .inspect(|&(j, (mean, spread))| show(j, mean, spread));
        let (means, spreads): (Vec<f64>, Vec<f64>) = shown.map(|(_, both)| both).unzip();
        if spreads.iter().any(|spread| !spread.is_finite()) {
            return Err(SolveError::Overflow);
        }
        let (moved, scratch) = (vec![0.0; weights.len()], vec![0.0; weights.len()]);
        Ok(Self {
            ids,
            columns,
            weights,
            means,
            spreads,
            blocks,
            total,
            centred,
            moved,
            moved_total: 0.0,
            scratch,
        })
    }

    fn pick(&self, indices: &[usize]) -> Vec<Column<'a>> {
        indices.iter().map(|&j| self.columns[j]).collect()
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
        self.columns[j].dot(&self.moved) - self.means[j] * self.moved_total
    }

    fn products(&self, indices: &[usize], out: &mut [f64]) {
        column_dots(&self.pick(indices), &self.moved, out);
        out.iter_mut().zip(indices).for_each(|(out, &j)| *out -= self.means[j] * self.moved_total);
    }

    fn advance(&mut self, j: usize, change: f64) {
        self.columns[j].add_weighted(&mut self.moved, change, self.weights);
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
            let curvature = fold([&self.scratch, self.weights], |[u, h]| square(u - mean, h));
            self.scratch.fill(0.0);
            return curvature;
        }
        let rows = columns.iter().flat_map(|column| column.entries());
        let squares: f64 =
            rows.map(|(i, _)| square(std::mem::take(&mut self.scratch[i]), self.weights[i])).sum();
        squares - self.total * mean * mean
    }

    fn block(&mut self, indices: &[usize], out: &mut [f64]) {
        let above_diagonal = |k: usize, out: &mut [f64]| {
            let (j, earlier) = (indices[k], &indices[..k]);
            self.columns[j].add_weighted(&mut self.scratch, 1.0, self.weights);
            for (out, &i) in out.iter_mut().zip(earlier) {
                *out =
                    self.columns[i].dot(&self.scratch) - self.total * self.means[i] * self.means[j];
            }
            self.columns[j].entries().for_each(|(i, _)| self.scratch[i] = 0.0);
        };
        out.copy_from_slice(self.blocks.get(indices, self.ids, &self.spreads, above_diagonal));
    }

    fn reduce(&self, basis: &Vectors, control: &Control<'_>) -> Result<Square, SolveError> {
        let span = Span::combining(self.weights.len(), basis, self.pick(basis.indices()));
        let (mut gram, ids) = (Gram::default(), (0..basis.len()).collect::<Vec<_>>());
        gram.update(&ids, &span.all(), self.weights, self.centred, control)?;
        Ok(gram.into_matrix())
    }

    fn reduce_cost(&self, k: usize) -> f64 {
        let pass = cost::pass(self.columns);
        let by_pairs = 0.5 * (k * k) as f64 * pass / self.columns.len() as f64;
        pass + cost::products(self.weights.len(), k, k).min(by_pairs) + cost::rearranging(k)
    }

    fn sweep_cost(&self) -> f64 {
        Self::SWEEP_PASSES * cost::pass(self.columns)
    }
}

impl ByColumns<'_> {
    /// The cost of a sweep, in passes over the columns.
    pub const SWEEP_PASSES: f64 = 2.5;
}
